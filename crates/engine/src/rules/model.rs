//! The deployment's own model in a seat: its turns, its calls and how its run ends.

use serde_json::Value;
use turn::{Analyst, ToolResult, Usage};
use wire::{Refusal, clip, plain, visible};

use super::{Ruled, Step, missing, room_for};
use crate::answer::Reply;
use crate::state::{Model, RunStatus, SeatKind, TraceStep};
use crate::*;

impl Step<'_> {
    pub(super) fn seat_model(&mut self, analyst: &Analyst) -> Ruled {
        self.may_seat_model(self.actor, analyst)?;
        self.require_free_seat()?;
        Ok(Reply::Seat(self.add_model(analyst)))
    }

    pub(super) fn add_model(&mut self, analyst: &Analyst) -> SeatId {
        let model = Model {
            analyst: analyst.clone(),
            status: RunStatus::Running,
            reason: None,
            usage: Usage::default(),
            turns: 0,
            calls_made: 0,
            nudges: 0,
            calls: Vec::new(),
            results: Vec::new(),
            excess: 0,
            reply: None,
            news: false,
        };
        let seat = self.seat(plain(model.label()), SeatKind::Model);
        self.state.models.insert(seat, model);
        self.emit(Event::ModelMoved { seat });
        seat
    }

    pub(super) fn take_turn(&mut self, seat: SeatId, turn: &ModelTurn) -> Ruled {
        let model = self.model_mut(seat)?;
        if turn.number != model.turns || model.current_call().is_some() {
            return Err(missing("awaited turn", turn.number));
        }
        model.calls = turn.calls.iter().take(limits::TURN_CALLS).cloned().collect();
        model.excess = turn.calls.len() - model.calls.len();
        model.results.clear();
        (model.turns, model.usage, model.news) = (model.turns + 1, turn.usage, false);
        model.calls_made += model.calls.len();
        model.nudges += u32::from(turn.calls.is_empty());
        let (calls_made, nudges) = (model.calls_made, model.nudges);
        self.emit(Event::ModelMoved { seat });
        if self.alert.is_none() {
            return Ok(Reply::Done);
        }
        let (thoughts, text) = (clip(&visible(&turn.thoughts), 4_000), clip(&visible(&turn.text), 1_500));
        self.trace(TraceStep::Turn { number: turn.number, thoughts, text });
        if nudges > limits::NUDGES {
            self.stop_model(
                seat,
                Some("The analyst stopped without a verdict, though it was asked for one."),
            );
        } else if calls_made > limits::RUN_CALLS {
            let reason = format!("The analyst made over {} calls without a verdict.", limits::RUN_CALLS);
            self.stop_model(seat, Some(&reason));
        }
        self.trace_next_call();
        Ok(Reply::Done)
    }

    pub(super) fn take_result(&mut self, seat: SeatId, result: &str) -> Ruled {
        let parsed: Value = serde_json::from_str(result).unwrap_or_default();
        let ok = parsed.get("ok") == Some(&Value::Bool(true));
        let model = self.model_mut(seat)?;
        let name = tool_name(model.current_call().ok_or_else(|| missing("open call of", seat))?);
        model.results.push(ToolResult { content: result.to_owned(), is_error: !ok });
        model.reply = None;
        let last = model.current_call().is_none();
        self.trace(TraceStep::ToolResult { name, ok, summary: summary(&parsed) });
        self.trace_next_call();
        if last && self.has_given_verdict(seat) {
            self.stop_model(seat, None);
        }
        Ok(Reply::Done)
    }

    pub(super) fn take_failure(&mut self, seat: SeatId, reason: &str, usage: Option<Usage>) -> Ruled {
        let model = self.model_mut(seat)?;
        model.usage = usage.unwrap_or(model.usage);
        self.stop_model(seat, Some(&clip(&plain(reason), 600)));
        Ok(Reply::Done)
    }

    pub(super) fn stop_model(&mut self, seat: SeatId, failure: Option<&str>) {
        let failure = failure.filter(|_| !self.has_given_verdict(seat));
        let Ok(model) = self.model_mut(seat) else { return };
        model.status = if failure.is_some() { RunStatus::Failed } else { RunStatus::Finished };
        model.reason = failure.map(str::to_owned);
        (model.calls, model.results, model.reply) = (Vec::new(), Vec::new(), None);
        self.emit_as(Actor::SYSTEM, Event::ModelStopped { seat });
        self.trace(TraceStep::Done);
    }

    /// Keeps the seated model in step with what a command did.
    pub(super) fn follow_model(&mut self, command: &Command, reply: &Reply) {
        let Some((seat, _)) = self.running_model() else { return };
        if self.state.ended {
            return self.stop_model(seat, None);
        }
        if self.seat_of(Actor::agent(seat)).is_err() {
            return self.stop_model(seat, self.alert.is_some().then_some("Its seat was removed."));
        }
        let own = self.actor.seat == Some(seat);
        let news = self.events.iter().any(|logged| logged.by.seat != Some(seat) && is_news(&logged.event));
        let Ok(model) = self.model_mut(seat) else { return };
        let wakes = news && !model.news && model.calls.is_empty();
        model.news |= news;
        if own
            && model.current_call().is_some()
            && matches!(command, Command::Call(_) | Command::Consulted { .. })
        {
            model.reply = Some(reply.clone());
        }
        if wakes {
            self.emit_as(Actor::SYSTEM, Event::ModelMoved { seat });
        }
    }

    fn trace_next_call(&mut self) {
        if let Some(call) = self.running_model().and_then(|(_, model)| model.current_call()) {
            self.trace(TraceStep::ToolCall { name: tool_name(call), input: clip(&plain(&call.input), 700) });
        }
    }

    fn model_mut(&mut self, seat: SeatId) -> Result<&mut Model, Refusal> {
        let running = self.state.models.get_mut(&seat).filter(|model| model.status == RunStatus::Running);
        running.ok_or_else(|| missing("running model in seat", seat))
    }
}

