//! The rules for a real tenant. The simulator stands in for it.

use engine::state::{Assurance, Gate, SeatKind, Status};
use engine::*;
use serde_json::json;
use tenant::Operation;
use triage::TenantKind::Real;
use vision_one::{AlertUpdate, InvestigationResult};

use crate::support::*;

/// What the scanner detected in `MALWARE`. Its addresses are reserved ones on a real tenant.
const FILE: &str = "77c8caf701a8f6124a4c9397662fc025302df51e04c425f6fee39b6d3a391632";

fn open() -> Policy {
    Policy { read_only: false, bar: Some(0.9), ..policy(Real) }
}

#[test]
fn it_starts_read_only_and_shows_what_it_would_have_done() {
    for (bar, would) in [(None, Gate::Human), (Some(0.9), Gate::Auto)] {
        let mut bench = Bench::with(MALWARE, Policy { bar, ..policy(Real) });
        assert_eq!(code(&bench.block("fileSha256", FILE, 1.0)), "read_only");
        bench.call(ANALYST, "submit_verdict", verdict("true_positive"));
        assert_eq!([bench.action("a1").would, bench.action("a2").would], [Some(would), Some(Gate::Human)]);
        assert_eq!(code(&bench.sign(COMMANDER, Key(1), "a2")), "approval_closed");
        assert_eq!(bench.run.room.jobs().count(), 0);
    }
}

#[test]
fn nothing_is_unattended_without_a_bar_own_domains_and_the_runs_own_analyst() {
    let unlisted = triage::Profile::new(Real, &[]).unwrap();
    for (policy, actor, gate) in [
        (open(), ANALYST, "auto"),
        (Policy { bar: None, ..open() }, ANALYST, "human"),
        (Policy { profile: unlisted, ..open() }, ANALYST, "human"),
        (open(), Actor::agent(Id(1)), "human"),
        (open(), COMMANDER, "human"),
    ] {
        let result =
            Bench::with(MALWARE, policy).call(actor, "propose_ioc_block", block("fileSha256", FILE, 1.0));
        assert_eq!(result["data"]["gate"], gate, "{result}");
    }
}

#[test]
fn every_attended_write_needs_its_own_assertion_from_whoever_has_command() {
    let mut bench = Bench::with(THEFT, open());
    bench.isolate();
    assert_eq!(code(&bench.approve("a1")), "passkey_required");
    let seat = bench.run.join("Night shift").unwrap();
    bench.report(Report::Operator { seat, operator: Key(2).operator() });
    let night = Actor::person(seat);
    assert_eq!(code(&bench.sign(COMMANDER, Key(1), "a1")), "forbidden");
    assert_eq!(code(&bench.sign(night, Key(1), "a1")), "bad_assertion");
    bench.sign(night, Key(2), "a1");
    bench.settle();
    assert_eq!(
        (bench.action("a1").status, bench.action("a1").assurance),
        (Status::Confirmed, Some(Assurance::Passkey))
    );

    assert_eq!(bench.call(night, "undo", json!({ "approvalId": "a1" }))["data"]["status"], "awaiting_human");
    let used = Key(2).sign(&bench.run.room.state().approvals[&Id(1)].challenge);
    let replayed =
        bench.call(night, "decide", json!({ "approvalId": "a2", "decision": "approve", "assertion": used }));
    assert_eq!(code(&replayed), "bad_assertion");
    bench.sign(night, Key(2), "a2");
    bench.call(night, "end_room", json!({}));
    bench.settle();
    let verification = bench.verifies();
    assert_eq!((verification.valid, verification.weakest_assurance), (true, Some(Assurance::Passkey)));
}

#[test]
fn the_lock_stays_and_nobody_else_gets_in() {
    let mut bench = Bench::with(THEFT, open());
    let assertion = Key(1).sign(&bench.run.room.view().room.unwrap().lock.unlock_challenge);
    assert_eq!(code(&bench.call(COMMANDER, "unlock", json!({ "assertion": assertion }))), "forbidden");
    let headless = Command::Seat { name: String::new(), kind: SeatKind::Headless };
    let fork = Command::Fork { room_id: "r".into(), salt: String::new(), name: String::new(), seat: Id(1) };
    assert!(
        bench.run.execute(COMMANDER, &headless).is_err() && bench.run.execute(Actor::SYSTEM, &fork).is_err()
    );
    let usurp = Command::Report(Report::Operator { seat: Id(1), operator: Key(2).operator() });
    assert!(bench.run.execute(COMMANDER, &usurp).is_err());
}

