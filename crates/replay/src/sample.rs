//! A small office network that every account has, and an attack on it.

use wire::graph::{Edge, KillChain, Network, Node, Step};

pub const ID: &str = "net-123";

const NODES: [(&str, &str, &str); 12] = [
    ("asset-900", "internet", "external"),
    ("asset-010", "mail-gateway", "mail"),
    ("asset-011", "vpn-gateway", "service"),
    ("asset-001", "finance-laptop", "host"),
    ("asset-002", "sales-laptop", "host"),
    ("asset-003", "admin-laptop", "host"),
    ("asset-042", "file-server", "server"),
    ("asset-043", "intranet", "service"),
    ("asset-044", "jump-host", "server"),
    ("asset-060", "backup-store", "database"),
    ("asset-077", "domain-controller", "server"),
    ("asset-061", "payroll-db", "database"),
];

const EDGES: [(&str, &str); 14] = [
    ("asset-900", "asset-010"),
    ("asset-900", "asset-011"),
    ("asset-010", "asset-001"),
    ("asset-010", "asset-002"),
    ("asset-011", "asset-002"),
    ("asset-011", "asset-003"),
    ("asset-001", "asset-042"),
    ("asset-002", "asset-042"),
    ("asset-002", "asset-043"),
    ("asset-003", "asset-044"),
    ("asset-042", "asset-060"),
    ("asset-042", "asset-077"),
    ("asset-044", "asset-077"),
    ("asset-044", "asset-061"),
];

const STEPS: [(&str, &str, Option<&str>, &str); 5] = [
    ("asset-900", "10:52", None, "A phishing mail is sent"),
    ("asset-010", "10:53", Some("T1566.001"), "Its attachment passes the filter"),
    ("asset-001", "11:00", Some("T1204.002"), "The attachment is opened"),
    ("asset-042", "11:05", Some("T1021.002"), "Lateral movement over an admin share"),
    ("asset-077", "11:12", Some("T1003.001"), "Credentials are read from memory"),
];

pub fn network() -> Network {
    let node = |(id, name, kind): (&str, &str, &str)| Node {
        id: id.into(),
        name: Some(name.into()),
        kind: Some(kind.into()),
    };
    let edge = |(source, target): (&str, &str)| Edge { source: source.into(), target: target.into() };
    Network {
        label: "Sample office network".into(),
        nodes: NODES.map(node).into(),
        edges: EDGES.map(edge).into(),
    }
}

pub fn chain() -> KillChain {
    let step = |(node, time, technique, label): (&str, &str, Option<&str>, &str)| Step {
        node_id: node.into(),
        timestamp: format!("2026-04-28T{time}:00Z"),
        technique: technique.map(Into::into),
        label: Some(label.into()),
        dwell_ms: None,
    };
    KillChain { network: network(), steps: STEPS.map(step).into(), countermoves: Vec::new() }
}
