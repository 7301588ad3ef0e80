//! An alert file. Each alert that is accepted is triaged to the end by the built-in analyst.
#![no_main]

use serde_json::json;
use triage::analyst::{Exchange, next_turn};

const MAX_TURNS: usize = 40;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for alert in vision_one::read_alerts(bytes).unwrap_or_default() {
        let (mut run, mut history) = (fuzz::run(&alert, &[]), Vec::new());
        for _ in 0..MAX_TURNS {
            for call in next_turn(&history).calls.iter().map(|call| json!(call)) {
                let name = call["name"].as_str().unwrap().to_owned();
                let result = fuzz::call(&mut run, fuzz::AGENT, &name, call["input"].clone());
                history.push(Exchange { name, result });
            }
        }
        assert!(run.room.verdict().is_some(), "no verdict after {:?}", history.last());
        fuzz::show(&run.room);
    }
});
