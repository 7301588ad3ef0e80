//! Carrying a job out. Vision One has no idempotency keys, so a write is sent again only when the
//! platform said that it did nothing. Otherwise it is read back, or left unknown for a person.

use serde_json::Value;
use vision_one::{AlertUpdate, Endpoint, Error, Item, NewBlock, Task, TaskStatus};
use wire::{clip, plain};

use super::{Platform, Transport, UNATTENDED};
use crate::{DAY_MS, Job, Order, Outcome, Progress, Stage, block_days};

const MAX_SETBACKS: u32 = 8;
/// How often a write that does not show is looked for again.
const MAX_ABSENCES: u32 = 3;
/// An approval is for now. A write that could not leave within this long is dropped.
const SEND_WITHIN_MS: i64 = 60 * 60_000;
const FOLLOW_FOR_MS: i64 = 7 * DAY_MS;
const MIN_POLL_MS: i64 = 300;
const MAX_POLL_MS: i64 = 10 * 60_000;
/// The platform's clock may be behind ours.
const CLOCK_SKEW_MS: i64 = 5 * 60_000;

impl<T: Transport> Platform<T> {
    /// Takes `job` one step on. `sending` must store [`Progress::Sending`]; if it cannot, nothing
    /// is sent and there is nothing to report.
    pub async fn advance(&self, job: &Job, now: i64, sending: impl FnOnce() -> bool) -> Option<Progress> {
        let mut progress = match &job.stage {
            Stage::Unsent => self.send(job, now, sending).await?,
            Stage::Sent => self.read_back(job).await,
            Stage::Task { id, duplicate } => match self.call(&self.client.get_task(id)).await {
                Ok(task) => follow(job, &task, *duplicate, now),

                // The task goes on through an outage, so following it does too.
                Err(error @ (Error::RateLimited { .. } | Error::Uncertain { .. }))
                    if now - job.approved_at <= FOLLOW_FOR_MS =>
                {
                    retry(job.setbacks, job.stage.clone(), &error)
                }
                Err(error) => unreadable(job, job.stage.clone(), &error),
            },
        };
        if let Progress::Settled { outcome, detail, etag } = &mut progress
            && job.status_set
        {
            // Our own change moved the alert's version, and must not look like someone else's.
            *etag = self.alert_as_ordered(&job.order).await.ok().flatten().flatten();
            if *outcome != Outcome::Confirmed {
                *detail = format!("The status was set. As for the note: {detail}");
            }
        }
        Some(progress)
    }

    async fn send(&self, job: &Job, now: i64, sending: impl FnOnce() -> bool) -> Option<Progress> {
        if now - job.approved_at > SEND_WITHIN_MS {
            return Some(settled(Outcome::Failed, "It could not be sent within an hour of its approval."));
        }
        match self.reason_not_to(job).await {
            Ok(None) => {}
            Ok(Some(progress)) => return Some(progress),
            Err(error) => return Some(not_done(job, &error)),
        }
        if !sending() {
            return None;
        }
        Some(match self.write(job).await {
            Ok(Item::Task { id, duplicate }) => {
                pause(Stage::Task { id, duplicate }, MIN_POLL_MS, false, "The platform has a task for it.")
            }
            Ok(Item::Done) | Err(Error::Uncertain { .. }) => self.read_back(job).await,
            Err(error) => not_done(job, &error),
        })
    }

    /// Adding overwrites and deleting asks no questions, so the list is looked at first.
    async fn reason_not_to(&self, job: &Job) -> Result<Option<Progress>, Error> {
        let skip = |why| Some(settled(Outcome::Skipped, why));
        Ok(match &job.order {
            Order::Block { indicator } => match self.entry(indicator).await? {
                Some(_) => skip("It was already on the block list, and that entry is left as it is."),
                None => None,
            },
            Order::Unblock { indicator, reference } => match self.entry(indicator).await? {
                Some(entry) if entry.description.contains(&tag(reference)) => None,
                Some(_) => skip("The entry on the list is someone else's, so it is left as it is."),
                None => skip("It is not on the block list."),
            },
            Order::WriteBack { .. } if job.etag.is_none() => Some(settled(
                Outcome::Failed,
                "The platform gave no version for the alert, so a change by someone else could not be \
                 ruled out.",
            )),
            _ => None,
        })
    }

    async fn write(&self, job: &Job) -> Result<Item, Error> {
        let author = if job.unattended { UNATTENDED } else { "Countersign, approved by a person" };
        let (client, description) = (&self.client, format!("{author} {}", tag(&job.reference)));
        let call = match &job.order {
            Order::Block { indicator } => {
                let days = Some(block_days(job.unattended));
                client.add_block(&NewBlock { indicator: indicator.clone(), description, days })
            }
            Order::Unblock { indicator, .. } => client.delete_block(indicator),
            Order::Isolate { host } => client.isolate(&Endpoint::from(host), &description),
            Order::Restore { host } => client.restore(&Endpoint::from(host), &description),
            Order::WriteBack { alert_id, note, .. } if job.status_set => {
                return self.call(&client.add_note(alert_id, note)).await.map(|_| Item::Done);
            }
            Order::WriteBack { alert_id, status, result, .. } => {
                let update = AlertUpdate { status: Some(*status), investigation_result: Some(*result) };
                let call = client.update_alert(alert_id, job.etag.as_deref().unwrap_or_default(), &update);
                return self.call(&call).await.map(|()| Item::Done);
            }
        };
        self.call(&call).await
    }

    async fn read_back(&self, job: &Job) -> Progress {
        match self.trace_of(job).await {
            Ok(Some(progress)) => progress,
            Ok(None) if job.setbacks < MAX_ABSENCES => pause(
                Stage::Sent,
                backoff(job.setbacks),
                true,
                "It may have been sent, and does not show yet.",
            ),
            Ok(None) => settled(
                Outcome::Unknown,
                "It may have been sent, but it does not show. It was not sent again: check in Vision One.",
            ),
            Err(error) => unreadable(job, Stage::Sent, &error),
        }
    }

