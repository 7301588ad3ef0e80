//! The routes under `/api/operator`.

use edge::{Fault, Outcome, query};
use engine::api::{Pass, SeatTokens};
use operators::api::{Change, NewLink, SignedChange, WantedSeat};
use operators::{Occasion, Session};
use serde::de::IgnoredAny;
use serde_json::json;
use wire::Refusal;
use worker::Method::{Delete, Get, Post};
use worker::{Env, Request, Response};

use super::Office;
use super::crew::Boarding;
use crate::triage::Access;
use crate::{deployment, origin, quota, room, rooms};

/// Room for 200 long domain names.
const MAX_BODY_BYTES: usize = 64 * 1024;

pub async fn forward(mut request: Request, env: &Env) -> Outcome<Response> {
    let body = edge::body(&mut request, MAX_BODY_BYTES).await?;
    Access::Real.platform(env)?;
    deployment::forward(env, edge::with_body(&request, &body)?).await
}

impl Office {
    /// The roster is read, changed and stored with no await in between.
    pub async fn serve(&self, request: &Request, path: &[&str], body: &[u8]) -> Outcome<Response> {
        let (origin, bearer) =
            (origin::public(request, &self.env), edge::bearer(request).unwrap_or_default());
        let (mut roster, at) = (self.roster()?, Occasion { origin: &origin, now: edge::now() });
        match (request.method(), path) {
            (Post, ["links"]) => {
                if !quota::is_admin(request, &self.env) {
                    let message = "Only the holder of ADMIN_SECRET can make an enrolment link.";
                    return Err(Refusal::new("unauthorized", message, "Send it as a bearer token.").into());
                }
                let code = edge::random_hex()?;
                let ends_at = roster.add_link(&edge::json_body::<NewLink>(body)?.name, &code, at.now)?;
                self.save(&roster)?;
                edge::json(
                    201,
                    &json!({ "url": format!("{origin}/operator#enrol={code}"), "endsAt": ends_at }),
                )
            }
            (Post, ["challenges"]) => edge::json(
                200,
                &roster.challenge(&edge::json_body(body)?, &bearer, &edge::random_hex()?, at.now)?,
            ),
            (Post, [door @ ("enrol" | "session")]) => {
                let token = edge::new_token(&edge::new_id('o')?)?;
                match *door {
                    "enrol" => roster.enrol(&edge::json_body(body)?, edge::new_id('o')?, &token, at)?,
                    _ => roster.sign_in(&edge::json_body(body)?, &token, at)?,
                }
                self.save(&roster)?;
                let operator = &roster.session(&token, at.now)?.operator.id;
                edge::log("operator_signed_in", json!({ "operator": operator, "by": door }));
                self.tell_rooms().await?;
                edge::json(201, &Pass { token })
            }
            (Delete, ["session"]) => {
                roster.sign_out(&roster.session(&bearer, at.now)?.clone());
                self.save(&roster)?;
                self.announce(at.now).await
            }
            (Post, ["changes"]) => {
                let session = roster.session(&bearer, at.now)?.clone();
                let signed: SignedChange = edge::json_body(body)?;
                roster.change(&session, &signed, at)?;
                self.save(&roster)?;
                let (kind, subject) = match &signed.change {
                    Change::Settings { .. } => ("settings", None),
                    Change::Revoke(id) => ("revoke", Some(id)),
                    Change::DeleteRoom(id) => ("delete_room", Some(self.known_run(id).map(|()| id)?)),
                };
                let operator = session.operator.id;
                edge::log(
                    "operator_change",
                    json!({ "operator": operator, "kind": kind, "subject": subject }),
                );
                match &signed.change {
                    Change::DeleteRoom(id) => self.delete_room(id).await,
                    _ => self.announce(at.now).await,
                }
            }
            (Get, []) => edge::json(
                200,
                &roster.desk(roster.session(&bearer, at.now)?, self.books.unattended_today("")?),
            ),
            _ => self.serve_operator(request, roster.session(&bearer, at.now)?, path, body).await,
        }
    }

    async fn serve_operator(
        &self,
        request: &Request,
        session: &Session,
        path: &[&str],
        body: &[u8],
    ) -> Outcome<Response> {
        match (request.method(), path) {
            (Get, ["connection"]) => edge::json(200, &self.connection().await?),
            (Get, ["alerts"]) => edge::json(200, &self.inbox(request).await?),
            (Get, ["runs"]) => edge::json(200, &self.books.runs(query(request, "cursor"))?),
            (Post, ["runs"]) => {
                edge::json(200, &self.dispatch(request, session, edge::json_body(body)?).await?)
            }
            (Post, ["runs", id, "seat"]) => {
                let WantedSeat { command } = edge::json_body(body)?;
                self.known_run(id)?;
                let boarding = Boarding { session: session.clone(), command };
                edge::json(201, &rooms::tell::<SeatTokens>(&self.env, id, "board", &boarding).await?)
            }
            (Get, ["approvals"]) => edge::json(200, &self.books.waiting()?),
            (Get, ["ledger"]) => edge::json(200, &self.books.ledger(query(request, "cursor"))?),
            (Get, ["ledger.json"]) => self.books.export_json(),
            (Get, ["ledger.csv"]) => self.books.export_csv(),
            _ => Err(edge::no_route()),
        }
    }

    async fn announce(&self, now: i64) -> Outcome<Response> {
        self.books.mark_untold(now)?;
        self.tell_rooms().await?;
        Ok(Response::empty()?.with_status(204))
    }

    async fn delete_room(&self, id: &str) -> Outcome<Response> {
        match rooms::tell::<IgnoredAny>(&self.env, id, "disband", &()).await {
            // An earlier attempt got as far as deleting it.
            Err(Fault::Refused(refusal)) if refusal.status() == 404 => {}
            deleted => drop(deleted?),
        }
        self.books.forget(id)?;
        Ok(Response::empty()?.with_status(204))
    }

    /// Being an operator gives no way into a drill or a simulated run.
    fn known_run(&self, id: &str) -> Outcome<()> {
        self.books.has_run(id)?.ok_or_else(|| room::no_room().into())
    }
}
