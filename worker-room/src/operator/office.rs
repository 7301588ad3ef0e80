//! The part of the Deployment object that keeps the roster, and keeps real rooms in step with it.

use edge::{Fault, Outcome, Sql};
use futures_util::future::join_all;
use operators::Roster;
use serde::de::IgnoredAny;
use worker::{Env, Storage};

use super::books::{Books, Untold};
use super::crew::{CheckIn, Standing};
use crate::rooms;

const RETELL_MS: i64 = 5_000;
const TELL_WITHIN_MS: u64 = 10_000;

pub struct Office {
    pub(super) env: Env,
    pub(super) books: Books,
    storage: Storage,
}

impl Office {
    pub fn new(env: Env, storage: Storage) -> Self {
        Self { env, books: Books(Sql(storage.sql())), storage }
    }

    pub fn check_in(&self, CheckIn { summary, entries, sessions, reserving }: CheckIn) -> Outcome<Standing> {
        let (roster, now, id) = (self.roster()?, edge::now(), &summary.run.run_id);
        self.books.record(entries, &summary, reserving)?;
        let mut ended = Vec::new();
        for hash in sessions {
            match roster.live_session(&hash, now) {
                Some(session) => self.books.watch(id, session.ends_at)?,
                None => ended.push(hash),
            }
        }
        let (revision, settings) = roster.settings();
        let unattended_today = self.books.unattended_today(id)?;
        Ok(Standing { revision, policy: settings.policy()?, ended, unattended_today })
    }

    /// Ends the sessions that have run out, and has every room that missed a change check in.
    /// The alarm does the same, until all of them have.
    pub async fn tell_rooms(&self) -> Outcome<()> {
        let (mut roster, now) = (self.roster()?, edge::now());
        if let Some(ended_at) = roster.next_expiry().filter(|at| *at <= now) {
            roster.drop_expired_sessions(now);
            self.books.mark_untold(ended_at)?;
            self.save(&roster)?;
        }
        self.arm().await?;
        join_all(self.books.untold()?.iter().map(|room| self.tell(room))).await.into_iter().collect()
    }

    pub(super) fn roster(&self) -> Outcome<Roster> {
        if !self.books.0.has_table("roster")? {
            self.books.create()?;
        }
        let mut roster = match self.books.parsed("SELECT value FROM roster", [])?.pop() {
            Some(roster) => roster,
            None => Roster::new(edge::random_hex()?)?,
        };
        let tenant = ["VISION_ONE_URL", "VISION_ONE_TOKEN"].map(|name| edge::setting(&self.env, name));
        if roster.point_at(wire::sha256_hex(serde_json::to_vec(&tenant)?)) {
            self.save(&roster)?;
        }
        Ok(roster)
    }

    pub(super) fn save(&self, roster: &Roster) -> Outcome<()> {
        self.books
            .0
            .run("INSERT OR REPLACE INTO roster VALUES (1, ?)", [serde_json::to_string(roster)?.into()])
    }

    async fn tell(&self, room: &Untold) -> Outcome<()> {
        match edge::within(TELL_WITHIN_MS, rooms::tell::<IgnoredAny>(&self.env, &room.id, "check-in", &()))
            .await
        {
            Some(Ok(_)) => self.books.mark_told(room),
            // A room that is still opening checks in before it does anything.
            Some(Err(Fault::Refused(refusal))) if refusal.status() == 404 => self.books.mark_told(room),
            _ => Ok(()),
        }
    }

    async fn arm(&self) -> Outcome<()> {
        let now = edge::now();
        let retell = (!self.books.untold()?.is_empty()).then_some(now + RETELL_MS);
        if let Some(due) = retell.into_iter().chain(self.roster()?.next_expiry()).min() {
            self.storage
                .set_alarm(std::time::Duration::from_millis((due - now).max(1).unsigned_abs()))
                .await?;
        }
        Ok(())
    }
}
