//! What a seat can ask for. Tools and the page's controls are thin names over the same calls.

mod catalogue;
pub mod coached;
pub mod controls;
pub mod team;
pub mod triage;

pub use catalogue::{Request, parse, tools};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Keyed by the name of the tool or control.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    JoinRoom(team::JoinRoom),
    GetRoomState(team::GetState),
    GetServiceStatus(team::GetState),
    QueryLogs(team::QueryLogs),
    RunCheck(team::RunCheck),
    ProposeHypothesis(team::ProposeHypothesis),
    CounterHypothesis(team::CounterHypothesis),
    ReviseHypothesis(team::ReviseHypothesis),
    ProposeMitigation(team::ProposeMitigation),
    Vote(team::Vote),
    ExplainVote(team::ExplainVote),
    RequestHumanConfirm(team::RequestHumanConfirm),
    ApplyMitigation(team::ApplyMitigation),

    GetIncident(team::GetState),
    InspectArtifact(coached::InspectArtifact),
    RunDiagnostic(coached::RunDiagnostic),
    SubmitDecision(coached::SubmitDecision),
    TakeResponseAction(coached::TakeResponseAction),
    RequestHint(coached::RequestHint),
    PresentGuidance(coached::PresentGuidance),

    GetAlert(::triage::GetAlert),
    CheckBlockList(::triage::CheckBlockList),
    ProposeIocBlock(::triage::ProposeBlock),
    ProposeIsolation(::triage::ProposeIsolation),
    /// From a person, it amends the verdict.
    SubmitVerdict(::triage::Verdict),

    Undo(triage::Undo),
    /// Asks for the verdict to go back to the alert as a note and a status.
    WriteBack(controls::Nothing),
    Decide(controls::Decide),
    WithdrawRequest(controls::WithdrawRequest),
    SetScene(controls::SetScene),
    Rename(controls::Rename),
    HandOver(controls::HandOver),
    RemoveSeat(controls::RemoveSeat),
    LockToPasskey(controls::LockToPasskey),
    Unlock(controls::Unlock),
    StartHouse(controls::Nothing),
    StartClock(controls::Nothing),
    PauseClock(controls::Nothing),
    FireEvent(controls::FireEvent),
    SendMessage(controls::SendMessage),
    AnswerMessage(controls::AnswerMessage),
    AddNote(controls::AddNote),
    EndRoom(controls::Nothing),
}
