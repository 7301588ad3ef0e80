//! A room's HTTP routes, under `/api/rooms/{id}`.

use std::rc::Rc;

use edge::Outcome;
use engine::api::*;
use engine::state::SeatKind;
use engine::{Actor, Command, Id};
use serde_json::{Map, Value, json};
use wire::Refusal;
use worker::Method::{Delete, Get, Patch, Post};
use worker::{Request, Response};

use super::access::{Holder, Role, require_invite, unauthorized};
use super::host::{Host, Live};
use super::lifecycle::seat_in;

const JSON: &str = "application/json";

impl Host {
    pub(super) async fn serve(self: &Rc<Self>, mut request: Request) -> Outcome<Response> {
        let body = if request.method() == Get { Vec::new() } else { request.bytes().await? };
        let path = request.path();
        let segments: Vec<&str> = path.split('/').skip(1).collect();
        match (request.method(), segments.as_slice()) {
            (Post, ["internal", "open"]) => edge::json(201, &self.open(serde_json::from_slice(&body)?)?),
            (Post, ["internal", "copy"]) => {
                edge::json(200, &self.copy(&serde_json::from_slice::<Vec<_>>(&body)?)?)
            }
            (Post, ["internal", "branch"]) => edge::json(201, &self.branch(serde_json::from_slice(&body)?)?),
            (Post, ["internal", "tenant"]) => {
                edge::json(200, &self.share_tenant(&serde_json::from_slice::<String>(&body)?)?)
            }
            (Post, ["internal", "check-in"]) => edge::json(200, &self.check_in().await?),
            (Post, ["internal", "board"]) => edge::json(201, &self.board(serde_json::from_slice(&body)?)?),
            (Post, ["internal", "disband"]) => {
                self.disband().await?;
                edge::json(200, &self.delete().await?)
            }
            (_, ["api", "runs", _, rest @ ..]) => self.serve_run(&request, rest, &body).await,
            (Get, ["api", "rooms", _, "ws"]) => self.accept(&request),
            (method, ["api", "rooms", _, door @ ("seats" | "spectators" | "reclaim")]) => {
                self.with(|live| self.admit(live, method, door, &body))
            }
            (_, ["api", "rooms", _, rest @ ..]) => {
                let holder = self.with(|live| {
                    let holder = self.holder(edge::bearer(&request).as_deref())?;
                    self.note_visit(live).map(|()| holder)
                })?;
                if holder.role != Role::Agent && request.headers().has("x-agent-only")? {
                    return Err(unauthorized().into());
                }
                self.vet(&holder).await?;
                self.serve_holder(&request, &holder, rest, &body).await
            }
            _ => Err(edge::no_route()),
        }
    }

    /// The ways in that take no token.
    fn admit(&self, live: &mut Live, method: worker::Method, door: &str, body: &[u8]) -> Outcome<Response> {
        live.room.require_simulated()?;
        let seat = match (method, door) {
            (Post, "seats") => {
                let Admission { invite, name } = edge::json_body(body)?;
                require_invite(live, &invite)?;
                seat_in(&self.execute(
                    live,
                    Actor::SYSTEM,
                    &Command::Seat { name, kind: SeatKind::Person },
                )?)?
            }
            (Post, "spectators") => {
                require_invite(live, &edge::json_body::<Admission>(body)?.invite)?;
                return edge::json(201, &Pass { token: self.issue(live, Role::Watcher, None)? });
            }
            (Get, "reclaim") => {
                let unlocked = || {
                    Refusal::new(
                        "passkey_required",
                        "This room has no passkey.",
                        "Lock it to one first, as the commander.",
                    )
                };
                let (challenge, credential_id) = live.room.sign_in_challenge().ok_or_else(unlocked)?;
                return edge::json(200, &SignInChallenge { challenge, credential_id });
            }
            (Post, "reclaim") => match edge::json_body(body)? {
                Reclaim { recovery: Some(code), assertion: None } => self.redeem(&code)?,
                Reclaim { recovery: None, assertion: Some(assertion) } => {
                    seat_in(&self.execute(live, Actor::SYSTEM, &Command::SignIn { assertion })?)?
                }
                _ => return Err(Refusal::invalid("Give either recovery or assertion").into()),
            },
            _ => return Err(edge::no_route()),
        };
        edge::json(201, &self.seat_tokens(live, seat)?)
    }

