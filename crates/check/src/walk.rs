//! One responder's way through the pure world, on the stepped clock. It only finds ways: what they
//! reach and score is settled by playing them through the engine.

use std::collections::BTreeSet;
use std::fmt;

use scenario::format::{Action, Decision, Ending, Event, Evidence, Outcome};
use scenario::{
    Cause, Choice, Content, Deed, DeedKind, LOG_QUERY_SECONDS, Query, Reading, Scenario, Story, World,
};

/// One thing that a responder does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Open {
        evidence: String,
    },
    Search {
        service: String,
    },
    /// An action, or `decision:option`. The target is a name as the responders see it.
    Choose {
        choice: String,
        target: Option<String>,
        /// The target is the action's usual one, which a call need not name.
        usual: bool,
    },
    Wait {
        seconds: u32,
    },
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Open { evidence } => write!(out, "open {evidence}"),
            Self::Search { service } => write!(out, "read the logs of {service}"),
            Self::Choose { choice, target: Some(target), .. } => write!(out, "{choice} on {target}"),
            Self::Choose { choice, target: None, .. } => write!(out, "{choice}"),
            Self::Wait { seconds } => write!(out, "wait {seconds} s"),
        }
    }
}

/// A choice, with the key of the name it is aimed at.
#[derive(Clone, Copy, Debug)]
pub struct Move<'a> {
    pub choice: Choice<'a>,
    pub target: Option<&'a str>,
}

impl<'a> Move<'a> {
    /// Every action at every name it can be aimed at, then every option.
    pub fn all(scenario: &'a Scenario) -> Vec<Self> {
        let actions = scenario.actions.iter().flat_map(|action| Self::of(scenario, action));
        let options = scenario.decisions.iter().flat_map(Self::answers);
        actions.chain(options).collect()
    }

    pub fn of(scenario: &'a Scenario, action: &'a Action) -> Vec<Self> {
        let choice = Choice::Action(action);
        if action.targets.is_empty() {
            return vec![Self { choice, target: None }];
        }
        let fits = |kind: &Option<String>| kind.as_ref().is_some_and(|kind| action.targets.contains(kind));
        let names = scenario.names.iter().filter(|(_, name)| fits(&name.kind));
        names.map(|(key, _)| Self { choice, target: Some(key) }).collect()
    }

    fn answers(decision: &'a Decision) -> impl Iterator<Item = Self> {
        decision
            .options
            .iter()
            .map(move |option| Self { choice: Choice::Option(decision, option), target: None })
    }

    pub fn closes(self) -> bool {
        matches!(self.choice, Choice::Action(action) if action.closes)
    }

    /// The outcomes that it can have with its target.
    pub fn outcomes(self) -> impl Iterator<Item = &'a Outcome> {
        let outcomes = self.choice.outcomes().iter();
        outcomes.filter(move |outcome| outcome.target.is_none() || outcome.target.as_deref() == self.target)
    }

    /// The target that has to be named, and so has to have been seen.
    fn named_target(self) -> Option<&'a str> {
        let Choice::Action(action) = self.choice else { return None };
        self.target.filter(|target| action.default_target.as_deref() != Some(target))
    }
}

/// Methods that return `None` could not do what was asked, and may have done part of it.
#[derive(Clone)]
pub struct Walk<'a> {
    pub world: World<'a>,
    pub steps: Vec<Step>,
    /// Evidence that was there when it was opened.
    pub read: BTreeSet<&'a str>,
    pub decided: BTreeSet<&'a str>,
    opened: BTreeSet<&'a str>,
    entities: BTreeSet<String>,
    /// How many happenings have had their announcements read for entities.
    heard: usize,
}

impl<'a> Walk<'a> {
    pub fn new(story: &'a Story) -> Self {
        let world = World::new(story);
        let entities = world.briefed_entities().into_iter().collect();
        let none = BTreeSet::new;
        Self { world, steps: Vec::new(), read: none(), decided: none(), opened: none(), entities, heard: 0 }
    }

