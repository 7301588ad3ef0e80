//! Triage: opening a run, verdicts, operators and the trace.

mod conditions;
mod jobs;
mod orders;

use std::collections::BTreeMap;

use triage::{BlockList, CheckBlockList, Verdict};
use wire::Refusal;

use super::{Ruled, Step, room_for};
use crate::answer::Reply;
use crate::state::{GivenVerdict, SeatKind, TraceItem, TraceStep, Triage};
use crate::*;

impl Step<'_> {
    pub(super) fn open_run(&mut self, alert: &AlertSetup) {
        self.state.triage = Some(Triage {
            policy: alert.policy.clone(),
            operator: alert.operator.clone(),
            etag: alert.etag.clone(),
            verdicts: Vec::new(),
            moves: BTreeMap::new(),
            jobs: BTreeMap::new(),
            block_list: None,
            block_list_stale: true,
            trace: Vec::new(),
            traced_actions: BTreeMap::new(),
        });
        if let Some(operator) = &alert.operator {
            self.set_lock(true, Some(operator.passkey.clone()));
        }
        self.add_model(&alert.analyst);
    }

    pub(super) fn take_report(&mut self, report: &Report) -> Ruled {
        match report {
            Report::Turn { seat, turn } => self.take_turn(*seat, turn),
            Report::Result { seat, result } => self.take_result(*seat, result),
            Report::Failure { seat, reason, usage } => self.take_failure(*seat, reason, *usage),
            Report::Job { approval, progress } => self.advance_job(*approval, progress),
            Report::BlockList(entries) => {
                let triage = self.triage_mut()?;
                (triage.block_list, triage.block_list_stale) = (entries.clone(), false);
                self.emit(Event::BlockListRead);
                Ok(Reply::Done)
            }
            Report::Policy(policy) => {
                self.triage_mut()?.policy = policy.clone();
                self.emit(Event::PolicyChanged);
                self.drop_forbidden_jobs();
                Ok(Reply::Done)
            }
            Report::Operator { seat, operator } => self.give_command(*seat, operator),
        }
    }

    pub(super) fn check_block_list(&mut self, asked: &CheckBlockList) -> Ruled {
        let listed = self.lookup.entries.as_deref().ok_or_else(|| {
            let recovery = "Go on without it: the gate makes the same checks.";
            Refusal::new("unavailable", "The block list could not be read. Nothing changed.", recovery)
        })?;
        let list = BlockList::new(asked, listed, &self.profile()?, &self.alert()?.case.grounds)?;
        Ok(Reply::Data(serde_json::json!(list)))
    }

    /// A person's verdict amends whatever came before. An agent's never replaces another's, but
    /// the run's own analyst always gets to give its one.
    pub(super) fn submit_verdict(&mut self, verdict: &Verdict) -> Ruled {
        let (seat, by, at) = (self.player(self.actor)?, self.actor, self.now);
        let verdict = verdict.clone().checked(&self.alert()?.case.grounds)?;
        let index = self.triage()?.verdicts.len();
        let analysts_first = self.state.models.contains_key(&seat) && !self.has_given_verdict(seat);
        if by.origin == Origin::Agent && index > 0 && !analysts_first {
            let message = "A verdict was already given, and only a person can amend it. Nothing changed.";
            return Err(Refusal::new("already_decided", message, "Tell your person if you disagree."));
        }
        if !analysts_first {
            room_for(index, limits::VERDICTS, "verdicts", "Add a note instead.")?;
        }
        self.triage_mut()?.verdicts.push(GivenVerdict { by, at, verdict });
        self.emit(Event::VerdictGiven { index });
        self.trace(TraceStep::Verdict { index });
        if self.verdict().is_some_and(|current| current.by == by) {
            self.renew_write_back();
        }
        let outcome = "The verdict is recorded. The alert stays as it is until a person approves a change.";
        Ok(Reply::Data(serde_json::json!({ "outcome": outcome })))
    }

    /// Stops the analyst and withdraws what waits. What was done can still be undone.
    pub(super) fn stop_run(&mut self) -> Ruled {
        self.require_leader(self.actor)?;
        if let Some((seat, _)) = self.running_model() {
            self.stop_model(seat, Some("The commander stopped the run."));
        }
        self.cancel_approvals(|_| true);
        Ok(Reply::Done)
    }

    /// Whatever waits stays waiting, for the new commander's passkey.
    fn give_command(&mut self, seat: SeatId, operator: &Operator) -> Ruled {
        let is_person = self.seat_of(Actor::person(seat))?.1.kind == SeatKind::Person;
        if self.terms.tenant != TenantKind::Real || !is_person {
            return Err(Refusal::invalid(
                "An operator takes command only of a real room, from a person's seat",
            ));
        }
        self.triage_mut()?.operator = Some(operator.clone());
        let from = self.state.commander.replace(seat);
        self.emit_as(Actor::person(seat), Event::CommandHandedOver { from, to: seat });
        self.set_lock(true, Some(operator.passkey.clone()));
        Ok(Reply::Done)
    }

    pub(super) fn trace(&mut self, step: TraceStep) {
        let (seq, at) = (self.seq(), self.now);
        if let Some(triage) = &mut self.state.triage {
            triage.trace.push(TraceItem { seq, at, step });
        }
    }

    /// Adds every action whose status has changed to the trace.
    pub(super) fn trace_actions(&mut self) {
        let Some(triage) = &self.state.triage else { return };
        let status = |id| self.state.approvals.get(id).map(|approval| approval.status);
        let moved = triage.moves.iter().filter(|(id, one)| one.traced != status(id));
        let actions: Vec<_> = moved.filter_map(|(id, _)| self.room.run_action(*id)).collect();
        for action in actions {
            let (approval_id, status) = (action.approval_id, action.status);
            self.trace(TraceStep::Action { approval_id, status });
            if let Some(triage) = &mut self.state.triage
                && let Some(one) = triage.moves.get_mut(&approval_id)
            {
                one.traced = Some(status);
                triage.traced_actions.insert(triage.trace.len(), action);
            }
        }
    }

    fn triage_mut(&mut self) -> Result<&mut Triage, Refusal> {
        self.state.triage.as_mut().ok_or_else(not_a_run)
    }

    /// The tenant's profile, with the exceptions that were just looked up.
    fn profile(&self) -> Result<triage::Profile, Refusal> {
        let mut profile = self.triage()?.policy.profile.clone();
        profile.exceptions.extend(self.lookup.exceptions.iter().flatten().cloned());
        Ok(profile)
    }
}

