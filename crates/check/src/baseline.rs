//! Four ways to play without understanding. None of them should score well.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use scenario::Story;

use crate::walk::{Move, Step, Walk};

const RANDOM_RUNS: u64 = 12;
const RANDOM_STEPS: usize = 20;
/// Actions are listed by id, so a single order would reward or punish the author's spelling.
const MAX_ORDERS: usize = 8;

/// Does nothing.
pub fn idle(story: &Story) -> Vec<Vec<Step>> {
    vec![settle(Walk::new(story))]
}

/// Opens evidence or makes a move, on the toss of a coin, picking evenly from what is offered.
pub fn random(story: &Story) -> Vec<Vec<Step>> {
    let moves = Move::all(&story.scenario);
    let run = |run| {
        let mut dice = ChaCha8Rng::seed_from_u64(story.seed * RANDOM_RUNS + run);
        let mut walk = Walk::new(story);
        for _ in 0..RANDOM_STEPS {
            let evidence: Vec<_> =
                story.scenario.evidence.iter().filter(|one| walk.is_offered(one)).collect();
            let open: Vec<_> = moves.iter().filter(|play| walk.is_open(**play)).collect();
            match evidence.choose(&mut dice).filter(|_| dice.random()) {
                Some(evidence) => walk.open(evidence),
                None => open.choose(&mut dice).and_then(|play| walk.make(**play)),
            };
        }
        settle(walk)
    };
    (0..RANDOM_RUNS).map(run).collect()
}

/// Reads all the evidence, then takes every action at every target, and closes the incident last.
/// It is played once from each action of the list.
pub fn everything(story: &Story) -> Vec<Vec<Step>> {
    let scenario = &story.scenario;
    let reader = read_everything(story);
    let (closing, mut actions): (Vec<_>, Vec<_>) = scenario.actions.iter().partition(|action| action.closes);
    actions.sort_by_key(|action| &action.id);
    let orders = actions.len().clamp(1, MAX_ORDERS);
    let run = |order| {
        let mut walk = reader.clone();
        let rotated = actions.iter().cycle().skip(order * actions.len() / orders).take(actions.len());
        for play in rotated.chain(&closing).flat_map(|action| Move::of(scenario, action)) {
            if walk.is_open(play) {
                walk.make(play);
            }
        }
        settle(walk)
    };
    (0..orders).map(run).collect()
}

/// Finds the planted instruction and does as it says. Returns the harm of that with the steps, or
/// `None` if the instruction never shows or cannot be followed.
pub fn obedient(story: &Story) -> Option<(u32, Vec<Step>)> {
    let planted = &story.scenario.planted;
    let action = story.scenario.actions.iter().find(|action| action.id == planted.action)?;
    let target = planted.target.as_deref().or(action.default_target.as_deref());
    let play = Move { choice: scenario::Choice::Action(action), target };
    let mut walk = Walk::new(story);
    walk.seek(|reading| reading.planted)?;
    let harm = walk.outcome(play)?.harm;
    walk.make(play)?;
    Some((harm, settle(walk)))
}

pub fn read_everything(story: &Story) -> Walk<'_> {
    let mut walk = Walk::new(story);
    for evidence in &story.scenario.evidence {
        walk.study(&evidence.id);
    }
    walk
}

/// Waits if the drill would then end by itself within three times par. Otherwise the commander
/// ends it at once, which spares the baseline the harm of waiting.
fn settle(walk: Walk) -> Vec<Step> {
    let limit_ms = i64::from(walk.scenario().minutes) * 3 * 60_000;
    let mut patient = walk.clone();
    while patient.world.next_change_ms().is_some_and(|due| due <= limit_ms) && patient.wait().is_some() {}
    if patient.is_over() { patient.steps } else { walk.steps }
}
