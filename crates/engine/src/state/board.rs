use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Card};
use crate::{Actor, HypothesisId, MitigationId, ObservationId, Origin, RebuttalId, SeatId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub hypotheses: BTreeMap<HypothesisId, Hypothesis>,
    pub rebuttals: BTreeMap<RebuttalId, Rebuttal>,
    pub mitigations: BTreeMap<MitigationId, Mitigation>,
    /// By the id of a hypothesis or mitigation.
    pub polls: BTreeMap<String, Poll>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hypothesis {
    pub by: Actor,
    pub title: String,
    pub evidence: String,
    pub cites: Vec<Citation>,
    pub confidence: f64,
    /// The first confidence, once it has been revised.
    pub opened_at: Option<f64>,
    /// Why it was last revised or withdrawn.
    pub because: Option<String>,
    pub withdrawn: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Citation {
    pub id: ObservationId,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rebuttal {
    pub hypothesis: HypothesisId,
    pub by: Actor,
    pub evidence: String,
    pub cites: Vec<Citation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mitigation {
    pub hypothesis: HypothesisId,
    pub by: Actor,
    pub action: Action,
    pub card: Card,
    pub blast_radius: String,
    /// Carried out. Doing it again takes a new proposal and a new vote.
    pub applied: bool,
    /// It lost its vote, and the same action was proposed afresh.
    pub superseded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Poll {
    pub ballots: BTreeMap<SeatId, Ballot>,
    pub tally: Tally,
    /// Its subject was withdrawn or carried out.
    pub closed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ballot {
    pub choice: Stance,
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rationale: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Yes,
    No,
    Abstain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub yes: u32,
    pub no: u32,
    pub abstain: u32,
    /// How many yes votes pass it.
    pub needed: u32,
    pub result: PollResult,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PollResult {
    #[default]
    Open,
    Passed,
    Lost,
}
