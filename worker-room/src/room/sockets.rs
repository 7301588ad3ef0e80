//! What is said on a room's sockets. One hears nothing until its first frame has shown a token.

use std::rc::Rc;

use edge::Outcome;
use engine::api::{ClientFrame, ServerFrame};
use serde_json::{Value, json};
use wire::Refusal;
use worker::{Request, Response, WebSocket};

use super::MAX_MESSAGE_BYTES;
use super::access::{Holder, Role, unauthorized};
use super::host::{Host, Live};
use super::peers::{Attachment, CROWDED, GONE, Peer, REVOKED};

const MAX_UNBOUND: usize = 300;
const MAX_PER_SEAT: usize = 8;
const MAX_SPECTATORS: usize = 500;
/// A client further behind gets a fresh view.
const MAX_CATCH_UP: u32 = 200;
const MAX_ID_LENGTH: usize = 128;

impl Host {
    pub(super) fn accept(&self, request: &Request) -> Outcome<Response> {
        self.make_way(MAX_UNBOUND, |peer| !peer.is_bound());
        let (socket, response) = edge::accept_socket(&self.state, request)?;
        self.peers().push(Peer::of(socket));
        Ok(response)
    }

    pub(super) async fn hear(self: &Rc<Self>, socket: &WebSocket, text: Option<String>) {
        let now = edge::now();
        let (holder, floods) = self.peer(socket).map_or((None, false), |mut peer| {
            peer.attachment.heard_at = now as f64;
            (peer.attachment.holder.clone(), !peer.frames.spend(now))
        });
        if floods && self.with_stored(|live| Ok(live.meta.metered)).unwrap_or(true) {
            return self.close(CROWDED, |peer| peer.socket == *socket);
        }
        let heard = match (frame(text.as_deref()), &holder) {
            (Ok(frame), Some(holder)) => self.obey(socket, holder, frame).await,
            (Ok(frame), None) => self.bind(socket, &frame).await,
            (Err(refusal), _) => Err(refusal.into()),
        };
        if let Err(fault) = heard {
            let refusal = self.refusal(fault);
            let code = match refusal.status() {
                404 => GONE,
                409 | 429 | 500 => CROWDED,
                _ => REVOKED,
            };
            let _ = socket.send(&ServerFrame::Error(refusal));
            if holder.is_none() {
                self.close(code, |peer| peer.socket == *socket);
            }
        }
    }

    async fn bind(&self, socket: &WebSocket, frame: &ClientFrame) -> Outcome<()> {
        self.vet(&self.with_stored(|_| self.holder(frame.token.as_deref()))?).await?;
        self.with(|live| {
            // The token may have been revoked while it was vetted.
            let holder = self.holder(frame.token.as_deref())?;
            live.charge(&holder)?;
            self.find_place(&holder)?;
            let now = edge::now();
            socket.send(&ServerFrame::Hello { seat: holder.seat(), now })?;
            self.catch_up(live, socket, frame.since)?;
            self.attach(socket, Attachment { holder: Some(holder), heard_at: now as f64 })?;
            self.note_visit(live)?;
            self.match_presence(live, now)
        })
    }

    fn find_place(&self, holder: &Holder) -> Result<(), Refusal> {
        let watchers = || self.peers().iter().filter(|peer| peer.is_bound() && peer.seat().is_none()).count();
        match holder.role {
            Role::Person => self.make_way(MAX_PER_SEAT, |peer| peer.seat() == holder.seat()),
            Role::Watcher if watchers() < MAX_SPECTATORS => {}
            Role::Watcher => {
                let message = format!("A room has at most {MAX_SPECTATORS} spectators at a time.");
                return Err(Refusal::new("room_full", message, "Try again later."));
            }
            Role::Agent | Role::Recovery => return Err(unauthorized()),
        }
        Ok(())
    }

    fn catch_up(&self, live: &Live, socket: &WebSocket, since: Option<u32>) -> Outcome<()> {
        let next = live.room.state().entries;
        match since.filter(|since| *since < next && next - since <= MAX_CATCH_UP) {
            Some(since) => {
                for patch in self.store.patches(since + 1, next)? {
                    socket.send_with_str(patch_frame(&patch))?;
                }
            }
            None => socket.send(&ServerFrame::View(Box::new(self.view(live)?)))?,
        }
        for preview in self.previews_so_far(live) {
            socket.send(&ServerFrame::Preview(preview))?;
        }
        Ok(())
    }

    async fn obey(self: &Rc<Self>, socket: &WebSocket, holder: &Holder, frame: ClientFrame) -> Outcome<()> {
        let id =
            frame.id.filter(|id| id.is_number() || id.as_str().is_some_and(|id| id.len() <= MAX_ID_LENGTH));
        let (id, name) = id
            .zip(frame.name)
            .ok_or_else(|| Refusal::invalid("A call needs a name, and a short string or number as its id"))?;
        self.vet(holder).await?;
        let arguments = frame.args.unwrap_or_else(|| Value::Object(Default::default()));
        let result = match self.call(holder, &name, arguments).await {
            Ok(answer) => answer.text,
            Err(fault) => json!({ "ok": false, "stateVersion": 0, "error": self.refusal(fault) }).to_string(),
        };
        // The caller may have gone while the call was awaited.
        let _ = socket.send_with_str(format!(r#"{{"result":{{"id":{id},"result":{result}}}}}"#));
        Ok(())
    }
}

pub fn patch_frame(patch: &str) -> String {
    format!(r#"{{"patch":{patch}}}"#)
}

fn frame(text: Option<&str>) -> Result<ClientFrame, Refusal> {
    match text {
        Some(text) if text.len() <= MAX_MESSAGE_BYTES => serde_json::from_str(text).map_err(Refusal::invalid),
        Some(_) => Err(Refusal::new(
            "too_large",
            format!("The frame is over {MAX_MESSAGE_BYTES} bytes. Nothing changed."),
            "Send a smaller one.",
        )),
        None => Err(Refusal::invalid("Frames are JSON text")),
    }
}
