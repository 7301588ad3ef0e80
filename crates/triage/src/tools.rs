//! Arguments of the five triage tools. Doc comments are what agents read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vision_one::{Indicator, ObjectType};
use wire::Refusal;

use crate::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetAlert {
    /// The cursor of the previous result. Leave it out for the first page.
    #[schemars(length(max = 16))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckBlockList {
    /// The type of the value. Given alone, it lists the entries of that type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<ObjectType>,
    /// The one value to look up. Leave it out to list entries.
    #[schemars(length(max = 2048))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposeBlock {
    /// The type of the value.
    #[serde(rename = "type")]
    pub kind: ObjectType,
    /// One address, domain, URL, hash or sender, without wildcards or ranges.
    #[schemars(length(min = 1, max = 2048))]
    pub value: String,
    /// The probability, from 0 to 1, that this value is malicious.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: f64,
    /// The evidence, in a sentence or two, for the person who reviews this.
    #[schemars(length(min = 1, max = 600))]
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposeIsolation {
    /// The name or address of a host entity in the alert.
    #[schemars(length(min = 1, max = 255))]
    pub host: String,
    /// The probability, from 0 to 1, that this host is compromised.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: f64,
    /// The evidence, in a sentence or two, for the person who decides.
    #[schemars(length(min = 1, max = 600))]
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", content = "input", rename_all = "snake_case")]
pub enum ToolCall {
    GetAlert(GetAlert),
    CheckBlockList(CheckBlockList),
    ProposeIocBlock(ProposeBlock),
    ProposeIsolation(ProposeIsolation),
    SubmitVerdict(Verdict),
}

impl CheckBlockList {
    /// The value asked about, if there is one.
    pub fn indicator(&self) -> Result<Option<Indicator>, Refusal> {
        match (self.kind, self.value.as_deref().filter(|value| !value.is_empty())) {
            (Some(kind), Some(value)) => Indicator::parse(kind, value).map(Some),
            (None, Some(_)) => Err(Refusal::invalid("A value needs its type")),
            (_, None) => Ok(None),
        }
    }
}

impl ProposeBlock {
    /// The value in the one spelling that is judged, shown and sent.
    pub fn indicator(&self) -> Result<Indicator, Refusal> {
        Indicator::parse(self.kind, &self.value)
    }
}
