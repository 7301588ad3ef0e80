//! Checks an uploaded network. Other keys are ignored, so most node-link exports load as they are.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use wire::graph::{Edge, Network, Node};
use wire::{Refusal, clip, plain};

pub const MAX_UPLOAD_BYTES: usize = 4 * 1024 * 1024;
/// A network is one SQLite row, which holds 2 MB.
const MAX_STORED_BYTES: usize = 1_500_000;
pub const MAX_NETWORKS: usize = 20;
pub const MAX_NODES: usize = 5_000;
pub const MAX_EDGES: usize = 20_000;
pub const MAX_NETWORK_ID: usize = 64;
/// For a node's id, name and kind, and a network's label.
pub const MAX_TEXT: usize = 128;

#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "an object with nodes and edges")]
pub struct Upload {
    label: Option<String>,
    nodes: Vec<UploadedNode>,
    #[serde(default, alias = "links")]
    edges: Vec<UploadedEdge>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "an object with an id")]
struct UploadedNode {
    id: Id,
    name: Option<String>,
    label: Option<String>,
    kind: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "an object with a source and a target")]
struct UploadedEdge {
    source: Id,
    target: Id,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an id must be a string or an integer")]
enum Id {
    Text(String),
    Number(i64),
}

impl Id {
    /// Tool arguments are reduced to plain text, so ids are too, or they could never be named.
    fn text(&self) -> String {
        match self {
            Self::Text(text) => plain(text),
            Self::Number(number) => number.to_string(),
        }
    }
}

pub fn check_id(id: &str) -> Result<(), Refusal> {
    let allowed = |c: char| c.is_alphanumeric() || "-_.:".contains(c);
    if (1..=MAX_NETWORK_ID).contains(&id.chars().count()) && id.chars().all(allowed) && plain(id) == id {
        return Ok(());
    }
    Err(Refusal::invalid(format!("A network id is 1 to {MAX_NETWORK_ID} of letters, digits and - _ . :")))
}

impl Upload {
    pub fn into_network(self, id: &str) -> Result<Network, Refusal> {
        if !(1..=MAX_NODES).contains(&self.nodes.len()) || self.edges.len() > MAX_EDGES {
            return Err(Refusal::invalid(format!(
                "A network has 1 to {MAX_NODES} nodes and at most {MAX_EDGES} edges; this one has {} and {}",
                self.nodes.len(),
                self.edges.len()
            )));
        }
        let mut ids = BTreeSet::new();
        let mut nodes = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.into_iter().enumerate() {
            let field = |name: &str, value| short_text(value, || format!("nodes[{index}].{name}"));
            let id = field("id", Some(node.id.text()))?
                .ok_or_else(|| Refusal::invalid(format!("nodes[{index}].id is empty")))?;
            if !ids.insert(id.clone()) {
                return Err(Refusal::invalid(format!("nodes[{index}] repeats the id \"{id}\"")));
            }
            let (name, kind) = (field("name", node.name.or(node.label))?, field("kind", node.kind)?);
            nodes.push(Node { id, name, kind });
        }
        let edges = self.edges.iter().enumerate().map(|(index, edge)| {
            let end = |name: &str, id: String| match ids.contains(&id) {
                true => Ok(id),
                false => Err(Refusal::invalid(format!(
                    "edges[{index}].{name} is \"{}\", which is not among the nodes",
                    clip(&id, MAX_TEXT)
                ))),
            };
            Ok(Edge {
                source: end("source", edge.source.text())?,
                target: end("target", edge.target.text())?,
            })
        });
        let edges = edges.collect::<Result<_, Refusal>>()?;
        let label = short_text(self.label, || "label".into())?.unwrap_or_else(|| id.to_owned());
        Ok(Network { label, nodes, edges })
    }
}

/// The JSON that is stored.
pub fn encode(network: &Network) -> Result<String, Refusal> {
    let text = serde_json::to_string(network).map_err(Refusal::invalid)?;
    if text.len() > MAX_STORED_BYTES {
        let message =
            format!("As compact JSON the network is over {MAX_STORED_BYTES} bytes. Nothing changed.");
        return Err(Refusal::new("too_large", message, "Shorten its ids or split it."));
    }
    Ok(text)
}

fn short_text(text: Option<String>, field: impl Fn() -> String) -> Result<Option<String>, Refusal> {
    match text.as_deref().map(plain).filter(|text| !text.is_empty()) {
        Some(text) if text.chars().count() > MAX_TEXT => {
            Err(Refusal::invalid(format!("{} is over {MAX_TEXT} characters long", field())))
        }
        text => Ok(text),
    }
}
