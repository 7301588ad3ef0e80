//! A room's state: small, bounded and rebuilt by replaying the log. Types that derive `JsonSchema`
//! go to the page as they are.

mod approval;
mod board;
mod drill;
mod model;
mod seat;
mod triage;

use std::collections::BTreeMap;

pub use self::triage::*;
pub use approval::*;
pub use board::*;
pub use drill::*;
pub use model::*;
use schemars::JsonSchema;
pub use seat::*;
use serde::{Deserialize, Serialize};

use crate::{Actor, ApprovalId, MessageId, NoteId, SeatId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// A fork has its own id and salt.
    pub room_id: String,
    pub salt: String,
    pub parent: Option<Parent>,
    /// How many entries the log has, and the hash and time of the last.
    pub entries: u32,
    pub head: String,
    pub at: i64,
    /// The `stateVersion` of tool results.
    pub version: u32,
    pub ended: bool,
    pub clock: Clock,
    pub seats: BTreeMap<SeatId, Seat>,
    pub commander: Option<SeatId>,
    pub lock: Lock,
    pub approvals: BTreeMap<ApprovalId, Approval>,
    pub weakest_assurance: Option<Assurance>,
    pub board: Board,
    pub drill: Drill,
    pub triage: Option<Triage>,
    pub models: BTreeMap<SeatId, Model>,
    pub notes: BTreeMap<NoteId, Note>,
    pub messages: BTreeMap<MessageId, Message>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Parent {
    pub room_id: String,
    /// The last entry that the two rooms share.
    pub seq: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Clock {
    /// World time at `runningSince`, or now if it is not running.
    pub world_ms: i64,
    /// The wall time since which it has run.
    pub running_since: Option<i64>,
    pub started: bool,
    pub paused: bool,
}

impl Clock {
    pub fn world_ms_at(&self, now: i64) -> i64 {
        self.world_ms + self.running_since.map_or(0, |since| (now - since).max(0))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    /// Stays set across a hand-over, until the new commander enrols.
    pub required: bool,
    pub passkey: Option<proof::Passkey>,
    /// Part of every challenge about the lock itself, so that none is used twice.
    pub uses: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    pub by: Actor,
    pub text: String,
    pub follow_up: bool,
}

/// A stakeholder's question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub from: String,
    pub text: String,
    pub world_ms: i64,
    pub reply: Option<Reply>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub by: Actor,
    pub text: String,
    pub world_ms: i64,
}
