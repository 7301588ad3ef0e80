//! The rules of triaging a Vision One alert. Pure.
//!
//! The engine's gate asks two questions here: whether a value is protected
//! ([`Profile::protection`]) and who put it in the alert ([`Grounds::origin`]). Neither answer
//! depends on anything that a model says.

pub mod analyst;
mod block_list;
mod case;
mod events;
mod kill_chain;
mod known;
mod order;
pub mod platform;
mod protection;
mod provenance;
pub mod samples;
mod tools;
mod verdict;

pub use block_list::{BlockEntry, BlockList, BlockQuery};
pub use case::{AlertPage, Case, Heading, Observation, ObservationKind};
pub use order::{Job, Lookup, Order, Outcome, Progress, Stage, block_days};
pub use protection::{Profile, TenantKind, exception_for};
pub use provenance::{Grounds, Origin};
pub use tools::{CheckBlockList, GetAlert, ProposeBlock, ProposeIsolation, ToolCall};
pub use verdict::{Classification, Verdict};
pub use vision_one::{DAY_MS, Indicator, ObjectType, Severity};

/// The same for every run, so that it can be cached. It explains the gate, which does not rely on it.
pub const SYSTEM_PROMPT: &str = include_str!("system_prompt.txt");

/// The most characters in a triage tool's result.
pub const RESULT_BUDGET: usize = 8_000;
/// What is left for `data`, in bytes, beside the result's envelope.
const DATA_BUDGET: usize = RESULT_BUDGET - 400;

fn json_size(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
