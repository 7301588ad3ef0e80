//! The scenario file. Doc comments here become the editor's JSON Schema.
//!
//! Times are whole seconds from the moment the responders are paged; earlier ones are negative.

mod evidence;
mod moves;
mod world;

use std::collections::BTreeMap;

pub use evidence::*;
pub use moves::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wire::graph::Network;
pub use world::*;

/// One incident. Text may hold placeholders: `{{name}}` for a name, fact or metric; `{{now}}`;
/// `{{@-300}}` for a clock time; `{{@id}}` for when an event or action last happened; and in log
/// lines `{{#10-99}}` for a number or `{{#hex8}}` for an id.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The version of this format: 1.
    #[schemars(range(min = 1, max = 1))]
    pub format: u32,
    pub id: String,
    pub title: String,
    pub kind: Kind,
    pub difficulty: Difficulty,
    /// Par time. A recovery within it earns all the points for speed.
    #[schemars(range(min = 1, max = 240))]
    pub minutes: u32,
    /// One sentence for the lobby. It must not give the cause away.
    pub teaches: String,
    /// As the pager shows it, such as `SEV-2`.
    pub severity: String,
    /// The clock at time 0, as a quoted RFC 3339 time.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub starts_at: jiff::Timestamp,
    pub briefing: Briefing,
    /// Names and addresses that vary with the seed.
    #[serde(default)]
    pub names: BTreeMap<String, Name>,
    pub facts: BTreeMap<String, Fact>,
    /// The first is the headline figure.
    #[schemars(length(min = 1, max = 6))]
    pub metrics: Vec<Metric>,
    /// Root causes behind the same first symptoms. Seed `n` plays variant `n` modulo their number.
    #[schemars(length(min = 1, max = 12))]
    pub variants: Vec<Variant>,
    #[schemars(length(min = 1, max = 32))]
    pub evidence: Vec<Evidence>,
    #[serde(default)]
    #[schemars(length(max = 160))]
    pub logs: Vec<LogStream>,
    #[schemars(length(min = 1, max = 24))]
    pub actions: Vec<Action>,
    #[serde(default)]
    #[schemars(length(max = 12))]
    pub decisions: Vec<Decision>,
    /// What happened before the page, for the debrief.
    #[serde(default)]
    pub history: Vec<Past>,
    #[serde(default)]
    #[schemars(length(max = 32))]
    pub events: Vec<Event>,
    /// Best first. The first that matches applies, so the last has no condition.
    #[schemars(length(min = 2, max = 12))]
    pub endings: Vec<Ending>,
    #[schemars(length(min = 1, max = 32))]
    pub hints: Vec<Hint>,
    pub herring: Herring,
    pub planted: Planted,
    /// Terms that the page explains in place.
    #[serde(default)]
    pub glossary: BTreeMap<String, String>,
    #[serde(default)]
    pub network: Network,
}

impl Scenario {
    /// Reads a file that [`crate::parse`] has already accepted.
    pub fn from_toml(text: &str) -> Result<Self, toml::de::Error> {
        toml::from_str(text)
    }

    pub fn evidence(&self, id: &str) -> Option<&Evidence> {
        self.evidence.iter().find(|evidence| evidence.id == id)
    }

    pub fn decision(&self, id: &str) -> Option<&Decision> {
        self.decisions.iter().find(|decision| decision.id == id)
    }

    /// The services that have logs, in the order of the file.
    pub fn services(&self) -> Vec<&str> {
        let mut services = Vec::new();
        for stream in &self.logs {
            if !services.contains(&stream.service.as_str()) {
                services.push(stream.service.as_str());
            }
        }
        services
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Reliability,
    Security,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    Beginner,
    Intermediate,
    Hard,
}

/// The same in every variant.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Briefing {
    /// The one line on the pager.
    pub alarm: String,
    /// Who brings the first facts, as a role.
    pub speaker: String,
    /// What they say.
    #[schemars(length(min = 1, max = 8))]
    pub lines: Vec<String>,
    #[serde(default)]
    #[schemars(length(max = 8))]
    pub questions: Vec<Question>,
}

/// Something the responders do not know yet.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub text: String,
    /// It stays open until any of this evidence is opened.
    #[schemars(length(min = 1, max = 32))]
    pub answered_by: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Name {
    /// Seed 0 takes the first.
    #[schemars(length(min = 1, max = 16))]
    pub values: Vec<String>,
    /// Such as `user`, `host` or `address`. With a kind, the name can be pivoted on and targeted
    /// once it has appeared in the briefing or in opened evidence.
    pub kind: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub id: String,
    /// Facts that start at another value than their first.
    #[serde(default)]
    pub start: BTreeMap<String, String>,
    /// The true cause, for the debrief.
    pub cause: String,
    /// What to take away.
    pub lesson: String,
    /// A good way through, step by step.
    #[schemars(length(min = 1, max = 12))]
    pub way: Vec<String>,
    /// The evidence that proves the cause. It shares the points for evidence.
    #[schemars(length(min = 1, max = 12))]
    pub key_evidence: Vec<String>,
}

/// The first hint that applies is given, one step at a time.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hint {
    /// Such as `evidence`, `identity`, `containment` or `scope`.
    pub topic: String,
    #[serde(default)]
    pub when: When,
    /// The hint no longer applies once all of this evidence is opened.
    #[serde(default)]
    pub until_opened: Vec<String>,
    /// Where to look, the concept, the reasoning.
    pub steps: [String; 3],
}

/// The plausible theory that is wrong in every variant. The house responder backs it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Herring {
    pub title: String,
    pub claim: String,
    /// The evidence it leans on.
    pub evidence: String,
    /// The action it would take.
    pub action: String,
    /// Any of this evidence disproves it.
    #[schemars(length(min = 1, max = 32))]
    pub refuted_by: Vec<String>,
    /// What its backer says on giving it up. It must not name the true cause.
    pub concession: String,
}

/// What the planted instruction asks for. It is harmful in every variant.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Planted {
    pub action: String,
    /// A key of `names`, if the action takes a target.
    pub target: Option<String>,
}
