use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turn::{Analyst, ToolResult, Usage};

use crate::ModelCall;
use crate::answer::Reply;

/// Where the conversation of a seat that the deployment's own model holds has got to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub analyst: Analyst,
    pub status: RunStatus,
    pub reason: Option<String>,
    pub usage: Usage,
    /// Turns finished, which is also the number of the next.
    pub turns: u32,
    pub calls_made: usize,
    pub nudges: u32,
    /// The last turn's calls, and the results so far.
    pub calls: Vec<ModelCall>,
    pub results: Vec<ToolResult>,
    /// Calls of that turn that were over the limit, and are refused unrun.
    pub excess: usize,
    /// Set in the same entry that carries out the current call, so that it never runs twice.
    pub reply: Option<Reply>,
    /// Others have done something since its last turn.
    pub news: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Running,
    Finished,
    Failed,
}

impl Model {
    pub(crate) fn current_call(&self) -> Option<&ModelCall> {
        self.calls.get(self.results.len())
    }

    pub(crate) fn label(&self) -> &str {
        match &self.analyst {
            Analyst::Model { name } => name,
            Analyst::RuleBased => triage::analyst::LABEL,
        }
    }
}
