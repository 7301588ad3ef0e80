//! What the real platform has no API for: filling a tenant, making it misbehave, and counting.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use vision_one::{Alert, Detection, Exception, TaskStatus};
use wire::{Refusal, sha256_hex};

use crate::workbench::Case;
use crate::{Operation, Tenant};

const MAX_ALERTS: usize = 500;
const MAX_DETECTIONS: usize = 5_000;
const MAX_FAULTS: usize = 100;
const MAX_KEYS: usize = 500;
const MAX_DELAY_MS: u32 = 120_000;

/// What to put in a tenant. An alert or detection replaces the one with its id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Seed {
    pub alerts: Vec<Alert>,
    pub detections: Vec<Detection>,
    pub exceptions: Vec<Exception>,
    pub own_domains: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Credentials {
    pub tenant_id: String,
    pub read_token: String,
    /// Reads as well.
    pub write_token: String,
}

/// The hashes of one pair of tokens.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Keys {
    pub read: String,
    pub write: String,
}

/// Spoils the next `times` requests of one operation. Faults on an operation apply in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub on: Operation,
    #[serde(default = "once")]
    pub times: u32,
    #[serde(flatten)]
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "effect", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Effect {
    /// A 429. Nothing is done.
    RateLimit { retry_after: u32 },
    /// A 502 in HTML. Nothing is done.
    Unavailable,
    /// A 504 in HTML, after the request has been carried out.
    ReplyLost,
    /// Carried out at once, and answered late.
    Slow { ms: u32 },
    /// A 207 whose every element has this status. Nothing is done.
    FailItem { status: u16 },
    /// Someone else has just started the same task.
    DuplicateTask,
    /// The task has `status` for `ms`, then ends as `outcome`.
    Task { status: TaskStatus, ms: u32, outcome: TaskStatus },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub own_domains: Vec<String>,
    /// Write requests that reached their handler, whatever it answered: not those that were
    /// unauthorised, rate limited or dropped by `unavailable`.
    pub writes: BTreeMap<Operation, u32>,
    pub isolated: BTreeSet<String>,
    pub faults_left: u32,
}

impl Tenant {
    /// Adds all of `seed`, or none of it.
    pub fn load(&mut self, seed: Seed, now: i64) -> Result<(), Refusal> {
        let mut next = self.clone();
        for alert in seed.alerts {
            let earlier = next.alerts.remove(&alert.id);
            let (notes, revision) = earlier.map_or_default(|case| (case.notes, case.revision + 1));
            next.alerts.insert(alert.id.clone(), Case { alert, notes, revision });
        }
        next.detections
            .extend(seed.detections.into_iter().map(|detection| (detection.uuid.clone(), detection)));
        if next.alerts.len() > MAX_ALERTS || next.detections.len() > MAX_DETECTIONS {
            let message = format!(
                "A tenant holds {MAX_ALERTS} alerts and {MAX_DETECTIONS} detections. Nothing changed."
            );
            return Err(Refusal::new("too_large", message, "Start a fresh tenant."));
        }
        for (position, exception) in seed.exceptions.into_iter().enumerate() {
            let added = next.lists.add_exception(exception, now);
            added.map_err(|problem| Refusal::invalid(format!("exceptions[{position}]: {problem}")))?;
        }
        next.lists.mark_excepted();
        next.own_domains.extend(seed.own_domains);
        next.own_domains.sort();
        next.own_domains.dedup();
        *self = next;
        Ok(())
    }

    /// Accepts one more pair of tokens. Past the limit, the oldest pair stops working.
    pub fn grant(&mut self, credentials: &Credentials) {
        self.keys.insert(
            0,
            Keys { read: sha256_hex(&credentials.read_token), write: sha256_hex(&credentials.write_token) },
        );
        self.keys.truncate(MAX_KEYS);
    }

    pub fn queue(&mut self, faults: Vec<Fault>) -> Result<(), Refusal> {
        if self.faults.len() + faults.len() > MAX_FAULTS {
            return Err(Refusal::invalid(format!("At most {MAX_FAULTS} faults can wait")));
        }
        if let Some(position) = faults.iter().position(|fault| !fault.can_happen()) {
            return Err(Refusal::invalid(format!(
                "Fault {position} is out of range or does not fit its operation"
            )));
        }
        self.faults.extend(faults);
        Ok(())
    }

    pub fn report(&self, now: i64) -> Report {
        Report {
            own_domains: self.own_domains.clone(),
            writes: self.writes.clone(),
            isolated: self.isolated(now),
            faults_left: self.faults.iter().map(|fault| fault.times).sum(),
        }
    }

    pub(crate) fn take_fault(&mut self, operation: Operation) -> Option<Effect> {
        let fault = self.faults.iter_mut().find(|fault| fault.on == operation)?;
        fault.times -= 1;
        let effect = fault.effect;
        self.faults.retain(|fault| fault.times > 0);
        Some(effect)
    }
}

impl Fault {
    /// A fault that did nothing would let a test pass without testing anything.
    fn can_happen(&self) -> bool {
        use Operation::{AddBlock, AddException, DeleteBlock, DeleteException, Isolate, Restore};
        let starts_task = matches!(self.on, Isolate | Restore);
        let is_batch =
            starts_task || matches!(self.on, AddBlock | DeleteBlock | AddException | DeleteException);
        let fits = match self.effect {
            Effect::RateLimit { .. } | Effect::Unavailable | Effect::ReplyLost => true,
            Effect::Slow { ms } => ms <= MAX_DELAY_MS,
            Effect::FailItem { status } => is_batch && (400..600).contains(&status),
            Effect::DuplicateTask => starts_task,
            Effect::Task { status, outcome, .. } => starts_task && !status.is_final() && outcome.is_final(),
        };
        fits && (1..=10_000).contains(&self.times)
    }
}

fn once() -> u32 {
    1
}
