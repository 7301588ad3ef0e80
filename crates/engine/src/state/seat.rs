use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub name: String,
    pub kind: SeatKind,
    pub connected: bool,
    pub last_used: i64,
    /// Connected, or used in the last five minutes.
    pub active: bool,
    pub left: bool,
    pub agent_seen: bool,
    pub scene: Scene,
    /// Its page has gone since it showed that scene. A seat driven over HTTP never had one.
    pub page_closed: bool,
    pub contribution: Contribution,
}

impl Seat {
    pub fn has_vote(&self) -> bool {
        self.kind != SeatKind::Facilitator
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SeatKind {
    /// A person, and the agent they bring.
    Person,
    Facilitator,
    /// An agent with no person.
    Headless,
    /// The deployment's own model.
    Model,
    /// The scripted responder.
    House,
}

/// Which screen a player is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scene {
    #[default]
    Lobby,
    Alarm,
    Briefing,
    Console,
    Debrief,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contribution {
    pub observations: u32,
    pub hypotheses: u32,
    pub rebuttals: u32,
    pub revisions: u32,
    pub proposals: u32,
    pub votes: u32,
    pub approvals: u32,
    /// How many of all these its agent made.
    pub by_agent: u32,
}
