//! The tool loop over the Anthropic Messages API and OpenAI-compatible chat completions. Pure: the
//! caller sends the requests, and supplies the bytes that come back, the time and the randomness.
//!
//! A [`Conversation`] is a list of finished turns. A [`Driver`] takes the next one, over as many
//! requests as it needs, and reads each response through an [`Assembler`].

mod anthropic;
mod conversation;
mod driver;
mod message;
mod openai;
mod schema;
mod settings;
mod stream;
mod trouble;

pub use conversation::{Answer, Conversation, Exchange, Meter};
pub use driver::{Driver, HttpRequest, Next};
pub use message::Message;
pub use settings::{Api, Model};
pub use stream::Assembler;
pub use trouble::{MAX_ERROR_BYTES, Trouble};
