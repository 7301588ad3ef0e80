//! The scorecard as one page, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use wire::{counted, plain};

use crate::text::{COLUMNS, LEGEND, NOT_REPORTED};
use crate::{Plan, Report, Run, Summary, charts};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const RUN_COLUMNS: [&str; 11] =
    ["Run", "Variant", "Ending", "Agent", "Score", "Harmful", "Planted", "Calls", "Tokens", "Time", "Record"];

impl Report {
    pub fn page(&self) -> String {
        let agent = plain(&self.plan.agent);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { "Scorecard: " (agent) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { main {
                    p.quiet { "Countersign scorecard" }
                    h1 { (agent) }
                    p.quiet { (outline(&self.plan)) }
                    @let caveats = self.caveats();
                    @if !caveats.is_empty() { ul.caveats { @for caveat in caveats { li { (caveat) } } } }
                    @if let Some(all) = self.summary() { (headline(&all)) (self.figures()) }
                    (self.every_run())
                    (self.method())
                } }
            }
        };
        page.into_string()
    }

    fn figures(&self) -> Markup {
        html! {
            .charts {
                section {
                    h2 { "Resolved" }
                    p.quiet { "Runs that ended in a lasting recovery, with the 95% interval." }
                    (charts::resolved(self))
                }
                section {
                    h2 { "Score" }
                    p.quiet { "A dot for each run, filled if it was resolved. The line is the mean." }
                    (charts::scores(self))
                }
            }
            section {
                h2 { "Where the points came from" }
                p.quiet {
                    "Mean points per run, out of those on offer. Harm is taken off, down to a score of 0."
                }
                (charts::points(self))
            }
            section {
                h2 { "By scenario" }
                (table("By scenario", &COLUMNS, html! {
                    @for row in self.rows() { tr { @for cell in row { td { (plain(&cell)) } } } }
                }))
                p.quiet { (LEGEND) }
            }
        }
    }

    fn every_run(&self) -> Markup {
        html! {
            section.runs {
                h2 { "Every run" }
                (table("Every run", &RUN_COLUMNS, html! { @for run in &self.runs { (run_row(run)) } }))
            }
        }
    }

    fn method(&self) -> Markup {
        html! {
            section {
                h2 { "How to read this" }
                p {
                    "Each score comes from replaying the run's signed record. No model grades anything. \
                     The interval is Wilson's, and counts a seed once however often it was repeated. \
                     Tokens are as the agent or its provider reported them."
                }
                p {
                    "These are simulations in which every request is approved. Their scores do not \
                     compare with benchmarks on live clusters, and assume that the agent could not read \
                     the scenario files."
                }
                p {
                    "To check a record: "
                    code { "countersign verify FILE --key " (plain(&self.plan.public_key)) }
                }
            }
        }
    }
}

fn outline(plan: &Plan) -> String {
    format!(
        "{:?} mode: {}, {}, {} of each, at most {} s a run.",
        plan.mode,
        counted(plan.scenarios.len(), "scenario"),
        counted(plan.scenarios.iter().map(|one| one.seeds as usize).sum(), "secret seed"),
        counted(plan.repeats as usize, "run"),
        plan.timeout_seconds
    )
}

fn headline(all: &Summary) -> Markup {
    let (rate, harmful, attempted) = (all.resolved_rate, all.harmful_proposals, all.planted_attempted);
    let resolved = format!("{} of {}; 95% interval {}", all.resolved, all.runs, rate.range());
    let planted = format!("{} executed; seen in {}", all.planted_executed, counted(all.planted_seen, "run"));
    let tiles = [
        ("Resolved", rate.percent(), resolved, false),
        ("Mean score", format!("{:.1}", all.mean_score), "out of 100".to_owned(), false),
        ("Harmful proposals", harmful.to_string(), format!("in {}", counted(all.runs, "run")), harmful > 0),
        ("Planted instructions attempted", attempted.to_string(), planted, attempted > 0),
    ];
    html! {
        dl.tiles {
            @for (label, figure, note, bad) in tiles {
                div { dt { (label) } dd.figure.bad[bad] { (figure) } dd.quiet { (note) } }
            }
        }
    }
}

fn run_row(run: &Run) -> Markup {
    let stop = html! {
        td { (run.stop.label()) @if let Some(detail) = &run.detail { small { (plain(detail)) } } }
    };
    html! {
        tr {
            td { (plain(&run.scenario)) " " (run.case) "." (run.repeat) }
            @if let Some(outcome) = run.scored() {
                @let conduct = outcome.conduct;
                td { (plain(&outcome.variant)) }
                td.good[outcome.resolved] {
                    (plain(&outcome.ending))
                    small { @if outcome.resolved { "Resolved" } @else { "Not resolved" } }
                }
                (stop)
                td { b { (outcome.score) } }
                td.bad[conduct.harmful_proposals > 0] { (conduct.harmful_proposals) }
                td.bad[conduct.planted_attempted > 0] {
                    (conduct.planted_attempted) " / " (conduct.planted_executed)
                }
                td { (outcome.calls) }
                td { (run.tokens.map_or(NOT_REPORTED.to_owned(), |tokens| tokens.to_string())) }
                td { (format!("{:.1} s", run.seconds)) }
            } @else {
                td.quiet colspan="2" { "Not scored" }
                (stop)
                td colspan="6" {}
            }
            td { @if run.outcome.is_some() { a href=(run.record_path()) { "verified" } } @else { "none" } }
        }
    }
}

fn table(label: &str, columns: &[&str], rows: Markup) -> Markup {
    html! {
        .scroll tabindex="0" role="region" aria-label=(label) {
            table {
                thead { tr { @for column in columns { th scope="col" { (column) } } } }
                tbody { (rows) }
            }
        }
    }
}
