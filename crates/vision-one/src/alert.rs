//! Workbench alerts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An alert of any schema version. Only `id`, `model`, `severity` and `createdDateTime` are needed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "camelCase")]
pub struct Alert {
    pub id: String,
    /// The alert's title.
    pub model: String,
    pub severity: Severity,
    pub created_date_time: String,
    pub updated_date_time: String,
    pub schema_version: String,
    pub status: Status,
    pub investigation_result: InvestigationResult,
    pub investigation_status: String,
    pub model_type: String,
    #[serde(default)]
    pub model_id: String,
    #[serde(default)]
    pub workbench_link: String,
    #[serde(default)]
    pub score: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_investigated_date_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incident_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case_id: Option<String>,
    #[serde(default)]
    pub impact_scope: ImpactScope,
    #[serde(default)]
    pub indicators: Vec<AlertIndicator>,
    #[serde(flatten)]
    pub provider: Provider,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    #[serde(alias = "undefined")]
    Info,
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "AlertStatus")]
pub enum Status {
    Open,
    #[serde(rename = "In Progress")]
    InProgress,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum InvestigationResult {
    #[serde(rename = "No Findings")]
    NoFindings,
    Noteworthy,
    #[serde(rename = "True Positive")]
    TruePositive,
    #[serde(rename = "False Positive")]
    FalsePositive,
    #[serde(rename = "Benign True Positive")]
    BenignTruePositive,
    #[serde(rename = "Other Findings")]
    OtherFindings,
}

/// The body of a PATCH. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AlertUpdate {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub investigation_result: Option<InvestigationResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "alertProvider")]
pub enum Provider {
    #[serde(rename = "SAE")]
    DetectionModel(DetectionModel),
    #[serde(rename = "TI")]
    ThreatIntelligence(ThreatIntelligence),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DetectionModel {
    pub description: String,
    pub matched_rules: Vec<MatchedRule>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ThreatIntelligence {
    pub campaign: Option<String>,
    pub industry: Option<String>,
    pub region_and_country: Option<String>,
    pub created_by: String,
    pub report_link: String,
    pub total_indicator_count: u32,
    pub matched_indicator_count: u32,
    pub matched_indicator_patterns: Vec<MatchedPattern>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MatchedPattern {
    pub id: String,
    pub pattern: String,
    pub tags: Vec<String>,
    pub matched_logs: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MatchedRule {
    pub id: String,
    pub name: String,
    pub matched_filters: Vec<MatchedFilter>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MatchedFilter {
    pub id: String,
    pub name: String,
    pub matched_date_time: String,
    pub mitre_technique_ids: Vec<String>,
    pub matched_events: Vec<MatchedEvent>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MatchedEvent {
    pub uuid: String,
    pub matched_date_time: String,
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ImpactScope {
    pub desktop_count: u32,
    pub server_count: u32,
    pub account_count: u32,
    pub email_address_count: u32,
    pub container_count: u32,
    pub cloud_identity_count: u32,
    pub entities: Vec<Entity>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    pub entity_type: String,
    pub entity_value: TextOrHost,
    #[serde(default)]
    pub entity_id: EntityId,
    #[serde(default)]
    pub related_entities: Vec<EntityId>,
    #[serde(default)]
    pub related_indicator_ids: Vec<i64>,
    #[serde(default)]
    pub provenance: Vec<String>,
}

/// A GUID or a name; or, for a host with neither, its addresses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum EntityId {
    One(String),
    Many(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a string, or a host with a name, a guid and a list of ips")]
pub enum TextOrHost {
    Text(String),
    Host(Host),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Host {
    pub name: String,
    pub ips: Vec<String>,
    /// Empty for a host without an agent.
    pub guid: String,
}

/// A value in the alert. Being one does not make it malicious.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AlertIndicator {
    pub id: i64,
    #[serde(rename = "type")]
    pub kind: String,
    pub value: TextOrHost,
    pub related_entities: Vec<EntityId>,
    pub provenance: Vec<String>,
    // A detection model's alert has the next two, and a threat-intelligence alert the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter_ids: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched_indicator_pattern_ids: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seen_date_times: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_seen_date_times: Option<Vec<String>>,
}

impl Alert {
    pub fn filters(&self) -> impl Iterator<Item = &MatchedFilter> {
        let rules = match &self.provider {
            Provider::DetectionModel(model) => model.matched_rules.as_slice(),
            Provider::ThreatIntelligence(_) => &[],
        };
        rules.iter().flat_map(|rule| &rule.matched_filters)
    }

    /// The hosts in the impact scope.
    pub fn hosts(&self) -> impl Iterator<Item = Host> {
        let hosts = self.impact_scope.entities.iter().filter(|entity| entity.entity_type == "host");
        hosts.map(|entity| match &entity.entity_value {
            TextOrHost::Host(host) => host.clone(),
            TextOrHost::Text(name) => Host { name: name.clone(), ..Host::default() },
        })
    }
}

impl Default for EntityId {
    fn default() -> Self {
        Self::One(String::new())
    }
}

impl Default for TextOrHost {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl Host {
    /// Its name, or its GUID if it has none.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { &self.guid } else { &self.name }
    }
}

impl TextOrHost {
    /// The text, or the host's name.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Host(host) => &host.name,
        }
    }
}
