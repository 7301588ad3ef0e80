use scenario::ReadRequest;
use serde::Serialize;

use crate::state::{Action, Answer, Assurance, Award, PollResult, RubricRow, Stance};
use crate::*;

/// An event with whoever caused it, which may not be the entry's actor: a tick moves the house
/// responder, and a vote's result is the system's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Logged {
    pub by: Actor,
    #[serde(flatten)]
    pub event: Event,
}

/// What a command did. Typed text stays in the command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Event {
    Opened,
    Forked { parent: String },
    Joined { seat: SeatId },
    Renamed { seat: SeatId },
    PresenceChanged { seat: SeatId },
    AgentArrived { seat: SeatId },
    Left { seat: SeatId },
    CommandHandedOver { from: Option<SeatId>, to: SeatId },
    SceneChanged { seat: SeatId },
    PasskeyChanged { locked: bool },
    SignedIn,

    ClockMoved,
    ClockStarted,
    ClockPaused,
    WorldMoved { event: String, at_ms: i64, announcement: Option<String> },
    Ended { ending: String, resolved: bool },

    Observed { observation: ObservationId, request: ReadRequest },
    Hypothesised { hypothesis: HypothesisId, cited: bool },
    Rebutted { hypothesis: HypothesisId, rebuttal: RebuttalId },
    Revised { hypothesis: HypothesisId, challenged: bool },
    Withdrew { hypothesis: HypothesisId, challenged: bool },
    MitigationProposed { mitigation: MitigationId },
    MitigationSuperseded { mitigation: MitigationId },
    Voted { target: String, seat: SeatId, choice: Stance },
    VoteExplained { target: String, seat: SeatId },
    Recounted { target: String },
    VoteDecided { target: String, result: PollResult },

    GateAnswered { action: Action, answer: Answer, reasons: Vec<String>, code: Option<String> },
    ApprovalRequested { approval: ApprovalId },
    ApprovalGranted { approval: ApprovalId, assurance: Assurance, advised_by: Option<SeatId> },
    ChallengeRenewed { approval: ApprovalId },
    ApprovalDeclined { approval: ApprovalId },
    ApprovalExpired { approval: ApprovalId },
    ApprovalWithdrawn { approval: ApprovalId },
    ApplyRefused { code: String },
    ActionSent { approval: ApprovalId, action: Action },
    ActionConfirmed { approval: ApprovalId },
    ActionFailed { approval: ApprovalId },
    RanUnattended { approval: ApprovalId },
    ActionMoved { approval: ApprovalId },
    ActionSettled { approval: ApprovalId, outcome: triage::Outcome },
    VerdictGiven { index: usize },
    BlockListRead,
    PolicyChanged,
    ModelMoved { seat: SeatId },
    ModelStopped { seat: SeatId },
    ReceiptLeft { control: String },

    HintGiven { topic: String, step: usize },
    Guided { guidance: GuidanceId },
    MessageSent { message: MessageId },
    MessageAnswered { message: MessageId },
    Noted { note: NoteId },

    Scored { award: Award },
    RubricEarned { row: RubricRow },
}
