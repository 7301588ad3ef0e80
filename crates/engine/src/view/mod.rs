//! The one place that decides what seats and spectators see.

mod drill;
mod feed;
mod triage;
mod types;

use std::collections::BTreeMap;

pub use self::triage::*;
pub use types::*;

use crate::state::{Seat, SeatKind};
use crate::*;

impl Room {
    /// Everything but the feed, which the Worker adds from stored patches.
    pub fn view(&self) -> View {
        let state = &self.state;
        let (board, drill) = (&state.board, &state.drill);
        let ballots = board.polls.iter().flat_map(|(target, poll)| {
            poll.ballots.iter().map(move |(seat, ballot)| (ballot_key(target, *seat), ballot.clone()))
        });
        View {
            seq: state.entries.saturating_sub(1),
            room: Some(self.room_view()),
            incident: self.incident(),
            situation: self.situation(),
            rubric: self.rubric(),
            earned: Vec::new(),
            alert: self.alert_view(),
            triage: self.run(),
            trace: self.trace_from(0),
            models: self.model_views(),
            seats: state.seats.iter().map(|(id, seat)| (*id, self.seat_view(*id, seat))).collect(),
            observations: drill.observations.clone(),
            hypotheses: board.hypotheses.clone(),
            rebuttals: board.rebuttals.clone(),
            mitigations: board.mitigations.clone(),
            tallies: board.polls.iter().map(|(target, poll)| (target.clone(), poll.tally)).collect(),
            ballots: ballots.collect(),
            approvals: state.approvals.clone(),
            receipts: drill.receipts.clone(),
            hints: drill.hints.clone(),
            guidance: drill.guidance.clone(),
            messages: state.messages.clone(),
            notes: state.notes.clone(),
            feed: Vec::new(),
        }
    }

    /// What the latest entry's events changed in the view.
    pub fn patch(&self, events: &[Logged]) -> View {
        let fresh = events.iter().any(|logged| matches!(logged.event, Event::Opened | Event::Forked { .. }));
        let mut patch = if fresh {
            self.view()
        } else {
            View { seq: self.state.entries.saturating_sub(1), ..View::default() }
        };
        for logged in events {
            self.add_changes(&logged.event, &mut patch);
        }
        patch.trace = self.trace_from(patch.seq);
        let moves_run = |logged: &Logged| {
            !matches!(logged.event, Event::PresenceChanged { .. } | Event::SceneChanged { .. })
        };
        if events.iter().any(moves_run) {
            patch.triage = self.run();
        }
        patch.feed = events.iter().filter_map(|logged| self.feed_item(logged)).collect();
        patch
    }

