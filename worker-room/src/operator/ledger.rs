//! Reading and exporting the ledger. No route deletes from it.

use edge::Outcome;
use futures_util::stream;
use operators::api::Page;
use operators::{CSV_HEADER, LedgerEntry};
use serde::Deserialize;
use worker::Response;

use super::books::Books;

const EXPORT_PAGE: u32 = 500;

#[derive(Deserialize)]
struct Row {
    number: u32,
    entry: String,
}

impl Books {
    pub fn ledger(&self, cursor: Option<String>) -> Outcome<Page<LedgerEntry>> {
        let query = "SELECT entry AS value FROM ledger
            WHERE rowid < coalesce((SELECT rowid FROM ledger WHERE reference = ?), 1e18) ORDER BY rowid DESC LIMIT ?";
        let rows = self.parsed(query, [cursor.into(), f64::from(Page::<LedgerEntry>::ROWS).into()])?;
        Ok(Page::of(rows, LedgerEntry::reference))
    }

    pub fn export_json(&self) -> Outcome<Response> {
        self.export("application/json", "[", "\n]\n", |first, entry| {
            Ok(format!("{}\n{entry}", if first { "" } else { "," }))
        })
    }

    pub fn export_csv(&self) -> Outcome<Response> {
        self.export("text/csv; charset=utf-8", CSV_HEADER, "", |_, entry| {
            Ok(serde_json::from_str::<LedgerEntry>(entry)?.csv_row())
        })
    }

    /// Oldest first, and streamed, since the ledger only grows.
    fn export(
        &self,
        kind: &str,
        opening: &str,
        closing: &str,
        line: fn(bool, &str) -> Outcome<String>,
    ) -> Outcome<Response> {
        let (sql, mut last) = (self.0.clone(), 0);
        let mut page = move || -> Outcome<String> {
            let query = "SELECT rowid AS number, entry FROM ledger WHERE rowid > ? ORDER BY rowid LIMIT ?";
            let rows: Vec<Row> = sql.rows(query, [f64::from(last).into(), f64::from(EXPORT_PAGE).into()])?;
            rows.iter().map(|row| line(std::mem::replace(&mut last, row.number) == 0, &row.entry)).collect()
        };
        let pages = std::iter::from_fn(move || match page() {
            Ok(text) => (!text.is_empty()).then_some(Ok(text)),
            Err(fault) => Some(Err(worker::Error::from(fault.into_refusal().message))),
        });
        let body = [Ok(opening.to_owned())].into_iter().chain(pages).chain([Ok(closing.to_owned())]);
        Ok(Response::builder().with_header("content-type", kind)?.from_stream(stream::iter(body))?)
    }
}
