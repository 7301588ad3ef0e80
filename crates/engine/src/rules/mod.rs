//! The rules. Each checks everything first and changes the state only afterwards.

mod applying;
mod approvals;
mod board;
mod choices;
mod coaching;
mod ending;
mod evidence;
mod gameday;
mod gate;
mod house;
mod model;
mod opening;
mod pace;
mod passkey;
mod polls;
mod presence;
mod rubric;
mod score;
mod seats;
mod triage;
mod world;

use std::ops::{Deref, DerefMut};

pub use gameday::AnswerKey;
use wire::Refusal;

use crate::answer::Reply;
use crate::calls::Call;
use crate::*;

pub(crate) type Ruled = Result<Reply, Refusal>;

/// One command under way.
pub(crate) struct Step<'a> {
    room: &'a mut Room,
    actor: Actor,
    now: i64,
    events: Vec<Logged>,
    /// Unread, unless the command brings it.
    lookup: ::triage::Lookup,
}

impl<'a> Step<'a> {
    pub fn run(
        room: &'a mut Room,
        actor: Actor,
        command: &Command,
        now: i64,
    ) -> Result<(Reply, Vec<Logged>), Refusal> {
        let mut step = Self { room, actor, now, events: Vec::new(), lookup: Default::default() };
        step.admit(command)?;
        let reply = step.dispatch(command)?;
        step.follow_model(command, &reply);
        step.trace_actions();
        step.note_use();
        step.note_pace(command);
        step.refresh_presence();
        step.schedule_house();
        step.credit();
        Ok((reply, step.events))
    }

    fn admit(&self, command: &Command) -> Result<(), Refusal> {
        let from_system = self.actor == Actor::SYSTEM;
        let allowed = match command {
            Command::Open(_) => from_system && self.state.entries == 0,
            Command::Connect { .. } | Command::SignIn { .. } | Command::Tick => from_system,
            Command::Settle { .. } | Command::Report(_) => from_system,
            Command::Fork { .. } => self.story().map(|_| from_system)?,
            Command::Seat { .. } => true,
            Command::Consulted { .. }
            | Command::SeatModel(_)
            | Command::Call(_)
            | Command::Observe(_)
            | Command::Wait { .. }
            | Command::Touch => {
                let (seat, _) = self.seat_of(self.actor)?;
                // A call of the model's may have been on its way when the run was stopped.
                let stopped = self
                    .state
                    .models
                    .get(&seat)
                    .is_some_and(|model| model.status != state::RunStatus::Running);
                self.actor.origin != Origin::System && !stopped
            }
        };
        if !allowed {
            return Err(Refusal::new(
                "forbidden",
                "That is not yours to do. Nothing changed.",
                "Use the room's tools.",
            ));
        }
        if matches!(
            command,
            Command::SignIn { .. }
                | Command::Seat { kind: state::SeatKind::Headless, .. }
                | Command::Call(Call::LockToPasskey(_) | Call::Unlock(_) | Call::HandOver(_))
        ) {
            self.require_simulated()?;
        }
        let afterwards = matches!(command, Command::Call(Call::AddNote(_)) | Command::SignIn { .. });
        if self.state.ended && !afterwards {
            return Err(ended());
        }
        let closing = matches!(
            command,
            Command::Call(Call::EndRoom(_)) | Command::Tick | Command::Settle { .. } | Command::Report(_)
        );
        // Filling the log must not keep a block or an isolation in force.
        let undoing = match command {
            Command::Call(call) | Command::Consulted { call, .. } => {
                matches!(call, Call::Undo(_) | Call::Decide(_))
                    && self.alert.is_some()
                    && self.require_commander().is_ok()
            }
            _ => false,
        };
        if self.state.entries >= limits::EVENTS && !closing && !undoing {
            let message = format!("This room has reached {} events. Nothing changed.", limits::EVENTS);
            return Err(Refusal::new(
                "room_full",
                message,
                "Ask the commander to end it and export the record.",
            ));
        }
        Ok(())
    }

    fn dispatch(&mut self, command: &Command) -> Ruled {
        match command {
            Command::Open(setup) => self.open(setup),
            Command::Call(call) => self.call(call),
            Command::Consulted { call, lookup } => {
                self.lookup.clone_from(lookup);
                self.call(call)
            }
            Command::SeatModel(analyst) => self.seat_model(analyst),
            Command::Report(report) => self.take_report(report),
            Command::Observe(sighting) => self.observe(sighting),
            Command::Wait { seconds } => self.wait(*seconds),
            Command::Touch => Ok(Reply::Done),
            Command::Connect { seat, connected } => self.connect(*seat, *connected),
            Command::Seat { name, kind } => self.add_seat(name, *kind),
            Command::SignIn { assertion } => self.sign_in(assertion),
            Command::Tick => self.meet_deadlines(),
            Command::Settle { approval, confirmed } => self.settle(*approval, *confirmed),
            Command::Fork { room_id, salt, name, seat } => self.fork(room_id, salt, name, *seat),
        }
    }

