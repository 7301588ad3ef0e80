//! What a room and the agent Worker say to each other. Pure.
//!
//! | Route | Body | Reply |
//! |---|---|---|
//! | `GET /health` | | [`Health`], or a `not_configured` refusal if the settings are wrong |
//! | `POST /conversations/{id}/turns/{n}` | [`Ask`] | One [`Line`] of JSON per line; see [`Reader`] |
//! | `DELETE /conversations/{id}` | | 204. A turn under way is stopped |
//!
//! Turns count from 0. The first ask for a turn fixes its input, and every later one gets the same
//! ending whatever its body. So when a reply breaks off, drop its previews and ask again.
//!
//! A [`Failure`] is final and ends the conversation. A mistake of the caller's is an HTTP refusal
//! instead, and changes nothing: `invalid_input`, `too_large`, `not_found` or `out_of_order`.

mod ask;
mod reader;
mod reply;

pub use ask::{Ask, Caps, MAX_ASK_BYTES, Opening, Purpose, ToolResult, is_conversation_id, url};
pub use reader::Reader;
pub use reply::{Analyst, Call, Failure, FailureCode, Health, Line, Stop, Turn, Usage};
