use std::assert_matches;
use std::cell::RefCell;
use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::network::Upload;

#[derive(Default)]
struct Memory {
    viewers: usize,
    loaded: RefCell<Option<String>>,
    pushed: RefCell<Vec<ToViewer>>,
}

impl Account for Memory {
    fn networks(&self) -> Result<Vec<Summary>, Refusal> {
        Ok(vec![Summary::of(sample::ID, &sample::network(), true)])
    }
    fn network(&self, id: &str) -> Result<Option<Network>, Refusal> {
        Ok((id == sample::ID).then(sample::network))
    }
    fn loaded(&self) -> Result<Option<String>, Refusal> {
        Ok(self.loaded.borrow().clone())
    }
    fn set_loaded(&self, id: &str) -> Result<(), Refusal> {
        self.loaded.replace(Some(id.into()));
        Ok(())
    }
    fn open_viewers(&self) -> usize {
        self.viewers
    }
    fn push(&self, frame: &ToViewer) {
        self.pushed.borrow_mut().push(frame.clone());
    }
    fn login_token(&self) -> Result<String, Refusal> {
        Ok("token".into())
    }
    fn origin(&self) -> &str {
        "https://countersign.example"
    }
}

fn play(account: &Memory, network: &str, steps: Value) -> (bool, String) {
    let input = json!({ "networkId": network, "steps": steps });
    let result = json!(tools::call(account, "ui-killchain-replay", input).unwrap());
    (result["isError"] == true, result["content"][0]["text"].as_str().unwrap().to_owned())
}

fn upload(value: Value) -> Result<Network, Refusal> {
    wire::tool::decode::<Upload>(value)?.into_network("lab")
}

#[test]
fn a_replay_loads_its_network_only_when_needed() {
    let account = Memory { viewers: 1, ..Memory::default() };
    for _ in 0..2 {
        let played = play(&account, "net-123", json!(sample::chain().steps));
        assert_eq!(played, (false, "Replay queued: 5 steps, network net-123".into()));
    }
    let replay = ToViewer::Replay { steps: sample::chain().steps, r#loop: false, auto_play: true };
    let pushed = account.pushed.take();
    assert_matches!(pushed[0], ToViewer::Load { loaded: Some(_) });
    assert_eq!(pushed[1..], [replay.clone(), replay]);
}

#[test]
fn a_refused_replay_names_its_cause_and_changes_nothing() {
    let account = Memory::default();
    let step = |node: &str| json!({ "node_id": node, "timestamp": "yesterday" });
    let cases = [
        ("net-9", json!([step("asset-001")]), "Unknown network \"net-9\""),
        ("net-123", json!([step("asset-001"), step("ghost")]), "Unknown node in network net-123: \"ghost\""),
        ("net-123", json!([step("asset-001")]), "No viewer is open"),
        ("net-123", json!([]), "steps must be at least 1"),
        ("net-123", json!(vec![step("asset-001"); 501]), "steps must be at most 500"),
        ("net-123", json!([{ "node_id": "asset-001" }]), "timestamp"),
        (
            "net-123",
            json!([{ "node_id": "asset-001", "timestamp": "", "dwell_ms": -1 }]),
            "steps[0].dwell_ms",
        ),
        ("UnSupported -32601", json!([step("asset-001")]), "U·nSupported -·32601"),
    ];
    for (network, steps, cause) in cases {
        let (is_error, text) = play(&account, network, steps);
        assert!(is_error && text.contains(cause), "{text}");
    }
    assert!(account.pushed.take().is_empty() && account.loaded.take().is_none());
}

#[test]
fn every_listed_tool_can_be_called() {
    for tool in tools::list() {
        assert!(tools::call(&Memory::default(), &tool.name, json!({})).is_some(), "{}", tool.name);
    }
}

#[test]
fn uploads_may_be_node_link_exports() {
    let export = json!({
        "directed": true,
        "nodes": [{ "id": 1, "label": " web\u{202e} ", "x": 4 }, { "id": "db" }],
        "links": [{ "source": 1, "target": "db", "weight": 2 }],
    });
    let expected = json!({
        "label": "lab",
        "nodes": [{ "id": "1", "name": "web" }, { "id": "db" }],
        "edges": [{ "source": "1", "target": "db" }],
    });
    assert_eq!(json!(upload(export).unwrap()), expected);
    assert_eq!(upload(json!(sample::network())).unwrap(), sample::network());
}

#[test]
fn a_bad_upload_names_the_place() {
    let many: Vec<Value> = (0..=network::MAX_NODES).map(|id| json!({ "id": id })).collect();
    let cases = [
        (json!({ "nodes": [] }), "1 to 5000 nodes"),
        (json!({ "nodes": many }), "has 5001"),
        (json!({ "nodes": [{ "id": "a" }, { "id": "a\u{200b}" }] }), "nodes[1] repeats"),
        (json!({ "nodes": [{ "id": " " }] }), "nodes[0].id is empty"),
        (json!({ "nodes": [{ "id": true }] }), "nodes[0].id"),
        (json!({ "nodes": [{ "id": "a", "name": "n".repeat(129) }] }), "nodes[0].name is over"),
        (json!({ "nodes": [{ "id": "a" }], "edges": [{ "source": "a", "target": "b" }] }), "edges[0].target"),
    ];
    for (value, place) in cases {
        let message = upload(value).unwrap_err().message;
        assert!(message.contains(place), "{message}");
    }
}

#[test]
fn search_puts_whole_matches_before_prefixes_before_the_rest() {
    let network = upload(
        json!({ "nodes": [{ "id": "my-db" }, { "id": "db-2" }, { "id": "x", "name": "DB" }, { "id": "y" }] }),
    );
    let network = network.unwrap();
    let ids: Vec<&str> = topology::search(&network, "Db").iter().map(|node| &*node.id).collect();
    assert_eq!(ids, ["x", "db-2", "my-db"]);
}

#[test]
fn the_blast_radius_is_the_closure_of_the_edges() {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(5);
    for _ in 0..200 {
        let size = random.random_range(1..12);
        let nodes: Vec<Value> = (0..size).map(|id| json!({ "id": id })).collect();
        let edges: Vec<Value> = (0..random.random_range(0..20))
            .map(
                |_| json!({ "source": random.random_range(0..size), "target": random.random_range(0..size) }),
            )
            .collect();
        let network = upload(json!({ "nodes": nodes, "edges": edges })).unwrap();
        let reached = topology::reachable(&network, "0");
        let mut within = BTreeSet::from(["0"]);
        for hops in 1..=size {
            let leaving = network.edges.iter().filter(|edge| within.contains(&*edge.source));
            let onward: Vec<&str> = leaving.map(|edge| &*edge.target).collect();
            within.extend(onward);
            let found = reached.iter().filter(|(_, distance)| *distance <= hops).map(|(node, _)| &*node.id);
            assert_eq!(found.chain(["0"]).collect::<BTreeSet<_>>(), within);
        }
        assert_eq!(reached.len() + 1, within.len());
    }
}