    fn call(&mut self, call: &Call) -> Ruled {
        match call {
            Call::JoinRoom(join) => self.join(join),
            Call::ProposeHypothesis(claim) => self.propose_hypothesis(claim),
            Call::CounterHypothesis(counter) => self.counter_hypothesis(counter),
            Call::ReviseHypothesis(revision) => self.revise_hypothesis(revision),
            Call::ProposeMitigation(proposal) => self.propose_mitigation(proposal),
            Call::Vote(vote) => self.vote(&vote.target_id, vote.choice),
            Call::ExplainVote(reason) => self.explain_vote(&reason.target_id, &reason.rationale),
            Call::RequestHumanConfirm(request) => self.request_human_confirm(request),
            Call::ApplyMitigation(apply) => self.apply_mitigation(apply),
            Call::SubmitDecision(answer) => self.submit_decision(answer),
            Call::TakeResponseAction(action) => self.take_response_action(action),
            Call::RequestHint(request) => self.request_hint(request.topic.as_deref()),
            Call::PresentGuidance(guidance) => self.present_guidance(guidance),
            Call::CheckBlockList(asked) => self.check_block_list(asked),
            Call::ProposeIocBlock(block) => self.propose_block(block),
            Call::ProposeIsolation(isolation) => self.propose_isolation(isolation),
            Call::SubmitVerdict(verdict) => self.submit_verdict(verdict),
            _ if self.actor.origin != Origin::Human => Err(Refusal::new(
                "forbidden",
                "Only a person can do this. Nothing changed.",
                "Ask your person.",
            )),
            Call::Undo(undo) => self.undo(undo.approval_id),
            Call::WriteBack(_) => self.request_write_back(),
            Call::Decide(decide) => self.decide(decide),
            Call::WithdrawRequest(request) => self.withdraw_request(request.approval_id),
            Call::SetScene(set) => self.set_scene(set.scene),
            Call::Rename(rename) => self.rename(&rename.name),
            Call::HandOver(hand_over) => self.hand_over(hand_over),
            Call::RemoveSeat(remove) => self.remove_seat(remove.seat_id),
            Call::LockToPasskey(lock) => self.lock_to_passkey(&lock.enrolment),
            Call::Unlock(unlock) => self.unlock(&unlock.assertion),
            Call::StartHouse(_) => self.start_house(),
            Call::StartClock(_) => self.set_paused(false),
            Call::PauseClock(_) => self.set_paused(true),
            Call::FireEvent(fire) => self.fire_event(&fire.event_id),
            Call::SendMessage(message) => self.send_message(message),
            Call::AnswerMessage(answer) => self.answer_message(answer),
            Call::AddNote(note) => self.add_note(note),
            Call::EndRoom(_) if self.alert.is_some() => self.stop_run(),
            Call::EndRoom(_) => self.end_early(),
            Call::GetRoomState(_)
            | Call::GetServiceStatus(_)
            | Call::GetIncident(_)
            | Call::GetAlert(_)
            | Call::QueryLogs(_)
            | Call::RunCheck(_)
            | Call::InspectArtifact(_)
            | Call::RunDiagnostic(_) => Err(Refusal::invalid("A read is planned, never logged as a call")),
        }
    }

    fn meet_deadlines(&mut self) -> Ruled {
        self.expire_approvals();
        self.take_in_world();
        self.move_house();
        Ok(Reply::Done)
    }

    fn seq(&self) -> u32 {
        self.state.entries
    }

    fn emit(&mut self, event: Event) {
        self.emit_as(self.actor, event);
    }

    fn emit_as(&mut self, by: Actor, event: Event) {
        self.events.push(Logged { by, event });
    }
}

impl Deref for Step<'_> {
    type Target = Room;

    fn deref(&self) -> &Room {
        self.room
    }
}

impl DerefMut for Step<'_> {
    fn deref_mut(&mut self) -> &mut Room {
        self.room
    }
}

impl Room {
    /// The actor's seat, if it may work the incident now.
    pub(crate) fn player(&self, actor: Actor) -> Result<SeatId, Refusal> {
        let (id, seat) = self.seat_of(actor)?;
        if !seat.has_vote() {
            let message = "The facilitator knows the answer, and so does not play. Nothing changed.";
            return Err(Refusal::new("forbidden", message, "Leave this to the responders."));
        }
        if !self.state.clock.started {
            let message = "The incident has not started. Nothing changed.";
            return Err(Refusal::new("not_started", message, "Wait for the host to start the clock."));
        }
        Ok(id)
    }
}

fn ended() -> Refusal {
    Refusal::new("room_ended", "This incident has ended. Nothing changed.", "Read the debrief.")
}

fn missing(what: &str, id: impl std::fmt::Display) -> Refusal {
    let message = format!("There is no {what} \"{id}\". Nothing changed.");
    Refusal::new("not_found", message, "Read the room's state for the ids in use.")
}

/// Refuses an id by naming the ones that would do.
pub(crate) fn unknown<T: AsRef<str>>(
    code: &'static str,
    what: &str,
    id: &str,
    known: impl Iterator<Item = T>,
) -> Refusal {
    let known: Vec<_> = known.map(|id| id.as_ref().to_owned()).collect();
    let recovery = match known.is_empty() {
        true => "Open more evidence first.".to_owned(),
        false => format!("Use one of: {}.", known.join(", ")),
    };
    Refusal::new(code, format!("There is no {what} \"{id}\" here yet. Nothing changed."), recovery)
}

fn room_for(count: usize, limit: usize, what: &str, recovery: &str) -> Result<(), Refusal> {
    let full = || {
        Refusal::new("board_full", format!("A room holds at most {limit} {what}. Nothing changed."), recovery)
    };
    (count < limit).ok_or_else(full)
}
