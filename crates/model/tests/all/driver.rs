use model::{Conversation, Driver, Meter, Next, Trouble};
use serde_json::{Value, json};
use turn::{Failure, FailureCode, Stop, Usage};

use crate::support::*;

/// 2027-01-01 00:00:00 UTC.
const NOW: i64 = 1_798_761_600_000;

fn after_status(status: u16, headers: &[(&str, &str)], error: Value) -> Result<Next, Failure> {
    let (model, conversation) = (claude(), opened());
    let mut driver = Driver::new(&model, &conversation, Meter::default(), NOW);
    let (_, mut response) = driver.request(NOW).unwrap();
    let header =
        |name: &str| headers.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
    response.fail(Trouble::from_response(
        status,
        header,
        json!({"error": error}).to_string().as_bytes(),
        NOW,
    ));
    driver.settle(response, NOW, 0)
}

fn summary(next: Result<Next, Failure>) -> String {
    match next {
        Ok(Next::Finished(answer)) => format!("{:?}", answer.turn.stop),
        Ok(Next::Continue) => "continue".into(),
        Ok(Next::Retry { wait_ms, .. }) => format!("wait {wait_ms}"),
        Err(failure) => format!("{:?}", failure.code),
    }
}

fn first_body(conversation: &Conversation, meter: Meter) -> Result<Value, FailureCode> {
    let request =
        Driver::new(&claude(), conversation, meter, 0).request(0).map_err(|failure| failure.code)?;
    Ok(serde_json::from_str(&request.0.body).unwrap())
}

#[test]
fn statuses_and_headers_decide_the_retry_and_its_wait() {
    let check = |status, headers: &[_], expected| {
        assert_eq!(summary(after_status(status, headers, json!({}))), expected, "{status} {headers:?}");
    };
    for status in [408, 409, 429, 500, 502, 529] {
        check(status, &[], "wait 500");
    }
    for status in [307, 400, 401, 402, 403, 404, 413] {
        check(status, &[], "Rejected");
    }
    check(400, &[("x-should-retry", "true")], "wait 500");
    check(529, &[("x-should-retry", "false")], "Rejected");
    check(429, &[("retry-after", "2.5")], "wait 2500");
    check(429, &[("retry-after", "9"), ("retry-after-ms", "40")], "wait 40");
    check(429, &[("retry-after", "Fri, 01 Jan 2027 00:00:07 GMT")], "wait 7000");
    check(429, &[("retry-after", "-1")], "wait 500");
    check(429, &[("retry-after", "1e300")], "TimeCap");
}

#[test]
fn a_spend_cap_is_not_waited_out() {
    for error in [
        json!({"details": {"error_code": "enforced_spend_limit_reached"}}),
        json!({"code": "insufficient_quota"}),
    ] {
        assert!(after_status(429, &[], error).unwrap_err().reason.contains("spending limit"));
    }
}

#[test]
fn the_providers_words_are_quoted_without_the_key() {
    let reason =
        |status, message: String| after_status(status, &[], json!({"message": message})).unwrap_err().reason;
    assert!(reason(400, format!("Bad\u{202e} {KEY}.")).ends_with("(HTTP 400): Bad [key]."));
    assert!(!reason(400, format!("{}{KEY}", "x".repeat(490))).contains("test-key"));
    assert!(!reason(401, "Wrong key: test-key-***789".into()).contains("test-key"));
}

#[test]
fn waits_double_with_jitter_until_the_tries_run_out() {
    let (model, conversation) = (claude(), opened());
    let mut driver = Driver::new(&model, &conversation, Meter::default(), 0);
    let tries = [0, 0, 128, 0, 255, 0].map(|random| {
        let (_, response) = driver.request(0).unwrap();
        summary(driver.settle(response, 0, random))
    });
    assert_eq!(tries, ["wait 500", "wait 1000", "wait 1750", "wait 4000", "wait 6008", "Unavailable"]);
    assert_eq!(first_body(&conversation, driver.meter()), Err(FailureCode::Unavailable));
}

#[test]
fn calls_are_released_only_by_the_stop_reason_for_calls() {
    for (stop, expected) in [
        ("tool_use", "ToolUse"),
        ("end_turn", "wait 500"),
        ("stop_sequence", "wait 500"),
        ("pause_turn", "wait 500"),
        ("max_tokens", "wait 0"),
        ("schema_enforcement_failed", "wait 0"),
        ("model_context_window_exceeded", "TooLong"),
        ("refusal", "Refused"),
        ("something_new", "Rejected"),
    ] {
        let stream = anthropic_stream(&[call_block(&["{}"])], stop);
        assert_eq!(summary(play(&claude(), [stream.as_bytes()]).1), expected, "{stop}");
    }
    let call = json!({"tool_calls": [{"index": 0, "function": {"name": "check", "arguments": "{}"}}]});
    for (finish, expected) in [
        ("tool_calls", "ToolUse"),
        ("stop", "ToolUse"),
        ("length", "wait 0"),
        ("model_length", "TooLong"),
        ("content_filter", "Refused"),
    ] {
        let stream = openai_stream(std::slice::from_ref(&call), finish);
        assert_eq!(summary(play(&local(), [stream.as_bytes()]).1), expected, "{finish}");
    }
}

