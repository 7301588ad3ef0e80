//! From a call to its result. [`Room::plan`] says what must be done, the caller does it, and
//! [`Room::answer`] words the result within its budget.

mod approvals;
mod board;
mod evidence;
mod incident;
mod plan;
mod sheet;
mod triage;

pub use self::triage::Consultation;
pub use plan::{Plan, Work};
use scenario::Content;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sheet::Sheet;
pub use sheet::{DRILL_BUDGET, length};
use wire::Refusal;

use crate::*;

const OVER: &str = "The incident is over.";

/// What to report. It is worded later, once effects and waiting are over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Done,
    /// A refusal by the gate, which unlike others is logged.
    Refused(Refusal),
    Seat(SeatId),
    Briefing,
    Board,
    Status,
    Incident,
    /// Without an id once the room has ended, when reading is no longer logged.
    Observation(Option<ObservationId>),
    Hypothesis(HypothesisId),
    Rebuttal(HypothesisId, RebuttalId),
    Mitigation(MitigationId),
    Vote(String),
    Approval(ApprovalId),
    Hint(String),
    Guidance(GuidanceId, Option<ApprovalId>),
    /// A triage tool's `data`, which is made to fit its budget.
    Data(serde_json::Value),
}

/// Who is being answered, and from where in a result that was cut.
#[derive(Clone, Copy)]
pub struct Audience {
    pub actor: Actor,
    pub offset: usize,
    pub now: i64,
}

impl Room {
    /// The result as JSON. `content` is what the World gave for an observation.
    pub fn answer(&self, reply: &Reply, content: Option<Content>, audience: Audience) -> String {
        let whole =
            |data| json!({ "ok": true, "stateVersion": self.state.version, "data": data }).to_string();
        let sheet = match reply {
            Reply::Data(data) => return whole(Some(data.clone())),
            Reply::Approval(id) if self.alert.is_some() => return whole(self.order_data(*id)),
            Reply::Refused(refusal) => return self.refusal(refusal),
            Reply::Done => Sheet::new(json!({})),
            Reply::Seat(seat) => Sheet::new(json!({ "seatId": seat })),
            Reply::Briefing => self.briefing_sheet(audience),
            Reply::Board => self.board_sheet(audience),
            Reply::Status => self.status_sheet(audience.now),
            Reply::Incident => self.incident_sheet(audience),
            Reply::Observation(id) => self.observation_sheet(*id, content),
            Reply::Hypothesis(id) => {
                let claim = self.state.board.hypotheses.get(id);
                Sheet::new(json!({
                    "hypothesisId": id,
                    "confidence": claim.map(|claim| claim.confidence),
                    "openedAt": claim.and_then(|claim| claim.opened_at),
                    "withdrawn": claim.is_some_and(|claim| claim.withdrawn).then_some(true),
                    "uncited": claim.is_some_and(|claim| claim.cites.is_empty()).then_some(true),
                }))
            }
            Reply::Rebuttal(hypothesis, id) => {
                Sheet::new(json!({ "hypothesisId": hypothesis, "rebuttalId": id }))
            }
            Reply::Mitigation(id) => {
                Sheet::new(json!({ "mitigationId": id, "next": "Vote on it, and give your reason." }))
            }
            Reply::Vote(target) => self.vote_sheet(target),
            Reply::Approval(id) => self.approval_sheet(*id, audience.now),
            Reply::Hint(topic) => {
                let steps = self.state.drill.hints.get(topic).map_or_default(|hint| hint.steps.as_slice());
                Sheet::new(json!({
                    "topic": topic,
                    "step": steps.len(),
                    "steps": 3,
                    "hint": steps.last(),
                    "affectsScore": false,
                }))
            }
            Reply::Guidance(id, approval) => Sheet::new(json!({
                "guidanceId": id,
                "affectsState": false,
                "affectsScore": false,
                "approvalId": approval,
                "status": approval.and_then(|id| self.state.approvals.get(&id)).map(|one| one.status),
            })),
        };
        sheet.render(self.state.version, audience.offset)
    }

    /// A refusal as a result.
    pub fn refusal(&self, refusal: &Refusal) -> String {
        let worded = |limit| {
            let (message, recovery) =
                (wire::clip(&refusal.message, limit), wire::clip(&refusal.recovery, limit * 2));
            let error = Refusal { code: refusal.code.clone(), message, recovery };
            json!({ "ok": false, "stateVersion": self.state.version, "error": error }).to_string()
        };
        // Escapes can double a text, and the second limit allows for that.
        Some(worded(450)).filter(|result| length(result) <= DRILL_BUDGET).unwrap_or_else(|| worded(220))
    }

    /// Whether the result would still say `awaiting_human`.
    pub fn is_pending(&self, reply: &Reply) -> bool {
        let status = |id| self.state.approvals.get(id).map(|approval| approval.status);
        matches!(reply, Reply::Approval(id) if status(id) == Some(state::Status::AwaitingHuman))
    }
}
