//! Rooms rebuilt from a log: forks, and rooms stored under other rules.

use engine::record::Entry;
use engine::rehearsal::Rehearsal;
use engine::*;
use serde_json::json;

use crate::support::*;

fn entries(played: &Rehearsal) -> impl Iterator<Item = Entry> {
    played.log.iter().map(|entry| serde_json::from_str(entry).unwrap())
}

fn setup_of(played: &Rehearsal) -> Setup {
    let Command::Open(setup) = entries(played).next().unwrap().command else { panic!() };
    *setup
}

fn fork(played: &Rehearsal, kept: usize, seat: SeatId) -> Room {
    let mut room = Room::new(&setup_of(played), |_| Ok(scenario("storefront-outage"))).unwrap();
    entries(played).take(kept).for_each(|entry| drop(room.replay(&entry).unwrap()));
    let fork = Command::Fork { room_id: "retry".into(), salt: "new".into(), name: String::new(), seat };
    room.execute(Actor::SYSTEM, &fork, played.now).unwrap();
    room
}

#[test]
fn wherever_it_is_cut_a_fork_has_no_approval_to_spend_and_owes_no_write() {
    let (mut played, commander) = (war_room(), Actor::person(COMMANDER));
    propose_fix(&mut played);
    vote(&mut played, commander, "m1", "yes");
    ok(&mut played, commander, "request_human_confirm", json!({"mitigationId": "m1"}));
    ok(&mut played, commander, "decide", json!({"approvalId": "a1", "decision": "approve"}));
    ok(&mut played, commander, "apply_mitigation", json!({"actionId": "scale_pool:default"}));
    for kept in 1..=played.log.len() {
        let room = fork(&played, kept, COMMANDER);
        assert_eq!(room.effect(), None, "cut after {kept}");
        let settled =
            |one: &state::Approval| matches!(one.status, state::Status::Withdrawn | state::Status::Confirmed);
        assert!(room.state().approvals.values().all(settled), "cut after {kept}");
    }
}

#[test]
fn whoever_forks_a_room_with_no_commander_hosts_the_retry() {
    let mut played =
        Rehearsal::open(Rehearsal::setup("", 0, Mode::Team), scenario("storefront-outage")).unwrap();
    let guest = played.join("").unwrap();
    assert_eq!(fork(&played, played.log.len(), guest).host(), Some(guest));
}

#[test]
fn a_room_from_other_rules_opens_on_its_stored_chain_and_one_from_ours_must_replay_exactly() {
    let mut played = war_room();
    propose_fix(&mut played);
    for (rules, opens) in [(RULES - 1, true), (RULES, false)] {
        let mut room =
            Room::new(&Setup { rules, ..setup_of(&played) }, |_| Ok(scenario("storefront-outage"))).unwrap();
        let mut reworded =
            entries(&played).map(|entry| Entry { hash: format!("other {}", entry.hash), ..entry });
        assert_eq!(reworded.all(|entry| room.resume(&entry).is_ok()), opens);
        if opens {
            assert_eq!(room.state().head, format!("other {}", played.room.state().head));
            assert_eq!(room.state().board, played.room.state().board);
        }
    }
}
