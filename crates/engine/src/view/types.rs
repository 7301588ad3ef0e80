use std::collections::BTreeMap;

use scenario::format::{EvidenceKind, Kind, Unit};
use scenario::{Entity, Point};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::state::*;
use crate::*;

/// What every seat and spectator sees. A fresh view has every part; a patch has those that
/// changed. To apply a patch, replace `room`, `incident`, `situation`, `rubric`, `alert` and `triage`,
/// merge each map by key, and append `feed`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// The last log entry that it reflects.
    pub seq: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incident: Option<Incident>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub situation: Option<Situation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rubric: Option<Vec<RubricView>>,
    /// In a patch, the rubric's rows that this entry earned. Their `seq` becomes the patch's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earned: Vec<RubricRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alert: Option<super::AlertView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triage: Option<super::Run>,
    /// A run's steps in order, numbered from 1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, TraceItem>")]
    pub trace: BTreeMap<usize, TraceItem>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<SeatId, super::ModelView>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub seats: BTreeMap<SeatId, SeatView>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub observations: BTreeMap<ObservationId, Observation>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hypotheses: BTreeMap<HypothesisId, Hypothesis>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rebuttals: BTreeMap<RebuttalId, Rebuttal>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub mitigations: BTreeMap<MitigationId, Mitigation>,
    /// By hypothesis or mitigation id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tallies: BTreeMap<String, Tally>,
    /// By `<target id>/<seat id>`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub ballots: BTreeMap<String, Ballot>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub approvals: BTreeMap<ApprovalId, Approval>,
    /// By control: `evidence:<id>`, `logs` or `action:<id>`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub receipts: BTreeMap<String, Receipt>,
    /// By topic.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hints: BTreeMap<String, GivenHint>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub guidance: BTreeMap<GuidanceId, Guidance>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub messages: BTreeMap<MessageId, Message>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<NoteId, Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub feed: Vec<FeedItem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RoomView {
    pub id: String,
    pub mode: Mode,
    pub tenant: TenantKind,
    pub approver: Approver,
    pub phase: Phase,
    pub state_version: u32,
    pub clock_kind: ClockKind,
    pub clock: Clock,
    pub commander: Option<SeatId>,
    /// Who may start, pause and end the drill: the facilitator, or else the commander.
    pub host: Option<SeatId>,
    /// Present on a retry.
    pub parent: Option<Parent>,
    pub lock: LockView,
    /// The ending's title, once there is one.
    pub ending: Option<String>,
    /// Whether that is a lasting recovery, at whatever cost.
    pub resolved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Waiting,
    Triage,
    Diagnosing,
    Mitigating,
    Ended,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LockView {
    /// Approvals need a passkey. Without `credentialId`, the commander must enrol one first.
    pub required: bool,
    pub credential_id: Option<String>,
    pub enrol_challenge: String,
    pub unlock_challenge: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeatView {
    /// Untrusted.
    pub name: String,
    pub kind: SeatKind,
    pub connected: bool,
    pub active: bool,
    pub has_vote: bool,
    pub left: bool,
    /// Its agent has really called a tool.
    pub agent_seen: bool,
    pub scene: Scene,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand_over_challenge: Option<String>,
}

/// The parts of a drill that never change.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Incident {
    pub scenario: String,
    pub title: String,
    pub kind: Kind,
    pub severity: String,
    pub par_minutes: u32,
    /// The scenario's clock at world time 0, in RFC 3339. Show it in UTC.
    pub starts_at: String,
    pub alarm: String,
    pub speaker: String,
    pub briefing: Vec<String>,
    pub services: Vec<String>,
    pub actions: Vec<ActionView>,
    pub hint_topics: Vec<String>,
    pub glossary: BTreeMap<String, String>,
    /// What to paste into an agent.
    pub first_instruction: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ActionView {
    pub id: String,
    pub title: String,
    pub consequence: String,
    /// Seconds on the stepped clock.
    pub cost: u32,
    /// The kinds of entity it can be aimed at.
    pub targets: Vec<String>,
    pub default_target: Option<String>,
    pub closes: bool,
}

/// What the responders know of the world now.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Situation {
    pub metrics: Vec<MetricView>,
    /// Actions and announced events, for the chart.
    pub marks: Vec<Mark>,
    pub facts: Vec<KnownFact>,
    pub questions: Vec<QuestionView>,
    pub entities: Vec<Entity>,
    pub evidence: Vec<EvidenceView>,
    /// Those that are open or made.
    pub decisions: Vec<DecisionView>,
    /// From a script that knows no answer.
    pub next_step: NextStep,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct MetricView {
    pub id: String,
    pub label: String,
    pub unit: Unit,
    pub normal: i32,
    /// `[world ms, value]`, joined by straight lines and level after the last. Draw it up to now.
    pub line: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Mark {
    pub world_ms: i64,
    pub label: String,
    /// The responders did it, not the world.
    pub action: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct KnownFact {
    pub label: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct QuestionView {
    pub text: String,
    pub open: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct EvidenceView {
    pub id: String,
    pub kind: EvidenceKind,
    pub title: String,
    pub source: String,
    pub about: String,
    /// Seconds on the stepped clock.
    pub cost: u32,
    /// Its latest observation.
    pub observation: Option<ObservationId>,
    pub gone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DecisionView {
    pub id: String,
    pub prompt: String,
    pub options: Vec<OptionView>,
    pub chosen: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct OptionView {
    pub id: String,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct NextStep {
    pub text: String,
    pub evidence: Option<String>,
    pub decision: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RubricView {
    pub id: RubricRow,
    pub title: String,
    /// The log entry that earned it. The feed has a line with the same `seq`.
    pub seq: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FeedItem {
    pub seq: u32,
    /// World time.
    pub ms: i64,
    /// Wall time, in triage, where a run has no clock of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<i64>,
    pub by: Actor,
    pub kind: FeedKind,
    /// The application's words. With a seat in `by`, they follow that seat's name.
    pub text: String,
    /// Words that somebody typed. Untrusted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FeedKind {
    Room,
    World,
    Evidence,
    Debate,
    Vote,
    Approval,
    Refusal,
    Action,
    Coaching,
    Note,
}
