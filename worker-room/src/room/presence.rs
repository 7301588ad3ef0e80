//! Keeps the log's idea of who is connected in step with the sockets.

use std::cell::Cell;
use std::collections::BTreeSet;

use edge::{NORMAL_CLOSURE, Outcome};
use engine::{Actor, Command, SeatId, limits};
use worker::WebSocket;

use super::host::{Host, Live};
use super::peers::Peer;

const REVIEW_MS: i64 = 60_000;

#[derive(Default)]
pub struct Presence {
    reconciled: Cell<bool>,
    review_at: Cell<i64>,
}

impl Presence {
    pub fn review_soon(&self) {
        self.review_at.set(0);
    }
}

impl Host {
    pub(super) fn part(&self, socket: &WebSocket) {
        // The socket that woke the room was connected until now, whether or not it is still listed.
        if self.peer(socket).is_none() && !self.presence.reconciled.get() {
            self.peers().push(Peer::of(socket.clone()));
        }
        // This fails only if the room is gone.
        let _ = self.with(|live| {
            self.close(NORMAL_CLOSURE, |peer| peer.socket == *socket);
            self.match_presence(live, edge::now())
        });
        edge::close_socket(socket, NORMAL_CLOSURE);
    }

    /// After a crash or a deploy no socket says goodbye. Those seats are taken to have gone at the
    /// last entry, so that the live clock does not count the outage.
    pub(super) fn drop_lost_connections(&self, live: &mut Live) -> Outcome<()> {
        if self.presence.reconciled.replace(true) {
            return Ok(());
        }
        let lost = |seat: &SeatId| self.peers().iter().all(|peer| peer.seat() != Some(*seat));
        connected_seats(live).into_iter().filter(lost).try_for_each(|seat| self.connect(live, seat, false, 0))
    }

    pub(super) fn review_presence(&self, live: &mut Live, now: i64) -> Outcome<()> {
        if now < self.presence.review_at.get() { Ok(()) } else { self.match_presence(live, now) }
    }

    /// A closed tab's socket can stay listed, so only one that was heard from lately counts.
    pub(super) fn match_presence(&self, live: &mut Live, now: i64) -> Outcome<()> {
        self.presence.review_at.set(now + REVIEW_MS);

        let recent = |at: i64| now - at < limits::ACTIVE_MS;
        let alive = |peer: &Peer| {
            recent(peer.attachment.heard_at as i64)
                || edge::last_ping(&self.state, &peer.socket).is_some_and(recent)
        };
        let present: BTreeSet<_> =
            self.peers().iter().filter_map(|peer| peer.seat().filter(|_| alive(peer))).collect();
        present
            .symmetric_difference(&connected_seats(live))
            .try_for_each(|seat| self.connect(live, *seat, present.contains(seat), now))
    }

    fn connect(&self, live: &mut Live, seat: SeatId, connected: bool, at: i64) -> Outcome<()> {
        match live.room.execute(Actor::SYSTEM, &Command::Connect { seat, connected }, at) {
            Ok(executed) => self.commit(live, executed).map(drop),
            // An ended or full room no longer logs who comes and goes.
            Err(_) => Ok(()),
        }
    }
}

fn connected_seats(live: &Live) -> BTreeSet<SeatId> {
    live.room.state().seats.iter().filter(|(_, seat)| seat.connected).map(|(id, _)| *id).collect()
}
