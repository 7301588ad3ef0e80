//! What passes over a viewer's socket.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wire::graph::{Network, Step};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub network_id: String,
    pub label: String,
    pub node_count: usize,
    pub edge_count: usize,
    pub built_in: bool,
}

impl Summary {
    pub fn of(id: &str, network: &Network, built_in: bool) -> Self {
        Self {
            network_id: id.to_owned(),
            label: network.label.clone(),
            node_count: network.nodes.len(),
            edge_count: network.edges.len(),
            built_in,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Loaded {
    pub network_id: String,
    pub network: Network,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ToViewer {
    /// Answers `hello`. It carries a load that arrived before the socket did.
    Ready {
        networks: Vec<Summary>,
        loaded: Option<Loaded>,
    },
    Networks {
        networks: Vec<Summary>,
    },
    /// Null when the loaded network was deleted.
    Load {
        loaded: Option<Loaded>,
    },
    /// The steps are on the network last loaded.
    Replay {
        steps: Vec<Step>,
        r#loop: bool,
        auto_play: bool,
    },
    Camera {
        node_ids: Vec<String>,
    },
    /// Opens the details of the selected node.
    Details,
    /// Another of the account's viewers played a replay to its end.
    Finished {
        network_id: String,
        steps: u32,
    },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FromViewer {
    /// The first frame. Nothing is sent to a socket before it.
    Hello {
        token: String,
    },
    Load {
        network_id: String,
    },
    Finished {
        network_id: String,
        steps: u32,
    },
}
