use edge::Outcome;
use engine::api::{Health, Workers};
use futures_util::future::join;
use serde::de::IgnoredAny;
use worker::{Env, Response};

use crate::triage::{self, Access};

const TIMEOUT_MS: u64 = 5_000;

pub async fn report(env: &Env) -> Outcome<Response> {
    let target = async {
        edge::reply_of::<IgnoredAny>(env.service("TARGET")?.fetch("https://target/health", None).await?).await
    };
    let (target, analyst) = join(in_time(target), in_time(triage::analyst(env))).await;
    let workers = Workers { room: true, target: target.is_some(), agent: analyst.is_some() };
    let ok = workers.target && workers.agent;
    let real_tenant = Access::Real.platform(env).is_ok();
    let health = Health { ok, version: env!("CARGO_PKG_VERSION"), workers, analyst, real_tenant };
    edge::json(if ok { 200 } else { 503 }, &health)
}

async fn in_time<T>(ask: impl Future<Output = Outcome<T>>) -> Option<T> {
    edge::within(TIMEOUT_MS, ask).await?.ok()
}
