//! Who may work a real tenant, what it allows, and the ledger of what was done to it. Pure.

pub mod api;
mod ledger;
mod roster;
mod settings;
mod summary;

pub use ledger::{CSV_HEADER, LedgerEntry};
pub use roster::{Occasion, Roster, Session};
pub use settings::TenantSettings;
pub use summary::{RunSummary, Summary, Waiting};
