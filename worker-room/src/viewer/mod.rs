//! The routes of viewer accounts. Each request is handed to the object of the account it names.

mod account;
mod object;
mod route;
mod sockets;
mod store;

use edge::{Outcome, no_route};
use serde::Deserialize;
use serde_json::json;
use wire::{Refusal, Token};
use worker::{Env, Request, Response};

use route::Route;

const MAX_SIGN_IN_BYTES: usize = 4096;

#[derive(Deserialize)]
struct Credentials {
    username: String,
    password: String,
}

/// Answers 404 for a path that is not a viewer's.
pub async fn serve(mut request: Request, env: &Env) -> Outcome<Response> {
    let route = Route::of(&request);
    let limit = match route {
        Some(Route::PutNetwork(_)) => replay::network::MAX_UPLOAD_BYTES,
        _ => MAX_SIGN_IN_BYTES,
    };
    let body = edge::body(&mut request, limit).await?;
    let object_of = |token: Option<String>| Some(Token::parse(&token?)?.object.to_owned());
    let route = route.ok_or_else(no_route)?;
    let account = match &route {
        Route::Health => return edge::json(200, &json!({ "status": "ok" })),
        Route::Sample => return edge::json(200, &replay::sample::chain()),
        Route::Create => Some(edge::new_id('v')?),
        Route::SignIn(_) => Some(edge::json_body::<Credentials>(&body)?.username.trim().to_owned()),
        Route::Login(token) => object_of(Some(token.clone())),
        Route::Socket(id) => Some(id.clone()),
        _ => object_of(edge::bearer(&request)),
    };
    match account.filter(|id| Token::is_id(id) && id.starts_with('v')) {
        Some(id) => forward(&request, &body, &id, env).await,
        None => turn_away(&request, &route),
    }
}

pub async fn forward(request: &Request, body: &[u8], account: &str, env: &Env) -> Outcome<Response> {
    let forwarded = edge::with_body(request, body)?;
    forwarded.headers().set(object::ACCOUNT_HEADER, account)?;
    edge::to_object(env, "VIEWERS", account, forwarded).await
}

/// The answer to bad credentials, the same whether or not the account exists.
fn turn_away(request: &Request, route: &Route) -> Outcome<Response> {
    let is_browser = request.headers().get("accept")?.is_some_and(|accept| accept.contains("text/html"));
    let (message, recovery) = match route {
        Route::Login(_) if is_browser => return open_viewer("expired"),
        Route::Login(_) => ("This link was used or has expired.", "Get another from ui-login-token."),
        Route::SignIn(_) => ("The username or password is wrong.", "Check both, or make a new account."),
        _ => ("The token is missing, wrong or expired.", "Get another from POST /mcp-login."),
    };
    Err(Refusal::new("unauthorized", message, recovery).into())
}

/// A fragment reaches the page but no server, log or referrer, and needs no third-party cookie.
fn open_viewer(fragment: &str) -> Outcome<Response> {
    let response = Response::builder().with_status(302).with_header("cache-control", "no-store")?;
    Ok(response.with_header("location", &format!("/viewer#{fragment}"))?.empty())
}
