//! The seated model's turns, as the Worker drives them.

use std::assert_matches;

use engine::state::RunStatus;
use engine::*;
use serde_json::{Value, json};

use crate::support::*;

fn turn(bench: &mut Bench, calls: &[(&str, Value)]) {
    let Some(Errand::Ask { number, .. }) = bench.run.room.errand() else { panic!("no turn is awaited") };
    let calls =
        calls.iter().map(|(name, input)| turn::Call { name: (*name).into(), input: input.clone() }).collect();
    let (text, usage, analyst) = (String::new(), turn::Usage::default(), turn::Analyst::RuleBased);
    let turn = turn::Turn {
        number,
        thoughts: vec!["a\u{202e}\nb".into()],
        text,
        calls,
        stop: turn::Stop::ToolUse,
        usage,
        analyst,
    };
    bench.report(Report::Turn { seat: MODEL, turn: turn.into() });
}

fn run_calls(bench: &mut Bench) {
    loop {
        bench.settle();
        let result = match bench.run.room.errand() {
            Some(Errand::Call { name, arguments, .. }) => bench.call(ANALYST, &name, arguments).to_string(),
            Some(Errand::Word { .. }) => json!({ "ok": true }).to_string(),
            _ => return,
        };
        bench.report(Report::Result { seat: MODEL, result });
    }
}

#[test]
fn a_call_that_was_carried_out_is_only_worded_and_only_after_its_first_attempt() {
    let mut bench = Bench::new(MALWARE);
    turn(&mut bench, &[("propose_ioc_block", block("ip", SERVER, 1.0))]);
    let Some(Errand::Call { name, arguments, .. }) = bench.run.room.errand() else { panic!() };
    bench.call(ANALYST, &name, arguments);
    assert!(bench.run.room.errand().is_none());
    bench.settle();
    assert_matches!(bench.run.room.errand(), Some(Errand::Word { .. }));
}

#[test]
fn an_analyst_with_no_verdict_is_nudged_twice_and_then_leaves_the_alert_to_a_person() {
    let mut bench = Bench::new(MALWARE);
    for _ in 0..2 {
        turn(&mut bench, &[]);
        assert_matches!(bench.run.room.errand(), Some(Errand::Ask { ask, .. }) if ask.nudge.is_some());
    }
    turn(&mut bench, &[]);
    let run = bench.run.room.run().unwrap();
    assert!(run.status == RunStatus::Failed && run.reason.unwrap().contains("without a verdict"));
    assert_eq!(bench.call(COMMANDER, "submit_verdict", verdict("true_positive"))["ok"], true);
}

#[test]
fn every_call_of_a_turn_gets_a_result_however_many_or_odd() {
    let mut bench = Bench::new(MALWARE);
    let mut calls =
        vec![("decide", json!({})), ("get_alert", json!({ "cursor": u64::MAX })), ("get_alert", Value::Null)];
    calls.resize(20, ("get_alert", json!({})));
    turn(&mut bench, &calls);
    run_calls(&mut bench);
    let Some(Errand::Ask { ask, .. }) = bench.run.room.errand() else { panic!() };
    let errors: Vec<_> = (0..20).filter(|n| ask.results[*n].is_error).collect();
    assert_eq!(errors, [0, 1, 2, 16, 17, 18, 19]);

    let mut uncited = verdict("true_positive");
    uncited["cites"] = json!(["o999"]);
    turn(&mut bench, &[("submit_verdict", uncited)]);
    run_calls(&mut bench);
    assert!(bench.run.room.require_ended().is_err() && bench.run.room.verdict().is_none());
    turn(&mut bench, &[("submit_verdict", verdict("true_positive"))]);
    run_calls(&mut bench);
    assert_eq!(bench.run.room.run().unwrap().status, RunStatus::Finished);
    assert_eq!(bench.run.room.trace_event(1).unwrap().1["thoughts"], "a\nb");
    assert!(bench.verifies().valid);

    let turn = bench.run.log.iter().position(|entry| entry.contains("o999")).unwrap();
    bench.run.log[turn] = bench.run.log[turn].replace("o999", "o1");
    assert_eq!(bench.verifies().failed_event, Some(turn));
}

#[test]
fn folding_the_patches_gives_the_view() {
    let mut bench = Bench::new(THEFT);
    let mut folded = json!(bench.run.room.view());
    bench.run.patches = Some(Vec::new());
    bench.isolate();
    bench.block("ip", "8.8.8.8", 1.0);
    turn(
        &mut bench,
        &[
            ("propose_ioc_block", block("ip", "198.51.100.23", 1.0)),
            ("submit_verdict", verdict("true_positive")),
        ],
    );
    run_calls(&mut bench);
    bench.approve("a1");
    bench.call(COMMANDER, "undo", json!({ "approvalId": "a3" }));
    bench.settle();
    for patch in bench.run.patches.take().unwrap() {
        for (part, value) in json!(patch).as_object().unwrap() {
            match (value.as_object(), folded[part].as_object_mut()) {
                (Some(changed), Some(known)) => known.extend(changed.clone()),
                _ => folded[part] = value.clone(),
            }
        }
    }
    folded.as_object_mut().unwrap().remove("feed");
    assert_eq!(folded, json!(bench.run.room.view()));
}

#[test]
fn a_call_that_arrives_after_the_commander_stopped_the_run_does_nothing() {
    let mut bench = Bench::new(MALWARE);
    turn(&mut bench, &[("propose_ioc_block", block("ip", SERVER, 1.0))]);
    bench.call(COMMANDER, "end_room", json!({}));
    assert_eq!(code(&bench.block("ip", SERVER, 1.0)), "forbidden");
}
