use engine::answer::{DRILL_BUDGET, length};
use engine::rehearsal::Rehearsal;
use engine::*;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn tools_are_named_and_described_within_chromes_advice() {
    for (mode, count) in [(Mode::Team, 13), (Mode::Coached, 7)] {
        let tools = calls::tools(mode);
        assert_eq!(tools.len(), count);
        assert!(tools[0].annotations.read_only_hint);
        for tool in tools {
            assert!(tool.name.len() <= 30 && (1..=500).contains(&tool.description.len()), "{}", tool.name);
            assert_eq!(tool.input_schema["additionalProperties"], false);
            for (name, parameter) in tool.input_schema["properties"].as_object().unwrap() {
                let description = parameter["description"].as_str().unwrap_or_default();
                assert!((1..=150).contains(&description.len()), "{}.{name}", tool.name);
                assert!(parameter["type"].is_string(), "{}.{name}: {parameter}", tool.name);
            }
            let schema = Value::from(tool.input_schema).to_string();
            assert!(!["$ref", "oneOf", "anyOf", "null"].iter().any(|word| schema.contains(word)), "{schema}");
        }
    }
}

#[test]
fn every_word_on_a_full_board_can_be_reached() {
    let (mut room, agent) = (war_room(), Actor::agent(COMMANDER));
    let text = |mark: String, length: usize| format!("{mark}{}", "\"".repeat(length - mark.len()));
    let mut marks = Vec::new();
    for n in 1..=20 {
        let [title, evidence, rebuttal, because] = [("T", 120), ("E", 400), ("R", 400), ("B", 240)]
            .map(|(kind, length)| text(format!("{kind}{n}."), length));
        let id = format!("h{n}");
        for (tool, arguments) in [
            ("propose_hypothesis", json!({"title": title, "evidence": evidence, "confidence": 0.5})),
            ("counter_hypothesis", json!({"hypothesisId": id, "evidence": rebuttal})),
            ("revise_hypothesis", json!({"hypothesisId": id, "confidence": 0.1, "because": because})),
        ] {
            ok(&mut room, agent, tool, arguments);
        }
        marks.extend(["T", "E", "R", "B"].map(|kind| format!("{kind}{n}.")));
    }
    let pages = pages(&mut room, agent, "get_room_state", json!({}));
    assert!(pages.iter().all(|page| length(page) <= DRILL_BUDGET));
    let read = pages.concat();
    assert!(read.contains("longItemPieces"));
    let data = |page: &String| serde_json::from_str::<Value>(page).unwrap()["data"].take();
    let left = |page| data(page)["cut"].as_str()?.split(' ').next()?.parse::<usize>().ok();
    let counts: Vec<_> = pages.iter().map(left).collect();
    assert!(counts.iter().rev().is_sorted() && counts.last() == Some(&None), "{counts:?}");
    assert_eq!(
        marks.iter().filter(|mark| mark.starts_with('R') && read.matches(*mark).count() != 1).count(),
        0
    );
    assert_eq!(marks.iter().find(|mark| !read.contains(*mark)), None);
}

#[test]
fn every_result_of_every_scenario_fits_and_needs_no_splitting() {
    for entry in library::all() {
        let scenario = scenario(entry.id);
        for (seed, mode) in
            (0..entry.variants as u64).flat_map(|seed| [(seed, Mode::Team), (seed, Mode::Coached)])
        {
            let (mut room, agent) = (
                Rehearsal::open(Rehearsal::setup("", seed, mode), scenario.clone()).unwrap(),
                Actor::agent(COMMANDER),
            );
            let (state, open, key) = match mode {
                Mode::Team => ("get_room_state", "run_check", "checkId"),
                _ => ("get_incident", "run_diagnostic", "diagnosticId"),
            };
            let mut read = pages(&mut room, agent, state, json!({}));
            for evidence in &scenario.evidence {
                read.extend(pages(&mut room, agent, open, json!({key: evidence.id})));
            }
            read.extend(pages(&mut room, agent, state, json!({})));
            for page in read {
                assert!(
                    length(&page) <= DRILL_BUDGET && !page.contains("longItemPieces"),
                    "{}: {page}",
                    entry.id
                );
            }
        }
    }
}

#[test]
fn a_votes_patch_is_at_most_400_bytes_even_when_it_decides() {
    let mut room = war_room();
    let seats: Vec<_> = [COMMANDER].into_iter().chain((0..49).map(|_| room.join("").unwrap())).collect();
    propose_fix(&mut room);
    room.pass(240_000);
    room.patches = Some(Vec::new());
    for seat in seats {
        vote(&mut room, Actor::person(seat), "m1", "yes");
    }
    let patches = room.patches.unwrap();
    assert!(patches.iter().any(|patch| patch.feed.iter().any(|line| line.text.contains("passed"))));
    for patch in patches {
        let frame = json!({"patch": patch}).to_string();
        assert!(frame.len() <= 400, "{frame}");
    }
}
