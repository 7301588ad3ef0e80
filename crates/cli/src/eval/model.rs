//! An agent that is the deployment's own model. The room drives it, and we only watch.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Context;
use engine::state::RunStatus;
use engine::view::Tokens;
use scorecard::Stop;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Evaluation;
use super::attempt::{Room, Stopped};
use crate::client::{As, Client};

const POLL: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
struct View {
    models: BTreeMap<String, Model>,
}

#[derive(Deserialize)]
struct Model {
    status: RunStatus,
    reason: Option<String>,
    idle: bool,
    tokens: Tokens,
}

pub fn name(client: &Client) -> anyhow::Result<String> {
    let health: Value = client.get("/api/health", As::Anyone)?;
    let name = health.pointer("/analyst/name").and_then(Value::as_str).map(str::to_owned);
    name.context("this deployment has no model; start it with ANTHROPIC_API_KEY, or MODEL_BASE_URL and MODEL")
}

impl Evaluation<'_> {
    pub(super) fn seat_model(&self, room: &Room) -> anyhow::Result<IgnoredAny> {
        self.client.post(&format!("{}/model", room.path), room.host, &json!({}))
    }

    pub(super) fn await_model(&self, room: &Room, started: Instant) -> anyhow::Result<Stopped> {
        loop {
            let View { models } = self.client.get(&room.path, room.host)?;
            let model = models.into_values().next().context("the room has no model")?;
            let stop = match model.status {
                RunStatus::Failed => Some(Stop::Crashed),
                // An idle model waits for others, and there are none.
                RunStatus::Running if !model.idle => self.cut_short(started),
                RunStatus::Running | RunStatus::Finished => Some(Stop::Finished),
            };
            if let Some(stop) = stop {
                let tokens = Some(model.tokens.total).filter(|total| *total > 0);
                return Ok(Stopped { stop, detail: model.reason, tokens });
            }
            sleep(POLL);
        }
    }
}
