//! Who is active, which decides the electorate and whether the live clock runs.

use super::{Ruled, Step};
use crate::answer::Reply;
use crate::state::{Seat, SeatKind};
use crate::*;

impl Seat {
    /// When it stops being active unless it is used again.
    pub(crate) fn idle_at(&self) -> Option<i64> {
        (!self.connected && self.kind != SeatKind::House).then_some(self.last_used + limits::ACTIVE_MS)
    }
}

impl Step<'_> {
    /// Dropping a connection counts as use, so that a reload never tips a vote.
    pub(super) fn connect(&mut self, seat: SeatId, connected: bool) -> Ruled {
        self.seat_of(Actor::person(seat))?;
        let now = self.now;
        self.change_seat(seat, |seat| {
            (seat.connected, seat.page_closed, seat.last_used) = (connected, !connected, now)
        });
        self.emit(Event::PresenceChanged { seat });
        Ok(Reply::Done)
    }

    pub(super) fn note_use(&mut self) {
        let Some((id, seat)) = self.actor.seat.and_then(|id| Some((id, self.room.state.seats.get_mut(&id)?)))
        else {
            return;
        };
        seat.last_used = self.now;
        if self.actor.origin == Origin::Agent && !std::mem::replace(&mut seat.agent_seen, true) {
            self.events.insert(0, Logged { by: self.actor, event: Event::AgentArrived { seat: id } });
        }
    }

    /// Brings activity up to date, and with it the votes and the live clock.
    pub(super) fn refresh_presence(&mut self) {
        let now = self.now;
        let mut changed = Vec::new();
        for (id, seat) in &mut self.state.seats {
            let active = !seat.left && seat.idle_at().is_none_or(|idle_at| now < idle_at);
            if std::mem::replace(&mut seat.active, active) != active {
                changed.push(*id);
            }
        }
        for seat in &changed {
            self.emit_as(Actor::SYSTEM, Event::PresenceChanged { seat: *seat });
        }
        if !changed.is_empty() {
            self.recount_all();
        }

        let (state, live) = (&self.state, self.terms.clock == ClockKind::Live);
        let attended = state.seats.values().any(|seat| seat.active && seat.kind != SeatKind::House);
        let runs = live
            && (attended || self.alert.is_some())
            && state.clock.started
            && !state.clock.paused
            && !state.ended;
        if runs != state.clock.running_since.is_some() {
            let clock = &mut self.state.clock;
            (clock.world_ms, clock.running_since) = (clock.world_ms_at(now), runs.then_some(now));
            self.emit_as(Actor::SYSTEM, Event::ClockMoved);
        }
    }
}
