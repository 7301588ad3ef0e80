//! The Anthropic Messages API.

mod draft;
mod request;

pub(crate) use draft::Draft;
pub(crate) use request::{OUTPUT_LIMITS, VERSION, body};
