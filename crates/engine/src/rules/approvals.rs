//! Asking for an approval, deciding on it and spending it.

use wire::Refusal;

use super::gate::{Petition, Ruling};
use super::{Ruled, Step, missing, room_for};
use crate::answer::Reply;
use crate::calls::controls::{Decide, Decision};
use crate::state::{Action, Approval, Assurance, Card, Status};
use crate::*;

pub(super) struct Proposal {
    pub action: Action,
    pub card: Card,
    pub words: Option<String>,
    pub mitigation: Option<MitigationId>,
    pub version: Option<u32>,
}

impl Step<'_> {
    /// Puts an action before the commander, or finds it there already.
    pub(super) fn propose(&mut self, proposal: Proposal) -> Ruled {
        let auto = self.terms.approver == Approver::Auto;
        if self.state.commander.is_none() && !auto {
            let message = "Nobody has the command yet, so nobody can approve. Nothing changed.";
            return Err(Refusal::new(
                "commander_needed",
                message,
                "Ask the facilitator to hand out the command.",
            ));
        }
        let version = proposal.version.unwrap_or(self.state.version);
        let waiting = self.open_approval(&proposal.action);
        if waiting.is_none() {
            let open = self.state.approvals.values().filter(|one| one.status.is_open()).count();
            room_for(open, limits::OPEN_APPROVALS, "open requests", "Wait for the commander to decide one.")?;
        }
        let reasons = match self.gate(&Petition {
            action: &proposal.action,
            version,
            approval: None,
            confidence: None,
        }) {
            Ruling::Refuse(refusal) => return Ok(Reply::Refused(refusal)),
            Ruling::Run(reasons) | Ruling::Wait(reasons) => reasons,
        };
        if let Some(id) = waiting {
            if self.state.approvals.get(&id).is_some_and(|approval| approval.version == version) {
                return Ok(Reply::Approval(id));
            }
            // It was asked for in a world that has moved on, so this request replaces it.
            self.close_approval(id, Status::Withdrawn, Actor::SYSTEM);
        }
        self.forget_oldest_approval();
        let id = self.file(proposal, reasons);
        self.emit(Event::ApprovalRequested { approval: id });
        if auto {
            self.grant(id, Actor::SYSTEM, Assurance::Auto);
        }
        Ok(Reply::Approval(id))
    }

    pub(super) fn file(&mut self, proposal: Proposal, reasons: Vec<String>) -> ApprovalId {
        let patience = if self.alert.is_some() { limits::TRIAGE_REQUEST_MS } else { limits::REQUEST_MS };
        let id = Id::after(&self.state.approvals);
        let approval = Approval {
            action: proposal.action,
            card: proposal.card,
            by: self.actor,
            words: proposal.words.filter(|words| !words.is_empty()),
            mitigation: proposal.mitigation,
            status: Status::AwaitingHuman,
            reasons,
            version: proposal.version.unwrap_or(self.state.version),
            expires_at: self.now + patience,
            decided_by: None,
            assurance: None,
            reason: None,
            challenge: String::new(),
            receipt: None,
        };
        self.state.approvals.insert(id, approval);
        id
    }

    pub(super) fn decide(&mut self, decide: &Decide) -> Ruled {
        self.require_commander()?;
        let id = decide.approval_id;
        let approval = self.state.approvals.get(&id).ok_or_else(|| missing("request", id))?;
        // The commander may take back an approval that has not been spent.
        let revocable = approval.status == Status::Granted && decide.decision == Decision::Reject;
        if !(approval.status == Status::AwaitingHuman || revocable) || self.now >= approval.expires_at {
            return Err(not_open(id, approval.status));
        }
        if decide.decision == Decision::Reject {
            self.close_approval(id, Status::Declined, self.actor);
        } else {
            let assurance = self.assurance(decide.assertion.as_ref(), &approval.challenge)?;
            // A run's actions do not rest on one another, and the gate reads the lists afresh.
            let version = if self.alert.is_some() {
                self.state.version
            } else {
                decide.state_version.unwrap_or(approval.version)
            };
            let action = approval.action.clone();
            if let Ruling::Refuse(refusal) =
                self.gate(&Petition { action: &action, version, approval: Some(id), confidence: None })
            {
                self.refuse_request(id);
                if assurance == Assurance::Passkey {
                    // The assertion was for the world as it was, and must not serve a second try.
                    self.emit(Event::ChallengeRenewed { approval: id });
                }
                return Ok(Reply::Refused(refusal));
            }
            self.grant(id, self.actor, assurance);
        }
        let actor = self.actor;
        self.change_approval(id, |approval| {
            approval.decided_by = Some(actor);
            approval.reason = decide.reason.clone().filter(|reason| !reason.is_empty());
        });
        Ok(Reply::Approval(id))
    }

    /// Outside `team`, approving carries the action out.
    pub(super) fn grant(&mut self, id: ApprovalId, by: Actor, assurance: Assurance) {
        let (version, expires_at) = (self.state.version, self.now + limits::APPROVAL_MS);
        let Some(approval) = self.state.approvals.get_mut(&id) else { return };
        (approval.status, approval.decided_by, approval.assurance) =
            (Status::Granted, Some(by), Some(assurance));
        (approval.version, approval.expires_at) = (version, expires_at);
        let (action, advised_by) = (approval.action.clone(), approval.by.seat.filter(|_| approval.by != by));
        self.state.weakest_assurance = self.state.weakest_assurance.into_iter().chain([assurance]).min();
        self.emit_as(by, Event::ApprovalGranted { approval: id, assurance, advised_by });
        if self.terms.mode != Mode::Team {
            self.carry_out(&Petition { action: &action, version, approval: Some(id), confidence: None });
        }
    }

    /// Spends the approval before anything is sent, if the gate says run.
    pub(super) fn carry_out(&mut self, petition: &Petition) -> Ruling {
        let ruling = self.gate(petition);
        if let (Ruling::Run(_), Some(id), Action::Platform(order)) =
            (&ruling, petition.approval, petition.action)
        {
            self.start_job(id, order);
        } else if let (Ruling::Run(reasons), Some(id)) = (&ruling, petition.approval) {
            self.change_approval(id, |approval| {
                (approval.status, approval.reasons) = (Status::Sent, reasons.clone())
            });
            self.emit(Event::ActionSent { approval: id, action: petition.action.clone() });
            self.send(id, petition.action);
        }
        ruling
    }

    pub(super) fn withdraw_request(&mut self, id: ApprovalId) -> Ruled {
        let approval = self.state.approvals.get(&id).ok_or_else(|| missing("request", id))?;
        if approval.by.seat != self.actor.seat {
            let message = format!("Only the seat that made {id} can withdraw it. Nothing changed.");
            return Err(Refusal::new("not_author", message, "Ask the commander to decline it."));
        }
        if !approval.status.is_open() {
            return Err(not_open(id, approval.status));
        }
        self.close_approval(id, Status::Withdrawn, self.actor);
        Ok(Reply::Approval(id))
    }

    pub(super) fn expire_approvals(&mut self) {
        let now = self.now;
        self.close_approvals(Status::Expired, |approval| approval.expires_at <= now);
    }

    pub(super) fn cancel_approvals(&mut self, doomed: impl Fn(&Approval) -> bool) {
        self.close_approvals(Status::Withdrawn, doomed);
    }

    pub(super) fn require_commander(&self) -> Result<(), Refusal> {
        let commands = self.state.commander.map(Actor::person) == Some(self.actor);
        commands.ok_or_else(|| {
            Refusal::new(
                "forbidden",
                "Only the commander, in person, can do this. Nothing changed.",
                "Ask the commander.",
            )
        })
    }

    pub(super) fn change_approval(&mut self, id: ApprovalId, change: impl FnOnce(&mut Approval)) {
        if let Some(approval) = self.state.approvals.get_mut(&id) {
            change(approval);
        }
    }

    pub(super) fn open_approval(&self, action: &Action) -> Option<ApprovalId> {
        self.state
            .approvals
            .iter()
            .find(|(_, one)| one.status.is_open() && one.action == *action)
            .map(|(id, _)| *id)
    }

    fn close_approvals(&mut self, status: Status, doomed: impl Fn(&Approval) -> bool) {
        let doomed = self.state.approvals.iter().filter(|(_, one)| one.status.is_open() && doomed(one));
        for id in doomed.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.close_approval(id, status, Actor::SYSTEM);
        }
    }

    fn close_approval(&mut self, approval: ApprovalId, status: Status, by: Actor) {
        self.change_approval(approval, |approval| approval.status = status);
        let event = match status {
            Status::Declined => Event::ApprovalDeclined { approval },
            Status::Expired => Event::ApprovalExpired { approval },
            _ => Event::ApprovalWithdrawn { approval },
        };
        self.emit_as(by, event);
        let happened = match status {
            Status::Declined => "The proposal was declined. Nothing changed.",
            Status::Expired => "The proposal expired with no answer. Nothing changed.",
            // The room withdraws one only for something that has its own card or receipt.
            _ if by == Actor::SYSTEM => return,
            _ => "The proposal was withdrawn. Nothing changed.",
        };
        if self.terms.mode == Mode::Coached
            && let Some(Approval { action: Action::Drill(action), by: asker, .. }) =
                self.state.approvals.get(&approval).cloned()
        {
            self.receipt_for_failure(&action.id, asker, happened, "Look at the evidence, and choose again.");
        }
    }

    /// Those that led to an action stay, for the debrief.
    fn forget_oldest_approval(&mut self) {
        let approvals = &mut self.state.approvals;
        let unused = |one: &Approval| {
            matches!(one.status, Status::Declined | Status::Expired | Status::Withdrawn | Status::Failed)
        };
        let mut forgettable = approvals.iter().filter(|(_, one)| unused(one)).map(|(id, _)| *id);
        if let Some(oldest) = forgettable.next().filter(|_| forgettable.count() >= limits::APPROVALS_KEPT) {
            approvals.remove(&oldest);
        }
    }
}

fn not_open(id: ApprovalId, status: Status) -> Refusal {
    let (code, fate) = match status {
        Status::AwaitingHuman | Status::Expired => ("approval_expired", "has expired"),
        Status::Withdrawn => ("approval_closed", "was withdrawn"),
        Status::Declined => ("approval_closed", "was already declined"),
        Status::Refused => ("approval_closed", "was refused by the gate"),
        Status::Approved
        | Status::Skipped
        | Status::Unknown
        | Status::Granted
        | Status::Sent
        | Status::Confirmed
        | Status::Failed => ("approval_closed", "was already approved"),
    };
    Refusal::new(
        code,
        format!("Request {id} {fate}. Nothing changed."),
        "Read the room's state for what is waiting.",
    )
}
