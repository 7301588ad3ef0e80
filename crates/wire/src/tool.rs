//! Tool definitions and their arguments. One Rust type gives both the schema and the check.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Refusal, plain};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Map<String, Value>,
    pub annotations: Annotations,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    pub read_only_hint: bool,
    pub untrusted_content_hint: bool,
    pub consequential_hint: bool,
}

/// The schema of `T` as real clients accept it: no `$ref`, no nullable type arrays, no formats.
pub fn schema<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut root = settings.into_generator().into_root_schema_for::<T>();
    let mut root = std::mem::take(root.ensure_object());
    root.remove("title");
    root.remove("description");
    root.entry("properties").or_insert_with(|| Map::new().into());
    simplify(&mut root);
    root
}

/// Checks `input` against `schema` and decodes it. Numbers may arrive as strings, null stands for
/// a missing argument, and every string is reduced to [`plain`] text.
pub fn arguments<T: DeserializeOwned>(schema: &Map<String, Value>, mut input: Value) -> Result<T, Refusal> {
    if !input.is_object() {
        return Err(Refusal::invalid("The arguments must be a JSON object"));
    }
    conform(schema, &mut input, "arguments")?;
    decode(input)
}

/// Decodes JSON, naming the field at fault.
pub fn decode<T: DeserializeOwned>(input: Value) -> Result<T, Refusal> {
    serde_path_to_error::deserialize(input).map_err(Refusal::invalid)
}

fn simplify(schema: &mut Map<String, Value>) {
    schema.remove("format");
    schema.remove("default");
    if let Some(Value::Array(types)) = schema.get("type") {
        let single = types.iter().find(|name| *name != "null").cloned();
        schema.insert("type".into(), single.unwrap_or_default());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Object(items)) = schema.get_mut("items") {
        simplify(items);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().filter_map(Value::as_object_mut).for_each(simplify);
    }
}

fn conform(schema: &Map<String, Value>, value: &mut Value, name: &str) -> Result<(), Refusal> {
    let bound = |key: &str| schema.get(key).and_then(Value::as_f64);
    let within = |size: f64, low: &str, high: &str, unit: &str| match (bound(low), bound(high)) {
        (Some(low), _) if size < low => Err(Refusal::invalid(format!("{name} must be at least {low}{unit}"))),
        (_, Some(high)) if size > high => {
            Err(Refusal::invalid(format!("{name} must be at most {high}{unit}")))
        }
        _ => Ok(()),
    };
    match (schema.get("type").and_then(Value::as_str), value) {
        (Some(kind @ ("number" | "integer")), value) => {
            let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
            let number = number
                .filter(|number: &f64| number.is_finite() && (kind == "number" || number.fract() == 0.0))
                .ok_or_else(|| Refusal::invalid(format!("{name} must be of type {kind}")))?;
            // Adding zero turns -0 into 0, as canonical JSON does when the call is logged.
            *value = if kind == "integer" { (number as i64).into() } else { (number + 0.0).into() };
            within(number, "minimum", "maximum", "")
        }
        (Some("string"), Value::String(text)) => {
            *text = plain(text);
            within(text.chars().count() as f64, "minLength", "maxLength", " characters long")
        }
        (Some("array"), Value::Array(items)) => {
            within(items.len() as f64, "minItems", "maxItems", " items")?;
            let Some(Value::Object(item)) = schema.get("items") else { return Ok(()) };
            items.iter_mut().try_for_each(|value| conform(item, value, name))
        }
        (Some("object"), Value::Object(fields)) => {
            fields.retain(|_, value| !value.is_null());
            fields.iter_mut().try_for_each(|(name, value)| {
                match schema.get("properties").and_then(|properties| properties.get(name)) {
                    Some(Value::Object(property)) => conform(property, value, name),
                    _ => Ok(()),
                }
            })
        }
        // Decoding reports wrong types and unknown fields.
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Example {
        #[schemars(length(min = 1, max = 5))]
        title: String,
        #[schemars(range(max = 45))]
        wait: Option<u32>,
    }

    fn read(input: Value) -> Result<Example, Refusal> {
        arguments(&schema::<Example>(), input)
    }

    #[test]
    fn whole_numbers_may_be_strings_or_floats() {
        for wait in [json!(5), json!("5"), json!(5.0)] {
            assert_eq!(read(json!({"title": "a", "wait": wait})).unwrap().wait, Some(5));
        }
        for wait in [json!("5px"), json!(5.5), json!(46), json!(-1), json!("NaN"), json!([5])] {
            assert!(read(json!({"title": "a", "wait": wait})).unwrap_err().message.contains("wait"));
        }
    }

    #[test]
    fn negative_zero_reads_as_the_zero_that_is_logged() {
        #[derive(Deserialize, JsonSchema)]
        struct Claim {
            confidence: f64,
        }
        for confidence in [json!(-0.0), json!("-0")] {
            let claim: Claim = arguments(&schema::<Claim>(), json!({ "confidence": confidence })).unwrap();
            assert_eq!(claim.confidence.to_string(), "0");
        }
    }

    #[test]
    fn text_is_cleaned_before_it_is_measured() {
        assert_eq!(read(json!({"title": " a\u{202e}b "})).unwrap().title, "ab");
        assert!(read(json!({"title": "\u{200b}"})).is_err());
        assert!(read(json!({"title": "sixsix"})).is_err());
    }

    #[test]
    fn schemas_are_closed_and_never_nullable() {
        let schema = schema::<Example>();
        assert_eq!(schema["properties"]["wait"]["type"], "integer");
        assert_eq!(schema["additionalProperties"], false);
        assert!(read(json!({"title": "a", "extra": 1})).is_err());
        assert!(read(json!(["a", 1])).is_err());
    }
}
