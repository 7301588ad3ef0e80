//! What a real room tells the deployment about itself.

use engine::state::{Action, Assurance, Card, RunStatus, Status};
use engine::{ApprovalId, Room, SeatId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage::{Classification, Order, Severity};

use crate::LedgerEntry;

#[derive(Debug, Serialize, Deserialize)]
pub struct Summary {
    pub run: RunSummary,
    pub waiting: Vec<Waiting>,
    pub ledger: Vec<LedgerEntry>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub run_id: String,
    pub alert_id: String,
    /// Untrusted.
    pub title: String,
    pub severity: Severity,
    pub status: RunStatus,
    /// When its first step was taken.
    pub started_at: Option<i64>,
    pub classification: Option<Classification>,
    pub commander: Option<String>,
    pub waiting: usize,
    /// Approved writes that have not settled.
    pub under_way: usize,
    /// Writes that failed, or whose outcome is unknown.
    pub troubled: usize,
    /// Actions that were held back because the tenant was read-only.
    pub held_back: usize,
}

/// An item of `GET /approvals`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Waiting {
    pub run_id: String,
    pub alert_id: String,
    /// Untrusted, like `words` and `note`.
    pub alert_title: String,
    pub severity: Severity,
    pub approval_id: ApprovalId,
    pub card: Card,
    pub words: Option<String>,
    /// What a write-back would add to the alert.
    pub note: Option<String>,
    pub reasons: Vec<String>,
    pub challenge: String,
    pub expires_at: i64,
}

impl Summary {
    /// `operator_in` names a seat's operator, since a seat's own name can be changed.
    pub fn of(room: &Room, operator_in: impl Fn(SeatId) -> Option<String>) -> Option<Self> {
        let (run, heading, triage) = (room.run()?, &room.alert().ok()?.case.heading, room.triage().ok()?);
        let (mut waiting, mut ledger) = (Vec::new(), Vec::new());
        for action in &run.actions {
            let approval = room.state().approvals.get(&action.approval_id)?;
            if action.status == Status::AwaitingHuman {
                waiting.push(Waiting {
                    run_id: run.run_id.clone(),
                    alert_id: run.alert_id.clone(),
                    alert_title: heading.title.untrusted.clone(),
                    severity: heading.severity,
                    approval_id: action.approval_id,
                    card: approval.card.clone(),
                    words: approval.words.clone(),
                    note: match &approval.action {
                        Action::Platform(Order::WriteBack { note, .. }) => Some(note.clone()),
                        _ => None,
                    },
                    reasons: action.reasons.clone(),
                    challenge: approval.challenge.clone(),
                    expires_at: approval.expires_at,
                });
            }
            let Some(assurance) = action.assurance else { continue };
            let steps = triage.trace.iter().filter_map(|item| match item.step {
                engine::state::TraceStep::Action { approval_id, status } => {
                    (approval_id == action.approval_id && status != Status::AwaitingHuman).then_some(item.at)
                }
                _ => None,
            });
            ledger.push(LedgerEntry {
                run_id: run.run_id.clone(),
                approval_id: action.approval_id,
                alert_id: run.alert_id.clone(),
                approved_at: steps.clone().min().unwrap_or(room.state().at),
                updated_at: steps.max().unwrap_or(room.state().at),
                kind: action.kind,
                subject: action.subject.clone(),
                value: action.value.clone(),
                status: action.status,
                unattended: assurance == Assurance::Auto,
                approved_by: approval.decided_by.and_then(|actor| actor.seat).and_then(&operator_in),
                detail: action.detail.clone(),
                undone_by: action.undone_by,
            });
        }
        let troubled = |entry: &&LedgerEntry| matches!(entry.status, Status::Failed | Status::Unknown);
        let run = RunSummary {
            title: heading.title.untrusted.clone(),
            severity: heading.severity,
            status: run.status,
            started_at: triage.trace.first().map(|item| item.at),
            classification: run.verdict.map(|verdict| verdict.classification),
            commander: run.operator,
            waiting: waiting.len(),
            under_way: room.jobs().count(),
            troubled: ledger.iter().filter(troubled).count(),
            held_back: run.actions.iter().filter(|action| action.would.is_some()).count(),
            run_id: run.run_id,
            alert_id: run.alert_id,
        };
        Some(Self { run, waiting, ledger })
    }
}
