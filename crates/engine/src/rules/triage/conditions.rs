//! What the gate weighs for a write to the platform. Of a model's words, only its confidence
//! comes in, and that can only make an action wait.

use triage::{Indicator, Order};
use wire::Refusal;

use super::super::Step;
use crate::state::Gate;
use crate::*;

pub const READ_ONLY: &str = "read_only";

/// Whether a condition holds, and the sentence that says so.
type Condition = (bool, String);

impl Step<'_> {
    pub(in crate::rules) fn order_objections(&self, order: &Order, confidence: Option<f64>) -> Vec<Refusal> {
        let (triage, profile) = match self.triage().and_then(|triage| Ok((triage, self.profile()?))) {
            Ok(found) => found,
            Err(refusal) => return vec![refusal],
        };
        let mut objections = Vec::new();
        let mut object = |code, message: &str| {
            objections.push(Refusal::new(code, message, "Leave it as it is, and say so in the verdict."));
        };
        if let Order::Block { indicator } = order {
            if let Some(reason) = profile.protection(indicator) {
                object("protected", &format!("{reason} A protected value is never blocked."));
            }
            if self.lookup.entries.iter().flatten().any(|entry| entry.object.is(indicator)) {
                object("already_listed", "It is already on the block list, and that entry is left as it is.");
            }
        }
        if objections.is_empty() && triage.policy.read_only {
            let (would, reasons) = match self.unattended(order, confidence) {
                Ok(reasons) => ("run unattended", reasons),
                Err(reasons) => ("waited for a person", reasons),
            };
            let first = format!("The tenant is read-only, so nothing was sent. It would have {would}.");
            let recovery = "Go on as if it had been accepted.";
            objections
                .extend([first].into_iter().chain(reasons).map(|why| Refusal::new(READ_ONLY, why, recovery)));
        }
        objections
    }

    /// Every reason why it may run with no person, or else every reason why it may not.
    pub(in crate::rules) fn unattended(
        &self,
        order: &Order,
        confidence: Option<f64>,
    ) -> Result<Vec<String>, Vec<String>> {
        let always = |what: &str| Err(vec![format!("{what} always waits for a person.")]);
        let conditions = match (order, confidence) {
            (Order::Block { indicator }, Some(confidence)) => {
                self.block_conditions(indicator, confidence).map_err(|refusal| vec![refusal.message])?
            }
            (Order::Block { .. }, None) => return Err(vec!["It was put before a person.".to_owned()]),
            (Order::Isolate { .. }, _) => return always("Isolating a host"),
            (Order::Restore { .. }, _) => return always("Restoring a host"),
            (Order::Unblock { .. }, _) => return always("Removing a block"),
            (Order::WriteBack { .. }, _) => return always("Changing or closing an alert"),
        };
        let all_hold = conditions.iter().all(|(holds, _)| *holds);
        let reasons = conditions.into_iter().filter(|(holds, _)| *holds == all_hold).map(|(_, why)| why);
        if all_hold { Ok(reasons.collect()) } else { Err(reasons.collect()) }
    }

    fn block_conditions(&self, indicator: &Indicator, confidence: f64) -> Result<Vec<Condition>, Refusal> {
        let (triage, origin) = (self.triage()?, self.alert()?.case.grounds.origin(indicator));
        let policy = &triage.policy;
        let is = |holds: bool, words: &str| (holds, words.to_owned());
        let this_run =
            triage.moves.values().filter(|one| one.would.unwrap_or(one.gate) == Gate::Auto).count();
        let under_way = triage.jobs.values().filter(|job| job.unattended).count();
        let mut conditions = vec![
            (
                true,
                format!(
                    "It is a block, which lapses in {} days and can be undone.",
                    triage::block_days(true)
                ),
            ),
            match policy.bar {
                Some(bar) if confidence >= bar => {
                    (true, format!("Confidence {confidence} reaches the bar of {bar}."))
                }
                Some(bar) => (false, format!("Confidence {confidence} is below the bar of {bar}.")),
                None => is(false, "No operator has set a bar for unattended blocks."),
            },
            is(origin.is_sensor(), origin.reason()),
            match self.lookup.exceptions {
                Some(_) => is(true, "The exception list was read, and does not have it."),
                None => is(false, "The exception list could not be read."),
            },
            budget("run's", this_run, policy.run_budget),
            match self.lookup.unattended_today.filter(|_| self.lookup.entries.is_some()) {
                Some(today) => budget("day's", today as usize + under_way, policy.day_budget),
                None => is(false, "The block list could not be read, so the day's budget is not known."),
            },
        ];
        let real = self.terms.tenant == TenantKind::Real;
        if real && !policy.profile.has_own_entries() {
            conditions.push(is(false, "No operator has listed the tenant's own domains and ranges."));
        }
        // Being signed in must not be enough to write, and every seat's person holds its agent's token.
        let analysts = self.actor.seat.is_some_and(|seat| self.state.models.contains_key(&seat));
        if self.actor.origin != Origin::Agent || real && !analysts {
            conditions.push(is(false, "It was proposed by hand, so the commander signs it."));
        }
        Ok(conditions)
    }
}

fn budget(whose: &str, used: usize, budget: u32) -> Condition {
    match used < budget as usize {
        true => (true, format!("The {whose} budget has room: {used} of {budget} unattended blocks used.")),
        false => (false, format!("The {whose} budget of {budget} unattended blocks is spent.")),
    }
}
