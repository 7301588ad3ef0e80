//! The library, and scenarios that users upload.

use std::rc::Rc;

use edge::{Outcome, Recent};
use engine::Mode;
use engine::api::{ScenarioCheck, ScenarioSummary};
use scenario::{Scenario, Story};
use serde_json::json;
use wire::Refusal;
use wire::graph::Network;
use worker::{Env, Request, Response};

use crate::quota::{self, Quota};

const MODES: [Mode; 2] = [Mode::Team, Mode::Coached];

thread_local! {
    static PARSED: Recent<Scenario, 24> = Recent::default();
}

pub fn list() -> Outcome<Response> {
    let drills = library::all().iter().map(|entry| ScenarioSummary {
        id: entry.id.to_owned(),
        title: entry.title.to_owned(),
        modes: MODES.into(),
        kind: entry.kind,
        difficulty: entry.difficulty,
        minutes: entry.minutes,
        teaches: entry.teaches.to_owned(),
        variants: entry.variants,
    });
    let alerts = crate::triage::samples().map(|sample| json!(sample));
    edge::json(
        200,
        &json!({ "scenarios": drills.map(|drill| json!(drill)).chain(alerts).collect::<Vec<_>>() }),
    )
}

pub async fn check(mut request: Request, env: &Env) -> Outcome<Response> {
    // UTF-16 takes two bytes for each one that counts.
    let body = edge::body(&mut request, 2 * scenario::MAX_FILE_BYTES + 2).await?;
    quota::take(&request, env, Quota::CHECKS).await?;
    let source = wire::file_text(&body)?;
    let check = match scenario::parse(&source) {
        Ok(Scenario { id, title, kind, difficulty, minutes, teaches, variants, .. }) => ScenarioCheck {
            scenario: Some(ScenarioSummary {
                id,
                title,
                modes: MODES.into(),
                kind,
                difficulty,
                minutes,
                teaches,
                variants: variants.len(),
            }),
            source: Some(source.into_owned()),
            mistakes: Vec::new(),
        },
        Err(mistakes) => ScenarioCheck { scenario: None, source: None, mistakes },
    };
    edge::json(200, &check)
}

/// Refuses an upload by its first mistakes.
pub fn validate(source: &str) -> Result<(), Refusal> {
    scenario::parse(source).map(drop).map_err(|mistakes| {
        let first: Vec<_> = mistakes.iter().take(5).map(ToString::to_string).collect();
        let message = format!("The scenario has mistakes. {}", first.join("; "));
        Refusal::new(
            "invalid_scenario",
            message,
            "Run `countersign check` on the file, and mend what it lists.",
        )
    })
}

/// A scenario that was validated when it came in. Rooms in one isolate share it.
pub fn shared(text: &str) -> Result<Rc<Scenario>, Refusal> {
    PARSED.with(|parsed| {
        parsed.get_or(&wire::sha256_hex(text), || Scenario::from_toml(text).map_err(Refusal::invalid))
    })
}

pub fn in_library(sha256: &str) -> bool {
    library::all().iter().any(|entry| entry.sha256 == sha256)
}

/// Each scenario's id and topology.
pub fn networks() -> Vec<(String, Network)> {
    let network = |entry: &library::Entry| {
        Some((entry.id.to_owned(), Story { scenario: shared(entry.text).ok()?, seed: 0 }.network()))
    };
    library::all().iter().filter_map(network).collect()
}
