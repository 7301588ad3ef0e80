//! A room's beginning and end: opening, forking, keeping and deleting.

use edge::{Fault, Outcome};
use engine::answer::Reply;
use engine::api::CreatedRoom;
use engine::record::Entry;
use engine::{Actor, Command, SeatId, Setup, Subject, TenantKind};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use wire::Refusal;
use worker::Request;

use super::host::{Host, Live};
use super::store::{Meta, setup_of};
use crate::quota::{self, DAY_MS, Quota};
use crate::{rooms, scenarios};

const RETENTION_MS: i64 = engine::limits::RETENTION_DAYS * DAY_MS;
/// When a half-copied fork is cleared away, and when a failed deletion is tried again.
const TIDY_UP_MS: i64 = 60 * 60_000;
const COPY_PAGE: u32 = 250;

#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub setup: Setup,
    pub metered: bool,
    /// The way to a triage run's tenant.
    pub access: Option<crate::triage::Access>,
}

/// Ends the copying of a log into a new room. Until then the room has no token, so nobody can reach it.
#[derive(Serialize, Deserialize)]
pub struct Branch {
    command: Command,
    metered: bool,
}

impl Host {
    pub(super) fn open(&self, Opening { setup, metered, access }: Opening) -> Outcome<CreatedRoom> {
        let meta = Meta { keep: setup.tenant == TenantKind::Real, ..new_meta(metered)? };
        let mut live = Live::new(engine::Room::new(&setup, scenarios::shared)?, meta);
        let origin = setup.origin.clone();
        let executed = live.room.execute(Actor::SYSTEM, &Command::Open(Box::new(setup)), edge::now())?;
        self.store.create(&live.meta)?;
        access.iter().try_for_each(|access| self.store.put("access", access))?;
        let reply = self.commit(&mut live, executed)?;
        self.adopt(live);
        self.with(|live| self.welcome(live, &reply, &origin))
    }

    /// Runs the same incident afresh, for another team.
    pub(super) async fn again(&self, request: &Request, actor: Actor) -> Outcome<CreatedRoom> {
        let (name, metered) = self.may_branch(request, actor).await?;
        let mut setup =
            Setup { room_id: edge::new_id('r')?, salt: edge::random_hex()?, name, ..self.store.setup()? };
        if let Subject::Drill(drill) = &mut setup.subject {
            drill.seed_chosen = true;
        }
        rooms::open(&self.env, &Opening { setup, metered, access: None }).await
    }

    pub(super) async fn fork(&self, request: &Request, actor: Actor, seq: u32) -> Outcome<CreatedRoom> {
        let (name, metered) = self.may_branch(request, actor).await?;
        if self.store.ending_seq()?.is_none_or(|end| seq >= end) {
            return Err(Refusal::invalid("seq must be an event before the end").into());
        }
        let room_id = edge::new_id('r')?;
        for from in (0..=seq).step_by(COPY_PAGE as usize) {
            let entries = self.store.entries(from, (from + COPY_PAGE).min(seq + 1))?;
            rooms::tell::<IgnoredAny>(&self.env, &room_id, "copy", &entries).await?;
        }
        let seat = actor.seat.unwrap_or(engine::Id(1));
        let command = Command::Fork { room_id: room_id.clone(), salt: edge::random_hex()?, name, seat };
        rooms::tell(&self.env, &room_id, "branch", &Branch { command, metered }).await
    }

    pub(super) fn copy(&self, entries: &[String]) -> Outcome<()> {
        if let Some(first) = entries.first().filter(|_| self.store.exists().is_ok_and(|exists| !exists)) {
            let live = Live::new(engine::Room::new(&setup_of(first)?, scenarios::shared)?, Meta::default());
            self.store.create(&live.meta)?;
            self.adopt(live);
            self.wake_by(edge::now() + TIDY_UP_MS)?;
        }
        self.with_stored(|live| {
            entries.iter().try_for_each(|entry| {
                let executed =
                    live.room.replay(&serde_json::from_str::<Entry>(entry)?).map_err(Fault::Broken)?;
                self.commit(live, executed).map(drop)
            })
        })
    }

    pub(super) fn branch(&self, Branch { command, metered }: Branch) -> Outcome<CreatedRoom> {
        let reply = self.with_stored(|live| {
            live.meta = new_meta(metered)?;
            self.store.put("meta", &live.meta)?;
            self.execute(live, Actor::SYSTEM, &command)
        })?;
        let origin = self.store.setup()?.origin;
        self.with(|live| self.welcome(live, &reply, &origin))
    }

    /// When an unused room goes. A kept room and a real one stay until someone deletes them.
    pub(super) fn deleted_at(&self, live: &Live) -> Option<i64> {
        (!live.meta.keep).then_some(live.meta.last_visit + DAY_MS + RETENTION_MS)
    }

    pub(super) fn is_abandoned(&self, live: &mut Live) -> Outcome<bool> {
        if self.has_audience() {
            self.note_visit(live)?;
        }
        let overdue = self.deleted_at(live).map(|at| edge::now() - at).filter(|late| *late >= 0);
        // In memory only: should the deletion fail, the next try waits a while.
        live.meta.last_visit += overdue.map_or(0, |late| late + TIDY_UP_MS);
        Ok(overdue.is_some())
    }

    pub fn note_visit(&self, live: &mut Live) -> Outcome<()> {
        let now = edge::now();
        if now - live.meta.last_visit < DAY_MS {
            return Ok(());
        }
        live.meta.last_visit = now;
        self.store.put("meta", &live.meta)
    }

    /// The World goes first: if that fails, the room is still there to try again.
    pub(super) async fn delete(&self) -> Outcome<()> {
        let room = self.id()?;
        self.release_run().await?;
        self.delete_world().await?;
        self.close_all();

        self.state.storage().delete_all().await?;
        self.unload();
        self.announce();
        edge::log("room_deleted", serde_json::json!({ "room": room }));
        Ok(())
    }

    /// Gives the brancher's name, and whether the new room is metered.
    async fn may_branch(&self, request: &Request, actor: Actor) -> Outcome<(String, bool)> {
        let terms = self.with(|live| {
            live.room.story()?;
            live.room.require_ended()?;
            Ok((live.room.seat_of(actor)?.1.name.clone(), live.meta.metered))
        })?;
        // The seat's token admits it, so it needs no access code.
        quota::take(request, &self.env, Quota { gated: false, ..Quota::ROOMS }).await?;
        Ok(terms)
    }

    fn welcome(&self, live: &Live, reply: &Reply, origin: &str) -> Outcome<CreatedRoom> {
        let (room_id, invite) = (live.room.state().room_id.clone(), live.meta.invite.clone());
        edge::log("room_opened", serde_json::json!({ "room": room_id, "mode": live.room.mode() }));
        let url = format!("{origin}/r/{room_id}#invite={invite}");
        Ok(CreatedRoom { seat: self.seat_tokens(live, seat_in(reply)?)?, room_id, url, invite })
    }
}

pub fn seat_in(reply: &Reply) -> Outcome<SeatId> {
    if let Reply::Seat(seat) = reply {
        Ok(*seat)
    } else {
        Err(Fault::Broken("the engine gave no seat".into()))
    }
}

fn new_meta(metered: bool) -> Outcome<Meta> {
    Ok(Meta {
        format: engine::FORMAT,
        invite: edge::random_hex()?,
        metered,
        keep: false,
        last_visit: edge::now(),
    })
}
