//! The client and the simulator, against each other.
#![cfg(test)]

use std::assert_matches;

use serde_json::{Value, json};
use tenant::{Credentials, Operation, REQUESTS_PER_MINUTE, Tenant};
use vision_one::*;

const ALERT: &str = include_str!("../../../scenarios/alerts/WB-2026-0601-0002.json");
const DETECTIONS: &str = include_str!("../../../scenarios/alerts/detections/WB-2026-0601-0002.json");
const OTHERS: &str = include_str!("../../../scenarios/alerts/detections/WB-2026-0601-0006.json");
const ID: &str = "WB-2026-0601-0002";

struct Platform {
    tenant: Tenant,
    client: Client,
    now: i64,
}

impl Platform {
    fn new() -> Self {
        let token = |secret| format!("t{}.{secret}", "0".repeat(20));
        let now = parse_time("2026-06-01T12:00:00Z").unwrap();
        let mut tenant = Tenant::default();
        tenant.grant(&Credentials {
            tenant_id: String::new(),
            read_token: token("r"),
            write_token: token("w"),
        });
        let exceptions = r#"[{"domain":"*.partner.example"}]"#;
        for seed in [
            format!(r#"{{"alerts":[{ALERT}],"detections":{DETECTIONS},"exceptions":{exceptions}}}"#),
            format!(r#"{{"detections":{OTHERS}}}"#),
        ] {
            tenant.load(serde_json::from_str(&seed).unwrap(), now).unwrap();
        }
        Self { tenant, client: Client::new("https://tenant.example", &token("w")).unwrap(), now }
    }

    /// Stores and loads the tenant around each request, as its Durable Object does.
    fn send<T>(&mut self, make: impl FnOnce(&Client) -> Call<T>) -> Result<T, Error> {
        let call = make(&self.client);
        self.tenant = serde_json::from_value(json!(self.tenant)).unwrap();
        call.decode(&self.tenant.handle(&call.request, self.now).response)
    }

    fn spoil(&mut self, faults: Value) {
        self.tenant.queue(serde_json::from_value(faults).unwrap()).unwrap();
    }

    fn block(&mut self, domain: &str) -> Result<Item, Error> {
        let indicator = Indicator::parse(ObjectType::Domain, domain).unwrap();
        self.send(|client| client.add_block(&NewBlock { indicator, description: "a1".into(), days: Some(7) }))
    }

    fn blocks(&mut self) -> Vec<SuspiciousObject> {
        self.send(Client::list_blocks).unwrap().items
    }

    fn isolate(&mut self) -> (String, bool) {
        match self.send(|client| client.isolate(&Endpoint::EndpointName("fs-02".into()), "a2")).unwrap() {
            Item::Task { id, duplicate } => (id, duplicate),
            Item::Done => panic!("isolation is a task"),
        }
    }

    fn status(&mut self, id: &str) -> TaskStatus {
        self.send(|client| client.get_task(id)).unwrap().status
    }
}

#[test]
fn an_alert_brings_the_detections_of_its_own_hosts() {
    let mut platform = Platform::new();
    let alert = platform.send(|client| client.get_alert(ID)).unwrap().value;
    let mut found = platform.send(|client| client.list_detections(&alert).unwrap()).unwrap().items;
    found.reverse();
    assert_eq!(found, serde_json::from_str::<Vec<Detection>>(DETECTIONS).unwrap());
}

#[test]
fn paging_keeps_the_filter_and_gives_each_alert_once() {
    let mut platform = Platform::new();
    let alert: Alert = serde_json::from_str(ALERT).unwrap();
    let copy = |n| Alert {
        id: format!("WB-{n:02}"),
        severity: if n < 23 { Severity::Low } else { Severity::High },
        ..alert.clone()
    };
    platform
        .tenant
        .load(tenant::Seed { alerts: (0..30).map(copy).collect(), ..Default::default() }, 0)
        .unwrap();
    let query = AlertQuery {
        statuses: vec![Status::Open, Status::InProgress],
        severities: vec![Severity::Low],
        ..Default::default()
    };
    let mut call = Some(platform.client.list_alerts(&query));
    let mut ids = Vec::new();
    while let Some(current) = call {
        let page = platform.send(|_| current.clone()).unwrap();
        ids.extend(page.items.into_iter().map(|alert| alert.id));
        call = page.next_link.map(|link| platform.client.next_page(current, &link).unwrap());
    }
    assert_eq!(ids, (0..23).map(|n| format!("WB-{n:02}")).collect::<Vec<_>>());
    platform.now += 24 * 3_600_000;
    assert_eq!(platform.send(|client| client.list_alerts(&query)).unwrap().total_count, Some(0));
}

#[test]
fn filters_follow_precedence_and_bad_ones_are_refused() {
    let mut platform = Platform::new();
    let mut count = |filter: &str| {
        let mut call = platform.client.list_alerts(&AlertQuery::default());
        call.request.headers.push(("TMV1-Filter".into(), filter.into()));
        platform.send(|_| call).map(|page| page.items.len()).ok()
    };
    assert_eq!(count("status eq 'Open' or id eq 'x' AND id eq 'y'"), Some(1));
    assert_eq!(count("(status eq 'Open' or id eq 'x') and id eq 'y'"), Some(0));
    assert_eq!(count("not contains(model,'Dumping Followed')"), Some(0));
    for bad in ["", "id eq x", "id eq 'x", "colour eq 'x'", "id eq 'x' id", &"(".repeat(4_000)] {
        assert_eq!(count(bad), None, "{bad}");
    }
}

#[test]
fn a_stale_etag_changes_nothing_and_a_repeated_note_is_kept_twice() {
    let mut platform = Platform::new();
    let etag = platform.send(|client| client.get_alert(ID)).unwrap().etag.unwrap();
    let mut set = |status| {
        platform.send(|client| {
            client.update_alert(ID, &etag, &AlertUpdate { status: Some(status), ..Default::default() })
        })
    };
    assert_eq!(set(Status::InProgress), Ok(()));
    assert_matches!(set(Status::Closed), Err(Error::Rejected { status: 412, .. }));
    assert_eq!(platform.send(|client| client.get_alert(ID)).unwrap().value.status, Status::InProgress);

    for id in ["1", "2"] {
        assert_eq!(platform.send(|client| client.add_note(ID, "same")), Ok(Some(id.into())));
    }
    assert_eq!(platform.send(|client| client.list_notes(ID)).unwrap().items.len(), 2);
}

#[test]
fn a_block_is_found_marked_if_excepted_deleted_and_expired() {
    let mut platform = Platform::new();
    for domain in ["bad.example", "BAD.example.", "edi.partner.example"] {
        assert_eq!(platform.block(domain), Ok(Item::Done));
    }
    assert_eq!(
        platform.blocks().iter().map(|block| block.in_exception_list).collect::<Vec<_>>(),
        [false, true]
    );
    let bad = Indicator::parse(ObjectType::Domain, "bad.example").unwrap();
    let found = platform.send(|client| client.find_block(&bad)).unwrap().items;
    let [block] = &found[..] else { panic!("{found:?}") };
    assert!(block.object.is(&bad) && block.description == "a1" && block.scan_action == "block");
    assert_eq!(platform.send(|client| client.delete_block(&bad)), Ok(Item::Done));
    assert_matches!(
        platform.send(|client| client.delete_block(&bad)),
        Err(Error::Rejected { status: 404, .. })
    );
    platform.now += 7 * 86_400_000 - 1_000;
    assert_eq!(platform.blocks().len(), 1);
    platform.now += 1_000;
    assert_eq!(platform.blocks(), []);
}

#[test]
fn a_lost_write_and_a_lost_reply_differ_only_when_read_back() {
    let mut platform = Platform::new();
    platform.spoil(json!([
        { "on": "addBlock", "effect": "rateLimit", "retryAfter": 3 },
        { "on": "addBlock", "effect": "failItem", "status": 400 },
        { "on": "addBlock", "effect": "unavailable" },
        { "on": "addBlock", "effect": "replyLost" },
    ]));
    assert_eq!(platform.block("a.example"), Err(Error::RateLimited { retry_after_seconds: 3 }));
    assert_matches!(platform.block("a.example"), Err(Error::Rejected { status: 400, .. }));
    for kept in [0, 1] {
        assert_matches!(platform.block("a.example"), Err(Error::Uncertain { .. }));
        assert_eq!(platform.blocks().len(), kept);
    }
    assert_eq!(platform.tenant.report(0).writes[&Operation::AddBlock], 2);
    let useless = json!([{ "on": "addNote", "effect": "duplicateTask" }]);
    assert!(platform.tenant.queue(serde_json::from_value(useless).unwrap()).is_err());
}

#[test]
fn a_task_is_followed_to_its_end() {
    let mut platform = Platform::new();
    platform.spoil(json!([{
        "on": "isolate", "effect": "task", "status": "pendingApproval", "ms": 5_000, "outcome": "rejected",
    }]));
    let (first, _) = platform.isolate();
    assert_eq!(platform.isolate(), (first.clone(), true));
    assert_eq!(platform.status(&first), TaskStatus::PendingApproval);
    platform.now += 5_000;
    assert_eq!(platform.status(&first), TaskStatus::Rejected);
    assert!(platform.tenant.report(platform.now).isolated.is_empty());

    platform.spoil(json!([{ "on": "isolate", "effect": "duplicateTask" }]));
    let (second, duplicate) = platform.isolate();
    assert!(duplicate && second != first);
    platform.now += 1_000;
    assert_eq!(platform.status(&second), TaskStatus::Succeeded);
    assert!(platform.tenant.report(platform.now).isolated.contains("FS-02"));

    platform.send(|client| client.restore(&Endpoint::EndpointName("FS-02".into()), "a3")).unwrap();
    let since = platform.now;
    let tasks = platform.send(|client| client.list_tasks(since)).unwrap().items;
    assert_matches!(&tasks[..], [task] if task.description == "a3" && task.action == "restoreIsolate");
    assert!(platform.tenant.report(since + 1_000).isolated.is_empty());
}

#[test]
fn the_quota_lifts_after_the_wait_it_names() {
    let mut platform = Platform::new();
    let request = platform.client.check_connectivity().request;
    for _ in 0..REQUESTS_PER_MINUTE {
        assert_eq!(platform.tenant.handle(&request, platform.now).response.status, 200);
    }
    platform.now += 20_500;
    assert_eq!(
        platform.send(Client::check_connectivity),
        Err(Error::RateLimited { retry_after_seconds: 40 })
    );
    platform.now += 40_000;
    assert_eq!(platform.send(Client::check_connectivity), Ok(()));
}
