//! The simulated side of an incident: each room's world, and Vision One tenants.
//!
//! | Route | Bearer | Does |
//! |---|---|---|
//! | `GET /health` | none | `{ok, version}` |
//! | `/v3.0/…` | a tenant's token | The Vision One API of the tenant that the token names |
//! | `/worlds/{id}/…` | `TARGET_TOKEN` | Passed to that World |
//! | `POST /tenants` | `TARGET_TOKEN` | A `Seed` → 201 `Credentials` |
//! | `POST /tenants/{id}/alerts` | `TARGET_TOKEN` | A `Seed` to add → one more pair of `Credentials` |
//! | `POST /tenants/{id}/faults` | `TARGET_TOKEN` | An array of `Fault` → `Report` |
//! | `GET /tenants/{id}` | `TARGET_TOKEN` | `Report` |
//! | `DELETE /tenants/{id}` | `TARGET_TOKEN` | 204 |

mod tenant_object;
mod world;

use edge::{Fault, Outcome};
use serde_json::json;
use wire::{Refusal, Token};
use worker::{Context, Env, Method, Request, Response, event};

const MAX_ADMIN_BODY_BYTES: usize = 4_000_000;

#[event(fetch)]
async fn fetch(request: Request, env: Env, _context: Context) -> worker::Result<Response> {
    edge::serve(request, async |request| route(request, &env).await).await
}

async fn route(mut request: Request, env: &Env) -> Outcome<Response> {
    let path = request.path();
    let segments: Vec<&str> = path.split('/').skip(1).collect();
    let (binding, id) = match (request.method(), segments.as_slice()) {
        (Method::Get, ["health"]) => {
            return edge::json(200, &json!({ "ok": true, "version": env!("CARGO_PKG_VERSION") }));
        }
        (_, ["v3.0", ..]) => return platform(request, env).await,
        (_, ["worlds", id, ..]) if (1..=64).contains(&id.len()) => ("WORLD", (*id).to_owned()),
        (Method::Post, ["tenants"]) => ("TENANT", edge::new_id('t')?),
        (_, ["tenants", id, ..]) if is_tenant(id) => ("TENANT", (*id).to_owned()),
        _ => return Err(edge::no_route()),
    };
    let body = edge::body(&mut request, MAX_ADMIN_BODY_BYTES).await?;
    if !edge::holds_secret(env, "TARGET_TOKEN", edge::bearer(&request).as_deref()) {
        return Err(Refusal::new(
            "unauthorized",
            "This route needs TARGET_TOKEN.",
            "Send it as a bearer token.",
        )
        .into());
    }
    let forwarded = match path.as_str() {
        "/tenants" => edge::request(Method::Put, &format!("https://target/tenants/{id}"), None, Some(&body))?,
        _ => edge::with_body(&request, &body)?,
    };
    edge::to_object(env, binding, &id, forwarded).await
}

async fn platform(mut request: Request, env: &Env) -> Outcome<Response> {
    let body = match edge::body(&mut request, tenant::MAX_BODY_BYTES).await {
        Err(Fault::Refused(_)) => return tenant_object::send(tenant::too_large()),
        body => body?,
    };
    let bearer = edge::bearer(&request).unwrap_or_default();
    let Some(token) = Token::parse(&bearer).filter(|token| is_tenant(token.object)) else {
        return tenant_object::send(tenant::invalid_token());
    };
    edge::to_object(env, "TENANT", token.object, edge::with_body(&request, &body)?).await
}

fn is_tenant(id: &str) -> bool {
    Token::is_id(id) && id.starts_with('t')
}
