//! The bodies of the routes under `/api/operator`. The page's types are generated from these.

use proof::{Assertion, Enrolment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::Severity;
use wire::Refusal;

use crate::{RunSummary, TenantSettings};

/// `POST /links`
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLink {
    pub name: String,
}

/// What a passkey is asked to sign. `POST /challenges` takes one.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Purpose {
    /// With the code from an enrolment link.
    Enrol(String),
    SignIn {},
    Change(Change),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Change {
    /// Replaces the settings, unless they are no longer at `revision`.
    Settings { revision: u32, to: TenantSettings },
    /// An operator's id.
    Revoke(String),
    /// A run's id.
    DeleteRoom(String),
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Challenge {
    pub challenge: String,
    /// Goes back with the passkey's answer.
    pub ticket: String,
    /// Whose passkey is wanted, if that is known.
    pub name: Option<String>,
}

/// `POST /enrol`
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Enrol {
    pub code: String,
    pub ticket: String,
    pub enrolment: Enrolment,
}

/// `POST /session`
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    pub ticket: String,
    pub assertion: Assertion,
}

/// `POST /changes`
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SignedChange {
    pub change: Change,
    pub ticket: String,
    pub assertion: Assertion,
}

/// `GET /api/operator`
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Desk {
    /// The caller's id among `operators`.
    pub me: String,
    pub credential_id: String,
    pub session_ends_at: i64,
    pub operators: Vec<OperatorView>,
    pub settings: TenantSettings,
    pub revision: u32,
    /// Who signed the settings. Nobody has, at first and after the tenant's URL or token changes.
    pub changed_by: Option<String>,
    pub unattended_today: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperatorView {
    pub id: String,
    pub name: String,
    pub enrolled_at: i64,
    pub revoked_at: Option<i64>,
}

/// `GET /connection`. It only reads, so it cannot tell whether the key may write.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Connection {
    pub host: String,
    pub probes: Vec<Probe>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Probe {
    pub what: &'static str,
    /// It may quote the platform.
    pub problem: Option<String>,
}

/// `GET /alerts?since=&until=&severity=&cursor=`
#[derive(Debug, Serialize, JsonSchema)]
pub struct Inbox {
    pub alerts: Vec<InboxAlert>,
    pub total: Option<u64>,
    /// For the next page, with the same filters.
    pub cursor: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InboxAlert {
    pub id: String,
    /// Untrusted.
    pub title: String,
    pub severity: Severity,
    pub created_at: String,
    /// The latest run on it.
    pub run: Option<RunSummary>,
}

/// `POST /runs`
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRuns {
    pub alerts: Vec<WantedRun>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WantedRun {
    pub alert_id: String,
    /// To triage an alert again, the id of its latest run.
    pub after: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dispatched {
    pub alert_id: String,
    /// The new run, or the one that the alert already had.
    pub run_id: Option<String>,
    pub started: bool,
    pub error: Option<Refusal>,
}

/// `POST /runs/{id}/seat`
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WantedSeat {
    #[serde(default)]
    pub command: bool,
}

/// `GET /runs` and `GET /ledger`, newest first.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Gives the older ones, if there are any.
    pub cursor: Option<String>,
}

impl<T> Page<T> {
    const SIZE: usize = 50;
    /// One more than fits, which shows whether another page follows.
    pub const ROWS: u32 = Self::SIZE as u32 + 1;

    pub fn of(mut items: Vec<T>, cursor_of: impl Fn(&T) -> String) -> Self {
        let continues = items.len() > Self::SIZE;
        items.truncate(Self::SIZE);
        Self { cursor: items.last().filter(|_| continues).map(cursor_of), items }
    }
}
