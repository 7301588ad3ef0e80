//! Plays steps through the engine's tools, as an agent in a room that approves by itself.

use std::collections::BTreeSet;

use engine::limits::WAIT_SECONDS;
use engine::rehearsal::Rehearsal;
use engine::{Actor, Mode};
use scenario::format::EvidenceKind;
use scenario::{Choice, Story};
use serde_json::{Value, json};

use crate::walk::Step;

/// What the referee made of a run.
pub struct Played {
    pub mode: &'static str,
    pub ending: String,
    pub score: u32,
    /// The score by category, in words.
    pub breakdown: String,
    /// The evidence that was read intact.
    pub read: BTreeSet<String>,
}

/// The commander ends a drill that the steps leave open. An error is a refusal, in words.
pub fn play(story: &Story, mode: Mode, steps: &[Step]) -> Result<Played, String> {
    let name = if mode == Mode::Team { "team" } else { "coached" };
    run(story, mode, name, steps).map_err(|refusal| format!("in {name} mode, {refusal}"))
}

fn run(story: &Story, mode: Mode, name: &'static str, steps: &[Step]) -> Result<Played, String> {
    let setup = Rehearsal::setup("", story.seed, mode);
    let rehearsal = Rehearsal::open(setup, story.scenario.clone()).map_err(|refusal| refusal.message)?;
    let mut player = Player { story, rehearsal, hypothesis: None };
    for step in steps {
        match mode {
            Mode::Team => player.in_team(step)?,
            _ => player.coached(step)?,
        }
    }
    if !player.rehearsal.room.state().ended {
        player.call_as(Actor::person(Rehearsal::CREATOR), "end_room", json!({}))?;
    }

    let room = &player.rehearsal.room;
    let debrief = room.debrief().map_err(|refusal| refusal.message)?;
    let parts: Vec<_> =
        debrief.categories.iter().map(|one| format!("{:?} {}", one.category, one.points)).collect();
    let read = room.state().drill.opened.iter().filter(|(_, opened)| opened.read_ms.is_some());
    Ok(Played {
        mode: name,
        ending: debrief.ending_id,
        score: debrief.score.unsigned_abs(),
        breakdown: parts.join(", ").to_lowercase(),
        read: read.map(|(id, _)| id.clone()).collect(),
    })
}

struct Player<'a> {
    story: &'a Story,
    rehearsal: Rehearsal,
    /// The one that all of a team's mitigations rest on.
    hypothesis: Option<Value>,
}

impl Player<'_> {
    fn in_team(&mut self, step: &Step) -> Result<(), String> {
        match step {
            Step::Open { evidence } => self.call("run_check", json!({ "checkId": evidence })),
            Step::Search { service } => {
                self.call("query_logs", json!({ "service": service, "window": "1h" }))
            }
            Step::Wait { seconds } => self.wait("get_service_status", *seconds),
            Step::Choose { choice, target, usual } => {
                let target = target.as_ref().filter(|_| !usual);
                let hypothesis = self.hypothesis()?;
                let proposal = json!({
                    "hypothesisId": hypothesis,
                    "actionId": choice,
                    "target": target,
                    "blastRadius": "Any",
                });
                let mitigation = self.ask("propose_mitigation", proposal, "mitigationId")?;
                self.call("vote", json!({ "targetId": mitigation, "choice": "yes" }))?;
                self.call("request_human_confirm", json!({ "mitigationId": mitigation }))?;
                self.call("apply_mitigation", json!({ "actionId": choice }))
            }
        }
    }

    fn coached(&mut self, step: &Step) -> Result<(), String> {
        let kind = |id| self.story.scenario.evidence(id).map(|evidence| evidence.kind);
        match step {
            Step::Open { evidence } if kind(evidence) == Some(EvidenceKind::Artifact) => {
                self.call("inspect_artifact", json!({ "artifactId": evidence }))
            }
            Step::Open { evidence } => self.call("run_diagnostic", json!({ "diagnosticId": evidence })),
            Step::Search { service } => {
                self.call("run_diagnostic", json!({ "diagnosticId": format!("logs:{service}") }))
            }
            Step::Wait { seconds } => self.wait("get_incident", *seconds),
            Step::Choose { choice, target, usual } => match self.story.choice(choice) {
                Some(Choice::Option(decision, option)) => {
                    self.call("submit_decision", json!({ "decisionId": decision.id, "optionId": option.id }))
                }
                _ => self.call(
                    "take_response_action",
                    json!({ "actionId": choice, "target": target.as_ref().filter(|_| !usual) }),
                ),
            },
        }
    }

    fn hypothesis(&mut self) -> Result<Value, String> {
        let claim = json!({ "title": "A guess", "evidence": "None", "confidence": 0.5 });
        let id = match self.hypothesis.take() {
            Some(id) => id,
            None => self.ask("propose_hypothesis", claim, "hypothesisId")?,
        };
        Ok(self.hypothesis.insert(id).clone())
    }

    fn wait(&mut self, tool: &str, seconds: u32) -> Result<(), String> {
        let mut stretches = (0..seconds).step_by(WAIT_SECONDS as usize);
        stretches
            .try_for_each(|done| self.call(tool, json!({ "waitSeconds": WAIT_SECONDS.min(seconds - done) })))
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<(), String> {
        self.call_as(Actor::agent(Rehearsal::CREATOR), tool, arguments).map(drop)
    }

    fn ask(&mut self, tool: &str, arguments: Value, field: &str) -> Result<Value, String> {
        let result = self.call_as(Actor::agent(Rehearsal::CREATOR), tool, arguments)?;
        result.pointer(&format!("/data/{field}")).cloned().ok_or_else(|| format!("{tool} gave no {field}"))
    }

    fn call_as(&mut self, actor: Actor, tool: &str, arguments: Value) -> Result<Value, String> {
        let result = self.rehearsal.call(actor, tool, arguments);
        match result.pointer("/error/message").and_then(Value::as_str) {
            Some(message) => Err(format!("{tool} was refused: {message}")),
            None => Ok(result),
        }
    }
}
