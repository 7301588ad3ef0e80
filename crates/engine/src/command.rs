use scenario::{Content, ReadRequest, Reading};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calls::Call;
use crate::state::SeatKind;
use crate::{ApprovalId, Operator, Policy, SeatId, Setup, limits};

/// The Worker derives this from the token, never from the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Actor {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<SeatId>,
    pub origin: Origin,
}

impl Actor {
    pub const SYSTEM: Self = Self { seat: None, origin: Origin::System };

    pub fn person(seat: SeatId) -> Self {
        Self { seat: Some(seat), origin: Origin::Human }
    }

    pub fn agent(seat: SeatId) -> Self {
        Self { seat: Some(seat), origin: Origin::Agent }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Human,
    Agent,
    System,
}

/// Everything that enters the log. Only the Worker builds these; clients send a [`Call`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    Open(Box<Setup>),
    Call(Call),
    /// A triage call, with what the tenant's lists said just before it.
    Consulted {
        call: Call,
        lookup: Box<triage::Lookup>,
    },
    /// The commander seats the deployment's model in a drill.
    SeatModel(turn::Analyst),
    Report(Report),
    /// The World answered a seat's query.
    Observe(Sighting),
    /// World time passes on a stepped clock.
    Wait {
        seconds: u32,
    },
    /// A seat read something, which keeps it active.
    Touch,
    Connect {
        seat: SeatId,
        connected: bool,
    },
    /// Someone showed the invite, or the commander asked for an agent's seat.
    Seat {
        name: String,
        kind: SeatKind,
    },
    /// The room's passkey signed in on another device.
    SignIn {
        assertion: proof::Assertion,
    },
    /// A deadline came.
    Tick,
    /// What reading back a write showed.
    Settle {
        approval: ApprovalId,
        confirmed: bool,
    },
    /// The log so far was copied into a new room, which `seat` commands.
    Fork {
        room_id: String,
        salt: String,
        name: String,
        seat: SeatId,
    },
}

/// What the Worker learned from a model, the platform or the deployment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Report {
    Turn {
        seat: SeatId,
        turn: ModelTurn,
    },
    /// What the model is told of its current call.
    Result {
        seat: SeatId,
        result: String,
    },
    Failure {
        seat: SeatId,
        reason: String,
        usage: Option<turn::Usage>,
    },
    Job {
        approval: ApprovalId,
        progress: triage::Progress,
    },
    BlockList(Option<Vec<triage::BlockEntry>>),
    /// An operator changed what the tenant allows.
    Policy(Policy),
    /// The operator in `seat` takes command of a real room.
    Operator {
        seat: SeatId,
        operator: Operator,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelTurn {
    pub number: u32,
    pub thoughts: String,
    pub text: String,
    pub calls: Vec<ModelCall>,
    pub usage: turn::Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    pub name: String,
    /// JSON as text, because canonical JSON would round a model's large numbers.
    pub input: String,
}

impl From<turn::Turn> for ModelTurn {
    fn from(turn: turn::Turn) -> Self {
        const TEXT: usize = 50_000;
        let calls = turn.calls.into_iter().enumerate().map(|(index, call)| {
            let fits = |input: &String| index < limits::TURN_CALLS && input.len() <= limits::CALL_INPUT_BYTES;
            let input = Some(call.input.to_string()).filter(fits).unwrap_or_default();
            ModelCall { name: wire::clip(&call.name, 64), input }
        });
        Self {
            number: turn.number,
            thoughts: wire::clip(&turn.thoughts.join("\n\n"), TEXT),
            text: wire::clip(&turn.text, TEXT),
            calls: calls.collect(),
            usage: turn.usage,
        }
    }
}

/// What the log keeps of a reading. The content follows from the request, and the digest pins it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sighting {
    pub request: ReadRequest,
    pub digest: String,
    pub gone: bool,
    pub planted: bool,
    pub entities: Vec<String>,
}

impl Sighting {
    pub fn new(request: ReadRequest, reading: &Reading) -> Self {
        Self {
            request,
            // Content holds only strings and integers, so it always serialises.
            digest: wire::sha256_hex(serde_json::to_vec(&reading.content).unwrap_or_default()),
            gone: matches!(reading.content, Content::Gone { .. }),
            planted: reading.planted,
            entities: reading.entities.clone(),
        }
    }
}
