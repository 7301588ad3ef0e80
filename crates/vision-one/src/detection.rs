//! Observed Attack Techniques.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Severity;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Detection {
    pub source: String,
    pub uuid: String,
    pub filters: Vec<DetectionFilter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<DetectionEndpoint>,
    pub entity_type: String,
    pub entity_name: String,
    pub detected_date_time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ingested_date_time: Option<String>,
    /// The raw event. Its shape depends on `source`.
    pub detail: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DetectionEndpoint {
    pub endpoint_name: String,
    pub agent_guid: String,
    pub ips: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DetectionFilter {
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub mitre_tactic_ids: Vec<String>,
    pub mitre_technique_ids: Vec<String>,
    pub risk_level: Severity,
    #[serde(rename = "type")]
    pub kind: String,
    pub highlighted_objects: Vec<Highlight>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Highlight {
    #[serde(rename = "type")]
    pub kind: String,
    pub field: String,
    /// A string, an integer or a list of strings.
    pub value: Value,
}
