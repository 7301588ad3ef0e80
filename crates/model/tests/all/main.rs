#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used, reason = "helpers of tests")]

mod chunking;
mod driver;
mod settings;
mod support;
