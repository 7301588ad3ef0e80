//! The room's side of the simulated world: sending it actions, and taking in what happened.

use scenario::{Cause, Choice, Deed, Happening, Story, World};

use super::{Ruled, Step, missing};
use crate::answer::Reply;
use crate::state::{Action, Change, Receipt, Status};
use crate::*;

impl Step<'_> {
    /// Learns what the briefing tells.
    pub(super) fn brief(&mut self) {
        let Some(story) = self.story.clone() else { return };
        let world = World::new(&story);
        self.state.drill.entities.extend(world.briefed_entities());
        self.learn_facts(&world, |fact| fact.known_from.is_empty());
        self.take_in_world();
    }

    pub(super) fn send(&mut self, approval: ApprovalId, action: &Action) {
        if let Action::Drill(action) = action {
            self.state.drill.in_flight = Some((approval, self.deed(action, self.now)));
        }
    }

    pub(super) fn settle(&mut self, id: ApprovalId, confirmed: bool) -> Ruled {
        let story = self.story()?.clone();
        let (_, deed) = self
            .state
            .drill
            .in_flight
            .take_if(|(sent, _)| *sent == id)
            .ok_or_else(|| missing("action in flight", id))?;
        let Some(approval) = self.state.approvals.get(&id).cloned() else { return Ok(Reply::Done) };
        let before = story.world(&self.state.drill.deeds, deed.at_ms);
        let mut after = before.clone();
        after.apply(&deed);
        let mut receipt = Receipt {
            seq: self.seq(),
            by: approval.by,
            happened: "The system did not answer, so the action was not carried out. Nothing changed."
                .to_owned(),
            changed: Vec::new(),
            why: None,
            recovery: Some("Ask for a new approval.".to_owned()),
        };
        let mut cost = 0;
        if let Some(happening) = after.happenings.get(before.happenings.len()).filter(|_| confirmed)
            && let Cause::Chosen { choice, outcome, .. } = happening.cause
        {
            receipt.happened = after.say(&outcome.result);
            receipt.why = Some(after.say(&outcome.why));
            receipt.changed =
                self.show_changes(&story, happening).into_iter().chain(trends(&before, &after)).collect();
            receipt.recovery = None;
            self.emit_as(Actor::SYSTEM, Event::ActionConfirmed { approval: id });
            self.score_action(&after, happening, &approval);
            self.record_deed(deed, choice, approval.mitigation);
            cost = choice.cost();
        } else {
            self.emit_as(Actor::SYSTEM, Event::ActionFailed { approval: id });
        }
        let status = if receipt.recovery.is_none() { Status::Confirmed } else { Status::Failed };
        self.change_approval(id, |approval| {
            (approval.status, approval.receipt) = (status, Some(receipt.clone()))
        });
        if let Action::Drill(action) = approval.action {
            self.leave_receipt(format!("action:{}", action.id), receipt);
        }
        self.spend(cost);
        Ok(Reply::Approval(id))
    }

    fn record_deed(&mut self, deed: Deed, choice: Choice, mitigation: Option<MitigationId>) {
        self.state.drill.deeds.push(deed);
        self.state.version += 1;
        if let Choice::Option(decision, option) = choice {
            self.state.drill.decided.insert(decision.id.clone(), option.id.clone());
            let rivals: Vec<_> =
                decision.options.iter().map(|option| Choice::Option(decision, option).id()).collect();
            self.cancel_approvals(
                |open| matches!(&open.action, Action::Drill(action) if rivals.contains(&action.id)),
            );
        }
        if let Some((id, mitigation)) =
            mitigation.and_then(|id| Some((id, self.state.board.mitigations.get_mut(&id)?)))
        {
            mitigation.applied = true;
            self.close_poll(&id.to_string());
        }
    }

    pub(super) fn wait(&mut self, seconds: u32) -> Ruled {
        self.player(self.actor)?;
        self.spend(seconds);
        Ok(Reply::Done)
    }

    /// Charges a move to the stepped clock.
    pub(super) fn spend(&mut self, seconds: u32) {
        let ms = self.charge_ms(seconds);
        if ms > 0 {
            self.state.clock.world_ms += ms;
            self.emit_as(Actor::SYSTEM, Event::ClockMoved);
        }
        self.take_in_world();
    }

    /// How far a move of this cost takes the clock. A live one goes at its own pace.
    pub(super) fn charge_ms(&self, seconds: u32) -> i64 {
        if self.terms.clock == ClockKind::Stepped { i64::from(seconds) * 1000 } else { 0 }
    }

    /// Takes in whatever the world has done by itself up to now.
    pub(super) fn take_in_world(&mut self) {
        let Some(story) = self.story.clone().filter(|_| self.state.drill.in_flight.is_none()) else { return };
        let world = story.world(&self.state.drill.deeds, self.world_ms(self.now));
        for happening in world.happenings.iter().skip(self.state.drill.happenings) {
            let Cause::Event(event) = happening.cause else { continue };
            let announcement = event.announce.as_ref().map(|text| world.say_at(text, happening.at_ms));
            if let Some(text) = &announcement {
                self.state.version += 1;
                self.state.drill.entities.extend(story.entities_in(&[text]));
                self.show_changes(&story, happening);
            }
            self.emit_as(
                Actor::SYSTEM,
                Event::WorldMoved { event: event.id.clone(), at_ms: happening.at_ms, announcement },
            );
            self.score_event(&world, event, happening.at_ms);
        }
        self.state.drill.happenings = world.happenings.len();
        self.state.drill.next_change_ms = world.next_change_ms();
        if let Some((ending, at_ms)) = world.ended {
            self.end(&world, ending, at_ms, Actor::SYSTEM);
        }
    }

    /// The labelled part of a happening's diff, which the responders now know.
    fn show_changes(&mut self, story: &Story, happening: &Happening) -> Vec<Change> {
        let labelled = happening.changes.iter().filter_map(|change| {
            let label = story.scenario.facts.get(change.fact)?.label.as_ref()?;
            self.state.drill.known.insert(change.fact.to_owned(), change.after.to_owned());
            Some(Change {
                label: story.say(label),
                before: Some(change.before.to_owned()),
                after: change.after.to_owned(),
            })
        });
        labelled.collect()
    }

    pub(super) fn leave_receipt(&mut self, control: String, receipt: Receipt) {
        self.state.drill.receipts.insert(control.clone(), receipt);
        self.emit_as(Actor::SYSTEM, Event::ReceiptLeft { control });
    }
}

/// The metrics that an action set on a new course.
fn trends<'a>(before: &'a World, after: &'a World) -> impl Iterator<Item = Change> {
    before.metrics().zip(after.metrics()).filter_map(|((metric, old), (_, new))| {
        let (now, then) = (metric.show(old, after.now_ms), metric.show(new, i64::MAX));
        let course = if then == now { format!("held at {then}") } else { format!("heading for {then}") };
        (metric.show(old, i64::MAX) != then).then(|| Change {
            label: after.story.say(&metric.label),
            before: Some(now),
            after: course,
        })
    })
}
