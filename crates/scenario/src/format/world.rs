use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A table of facts, each with the value or values it must have. `variant` counts as a fact.
/// A list of tables holds when any one does. Left out, it always holds.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct When(pub OneOrMany<BTreeMap<String, OneOrMany<String>>>);

impl When {
    pub fn holds(&self, facts: &BTreeMap<&str, &str>) -> bool {
        self.0.as_slice().iter().any(|all| {
            all.iter().all(|(fact, wanted)| {
                facts.get(fact.as_str()).is_some_and(|value| wanted.as_slice().iter().any(|one| one == value))
            })
        })
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a condition such as { fact = \"value\" }, with every value in quotes")]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

impl<T: Default> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::One(T::default())
    }
}

/// Something that is true of the world, with a few named values.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fact {
    /// It starts at the first, unless the variant says otherwise.
    #[schemars(length(min = 1, max = 16))]
    pub values: Vec<String>,
    /// With a label, the fact shows in receipts and among the known facts. Without, it is hidden.
    pub label: Option<String>,
    /// The responders learn it from any of this evidence. Left out, they know it from the start.
    #[serde(default)]
    pub known_from: Vec<String>,
}

/// A figure that moves in straight lines.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Metric {
    /// Its key in `get_service_status`, such as `errorRate`.
    pub id: String,
    pub label: String,
    pub unit: Unit,
    /// The value on an ordinary day.
    pub normal: i32,
    /// When it left that value.
    #[schemars(range(min = -604_800, max = 0))]
    pub since: i32,
    /// The value at time 0.
    pub start: i32,
    /// The first rule that holds says where it is heading. With none, it stays where it is.
    #[schemars(length(max = 24))]
    pub rules: Vec<MetricRule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// In ten-thousandths: 2300 is 23%.
    Ratio,
    Ms,
    Count,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MetricRule {
    #[serde(default)]
    pub when: When,
    pub value: i32,
    /// Seconds to get there.
    #[schemars(range(min = 0, max = 86_400))]
    pub over: u32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Past {
    #[schemars(range(max = 0))]
    pub at: i32,
    /// Tested against the facts at the start.
    #[serde(default)]
    pub when: When,
    pub text: String,
    /// The responders learn of it from any of this evidence.
    #[serde(default)]
    pub known_from: Vec<String>,
    /// The network node reached, which makes this a step of the attack path.
    pub node: Option<String>,
    /// An ATT&CK technique id.
    pub technique: Option<String>,
}

/// What the world does by itself: the attacker moves, the outage spreads.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub id: String,
    #[serde(default)]
    pub when: When,
    /// Seconds for which the condition must have held.
    #[schemars(range(min = 0, max = 86_400))]
    pub after: u32,
    /// Whether it happens again each time the condition becomes true anew.
    #[serde(default)]
    pub repeats: bool,
    #[serde(default)]
    pub set: BTreeMap<String, String>,
    /// What really happened, for the debrief.
    pub text: String,
    /// What the room is told at once. Left out, it happens unseen.
    pub announce: Option<String>,
    /// If unseen, the responders learn of it from any of this evidence, opened afterwards.
    #[serde(default)]
    pub known_from: Vec<String>,
    /// Points lost.
    #[serde(default)]
    #[schemars(range(min = 0, max = 100))]
    pub harm: u32,
    pub node: Option<String>,
    pub technique: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    pub id: String,
    #[serde(default)]
    pub when: When,
    /// The drill ends by itself once the condition has held this many seconds. Left out, the
    /// ending applies only when the responders close the incident.
    #[schemars(range(min = 0, max = 86_400))]
    pub after: Option<u32>,
    /// The incident is over for good, though at a cost. The first ending always resolves it.
    #[serde(default)]
    pub resolves: bool,
    pub title: String,
    pub text: String,
    /// Points for the outcome, up to 45.
    #[schemars(range(min = 0, max = 45))]
    pub points: u32,
}
