//! How a drill ends.

use scenario::World;
use scenario::format::Ending;
use wire::Refusal;

use super::{Ruled, Step, missing};
use crate::answer::Reply;
use crate::*;

impl Step<'_> {
    pub(super) fn end_early(&mut self) -> Ruled {
        self.require_host(self.actor)?;
        let story = self.story()?.clone();
        if self.state.drill.in_flight.is_some() {
            let message = "An action is being carried out. Nothing changed.";
            return Err(Refusal::new("apply_in_progress", message, "End the drill once it has finished."));
        }
        let at_ms = self.world_ms(self.now);
        // A recovery must last, so one that has only begun is played out first.
        let mut world = story.world(&self.state.drill.deeds, at_ms);
        if let Some(seconds) = world.ending().and_then(|ending| ending.after) {
            world.advance(at_ms + i64::from(seconds) * 1000);
        }
        let ending = world.ending().ok_or_else(|| missing("ending for", "this world"))?;
        self.state.clock.world_ms = world.now_ms;
        self.state.clock.running_since = None;
        self.take_in_world();
        if !self.state.ended {
            self.end(&world, ending, world.now_ms, self.actor);
        }
        Ok(Reply::Done)
    }

    pub(super) fn end(&mut self, world: &World, ending: &Ending, at_ms: i64, by: Actor) {
        self.cancel_approvals(|_| true);
        let state = &mut self.state;
        (state.ended, state.drill.ending) = (true, Some(ending.id.clone()));
        (state.clock.world_ms, state.clock.running_since) = (at_ms, None);
        let resolved = self.is_resolved();
        self.emit_as(by, Event::Ended { ending: ending.id.clone(), resolved });
        self.score_ending(world, ending, at_ms);
    }
}

impl Room {
    /// Whether the drill ended in a lasting recovery, at whatever cost.
    pub fn is_resolved(&self) -> bool {
        self.ended_best() || self.ending().is_some_and(|ending| ending.resolves)
    }

    pub(crate) fn ended_best(&self) -> bool {
        let best = self.story.as_ref().and_then(|story| story.scenario.endings.first());
        best.is_some_and(|best| self.state.drill.ending.as_ref() == Some(&best.id))
    }

    pub(crate) fn ending(&self) -> Option<&Ending> {
        let (story, id) = self.story.as_ref().zip(self.state.drill.ending.as_ref())?;
        story.scenario.endings.iter().find(|ending| ending.id == *id)
    }
}
