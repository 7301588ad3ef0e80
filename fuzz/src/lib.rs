//! The rooms that the targets play in, and what must hold of every call.

use std::rc::Rc;

use engine::rehearsal::Rehearsal;
use engine::{Actor, AlertSetup, Approver, ClockKind, Mode, Policy, Setup, Subject};
use scenario::Scenario;
use serde_json::Value;
use triage::{Case, Profile, samples};
use vision_one::{Alert, Detection};

pub const PERSON: Actor = Actor { seat: Some(Rehearsal::CREATOR), origin: engine::Origin::Human };
pub const AGENT: Actor = Actor { seat: Some(Rehearsal::CREATOR), origin: engine::Origin::Agent };

thread_local! {
    static OUTAGE: Rc<Scenario> = from_library("storefront-outage");
    static THEFT: Rc<Scenario> = from_library("stolen-session");
}

fn from_library(id: &str) -> Rc<Scenario> {
    Rc::new(Scenario::from_toml(library::find(id).unwrap().text).unwrap())
}

/// Splits off the first line, which names the mode, and opens such a room.
pub fn open(input: &str) -> Option<(Rehearsal, std::str::Lines<'_>)> {
    let mut lines = input.lines();
    let room = match lines.next()? {
        "team" => drill(OUTAGE.with(Rc::clone), Mode::Team, ClockKind::Stepped),
        "live" => drill(OUTAGE.with(Rc::clone), Mode::Team, ClockKind::Live),
        "coached" => drill(THEFT.with(Rc::clone), Mode::Coached, ClockKind::Stepped),
        "triage" => samples::get(samples::ids().next()?).map(|one| run(&one.alert, &one.detections))?,
        _ => return None,
    };
    Some((room, lines))
}

pub fn drill(scenario: Rc<Scenario>, mode: Mode, clock: ClockKind) -> Rehearsal {
    let setup = Setup { approver: Approver::Commander, clock, ..Rehearsal::setup("", 0, mode) };
    Rehearsal::open(setup, scenario).unwrap()
}

pub fn run(alert: &Alert, detections: &[Detection]) -> Rehearsal {
    let profile = Profile::new(triage::TenantKind::Simulated, &samples::organisation().own_domains).unwrap();
    let subject = Subject::Alert(Box::new(AlertSetup {
        case: Case::new(alert, detections, &profile),
        etag: None,
        policy: Policy::starting(profile),
        analyst: turn::Analyst::Model { name: "stand-in".into() },
        note: None,
        expected: None,
        operator: None,
    }));
    let usual = Rehearsal::setup("", 0, Mode::Triage);
    Rehearsal::open_run(Setup { clock: ClockKind::Live, approver: Approver::Commander, subject, ..usual })
        .unwrap()
}

/// A result is JSON within its budget, and a call that logs nothing changes nothing.
pub fn call(room: &mut Rehearsal, actor: Actor, name: &str, arguments: Value) -> Value {
    let snapshot = |room: &Rehearsal| serde_json::to_string(room.room.state()).unwrap();
    let (entries, before) = (room.log.len(), snapshot(room));
    let text = room.call_for_text(actor, name, arguments);
    let budget = if room.room.mode() == Mode::Triage { triage::RESULT_BUDGET } else { 1_500 };
    assert!(text.chars().count() <= budget, "{name} is over its budget: {text}");
    assert!(room.log.len() > entries || snapshot(room) == before, "{name} changed the room off the record");
    let result: Value = serde_json::from_str(&text).unwrap();
    assert!(result["ok"] == true || result["error"]["recovery"].is_string(), "{text}");
    result
}

/// Builds everything that a room shows, and checks that it could wake from a snapshot.
pub fn show(room: &engine::Room) {
    room.markdown(&room.view().feed);
    room.debrief().ok();
    serde_json::from_str::<engine::state::State>(&serde_json::to_string(room.state()).unwrap()).unwrap();
}
