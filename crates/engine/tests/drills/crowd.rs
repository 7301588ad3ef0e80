//! Random calls from random actors. Most are plausible, so that runs get as far as acting.

use engine::rehearsal::Rehearsal;
use engine::state::{PollResult, Status};
use engine::*;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

pub struct Crowd(pub ChaCha8Rng);

impl Crowd {
    pub fn actor(&mut self, room: &Rehearsal) -> Actor {
        let seat = Id(self.0.random_range(1..=room.room.state().seats.len() as u32));
        if self.0.random_bool(0.5) { Actor::person(seat) } else { Actor::agent(seat) }
    }

    pub fn call(&mut self, room: &Rehearsal) -> (&'static str, Value) {
        let (state, scenario) = (room.room.state(), &room.room.story().unwrap().scenario);
        let hypothesis = self.id('h', state.board.hypotheses.len());
        let mitigation = self.id('m', state.board.mitigations.len());
        let approval = self.id('a', state.approvals.len());
        let seat = self.id('s', state.seats.len());
        let cites = [self.id('o', state.drill.observations.len())];
        let evidence = &scenario.evidence.choose(&mut self.0).unwrap().id;
        let any_action = &scenario.actions.choose(&mut self.0).unwrap().id;
        let asked_for =
            state.approvals.values().next_back().map(|one| json!(one.action)["drill"]["id"].clone());
        let decision = scenario.decisions.choose(&mut self.0).unwrap();
        let option = &decision.options.choose(&mut self.0).unwrap().id;
        let version = self.0.random_bool(0.2).then(|| self.0.random_range(0..=state.version));
        let choice = *["yes", "yes", "yes", "yes", "no", "abstain"].choose(&mut self.0).unwrap();
        let verdict = if self.0.random_bool(0.8) { "approve" } else { "reject" };
        let rarely = self.0.random_bool(0.05).then_some(true);
        let (short, long) = (self.text(40), self.text(200));

        let mut calls = vec![
            (6, "decide", json!({"approvalId": approval, "decision": verdict, "reason": long})),
            (1, "withdraw_request", json!({"approvalId": approval})),
            (1, *["hand_over", "remove_seat"].choose(&mut self.0).unwrap(), json!({"seatId": seat})),
            (
                1,
                *["start_house", "pause_clock", "start_clock", "start_clock"].choose(&mut self.0).unwrap(),
                json!({}),
            ),
            (1, "fire_event", json!({"eventId": "next"})),
            (1, "add_note", json!({"text": long})),
            (1, "send_message", json!({"from": short, "text": long})),
            (1, "set_scene", json!({"scene": "console"})),
        ];
        // Whatever would move the latest proposal on, whoever happens to be calling.
        let waiting = |status| state.approvals.values().any(|one| one.status == status);
        let passed =
            state.board.polls.get(&mitigation).is_some_and(|poll| poll.tally.result == PollResult::Passed);
        if waiting(Status::Granted) {
            calls.push((20, "apply_mitigation", json!({"actionId": asked_for})));
        } else if waiting(Status::AwaitingHuman) {
            calls.push((30, "decide", json!({"approvalId": approval, "decision": verdict})));
        } else if passed {
            calls.push((20, "request_human_confirm", json!({"mitigationId": mitigation})));
        }
        calls.extend(match room.room.mode() {
            Mode::Team => vec![
                (1, "join_room", json!({"name": short, "role": "commander"})),
                (2, "get_room_state", json!({"waitSeconds": 20})),
                (1, "get_service_status", json!({})),
                (1, "query_logs", json!({"window": "5m"})),
                (3, "run_check", json!({"checkId": evidence})),
                (
                    2,
                    "propose_hypothesis",
                    json!({
                        "title": self.text(120), "evidence": self.text(400),
                        "confidence": self.0.random::<f64>(), "cites": cites,
                    }),
                ),
                (1, "counter_hypothesis", json!({"hypothesisId": hypothesis, "evidence": self.text(400)})),
                (
                    1,
                    "revise_hypothesis",
                    json!({
                        "hypothesisId": hypothesis, "confidence": 1e-7, "because": self.text(240),
                        "withdraw": rarely,
                    }),
                ),
                (
                    2,
                    "propose_mitigation",
                    json!({
                        "hypothesisId": hypothesis, "actionId": any_action, "blastRadius": long,
                    }),
                ),
                (12, "vote", json!({"targetId": mitigation, "choice": choice})),
                (1, "explain_vote", json!({"targetId": mitigation, "rationale": self.text(240)})),
                (
                    5,
                    "request_human_confirm",
                    json!({
                        "mitigationId": mitigation, "stateVersion": version, "withdraw": rarely,
                    }),
                ),
                (4, "apply_mitigation", json!({"actionId": asked_for, "stateVersion": version})),
                (1, "apply_mitigation", json!({"actionId": any_action})),
            ],
            _ => vec![
                (2, "get_incident", json!({"waitSeconds": 20})),
                (3, "inspect_artifact", json!({"artifactId": evidence})),
                (3, "run_diagnostic", json!({"diagnosticId": evidence})),
                (
                    2,
                    "submit_decision",
                    json!({
                        "decisionId": decision.id, "optionId": option, "reason": long,
                    }),
                ),
                (2, "take_response_action", json!({"actionId": any_action, "stateVersion": version})),
                (2, "request_hint", json!({})),
                (
                    1,
                    "present_guidance",
                    json!({
                        "message": self.text(500), "proposes": {"actionId": any_action},
                    }),
                ),
            ],
        });
        let (_, name, arguments) = calls.choose_weighted(&mut self.0, |call| call.0).unwrap().clone();
        (name, arguments)
    }

    /// Usually one of the latest, and sometimes one that does not exist.
    fn id(&mut self, letter: char, count: usize) -> String {
        let back = *[0, 1, 1, 1, 1, 1, 2, 3].choose(&mut self.0).unwrap();
        format!("{letter}{}", (count + 1).saturating_sub(back).max(1))
    }

    /// Often as long as allowed, in characters that take two on the wire.
    fn text(&mut self, limit: usize) -> String {
        let length = if self.0.random_bool(0.5) { limit } else { self.0.random_range(1..=limit) };
        ["\"", "\\", "🙂", "a", "<"].choose(&mut self.0).unwrap().repeat(length)
    }
}
