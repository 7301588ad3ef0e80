//! Turns the arguments into a plan, and refuses before any room is made what could not be played.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use scorecard::{Plan, PlannedScenario, Report};
use serde::Deserialize;

use super::{Arguments, Mode, model};
use crate::client::{As, Client};
use crate::files;
use crate::verify::{KEY_PATH, PublishedKey};

/// The whole report is written again after each run.
const MAX_RUNS: usize = 2_000;
const MAX_NAME_LENGTH: usize = 100;

#[derive(Deserialize)]
struct Listing {
    scenarios: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    /// A sample alert has none.
    variants: Option<u32>,
}

/// The plan, and by id the text of each scenario that came from a file.
pub fn draw_up(arguments: &Arguments, client: &Client) -> anyhow::Result<(Plan, BTreeMap<String, String>)> {
    let listing: Listing = client.get("/api/scenarios", As::Anyone)?;
    let library: Vec<_> =
        listing.scenarios.into_iter().filter_map(|one| Some((one.id, one.variants?))).collect();
    let ids: Vec<_> = library.iter().map(|(id, _)| id.clone()).collect();

    let (mut scenarios, mut sources) = (Vec::<PlannedScenario>::new(), BTreeMap::new());
    for name in if arguments.scenarios.is_empty() { &ids } else { &arguments.scenarios } {
        let (id, variants) = match library.iter().find(|(id, _)| id == name) {
            Some(listed) => listed.clone(),
            None if name.ends_with(".toml") => {
                let text = files::text(Path::new(name), scenario::MAX_FILE_BYTES)?;
                let scenario = scenario::parse(&text)
                    .ok()
                    .with_context(|| format!("{name} has mistakes; `countersign check` lists them"))?;
                sources.insert(scenario.id.clone(), text);
                (scenario.id, scenario.variants.len() as u32)
            }
            None => bail!("there is no scenario {name:?}; give a .toml file, or one of: {}", ids.join(", ")),
        };
        ensure!(scenarios.iter().all(|earlier| earlier.id != id), "the scenario {id} is named twice");
        let (seeds, file_hash) =
            (arguments.seeds.unwrap_or(variants), sources.get(&id).map(wire::sha256_hex));
        scenarios.push(PlannedScenario { id, variants, seeds, file_hash });
    }

    let (name, identity) = match arguments.command.first() {
        Some(program) => {
            let words: Vec<_> = arguments.command.iter().map(|word| word.as_encoded_bytes()).collect();
            (Path::new(program).file_name().unwrap_or(program).display().to_string(), words.join(&0))
        }
        None => model::name(client).map(|name| (name.clone(), name.into_bytes()))?,
    };
    let report = Report::new(Plan {
        agent: wire::clip(&wire::plain(arguments.name.as_ref().unwrap_or(&name)), MAX_NAME_LENGTH),
        agent_hash: wire::sha256_hex(identity),
        public_key: client.get::<PublishedKey>(KEY_PATH, As::Anyone)?.public_key,
        rules: engine::RULES,
        mode: match arguments.mode {
            Mode::Team => engine::Mode::Team,
            Mode::Coached => engine::Mode::Coached,
        },
        repeats: arguments.repeats,
        timeout_seconds: arguments.timeout,
        scenarios,
    });
    let runs = report.planned();
    ensure!((1..=MAX_RUNS).contains(&runs), "that makes {runs} runs, and a report holds 1 to {MAX_RUNS}");
    Ok((report.plan, sources))
}
