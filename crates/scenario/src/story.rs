use std::collections::BTreeMap;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wire::graph::Network;

use crate::format::{Action, Decision, DecisionOption, Outcome, Variant};
use crate::{Deed, Scenario, World};

const DECISION_COST_SECONDS: u32 = 15;

/// A scenario with its seed.
#[derive(Clone, Debug)]
pub struct Story {
    pub scenario: Rc<Scenario>,
    pub seed: u64,
}

/// A user, host or address that can be pivoted on or targeted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entity {
    pub name: String,
    pub kind: String,
}

/// Anything that can be proposed and carried out: an action, or one option of a decision.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    Action(&'a Action),
    Option(&'a Decision, &'a DecisionOption),
}

impl<'a> Choice<'a> {
    pub fn id(self) -> String {
        match self {
            Self::Action(action) => action.id.clone(),
            Self::Option(decision, option) => format!("{}:{}", decision.id, option.id),
        }
    }

    pub fn title(self) -> &'a str {
        match self {
            Self::Action(action) => &action.title,
            Self::Option(_, option) => &option.label,
        }
    }

    pub fn outcomes(self) -> &'a [Outcome] {
        match self {
            Self::Action(action) => &action.outcomes,
            Self::Option(_, option) => &option.outcomes,
        }
    }

    pub fn cost(self) -> u32 {
        match self {
            Self::Action(action) => action.cost,
            Self::Option(..) => DECISION_COST_SECONDS,
        }
    }
}

impl Story {
    pub fn variant(&self) -> Option<&Variant> {
        let index = self.seed.checked_rem(self.scenario.variants.len() as u64)?;
        self.scenario.variants.get(index as usize)
    }

    /// The world after `deeds`, at `now_ms` of world time.
    pub fn world(&self, deeds: &[Deed], now_ms: i64) -> World<'_> {
        let mut world = World::new(self);
        for deed in deeds {
            world.apply(deed);
        }
        world.advance(now_ms);
        world
    }

    /// An action by its id, or a decision's option as `decision:option`.
    pub fn choice(&self, id: &str) -> Option<Choice<'_>> {
        if let Some(action) = self.scenario.actions.iter().find(|action| action.id == id) {
            return Some(Choice::Action(action));
        }
        let (decision, option) = id.split_once(':')?;
        let decision = self.scenario.decision(decision)?;
        decision.options.iter().find(|one| one.id == option).map(|option| Choice::Option(decision, option))
    }

    /// A decision's options, in an order that says nothing about them.
    pub fn options<'a>(&self, decision: &'a Decision) -> Vec<&'a DecisionOption> {
        let mut options: Vec<_> = decision.options.iter().collect();
        options.sort_by_cached_key(|option| self.dice(&format!("{}:{}", decision.id, option.id)));
        options
    }

    /// The value that this seed gives a key of `names`.
    pub fn name(&self, key: &str) -> Option<&str> {
        let values = &self.scenario.names.get(key)?.values;
        let pick = if self.seed == 0 { 0 } else { self.dice(key).checked_rem(values.len() as u64)? };
        values.get(pick as usize).map(String::as_str)
    }

    pub fn entity(&self, key: &str) -> Option<Entity> {
        let kind = self.scenario.names.get(key)?.kind.clone()?;
        Some(Entity { name: self.name(key)?.to_owned(), kind })
    }

    /// The keys of the entities that any of `texts` names.
    pub fn entities_in(&self, texts: &[impl AsRef<str>]) -> Vec<String> {
        let named = |name: &str| texts.iter().any(|text| crate::text::mentions(text.as_ref(), name));
        let entities = self.scenario.names.iter().filter(|(_, name)| name.kind.is_some());
        entities.filter(|(key, _)| self.name(key).is_some_and(named)).map(|(key, _)| key.clone()).collect()
    }

    /// The topology, with names filled in.
    pub fn network(&self) -> Network {
        let mut network = self.scenario.network.clone();
        network.label = self.say(&network.label);
        for name in network.nodes.iter_mut().filter_map(|node| node.name.as_mut()) {
            *name = self.say(name);
        }
        network
    }

    /// The scenario's own clock at a world time.
    pub fn timestamp(&self, world_ms: i64) -> jiff::Timestamp {
        let start = self.scenario.starts_at;
        jiff::Timestamp::from_second(start.as_second().saturating_add(world_ms.div_euclid(1000)))
            .unwrap_or(start)
    }

    /// The same, as `14:05:09`.
    pub fn clock(&self, world_ms: i64) -> String {
        let seconds = self.timestamp(world_ms).as_second().rem_euclid(86_400);
        format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    pub(crate) fn starting_facts(&self) -> BTreeMap<&str, &str> {
        let firsts = self.scenario.facts.iter().filter_map(|(id, fact)| Some((id, fact.values.first()?)));
        let overrides = self.variant().into_iter().flat_map(|variant| &variant.start);
        let mut facts: BTreeMap<_, _> =
            firsts.chain(overrides).map(|(id, value)| (&**id, &**value)).collect();
        facts.extend(self.variant().map(|variant| ("variant", &*variant.id)));
        facts
    }

    /// A number fixed by the seed and `purpose`, from which the seed cannot be worked out.
    pub(crate) fn dice(&self, purpose: &str) -> u64 {
        let digest = Sha256::new().chain_update(self.seed.to_le_bytes()).chain_update(purpose).finalize();
        digest.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }
}
