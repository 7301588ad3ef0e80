//! Which runs are still to be played, and with which seeds.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::{PlannedScenario, Report};

/// Leaves room for the variant under 2^53, the most that a room takes.
const SEED_LIMIT: u64 = 1 << 52;

#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub scenario: String,
    pub case: u32,
    pub repeat: u32,
    pub seed: u64,
}

impl Report {
    /// The runs that have no score yet. Each scenario is played once before any is played twice.
    pub fn remaining(&self, dice: &mut impl Rng) -> Vec<Slot> {
        let done: BTreeSet<_> = self.scored().map(|(run, _)| (&run.scenario, run.case, run.repeat)).collect();
        let mut slots = Vec::new();
        for scenario in &self.plan.scenarios {
            for (case, seed) in self.seeds(scenario, dice) {
                let open =
                    (1..=self.plan.repeats).filter(|repeat| !done.contains(&(&scenario.id, case, *repeat)));
                slots.extend(open.map(|repeat| Slot { scenario: scenario.id.clone(), case, repeat, seed }));
            }
        }
        slots.sort_by_key(|slot| (slot.repeat, slot.case));
        slots
    }

    /// A seed by case. One that has been played is kept, so interrupting a hard run draws no easier one.
    /// The others go to the variants that have the fewest, in an order that tells nothing.
    fn seeds(&self, scenario: &PlannedScenario, dice: &mut impl Rng) -> BTreeMap<u32, u64> {
        let played = self.runs.iter().filter(|run| run.scenario == scenario.id);
        let mut seeds: BTreeMap<_, _> =
            played.filter_map(|run| Some((run.case, run.outcome.as_ref()?.seed))).collect();
        let mut cases: Vec<_> = (1..=scenario.seeds).filter(|case| !seeds.contains_key(case)).collect();
        let count = u64::from(scenario.variants.max(1));
        let mut variants: Vec<_> = (0..count).collect();
        cases.shuffle(dice);
        variants.shuffle(dice);
        for case in cases {
            let uses = |variant: &&u64| seeds.values().filter(|seed| *seed % count == **variant).count();
            let variant = variants.iter().min_by_key(uses).copied().unwrap_or(0);
            seeds.insert(case, dice.random_range(0..SEED_LIMIT / count) * count + variant);
        }
        seeds
    }
}
