//! The one gate. Every write to a world passes through [`Step::gate`], and every answer is logged.

use wire::Refusal;

use super::Step;
use crate::state::{Action, Answer, DrillAction, Receipt, Status};
use crate::*;

/// What a caller puts before the gate.
pub(super) struct Petition<'a> {
    pub action: &'a Action,
    /// The `stateVersion` on which the caller relies.
    pub version: u32,
    /// The approval that the caller would spend.
    pub approval: Option<ApprovalId>,
    /// What the proposer of a write to the platform claims.
    pub confidence: Option<f64>,
}

pub(super) enum Ruling {
    Run(Vec<String>),
    Wait(Vec<String>),
    Refuse(Refusal),
}

impl Step<'_> {
    pub(super) fn gate(&mut self, petition: &Petition) -> Ruling {
        let mut objections = self.objections(petition);
        let (answer, reasons) = if !objections.is_empty() {
            (Answer::Refuse, objections.iter().map(|objection| objection.message.clone()).collect())
        } else if let Some(authority) = self.authority(petition) {
            (Answer::Run, vec![authority])
        } else if let Action::Platform(order) = petition.action {
            match self.unattended(order, petition.confidence) {
                Ok(reasons) => (Answer::Run, reasons),
                Err(reasons) => (Answer::Wait, reasons),
            }
        } else {
            (Answer::Wait, vec!["It changes a live system, so a person must approve it.".to_owned()])
        };
        let objection = (!objections.is_empty()).then(|| objections.swap_remove(0));
        let code = objection.as_ref().map(|objection| objection.code.to_string());
        self.emit(Event::GateAnswered {
            action: petition.action.clone(),
            answer,
            reasons: reasons.clone(),
            code,
        });
        match objection {
            Some(objection) => Ruling::Refuse(self.receipt_for_refusal(petition.action, objection)),
            None if answer == Answer::Run => Ruling::Run(reasons),
            None => Ruling::Wait(reasons),
        }
    }

    /// Shows a refusal beside the action's control.
    pub(super) fn receipt_for_refusal(&mut self, action: &Action, refusal: Refusal) -> Refusal {
        if let Action::Drill(action) = action {
            self.receipt_for_failure(&action.id, self.actor, &refusal.message, &refusal.recovery);
        }
        refusal
    }

    pub(super) fn receipt_for_failure(&mut self, action: &str, by: Actor, happened: &str, recovery: &str) {
        let (happened, recovery) = (happened.to_owned(), Some(recovery.to_owned()));
        let receipt = Receipt { seq: self.seq(), by, happened, changed: Vec::new(), why: None, recovery };
        self.leave_receipt(format!("action:{action}"), receipt);
    }

    fn authority(&self, petition: &Petition) -> Option<String> {
        if let Action::Inject(_) = petition.action {
            return Some("The host may make the scenario's own events happen.".to_owned());
        }
        let id = petition.approval?;
        let approval = self.state.approvals.get(&id)?;
        let live = approval.status == Status::Granted && self.now < approval.expires_at;
        (live && approval.action == *petition.action)
            .then(|| format!("Approval {id} is live and names exactly this action."))
    }

    fn objections(&self, petition: &Petition) -> Vec<Refusal> {
        let (state, mut objections) = (&self.state, Vec::new());
        let mut object = |code, message: &str, recovery: &str| {
            objections.push(Refusal::new(code, format!("{message} Nothing was carried out."), recovery));
        };
        if petition.version != state.version {
            let message =
                format!("The world is at stateVersion {}, not {}.", state.version, petition.version);
            object(
                "stale_state",
                &message,
                "Read the state again, and if this is still right, repeat it with the new stateVersion.",
            );
        }
        if state.drill.in_flight.is_some() {
            object(
                "apply_in_progress",
                "Another action is being carried out.",
                "Wait for its result, then read the state.",
            );
        }
        if state.drill.deeds.len() >= limits::DEEDS {
            object(
                "room_full",
                &format!("A drill takes at most {} actions.", limits::DEEDS),
                "End the drill.",
            );
        }
        if let Action::Drill(action) = petition.action {
            if self.is_settled_decision(action) {
                object(
                    "already_decided",
                    "That decision has been made.",
                    "Read the state for what is still open.",
                );
            }
            if self.terms.mode == Mode::Team && !self.has_majority(petition) {
                object(
                    "not_passed",
                    "No mitigation for this action has passed its vote.",
                    "Win the vote on it first.",
                );
            }
        }
        if let Action::Platform(order) = petition.action {
            objections.extend(self.order_objections(order, petition.confidence));
        }
        objections
    }

    fn is_settled_decision(&self, action: &DrillAction) -> bool {
        match self.story.as_ref().and_then(|story| story.choice(&action.id)) {
            Some(scenario::Choice::Option(decision, _)) => {
                self.state.drill.decided.contains_key(&decision.id)
            }
            _ => false,
        }
    }

    /// With no approval in hand, a vote that was already acted on still counts, so that a second
    /// apply is told the truer cause: its approval is spent.
    fn has_majority(&self, petition: &Petition) -> bool {
        let fits = |id, action: &Action| action == petition.action && self.has_passed(id);
        let mut applied = self.state.board.mitigations.iter().filter(|(_, one)| one.applied);
        self.live_mitigations().any(|(id, one)| fits(id, &one.action))
            || petition.approval.is_none() && applied.any(|(id, one)| fits(*id, &one.action))
    }
}