impl Room {
    pub fn may_seat_model(&self, actor: Actor, analyst: &Analyst) -> Result<(), Refusal> {
        self.require_leader(actor)?;
        self.story()?;
        if *analyst == Analyst::RuleBased {
            let message = "This deployment has no model, and the rule-based analyst only triages alerts. \
                           Nothing changed.";
            let recovery = "Set ANTHROPIC_API_KEY, or MODEL_BASE_URL and MODEL, on the agent Worker.";
            return Err(Refusal::new("not_configured", message, recovery));
        }
        if let Some((seat, _)) = self.running_model() {
            let message = format!("The model already holds seat {seat}. Nothing changed.");
            return Err(Refusal::new("already_seated", message, "Remove that seat first."));
        }
        room_for(self.state.models.len(), limits::MODELS, "seats for the model", "Bring your own agent.")
    }
}

fn is_news(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        WorldMoved { announcement: Some(_), .. }
            | Hypothesised { .. }
            | Rebutted { .. }
            | Withdrew { .. }
            | MitigationProposed { .. }
            | VoteDecided { .. }
            | ApprovalGranted { .. }
            | ApprovalDeclined { .. }
            | ApprovalExpired { .. }
            | ActionConfirmed { .. }
            | ActionFailed { .. }
            | Observed { .. }
    )
}

fn tool_name(call: &ModelCall) -> String {
    clip(&plain(&call.name), 40)
}

/// A triage tool's result in a few words.
fn summary(result: &Value) -> String {
    let text = |pointer| result.pointer(pointer).and_then(Value::as_str);
    let count = |pointer| result.pointer(pointer).and_then(Value::as_array).map(Vec::len);
    let listed = result.pointer("/data/query/listed").and_then(Value::as_bool);
    let words = if let Some(words) = text("/error/message").or(text("/data/query/protected")) {
        words.to_owned()
    } else if let Some(count) = count("/data/observations") {
        format!(
            "{count} observations{}.",
            if text("/data/cursor").is_some() { ", and more to read" } else { "" }
        )
    } else if let Some(listed) = listed {
        if listed { "Already on the block list." } else { "Not on the block list." }.to_owned()
    } else if let Some(count) = count("/data/entries") {
        format!("Entries on the block list: {count}.")
    } else {
        text("/data/outcome").unwrap_or_default().to_owned()
    };
    clip(&words, 300)
}
