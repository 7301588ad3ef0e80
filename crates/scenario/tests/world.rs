//! Seeded properties of the world, over every scenario that ships.
#![cfg(test)]

use std::rc::Rc;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use scenario::{Content, Deed, DeedKind, LogLine, Query, Scenario, Story, Window, World};

/// Calls `property` with stories, each with some random deeds in order of time.
fn for_random_runs(runs: u64, property: impl Fn(&Story, &[Deed], &mut ChaCha8Rng)) {
    let files = std::fs::read_dir("../../scenarios").unwrap().map(|file| file.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        let scenario = Rc::new(Scenario::from_toml(&std::fs::read_to_string(path).unwrap()).unwrap());
        for seed in 0..runs {
            let mut dice = ChaCha8Rng::seed_from_u64(seed);
            let names: Vec<_> = scenario.names.keys().cloned().collect();
            let mut at_ms = 0;
            let mut deed = |_| {
                at_ms += dice.random_range(0..200_000);
                let choice = scenario.actions.choose(&mut dice).unwrap().id.clone();
                Deed { at_ms, kind: DeedKind::Choose { choice, target: names.choose(&mut dice).cloned() } }
            };
            let deeds: Vec<_> = (0..4).map(&mut deed).collect();
            property(&Story { scenario: scenario.clone(), seed }, &deeds, &mut dice);
        }
    }
}

fn outline(world: &World) -> String {
    let happenings: Vec<_> = world.happenings.iter().map(|one| (one.at_ms, &one.changes)).collect();
    let lines: Vec<_> = world.metrics().map(|(_, line)| line).collect();
    let ended = world.ended.map(|(ending, at_ms)| (&ending.id, at_ms));
    format!("{happenings:?} {lines:?} {ended:?} {:?}", world.next_change_ms())
}

fn logs(world: &World, service: &str, window: Window, filter: &str) -> Vec<(i64, String)> {
    let query = Query::Logs { service: service.to_owned(), window, filter: filter.to_owned() };
    let Content::Logs { lines, .. } = world.read(&query).unwrap().content else { panic!("not logs") };
    lines.into_iter().map(|LogLine { at_ms, text, .. }| (at_ms, text)).collect()
}

#[test]
fn advancing_in_any_steps_equals_advancing_at_once() {
    for_random_runs(30, |story, deeds, dice| {
        let end_ms = 4_000_000;
        let mut world = World::new(story);
        for (to_ms, deed) in deeds.iter().map(|deed| (deed.at_ms, Some(deed))).chain([(end_ms, None)]) {
            while world.now_ms < to_ms {
                world.advance(to_ms.min(world.now_ms + dice.random_range(1..90_000)));
            }
            deed.inspect(|deed| world.apply(deed));
        }
        assert_eq!(outline(&world), outline(&story.world(deeds, end_ms)));
    });
}

#[test]
fn a_log_line_never_changes_with_when_it_is_asked_for() {
    for_random_runs(3, |story, deeds, dice| {
        let done = dice.random_range(0..deeds.len());
        let (early_ms, late_ms) = (deeds[done].at_ms, deeds[done].at_ms + dice.random_range(0..120_000));
        let later: Vec<_> = deeds.iter().filter(|deed| deed.at_ms <= late_ms).cloned().collect();
        for service in story.scenario.services() {
            let shared = |world: &World| {
                let mut lines = logs(world, service, Window::FiveMinutes, "");
                lines.retain(|(at_ms, _)| (late_ms - 300_000..=early_ms).contains(at_ms));
                lines
            };
            assert_eq!(shared(&story.world(&deeds[..done], early_ms)), shared(&story.world(&later, late_ms)));
        }
    });
}

#[test]
fn a_filter_finds_the_same_lines_in_any_window() {
    for_random_runs(1, |story, _, _| {
        let world = World::new(story);
        for service in story.scenario.services() {
            if let Some(line) = logs(&world, service, Window::FiveMinutes, "").first() {
                assert!(logs(&world, service, Window::FifteenMinutes, &line.1.to_uppercase()).contains(line));
            }
        }
    });
}

#[test]
fn no_placeholder_survives_in_what_is_read() {
    for_random_runs(12, |story, deeds, _| {
        let world = story.world(deeds, 900_000);
        for evidence in &story.scenario.evidence {
            let reading = world.read(&Query::Evidence { id: evidence.id.clone() }).unwrap();
            assert!(!format!("{reading:?}").contains("{{"), "{reading:?}");
        }
    });
}

#[test]
fn a_search_that_stops_short_of_its_window_says_so() {
    let text = std::fs::read_to_string("../../scenarios/storefront-outage.toml").unwrap();
    let story = Story { scenario: Rc::new(Scenario::from_toml(&text).unwrap()), seed: 0 };
    let service = story.scenario.services()[0].to_owned();
    let clipped = |window| {
        let query = Query::Logs { service: service.clone(), window, filter: "in no line".to_owned() };
        let Content::Logs { lines, clipped } = story.world(&[], 0).read(&query).unwrap().content else {
            panic!("not logs")
        };
        assert_eq!(lines, []);
        clipped
    };
    assert_eq!([Window::FiveMinutes, Window::Day].map(clipped), [false, true]);
}
