use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Actor, MitigationId};

/// A write to the world, with its exact parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Drill(DrillAction),
    /// The host makes a scenario's event happen now.
    Inject(String),
    Platform(triage::Order),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DrillAction {
    /// An action's id, or `decision:option`.
    pub id: String,
    /// An entity's name.
    pub target: Option<String>,
}

/// The catalogue's words for an action. Nothing a seat typed is in here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Card {
    pub title: String,
    pub target: Option<String>,
    pub consequence: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub action: Action,
    pub card: Card,
    pub by: Actor,
    /// The proposer's own words. Untrusted.
    pub words: Option<String>,
    pub mitigation: Option<MitigationId>,
    pub status: Status,
    /// The gate's reasons for its latest answer.
    pub reasons: Vec<String>,
    /// The `stateVersion` at which it was asked for, or granted.
    pub version: u32,
    /// Wall time at which a pending request or an unspent approval lapses.
    pub expires_at: i64,
    pub decided_by: Option<Actor>,
    pub assurance: Option<Assurance>,
    /// What the commander wrote on deciding. Untrusted.
    pub reason: Option<String>,
    /// What a passkey signs to approve it.
    pub challenge: String,
    pub receipt: Option<Receipt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    AwaitingHuman,
    Granted,
    Declined,
    Expired,
    Withdrawn,
    /// In triage, spent and about to be sent.
    Approved,
    Sent,
    Confirmed,
    Failed,
    /// In triage, the gate said no.
    Refused,
    /// In triage, there turned out to be nothing for us to do.
    Skipped,
    /// In triage, it may or may not have happened, and a person must check.
    Unknown,
}

impl Status {
    /// Whether it can still be spent, now or after a decision.
    pub fn is_open(self) -> bool {
        matches!(self, Self::AwaitingHuman | Self::Granted)
    }
}

/// What an approval proves, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Assurance {
    Auto,
    Token,
    Passkey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Run,
    Wait,
    Refuse,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub seq: u32,
    pub by: Actor,
    pub happened: String,
    /// A diff of what the responders can see of the world.
    pub changed: Vec<Change>,
    pub why: Option<String>,
    /// Present on a failure: the one way forward.
    pub recovery: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub label: String,
    /// Missing when this is the first that the responders learn of it.
    pub before: Option<String>,
    pub after: String,
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { label, before, after } = self;
        match before {
            Some(before) => write!(out, "{label}: {before} -> {after}"),
            None => write!(out, "{label}: {after}"),
        }
    }
}

impl Card {
    pub fn label(&self) -> String {
        self.target.as_ref().map_or_else(|| self.title.clone(), |target| format!("{} ({target})", self.title))
    }
}
