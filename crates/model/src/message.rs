//! One complete response, in terms that both APIs share.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use turn::Call;

/// Well under what a JSON reader accepts once the arguments sit inside a stored turn.
const MAX_ARGUMENT_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub struct Message {
    pub(crate) thoughts: Vec<String>,
    pub(crate) texts: Vec<String>,
    pub(crate) calls: Vec<Call>,
    pub(crate) call_ids: Vec<String>,
    /// The assistant message to pass back. Anthropic refuses an empty one, so that is left out.
    pub(crate) echo: Option<Box<RawValue>>,
    pub(crate) ending: Ending,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    #[default]
    Complete,
    Calling,
    Paused,
    OutputLimit,
    ContextFull,
    /// With whatever explanation the provider gave.
    Refused(String),
    OffSchema,
    Unknown(String),
}

impl Message {
    /// A response of which nothing may be used.
    pub(crate) fn discarded(ending: Ending) -> Self {
        Self { ending, ..Self::default() }
    }

    /// Adds a call, and returns its arguments as they are to be passed back. Broken ones reach the
    /// room as null, so that its refusal lets the model correct itself, and the provider as `{}`,
    /// since it would refuse the whole history otherwise.
    pub(crate) fn add_call<'a>(&mut self, id: String, name: String, arguments: &'a str) -> &'a str {
        let arguments = if arguments.trim().is_empty() { "{}" } else { arguments };
        let input = serde_json::from_str(arguments)
            .ok()
            .filter(|input: &Value| input.is_object() && depth(input) <= MAX_ARGUMENT_DEPTH);
        let echo = if input.is_some() { arguments } else { "{}" };
        self.call_ids.push(id);
        self.calls.push(Call { name, input: input.unwrap_or_default() });
        echo
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// JSON that is never parsed again, so its bytes stay the same in every later request.
pub(crate) fn frozen(value: &impl Serialize) -> Box<RawValue> {
    // Strings, numbers and JSON values always serialise.
    to_raw_value(value).unwrap_or_default()
}

/// A request body: `fields`, and the history as it was frozen.
pub(crate) fn request_body(fields: &Value, messages: &[Box<RawValue>]) -> String {
    #[derive(Serialize)]
    struct Body<'a> {
        #[serde(flatten)]
        fields: &'a Value,
        messages: &'a [Box<RawValue>],
    }
    Box::<str>::from(frozen(&Body { fields, messages })).into()
}

/// A string field, or nothing. Streams leave fields out, or send null, as they please.
pub(crate) fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub(crate) fn count(value: &Value, pointer: &str) -> Option<u32> {
    value.pointer(pointer)?.as_u64().map(|count| count.try_into().unwrap_or(u32::MAX))
}
