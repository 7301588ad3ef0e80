use model::{Answer, Conversation, Driver, Exchange, Meter, Model, Next};
use serde_json::{Value, json};
use turn::{Ask, Failure, Line, ToolResult};

pub const KEY: &str = "test-key-0123456789";

pub fn configure(settings: &[(&str, &str)]) -> Result<Option<Model>, String> {
    Model::from_settings(|name| settings.iter().find(|(key, _)| *key == name).map(|(_, v)| v.to_string()))
}

pub fn claude() -> Model {
    configure(&[("ANTHROPIC_API_KEY", KEY)]).unwrap().unwrap()
}

pub fn local() -> Model {
    configure(&[("MODEL_BASE_URL", "http://127.0.0.1:9/v1"), ("MODEL", "small")]).unwrap().unwrap()
}

pub fn opened() -> Conversation {
    let tool = json!({"name": "check", "description": "Checks.", "inputSchema": {"type": "object"},
        "annotations": {"readOnlyHint": true, "untrustedContentHint": false, "consequentialHint": false}});
    let opening = json!({"purpose": "triage", "system": "Triage.", "tools": [tool], "message": "Go."});
    Conversation::new(Vec::new(), serde_json::from_value(json!({"opening": opening})).unwrap()).unwrap()
}

/// The request that follows `answer`, after a trip through storage.
pub fn next_request(model: &Model, answer: &Answer) -> String {
    let answer: Answer = serde_json::from_str(&serde_json::to_string(answer).unwrap()).unwrap();
    let results = vec![ToolResult { content: "ok".into(), is_error: false }; answer.turn.calls.len()];
    let ask = Ask { results, nudge: Some("Go on.".into()), opening: None };
    let conversation = Conversation::new(vec![Exchange { ask: opened().ask, answer }], ask).unwrap();
    Driver::new(model, &conversation, Meter::default(), 0).request(0).unwrap().0.body
}

/// The first request of a conversation, answered with `chunks`.
pub fn play<'a>(
    model: &Model,
    chunks: impl IntoIterator<Item = &'a [u8]>,
) -> (Vec<Line>, Result<Next, Failure>) {
    let conversation = opened();
    let mut driver = Driver::new(model, &conversation, Meter::default(), 0);
    let (_, mut response) = driver.request(0).unwrap();
    let previews = chunks.into_iter().flat_map(|chunk| response.push(chunk)).collect();
    (previews, driver.settle(response, 0, 0))
}

pub fn finished(model: &Model, stream: &str) -> Answer {
    match play(model, [stream.as_bytes()]).1 {
        Ok(Next::Finished(answer)) => answer,
        other => panic!("{other:?}"),
    }
}

/// Each block is its start and its deltas.
pub fn anthropic_stream(blocks: &[(Value, Vec<Value>)], stop: &str) -> String {
    let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 20, "output_tokens": 1});
    let mut events =
        vec![json!({"type": "message_start", "message": {"usage": usage}}), json!({"type": "ping"})];
    for (index, (start, deltas)) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events.extend(
            deltas.iter().map(|d| json!({"type": "content_block_delta", "index": index, "delta": d})),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let usage = json!({"input_tokens": null, "output_tokens": 7});
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()))
        .collect()
}

pub fn text_block(text: &str) -> (Value, Vec<Value>) {
    (json!({"type": "text", "text": ""}), vec![json!({"type": "text_delta", "text": text})])
}

pub fn call_block(fragments: &[&str]) -> (Value, Vec<Value>) {
    let deltas = fragments.iter().map(|part| json!({"type": "input_json_delta", "partial_json": part}));
    (json!({"type": "tool_use", "id": "toolu_1", "name": "check", "input": {}}), deltas.collect())
}

pub fn openai_stream(deltas: &[Value], finish: &str) -> String {
    let usage =
        json!({"prompt_tokens": 30, "prompt_tokens_details": {"cached_tokens": 20}, "completion_tokens": 7});
    let chunks = deltas.iter().map(|delta| json!({"choices": [{"delta": delta, "finish_reason": null}]}));
    let closing = [
        json!({"choices": [{"delta": {}, "finish_reason": finish}]}),
        json!({"choices": [], "usage": usage}),
    ];
    chunks
        .chain(closing)
        .map(|chunk| format!("data: {chunk}\n\n"))
        .chain(["data: [DONE]\n\n".into()])
        .collect()
}
