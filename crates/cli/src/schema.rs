use std::io::Write;
use std::process::ExitCode;

/// Print the JSON Schema of scenario files, for an editor
///
/// Save it beside your scenario and start the file with `#:schema ./scenario.schema.json`.
#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    writeln!(out, "{}", serde_json::to_string_pretty(&scenario::schema())?)?;
    Ok(ExitCode::SUCCESS)
}
