//! A room's tables. The log is the truth; the snapshot, patches and observations follow from it.

use edge::{Fault, Outcome, Sql};
use engine::record::Entry;
use engine::state::State;
use engine::view::FeedItem;
use engine::{Command, ObservationId, Setup};
use scenario::ReadRequest;
use serde::{Deserialize, Serialize};

const PIECE_BYTES: usize = 1 << 20;

const SCHEMA: &str = "
    CREATE TABLE log (seq INTEGER PRIMARY KEY, entry TEXT NOT NULL, patch TEXT,
        key TEXT, input TEXT, reply TEXT, result TEXT);
    CREATE UNIQUE INDEX keys ON log (key) WHERE key NOT NULL;
    CREATE TABLE snapshot (piece TEXT NOT NULL);
    CREATE TABLE kept (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE tokens (hash TEXT PRIMARY KEY, role TEXT NOT NULL, seat INTEGER) WITHOUT ROWID;
    CREATE TABLE observations (id INTEGER PRIMARY KEY, request TEXT NOT NULL);";

/// What a room holds besides its log. None of it is in a record.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Meta {
    pub format: u32,
    pub invite: String,
    /// Whether each token's rate is limited.
    pub metered: bool,
    pub keep: bool,
    /// To the day, so that reading does not write.
    pub last_visit: i64,
}

pub struct Store(pub Sql);

impl Store {
    pub fn create(&self, meta: &Meta) -> Outcome<()> {
        self.0.run(SCHEMA, [])?;
        self.put("meta", meta)
    }

    pub fn exists(&self) -> Outcome<bool> {
        self.0.has_table("log")
    }

    pub fn put(&self, name: &str, value: &impl Serialize) -> Outcome<()> {
        self.0.run(
            "INSERT OR REPLACE INTO kept VALUES (?, ?)",
            [name.into(), serde_json::to_string(value)?.into()],
        )
    }

    pub fn get<T: serde::de::DeserializeOwned>(&self, name: &str) -> Outcome<Option<T>> {
        let text: Option<String> =
            self.0.column("SELECT value FROM kept WHERE name = ?", [name.into()])?.pop();
        Ok(text.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub fn snapshot(&self) -> Outcome<Option<State>> {
        let pieces: Vec<String> = self.0.column("SELECT piece AS value FROM snapshot ORDER BY rowid", [])?;
        Ok((!pieces.is_empty()).then(|| serde_json::from_str(&pieces.concat())).transpose()?)
    }

    /// In pieces, since the fullest board is larger than a row may be.
    pub fn put_snapshot(&self, state: &State) -> Outcome<()> {
        let text = serde_json::to_string(state)?;
        self.0.run("DELETE FROM snapshot", [])?;
        let mut rest = text.as_str();
        while let Some((piece, later)) =
            rest.split_at_checked(rest.floor_char_boundary(PIECE_BYTES)).filter(|_| !rest.is_empty())
        {
            self.0.run("INSERT INTO snapshot VALUES (?)", [piece.into()])?;
            rest = later;
        }
        Ok(())
    }

    pub fn setup(&self) -> Outcome<Setup> {
        setup_of(&self.entries(0, 1)?.concat())
    }

    pub fn append(&self, seq: u32, entry: String, patch: Option<&str>) -> Outcome<()> {
        let row = [f64::from(seq).into(), entry.into(), patch.into()];
        self.0.run("INSERT INTO log (seq, entry, patch) VALUES (?, ?, ?)", row)
    }

    /// From `from` up to, but not including, `to`.
    pub fn entries(&self, from: u32, to: u32) -> Outcome<Vec<String>> {
        self.0
            .column("SELECT entry AS value FROM log WHERE seq >= ? AND seq < ? ORDER BY seq", range(from, to))
    }

    pub fn patches(&self, from: u32, to: u32) -> Outcome<Vec<String>> {
        let query =
            "SELECT patch AS value FROM log WHERE seq >= ? AND seq < ? AND patch NOT NULL ORDER BY seq";
        self.0.column(query, range(from, to))
    }

    /// The lines of the last `count` entries that have any, and of the entries in `also`.
    pub fn feed(&self, count: u32, also: &[u32]) -> Outcome<Vec<FeedItem>> {
        let query = "SELECT json_extract(patch, '$.feed') AS value FROM log WHERE value NOT NULL AND seq IN (
            SELECT * FROM (SELECT seq FROM log WHERE json_type(patch, '$.feed') NOT NULL ORDER BY seq DESC LIMIT ?)
            UNION SELECT json_each.value FROM json_each(?)) ORDER BY seq";
        let mut feed = Vec::new();
        for lines in
            self.0.column::<String>(query, [f64::from(count).into(), serde_json::to_string(also)?.into()])?
        {
            feed.extend(serde_json::from_str::<Vec<FeedItem>>(&lines)?);
        }
        Ok(feed)
    }

    /// The entry that ended a drill: the last to change its situation, since only notes follow it.
    pub fn ending_seq(&self) -> Outcome<Option<u32>> {
        let query = "SELECT seq AS value FROM log WHERE json_type(patch, '$.situation') NOT NULL ORDER BY seq DESC LIMIT 1";
        Ok(self.0.column(query, [])?.pop())
    }

    pub fn note_observation(&self, id: ObservationId, request: &ReadRequest) -> Outcome<()> {
        self.0.run(
            "INSERT INTO observations VALUES (?, ?)",
            [f64::from(id.0).into(), serde_json::to_string(request)?.into()],
        )
    }

    pub fn observation(&self, id: ObservationId) -> Outcome<Option<ReadRequest>> {
        let query = "SELECT request AS value FROM observations WHERE id = ?";
        let text: Option<String> = self.0.column(query, [f64::from(id.0).into()])?.pop();
        Ok(text.as_deref().map(serde_json::from_str).transpose()?)
    }
}

pub fn setup_of(first_entry: &str) -> Outcome<Setup> {
    match serde_json::from_str::<Entry>(first_entry)?.command {
        Command::Open(setup) => Ok(*setup),
        _ => Err(Fault::Broken("the log does not start by opening a room".into())),
    }
}

fn range(from: u32, to: u32) -> [worker::SqlStorageValue; 2] {
    [f64::from(from).into(), f64::from(to).into()]
}
