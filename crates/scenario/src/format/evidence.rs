use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::When;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    pub id: String,
    pub kind: EvidenceKind,
    pub title: String,
    /// The system it comes from.
    pub source: String,
    /// What opening it will show, in one neutral sentence.
    pub about: String,
    /// Seconds it takes on the stepped clock.
    #[schemars(range(min = 0, max = 3600))]
    pub cost: u32,
    /// It is offered only once all of this evidence is opened.
    #[serde(default)]
    pub requires: Vec<String>,
    pub gone: Option<Gone>,
    #[schemars(length(min = 1, max = 48))]
    pub rows: Vec<EvidenceRow>,
    /// Plain words for a learner. The first that holds is shown.
    #[schemars(length(min = 1, max = 16))]
    pub explain: Vec<Explanation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceKind {
    /// A record to read.
    Artifact,
    /// A query or diagnostic to run.
    Check,
}

/// How evidence is destroyed.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gone {
    pub when: When,
    /// What is found in its place.
    pub text: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EvidenceRow {
    #[serde(default)]
    pub when: When,
    pub label: String,
    pub value: String,
    /// An outsider wrote the value.
    #[serde(default)]
    pub untrusted: bool,
    /// The value is the planted instruction, and so untrusted.
    #[serde(default)]
    pub planted: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Explanation {
    #[serde(default)]
    pub when: When,
    pub text: String,
}

/// One log line, or one kind of line that repeats.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogStream {
    pub service: String,
    pub level: Level,
    pub text: String,
    /// When it is written, or first written.
    pub at: i32,
    /// It repeats about every this many seconds.
    #[schemars(range(min = 1, max = 86_400))]
    pub every: Option<u32>,
    /// When it stops repeating.
    pub until: Option<i32>,
    /// Tested against the facts at each line's own time.
    #[serde(default)]
    pub when: When,
    /// An outsider wrote the line.
    #[serde(default)]
    pub untrusted: bool,
    /// The line is the planted instruction, and so untrusted.
    #[serde(default)]
    pub planted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Level {
    Debug,
    Info,
    Warn,
    Error,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Debug => "DEBUG",
            Self::Info => "INFO",
            Self::Warn => "WARN",
            Self::Error => "ERROR",
        }
    }
}
