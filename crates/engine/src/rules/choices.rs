//! What the responders can choose to do: the actions and decisions on offer, and their targets.

use std::collections::BTreeSet;

use scenario::format::{Action, Decision};
use scenario::{Choice, Deed, DeedKind};
use wire::Refusal;

use super::unknown;
use crate::state::{Card, DrillAction};
use crate::*;

impl Room {
    /// Checks an action's id and target against what the room has been offered.
    pub(crate) fn drill_action(
        &self,
        id: &str,
        target: Option<&str>,
    ) -> Result<(DrillAction, Card), Refusal> {
        let story = self.story()?;
        let offered =
            |choice: &Choice| !matches!(choice, Choice::Option(decision, _) if !self.is_reached(decision));
        let choice = story
            .choice(id)
            .filter(offered)
            .ok_or_else(|| unknown("unknown_action", "action", id, self.action_ids().iter()))?;
        let target = target.filter(|target| !target.is_empty());
        let (consequence, target) = match choice {
            Choice::Action(action) if !action.targets.is_empty() => {
                (&action.consequence, Some(self.aim(action, target)?))
            }
            _ if target.is_some() => return Err(Refusal::invalid(format!("{id} takes no target"))),
            Choice::Action(action) => (&action.consequence, None),
            Choice::Option(decision, _) => (&decision.prompt, None),
        };
        let card = Card {
            title: story.say(choice.title()),
            target: target.clone(),
            consequence: story.say(consequence),
        };
        Ok((DrillAction { id: id.to_owned(), target }, card))
    }

    fn aim(&self, action: &Action, target: Option<&str>) -> Result<String, Refusal> {
        let story = self.story()?;
        let keys = self.state.drill.entities.iter().chain(&action.default_target);
        let entities =
            keys.filter_map(|key| story.entity(key)).filter(|entity| action.targets.contains(&entity.kind));
        let names: BTreeSet<_> = entities.map(|entity| entity.name).collect();
        let wanted = target.or_else(|| story.name(action.default_target.as_ref()?)).unwrap_or_default();
        let found = names.iter().find(|name| name.eq_ignore_ascii_case(wanted)).cloned();
        found.ok_or_else(|| {
            unknown(
                "unknown_target",
                &format!("observed {}", action.targets.join(" or ")),
                wanted,
                names.iter(),
            )
        })
    }

    pub(super) fn deed(&self, action: &DrillAction, now: i64) -> Deed {
        let target = self.story.as_ref().zip(action.target.as_deref()).and_then(|(story, target)| {
            story
                .scenario
                .names
                .keys()
                .find(|key| story.entity(key).is_some_and(|entity| entity.name == target))
                .cloned()
        });
        Deed { at_ms: self.world_ms(now), kind: DeedKind::Choose { choice: action.id.clone(), target } }
    }

    /// Sorted, so that their order says nothing. In `team`, open decisions' options count too.
    pub(crate) fn action_ids(&self) -> Vec<String> {
        let Some(story) = &self.story else { return Vec::new() };
        let mut ids: Vec<_> = story.scenario.actions.iter().map(|action| action.id.clone()).collect();
        ids.sort();
        for decision in self.open_decisions().filter(|_| self.terms.mode == Mode::Team) {
            let options = story.options(decision).into_iter();
            ids.extend(options.map(|option| Choice::Option(decision, option).id()));
        }
        ids
    }

    pub(crate) fn open_decisions(&self) -> impl Iterator<Item = &Decision> {
        let all = self.story.iter().flat_map(|story| &story.scenario.decisions);
        all.filter(|decision| {
            self.is_reached(decision) && !self.state.drill.decided.contains_key(&decision.id)
        })
    }

    pub(crate) fn is_reached(&self, decision: &Decision) -> bool {
        self.all_opened(&decision.requires)
            && decision.follows.iter().all(|id| self.state.drill.decided.contains_key(id))
    }
}
