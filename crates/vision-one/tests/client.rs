//! What the simulator never sends. The rest of the client is tested against it, in `crates/tenant`.
#![cfg(test)]

use std::assert_matches;

use vision_one::{AlertQuery, Client, Endpoint, Error, Indicator, Item, ObjectType, Response};

fn client() -> Client {
    Client::new("https://api.xdr.example/v3.0/", "s3cret-token").unwrap()
}

fn reply(status: u16, body: &str) -> Response {
    Response { status, headers: Vec::new(), body: body.into() }
}

#[test]
fn the_token_goes_only_to_the_configured_origin_and_never_in_the_clear() {
    for base in ["http://api.xdr.example", "https://user@api.xdr.example", "https://api.xdr.example/x", "api"]
    {
        assert!(Client::new(base, "t").is_err(), "{base}");
    }
    assert!(Client::new("http://127.0.0.1:8080", "t").is_ok());
    assert!(Client::new("https://api.xdr.example", "a\r\nX: y").is_err());

    let follow = |link| client().next_page(client().list_alerts(&AlertQuery::default()), link);
    assert!(follow("https://api.xdr.example/v3.0/workbench/alerts?skipToken=a").is_ok());
    for link in [
        "https://other.example/v3.0/workbench/alerts",
        "https://api.xdr.example@other.example/v3.0/workbench/alerts",
        "http://api.xdr.example/v3.0/workbench/alerts",
        "https://api.xdr.example/v3.0/iam/apiKeys",
    ] {
        assert!(follow(link).is_err(), "{link}");
    }
}

#[test]
fn the_token_is_in_no_error_and_no_debug_output() {
    let call = client().check_connectivity();
    let error = call.decode(&reply(403, "denied for Bearer s3cret-token")).unwrap_err();
    assert_eq!(error.to_string(), "Vision One refused (403 ): denied for Bearer [token]");
    assert!(!format!("{call:?}").contains("s3cret"));
}

#[test]
fn values_stay_text_in_paths_and_filters() {
    let url = |id| client().get_alert(id).request.url;
    assert_eq!(url("../x?y"), "https://api.xdr.example/v3.0/workbench/alerts/..%2Fx%3Fy");
    assert_eq!(url(".."), "https://api.xdr.example/v3.0/workbench/alerts/-");
    let quoted = Indicator::parse(ObjectType::SenderMailAddress, "o'or'1@bad.example").unwrap();
    assert_eq!(
        client().find_block(&quoted).request.header("tmv1-filter"),
        Some("type eq 'senderMailAddress'")
    );
}

#[test]
fn only_a_clear_answer_counts_as_done_or_not_done() {
    let decode =
        |status, body| client().isolate(&Endpoint::EndpointName("a".into()), "").decode(&reply(status, body));
    let accepted = r#"[{"status":202,"headers":[
        {"name":"Operation-Location","value":"https://h/v3.0/xdr/response/tasks/RM-1"}]}]"#;
    assert_eq!(decode(207, accepted), Ok(Item::Task { id: "RM-1".into(), duplicate: false }));
    assert_eq!(decode(429, ""), Err(Error::RateLimited { retry_after_seconds: 60 }));
    assert_matches!(decode(207, r#"[{"status":403}]"#), Err(Error::Rejected { status: 403, .. }));
    for (status, body) in [
        (207, "[]"),
        (207, r#"[{"status":202}]"#),
        (207, r#"[{"status":500}]"#),
        (207, "[{"),
        (200, "<html>"),
        (302, ""),
        (408, ""),
    ] {
        assert_matches!(decode(status, body), Err(Error::Uncertain { .. }), "{status} {body}");
    }
}
