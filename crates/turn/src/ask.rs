use serde::{Deserialize, Serialize};
use wire::tool::Tool;

pub const MAX_ASK_BYTES: usize = 512 * 1024;

/// Where to ask for a turn, through the service binding.
pub fn url(conversation: &str, turn: u32) -> String {
    format!("https://agent/conversations/{conversation}/turns/{turn}")
}

pub fn is_conversation_id(id: &str) -> bool {
    (1..=100).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))
}

/// The input of one turn: an opening for turn 0, then results, a nudge or both.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ask {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
    /// One for each call of the last turn, in the same order.
    pub results: Vec<ToolResult>,
    /// Said to the model as the user, after the results. Needed when the last turn made no call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nudge: Option<String>,
}

/// Fixed for the whole conversation: the provider caches it and binds thinking to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opening {
    pub purpose: Purpose,
    pub system: String,
    pub tools: Vec<Tool>,
    /// The first user message.
    pub message: String,
    #[serde(default)]
    pub caps: Caps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// With no model configured, the rule-based analyst takes these.
    Triage,
    /// A responder or a coach. Needs a model.
    Drill,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Caps {
    pub turns: u32,
    /// Input and output, cached or not. Checked before each request, so the last one can pass it.
    pub tokens: u64,
    /// Time spent waiting for the model, retries included. Time between turns is free.
    pub seconds: u32,
    /// The conversation is erased this long after its last turn.
    pub idle_seconds: u32,
}

impl Caps {
    pub const MAX: Self = Self { turns: 500, tokens: 50_000_000, seconds: 7_200, idle_seconds: 7 * 86_400 };
}

impl Default for Caps {
    fn default() -> Self {
        Self { turns: 24, tokens: 500_000, seconds: 600, idle_seconds: 86_400 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ToolResult {
    /// The tool's result, `{ok, stateVersion, data | error}`, as JSON text.
    pub content: String,
    #[serde(default)]
    pub is_error: bool,
}
