//! Seeded properties of reading a stream.

use model::{Model, Next};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use turn::{Call, FailureCode, Line, Usage};

use crate::support::*;

/// A stream, and what it was made from.
struct Sample {
    model: Model,
    stream: String,
    thinking: String,
    text: String,
    input: Value,
}

fn words(rng: &mut ChaCha8Rng) -> String {
    let parts = ["a", " ", "é", "日本", "🙂", "\n", "\r", "\"", "\\", "data: ", "\u{2028}", "\u{feff}"];
    (0..rng.random_range(0..12)).map(|_| *parts.choose(rng).unwrap()).chain(["."]).collect()
}

fn fragments(rng: &mut ChaCha8Rng, text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(rng.random_range(1..9)).map(String::from_iter).collect()
}

fn sample(rng: &mut ChaCha8Rng) -> Sample {
    let (thinking, text, input) = (words(rng), words(rng), json!({"value": words(rng)}));
    let (thoughts, arguments) = (fragments(rng, &thinking), fragments(rng, &input.to_string()));
    let (model, stream) = if rng.random() {
        let deltas = thoughts.iter().map(|part| json!({"type": "thinking_delta", "thinking": part}));
        let deltas = deltas.chain([json!({"type": "signature_delta", "signature": "c2ln"})]).collect();
        let call = call_block(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        let blocks = [(json!({"type": "thinking", "thinking": ""}), deltas), text_block(&text), call];
        (claude(), anthropic_stream(&blocks, "tool_use"))
    } else {
        let call = |part| {
            let function = json!({"name": "check", "arguments": part});
            json!({"tool_calls": [{"index": 0, "id": "c", "function": function}]})
        };
        let deltas = thoughts.iter().map(|part| json!({"reasoning": part}));
        let deltas = deltas.chain([json!({"content": text})]).chain(arguments.iter().map(call));
        (local(), openai_stream(&deltas.collect::<Vec<_>>(), "tool_calls"))
    };
    let stream = stream.replace('\n', ["\n", "\r\n", "\r"].choose(rng).unwrap());
    Sample { model, stream, thinking, text, input }
}

fn cut_up<'a>(rng: &mut ChaCha8Rng, mut bytes: &'a [u8]) -> Vec<&'a [u8]> {
    let longest = *[1, 3, 40, 4_000].choose(rng).unwrap();
    let mut chunks = Vec::new();
    while !bytes.is_empty() {
        let (chunk, rest) = bytes.split_at(rng.random_range(0..=longest).min(bytes.len()));
        chunks.push(chunk);
        bytes = rest;
    }
    chunks
}

#[test]
fn any_chunking_gives_the_turn_that_was_sent() {
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let Sample { model, stream, thinking, text, input } = sample(rng);
        let (previews, next) = play(&model, cut_up(rng, stream.as_bytes()));
        let Ok(Next::Finished(answer)) = next else { panic!("seed {seed}: {next:?}") };
        let previewed = previews.iter().map(|line| match line {
            Line::Thinking { text } | Line::Text { text } => text.as_str(),
            other => panic!("seed {seed}: {other:?}"),
        });
        assert_eq!(previewed.collect::<String>(), format!("{thinking}{text}"), "seed {seed}");
        assert_eq!(next_request(&model, &answer), next_request(&model, &finished(&model, &stream)));
        let turn = answer.turn;
        assert_eq!((turn.thoughts, turn.text), (vec![thinking], text), "seed {seed}");
        assert_eq!(turn.calls, [Call { name: "check".into(), input }], "seed {seed}");
        let usage =
            Usage { input_tokens: 10, cache_write_tokens: 0, cache_read_tokens: 20, output_tokens: 7 };
        assert_eq!(turn.usage, usage);
    }
}

#[test]
fn a_stream_cut_before_its_stop_reason_is_always_retried() {
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let Sample { model, stream, .. } = sample(rng);
        let end = stream.find("message_stop").or(stream.find("\"finish_reason\":\"")).unwrap();
        let next = play(&model, [&stream.as_bytes()[..rng.random_range(0..=end)]]).1;
        assert!(
            matches!(&next, Ok(Next::Retry { reason, .. }) if reason.contains("cut short")),
            "seed {seed}"
        );
    }
}

#[test]
fn a_damaged_stream_never_panics_or_spoils_the_history() {
    let mut outcomes = [0; 2];
    for seed in 0..3_000 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let Sample { model, stream, .. } = sample(rng);
        let mut events: Vec<Vec<u8>> = stream.split_inclusive("data: {").map(Into::into).collect();
        for _ in 0..rng.random_range(1..4) {
            let (a, b) = (rng.random_range(0..events.len()), rng.random_range(0..events.len()));
            let at = rng.random_range(0..events[a].len());
            match rng.random_range(0..4) {
                0 => events.swap(a, b),
                1 => events[a] = events[b].clone(),
                2 => events[a][at] = rng.random(),
                _ => events[a][at] = *b"09-{}[]\",\\\n".choose(rng).unwrap(),
            }
        }
        let bytes = events.concat();
        let next = play(&model, cut_up(rng, &bytes)).1;
        assert_eq!(format!("{next:?}"), format!("{:?}", play(&model, [&bytes[..]]).1), "seed {seed}");
        outcomes[usize::from(matches!(next, Ok(Next::Finished(_))))] += 1;
        if let Ok(Next::Finished(answer)) = next {
            serde_json::from_str::<Value>(&next_request(&model, &answer)).unwrap();
        }
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

#[test]
fn a_stream_past_a_size_limit_fails() {
    let calls: Vec<_> = (0..33).map(|index| json!({"tool_calls": [{"index": index}]})).collect();
    let cases = [
        (claude(), format!("data: {}", "x".repeat(600_000))),
        (claude(), format!(": {}\n", "x".repeat(1 << 20)).repeat(32)),
        (claude(), anthropic_stream(&vec![text_block(&"x".repeat(100_000)); 6], "end_turn")),
        (claude(), anthropic_stream(&vec![text_block("x"); 257], "end_turn")),
        (claude(), anthropic_stream(&vec![text_block(&"\u{1}".repeat(50_000)); 2], "end_turn")),
        (claude(), anthropic_stream(&vec![call_block(&[]); 33], "tool_use")),
        (local(), openai_stream(&calls, "tool_calls")),
    ];
    for (model, stream) in cases {
        assert_eq!(play(&model, [stream.as_bytes()]).1.unwrap_err().code, FailureCode::TooLong);
    }
}
