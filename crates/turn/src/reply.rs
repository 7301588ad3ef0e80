use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    pub analyst: Analyst,
}

/// Who takes the turns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Analyst {
    Model {
        name: String,
    },
    /// Fixed rules, not a model.
    RuleBased,
}

/// A reply is any number of previews and voids, then one `Turn` or one `Failure`, which replaces
/// the previews. Whatever a model wrote is passed on as it came, and is untrusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Line {
    /// A preview: more of the model's summarised thinking.
    Thinking {
        text: String,
    },
    /// A preview: more of what the model says.
    Text {
        text: String,
    },
    /// The previews so far are withdrawn, and the model is asked again after the wait.
    Void {
        reason: String,
        wait_ms: u64,
    },
    Turn(Turn),
    Failure(Failure),
}

impl Line {
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Turn(_) | Self::Failure(_))
    }

    /// The line as it is sent, with its newline.
    pub fn encode(&self) -> Vec<u8> {
        // Strings, numbers and JSON values always serialise.
        let mut bytes = serde_json::to_vec(self).unwrap_or_default();
        bytes.push(b'\n');
        bytes
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub number: u32,
    pub thoughts: Vec<String>,
    pub text: String,
    pub calls: Vec<Call>,
    pub stop: Stop,
    pub usage: Usage,
    pub analyst: Analyst,
}

/// Unchecked: the tool may not exist, and `input` may not fit its schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    /// Null when the model's arguments were not a JSON object.
    pub input: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// At least one call waits for its result.
    ToolUse,
    /// No calls. The conversation goes on only with a nudge.
    EndTurn,
}

impl Stop {
    pub fn after(calls: &[Call]) -> Self {
        if calls.is_empty() { Self::EndTurn } else { Self::ToolUse }
    }
}

/// Tokens of the whole conversation so far as the provider reported them, voided attempts included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Input that was neither read from the cache nor written to it.
    pub input_tokens: u32,
    pub cache_write_tokens: u32,
    pub cache_read_tokens: u32,
    pub output_tokens: u32,
}

impl Usage {
    pub fn total(self) -> u64 {
        [self.input_tokens, self.cache_write_tokens, self.cache_read_tokens, self.output_tokens]
            .into_iter()
            .map(u64::from)
            .sum()
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_add(other.cache_write_tokens),
            cache_read_tokens: self.cache_read_tokens.saturating_add(other.cache_read_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub code: FailureCode,
    /// Plain sentences for a person. May quote the provider.
    pub reason: String,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureCode {
    /// No model where one is needed, wrong settings, or settings that changed along the way.
    NotConfigured,
    TurnCap,
    TokenCap,
    TimeCap,
    /// The model's context, its output limit or a size limit of ours was reached.
    TooLong,
    /// The model or its safety classifier declined.
    Refused,
    /// The provider turned the request down, and would again: a wrong key, a spend cap.
    Rejected,
    /// Every attempt failed.
    Unavailable,
    /// The conversation was deleted during the turn.
    Deleted,
}
