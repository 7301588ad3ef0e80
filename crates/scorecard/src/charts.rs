//! The page's charts. Each row is its own SVG with positions in percent, so it fits any width
//! without stretching its marks.

use std::collections::BTreeMap;

use engine::state::Category;
use maud::{Markup, html};

use crate::summary::mean;
use crate::{Report, Summary};

const MIDDLE: i32 = 17;
/// Where runs with the same score go, one after another.
const STACK: [i32; 5] = [0, -6, 6, -11, 11];

pub fn resolved(report: &Report) -> Markup {
    let rows = report.by_scenario().chain(report.summary().map(|all| ("all", all)));
    html! {
        @for (name, Summary { resolved_rate: rate, .. }) in rows {
            (row(name, &rate.percent(), &format!("{}, 95% interval {}", rate.percent(), rate.range()), html! {
                line.interval x1=(at(rate.low * 100.0)) x2=(at(rate.high * 100.0)) y1=(MIDDLE) y2=(MIDDLE) {}
                circle.estimate cx=(at(rate.value * 100.0)) cy=(MIDDLE) r="5" {}
            }))
        }
        (axis(["0%", "50%", "100%"]))
    }
}

pub fn scores(report: &Report) -> Markup {
    let marks = |id: Option<&str>, summary: &Summary| {
        let mut stacks = BTreeMap::new();
        let mut height = |score: i32| {
            MIDDLE + stacks.entry(score).or_insert_with(|| STACK.into_iter().cycle()).next().unwrap_or(0)
        };
        html! {
            line.mean x1=(at(summary.mean_score)) x2=(at(summary.mean_score)) y1="3" y2="31" {}
            @for (run, outcome) in report.scored().filter(|(run, _)| id.is_none_or(|id| run.scenario == id)) {
                @let (x, y) = (at(outcome.score.into()), height(outcome.score));
                circle.run.resolved[outcome.resolved] cx=(x) cy=(y) r="4" { title { (run) } }
            }
        }
    };
    let rows = report.by_scenario().map(|(id, summary)| (Some(id), summary));
    html! {
        @for (id, summary) in rows.chain(report.summary().map(|all| (None, all))) {
            @let score = format!("{:.0}", summary.mean_score);
            (row(id.unwrap_or("all"), &score, &format!("mean score {score}"), marks(id, &summary)))
        }
        (axis(["0", "50", "100"]))
    }
}

pub fn points(report: &Report) -> Markup {
    let all = || report.scored().flat_map(|(_, outcome)| &outcome.points);
    let categories = report.scored().take(1).flat_map(|(_, outcome)| &outcome.points);
    let bars = categories.filter_map(|kind| {
        Some((kind, mean(all().filter(|one| one.category == kind.category).map(|one| one.points.into()))?))
    });
    html! {
        @for (kind, points) in bars {
            @let harm = kind.category == Category::Harm;
            @let figure = if harm { format!("{points:.0}") } else { format!("{points:.0}/{}", kind.maximum) };
            (row(&format!("{:?}", kind.category), &figure, &format!("{figure} points"), html! {
                rect.possible width=(at(kind.maximum.into())) y="10" height="14" rx="3" {}
                rect.earned.harm[harm] width=(at(points.abs())) y="10" height="14" rx="3" {}
            }))
        }
        (axis(["0", "50", "100"]))
    }
}

fn row(name: &str, figure: &str, description: &str, marks: Markup) -> Markup {
    html! {
        .row {
            span { (wire::plain(name)) }
            svg role="img" aria-label=(description) {
                @for tick in [0.0, 25.0, 50.0, 75.0, 100.0] {
                    line.grid x1=(at(tick)) x2=(at(tick)) y1="0" y2="100%" {}
                }
                (marks)
            }
            b { (figure) }
        }
    }
}

fn axis(labels: [&str; 3]) -> Markup {
    html! { .axis aria-hidden="true" { div { @for label in labels { span { (label) } } } } }
}

fn at(percent: f64) -> String {
    format!("{:.1}%", percent.clamp(0.0, 100.0))
}
