//! Finds the mistakes in a scenario file. The checks read the TOML tree, not the [`Scenario`], so
//! that each mistake has a place and one does not hide the next.

mod evidence;
mod moves;
mod overview;
mod place;
mod prose;
mod shape;
mod vocabulary;
mod world;

use std::fmt;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::place::{Place, Report};
use self::vocabulary::Vocabulary;
use crate::Scenario;

/// The largest file that is read at all.
pub const MAX_FILE_BYTES: usize = 128 * 1024;

/// Something wrong in a scenario file, and where. Lines and columns count characters from 1.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}", self.line, self.column, self.message)
    }
}

/// Reads a scenario file and checks that it is complete and consistent. Mistakes come in the
/// order of the file, 100 at most.
pub fn parse(text: &str) -> Result<Scenario, Vec<Mistake>> {
    let text = text.trim_prefix('\u{feff}');
    let report = Report::default();
    read(text, &report).ok_or_else(|| report.into_mistakes(text))
}

/// The JSON Schema of the file, for editors. The validator holds files to the same one.
pub fn schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Scenario>()
}

fn read(text: &str, report: &Report) -> Option<Scenario> {
    if text.len() > MAX_FILE_BYTES {
        report.add(0, &format!("the file has {} bytes, and the limit is {MAX_FILE_BYTES}", text.len()));
        return None;
    }
    prose::hidden_characters(text, report);
    let toml_error = |error: toml::de::Error| {
        report.add(error.span().map_or(0, |span| span.start), error.message());
    };
    // After a syntax error the rest of the tree is a guess, so only the first is reported.
    let table = DeTable::parse(text).map_err(toml_error).ok()?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    let file = Place::root(&root, text, report);

    if shape::check(file) {
        let known = Vocabulary::of(file);
        overview::check(file, &known);
        world::check(file, &known);
        evidence::check(file, &known);
        moves::check(file, &known);
    }
    if !report.is_empty() {
        return None;
    }
    Scenario::from_toml(text).map_err(toml_error).ok()
}
