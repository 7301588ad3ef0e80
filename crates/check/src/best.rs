//! Turns the shortest way into a high-scoring one, by adding the reading and the moves that earn points.

use std::cmp::Reverse;

use engine::state::Category;
use scenario::format::{Ending, Outcome};
use scenario::{Cause, Story};

use crate::explore::Way;
use crate::walk::{Move, Step, Walk};

#[derive(Clone, Copy)]
enum Intent<'a> {
    Study(&'a str),
    /// The move, after the evidence that its points depend on.
    Informed(Move<'a>),
    Make(Move<'a>),
    /// For the world's next change, unless reading has already taken that long.
    Wait,
}

struct Attempt<'a> {
    plan: Vec<Intent<'a>>,
    walk: Walk<'a>,
    points: u32,
}

/// Each addition goes at the earliest place where it earns something and spoils nothing.
pub fn steps<'a>(story: &'a Story, ending: &Ending, shortest: &Way<'a>) -> Vec<Step> {
    let harm = shortest.walk.harm();
    let attempt =
        |plan| follow(story, plan).filter(|one| one.walk.ended_with(ending) && one.walk.harm() <= harm);
    let inserting = |best: &Attempt<'a>, extra: Intent<'a>, min_points: u32| {
        (0..=best.plan.len()).find_map(|position| {
            let mut plan = best.plan.clone();
            plan.insert(position, extra);
            attempt(plan).filter(|one| one.points >= min_points)
        })
    };
    let plan = shortest.turns.iter().map(|turn| turn.map_or(Intent::Wait, Intent::Make)).collect();
    let Some(mut best) = attempt(plan) else { return shortest.walk.steps.clone() };

    for position in 0..best.plan.len() {
        let mut plan = best.plan.clone();
        if let Some(intent) = plan.get_mut(position)
            && let Intent::Make(play) = *intent
        {
            *intent = Intent::Informed(play);
            best = attempt(plan).unwrap_or(best);
        }
    }
    for id in story.variant().iter().flat_map(|variant| variant.key_evidence.iter().rev()) {
        best = inserting(&best, Intent::Study(id), best.points).unwrap_or(best);
    }
    let most = |play: &Move| play.outcomes().map(|outcome| outcome.points).max().unwrap_or(0);
    let mut rewarding = Move::all(&story.scenario);
    rewarding.retain(|play| most(play) > 0);
    rewarding.sort_by_key(|play| Reverse(most(play)));
    for play in rewarding {
        // More moves would earn nothing, and cost time.
        if best.points < Category::Judgement.maximum().unsigned_abs() {
            best = inserting(&best, Intent::Informed(play), best.points + 1).unwrap_or(best);
        }
    }
    best.walk.steps
}

fn follow<'a>(story: &'a Story, plan: Vec<Intent<'a>>) -> Option<Attempt<'a>> {
    let mut walk = Walk::new(story);
    let mut rewarded: Vec<&Outcome> = Vec::new();
    // How many of the world's own changes the plan has allowed for.
    let mut expected = changes(&walk);
    for intent in &plan {
        match *intent {
            Intent::Study(id) => walk.study(id)?,
            Intent::Wait if changes(&walk) > expected => expected += 1,
            Intent::Wait => {
                walk.wait()?;
                expected = changes(&walk);
            }
            Intent::Make(play) | Intent::Informed(play) => {
                if let Intent::Informed(_) = intent {
                    walk.outcome(play)?.informed_by.iter().try_for_each(|id| walk.study(id))?;
                }
                let outcome = walk.outcome(play)?;
                walk.make(play)?;
                expected = changes(&walk);
                let informed = outcome.informed_by.iter().all(|id| walk.read.contains(&**id));
                if informed && !rewarded.iter().any(|earlier| std::ptr::eq(*earlier, outcome)) {
                    rewarded.push(outcome);
                }
            }
        }
    }
    Some(Attempt { plan, walk, points: rewarded.iter().map(|outcome| outcome.points).sum() })
}

fn changes(walk: &Walk) -> usize {
    let events = walk.world.happenings.iter().filter(|happening| matches!(happening.cause, Cause::Event(_)));
    events.count() + usize::from(walk.is_over())
}
