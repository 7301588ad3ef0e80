use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use scorecard::Comparison;

use crate::eval::folder::read_report;

/// Compare two scorecards from `countersign eval`
///
/// Only the scenarios that both have played are counted. The change in the resolved rate comes with
/// its 95% interval, and anything that makes the two unlike is listed.
#[derive(clap::Args)]
pub struct Arguments {
    /// The baseline: a report's folder, or its report.json
    a: PathBuf,
    /// The one to set beside it
    b: PathBuf,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let comparison = Comparison::new(&read_report(&arguments.a)?, &read_report(&arguments.b)?)
        .context("the two reports have no scored scenario in common")?;
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&comparison)?)?;
    } else {
        write!(out, "{comparison}")?;
    }
    Ok(ExitCode::SUCCESS)
}
