use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use triage::TenantKind;

/// The layout of stored rooms and records.
pub const FORMAT: u32 = 1;
/// Rises whenever the same commands would give other events or another score.
pub const RULES: u32 = 1;

/// What event 0 pins for the life of a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    pub format: u32,
    pub rules: u32,
    pub room_id: String,
    /// The relying party of the room's passkey.
    pub origin: String,
    /// Secret randomness, so that no hash or challenge can be guessed or can reveal the seed.
    pub salt: String,
    pub mode: Mode,
    pub clock: ClockKind,
    pub approver: Approver,
    pub tenant: TenantKind,
    /// The creator's name.
    pub name: String,
    /// The creator runs the drill instead of playing it.
    pub facilitated: bool,
    /// The clock waits for `start_clock`.
    pub waiting_room: bool,
    pub subject: Subject,
}

/// What the room is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    Drill(DrillSetup),
    Alert(Box<AlertSetup>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AlertSetup {
    /// The alert and its detections, as the platform gave them when the run began.
    pub case: triage::Case,
    pub etag: Option<String>,
    pub policy: Policy,
    pub analyst: turn::Analyst,
    pub note: Option<String>,
    /// Only a sample has one.
    pub expected: Option<triage::samples::Expected>,
    /// Who starts a run on a real tenant.
    pub operator: Option<Operator>,
}

/// What a tenant allows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Policy {
    pub profile: triage::Profile,
    /// Nothing is written, and each action shows what would have become of it.
    pub read_only: bool,
    /// The confidence that an unattended block needs. With none, every block waits.
    pub bar: Option<f64>,
    /// Unattended blocks in one run, and in the tenant over 24 hours.
    pub run_budget: u32,
    pub day_budget: u32,
}

impl Policy {
    /// A simulated tenant's is ready for use. A real one's allows nothing until an operator says so.
    pub fn starting(profile: triage::Profile) -> Self {
        let real = profile.kind() == TenantKind::Real;
        Self { profile, read_only: real, bar: (!real).then_some(0.85), run_budget: 5, day_budget: 25 }
    }
}

/// The Worker has checked who this is. The log keeps the passkey, so a record can be verified alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operator {
    pub id: String,
    pub name: String,
    pub passkey: proof::Passkey,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DrillSetup {
    /// The scenario file's text.
    pub scenario: String,
    /// Below 2^53, which canonical JSON needs.
    pub seed: u64,
    /// Whether the creator could know the answer: they picked the seed, or they facilitate.
    pub seed_chosen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Team,
    Coached,
    Triage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClockKind {
    Live,
    Stepped,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Approver {
    #[default]
    #[serde(alias = "human")]
    Commander,
    Auto,
}

impl Setup {
    /// Whether the mode, the subject and the tenant go together.
    pub(crate) fn is_coherent(&self) -> bool {
        let real = self.tenant == TenantKind::Real;
        match &self.subject {
            Subject::Drill(_) => self.mode != Mode::Triage && !real,
            Subject::Alert(alert) => {
                (self.mode, self.approver, self.facilitated) == (Mode::Triage, Approver::Commander, false)
                    && alert.operator.is_some() == real
                    && (alert.policy.profile.kind() == TenantKind::Real) == real
            }
        }
    }
}
