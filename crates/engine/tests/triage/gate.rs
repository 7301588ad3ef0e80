use engine::state::{Gate, Status};
use engine::*;
use serde_json::json;
use tenant::Operation;
use triage::TenantKind::Simulated;

use crate::support::*;

const NAME: &str = "cdn.sync-telemetry.example";

#[track_caller]
fn waits_because(bench: &Bench, id: &str, words: &[&str]) {
    let action = bench.action(id);
    assert_eq!(
        (action.gate, action.status, action.reasons.len()),
        (Gate::Human, Status::AwaitingHuman, words.len()),
        "{action:?}"
    );
    assert!(action.reasons.iter().zip(words).all(|(reason, word)| reason.contains(word)), "{action:?}");
}

#[test]
fn an_unattended_block_lists_every_condition_lapses_and_can_be_undone_once() {
    let mut bench = Bench::new(MALWARE);
    assert_eq!(bench.block("ip", SERVER, 0.85)["data"]["status"], "approved");
    bench.settle();
    let action = bench.action("a1");
    assert_eq!((action.gate, action.status, action.reasons.len()), (Gate::Auto, Status::Confirmed, 6));
    let entries = done(bench.platform.newest_entries()).unwrap();
    assert_eq!(vision_one::parse_time(&entries[0].expired_date_time), action.lapses_at);
    assert_eq!(action.lapses_at, Some(bench.run.now + 7 * 86_400_000));

    assert_eq!(code(&bench.call(ANALYST, "undo", json!({ "approvalId": "a1" }))), "unknown_tool");
    bench.call(COMMANDER, "undo", json!({ "approvalId": "a1" }));
    bench.settle();
    assert_eq!(
        (bench.action("a1").undone_by, done(bench.platform.newest_entries()).unwrap().len()),
        (Some(Id(2)), 0)
    );
    assert_eq!(code(&bench.call(COMMANDER, "undo", json!({ "approvalId": "a1" }))), "not_undoable");
    assert_eq!(bench.block("ip", SERVER, 1.0)["data"]["approvalId"], "a1");
    assert_eq!(bench.run.room.jobs().count(), 0);
}

#[test]
fn a_card_says_in_words_what_is_blocked_and_has_the_bare_value_as_its_target() {
    let (mut bench, hash) = (Bench::new(MALWARE), "ab".repeat(20));
    bench.run.patches = Some(Vec::new());
    for (kind, value, title) in [
        ("ip", "8.8.8.8", "Block the IP address"),
        ("domain", NAME, "Block the domain"),
        ("url", "http://far.com/a", "Block the URL"),
        ("fileSha1", &hash, "Block the file"),
        ("senderMailAddress", "billing@far.com", "Block the sender"),
    ] {
        bench.block(kind, value, 0.5);
        let card = &bench.run.room.state().approvals.last_key_value().unwrap().1.card;
        assert_eq!((&*card.title, card.target.as_deref()), (title, Some(value)));
    }
    let feed: Vec<_> = bench.run.patches.take().unwrap().into_iter().flat_map(|patch| patch.feed).collect();
    let refused = feed.iter().find(|line| line.kind == view::FeedKind::Refusal).unwrap();
    assert!(refused.text.contains("“Block the IP address”"), "{refused:?}");
    assert_eq!(refused.quote.as_deref(), Some("8.8.8.8"));
    assert!(bench.run.room.markdown(&feed).contains("| a1: Block the IP address (8.8.8.8) |"));
}

#[test]
fn each_failed_condition_makes_a_block_wait_and_is_named() {
    let mut bench = Bench::new(MALWARE);
    bench.block("ip", SERVER, 0.84);
    waits_because(&bench, "a1", &["below the bar"]);
    bench.block("ip", "45.33.10.9", 0.5);
    waits_because(&bench, "a2", &["below the bar", "No sensor"]);
    bench.spoil(json!([{ "on": "listExceptions", "effect": "unavailable" }]));
    bench.block("domain", NAME, 1.0);
    waits_because(&bench, "a3", &["exception list could not"]);

    let mut bench = Bench::new(MALWARE);
    bench.call(COMMANDER, "propose_ioc_block", block("ip", SERVER, 1.0));
    waits_because(&bench, "a1", &["by hand"]);

    let mut bench = Bench::with(MALWARE, Policy { run_budget: 1, ..policy(Simulated) });
    bench.block("ip", SERVER, 1.0);
    bench.block("domain", NAME, 1.0);
    waits_because(&bench, "a2", &["run's budget"]);
}

#[test]
fn the_days_budget_counts_other_runs_and_renews() {
    let tight = || Policy { day_budget: 1, ..policy(Simulated) };
    let mut first = Bench::with(MALWARE, tight());
    first.block("ip", SERVER, 1.0);
    first.settle();
    first.pass(1_000);
    let mut second = Bench::open(first.platform, MALWARE, tight());
    second.block("domain", NAME, 1.0);
    waits_because(&second, "a1", &["day's budget"]);
    second.pass(86_400_000);
    assert_eq!(second.action("a1").status, Status::Expired);
    assert_eq!(
        Bench::open(second.platform, MALWARE, tight()).block("domain", NAME, 1.0)["data"]["gate"],
        "auto"
    );
}

