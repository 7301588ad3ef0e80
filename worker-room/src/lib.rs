//! HTTP, WebSocket and MCP in front of the engine.

mod deployment;
mod health;
mod mcp;
mod operator;
mod origin;
mod quota;
mod records;
mod room;
mod rooms;
mod scenarios;
mod triage;
mod viewer;

use edge::Outcome;
use quota::Quota;
use serde_json::json;
use worker::Method::{Get, Post};
use worker::{Context, Env, Request, Response, event};

#[event(fetch)]
async fn fetch(request: Request, env: Env, _context: Context) -> worker::Result<Response> {
    let ids = edge::Ids::of(&request);
    let response = edge::serve(request, async |request| route(request, &env).await).await?;
    let status = response.status_code();
    if status >= 400 {
        let id = ids.request.or_else(|| edge::random_hex().ok());
        edge::log("request_refused", json!({ "request": id, "room": ids.room, "status": status }));
    }
    Ok(response)
}

async fn route(request: Request, env: &Env) -> Outcome<Response> {
    origin::check(&request, env)?;
    let path = request.path();
    let segments: Vec<&str> = path.split('/').skip(1).collect();
    quota::pace(&request, env, &segments).await?;
    match (request.method(), segments.as_slice()) {
        (_, ["api", "rooms" | "runs", id, ..]) if *id != "file" => rooms::forward(request, env, id).await,
        (Post, ["api", "rooms"]) => rooms::create(request, env).await,
        (Post, ["api", "runs"]) => triage::create(request, env).await,
        (Post, ["api", "runs", "file"]) => triage::create_from_file(request, env).await,
        (Post, ["api", "alerts", "read"]) => triage::read_file(request, env).await,
        (_, ["api", "operator", ..]) => operator::forward(request, env).await,
        (_, ["mcp"]) => mcp::serve(request, env).await,
        (Get, ["api", "health"]) => health::report(env).await,
        (Get, ["api", "scenarios"]) => scenarios::list(),
        (Post, ["api", "scenarios", "check"]) => scenarios::check(request, env).await,
        (Post, ["api", "verify"]) => records::verify(request, env).await,
        (Get, [".well-known", "countersign-key"]) => records::public_key(env),
        (Post, ["api", "viewers"]) => {
            quota::take(&request, env, Quota::VIEWERS).await?;
            viewer::serve(request, env).await
        }
        _ => viewer::serve(request, env).await,
    }
}
