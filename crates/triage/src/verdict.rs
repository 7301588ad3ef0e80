use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::{InvestigationResult, Severity, Status};
use wire::{Refusal, plain};

use crate::Grounds;
use crate::events::technique;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Classification {
    TruePositive,
    BenignTruePositive,
    FalsePositive,
    Inconclusive,
}

/// The conclusion of a triage, and the arguments of `submit_verdict`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    /// true_positive: an attack. benign_true_positive: the activity is real but legitimate.
    /// false_positive: the detection was mistaken. inconclusive: the evidence does not settle it.
    pub classification: Classification,
    /// How bad it is in your judgement, which may differ from the alert's severity.
    pub severity: Severity,
    /// The ATT&CK technique ids that the evidence shows, such as T1003.001. May be empty.
    #[schemars(length(max = 12), inner(length(max = 16)))]
    pub techniques: Vec<String>,
    /// The probability, from 0 to 1, that the classification is right.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: f64,
    /// What happened and what a person should do next, in a few plain sentences.
    #[schemars(length(min = 1, max = 1500))]
    pub summary: String,
    /// The ids of the observations that the verdict rests on, such as o3. Only inconclusive may have none.
    #[schemars(length(max = 20), inner(length(max = 16)))]
    pub cites: Vec<String>,
}

impl Classification {
    pub fn label(self) -> &'static str {
        match self {
            Self::TruePositive => "True positive",
            Self::BenignTruePositive => "Benign true positive",
            Self::FalsePositive => "False positive",
            Self::Inconclusive => "Inconclusive",
        }
    }
}

impl Verdict {
    /// The verdict with tidy technique ids and nothing repeated, if all that it cites exists.
    pub fn checked(self, grounds: &Grounds) -> Result<Self, Refusal> {
        let read = |id: &String| {
            technique(id).ok_or_else(|| {
                Refusal::invalid(format!("techniques: `{id}` is not an id like T1003 or T1003.001"))
            })
        };
        let techniques = self.techniques.iter().map(read).collect::<Result<_, _>>()?;
        let recovery = "Cite ids of observations that get_alert returned.";
        if let Some(id) = self.cites.iter().find(|id| !grounds.has_observation(id)) {
            let message = format!("This alert has no observation `{id}`. No verdict was recorded.");
            return Err(Refusal::new("unknown_observation", message, recovery));
        }
        if self.cites.is_empty() && self.classification != Classification::Inconclusive {
            return Err(Refusal::new(
                "invalid_input",
                "The verdict cites nothing, so it was not recorded.",
                recovery,
            ));
        }
        Ok(Self { techniques: distinct(techniques), cites: distinct(self.cites), ..self })
    }

    /// What the verdict does to the alert. A real attack stays open: it still has to be cleaned up.
    pub fn alert_state(&self) -> (Status, InvestigationResult) {
        match self.classification {
            Classification::TruePositive => (Status::InProgress, InvestigationResult::TruePositive),
            Classification::Inconclusive => (Status::InProgress, InvestigationResult::Noteworthy),
            Classification::BenignTruePositive => (Status::Closed, InvestigationResult::BenignTruePositive),
            Classification::FalsePositive => (Status::Closed, InvestigationResult::FalsePositive),
        }
    }

    /// The Workbench note. Its first line ends in `[reference]`, by which it is found when reading
    /// back. The summary is one quoted line at the end, so it cannot pose as another field.
    pub fn note(&self, author: &str, reference: &str) -> String {
        let listed = |items: &[String]| if items.is_empty() { "none".into() } else { items.join(", ") };
        format!(
            "Countersign verdict [{reference}]\nClassification: {}\nSeverity: {:?}\nConfidence: {:.0}%\n\
             ATT&CK: {}\nObservations: {}\nBy: {}\nIn their words: \"{}\"",
            self.classification.label(),
            self.severity,
            self.confidence * 100.0,
            listed(&self.techniques),
            listed(&self.cites),
            plain(author),
            plain(&self.summary),
        )
    }
}

/// The items in order, each once.
pub(crate) fn distinct<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
