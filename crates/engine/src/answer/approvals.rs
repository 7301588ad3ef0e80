//! A drill's approvals, as an agent reads them.

use serde_json::{Value, json};
use wire::Untrusted;

use super::{OVER, Sheet};
use crate::state::{Action, Approval, Status};
use crate::*;

impl Room {
    pub(super) fn approval_sheet(&self, id: ApprovalId, now: i64) -> Sheet {
        let Some(approval) = self.state.approvals.get(&id) else {
            return Sheet::new(json!({ "approvalId": id }));
        };
        let state_tool = if self.terms.mode == Mode::Team { "get_room_state" } else { "get_incident" };
        let next = match approval.status {
            _ if self.state.ended => OVER.to_owned(),
            Status::AwaitingHuman => format!("Wait for the answer with {state_tool} and waitSeconds."),
            Status::Granted => "Call apply_mitigation once, before it expires.".to_owned(),
            Status::Declined => {
                "Do not repeat it. Weigh the reason, and look at the evidence again.".to_owned()
            }
            Status::Expired | Status::Withdrawn | Status::Failed | Status::Refused | Status::Skipped => {
                "Ask again only if it is still right.".to_owned()
            }
            Status::Approved | Status::Sent | Status::Confirmed | Status::Unknown => {
                format!("Watch the effect with {state_tool} and waitSeconds.")
            }
        };
        let mut head = summary(id, approval, now);
        if let Some(head) = head.as_object_mut() {
            head.remove("result");
            head.insert("applied".into(), json!(approval.status == Status::Confirmed));
            head.insert("next".into(), next.into());
            head.insert("ending".into(), json!(self.ending_title()));
        }
        let mut sheet = Sheet::new(head);
        sheet.continued_by = Some(state_tool);
        if let Some(receipt) = &approval.receipt {
            sheet.list("result", [&*receipt.happened]);
            sheet
                .list("since", self.situation().iter().flat_map(|now| self.announced_since_last_action(now)));
            sheet.list("changed", receipt.changed.iter().map(ToString::to_string));
            sheet.list("why", receipt.why.as_deref());
        }
        sheet
    }

    /// The open approvals with the latest settled one, and then the rest. What the latest changed
    /// moves to the rest once the room has gone on to something else, to leave space for ids.
    pub(super) fn approvals_by_urgency(&self, now: i64) -> (Vec<Value>, Vec<Value>) {
        let (open, settled): (Vec<_>, Vec<_>) =
            self.state.approvals.iter().rev().partition(|(_, one)| one.status.is_open());
        let newest = self.state.drill.receipts.values().map(|receipt| receipt.seq).max();
        let is_old = |one: &Approval| one.receipt.as_ref().is_some_and(|receipt| Some(receipt.seq) < newest);
        let mut pressing: Vec<_> = open.iter().map(|(id, one)| summary(**id, one, now)).collect();
        let mut earlier = settled.iter().map(|(id, one)| account(**id, one, now));
        match settled.first() {
            Some((id, one)) if is_old(one) => pressing.push(summary(**id, one, now)),
            _ => pressing.extend(earlier.next()),
        }
        (pressing, earlier.collect())
    }
}

/// The summary, with what the action changed and why.
fn account(id: ApprovalId, approval: &Approval, now: i64) -> Value {
    let mut account = summary(id, approval, now);
    if let Some((fields, receipt)) = account.as_object_mut().zip(approval.receipt.as_ref()) {
        fields.insert("changed".into(), receipt.changed.iter().map(ToString::to_string).collect());
        fields.insert("why".into(), json!(receipt.why));
    }
    account
}

fn summary(id: ApprovalId, approval: &Approval, now: i64) -> Value {
    let (action_id, target) = named(&approval.action);
    json!({
        "approvalId": id,
        "actionId": action_id,
        "target": target,
        "status": approval.status,
        "expiresInSeconds": approval.status.is_open().then(|| (approval.expires_at - now).max(0) / 1000),
        "reason": approval.reason.as_deref().map(Untrusted::new),
        "result": approval.receipt.as_ref().map(|receipt| &receipt.happened),
    })
}

pub(super) fn named(action: &Action) -> (Option<&String>, Option<&String>) {
    if let Action::Drill(action) = action { (Some(&action.id), action.target.as_ref()) } else { (None, None) }
}
