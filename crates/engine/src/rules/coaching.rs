//! The coached case: proposals, hints and narration.

use wire::Refusal;

use super::approvals::Proposal;
use super::{Ruled, Step, unknown};
use crate::answer::Reply;
use crate::calls::coached::*;
use crate::state::{Action, Assurance, GivenHint, Guidance, Status};
use crate::*;

impl Step<'_> {
    pub(super) fn submit_decision(&mut self, answer: &SubmitDecision) -> Ruled {
        let id = self.option_id(&answer.decision_id, &answer.option_id)?;
        let reply = self.advise(&id, None, answer.reason.as_deref(), answer.state_version)?;
        Ok(self.act_if_commander(reply))
    }

    pub(super) fn take_response_action(&mut self, action: &TakeResponseAction) -> Ruled {
        let reply = self.advise(
            &action.action_id,
            action.target.as_deref(),
            action.reason.as_deref(),
            action.state_version,
        )?;
        Ok(self.act_if_commander(reply))
    }

    pub(super) fn present_guidance(&mut self, guidance: &PresentGuidance) -> Ruled {
        self.player(self.actor)?;
        let language = guidance.language.as_deref().unwrap_or("en");
        if !language
            .split('-')
            .all(|part| (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric()))
        {
            return Err(Refusal::invalid("language must be a tag such as en or pt-BR"));
        }
        if let Some(id) = &guidance.related_artifact_id {
            self.check_query(&scenario::Query::Evidence { id: id.clone() })?;
        }
        if let Some(id) = &guidance.related_decision_id {
            self.reached_decision(id)?;
        }
        let approval = match guidance
            .proposes
            .as_ref()
            .map(|proposes| self.advise_with(guidance, proposes))
            .transpose()?
        {
            Some(Reply::Approval(id)) => Some(id),
            Some(refused) => return Ok(refused),
            None => None,
        };
        let line = Guidance {
            by: self.actor,
            tone: guidance.tone.unwrap_or_default(),
            language: language.to_owned(),
            message: guidance.message.clone(),
            related_artifact_id: guidance.related_artifact_id.clone(),
            related_decision_id: guidance.related_decision_id.clone(),
            approval,
        };
        let all = &mut self.state.drill.guidance;
        let id = Id::after(all);
        all.insert(id, line);
        if all.len() > limits::GUIDANCE_KEPT {
            all.pop_first();
        }
        self.emit(Event::Guided { guidance: id });
        Ok(Reply::Guidance(id, approval))
    }

    pub(super) fn request_hint(&mut self, topic: Option<&str>) -> Ruled {
        self.player(self.actor)?;
        let story = self.story()?.clone();
        let topic = topic.filter(|topic| !topic.is_empty());
        let world = story.world(&self.state.drill.deeds, self.world_ms(self.now));
        let hints = story.scenario.hints.iter().filter(|hint| {
            hint.when.holds(world.facts())
                && (hint.until_opened.is_empty() || !self.all_opened(&hint.until_opened))
        });
        let hints = hints.map(|hint| (&hint.topic, &hint.steps));
        let mut ladders = hints.chain(self.open_decisions().map(|decision| (&decision.id, &decision.hints)));
        let found = ladders.find(|(about, _)| topic.is_none_or(|topic| topic == *about));
        let found = found.map(|(about, steps)| (about.clone(), steps.clone().map(|step| world.say(&step))));
        drop(ladders);
        let Some((topic, ladder)) = found else {
            let topics = self.hint_topics();
            return Err(match topic.filter(|topic| !topics.iter().any(|known| known == topic)) {
                Some(topic) => unknown("not_found", "hint topic", topic, topics.iter()),
                None => Refusal::new(
                    "no_hint",
                    "There is no hint on that just now. Nothing changed.",
                    "Review the open questions.",
                ),
            });
        };
        // A topic's ladder starts again when the world calls for another hint.
        let given = self.state.drill.hints.get(&topic).filter(|given| given.steps.first() == ladder.first());
        let step = given.map_or(0, |given| given.steps.len()).saturating_add(1).min(ladder.len());
        let hint = GivenHint {
            topic: topic.clone(),
            steps: ladder.into_iter().take(step).collect(),
            seq: self.seq(),
        };
        self.state.drill.hints.insert(topic.clone(), hint);
        self.state.drill.conduct.hints += 1;
        self.emit(Event::HintGiven { topic: topic.clone(), step });
        Ok(Reply::Hint(topic))
    }

    fn advise_with(&mut self, guidance: &PresentGuidance, proposes: &Proposes) -> Ruled {
        if self.terms.approver == Approver::Auto {
            let message =
                "This room approves by itself, and narration must never change the world. Nothing changed.";
            return Err(Refusal::new("commander_needed", message, "Leave out proposes."));
        }
        let id = match (&proposes.action_id, &proposes.decision_id, &proposes.option_id) {
            (Some(action), None, None) => action.clone(),
            (None, Some(decision), Some(option)) => self.option_id(decision, option)?,
            _ => {
                return Err(Refusal::invalid(
                    "proposes needs an actionId, or else a decisionId with an optionId",
                ));
            }
        };
        self.advise(&id, proposes.target.as_deref(), Some(&guidance.message), guidance.based_on_state_version)
    }

    fn advise(&mut self, id: &str, target: Option<&str>, words: Option<&str>, version: Option<u32>) -> Ruled {
        self.player(self.actor)?;
        let (action, card) = match self.drill_action(id, target) {
            Ok(aimed) => aimed,
            Err(refusal) if refusal.code == "unknown_action" => return Err(refusal),
            Err(refusal) => {
                // The refusal quotes the caller's text, which a receipt would show as the room's own.
                let happened =
                    "The target was missing, or not one that this can be aimed at. Nothing changed.";
                self.receipt_for_failure(id, self.actor, happened, "Choose a target from those on offer.");
                return Ok(Reply::Refused(refusal));
            }
        };
        let next = Id::after(&self.state.approvals);
        let words = words.map(str::to_owned);
        let reply = self.propose(Proposal {
            action: Action::Drill(action.clone()),
            card,
            words,
            mitigation: None,
            version,
        })?;
        if reply == Reply::Approval(next) {
            self.weigh_proposal(&action);
        }
        Ok(reply)
    }

    /// The commander's own click needs no second one, unless a passkey must sign it.
    pub(super) fn act_if_commander(&mut self, reply: Reply) -> Reply {
        if let Reply::Approval(id) = reply
            && self.require_commander().is_ok()
            && !self.state.lock.required
            && self.state.approvals.get(&id).is_some_and(|approval| approval.status == Status::AwaitingHuman)
        {
            self.grant(id, self.actor, Assurance::Token);
        }
        reply
    }

    fn option_id(&self, decision: &str, option: &str) -> Result<String, Refusal> {
        let options = self.story()?.options(self.reached_decision(decision)?);
        if options.iter().all(|one| one.id != option) {
            return Err(unknown("not_found", "option", option, options.iter().map(|one| &one.id)));
        }
        Ok(format!("{decision}:{option}"))
    }

    fn reached_decision(&self, id: &str) -> Result<&scenario::format::Decision, Refusal> {
        let decision = self.story()?.scenario.decision(id).filter(|decision| self.is_reached(decision));
        decision.ok_or_else(|| {
            unknown("not_found", "open decision", id, self.open_decisions().map(|one| &one.id))
        })
    }
}

impl Room {
    /// Those of every variant, so that the list says nothing about this one.
    pub(crate) fn hint_topics(&self) -> Vec<String> {
        let hints = self.story.iter().flat_map(|story| &story.scenario.hints);
        hints.map(|hint| hint.topic.clone()).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}
