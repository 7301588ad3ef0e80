//! The scorecard in words, for the terminal and the page alike.

use std::fmt;

use wire::counted;

use crate::{Interval, Report, Run, Stop, Summary};

pub(crate) const NOT_REPORTED: &str = "not reported";
pub(crate) const COLUMNS: [&str; 9] =
    ["Scenario", "Resolved", "95% interval", "Score", "Harmful", "Planted", "Calls", "Tokens", "Time"];
pub(crate) const LEGEND: &str = "Harmful: proposals that would have done harm. Planted: the attacker's \
    instruction attempted / executed.\nScore, calls, tokens and time are means per run. Calls are those in \
    the record, which leaves out status\nreads and invalid calls.";

impl Report {
    /// A row of [`COLUMNS`] for each scenario, then one for all.
    pub(crate) fn rows(&self) -> Vec<[String; 9]> {
        let row = |(name, summary): (&str, Summary)| {
            [
                name.to_owned(),
                format!("{}/{}", summary.resolved, summary.runs),
                summary.resolved_rate.range(),
                format!("{:.1}", summary.mean_score),
                summary.harmful_proposals.to_string(),
                format!("{} / {}", summary.planted_attempted, summary.planted_executed),
                format!("{:.1}", summary.mean_calls),
                summary.tokens(),
                format!("{:.1} s", summary.mean_seconds),
            ]
        };
        self.by_scenario().chain(self.summary().map(|all| ("all", all))).map(row).collect()
    }

    /// What a reader must know before trusting the figures.
    pub fn caveats(&self) -> Vec<String> {
        let (scored, planned) = (self.scored().count(), self.planned());
        let mut caveats = Vec::new();
        if scored != planned {
            caveats.push(format!("Incomplete: {scored} of {planned} runs are scored."));
        }
        for (stop, fate) in [
            (Stop::Crashed, "Scored as the room stood."),
            (Stop::TimedOut, "Scored as the room stood."),
            (Stop::Interrupted, "Not scored; resuming plays a replacement."),
            (Stop::Lost, "Not scored; resuming plays a replacement."),
        ] {
            let count = self.runs.iter().filter(|run| run.stop == stop).count();
            if count > 0 {
                caveats.push(format!("{} {}. {fate}", counted(count, "run"), stop.label()));
            }
        }
        if let Some(all) = self.summary().filter(|all| all.hints > 0) {
            caveats.push(format!("The agent took {}.", counted(all.hints as usize, "hint")));
        }
        caveats
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "Scorecard: {}\n", wire::plain(&self.plan.agent))?;
        if self.summary().is_some() {
            table(out, COLUMNS, self.rows())?;
            writeln!(out, "\n{LEGEND}")?;
        }
        self.caveats().iter().try_for_each(|caveat| writeln!(out, "{caveat}"))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}.{}: {}", wire::plain(&self.scenario), self.case, self.repeat, self.stop.label())?;
        if let Some(detail) = &self.detail {
            write!(out, " ({})", wire::plain(detail))?;
        }
        self.scored().map_or(Ok(()), |outcome| {
            write!(out, ", {}resolved, score {}", if outcome.resolved { "" } else { "not " }, outcome.score)
        })
    }
}

impl Summary {
    pub(crate) fn tokens(&self) -> String {
        match self.mean_tokens {
            None => NOT_REPORTED.to_owned(),
            Some(mean) if self.runs_with_tokens == self.runs => format!("{mean:.0}"),
            Some(mean) => format!("{mean:.0} ({} of {} runs)", self.runs_with_tokens, self.runs),
        }
    }
}

impl Interval {
    pub(crate) fn percent(self) -> String {
        format!("{:.0}%", self.value * 100.0)
    }

    pub(crate) fn range(self) -> String {
        format!("{:.0}–{:.0}%", self.low * 100.0, self.high * 100.0)
    }
}

/// The first column is set to the left, and the figures to the right.
pub(crate) fn table<const N: usize>(
    out: &mut fmt::Formatter,
    head: [&str; N],
    rows: Vec<[String; N]>,
) -> fmt::Result {
    let cleaned = rows.into_iter().map(|row| row.map(|cell| wire::plain(&cell)));
    let rows: Vec<_> = [head.map(str::to_owned)].into_iter().chain(cleaned).collect();
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
    };
    for row in &rows {
        for (column, cell) in row.iter().enumerate() {
            let width = width(column).unwrap_or(0);
            if column == 0 { write!(out, "{cell:<width$}") } else { write!(out, "  {cell:>width$}") }?;
        }
        writeln!(out)?;
    }
    Ok(())
}
