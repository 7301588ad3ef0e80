//! The referee. Pure: a [`Room`] takes an actor, a command and the time, and gives back a sealed
//! log entry and a patch, or a refusal. It has no clock, randomness or I/O.

pub mod answer;
pub mod api;
pub mod calls;
mod command;
pub mod debrief;
mod errand;
mod event;
mod id;
pub mod limits;
pub mod record;
pub mod rehearsal;
mod room;
mod rules;
mod setup;
pub mod state;
pub mod view;

pub use command::{Actor, Command, ModelCall, ModelTurn, Origin, Report, Sighting};
pub use errand::Errand;
pub use event::{Event, Logged};
pub use id::*;
pub use room::{Effect, Executed, Room};
pub use rules::AnswerKey;
pub use setup::*;
