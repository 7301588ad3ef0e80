use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use check::{BASELINES, Report, Scores, Step};
use scenario::MAX_FILE_BYTES;

use crate::files;

/// Find the mistakes in scenario files, then play every variant to show that it is fair
///
/// Mistakes are printed as FILE:LINE:COLUMN. A file without any is explored and played in both
/// modes. It passes when every ending and every piece of evidence can be reached, the evidence tells
/// the variants apart, the best path scores at least 90, and idling, acting at random, doing
/// everything and obeying the planted text each average under 35 in every variant and mode.
#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files, in TOML
    #[arg(value_name = "FILE", required_unless_present = "library")]
    files: Vec<PathBuf>,
    /// Check the built-in scenarios
    #[arg(long)]
    library: bool,
    /// Print only a Markdown table of the scores; failures go to standard error
    #[arg(long)]
    markdown: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    let built_in = library::all().iter().filter(|_| arguments.library);
    let mut sources: Vec<_> = built_in.map(|entry| (entry.id.to_owned(), entry.text.to_owned())).collect();
    for path in &arguments.files {
        sources.push((wire::plain(&path.to_string_lossy()), files::text(path, MAX_FILE_BYTES)?));
    }

    let mut reports = Vec::new();
    let mut code = ExitCode::SUCCESS;
    for (name, text) in &sources {
        let failures: Vec<_> = match check::check(text) {
            Err(mistakes) => mistakes.iter().map(|mistake| format!("{name}:{mistake}")).collect(),
            Ok(report) => {
                if !arguments.markdown {
                    describe(name, &report, out)?;
                }
                let problems = report.problems.iter().map(|problem| format!("{name}: {problem}")).collect();
                reports.push(report);
                problems
            }
        };
        for failure in &failures {
            crate::say(failure);
            code = ExitCode::FAILURE;
        }
    }
    if arguments.markdown && !reports.is_empty() {
        table(&reports, out)?;
    }
    Ok(code)
}

fn describe(name: &str, report: &Report, out: &mut impl Write) -> io::Result<()> {
    let way = |steps: &[Step]| steps.iter().map(Step::to_string).collect::<Vec<_>>().join(", ");
    writeln!(out, "{name}")?;
    for variant in &report.variants {
        writeln!(out, "  {} (seed {}, {} states)", variant.id, variant.seed, variant.states)?;
        if !variant.shortest.is_empty() {
            writeln!(out, "    shortest way: {}", way(&variant.shortest))?;
            writeln!(out, "    best path:    {}", way(&variant.best))?;
        }
        writeln!(out, "    scores:       {}", in_words(variant.scores))?;
    }
    let verdict = if report.problems.is_empty() { "passed" } else { "FAILED" };
    writeln!(out, "  {verdict}: {}", in_words(report.scores()))
}

fn in_words(scores: Scores) -> String {
    let baselines =
        BASELINES.iter().zip(scores.baselines).map(|(name, average)| format!(", {name} {average:.1}"));
    format!("best {}{}", scores.best, baselines.collect::<String>())
}

fn table(reports: &[Report], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "| scenario | variants | best | {} |\n|---|{}", BASELINES.join(" | "), "--:|".repeat(6))?;
    let mut row = |name: &str, variants: usize, scores: Scores| {
        let baselines = scores.baselines.map(|average| format!("{average:.1}")).join(" | ");
        writeln!(out, "| {name} | {variants} | {} | {baselines} |", scores.best)
    };
    for report in reports {
        row(&format!("`{}`", report.id), report.variants.len(), report.scores())?;
    }
    let all: Vec<_> =
        reports.iter().flat_map(|report| &report.variants).map(|variant| variant.scores).collect();
    row("all", all.len(), Scores::over(&all))
}
