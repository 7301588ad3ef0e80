//! The Deployment object's tables of real runs. Nothing here awaits, so each function is atomic.

use edge::{Outcome, Sql};
use operators::api::Page;
use operators::{RunSummary, Summary, Waiting};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use worker::SqlStorageValue;

use crate::quota::DAY_MS;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS roster (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS runs (
        id TEXT PRIMARY KEY, alert TEXT NOT NULL COLLATE NOCASE, started_at INTEGER NOT NULL,
        entries INTEGER NOT NULL DEFAULT 0, summary TEXT, waiting TEXT, busy INTEGER NOT NULL DEFAULT 1,
        reserved_at INTEGER, watched_until INTEGER NOT NULL DEFAULT 0, untold INTEGER NOT NULL DEFAULT 0,
        deleted INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX IF NOT EXISTS runs_by_alert ON runs (alert);
    CREATE INDEX IF NOT EXISTS runs_waiting ON runs (started_at) WHERE waiting NOT NULL;
    CREATE INDEX IF NOT EXISTS runs_reserving ON runs (reserved_at) WHERE reserved_at NOT NULL;
    CREATE INDEX IF NOT EXISTS runs_untold ON runs (untold) WHERE untold > 0;
    CREATE TABLE IF NOT EXISTS ledger (
        reference TEXT PRIMARY KEY, unattended_at INTEGER, entry TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS ledger_unattended ON ledger (unattended_at)";

/// A run whose room has not reported in this long never opened.
const CLAIM_MS: i64 = 15 * 60_000;

#[derive(Clone)]
pub struct Books(pub Sql);

/// A room that must hear of a change, and how many it has missed.
#[derive(Deserialize)]
pub struct Untold {
    pub id: String,
    untold: u32,
}

impl Books {
    pub fn create(&self) -> Outcome<()> {
        self.0.run(SCHEMA, [])
    }

    /// The id of the alert's latest run, which may still be opening.
    pub fn latest_run(&self, alert: &str) -> Outcome<Option<String>> {
        let query = "SELECT id AS value FROM runs WHERE alert = ? AND NOT deleted
            AND (summary NOT NULL OR started_at > ?) ORDER BY rowid DESC LIMIT 1";
        Ok(self.0.column(query, [alert.into(), number(edge::now() - CLAIM_MS)])?.pop())
    }

    pub fn claim(&self, id: &str, alert: &str) -> Outcome<()> {
        let row = [id.into(), alert.into(), number(edge::now())];
        self.0.run("INSERT OR IGNORE INTO runs (id, alert, started_at) VALUES (?, ?, ?)", row)
    }

    pub fn drop_claim(&self, id: &str) -> Outcome<()> {
        self.0.run("DELETE FROM runs WHERE id = ? AND summary IS NULL", [id.into()])
    }

    /// The row stays, so that a late report cannot bring the run back.
    pub fn forget(&self, id: &str) -> Outcome<()> {
        let query = "UPDATE runs SET deleted = 1, summary = NULL, waiting = NULL, reserved_at = NULL,
            busy = 0, watched_until = 0, untold = 0 WHERE id = ?";
        self.0.run(query, [id.into()])
    }

    pub fn has_run(&self, id: &str) -> Outcome<bool> {
        self.0.any("SELECT 1 FROM runs WHERE id = ? AND NOT deleted", [id.into()])
    }

    pub fn run(&self, id: &str) -> Outcome<Option<RunSummary>> {
        let query = "SELECT summary AS value FROM runs WHERE id = ? AND summary NOT NULL";
        Ok(self.parsed(query, [id.into()])?.pop())
    }

    pub fn runs(&self, cursor: Option<String>) -> Outcome<Page<RunSummary>> {
        let query = "SELECT summary AS value FROM runs WHERE summary NOT NULL
            AND rowid < coalesce((SELECT rowid FROM runs WHERE id = ?), 1e18) ORDER BY rowid DESC LIMIT ?";
        let rows = self.parsed(query, [cursor.into(), f64::from(Page::<RunSummary>::ROWS).into()])?;
        Ok(Page::of(rows, |run: &RunSummary| run.run_id.clone()))
    }

    /// The most severe first, and among those the oldest.
    pub fn waiting(&self) -> Outcome<Vec<Waiting>> {
        let query = "SELECT waiting AS value FROM runs WHERE waiting NOT NULL ORDER BY started_at";
        let mut all: Vec<_> = self.parsed::<Vec<Waiting>>(query, [])?.into_iter().flatten().collect();
        all.sort_by_key(|one| std::cmp::Reverse(one.severity));
        Ok(all)
    }

    /// Takes in a room's summary as of its `entries`, unless a later one came first.
    pub fn record(&self, entries: u32, summary: &Summary, reserving: bool) -> Outcome<()> {
        let Summary { run, waiting, ledger } = summary;
        self.claim(&run.run_id, &run.alert_id)?;
        // A reservation ends only with a later entry, which then shows what became of it.
        let query = "UPDATE runs SET summary = ?1, waiting = ?2, busy = ?3, entries = ?4,
            reserved_at = coalesce(?5, iif(entries = ?4, reserved_at, NULL))
            WHERE id = ?6 AND entries <= ?4 AND NOT deleted RETURNING id";
        let busy = run.under_way > 0 || run.status == engine::state::RunStatus::Running;
        let values = [
            serde_json::to_string(run)?.into(),
            (!waiting.is_empty()).then(|| serde_json::to_string(waiting)).transpose()?.into(),
            f64::from(u8::from(busy)).into(),
            f64::from(entries).into(),
            reserving.then(|| edge::now() as f64).into(),
            run.run_id.as_str().into(),
        ];
        if !self.0.any(query, values)? {
            return Ok(());
        }
        ledger.iter().try_for_each(|entry| {
            let query = "INSERT INTO ledger VALUES (?, ?, ?)
                ON CONFLICT DO UPDATE SET entry = excluded.entry WHERE entry != excluded.entry";
            let reference = entry.reference();
            let unattended_at = entry.unattended.then_some(entry.approved_at as f64);
            self.0.run(query, [reference.into(), unattended_at.into(), serde_json::to_string(entry)?.into()])
        })
    }

    /// Unattended blocks of the last 24 hours, and those that rooms other than `asking` are deciding on.
    pub fn unattended_today(&self, asking: &str) -> Outcome<u32> {
        let query = "SELECT (SELECT count(*) FROM ledger WHERE unattended_at > ?1)
            + (SELECT count(*) FROM runs WHERE reserved_at > ?1 AND id != ?2) AS value";
        Ok(self.0.column(query, [number(edge::now() - DAY_MS), asking.into()])?.pop().unwrap_or(u32::MAX))
    }

    pub fn watch(&self, id: &str, until: i64) -> Outcome<()> {
        let query = "UPDATE runs SET watched_until = ?1 WHERE id = ?2 AND watched_until < ?1";
        self.0.run(query, [number(until), id.into()])
    }

    /// Marks the rooms that are at work, or that a session alive at `since` had a seat in.
    pub fn mark_untold(&self, since: i64) -> Outcome<()> {
        let query = "UPDATE runs SET untold = untold + 1 WHERE busy OR watched_until >= ?";
        self.0.run(query, [number(since)])
    }

    pub fn untold(&self) -> Outcome<Vec<Untold>> {
        self.0.rows("SELECT id, untold FROM runs WHERE untold > 0", [])
    }

    pub fn mark_told(&self, Untold { id, untold }: &Untold) -> Outcome<()> {
        let query = "UPDATE runs SET untold = 0 WHERE id = ? AND untold = ?";
        self.0.run(query, [id.as_str().into(), f64::from(*untold).into()])
    }

    pub fn parsed<T: DeserializeOwned>(
        &self,
        query: &str,
        values: impl Into<Vec<SqlStorageValue>>,
    ) -> Outcome<Vec<T>> {
        self.0.column::<String>(query, values)?.iter().map(|text| Ok(serde_json::from_str(text)?)).collect()
    }
}

fn number(value: i64) -> SqlStorageValue {
    (value as f64).into()
}
