//! The turn under way, and everyone who has asked for it.

use std::cell::RefCell;

use edge::Outcome;
use futures_channel::mpsc::{UnboundedSender, unbounded};
use futures_util::StreamExt;
use futures_util::future::AbortHandle;
use turn::Line;
use worker::{Response, ResponseBuilder};

pub struct Flight {
    pub number: u32,
    pub abort: AbortHandle,
    listeners: RefCell<Vec<UnboundedSender<Vec<u8>>>>,
    /// The lines that still stand, for a caller who comes late.
    standing: RefCell<Vec<Line>>,
}

impl Flight {
    pub fn new(number: u32, abort: AbortHandle) -> Self {
        Self { number, abort, listeners: RefCell::default(), standing: RefCell::default() }
    }

    /// A reply that catches up, follows the turn, and closes when the flight is dropped.
    pub fn join(&self) -> Outcome<Response> {
        let (listener, lines) = unbounded();
        let missed = encode(&self.standing.borrow());
        if missed.is_empty() || listener.unbounded_send(missed).is_ok() {
            self.listeners.borrow_mut().push(listener);
        }
        Ok(ndjson()?.from_stream(lines.map(Ok::<_, worker::Error>))?)
    }

    pub fn send(&self, lines: Vec<Line>) {
        if lines.is_empty() {
            return;
        }
        let bytes = encode(&lines);
        self.listeners.borrow_mut().retain(|listener| listener.unbounded_send(bytes.clone()).is_ok());
        let mut standing = self.standing.borrow_mut();
        for line in lines {
            match (standing.last_mut(), line) {
                (Some(Line::Thinking { text }), Line::Thinking { text: more })
                | (Some(Line::Text { text }), Line::Text { text: more }) => text.push_str(&more),
                (_, Line::Void { .. }) => standing.clear(),
                (_, line) => standing.push(line),
            }
        }
    }
}

/// The reply for a turn that has already ended.
pub fn replay(last: &Line) -> Outcome<Response> {
    Ok(ndjson()?.fixed(last.encode()))
}

fn encode(lines: &[Line]) -> Vec<u8> {
    lines.iter().flat_map(Line::encode).collect()
}

fn ndjson() -> worker::Result<ResponseBuilder> {
    // A compressor would hold previews back.
    ResponseBuilder::new()
        .with_header("content-type", "application/x-ndjson")?
        .with_header("content-encoding", "identity")
}
