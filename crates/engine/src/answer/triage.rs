//! Planning and wording the triage tools.

use serde_json::{Value, json};
use triage::{Indicator, Order};
use wire::{Refusal, Untrusted};

use super::{Reply, Work};
use crate::calls::Call;
use crate::calls::controls::Decision;
use crate::state::{Action, Status};
use crate::*;

/// A call that the tenant's lists must be read for.
#[derive(Debug)]
pub struct Consultation {
    pub call: Call,
    /// The value to look up. With none, the newest entries are wanted.
    pub indicator: Option<Indicator>,
}

impl Room {
    pub(super) fn plan_triage(&self, actor: Actor, call: Call) -> Result<(Work, Option<Reply>), Refusal> {
        let indicator = match &call {
            Call::GetAlert(ask) => {
                let page = self.alert()?.case.page(ask.cursor.as_deref())?;
                let unnoticed = actor.origin == Origin::Agent && !self.seat_of(actor)?.1.agent_seen;
                let work = if unnoticed { Work::Run(Command::Touch) } else { Work::Nothing };
                return Ok((work, Some(Reply::Data(json!(page)))));
            }
            Call::CheckBlockList(ask) => Some(ask.indicator()?),
            Call::ProposeIocBlock(block) => Some(Some(block.indicator()?)),
            Call::Decide(decide) if decide.decision == Decision::Approve => {
                let waiting =
                    self.state.approvals.get(&decide.approval_id).filter(|one| one.status.is_open());
                match waiting.map(|approval| &approval.action) {
                    Some(Action::Platform(Order::Block { indicator })) => Some(Some(indicator.clone())),
                    _ => None,
                }
            }
            _ => None,
        };
        let work = match indicator {
            Some(indicator) => Work::Consult(Box::new(Consultation { call, indicator })),
            None => Work::Run(Command::Call(call)),
        };
        Ok((work, None))
    }

    /// Within the budget by construction: a value has at most 2,048 characters.
    pub(super) fn order_data(&self, id: ApprovalId) -> Option<Value> {
        let (action, approval) = (self.run_action(id)?, self.state.approvals.get(&id)?);
        let outcome = match action.status {
            _ if action.undone_by.is_some() => "It was carried out, and a person has undone it.",
            Status::AwaitingHuman => "It waits for a person. Go on without waiting for the answer.",
            Status::Granted | Status::Approved => "It is approved, and has not been sent yet.",
            Status::Sent => "It was sent, and is not confirmed yet.",
            Status::Confirmed => "It was carried out, and confirmed by reading it back.",
            Status::Failed => "It failed.",
            Status::Unknown => "It is not known whether it was carried out. A person must check.",
            Status::Skipped => "There was nothing for us to do, so nothing was sent.",
            Status::Declined => "A person declined it.",
            Status::Refused => "The gate refused it.",
            Status::Expired | Status::Withdrawn => "Nobody approved it, so it was not carried out.",
        };
        let untrusted = |text: &Option<String>| text.as_deref().map(Untrusted::new);
        Some(json!({
            "approvalId": id,
            "kind": action.kind,
            "type": action.subject,
            "value": Untrusted::new(&action.value),
            "status": action.status,
            "gate": action.gate,
            "reasons": action.reasons,
            "outcome": outcome,
            "detail": untrusted(&action.detail),
            "reason": untrusted(&approval.reason),
        }))
    }
}
