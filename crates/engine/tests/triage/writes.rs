//! Nothing is done twice, or reported done when it was not.

use engine::Report;
use engine::state::Status::{self, *};
use serde_json::{Value, json};
use tenant::Operation;
use triage::Progress;

use crate::support::*;

fn spoiled(alert: &str, on: &str, mut fault: Value) -> Bench {
    let bench = Bench::new(alert);
    fault["on"] = on.into();
    bench.spoil(json!([fault]));
    bench
}

#[test]
fn a_block_under_each_fault() {
    let cases: [(Value, Status, u32, usize); 6] = [
        (json!({ "effect": "rateLimit", "retryAfter": 30, "times": 3 }), Confirmed, 1, 1),
        (json!({ "effect": "rateLimit", "retryAfter": 30, "times": 100 }), Failed, 0, 0),
        (json!({ "effect": "replyLost" }), Confirmed, 1, 1),
        (json!({ "effect": "unavailable" }), Unknown, 0, 0),
        (json!({ "effect": "failItem", "status": 400 }), Failed, 1, 0),
        (json!({ "effect": "failItem", "status": 500 }), Unknown, 1, 0),
    ];
    for (fault, status, writes, listed) in cases {
        let mut bench = spoiled(MALWARE, "addBlock", fault.clone());
        bench.block("ip", SERVER, 1.0);
        bench.settle();
        let entries = done(bench.platform.newest_entries()).unwrap().len();
        assert_eq!(
            (bench.action("a1").status, bench.writes(Operation::AddBlock), entries),
            (status, writes, listed),
            "{fault}"
        );
    }
}

#[test]
fn a_429_is_waited_out_and_the_block_is_not_called_sent_meanwhile() {
    let mut bench = spoiled(MALWARE, "addBlock", json!({ "effect": "rateLimit", "retryAfter": 30 }));
    bench.block("ip", SERVER, 1.0);
    let report = bench.attempt().unwrap();
    bench.report(report);
    let due = bench.run.room.jobs().next().unwrap().1.due;
    assert_eq!((bench.action("a1").status, due - bench.run.now), (Approved, 30_000));
}

#[test]
fn an_isolation_under_each_fault() {
    let task = |status, ms: u32, outcome| {
        json!({
            "effect": "task", "status": status, "ms": ms, "outcome": outcome,
        })
    };
    let cases = [
        (json!({ "effect": "replyLost" }), Confirmed, true),
        (json!({ "effect": "duplicateTask" }), Confirmed, true),
        (task("queued", 3_600_000, "succeeded"), Confirmed, true),
        (task("pendingApproval", 86_400_000, "rejected"), Failed, false),
        (task("running", 5_000, "failed"), Failed, false),
        (task("queued", 4_000_000_000, "succeeded"), Unknown, false),
        (json!({ "effect": "failItem", "status": 403 }), Failed, false),
    ];
    for (fault, status, isolated) in cases {
        let mut bench = spoiled(THEFT, "isolate", fault.clone());
        bench.isolate();
        bench.approve("a1");
        bench.settle();
        let seen = (
            bench.action("a1").status,
            !bench.tenant().isolated.is_empty(),
            bench.writes(Operation::Isolate),
        );
        assert_eq!(seen, (status, isolated, 1), "{fault}");
    }
}

#[test]
fn an_isolation_that_someone_else_started_is_never_undone() {
    for (unreadable_for_days, status) in [(0, Confirmed), (8, Unknown)] {
        let mut bench = spoiled(THEFT, "isolate", json!({ "effect": "duplicateTask" }));
        bench.isolate();
        bench.approve("a1");
        let report = bench.attempt().unwrap();
        bench.report(report);
        if unreadable_for_days > 0 {
            bench.spoil(json!([{ "on": "getTask", "effect": "unavailable", "times": 50 }]));
            bench.pass(unreadable_for_days * triage::DAY_MS);
        }
        bench.settle();
        assert_eq!((bench.action("a1").status, bench.action("a1").undoable), (status, false));
        assert_eq!(code(&bench.call(COMMANDER, "undo", json!({ "approvalId": "a1" }))), "not_undoable");
        assert_eq!((bench.tenant().isolated.len(), bench.writes(Operation::Restore)), (1, 0));
    }
}

#[test]
fn a_crash_on_either_side_of_the_request_never_sends_it_again() {
    let mut bench = Bench::new(THEFT);
    bench.isolate();
    bench.approve("a1");
    drop(bench.attempt());
    bench.settle();
    assert_eq!((bench.action("a1").status, bench.writes(Operation::Isolate)), (Confirmed, 1));

    let mut bench = Bench::new(MALWARE);
    bench.block("ip", SERVER, 1.0);
    bench.report(Report::Job { approval: engine::Id(1), progress: Progress::Sending });
    bench.settle();
    assert_eq!((bench.action("a1").status, bench.writes(Operation::AddBlock)), (Unknown, 0));
}

#[test]
fn being_turned_away_before_does_not_shorten_the_reading_back() {
    let mut bench =
        spoiled(MALWARE, "addBlock", json!({ "effect": "rateLimit", "retryAfter": 1, "times": 5 }));
    bench.spoil(json!([{ "on": "addBlock", "effect": "unavailable" }]));
    bench.block("ip", SERVER, 1.0);
    let mut attempts = 0;
    while let Some(report) = bench.attempt() {
        bench.report(report);
        attempts += 1;
    }
    assert_eq!((bench.action("a1").status, attempts), (Unknown, 5 + 4));
}

#[test]
fn a_task_is_followed_through_an_outage() {
    for fault in [
        json!({ "effect": "unavailable", "times": 50 }),
        json!({ "effect": "rateLimit", "retryAfter": 1, "times": 50 }),
    ] {
        let mut bench = spoiled(THEFT, "getTask", fault.clone());
        bench.isolate();
        bench.approve("a1");
        bench.settle();
        assert_eq!(bench.action("a1").status, Confirmed, "{fault}");
    }
}

#[test]
fn a_task_that_cannot_be_read_for_a_week_ends_unknown_and_can_still_be_undone() {
    let mut bench = spoiled(THEFT, "getTask", json!({ "effect": "unavailable", "times": 10 }));
    bench.isolate();
    bench.approve("a1");
    for _ in 0..10 {
        let report = bench.attempt().unwrap();
        bench.report(report);
    }
    bench.pass(7 * triage::DAY_MS);
    bench.settle();
    assert_eq!((bench.action("a1").status, bench.tenant().isolated.len()), (Unknown, 1));
    bench.call(COMMANDER, "undo", json!({ "approvalId": "a1" }));
    bench.settle();
    assert_eq!((bench.action("a2").status, bench.tenant().isolated.len()), (Confirmed, 0));
}
