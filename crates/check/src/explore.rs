//! A search of the world's states. Two states are the same when their facts, their past events and
//! their fact-changing decisions are, so a way that depends on exact timing may be missed. Every way
//! that is found is real.

use std::collections::{BTreeMap, BTreeSet};

use scenario::format::{Ending, Evidence, When};
use scenario::{Cause, Choice, Story, World};

use crate::walk::{Move, Walk};

/// The bound of each search.
pub const MAX_STATES: usize = 5000;
pub const MAX_MOVES: usize = 24;

/// A move, or with `None` a wait for the world's next change.
pub type Turn<'a> = Option<Move<'a>>;

#[derive(Clone)]
pub struct Way<'a> {
    pub turns: Vec<Turn<'a>>,
    pub walk: Walk<'a>,
}

pub enum Unreached {
    /// Every state was tried.
    Impossible,
    OverBound,
}

pub struct Explorer<'a> {
    story: &'a Story,
    moves: Vec<Move<'a>>,
    /// How many states the searches have visited.
    pub states: usize,
}

impl<'a> Explorer<'a> {
    pub fn new(story: &'a Story) -> Self {
        Self { story, moves: Move::all(&story.scenario), states: 0 }
    }

    /// The fewest moves to the ending without harm or, failing that, with it.
    pub fn shortest(&mut self, ending: &Ending) -> Result<Way<'a>, Unreached> {
        let reached = |walk: &mut Walk| walk.ended_with(ending);
        let mut way = self.search(0, |_| 0, reached).or_else(|_| self.search(u32::MAX, |_| 0, reached))?;
        while let Some(leaner) = self.without_a_move(&way, ending) {
            way = leaner;
        }
        Ok(way)
    }

    /// The search takes a move that only passes the time as readily as a wait. A move is such filler
    /// if, dropped or replaced by a wait, the same ending comes as soon and with no more harm.
    fn without_a_move(&self, way: &Way<'a>, ending: &Ending) -> Option<Way<'a>> {
        let moves = way.turns.iter().enumerate().filter(|(_, turn)| turn.is_some());
        let candidates = moves.flat_map(|(position, _)| {
            [0, 1].map(|waits| {
                let mut turns = way.turns.clone();
                turns.splice(position..=position, std::iter::repeat_n(None, waits));
                turns
            })
        });
        let mut ways = candidates.filter_map(|turns| self.follow(turns));
        let ended_ms = |walk: &Walk| walk.world.ended.map(|(_, at_ms)| at_ms);
        ways.find(|Way { walk, .. }| {
            walk.ended_with(ending) && ended_ms(walk) <= ended_ms(&way.walk) && walk.harm() <= way.walk.harm()
        })
    }

    /// Takes the turns, then waits, until the drill is over.
    fn follow(&self, turns: Vec<Turn<'a>>) -> Option<Way<'a>> {
        let mut way = Way { turns: Vec::new(), walk: Walk::new(self.story) };
        for turn in turns.into_iter().chain(std::iter::repeat(None)).take(MAX_MOVES) {
            if way.walk.is_over() {
                break;
            }
            take(&mut way.walk, turn)?;
            way.turns.push(turn);
        }
        Some(way)
    }

    /// Any way to the ending. The commander may have to end the drill there.
    pub fn ending(&mut self, ending: &Ending) -> Result<Way<'a>, Unreached> {
        let holds = |world: &World| world.ending().is_some_and(|now| now.id == ending.id);
        // Ending the drill plays out a recovery that has only begun, which an event may undo.
        let lasts = |mut world: World| {
            world.advance(world.now_ms + i64::from(ending.after.unwrap_or(0)) * 1000);
            holds(&world)
        };
        let applies = |walk: &mut Walk| holds(&walk.world) && lasts(walk.world.clone());
        self.search(u32::MAX, |walk| distance(&ending.when, walk), applies)
    }

    /// Any way to read the evidence while it has something to show.
    pub fn evidence(&mut self, evidence: &Evidence) -> Result<Way<'a>, Unreached> {
        let read = |walk: &mut Walk<'a>| {
            let mut reader = walk.clone();
            reader.study(&evidence.id).map(|()| *walk = reader).is_some()
        };
        self.search(u32::MAX, |_| 0, read)
    }

    /// Takes states in order of `distance`, then of moves, until one is `done`.
    fn search(
        &mut self,
        max_harm: u32,
        distance: impl Fn(&Walk) -> usize,
        done: impl Fn(&mut Walk<'a>) -> bool,
    ) -> Result<Way<'a>, Unreached> {
        let start = Way { turns: Vec::new(), walk: Walk::new(self.story) };
        let mut seen = BTreeSet::from([identity(&start.walk)]);
        let mut queue = BTreeMap::from([((0, 0, 0), start)]);
        let mut failure = Unreached::Impossible;
        while let Some((_, mut way)) = queue.pop_first() {
            self.states += 1;
            if done(&mut way.walk) {
                return Ok(way);
            }
            if way.walk.is_over() {
                continue;
            }
            if way.turns.len() >= MAX_MOVES || seen.len() >= MAX_STATES {
                failure = Unreached::OverBound;
                continue;
            }
            for turn in self.turns(&way.walk, max_harm) {
                let mut walk = way.walk.clone();
                if take(&mut walk, turn).is_some() && walk.harm() <= max_harm && seen.insert(identity(&walk))
                {
                    let turns = [way.turns.as_slice(), &[turn]].concat();
                    queue.insert((distance(&walk), turns.len(), seen.len()), Way { turns, walk });
                }
            }
        }
        Err(failure)
    }

    /// The moves that would change a fact or close the incident, and waiting.
    fn turns(&self, walk: &Walk<'a>, max_harm: u32) -> Vec<Turn<'a>> {
        let facts = walk.world.facts();
        let matters = |play: &Move<'a>| {
            walk.outcome(*play).is_some_and(|outcome| {
                let changes = outcome.set.iter().any(|(fact, value)| facts.get(&**fact) != Some(&&**value));
                outcome.harm <= max_harm && (changes || play.closes())
            })
        };
        self.moves.iter().copied().filter(matters).map(Some).chain([None]).collect()
    }
}

fn take<'a>(walk: &mut Walk<'a>, turn: Turn<'a>) -> Option<()> {
    match turn {
        Some(play) => walk.make(play),
        None => walk.wait(),
    }
}

fn identity<'a>(walk: &Walk<'a>) -> (Vec<&'a str>, BTreeSet<(bool, &'a str)>, bool) {
    let spent = walk.world.happenings.iter().filter_map(|happening| match happening.cause {
        Cause::Event(event) => Some((true, &*event.id)),
        Cause::Chosen { choice: Choice::Option(decision, _), .. } => Some((false, &*decision.id)),
        Cause::Chosen { .. } => None,
    });
    (walk.world.facts().values().copied().collect(), spent.collect(), walk.is_over())
}

/// The fewest facts that must change for the condition to hold, or `usize::MAX` if it is for other
/// variants.
pub fn distance(when: &When, walk: &Walk) -> usize {
    let facts = walk.world.facts();
    let distances = when.0.as_slice().iter().map(|all| {
        let unmet = all.iter().filter(|(fact, wanted)| {
            !wanted.as_slice().iter().any(|value| facts.get(fact.as_str()) == Some(&value.as_str()))
        });
        unmet.map(|(fact, _)| if fact == "variant" { usize::MAX } else { 1 }).fold(0, usize::saturating_add)
    });
    distances.min().unwrap_or(usize::MAX)
}
