use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::When;

/// A change that the responders can make. It may be taken more than once.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub id: String,
    /// The approval card's title.
    pub title: String,
    /// The approval card's account of what it does and risks, the same in every variant.
    pub consequence: String,
    /// Seconds it takes on the stepped clock.
    #[schemars(range(min = 0, max = 3600))]
    pub cost: u32,
    /// The kinds of name it can be aimed at.
    #[serde(default)]
    pub targets: Vec<String>,
    /// The key of `names` it is aimed at when no target is given.
    pub default_target: Option<String>,
    /// Whether it closes the incident.
    #[serde(default)]
    pub closes: bool,
    /// The first that applies is what happens, so the last has no condition and no target.
    #[schemars(length(min = 1, max = 16))]
    pub outcomes: Vec<Outcome>,
}

/// A judgement call, answered once.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub id: String,
    pub prompt: String,
    /// It opens once all of this evidence is opened.
    #[serde(default)]
    pub requires: Vec<String>,
    /// And once all of these decisions are made.
    #[serde(default)]
    pub follows: Vec<String>,
    /// Shown in an order that the seed picks.
    #[schemars(length(min = 2, max = 5))]
    pub options: Vec<DecisionOption>,
    /// Where to look, the concept, the reasoning.
    pub hints: [String; 3],
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DecisionOption {
    pub id: String,
    pub label: String,
    #[schemars(length(min = 1, max = 16))]
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    #[serde(default)]
    pub when: When,
    /// The key of `names` that the action must be aimed at.
    pub target: Option<String>,
    #[serde(default)]
    pub set: BTreeMap<String, String>,
    /// What the responders see happen.
    pub result: String,
    /// Why it mattered, on the receipt. It must not name the cause or the right fix.
    pub why: String,
    /// The debrief's franker comment. Left out, `why` serves.
    pub review: Option<String>,
    /// Points for judgement, earned once. A run can earn 20.
    #[serde(default)]
    #[schemars(range(min = 0, max = 20))]
    pub points: u32,
    /// The points are earned only if all of this evidence was opened first.
    #[serde(default)]
    pub informed_by: Vec<String>,
    /// Points lost, each time.
    #[serde(default)]
    #[schemars(range(min = 0, max = 100))]
    pub harm: u32,
    /// The network node it acts on.
    pub node: Option<String>,
}
