//! The scenario format and the world it simulates. Pure: no clock, randomness or I/O.
//!
//! A [`Scenario`] is the file. A [`Story`] is a scenario with a seed, which picks the variant and
//! the names. A [`World`] is a story after some [`Deed`]s at some world time.

pub mod format;
mod logs;
mod metric;
mod reading;
mod story;
mod text;
mod validate;
mod world;

pub use format::Scenario;
pub use logs::{LogLine, Window};
pub use metric::Point;
pub use reading::{Content, LOG_QUERY_SECONDS, Query, ReadRequest, Reading, Row};
pub use story::{Choice, Entity, Story};
pub use validate::{MAX_FILE_BYTES, Mistake, parse, schema};
pub use world::{Cause, Deed, DeedKind, FactChange, Happening, World};
