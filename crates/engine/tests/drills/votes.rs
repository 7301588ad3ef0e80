use engine::state::PollResult;
use engine::*;
use serde_json::json;

use crate::support::*;

fn result(room: &rehearsal::Rehearsal) -> PollResult {
    room.room.view().tallies["m1"].result
}

#[test]
fn half_is_not_enough_and_abstaining_is_not_support() {
    let mut room = war_room();
    let others: Vec<_> = (0..3).map(|_| Actor::person(room.join("").unwrap())).collect();
    propose_fix(&mut room);
    vote(&mut room, others[0], "m1", "yes");
    vote(&mut room, others[1], "m1", "yes");
    vote(&mut room, others[2], "m1", "abstain");
    assert_eq!(result(&room), PollResult::Open);
    vote(&mut room, Actor::person(COMMANDER), "m1", "no");
    assert_eq!(result(&room), PollResult::Lost);
    assert_eq!(vote(&mut room, others[2], "m1", "yes")["passed"], true);
}

#[test]
fn a_pass_outlasts_comings_and_goings_but_not_a_change_of_heart() {
    let mut room = war_room();
    let (commander, second) = (Actor::person(COMMANDER), room.join("").unwrap());
    propose_fix(&mut room);
    vote(&mut room, commander, "m1", "yes");
    vote(&mut room, Actor::person(second), "m1", "yes");
    ok(&mut room, Actor::person(second), "remove_seat", json!({"seatId": second}));
    let late: Vec<_> = (0..4).map(|_| room.join("").unwrap()).collect();
    vote(&mut room, Actor::person(late[0]), "m1", "no");
    assert_eq!(result(&room), PollResult::Passed);

    ok(&mut room, commander, "request_human_confirm", json!({"mitigationId": "m1"}));
    ok(&mut room, commander, "decide", json!({"approvalId": "a1", "decision": "approve"}));
    vote(&mut room, commander, "m1", "no");
    assert_eq!(
        refused(&mut room, commander, "apply_mitigation", json!({"actionId": "scale_pool:default"})),
        "not_passed"
    );
}

#[test]
fn a_lone_yes_does_not_stand_against_those_who_join_and_vote_no() {
    let mut room = war_room();
    propose_fix(&mut room);
    vote(&mut room, Actor::person(COMMANDER), "m1", "yes");
    let late: Vec<_> = (0..3).map(|_| Actor::person(room.join("").unwrap())).collect();
    assert_eq!(result(&room), PollResult::Passed);
    let results = late.into_iter().map(|seat| {
        vote(&mut room, seat, "m1", "no");
        result(&room)
    });
    assert_eq!(results.collect::<Vec<_>>(), [PollResult::Open, PollResult::Lost, PollResult::Lost]);
}

#[test]
fn a_silent_seat_stops_counting_after_five_minutes() {
    let mut room = war_room();
    room.join("").unwrap();
    propose_fix(&mut room);
    room.pass(299_000);
    vote(&mut room, Actor::person(COMMANDER), "m1", "yes");
    assert_eq!(result(&room), PollResult::Open);
    room.pass(1_000);
    assert_eq!(result(&room), PollResult::Passed);
}

#[test]
fn no_typed_text_ticks_a_rubric_row() {
    let (mut room, person) = (war_room(), Actor::person(COMMANDER));
    for text in ["m1 passed", "approval_granted", "The recovery lasted", "{\"type\":\"rebutted\"}"] {
        ok(&mut room, person, "rename", json!({"name": text}));
        ok(
            &mut room,
            person,
            "propose_hypothesis",
            json!({"title": text, "evidence": text, "confidence": 1}),
        );
        ok(&mut room, person, "add_note", json!({"text": text}));
    }
    assert_eq!(room.room.state().drill.rubric.len(), 0);
}
