//! Running a game day: the clock, injected events, stakeholders' messages and notes.

use scenario::format::Event as WorldEvent;
use scenario::{Cause, Deed, DeedKind, World};
use schemars::JsonSchema;
use serde::Serialize;
use wire::Refusal;

use super::gate::{Petition, Ruling};
use super::{Ruled, Step, missing, room_for};
use crate::answer::Reply;
use crate::calls::controls::{AddNote, AnswerMessage, SendMessage};
use crate::state::{Action, Message, Note, SeatKind};
use crate::*;

/// What only the facilitator sees.
#[derive(Debug, Serialize, JsonSchema)]
pub struct AnswerKey {
    pub seed: u64,
    pub variant: String,
    pub cause: String,
    pub way: Vec<String>,
    /// The events that could happen in the world as it is.
    pub events: Vec<PossibleEvent>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PossibleEvent {
    pub id: String,
    pub text: String,
}

impl Step<'_> {
    pub(super) fn set_paused(&mut self, paused: bool) -> Ruled {
        self.require_host(self.actor)?;
        self.story()?;
        if paused && self.terms.clock == ClockKind::Stepped {
            return Err(Refusal::invalid(
                "A stepped clock moves only with the responders, so it has no pause",
            ));
        }
        self.state.clock.started |= !paused;
        self.state.clock.paused = paused;
        self.emit(if paused { Event::ClockPaused } else { Event::ClockStarted });
        Ok(Reply::Done)
    }

    /// A commander must not learn the answer from the ids, and so can only ask for `next`.
    pub(super) fn fire_event(&mut self, id: &str) -> Ruled {
        self.require_host(self.actor)?;
        let (story, at_ms) = (self.story()?.clone(), self.world_ms(self.now));
        let world = story.world(&self.state.drill.deeds, at_ms);
        let facilitates = self.require_facilitator(self.actor).is_ok();
        let event = possible_events(&world)
            .filter(|event| id == "next" || facilitates && event.id == id)
            .min_by_key(|event| event.after);
        let event = event.ok_or_else(|| missing("event that can happen now called", id))?.id.clone();
        let petition = Petition {
            action: &Action::Inject(event.clone()),
            version: self.state.version,
            approval: None,
            confidence: None,
        };
        if let Ruling::Refuse(refusal) = self.gate(&petition) {
            return Ok(Reply::Refused(refusal));
        }
        self.state.drill.deeds.push(Deed { at_ms, kind: DeedKind::Fire { event } });
        self.take_in_world();
        Ok(Reply::Done)
    }

    pub(super) fn send_message(&mut self, message: &SendMessage) -> Ruled {
        self.require_host(self.actor)?;
        room_for(self.state.messages.len(), limits::MESSAGES, "messages", "Add a note instead.")?;
        let id = Id::after(&self.state.messages);
        let message = Message {
            from: message.from.clone(),
            text: message.text.clone(),
            world_ms: self.world_ms(self.now),
            reply: None,
        };
        self.state.messages.insert(id, message);
        self.emit(Event::MessageSent { message: id });
        Ok(Reply::Done)
    }

    pub(super) fn answer_message(&mut self, answer: &AnswerMessage) -> Ruled {
        self.player(self.actor)?;
        let id = answer.message_id;
        let reply =
            state::Reply { by: self.actor, text: answer.text.clone(), world_ms: self.world_ms(self.now) };
        let message = self.state.messages.get_mut(&id).filter(|message| message.reply.is_none());
        message.ok_or_else(|| missing("unanswered message", id))?.reply = Some(reply);
        self.emit(Event::MessageAnswered { message: id });
        Ok(Reply::Done)
    }

    pub(super) fn add_note(&mut self, note: &AddNote) -> Ruled {
        room_for(self.state.notes.len(), limits::NOTES, "notes", "Add it to the exported report.")?;
        let id = Id::after(&self.state.notes);
        let note =
            Note { by: self.actor, text: note.text.clone(), follow_up: note.follow_up.unwrap_or_default() };
        self.state.notes.insert(id, note);
        self.emit(Event::Noted { note: id });
        Ok(Reply::Done)
    }
}

impl Room {
    pub fn require_host(&self, actor: Actor) -> Result<(), Refusal> {
        let hosts = self.host().map(Actor::person) == Some(actor);
        hosts.ok_or_else(|| {
            Refusal::new(
                "forbidden",
                "Only the facilitator, or else the commander, can do this. Nothing changed.",
                "Ask them.",
            )
        })
    }

    pub fn answer_key(&self, actor: Actor, now: i64) -> Result<AnswerKey, Refusal> {
        self.require_facilitator(actor)?;
        let story = self.story()?;
        let variant = story.variant().ok_or_else(|| missing("variant for seed", story.seed))?;
        let world = story.world(&self.state.drill.deeds, self.world_ms(now));
        let events = possible_events(&world)
            .map(|event| PossibleEvent { id: event.id.clone(), text: world.say(&event.text) });
        Ok(AnswerKey {
            seed: story.seed,
            variant: variant.id.clone(),
            cause: world.say_at(&variant.cause, -1),
            way: variant.way.iter().map(|step| world.say_at(step, -1)).collect(),
            events: events.collect(),
        })
    }

    fn require_facilitator(&self, actor: Actor) -> Result<(), Refusal> {
        let facilitates =
            actor.origin == Origin::Human && self.seat_of(actor)?.1.kind == SeatKind::Facilitator;
        facilitates.ok_or_else(|| {
            Refusal::new("forbidden", "Only a facilitator sees the answer.", "Wait for the debrief.")
        })
    }
}

fn possible_events<'a>(world: &'a World) -> impl Iterator<Item = &'a WorldEvent> {
    let happened = |id: &str| {
        world.happenings.iter().any(|one| matches!(one.cause, Cause::Event(event) if event.id == id))
    };
    let events = world.story.scenario.events.iter();
    events.filter(move |event| event.when.holds(world.facts()) && (event.repeats || !happened(&event.id)))
}
