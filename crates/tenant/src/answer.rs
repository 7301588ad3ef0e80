//! Request bodies, and the shapes of responses.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use vision_one::Response;

use crate::{Effect, Exchange, REQUESTS_PER_MINUTE};

const MAX_BATCH: usize = 1_000;

/// The error side is a finished error response.
pub type Answer<T = Response> = Result<T, Response>;

pub fn json(status: u16, body: &impl Serialize) -> Response {
    let response =
        Response { status, headers: Vec::new(), body: serde_json::to_vec(body).unwrap_or_default() };
    with_header(response, "Content-Type", "application/json".into())
}

pub fn empty(status: u16) -> Response {
    Response { status, ..Response::default() }
}

pub fn with_header(mut response: Response, name: &str, value: String) -> Response {
    response.headers.push((name.into(), value));
    response
}

pub fn error(status: u16, message: &str) -> Response {
    json(status, &error_body(status, message))
}

pub fn rate_limited(seconds: i64) -> Response {
    let response = with_header(error(429, "Too many requests."), "Retry-After", seconds.to_string());
    with_header(response, "RateLimit-Limit", REQUESTS_PER_MINUTE.to_string())
}

/// What the proxy in front of the API answers by itself.
pub fn gateway(status: u16) -> Response {
    let body = format!("<html><body><h1>{status} Gateway error</h1></body></html>").into_bytes();
    with_header(Response { body, ..empty(status) }, "Content-Type", "text/html".into())
}

/// An element of a 207 that succeeded.
pub fn done(status: u16) -> Value {
    json!({ "status": status })
}

/// An element of a 207 that failed.
pub fn failed(status: u16, message: &str) -> Value {
    json!({ "status": status, "body": error_body(status, message) })
}

fn error_body(status: u16, message: &str) -> Value {
    let code = match status {
        403 => "AccessDenied",
        404 => "NotFound",
        412 => "ConditionNotMet",
        413 => "RequestEntityTooLarge",
        429 => "TooManyRequests",
        500.. => "InternalServerError",
        _ => "BadRequest",
    };
    json!({ "error": { "code": code, "message": wire::clip(message, 400) } })
}

impl Exchange<'_> {
    pub fn body<T: DeserializeOwned>(&self) -> Answer<T> {
        serde_json::from_slice(&self.request.body)
            .map_err(|cause| error(400, &format!("Invalid body: {cause}")))
    }

    /// Runs `each` on the elements of an array body, and answers 207 with their results in order.
    pub fn batch<T: DeserializeOwned>(&self, mut each: impl FnMut(T) -> Value) -> Answer {
        let elements: Vec<Box<RawValue>> = self.body()?;
        if !(1..=MAX_BATCH).contains(&elements.len()) {
            return Err(error(400, &format!("The body must have 1 to {MAX_BATCH} elements.")));
        }
        let run = |element: Box<RawValue>| match (self.fault, serde_json::from_str(element.get())) {
            (Some(Effect::FailItem { status }), _) => failed(status, "The element could not be processed."),
            (_, Err(cause)) => failed(400, &cause.to_string()),
            (_, Ok(element)) => each(element),
        };
        Ok(json(207, &elements.into_iter().map(run).collect::<Vec<_>>()))
    }

    /// An absolute URL on the origin that the request came to.
    pub fn link(&self, path: &str) -> String {
        format!("{}/v3.0/{path}", self.url.origin().ascii_serialization())
    }
}
