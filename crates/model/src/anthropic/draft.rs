use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use turn::Usage;

use crate::conversation::is_blank;
use crate::message::{Ending, count, frozen, text};
use crate::stream::{MAX_BLOCKS, MAX_CALLS, Progress};
use crate::{Message, Trouble};

/// A message while its events arrive.
#[derive(Default)]
pub(crate) struct Draft {
    blocks: Vec<Block>,
    ending: Option<Ending>,
}

struct Block {
    kind: String,
    /// As the block began. Fields and kinds that are new to us go back as they came.
    fields: Map<String, Value>,
    /// Its text, its thinking or the JSON of its arguments.
    body: String,
    open: bool,
}

impl Draft {
    pub fn apply(&mut self, event: &Value, progress: &mut Progress) -> Result<(), Trouble> {
        match text(event, "/type") {
            "message_start" => read_usage(event.pointer("/message/usage"), &mut progress.usage),
            "content_block_start" => self.start_block(event, progress)?,
            "content_block_delta" => self.open_block(event)?.extend(event, progress)?,
            "content_block_stop" => self.open_block(event)?.open = false,
            "message_delta" => {
                read_usage(event.get("usage"), &mut progress.usage);
                self.ending = ending(event).or(self.ending.take());
            }
            "message_stop" => progress.closed = true,
            _ => {}
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Message, Trouble> {
        let ending = self.ending.ok_or(Trouble::Garbled)?;
        if !matches!(ending, Ending::Complete | Ending::Paused | Ending::Calling) {
            return Ok(Message::discarded(ending));
        }
        let mut message = Message { ending, ..Message::default() };
        let mut content = Vec::new();
        for block in self.blocks {
            content.extend(block.add_to(&mut message)?);
        }
        if message.calls.len() > MAX_CALLS {
            return Err(Trouble::Oversized);
        }
        // Calls may run only after `tool_use`, yet the API takes no history with a call unanswered.
        if !message.calls.is_empty() && message.ending != Ending::Calling {
            return Err(Trouble::Garbled);
        }
        message.echo = (!content.is_empty()).then(|| frozen(&Assistant { role: "assistant", content }));
        Ok(message)
    }

    fn start_block(&mut self, event: &Value, progress: &mut Progress) -> Result<(), Trouble> {
        let start = event.get("content_block").ok_or(Trouble::Garbled)?;
        let fields = start.as_object().ok_or(Trouble::Garbled)?.clone();
        if count(event, "/index") != Some(self.blocks.len() as u32) {
            return Err(Trouble::Garbled);
        }
        if self.blocks.len() == MAX_BLOCKS {
            return Err(Trouble::Oversized);
        }
        progress.keep(start.to_string().len())?;
        let mut block = Block { kind: text(start, "/type").into(), fields, body: String::new(), open: true };
        match block.kind.as_str() {
            "text" => progress.say(&mut block.body, text(start, "/text"))?,
            "thinking" => progress.think(&mut block.body, text(start, "/thinking"))?,
            _ => {}
        }
        self.blocks.push(block);
        Ok(())
    }

    fn open_block(&mut self, event: &Value) -> Result<&mut Block, Trouble> {
        let index = count(event, "/index").ok_or(Trouble::Garbled)?;
        self.blocks.get_mut(index as usize).filter(|block| block.open).ok_or(Trouble::Garbled)
    }
}

impl Block {
    fn extend(&mut self, event: &Value, progress: &mut Progress) -> Result<(), Trouble> {
        match (self.kind.as_str(), text(event, "/delta/type")) {
            ("text", "text_delta") => progress.say(&mut self.body, text(event, "/delta/text")),
            ("thinking", "thinking_delta") => progress.think(&mut self.body, text(event, "/delta/thinking")),
            ("tool_use", "input_json_delta") => {
                progress.append(&mut self.body, text(event, "/delta/partial_json"))
            }
            ("thinking", "signature_delta") => {
                let signature = text(event, "/delta/signature");
                progress.keep(signature.len())?;
                self.fields.insert("signature".into(), signature.into());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Returns the block as it is to be passed back.
    fn add_to(self, message: &mut Message) -> Result<Option<Box<RawValue>>, Trouble> {
        let Self { kind, mut fields, body, open: false } = self else { return Err(Trouble::Garbled) };
        match kind.as_str() {
            // The API sends blank text blocks but refuses to take them back.
            "text" if is_blank(&body) => return Ok(None),
            "text" => {
                fields.insert(kind, body.as_str().into());
                message.texts.push(body);
            }
            "thinking" => {
                fields.insert(kind, body.as_str().into());
                message.thoughts.extend((!is_blank(&body)).then_some(body));
            }
            "tool_use" => {
                let whole = fields.remove("input").filter(|_| body.is_empty()).map(|input| input.to_string());
                let field = |name| fields.get(name).and_then(Value::as_str).map(str::to_owned);
                let (id, name) = field("id").zip(field("name")).ok_or(Trouble::Garbled)?;
                let arguments = message.add_call(id, name, whole.as_deref().unwrap_or(&body));
                let input = serde_json::from_str(arguments).map_err(|_| Trouble::Garbled)?;
                return Ok(Some(frozen(&ToolUse { fields, input })));
            }
            _ => {}
        }
        Ok(Some(frozen(&fields)))
    }
}

#[derive(Serialize)]
struct Assistant {
    role: &'static str,
    content: Vec<Box<RawValue>>,
}

#[derive(Serialize)]
struct ToolUse<'a> {
    #[serde(flatten)]
    fields: Map<String, Value>,
    /// In the model's own key order and spelling.
    input: &'a RawValue,
}

fn ending(event: &Value) -> Option<Ending> {
    Some(match event.pointer("/delta/stop_reason")?.as_str()? {
        "tool_use" => Ending::Calling,
        "end_turn" | "stop_sequence" => Ending::Complete,
        "pause_turn" => Ending::Paused,
        "max_tokens" => Ending::OutputLimit,
        "model_context_window_exceeded" => Ending::ContextFull,
        "schema_enforcement_failed" => Ending::OffSchema,
        "refusal" => {
            let details = ["/delta/stop_details/category", "/delta/stop_details/explanation"];
            let given: Vec<_> = details.iter().map(|at| text(event, at)).filter(|t| !t.is_empty()).collect();
            Ending::Refused(given.join(": "))
        }
        other => Ending::Unknown(other.into()),
    })
}

/// Counts are cumulative, and a null one is unchanged.
fn read_usage(reported: Option<&Value>, usage: &mut Usage) {
    for (field, tokens) in [
        ("/input_tokens", &mut usage.input_tokens),
        ("/cache_creation_input_tokens", &mut usage.cache_write_tokens),
        ("/cache_read_input_tokens", &mut usage.cache_read_tokens),
        ("/output_tokens", &mut usage.output_tokens),
    ] {
        *tokens = reported.and_then(|reported| count(reported, field)).unwrap_or(*tokens);
    }
}
