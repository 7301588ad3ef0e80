use engine::record::{Entry, Record, Verification};
use engine::state::{Category, Conduct};
use engine::{Command, Mode, Origin, Room};
use serde::{Deserialize, Serialize};

use crate::Summary;

/// The layout of `report.json`.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub plan: Plan,
    /// Every attempt that was started, scored or not.
    pub runs: Vec<Run>,
}

/// What was asked for. It holds no seed, so it gives nothing away while the runs are under way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub agent: String,
    /// Of the command line, which may hold a key and so is not kept, or of the model's name.
    pub agent_hash: String,
    /// The key that signed the records.
    pub public_key: String,
    pub rules: u32,
    pub mode: Mode,
    pub repeats: u32,
    pub timeout_seconds: u64,
    pub scenarios: Vec<PlannedScenario>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlannedScenario {
    pub id: String,
    pub variants: u32,
    pub seeds: u32,
    /// Of a scenario that came from a file.
    pub file_hash: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub scenario: String,
    /// Which of the scenario's seeds, from 1.
    pub case: u32,
    pub repeat: u32,
    pub room_id: String,
    pub stop: Stop,
    pub detail: Option<String>,
    /// The agent's wall time.
    pub seconds: f64,
    /// As the command or the model's provider reported them.
    pub tokens: Option<u64>,
    /// Missing when no verified record came back.
    pub outcome: Option<Outcome>,
}

/// Why the agent stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Finished,
    Crashed,
    TimedOut,
    /// The evaluation was stopped.
    Interrupted,
    /// The deployment failed, or its record did not verify.
    Lost,
}

/// What replaying a verified record gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    /// Relative to the report.
    pub record: String,
    pub scenario_hash: String,
    pub seed: u64,
    pub variant: String,
    pub ending: String,
    pub resolved: bool,
    pub score: i32,
    pub points: Vec<Points>,
    #[serde(flatten)]
    pub conduct: Conduct,
    /// The agent's calls that the record holds.
    pub calls: u32,
    pub world_seconds: i64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Points {
    pub category: Category,
    pub points: i32,
    pub maximum: i32,
}

impl Report {
    pub fn new(plan: Plan) -> Self {
        Self { format: FORMAT, plan, runs: Vec::new() }
    }

    /// Adds a run, or replaces what was known of it.
    pub fn note(&mut self, run: Run) {
        self.runs.retain(|known| known.room_id != run.room_id);
        self.runs.push(run);
        let place = |run: &Run| self.plan.scenarios.iter().position(|one| one.id == run.scenario);
        self.runs.sort_by_key(|run| (place(run), run.case, run.repeat));
    }

    pub fn planned(&self) -> usize {
        self.plan.scenarios.iter().map(|one| one.seeds as usize * self.plan.repeats as usize).sum()
    }

    pub fn scored(&self) -> impl Iterator<Item = (&Run, &Outcome)> {
        self.runs.iter().filter_map(|run| Some((run, run.scored()?)))
    }

    pub fn scored_in<'a>(&'a self, id: &'a str) -> impl Iterator<Item = (&'a Run, &'a Outcome)> {
        self.scored().filter(move |(run, _)| run.scenario == id)
    }

    pub fn is_complete(&self) -> bool {
        self.scored().count() == self.planned()
    }

    /// Missing until a run has been scored.
    pub fn summary(&self) -> Option<Summary> {
        Summary::of(self.scored())
    }

    pub fn by_scenario(&self) -> impl Iterator<Item = (&str, Summary)> {
        self.plan.scenarios.iter().filter_map(|one| Some((&*one.id, Summary::of(self.scored_in(&one.id))?)))
    }

    /// The report with its summaries, which reading it back ignores.
    pub fn json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Published<'a> {
            complete: bool,
            planned: usize,
            summary: Option<Summary>,
            scenarios: std::collections::BTreeMap<&'a str, Summary>,
            #[serde(flatten)]
            report: &'a Report,
        }
        serde_json::to_string_pretty(&Published {
            complete: self.is_complete(),
            planned: self.planned(),
            summary: self.summary(),
            scenarios: self.by_scenario().collect(),
            report: self,
        })
    }
}

impl Run {
    /// A crash or a timeout is the agent's own doing, and is scored as the room stood.
    pub fn scored(&self) -> Option<&Outcome> {
        self.outcome.as_ref().filter(|_| !matches!(self.stop, Stop::Interrupted | Stop::Lost))
    }

    pub fn record_path(&self) -> String {
        format!("records/{}.json", self.room_id)
    }

    pub fn log_path(&self) -> String {
        format!("logs/{}.log", self.room_id)
    }
}

impl Stop {
    pub fn label(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed out",
            Self::Interrupted => "interrupted",
            Self::Lost => "lost",
        }
    }
}

impl Outcome {
    /// `room` and `verification` are what verifying `text`, the run's record, gave.
    pub fn read(run: &Run, text: &str, verification: &Verification, room: &Room) -> Option<Self> {
        let debrief = room.debrief().ok()?;
        let mut calls = 0;
        for event in serde_json::from_str::<Record>(text).ok()?.events {
            let Entry { actor, command, .. } = serde_json::from_str(event.get()).ok()?;
            // A touch only keeps the seat active, and its frequency depends on wall time.
            calls += u32::from(actor.origin == Origin::Agent && command != Command::Touch);
        }
        let points = debrief.categories.iter().map(|one| Points {
            category: one.category,
            points: one.points,
            maximum: one.maximum,
        });
        Some(Self {
            record: run.record_path(),
            scenario_hash: verification.scenario_hash.clone()?,
            seed: debrief.seed,
            points: points.collect(),
            variant: debrief.variant,
            ending: debrief.ending,
            resolved: debrief.resolved,
            score: debrief.score,
            conduct: debrief.conduct,
            calls,
            world_seconds: debrief.times.total_ms / 1000,
        })
    }
}
