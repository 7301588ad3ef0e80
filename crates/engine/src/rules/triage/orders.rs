//! Proposing writes to the platform.

use triage::{Order, ProposeBlock, ProposeIsolation};
use wire::Refusal;

use super::super::approvals::Proposal;
use super::super::gate::{Petition, Ruling};
use super::super::{Ruled, Step, missing, room_for};
use super::conditions::READ_ONLY;
use crate::answer::Reply;
use crate::debrief::word;
use crate::state::{Action, Approval, Assurance, Card, Gate, Move, Status};
use crate::*;

#[derive(Default)]
struct Plea<'a> {
    confidence: Option<f64>,
    words: Option<&'a str>,
    undoes: Option<ApprovalId>,
}

impl Step<'_> {
    pub(in crate::rules) fn propose_block(&mut self, block: &ProposeBlock) -> Ruled {
        let plea = Plea { confidence: Some(block.confidence), words: Some(&block.reason), undoes: None };
        self.submit(Order::Block { indicator: block.indicator()? }, &plea)
    }

    pub(in crate::rules) fn propose_isolation(&mut self, isolation: &ProposeIsolation) -> Ruled {
        let host = self.alert()?.case.grounds.host(&isolation.host)?.clone();
        let plea =
            Plea { confidence: Some(isolation.confidence), words: Some(&isolation.reason), undoes: None };
        self.submit(Order::Isolate { host }, &plea)
    }

    pub(in crate::rules) fn undo(&mut self, id: ApprovalId) -> Ruled {
        let approval = self.state.approvals.get(&id).ok_or_else(|| missing("action", id))?;
        let order = self.inverse(id, approval).ok_or_else(|| {
            let message = format!(
                "{id} is not a block or an isolation of this run's that may be in force. Nothing changed."
            );
            Refusal::new("not_undoable", message, "Read the run's actions for one that is.")
        })?;
        let reply = self.submit(order, &Plea { undoes: Some(id), ..Plea::default() })?;
        Ok(self.act_if_commander(reply))
    }

    pub(in crate::rules) fn request_write_back(&mut self) -> Ruled {
        let alert_id = self.alert()?.case.heading.id.clone();
        let given = self.verdict().ok_or_else(|| {
            Refusal::new(
                "no_verdict",
                "There is no verdict to write back. Nothing changed.",
                "Submit one first.",
            )
        })?;
        if let Some(id) = self.waiting_write_back() {
            return Ok(Reply::Approval(id));
        }
        let seat = given.by.seat.and_then(|seat| self.state.seats.get(&seat));
        let kind = if given.by.origin == Origin::Human { "person" } else { "agent" };
        let author = format!("{} ({kind})", seat.map_or("", |seat| &seat.name));
        let note = given.verdict.note(&author, &self.reference(Id::after(&self.state.approvals)));
        let (status, result) = given.verdict.alert_state();
        let words = given.verdict.summary.clone();
        self.submit(
            Order::WriteBack { alert_id, status, result, note },
            &Plea { words: Some(&words), ..Plea::default() },
        )
    }

    /// A real alert is always offered its verdict, and a request never outlives the verdict in it.
    pub(super) fn renew_write_back(&mut self) {
        let waiting = self.waiting_write_back();
        self.cancel_approvals(|approval| {
            matches!(approval.action, Action::Platform(Order::WriteBack { .. }))
        });
        if waiting.is_some() || self.terms.tenant == TenantKind::Real {
            // The verdict stands even in a run that has no room for another action.
            let _ = self.request_write_back();
        }
    }

    /// The world changed while a request waited, and the gate now refuses it.
    pub(in crate::rules) fn refuse_request(&mut self, id: ApprovalId) {
        let reasons = self.last_reasons();
        let Some(one) = self.state.triage.as_mut().and_then(|triage| triage.moves.get_mut(&id)) else {
            return;
        };
        (one.gate, one.reasons) = (Gate::Refused, reasons.clone());
        self.change_approval(id, |approval| (approval.status, approval.reasons) = (Status::Refused, reasons));
        self.emit(Event::ActionMoved { approval: id });
    }

    fn submit(&mut self, order: Order, plea: &Plea) -> Ruled {
        self.player(self.actor)?;
        let action = Action::Platform(order.clone());
        if let Some(id) = self.repeated(&action) {
            return Ok(Reply::Approval(id));
        }
        let limit = match (plea.undoes, self.actor.origin) {
            (Some(_), _) if self.require_commander().is_ok() => limits::ORDERS_WITH_UNDOS,
            (_, Origin::Human) => limits::ORDERS,
            _ => limits::AGENT_ORDERS,
        };
        room_for(
            self.triage()?.moves.len(),
            limit,
            "such actions",
            "Submit the verdict, or run the alert again.",
        )?;

        let (version, confidence) = (self.state.version, plea.confidence);
        let ruling = self.gate(&Petition { action: &action, version, approval: None, confidence });
        let (gate, would) = match &ruling {
            Ruling::Run(_) => (Gate::Auto, None),
            Ruling::Wait(_) => (Gate::Human, None),
            Ruling::Refuse(refusal) => {
                let would =
                    if self.unattended(&order, confidence).is_ok() { Gate::Auto } else { Gate::Human };
                (Gate::Refused, (refusal.code == READ_ONLY).then_some(would))
            }
        };
        let (card, reasons) = (card(&order, would.unwrap_or(gate)), self.last_reasons());
        let words = plea.words.map(str::to_owned);
        let id =
            self.file(Proposal { action, card, words, mitigation: None, version: None }, reasons.clone());
        let one = Move {
            gate,
            would,
            reasons,
            confidence,
            detail: None,
            undoes: plea.undoes,
            borrowed: false,
            lapses_at: None,
            traced: None,
        };
        self.triage_mut()?.moves.insert(id, one);
        match ruling {
            Ruling::Wait(_) => self.emit(Event::ApprovalRequested { approval: id }),
            Ruling::Run(_) => {
                self.state.weakest_assurance = Some(Assurance::Auto);
                self.change_approval(id, |approval| {
                    (approval.decided_by, approval.assurance) = (Some(Actor::SYSTEM), Some(Assurance::Auto));
                });
                self.emit_as(Actor::SYSTEM, Event::RanUnattended { approval: id });
                self.start_job(id, &order);
            }
            Ruling::Refuse(refusal) => {
                self.change_approval(id, |approval| approval.status = Status::Refused);
                self.emit(Event::ActionMoved { approval: id });
                return Ok(Reply::Refused(refusal));
            }
        }
        Ok(Reply::Approval(id))
    }

    /// The earlier action that answers for this one. An agent cannot get round a wait, a person's
    /// no or an undo by asking again; a person may ask again for whatever is not under way.
    fn repeated(&self, action: &Action) -> Option<ApprovalId> {
        let stands = |id: ApprovalId, status| match status {
            Status::AwaitingHuman | Status::Approved | Status::Sent => true,
            Status::Refused | Status::Failed => false,
            _ if self.actor.origin == Origin::Agent => true,
            Status::Confirmed => {
                matches!(action, Action::Platform(Order::Isolate { .. })) && self.undone_by(id).is_none()
            }
            _ => false,
        };
        let mut same = self.state.approvals.iter().filter(|(_, approval)| approval.action == *action);
        same.rfind(|(id, approval)| stands(**id, approval.status)).map(|(id, _)| *id)
    }

    fn waiting_write_back(&self) -> Option<ApprovalId> {
        let is_it = |one: &Approval| {
            matches!(one.action, Action::Platform(Order::WriteBack { .. })) && one.status.is_open()
        };
        self.state.approvals.iter().find(|(_, one)| is_it(one)).map(|(id, _)| *id)
    }

    fn last_reasons(&self) -> Vec<String> {
        let reasons = self.events.iter().rev().find_map(|logged| match &logged.event {
            Event::GateAnswered { reasons, .. } => Some(reasons.clone()),
            _ => None,
        });
        reasons.unwrap_or_default()
    }
}

