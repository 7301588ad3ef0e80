//! Headers as `name: value` lines, an empty line, and the body of a POST to `/mcp`.
#![no_main]

use futures_util::FutureExt;
use mcp::{Headers, ToolResult, Tools};
use serde_json::Value;
use wire::tool::Tool;

struct Team;

impl Tools for Team {
    type Error = !;
    const INSTRUCTIONS: &'static str = "Checks arguments.";
    const STREAMS: bool = true;

    async fn list(&self) -> Result<Vec<Tool>, !> {
        Ok(engine::calls::tools(engine::Mode::Team))
    }

    async fn call(&self, name: &str, arguments: Value) -> Result<Option<ToolResult>, !> {
        Ok(match engine::calls::parse(engine::Mode::Team, engine::Origin::Agent, name, arguments) {
            Ok(request) => Some(ToolResult::data(serde_json::json!(request.call))),
            Err(refusal) => (refusal.code != "unknown_tool").then(|| ToolResult::error(refusal.message)),
        })
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (head, body) = input.split_once("\n\n").unwrap_or(("", input));
    let headers = Headers::read(|name| {
        head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ").map(str::to_owned))
    });
    let Ok(reply) = mcp::handle(&Team, &headers, body.as_bytes()).now_or_never().unwrap();
    assert!(reply.status < 500);
    let json = match reply.content_type {
        None => return assert!(reply.body.is_empty()),
        Some("text/event-stream") => reply.body.lines().find_map(|line| line.strip_prefix("data: ")).unwrap(),
        Some(_) => &reply.body,
    };
    serde_json::from_str::<Value>(json).unwrap();
});
