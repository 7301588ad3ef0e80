//! A team's room as an agent reads it, most useful first.

use serde_json::{Value, json};
use wire::Untrusted;

use super::approvals::named;
use super::incident::{briefing, open_decisions};
use super::{Audience, Sheet};
use crate::state::{Citation, Hypothesis, Mitigation, PollResult, Rebuttal, Seat};
use crate::view::{Incident, Situation};
use crate::*;

impl Room {
    pub(super) fn briefing_sheet(&self, Audience { actor, now, .. }: Audience) -> Sheet {
        let mut sheet = Sheet::new(
            json!({ "seatId": actor.seat, "phase": self.phase(), "next": self.next_move(actor, now) }),
        );
        sheet.continued_by = Some("get_room_state");
        if let Some((incident, situation)) = self.incident().zip(self.situation()) {
            sheet.list("briefing", briefing(&incident));
            self.list_ids(&mut sheet, &incident, &situation);
        }
        sheet
    }

    pub(super) fn board_sheet(&self, Audience { actor, now, .. }: Audience) -> Sheet {
        let (state, board) = (&self.state, &self.state.board);
        let mut sheet = Sheet::new(json!({
            "you": actor.seat,
            "commander": state.commander,
            "phase": self.phase(),
            "ending": self.ending_title(),
            "next": self.next_move(actor, now),
        }));
        let Some((incident, situation)) = self.incident().zip(self.situation()) else { return sheet };
        let (pressing, earlier) = self.approvals_by_urgency(now);
        let live: Vec<_> = self.live_mitigations().map(|(id, _)| id).collect();
        let mitigations = board.mitigations.iter().filter(|(id, one)| one.applied || live.contains(id));
        let standing = board.hypotheses.iter().filter(|(_, one)| !one.withdrawn);
        let observations = state.drill.observations.iter().rev();

        sheet.list("latest", self.announced_since_last_action(&situation));
        sheet.list("approvals", pressing);
        sheet.list("mitigations", mitigations.clone().rev().map(|one| self.mitigation_item(one)));
        sheet.list("hypotheses", standing.clone().map(|one| self.hypothesis_item(one)));
        self.list_ids(&mut sheet, &incident, &situation);
        sheet.list("openDecisions", open_decisions(&situation));
        sheet.list("rebuttals", board.rebuttals.values().rev().map(rebuttal_item));
        sheet.list("claims", standing.map(claim_item));
        sheet.list("briefing", briefing(&incident));
        self.list_details(&mut sheet, &incident, &situation);
        sheet.list("voteReasons", self.vote_reasons());
        sheet.list("blastRadii", mitigations.map(blast_radius_item));
        sheet.list("seats", state.seats.iter().filter(|(_, seat)| !seat.left).map(seat_item));
        sheet.list("observations", observations.map(|(id, one)| format!("{id}: {}", one.title)));
        sheet.list("earlierApprovals", earlier);
        sheet
    }

    pub(super) fn vote_sheet(&self, target: &str) -> Sheet {
        let Some(poll) = self.state.board.polls.get(target) else { return Sheet::new(json!({})) };
        let tally = poll.tally;
        Sheet::new(json!({
            "targetId": target,
            "yes": tally.yes,
            "no": tally.no,
            "abstain": tally.abstain,
            "needed": tally.needed,
            "passed": tally.result == PollResult::Passed,
        }))
    }

    fn list_ids(&self, sheet: &mut Sheet, incident: &Incident, situation: &Situation) {
        sheet.list("checks", situation.evidence.iter().map(|evidence| &*evidence.id));
        sheet.list("actions", self.action_ids());
        sheet.list("services", incident.services.clone());
    }

    fn mitigation_item(&self, (id, mitigation): (&MitigationId, &Mitigation)) -> Value {
        let (action_id, target) = named(&mitigation.action);
        json!({
            "id": id,
            "for": mitigation.hypothesis,
            "actionId": action_id,
            "target": target,
            "votes": self.votes(&id.to_string()),
            "applied": mitigation.applied.then_some(true),
        })
    }

    fn hypothesis_item(&self, (id, hypothesis): (&HypothesisId, &Hypothesis)) -> Value {
        json!({
            "id": id,
            "by": hypothesis.by.seat,
            "title": Untrusted::new(&hypothesis.title),
            "confidence": hypothesis.confidence,
            "openedAt": hypothesis.opened_at,
            "cites": ids(&hypothesis.cites),
            "votes": self.votes(&id.to_string()),
        })
    }

    fn vote_reasons(&self) -> impl Iterator<Item = Value> {
        self.state.board.polls.iter().flat_map(|(target, poll)| {
            poll.ballots.iter().filter_map(move |(seat, ballot)| {
                let rationale = Untrusted::new(ballot.rationale.as_ref()?);
                Some(json!({ "on": target, "by": seat, "choice": ballot.choice, "rationale": rationale }))
            })
        })
    }

    fn votes(&self, target: &str) -> Option<String> {
        let poll = self.state.board.polls.get(target)?;
        let counts = format!("{} yes, {} no", poll.tally.yes, poll.tally.no);
        let missing: Vec<_> = self.missing_votes(poll).map(|seat| seat.to_string()).collect();
        Some(match poll.tally.result {
            PollResult::Passed => format!("passed: {counts}"),
            PollResult::Lost => format!("lost: {counts}"),
            PollResult::Open => format!(
                "{counts}, needs {}; missing {}",
                poll.tally.needed,
                wire::clip(&missing.join(" "), 40)
            ),
        })
    }
}

fn rebuttal_item(Rebuttal { hypothesis, by, evidence, cites }: &Rebuttal) -> Value {
    json!({ "of": hypothesis, "by": by.seat, "evidence": Untrusted::new(evidence), "cites": ids(cites) })
}

fn claim_item((id, hypothesis): (&HypothesisId, &Hypothesis)) -> Value {
    let because = hypothesis.because.as_deref().map(Untrusted::new);
    json!({ "of": id, "evidence": Untrusted::new(&hypothesis.evidence), "because": because })
}

fn blast_radius_item((id, mitigation): (&MitigationId, &Mitigation)) -> Value {
    json!({ "of": id, "text": Untrusted::new(&mitigation.blast_radius) })
}

fn seat_item((id, seat): (&SeatId, &Seat)) -> Value {
    json!({ "id": id, "name": Untrusted::new(&seat.name), "kind": seat.kind, "active": seat.active })
}

fn ids(cites: &[Citation]) -> Vec<ObservationId> {
    cites.iter().map(|citation| citation.id).collect()
}
