//! Tool schemas as strict mode accepts them. The room still checks arguments against the full schema.

use serde_json::{Map, Value};

const FORMATS: [&str; 7] = ["date-time", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"];

/// Strict mode forbids these, so the model reads them in the description instead.
const BOUNDS: [(&str, &str); 8] = [
    ("minimum", "Minimum"),
    ("maximum", "Maximum"),
    ("multipleOf", "Multiple of"),
    ("minLength", "Minimum length"),
    ("maxLength", "Maximum length"),
    ("minItems", "Minimum items"),
    ("maxItems", "Maximum items"),
    ("pattern", "Pattern"),
];

pub(crate) struct Strict {
    pub schema: Value,
    pub cost: Cost,
}

/// What providers count against their limits on strict schemas.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub optionals: usize,
    pub unions: usize,
}

pub(crate) fn strict(schema: &Map<String, Value>) -> Strict {
    let mut cost = Cost::default();
    Strict { schema: close(schema, &mut cost), cost }
}

fn close(schema: &Map<String, Value>, cost: &mut Cost) -> Value {
    let mut closed = Map::new();
    for (keyword, value) in schema {
        let (keyword, value) = match (keyword.as_str(), value) {
            (kept @ ("type" | "enum" | "const" | "required"), _) => (kept, value.clone()),
            ("format", Value::String(format)) if FORMATS.contains(&format.as_str()) => {
                ("format", value.clone())
            }
            ("items", Value::Object(items)) => ("items", close(items, cost)),
            ("allOf", Value::Array(parts)) => ("allOf", close_each(parts, cost)),
            ("anyOf" | "oneOf", Value::Array(choices)) => {
                cost.unions += 1;
                ("anyOf", close_each(choices, cost))
            }
            ("properties", Value::Object(properties)) => {
                let required = schema.get("required").and_then(Value::as_array).map_or(0, Vec::len);
                cost.optionals += properties.len().saturating_sub(required);
                let each =
                    properties.iter().filter_map(|(name, p)| Some((name, close(p.as_object()?, cost))));
                ("properties", each.collect())
            }
            _ => continue,
        };
        closed.insert(keyword.into(), value);
    }
    if schema.get("type").is_some_and(|kind| kind == "object") {
        closed.insert("additionalProperties".into(), false.into());
        closed.entry("properties").or_insert_with(|| Map::new().into());
        closed.entry("required").or_insert_with(|| Value::Array(Vec::new()));
    }
    let description = schema.get("description").and_then(Value::as_str).map(str::to_owned);
    let bounds = BOUNDS.iter().filter_map(|(key, label)| Some(format!("{label}: {}.", schema.get(*key)?)));
    let sentences: Vec<String> = description.into_iter().chain(bounds).collect();
    if !sentences.is_empty() {
        closed.insert("description".into(), sentences.join(" ").into());
    }
    closed.into()
}

fn close_each(schemas: &[Value], cost: &mut Cost) -> Value {
    schemas.iter().filter_map(Value::as_object).map(|schema| close(schema, cost)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn forbidden_keywords_move_to_the_description_at_every_depth() {
        let schema = json!({"type": "object", "required": ["maximum"], "properties": {
            "maximum": {"type": "number", "description": "How sure.", "minimum": 0, "maximum": 1},
            "kind": {"oneOf": [{"const": "ip"}, {"const": "url"}], "nullable": true},
            "cites": {"type": "array", "maxItems": 8, "items": {
                "type": "object", "properties": {"id": {"type": "string", "maxLength": 9, "format": "x"}}}},
        }});
        let Strict { schema, cost } = strict(schema.as_object().unwrap());
        let cite = json!({"type": "object", "additionalProperties": false, "required": [], "properties": {
            "id": {"type": "string", "description": "Maximum length: 9."}}});
        let expected = json!({
            "type": "object", "additionalProperties": false, "required": ["maximum"], "properties": {
                "maximum": {"type": "number", "description": "How sure. Minimum: 0. Maximum: 1."},
                "kind": {"anyOf": [{"const": "ip"}, {"const": "url"}]},
                "cites": {"type": "array", "description": "Maximum items: 8.", "items": cite},
        }});
        assert_eq!(schema, expected);
        assert_eq!((cost.optionals, cost.unions), (3, 1));
    }
}