    fn add_changes(&self, event: &Event, patch: &mut View) {
        fn copy<K: Ord + Clone, V: Clone>(from: &BTreeMap<K, V>, key: &K, to: &mut BTreeMap<K, V>) {
            to.extend(from.get(key).map(|value| (key.clone(), value.clone())));
        }
        let state = &self.state;
        let (board, drill) = (&state.board, &state.drill);
        let tally = |target: &str| board.polls.get(target).map(|poll| (target.to_owned(), poll.tally));
        let (mut room, mut situation) = (false, false);
        match event {
            Event::Joined { seat }
            | Event::Renamed { seat }
            | Event::PresenceChanged { seat }
            | Event::AgentArrived { seat }
            | Event::Left { seat }
            | Event::SceneChanged { seat } => {
                patch.seats.extend(state.seats.get(seat).map(|one| (*seat, self.seat_view(*seat, one))))
            }
            Event::PasskeyChanged { .. } | Event::SignedIn => {
                patch.seats.extend(state.seats.iter().map(|(id, seat)| (*id, self.seat_view(*id, seat))));
                room = true;
            }
            Event::CommandHandedOver { .. }
            | Event::ClockMoved
            | Event::ClockStarted
            | Event::ClockPaused => room = true,
            Event::WorldMoved { .. } | Event::Ended { .. } => (room, situation) = (true, true),
            Event::Observed { observation, .. } => {
                copy(&drill.observations, observation, &mut patch.observations);
                situation = true;
            }
            Event::Hypothesised { hypothesis, .. } => {
                copy(&board.hypotheses, hypothesis, &mut patch.hypotheses);
                patch.tallies.extend(tally(&hypothesis.to_string()));
                room = board.hypotheses.len() == 1;
            }
            Event::Revised { hypothesis, .. } | Event::Withdrew { hypothesis, .. } => {
                copy(&board.hypotheses, hypothesis, &mut patch.hypotheses);
            }
            Event::Rebutted { rebuttal, .. } => copy(&board.rebuttals, rebuttal, &mut patch.rebuttals),
            Event::MitigationProposed { mitigation } => {
                copy(&board.mitigations, mitigation, &mut patch.mitigations);
                patch.tallies.extend(tally(&mitigation.to_string()));
                room = board.mitigations.len() == 1;
            }
            Event::MitigationSuperseded { mitigation } => {
                copy(&board.mitigations, mitigation, &mut patch.mitigations)
            }
            Event::Voted { target, seat, .. } | Event::VoteExplained { target, seat } => {
                let ballot = board.polls.get(target).and_then(|poll| poll.ballots.get(seat));
                patch.ballots.extend(ballot.map(|ballot| (ballot_key(target, *seat), ballot.clone())));
                patch.tallies.extend(tally(target));
            }
            Event::Recounted { target } | Event::VoteDecided { target, .. } => {
                patch.tallies.extend(tally(target))
            }
            Event::ActionConfirmed { approval } => {
                copy(&state.approvals, approval, &mut patch.approvals);
                if let Some(mitigation) =
                    state.approvals.get(approval).and_then(|approval| approval.mitigation)
                {
                    copy(&board.mitigations, &mitigation, &mut patch.mitigations);
                }
                (room, situation) = (true, true);
            }
            Event::ApprovalRequested { approval }
            | Event::ApprovalGranted { approval, .. }
            | Event::ChallengeRenewed { approval }
            | Event::ApprovalDeclined { approval }
            | Event::ApprovalExpired { approval }
            | Event::ApprovalWithdrawn { approval }
            | Event::ActionSent { approval, .. }
            | Event::ActionFailed { approval } => copy(&state.approvals, approval, &mut patch.approvals),
            Event::RanUnattended { approval }
            | Event::ActionMoved { approval }
            | Event::ActionSettled { approval, .. } => {
                copy(&state.approvals, approval, &mut patch.approvals);
                room = matches!(event, Event::ActionSettled { .. });
            }
            Event::ModelMoved { .. } | Event::ModelStopped { .. } => patch.models = self.model_views(),
            Event::ReceiptLeft { control } => copy(&drill.receipts, control, &mut patch.receipts),
            Event::HintGiven { topic, .. } => copy(&drill.hints, topic, &mut patch.hints),
            Event::Guided { guidance } => copy(&drill.guidance, guidance, &mut patch.guidance),
            Event::MessageSent { message } | Event::MessageAnswered { message } => {
                copy(&state.messages, message, &mut patch.messages)
            }
            Event::Noted { note } => copy(&state.notes, note, &mut patch.notes),
            Event::RubricEarned { row } => patch.earned.push(*row),
            Event::Opened
            | Event::Forked { .. }
            | Event::GateAnswered { .. }
            | Event::ApplyRefused { .. }
            | Event::VerdictGiven { .. }
            | Event::BlockListRead
            | Event::PolicyChanged
            | Event::Scored { .. } => {}
        }
        if room && patch.room.is_none() {
            patch.room = Some(self.room_view());
        }
        if situation && patch.situation.is_none() {
            patch.situation = self.situation();
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        let state = &self.state;
        if state.ended {
            Phase::Ended
        } else if !state.clock.started {
            Phase::Waiting
        } else if !state.board.mitigations.is_empty() || !state.drill.deeds.is_empty() {
            Phase::Mitigating
        } else if !state.board.hypotheses.is_empty() {
            Phase::Diagnosing
        } else {
            Phase::Triage
        }
    }

    fn room_view(&self) -> RoomView {
        let (state, terms) = (&self.state, &self.terms);
        RoomView {
            id: state.room_id.clone(),
            mode: terms.mode,
            tenant: terms.tenant,
            approver: terms.approver,
            phase: self.phase(),
            state_version: state.version,
            clock_kind: terms.clock,
            clock: state.clock,
            commander: state.commander,
            host: self.host(),
            parent: state.parent.clone(),
            lock: LockView {
                required: state.lock.required,
                credential_id: state.lock.passkey.as_ref().map(|passkey| passkey.id.clone()),
                enrol_challenge: self.lock_challenge("enrol"),
                unlock_challenge: self.lock_challenge("unlock"),
            },
            ending: self.ending_title(),
            resolved: self.is_resolved(),
        }
    }

    fn seat_view(&self, id: SeatId, seat: &Seat) -> SeatView {
        let can_take_over = self.state.lock.required && seat.kind == SeatKind::Person;
        SeatView {
            name: seat.name.clone(),
            kind: seat.kind,
            connected: seat.connected,
            active: seat.active,
            has_vote: seat.has_vote(),
            left: seat.left,
            agent_seen: seat.agent_seen,
            scene: seat.scene,
            hand_over_challenge: can_take_over.then(|| self.hand_over_challenge(id)),
        }
    }
}

fn ballot_key(target: &str, seat: SeatId) -> String {
    format!("{target}/{seat}")
}
