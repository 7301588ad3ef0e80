//! Whether waiting moves the stepped clock. In a coached case that clock is the player's, and an
//! agent that is waiting for them must not spend it.

use super::Step;
use crate::state::{Scene, Seat, Status};
use crate::*;

impl Step<'_> {
    pub(super) fn note_pace(&mut self, command: &Command) {
        let Some(id) = self.actor.seat.filter(|_| self.is_players_clock()) else { return };
        let state = &mut self.room.state;
        let Some(seat) = state.seats.get(&id) else { return };
        if self.actor.origin == Origin::Agent {
            if matches!(command, Command::Touch) {
                state.drill.unheard.remove(&id);
            }
            return;
        }
        for Logged { event, .. } in &self.events {
            match event {
                Event::SceneChanged { .. } => state.drill.begun |= seat.scene == Scene::Console,
                Event::Observed { .. } | Event::ApprovalRequested { .. } | Event::HintGiven { .. } => {
                    state.drill.begun = true;
                }
                Event::ApprovalGranted { approval, .. } | Event::ApprovalDeclined { approval } => {
                    state.drill.begun = true;
                    let asker = state.approvals.get(approval).map(|approval| approval.by);
                    let agent = asker.filter(|by| by.origin == Origin::Agent && seat.connected);
                    state.drill.unheard.extend(agent.and_then(|agent| agent.seat));
                }
                _ => {}
            }
        }
        state.drill.begun |= matches!(command, Command::Wait { .. });
    }
}

impl Room {
    pub(crate) fn waiting_is_a_move(&self, actor: Actor) -> bool {
        let state = &self.state;
        let pending = state.approvals.values().any(|approval| approval.status == Status::AwaitingHuman);
        // With no page at all, whoever drives the room is already playing.
        let has_page = |seat: &Seat| !seat.left && (seat.connected || seat.page_closed);
        let arriving = !state.drill.begun && state.seats.values().any(has_page);
        let held = actor.origin == Origin::Agent && self.is_players_clock() && arriving;
        self.terms.clock == ClockKind::Stepped && !pending && !held && self.player(actor).is_ok()
    }

    /// Whether the answer that this agent would wait for has come already.
    pub(crate) fn has_unheard_answer(&self, actor: Actor) -> bool {
        actor.origin == Origin::Agent && actor.seat.is_some_and(|id| self.state.drill.unheard.contains(&id))
    }

    fn is_players_clock(&self) -> bool {
        let terms = &self.terms;
        (terms.mode, terms.approver, terms.clock) == (Mode::Coached, Approver::Commander, ClockKind::Stepped)
    }
}
