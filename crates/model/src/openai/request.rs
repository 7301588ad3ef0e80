use serde_json::{Value, json};
use wire::tool::Tool;

use crate::driver::Prompt;
use crate::message::{frozen, request_body};
use crate::schema::{Strict, strict};

/// The first try, and the one after that was cut off. Small models refuse more.
pub(crate) const OUTPUT_LIMITS: (u32, u32) = (8_192, 16_384);

pub(crate) fn body(prompt: &Prompt) -> String {
    let (model, opening) = (prompt.model, &prompt.conversation.opening);
    let mut messages = vec![frozen(&json!({ "role": "system", "content": opening.system }))];
    for round in prompt.conversation.rounds(prompt.paused) {
        for (id, result) in &round.results {
            messages.push(frozen(&json!({ "role": "tool", "tool_call_id": id, "content": result.content })));
        }
        if !round.texts.is_empty() {
            messages.push(frozen(&json!({ "role": "user", "content": round.texts.join("\n\n") })));
        }
        messages.extend_from_slice(round.replies);
    }
    // OpenAI's reasoning models refuse the older name, and other servers know only that one.
    let is_openai = model.endpoint.host_str() == Some("api.openai.com");
    let limit = if is_openai { "max_completion_tokens" } else { "max_tokens" };
    let mut fields = json!({
        "model": model.name,
        limit: prompt.max_tokens,
        "stream": true,
        "stream_options": { "include_usage": true },
        "tools": opening.tools.iter().map(|tool| function(tool, prompt.lax)).collect::<Value>(),
        "tool_choice": "auto",
    });
    // Only when set, because a model that does not reason refuses it.
    if let Some((fields, effort)) = fields.as_object_mut().zip(model.effort.as_deref()) {
        fields.insert("reasoning_effort".into(), effort.into());
    }
    request_body(&fields, &messages)
}

/// OpenAI's strict mode has no optional parameters, so a tool with any goes without it.
fn function(tool: &Tool, lax: bool) -> Value {
    let Strict { schema, cost } = strict(&tool.input_schema);
    json!({ "type": "function", "function": {
        "name": tool.name,
        "description": tool.description,
        "parameters": schema,
        "strict": !lax && cost.optionals == 0,
    } })
}
