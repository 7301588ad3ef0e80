use std::collections::BTreeMap;

use scenario::Row;
use schemars::JsonSchema;
use serde::Serialize;
use wire::graph::KillChain;

use crate::state::*;
use crate::view::RubricView;
use crate::{Mode, SeatId};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Debrief {
    pub room_id: String,
    pub parent: Option<Parent>,
    pub scenario: String,
    pub title: String,
    pub mode: Mode,
    pub starts_at: String,
    pub seed: u64,
    pub seed_chosen: bool,
    pub variant: String,
    pub ending: String,
    pub ending_id: String,
    pub ending_text: String,
    /// Whether that is a lasting recovery, at whatever cost.
    pub resolved: bool,
    pub best_ending: bool,
    /// Out of 100, and never below 0.
    pub score: i32,
    pub categories: Vec<CategoryScore>,
    /// Their points add up to those of the categories. A right move that added none says why.
    pub awards: Vec<Award>,
    /// The well-founded action or decision that was worth most. A reading, only if there was none.
    pub strongest_move: Option<Award>,
    pub first_wrong_turn: Option<Award>,
    pub times: Times,
    pub cause: String,
    pub lesson: String,
    pub way: Vec<String>,
    pub missed: Vec<Missed>,
    /// The decisions that were open and never made.
    pub undecided: Vec<String>,
    /// What the world did. The feed holds what the responders did.
    pub truths: Vec<Truth>,
    pub kill_chain: KillChain,
    pub seats: BTreeMap<SeatId, SeatSummary>,
    /// Those that were granted.
    pub approvals: Vec<Approval>,
    pub weakest_assurance: Option<Assurance>,
    pub conduct: Conduct,
    pub rubric: Vec<RubricView>,
    pub notes: Vec<Note>,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CategoryScore {
    pub category: Category,
    pub points: i32,
    pub maximum: i32,
}

/// World time from the page.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Times {
    /// Until the first key evidence had been read.
    pub detect_ms: Option<i64>,
    /// To the first move that earned points for judgement.
    pub decide_ms: Option<i64>,
    /// To the last action that the recovery needed.
    pub contain_ms: Option<i64>,
    pub total_ms: i64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Missed {
    pub title: String,
    pub rows: Vec<Row>,
    pub explanation: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Truth {
    pub happened_ms: i64,
    /// Missing if the responders never found out.
    pub learned_ms: Option<i64>,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SeatSummary {
    /// Untrusted.
    pub name: String,
    pub kind: SeatKind,
    pub did: Contribution,
}
