//! What is seen of a triage run, on the page and on the `/api/runs` routes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use triage::samples::Expected;
use triage::{BlockEntry, Heading, Observation, Order, Verdict};
use wire::graph::KillChain;

use crate::state::*;
use crate::*;

/// The parts of a run that never change.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AlertView {
    pub heading: Heading,
    /// What the analyst reads, and what a verdict cites.
    pub observations: Vec<Observation>,
    pub kill_chain: KillChain,
    /// What `propose_isolation` can name. Untrusted.
    pub hosts: Vec<String>,
    /// What the person who started the run told the analyst. Untrusted.
    pub note: Option<String>,
}

/// The body of `GET /api/runs/{id}`, and the `triage` part of the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub run_id: String,
    pub alert_id: String,
    pub status: RunStatus,
    /// Why it failed. It may quote the model's provider.
    pub reason: Option<String>,
    /// The model's name, or the rule-based analyst's label.
    pub analyst: String,
    pub rule_based: bool,
    pub tokens: Tokens,
    /// The one that stands: a person's latest, or else the analyst's.
    pub verdict: Option<Verdict>,
    pub verdicts: Vec<GivenVerdict>,
    pub actions: Vec<RunAction>,
    /// The tenant's newest entries. Null until it has been read, or if it could not be.
    pub block_list: Option<Vec<BlockEntry>>,
    /// A sample's expected outcome, once the run is over and has a verdict. Model-labelled.
    pub expected: Option<Expected>,
    pub bar: Option<f64>,
    pub read_only: bool,
    /// The name of the operator who commands a real room. Untrusted.
    pub operator: Option<String>,
}

/// Its card, proposer, words and challenge are in the view's `approvals`, under the same id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunAction {
    pub approval_id: ApprovalId,
    pub kind: RunActionKind,
    /// A suspicious object's type, `host` or `alert`.
    #[serde(rename = "type")]
    pub subject: String,
    pub value: String,
    pub status: Status,
    pub gate: Gate,
    /// What the gate would have answered, had the tenant not been read-only.
    pub would: Option<Gate>,
    pub reasons: Vec<String>,
    pub confidence: Option<f64>,
    pub assurance: Option<Assurance>,
    /// The latest that is known of the write. It may quote the platform.
    pub detail: Option<String>,
    /// When a confirmed block expires.
    pub lapses_at: Option<i64>,
    /// Whether the `undo` control takes it.
    pub undoable: bool,
    pub undone_by: Option<ApprovalId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunActionKind {
    Block,
    Unblock,
    Isolate,
    Restore,
    WriteBack,
}

/// A seat that the deployment's own model holds.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelView {
    pub status: RunStatus,
    pub reason: Option<String>,
    /// It has nothing to do until somebody else acts.
    pub idle: bool,
    pub turns: u32,
    pub tokens: Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tokens {
    pub total: u64,
    /// The parts of the total that the model wrote, and that were read from the provider's cache.
    pub output: u32,
    pub cached: u32,
}

impl Room {
    pub fn run(&self) -> Option<Run> {
        let (alert, triage) = self.alert.as_ref().zip(self.state.triage.as_ref())?;
        let model = self.state.models.values().next()?;
        let verdict = self.verdict().map(|given| given.verdict.clone());
        Some(Run {
            run_id: self.state.room_id.clone(),
            alert_id: alert.case.heading.id.clone(),
            status: model.status,
            reason: model.reason.clone(),
            analyst: model.label().to_owned(),
            rule_based: model.analyst == turn::Analyst::RuleBased,
            tokens: tokens(model),
            expected: alert.expected.clone().filter(|_| verdict.is_some() && self.is_concluded()),
            verdict,
            verdicts: triage.verdicts.clone(),
            actions: triage.moves.keys().filter_map(|id| self.run_action(*id)).collect(),
            block_list: triage.block_list.clone(),
            bar: triage.policy.bar,
            read_only: triage.policy.read_only,
            operator: triage.operator.as_ref().map(|operator| operator.name.clone()),
        })
    }

    pub fn run_action(&self, id: ApprovalId) -> Option<RunAction> {
        let (approval, one) = (self.state.approvals.get(&id)?, self.state.triage.as_ref()?.moves.get(&id)?);
        let Action::Platform(order) = &approval.action else { return None };
        let (subject, value) = order.subject();
        Some(RunAction {
            approval_id: id,
            kind: match order {
                Order::Block { .. } => RunActionKind::Block,
                Order::Unblock { .. } => RunActionKind::Unblock,
                Order::Isolate { .. } => RunActionKind::Isolate,
                Order::Restore { .. } => RunActionKind::Restore,
                Order::WriteBack { .. } => RunActionKind::WriteBack,
            },
            subject: subject.to_owned(),
            value: value.to_owned(),
            status: approval.status,
            gate: one.gate,
            would: one.would,
            reasons: one.reasons.clone(),
            confidence: one.confidence,
            assurance: approval.assurance,
            detail: one.detail.clone(),
            lapses_at: one.lapses_at,
            undoable: self.inverse(id, approval).is_some(),
            undone_by: self.undone_by(id),
        })
    }

    /// The name and data of a trace item, counted from 1, as the event stream has it.
    pub fn trace_event(&self, number: usize) -> Option<(&'static str, Value)> {
        let triage = self.state.triage.as_ref()?;
        let step = &triage.trace.get(number.checked_sub(1)?)?.step;
        Some(match step {
            TraceStep::Turn { .. } => ("turn", json!(step)),
            TraceStep::ToolCall { .. } => ("tool_call", json!(step)),
            TraceStep::ToolResult { .. } => ("tool_result", json!(step)),
            TraceStep::Action { status, .. } => {
                let name = if *status == Status::AwaitingHuman { "approval_required" } else { "action" };
                (name, json!(triage.traced_actions.get(&number)?))
            }
            TraceStep::Verdict { index } => {
                let given = triage.verdicts.get(*index)?;
                let mut data = json!(given.verdict);
                data.as_object_mut()?.insert("by".into(), json!(given.by));
                ("verdict", data)
            }
            TraceStep::Done => {
                let Run { status, reason, analyst, tokens, .. } = self.run()?;
                ("done", json!({ "status": status, "reason": reason, "analyst": analyst, "tokens": tokens }))
            }
        })
    }

    pub(super) fn alert_view(&self) -> Option<AlertView> {
        let AlertSetup { case, note, .. } = self.alert.as_deref()?;

        Some(AlertView {
            heading: case.heading.clone(),
            observations: case.observations.clone(),
            kill_chain: case.kill_chain.clone(),
            hosts: case.grounds.hosts.iter().map(|host| host.label().to_owned()).collect(),
            note: note.clone(),
        })
    }

    /// The items that entries from `seq` on added, numbered from 1.
    pub(super) fn trace_from(&self, seq: u32) -> BTreeMap<usize, TraceItem> {
        let items = self.state.triage.iter().flat_map(|triage| triage.trace.iter().enumerate().rev());
        items.take_while(|(_, item)| item.seq >= seq).map(|(index, item)| (index + 1, item.clone())).collect()
    }

    pub(super) fn model_views(&self) -> BTreeMap<SeatId, ModelView> {
        let view = |model: &Model| ModelView {
            status: model.status,
            reason: model.reason.clone(),
            idle: self.is_idle(model),
            turns: model.turns,
            tokens: tokens(model),
        };
        self.state.models.iter().map(|(seat, model)| (*seat, view(model))).collect()
    }
}

fn tokens(Model { usage, .. }: &Model) -> Tokens {
    Tokens { total: usage.total(), output: usage.output_tokens, cached: usage.cache_read_tokens }
}
