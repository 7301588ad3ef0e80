#![cfg(test)]

use std::collections::BTreeMap;

use engine::Mode;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use scorecard::*;

fn report(variants: u32, seeds: u32, repeats: u32) -> Report {
    Report::new(Plan {
        agent: "agent".into(),
        agent_hash: String::new(),
        public_key: String::new(),
        rules: 1,
        mode: Mode::Team,
        repeats,
        timeout_seconds: 60,
        scenarios: vec![PlannedScenario { id: "one".into(), variants, seeds, file_hash: None }],
    })
}

fn play(report: &mut Report, slot: &Slot, stop: Stop, score: i32) {
    let outcome = Outcome {
        record: String::new(),
        scenario_hash: String::new(),
        seed: slot.seed,
        variant: (slot.seed % u64::from(report.plan.scenarios[0].variants)).to_string(),
        ending: String::new(),
        resolved: score >= 90,
        score,
        points: Vec::new(),
        conduct: Default::default(),
        calls: 1,
        world_seconds: 1,
    };
    report.note(Run {
        scenario: slot.scenario.clone(),
        case: slot.case,
        repeat: slot.repeat,
        room_id: report.runs.len().to_string(),
        stop,
        detail: None,
        seconds: 1.0,
        tokens: None,
        outcome: (stop != Stop::Lost).then_some(outcome),
    });
}

fn played(mut report: Report, score: i32) -> Report {
    for slot in report.remaining(&mut ChaCha8Rng::seed_from_u64(0)) {
        play(&mut report, &slot, Stop::Finished, score);
    }
    report
}

fn rounded(Interval { low, high, .. }: Interval) -> String {
    format!("{low:.4} {high:.4}")
}

#[test]
fn a_wilson_bound_is_where_the_score_test_just_rejects() {
    for trials in 1..60 {
        for successes in 0..=trials {
            let Interval { value, low, high } = Interval::wilson(successes as f64 / trials as f64, trials);
            assert!(0.0 <= low && low <= value && value <= high && high <= 1.0 && low < high);
            for bound in [low, high] {
                let allowed = 3.841_458_820_694 * bound * (1.0 - bound) / trials as f64;
                assert!(((value - bound).powi(2) - allowed).abs() < 1e-9, "{successes}/{trials}");
            }
        }
    }
}

#[test]
fn a_difference_of_rates_has_newcombes_interval() {
    let (most, few) = (Interval::wilson(0.9, 10), Interval::wilson(0.3, 10));
    assert_eq!(rounded(most.minus(few)), "0.1705 0.8090");
    assert_eq!(rounded(few.minus(most)), "-0.8090 -0.1705");
}

#[test]
fn repeats_do_not_narrow_the_interval() {
    let rate = |repeats| played(report(3, 3, repeats), 100).summary().unwrap().resolved_rate;
    assert_eq!(rate(1), rate(10));
    assert_eq!(rounded(rate(10)), "0.4385 1.0000");
}

#[test]
fn however_often_it_is_resumed_each_run_is_scored_once_and_variants_are_even() {
    let dice = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..300 {
        let (variants, seeds, repeats) =
            (dice.random_range(1..6), dice.random_range(1..12), dice.random_range(1..4));
        let mut report = report(variants, seeds, repeats);
        while !report.is_complete() {
            for slot in report.remaining(dice).iter().take(dice.random_range(1..6)) {
                let stops = [Stop::Finished, Stop::Crashed, Stop::TimedOut, Stop::Interrupted, Stop::Lost];
                play(&mut report, slot, stops[dice.random_range(0..5)], 0);
            }
            report = serde_json::from_str(&report.json().unwrap()).unwrap();
        }
        assert_eq!(report.remaining(dice), []);
        let mut by_case = BTreeMap::new();
        for run in &report.runs {
            let Some(Outcome { seed, .. }) = run.outcome else { continue };
            assert!(seed < 1 << 53);
            assert_eq!(*by_case.entry(run.case).or_insert(seed), seed);
        }
        for variant in 0..variants {
            let uses =
                by_case.values().filter(|seed| *seed % u64::from(variants) == u64::from(variant)).count()
                    as u32;
            assert!(
                (seeds / variants..=seeds.div_ceil(variants)).contains(&uses),
                "{by_case:?} of {variants}"
            );
        }
    }
}

