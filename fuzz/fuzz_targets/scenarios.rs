//! A scenario file. One that is accepted must survive every move and event, and every reading.
#![no_main]

use std::rc::Rc;

use engine::{ClockKind, Mode};
use scenario::{Deed, DeedKind, Query, Story, Window};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scenario = match scenario::parse(text) {
        Ok(scenario) => Rc::new(scenario),
        Err(mistakes) => return assert!(!mistakes.is_empty()),
    };
    let story = Story { scenario: scenario.clone(), seed: text.len() as u64 };
    let moves = scenario
        .actions
        .iter()
        .map(|action| DeedKind::Choose { choice: action.id.clone(), target: action.default_target.clone() });
    let events = scenario.events.iter().map(|event| DeedKind::Fire { event: event.id.clone() });
    let deeds: Vec<_> =
        events.chain(moves).zip(1..).map(|(kind, n)| Deed { at_ms: n * 20_000, kind }).collect();
    for deeds in [&[][..], &deeds] {
        let world = story.world(deeds, 3_600_000);
        for evidence in &scenario.evidence {
            assert!(world.read(&Query::Evidence { id: evidence.id.clone() }).is_some());
        }
        for service in scenario.services() {
            world.read(&Query::Logs { service: service.into(), window: Window::Day, filter: String::new() });
        }
    }
    let mut room = fuzz::drill(scenario, Mode::Coached, ClockKind::Stepped);
    fuzz::call(&mut room, fuzz::AGENT, "get_incident", serde_json::json!({ "waitSeconds": 45 }));
    fuzz::call(&mut room, fuzz::PERSON, "end_room", serde_json::json!({}));
    fuzz::show(&room.room);
});
