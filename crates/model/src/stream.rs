//! From the bytes of one response to previews and a message.

use serde_json::Value;
use sse_core::{SseDecoder, SseEvent};
use turn::{Line, Usage};

use crate::{Api, Message, Model, Trouble, anthropic, openai};

/// Each token comes in an event of a few hundred bytes.
const MAX_STREAM_BYTES: usize = 32 * 1024 * 1024;
const MAX_CONTENT_BYTES: usize = 512 * 1024;
pub(crate) const MAX_BLOCKS: usize = 256;
pub(crate) const MAX_CALLS: usize = 32;

/// What an API's events have added up to, besides the message itself.
#[derive(Default)]
pub(crate) struct Progress {
    pub usage: Usage,
    pub previews: Vec<Line>,
    /// The API's last event has come.
    pub closed: bool,
    content_bytes: usize,
}

impl Progress {
    /// Accounts for bytes that are about to be kept.
    pub fn keep(&mut self, bytes: usize) -> Result<(), Trouble> {
        self.content_bytes += bytes;
        if self.content_bytes > MAX_CONTENT_BYTES { Err(Trouble::Oversized) } else { Ok(()) }
    }

    pub fn append(&mut self, to: &mut String, more: &str) -> Result<(), Trouble> {
        self.keep(more.len()).map(|()| to.push_str(more))
    }

    pub fn think(&mut self, to: &mut String, more: &str) -> Result<(), Trouble> {
        self.append(to, more)?;
        self.previews.extend((!more.is_empty()).then(|| Line::Thinking { text: more.into() }));
        Ok(())
    }

    pub fn say(&mut self, to: &mut String, more: &str) -> Result<(), Trouble> {
        self.append(to, more)?;
        self.previews.extend((!more.is_empty()).then(|| Line::Text { text: more.into() }));
        Ok(())
    }
}

enum Draft {
    Anthropic(anthropic::Draft),
    OpenAi(openai::Draft),
}

/// Reads one response in chunks cut anywhere.
pub struct Assembler {
    /// Holds at most 512 KiB of one event.
    decoder: SseDecoder,
    draft: Draft,
    progress: Progress,
    bytes: usize,
    trouble: Option<Trouble>,
}

impl Assembler {
    pub fn new(model: &Model, turn: u32) -> Self {
        let draft = match model.api {
            Api::Anthropic => Draft::Anthropic(anthropic::Draft::default()),
            Api::OpenAi => Draft::OpenAi(openai::Draft::new(model, turn)),
        };
        Self { decoder: SseDecoder::new(), draft, progress: Progress::default(), bytes: 0, trouble: None }
    }

    /// The previews that `chunk` completes.
    pub fn push(&mut self, chunk: &[u8]) -> Vec<Line> {
        if let Err(trouble) = self.read(chunk) {
            self.fail(trouble);
        }
        std::mem::take(&mut self.progress.previews)
    }

    /// Records why no more bytes will come. The first trouble is the one that counts.
    pub fn fail(&mut self, trouble: Trouble) {
        self.trouble.get_or_insert(trouble);
    }

    /// Whether more bytes could change nothing.
    pub fn is_over(&self) -> bool {
        self.progress.closed || self.trouble.is_some()
    }

    /// The tokens that this response was billed for, as far as it said, and its message.
    pub fn finish(self) -> (Usage, Result<Message, Trouble>) {
        let message = match (self.trouble, self.draft) {
            (Some(trouble), _) => Err(trouble),
            (None, Draft::Anthropic(_)) if !self.progress.closed => Err(Trouble::Cut),
            (None, Draft::Anthropic(draft)) => draft.finish(),
            (None, Draft::OpenAi(draft)) => draft.finish(),
        };
        (self.progress.usage, message)
    }

    fn read(&mut self, chunk: &[u8]) -> Result<(), Trouble> {
        let allowed = MAX_STREAM_BYTES.saturating_sub(self.bytes);
        let (mut unread, excess) = chunk.split_at(chunk.len().min(allowed));
        self.bytes += unread.len();
        while !self.is_over() {
            match self.decoder.next(&mut unread) {
                Some(Ok(SseEvent::Message(event))) => self.apply(&event.data)?,
                Some(Ok(SseEvent::Retry(_))) => {}
                None if excess.is_empty() => break,
                Some(Err(_)) | None => return Err(Trouble::Oversized),
            }
        }
        Ok(())
    }

    fn apply(&mut self, data: &str) -> Result<(), Trouble> {
        if data == "[DONE]" && matches!(self.draft, Draft::OpenAi(_)) {
            self.progress.closed = true;
            return Ok(());
        }
        let event: Value = serde_json::from_str(data).map_err(|_| Trouble::Garbled)?;
        if event.get("error").is_some_and(|error| !error.is_null()) {
            return Err(Trouble::from_event(&event));
        }
        match &mut self.draft {
            Draft::Anthropic(draft) => draft.apply(&event, &mut self.progress),
            Draft::OpenAi(draft) => draft.apply(&event, &mut self.progress),
        }
    }
}
