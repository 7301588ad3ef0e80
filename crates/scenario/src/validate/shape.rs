//! Holds the file to its JSON Schema: keys, types, ranges and counts.

use serde_json::Value;
use toml::de::DeValue;

use super::place::Place;

/// The limit for a list or table whose schema states none.
const MAX_ENTRIES: u64 = 64;

/// Returns whether every count is within its limit, which bounds the time of the other checks.
pub fn check(file: Place) -> bool {
    let schema = super::schema();
    let mut shape = Shape { root: schema.as_value(), within_limits: true };
    shape.check(file, schema.as_value());
    shape.within_limits
}

struct Shape<'s> {
    root: &'s Value,
    within_limits: bool,
}

impl<'s> Shape<'s> {
    fn check(&mut self, place: Place, schema: &'s Value) {
        let Some(value) = place.value else { return };
        let forms = self.forms(schema);
        let fitting: Vec<_> =
            forms.iter().copied().filter(|form| type_of(form) == json_type(value)).collect();
        let Some(&form) = fitting.first() else {
            let mut wanted: Vec<_> = forms.iter().filter_map(|form| in_words(type_of(form))).collect();
            wanted.dedup();
            return place.wrong(&format!("`{}` must be {}", place.name, wanted.join(" or ")));
        };
        match value {
            DeValue::Table(_) => self.table(place, form),
            DeValue::Array(items) => {
                self.count(place, items.len(), form, "minItems", "maxItems");
                if let Some(schema) = form.get("items") {
                    place.items().into_iter().for_each(|item| self.check(item, schema));
                }
            }
            DeValue::Integer(_) => range(place, form),
            DeValue::String(text) => {
                let listed =
                    fitting.iter().flat_map(|form| list(form, "enum").iter().chain(form.get("const")));
                let choices: Vec<_> = listed.filter_map(Value::as_str).collect();
                if !choices.is_empty() {
                    place.among(place.name, text, &choices);
                }
            }
            _ => {}
        }
    }

    fn table(&mut self, place: Place, form: &'s Value) {
        let Some(properties) = form.get("properties").and_then(Value::as_object) else {
            self.count(place, place.entries().count(), form, "minProperties", "maxProperties");
            if let Some(schema) = form.get("additionalProperties") {
                place.entries().for_each(|entry| self.check(entry, schema));
            }
            return;
        };
        let keys: Vec<_> = properties.keys().map(String::as_str).collect();
        for entry in place.entries() {
            entry.at_name().among("key", entry.name, &keys);
            if let Some(schema) = properties.get(entry.name) {
                self.check(entry, schema);
            }
        }
        for key in list(form, "required").iter().filter_map(Value::as_str) {
            if !place.entries().any(|entry| entry.name == key) {
                let about = properties.get(key).and_then(|schema| schema.get("description")?.as_str());
                place.wrong(&format!("`{key}` is missing. {}", about.unwrap_or_default()));
            }
        }
    }

    fn count(&mut self, place: Place, count: usize, form: &Value, min: &str, max: &str) {
        let bound = |key| form.get(key).and_then(Value::as_u64);
        let (min, max, count) = (bound(min).unwrap_or(0), bound(max).unwrap_or(MAX_ENTRIES), count as u64);
        let name = place.name;
        if count > max {
            self.within_limits = false;
            place.wrong(&format!("`{name}` has {count} entries, and the limit is {max}"));
        } else if count < min {
            place.wrong(&format!("`{name}` needs at least {min}, and has {count}"));
        }
    }

    /// The plain schemas that `schema` allows, through references and alternatives.
    fn forms(&self, schema: &'s Value) -> Vec<&'s Value> {
        let pointer = schema.get("$ref").and_then(|target| target.as_str()?.strip_prefix('#'));
        let inner: Vec<_> = ["allOf", "anyOf", "oneOf"]
            .into_iter()
            .flat_map(|key| list(schema, key))
            .chain(pointer.and_then(|pointer| self.root.pointer(pointer)))
            .collect();
        if inner.is_empty() {
            vec![schema]
        } else {
            inner.into_iter().flat_map(|one| self.forms(one)).collect()
        }
    }
}

fn range(place: Place, form: &Value) {
    let bound = |key| form.get(key).and_then(Value::as_i64);
    let (min, max) =
        (bound("minimum").unwrap_or(i32::MIN.into()), bound("maximum").unwrap_or(i32::MAX.into()));
    if !place.number().is_some_and(|number| (min..=max).contains(&number)) {
        place.wrong(&format!("`{}` must be from {min} to {max}", place.name));
    }
}

fn list<'s>(schema: &'s Value, key: &str) -> &'s [Value] {
    schema.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// An optional value lists its own type first, then `null`.
fn type_of(form: &Value) -> &str {
    list(form, "type").first().or(form.get("type")).and_then(Value::as_str).unwrap_or_default()
}

fn json_type(value: &DeValue) -> &'static str {
    if value.is_table() { "object" } else { value.type_str() }
}

fn in_words(json_type: &str) -> Option<&'static str> {
    match json_type {
        "string" => Some("text in quotes"),
        "integer" => Some("a whole number"),
        "boolean" => Some("true or false"),
        "array" => Some("a list"),
        "object" => Some("a table"),
        _ => None,
    }
}
