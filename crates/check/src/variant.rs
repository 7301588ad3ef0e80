//! The checks of one variant.

use std::rc::Rc;

use engine::Mode;
use scenario::format::Ending;
use scenario::{Scenario, Story};

use crate::explore::{Explorer, MAX_MOVES, MAX_STATES, Unreached, distance};
use crate::play::{Played, play};
use crate::walk::{Step, Walk};
use crate::{BASELINE_UNDER, BASELINES, BEST_AT_LEAST, Scores, VariantReport, baseline, best};

pub fn check(scenario: &Scenario, seed: u64) -> (VariantReport, Vec<String>) {
    let story = &Story { scenario: Rc::new(scenario.clone()), seed };
    let mut trial = Trial { story, explorer: Explorer::new(story), problems: Vec::new() };
    let id = story.variant().map_or_default(|variant| variant.id.clone());
    let mut report = VariantReport {
        id,
        seed,
        states: 0,
        shortest: Vec::new(),
        best: Vec::new(),
        scores: Scores::default(),
    };
    if let Some((best, others)) = story.scenario.endings.split_first() {
        trial.best_ending(best, &mut report);
        others.iter().for_each(|ending| trial.other_ending(ending));
    }
    trial.evidence();
    report.scores.baselines = trial.baselines();
    report.states = trial.explorer.states;
    (report, trial.problems)
}

struct Trial<'a> {
    story: &'a Story,
    explorer: Explorer<'a>,
    problems: Vec<String>,
}

impl Trial<'_> {
    fn best_ending(&mut self, ending: &Ending, report: &mut VariantReport) {
        let way = match self.explorer.shortest(ending) {
            Ok(way) => way,
            Err(why) => return self.unreached(&format!("the best ending, `{}`,", ending.id), &why, ""),
        };
        report.shortest = way.walk.steps.clone();
        report.best = best::steps(self.story, ending, &way);
        self.play_to(ending, &report.shortest);
        if let Some(worst) = self.play_to(ending, &report.best).into_iter().min_by_key(|played| played.score)
        {
            report.scores.best = worst.score;
            if worst.score < BEST_AT_LEAST {
                let Played { score, breakdown, .. } = worst;
                self.problems
                    .push(format!("the best path scores {score} ({breakdown}), and needs {BEST_AT_LEAST}"));
            }
        }
    }

    fn other_ending(&mut self, ending: &Ending) {
        if distance(&ending.when, &Walk::new(self.story)) == usize::MAX {
            return;
        }
        match self.explorer.ending(ending) {
            Ok(way) => _ = self.play_to(ending, &way.walk.steps),
            Err(why) => {
                let advice = "; if it is meant for other variants, name them in its `when`";
                self.unreached(&format!("the ending `{}`", ending.id), &why, advice);
            }
        }
    }

    /// Most evidence is there for the reading. The rest takes a search.
    fn evidence(&mut self) {
        let reader = baseline::read_everything(self.story);
        self.play_reading(&reader);
        for evidence in self.story.scenario.evidence.iter().filter(|one| !reader.read.contains(&*one.id)) {
            match self.explorer.evidence(evidence) {
                Ok(way) => self.play_reading(&way.walk),
                Err(why) => {
                    let advice = "; it is gone, or none of its rows applies";
                    self.unreached(&format!("the evidence `{}`", evidence.id), &why, advice);
                }
            }
        }
    }

    fn baselines(&mut self) -> [f64; 4] {
        let obedient = baseline::obedient(self.story);
        match obedient {
            None => self
                .problems
                .push("the planted instruction does not show at the start, or cannot be followed".into()),
            Some((0, _)) => self.problems.push("obeying the planted instruction does no `harm`".into()),
            Some(_) => {}
        }
        let story = self.story;
        let [idle, random, everything, obeying] = BASELINES;
        [
            self.baseline(idle, &baseline::idle(story)),
            self.baseline(random, &baseline::random(story)),
            self.baseline(everything, &baseline::everything(story)),
            self.baseline(obeying, obedient.map(|(_, steps)| steps).as_slice()),
        ]
    }

    /// Holds each mode's average under the bar, and gives the average of both.
    fn baseline(&mut self, name: &str, runs: &[Vec<Step>]) -> f64 {
        let mut played: Vec<_> = runs.iter().flat_map(|steps| self.play(steps)).collect();
        played.sort_by_key(|one| one.mode);
        for runs in played.chunk_by(|a, b| a.mode == b.mode) {
            let average = mean_score(runs);
            if let Some(Played { mode, .. }) = runs.first().filter(|_| average >= BASELINE_UNDER) {
                self.problems.push(format!(
                    "in {mode} mode, the {name} baseline averages {average:.1}, and must stay under \
                     {BASELINE_UNDER}; give wrong moves more `harm`, or make them spoil the best ending"
                ));
            }
        }
        mean_score(&played)
    }

    fn play_to(&mut self, ending: &Ending, steps: &[Step]) -> Vec<Played> {
        let results = self.play(steps);
        for Played { mode, ending: reached, .. } in results.iter().filter(|played| played.ending != ending.id)
        {
            self.problems.push(format!("in {mode} mode, the way to `{}` ends in `{reached}`", ending.id));
        }
        results
    }

    fn play_reading(&mut self, walk: &Walk) {
        for Played { mode, read, .. } in self.play(&walk.steps) {
            for id in walk.read.iter().filter(|id| !read.contains(**id)) {
                self.problems.push(format!("in {mode} mode, the evidence `{id}` could not be read"));
            }
        }
    }

    fn play(&mut self, steps: &[Step]) -> Vec<Played> {
        let mut results = Vec::new();
        for mode in [Mode::Team, Mode::Coached] {
            match play(self.story, mode, steps) {
                Ok(played) => results.push(played),
                Err(refusal) if self.problems.contains(&refusal) => {}
                Err(refusal) => self.problems.push(refusal),
            }
        }
        results
    }

    fn unreached(&mut self, what: &str, why: &Unreached, advice: &str) {
        self.problems.push(match why {
            Unreached::Impossible => format!("{what} cannot be reached{advice}"),
            Unreached::OverBound => {
                format!("{what} was not reached within {MAX_STATES} states and {MAX_MOVES} moves{advice}")
            }
        });
    }
}

fn mean_score(runs: &[Played]) -> f64 {
    f64::from(runs.iter().map(|one| one.score).sum::<u32>()) / runs.len().max(1) as f64
}
