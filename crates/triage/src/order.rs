//! Writes to the platform, and how far each has come.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::{Host, Indicator, InvestigationResult, Listed, Status, SuspiciousObject};

/// A write to a tenant, with its exact parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Order {
    Block {
        indicator: Indicator,
    },
    /// Removes the entry only if its description still holds `reference`.
    Unblock {
        indicator: Indicator,
        reference: String,
    },
    Isolate {
        host: Host,
    },
    Restore {
        host: Host,
    },
    /// Sets the alert's status, which may close it, and then adds the note.
    WriteBack {
        alert_id: String,
        status: Status,
        result: InvestigationResult,
        note: String,
    },
}

/// An approved order on its way. It holds all that is needed to go on after a crash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub order: Order,
    /// Goes in the description, so that the write can be told from anyone else's.
    pub reference: String,
    pub unattended: bool,
    /// The alert's version as this run last saw it.
    pub etag: Option<String>,
    pub stage: Stage,
    /// A write-back has set the status, and only the note is left.
    pub status_set: bool,
    /// Attempts to send it that the platform turned away.
    pub rebuffs: u32,
    /// Attempts to read it back that ended in trouble, since the last step forward.
    pub setbacks: u32,
    pub approved_at: i64,
    pub due: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    /// Known not to have been carried out.
    Unsent,
    /// It may have been, so from here on it is only read back.
    Sent,
    /// The platform works on it. A duplicate is a task that someone else had started.
    Task { id: String, duplicate: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Progress {
    /// Stored before the request leaves.
    Sending,
    /// The job goes on from `stage` after the wait.
    Paused {
        stage: Stage,
        wait_ms: i64,
        setback: bool,
        detail: String,
    },
    StatusSet,
    Settled {
        outcome: Outcome,
        detail: String,
        etag: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Confirmed,
    Failed,
    /// Nothing needed doing, or the entry is not ours to touch.
    Skipped,
    Unknown,
}

/// What the tenant's lists said just before a call. A part that could not be read is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lookup {
    /// Those that bear on the value in question.
    pub exceptions: Option<Vec<Listed>>,
    /// The block list's entries for that value, or its newest ones if there was no value.
    pub entries: Option<Vec<SuspiciousObject>>,
    /// Unattended blocks of the last 24 hours, by any run.
    pub unattended_today: Option<u32>,
}

/// How long a block lasts. One that no person has seen lapses sooner.
pub fn block_days(unattended: bool) -> u16 {
    if unattended { 7 } else { 30 }
}

impl Order {
    /// What it does, in words that hold nothing from the alert.
    pub fn title(&self) -> String {
        match self {
            Self::Block { indicator } => format!("Block the {}", indicator.kind().noun()),
            Self::Unblock { indicator, .. } => format!("Remove the block on the {}", indicator.kind().noun()),
            Self::Isolate { .. } => "Isolate the host".into(),
            Self::Restore { .. } => "Restore the host".into(),
            Self::WriteBack { status: Status::Closed, .. } => "Close the alert".into(),
            Self::WriteBack { .. } => "Write the verdict back".into(),
        }
    }

    /// The type and the name of what it acts on.
    pub fn subject(&self) -> (&'static str, &str) {
        match self {
            Self::Block { indicator } | Self::Unblock { indicator, .. } => {
                (indicator.kind().key(), indicator.value())
            }
            Self::Isolate { host } | Self::Restore { host } => ("host", host.label()),
            Self::WriteBack { alert_id, .. } => ("alert", alert_id),
        }
    }
}
