//! Reading an alert of any schema version, as the API sent it or as another tool saved it.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::{Alert, Provider, parse_time};

impl<'de> Deserialize<'de> for Alert {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl Serialize for Alert {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl Alert {
    fn read(mut json: Value) -> Result<Self, String> {
        drop_nulls(&mut json);
        mend_integers(&mut json, "", false);
        let fields = json.as_object_mut().ok_or("expected an object")?;
        let needed = ["id", "model", "severity", "createdDateTime"];
        if let Some(name) = needed.iter().find(|name| !fields.contains_key(**name)) {
            return Err(format!("it has no `{name}`, so it is not a Workbench alert of API v3.0"));
        }
        // Before schema 1.12 one field held both the status and the result.
        let progress = fields.get("investigationStatus").and_then(Value::as_str).unwrap_or("New").to_owned();
        let (status, result) = match progress.as_str() {
            "New" => ("Open", "No Findings"),
            "In Progress" | "Closed" => (progress.as_str(), "No Findings"),
            verdict => ("Closed", verdict),
        };
        let provider = if fields.contains_key("matchedIndicatorPatterns") { "TI" } else { "SAE" };
        let created = fields.get("createdDateTime").and_then(Value::as_str).unwrap_or_default().to_owned();
        for (name, value) in [
            ("status", status),
            ("investigationResult", result),
            ("investigationStatus", &progress),
            ("alertProvider", provider),
            ("modelType", "preset"),
            ("schemaVersion", "1.0"),
            ("updatedDateTime", &created),
        ] {
            fields.entry(name).or_insert_with(|| value.into());
        }

        let mut track = serde_path_to_error::Track::new();
        let alert = Self::deserialize(serde_path_to_error::Deserializer::new(json, &mut track));
        let mut alert =
            alert.map_err(|error| serde_path_to_error::Error::new(track.path(), error).to_string())?;
        if !is_id(&alert.id) {
            return Err("id: expected 1 to 64 letters, digits, hyphens and underscores".into());
        }
        if parse_time(&alert.created_date_time).is_none() {
            return Err(format!(
                "createdDateTime: expected a time like 2026-06-01T09:30:00Z, not `{created}`"
            ));
        }
        for indicator in &mut alert.indicators {
            if let Provider::DetectionModel(_) = alert.provider {
                indicator.field.get_or_insert_default();
                indicator.filter_ids.get_or_insert_default();
            } else {
                indicator.fields.get_or_insert_default();
                indicator.matched_indicator_pattern_ids.get_or_insert_default();
                indicator.first_seen_date_times.get_or_insert_default();
                indicator.last_seen_date_times.get_or_insert_default();
            }
        }
        Ok(alert)
    }
}

/// Whether an alert's or a task's id can stand in a path as it is.
pub(crate) fn is_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_')
}

/// The API and the tools that save its replies write null and leave a field out interchangeably.
pub(crate) fn drop_nulls(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Workflow tools and spreadsheets save the integer 64 as `64.0` or `"64"`.
fn mend_integers(json: &mut Value, name: &str, in_indicator: bool) {
    match json {
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(key, value)| mend_integers(value, key, name == "indicators"));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mend_integers(item, name, in_indicator)),
        _ if name.ends_with("Count")
            || matches!((in_indicator, name), (_, "score" | "relatedIndicatorIds") | (true, "id")) =>
        {
            let number = json.as_f64().or_else(|| json.as_str()?.parse().ok());
            if let Some(number) = number.filter(|number| number.fract() == 0.0) {
                *json = (number as i64).into();
            }
        }
        _ => {}
    }
}
