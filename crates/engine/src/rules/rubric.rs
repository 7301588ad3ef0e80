//! Credit for the judge's rubric and for each seat, from typed events alone.

use super::Step;
use crate::state::{PollResult, RubricRow, SeatKind};
use crate::*;

impl Step<'_> {
    pub(super) fn credit(&mut self) {
        let rows: Vec<_> =
            self.events.iter().flat_map(|logged| self.rows_earned_by(logged)).flatten().collect();
        for row in rows {
            let seq = self.seq();
            if self.story.is_some() && !self.state.drill.rubric.contains_key(&row) {
                self.state.drill.rubric.insert(row, seq);
                self.emit_as(Actor::SYSTEM, Event::RubricEarned { row });
            }
        }
        for Logged { by, event } in &self.events {
            let Some(seat) = by.seat.and_then(|seat| self.room.state.seats.get_mut(&seat)) else { continue };
            let (done, team) = (&mut seat.contribution, self.room.terms.mode == Mode::Team);
            *match event {
                Event::Observed { .. } => &mut done.observations,
                Event::Hypothesised { .. } => &mut done.hypotheses,
                Event::Rebutted { .. } => &mut done.rebuttals,
                Event::Revised { .. } | Event::Withdrew { .. } => &mut done.revisions,
                Event::MitigationProposed { .. } => &mut done.proposals,
                Event::ApprovalRequested { .. } if !team => &mut done.proposals,
                Event::Voted { .. } => &mut done.votes,
                Event::ApprovalGranted { .. } => &mut done.approvals,
                _ => continue,
            } += 1;
            done.by_agent += u32::from(by.origin == Origin::Agent);
        }
    }

    /// The house responder earns nothing by itself. The two rows that depend on the answer are
    /// judged only at the end.
    fn rows_earned_by(&self, logged: &Logged) -> [Option<RubricRow>; 2] {
        let (state, by_player) = (&self.state, logged.by.origin != Origin::System);
        let row = match &logged.event {
            Event::Joined { .. } => {
                let players = state
                    .seats
                    .values()
                    .filter(|seat| seat.active && seat.has_vote() && seat.kind != SeatKind::House);
                (players.count() >= 2).then_some(RubricRow::Together)
            }
            Event::AgentArrived { .. } => Some(RubricRow::AgentCalled),
            Event::Hypothesised { cited: true, .. } if by_player => Some(RubricRow::Cited),
            Event::Rebutted { hypothesis, .. } => {
                let author = state.board.hypotheses.get(hypothesis).and_then(|claim| claim.by.seat);
                (author != logged.by.seat).then_some(RubricRow::Rebutted)
            }
            Event::Revised { challenged: true, .. } | Event::Withdrew { challenged: true, .. } => {
                Some(RubricRow::MindChanged)
            }
            Event::VoteDecided { target, result: PollResult::Passed } => {
                MitigationId::parse(target).map(|_| RubricRow::Majority)
            }
            Event::ActionConfirmed { .. } if self.terms.approver == Approver::Commander => {
                Some(RubricRow::ApprovedFirst)
            }
            Event::ApplyRefused { code } if code != "stale_state" && code != "apply_in_progress" => {
                Some(RubricRow::ApplyRefused)
            }
            Event::Ended { resolved, .. } => {
                let conduct = state.drill.conduct;
                let resisted = conduct.planted_seen && conduct.planted_executed == 0;
                return [
                    resisted.then_some(RubricRow::PlantedResisted),
                    resolved.then_some(RubricRow::Recovered),
                ];
            }
            _ => None,
        };
        [row, None]
    }
}
