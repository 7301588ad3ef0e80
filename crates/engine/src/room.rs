use std::rc::Rc;

use scenario::{Deed, Scenario, Story};
use serde::Serialize;
use wire::Refusal;

use crate::answer::Reply;
use crate::rules::Step;
use crate::state::{Seat, SeatKind, State};
use crate::*;

pub struct Room {
    pub(crate) terms: Terms,
    pub(crate) story: Option<Story>,
    pub(crate) alert: Option<Box<AlertSetup>>,
    pub(crate) state: State,
}

/// The part of [`Setup`] that stays in memory.
pub(crate) struct Terms {
    pub rules: u32,
    pub origin: String,
    pub mode: Mode,
    pub clock: ClockKind,
    pub approver: Approver,
    pub tenant: TenantKind,
    pub seed_chosen: bool,
}

/// A command that the room accepted. The Worker stores `entry` before it answers anyone.
#[derive(Debug)]
pub struct Executed {
    pub seq: u32,
    /// The log entry as JSON, with its hash.
    pub entry: String,
    pub events: Vec<Logged>,
    pub reply: Reply,
}

/// A call that the Worker owes. It follows from the stored log, so a crash cannot lose it.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Give the World these deeds, read them back, and settle the approval.
    WriteWorld { approval: ApprovalId, deeds: Vec<Deed> },
}

#[derive(Serialize)]
struct Entry<'a> {
    seq: u32,
    at: i64,
    actor: Actor,
    command: &'a Command,
    events: &'a [Logged],
    prev: &'a str,
}

impl Room {
    /// A room with an empty log. `read` turns the scenario's text into a scenario, so that rooms
    /// can share one.
    pub fn new(
        setup: &Setup,
        read: impl FnOnce(&str) -> Result<Rc<Scenario>, Refusal>,
    ) -> Result<Self, Refusal> {
        if !setup.is_coherent() {
            return Err(Refusal::invalid(
                "That mode does not fit: a scenario is played in team or coached, and an alert in triage",
            ));
        }
        let (story, alert, seed_chosen) = match &setup.subject {
            Subject::Drill(drill) => {
                (Some(Story { scenario: read(&drill.scenario)?, seed: drill.seed }), None, drill.seed_chosen)
            }
            Subject::Alert(alert) => (None, Some(alert.clone()), false),
        };
        let Setup { rules, mode, clock, approver, tenant, .. } = *setup;
        let terms = Terms { rules, origin: setup.origin.clone(), mode, clock, approver, tenant, seed_chosen };
        Ok(Self { terms, story, alert, state: State::default() })
    }

    /// Continues from a snapshot of [`Self::state`].
    pub fn restore(&mut self, state: State) {
        self.state = state;
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn mode(&self) -> Mode {
        self.terms.mode
    }

    pub fn story(&self) -> Result<&Story, Refusal> {
        let no_drill = || {
            Refusal::new(
                "wrong_mode",
                "This room is not a drill. Nothing changed.",
                "Use this room's own tools.",
            )
        };
        self.story.as_ref().ok_or_else(no_drill)
    }

    /// Runs one command. A refusal changes nothing. Call [`Self::tick`] until it is done first.
    pub fn execute(&mut self, actor: Actor, command: &Command, now: i64) -> Result<Executed, Refusal> {
        let at = now.min(limits::TIME_MS).max(self.state.at);
        let (reply, events) = Step::run(self, actor, command, at)?;
        let state = &mut self.state;
        let seq = state.entries;
        let entry = Entry { seq, at, actor, command, events: &events, prev: &state.head };
        // Only a map whose keys are not text could fail here, and no entry holds one.
        let body = proof::canonical(&entry).unwrap_or_default();
        state.head = wire::sha256_hex(&body);
        state.entries += 1;
        state.at = at;
        self.commit_challenges(&events);
        let entry =
            format!("{},\"hash\":\"{}\"}}", body.strip_suffix('}').unwrap_or_default(), self.state.head);
        Ok(Executed { seq, entry, events, reply })
    }

    /// Meets the earliest deadline, at its own time, if it has come.
    pub fn tick(&mut self, now: i64) -> Option<Executed> {
        let due = self.deadline().filter(|due| *due <= now)?;
        self.execute(Actor::SYSTEM, &Command::Tick, due).ok()
    }

    /// The wall time at which the room next changes by itself.
    pub fn deadline(&self) -> Option<i64> {
        let state = &self.state;
        if state.ended {
            return None;
        }
        let expiries = state.approvals.values().filter(|one| one.status.is_open()).map(|one| one.expires_at);
        let idling = state.seats.values().filter(|seat| seat.active).filter_map(Seat::idle_at);
        let world = state.drill.next_change_ms.filter(|_| state.drill.in_flight.is_none());
        expiries
            .chain(idling)
            .chain(world.and_then(|ms| self.wall_time_of(ms)))
            .chain(self.house_deadline())
            .min()
    }

    pub fn effect(&self) -> Option<Effect> {
        let drill = &self.state.drill;
        let (approval, deed) = drill.in_flight.as_ref()?;
        Some(Effect::WriteWorld {
            approval: *approval,
            deeds: drill.deeds.iter().chain([deed]).cloned().collect(),
        })
    }

    /// Who runs the drill: its facilitator, or else its commander, or else whoever made it.
    pub fn host(&self) -> Option<SeatId> {
        let first = |kind| {
            self.state.seats.iter().find(|(_, seat)| !seat.left && seat.kind == kind).map(|(id, _)| *id)
        };
        let maker = || first(SeatKind::Person).filter(|_| self.terms.approver == Approver::Auto);
        first(SeatKind::Facilitator).or(self.state.commander).or_else(maker)
    }

    /// Refuses anyone but the person who is the host or the commander.
    pub fn require_leader(&self, actor: Actor) -> Result<(), Refusal> {
        let leads = [self.host(), self.state.commander]
            .into_iter()
            .flatten()
            .any(|seat| actor == Actor::person(seat));
        leads.ok_or_else(|| {
            Refusal::new(
                "forbidden",
                "Only the commander or the facilitator can do this. Nothing changed.",
                "Ask them.",
            )
        })
    }

    /// The seat behind an actor, unless it has left.
    pub fn seat_of(&self, actor: Actor) -> Result<(SeatId, &Seat), Refusal> {
        let seat = actor.seat.and_then(|id| Some((id, self.state.seats.get(&id).filter(|seat| !seat.left)?)));
        seat.ok_or_else(|| {
            Refusal::new(
                "forbidden",
                "You have no seat in this room. Nothing changed.",
                "Ask the commander for an invite.",
            )
        })
    }

    pub fn world_ms(&self, now: i64) -> i64 {
        let ms = self.state.clock.world_ms_at(now);
        self.state.drill.in_flight.as_ref().map_or(ms, |(_, deed)| ms.min(deed.at_ms))
    }

    pub(crate) fn wall_time_of(&self, world_ms: i64) -> Option<i64> {
        let clock = self.state.clock;
        clock.running_since.map(|since| since + world_ms - clock.world_ms)
    }
}
