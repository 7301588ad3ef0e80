//! What every Countersign interface shares. Pure.

pub mod graph;
mod host;
mod refusal;
mod text;
mod token;
pub mod tool;

pub use host::is_loopback;
pub use refusal::Refusal;
pub use text::{Untrusted, clip, counted, file_text, is_invisible, plain, visible};
pub use token::{Token, sha256_hex};
