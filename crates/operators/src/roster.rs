//! Operators, their sessions, and the settings that they sign.
//!
//! A challenge is derived from its purpose, a ticket and a secret, so asking for one stores nothing
//! and a stranger cannot crowd out an operator's. Only tickets that were used are remembered.

use std::collections::BTreeMap;

use engine::Operator;
use proof::Assertion;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wire::{Refusal, sha256_hex};

use crate::TenantSettings;
use crate::api::*;

const MINUTE_MS: i64 = 60_000;
const TICKET_MS: i64 = 3 * MINUTE_MS;
const LINK_MS: i64 = 60 * MINUTE_MS;
const SESSION_MS: i64 = 120 * MINUTE_MS;
/// Of those in service, and of links that wait to be used.
const MAX_OPERATORS: usize = 100;
const MAX_SESSIONS_EACH: usize = 10;
const MAX_NAME_LENGTH: usize = 40;
const MAX_CREDENTIAL_ID_LENGTH: usize = 1_400;

#[derive(Serialize, Deserialize)]
pub struct Roster {
    secret: String,
    members: Vec<Member>,
    /// By the hash of their code.
    links: BTreeMap<String, Link>,
    sessions: Vec<Session>,
    /// With when each would have lapsed.
    used_tickets: BTreeMap<String, i64>,
    /// A hash of the URL and token that the settings were made for.
    tenant: String,
    settings: TenantSettings,
    revision: u32,
    changed_by: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Member {
    operator: Operator,
    enrolled_at: i64,
    revoked_at: Option<i64>,
}

#[derive(Serialize, Deserialize)]
struct Link {
    name: String,
    ends_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Session {
    /// Of its token.
    pub hash: String,
    pub operator: Operator,
    pub ends_at: i64,
}

/// Where and when a passkey is used.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    pub origin: &'a str,
    pub now: i64,
}

impl Roster {
    pub fn new(secret: String) -> Result<Self, Refusal> {
        Ok(Self {
            secret,
            members: Vec::new(),
            links: BTreeMap::new(),
            sessions: Vec::new(),
            used_tickets: BTreeMap::new(),
            tenant: String::new(),
            settings: TenantSettings::starting()?,
            revision: 0,
            changed_by: None,
        })
    }

    /// What was allowed in one tenant is not allowed in the next. Says whether anything changed.
    pub fn point_at(&mut self, tenant: String) -> bool {
        let moved = self.tenant != tenant;
        if moved {
            (self.tenant, self.changed_by, self.settings.read_only) = (tenant, None, true);
            self.revision += 1;
        }
        moved
    }

    pub fn settings(&self) -> (u32, &TenantSettings) {
        (self.revision, &self.settings)
    }

    /// Lets whoever holds `code` enrol once, until the time returned. It replaces the name's earlier link.
    pub fn add_link(&mut self, name: &str, code: &str, now: i64) -> Result<i64, Refusal> {
        let name = wire::plain(name);
        if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
            return Err(Refusal::invalid(format!("name must be 1 to {MAX_NAME_LENGTH} characters long")));
        }
        if self.serving().any(|operator| operator.name == name) {
            return Err(Refusal::invalid(
                "An operator already has that name, and the ledger must tell them apart",
            ));
        }
        self.links.retain(|_, link| now < link.ends_at && link.name != name);
        if self.links.len() + self.serving().count() >= MAX_OPERATORS {
            let message = format!("There are {MAX_OPERATORS} operators and unused links. Nothing changed.");
            return Err(Refusal::new("roster_full", message, "Revoke an operator first."));
        }
        self.links.insert(sha256_hex(code), Link { name, ends_at: now + LINK_MS });
        Ok(now + LINK_MS)
    }

