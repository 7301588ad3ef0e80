//! Arguments of the controls that only a triage room has. Its tools are in the `triage` crate.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ApprovalId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Undo {
    /// The block to remove, or the isolation to lift.
    pub approval_id: ApprovalId,
}