#[test]
fn blocks_go_back_as_they_came_and_blank_text_does_not() {
    let kept = [
        json!({"type": "thinking", "thinking": "", "signature": "c2ln"}),
        json!({"type": "redacted_thinking", "data": "b3BhcXVl"}),
        json!({"type": "something_new", "field": [1]}),
    ];
    let mut blocks = kept.clone().map(|block| (block, Vec::new())).to_vec();
    blocks.extend([text_block("\n\n"), call_block(&["{\"z\": 1.50,", "", " \"a\": 2}"])]);
    let body = next_request(&claude(), &finished(&claude(), &anthropic_stream(&blocks, "tool_use")));
    assert!(body.contains("\"input\":{\"z\": 1.50, \"a\": 2}"), "{body}");
    let body: Value = serde_json::from_str(&body).unwrap();
    let content = body["messages"][1]["content"].as_array().unwrap();
    assert_eq!((&content[..3], content.len()), (&kept[..], 4));
}

#[test]
fn an_empty_turn_leaves_no_empty_message() {
    let answer = finished(&claude(), &anthropic_stream(&[], "end_turn"));
    assert_eq!(answer.turn.stop, Stop::EndTurn);
    assert!(!next_request(&claude(), &answer).contains("assistant"));
}

#[test]
fn a_local_servers_loose_calls_are_made_whole() {
    let deep = format!("{{\"a\":{}{}}}", "[".repeat(125), "]".repeat(125));
    let deltas = [
        json!({"content": null, "reasoning_content": "Hm."}),
        json!({"tool_calls": [
            {"index": 0, "id": "same", "function": {"name": "check", "arguments": "{\"a\":1}"}},
            {"index": 1, "id": "same", "function": {"name": "check", "arguments": "{\"a\":"}},
            {"index": 2, "function": {"name": "check"}},
            {"index": 3, "id": "deep", "function": {"name": "check", "arguments": deep}}]}),
        json!({"tool_calls": [
            {"index": 0, "id": null, "type": null, "function": {"name": null, "arguments": ""}}]}),
    ];
    let answer = finished(&local(), &openai_stream(&deltas, "stop"));
    let inputs: Value = answer.turn.calls.iter().map(|call| call.input.clone()).collect();
    assert_eq!(inputs, json!([{"a": 1}, null, {}, null]));
    let body: Value = serde_json::from_str(&next_request(&local(), &answer)).unwrap();
    let answered: Value = (3..7).map(|at| body["messages"][at]["tool_call_id"].clone()).collect();
    assert_eq!(answered, json!(["same", "call_0_1", "call_0_2", "deep"]));
    assert_eq!(body["messages"][2]["tool_calls"][1]["function"]["arguments"], "{}");
    assert_eq!(body["messages"][2]["reasoning_content"], "Hm.");
}

#[test]
fn caps_bound_each_request() {
    let used =
        |output_tokens| Meter { usage: Usage { output_tokens, ..Usage::default() }, ..Meter::default() };
    assert_eq!(first_body(&opened(), used(499_000)).unwrap()["max_tokens"], 1_000);
    assert_eq!(first_body(&opened(), used(500_000)), Err(FailureCode::TokenCap));
    assert_eq!(first_body(&opened(), Meter { waited_ms: 600_000, ..used(0) }), Err(FailureCode::TimeCap));
    let mut long = opened();
    long.ask.nudge = Some("x".repeat(4 << 20));
    assert_eq!(first_body(&long, used(0)), Err(FailureCode::TooLong));
}

#[test]
fn tools_are_strict_while_the_allowance_lasts() {
    let strict_with = |optionals: &[usize]| -> Vec<bool> {
        let mut conversation = opened();
        let tools = optionals.iter().map(|count| {
            let mut tool = opened().opening.tools.remove(0);
            let properties = (0..*count).map(|n| (format!("p{n}"), json!({"type": "string"})));
            tool.input_schema.insert("properties".into(), properties.collect());
            tool
        });
        conversation.opening.tools = tools.collect();
        let body = first_body(&conversation, Meter::default()).unwrap();
        body["tools"].as_array().unwrap().iter().map(|tool| tool["strict"] == true).collect()
    };
    assert_eq!(strict_with(&[20, 5, 4, 1, 0]), [true, false, true, false, true]);
    assert_eq!(strict_with(&[0; 21])[19..], [true, false]);
}
