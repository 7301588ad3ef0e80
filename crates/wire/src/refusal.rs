use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why something was not done, and the one way forward.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Refusal {
    pub code: Cow<'static, str>,
    pub message: String,
    pub recovery: String,
}

impl Refusal {
    pub fn new(code: &'static str, message: impl Into<String>, recovery: impl Into<String>) -> Self {
        Self { code: Cow::Borrowed(code), message: message.into(), recovery: recovery.into() }
    }

    /// Malformed input. Parsers quote what they were given, so the message is cleaned and clipped.
    pub fn invalid(problem: impl fmt::Display) -> Self {
        let problem = crate::clip(&crate::plain(&problem.to_string()), 400);
        let message = format!("{}. Nothing changed.", problem.trim_end_matches('.'));
        Self::new("invalid_input", message, "Correct the input and send it again.")
    }

    /// The HTTP status on routes other than a tool call, whose refusals are a 200.
    pub fn status(&self) -> u16 {
        match &*self.code {
            "invalid_input" | "invalid_scenario" => 400,
            "unauthorized" => 401,
            "forbidden"
            | "origin_forbidden"
            | "access_code_required"
            | "passkey_required"
            | "bad_assertion" => 403,
            "not_found" => 404,
            "method_not_allowed" => 405,
            "too_large" => 413,
            "upgrade_required" => 426,
            "rate_limited" => 429,
            "internal" => 500,
            "unavailable" | "not_configured" => 503,
            _ => 409,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.recovery)
    }
}

impl std::error::Error for Refusal {}
