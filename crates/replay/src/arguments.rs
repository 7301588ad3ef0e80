//! The tools' arguments. The schemas stay open, because Vigil passes extras through.

use schemars::JsonSchema;
use serde::Deserialize;
use wire::Refusal;
use wire::graph::Step;

pub const MAX_STEPS: usize = 500;
const MAX_DWELL_MS: i64 = 600_000;

#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InNetwork {
    /// An id from network-list. By default, the loaded network.
    pub network_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Load {
    /// An id from network-list.
    pub network_id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    /// Part of a node's id, name or kind, in any case.
    #[schemars(length(max = 200))]
    pub query: String,
    /// The most nodes to return. 50 by default.
    #[schemars(range(min = 1, max = 5000))]
    pub limit: Option<usize>,
    /// An id from network-list. By default, the loaded network.
    pub network_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Camera {
    /// Ids from node-list. The first becomes the selected node.
    #[schemars(length(min = 1, max = 500))]
    pub node_ids: Vec<String>,
    /// An id from network-list. By default, the loaded network.
    pub network_id: Option<String>,
}

// This schema is the one Vigil specifies, so our own limits are checked in code instead.
#[derive(Deserialize, JsonSchema)]
pub struct Replay {
    /// An id from network-list. It is loaded first if the viewer shows another.
    #[serde(rename = "networkId")]
    pub network_id: String,
    /// The attacker's moves in order, at most 500.
    #[schemars(length(min = 1))]
    pub steps: Vec<ReplayStep>,
    /// Starts again after the last step. False by default.
    pub r#loop: Option<bool>,
    /// When false, the steps wait for the viewer's Play button. True by default.
    pub auto_play: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ReplayStep {
    /// The node to light: an id from node-list for this network.
    node_id: String,
    /// When it happened, in ISO 8601. Shown as a label.
    timestamp: String,
    /// The ATT&CK technique on the edge into this node, such as T1021.002.
    technique: Option<String>,
    /// A note shown beside the node.
    label: Option<String>,
    /// Milliseconds spent on this step, from 0 to 600000. 2000 by default.
    dwell_ms: Option<i64>,
}

/// A timestamp is only a label: Vigil passes on one that it cannot parse, and the replay still plays.
pub fn steps(given: Vec<ReplayStep>) -> Result<Vec<Step>, Refusal> {
    if given.len() > MAX_STEPS {
        return Err(Refusal::invalid(format!("steps must be at most {MAX_STEPS} items")));
    }
    let check = |(index, step): (usize, ReplayStep)| {
        let ReplayStep { node_id, timestamp, technique, label, dwell_ms } = step;
        let texts = [
            ("timestamp", Some(&timestamp), 64),
            ("technique", technique.as_ref(), 64),
            ("label", label.as_ref(), 300),
        ];
        for (name, text, limit) in texts {
            if text.is_some_and(|text| text.chars().count() > limit) {
                return Err(Refusal::invalid(format!(
                    "steps[{index}].{name} is over {limit} characters long"
                )));
            }
        }
        if dwell_ms.is_some_and(|dwell| !(0..=MAX_DWELL_MS).contains(&dwell)) {
            return Err(Refusal::invalid(format!(
                "steps[{index}].dwell_ms must be from 0 to {MAX_DWELL_MS}"
            )));
        }
        let said = |text: Option<String>| text.filter(|text| !text.is_empty());
        Ok(Step { node_id, timestamp, technique: said(technique), label: said(label), dwell_ms })
    };
    given.into_iter().enumerate().map(check).collect()
}
