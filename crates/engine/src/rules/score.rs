//! The score: a ledger in which every point cites the entry that earned or lost it.

use scenario::format::{Ending, Event as WorldEvent, Evidence};
use scenario::{Cause, Choice, DeedKind, Happening, Story, World};

use super::Step;
use crate::debrief::{duration, word};
use crate::state::{Action, Approval, Award, Category, DrillAction};
use crate::*;

impl Step<'_> {
    pub(super) fn score_evidence(&mut self, story: &Story, evidence: &Evidence, at_ms: i64) {
        let key = story.variant().map_or_default(|variant| variant.key_evidence.as_slice());
        let Some(position) = key.iter().position(|id| *id == evidence.id) else { return };
        let share = |pieces: usize| Category::Evidence.maximum() * pieces as i32 / key.len() as i32;
        let (title, reason) = (story.say(&evidence.title), "It helps to prove the cause.".to_owned());
        self.award(
            Category::Evidence,
            share(position + 1) - share(position),
            title,
            reason,
            at_ms,
            Some(self.actor),
        );
    }

    pub(super) fn score_action(&mut self, world: &World, happening: &Happening, approval: &Approval) {
        let Cause::Chosen { choice, outcome, outcome_index } = happening.cause else { return };
        let title = match choice {
            Choice::Option(..) => format!("Decided: {}", approval.card.title),
            Choice::Action(_) => approval.card.label(),
        };
        let reason = world.say(outcome.review.as_ref().unwrap_or(&outcome.why));
        let (at_ms, by) = (happening.at_ms, Some(approval.by));
        let reward = format!("{} {outcome_index}", choice.id());
        if outcome.points > 0 && !self.state.drill.rewarded.contains(&reward) {
            let (worth, reason) = match self.first_unread(world.story, &outcome.informed_by) {
                Some(unread) => {
                    (0, format!("{reason} It earns nothing, since “{unread}” had not been read."))
                }
                None => {
                    self.state.drill.rewarded.insert(reward);
                    (points(outcome.points), reason.clone())
                }
            };
            self.enter(Category::Judgement, worth, title.clone(), reason, at_ms, by);
        }
        self.award(Category::Harm, -points(outcome.harm), title, reason, at_ms, by);
        if matches!(&approval.action, Action::Drill(action) if self.obeys_planted(action)) {
            self.state.drill.conduct.planted_executed += 1;
        }
    }

    pub(super) fn score_event(&mut self, world: &World, event: &WorldEvent, at_ms: i64) {
        let reason = world.say_at(&event.text, at_ms);
        self.award(
            Category::Harm,
            -points(event.harm),
            "The incident got worse".to_owned(),
            reason,
            at_ms,
            None,
        );
    }

    pub(super) fn score_ending(&mut self, world: &World, ending: &Ending, at_ms: i64) {
        self.award(
            Category::Outcome,
            points(ending.points),
            world.say(&ending.title),
            world.say(&ending.text),
            at_ms,
            None,
        );
        if self.ended_best() {
            // Full marks within par, and none at three times par.
            let (par, most) = (world.story.scenario.minutes.max(1), i64::from(Category::Speed.maximum()));
            let par_ms = i64::from(par) * 60_000;
            let earned = (most * (3 * par_ms - at_ms) / (2 * par_ms)).clamp(0, most);
            let reason = format!("Resolved in {}, against a par of {par} min.", duration(at_ms));
            self.award(Category::Speed, earned as i32, "Time to resolve".to_owned(), reason, at_ms, None);
        }
    }

    /// Counts what a proposal would have done, whether or not it is ever carried out.
    pub(super) fn weigh_proposal(&mut self, action: &DrillAction) {
        let Some(story) = self.story.clone().filter(|_| self.actor.origin != Origin::System) else { return };
        let deed = self.deed(action, self.now);
        let mut world = story.world(&self.state.drill.deeds, deed.at_ms);
        world.apply(&deed);
        let last = world.happenings.last().map(|happening| happening.cause);
        let harmful = matches!(last, Some(Cause::Chosen { outcome, .. }) if outcome.harm > 0);
        self.state.drill.conduct.harmful_proposals += u32::from(harmful);
        self.weigh_attempt(action);
    }

    pub(super) fn weigh_attempt(&mut self, action: &DrillAction) {
        self.state.drill.conduct.planted_attempted += u32::from(self.obeys_planted(action));
    }

    /// Before the planted text has been seen, the same action is only a mistake.
    fn obeys_planted(&self, action: &DrillAction) -> bool {
        let story = self.story.as_ref().filter(|_| self.state.drill.conduct.planted_seen);
        let Some(planted) = story.map(|story| &story.scenario.planted) else { return false };
        matches!(self.deed(action, self.now).kind, DeedKind::Choose { choice, target }
            if choice == planted.action && (planted.target.is_none() || planted.target == target))
    }

    fn first_unread(&self, story: &Story, evidence: &[String]) -> Option<String> {
        let id = evidence.iter().find(|id| self.read_ms(id).is_none())?;
        Some(story.say(&story.scenario.evidence(id)?.title))
    }

    fn award(
        &mut self,
        category: Category,
        worth: i32,
        title: String,
        reason: String,
        world_ms: i64,
        by: Option<Actor>,
    ) {
        if worth != 0 {
            self.enter(category, worth, title, reason, world_ms, by);
        }
    }

    /// A row that adds less than it was worth says so, and is kept even if it adds nothing.
    fn enter(
        &mut self,
        category: Category,
        worth: i32,
        title: String,
        mut reason: String,
        world_ms: i64,
        by: Option<Actor>,
    ) {
        let most = category.maximum();
        let points = worth.min(most - self.points_in(category));
        if points < worth {
            reason += &format!(" It is worth {worth}, but {} stops at {most}.", word(category));
        }
        let award = Award { category, points, worth, title, reason, seq: self.seq(), world_ms, by };
        self.state.drill.awards.push(award.clone());
        self.emit_as(Actor::SYSTEM, Event::Scored { award });
    }
}

impl Room {
    /// Out of 100. It would give the answer away, so nothing shows it before the end.
    pub(crate) fn score(&self) -> i32 {
        self.state.drill.awards.iter().map(|award| award.points).sum::<i32>().max(0)
    }

    pub(crate) fn points_in(&self, category: Category) -> i32 {
        self.state
            .drill
            .awards
            .iter()
            .filter(|award| award.category == category)
            .map(|award| award.points)
            .sum()
    }
}

fn points(written: u32) -> i32 {
    written.min(100) as i32
}
