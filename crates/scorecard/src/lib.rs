//! What an agent's runs add up to. Pure: every figure comes from the engine's replay of a record,
//! and no model grades anything.

mod charts;
mod compare;
mod page;
mod report;
mod schedule;
mod summary;
mod text;

pub use compare::Comparison;
pub use report::{FORMAT, Outcome, Plan, PlannedScenario, Points, Report, Run, Stop};
pub use schedule::Slot;
pub use summary::{Interval, Summary};
