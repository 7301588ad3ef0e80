//! JSON-RPC messages and their HTTP framing. They are structs so that their keys keep one order.

use serde::Serialize;
use serde_json::{Value, json};

use crate::revision::{Era, STATELESS};

/// What to send back over HTTP.
#[derive(Debug, PartialEq)]
pub struct Reply {
    pub status: u16,
    /// `None` when there is no body.
    pub content_type: Option<&'static str>,
    pub body: String,
}

impl Reply {
    pub(crate) fn accepted() -> Self {
        Self { status: 202, content_type: None, body: String::new() }
    }

    pub(crate) fn json(message: &Message) -> Self {
        Self { status: message.status(), content_type: Some("application/json"), body: one_line(message) }
    }

    pub(crate) fn batch(messages: &[Message]) -> Self {
        Self { status: 200, content_type: Some("application/json"), body: one_line(&messages) }
    }

    pub(crate) fn event(message: &Message) -> Self {
        let body = format!("event: message\ndata: {}\n\n", one_line(message));
        Self { status: 200, content_type: Some("text/event-stream"), body }
    }
}

/// JSON allows three characters in a string that Python's `splitlines` takes for line breaks.
fn one_line(message: &impl Serialize) -> String {
    let text = serde_json::to_string(message).unwrap_or_default();
    text.replace('\u{85}', "\\u0085").replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    content: [Text; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    structured_content: Option<Value>,
    is_error: bool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "text")]
struct Text {
    text: String,
}

impl ToolResult {
    pub fn text(text: String) -> Self {
        Self { content: [Text { text }], structured_content: None, is_error: false }
    }

    /// An object, and the same JSON as text for clients that read only that.
    pub fn data(object: Value) -> Self {
        let text = object.to_string();
        Self { structured_content: Some(object), ..Self::text(text) }
    }

    /// Text only: some clients check structured content against a schema and hide the refusal.
    pub fn error(text: String) -> Self {
        Self { is_error: true, ..Self::text(text) }
    }
}

#[derive(Serialize)]
pub struct Message {
    jsonrpc: &'static str,
    id: Option<Value>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Result(Success),
    Error(Failure),
}

impl Message {
    pub fn new(id: Option<Value>, outcome: Result<Success, Failure>) -> Self {
        Self { jsonrpc: "2.0", id, outcome: outcome.map_or_else(Outcome::Error, Outcome::Result) }
    }

    pub fn status(&self) -> u16 {
        match &self.outcome {
            Outcome::Result(_) => 200,
            Outcome::Error(failure) => failure.status,
        }
    }
}

impl From<Failure> for Message {
    fn from(failure: Failure) -> Self {
        Self::new(None, Err(failure))
    }
}

#[derive(Serialize)]
pub struct Success {
    #[serde(flatten)]
    pub call: Option<ToolResult>,
    #[serde(flatten)]
    pub fields: Value,
}

#[derive(Serialize)]
pub struct Failure {
    #[serde(skip)]
    status: u16,
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Value>,
}

impl Failure {
    fn new(status: u16, code: i32, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), data: None }
    }

    pub fn unparseable(error: &serde_json::Error) -> Self {
        Self::new(400, -32700, format!("The body is not JSON: {error}."))
    }

    pub fn invalid_request(message: impl Into<String>) -> Self {
        Self::new(400, -32600, message)
    }

    pub fn no_such_method(method: &str, era: Era) -> Self {
        let status = if era == Era::Stateless { 404 } else { 200 };
        Self::new(status, -32601, format!("Method not found: {}", quoted(method)))
    }

    pub fn invalid_params(message: impl Into<String>) -> Self {
        Self::new(200, -32602, message)
    }

    pub fn missing_meta(message: String) -> Self {
        Self::new(400, -32602, message)
    }

    pub fn header_mismatch(header: &str) -> Self {
        Self::new(400, -32020, format!("The {header} header is missing or differs from the body."))
    }

    pub fn unknown_version(requested: &str) -> Self {
        let data = json!({ "supported": [STATELESS], "requested": quoted(requested) });
        Self { data: Some(data), ..Self::new(400, -32022, "Unsupported protocol version.") }
    }
}

/// The caller's own words, fit to repeat.
pub fn quoted(text: &str) -> String {
    wire::clip(&wire::plain(text), 80)
}
