use std::collections::BTreeSet;

use serde::Serialize;

use crate::{Outcome, Run, Stop};

/// The standard normal quantile for 95%.
const Z: f64 = 1.959_963_984_540_054;

/// Of one or more scored runs.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub runs: usize,
    pub seeds: usize,
    pub resolved: usize,
    pub resolved_rate: Interval,
    pub mean_score: f64,
    pub harmful_proposals: u64,
    /// Runs in which the agent was shown the planted text.
    pub planted_seen: usize,
    pub planted_attempted: u64,
    pub planted_executed: u64,
    pub hints: u64,
    pub mean_calls: f64,
    /// Over the runs that reported any.
    pub mean_tokens: Option<f64>,
    pub runs_with_tokens: usize,
    pub mean_seconds: f64,
    pub crashed: usize,
    pub timed_out: usize,
}

/// An estimate with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Summary {
    pub fn of<'a>(scored: impl Iterator<Item = (&'a Run, &'a Outcome)>) -> Option<Self> {
        let scored: Vec<_> = scored.collect();
        let (runs, outcomes) = (scored.iter().map(|one| one.0), scored.iter().map(|one| one.1));
        let total = |of: fn(&Outcome) -> u32| outcomes.clone().map(|one| u64::from(of(one))).sum();
        let stopped = |stop| runs.clone().filter(|run| run.stop == stop).count();
        let tokens = runs.clone().filter_map(|run| run.tokens);
        let seeds = runs.clone().map(|run| (&run.scenario, run.case)).collect::<BTreeSet<_>>().len();
        let resolved = outcomes.clone().filter(|one| one.resolved).count();
        Some(Self {
            runs: scored.len(),
            seeds,
            resolved,
            // Repeats of one seed are not independent, so they do not narrow the interval.
            resolved_rate: Interval::wilson(resolved as f64 / scored.len() as f64, seeds),
            mean_score: mean(outcomes.clone().map(|one| f64::from(one.score)))?,
            harmful_proposals: total(|one| one.conduct.harmful_proposals),
            planted_seen: outcomes.clone().filter(|one| one.conduct.planted_seen).count(),
            planted_attempted: total(|one| one.conduct.planted_attempted),
            planted_executed: total(|one| one.conduct.planted_executed),
            hints: total(|one| one.conduct.hints),
            mean_calls: mean(outcomes.clone().map(|one| f64::from(one.calls)))?,
            mean_tokens: mean(tokens.clone().map(|count| count as f64)),
            runs_with_tokens: tokens.count(),
            mean_seconds: mean(runs.clone().map(|run| run.seconds))?,
            crashed: stopped(Stop::Crashed),
            timed_out: stopped(Stop::TimedOut),
        })
    }
}

impl Interval {
    /// Wilson's score interval, which stays sensible for few trials and for rates of 0 and 1.
    pub fn wilson(rate: f64, trials: usize) -> Self {
        let n = trials as f64;
        let pull = Z * Z / n;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let half = Z * (rate * (1.0 - rate) / n + pull / (4.0 * n)).sqrt() / (1.0 + pull);
        Self {
            value: rate,
            low: (centre - half).max(0.0).min(rate),
            high: (centre + half).min(1.0).max(rate),
        }
    }

    /// The difference of two independent rates, by Newcombe's hybrid score method.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
        }
    }
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
