//! What protects a public deployment. A local one, with no `PUBLIC_ORIGIN`, has no quotas.

use std::net::IpAddr;

use edge::Outcome;
use serde::de::IgnoredAny;
use wire::{Refusal, Token};
use worker::{Env, Request};

use crate::deployment::{self, Counter};

const MINUTE_MS: i64 = 60_000;
pub const DAY_MS: i64 = 24 * 60 * MINUTE_MS;

pub struct Quota {
    pub what: &'static str,
    /// For one visitor in ten minutes.
    pub per_visitor: u32,
    /// For everyone in a day.
    pub per_day: u32,
    /// Whether it needs the access code, if one is set.
    pub gated: bool,
}

impl Quota {
    pub const ROOMS: Self = Self { what: "new rooms", per_visitor: 30, per_day: 5_000, gated: true };
    pub const RUNS: Self = Self { what: "analyst runs", per_visitor: 10, per_day: 200, gated: true };
    pub const VIEWERS: Self =
        Self { what: "new viewer accounts", per_visitor: 10, per_day: 1_000, gated: true };
    pub const CHECKS: Self = Self { what: "file checks", per_visitor: 100, per_day: 20_000, gated: false };
}

pub fn is_admin(request: &Request, env: &Env) -> bool {
    edge::holds_secret(env, "ADMIN_SECRET", edge::bearer(request).as_deref())
}

pub fn applies(request: &Request, env: &Env) -> bool {
    edge::setting(env, "PUBLIC_ORIGIN").is_some() && !is_admin(request, env)
}

/// Bounds one visitor's requests of every kind. The platform counts them where they arrive, so no
/// shared object is on their path. The rate is in `wrangler.toml`.
pub async fn pace(request: &Request, env: &Env, path: &[&str]) -> Outcome<()> {
    if !applies(request, env) {
        return Ok(());
    }
    // Each room is counted apart, since `eval` plays many at once from one address.
    let bearer = edge::bearer(request).unwrap_or_default();
    let object = match path {
        ["api", "rooms" | "runs", id, ..] if Token::is_id(id) => id,
        ["mcp"] => Token::parse(&bearer).map_or("", |token| token.object),
        _ => "",
    };
    if !env.rate_limiter("VISITORS")?.limit(format!("{} {object}", visitor(request))).await?.success {
        let message = "Too many requests came from your address. Nothing changed.";
        return Err(Refusal::new("rate_limited", message, "Wait ten seconds, then try again.").into());
    }
    Ok(())
}

/// Counts one use, or refuses it.
pub async fn take(request: &Request, env: &Env, quota: Quota) -> Outcome<()> {
    let has_code = || {
        edge::holds_secret(
            env,
            "ACCESS_CODE",
            request.headers().get("x-access-code").ok().flatten().as_deref(),
        )
    };
    let admitted =
        !quota.gated || edge::setting(env, "ACCESS_CODE").is_none() || is_admin(request, env) || has_code();
    if applies(request, env) {
        let what = quota.what.to_owned();
        let visitor = Counter {
            what: what.clone(),
            who: visitor(request),
            limit: quota.per_visitor,
            window_ms: 10 * MINUTE_MS,
        };
        // A wrong code counts against the guesser, and not against everyone's day.
        let everyone =
            admitted.then_some(Counter { what, who: String::new(), limit: quota.per_day, window_ms: DAY_MS });
        let counters: Vec<_> = [visitor].into_iter().chain(everyone).collect();
        deployment::ask::<IgnoredAny>(env, "count", &counters).await?;
    }
    if !admitted {
        let message = "This deployment asks for an access code. Nothing was created.";
        return Err(
            Refusal::new("access_code_required", message, "Send it in the x-access-code header.").into()
        );
    }
    Ok(())
}

/// A hash of the caller's address. One IPv6 customer has a whole /64.
fn visitor(request: &Request) -> String {
    let address = request.headers().get("cf-connecting-ip").ok().flatten().and_then(|text| text.parse().ok());
    wire::sha256_hex(match address {
        Some(IpAddr::V6(address)) => (address.to_bits() >> 64).to_string(),
        Some(IpAddr::V4(address)) => address.to_string(),
        None => String::new(),
    })
}
