//! A real room's side of the tie. It checks in with the Deployment object before it serves a token,
//! runs a model's call or sends a write, and does none of them if that fails. One exchange brings
//! the ledger and the queue up to date, and brings back the policy and the sessions that have ended.

use std::cell::Cell;

use edge::Outcome;
use engine::api::SeatTokens;
use engine::calls::Call;
use engine::state::SeatKind;
use engine::{Actor, Command, Id, Policy, Report, SeatId};
use operators::{Session, Summary};
use serde::{Deserialize, Serialize};
use wire::Refusal;

use crate::deployment;
use crate::room::{self, Holder, Host, Live, seat_in};

/// Past this, the oldest tokens stop working.
const MAX_PASSES: usize = 400;

#[derive(Default)]
pub struct Tie {
    /// The gate is about to decide on an unattended block, and holds a place in the day's budget.
    reserving: Cell<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct CheckIn {
    pub summary: Summary,
    pub entries: u32,
    /// The hashes of the sessions that hold tokens here.
    pub sessions: Vec<String>,
    pub reserving: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Standing {
    pub revision: u32,
    pub policy: Policy,
    pub ended: Vec<String>,
    pub unattended_today: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Boarding {
    pub session: Session,
    pub command: bool,
}

/// Kept beside the log.
#[derive(Default, Serialize, Deserialize)]
struct Crew {
    members: Vec<Member>,
    passes: Vec<Pass>,
    /// Of the settings that the room has.
    revision: u32,
    /// How many entries the deployment has heard of.
    reported: u32,
}

#[derive(Serialize, Deserialize)]
struct Member {
    seat: SeatId,
    operator: String,
    name: String,
}

/// A token's hash, and the session that it ends with.
#[derive(Serialize, Deserialize)]
struct Pass {
    token: String,
    session: String,
}

impl Host {
    /// In a real room, refuses a token whose operator is no longer signed in.
    pub async fn vet(&self, holder: &Holder) -> Outcome<()> {
        if self.check_in().await?.is_some()
            && self.crew_now()?.passes.iter().all(|pass| pass.token != holder.hash)
        {
            return Err(room::unauthorized().into());
        }
        Ok(())
    }

    /// Gives how much of the day's budget is used. Any other room does nothing, and gives `None`.
    pub async fn check_in(&self) -> Outcome<Option<u32>> {
        let Some(report) = self.with_stored(|live| self.report_of(live))? else { return Ok(None) };
        let standing: Standing = deployment::ask(&self.env, "check-in", &report).await?;
        self.with(|live| {
            let mut crew = self.crew(live)?;
            crew.reported = crew.reported.max(report.entries);
            crew.passes.retain(|pass| !standing.ended.contains(&pass.session));
            let is_news = standing.revision > crew.revision && standing.policy != live.room.triage()?.policy;
            crew.revision = crew.revision.max(standing.revision);
            self.keep(&crew)?;
            if is_news {
                self.execute(live, Actor::SYSTEM, &Command::Report(Report::Policy(standing.policy)))?;
            }
            Ok(Some(standing.unattended_today))
        })
    }

    pub fn owes_report(&self, live: &Live) -> bool {
        is_real(live) && !self.crew(live).is_ok_and(|crew| crew.reported >= live.room.state().entries)
    }

    /// Two rooms that read the tenant's list at once would both find the budget's last place free, so
    /// the deployment counts too. The gate must decide with no await after this.
    pub async fn reserve(&self, actor: Actor, call: &Call, lookup: &mut triage::Lookup) -> Outcome<()> {
        let may_run_unattended = |live: &mut Live| {
            Ok(is_real(live) && live.room.running_model().is_some_and(|(seat, _)| actor.seat == Some(seat)))
        };
        if !matches!(call, Call::ProposeIocBlock(_)) || !self.with_stored(may_run_unattended)? {
            return Ok(());
        }
        self.tie.reserving.set(true);
        let counted = self.check_in().await;
        self.tie.reserving.set(false);
        // The gate adds the room's own blocks that are under way, which the ledger already has.
        let own = self.with_stored(|live| Ok(live.room.jobs().filter(|(_, job)| job.unattended).count()))?;
        let counted = counted.ok().flatten().map(|used| used.saturating_sub(own as u32));
        lookup.unattended_today = lookup.unattended_today.zip(counted).map(|(listed, used)| listed.max(used));
        Ok(())
    }

    /// Seats an operator whom the deployment vouches for.
    pub fn board(&self, Boarding { session, command }: Boarding) -> Outcome<SeatTokens> {
        self.with(|live| {
            let (mut crew, operator) = (self.crew(live)?, session.operator);
            let seated = |member: &&Member| {
                member.operator == operator.id && live.room.seat_of(Actor::person(member.seat)).is_ok()
            };
            let seat = match crew.members.iter().find(seated).map(|member| member.seat) {
                Some(seat) => seat,
                None => {
                    let (name, kind) = (operator.name.clone(), SeatKind::Person);
                    let seat = seat_in(&self.execute(live, Actor::SYSTEM, &Command::Seat { name, kind })?)?;
                    crew.members.push(Member {
                        seat,
                        operator: operator.id.clone(),
                        name: operator.name.clone(),
                    });
                    seat
                }
            };
            if command && live.room.state().commander != Some(seat) {
                self.execute(live, Actor::SYSTEM, &Command::Report(Report::Operator { seat, operator }))?;
            }
            let tokens = self.seat_tokens(live, seat)?;
            for token in [&tokens.person_token, &tokens.agent_token] {
                crew.passes.push(Pass { token: wire::sha256_hex(token), session: session.hash.clone() });
            }
            crew.passes.drain(..crew.passes.len().saturating_sub(MAX_PASSES));
            self.keep(&crew).map(|()| tokens)
        })
    }

    /// Shuts everyone out of a room that is about to be deleted, and brings the ledger up to date.
    pub async fn disband(&self) -> Outcome<()> {
        self.with(|live| {
            if live.room.running_model().is_some() || live.room.jobs().next().is_some() {
                let message = "The run or one of its writes is under way. Nothing changed.";
                let recovery = "Delete the room once it has settled.";
                return Err(Refusal::new("apply_in_progress", message, recovery).into());
            }
            self.close_all();
            self.keep(&Crew { passes: Vec::new(), ..self.crew(live)? })
        })?;
        self.check_in().await.map(drop)
    }

    fn report_of(&self, live: &Live) -> Outcome<Option<CheckIn>> {
        if !is_real(live) {
            return Ok(None);
        }
        let crew = self.crew(live)?;
        let name =
            |seat| crew.members.iter().find(|member| member.seat == seat).map(|member| member.name.clone());
        let summary = Summary::of(&live.room, name);
        let mut sessions: Vec<_> = crew.passes.iter().map(|pass| pass.session.clone()).collect();
        sessions.dedup();
        Ok(Some(CheckIn {
            summary: summary.ok_or_else(|| edge::Fault::Broken("a real room has no run".into()))?,
            entries: live.room.state().entries,
            sessions,
            reserving: self.tie.reserving.get(),
        }))
    }

    /// At first, just the operator who started the run.
    fn crew(&self, live: &Live) -> Outcome<Crew> {
        if let Some(crew) = self.store.get("crew")? {
            return Ok(crew);
        }
        let founder = live.room.alert()?.operator.clone().ok_or_else(room::no_room)?;
        let members = vec![Member { seat: Id(1), operator: founder.id, name: founder.name }];
        Ok(Crew { members, ..Crew::default() })
    }

    fn crew_now(&self) -> Outcome<Crew> {
        self.with_stored(|live| self.crew(live))
    }

    /// A token without a pass is revoked, and its sockets and streams are closed.
    fn keep(&self, crew: &Crew) -> Outcome<()> {
        let tokens: Vec<_> = crew.passes.iter().map(|pass| &pass.token).collect();
        let query = "DELETE FROM tokens WHERE hash NOT IN (SELECT value FROM json_each(?)) RETURNING hash";
        if self.store.0.any(query, [serde_json::to_string(&tokens)?.into()])? {
            self.expel(|holder| !tokens.contains(&&holder.hash));
        }
        self.store.put("crew", crew)
    }
}

fn is_real(live: &Live) -> bool {
    live.room.alert().is_ok_and(|alert| alert.operator.is_some())
}
