use engine::rehearsal::Rehearsal;
use engine::state::Stance;
use engine::*;
use serde_json::json;

use crate::support::*;

#[test]
fn in_every_variant_it_backs_the_red_herring_and_concedes_within_ninety_seconds() {
    for entry in library::all() {
        let scenario = scenario(entry.id);
        for seed in 0..entry.variants as u64 {
            let setup = Setup {
                clock: ClockKind::Live,
                approver: Approver::Commander,
                ..Rehearsal::setup("", seed, Mode::Team)
            };
            let mut room = Rehearsal::open(setup, scenario.clone()).unwrap();
            ok(&mut room, Actor::person(COMMANDER), "start_house", json!({}));
            room.pass(15_000);
            let backing = room.room.view();
            assert_eq!(
                json!(backing.mitigations[&Id(1)].action)["drill"]["id"],
                scenario.herring.action,
                "{}",
                entry.id
            );
            assert_eq!(backing.ballots["m1/s2"].choice, Stance::Yes);

            room.pass(75_000);
            let conceded = room.room.view();
            let theory = &conceded.hypotheses[&Id(1)];
            assert!(
                theory.confidence < theory.opened_at.unwrap() && theory.because.is_some(),
                "{}",
                entry.id
            );
            assert_eq!(conceded.ballots["m1/s2"].choice, Stance::No);
            assert_eq!(room.room.state().drill.rubric.len(), 0, "a script earns no row");
        }
    }
}

#[test]
fn it_concedes_sooner_when_somebody_finds_the_evidence() {
    let (mut room, commander) = (war_room(), Actor::person(COMMANDER));
    ok(&mut room, commander, "start_house", json!({}));
    room.pass(10_000);
    assert_eq!(room.room.view().hypotheses[&Id(1)].opened_at, None);
    ok(&mut room, commander, "run_check", json!({"checkId": "error_timeline"}));
    room.pass(3_000);
    assert_eq!(room.room.view().hypotheses[&Id(1)].opened_at, Some(0.7));
}
