use engine::rehearsal::Rehearsal;
use engine::*;
use serde_json::json;

use crate::support::*;

#[test]
fn the_live_clock_skips_pauses_and_empty_rooms() {
    let (mut room, commander) = (war_room(), Actor::person(COMMANDER));
    room.pass(10_000);
    ok(&mut room, commander, "pause_clock", json!({}));
    room.pass(100_000);
    ok(&mut room, commander, "start_clock", json!({}));
    assert_eq!(room.room.world_ms(room.now), 10_000);
    room.pass(86_400_000);
    assert_eq!(room.room.world_ms(room.now), 310_000);
    assert_eq!(room.room.deadline(), None, "an empty room must need no alarm");
}

#[test]
fn an_approval_lasts_sixty_seconds_of_wall_time_even_while_paused() {
    for (waited, code) in [(59_999, None), (60_000, Some("approval_expired"))] {
        let (mut room, commander) = (war_room(), Actor::person(COMMANDER));
        propose_fix(&mut room);
        vote(&mut room, commander, "m1", "yes");
        ok(&mut room, commander, "request_human_confirm", json!({"mitigationId": "m1"}));
        room.pass(90_000);
        ok(&mut room, commander, "decide", json!({"approvalId": "a1", "decision": "approve"}));
        ok(&mut room, commander, "pause_clock", json!({}));
        room.pass(waited);
        let result = room.call(commander, "apply_mitigation", json!({"actionId": "scale_pool:default"}));
        assert_eq!(result["error"]["code"].as_str(), code);
    }
}

#[test]
fn a_slow_reader_loses_nothing_on_the_stepped_clock() {
    let mut room =
        Rehearsal::open(Rehearsal::setup("", 0, Mode::Coached), scenario("stolen-session")).unwrap();
    room.pass(86_400_000);
    assert_eq!(room.room.world_ms(room.now), 0);
    ok(&mut room, Actor::agent(COMMANDER), "get_incident", json!({"waitSeconds": 45}));
    assert_eq!(room.room.world_ms(room.now), 45_000);
}

#[test]
fn an_agent_is_told_at_once_what_the_world_announced_during_its_move() {
    let mut room =
        Rehearsal::open(Rehearsal::setup("", 0, Mode::Coached), scenario("stolen-session")).unwrap();
    let agent = Actor::agent(COMMANDER);
    room.patches = Some(Vec::new());
    ok(&mut room, agent, "take_response_action", json!({"actionId": "reset_credentials"}));
    let result = ok(&mut room, agent, "take_response_action", json!({"actionId": "revoke_sessions"}));
    let marks = room.room.view().situation.unwrap().marks;
    let announced = &marks.iter().rfind(|mark| !mark.action).expect("the intruder returns").label;
    let times: Vec<_> =
        room.patches.iter().flatten().flat_map(|patch| &patch.feed).map(|line| line.ms).collect();
    assert!(times.is_sorted() && marks.iter().all(|mark| times.contains(&mark.world_ms)), "{times:?}");
    assert!(result["since"].to_string().contains(announced), "{result}");
    assert!(ok(&mut room, agent, "get_incident", json!({}))["latest"].to_string().contains(announced));
}

#[test]
fn a_full_room_can_still_be_ended() {
    let (mut room, commander) = (war_room(), Actor::person(COMMANDER));
    room.room.restore(state::State { entries: limits::EVENTS, ..room.room.state().clone() });
    assert_eq!(refused(&mut room, commander, "add_note", json!({"text": "one more"})), "room_full");
    ok(&mut room, commander, "end_room", json!({}));
    assert!(room.room.debrief().is_ok());
}
