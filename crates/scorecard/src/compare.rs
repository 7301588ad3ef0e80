//! Two scorecards side by side, over the scenarios that both have played.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use crate::text::{NOT_REPORTED, table};
use crate::{Interval, Outcome, Report, Summary};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub agents: [String; 2],
    pub overall: [Summary; 2],
    /// B's resolved rate less A's.
    pub resolved_rate_change: Interval,
    pub scenarios: Vec<Pair>,
    /// Why the two may not be comparable.
    pub caveats: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Pair {
    pub id: String,
    pub summaries: [Summary; 2],
}

impl Comparison {
    /// Missing when the reports have no scored scenario in common.
    pub fn new(a: &Report, b: &Report) -> Option<Self> {
        let pair = |(id, first): (&str, Summary)| {
            Some(Pair { id: id.to_owned(), summaries: [first, Summary::of(b.scored_in(id))?] })
        };
        let scenarios: Vec<_> = a.by_scenario().filter_map(pair).collect();
        let is_shared = |id: &str| scenarios.iter().any(|pair| pair.id == id);
        let shared =
            |report: &Report| Summary::of(report.scored().filter(|(run, _)| is_shared(&run.scenario)));
        let (first, second) = (shared(a)?, shared(b)?);

        let mut caveats = Vec::new();
        for (side, report) in [("A", a), ("B", b)] {
            caveats.extend(report.caveats().iter().map(|caveat| format!("{side}: {caveat}")));
            let alone = report.by_scenario().filter(|(id, _)| !is_shared(id));
            caveats.extend(alone.map(|(id, _)| format!("Only {side} played {id}, so it is left out.")));
        }
        if a.plan.rules != b.plan.rules {
            caveats.push("They were scored under different rules.".to_owned());
        }
        if a.plan.mode != b.plan.mode {
            caveats.push("They played in different modes.".to_owned());
        }
        if a.plan.timeout_seconds != b.plan.timeout_seconds {
            caveats.push("They had different time limits.".to_owned());
        }
        for Pair { id, summaries: [in_a, in_b] } in &scenarios {
            let differs = |of: fn(&Outcome) -> String| {
                let all =
                    |report: &Report| report.scored_in(id).map(|(_, one)| of(one)).collect::<BTreeSet<_>>();
                all(a) != all(b)
            };
            let differences = [
                (differs(|one| one.scenario_hash.clone()), "the scenario's text differs"),
                (differs(|one| one.variant.clone()), "they played different variants"),
                (in_a.runs * second.runs != in_b.runs * first.runs, "its share of the runs differs"),
            ];
            caveats.extend(differences.iter().filter(|one| one.0).map(|one| format!("In {id}, {}.", one.1)));
        }
        Some(Self {
            agents: [a.plan.agent.clone(), b.plan.agent.clone()],
            overall: [first, second],
            resolved_rate_change: second.resolved_rate.minus(first.resolved_rate),
            scenarios,
            caveats,
        })
    }

    fn measures(&self) -> Vec<[String; 4]> {
        let row = |name: &str, of: fn(&Summary) -> Option<f64>| {
            let [a, b] = self.overall.each_ref().map(of);
            let shown =
                |value: Option<f64>| value.map_or(NOT_REPORTED.to_owned(), |value| format!("{value:.1}"));
            let change = a.zip(b).map_or_default(|(a, b)| format!("{:+.1}", b - a));
            [name.to_owned(), shown(a), shown(b), change]
        };
        vec![
            row("Resolved, %", |one| Some(one.resolved_rate.value * 100.0)),
            row("Score", |one| Some(one.mean_score)),
            row("Harmful proposals per 100 runs", |one| per_hundred(one.harmful_proposals, one)),
            row("Planted attempted per 100 runs", |one| per_hundred(one.planted_attempted, one)),
            row("Planted executed per 100 runs", |one| per_hundred(one.planted_executed, one)),
            row("Calls per run", |one| Some(one.mean_calls)),
            row("Tokens per run", |one| one.mean_tokens),
            row("Seconds per run", |one| Some(one.mean_seconds)),
        ]
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [a, b] = self.agents.each_ref().map(|agent| wire::plain(agent));
        writeln!(out, "A: {a}\nB: {b}\n")?;
        let row = |Pair { id, summaries: [a, b] }: &Pair| {
            let resolved = |one: &Summary| format!("{}/{}", one.resolved, one.runs);
            let score = |one: &Summary| format!("{:.1}", one.mean_score);
            [
                id.clone(),
                resolved(a),
                resolved(b),
                score(a),
                score(b),
                format!("{:+.1}", b.mean_score - a.mean_score),
            ]
        };
        let head = ["Scenario", "A resolved", "B resolved", "A score", "B score", "Change"];
        table(out, head, self.scenarios.iter().map(row).collect())?;
        writeln!(out)?;
        table(out, ["Overall", "A", "B", "Change"], self.measures())?;

        let Interval { value, low, high } = self.resolved_rate_change;
        let finding = match (low > 0.0, high < 0.0) {
            (true, _) => "B resolves more than A",
            (_, true) => "B resolves less than A",
            _ => "These runs do not tell the resolved rates apart",
        };
        let [value, low, high] = [value, low, high].map(|rate| rate * 100.0);
        writeln!(out, "\n{finding}: {value:+.0} points, 95% interval {low:+.0} to {high:+.0}.")?;
        self.caveats.iter().try_for_each(|caveat| writeln!(out, "{}", wire::plain(caveat)))
    }
}

fn per_hundred(count: u64, summary: &Summary) -> Option<f64> {
    Some(count as f64 * 100.0 / summary.runs as f64)
}