#[test]
fn making_it_read_only_stops_what_has_not_left() {
    let mut bench = Bench::with(THEFT, open());
    bench.isolate();
    bench.block("ip", "45.33.1.2", 1.0);
    bench.sign(COMMANDER, Key(1), "a1");
    bench.report(Report::Policy(policy(Real)));
    assert_eq!(code(&bench.sign(COMMANDER, Key(1), "a2")), "read_only");
    assert_eq!((bench.action("a1").status, bench.run.room.jobs().count()), (Status::Failed, 0));
}

#[test]
fn a_block_that_has_not_left_meets_the_settings_as_they_now_are() {
    let mut bench = Bench::with(MALWARE, open());
    bench.block("fileSha256", FILE, 1.0);
    bench.block("ip", "45.33.1.2", 1.0);
    bench.block("ip", "45.33.9.9", 1.0);
    bench.sign(COMMANDER, Key(1), "a2");
    bench.sign(COMMANDER, Key(1), "a3");
    let profile = triage::Profile::new(Real, &["45.33.1.0/24".to_owned()]).unwrap();
    bench.report(Report::Policy(Policy { profile, bar: None, ..open() }));
    bench.settle();
    assert_eq!(
        ["a1", "a2", "a3"].map(|id| bench.action(id).status),
        [Status::Failed, Status::Failed, Status::Confirmed]
    );
    assert_eq!(bench.writes(Operation::AddBlock), 1);
}

#[test]
fn the_standing_verdict_goes_back_once_as_a_status_and_a_note() {
    let mut bench = Bench::with(THEFT, open());
    bench.spoil(
        json!([{ "on": "updateAlert", "effect": "replyLost" }, { "on": "addNote", "effect": "replyLost" }]),
    );
    bench.call(ANALYST, "submit_verdict", verdict("false_positive"));
    bench.call(COMMANDER, "submit_verdict", verdict("true_positive"));
    assert_eq!(
        (bench.action("a1").status, bench.run.room.run().unwrap().verdicts.len()),
        (Status::Withdrawn, 2)
    );
    bench.sign(COMMANDER, Key(1), "a2");
    bench.settle();
    let platform = &bench.platform;
    let alert = done(platform.call(&platform.client.get_alert(THEFT))).unwrap().value;
    let notes = done(platform.call(&platform.client.list_notes(THEFT))).unwrap().items;
    assert_eq!((alert.investigation_result, notes.len()), (InvestigationResult::TruePositive, 1));
    assert_eq!((bench.action("a2").status, bench.writes(Operation::UpdateAlert)), (Status::Confirmed, 1));

    // Our own change is not mistaken for someone else's.
    bench.call(COMMANDER, "submit_verdict", verdict("benign_true_positive"));
    bench.sign(COMMANDER, Key(1), "a3");
    bench.settle();
    assert_eq!(bench.action("a3").status, Status::Confirmed);
}

#[test]
fn an_alert_that_someone_changed_is_left_alone() {
    let mut bench = Bench::with(THEFT, open());
    bench.call(ANALYST, "submit_verdict", verdict("false_positive"));
    let (platform, client) = (&bench.platform, &bench.platform.client);
    let etag = done(platform.call(&client.get_alert(THEFT))).unwrap().etag.unwrap();
    let theirs = AlertUpdate { status: Some(vision_one::Status::InProgress), investigation_result: None };
    done(platform.call(&client.update_alert(THEFT, &etag, &theirs))).unwrap();
    bench.sign(COMMANDER, Key(1), "a1");
    bench.settle();
    let alert = done(bench.platform.call(&bench.platform.client.get_alert(THEFT))).unwrap().value;
    assert_eq!((bench.action("a1").status, alert.status), (Status::Failed, vision_one::Status::InProgress));
    assert_eq!(bench.writes(Operation::AddNote), 0);
}
