//! Tells the revisions apart, and adds what 2026-07-28 wants in each result.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::reply::{Failure, Success};
use crate::{Headers, ToolResult};

pub const STATELESS: &str = "2026-07-28";
/// The revisions that open with `initialize`, newest first.
pub const CLASSIC: [&str; 3] = ["2025-11-25", "2025-06-18", "2025-03-26"];

const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const CACHE_MS: u32 = 60_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    Classic,
    Stateless,
}

pub fn server_info() -> Value {
    json!({ "name": "countersign", "version": env!("CARGO_PKG_VERSION") })
}

/// Only 2025-03-26 has batches, and it is the revision assumed when none is named.
pub fn allows_batches(headers: &Headers) -> bool {
    headers.protocol_version.as_deref().is_none_or(|version| version == "2025-03-26")
}

/// A 2026 request repeats parts of its body in headers, for proxies. They must agree.
pub fn era(headers: &Headers, method: &str, params: &Value) -> Result<Era, Failure> {
    let meta = |key| params.get("_meta").and_then(|meta| meta.get(key));
    let header = headers.protocol_version.as_deref();
    if meta(VERSION_KEY).is_none() && header.is_none_or(|version| CLASSIC.contains(&version)) {
        return Ok(Era::Classic);
    }
    let version = meta(VERSION_KEY).and_then(Value::as_str);
    let (Some(version), Some(Value::Object(_))) = (version, meta(CAPABILITIES_KEY)) else {
        return Err(Failure::missing_meta(format!("_meta needs {VERSION_KEY} and {CAPABILITIES_KEY}.")));
    };
    if header != Some(version) {
        return Err(Failure::header_mismatch("MCP-Protocol-Version"));
    }
    if version != STATELESS {
        return Err(Failure::unknown_version(version));
    }
    if headers.method.as_deref() != Some(method) {
        return Err(Failure::header_mismatch("Mcp-Method"));
    }
    let named = headers.name.as_deref().and_then(decode_header);
    if method == "tools/call" && named.as_deref() != params.get("name").and_then(Value::as_str) {
        return Err(Failure::header_mismatch("Mcp-Name"));
    }
    Ok(Era::Stateless)
}

fn decode_header(value: &str) -> Option<String> {
    match value.strip_circumfix("=?base64?", "?=") {
        Some(encoded) => String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok(),
        None => Some(value.to_owned()),
    }
}

impl Era {
    pub fn plain(self, fields: Value) -> Success {
        self.finish(None, fields)
    }

    /// The list depends on the credential, so no shared cache may keep it.
    pub fn cacheable(self, mut fields: Value) -> Success {
        if let (Self::Stateless, Some(fields)) = (self, fields.as_object_mut()) {
            fields.insert("ttlMs".into(), CACHE_MS.into());
            fields.insert("cacheScope".into(), "private".into());
        }
        self.plain(fields)
    }

    pub fn called(self, result: ToolResult) -> Success {
        self.finish(Some(result), json!({}))
    }

    /// Clients of the 2025 revisions reject these fields.
    fn finish(self, call: Option<ToolResult>, mut fields: Value) -> Success {
        if let (Self::Stateless, Some(fields)) = (self, fields.as_object_mut()) {
            fields.insert("resultType".into(), "complete".into());
            fields.insert("_meta".into(), json!({ "io.modelcontextprotocol/serverInfo": server_info() }));
        }
        Success { call, fields }
    }
}
