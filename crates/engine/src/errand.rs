//! What the Worker owes to models and to the platform. It follows from the stored log, so a crash
//! cannot lose it.

use serde_json::Value;
use triage::Job;
use turn::{Ask, Caps, Opening, Purpose, ToolResult};
use wire::Refusal;

use crate::answer::Reply;
use crate::state::{Model, RunStatus};
use crate::*;

const NO_VERDICT: &str = "You have not submitted a verdict. Call submit_verdict now; if the evidence does \
not settle the matter, say inconclusive.";
const NEWS: &str = "Others have acted, or the incident has moved on. Read the state again, and carry on.";
const DRILL_MANNERS: &str = "This is a simulated incident. A person signs every consequential move. When \
you can only wait for others, end your turn without a call: you will be told when there is news.";
const DRILL_CAPS: Caps = Caps { turns: 80, tokens: 2_000_000, seconds: 1_800, idle_seconds: 7 * 86_400 };

/// The next thing to do for the seated model.
#[derive(Debug)]
pub enum Errand {
    /// Ask the agent Worker, then report [`Report::Turn`] or [`Report::Failure`].
    Ask { seat: SeatId, number: u32, ask: Box<Ask> },
    /// Call the tool as the seat's agent, then report [`Report::Result`].
    Call { seat: SeatId, name: String, arguments: Value },
    /// The call was carried out. Word its reply, and report that.
    Word { seat: SeatId, reply: Reply },
}

impl Room {
    pub fn has_errand(&self) -> bool {
        let Some((_, model)) = self.running_model().filter(|_| self.state.clock.started) else {
            return false;
        };
        // A result waits for the write's first attempt, so that it can tell what happened.
        let first_attempt = |id| self.jobs().any(|(job, one)| job == id && one.due == one.approved_at);
        match &model.reply {
            Some(Reply::Approval(id)) => !first_attempt(*id) && self.state.drill.in_flight.is_none(),
            _ => !self.is_idle(model),
        }
    }

    pub fn errand(&self) -> Option<Errand> {
        let (seat, model) = self.running_model().filter(|_| self.has_errand())?;
        if let Some(reply) = &model.reply {
            return Some(Errand::Word { seat, reply: reply.clone() });
        }
        if let Some(call) = model.current_call() {
            let mut arguments: Value = serde_json::from_str(&call.input).unwrap_or_default();
            if let Some(fields) = arguments.as_object_mut() {
                fields.retain(|name, _| !self.is_withheld(name));
            }
            return Some(Errand::Call { seat, name: call.name.clone(), arguments });
        }
        Some(Errand::Ask { seat, number: model.turns, ask: Box::new(self.ask(model)) })
    }

    /// Approved writes to the platform that have not settled.
    pub fn jobs(&self) -> impl Iterator<Item = (ApprovalId, &Job)> {
        self.state.triage.iter().flat_map(|triage| &triage.jobs).map(|(id, job)| (*id, job))
    }

    /// Whether the block list should be read again, for [`Report::BlockList`].
    pub fn wants_block_list(&self) -> bool {
        self.state.triage.as_ref().is_some_and(|triage| triage.block_list_stale)
    }

    /// A room has at most one.
    pub fn running_model(&self) -> Option<(SeatId, &Model)> {
        let mut models = self.state.models.iter().map(|(seat, model)| (*seat, model));
        models.find(|(_, model)| model.status == RunStatus::Running)
    }

    pub(crate) fn is_idle(&self, model: &Model) -> bool {
        self.alert.is_none() && model.turns > 0 && model.calls.is_empty() && !model.news
    }

    fn ask(&self, model: &Model) -> Ask {
        if model.turns == 0 {
            return Ask { opening: Some(self.opening()), ..Ask::default() };
        }
        if model.calls.is_empty() {
            let nudge = if self.alert.is_some() { NO_VERDICT } else { NEWS };
            return Ask { nudge: Some(nudge.to_owned()), ..Ask::default() };
        }
        let message = format!("A turn runs at most {} calls, so this one was not run.", limits::TURN_CALLS);
        let content = self.refusal(&Refusal::new("too_many_calls", message, "Make it in your next turn."));
        let excess = std::iter::repeat_n(ToolResult { content, is_error: true }, model.excess);
        Ask { results: model.results.iter().cloned().chain(excess).collect(), ..Ask::default() }
    }

    fn opening(&self) -> Opening {
        let mut tools = calls::tools(self.terms.mode);
        for tool in &mut tools {
            if let Some(Value::Object(properties)) = tool.input_schema.get_mut("properties") {
                properties.retain(|name, _| !self.is_withheld(name));
            }
        }
        let Some(alert) = &self.alert else {
            let (system, message) = (DRILL_MANNERS.to_owned(), self.first_instruction().to_owned());
            return Opening { purpose: Purpose::Drill, system, tools, message, caps: DRILL_CAPS };
        };
        // The alert's id is the file's to choose, so even that reaches the model only in a result.
        let note =
            alert.note.as_ref().map(|note| format!("\n\nThe analyst who started this run adds: {note}"));
        let message = format!("Triage the alert.{}", note.unwrap_or_default());
        let system = triage::SYSTEM_PROMPT.to_owned();
        Opening { purpose: Purpose::Triage, system, tools, message, caps: Caps::default() }
    }

    /// A seated model's calls run once anyway, and it is woken by news. Its waiting would only
    /// spend a player's clock.
    fn is_withheld(&self, argument: &str) -> bool {
        argument == "idempotencyKey"
            || argument == "waitSeconds" && self.terms.approver == Approver::Commander
    }
}
