//! Model turns behind a service binding. The contract is in the `turn` crate.

mod analyst;
mod flight;
mod object;
mod provider;
mod route;
mod rules;
mod store;

use edge::Outcome;
use turn::Health;
use wire::Refusal;
use worker::{Context, Env, Request, Response, event};

pub use crate::object::Triage;
use crate::route::Route;

#[event(fetch)]
async fn fetch(request: Request, env: Env, _context: Context) -> worker::Result<Response> {
    edge::serve(request, async |request| handle(request, &env).await).await
}

async fn handle(mut request: Request, env: &Env) -> Outcome<Response> {
    let body = edge::body(&mut request, turn::MAX_ASK_BYTES).await?;
    let conversation = match Route::of(&request)? {
        Route::Health => return health(env),
        Route::Turn { conversation, .. } | Route::Delete { conversation } => conversation,
    };
    edge::to_object(env, "TRIAGE", &conversation, edge::with_body(&request, &body)?).await
}

fn health(env: &Env) -> Outcome<Response> {
    let configured = analyst::Configured::read(env)
        .map_err(|problem| Refusal::new("not_configured", problem, "Correct the agent Worker's settings."))?;
    edge::json(200, &Health { analyst: configured.label() })
}
