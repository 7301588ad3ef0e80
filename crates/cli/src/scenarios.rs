use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;

/// List the built-in scenarios, or print one to start your own from
#[derive(clap::Args)]
pub struct Arguments {
    /// Print this scenario's file, answers included
    id: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    if let Some(id) = &arguments.id {
        let entry = library::find(id)
            .with_context(|| format!("there is no scenario {id:?}; `countersign scenarios` lists them"))?;
        out.write_all(entry.text.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    for library::Entry { id, title, kind, difficulty, minutes, teaches, variants, .. } in library::all() {
        let traits = format!("{kind:?}, {difficulty:?}").to_lowercase();
        writeln!(out, "{id}: {title} ({traits}, {minutes} min, {variants} variants)\n  {teaches}")?;
    }
    Ok(ExitCode::SUCCESS)
}
