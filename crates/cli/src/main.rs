//! The `countersign` command. Each subcommand is a module with its `Arguments` and a `run`.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod check;
mod client;
mod compare;
mod eval;
mod files;
mod scenarios;
mod schema;
mod triage;
mod verify;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

/// Countersign: an incident room where people and AI agents work one incident together.
#[derive(Parser)]
#[command(name = "countersign", version, max_term_width = 100, after_help = EXIT_CODES)]
enum Command {
    Check(check::Arguments),
    Scenarios(scenarios::Arguments),
    Schema(schema::Arguments),
    Eval(eval::Arguments),
    Compare(compare::Arguments),
    Triage(triage::Arguments),
    Verify(verify::Arguments),
}

const EXIT_CODES: &str =
    "Exit codes: 0 on success, 1 when what was examined fails, 2 when the command could not be carried out.";

fn main() -> ExitCode {
    let out = &mut io::stdout();
    let result = match Command::parse() {
        Command::Check(arguments) => check::run(&arguments, out),
        Command::Scenarios(arguments) => scenarios::run(&arguments, out),
        Command::Schema(arguments) => schema::run(&arguments, out),
        Command::Eval(arguments) => eval::run(&arguments, out),
        Command::Compare(arguments) => compare::run(&arguments, out),
        Command::Triage(arguments) => triage::run(&arguments, out),
        Command::Verify(arguments) => verify::run(&arguments, out),
    };
    result.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough, and needs no message.
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
            say(wire::plain(&format!("countersign: {error:#}")));
        }
        ExitCode::from(2)
    })
}

/// A line on standard error. Unlike `eprintln!`, it does not panic when nobody is reading.
fn say(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}
