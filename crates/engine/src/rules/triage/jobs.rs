//! Following an approved write until it settles. A status never says more than is known.

use triage::{DAY_MS, Job, Order, Outcome, Progress, Stage};

use super::super::{Ruled, Step, missing};
use crate::answer::Reply;
use crate::state::{Assurance, Status};
use crate::*;

impl Step<'_> {
    /// Spends the approval.
    pub(in crate::rules) fn start_job(&mut self, id: ApprovalId, order: &Order) {
        let unattended =
            self.state.approvals.get(&id).is_some_and(|one| one.assurance == Some(Assurance::Auto));
        let (reference, now) = (self.reference(id), self.now);
        let Some(triage) = &mut self.state.triage else { return };
        let job = Job {
            order: order.clone(),
            reference,
            unattended,
            etag: triage.etag.clone(),
            stage: Stage::Unsent,
            status_set: false,
            rebuffs: 0,
            setbacks: 0,
            approved_at: now,
            due: now,
        };
        triage.jobs.insert(id, job);
        self.change_approval(id, |approval| approval.status = Status::Approved);
    }

    pub(super) fn advance_job(&mut self, id: ApprovalId, progress: &Progress) -> Ruled {
        let now = self.now;
        let triage = self.triage_mut()?;
        let job = triage.jobs.get_mut(&id).ok_or_else(|| missing("write under way", id))?;
        let mut detail = None;
        match progress {
            Progress::Sending if job.stage != Stage::Unsent || objection(&triage.policy, job).is_some() => {
                return Err(missing("unsent write", id));
            }
            Progress::Sending => job.stage = Stage::Sent,
            Progress::Paused { stage, wait_ms, setback, detail: why } => {
                let tries = if *stage == Stage::Unsent { &mut job.rebuffs } else { &mut job.setbacks };
                *tries = if *setback { *tries + 1 } else { 0 };
                (job.stage, job.due, detail) =
                    (stage.clone(), now + (*wait_ms).clamp(1, limits::TIME_MS), Some(why.clone()));
            }
            Progress::StatusSet => {
                (job.stage, job.status_set) = (Stage::Unsent, true);
                (job.rebuffs, job.setbacks) = (0, 0);
            }
            Progress::Settled { outcome, detail, etag } => {
                triage.etag = etag.clone().or(triage.etag.take());
                self.settle_job(id, *outcome, detail);
                return Ok(Reply::Approval(id));
            }
        }
        let status =
            if job.stage == Stage::Unsent && !job.status_set { Status::Approved } else { Status::Sent };
        if let Some(one) = triage.moves.get_mut(&id) {
            one.detail = detail;
            one.borrowed = matches!(job.stage, Stage::Task { duplicate: true, .. });
        }
        self.change_approval(id, |approval| approval.status = status);
        self.emit(Event::ActionMoved { approval: id });
        self.drop_forbidden_jobs();
        Ok(Reply::Approval(id))
    }

    /// A write can wait up to an hour to leave, and the settings may change meanwhile.
    pub(super) fn drop_forbidden_jobs(&mut self) {
        let Ok(triage) = self.triage() else { return };
        let unsent = triage.jobs.iter().filter(|(_, job)| job.stage == Stage::Unsent);
        let forbidden = unsent.filter_map(|(id, job)| {
            let done =
                if job.status_set { "The status was set, but no note was sent" } else { "Nothing was sent" };
            Some((*id, format!("{done}: {}.", objection(&triage.policy, job)?)))
        });
        for (id, detail) in forbidden.collect::<Vec<_>>() {
            self.settle_job(id, Outcome::Failed, &detail);
        }
    }

    fn settle_job(&mut self, id: ApprovalId, outcome: Outcome, detail: &str) {
        let now = self.now;
        let Some(triage) = &mut self.state.triage else { return };
        let (Some(job), Some(one)) = (triage.jobs.remove(&id), triage.moves.get_mut(&id)) else { return };
        one.detail = Some(detail.to_owned());
        if outcome == Outcome::Confirmed && matches!(job.order, Order::Block { .. }) {
            one.lapses_at = Some(now + i64::from(triage::block_days(job.unattended)) * DAY_MS);
        }
        triage.block_list_stale |= matches!(job.order, Order::Block { .. } | Order::Unblock { .. });
        let status = match outcome {
            Outcome::Confirmed => Status::Confirmed,
            Outcome::Failed => Status::Failed,
            Outcome::Skipped => Status::Skipped,
            Outcome::Unknown => Status::Unknown,
        };
        self.state.version += u32::from(outcome == Outcome::Confirmed);
        self.change_approval(id, |approval| approval.status = status);
        self.emit(Event::ActionSettled { approval: id, outcome });
    }
}

fn objection(policy: &Policy, job: &Job) -> Option<&'static str> {
    match &job.order {
        _ if policy.read_only => Some("the tenant was made read-only"),
        Order::Block { indicator } if policy.profile.protection(indicator).is_some() => {
            Some("the value is now protected")
        }
        _ if job.unattended && policy.bar.is_none() => Some("unattended blocks were switched off"),
        _ => None,
    }
}
