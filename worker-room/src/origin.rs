//! Where this deployment is reached, and which pages may call it.

use edge::Outcome;
use wire::Refusal;
use worker::{Env, Request, Url};

/// Refuses a browser request from another site. `Host` cannot vouch for `Origin`, because in a DNS
/// rebinding attack the two agree. Clients other than browsers send no `Origin`.
pub fn check(request: &Request, env: &Env) -> Outcome<()> {
    let Some(origin) = request.headers().get("origin")? else { return Ok(()) };
    let allowed = Url::parse(&origin).is_ok_and(|url| match edge::setting(env, "PUBLIC_ORIGIN") {
        Some(public) => Url::parse(&public).is_ok_and(|public| public.origin() == url.origin()),
        // Another port is another program.
        None => is_this_machine(&url) && request.url().is_ok_and(|own| own.port() == url.port()),
    });
    if allowed {
        return Ok(());
    }
    let recovery = "Open Countersign at its own address, or set PUBLIC_ORIGIN to this one.";
    Err(Refusal::new("origin_forbidden", "Pages at this origin may not call this deployment.", recovery)
        .into())
}

/// The origin to put in links, with no trailing slash.
pub fn public(request: &Request, env: &Env) -> String {
    let configured = edge::setting(env, "PUBLIC_ORIGIN").and_then(|public| Url::parse(&public).ok());
    configured
        .or_else(|| request.url().ok())
        .map(|url| url.origin().ascii_serialization())
        .unwrap_or_default()
}

/// A browser keeps every name under `localhost` on this machine.
fn is_this_machine(url: &Url) -> bool {
    url.host_str().is_some_and(|host| wire::is_loopback(host) || host.ends_with(".localhost"))
}
