use std::rc::Rc;

use engine::rehearsal::Rehearsal;
use engine::*;
use scenario::Scenario;
use serde_json::{Value, json};

pub const COMMANDER: SeatId = Rehearsal::CREATOR;

pub fn scenario(id: &str) -> Rc<Scenario> {
    Rc::new(Scenario::from_toml(library::find(id).unwrap().text).unwrap())
}

/// The storefront outage on seed 0, with a commander and the live clock.
pub fn war_room() -> Rehearsal {
    let setup = Setup {
        clock: ClockKind::Live,
        approver: Approver::Commander,
        ..Rehearsal::setup("", 0, Mode::Team)
    };
    Rehearsal::open(setup, scenario("storefront-outage")).unwrap()
}

#[track_caller]
pub fn ok(room: &mut Rehearsal, actor: Actor, name: &str, arguments: Value) -> Value {
    let mut result = room.call(actor, name, arguments);
    assert_eq!(result["ok"], true, "{name}: {result}");
    result["data"].take()
}

#[track_caller]
pub fn refused(room: &mut Rehearsal, actor: Actor, name: &str, arguments: Value) -> String {
    let result = room.call(actor, name, arguments);
    assert_eq!(result["ok"], false, "{name}: {result}");
    result["error"]["code"].as_str().unwrap().to_owned()
}

/// Puts `h1`, and `m1` with the right fix, on the board.
pub fn propose_fix(room: &mut Rehearsal) {
    let agent = Actor::agent(COMMANDER);
    let seen = ok(room, agent, "run_check", json!({"checkId": "pool_in_use"}));
    let claim =
        json!({"title": "Pool", "evidence": "1 of 1", "confidence": 0.8, "cites": [seen["observationId"]]});
    let claim = ok(room, agent, "propose_hypothesis", claim);
    let id = &claim["hypothesisId"];
    let fix = json!({"hypothesisId": id, "actionId": "scale_pool:default", "blastRadius": "small"});
    ok(room, agent, "propose_mitigation", fix);
}

pub fn vote(room: &mut Rehearsal, actor: Actor, target: &str, choice: &str) -> Value {
    ok(room, actor, "vote", json!({"targetId": target, "choice": choice}))
}

/// Every page of a result, following its cursor.
pub fn pages(room: &mut Rehearsal, actor: Actor, name: &str, mut arguments: Value) -> Vec<String> {
    let mut pages = Vec::new();
    loop {
        let page = room.call_for_text(actor, name, arguments.clone());
        arguments["cursor"] = serde_json::from_str::<Value>(&page).unwrap()["data"]["cursor"].take();
        pages.push(page);
        if arguments["cursor"].is_null() {
            return pages;
        }
        assert!(pages.len() < 2_000, "{name} never reaches its last page");
    }
}
