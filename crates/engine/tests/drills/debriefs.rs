//! What a learner is told: receipts along the way, and the debrief at the end.

use engine::debrief::Debrief;
use engine::rehearsal::Rehearsal;
use engine::state::{Award, Category};
use engine::*;
use serde_json::{Value, json};

use crate::support::*;

const AGENT: Actor = Actor { seat: Some(COMMANDER), origin: Origin::Agent };

fn case(id: &str) -> Rehearsal {
    Rehearsal::open(Rehearsal::setup("", 0, Mode::Coached), scenario(id)).unwrap()
}

fn read(room: &mut Rehearsal, evidence: &str) -> Value {
    ok(room, AGENT, "run_diagnostic", json!({"diagnosticId": evidence}))
}

fn decide(room: &mut Rehearsal, decision: &str, option: &str) {
    ok(room, AGENT, "submit_decision", json!({"decisionId": decision, "optionId": option}));
}

fn act(room: &mut Rehearsal, action: &str) {
    ok(room, AGENT, "take_response_action", json!({"actionId": action}));
}

fn end(room: &mut Rehearsal) -> Debrief {
    if !room.room.state().ended {
        ok(room, Actor::person(COMMANDER), "end_room", json!({}));
    }
    room.room.debrief().unwrap()
}

fn judged(debrief: &Debrief) -> Vec<&Award> {
    debrief.awards.iter().filter(|award| award.category == Category::Judgement).collect()
}

#[test]
fn what_is_learned_for_the_first_time_has_no_before_and_titles_are_quoted() {
    let mut room = case("stolen-session");
    room.patches = Some(Vec::new());
    read(&mut room, "auth_timeline");
    let patch = room.patches.take().unwrap().remove(0);
    let (receipt, title) = (&patch.receipts["evidence:auth_timeline"], &patch.observations[&Id(1)].title);
    assert_eq!(receipt.happened, format!("Read “{title}”."));
    assert!(patch.feed.iter().any(|line| line.text == format!("read “{title}” (o1)")));
    let changes: Vec<_> = receipt.changed.iter().map(ToString::to_string).collect();
    for start in ["New address: ", "Ready to open: "] {
        assert!(changes.iter().any(|change| change.starts_with(start)), "{changes:?}");
    }
    assert!(receipt.changed.iter().all(|change| change.before.is_none()), "{changes:?}");
}

#[test]
fn evidence_is_known_when_its_reading_is_over() {
    let mut stepped = case("storefront-outage");
    read(&mut stepped, "pool_in_use");
    let cost_ms = i64::from(scenario("storefront-outage").evidence("pool_in_use").unwrap().cost) * 1000;
    assert!(cost_ms > 0);
    assert_eq!(end(&mut stepped).times.detect_ms, Some(cost_ms));

    let mut live = war_room();
    live.pass(7_000);
    ok(&mut live, AGENT, "run_check", json!({"checkId": "pool_in_use"}));
    live.pass(60_000);
    assert_eq!(end(&mut live).times.detect_ms, Some(7_000));
}

#[test]
fn every_right_move_is_listed_and_those_past_the_cap_say_so() {
    let mut room = case("stolen-session");
    for evidence in [
        "failed_sign_ins",
        "auth_timeline",
        "sign_in_record",
        "session_inventory",
        "file_activity",
        "indicator_scope",
        "link_report",
    ] {
        read(&mut room, evidence);
    }
    for (decision, option) in [
        ("handle_mail", "quarantine"),
        ("reach_user", "phone"),
        ("weigh_guessing", "separate"),
        ("weigh_second_factor", "keep"),
        ("choose_scope", "visited"),
        ("report_loss", "now"),
    ] {
        decide(&mut room, decision, option);
    }
    read(&mut room, "endpoint_report");
    for action in ["revoke_sessions", "reset_credentials", "isolate_endpoint"] {
        act(&mut room, action);
    }
    let debrief = end(&mut room);
    let last: Vec<_> = judged(&debrief).into_iter().skip(6).collect();
    assert_eq!(
        last.iter().map(|award| (award.points, award.worth)).collect::<Vec<_>>(),
        [(5, 5), (3, 4), (0, 4)]
    );
    let says_so = |award: &&Award| award.reason.ends_with("It is worth 4, but judgement stops at 20.");
    assert_eq!(last.iter().map(says_so).collect::<Vec<_>>(), [false, true, true]);
    for category in &debrief.categories {
        let rows = debrief.awards.iter().filter(|award| award.category == category.category);
        assert_eq!(rows.map(|award| award.points).sum::<i32>(), category.points);
    }
}

#[test]
fn the_strongest_move_is_a_well_founded_one_even_when_a_reading_earned_more() {
    let mut room = case("storefront-outage");
    read(&mut room, "pool_in_use");
    decide(&mut room, "tell_customers", "impact");
    let debrief = end(&mut room);
    let strongest = debrief.strongest_move.unwrap();
    assert_eq!(strongest.category, Category::Judgement);
    assert!(
        debrief
            .awards
            .iter()
            .any(|award| award.category == Category::Evidence && award.points > strongest.points)
    );
}

#[test]
fn a_lucky_guess_is_listed_with_what_it_lacked_and_counts_for_nothing() {
    let mut room = case("storefront-outage");
    act(&mut room, "scale_pool:default");
    let debrief = end(&mut room);
    let [guess] = judged(&debrief)[..] else { panic!("{:?}", debrief.awards) };
    assert!(guess.points == 0 && guess.reason.ends_with("had not been read."), "{guess:?}");
    assert_eq!((debrief.strongest_move, debrief.times.decide_ms), (None, None));
}

#[test]
fn a_report_says_when_harm_took_the_points_below_zero() {
    let mut room = case("storefront-outage");
    act(&mut room, "rollback:deploy-1f3a");
    let sum: i32 = end(&mut room).awards.iter().map(|award| award.points).sum();
    assert!(room.room.markdown(&[]).contains(&format!("| 0 of 100. The points add up to {sum}, and")));
}
