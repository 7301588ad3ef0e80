//! A room's open sockets, and whose each one is.

use std::cell::{Cell, RefCell, RefMut};

use edge::{Allowance, Outcome};
use engine::SeatId;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use worker::WebSocket;

use super::access::Holder;
use super::host::Host;

/// The page does not reconnect after these two.
pub const REVOKED: u16 = 4001;
pub const GONE: u16 = 4004;
pub const CROWDED: u16 = 4029;

#[wasm_bindgen]
extern "C" {
    type RawSocket;
    /// Takes a string that is already in JavaScript, so that a broadcast is decoded once.
    #[wasm_bindgen(method, catch)]
    fn send(this: &RawSocket, text: &JsValue) -> Result<(), JsValue>;
}

/// What a socket keeps through hibernation.
#[derive(Default, Serialize, Deserialize)]
pub struct Attachment {
    pub holder: Option<Holder>,
    pub heard_at: f64,
}

pub struct Peer {
    pub socket: WebSocket,
    pub attachment: Attachment,
    /// Far above its token's rate, so that only a client that ignores refusals is closed.
    pub frames: Allowance<1_000, 20>,
}

impl Peer {
    pub fn of(socket: WebSocket) -> Self {
        Self { attachment: edge::attachment(&socket), socket, frames: Allowance::default() }
    }

    pub fn is_bound(&self) -> bool {
        self.attachment.holder.is_some()
    }

    pub fn seat(&self) -> Option<SeatId> {
        self.attachment.holder.as_ref()?.seat()
    }
}

/// Oldest first, read from the runtime once after each hibernation.
#[derive(Default)]
pub struct Peers(RefCell<Option<Vec<Peer>>>);

impl Host {
    pub fn broadcast(&self, frame: &str) {
        let text = JsValue::from_str(frame);
        for peer in self.peers().iter().filter(|peer| peer.is_bound()) {
            // A socket that fails here is closing, and its page catches up when it reconnects.
            let _ = peer.socket.as_ref().unchecked_ref::<RawSocket>().send(&text);
        }
    }

    pub fn expel(&self, doomed: impl Fn(&Holder) -> bool) {
        self.close(REVOKED, |peer| peer.attachment.holder.as_ref().is_some_and(&doomed));
        self.drop_listeners(doomed);
        self.presence.review_soon();
    }

    pub fn close_all(&self) {
        self.close(GONE, |_| true);
    }

    pub(super) fn has_audience(&self) -> bool {
        self.peers().iter().any(Peer::is_bound)
    }

    pub(super) fn attach(&self, socket: &WebSocket, attachment: Attachment) -> Outcome<()> {
        socket.serialize_attachment(&attachment)?;
        if let Some(mut peer) = self.peer(socket) {
            peer.attachment = attachment;
        }
        Ok(())
    }

    /// Closes the oldest sockets of a kind, which may be ghosts, so that one more fits.
    pub(super) fn make_way(&self, limit: usize, of_kind: impl Fn(&Peer) -> bool) {
        let count = self.peers().iter().filter(|peer| of_kind(peer)).count();
        let excess = Cell::new((count + 1).saturating_sub(limit));
        self.close(CROWDED, |peer| of_kind(peer) && excess.replace(excess.get().saturating_sub(1)) > 0);
    }

    pub(super) fn close(&self, code: u16, doomed: impl Fn(&Peer) -> bool) {
        for peer in self.peers().extract_if(.., |peer| doomed(peer)) {
            // Hibernation must not bring it back as bound.
            let _ = peer.socket.serialize_attachment(Attachment::default());
            edge::close_socket(&peer.socket, code);
        }
    }

    pub(super) fn peer(&self, socket: &WebSocket) -> Option<RefMut<'_, Peer>> {
        RefMut::filter_map(self.peers(), |all| all.iter_mut().find(|peer| peer.socket == *socket)).ok()
    }

    pub(super) fn peers(&self) -> RefMut<'_, Vec<Peer>> {
        RefMut::map(self.peers.0.borrow_mut(), |all| {
            all.get_or_insert_with(|| {
                let mut peers: Vec<_> = self.state.get_websockets().into_iter().map(Peer::of).collect();
                peers.sort_by(|a, b| a.attachment.heard_at.total_cmp(&b.attachment.heard_at));
                peers
            })
        })
    }
}
