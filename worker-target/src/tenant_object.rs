//! Keeps one simulated tenant. Loading, changing and saving it has no await in between, so requests
//! never interleave. Nothing stays in memory.

use std::time::Duration;

use edge::{Outcome, Sql};
use tenant::Credentials;
use wire::Refusal;
use worker::{Delay, DurableObject, Env, Method, Request, Response, State, durable_object};

const KEPT_UNUSED: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// The state is stored in pieces, since a row holds 2 MB, and only those that changed are written.
const PIECE_BYTES: usize = 256 * 1024;
const MAX_STATE_BYTES: usize = 6_000_000;

#[durable_object]
pub struct Tenant {
    state: State,
}

impl DurableObject for Tenant {
    fn new(state: State, _env: Env) -> Self {
        Self { state }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        edge::serve(request, async |request| self.answer(request).await).await
    }

    async fn alarm(&self) -> worker::Result<Response> {
        self.state.storage().delete_all().await?;
        Response::empty()
    }
}

impl Tenant {
    async fn answer(&self, mut request: Request) -> Outcome<Response> {
        let body = request.bytes().await?;
        let path = request.path();
        let segments: Vec<&str> = path.split('/').skip(1).collect();
        let is_platform = segments.first() == Some(&"v3.0");
        let stored = self.load()?;
        let mut tenant = match (stored.is_empty(), is_platform, request.method()) {
            (false, ..) => serde_json::from_slice(&stored)?,
            (true, true, _) => return send(tenant::invalid_token()),
            (true, false, Method::Put) => tenant::Tenant::default(),
            (true, false, _) => {
                let message = "There is no such tenant. One that goes unused for 90 days is deleted.";
                return Err(Refusal::new("not_found", message, "Start a fresh tenant.").into());
            }
        };

        let now = edge::now();
        let mut delay_ms = 0;
        let response = match (request.method(), segments.as_slice()) {
            (method @ (Method::Get | Method::Post | Method::Patch), _) if is_platform => {
                let method = match method {
                    Method::Post => vision_one::Method::Post,
                    Method::Patch => vision_one::Method::Patch,
                    _ => vision_one::Method::Get,
                };
                let headers = request.headers().entries().collect();
                let reply = tenant
                    .handle(&vision_one::Request { method, url: request.url()?.into(), headers, body }, now);
                delay_ms = reply.delay_ms;
                send(reply.response)?
            }
            (Method::Put, ["tenants", id]) => edge::json(201, &fill(&mut tenant, id, &body, now)?)?,
            (Method::Post, ["tenants", id, "alerts"]) => {
                edge::json(200, &fill(&mut tenant, id, &body, now)?)?
            }
            (Method::Post, ["tenants", _, "faults"]) => {
                tenant.queue(edge::json_body(&body)?)?;
                edge::json(200, &tenant.report(now))?
            }
            (Method::Get, ["tenants", _]) => edge::json(200, &tenant.report(now))?,
            (Method::Delete, ["tenants", _]) => {
                self.state.storage().delete_all().await?;
                return Ok(Response::empty()?.with_status(204));
            }
            _ => return Err(edge::no_route()),
        };

        // A request with a wrong token changes nothing, and so does not keep the tenant alive.
        if self.save(&stored, &serde_json::to_vec(&tenant)?)? || !is_platform {
            self.state.storage().set_alarm(KEPT_UNUSED).await?;
        }
        if delay_ms > 0 {
            Delay::from(Duration::from_millis(delay_ms.into())).await;
        }
        Ok(response)
    }

    /// Empty when there is no tenant. Asking must not create storage, since anyone can name an id.
    fn load(&self) -> Outcome<Vec<u8>> {
        let sql = Sql(self.state.storage().sql());
        if !sql.has_table("piece")? {
            return Ok(Vec::new());
        }
        let mut bytes = Vec::new();
        for row in sql.0.exec("SELECT bytes FROM piece ORDER BY position", None)?.raw() {
            if let Some(worker::SqlStorageValue::Blob(piece)) = row?.pop() {
                bytes.extend(piece);
            }
        }
        Ok(bytes)
    }

    /// Says whether anything changed.
    fn save(&self, before: &[u8], after: &[u8]) -> Outcome<bool> {
        // Counters may still gain a digit, so that a full tenant can be read.
        if after.len() > MAX_STATE_BYTES && after.len() > before.len() + 32 {
            let message = format!("The tenant would pass {MAX_STATE_BYTES} bytes. Nothing changed.");
            return Err(Refusal::new("too_large", message, "Start a fresh tenant.").into());
        }
        let sql = Sql(self.state.storage().sql());
        sql.run("CREATE TABLE IF NOT EXISTS piece (position INTEGER PRIMARY KEY, bytes BLOB NOT NULL)", [])?;
        let mut old = before.chunks(PIECE_BYTES);
        for (piece, position) in after.chunks(PIECE_BYTES).zip(0_i32..) {
            if old.next() != Some(piece) {
                sql.run("REPLACE INTO piece VALUES (?, ?)", [position.into(), piece.to_vec().into()])?;
            }
        }
        let pieces = after.len().div_ceil(PIECE_BYTES) as i32;
        sql.run("DELETE FROM piece WHERE position >= ?", [pieces.into()])?;
        Ok(before != after)
    }
}

fn fill(tenant: &mut tenant::Tenant, id: &str, seed: &[u8], now: i64) -> Outcome<Credentials> {
    tenant.load(edge::json_body(seed)?, now)?;
    let credentials = Credentials {
        tenant_id: id.into(),
        read_token: edge::new_token(id)?,
        write_token: edge::new_token(id)?,
    };
    tenant.grant(&credentials);
    Ok(credentials)
}

pub fn send(answer: vision_one::Response) -> Outcome<Response> {
    let mut builder = Response::builder().with_status(answer.status);
    for (name, value) in &answer.headers {
        builder = builder.with_header(name, value)?;
    }
    Ok(if answer.body.is_empty() { builder.empty() } else { builder.fixed(answer.body) })
}
