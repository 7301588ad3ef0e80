//! The built-in analyst: rules, not a model. It sees only what a model would see, the results of
//! its own tool calls, and its words never quote the alert's text.

mod assess;
mod contain;
mod scene;
mod signs;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AlertPage, BlockList, CheckBlockList, Classification, GetAlert, Severity, ToolCall, Verdict};
use assess::{Assessment, assess};

/// How to name it wherever a model's name would stand.
pub const LABEL: &str = "Built-in analyst (rule-based, not a model)";

/// A call that was made, and its whole result: `{ok, stateVersion, data}` or a refusal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    pub name: String,
    pub result: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub thoughts: String,
    /// Each serialises as `{name, input}`. There are none once the analyst has finished.
    pub calls: Vec<ToolCall>,
}

/// The next turn, given every call of the earlier turns, in order.
pub fn next_turn(history: &[Exchange]) -> Turn {
    let count = |name: &str| history.iter().filter(|exchange| exchange.name == name).count();
    if count("submit_verdict") > 0 {
        return turn("I have nothing to add.", []);
    }
    let pages: Vec<AlertPage> = results(history, "get_alert");
    let read = |cursor| [ToolCall::GetAlert(GetAlert { cursor })];
    let heading = match (pages.first().and_then(|page| page.alert.as_ref()), pages.last()) {
        _ if count("get_alert") == 0 => return turn("I will start by reading the alert.", read(None)),
        (Some(heading), Some(last)) if pages.len() == count("get_alert") => match &last.cursor {
            Some(cursor) => {
                return turn(
                    "There is more, and I want all of it before judging.",
                    read(Some(cursor.clone())),
                );
            }
            None => heading,
        },
        _ => return unreadable(),
    };
    let observations: Vec<_> = pages.iter().flat_map(|page| page.observations.iter().cloned()).collect();
    let assessment = assess(heading, &observations);

    let has_checked = count("check_block_list") > 0;
    if !has_checked && !assessment.blocks.is_empty() {
        let checks = assessment.blocks.iter().map(|block| {
            ToolCall::CheckBlockList(CheckBlockList {
                kind: Some(block.kind),
                value: Some(block.value.clone()),
            })
        });
        return turn(format!("{} I will look up what could be blocked.", assessment.reasoning), checks);
    }
    let has_proposed = count("propose_ioc_block") + count("propose_isolation") > 0;
    let mut thoughts =
        if has_checked || has_proposed { Vec::new() } else { vec![assessment.reasoning.clone()] };
    let proposals = if has_proposed { Vec::new() } else { proposals(&assessment, history, &mut thoughts) };
    if !proposals.is_empty() {
        return turn(thoughts.join(" "), proposals);
    }
    thoughts.push("That is as far as the evidence goes, so here is my verdict.".into());
    turn(thoughts.join(" "), [ToolCall::SubmitVerdict(assessment.verdict)])
}

fn proposals(assessment: &Assessment, history: &[Exchange], thoughts: &mut Vec<String>) -> Vec<ToolCall> {
    let answers: Vec<_> =
        results::<BlockList>(history, "check_block_list").into_iter().filter_map(|list| list.query).collect();
    let mut calls = Vec::new();
    for block in &assessment.blocks {
        // Without an answer it is still proposed: the gate makes the same checks.
        match answers.iter().find(|answer| answer.value.untrusted == block.value) {
            Some(answer) if answer.protected.is_some() => {
                thoughts.push(format!("One {} is protected, so I leave it alone.", block.kind.noun()));
            }
            Some(answer) if answer.listed => {
                thoughts.push(format!("One {} is already on the list.", block.kind.noun()))
            }
            _ => calls.push(ToolCall::ProposeIocBlock(block.clone())),
        }
    }
    match calls.len() {
        0 => {}
        1 => thoughts.push("I will propose one block.".into()),
        count => thoughts.push(format!("I will propose {count} blocks, each as sure as its own evidence.")),
    }
    if !assessment.isolations.is_empty() {
        thoughts.push(
            "Blocking cannot stop an intruder who controls a host, so I will ask a person to isolate it."
                .into(),
        );
    }
    calls.extend(assessment.isolations.iter().cloned().map(ToolCall::ProposeIsolation));
    calls
}

fn unreadable() -> Turn {
    let summary =
        "I could not read the whole alert, so I cannot tell what happened. A person should triage it.";
    let verdict = Verdict {
        classification: Classification::Inconclusive,
        severity: Severity::Medium,
        techniques: Vec::new(),
        confidence: 0.0,
        summary: summary.into(),
        cites: Vec::new(),
    };
    turn(summary, [ToolCall::SubmitVerdict(verdict)])
}

fn results<T: DeserializeOwned>(history: &[Exchange], name: &str) -> Vec<T> {
    let data = history
        .iter()
        .filter(|exchange| exchange.name == name)
        .filter_map(|exchange| exchange.result.get("data"));
    data.filter_map(|data| T::deserialize(data).ok()).collect()
}

fn turn(thoughts: impl Into<String>, calls: impl IntoIterator<Item = ToolCall>) -> Turn {
    Turn { thoughts: thoughts.into(), calls: calls.into_iter().collect() }
}
