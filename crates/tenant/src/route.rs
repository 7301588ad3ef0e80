use serde::{Deserialize, Serialize};
use vision_one::Method;

/// A route of the API. Faults and write counts are keyed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    Connectivity,
    ListAlerts,
    GetAlert,
    ListNotes,
    GetNote,
    ListDetections,
    ListBlocks,
    ListExceptions,
    GetTask,
    ListTasks,
    // Everything from here on is a write.
    UpdateAlert,
    AddNote,
    UpdateNote,
    DeleteNotes,
    AddBlock,
    DeleteBlock,
    AddException,
    DeleteException,
    Isolate,
    Restore,
}

impl Operation {
    pub fn is_write(self) -> bool {
        self >= Self::UpdateAlert
    }
}

/// The operation, the alert or task that the path names, and the note.
pub fn find(method: Method, path: &str) -> Option<(Operation, String, Option<u64>)> {
    use Method::{Get, Patch, Post};
    let segments: Vec<&str> = path.strip_prefix("/v3.0/")?.split('/').collect();
    let operation = match (method, segments.as_slice()) {
        (Get, ["healthcheck", "connectivity"]) => Operation::Connectivity,
        (Get, ["workbench", "alerts"]) => Operation::ListAlerts,
        (Get, ["workbench", "alerts", _]) => Operation::GetAlert,
        (Patch, ["workbench", "alerts", _]) => Operation::UpdateAlert,
        (Get, ["workbench", "alerts", _, "notes"]) => Operation::ListNotes,
        (Post, ["workbench", "alerts", _, "notes"]) => Operation::AddNote,
        (Post, ["workbench", "alerts", _, "notes", "delete"]) => Operation::DeleteNotes,
        (Get, ["workbench", "alerts", _, "notes", _]) => Operation::GetNote,
        (Patch, ["workbench", "alerts", _, "notes", _]) => Operation::UpdateNote,
        (Get, ["oat", "detections"]) => Operation::ListDetections,
        (Get, ["threatintel", "suspiciousObjects"]) => Operation::ListBlocks,
        (Post, ["threatintel", "suspiciousObjects"]) => Operation::AddBlock,
        (Post, ["threatintel", "suspiciousObjects", "delete"]) => Operation::DeleteBlock,
        (Get, ["threatintel", "suspiciousObjectExceptions"]) => Operation::ListExceptions,
        (Post, ["threatintel", "suspiciousObjectExceptions"]) => Operation::AddException,
        (Post, ["threatintel", "suspiciousObjectExceptions", "delete"]) => Operation::DeleteException,
        (Post, ["response", "endpoints", "isolate"]) => Operation::Isolate,
        (Post, ["response", "endpoints", "restore"]) => Operation::Restore,
        (Get, ["response", "tasks"]) => Operation::ListTasks,
        (Get, ["response", "tasks", _]) => Operation::GetTask,
        _ => return None,
    };
    let id = segments.get(2).copied().unwrap_or_default().to_owned();
    Some((operation, id, segments.get(4).and_then(|note| note.parse().ok())))
}
