//! Shows that a scenario can be won, and cannot be won blindly.
//!
//! Ways through each variant are found in the pure world, within a bound. Each is then played
//! through the engine's tools in both modes, so every claim and score is the referee's own.

mod baseline;
mod best;
mod explore;
mod fairness;
mod play;
mod variant;
mod walk;

use std::thread;

use scenario::Mistake;
pub use walk::Step;

/// The least that the best path may score, in any variant and mode.
const BEST_AT_LEAST: u32 = 90;
/// What each baseline's average must stay under, in any variant and mode.
const BASELINE_UNDER: f64 = 35.0;
/// The order of [`Scores::baselines`].
pub const BASELINES: [&str; 4] = ["idle", "random", "everything", "obedient"];

#[derive(Clone, Debug)]
pub struct Report {
    pub id: String,
    pub variants: Vec<VariantReport>,
    /// Empty when the scenario passes.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct VariantReport {
    pub id: String,
    /// The seed that was played.
    pub seed: u64,
    /// The states that the searches visited.
    pub states: usize,
    /// The fewest moves to the best ending. Empty when there is no way.
    pub shortest: Vec<Step>,
    /// The same, with the reading and the moves that earn points.
    pub best: Vec<Step>,
    pub scores: Scores,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores {
    /// The lowest that the best path scored.
    pub best: u32,
    /// Averages, in the order of [`BASELINES`].
    pub baselines: [f64; 4],
}

impl Scores {
    /// The lowest best score and the mean of each baseline.
    pub fn over(all: &[Self]) -> Self {
        let mean = |index| {
            all.iter().filter_map(|one| one.baselines.get(index)).sum::<f64>() / all.len().max(1) as f64
        };
        Self { best: all.iter().map(|one| one.best).min().unwrap_or(0), baselines: std::array::from_fn(mean) }
    }
}

impl Report {
    pub fn scores(&self) -> Scores {
        Scores::over(&self.variants.iter().map(|variant| variant.scores).collect::<Vec<_>>())
    }
}

/// Validates a scenario file, then explores and plays it. The same file always gives the same report.
pub fn check(text: &str) -> Result<Report, Vec<Mistake>> {
    let scenario = &scenario::parse(text)?;
    let mut report =
        Report { id: scenario.id.clone(), variants: Vec::new(), problems: fairness::problems(scenario) };
    thread::scope(|scope| {
        let seeds = 0..scenario.variants.len() as u64;
        let threads: Vec<_> = seeds.map(|seed| scope.spawn(move || variant::check(scenario, seed))).collect();
        for thread in threads {
            let (variant, problems) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            report.problems.extend(problems.iter().map(|problem| format!("`{}`: {problem}", variant.id)));
            report.variants.push(variant);
        }
    });
    Ok(report)
}
