use futures_util::FutureExt;

use super::*;

struct Echo;

impl Tools for Echo {
    type Error = !;
    const INSTRUCTIONS: &'static str = "Echoes.";
    const STREAMS: bool = true;

    async fn list(&self) -> Result<Vec<Tool>, !> {
        Ok(Vec::new())
    }

    async fn call(&self, name: &str, arguments: Value) -> Result<Option<ToolResult>, !> {
        Ok((name == "echo").then(|| ToolResult::text(arguments["say"].as_str().unwrap_or("").into())))
    }
}

fn post(headers: &[(&str, &str)], body: &str) -> Reply {
    let headers = Headers::read(|name| headers.iter().find(|h| h.0 == name).map(|h| h.1.to_owned()));
    handle(&Echo, &headers, body.as_bytes()).now_or_never().unwrap().unwrap()
}

fn request(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 0, "method": method, "params": params }).to_string()
}

fn parsed(reply: &Reply) -> Value {
    serde_json::from_str(&reply.body).unwrap()
}

fn failure(reply: &Reply) -> (u16, i64) {
    (reply.status, parsed(reply)["error"]["code"].as_i64().unwrap())
}

fn meta(version: &str) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    })
}

#[test]
fn a_bare_call_is_one_event_on_one_line() {
    let call = request("tools/call", json!({ "name": "echo", "arguments": { "say": "a\u{2028}\u{85}\n" } }));
    let reply = post(&[("accept", "application/json, text/event-stream")], &call);
    let data = concat!(
        r#"{"jsonrpc":"2.0","id":0,"result":"#,
        r#"{"content":[{"type":"text","text":"a\u2028\u0085\n"}],"isError":false}}"#
    );
    assert_eq!(reply.body, format!("event: message\ndata: {data}\n\n"));
    assert_eq!(post(&[("accept", "application/json")], &call).body, data);
}

#[test]
fn initialize_echoes_a_known_revision_and_otherwise_offers_the_newest() {
    for (wanted, given) in [("2025-03-26", "2025-03-26"), ("2024-11-05", "2025-11-25")] {
        let reply = post(&[], &request("initialize", json!({ "protocolVersion": wanted })));
        assert_eq!(parsed(&reply)["result"]["protocolVersion"], given);
    }
}

#[test]
fn malformed_messages_are_refused_and_notifications_accepted() {
    assert_eq!(failure(&post(&[], "{")), (400, -32700));
    for body in
        ["7", "{}", "[]", r#"{"id":1,"method":"ping"}"#, r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#]
    {
        assert_eq!(failure(&post(&[], body)), (400, -32600), "{body}");
    }
    for params in [json!({}), json!({ "name": "other" }), json!({ "name": "echo", "arguments": [] })] {
        assert_eq!(failure(&post(&[], &request("tools/call", params))), (200, -32602));
    }
    assert_eq!(failure(&post(&[], &request("prompts/list", json!({})))), (200, -32601));
    for body in [
        r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#,
        r#"{"jsonrpc":"2.0","id":1,"result":{}}"#,
    ] {
        assert_eq!(post(&[], body), Reply::accepted());
    }
}

#[test]
fn batches_belong_to_the_oldest_revision_and_are_bounded() {
    let batch = |size| format!("[{}]", vec![request("ping", json!({})); size].join(","));
    assert_eq!(parsed(&post(&[], &batch(MAX_BATCH))).as_array().unwrap().len(), MAX_BATCH);
    assert_eq!(failure(&post(&[], &batch(MAX_BATCH + 1))), (400, -32600));
    assert_eq!(failure(&post(&[("mcp-protocol-version", "2025-06-18")], &batch(1))), (400, -32600));
}

#[test]
fn stateless_headers_must_agree_with_the_body() {
    let call = |version| request("tools/call", json!({ "name": "echo", "_meta": meta(version) }));
    let headers =
        |version, name| [("mcp-protocol-version", version), ("mcp-method", "tools/call"), ("mcp-name", name)];
    for name in ["echo", "=?base64?ZWNobw==?="] {
        let reply = post(&headers(STATELESS, name), &call(STATELESS));
        assert_eq!(parsed(&reply)["result"]["resultType"], "complete");
    }
    assert_eq!(failure(&post(&headers(STATELESS, "Echo"), &call(STATELESS))), (400, -32020));
    assert_eq!(failure(&post(&[], &call(STATELESS))), (400, -32020));
    assert_eq!(failure(&post(&headers("2099-01-01", "echo"), &call("2099-01-01"))), (400, -32022));
}