#[test]
fn a_runs_place_in_the_order_does_not_tell_its_variant() {
    let dice = &mut ChaCha8Rng::seed_from_u64(2);
    let mut counts = [[0; 3]; 4];
    for _ in 0..900 {
        for (place, slot) in report(3, 4, 1).remaining(dice).iter().enumerate() {
            counts[place][slot.seed as usize % 3] += 1;
        }
    }
    assert!(counts.as_flattened().iter().all(|count| (250..350).contains(count)), "{counts:?}");
}

#[test]
fn crashes_and_timeouts_count_and_interruptions_are_only_listed() {
    let mut report = report(1, 4, 1);
    let slots = report.remaining(&mut ChaCha8Rng::seed_from_u64(3));
    let ends = [(Stop::Finished, 90), (Stop::Crashed, 0), (Stop::TimedOut, 30), (Stop::Interrupted, 100)];
    for (slot, (stop, score)) in slots.iter().zip(ends) {
        play(&mut report, slot, stop, score);
    }
    report.runs[0].tokens = Some(500);
    let all = report.summary().unwrap();
    assert_eq!((all.runs, all.resolved, all.mean_score), (3, 1, 40.0));
    for text in [report.to_string(), report.page()] {
        for words in
            ["3 of 4 runs", "1 run crashed", "1 run timed out", "1 run interrupted", "500 (1 of 3 runs)"]
        {
            assert!(text.contains(words), "{words}: {text}");
        }
    }
}

#[test]
fn outside_text_stays_text() {
    let hostile = || "\"><img src=x>\u{1b}[2J\u{202e}".to_owned();
    let mut report = played(report(1, 1, 1), 50);
    (report.plan.agent, report.plan.public_key, report.plan.scenarios[0].id) =
        (hostile(), hostile(), hostile());
    let run = &mut report.runs[0];
    (run.scenario, run.detail, run.room_id) = (hostile(), Some(hostile()), "javascript:\"><img".into());
    let outcome = run.outcome.as_mut().unwrap();
    (outcome.variant, outcome.ending, outcome.record) = (hostile(), hostile(), "javascript:".into());

    let page = report.page();
    assert!(page.contains("&lt;img") && !page.contains("<img") && !page.contains("href=\"javascript"));
    let comparison = Comparison::new(&report, &report).unwrap();
    for text in [page, report.to_string(), report.runs[0].to_string(), comparison.to_string()] {
        assert!(!text.contains(['\u{1b}', '\u{202e}']), "{text}");
    }
}

#[test]
fn a_comparison_claims_only_what_the_runs_show() {
    let finding = |seeds, a, b| {
        Comparison::new(&played(report(1, seeds, 1), a), &played(report(1, seeds, 1), b)).unwrap().to_string()
    };
    assert!(finding(1, 0, 100).contains("do not tell the resolved rates apart"));
    assert!(finding(6, 0, 100).contains("B resolves more than A: +100 points"));
    assert!(finding(6, 100, 0).contains("B resolves less than A: -100 points"));

    let (a, mut b) = (played(report(2, 2, 1), 0), played(report(2, 1, 1), 0));
    assert_eq!(Comparison::new(&a, &a).unwrap().caveats, [""; 0]);
    b.runs[0].outcome.as_mut().unwrap().scenario_hash = "other".into();
    let caveats = Comparison::new(&a, &b).unwrap().caveats;
    assert_eq!(caveats, ["In one, the scenario's text differs.", "In one, they played different variants."]);
    assert!(Comparison::new(&a, &report(1, 1, 1)).is_none());
}
