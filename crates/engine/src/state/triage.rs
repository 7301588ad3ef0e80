use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage::{BlockEntry, Job, Verdict};

use super::Status;
use crate::view::RunAction;
use crate::{Actor, ApprovalId, Operator, Policy};

/// A triage run. Each of its actions is an approval, refused ones too, with a [`Move`] beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    pub policy: Policy,
    /// Who commands a real room.
    pub operator: Option<Operator>,
    pub etag: Option<String>,
    pub verdicts: Vec<GivenVerdict>,
    pub moves: BTreeMap<ApprovalId, Move>,
    pub jobs: BTreeMap<ApprovalId, Job>,
    pub block_list: Option<Vec<BlockEntry>>,
    pub block_list_stale: bool,
    pub trace: Vec<TraceItem>,
    /// Each action as it stood at its trace item, by that item's number, so that a late reader gets the same.
    pub traced_actions: BTreeMap<usize, RunAction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub gate: Gate,
    pub would: Option<Gate>,
    /// Why it ran, waited or was refused. Approving it does not replace these.
    pub reasons: Vec<String>,
    pub confidence: Option<f64>,
    pub detail: Option<String>,
    pub undoes: Option<ApprovalId>,
    /// It followed a task that someone else had started, whose effect is not ours to undo.
    pub borrowed: bool,
    pub lapses_at: Option<i64>,
    /// The status that the trace last showed.
    pub traced: Option<Status>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    Auto,
    Human,
    Refused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GivenVerdict {
    pub by: Actor,
    pub at: i64,
    /// Its summary is untrusted.
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TraceItem {
    /// The log entry that added it.
    pub seq: u32,
    pub at: i64,
    pub step: TraceStep,
}

/// Whatever the analyst wrote is untrusted, and cut to length. The log has all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum TraceStep {
    /// A finished turn, which replaces the previews.
    Turn {
        number: u32,
        thoughts: String,
        text: String,
    },
    /// `input` is JSON text. Actions and the verdict that it causes follow, then its result.
    ToolCall {
        name: String,
        input: String,
    },
    ToolResult {
        name: String,
        ok: bool,
        summary: String,
    },
    /// An action reached this status.
    Action {
        approval_id: ApprovalId,
        status: Status,
    },
    /// An index into `verdicts`.
    Verdict {
        index: usize,
    },
    /// The run is over.
    Done,
}
