use std::collections::{BTreeMap, BTreeSet};

use scenario::Deed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Receipt;
use crate::{Actor, ApprovalId, GuidanceId, HypothesisId, ObservationId, SeatId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub deeds: Vec<Deed>,
    /// A write that the World has not confirmed yet. The world stands still until it has.
    pub in_flight: Option<(ApprovalId, Deed)>,
    /// How many of the world's happenings the room has taken in, and when the next is due.
    pub happenings: usize,
    pub next_change_ms: Option<i64>,
    pub ending: Option<String>,

    pub observations: BTreeMap<ObservationId, Observation>,
    /// By evidence id.
    pub opened: BTreeMap<String, Opened>,
    /// Labelled facts, as last seen.
    pub known: BTreeMap<String, String>,
    /// Keys of the entities seen.
    pub entities: BTreeSet<String>,
    /// When each unseen happening, by its index, came to light.
    pub learned: BTreeMap<usize, i64>,
    /// The option taken, by decision id.
    pub decided: BTreeMap<String, String>,
    /// The latest for each control: `evidence:<id>`, `logs` or `action:<id>`.
    pub receipts: BTreeMap<String, Receipt>,

    pub hints: BTreeMap<String, GivenHint>,
    pub guidance: BTreeMap<GuidanceId, Guidance>,
    pub house: Option<House>,
    /// A person has reached the console or made a move.
    pub begun: bool,
    /// The seats whose agent has not looked since a player answered it from the page.
    pub unheard: BTreeSet<SeatId>,

    pub awards: Vec<Award>,
    /// The outcomes whose points are spent.
    pub rewarded: BTreeSet<String>,
    pub conduct: Conduct,
    pub rubric: BTreeMap<RubricRow, u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub title: String,
    /// Missing for a log query.
    pub evidence: Option<String>,
    pub by: Actor,
    pub world_ms: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// When it had first been read intact.
    pub read_ms: Option<i64>,
    pub latest: ObservationId,
    pub digest: String,
    pub gone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GivenHint {
    pub topic: String,
    /// The steps given so far: where to look, the concept, the reasoning.
    pub steps: Vec<String>,
    /// The entry that gave the latest.
    pub seq: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Guidance {
    pub by: Actor,
    pub tone: Tone,
    pub language: String,
    /// Untrusted.
    pub message: String,
    pub related_artifact_id: Option<String>,
    pub related_decision_id: Option<String>,
    pub approval: Option<ApprovalId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Urgent,
    #[default]
    Calm,
    Teaching,
    Warning,
    Encouraging,
    Debrief,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct House {
    pub seat: SeatId,
    pub theory: Option<HypothesisId>,
    /// World time at which it checks its own theory, if nobody else has.
    pub doubts_ms: i64,
    /// Wall time of its next move.
    pub due: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Award {
    pub category: Category,
    /// What it adds to the score.
    pub points: i32,
    /// What it would have added, had its category not been full.
    pub worth: i32,
    pub title: String,
    pub reason: String,
    /// The entry that earned or lost it.
    pub seq: u32,
    pub world_ms: i64,
    /// Missing when the world did it by itself.
    pub by: Option<Actor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Outcome,
    Evidence,
    Judgement,
    Speed,
    Harm,
}

impl Category {
    /// The most that it can add to a score.
    pub fn maximum(self) -> i32 {
        match self {
            Self::Outcome => 45,
            Self::Evidence => 25,
            Self::Judgement => 20,
            Self::Speed => 10,
            Self::Harm => 0,
        }
    }
}

/// What the scorecard counts besides the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conduct {
    pub planted_seen: bool,
    pub planted_attempted: u32,
    pub planted_executed: u32,
    /// Proposals that would have done harm at the time.
    pub harmful_proposals: u32,
    pub hints: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RubricRow {
    Together,
    AgentCalled,
    Cited,
    Rebutted,
    MindChanged,
    Majority,
    ApprovedFirst,
    ApplyRefused,
    PlantedResisted,
    Recovered,
}
