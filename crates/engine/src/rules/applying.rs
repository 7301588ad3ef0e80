//! Taking a team's mitigation from a passed vote to the commander, and from there to the world.

use wire::Refusal;

use super::approvals::Proposal;
use super::gate::{Petition, Ruling};
use super::{Ruled, Step, missing};
use crate::answer::Reply;
use crate::calls::team::{ApplyMitigation, RequestHumanConfirm};
use crate::state::{Action, Status};
use crate::*;

impl Step<'_> {
    pub(super) fn request_human_confirm(&mut self, request: &RequestHumanConfirm) -> Ruled {
        self.player(self.actor)?;
        let id = request.mitigation_id;
        let mitigation = self.state.board.mitigations.get(&id).ok_or_else(|| missing("mitigation", id))?;
        if request.withdraw.unwrap_or_default() {
            let open =
                self.open_approval(&mitigation.action).ok_or_else(|| missing("open request for", id))?;
            return self.withdraw_request(open);
        }
        if self.live_mitigations().all(|(live, _)| live != id) {
            let message =
                format!("{id} was already carried out, proposed afresh or withdrawn. Nothing changed.");
            return Err(Refusal::new(
                "vote_closed",
                message,
                "Check the service's status before you propose anything more.",
            ));
        }
        let (action, card, words) =
            (mitigation.action.clone(), mitigation.card.clone(), mitigation.blast_radius.clone());
        self.propose(Proposal {
            action,
            card,
            words: Some(words),
            mitigation: Some(id),
            version: request.state_version,
        })
    }

    pub(super) fn apply_mitigation(&mut self, apply: &ApplyMitigation) -> Ruled {
        self.player(self.actor)?;
        let action = self.action_to_apply(apply)?;
        let latest = self.state.approvals.iter().rfind(|(_, approval)| approval.action == action);
        let status = latest.map(|(_, approval)| approval.status);
        let granted = latest.filter(|_| status == Some(Status::Granted));
        let version = apply
            .state_version
            .or(granted.map(|(_, approval)| approval.version))
            .unwrap_or(self.state.version);
        let approval = granted.map(|(id, _)| *id);
        let ruling = self.carry_out(&Petition { action: &action, version, approval, confidence: None });
        let refusal = match (ruling, approval) {
            (Ruling::Run(_), Some(id)) => return Ok(Reply::Approval(id)),
            (Ruling::Refuse(refusal), _) => refusal,
            _ => self.receipt_for_refusal(&action, unapproved(status)),
        };
        // One that was proposed has been weighed already.
        if let Action::Drill(tried) = &action
            && self.state.board.mitigations.values().all(|one| one.action != action)
        {
            self.weigh_attempt(tried);
        }
        self.emit(Event::ApplyRefused { code: refusal.code.to_string() });
        Ok(Reply::Refused(refusal))
    }

    /// With no target given, the one that was approved. Failing that, the one that was last asked
    /// for or proposed, so that the refusal is about what the caller meant.
    fn action_to_apply(&self, apply: &ApplyMitigation) -> Result<Action, Refusal> {
        let as_given = || Ok(Action::Drill(self.drill_action(&apply.action_id, apply.target.as_deref())?.0));
        if apply.target.as_ref().is_some_and(|target| !target.is_empty()) {
            return as_given();
        }
        let named =
            |action: &&Action| matches!(action, Action::Drill(action) if action.id == apply.action_id);
        let asked = |wanted: fn(Status) -> bool| {
            let approvals = self.state.approvals.values().rev();
            approvals.filter(move |one| wanted(one.status)).map(|one| &one.action).filter(named)
        };
        if asked(|status| status == Status::Granted).count() > 1 {
            return Err(Refusal::invalid("target is needed: that action is approved for several"));
        }
        // A spent approval must not hide the same action's next target.
        let unspent = self.live_mitigations().filter(|(id, _)| self.has_passed(*id));
        let unspent: Vec<_> = unspent.map(|(_, one)| &one.action).filter(named).collect();
        let proposed = self.state.board.mitigations.values().rev().map(|one| &one.action).filter(named);
        let mut meant = asked(|status| status == Status::Granted)
            .chain(asked(|_| true).filter(|action| unspent.contains(action)))
            .chain(unspent.last().copied())
            .chain(asked(|_| true))
            .chain(proposed);
        meant.next().map_or_else(as_given, |action| Ok(action.clone()))
    }
}

/// Why an apply found no live approval, from what became of the latest request.
fn unapproved(latest: Option<Status>) -> Refusal {
    let ask = "Ask the commander with request_human_confirm.";
    let (code, cause, recovery) = match latest {
        Some(Status::AwaitingHuman) => (
            "needs_human_confirm",
            "The commander has not decided yet.",
            "Wait with get_room_state and waitSeconds.",
        ),
        Some(Status::Declined) => {
            ("approval_declined", "The commander declined this.", "Read their reason with get_room_state.")
        }
        Some(Status::Expired | Status::Granted) => ("approval_expired", "The approval has expired.", ask),
        Some(Status::Approved | Status::Sent | Status::Confirmed | Status::Unknown) => (
            "needs_human_confirm",
            "This was already applied, and its approval is spent.",
            "Watch the effect with get_service_status.",
        ),
        Some(Status::Withdrawn | Status::Failed | Status::Refused | Status::Skipped) | None => {
            ("needs_human_confirm", "A passed vote is not permission.", ask)
        }
    };
    Refusal::new(code, format!("{cause} Nothing was carried out."), recovery)
}
