//! Votes. The electorate is the active seats, and any seat that voted before it went quiet.

use std::collections::BTreeMap;

use wire::Refusal;

use super::{Ruled, Step, missing, room_for};
use crate::answer::Reply;
use crate::state::{Ballot, Poll, PollResult, Seat, Stance, Tally};
use crate::*;

impl Step<'_> {
    pub(super) fn vote(&mut self, target: &str, choice: Stance) -> Ruled {
        let (seat, origin) = (self.player(self.actor)?, self.actor.origin);
        let poll = self.poll_to_change(target, seat)?;
        let earlier = poll.ballots.get(&seat).map(|ballot| ballot.choice);
        let rationale = poll
            .ballots
            .remove(&seat)
            .filter(|old| (old.choice, old.origin) == (choice, origin))
            .and_then(|old| old.rationale);
        poll.ballots.insert(seat, Ballot { choice, origin, rationale });
        let outvoted = cast(poll, Stance::No) >= cast(poll, Stance::Yes);
        self.emit(Event::Voted { target: target.to_owned(), seat, choice });
        self.recount(target, outvoted || earlier == Some(Stance::Yes) && choice != Stance::Yes);
        Ok(Reply::Vote(target.to_owned()))
    }

    pub(super) fn explain_vote(&mut self, target: &str, rationale: &str) -> Ruled {
        let seat = self.player(self.actor)?;
        let others = self.state.board.polls.iter().flat_map(|(on, poll)| {
            poll.ballots.iter().filter(move |(by, _)| (on.as_str(), **by) != (target, seat))
        });
        let given = others.filter(|(_, ballot)| ballot.rationale.is_some()).count();
        room_for(given, limits::RATIONALES, "reasons for votes", "Let your vote stand without one.")?;
        let ballot = self.poll_to_change(target, seat)?.ballots.get_mut(&seat).ok_or_else(|| {
            Refusal::new(
                "no_vote",
                format!("Your seat has not voted on {target}. Nothing changed."),
                "Vote first.",
            )
        })?;
        ballot.rationale = Some(rationale.to_owned());
        self.emit(Event::VoteExplained { target: target.to_owned(), seat });
        Ok(Reply::Vote(target.to_owned()))
    }

    pub(super) fn open_poll(&mut self, target: String) {
        let mut poll = Poll::default();
        poll.tally = count(&poll, &self.state.seats);
        self.state.board.polls.insert(target, poll);
    }

    pub(super) fn close_poll(&mut self, target: &str) {
        if let Some(poll) = self.state.board.polls.get_mut(target) {
            poll.closed = true;
        }
    }

    pub(super) fn recount_all(&mut self) {
        let open = self.state.board.polls.iter().filter(|(_, poll)| !poll.closed);
        for target in open.map(|(target, _)| target.clone()).collect::<Vec<_>>() {
            if self.recount(&target, false) {
                self.emit_as(Actor::SYSTEM, Event::Recounted { target });
            }
        }
    }

    /// A pass stands, whoever comes or goes, until a vote takes a yes back or brings the noes level.
    fn recount(&mut self, target: &str, reopened: bool) -> bool {
        let state = &mut self.room.state;
        let Some(poll) = state.board.polls.get_mut(target) else { return false };
        let (before, mut tally) = (poll.tally, count(poll, &state.seats));
        if before.result == PollResult::Passed && !reopened {
            (tally.result, tally.needed) = (PollResult::Passed, tally.needed.min(tally.yes));
        }
        poll.tally = tally;
        if tally.result != before.result {
            self.emit_as(
                Actor::SYSTEM,
                Event::VoteDecided { target: target.to_owned(), result: tally.result },
            );
        }
        tally != before
    }

    fn poll_to_change(&mut self, target: &str, seat: SeatId) -> Result<&mut Poll, Refusal> {
        let origin = self.actor.origin;
        let poll = self
            .state
            .board
            .polls
            .get_mut(target)
            .ok_or_else(|| missing("hypothesis or mitigation", target))?;
        if poll.closed {
            let message = format!(
                "The vote on {target} is closed: it was withdrawn, proposed afresh or carried out. \
                 Nothing changed."
            );
            return Err(Refusal::new("vote_closed", message, "Read the room's state for what is open."));
        }
        if origin == Origin::Agent
            && poll.ballots.get(&seat).is_some_and(|ballot| ballot.origin == Origin::Human)
        {
            let message =
                format!("Your person has voted on {target}, and their choice wins. Nothing changed.");
            return Err(Refusal::new("person_voted", message, "Tell them if you disagree."));
        }
        Ok(poll)
    }
}

impl Room {
    pub(crate) fn has_passed(&self, mitigation: MitigationId) -> bool {
        self.state
            .board
            .polls
            .get(&mitigation.to_string())
            .is_some_and(|poll| poll.tally.result == PollResult::Passed)
    }

    /// The active seats that have not voted.
    pub(crate) fn missing_votes<'a>(&'a self, poll: &'a Poll) -> impl Iterator<Item = SeatId> {
        missing_votes(poll, &self.state.seats)
    }
}

fn missing_votes<'a>(poll: &'a Poll, seats: &'a BTreeMap<SeatId, Seat>) -> impl Iterator<Item = SeatId> {
    let silent =
        seats.iter().filter(|(id, seat)| seat.active && seat.has_vote() && !poll.ballots.contains_key(id));
    silent.map(|(id, _)| *id)
}

fn cast(poll: &Poll, stance: Stance) -> u32 {
    poll.ballots.values().filter(|ballot| ballot.choice == stance).count() as u32
}

fn count(poll: &Poll, seats: &BTreeMap<SeatId, Seat>) -> Tally {
    let [yes, no, abstain] = [Stance::Yes, Stance::No, Stance::Abstain].map(|stance| cast(poll, stance));
    let silent = missing_votes(poll, seats).count() as u32;
    let needed = (yes + no + abstain + silent) / 2 + 1;
    let result = if yes >= needed {
        PollResult::Passed
    } else if no + abstain > 0 && yes + silent < needed {
        PollResult::Lost
    } else {
        PollResult::Open
    };
    Tally { yes, no, abstain, needed, result }
}
