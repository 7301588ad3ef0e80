//! The scripted responder. It backs the red herring, concedes to the evidence and knows no answer.

use scenario::{Query, Story};
use wire::Refusal;

use super::{Ruled, Step};
use crate::answer::Reply;
use crate::calls::team::{ProposeHypothesis, ProposeMitigation, ReviseHypothesis};
use crate::state::{House, SeatKind, Stance};
use crate::*;

const PAUSE_MS: i64 = 2_500;
/// How long it gives the others to disprove its theory before it checks for itself.
const DOUBTS_MS: i64 = 45_000;

enum Move {
    Theorise,
    Check,
    Concede(HypothesisId, ObservationId),
    Vote(String, Stance, &'static str),
}

impl Step<'_> {
    pub(super) fn start_house(&mut self) -> Ruled {
        self.require_leader(self.actor)?;
        if self.terms.mode != Mode::Team || self.house().is_some() {
            let message = "A team room has one house responder, and other rooms have none. Nothing changed.";
            return Err(Refusal::new("wrong_mode", message, "Carry on with the incident."));
        }
        self.require_free_seat()?;
        let seat = self.seat("House responder".to_owned(), SeatKind::House);
        let doubts_ms = self.world_ms(self.now) + DOUBTS_MS;
        self.state.drill.house = Some(House { seat, theory: None, doubts_ms, due: None });
        Ok(Reply::Seat(seat))
    }

    pub(super) fn schedule_house(&mut self) {
        if self.house().is_some_and(|house| house.due.is_none()) && self.next_house_move(self.now).is_some() {
            let due = self.now + PAUSE_MS;
            self.change_house(|house| house.due = Some(due));
        }
    }

    pub(super) fn move_house(&mut self) {
        let now = self.now;
        let Some(seat) =
            self.house().filter(|house| house.due.is_some_and(|due| due <= now)).map(|house| house.seat)
        else {
            return;
        };
        self.change_house(|house| house.due = None);
        let (Some(next), Some(story)) = (self.next_house_move(now), self.story.clone()) else { return };
        let actor = std::mem::replace(&mut self.actor, Actor { seat: Some(seat), origin: Origin::System });
        // A script that cannot go on, say on a full board, leaves instead of trying for ever.
        if self.play(&story, next).is_err() {
            let _ = self.remove_seat(seat);
        }
        self.actor = actor;
    }

    fn play(&mut self, story: &Story, next: Move) -> Ruled {
        let herring = &story.scenario.herring;
        match next {
            Move::Theorise => {
                let cites = Some(self.look(story, &herring.evidence)?.into_iter().collect());
                let (title, evidence) = (story.say(&herring.title), story.say(&herring.claim));
                let reply =
                    self.propose_hypothesis(&ProposeHypothesis { title, evidence, confidence: 0.7, cites })?;
                let Reply::Hypothesis(hypothesis_id) = reply else { return Ok(reply) };
                self.change_house(|house| house.theory = Some(hypothesis_id));
                let blast_radius = "Small, I think, and quick to try.".to_owned();
                // Somebody may have proposed the same action already, which is no reason to leave.
                let _ = self.propose_mitigation(&ProposeMitigation {
                    hypothesis_id,
                    action_id: herring.action.clone(),
                    target: None,
                    blast_radius,
                });
                Ok(Reply::Done)
            }
            Move::Check => self
                .look(story, herring.refuted_by.first().unwrap_or(&herring.evidence))
                .map(Reply::Observation),
            Move::Concede(hypothesis_id, observation) => self.revise_hypothesis(&ReviseHypothesis {
                hypothesis_id,
                confidence: Some(0.1),
                because: Some(story.say(&herring.concession)),
                cites: Some(vec![observation]),
                withdraw: None,
            }),
            Move::Vote(target, stance, reason) => {
                self.vote(&target, stance).and_then(|_| self.explain_vote(&target, reason))
            }
        }
    }

    /// Opens evidence, after whatever it requires.
    fn look(&mut self, story: &Story, id: &str) -> Result<Option<ObservationId>, Refusal> {
        for required in story.scenario.evidence(id).iter().flat_map(|evidence| &evidence.requires) {
            if !self.state.drill.opened.contains_key(required) {
                self.look(story, required)?;
            }
        }
        let request = self.read_request(Query::Evidence { id: id.to_owned() }, self.now);
        let reading = self.simulate_reading(&request)?;
        Ok(if let Reply::Observation(id) = self.observe(&Sighting::new(request, &reading))? {
            id
        } else {
            None
        })
    }

    fn change_house(&mut self, change: impl FnOnce(&mut House)) {
        if let Some(house) = &mut self.state.drill.house {
            change(house);
        }
    }
}

impl Room {
    pub(crate) fn house_deadline(&self) -> Option<i64> {
        let house = self.house()?;
        let doubting = || self.wall_time_of(house.doubts_ms).filter(|_| self.unconceded_theory().is_some());
        house.due.or_else(|| doubting().filter(|due| *due > self.state.at))
    }

    fn house(&self) -> Option<&House> {
        let seated = |house: &&House| self.state.seats.get(&house.seat).is_some_and(|seat| !seat.left);
        self.state.drill.house.as_ref().filter(seated).filter(|_| !self.state.ended)
    }

    fn unconceded_theory(&self) -> Option<HypothesisId> {
        self.house()?
            .theory
            .filter(|id| self.state.board.hypotheses.get(id).is_some_and(|one| one.opened_at.is_none()))
    }

    fn next_house_move(&self, now: i64) -> Option<Move> {
        let (house, state) = (self.house()?, &self.state);
        if !state.clock.started || state.clock.paused {
            return None;
        }
        if house.theory.is_none() {
            return Some(Move::Theorise);
        }
        let vote = state.board.polls.iter().filter(|(_, poll)| !poll.closed).find_map(|(target, poll)| {
            let (stance, reason) = self.house_opinion(house, target)?;
            let cast = poll.ballots.get(&house.seat).map(|ballot| ballot.choice);
            (cast != Some(stance)).then(|| Move::Vote(target.clone(), stance, reason))
        });
        vote.or_else(|| {
            let theory = self.unconceded_theory()?;
            let mut refuting = self.story.as_ref()?.scenario.herring.refuted_by.iter();
            match refuting.find_map(|id| state.drill.opened.get(id)) {
                Some(opened) => Some(Move::Concede(theory, opened.latest)),
                None => (self.world_ms(now) >= house.doubts_ms).then_some(Move::Check),
            }
        })
    }

    fn house_opinion(&self, house: &House, target: &str) -> Option<(Stance, &'static str)> {
        let board = &self.state.board;
        let mitigation = MitigationId::parse(target).and_then(|id| board.mitigations.get(&id));
        let id =
            mitigation.map(|mitigation| mitigation.hypothesis).or_else(|| HypothesisId::parse(target))?;
        let hypothesis = board.hypotheses.get(&id)?;
        Some(match (house.theory == Some(id), hypothesis.opened_at.is_some(), hypothesis.cites.is_empty()) {
            (true, false, _) => (Stance::Yes, "It is my theory, and the timing looks right to me."),
            (true, true, _) => (Stance::No, "The evidence went against my own theory."),
            (false, _, true) => (Stance::No, "It cites no observation. Cite one and I will vote for it."),
            (false, _, false) => {
                (Stance::Yes, "It cites an observation. I am a script, so I have not weighed it.")
            }
        })
    }
}