impl Room {
    /// What would undo an action, if it may be in force by this run's doing.
    pub(crate) fn inverse(&self, id: ApprovalId, approval: &Approval) -> Option<Order> {
        let may_be_in_force =
            matches!(approval.status, Status::Confirmed | Status::Unknown) && self.undone_by(id).is_none();
        if !may_be_in_force || self.state.triage.as_ref()?.moves.get(&id)?.borrowed {
            return None;
        }
        match &approval.action {
            Action::Platform(Order::Block { indicator }) => {
                Some(Order::Unblock { indicator: indicator.clone(), reference: self.reference(id) })
            }
            Action::Platform(Order::Isolate { host }) => Some(Order::Restore { host: host.clone() }),
            _ => None,
        }
    }

    pub(crate) fn undone_by(&self, id: ApprovalId) -> Option<ApprovalId> {
        let confirmed =
            |undo| self.state.approvals.get(undo).is_some_and(|one| one.status == Status::Confirmed);
        let mut moves = self.state.triage.iter().flat_map(|triage| &triage.moves);
        moves.find(|(undo, one)| one.undoes == Some(id) && confirmed(undo)).map(|(undo, _)| *undo)
    }

    pub(super) fn reference(&self, id: ApprovalId) -> String {
        format!("{}/{id}", self.state.room_id)
    }
}

fn card(order: &Order, gate: Gate) -> Card {
    let consequence = match order {
        Order::Block { .. } => {
            let days = triage::block_days(gate == Gate::Auto);
            format!("It is blocked across the tenant for {days} days. This can be undone.")
        }
        Order::Unblock { .. } => "It can be reached again from the whole tenant.".into(),
        Order::Isolate { .. } => {
            "The host loses its network, and its user cannot work, until it is restored.".into()
        }
        Order::Restore { .. } => "The host gets its network back.".into(),
        Order::WriteBack { status, result, .. } => format!(
            "The alert becomes {} and {}, with the verdict as a note, unless someone has changed it \
             meanwhile.",
            word(status),
            word(result)
        ),
    };
    let (_, value) = order.subject();
    Card { title: order.title(), target: Some(value.to_owned()), consequence }
}