    pub fn scenario(&self) -> &'a Scenario {
        &self.world.story.scenario
    }

    pub fn is_over(&self) -> bool {
        self.world.ended.is_some()
    }

    pub fn ended_with(&self, ending: &Ending) -> bool {
        self.world.ended.is_some_and(|(reached, _)| reached.id == ending.id)
    }

    pub fn harm(&self) -> u32 {
        let harm = |cause| match cause {
            Cause::Event(event) => event.harm,
            Cause::Chosen { outcome, .. } => outcome.harm,
        };
        self.world.happenings.iter().map(|happening| harm(happening.cause)).sum()
    }

    /// Whether a responder is offered this evidence, and has not opened it yet.
    pub fn is_offered(&self, evidence: &Evidence) -> bool {
        !self.opened.contains(&*evidence.id) && evidence.requires.iter().all(|id| self.opened.contains(&**id))
    }

    /// Whether the move can be made with no step before it.
    pub fn is_open(&self, play: Move) -> bool {
        match play.choice {
            Choice::Action(_) => play.named_target().is_none_or(|key| self.entities.contains(key)),
            Choice::Option(decision, _) => {
                !self.decided.contains(&*decision.id)
                    && decision.requires.iter().all(|id| self.opened.contains(&**id))
                    && decision.follows.iter().all(|id| self.decided.contains(&**id))
            }
        }
    }

    /// Reads the evidence unless that is done, after whatever it requires.
    pub fn study(&mut self, id: &str) -> Option<()> {
        if !self.read.contains(id) {
            self.open(self.scenario().evidence(id)?)?;
        }
        self.read.contains(id).then_some(())
    }

    pub fn open(&mut self, evidence: &'a Evidence) -> Option<()> {
        self.unlock(&evidence.requires)?;
        let reading = self.look(Query::Evidence { id: evidence.id.clone() })?;
        self.opened.insert(&evidence.id);
        if matches!(&reading.content, Content::Rows { rows, .. } if !rows.is_empty()) {
            self.read.insert(&evidence.id);
        }
        self.spend(Step::Open { evidence: evidence.id.clone() }, evidence.cost);
        Some(())
    }

    pub fn search(&mut self, service: &str) -> Option<()> {
        self.look(Query::last_hour_of(service))?;
        self.spend(Step::Search { service: service.to_owned() }, LOG_QUERY_SECONDS);
        Some(())
    }

    /// Reads the first evidence or log whose reading is `wanted`.
    pub fn seek(&mut self, wanted: impl Fn(&Reading) -> bool) -> Option<()> {
        let shows = |query| self.world.read(&query).is_some_and(|reading| wanted(&reading));
        let scenario = self.scenario();
        match scenario.evidence.iter().find(|one| shows(Query::Evidence { id: one.id.clone() })) {
            Some(evidence) => self.open(evidence),
            None => self
                .search(scenario.services().into_iter().find(|service| shows(Query::last_hour_of(service)))?),
        }
    }

    /// Makes the move, after whatever it takes to be offered it.
    pub fn make(&mut self, play: Move<'a>) -> Option<()> {
        if let Choice::Option(decision, _) = play.choice {
            self.unlock(&decision.requires)?;
            for earlier in &decision.follows {
                self.answer_well(self.scenario().decision(earlier)?)?;
            }
        }
        if let Some(key) = play.named_target().filter(|key| !self.entities.contains(*key)) {
            self.seek(|reading| reading.entities.iter().any(|entity| entity == key))?;
        }
        if self.is_over() || !self.is_open(play) {
            return None;
        }
        if let Choice::Option(decision, _) = play.choice {
            self.decided.insert(&decision.id);
        }
        let kind = DeedKind::Choose { choice: play.choice.id(), target: play.target.map(str::to_owned) };
        self.world.apply(&Deed { at_ms: self.world.now_ms, kind });
        let target = play.target.and_then(|key| self.world.story.name(key)).map(str::to_owned);
        self.spend(
            Step::Choose { choice: play.choice.id(), target, usual: play.named_target().is_none() },
            play.choice.cost(),
        );
        Some(())
    }

    /// What the move would do now.
    pub fn outcome(&self, play: Move<'a>) -> Option<&'a Outcome> {
        play.outcomes().find(|outcome| outcome.when.holds(self.world.facts()))
    }

    /// Waits until the world changes by itself.
    pub fn wait(&mut self) -> Option<()> {
        let seconds = u32::try_from((self.world.next_change_ms()? - self.world.now_ms) / 1000).ok()?.max(1);
        self.spend(Step::Wait { seconds }, seconds);
        Some(())
    }

    fn answer_well(&mut self, decision: &'a Decision) -> Option<()> {
        if self.decided.contains(&*decision.id) {
            return Some(());
        }
        let worth =
            |play: &Move<'a>| self.outcome(*play).map(|one| i64::from(one.points) - i64::from(one.harm));
        self.make(Move::answers(decision).max_by_key(worth)?)
    }

    fn unlock(&mut self, required: &[String]) -> Option<()> {
        for id in required {
            if !self.opened.contains(&**id) {
                self.open(self.scenario().evidence(id)?)?;
            }
        }
        Some(())
    }

    fn look(&mut self, query: Query) -> Option<Reading> {
        let reading = self.world.read(&query).filter(|_| !self.is_over())?;
        self.entities.extend(reading.entities.iter().cloned());
        Some(reading)
    }

    fn spend(&mut self, step: Step, seconds: u32) {
        self.steps.push(step);
        self.world.advance(self.world.now_ms + i64::from(seconds) * 1000);
        for happening in self.world.happenings.iter().skip(self.heard) {
            if let Cause::Event(Event { announce: Some(text), .. }) = happening.cause {
                self.entities.extend(self.world.story.entities_in(&[&self.world.say(text)]));
            }
        }
        self.heard = self.world.happenings.len();
    }
}
