//! Arguments of the `team` tools. Doc comments are what agents read.

use scenario::Window;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::state::Stance;
use crate::{HypothesisId, MitigationId, ObservationId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct JoinRoom {
    /// A name for the board. A seat that its person has named keeps that name.
    #[schemars(length(min = 1, max = 40))]
    pub name: Option<String>,
    /// Ignored. The commander is always a person, and no tool can take or grant that role.
    #[schemars(length(max = 40))]
    pub role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GetState {
    /// Wait up to this long for news. On a stepped clock with no request waiting, it costs that much
    /// incident time, in which things can get worse.
    #[schemars(range(max = crate::limits::WAIT_SECONDS))]
    pub wait_seconds: Option<u32>,
    /// The cursor from an earlier result that was cut, to get the rest.
    #[schemars(length(max = 40))]
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct QueryLogs {
    /// One of the room's services. Left out, the main one.
    #[schemars(length(max = 64))]
    pub service: Option<String>,
    /// How far back to look. Left out, 15m.
    pub window: Option<Window>,
    /// Keep only lines that contain this text, in any case.
    #[schemars(length(max = 100))]
    pub filter: Option<String>,
    /// The cursor from an earlier result that was cut, to get the rest.
    #[schemars(length(max = 40))]
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RunCheck {
    /// An id from `checks` in the room's state.
    #[schemars(length(max = 64))]
    pub check_id: String,
    /// The cursor from an earlier result that was cut, to get the rest.
    #[schemars(length(max = 40))]
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ProposeHypothesis {
    /// The suspected cause, in at most 120 characters.
    #[schemars(length(min = 1, max = 120))]
    pub title: String,
    /// What you saw that supports it, in at most 400 characters.
    #[schemars(length(min = 1, max = 400))]
    pub evidence: String,
    /// How sure you are, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: f64,
    /// The observationIds it rests on, such as o1. The board flags a claim with none.
    #[schemars(length(max = 8))]
    pub cites: Option<Vec<ObservationId>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CounterHypothesis {
    /// The hypothesis you dispute, such as h1.
    pub hypothesis_id: HypothesisId,
    /// What you saw that speaks against it, in at most 400 characters.
    #[schemars(length(min = 1, max = 400))]
    pub evidence: String,
    /// The observationIds it rests on, such as o1. The board flags a claim with none.
    #[schemars(length(max = 8))]
    pub cites: Option<Vec<ObservationId>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReviseHypothesis {
    /// A hypothesis of your own seat, such as h1.
    pub hypothesis_id: HypothesisId,
    /// Your new confidence, from 0 to 1. Needed unless you withdraw.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: Option<f64>,
    /// What changed your mind, in at most 240 characters.
    #[schemars(length(max = 240))]
    pub because: Option<String>,
    /// Replaces the observationIds it rests on.
    #[schemars(length(max = 8))]
    pub cites: Option<Vec<ObservationId>>,
    /// True takes it off the board, with the mitigations that rest on it.
    pub withdraw: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ProposeMitigation {
    /// The hypothesis that this would fix, such as h1.
    pub hypothesis_id: HypothesisId,
    /// An id from `actions` in the room's state.
    #[schemars(length(max = 129))]
    pub action_id: String,
    /// The user, host or address to aim it at, for an action that takes one.
    #[schemars(length(max = 253))]
    pub target: Option<String>,
    /// What could be hurt if you are wrong, in at most 200 characters.
    #[schemars(length(min = 1, max = 200))]
    pub blast_radius: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Vote {
    /// A hypothesis or a mitigation, such as h1 or m1.
    #[schemars(length(max = 12))]
    pub target_id: String,
    /// Your seat's one vote. You may change it; your person's choice wins over yours.
    pub choice: Stance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ExplainVote {
    /// A hypothesis or a mitigation that your seat has voted on.
    #[schemars(length(max = 12))]
    pub target_id: String,
    /// Why, in at most 240 characters. The commander reads it before deciding.
    #[schemars(length(min = 1, max = 240))]
    pub rationale: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RequestHumanConfirm {
    /// A mitigation whose vote has passed, such as m1.
    pub mitigation_id: MitigationId,
    /// Wait up to this long for the answer. To wait longer, use get_room_state.
    #[schemars(range(max = crate::limits::WAIT_SECONDS))]
    pub wait_seconds: Option<u32>,
    /// The stateVersion you last saw. The call is refused if the world has moved on.
    pub state_version: Option<u32>,
    /// True takes back your seat's request.
    pub withdraw: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ApplyMitigation {
    /// The action that the commander approved.
    #[schemars(length(max = 129))]
    pub action_id: String,
    /// The approved target, if the same action was proposed for several.
    #[schemars(length(max = 253))]
    pub target: Option<String>,
    /// The stateVersion you last saw. Left out, the one at which it was approved.
    pub state_version: Option<u32>,
}
