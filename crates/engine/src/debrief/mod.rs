//! What an ended drill teaches. This is the only way out for the seed, the variant and the answer.

mod drill;
mod kill_chain;
mod markdown;
mod run;
mod types;

use kill_chain::kill_chain;
pub(crate) use markdown::{duration, word};
use scenario::format::Variant;
use scenario::{Cause, Content, Query, Story, World};
pub use types::*;
use wire::Refusal;

use crate::state::{Award, Category};
use crate::*;

const CATEGORIES: [Category; 5] =
    [Category::Outcome, Category::Evidence, Category::Judgement, Category::Speed, Category::Harm];

impl Room {
    /// A drill has ended, or a run's analyst has stopped. A run's room never ends, so that its
    /// actions can be undone for as long as it is kept; its record is of the log so far.
    pub fn is_concluded(&self) -> bool {
        self.state.ended || self.alert.is_some() && self.running_model().is_none()
    }

    /// Records, forks and scrubbing would give the answer away, so they wait for the end too.
    pub fn require_ended(&self) -> Result<(), Refusal> {
        self.is_concluded().ok_or_else(|| {
            Refusal::new(
                "not_ended",
                "This is only available once the incident has ended.",
                "Resolve it, or have the commander end it.",
            )
        })
    }

    pub fn debrief(&self) -> Result<Debrief, Refusal> {
        self.require_ended()?;
        let (story, state, drill) = (self.story()?, &self.state, &self.state.drill);
        let world = story.world(&drill.deeds, state.clock.world_ms);

        let (variant, ending) = story
            .variant()
            .zip(self.ending())
            .ok_or_else(|| Refusal::invalid("The scenario has no such ending"))?;
        let moves = |category| drill.awards.iter().filter(move |award: &&Award| award.category == category);
        let strongest =
            |category| moves(category).filter(|award| award.worth > 0).rev().max_by_key(|award| award.worth);
        Ok(Debrief {
            room_id: state.room_id.clone(),
            parent: state.parent.clone(),
            scenario: story.scenario.id.clone(),
            title: story.say(&story.scenario.title),
            mode: self.terms.mode,
            starts_at: story.scenario.starts_at.to_string(),
            seed: story.seed,
            seed_chosen: self.terms.seed_chosen,
            variant: variant.id.clone(),
            ending: world.say(&ending.title),
            ending_id: ending.id.clone(),
            ending_text: world.say(&ending.text),
            resolved: self.is_resolved(),
            best_ending: self.ended_best(),
            score: self.score(),
            categories: CATEGORIES
                .map(|category| CategoryScore {
                    category,
                    points: self.points_in(category),
                    maximum: category.maximum(),
                })
                .into(),
            awards: drill.awards.clone(),
            strongest_move: strongest(Category::Judgement).or(strongest(Category::Evidence)).cloned(),
            first_wrong_turn: moves(Category::Harm)
                .find(|award| award.by.is_some())
                .or(moves(Category::Harm).next())
                .cloned(),
            times: self.times(&world, variant),
            cause: world.say_at(&variant.cause, -1),
            lesson: world.say_at(&variant.lesson, -1),
            way: variant.way.iter().map(|step| world.say_at(step, -1)).collect(),
            missed: self.missed(story, variant),
            undecided: self.open_decisions().map(|decision| story.say(&decision.prompt)).collect(),
            truths: self.truths(&world),
            kill_chain: kill_chain(&world),
            seats: state
                .seats
                .iter()
                .map(|(id, seat)| {
                    (*id, SeatSummary { name: seat.name.clone(), kind: seat.kind, did: seat.contribution })
                })
                .collect(),
            approvals: state
                .approvals
                .values()
                .filter(|approval| approval.assurance.is_some())
                .cloned()
                .collect(),
            weakest_assurance: state.weakest_assurance,
            conduct: drill.conduct,
            rubric: self.rubric().unwrap_or_default(),
            notes: state.notes.values().cloned().collect(),
            messages: state.messages.values().cloned().collect(),
        })
    }

    fn times(&self, world: &World, variant: &Variant) -> Times {
        let mut awards = self.state.drill.awards.iter();
        let judged = awards.find(|award| award.category == Category::Judgement && award.worth > 0);
        Times {
            detect_ms: self.first_read_ms(&variant.key_evidence),
            decide_ms: judged.map(|award| award.world_ms),
            contain_ms: self.contain_ms(world),
            total_ms: world.now_ms,
        }
    }

    /// The first deed after which the recovery would have come with no further one.
    fn contain_ms(&self, world: &World) -> Option<i64> {
        let (ending, deeds) = (self.ending().filter(|_| self.is_resolved())?, &self.state.drill.deeds);
        let suffices = |deeds| ending.when.holds(world.story.world(deeds, world.now_ms).facts());
        let needed =
            (0..=deeds.len()).filter_map(|count| deeds.get(..count)).find(|deeds| suffices(deeds))?;
        needed.last().map(|deed| deed.at_ms)
    }

    /// A drill can end in the middle of a reading.
    fn first_read_ms(&self, evidence: &[String]) -> Option<i64> {
        let first = evidence.iter().filter_map(|id| self.read_ms(id)).min()?;
        Some(first.min(self.state.clock.world_ms))
    }

    /// Key evidence that was never read intact, as it stood at the start.
    fn missed(&self, story: &Story, variant: &Variant) -> Vec<Missed> {
        let start = World::new(story);
        let unread = variant.key_evidence.iter().filter(|id| self.read_ms(id).is_none());
        unread
            .filter_map(|id| {
                let Content::Rows { rows, explanation } =
                    start.read(&Query::Evidence { id: id.clone() })?.content
                else {
                    return None;
                };
                Some(Missed { title: story.say(&story.scenario.evidence(id)?.title), rows, explanation })
            })
            .collect()
    }

    fn truths(&self, world: &World) -> Vec<Truth> {
        let mut truths: Vec<_> = world
            .history()
            .map(|past| Truth {
                happened_ms: i64::from(past.at) * 1000,
                learned_ms: match past.known_from.is_empty() {
                    true => Some(0),
                    false => self.first_read_ms(&past.known_from),
                },
                text: world.say_at(&past.text, -1),
            })
            .collect();
        truths.extend(world.happenings.iter().enumerate().filter_map(|(index, happening)| {
            let Cause::Event(event) = happening.cause else { return None };
            let found_ms = self.state.drill.learned.get(&index).map(|ms| world.now_ms.min(*ms));
            let learned_ms = event.announce.as_ref().map(|_| happening.at_ms).or(found_ms);
            Some(Truth {
                happened_ms: happening.at_ms,
                learned_ms,
                text: world.say_at(&event.text, happening.at_ms),
            })
        }));
        truths.sort_by_key(|truth| truth.happened_ms);
        truths
    }
}
