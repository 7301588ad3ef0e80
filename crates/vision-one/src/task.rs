//! Response tasks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Host;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: String,
    pub status: TaskStatus,
    /// `isolate`, `restoreIsolate`, or an action that this client never starts.
    pub action: String,
    #[serde(default)]
    pub created_date_time: String,
    #[serde(default)]
    pub last_action_date_time: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub account: String,
    #[serde(default)]
    pub agent_guid: String,
    #[serde(default)]
    pub endpoint_name: String,
    /// `{code, number, message}`, when the task failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum TaskStatus {
    Queued,
    Running,
    PendingApproval,
    Succeeded,
    Failed,
    Canceled,
    Rejected,
    /// A status that this client does not know. Keep polling.
    #[serde(other)]
    Unknown,
}

/// How a request names an endpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Endpoint {
    AgentGuid(String),
    EndpointName(String),
}

impl TaskStatus {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed | Self::Canceled | Self::Rejected)
    }
}

/// By GUID where there is one: two hosts can share a name.
impl From<&Host> for Endpoint {
    fn from(host: &Host) -> Self {
        if host.guid.is_empty() {
            Self::EndpointName(host.name.clone())
        } else {
            Self::AgentGuid(host.guid.clone())
        }
    }
}
