//! Trend Vision One v3.0: its wire types, alert files, and a client that does no I/O. Pure.
//!
//! Types are parsed leniently, since tenants hold alerts of many schema versions, and emitted as
//! the current specification requires.

mod alert;
mod client;
mod detection;
mod file;
mod filter;
mod http;
mod indicator;
mod lenient;
mod lists;
mod reply;
mod task;
mod time;

pub use alert::*;
pub use client::{AlertQuery, Call, Client};
pub use detection::{Detection, DetectionEndpoint, DetectionFilter, Highlight};
pub use file::{MAX_FILE_ALERTS, MAX_FILE_BYTES, read_alerts};
pub use http::{Method, Request, Response};
pub use indicator::{Indicator, ObjectType, refang};
pub use lists::{Exception, Listed, NewBlock, Note, SuspiciousObject};
pub use reply::{Error, Item, Page, Versioned};
pub use task::{Endpoint, Task, TaskStatus};
pub use time::{DAY_MS, format_time, parse_time};
