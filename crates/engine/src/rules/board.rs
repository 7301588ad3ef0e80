//! Hypotheses, rebuttals and mitigations.

use wire::Refusal;

use super::{Ruled, Step, missing, room_for};
use crate::answer::Reply;
use crate::calls::team::*;
use crate::state::{Action, Citation, Hypothesis, Mitigation, PollResult, Rebuttal};
use crate::*;

impl Step<'_> {
    pub(super) fn propose_hypothesis(&mut self, claim: &ProposeHypothesis) -> Ruled {
        self.player(self.actor)?;
        let all = &self.state.board.hypotheses;
        // Nobody can withdraw what a departed seat left behind.
        let standing = all.values().filter(|one| !one.withdrawn && self.seat_of(one.by).is_ok()).count();
        room_for(standing, limits::HYPOTHESES, "standing hypotheses", "Ask an author to withdraw one.")?;
        room_for(all.len(), limits::HYPOTHESES_EVER, "hypotheses", "Revise one that is on the board.")?;
        let cites = self.citations(claim.cites.as_deref())?;
        let (id, cited) = (Id::after(all), !cites.is_empty());
        let hypothesis = Hypothesis {
            by: self.actor,
            title: claim.title.clone(),
            evidence: claim.evidence.clone(),
            cites,
            confidence: claim.confidence,
            opened_at: None,
            because: None,
            withdrawn: false,
        };
        self.state.board.hypotheses.insert(id, hypothesis);
        self.emit(Event::Hypothesised { hypothesis: id, cited });
        self.open_poll(id.to_string());
        Ok(Reply::Hypothesis(id))
    }

    pub(super) fn counter_hypothesis(&mut self, counter: &CounterHypothesis) -> Ruled {
        self.player(self.actor)?;
        let hypothesis = counter.hypothesis_id;
        self.standing(hypothesis)?;
        let all = &self.state.board.rebuttals;
        room_for(all.len(), limits::REBUTTALS, "rebuttals", "Vote, and give your reason with explain_vote.")?;
        let cites = self.citations(counter.cites.as_deref())?;
        let id = Id::after(all);
        let rebuttal = Rebuttal { hypothesis, by: self.actor, evidence: counter.evidence.clone(), cites };
        self.state.board.rebuttals.insert(id, rebuttal);
        self.emit(Event::Rebutted { hypothesis, rebuttal: id });
        Ok(Reply::Rebuttal(hypothesis, id))
    }

    pub(super) fn revise_hypothesis(&mut self, revision: &ReviseHypothesis) -> Ruled {
        let seat = self.player(self.actor)?;
        let id = revision.hypothesis_id;
        if self.standing(id)?.by.seat != Some(seat) {
            let message = format!("Only its author can revise or withdraw {id}. Nothing changed.");
            return Err(Refusal::new("not_author", message, "Argue against it with counter_hypothesis."));
        }
        let withdraw = revision.withdraw.unwrap_or_default();
        if !withdraw && revision.confidence.is_none() {
            return Err(Refusal::invalid("confidence is needed unless you withdraw"));
        }
        let cites = revision.cites.as_deref().map(|cites| self.citations(Some(cites))).transpose()?;
        let board = &mut self.state.board;
        let challenged =
            board.rebuttals.values().any(|one| one.hypothesis == id && one.by.seat != Some(seat));
        let hypothesis = board.hypotheses.get_mut(&id).ok_or_else(|| missing("hypothesis", id))?;
        let moved = revision.confidence.filter(|confidence| *confidence != hypothesis.confidence);
        if let Some(confidence) = moved {
            hypothesis.opened_at.get_or_insert(hypothesis.confidence);
            hypothesis.confidence = confidence;
        }
        if let Some(cites) = cites {
            hypothesis.cites = cites;
        }
        // An old reason must not be shown as the reason for a new change.
        let standing_reason = hypothesis.because.take().filter(|_| moved.is_none() && !withdraw);
        hypothesis.because =
            revision.because.clone().filter(|because| !because.is_empty()).or(standing_reason);
        hypothesis.withdrawn = withdraw;
        if withdraw {
            self.emit(Event::Withdrew { hypothesis: id, challenged });
            self.retire(id);
        } else {
            self.emit(Event::Revised { hypothesis: id, challenged: challenged && moved.is_some() });
        }
        Ok(Reply::Hypothesis(id))
    }

    pub(super) fn propose_mitigation(&mut self, proposal: &ProposeMitigation) -> Ruled {
        self.player(self.actor)?;
        self.standing(proposal.hypothesis_id)?;
        let (action, card) = self.drill_action(&proposal.action_id, proposal.target.as_deref())?;
        let twin = self
            .live_mitigations()
            .find(|(_, one)| one.action == Action::Drill(action.clone()))
            .map(|(id, _)| id);
        // The ballots of seats that have gone must not bar an action for good.
        let lost = |id: &MitigationId| {
            self.state
                .board
                .polls
                .get(&id.to_string())
                .is_some_and(|poll| poll.tally.result == PollResult::Lost)
        };
        if let Some(id) = twin.filter(|id| !lost(id)) {
            let message = format!("That action is already on the board as {id}. Nothing changed.");
            return Err(Refusal::new("duplicate_action", message, format!("Vote on {id}.")));
        }
        let all = &self.state.board.mitigations;
        room_for(all.len(), limits::MITIGATIONS, "mitigations", "Vote on one that is on the board.")?;
        let id = Id::after(all);
        if let Some(twin) = twin {
            self.supersede(twin);
        }
        self.weigh_proposal(&action);
        let mitigation = Mitigation {
            hypothesis: proposal.hypothesis_id,
            by: self.actor,
            action: Action::Drill(action),
            card,
            blast_radius: proposal.blast_radius.clone(),
            applied: false,
            superseded: false,
        };
        self.state.board.mitigations.insert(id, mitigation);
        self.emit(Event::MitigationProposed { mitigation: id });
        self.open_poll(id.to_string());
        Ok(Reply::Mitigation(id))
    }

    fn supersede(&mut self, id: MitigationId) {
        if let Some(mitigation) = self.state.board.mitigations.get_mut(&id) {
            mitigation.superseded = true;
        }
        self.close_poll(&id.to_string());
        self.cancel_approvals(|approval| approval.mitigation == Some(id));
        self.emit(Event::MitigationSuperseded { mitigation: id });
    }

    /// Closes the votes and requests that rested on a withdrawn hypothesis.
    fn retire(&mut self, hypothesis: HypothesisId) {
        let mitigations = self.state.board.mitigations.iter();
        let resting: Vec<_> =
            mitigations.filter(|(_, one)| one.hypothesis == hypothesis).map(|(id, _)| *id).collect();
        for target in resting.iter().map(ToString::to_string).chain([hypothesis.to_string()]) {
            self.close_poll(&target);
        }
        self.cancel_approvals(|approval| approval.mitigation.is_some_and(|id| resting.contains(&id)));
    }

    fn standing(&self, id: HypothesisId) -> Result<&Hypothesis, Refusal> {
        let hypothesis = self.state.board.hypotheses.get(&id).ok_or_else(|| missing("hypothesis", id))?;
        if hypothesis.withdrawn {
            return Err(Refusal::new(
                "withdrawn",
                format!("{id} was withdrawn. Nothing changed."),
                "Propose a new hypothesis.",
            ));
        }
        Ok(hypothesis)
    }

    fn citations(&self, cites: Option<&[ObservationId]>) -> Result<Vec<Citation>, Refusal> {
        let observations = &self.state.drill.observations;
        let mut citations: Vec<Citation> = Vec::new();
        for &id in cites.unwrap_or_default() {
            if id >= Id::after(observations) {
                let message = format!("Nobody has made an observation {id}. Nothing changed.");
                return Err(Refusal::new(
                    "not_observed",
                    message,
                    "Cite the observationId that a check or a log query returned.",
                ));
            }
            if citations.iter().all(|cited| cited.id != id) {
                let title =
                    observations.get(&id).map_or("An earlier observation", |observation| &observation.title);
                citations.push(Citation { id, title: title.to_owned() });
            }
        }
        Ok(citations)
    }
}

impl Room {
    /// Those that are not carried out, superseded or resting on a withdrawn hypothesis.
    pub(crate) fn live_mitigations(&self) -> impl Iterator<Item = (MitigationId, &Mitigation)> {
        let board = &self.state.board;
        let stands =
            |one: &Mitigation| board.hypotheses.get(&one.hypothesis).is_some_and(|claim| !claim.withdrawn);
        board
            .mitigations
            .iter()
            .filter(move |(_, one)| !one.applied && !one.superseded && stands(one))
            .map(|(id, one)| (*id, one))
    }
}
