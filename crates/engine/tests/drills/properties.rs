//! What must hold whatever anybody sends. The checks read the log as a stranger would.

use std::collections::BTreeMap;
use std::rc::Rc;

use engine::answer::{DRILL_BUDGET, length};
use engine::rehearsal::Rehearsal;
use engine::*;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use scenario::Scenario;
use serde_json::{Value, json};

use crate::crowd::Crowd;
use crate::support::scenario;

const RUNS: u64 = 64;
const CALLS: usize = 220;

#[test]
fn random_calls_from_random_actors_break_no_promise() {
    let scenarios: Vec<_> = library::all().iter().map(|entry| scenario(entry.id)).collect();
    let mut writes = BTreeMap::<bool, usize>::new();
    for seed in 0..RUNS {
        let (mode, scenario) = (
            if seed % 3 == 0 { Mode::Coached } else { Mode::Team },
            &scenarios[seed as usize % scenarios.len()],
        );
        let clock = if seed % 5 < 3 { ClockKind::Live } else { ClockKind::Stepped };
        let setup = Setup { clock, approver: Approver::Commander, ..Rehearsal::setup("", seed, mode) };
        let room = play(seed, &setup, scenario);
        *writes.entry(mode == Mode::Team).or_default() += every_write_spent_a_live_approval(seed, &room);
        replay_gives_the_same_state(seed, &setup, scenario, &room);
    }
    assert!(writes.values().all(|count| *count >= 30), "too few runs got as far as acting: {writes:?}");
}

fn play(seed: u64, setup: &Setup, scenario: &Rc<Scenario>) -> Rehearsal {
    let mut crowd = Crowd(ChaCha8Rng::seed_from_u64(seed));
    let mut room = Rehearsal::open(setup.clone(), scenario.clone()).unwrap();
    let mut client = json!(room.room.view());
    room.patches = Some(Vec::new());
    for _ in 0..seed % 3 {
        room.join("").unwrap();
    }
    let variant = room.room.story().unwrap().variant().unwrap().clone();
    let secrets = [&variant.cause, &variant.lesson].map(|text| room.room.story().unwrap().say(text));
    for _ in 0..CALLS {
        let pause = if crowd.0.random_bool(0.04) { 400_000 } else { 9_000 };
        room.pass(crowd.0.random_range(0..pause));
        let (actor, (name, arguments)) = (crowd.actor(&room), crowd.call(&room));
        let (before, entries) = (room.room.state().clone(), room.log.len());
        let result = room.call_for_text(actor, name, arguments);

        assert!(length(&result) <= DRILL_BUDGET, "seed {seed}: {name} gave {} characters", length(&result));
        if room.log.len() == entries {
            assert!(*room.room.state() == before, "seed {seed}: {name} changed the state without logging it");
        }
        let patches = json!(room.patches.replace(Vec::new()));
        let shown = format!("{result}{patches}");
        assert!(
            !secrets.iter().any(|secret| shown.contains(secret)),
            "seed {seed}: {name} gave the answer away"
        );
        patches.as_array().unwrap().iter().for_each(|patch| fold(&mut client, patch));
    }
    assert_eq!(client, json!(room.room.view()), "seed {seed}: the patches do not add up to the view");
    room
}

fn fold(view: &mut Value, patch: &Value) {
    let earned = patch["earned"].as_array().cloned().unwrap_or_default();
    for row in view["rubric"].as_array_mut().unwrap().iter_mut().filter(|row| earned.contains(&row["id"])) {
        row["seq"] = patch["seq"].clone();
    }
    for (part, value) in
        patch.as_object().unwrap().iter().filter(|(part, _)| !["feed", "earned"].contains(&part.as_str()))
    {
        match value.as_object().filter(|_| !["room", "incident", "situation"].contains(&part.as_str())) {
            Some(entries) => entries.iter().for_each(|(key, entry)| view[part][key] = entry.clone()),
            None => view[part] = value.clone(),
        }
    }
}

/// Returns how many writes there were.
fn every_write_spent_a_live_approval(seed: u64, room: &Rehearsal) -> usize {
    let mut commander = json!("s1");
    let (mut asked, mut live) = (BTreeMap::new(), BTreeMap::new());
    let (mut last_judged, mut sent, mut injected) = (Value::Null, 0, 0);
    for entry in room.log.iter().map(|entry| serde_json::from_str::<Value>(entry).unwrap()) {
        let at = entry["at"].as_i64().unwrap();
        for event in entry["events"].as_array().unwrap() {
            let approval = event["approval"].to_string();
            match event["type"].as_str().unwrap() {
                "command_handed_over" => {
                    assert_eq!(entry["actor"], json!({"seat": commander, "origin": "human"}), "seed {seed}");
                    commander = event["to"].clone();
                    live.clear();
                }
                "gate_answered" => {
                    injected +=
                        usize::from(event["answer"] == "run" && event["action"].get("inject").is_some());
                    last_judged = event["action"].clone();
                }
                "approval_requested" => drop(asked.insert(approval, last_judged.clone())),
                "approval_granted" => {
                    assert_eq!(
                        entry["actor"],
                        json!({"seat": commander, "origin": "human"}),
                        "seed {seed}: {entry}"
                    );
                    live.insert(approval.clone(), (asked.remove(&approval).unwrap(), at));
                }
                "approval_declined" | "approval_withdrawn" | "approval_expired" => {
                    drop((asked.remove(&approval), live.remove(&approval)))
                }
                "action_sent" => {
                    let (action, granted_at) = live
                        .remove(&approval)
                        .unwrap_or_else(|| panic!("seed {seed}: no approval for {entry}"));
                    assert_eq!(action, event["action"], "seed {seed}");
                    assert!(at - granted_at < 60_000, "seed {seed}: {entry}");
                    sent += 1;
                }
                _ => {}
            }
        }
    }
    assert_eq!(
        room.room.state().drill.deeds.len(),
        sent + injected,
        "seed {seed}: the world has a deed that the log does not"
    );
    sent
}

/// Half way, the state also goes through a snapshot, as when a room wakes.
fn replay_gives_the_same_state(seed: u64, setup: &Setup, scenario: &Rc<Scenario>, played: &Rehearsal) {
    let mut room = Room::new(setup, |_| Ok(scenario.clone())).unwrap();
    for (seq, entry) in played.log.iter().enumerate() {
        let replayed = room.replay(&serde_json::from_str(entry).unwrap());
        assert_eq!(replayed.map(|executed| executed.entry).as_ref(), Ok(entry), "seed {seed}");
        if seq == played.log.len() / 2 {
            room.restore(serde_json::from_str(&serde_json::to_string(room.state()).unwrap()).unwrap());
        }
    }
    assert!(room.state() == played.room.state(), "seed {seed}");
}

#[test]
fn the_engine_itself_refuses_an_agents_approval() {
    let mut room = crate::support::war_room();
    let agent = Actor::agent(Rehearsal::CREATOR);
    crate::support::propose_fix(&mut room);
    crate::support::vote(&mut room, agent, "m1", "yes");
    crate::support::ok(&mut room, agent, "request_human_confirm", json!({"mitigationId": "m1"}));
    let decide =
        calls::parse(Mode::Team, Origin::Human, "decide", json!({"approvalId": "a1", "decision": "approve"}));
    let decide = Command::Call(decide.unwrap().call);
    for impostor in [agent, Actor::SYSTEM, Actor { origin: Origin::System, ..agent }] {
        assert_eq!(room.execute(impostor, &decide).unwrap_err().code, "forbidden");
    }
    assert!(room.execute(Actor::person(Rehearsal::CREATOR), &decide).is_ok());
}
