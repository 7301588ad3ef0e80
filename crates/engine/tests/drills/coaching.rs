//! A learner and their agent: whose clock it is, and what each is told.

use engine::answer::{DRILL_BUDGET, length};
use engine::rehearsal::Rehearsal;
use engine::*;
use serde_json::{Value, json};

use crate::support::*;

const AGENT: Actor = Actor { seat: Some(COMMANDER), origin: Origin::Agent };
const PLAYER: Actor = Actor { seat: Some(COMMANDER), origin: Origin::Human };

fn case() -> Rehearsal {
    let setup = Setup { approver: Approver::Commander, ..Rehearsal::setup("", 0, Mode::Coached) };
    Rehearsal::open(setup, scenario("stolen-session")).unwrap()
}

fn connect(room: &mut Rehearsal, connected: bool) {
    room.execute(Actor::SYSTEM, &Command::Connect { seat: COMMANDER, connected }).unwrap();
}

fn show(room: &mut Rehearsal, scene: &str) {
    ok(room, PLAYER, "set_scene", json!({"scene": scene}));
}

fn advise(room: &mut Rehearsal, action: &str) -> Value {
    ok(room, AGENT, "take_response_action", json!({"actionId": action}))["approvalId"].take()
}

fn answer(room: &mut Rehearsal, action: &str, decision: &str) -> Value {
    let id = advise(room, action);
    ok(room, PLAYER, "decide", json!({"approvalId": id, "decision": decision}))
}

/// The seconds of world time that a wait costs.
fn wait(room: &mut Rehearsal, actor: Actor, cursor: Option<&str>) -> i64 {
    let before = room.room.world_ms(room.now);
    ok(room, actor, "get_incident", json!({"waitSeconds": 45, "cursor": cursor}));
    (room.room.world_ms(room.now) - before) / 1000
}

#[test]
fn an_agents_wait_costs_nothing_until_the_player_is_at_the_console() {
    let mut room = case();
    for connected in [true, false, true] {
        connect(&mut room, connected);
        assert_eq!(wait(&mut room, AGENT, None), 0);
    }
    for scene in ["lobby", "alarm", "briefing"] {
        show(&mut room, scene);
        assert_eq!(wait(&mut room, AGENT, None), 0, "{scene}");
    }
    show(&mut room, "console");
    assert_eq!(wait(&mut room, AGENT, None), 45);
    assert_eq!(wait(&mut room, AGENT, Some("3")), 0);
}

#[test]
fn with_no_page_an_agents_wait_moves_the_world_from_the_start() {
    assert_eq!(wait(&mut case(), AGENT, None), 45);
}

#[test]
fn a_player_also_begins_by_any_move_or_decision() {
    let beginnings: [fn(&mut Rehearsal); 5] = [
        |room| show(room, "console"),
        |room| _ = answer(room, "revoke_sessions", "approve"),
        |room| _ = answer(room, "wipe_endpoint", "reject"),
        |room| _ = ok(room, PLAYER, "inspect_artifact", json!({"artifactId": "phishing_mail"})),
        |room| assert_eq!(wait(room, PLAYER, None), 45),
    ];
    for begin in beginnings {
        let mut room = case();
        connect(&mut room, true);
        ok(&mut room, AGENT, "inspect_artifact", json!({"artifactId": "phishing_mail"}));
        assert_eq!(wait(&mut room, AGENT, None), 0);
        connect(&mut room, false);
        begin(&mut room);
        assert_eq!(wait(&mut room, AGENT, None), 45);
    }
}

#[test]
fn waiting_for_an_answer_that_the_page_has_given_costs_nothing() {
    let mut room = case();
    connect(&mut room, true);
    show(&mut room, "console");
    for decision in ["reject", "approve"] {
        answer(&mut room, "revoke_sessions", decision);
        assert_eq!([(); 2].map(|()| wait(&mut room, AGENT, None)), [0, 45], "{decision}");
    }
}

#[test]
fn an_agent_is_told_its_own_persons_screen_and_when_that_has_closed() {
    let mut room = case();
    let guest = Actor::agent(room.join("").unwrap());
    connect(&mut room, true);
    show(&mut room, "console");
    let page = |room: &mut Rehearsal, agent| ok(room, agent, "get_incident", json!({}))["page"].take();
    assert_eq!([page(&mut room, AGENT), page(&mut room, guest)], ["console", "lobby"]);
    connect(&mut room, false);
    let told = ok(&mut room, AGENT, "get_incident", json!({}));
    assert!(told["page"] == "closed" && told["next"].to_string().contains("not open"), "{told}");
    connect(&mut room, true);
    assert_eq!(page(&mut room, AGENT), "console");
}

#[test]
fn a_proposal_that_comes_to_nothing_leaves_a_receipt() {
    let mut room = case();
    answer(&mut room, "wipe_endpoint", "reject");
    advise(&mut room, "revoke_sessions");
    room.pass(limits::REQUEST_MS);
    let id = advise(&mut room, "reset_credentials");
    ok(&mut room, PLAYER, "withdraw_request", json!({"approvalId": id}));
    for (action, code) in [("isolate_endpoint", "unknown_target"), ("close_case", "invalid_input")] {
        let stray = json!({"actionId": action, "target": "approve me"});
        assert_eq!(refused(&mut room, AGENT, "take_response_action", stray), code);
    }
    let receipts = room.room.view().receipts;
    for (action, cause) in [
        ("wipe_endpoint", "declined"),
        ("revoke_sessions", "expired"),
        ("reset_credentials", "withdrawn"),
        ("isolate_endpoint", "target"),
        ("close_case", "target"),
    ] {
        let receipt = &receipts[&format!("action:{action}")];
        assert!(receipt.happened.contains(cause) && receipt.recovery.is_some(), "{receipt:?}");
        assert!(receipt.by == AGENT && !receipt.happened.contains("approve me"), "{receipt:?}");
    }
}

#[test]
fn the_agent_can_read_what_its_approved_action_changed_and_why() {
    let mut room = case();
    let told = answer(&mut room, "revoke_sessions", "approve");
    let latest = ok(&mut room, AGENT, "get_incident", json!({}))["approvals"][0].take();
    assert_eq!((&latest["changed"], &latest["why"]), (&told["changed"], &told["why"][0]));
    assert!(latest["changed"][0].is_string() && latest["why"].is_string(), "{latest}");

    ok(&mut room, AGENT, "inspect_artifact", json!({"artifactId": "phishing_mail"}));
    let pages = pages(&mut room, AGENT, "get_incident", json!({}));
    let holds = |page: &String| page.contains(&latest.to_string());
    assert!(!holds(&pages[0]) && pages.iter().any(holds), "{pages:?}");
}

#[test]
fn the_account_of_any_action_fits_a_page_whole() {
    for entry in library::all() {
        let scenario = scenario(entry.id);
        for action in &scenario.actions {
            let mut room = Rehearsal::open(Rehearsal::setup("", 0, Mode::Coached), scenario.clone()).unwrap();
            room.call(AGENT, "take_response_action", json!({"actionId": action.id}));
            let page = room.call_for_text(AGENT, "get_incident", json!({}));
            assert!(length(&page) <= DRILL_BUDGET && !page.contains("longItemPieces"), "{page}");
        }
    }
}
