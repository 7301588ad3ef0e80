//! The sample alerts in `scenarios/alerts`, and the tenant that they come from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::{Alert, Detection, Exception, Indicator};

use crate::Classification;

macro_rules! files {
    ($($number:literal)*) => {
        [$((
            concat!("WB-2026-0601-", $number),
            include_str!(concat!("../../../scenarios/alerts/WB-2026-0601-", $number, ".json")),
            include_str!(concat!("../../../scenarios/alerts/detections/WB-2026-0601-", $number, ".json")),
        )),*]
    };
}

const FILES: [(&str, &str, &str); 12] =
    files!("0001" "0002" "0003" "0004" "0005" "0006" "0007" "0008" "0009" "0010" "0011" "0012");

#[derive(Clone, Debug)]
pub struct Sample {
    pub alert: Alert,
    pub detections: Vec<Detection>,
}

/// What a good triage of a sample comes to. Model-labelled. Show it only after the verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Expected {
    pub id: String,
    pub classification: Classification,
    /// The values worth blocking.
    pub blocks: Vec<Indicator>,
    /// The names of the hosts worth isolating.
    pub isolations: Vec<String>,
    pub explanation: String,
}

/// The organisation in the samples.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Organisation {
    pub own_domains: Vec<String>,
    pub exceptions: Vec<Exception>,
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(id, ..)| *id)
}

pub fn get(id: &str) -> Option<Sample> {
    let (_, alert, detections) = FILES.iter().find(|(known, ..)| *known == id)?;
    Some(Sample {
        alert: serde_json::from_str(alert).ok()?,
        detections: serde_json::from_str(detections).ok()?,
    })
}

pub fn expected(id: &str) -> Option<Expected> {
    let all: Vec<Expected> =
        serde_json::from_str(include_str!("../../../scenarios/alerts/answers/expected.json")).ok()?;
    all.into_iter().find(|expected| expected.id == id)
}

pub fn organisation() -> Organisation {
    serde_json::from_str(include_str!("../../../scenarios/alerts/tenant/organisation.json"))
        .unwrap_or_default()
}