#[test]
fn asking_again_with_more_confidence_gets_round_neither_a_wait_nor_a_no() {
    let mut bench = Bench::new(MALWARE);
    bench.block("ip", SERVER, 0.5);
    assert_eq!(bench.block("ip", "203[.]0[.]113[.]47", 1.0)["data"]["status"], "awaiting_human");
    bench.call(COMMANDER, "decide", json!({ "approvalId": "a1", "decision": "reject", "reason": "Ours" }));
    let again = bench.block("ip", SERVER, 1.0);
    assert_eq!(
        (&again["data"]["status"], &again["data"]["reason"]),
        (&json!("declined"), &json!({ "untrusted": "Ours" }))
    );
    assert_eq!(bench.run.room.jobs().count(), 0);
}

#[test]
fn protected_values_are_refused_to_a_person_too_and_listed() {
    let mut bench = Bench::new(MALWARE);
    for value in ["8.8.8.8", "192.0.2.10"] {
        assert_eq!(code(&bench.call(COMMANDER, "propose_ioc_block", block("ip", value, 1.0))), "protected");
    }
    assert_eq!((bench.action("a2").gate, bench.action("a2").status), (Gate::Refused, Status::Refused));
    assert_eq!(code(&bench.approve("a1")), "approval_closed");
}

#[test]
fn an_entry_that_someone_else_made_is_never_changed_or_removed() {
    let theirs = |bench: &Bench, value| {
        let indicator = triage::Indicator::parse(triage::ObjectType::Ip, value).unwrap();
        let block = vision_one::NewBlock { indicator, description: "Theirs".into(), days: None };
        done(bench.platform.call(&bench.platform.client.add_block(&block))).unwrap();
    };
    let mut bench = Bench::new(MALWARE);
    theirs(&bench, SERVER);
    assert_eq!(code(&bench.block("ip", SERVER, 1.0)), "already_listed");
    // Listed while the request waited, after it was approved, and after we had blocked it.
    for value in ["45.33.1.2", "45.33.1.3", "45.33.1.4"] {
        bench.block("ip", value, 1.0);
    }
    theirs(&bench, "45.33.1.2");
    assert_eq!(code(&bench.approve("a2")), "already_listed");
    bench.approve("a3");
    theirs(&bench, "45.33.1.3");
    bench.approve("a4");
    bench.settle();
    theirs(&bench, "45.33.1.4");
    bench.call(COMMANDER, "undo", json!({ "approvalId": "a4" }));
    bench.settle();
    let statuses = ["a2", "a3", "a4", "a5"].map(|id| bench.action(id).status);
    assert_eq!(statuses, [Status::Refused, Status::Skipped, Status::Confirmed, Status::Skipped]);
    assert_eq!((bench.writes(Operation::AddBlock), bench.writes(Operation::DeleteBlock)), (4 + 1, 0));
}

#[test]
fn a_request_outlasts_a_shift_and_only_the_commander_spends_it() {
    let mut bench = Bench::new(THEFT);
    bench.isolate();
    waits_because(&bench, "a1", &["always waits"]);
    bench.pass(23 * 3_600_000);
    let colleague = Actor::person(bench.run.join("Day shift").unwrap());
    assert_eq!(
        code(&bench.call(colleague, "decide", json!({ "approvalId": "a1", "decision": "approve" }))),
        "forbidden"
    );
    bench.approve("a1");
    assert_eq!(code(&bench.approve("a1")), "approval_closed");
    bench.settle();
    assert_eq!(Vec::from_iter(bench.tenant().isolated), ["WS-ENG-031"]);

    assert_eq!(
        bench.call(colleague, "undo", json!({ "approvalId": "a1" }))["data"]["status"],
        "awaiting_human"
    );
    bench.approve("a2");
    bench.settle();
    assert!(bench.tenant().isolated.is_empty());
}

#[test]
fn an_agent_cannot_use_up_the_room_that_a_person_needs() {
    let mut bench = Bench::new(MALWARE);
    (0..limits::AGENT_ORDERS).for_each(|n| drop(bench.block("ip", &format!("10.0.0.{n}"), 1.0)));
    assert_eq!(code(&bench.block("ip", SERVER, 1.0)), "board_full");
    assert_eq!(bench.call(COMMANDER, "propose_ioc_block", block("ip", SERVER, 1.0))["ok"], true);
}

#[test]
fn the_five_tools_are_flat_closed_described_and_within_budget() {
    let tools = calls::tools(Mode::Triage);
    let names: Vec<_> = tools.iter().map(|tool| &*tool.name).collect();
    assert_eq!(
        names,
        ["get_alert", "check_block_list", "propose_ioc_block", "propose_isolation", "submit_verdict"]
    );
    for tool in &tools {
        let text = json!(tool.input_schema).to_string();
        assert!(["$ref", "oneOf", "anyOf", "null"].iter().all(|word| !text.contains(word)), "{text}");
        assert_eq!(tool.input_schema["additionalProperties"], false);
        for property in tool.input_schema["properties"].as_object().unwrap().values() {
            assert!(property["description"].is_string() && property["type"].is_string(), "{property}");
        }
    }
    let mut bench = Bench::new(MALWARE);
    assert_eq!(code(&bench.block("ip", SERVER, 90.0)), "invalid_input");
    let longest = bench.block("url", &format!("http://far.com/?{}", "\\".repeat(2_000)), 1.0);
    assert!(longest["ok"] == true && longest.to_string().len() <= triage::RESULT_BUDGET);
}
