//! Events in words. Typed text, names included, goes only in `quote`.

use super::{FeedItem, FeedKind};
use crate::state::{Answer, Assurance, PollResult, SeatKind, Stance};
use crate::*;

impl Room {
    pub(super) fn feed_item(&self, Logged { by, event }: &Logged) -> Option<FeedItem> {
        use FeedKind::*;
        let state = &self.state;
        let (board, mut by) = (&state.board, *by);
        let approval = |id| state.approvals.get(id);
        let card = |id| Some(format!("“{}”", approval(id)?.card.label()));
        let percent = |confidence: f64| (confidence * 100.0).round();
        let (kind, text, quote) = match event {
            Event::Opened => (Room, "The room opened".into(), None),
            Event::Forked { .. } => (Room, "This retry starts here".into(), None),
            Event::Joined { seat } => {
                let (origin, text) = match state.seats.get(seat)?.kind {
                    SeatKind::Person => (Origin::Human, "took a seat"),
                    SeatKind::Facilitator => (Origin::Human, "is facilitating"),
                    SeatKind::Headless | SeatKind::Model => (Origin::Agent, "was given a seat"),
                    SeatKind::House => (Origin::System, "took a seat, and follows a script"),
                };
                by = Actor { seat: Some(*seat), origin };
                (Room, text.into(), None)
            }
            Event::AgentArrived { .. } => (Room, "made its first tool call".into(), None),
            Event::Left { seat } if by.seat == Some(*seat) => (Room, "left".into(), None),
            Event::Left { seat } => (Room, "removed a seat".into(), Some(&state.seats.get(seat)?.name)),
            Event::CommandHandedOver { to, .. } if by.seat == Some(*to) => {
                (Room, "took command".into(), None)
            }
            Event::CommandHandedOver { to, .. } => {
                (Room, "handed over the command".into(), Some(&state.seats.get(to)?.name))
            }
            Event::PasskeyChanged { locked: false } => (Room, "removed the passkey lock".into(), None),
            Event::PasskeyChanged { .. } if state.lock.passkey.is_some() => {
                (Room, "locked approvals to a passkey".into(), None)
            }
            Event::SignedIn => (Room, "The commander's passkey signed in on another device".into(), None),
            Event::ClockStarted => (Room, "started the clock".into(), None),
            Event::ClockPaused => (Room, "paused the clock".into(), None),
            Event::WorldMoved { announcement, .. } => (World, announcement.clone()?, None),
            Event::Ended { .. } => {
                let ended = if by.seat.is_some() { "ended the incident" } else { "The incident ended" };
                (World, format!("{ended}: {}", self.ending_title()?), None)
            }
            Event::Observed { observation, .. } => (
                Evidence,
                format!("read “{}” ({observation})", state.drill.observations.get(observation)?.title),
                None,
            ),
            Event::Hypothesised { hypothesis: id, .. } => {
                let claim = board.hypotheses.get(id)?;
                (Debate, format!("proposed {id} at {}%", percent(claim.confidence)), Some(&claim.title))
            }
            Event::Rebutted { hypothesis, rebuttal } => {
                (Debate, format!("rebutted {hypothesis}"), Some(&board.rebuttals.get(rebuttal)?.evidence))
            }
            Event::Revised { hypothesis: id, .. } => {
                let claim = board.hypotheses.get(id)?;
                (Debate, format!("revised {id} to {}%", percent(claim.confidence)), claim.because.as_ref())
            }
            Event::Withdrew { hypothesis: id, .. } => {
                (Debate, format!("withdrew {id}"), board.hypotheses.get(id)?.because.as_ref())
            }
            Event::MitigationProposed { mitigation: id } => {
                (Debate, format!("proposed {id}: “{}”", board.mitigations.get(id)?.card.label()), None)
            }
            Event::Voted { target, choice, .. } => {
                let verb = match choice {
                    Stance::Yes => "voted yes",
                    Stance::No => "voted no",
                    Stance::Abstain => "abstained",
                };
                (Vote, format!("{verb} on {target}"), None)
            }
            Event::VoteExplained { target, seat } => (
                Vote,
                format!("explained the vote on {target}"),
                board.polls.get(target)?.ballots.get(seat)?.rationale.as_ref(),
            ),
            Event::VoteDecided { target, result } => {
                let fate = match result {
                    PollResult::Passed => "passed",
                    PollResult::Lost => "lost",
                    PollResult::Open => return None,
                };
                (Vote, format!("{target} {fate}"), None)
            }
            Event::GateAnswered { action: crate::state::Action::Inject(_), answer: Answer::Run, .. } => {
                (Room, "hurried the incident along".into(), None)
            }
            Event::GateAnswered {
                action: crate::state::Action::Platform(order),
                answer: Answer::Refuse,
                reasons,
                ..
            } => {
                let (_, value) = order.subject();
                let text = format!("was refused by the gate: “{}”. {}", order.title(), reasons.join(" "));
                return Some(self.item(by, Refusal, text, Some(&value.to_owned())));
            }
            Event::RanUnattended { approval: id } => (
                Approval,
                format!("The gate let {} run unattended. {}", card(id)?, approval(id)?.reasons.join(" ")),
                None,
            ),
            Event::ActionSettled { approval: id, outcome } => {
                let detail = state.triage.as_ref()?.moves.get(id)?.detail.as_ref();
                (Action, format!("{}: {}", card(id)?, crate::debrief::word(outcome)), detail)
            }
            Event::VerdictGiven { index } => {
                let verdict = &state.triage.as_ref()?.verdicts.get(*index)?.verdict;
                let verb = if *index > 0 && by.origin == Origin::Human {
                    "amended the verdict"
                } else {
                    "gave the verdict"
                };
                (Debate, format!("{verb}: {}", verdict.classification.label()), Some(&verdict.summary))
            }
            Event::ModelStopped { seat } => {
                (Room, "The model's run failed".into(), Some(state.models.get(seat)?.reason.as_ref()?))
            }
            Event::PolicyChanged => (Room, "An operator changed what the tenant allows".into(), None),
            Event::GateAnswered { answer: Answer::Refuse, reasons, .. } => {
                (Refusal, format!("was refused by the gate. {}", reasons.first()?), None)
            }
            Event::ApplyRefused { code } if code.contains("approval") || code == "needs_human_confirm" => {
                (Refusal, "tried to apply without a live approval, and the gate refused".into(), None)
            }
            Event::ApprovalRequested { approval: id } if approval(id)?.decided_by != Some(by) => {
                (Approval, format!("asked for approval of {}", card(id)?), None)
            }
            Event::ApprovalGranted { approval: id, assurance, .. } => {
                let how = match assurance {
                    Assurance::Auto => {
                        return Some(self.item(
                            by,
                            Approval,
                            format!("Approved automatically: {}", card(id)?),
                            None,
                        ));
                    }
                    Assurance::Token => "by token",
                    Assurance::Passkey => "by passkey",
                };
                let advised =
                    if approval(id)?.by.origin == Origin::Agent { ", advised by an agent" } else { "" };
                (Approval, format!("approved {} {how}{advised}", card(id)?), approval(id)?.reason.as_ref())
            }
            Event::ApprovalDeclined { approval: id } => {
                (Approval, format!("declined {}", card(id)?), approval(id)?.reason.as_ref())
            }
            Event::ApprovalExpired { approval: id } => {
                let what = if approval(id)?.assurance.is_some() { "approval of" } else { "request for" };
                (Approval, format!("The {what} {} expired", card(id)?), None)
            }
            Event::ApprovalWithdrawn { approval: id } if by.seat.is_some() => {
                (Approval, format!("withdrew the request for {}", card(id)?), None)
            }
            Event::ApprovalWithdrawn { approval: id } => {
                (Approval, format!("The request for {} no longer applies", card(id)?), None)
            }
            Event::ActionSent { approval: id, .. } if by.seat.is_some() => {
                (Action, format!("applied {}", card(id)?), None)
            }
            Event::ActionConfirmed { approval: id } | Event::ActionFailed { approval: id } => {
                (Action, approval(id)?.receipt.as_ref()?.happened.clone(), None)
            }
            Event::HintGiven { topic, step } => (Coaching, format!("took hint {step} of 3 on {topic}"), None),
            Event::Guided { guidance } => {
                (Coaching, "said".into(), Some(&state.drill.guidance.get(guidance)?.message))
            }
            Event::MessageSent { message } => {
                (Note, "passed on a stakeholder's message".into(), Some(&state.messages.get(message)?.text))
            }
            Event::MessageAnswered { message } => (
                Note,
                "answered a stakeholder".into(),
                Some(&state.messages.get(message)?.reply.as_ref()?.text),
            ),
            Event::Noted { note } => {
                let note = state.notes.get(note)?;
                (
                    Note,
                    if note.follow_up { "added a follow-up" } else { "added a note" }.into(),
                    Some(&note.text),
                )
            }
            _ => return None,
        };
        let item = self.item(by, kind, text, quote);
        Some(FeedItem { ms: self.own_time(event).unwrap_or(item.ms), ..item })
    }

    /// A stepped clock has already moved on by the cost of the entry, which would put an effect
    /// before its cause.
    fn own_time(&self, event: &Event) -> Option<i64> {
        match event {
            Event::Observed { request, .. } => Some(request.at_ms),
            Event::WorldMoved { at_ms, .. } => Some(*at_ms),
            Event::ActionConfirmed { .. } => self.state.drill.deeds.last().map(|deed| deed.at_ms),
            _ => None,
        }
    }

    fn item(&self, by: Actor, kind: FeedKind, text: String, quote: Option<&String>) -> FeedItem {
        let (seq, ms) = (self.state.entries.saturating_sub(1), self.world_ms(self.state.at));
        FeedItem {
            seq,
            ms,
            at: self.alert.is_some().then_some(self.state.at),
            by,
            kind,
            text,
            quote: quote.cloned(),
        }
    }
}
