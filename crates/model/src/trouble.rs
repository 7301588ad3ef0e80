//! Why a request gave no message, and whether to send it again.

use std::time::UNIX_EPOCH;

use serde_json::Value;

use crate::message::text;

/// How much of an error response is worth reading.
pub const MAX_ERROR_BYTES: usize = 16 * 1024;

const FINAL_ERRORS: [&str; 6] = [
    "invalid_request_error",
    "authentication_error",
    "billing_error",
    "permission_error",
    "not_found_error",
    "request_too_large",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Unreachable,
    Silent,
    Cut,
    Garbled,
    Oversized,
    /// The provider's own error, as a status or inside the stream.
    Reported {
        what: String,
        /// The provider's words, not yet fit to show.
        detail: String,
        retry: bool,
        wait_ms: Option<u64>,
    },
}

impl Trouble {
    /// A response that is not an event stream with status 200. `now` is in milliseconds since the epoch.
    pub fn from_response(
        status: u16,
        header: impl Fn(&str) -> Option<String>,
        body: &[u8],
        now: i64,
    ) -> Self {
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        let capped = is_spend_cap(&body);
        let what = match status {
            _ if capped => "The model account has reached its spending limit",
            200..=299 => "The model's server did not answer with a stream; check MODEL_BASE_URL",
            300..=399 => "The model's server answered with a redirect, which is never followed",
            401 => "The provider did not accept the model key",
            404 => "The provider knows no such model or route; check MODEL and MODEL_BASE_URL",
            429 => "The provider's rate limit was reached",
            503 | 529 => "The model is overloaded",
            500.. => "The model's server failed",
            _ => "The provider turned the request down",
        };
        let retry = match header("x-should-retry").as_deref() {
            _ if capped => false,
            Some("true") => true,
            Some("false") => false,
            _ => matches!(status, 408 | 409 | 429 | 500..),
        };
        // A complaint about a key may quote part of it, which no search for the whole would find.
        let detail = if status == 401 { String::new() } else { error_message(&body) };
        Self::Reported { what: format!("{what} (HTTP {status})"), detail, retry, wait_ms: wait(header, now) }
    }

    /// An error event in a stream that began well.
    pub(crate) fn from_event(event: &Value) -> Self {
        let kind = text(event, "/error/type");
        Self::Reported {
            what: "The model's server reported an error during its reply".into(),
            detail: if kind == "authentication_error" { String::new() } else { error_message(event) },
            retry: !FINAL_ERRORS.contains(&kind) && !is_spend_cap(event),
            wait_ms: None,
        }
    }

    /// Anthropic has an unstated limit on the grammar that strict schemas compile to.
    pub(crate) fn blames_strict_mode(&self) -> bool {
        matches!(self, Self::Reported { detail, retry: false, .. }
            if detail.contains("grammar is too large") || detail.contains("too complex for compilation"))
    }
}

/// Half a second, doubled for each earlier request up to 8 s, less up to a quarter.
pub(crate) fn backoff_ms(requests: u32, random: u8) -> u64 {
    let full = 500 << requests.saturating_sub(1).min(4);
    full - full * u64::from(random) / 1_024
}

fn is_spend_cap(body: &Value) -> bool {
    text(body, "/error/details/error_code") == "enforced_spend_limit_reached"
        || text(body, "/error/code") == "insufficient_quota"
}

fn error_message(body: &Value) -> String {
    let places = ["/error/message", "/error", "/errors/0/message", "/message"];
    places.iter().map(|place| text(body, place)).find(|found| !found.is_empty()).unwrap_or_default().into()
}

fn wait(header: impl Fn(&str) -> Option<String>, now: i64) -> Option<u64> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|n| n.is_finite() && *n >= 0.0);
    if let Some(ms) = header("retry-after-ms").as_deref().and_then(number) {
        return Some(ms as u64);
    }
    let after = header("retry-after")?;
    number(&after).map(|seconds| (seconds * 1_000.0) as u64).or_else(|| {
        let at = httpdate::parse_http_date(&after).ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some((at.as_millis() as u64).saturating_sub(now as u64))
    })
}
