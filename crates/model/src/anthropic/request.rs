use serde_json::{Value, json};
use wire::tool::Tool;

use crate::conversation::Round;
use crate::driver::Prompt;
use crate::message::{frozen, request_body};
use crate::schema::{Cost, Strict, strict};

pub(crate) const VERSION: &str = "2026-10-21";
/// The first try, and the one after that was cut off. Thinking counts against them.
pub(crate) const OUTPUT_LIMITS: (u32, u32) = (16_000, 64_000);

// The API refuses a request whose strict tools together pass any of these.
const MAX_STRICT_TOOLS: usize = 20;
const MAX_STRICT_OPTIONALS: usize = 24;
const MAX_STRICT_UNIONS: usize = 16;

/// One shape for Opus 4.8 and later: no sampling parameters, and no forced tool.
pub(crate) fn body(prompt: &Prompt) -> String {
    let opening = &prompt.conversation.opening;
    let mut messages = Vec::new();
    for round in prompt.conversation.rounds(prompt.paused) {
        messages.push(frozen(&user_message(&round)));
        messages.extend_from_slice(round.replies);
    }
    let fields = json!({
        "model": prompt.model.name,
        "max_tokens": prompt.max_tokens,
        "stream": true,
        "thinking": { "type": "adaptive", "display": "summarized" },
        // Stated, because the default differs between models.
        "output_config": { "effort": prompt.model.effort.as_deref().unwrap_or("high") },
        "tools": tools(&opening.tools, prompt.lax),
        "tool_choice": { "type": "auto" },
        // This mark caches the tools and system prompt across conversations, the next the history.
        "system": [{ "type": "text", "text": opening.system, "cache_control": { "type": "ephemeral" } }],
        "cache_control": { "type": "ephemeral" },
    });
    request_body(&fields, &messages)
}

fn user_message(round: &Round) -> Value {
    let results = round.results.iter().map(|(id, result)| {
        json!({
            "type": "tool_result",
            "tool_use_id": id,
            "content": result.content,
            "is_error": result.is_error,
        })
    });
    let texts = round.texts.iter().map(|text| json!({ "type": "text", "text": text }));
    json!({ "role": "user", "content": results.chain(texts).collect::<Value>() })
}

/// Every schema is closed, and each tool is strict if the request's allowance still has room for it.
fn tools(tools: &[Tool], lax: bool) -> Value {
    let (mut count, mut spent) = (0, Cost::default());
    let define = |tool: &Tool| {
        let Strict { schema, cost } = strict(&tool.input_schema);
        let total = Cost { optionals: spent.optionals + cost.optionals, unions: spent.unions + cost.unions };
        let fits = !lax
            && count < MAX_STRICT_TOOLS
            && total.optionals <= MAX_STRICT_OPTIONALS
            && total.unions <= MAX_STRICT_UNIONS;
        if fits {
            (count, spent) = (count + 1, total);
        }
        json!({ "name": tool.name, "description": tool.description, "input_schema": schema, "strict": fits })
    };
    tools.iter().map(define).collect()
}
