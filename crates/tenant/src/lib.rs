//! A simulated Vision One v3.0 tenant: a request and the time go in, a response comes out. Pure.
//!
//! Like the real platform it honours no idempotency key: a request sent twice is carried out twice.
//! Unlike it, it serves detections of any age, so that the sample alerts keep theirs.

mod admin;
mod answer;
mod filter;
mod listing;
mod objects;
mod route;
mod tasks;
mod workbench;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;
use vision_one::{Detection, Request, Response};
use wire::Token;

pub use admin::{Credentials, Effect, Fault, Report, Seed};
use answer::{Answer, error};
pub use route::Operation;

pub const MAX_BODY_BYTES: usize = 1_000_000;
/// Trend does not publish its quotas; this one is the simulator's own.
pub const REQUESTS_PER_MINUTE: u32 = 600;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tenant {
    alerts: BTreeMap<String, workbench::Case>,
    detections: BTreeMap<String, Detection>,
    own_domains: Vec<String>,
    lists: objects::Lists,
    tasks: Vec<tasks::Scheduled>,
    notes_made: u64,
    keys: Vec<admin::Keys>,
    // What changes with every request comes last, so that a store can leave the rest alone.
    faults: Vec<Fault>,
    writes: BTreeMap<Operation, u32>,
    window_start: i64,
    window_requests: u32,
}

pub struct Reply {
    pub response: Response,
    /// How long to hold the response back. The request has already taken effect.
    pub delay_ms: u32,
}

/// One request, as the handlers see it.
struct Exchange<'a> {
    request: &'a Request,
    url: Url,
    /// The alert or task that the path names.
    id: String,
    note: Option<u64>,
    now: i64,
    fault: Option<Effect>,
}

/// The answer to a token that names no tenant.
pub fn invalid_token() -> Response {
    let inner = json!({ "code": "InvalidToken", "service": "svp" });
    let message = "The authentication token is missing or not valid.";
    answer::json(
        401,
        &json!({ "error": { "code": "InvalidCredentials", "message": message, "innererror": inner } }),
    )
}

/// The answer to a body over [`MAX_BODY_BYTES`].
pub fn too_large() -> Response {
    error(413, "The request body is over 1 MB.")
}

impl Tenant {
    /// Answers a request under `/v3.0`. `now` is in milliseconds since the epoch.
    pub fn handle(&mut self, request: &Request, now: i64) -> Reply {
        let (operation, exchange) = match self.admit(request, now) {
            Ok(admitted) => admitted,
            Err(response) => return Reply { response, delay_ms: 0 },
        };
        let response = match exchange.fault {
            Some(Effect::RateLimit { retry_after }) => answer::rate_limited(retry_after.into()),
            Some(Effect::Unavailable) => answer::gateway(502),
            Some(Effect::ReplyLost) => {
                self.carry_out(operation, &exchange);
                answer::gateway(504)
            }
            _ => self.carry_out(operation, &exchange),
        };
        let delay_ms = if let Some(Effect::Slow { ms }) = exchange.fault { ms } else { 0 };
        Reply { response, delay_ms }
    }

    fn admit<'a>(&mut self, request: &'a Request, now: i64) -> Answer<(Operation, Exchange<'a>)> {
        let token = request.header("authorization").and_then(|header| header.split_once(' '));
        let token = token.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let hash = token.and_then(|(_, token)| Token::parse(token.trim())).ok_or_else(invalid_token)?.hash();
        let keys = self.keys.iter().find(|keys| keys.read == hash || keys.write == hash);
        let may_write = keys.ok_or_else(invalid_token)?.write == hash;

        if !(self.window_start..self.window_start + 60_000).contains(&now) {
            (self.window_start, self.window_requests) = (now, 0);
        }
        if self.window_requests >= REQUESTS_PER_MINUTE {
            return Err(answer::rate_limited((self.window_start + 60_999 - now) / 1000));
        }
        self.window_requests += 1;

        let url = Url::parse(&request.url).map_err(|_| error(400, "The URL is not valid."))?;
        let (operation, id, note) = route::find(request.method, url.path())
            .ok_or_else(|| error(404, "There is no such resource."))?;
        if operation.is_write() && !may_write {
            return Err(error(403, "The role of this API key lacks the permission."));
        }
        if request.body.len() > MAX_BODY_BYTES {
            return Err(too_large());
        }
        Ok((operation, Exchange { request, url, id, note, now, fault: self.take_fault(operation) }))
    }

    fn carry_out(&mut self, operation: Operation, exchange: &Exchange) -> Response {
        if operation.is_write() {
            *self.writes.entry(operation).or_default() += 1;
        }
        self.lists.expire(exchange.now);
        let answer = match operation {
            Operation::Connectivity => Ok(answer::json(200, &json!({ "status": "available" }))),
            Operation::ListAlerts => self.list_alerts(exchange),
            Operation::GetAlert => self.get_alert(exchange),
            Operation::UpdateAlert => self.update_alert(exchange),
            Operation::ListNotes => self.list_notes(exchange),
            Operation::GetNote => self.get_note(exchange),
            Operation::AddNote => self.add_note(exchange),
            Operation::UpdateNote => self.update_note(exchange),
            Operation::DeleteNotes => self.delete_notes(exchange),
            Operation::ListDetections => self.list_detections(exchange),
            Operation::ListBlocks => self.lists.list_blocks(exchange),
            Operation::AddBlock => self.lists.add_blocks(exchange),
            Operation::DeleteBlock => self.lists.delete_blocks(exchange),
            Operation::ListExceptions => self.lists.list_exceptions(exchange),
            Operation::AddException => self.lists.add_exceptions(exchange),
            Operation::DeleteException => self.lists.delete_exceptions(exchange),
            Operation::Isolate => self.start_tasks(tasks::ISOLATE, exchange),
            Operation::Restore => self.start_tasks(tasks::RESTORE, exchange),
            Operation::GetTask => self.get_task(exchange),
            Operation::ListTasks => self.list_tasks(exchange),
        };
        answer.unwrap_or_else(|response| response)
    }
}
