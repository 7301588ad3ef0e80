//! OpenAI-compatible chat completions: OpenAI, Workers AI, llama.cpp, Ollama.

mod draft;
mod request;

pub(crate) use draft::Draft;
pub(crate) use request::{OUTPUT_LIMITS, body};