    /// A change that would be refused gets no challenge, so nobody signs in vain.
    pub fn challenge(
        &self,
        purpose: &Purpose,
        token: &str,
        nonce: &str,
        now: i64,
    ) -> Result<Challenge, Refusal> {
        let (name, session) = match purpose {
            Purpose::Enrol(code) => (Some(self.link(code, now)?.name.clone()), None),
            Purpose::SignIn {} => (None, None),
            Purpose::Change(change) => {
                let session = self.session(token, now)?;
                self.check(change)?;
                (Some(session.operator.name.clone()), Some(session))
            }
        };
        let ticket = format!("{}.{nonce}", now + TICKET_MS);
        Ok(Challenge { challenge: self.derive(purpose, session, &ticket), ticket, name })
    }

    /// The new operator gets `id`, and is signed in with `token`.
    pub fn enrol(&mut self, enrol: &Enrol, id: String, token: &str, at: Occasion) -> Result<(), Refusal> {
        let name = self.link(&enrol.code, at.now)?.name.clone();
        self.unused_until(&enrol.ticket, at.now)?;
        let challenge = self.derive(&Purpose::Enrol(enrol.code.clone()), None, &enrol.ticket);
        let passkey = enrol.enrolment.accept(at.origin, &challenge)?;
        let taken = self.members.iter().any(|member| member.operator.passkey.id == passkey.id);
        if taken || !(1..=MAX_CREDENTIAL_ID_LENGTH).contains(&passkey.id.len()) {
            return Err(Refusal::invalid("That passkey's id is already enrolled, or is not one"));
        }
        self.links.remove(&sha256_hex(&enrol.code));
        let operator = Operator { id, name, passkey };
        self.members.push(Member { operator: operator.clone(), enrolled_at: at.now, revoked_at: None });
        self.open_session(operator, token, at.now);
        Ok(())
    }

    pub fn sign_in(&mut self, sign_in: &SignIn, token: &str, at: Occasion) -> Result<(), Refusal> {
        let operator = self.serving().find(|operator| operator.passkey.id == sign_in.assertion.id).cloned();
        let operator = operator.ok_or_else(|| {
            let recovery = "Ask whoever runs this deployment for an enrolment link.";
            Refusal::new("bad_assertion", "That passkey is no operator's.", recovery)
        })?;
        let challenge = self.derive(&Purpose::SignIn {}, None, &sign_in.ticket);
        self.spend(&operator, &sign_in.assertion, &challenge, &sign_in.ticket, at)?;
        self.open_session(operator, token, at.now);
        Ok(())
    }

    pub fn sign_out(&mut self, session: &Session) {
        self.sessions.retain(|open| open.hash != session.hash);
    }

    pub fn session(&self, token: &str, now: i64) -> Result<&Session, Refusal> {
        self.live_session(&sha256_hex(token), now).ok_or_else(|| {
            Refusal::new(
                "unauthorized",
                "This is for operators who are signed in.",
                "Sign in with your passkey.",
            )
        })
    }

    pub fn live_session(&self, hash: &str, now: i64) -> Option<&Session> {
        self.sessions.iter().find(|session| session.hash == hash && now < session.ends_at)
    }

    /// When the first session ends, or ended.
    pub fn next_expiry(&self) -> Option<i64> {
        self.sessions.iter().map(|session| session.ends_at).min()
    }

    pub fn drop_expired_sessions(&mut self, now: i64) {
        self.sessions.retain(|session| now < session.ends_at);
    }

    /// Carries out a change that the session's own passkey signed. Deleting a room is left to the caller.
    pub fn change(&mut self, session: &Session, signed: &SignedChange, at: Occasion) -> Result<(), Refusal> {
        let challenge = self.derive(&Purpose::Change(signed.change.clone()), Some(session), &signed.ticket);
        self.check(&signed.change)?;
        self.spend(&session.operator, &signed.assertion, &challenge, &signed.ticket, at)?;
        match &signed.change {
            Change::Settings { to, .. } => {
                (self.settings, self.changed_by) = (to.clone(), Some(session.operator.name.clone()));
                self.revision += 1;
            }
            Change::Revoke(id) => {
                self.sessions.retain(|session| session.operator.id != *id);
                for member in self.members.iter_mut().filter(|member| member.operator.id == *id) {
                    member.revoked_at = Some(at.now);
                }
            }
            Change::DeleteRoom(_) => {}
        }
        Ok(())
    }

