//! A run's trace as server-sent events, and previews for those and for the sockets.
//!
//! An event's id is its place in the trace. Previews have none, since they are never stored.

use edge::Outcome;
use engine::api::{Preview, PreviewKind, ServerFrame};
use futures_channel::mpsc::{self, UnboundedSender};
use futures_util::StreamExt;
use serde_json::{Value, json};
use wire::Refusal;
use worker::Response;

use crate::room::{Holder, Host, Live};

const MAX_LISTENERS: usize = 50;

pub struct Listener {
    sender: UnboundedSender<String>,
    holder: Holder,
    /// The id of the last event that it has.
    seen: usize,
}

impl Host {
    /// The stream ends once the run is over and all of the trace has gone out.
    pub(super) fn listen(&self, live: &Live, holder: &Holder, last_id: Option<usize>) -> Outcome<Response> {
        if last_id.is_some_and(|id| live.room.triage().is_ok_and(|triage| id > triage.trace.len())) {
            return Err(Refusal::invalid("Last-Event-ID must be the id of an event of this run").into());
        }
        let (sender, receiver) = mpsc::unbounded();
        let mut listener = Listener { sender, holder: holder.clone(), seen: last_id.unwrap_or_default() };
        if listener.send(": open\n\n".into()) && listener.catch_up(live) {
            let previews = self.previews_so_far(live);
            // Only a client that was here before has previews to drop.
            for preview in previews.iter().skip(usize::from(last_id.is_none())) {
                listener.send(preview_event(preview));
            }
            let mut listeners = self.driver.listeners.borrow_mut();
            if listeners.len() >= MAX_LISTENERS {
                // The oldest may be a ghost, and one that is not can resume.
                listeners.remove(0);
            }
            listeners.push(listener);
        }
        Ok(Response::builder()
            .with_header("content-type", "text/event-stream; charset=utf-8")?
            .with_header("cache-control", "no-store, no-transform")?
            .from_stream(receiver.map(Ok::<_, worker::Error>))?)
    }

    pub fn publish_trace(&self, live: &Live) {
        self.driver.listeners.borrow_mut().retain_mut(|listener| listener.catch_up(live));
    }

    /// Keeps proxies from closing a stream while the model is silent.
    pub fn ping_listeners(&self) {
        self.tell_listeners(":\n\n");
    }

    pub fn drop_listeners(&self, doomed: impl Fn(&Holder) -> bool) {
        self.driver.listeners.borrow_mut().retain(|listener| !doomed(&listener.holder));
    }

    /// For a client that has just connected: a void, then the turn under way.
    pub fn previews_so_far(&self, live: &Live) -> Vec<Preview> {
        let Some((seat, model)) = live.room.running_model() else { return Vec::new() };
        let void = Preview { seat, turn: model.turns, kind: PreviewKind::Void, text: String::new() };
        [void].into_iter().chain(self.driver.previews.borrow().iter().cloned()).collect()
    }

    pub(super) fn preview(&self, preview: Preview) {
        self.tell_listeners(&preview_event(&preview));
        self.broadcast(&json!(ServerFrame::Preview(preview.clone())).to_string());
        let mut previews = self.driver.previews.borrow_mut();
        match previews.last_mut() {
            _ if preview.kind == PreviewKind::Void => previews.clear(),
            Some(last) if last.kind == preview.kind => last.text.push_str(&preview.text),
            _ => previews.push(preview),
        }
    }

    fn tell_listeners(&self, text: &str) {
        self.driver.listeners.borrow_mut().retain(|listener| listener.send(text.to_owned()));
    }
}

impl Listener {
    fn send(&self, text: String) -> bool {
        self.sender.unbounded_send(text).is_ok()
    }

    /// Says whether there is more to come.
    fn catch_up(&mut self, live: &Live) -> bool {
        while let Some((name, data)) = live.room.trace_event(self.seen + 1) {
            self.seen += 1;
            self.send(format!("id: {}\n{}", self.seen, event(name, &data)));
        }
        !self.sender.is_closed() && !live.room.is_concluded()
    }
}

fn preview_event(Preview { turn, kind, text, .. }: &Preview) -> String {
    event(json!(kind).as_str().unwrap_or_default(), &json!({ "turn": turn, "text": text }))
}

/// JSON has no line break, so no text can start an event of its own.
fn event(name: &str, data: &Value) -> String {
    format!("event: {name}\ndata: {data}\n\n")
}
