//! The scenarios that ship with Countersign. The build validates each file in `scenarios/` and
//! summarises it, so listing them parses nothing.

use scenario::format::{Difficulty, Kind};

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub id: &'static str,
    pub title: &'static str,
    pub kind: Kind,
    pub difficulty: Difficulty,
    pub minutes: u32,
    pub teaches: &'static str,
    pub variants: usize,
    /// The file, which [`scenario::parse`] has accepted.
    pub text: &'static str,
    /// Of `text`, in hexadecimal.
    pub sha256: &'static str,
}

static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/entries.rs"));

/// First the one in `scenarios/featured.txt`, which the lobby starts in one click. Then easiest
/// first, reliability before security, and by id.
pub fn all() -> &'static [Entry] {
    ENTRIES
}

pub fn find(id: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.id == id)
}
