use serde::Deserialize;
use serde::de::DeserializeOwned;
use worker::{SqlStorage, SqlStorageValue};

use crate::Outcome;

/// A Durable Object's SQLite. Calls are synchronous, and those with no await between them commit
/// together, before any reply or outgoing request leaves the object.
#[derive(Clone)]
pub struct Sql(pub SqlStorage);

#[derive(Deserialize)]
struct Cell<T> {
    value: T,
}

impl Sql {
    pub fn run(&self, query: &str, values: impl Into<Vec<SqlStorageValue>>) -> Outcome<()> {
        self.0.exec(query, values.into())?;
        Ok(())
    }

    /// Runs a statement, and says whether it wrote a row.
    pub fn writes(&self, query: &str, values: impl Into<Vec<SqlStorageValue>>) -> Outcome<bool> {
        Ok(self.0.exec(query, values.into())?.rows_written() > 0)
    }

    pub fn rows<T: DeserializeOwned>(
        &self,
        query: &str,
        values: impl Into<Vec<SqlStorageValue>>,
    ) -> Outcome<Vec<T>> {
        Ok(self.0.exec(query, values.into())?.to_array()?)
    }

    /// The column that the query calls `value`.
    pub fn column<T: DeserializeOwned>(
        &self,
        query: &str,
        values: impl Into<Vec<SqlStorageValue>>,
    ) -> Outcome<Vec<T>> {
        Ok(self.rows::<Cell<T>>(query, values)?.into_iter().map(|row| row.value).collect())
    }

    pub fn any(&self, query: &str, values: impl Into<Vec<SqlStorageValue>>) -> Outcome<bool> {
        Ok(!self.rows::<serde::de::IgnoredAny>(query, values)?.is_empty())
    }

    /// Objects make their tables only when they are created, so a guessed id stores nothing.
    pub fn has_table(&self, name: &str) -> Outcome<bool> {
        self.any("SELECT 1 FROM sqlite_master WHERE name = ?", [name.into()])
    }
}
