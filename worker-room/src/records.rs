//! The deployment's signing key, and checking a record against it.

use edge::Outcome;
use engine::api::Verified;
use engine::record::Verifier;
use proof::Signer;
use serde_json::json;
use wire::Refusal;
use worker::{Env, Request, Response};

use crate::quota::{self, Quota};
use crate::scenarios;

/// The isolate's memory is shared with live rooms. `countersign verify` takes larger records.
const MAX_BYTES: usize = 12 << 20;
/// Between these, the rooms in this isolate get a turn.
const EVENTS_AT_A_TIME: usize = 100;

pub fn signer(env: &Env) -> Outcome<Signer> {
    let unset = || {
        Refusal::new(
            "not_configured",
            "This deployment has no usable SIGNING_KEY.",
            "Start it with `npm start` or `npm run deploy`.",
        )
    };
    Ok(edge::setting(env, "SIGNING_KEY").and_then(|secret| Signer::from_hex(&secret)).ok_or_else(unset)?)
}

pub fn public_key(env: &Env) -> Outcome<Response> {
    edge::json(200, &json!({ "algorithm": "ES256", "publicKey": signer(env)?.public_key() }))
}

pub async fn verify(mut request: Request, env: &Env) -> Outcome<Response> {
    let body = edge::body(&mut request, MAX_BYTES).await?;
    quota::take(&request, env, Quota::CHECKS).await?;
    let text = wire::file_text(&body)?;
    let mut verifier = match Verifier::new(&text, scenarios::in_library) {
        Ok(verifier) => verifier,
        Err(verification) => return edge::json(200, &verification),
    };
    verifier.history = request.url()?.query_pairs().any(|(name, _)| name == "debrief").then(Vec::new);
    while verifier.advance(EVENTS_AT_A_TIME) {
        edge::sleep(0).await;
    }
    let patches = verifier.history.take();
    let (verification, room) = verifier.finish(&[signer(env)?.public_key()]);
    let patches = patches.filter(|_| room.is_some());
    let debrief = room.filter(|_| patches.is_some()).and_then(|room| room.debrief().ok());
    edge::json(200, &Verified { verification, debrief, patches })
}
