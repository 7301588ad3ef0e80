//! The block list, the exception list and an alert's notes.

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{Indicator, ObjectType};

/// A list entry's value as the platform spells it. On the wire the type is the value's key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub kind: ObjectType,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SuspiciousObject {
    #[serde(flatten)]
    pub object: Listed,
    #[serde(default)]
    pub description: String,
    /// `block`, or `log` for an entry that stops nothing.
    pub scan_action: String,
    #[serde(default)]
    pub risk_level: String,
    /// Such an entry is listed, but not acted on.
    #[serde(default)]
    pub in_exception_list: bool,
    #[serde(default)]
    pub last_modified_date_time: String,
    #[serde(default)]
    pub expired_date_time: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exception {
    #[serde(flatten)]
    pub object: Listed,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub last_modified_date_time: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NewBlock {
    pub indicator: Indicator,
    /// Cut at 1,000 characters, so put what is read back first.
    pub description: String,
    /// 1 to 365. With `None` the block never expires.
    pub days: Option<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Note {
    pub id: u64,
    pub content: String,
    pub creator_name: String,
    pub creator_mail_address: Option<String>,
    pub created_date_time: String,
    pub last_updated_by: Option<String>,
    pub last_updated_date_time: Option<String>,
}

impl Listed {
    pub fn is(&self, indicator: &Indicator) -> bool {
        Indicator::exact(self.kind, &self.value).as_ref() == Some(indicator)
    }

    /// Whether this entry, as an exception, covers `indicator`. A domain may start with a wildcard,
    /// and a URL may start or end with one.
    pub fn covers(&self, indicator: &Indicator) -> bool {
        if self.kind != indicator.kind() {
            return false;
        }
        let (pattern, value) = (self.value.to_lowercase(), indicator.value().to_lowercase());
        match self.kind {
            ObjectType::Domain if pattern.starts_with('*') => {
                value.ends_with(pattern.trim_start_matches('*'))
            }
            ObjectType::Url if pattern.contains('*') => url_matches(&pattern, &value),
            _ => self.is(indicator),
        }
    }
}

/// A leading wildcard stands in the host, after the scheme if there is one.
fn url_matches(pattern: &str, url: &str) -> bool {
    let (scheme, pattern) = pattern.split_once("://").unwrap_or(("*", pattern));
    let Some((_, rest)) = url.split_once("://").filter(|(actual, _)| scheme == "*" || scheme == *actual)
    else {
        return false;
    };
    let fixed = pattern.trim_matches('*');
    let host_length = if pattern.starts_with('*') { rest.find('/').unwrap_or(0) } else { 0 };
    (0..=host_length)
        .filter_map(|start| rest.get(start..)?.strip_prefix(fixed))
        .any(|tail| pattern.ends_with('*') || tail.is_empty() || tail == "/")
}

impl Serialize for Listed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("type", &self.kind)?;
        map.serialize_entry(self.kind.key(), &self.value)?;
        map.end()
    }
}

impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Map::<String, Value>::deserialize(deserializer)?;
        let named = fields.get("type").and_then(Value::as_str);
        let mut values = ObjectType::ALL
            .into_iter()
            .filter(|kind| named.is_none_or(|named| named == kind.key()))
            .filter_map(|kind| Some(Self { kind, value: fields.get(kind.key())?.as_str()?.to_owned() }));
        match (values.next(), values.next()) {
            (Some(listed), None) => Ok(listed),
            _ => Err(D::Error::custom(
                "expected exactly one of ip, domain, url, fileSha1, fileSha256 and senderMailAddress",
            )),
        }
    }
}
