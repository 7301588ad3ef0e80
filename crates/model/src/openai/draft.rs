use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use turn::Usage;

use crate::conversation::is_blank;
use crate::message::{Ending, count, frozen, text};
use crate::stream::{MAX_CALLS, Progress};
use crate::{Message, Model, Trouble};

/// A message while its chunks arrive.
#[derive(Default)]
pub(crate) struct Draft {
    turn: u32,
    reasoning: String,
    /// Servers read reasoning back under the name that they send it by.
    reasoning_field: Option<&'static str>,
    content: String,
    refusal: String,
    calls: BTreeMap<u32, CallDraft>,
    finish_reason: String,
}

#[derive(Default)]
struct CallDraft {
    id: String,
    name: String,
    arguments: String,
}

impl Draft {
    pub fn new(model: &Model, turn: u32) -> Self {
        // Workers AI sends either name and reads only this one.
        let is_workers_ai = model.endpoint.host_str() == Some("api.cloudflare.com");
        Self { turn, reasoning_field: is_workers_ai.then_some("reasoning"), ..Self::default() }
    }

    pub fn apply(&mut self, chunk: &Value, progress: &mut Progress) -> Result<(), Trouble> {
        progress.usage = usage(chunk).unwrap_or(progress.usage);
        let reason = text(chunk, "/choices/0/finish_reason");
        if !reason.is_empty() {
            self.finish_reason = reason.into();
        }
        let Some(delta) = chunk.pointer("/choices/0/delta") else { return Ok(()) };
        let reasoning = ["reasoning_content", "reasoning"]
            .into_iter()
            .find_map(|field| Some((field, delta.get(field)?.as_str().filter(|more| !more.is_empty())?)));
        if let Some((field, more)) = reasoning {
            self.reasoning_field.get_or_insert(field);
            progress.think(&mut self.reasoning, more)?;
        }
        progress.say(&mut self.content, text(delta, "/content"))?;
        progress.append(&mut self.refusal, text(delta, "/refusal"))?;
        for part in delta.get("tool_calls").and_then(Value::as_array).into_iter().flatten() {
            let call = self.calls.entry(count(part, "/index").ok_or(Trouble::Garbled)?).or_default();
            for (field, place) in [(&mut call.id, "/id"), (&mut call.name, "/function/name")] {
                if field.is_empty() {
                    progress.append(field, text(part, place))?;
                }
            }
            progress.append(&mut call.arguments, text(part, "/function/arguments"))?;
            if self.calls.len() > MAX_CALLS {
                return Err(Trouble::Oversized);
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Message, Trouble> {
        let ending = match self.finish_reason.as_str() {
            "" => return Err(Trouble::Cut),
            reason if reason == "content_filter" || !self.refusal.is_empty() => Ending::Refused(self.refusal),
            // Local servers often say `stop` after a call.
            "stop" | "tool_calls" => return self.into_message(),
            "length" => Ending::OutputLimit,
            "model_length" => Ending::ContextFull,
            _ => Ending::Unknown(self.finish_reason),
        };
        Ok(Message::discarded(ending))
    }

    fn into_message(self) -> Result<Message, Trouble> {
        let mut message = Message::default();
        let mut calls = Vec::new();
        for (index, CallDraft { mut id, name, arguments }) in self.calls {
            if name.is_empty() {
                return Err(Trouble::Garbled);
            }
            if id.is_empty() || message.call_ids.contains(&id) {
                id = format!("call_{}_{index}", self.turn);
            }
            let arguments = message.add_call(id.clone(), name.clone(), &arguments);
            calls.push(
                json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } }),
            );
        }
        // Kept even when empty: many chat templates insist that user and assistant alternate.
        let mut echo = Map::new();
        echo.insert("role".into(), "assistant".into());
        echo.insert("content".into(), self.content.as_str().into());
        if !calls.is_empty() {
            message.ending = Ending::Calling;
            echo.insert("tool_calls".into(), calls.into());
        }
        if let Some(field) = self.reasoning_field.filter(|_| !is_blank(&self.reasoning)) {
            echo.insert(field.into(), self.reasoning.as_str().into());
            message.thoughts.push(self.reasoning);
        }
        message.texts.extend((!is_blank(&self.content)).then_some(self.content));
        message.echo = Some(frozen(&echo));
        Ok(message)
    }
}

/// Here the count of input includes what was read from the cache.
fn usage(chunk: &Value) -> Option<Usage> {
    let input = count(chunk, "/usage/prompt_tokens")?;
    let cached = count(chunk, "/usage/prompt_tokens_details/cached_tokens").unwrap_or(0).min(input);
    Some(Usage {
        input_tokens: input - cached,
        cache_write_tokens: 0,
        cache_read_tokens: cached,
        output_tokens: count(chunk, "/usage/completion_tokens").unwrap_or(0),
    })
}
