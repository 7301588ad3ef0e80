//! The bodies and frames of the room routes. The page's types are generated from these.

use scenario::format::{Difficulty, Kind};
use scenario::{Content, Mistake, Query};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::debrief::Debrief;
use crate::record::Verification;
use crate::view::View;
use crate::*;

/// `POST /api/rooms`
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewRoom {
    /// A scenario of the library. Give this or `source`.
    pub scenario: Option<String>,
    /// A scenario file's text.
    pub source: Option<String>,
    /// Left out, `team` for a reliability scenario and `coached` for a security one.
    pub mode: Option<Mode>,
    /// Left out, random and secret. Below 2^53.
    pub seed: Option<u64>,
    /// Plays this variant, counted from 0, under otherwise random names.
    pub variant: Option<u32>,
    pub name: Option<String>,
    pub approver: Option<Approver>,
    /// Left out, `live` in a `team` room with a commander, and `stepped` otherwise.
    pub clock: Option<ClockKind>,
    /// The creator facilitates: no vote, sees the answer, hands out the command.
    pub facilitated: Option<bool>,
    /// The clock waits for the host. Left out, only a facilitated room waits.
    pub waiting_room: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreatedRoom {
    pub room_id: String,
    /// The room's page, with the invite in its fragment.
    pub url: String,
    pub invite: String,
    pub seat: SeatTokens,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeatTokens {
    pub id: SeatId,
    pub person_token: String,
    pub agent_token: String,
}

/// `POST /api/rooms/{id}/seats` and `/spectators`
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Admission {
    pub invite: String,
    #[serde(default)]
    pub name: String,
}

/// `POST /api/rooms/{id}/agents`
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAgent {
    #[serde(default)]
    pub name: String,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentSeat {
    pub id: SeatId,
    pub agent_token: String,
}

/// A read-only token or a recovery code.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pass {
    pub token: String,
}

/// `POST /api/rooms/{id}/reclaim`, with a recovery code or with the room's passkey.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reclaim {
    pub recovery: Option<String>,
    pub assertion: Option<proof::Assertion>,
}

/// `GET /api/rooms/{id}/reclaim`
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignInChallenge {
    pub challenge: String,
    pub credential_id: String,
}

/// `GET /api/rooms/{id}/settings`
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// Only for the commander and the facilitator.
    pub invite: Option<String>,
    /// Wall time at which an unused room is deleted. Missing if it is kept.
    pub deleted_at: Option<i64>,
}

/// `PATCH /api/rooms/{id}/settings`
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SettingsChange {
    pub keep: Option<bool>,
    /// Replaces the invite.
    pub new_invite: Option<bool>,
    /// Revokes every spectator's and share link's token.
    pub revoke_links: Option<bool>,
}

/// `POST /api/rooms/{id}/fork`
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewFork {
    /// The last event that the retry keeps.
    pub seq: u32,
}

/// `GET /api/rooms/{id}/observations/{observationId}`
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ObservationBody {
    pub query: Query,
    pub world_ms: i64,
    pub content: Content,
}

/// `GET /api/rooms/{id}/history?from=`: the patches from that event on, a page at a time.
#[derive(Debug, Serialize, JsonSchema)]
pub struct History {
    #[schemars(with = "Vec<View>")]
    pub patches: Vec<Box<serde_json::value::RawValue>>,
    /// Where the next page starts.
    pub next: Option<u32>,
}

/// `POST /api/verify`. With `?debrief=1`, an intact record also gives its debrief and patches.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Verified {
    #[serde(flatten)]
    pub verification: Verification,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debrief: Option<Debrief>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<View>>")]
    pub patches: Option<Vec<Box<serde_json::value::RawValue>>>,
}

/// An item of `GET /api/scenarios`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScenarioSummary {
    pub id: String,
    pub title: String,
    pub modes: Vec<Mode>,
    pub kind: Kind,
    pub difficulty: Difficulty,
    pub minutes: u32,
    pub teaches: String,
    pub variants: usize,
}

/// `POST /api/scenarios/check`, whose body is the file.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ScenarioCheck {
    pub scenario: Option<ScenarioSummary>,
    /// The file as text, to pass as `source`.
    pub source: Option<String>,
    pub mistakes: Vec<Mistake>,
}

/// `POST /api/runs`. Give one of `alertId`, `alert` and `again`.
///
/// `POST /api/runs/file` takes a saved file's bytes instead, and the rest in its query: `alertId`
/// to pick one of several alerts, and `name`.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewRun {
    /// A sample's id.
    pub alert_id: Option<String>,
    /// A Workbench alert, or a list reply with one alert.
    #[schemars(with = "Option<Value>")]
    pub alert: Option<Box<serde_json::value::RawValue>>,
    /// The commander's `personToken` of an earlier run, to triage its alert again in its tenant.
    pub again: Option<String>,
    /// The commander's `personToken` of an earlier run, to work in its tenant and see its blocks.
    pub continue_in: Option<String>,
    /// Told to the analyst. At most 1,000 characters. The rule-based analyst cannot read it.
    pub note: Option<String>,
    pub name: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreatedRun {
    /// The same as `roomId`.
    pub run_id: String,
    #[serde(flatten)]
    pub room: CreatedRoom,
}

/// `POST /api/alerts/read`, whose body is a saved file.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AlertFile {
    pub alerts: Vec<FoundAlert>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundAlert {
    pub id: String,
    /// Untrusted.
    pub title: String,
    pub severity: triage::Severity,
    pub created_at: String,
    /// To pass as `alert`.
    pub alert: Value,
}

/// A sample alert in `GET /api/scenarios`. Its one mode is `triage`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SampleSummary {
    pub id: String,
    pub title: String,
    pub modes: Vec<Mode>,
    pub severity: triage::Severity,
}

/// Part of the turn that a model is taking. It is never stored; the finished turn replaces it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Preview {
    pub seat: SeatId,
    pub turn: u32,
    pub kind: PreviewKind,
    /// More of the model's words, or why the previews were voided. Untrusted.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PreviewKind {
    Thinking,
    Text,
    /// Drop this turn's previews so far.
    Void,
}

/// What the page sends. The first frame is `{token, since?}`, and every later one `{id, name, args?}`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClientFrame {
    /// A `personToken` or a read-only token.
    pub token: Option<String>,
    /// The `seq` of the view that the client holds.
    pub since: Option<u32>,
    /// Echoed in the result.
    pub id: Option<Value>,
    /// A tool or a control.
    pub name: Option<String>,
    pub args: Option<Value>,
}

/// What the room sends. The text `ping` is answered with the text `pong`, without waking it.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ServerFrame {
    /// Followed by a fresh view, or by the patches that were missed.
    Hello {
        seat: Option<SeatId>,
        now: i64,
    },
    View(Box<View>),
    Patch(Box<View>),
    Preview(Preview),
    Result {
        id: Value,
        result: Value,
    },
    /// A frame was refused. After `unauthorized` or `not_found`, do not reconnect.
    Error(wire::Refusal),
}

/// `GET /api/health`
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    pub ok: bool,
    pub version: &'static str,
    pub workers: Workers,
    /// Missing when the agent Worker does not answer.
    pub analyst: Option<turn::Analyst>,
    /// Whether a real Vision One tenant is configured.
    pub real_tenant: bool,
}

/// Whether each answers.
#[derive(Serialize, JsonSchema)]
pub struct Workers {
    pub room: bool,
    pub target: bool,
    pub agent: bool,
}
