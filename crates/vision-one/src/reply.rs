//! Decoding what the platform answers.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wire::{clip, plain};

use crate::Response;
use crate::lenient::{drop_nulls, is_id};

/// Why a call gave no result. The variants differ in what is known about a write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Error {
    /// Nothing was done. The same request may be sent again after the wait.
    RateLimited { retry_after_seconds: u32 },
    /// Nothing was done, and sending it again will not help. 412 means that the ETag is stale.
    Rejected { status: u16, code: String, message: String },
    /// A write may or may not have happened: read back before sending it again.
    Uncertain { message: String },
}

/// What became of one element of a batch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    Done,
    /// Accepted, not yet done. A duplicate is a task that was under way before this request.
    Task {
        id: String,
        duplicate: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub items: Vec<T>,
    pub total_count: Option<u64>,
    /// Follow it with [`crate::Client::next_page`].
    pub next_link: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Versioned<T> {
    pub value: T,
    pub etag: Option<String>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RateLimited { retry_after_seconds } => {
                write!(f, "Vision One is limiting requests; try again in {retry_after_seconds} s")
            }
            Self::Rejected { status, code, message } => {
                write!(f, "Vision One refused ({status} {code}): {message}")
            }
            Self::Uncertain { message } => write!(f, "Vision One gave no usable answer: {message}"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn failure(response: &Response) -> Error {
    let json: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let text = || match response.header("content-type") {
        Some(kind) if kind.contains("html") => "an HTML page came back, perhaps from a proxy".into(),
        _ => String::from_utf8_lossy(&response.body).into_owned(),
    };
    // The window is 60 s, so that wait is enough when the header is missing.
    let wait = response.header("retry-after").and_then(|seconds| seconds.trim().parse().ok());
    classify(response.status, &json, wait, text)
}

fn classify(status: u16, body: &Value, wait: Option<u32>, text: impl FnOnce() -> String) -> Error {
    let field = |pointer| body.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
    let message = clip(&plain(&field("/error/message").unwrap_or_else(text)), 300);
    match status {
        429 => Error::RateLimited { retry_after_seconds: wait.unwrap_or(60).clamp(1, 3_600) },
        400..500 if status != 408 => Error::Rejected {
            status,
            code: clip(&plain(&field("/error/code").unwrap_or_default()), 60),
            message,
        },
        _ => Error::Uncertain { message: format!("status {status}, {message}") },
    }
}

pub(crate) fn json<T: DeserializeOwned>(response: &Response) -> Result<T, Error> {
    let mut json = serde_json::from_slice(&response.body).map_err(|_| failure(response))?;
    drop_nulls(&mut json);
    serde_path_to_error::deserialize(json).map_err(|error| uncertain(&error.to_string()))
}

/// The result of a batch of one. The 207 around it says nothing about success.
pub(crate) fn item(response: &Response) -> Result<Item, Error> {
    #[derive(Deserialize)]
    struct Header {
        name: String,
        value: String,
    }
    #[derive(Deserialize)]
    struct Entry {
        status: u16,
        #[serde(default)]
        headers: Vec<Header>,
        #[serde(default)]
        body: Value,
    }
    let [entry]: [Entry; 1] = json(response)?;
    let location = entry.headers.iter().find(|header| header.name.eq_ignore_ascii_case("operation-location"));
    let is_task_error = entry.body.pointer("/error/code").is_some_and(|code| code == "TaskError");
    match (entry.status, location.and_then(|header| last_segment(&header.value))) {
        (202, Some(id)) => Ok(Item::Task { id, duplicate: false }),
        (202, None) => Err(uncertain("a task was accepted without an id")),
        (400, Some(id)) if is_task_error => Ok(Item::Task { id, duplicate: true }),
        (200..300, _) => Ok(Item::Done),
        (status, _) => Err(classify(status, &entry.body, None, || "no reason given".into())),
    }
}

pub(crate) fn last_segment(location: &str) -> Option<String> {
    location.rsplit('/').next().filter(|id| is_id(id)).map(str::to_owned)
}

pub(crate) fn uncertain(message: &str) -> Error {
    Error::Uncertain { message: clip(&plain(message), 300) }
}
