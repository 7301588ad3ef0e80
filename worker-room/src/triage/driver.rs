//! Lanes of background work, so that a slow model never holds up an approved write. The alarm
//! starts them, and keeps watch while they run: whatever a crash cuts short is still owed by the log.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use edge::Outcome;
use engine::answer::Reply;
use engine::api::Preview;
use engine::{Actor, Command, Report};
use triage::platform::Platform;
use triage::{BlockEntry, Indicator, Lookup, Progress};

use super::stream::Listener;
use super::tenant::{Access, Line};
use crate::room::{Host, Live};

/// How soon the alarm looks in on a lane that is running.
const WATCH_MS: i64 = 3_000;
const SETTLE_MS: i64 = 3_000;
const REST_MS: i64 = 2_000;

#[derive(Default)]
pub struct Driver {
    model: Lane,
    platform: Lane,
    /// A real room's reports to the deployment.
    ledger: Lane,
    pub(super) listeners: RefCell<Vec<Listener>>,
    /// Of the turn under way, for whoever connects in the middle of it.
    pub(super) previews: RefCell<Vec<Preview>>,
}

#[derive(Default)]
struct Lane {
    busy: Cell<bool>,
    /// After a failure of ours, so that it is not tried again at once.
    rests_until: Cell<i64>,
}

impl Lane {
    fn due(&self, work: Option<i64>, now: i64) -> Option<i64> {
        if self.busy.get() { Some(now + WATCH_MS) } else { work.map(|due| due.max(self.rests_until.get())) }
    }

    fn claim(&self, work: Option<i64>, now: i64) -> bool {
        self.due(work, now).is_some_and(|due| due <= now) && !self.busy.replace(true)
    }
}

impl Host {
    /// When the alarm must next call [`Self::drive`].
    pub fn driver_due(&self, live: &Live, now: i64) -> Option<i64> {
        let Driver { model, platform, ledger, .. } = &self.driver;
        [
            model.due(model_work(live), now),
            platform.due(platform_work(live), now),
            ledger.due(self.ledger_work(live), now),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Starts each lane that has work and is not running.
    pub fn drive(self: &Rc<Self>) -> Outcome<()> {
        let (now, Driver { model, platform, ledger, .. }) = (edge::now(), &self.driver);
        let (model_work, platform_work, ledger_work) =
            self.with_stored(|live| Ok((model_work(live), platform_work(live), self.ledger_work(live))))?;
        if model.claim(model_work, now) {
            self.launch(|driver| &driver.model, self.clone().run_model());
        }
        if platform.claim(platform_work, now) {
            self.launch(|driver| &driver.platform, self.clone().run_jobs());
        }
        if ledger.claim(ledger_work, now) {
            let host = self.clone();
            self.launch(|driver| &driver.ledger, async move { host.check_in().await.map(drop) });
        }
        Ok(())
    }

    pub async fn look_up(&self, indicator: Option<&Indicator>) -> Outcome<Lookup> {
        Ok(self.platform()?.lookup(indicator, edge::now()).await)
    }

    /// Starts an approved write at once, and gives it a moment to settle, so that the caller's result
    /// can say what happened. The seated model's results wait in the engine instead.
    pub async fn await_settling(self: &Rc<Self>, actor: Actor, reply: Option<&Reply>) -> Outcome<()> {
        let Some(Reply::Approval(id)) = reply else { return Ok(()) };
        let until = edge::now() + SETTLE_MS;
        let waits = |live: &mut Live| {
            let is_model = live.room.running_model().is_some_and(|(seat, _)| actor.seat == Some(seat));
            Ok(!is_model && live.room.jobs().any(|(job, _)| job == *id))
        };
        self.drive()?;
        while self.with(waits)? && self.news(until).await {}
        Ok(())
    }

    pub fn report_in(&self, report: Report) -> Outcome<()> {
        self.with(|live| self.execute(live, Actor::SYSTEM, &Command::Report(report))).map(drop)
    }

    pub(super) fn access(&self) -> Outcome<Option<Access>> {
        self.store.get("access")
    }

    fn ledger_work(&self, live: &Live) -> Option<i64> {
        self.owes_report(live).then_some(0)
    }

    fn platform(&self) -> Outcome<Platform<Line>> {
        self.access()?.ok_or_else(crate::room::no_room)?.platform(&self.env)
    }

    fn launch(
        self: &Rc<Self>,
        lane: fn(&Driver) -> &Lane,
        work: impl Future<Output = Outcome<()>> + 'static,
    ) {
        let host = self.clone();
        self.state.wait_until(async move {
            if let Err(fault) = work.await {
                let code = host.refusal(fault).code;
                edge::log("driver_stopped", serde_json::json!({ "room": host.id().ok(), "code": code }));
                lane(&host.driver).rests_until.set(edge::now() + REST_MS);
            }
            lane(&host.driver).busy.set(false);
            // Entering the room sets the alarm for what is left. It fails only if the room is gone.
            let _ = host.drive().and_then(|()| host.with(|_| Ok(())));
        });
    }

    async fn run_jobs(self: Rc<Self>) -> Outcome<()> {
        let platform = self.platform()?;
        loop {
            // A real write is in the ledger, and has met the latest policy, before it leaves.
            let known: Vec<_> = self.with(|live| Ok(live.room.jobs().map(|(id, _)| id).collect()))?;
            self.check_in().await?;
            let now = edge::now();
            let (job, wants_list) = self.with(|live| {
                let due = live
                    .room
                    .jobs()
                    .filter(|(id, job)| job.due <= now && known.contains(id))
                    .min_by_key(|(_, job)| job.due);
                Ok((due.map(|(id, job)| (id, job.clone())), live.room.wants_block_list()))
            })?;
            if let Some((approval, job)) = job {
                // The runtime holds a request back until what was stored before it is durable.
                let report = |progress| self.report_in(Report::Job { approval, progress });
                let progress = platform.advance(&job, now, || report(Progress::Sending).is_ok()).await;
                report(
                    progress
                        .ok_or_else(|| edge::Fault::Broken("a write could not be marked as sent".into()))?,
                )?;
            } else if wants_list {
                let entries = platform.newest_entries().await.ok();
                self.report_in(Report::BlockList(
                    entries.map(|all| all.iter().map(BlockEntry::from).collect()),
                ))?;
            } else {
                return Ok(());
            }
        }
    }
}

fn model_work(live: &Live) -> Option<i64> {
    live.room.has_errand().then_some(0)
}

fn platform_work(live: &Live) -> Option<i64> {
    live.room.jobs().map(|(_, job)| job.due).chain(live.room.wants_block_list().then_some(0)).min()
}