    async fn serve_holder(
        self: &Rc<Self>,
        request: &Request,
        holder: &Holder,
        path: &[&str],
        body: &[u8],
    ) -> Outcome<Response> {
        match (request.method(), path) {
            (Post, ["tools", name]) => {
                return edge::text(200, JSON, self.call(holder, name, edge::json_body(body)?).await?.text);
            }
            (Post, ["approvals", id]) => {
                let mut decision: Map<String, Value> = edge::json_body(body)?;
                decision.insert("approvalId".into(), (*id).into());
                return self.decide(holder, decision.into()).await;
            }
            _ => self.with(|live| Ok(live.charge(holder)?))?,
        }
        let query = |name| edge::query(request, name);
        let as_leader =
            |live: &Live| holder.person().and_then(|actor| live.room.require_leader(actor).map(|()| actor));
        match (request.method(), path) {
            (Get, []) => edge::json(200, &self.with(|live| self.view(live))?),
            (Get, ["tools"]) => edge::json(
                200,
                &json!({ "tools": engine::calls::tools(self.with(|live| Ok(live.room.mode()))?) }),
            ),
            (Get, ["observations", id]) => self.observation(id).await,
            (Get, ["answer"]) => {
                edge::json(200, &self.with(|live| Ok(live.room.answer_key(holder.person()?, edge::now())?))?)
            }
            (Get, ["debrief"]) => edge::json(200, &self.with(|live| Ok(live.room.debrief()?))?),
            (Get, ["report"]) => self.report(query("format").is_some_and(|format| format == "json")),
            (Get, ["history"]) => self.history(
                query("from")
                    .map_or(Ok(0), |from| from.parse())
                    .map_err(|_| Refusal::invalid("from must be an event's number"))?,
            ),
            (Get, ["record"]) => self.record(),
            (Post, ["fork"]) => edge::json(
                201,
                &self.fork(request, holder.person()?, edge::json_body::<NewFork>(body)?.seq).await?,
            ),
            (Post, ["again"]) => edge::json(201, &self.again(request, holder.person()?).await?),
            (Post, ["model"]) => self.seat_model(request, holder).await,
            (Post, ["agents"]) => self.with(|live| {
                let command =
                    Command::Seat { name: edge::json_body::<NewAgent>(body)?.name, kind: SeatKind::Headless };
                let id = seat_in(&self.execute(live, holder.person()?, &command)?)?;
                edge::json(201, &AgentSeat { id, agent_token: self.issue(live, Role::Agent, Some(id))? })
            }),
            (Post, ["links"]) => self.with(|live| {
                // Afterwards, anyone who took part may hand out the debrief.
                if live.room.state().ended { holder.person() } else { as_leader(live) }?;
                edge::json(201, &Pass { token: self.issue(live, Role::Watcher, None)? })
            }),
            (Post, ["recovery"]) => self.with(|live| {
                edge::json(201, &Pass { token: self.issue(live, Role::Recovery, as_leader(live)?.seat)? })
            }),
            (method @ (Get | Patch), ["settings"]) => self.with(|live| {
                if method == Patch {
                    live.room.require_simulated()?;
                    as_leader(live)?;
                    self.change_settings(live, &edge::json_body(body)?)?;
                }
                edge::json(
                    200,
                    &Settings {
                        invite: as_leader(live).ok().map(|_| live.meta.invite.clone()),
                        deleted_at: self.deleted_at(live),
                    },
                )
            }),
            (Delete, []) => {
                self.with(|live| Ok(live.room.require_simulated()?))?;
                self.with(|live| Ok(live.room.require_host(holder.person()?)?))?;
                self.delete().await?;
                Ok(Response::empty()?.with_status(204))
            }
            _ => Err(edge::no_route()),
        }
    }

    /// The `decide` control, as a route with a fitting status.
    pub async fn decide(self: &Rc<Self>, holder: &Holder, decision: Value) -> Outcome<Response> {
        holder.person()?;
        let answer = self.call(holder, "decide", decision).await?;
        edge::text(answer.status, JSON, answer.text)
    }

    async fn observation(&self, id: &str) -> Outcome<Response> {
        let request = Id::parse(id).map(|id| self.store.observation(id)).transpose()?.flatten();
        let request = request.ok_or_else(|| {
            Refusal::new("not_found", "There is no such observation.", "Take an id from the view.")
        })?;
        let reading = self.read_world(&request).await?;
        let content = self.with(|live| Ok(live.room.shown(reading.content)))?;
        edge::json(200, &ObservationBody { query: request.query, world_ms: request.at_ms, content })
    }

    fn change_settings(&self, live: &mut Live, change: &SettingsChange) -> Outcome<()> {
        live.meta.keep = change.keep.unwrap_or(live.meta.keep);
        if change.new_invite == Some(true) {
            live.meta.invite = edge::random_hex()?;
        }
        if change.revoke_links == Some(true) {
            self.revoke_links()?;
        }
        self.store.put("meta", &live.meta)
    }
}
