//! Alerts that a user saved to a file or pasted.

use std::fmt::Display;

use serde_json::Value;
use wire::Refusal;

use crate::Alert;

pub const MAX_FILE_BYTES: usize = 2_000_000;
pub const MAX_FILE_ALERTS: usize = 200;
/// Parsed, a tiny object takes some eighty times its size, so bytes alone do not bound memory.
const MAX_FILE_OBJECTS: usize = 30_000;

/// Reads one alert, a list reply, an array of alerts, or several of these in a row. The text is
/// UTF-8, or UTF-16 with a byte-order mark. On success there is at least one alert.
pub fn read_alerts(bytes: &[u8]) -> Result<Vec<Alert>, Refusal> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large(format!("The file is over {MAX_FILE_BYTES} bytes.")));
    }
    let Some(text) = wire::file_text(bytes).ok().filter(|text| !text.contains('\0')) else {
        let problem = "The file is neither UTF-8 nor UTF-16 with a byte-order mark";
        return Err(unreadable(problem, "Save it as UTF-8."));
    };
    if text.matches('{').count() > MAX_FILE_OBJECTS {
        return Err(too_large(format!("The file has over {MAX_FILE_OBJECTS} JSON objects.")));
    }
    // An alert copied from a chat or a ticket brings its Markdown fence along.
    let fenced = text.trim().strip_circumfix("```", "```");
    let text = fenced.map_or(&*text, |text| text.trim_start_matches("json"));
    let mut found = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter() {
        let document = document.map_err(|error| {
            unreadable(
                format!("The file is not valid JSON: {error}"),
                "Save the API's whole reply, without comments or other text around it.",
            )
        })?;
        gather(document, &mut found)?;
    }
    if found.is_empty() {
        return Err(unreadable(
            "The file holds no alert",
            "Save a reply of GET /v3.0/workbench/alerts that has one.",
        ));
    }
    let recovery = if text.contains("System.Object[]") || text.contains("\"@{") {
        "PowerShell cut the nested parts short: save it again with ConvertTo-Json -Depth 20."
    } else {
        "Use an alert as GET /v3.0/workbench/alerts returns it."
    };
    let read = |(json, number)| {
        serde_json::from_value(json).map_err(|error| unreadable(format!("Alert {number}: {error}"), recovery))
    };
    found.into_iter().zip(1..).map(read).collect()
}

fn gather(mut json: Value, found: &mut Vec<Value>) -> Result<(), Refusal> {
    if let Some(message) = json.pointer("/error/message").and_then(Value::as_str) {
        let problem = format!("The file holds an error from the API, not an alert: {message}");
        return Err(unreadable(problem, "Fetch the alert again."));
    }
    match json.get_mut("items").map(Value::take).unwrap_or(json) {
        Value::Array(items) => items.into_iter().try_for_each(|item| gather(item, found)),
        _ if found.len() == MAX_FILE_ALERTS => {
            Err(too_large(format!("The file has over {MAX_FILE_ALERTS} alerts.")))
        }
        alert => {
            found.push(alert);
            Ok(())
        }
    }
}

fn unreadable(problem: impl Display, recovery: &str) -> Refusal {
    Refusal { recovery: recovery.into(), ..Refusal::invalid(problem) }
}

fn too_large(message: String) -> Refusal {
    Refusal::new("too_large", message, "Split it into smaller files.")
}