    /// What shows of a write on the platform, if anything does.
    async fn trace_of(&self, job: &Job) -> Result<Option<Progress>, Error> {
        let (tag, confirmed) = (tag(&job.reference), |detail| settled(Outcome::Confirmed, detail));
        Ok(match &job.order {
            Order::Block { indicator } => self.entry(indicator).await?.map(|entry| {
                match (entry.description.contains(&tag), entry.in_exception_list) {
                    (true, false) => confirmed("It is on the block list."),
                    (true, true) => confirmed("It is on the block list, but an exception overrules it."),
                    (false, _) => {
                        settled(Outcome::Skipped, "Someone else's entry for it is on the block list.")
                    }
                }
            }),
            Order::Unblock { indicator, .. } => {
                self.entry(indicator).await?.is_none().then(|| confirmed("It is off the block list."))
            }
            Order::Isolate { .. } | Order::Restore { .. } => {
                let tasks = self.client.list_tasks(job.approved_at - CLOCK_SKEW_MS);
                self.find(tasks, |task| task.description.contains(&tag)).await?.map(|Task { id, .. }| {
                    pause(Stage::Task { id, duplicate: false }, MIN_POLL_MS, false, "Its task was found.")
                })
            }
            Order::WriteBack { alert_id, .. } if job.status_set => {
                let note = self.find(self.client.list_notes(alert_id), |note| {
                    note.content.lines().next().is_some_and(|line| line.ends_with(&tag))
                });
                note.await?.map(|_| confirmed("The alert has the new status and the note."))
            }
            Order::WriteBack { .. } => self.alert_as_ordered(&job.order).await?.map(|_| Progress::StatusSet),
        })
    }

    /// The alert's version, if it has the status that a write-back gives it.
    async fn alert_as_ordered(&self, order: &Order) -> Result<Option<Option<String>>, Error> {
        let Order::WriteBack { alert_id, status, result, .. } = order else { return Ok(None) };
        let alert = self.call(&self.client.get_alert(alert_id)).await?;
        Ok(((alert.value.status, alert.value.investigation_result) == (*status, *result))
            .then_some(alert.etag))
    }
}

fn follow(job: &Job, task: &Task, duplicate: bool, now: i64) -> Progress {
    let name = format!(
        "Task {}{}",
        tidy(&task.id),
        if duplicate { ", which this action did not start," } else { "" }
    );
    let age = now - job.approved_at;
    let state = match task.status {
        TaskStatus::Succeeded => return settled(Outcome::Confirmed, &format!("{name} succeeded.")),
        TaskStatus::Failed => {
            let cause = task.error.as_ref().and_then(|error| error.get("message")).and_then(Value::as_str);
            return settled(Outcome::Failed, &format!("{name} failed. {}", tidy(cause.unwrap_or_default())));
        }
        TaskStatus::Canceled => return settled(Outcome::Failed, &format!("{name} was cancelled.")),
        TaskStatus::Rejected => {
            return settled(Outcome::Failed, &format!("{name} was rejected in Vision One."));
        }
        _ if age > FOLLOW_FOR_MS => {
            return settled(
                Outcome::Unknown,
                &format!("{name} has not ended in a week. Check in Vision One."),
            );
        }
        TaskStatus::Queued => "is queued",
        TaskStatus::PendingApproval => "awaits approval in Vision One",
        TaskStatus::Running | TaskStatus::Unknown => "is under way",
    };
    pause(job.stage.clone(), (age / 4).clamp(MIN_POLL_MS, MAX_POLL_MS), false, &format!("{name} {state}."))
}

/// The write is known not to have happened.
fn not_done(job: &Job, error: &Error) -> Progress {
    match error {
        Error::Rejected { status: 412, .. } => settled(
            Outcome::Failed,
            "Someone changed the alert after this run read it, so nothing was written. Run it again.",
        ),
        Error::Rejected { .. } => settled(Outcome::Failed, &error.to_string()),
        _ if job.rebuffs >= MAX_SETBACKS => {
            settled(Outcome::Failed, &format!("Nothing was written. {error}"))
        }
        _ => retry(job.rebuffs, Stage::Unsent, error),
    }
}

/// The write may have happened, and cannot be read back.
fn unreadable(job: &Job, stage: Stage, error: &Error) -> Progress {
    if job.setbacks >= MAX_SETBACKS {
        return settled(
            Outcome::Unknown,
            &format!("It could not be read back. Check in Vision One. {error}"),
        );
    }
    retry(job.setbacks, stage, error)
}

fn retry(tries: u32, stage: Stage, error: &Error) -> Progress {
    let asked_ms = match error {
        Error::RateLimited { retry_after_seconds } => i64::from(*retry_after_seconds) * 1000,
        _ => 0,
    };
    pause(stage, asked_ms.max(backoff(tries)), true, &error.to_string())
}

fn backoff(tries: u32) -> i64 {
    1000 << tries.min(MAX_SETBACKS)
}

fn pause(stage: Stage, wait_ms: i64, setback: bool, detail: &str) -> Progress {
    Progress::Paused { stage, wait_ms, setback, detail: detail.to_owned() }
}

fn settled(outcome: Outcome, detail: &str) -> Progress {
    Progress::Settled { outcome, detail: detail.trim_end().to_owned(), etag: None }
}

/// Closed at both ends, so that `a1` is never found in `a12`.
fn tag(reference: &str) -> String {
    format!("[{reference}]")
}

fn tidy(text: &str) -> String {
    clip(&plain(text), 200)
}
