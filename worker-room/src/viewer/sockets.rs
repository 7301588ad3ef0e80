//! An account's hibernating sockets. One hears nothing until its first frame has shown a token.

use edge::{Outcome, close_socket};
use replay::frame::ToViewer;
use serde::{Deserialize, Serialize};
use worker::{Request, Response, State, WebSocket};

/// Of bound sockets, and apart from those of unbound ones. The oldest gives way, as it may be a ghost.
const MAX_SOCKETS: usize = 50;
/// The page does not reconnect after these two.
pub const UNAUTHORIZED: u16 = 4401;
const REPLACED: u16 = 4429;
/// A tab in the background may ping only once a minute.
const SILENCE_MS: i64 = 3 * 60_000;
const READY_STATE_OPEN: u16 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Attachment {
    bound: bool,
    since: f64,
}

pub struct Sockets<'a>(pub &'a State);

impl Sockets<'_> {
    pub fn accept(&self, request: &Request) -> Outcome<Response> {
        let (socket, response) = edge::accept_socket(self.0, request)?;
        self.admit(&socket, false).map(|()| response)
    }

    pub fn admit(&self, socket: &WebSocket, bound: bool) -> Outcome<()> {
        socket.serialize_attachment(Attachment { bound, since: edge::now() as f64 })?;
        let mut peers = self.open(bound);
        peers.sort_by(|a, b| attachment(b).since.total_cmp(&attachment(a).since));
        peers.iter().skip(MAX_SOCKETS).for_each(|oldest| close_socket(oldest, REPLACED));
        Ok(())
    }

    pub fn viewers(&self) -> Vec<WebSocket> {
        self.open(true)
    }

    /// A viewer that once pinged and has fallen silent lost its line, though its socket stays listed.
    pub fn listening(&self) -> usize {
        let is_silent =
            |socket| edge::last_ping(self.0, socket).is_some_and(|at| edge::now() - at > SILENCE_MS);
        self.viewers().iter().filter(|socket| !is_silent(socket)).count()
    }

    fn open(&self, bound: bool) -> Vec<WebSocket> {
        let mut sockets = self.0.get_websockets();
        sockets.retain(|socket| {
            socket.as_ref().ready_state() == READY_STATE_OPEN && attachment(socket).bound == bound
        });
        sockets
    }
}

pub fn is_bound(socket: &WebSocket) -> bool {
    attachment(socket).bound
}

/// A socket that fails here is closing, and its page will reconnect.
pub fn send(sockets: &[WebSocket], frame: &ToViewer) {
    let Ok(text) = serde_json::to_string(frame) else { return };
    for socket in sockets {
        socket.send_with_str(&text).ok();
    }
}

fn attachment(socket: &WebSocket) -> Attachment {
    edge::attachment(socket)
}
