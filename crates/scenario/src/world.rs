use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::format::{Ending, Event, Metric, Outcome, Past};
use crate::metric::Curve;
use crate::{Choice, Point, Story};

/// Events that set each other off would otherwise never stop.
const MAX_HAPPENINGS: usize = 400;

pub(crate) type Facts<'a> = BTreeMap<&'a str, &'a str>;

/// Something done to the world from outside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deed {
    pub at_ms: i64,
    pub kind: DeedKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DeedKind {
    /// `target` is a key of the scenario's names.
    Choose { choice: String, target: Option<String> },
    /// A facilitator makes an event happen now.
    Fire { event: String },
}

#[derive(Clone, Debug)]
pub struct Happening<'a> {
    pub at_ms: i64,
    pub cause: Cause<'a>,
    pub changes: Vec<FactChange<'a>>,
    /// Shared, so that a search can copy worlds cheaply.
    facts_after: Rc<Facts<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Cause<'a> {
    Event(&'a Event),
    Chosen { choice: Choice<'a>, outcome: &'a Outcome, outcome_index: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FactChange<'a> {
    pub fact: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

impl Happening<'_> {
    pub(crate) fn is(&self, id: &str) -> bool {
        match self.cause {
            Cause::Event(event) => event.id == id,
            Cause::Chosen { choice, .. } => choice.id() == id,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Timer {
    Idle,
    Due(i64),
    Spent,
}

impl Timer {
    fn due(self) -> Option<i64> {
        if let Self::Due(at) = self { Some(at) } else { None }
    }

    fn watch(&mut self, holds: bool, due_ms: i64, repeats: bool) {
        *self = match (*self, holds) {
            (Self::Idle, true) => Self::Due(due_ms),
            (Self::Due(_), false) => Self::Idle,
            (Self::Spent, false) if repeats => Self::Idle,
            (same, _) => same,
        };
    }
}

/// A story at one moment. Time only moves forward, and events stop once an ending is reached.
#[derive(Clone, Debug)]
pub struct World<'a> {
    pub story: &'a Story,
    pub now_ms: i64,
    /// Everything that has happened, in order.
    pub happenings: Vec<Happening<'a>>,
    /// The ending that was reached, and when.
    pub ended: Option<(&'a Ending, i64)>,
    starting_facts: Rc<Facts<'a>>,
    curves: Vec<Curve>,
    event_timers: Vec<Timer>,
    ending_timers: Vec<Timer>,
}

impl<'a> World<'a> {
    pub fn new(story: &'a Story) -> Self {
        let scenario = &story.scenario;
        let mut world = Self {
            story,
            now_ms: 0,
            happenings: Vec::new(),
            ended: None,
            starting_facts: Rc::new(story.starting_facts()),
            curves: scenario.metrics.iter().map(Curve::new).collect(),
            event_timers: vec![Timer::Idle; scenario.events.len()],
            ending_timers: vec![Timer::Idle; scenario.endings.len()],
        };
        world.react();
        world
    }

    pub fn facts(&self) -> &BTreeMap<&'a str, &'a str> {
        self.facts_at(i64::MAX)
    }

    pub fn facts_at(&self, at_ms: i64) -> &BTreeMap<&'a str, &'a str> {
        let last = self.happenings.iter().rfind(|happening| happening.at_ms <= at_ms);
        last.map_or(&self.starting_facts, |happening| &happening.facts_after).as_ref()
    }

    /// What happened before the page, in this variant.
    pub fn history(&self) -> impl Iterator<Item = &'a Past> {
        self.story.scenario.history.iter().filter(|past| past.when.holds(&self.starting_facts))
    }

    /// Each metric with its line so far, and the stretch it is on.
    pub fn metrics(&self) -> impl Iterator<Item = (&'a Metric, &[Point])> {
        self.story.scenario.metrics.iter().zip(self.curves.iter().map(|curve| curve.points.as_slice()))
    }

    /// The ending that applies if the incident is closed now.
    pub fn ending(&self) -> Option<&'a Ending> {
        let matching = || self.story.scenario.endings.iter().find(|ending| ending.when.holds(self.facts()));
        self.ended.map(|(ending, _)| ending).or_else(matching)
    }

    /// When the world will next change by itself.
    pub fn next_change_ms(&self) -> Option<i64> {
        let running = self.ended.is_none() && self.happenings.len() < MAX_HAPPENINGS;
        let timers = self.event_timers.iter().chain(&self.ending_timers);
        timers.filter_map(|timer| timer.due()).min().filter(|_| running)
    }

    pub fn advance(&mut self, to_ms: i64) {
        while let Some(due) = self.next_change_ms().filter(|due| *due <= to_ms) {
            self.now_ms = due;
            // An event that falls due with an ending comes first: it may undo the recovery.
            match self.event_timers.iter().position(|timer| timer.due() == Some(due)) {
                Some(index) => self.fire(index),
                None => {
                    let mut endings = self.story.scenario.endings.iter().zip(&self.ending_timers);
                    self.ended =
                        endings.find(|(_, timer)| timer.due() == Some(due)).map(|(ending, _)| (ending, due));
                }
            }
        }
        self.now_ms = self.now_ms.max(to_ms);
    }

    /// Advances to the deed's time and carries it out. An unknown id changes nothing.
    pub fn apply(&mut self, deed: &Deed) {
        self.advance(deed.at_ms);
        if self.ended.is_some() {
            return;
        }
        match &deed.kind {
            DeedKind::Choose { choice, target } => self.choose(choice, target.as_deref()),
            DeedKind::Fire { event } => {
                if let Some(index) = self.story.scenario.events.iter().position(|one| one.id == *event) {
                    self.fire(index);
                }
            }
        }
    }

    fn choose(&mut self, id: &str, target: Option<&str>) {
        let Some(choice) = self.story.choice(id) else { return };
        let applies = |outcome: &Outcome| {
            outcome.when.holds(self.facts())
                && (outcome.target.is_none() || outcome.target.as_deref() == target)
        };
        if let Some((outcome_index, outcome)) =
            choice.outcomes().iter().enumerate().find(|(_, one)| applies(one))
        {
            self.happen(Cause::Chosen { choice, outcome, outcome_index }, &outcome.set);
        }
        if matches!(choice, Choice::Action(action) if action.closes) {
            self.ended = self.ending().map(|ending| (ending, self.now_ms));
        }
    }

    fn fire(&mut self, index: usize) {
        if let Some((event, timer)) =
            self.story.scenario.events.get(index).zip(self.event_timers.get_mut(index))
        {
            *timer = Timer::Spent;
            self.happen(Cause::Event(event), &event.set);
        }
    }

    fn happen(&mut self, cause: Cause<'a>, set: &'a BTreeMap<String, String>) {
        let mut facts_after = self.facts().clone();
        let changes = set
            .iter()
            .filter_map(|(fact, after)| {
                let before = facts_after.insert(fact, after)?;
                (before != after).then_some(FactChange { fact, before, after })
            })
            .collect();
        self.happenings.push(Happening {
            at_ms: self.now_ms,
            cause,
            changes,
            facts_after: Rc::new(facts_after),
        });
        self.react();
    }

    /// Points metrics and timers at what the facts now call for.
    fn react(&mut self) {
        let scenario = &self.story.scenario;
        let facts = self.happenings.last().map_or(&self.starting_facts, |happening| &happening.facts_after);
        let after = |seconds: u32| self.now_ms + i64::from(seconds) * 1000;
        for (metric, curve) in scenario.metrics.iter().zip(&mut self.curves) {
            curve
                .steer(metric.rules.iter().enumerate().find(|(_, rule)| rule.when.holds(facts)), self.now_ms);
        }
        for (event, timer) in scenario.events.iter().zip(&mut self.event_timers) {
            timer.watch(event.when.holds(facts), after(event.after), event.repeats);
        }
        for (ending, timer) in scenario.endings.iter().zip(&mut self.ending_timers) {
            if let Some(seconds) = ending.after {
                timer.watch(ending.when.holds(facts), after(seconds), false);
            }
        }
    }
}
