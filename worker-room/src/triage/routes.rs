//! A room's routes under `/api/runs/{id}`, and seating the model in a drill.

use std::rc::Rc;

use edge::Outcome;
use engine::Command;
use serde_json::{Value, json};
use wire::Refusal;
use worker::Method::{Delete, Get, Post};
use worker::{Request, Response};

use super::dispatch::Earlier;
use super::model::analyst;
use super::tenant::{Access, administer};
use crate::quota::{self, Quota};
use crate::room::{Holder, Host, seat_in};

impl Host {
    pub async fn serve_run(
        self: &Rc<Self>,
        request: &Request,
        path: &[&str],
        body: &[u8],
    ) -> Outcome<Response> {
        let holder = self.with(|live| {
            let holder = self.holder(edge::bearer(request).as_deref())?;
            live.room.alert()?;
            live.charge(&holder)?;
            self.note_visit(live).map(|()| holder)
        })?;
        self.vet(&holder).await?;
        match (request.method(), path) {
            (Get, []) => edge::json(200, &self.with(|live| Ok(live.room.run()))?),
            (Get, ["stream"]) => {
                let last_id = request.headers().get("last-event-id")?.filter(|id| !id.is_empty());
                let last_id = last_id.map(|id| id.parse().unwrap_or(usize::MAX));
                self.with(|live| self.listen(live, &holder, last_id))
            }
            (Post, ["approve"]) => self.decide(&holder, edge::json_body(body)?).await,
            // What the simulator counted, and faults to queue in it, for rehearsing a bad day.
            (method @ Get, ["tenant"]) | (method @ Post, ["tenant", "faults"]) => {
                let suffix = if method == Post { "/faults" } else { "" };
                let path = format!("/{}{suffix}", self.simulated_tenant(&holder)?.0);
                edge::json(
                    200,
                    &edge::reply_of::<Value>(administer(&self.env, method, &path, body).await?).await?,
                )
            }
            _ => Err(edge::no_route()),
        }
    }

    pub async fn seat_model(&self, request: &Request, holder: &Holder) -> Outcome<Response> {
        let actor = holder.person()?;
        let metered = self.with(|live| Ok(live.room.require_leader(actor).map(|()| live.meta.metered)?))?;
        let analyst = analyst(&self.env).await?;
        self.with(|live| Ok(live.room.may_seat_model(actor, &analyst)?))?;
        if metered {
            quota::take(request, &self.env, Quota { gated: false, ..Quota::RUNS }).await?;
        }
        let reply = self.with(|live| self.execute(live, actor, &Command::SeatModel(analyst)))?;
        edge::json(201, &json!({ "id": seat_in(&reply)? }))
    }

    /// Lets a new run into this one's tenant.
    pub fn share_tenant(&self, token: &str) -> Outcome<Earlier> {
        let (tenant_id, token) = self.simulated_tenant(&self.with(|_| self.holder(Some(token)))?)?;
        self.store.put("access", &Access::Simulated { tenant_id: tenant_id.clone(), token, shared: true })?;
        self.with(|live| {
            let alert = live.room.alert()?;
            Ok(Earlier {
                tenant_id,
                alert_id: alert.case.heading.id.clone(),
                expected: alert.expected.clone(),
            })
        })
    }

    /// Before a room is deleted. A write that is under way must not be lost sight of.
    pub async fn release_run(&self) -> Outcome<()> {
        let (writing, model) = self.with(|live| {
            Ok((live.room.jobs().next().is_some(), live.room.running_model().map(|(seat, _)| seat)))
        })?;
        match self.access()? {
            Some(Access::Real) if writing => {
                let message = "A write to the tenant is under way. Nothing changed.";
                return Err(Refusal::new(
                    "apply_in_progress",
                    message,
                    "Delete the room once it has settled.",
                )
                .into());
            }
            Some(Access::Simulated { tenant_id, shared: false, .. }) => {
                administer(&self.env, Delete, &format!("/{tenant_id}"), &[]).await?;
            }
            _ => {}
        }
        if let Some(seat) = model {
            self.forget_conversation(seat).await;
        }
        self.drop_listeners(|_| true);
        Ok(())
    }

    /// Its id and token, for the commander alone.
    fn simulated_tenant(&self, holder: &Holder) -> Outcome<(String, String)> {
        self.with(|live| Ok(live.room.require_leader(holder.person()?)?))?;
        match self.access()? {
            Some(Access::Simulated { tenant_id, token, .. }) => Ok((tenant_id, token)),
            _ => {
                Err(Refusal::new("forbidden", "This room has no simulated tenant.", "Start a fresh run.")
                    .into())
            }
        }
    }
}
