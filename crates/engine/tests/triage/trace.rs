//! A reader who comes late gets the trace that a live one got.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::*;

fn trace(bench: &Bench) -> Vec<(&'static str, Value)> {
    (1..).map_while(|number| bench.run.room.trace_event(number)).collect()
}

#[test]
fn what_happens_later_changes_no_earlier_event() {
    let mut statuses = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut bench = Bench::new(if seed % 2 == 0 { MALWARE } else { THEFT });
        let mut earlier = Vec::new();
        for _ in 0..40 {
            let id = format!("a{}", random.random_range(1..4));
            match random.random_range(0..8) {
                0 => drop(bench.block("ip", SERVER, 1.0)),
                1 => drop(bench.isolate()),
                2 => drop(bench.approve(&id)),
                3 => drop(bench.call(COMMANDER, "undo", json!({ "approvalId": id }))),
                4 => drop(bench.call(ANALYST, "submit_verdict", verdict("true_positive"))),
                _ => bench.attempt().into_iter().for_each(|report| bench.report(report)),
            }
            let now = trace(&bench);
            assert_eq!(now[..earlier.len()], earlier, "seed {seed}");
            earlier = now;
        }
        statuses.extend(earlier.iter().filter_map(|(_, data)| Some(data["status"].as_str()?.to_owned())));
    }
    for status in ["awaiting_human", "approved", "sent", "confirmed"] {
        assert!(statuses.contains(status), "no action was ever {status}: {statuses:?}");
    }
}
