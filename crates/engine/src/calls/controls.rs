//! Arguments of the controls, which only a person's token can use.

use proof::{Assertion, Enrolment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::state::Scene;
use crate::{ApprovalId, MessageId, SeatId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Nothing {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Decide {
    pub approval_id: ApprovalId,
    pub decision: Decision,
    /// The proposer reads this.
    #[schemars(length(max = 240))]
    pub reason: Option<String>,
    /// Over the approval's `challenge`, when the room is locked to a passkey.
    pub assertion: Option<Assertion>,
    /// Left out, the version at the request.
    pub state_version: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approve,
    Reject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WithdrawRequest {
    pub approval_id: ApprovalId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetScene {
    pub scene: Scene,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rename {
    #[schemars(length(min = 1, max = 40))]
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HandOver {
    pub seat_id: SeatId,
    /// Over that seat's `handOverChallenge`, when the room is locked to a passkey.
    pub assertion: Option<Assertion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveSeat {
    /// Your own, to leave.
    pub seat_id: SeatId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LockToPasskey {
    /// Over the lock's `enrolChallenge`.
    pub enrolment: Enrolment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Unlock {
    /// Over the lock's `unlockChallenge`.
    pub assertion: Assertion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FireEvent {
    #[schemars(length(max = 64))]
    pub event_id: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SendMessage {
    /// The stakeholder's role.
    #[schemars(length(min = 1, max = 40))]
    pub from: String,
    #[schemars(length(min = 1, max = 400))]
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AnswerMessage {
    pub message_id: MessageId,
    #[schemars(length(min = 1, max = 400))]
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddNote {
    #[schemars(length(min = 1, max = 400))]
    pub text: String,
    /// Something to do afterwards.
    pub follow_up: Option<bool>,
}