    pub fn desk(&self, session: &Session, unattended_today: u32) -> Desk {
        let view = |Member { operator, enrolled_at, revoked_at }: &Member| OperatorView {
            id: operator.id.clone(),
            name: operator.name.clone(),
            enrolled_at: *enrolled_at,
            revoked_at: *revoked_at,
        };
        Desk {
            me: session.operator.id.clone(),
            credential_id: session.operator.passkey.id.clone(),
            session_ends_at: session.ends_at,
            operators: self.members.iter().map(view).collect(),
            settings: self.settings.clone(),
            revision: self.revision,
            changed_by: self.changed_by.clone(),
            unattended_today,
        }
    }

    fn check(&self, change: &Change) -> Result<(), Refusal> {
        match change {
            Change::Settings { revision, .. } if *revision != self.revision => Err(Refusal::new(
                "stale_state",
                "The settings were changed after you read them. Nothing changed.",
                "Read them again.",
            )),
            Change::Settings { to, .. } => to.policy().map(drop),
            Change::Revoke(id) if self.serving().all(|operator| operator.id != *id) => Err(Refusal::new(
                "not_found",
                "There is no such operator in service.",
                "Read the list again.",
            )),
            Change::Revoke(_) | Change::DeleteRoom(_) => Ok(()),
        }
    }

    fn derive(&self, purpose: &Purpose, session: Option<&Session>, ticket: &str) -> String {
        let session = session.map(|session| &session.hash);
        proof::challenge(&json!({ "purpose": purpose, "session": session, "nonce": [self.secret, ticket] }))
    }

    fn spend(
        &mut self,
        operator: &Operator,
        assertion: &Assertion,
        challenge: &str,
        ticket: &str,
        at: Occasion,
    ) -> Result<(), Refusal> {
        let ends_at = self.unused_until(ticket, at.now)?;
        operator.passkey.verify(assertion, at.origin, challenge)?;
        self.used_tickets.retain(|_, ends_at| at.now < *ends_at);
        self.used_tickets.insert(ticket.to_owned(), ends_at);
        Ok(())
    }

    fn unused_until(&self, ticket: &str, now: i64) -> Result<i64, Refusal> {
        let ends_at = ticket.split_once('.').and_then(|(ends_at, _)| ends_at.parse().ok());
        ends_at.filter(|ends_at| now < *ends_at && !self.used_tickets.contains_key(ticket)).ok_or_else(|| {
            let message = "That challenge has lapsed, or was already used. Nothing changed.";
            Refusal::new("bad_assertion", message, "Ask for a new one and sign it.")
        })
    }

    fn open_session(&mut self, operator: Operator, token: &str, now: i64) {
        let theirs = |session: &&Session| session.operator.id == operator.id;
        // Ended early but still listed, so that its rooms are told as for any other expiry.
        let excess =
            self.sessions.iter().rev().filter(theirs).nth(MAX_SESSIONS_EACH - 1).map(|old| old.hash.clone());
        for session in self.sessions.iter_mut().filter(|session| Some(&session.hash) == excess.as_ref()) {
            session.ends_at = session.ends_at.min(now);
        }
        self.sessions.push(Session { hash: sha256_hex(token), operator, ends_at: now + SESSION_MS });
    }

    fn link(&self, code: &str, now: i64) -> Result<&Link, Refusal> {
        self.links.get(&sha256_hex(code)).filter(|link| now < link.ends_at).ok_or_else(|| {
            let message = "This enrolment link was used, has lapsed or is wrong.";
            Refusal::new("forbidden", message, "Ask whoever runs this deployment for a new one.")
        })
    }

    fn serving(&self) -> impl Iterator<Item = &Operator> {
        self.members.iter().filter(|member| member.revoked_at.is_none()).map(|member| &member.operator)
    }
}
