//! Tokens: who holds one, and how fast they may use it.

use std::collections::BTreeMap;

use edge::{Allowance, Outcome};
use engine::api::SeatTokens;
use engine::{Actor, Id, SeatId};
use serde::{Deserialize, Serialize};
use wire::{Refusal, Token};

use super::host::{Host, Live};

const MAX_LINKS: u32 = 1_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Person,
    Agent,
    /// A spectator or a share link.
    Watcher,
    /// Good for one reclaim, and nothing else.
    Recovery,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Holder {
    pub hash: String,
    pub role: Role,
    pub seat: Option<u32>,
}

impl Holder {
    pub fn seat(&self) -> Option<SeatId> {
        self.seat.map(Id)
    }

    /// The origin comes from the token, and from nothing that the caller says.
    pub fn actor(&self) -> Result<Actor, Refusal> {
        match (self.role, self.seat()) {
            (Role::Person, Some(seat)) => Ok(Actor::person(seat)),
            (Role::Agent, Some(seat)) => Ok(Actor::agent(seat)),
            _ => Err(Refusal::new(
                "forbidden",
                "This token can only watch. Nothing changed.",
                "Take a seat with an invite.",
            )),
        }
    }

    pub fn person(&self) -> Result<Actor, Refusal> {
        self.actor().ok().filter(|_| self.role == Role::Person).ok_or_else(|| {
            Refusal::new(
                "forbidden",
                "This needs a person's own token. Nothing changed.",
                "Ask a person to do it on the page.",
            )
        })
    }
}

/// Each busy token's allowance of calls.
#[derive(Default)]
pub struct Meter(BTreeMap<String, Allowance<200, 100>>);

impl Live {
    pub fn charge(&mut self, holder: &Holder) -> Result<(), Refusal> {
        if !self.meta.metered {
            return Ok(());
        }
        let now = edge::now();
        self.meter.0.retain(|_, allowance| !allowance.is_full(now));
        if !self.meter.0.entry(holder.hash.clone()).or_default().spend(now) {
            return Err(Refusal::new(
                "rate_limited",
                "This token is calling too fast. Nothing changed.",
                "Wait a second, then try again.",
            ));
        }
        Ok(())
    }
}

impl Host {
    pub fn holder(&self, token: Option<&str>) -> Outcome<Holder> {
        Ok(self.find(token)?.filter(|holder| holder.role != Role::Recovery).ok_or_else(unauthorized)?)
    }

    pub fn issue(&self, live: &Live, role: Role, seat: Option<SeatId>) -> Outcome<String> {
        if matches!(role, Role::Watcher | Role::Recovery) {
            live.room.require_simulated()?;
        }
        let sql = &self.store.0;
        if role == Role::Watcher
            && sql.any(
                "SELECT 1 FROM tokens WHERE role = 'watcher' LIMIT 1 OFFSET ?",
                [f64::from(MAX_LINKS - 1).into()],
            )?
        {
            let message = format!("This room has {MAX_LINKS} read-only tokens. Nothing changed.");
            return Err(Refusal::new("room_full", message, "Ask the commander to revoke them.").into());
        }
        if role == Role::Recovery {
            sql.run(
                "DELETE FROM tokens WHERE role = 'recovery' AND seat = ?",
                [seat.map(|seat| f64::from(seat.0)).into()],
            )?;
        }
        let token = edge::new_token(&live.room.state().room_id)?;
        let role = serde_json::json!(role);
        sql.run(
            "INSERT INTO tokens VALUES (?, ?, ?)",
            [
                wire::sha256_hex(&token).into(),
                role.as_str().into(),
                seat.map(|seat| f64::from(seat.0)).into(),
            ],
        )?;
        Ok(token)
    }

    pub fn seat_tokens(&self, live: &Live, id: SeatId) -> Outcome<SeatTokens> {
        Ok(SeatTokens {
            id,
            person_token: self.issue(live, Role::Person, Some(id))?,
            agent_token: self.issue(live, Role::Agent, Some(id))?,
        })
    }

    /// The old device may be lost, so its tokens go with the code.
    pub(super) fn redeem(&self, code: &str) -> Outcome<SeatId> {
        let holder = self.find(Some(code))?.filter(|holder| holder.role == Role::Recovery);
        let seat = holder.and_then(|holder| holder.seat()).ok_or_else(unauthorized)?;
        self.revoke_seat(seat)?;
        Ok(seat)
    }

    pub(super) fn revoke_seat(&self, seat: SeatId) -> Outcome<()> {
        self.store.0.run("DELETE FROM tokens WHERE seat = ?", [f64::from(seat.0).into()])?;
        self.expel(|holder| holder.seat() == Some(seat));
        Ok(())
    }

    pub(super) fn revoke_links(&self) -> Outcome<()> {
        self.store.0.run("DELETE FROM tokens WHERE role = 'watcher'", [])?;
        self.expel(|holder| holder.role == Role::Watcher);
        Ok(())
    }

    fn find(&self, token: Option<&str>) -> Outcome<Option<Holder>> {
        let Some(token) = token.and_then(Token::parse) else { return Ok(None) };
        Ok(self
            .store
            .0
            .rows("SELECT hash, role, seat FROM tokens WHERE hash = ?", [token.hash().into()])?
            .pop())
    }
}

/// Hashes are compared, so timing says nothing about the invite.
pub fn require_invite(live: &Live, offered: &str) -> Result<(), Refusal> {
    let right =
        !live.meta.invite.is_empty() && wire::sha256_hex(offered) == wire::sha256_hex(&live.meta.invite);
    right.ok_or_else(|| {
        Refusal::new(
            "forbidden",
            "That invite is wrong, or was replaced.",
            "Ask the commander for a new one.",
        )
    })
}

pub fn unauthorized() -> Refusal {
    Refusal::new(
        "unauthorized",
        "The token is missing, revoked or for another room.",
        "Send one of this room's tokens as a bearer token.",
    )
}
