use serde_json::Value;
use wire::Token;
use worker::Request;

/// What a log line is about.
#[derive(Default)]
pub struct Ids {
    /// Cloudflare's own id for the request, which it also gives the caller. Missing locally.
    pub request: Option<String>,
    pub room: Option<String>,
}

impl Ids {
    /// A path can hold a caller's own text, so only a room's id is taken from it.
    pub fn of(request: &Request) -> Self {
        let is_room = |part: &&str| Token::is_id(part) && part.starts_with('r');
        Self {
            request: request.headers().get("cf-ray").ok().flatten().map(|ray| wire::clip(&ray, 40)),
            room: request.path().split('/').find(is_room).map(str::to_owned),
        }
    }
}

/// One structured log line. Callers pass ids and counts, never tokens or typed text.
pub fn log(event: &str, mut fields: Value) {
    if let Some(fields) = fields.as_object_mut() {
        fields.insert("event".into(), event.into());
    }
    worker::console_log!("{fields}");
}
