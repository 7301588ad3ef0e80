//! Arguments of the `coached` tools. Doc comments are what agents read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::state::Tone;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct InspectArtifact {
    /// An id from `artifacts` in get_incident.
    #[schemars(length(max = 64))]
    pub artifact_id: String,
    /// Ignored: a read is never stale.
    pub state_version: Option<u32>,
    /// The cursor from an earlier result that was cut, to get the rest.
    #[schemars(length(max = 40))]
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RunDiagnostic {
    /// An id from `diagnostics` in get_incident, or `logs:<service>`.
    #[schemars(length(max = 69))]
    pub diagnostic_id: String,
    /// Ignored: a read is never stale.
    pub state_version: Option<u32>,
    /// The cursor from an earlier result that was cut, to get the rest.
    #[schemars(length(max = 40))]
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SubmitDecision {
    /// An id from `openDecisions` in get_incident.
    #[schemars(length(max = 64))]
    pub decision_id: String,
    /// The option you advise.
    #[schemars(length(max = 64))]
    pub option_id: String,
    /// Why, in at most 400 characters. The player reads it on the approval card.
    #[schemars(length(max = 400))]
    pub reason: Option<String>,
    /// The stateVersion you last saw. The call is refused if the world has moved on.
    pub state_version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TakeResponseAction {
    /// An id from `actions` in get_incident.
    #[schemars(length(max = 129))]
    pub action_id: String,
    /// The user, host or address to aim it at, from `entities`. Left out, the action's usual one.
    #[schemars(length(max = 253))]
    pub target: Option<String>,
    /// Why, in at most 400 characters. The player reads it on the approval card.
    #[schemars(length(max = 400))]
    pub reason: Option<String>,
    /// The stateVersion you last saw. The call is refused if the world has moved on.
    pub state_version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RequestHint {
    /// One of `hintTopics` in get_incident, or an open decision's id. Left out, the next thing to do.
    #[schemars(length(max = 64))]
    pub topic: Option<String>,
    /// Ignored: a hint is never stale.
    pub state_version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PresentGuidance {
    /// What to tell the player, in at most 500 characters of plain text.
    #[schemars(length(min = 1, max = 500))]
    pub message: String,
    /// How it should come across. Left out, calm.
    pub tone: Option<Tone>,
    /// The message's language tag, such as en or tr. Left out, en.
    #[schemars(length(min = 2, max = 35))]
    pub language: Option<String>,
    /// Evidence that the message is about.
    #[schemars(length(max = 64))]
    pub related_artifact_id: Option<String>,
    /// A decision that the message is about.
    #[schemars(length(max = 64))]
    pub related_decision_id: Option<String>,
    /// A move for the player to approve or decline: an actionId, or a decisionId with an optionId.
    pub proposes: Option<Proposes>,
    /// The stateVersion you last saw. A proposal is refused if the world has moved on.
    pub based_on_state_version: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Proposes {
    /// Ignored: the ids say which it is.
    #[schemars(length(max = 40))]
    pub kind: Option<String>,
    /// The action you advise.
    #[schemars(length(max = 129))]
    pub action_id: Option<String>,
    /// What to aim the action at.
    #[schemars(length(max = 253))]
    pub target: Option<String>,
    /// The decision you advise on.
    #[schemars(length(max = 64))]
    pub decision_id: Option<String>,
    /// The option you advise.
    #[schemars(length(max = 64))]
    pub option_id: Option<String>,
}
