//! Questions about one network: search, and Vigil's asset routes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use wire::Refusal;
use wire::graph::{Network, Node};

use crate::Account;

/// How many of the reachable assets a blast radius names, nearest first.
const SAMPLE_SIZE: usize = 25;

#[derive(Clone, Copy)]
pub enum Question {
    Asset,
    Adjacent,
    BlastRadius,
}

/// Vigil names no network, so the asset is sought in the loaded one, then in the rest as listed.
pub fn answer(account: &impl Account, asset: &str, question: Question) -> Result<Value, Refusal> {
    let loaded = account.loaded()?;
    let mut listed = account.networks()?;
    listed.sort_by_key(|summary| Some(&summary.network_id) != loaded.as_ref());
    for summary in listed {
        let Some(network) = account.network(&summary.network_id)? else { continue };
        if let Some(node) = network.nodes.iter().find(|node| node.id == asset) {
            return Ok(describe(&summary.network_id, &network, node, question));
        }
    }
    Err(Refusal::new("not_found", "No network of this account has that asset.", "Use an id from node-list."))
}

fn describe(network_id: &str, network: &Network, node: &Node, question: Question) -> Value {
    match question {
        Question::Asset => json!({
            "asset_id": node.id,
            "asset_name": node.name,
            "kind": node.kind,
            "adjacent_assets": assets(&adjacent(network, &node.id)),
            "blast_radius": reachable(network, &node.id).len(),
            "topology_metadata": { "network_id": network_id },
        }),
        Question::Adjacent => {
            json!({ "asset_id": node.id, "adjacent": assets(&adjacent(network, &node.id)) })
        }
        Question::BlastRadius => {
            let mut reached = reachable(network, &node.id);
            let count = reached.len();
            reached.truncate(SAMPLE_SIZE);
            json!({ "asset_id": node.id, "blast_radius": count, "sample_assets": assets(&reached) })
        }
    }
}

fn assets(nodes: &[(&Node, usize)]) -> Vec<Value> {
    let asset = |&(node, hops): &(&Node, usize)| {
        json!({
            "asset_id": node.id,
            "asset_name": node.name,
            "hop_distance": hops,
        })
    };
    nodes.iter().map(asset).collect()
}

/// The nodes that share an edge with `id`, whichever way it points.
fn adjacent<'a>(network: &'a Network, id: &str) -> Vec<(&'a Node, usize)> {
    let touching = network.edges.iter().filter(|edge| edge.source == id || edge.target == id);
    let ends: BTreeSet<&String> = touching.flat_map(|edge| [&edge.source, &edge.target]).collect();
    network
        .nodes
        .iter()
        .filter(|node| node.id != id && ends.contains(&node.id))
        .map(|node| (node, 1))
        .collect()
}

/// The nodes that edges lead to from `id`, with their distance, nearest first.
pub(crate) fn reachable<'a>(network: &'a Network, id: &str) -> Vec<(&'a Node, usize)> {
    let mut targets: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for edge in &network.edges {
        targets.entry(&edge.source).or_default().push(&edge.target);
    }
    let mut unseen: BTreeMap<&str, &Node> = network.nodes.iter().map(|node| (&*node.id, node)).collect();
    let mut reached: Vec<(&Node, usize)> = unseen.remove(id).map(|node| (node, 0)).into_iter().collect();
    let mut next = 0;
    while let Some(&(node, hops)) = reached.get(next) {
        let onward = targets.get(&*node.id).into_iter().flatten();
        reached.extend(onward.filter_map(|target| unseen.remove(target)).map(|node| (node, hops + 1)));
        next += 1;
    }
    reached.into_iter().skip(1).collect()
}

/// Nodes whose id, name or kind holds `query` in any case: whole matches, then prefixes, then the rest.
pub fn search<'a>(network: &'a Network, query: &str) -> Vec<&'a Node> {
    let query = query.to_lowercase();
    let rank = |node: &Node| {
        let fields = [Some(&node.id), node.name.as_ref(), node.kind.as_ref()];
        let rank_field = |field: &String| {
            let field = field.to_lowercase();
            field.find(&query).map(|at| (field != query, at > 0))
        };
        fields.into_iter().flatten().filter_map(rank_field).min()
    };
    let mut hits: Vec<_> = network.nodes.iter().filter_map(|node| Some((rank(node)?, node))).collect();
    hits.sort_by_key(|(rank, _)| *rank);
    hits.into_iter().map(|(_, node)| node).collect()
}