impl Room {
    pub fn alert(&self) -> Result<&AlertSetup, Refusal> {
        self.alert.as_deref().ok_or_else(not_a_run)
    }

    pub fn triage(&self) -> Result<&Triage, Refusal> {
        self.state.triage.as_ref().ok_or_else(not_a_run)
    }

    /// The one that stands: a person's latest, or else the latest.
    pub fn verdict(&self) -> Option<&GivenVerdict> {
        let verdicts = &self.state.triage.as_ref()?.verdicts;
        verdicts.iter().rfind(|given| given.by.origin == Origin::Human).or(verdicts.last())
    }

    /// Refuses, in a real room, whatever would let in someone who is no operator or would put
    /// another passkey in charge: invites, links, recovery codes and hand-overs.
    pub fn require_simulated(&self) -> Result<(), Refusal> {
        (self.terms.tenant == TenantKind::Simulated).ok_or_else(|| {
            let message = "A real tenant's room is for operators only. Nothing changed.";
            Refusal::new("forbidden", message, "Sign in as an operator.")
        })
    }

    pub(crate) fn has_given_verdict(&self, seat: SeatId) -> bool {
        let mut verdicts = self.state.triage.iter().flat_map(|triage| &triage.verdicts);
        verdicts.any(|given| given.by == Actor::agent(seat))
    }
}

fn not_a_run() -> Refusal {
    Refusal::new(
        "wrong_mode",
        "This room is not a triage run. Nothing changed.",
        "Use this room's own tools.",
    )
}
