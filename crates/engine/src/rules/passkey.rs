//! Locking a room to a passkey.

use proof::{Assertion, Enrolment, Passkey};
use serde_json::json;
use wire::Refusal;

use super::{Ruled, Step};
use crate::answer::Reply;
use crate::state::Assurance;
use crate::*;

impl Step<'_> {
    pub(super) fn lock_to_passkey(&mut self, enrolment: &Enrolment) -> Ruled {
        self.require_commander()?;
        if self.state.lock.passkey.is_some() {
            return Err(passkey_required(
                "This room is already locked to a passkey.",
                "Unlock it with that passkey first.",
            ));
        }
        let passkey = enrolment.accept(&self.terms.origin, &self.lock_challenge("enrol"))?;
        self.set_lock(true, Some(passkey));
        self.cancel_approvals(|approval| approval.assurance == Some(Assurance::Token));
        Ok(Reply::Done)
    }

    pub(super) fn unlock(&mut self, assertion: &Assertion) -> Ruled {
        self.require_commander()?;
        self.verify(Some(assertion), &self.lock_challenge("unlock"))?;
        self.set_lock(false, None);
        Ok(Reply::Done)
    }

    pub(super) fn sign_in(&mut self, assertion: &Assertion) -> Ruled {
        self.verify(Some(assertion), &self.lock_challenge("sign in"))?;
        self.state.lock.uses += 1;
        self.emit(Event::SignedIn);
        Ok(self.state.commander.map_or(Reply::Done, Reply::Seat))
    }

    /// The room stays locked, and the next commander enrols a passkey of their own.
    pub(super) fn release_passkey_for(
        &mut self,
        seat: SeatId,
        assertion: Option<&Assertion>,
    ) -> Result<(), Refusal> {
        if self.state.lock.required {
            self.verify(assertion, &self.hand_over_challenge(seat))?;
            self.set_lock(true, None);
        }
        Ok(())
    }

    /// What an approval with this assertion would prove.
    pub(super) fn assurance(
        &self,
        assertion: Option<&Assertion>,
        challenge: &str,
    ) -> Result<Assurance, Refusal> {
        if !self.state.lock.required && assertion.is_none() {
            return Ok(Assurance::Token);
        }
        self.verify(assertion, challenge).map(|()| Assurance::Passkey)
    }

    fn verify(&self, assertion: Option<&Assertion>, challenge: &str) -> Result<(), Refusal> {
        let passkey = self.state.lock.passkey.as_ref();
        let passkey = passkey
            .ok_or_else(|| passkey_required("No passkey is enrolled here.", "Enrol one as the commander."))?;
        let assertion = assertion
            .ok_or_else(|| passkey_required("This room is locked to a passkey.", "Sign with it."))?;
        passkey.verify(assertion, &self.terms.origin, challenge)
    }

    pub(super) fn set_lock(&mut self, required: bool, passkey: Option<Passkey>) {
        self.state.lock = state::Lock { required, passkey, uses: self.state.lock.uses + 1 };
        self.emit(Event::PasskeyChanged { locked: required });
    }
}

impl Room {
    /// What a phone signs to act for the commander, and with which credential.
    pub fn sign_in_challenge(&self) -> Option<(String, String)> {
        Some((self.lock_challenge("sign in"), self.state.lock.passkey.as_ref()?.id.clone()))
    }

    pub(crate) fn lock_challenge(&self, purpose: &str) -> String {
        let state = &self.state;
        proof::challenge(
            &json!({ "purpose": purpose, "room": state.room_id, "nonce": [state.salt, state.lock.uses] }),
        )
    }

    pub(crate) fn hand_over_challenge(&self, seat: SeatId) -> String {
        self.lock_challenge(&format!("hand over to {seat}"))
    }

    /// A request's challenge commits to the hash of its own entry, so it is made after sealing.
    pub(crate) fn commit_challenges(&mut self, events: &[Logged]) {
        let state = &mut self.state;
        for logged in events {
            if let Event::ApprovalRequested { approval: id } | Event::ChallengeRenewed { approval: id } =
                logged.event
                && let Some(approval) = state.approvals.get_mut(&id)
            {
                approval.challenge = proof::challenge(&json!({
                    "purpose": "approve",
                    "room": state.room_id,
                    "action": approval.action,
                    "request": state.head,
                    "nonce": [state.salt, id],
                }));
            }
        }
    }
}

fn passkey_required(cause: &str, recovery: &str) -> Refusal {
    Refusal::new("passkey_required", format!("{cause} Nothing changed."), recovery)
}
