//! How a room begins: afresh, or as a fork of one that has ended.

use super::seats::seat_name;
use super::{Ruled, Step};
use crate::answer::Reply;
use crate::state::{Lock, Parent, Seat, SeatKind};
use crate::*;

impl Step<'_> {
    pub(super) fn open(&mut self, setup: &Setup) -> Ruled {
        let (kind, unnamed) = match (setup.facilitated, setup.approver) {
            (true, _) => (SeatKind::Facilitator, "Facilitator"),
            (false, Approver::Commander) => (SeatKind::Person, "Commander"),
            (false, Approver::Auto) => (SeatKind::Person, "Responder"),
        };
        let name = seat_name(&setup.name, unnamed)?;
        self.state.room_id.clone_from(&setup.room_id);
        self.state.salt.clone_from(&setup.salt);
        self.state.clock.started = !setup.waiting_room;
        self.emit(Event::Opened);
        let seat = self.seat(name, kind);
        self.state.commander =
            (kind == SeatKind::Person && setup.approver == Approver::Commander).then_some(seat);
        self.brief();
        if let Subject::Alert(alert) = &setup.subject {
            self.open_run(alert);
        }
        Ok(Reply::Seat(seat))
    }

    /// Everyone but `seat` is left behind, and no approval or passkey carries over.
    pub(super) fn fork(&mut self, room_id: &str, salt: &str, name: &str, seat: SeatId) -> Ruled {
        let name = seat_name(name, "Commander")?;
        let (now, last_at, seq) = (self.now, self.state.at, self.seq());
        let state = &mut self.state;
        let parent = std::mem::replace(&mut state.room_id, room_id.to_owned());
        state.parent = Some(Parent { room_id: parent.clone(), seq: seq.saturating_sub(1) });
        state.salt = salt.to_owned();
        state.lock = Lock::default();
        state.clock =
            state::Clock { world_ms: state.clock.world_ms_at(last_at), started: true, ..Default::default() };
        let mut kept = None;
        for (id, one) in &mut state.seats {
            if *id == seat && one.kind == SeatKind::Person {
                *one = Seat {
                    name: name.clone(),
                    connected: false,
                    last_used: now,
                    active: true,
                    left: false,
                    agent_seen: false,
                    ..*one
                };
                kept = Some(seat);
            } else if one.kind != SeatKind::House {
                (one.left, one.active, one.connected) = (true, false, false);
            }
        }
        self.emit(Event::Forked { parent });
        let seat = kept.unwrap_or_else(|| self.seat(name, SeatKind::Person));
        self.state.commander = (self.terms.approver == Approver::Commander).then_some(seat);
        // An action that was sent but not yet done would be done here on the parent's approval.
        if let Some((sent, _)) = self.state.drill.in_flight.take() {
            self.change_approval(sent, |approval| approval.status = state::Status::Granted);
        }
        self.cancel_approvals(|_| true);
        self.recount_all();
        Ok(Reply::Seat(seat))
    }
}
