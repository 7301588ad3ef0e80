//! Taking, naming and leaving seats, and handing over the command.

use wire::Refusal;

use super::{Ruled, Step, missing};
use crate::answer::Reply;
use crate::calls::controls::HandOver;
use crate::calls::team::JoinRoom;
use crate::state::{Scene, Seat, SeatKind};
use crate::*;

const MAX_NAME_LENGTH: usize = 40;
const UNNAMED: [&str; 4] = ["Commander", "Facilitator", "Responder", "Agent"];

impl Step<'_> {
    pub(super) fn add_seat(&mut self, name: &str, kind: SeatKind) -> Ruled {
        let unnamed = match kind {
            SeatKind::Person if self.actor == Actor::SYSTEM => "Responder",
            SeatKind::Headless => self.require_leader(self.actor).map(|()| "Agent")?,
            _ => return Err(Refusal::invalid("That kind of seat cannot be added")),
        };
        let name = seat_name(name, unnamed)?;
        self.require_free_seat()?;
        Ok(Reply::Seat(self.seat(name, kind)))
    }

    pub(super) fn require_free_seat(&self) -> Result<(), Refusal> {
        let seats = &self.state.seats;
        if seats.values().filter(|seat| !seat.left).count() < limits::SEATS
            && seats.len() < limits::SEATS_EVER
        {
            return Ok(());
        }
        let message = format!("Every seat is taken: a room has {}. Nothing changed.", limits::SEATS);
        Err(Refusal::new("room_full", message, "Watch as a spectator."))
    }

    pub(super) fn seat(&mut self, name: String, kind: SeatKind) -> SeatId {
        let id = Id::after(&self.state.seats);
        let seat = Seat {
            name,
            kind,
            connected: false,
            last_used: self.now,
            active: true,
            left: false,
            agent_seen: false,
            scene: Scene::default(),
            page_closed: false,
            contribution: Default::default(),
        };
        self.state.seats.insert(id, seat);
        self.emit(Event::Joined { seat: id });
        self.recount_all();
        id
    }

    pub(super) fn join(&mut self, join: &JoinRoom) -> Ruled {
        let (_, seat) = self.seat_of(self.actor)?;
        let agents_own = seat.kind == SeatKind::Headless || UNNAMED.contains(&&*seat.name);
        if let Some(name) = join.name.as_ref().filter(|_| agents_own || self.actor.origin == Origin::Human) {
            self.rename(name)?;
        }
        Ok(Reply::Briefing)
    }

    pub(super) fn rename(&mut self, name: &str) -> Ruled {
        let (seat, _) = self.seat_of(self.actor)?;
        self.change_seat(seat, |seat| seat.name = name.to_owned());
        self.emit(Event::Renamed { seat });
        Ok(Reply::Done)
    }

    pub(super) fn set_scene(&mut self, scene: Scene) -> Ruled {
        let (seat, _) = self.seat_of(self.actor)?;
        self.change_seat(seat, |seat| (seat.scene, seat.page_closed) = (scene, false));
        self.emit(Event::SceneChanged { seat });
        Ok(Reply::Done)
    }

    pub(super) fn hand_over(&mut self, hand_over: &HandOver) -> Ruled {
        self.require_leader(self.actor)?;
        let to = hand_over.seat_id;
        let seat = self.state.seats.get(&to).filter(|seat| !seat.left).ok_or_else(|| missing("seat", to))?;
        if seat.kind != SeatKind::Person || self.terms.approver == Approver::Auto {
            let message = "That seat cannot command this room. Nothing changed.";
            return Err(Refusal::new("forbidden", message, "Choose a responder who is a person."));
        }
        self.release_passkey_for(to, hand_over.assertion.as_ref())?;
        let from = self.state.commander.replace(to);
        self.emit(Event::CommandHandedOver { from, to });
        self.cancel_approvals(|approval| approval.decided_by.is_some());
        Ok(Reply::Done)
    }

    pub(super) fn remove_seat(&mut self, seat: SeatId) -> Ruled {
        if self.actor.seat != Some(seat) {
            self.require_leader(self.actor)?;
        }
        self.seat_of(Actor::person(seat)).map_err(|_| missing("seat", seat))?;
        if [self.host(), self.state.commander].contains(&Some(seat)) {
            let message = "The room cannot lose its commander or facilitator. Nothing changed.";
            return Err(Refusal::new("commander_needed", message, "Hand the command over first."));
        }
        self.change_seat(seat, |seat| (seat.left, seat.connected) = (true, false));
        self.emit(Event::Left { seat });
        self.cancel_approvals(|approval| approval.by.seat == Some(seat));
        Ok(Reply::Done)
    }

    pub(super) fn change_seat(&mut self, id: SeatId, change: impl FnOnce(&mut Seat)) {
        if let Some(seat) = self.state.seats.get_mut(&id) {
            change(seat);
        }
    }
}

pub(super) fn seat_name(typed: &str, unnamed: &str) -> Result<String, Refusal> {
    let name = wire::plain(typed);
    if name.chars().count() > MAX_NAME_LENGTH {
        return Err(Refusal::invalid(format!("name must be at most {MAX_NAME_LENGTH} characters long")));
    }
    Ok(if name.is_empty() { unnamed.to_owned() } else { name })
}
