//! Scores an agent. The arithmetic and the report are the `scorecard` crate's.

mod attempt;
mod command;
pub mod folder;
mod model;
mod plan;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::rngs::ChaCha20Rng;
use scorecard::{Plan, Report, Slot};

use crate::client::{Address, Client};
use crate::say;
use folder::Folder;

const INTERRUPTED: u8 = 130;

/// Score an agent over scenarios, secret seeds and repeats
///
/// The agent is the deployment's model, or a command that is started once for each run with
/// COUNTERSIGN_MCP_URL, COUNTERSIGN_TOKEN and COUNTERSIGN_INSTRUCTION in its environment. It may write
/// the number of tokens it used to the file that COUNTERSIGN_USAGE_FILE names. When it exits, the room
/// is ended and scored as it stands, by replaying its signed record. No model grades anything.
#[derive(clap::Args)]
#[command(override_usage = "countersign eval [OPTIONS] -- <COMMAND>...\n       \
    countersign eval [OPTIONS] --model")]
#[command(after_help = "Example: countersign eval --out before --min-score 70 -- python agent.py")]
pub struct Arguments {
    #[command(flatten)]
    address: Address,
    /// A scenario's id, or a .toml file of your own. May be repeated. Left out, the whole library
    #[arg(long = "scenario", value_name = "ID|FILE", value_delimiter = ',')]
    scenarios: Vec<String>,
    /// How many seeds of each scenario, spread evenly over its variants. Left out, one for each variant
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=500))]
    seeds: Option<u32>,
    /// How many runs of each seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
    repeats: u32,
    /// Which tools the agent gets. Coached mode has hints, so its scores do not compare with team mode's
    #[arg(long, default_value = "team")]
    mode: Mode,
    /// How many runs at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=64))]
    jobs: u32,
    /// How long one run may take, after which the command's whole process group is ended
    #[arg(long, value_name = "SECONDS", default_value_t = 900)]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// Where report.html, report.json, the records and the agent's output go
    #[arg(long, value_name = "FOLDER", default_value = "scorecard")]
    out: PathBuf,
    /// Carry on with the report in that folder. Give the same options and agent again
    #[arg(long)]
    resume: bool,
    /// What the report calls the agent. Left out, the name of the program or the model
    #[arg(long)]
    name: Option<String>,
    /// Exit with 1 if the mean score is lower than this
    #[arg(long, value_name = "0-100", value_parser = score)]
    min_score: Option<f64>,
    /// Print report.json instead of the table
    #[arg(long)]
    json: bool,
    /// Score the model that the deployment is configured with
    #[arg(long, conflicts_with = "command")]
    model: bool,
    /// The agent's program and its arguments
    #[arg(last = true, required_unless_present = "model")]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    Team,
    Coached,
}

/// What the threads that play the runs share.
struct Evaluation<'a> {
    client: Client,
    plan: Plan,
    /// The text of each scenario that came from a file.
    sources: BTreeMap<String, String>,
    /// Empty for the deployment's model.
    command: &'a [OsString],
    folder: Folder,
    interrupted: Arc<AtomicBool>,
    progress: ProgressBar,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let client = Client::new(&arguments.address)?;
    let (plan, sources) = plan::draw_up(arguments, &client)?;
    let folder = Folder::open(&arguments.out, &plan, arguments.resume)?;
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(|error| anyhow!("no randomness for the seeds: {error}"))?;
    let report = folder.report();
    let slots = report.remaining(&mut ChaCha20Rng::from_seed(secret));

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {elapsed} so far")?;
    let progress = ProgressBar::new(report.planned() as u64).with_style(style);
    progress.set_position(report.scored().count() as u64);
    progress.enable_steady_tick(Duration::from_secs(1));
    let interrupted = command::catch_interruptions()?;
    let evaluation =
        Evaluation { client, plan, sources, command: &arguments.command, folder, interrupted, progress };
    let played = evaluation.play(slots, arguments.jobs);
    evaluation.progress.finish_and_clear();

    let report = evaluation.folder.report();
    if !report.runs.is_empty() {
        let page = evaluation.folder.write_page()?;
        if arguments.json { writeln!(out, "{}", report.json()?) } else { write!(out, "{report}") }?;
        say(format_args!("The report is {}", page.display()));
        if !report.is_complete() {
            say("To play the rest, give the same command with --resume.");
        }
    }
    played?;
    Ok(if report.is_complete() { gate(&report, arguments.min_score) } else { INTERRUPTED.into() })
}

impl Evaluation<'_> {
    /// After a failure that is not the agent's, the runs under way are finished and no more are begun.
    fn play(&self, slots: Vec<Slot>, jobs: u32) -> anyhow::Result<()> {
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = || {
            while !failed.load(Ordering::Relaxed)
                && !self.is_interrupted()
                && let Some(slot) = slots.get(next.fetch_add(1, Ordering::Relaxed))
            {
                self.attempt(slot).inspect_err(|_| failed.store(true, Ordering::Relaxed))?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    fn say(&self, line: impl std::fmt::Display) {
        self.progress.suspend(|| say(line));
    }
}

fn gate(report: &Report, min_score: Option<f64>) -> ExitCode {
    match report.summary().zip(min_score) {
        Some((all, least)) if all.mean_score < least => {
            say(format_args!("FAILED: the mean score is {:.2}, and --min-score is {least}.", all.mean_score));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn score(text: &str) -> anyhow::Result<f64> {
    text.parse().ok().filter(|score| (0.0..=100.0).contains(score)).context("give a number from 0 to 100")
}
