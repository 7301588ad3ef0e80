//! Reaching a run's tenant. Its token is kept beside the log, and goes nowhere but into requests.

use edge::Outcome;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use triage::platform::{Platform, Transport};
use vision_one::Client;
use wire::Refusal;
use worker::{Env, Fetch, Fetcher, Headers, Method, Request, RequestInit, RequestRedirect};

const SIMULATOR: &str = "https://target";
/// The platform's own gateway gives up after a minute.
const TIMEOUT_MS: u64 = 65_000;
const MAX_REPLY_BYTES: usize = 6_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub enum Access {
    Simulated {
        tenant_id: String,
        token: String,
        /// Another run works in it too, so it outlives this room.
        shared: bool,
    },
    /// The one named by `VISION_ONE_URL` and `VISION_ONE_TOKEN`.
    Real,
}

/// The simulator's binding, or else the internet.
pub struct Line(Option<Fetcher>);

impl Access {
    pub fn platform(&self, env: &Env) -> Outcome<Platform<Line>> {
        Ok(match self {
            Self::Simulated { token, .. } => Platform {
                client: Client::new(SIMULATOR, token)?,
                transport: Line(Some(env.service("TARGET")?)),
            },
            Self::Real => {
                let settings =
                    edge::setting(env, "VISION_ONE_URL").zip(edge::setting(env, "VISION_ONE_TOKEN"));
                let (url, token) = settings.ok_or_else(|| {
                    let recovery = "Set VISION_ONE_URL and VISION_ONE_TOKEN.";
                    Refusal::new("not_configured", "This deployment has no real tenant.", recovery)
                })?;
                Platform { client: Client::new(&url, &token)?, transport: Line(None) }
            }
        })
    }
}

/// One of the simulator's own routes, under `/tenants`.
pub async fn administer(env: &Env, method: Method, path: &str, body: &[u8]) -> Outcome<worker::Response> {
    let token = edge::setting(env, "TARGET_TOKEN");
    let request = edge::request(method, &format!("{SIMULATOR}/tenants{path}"), token.as_deref(), Some(body))?;
    Ok(env.service("TARGET")?.fetch_request(request).await?)
}

pub async fn fill<T: DeserializeOwned>(env: &Env, path: &str, seed: &impl Serialize) -> Outcome<T> {
    edge::reply_of(administer(env, Method::Post, path, &serde_json::to_vec(seed)?).await?).await
}

impl Transport for Line {
    /// The runtime's error may quote the request, so it is dropped.
    async fn send(&self, request: &vision_one::Request) -> Option<vision_one::Response> {
        edge::within(TIMEOUT_MS, self.exchange(request)).await?.ok()
    }
}

impl Line {
    async fn exchange(&self, request: &vision_one::Request) -> worker::Result<vision_one::Response> {
        let headers = Headers::new();
        request.headers.iter().try_for_each(|(name, value)| headers.set(name, value))?;
        let body =
            (!request.body.is_empty()).then(|| worker::js_sys::Uint8Array::from(&*request.body).into());
        let mut init = RequestInit::new();
        init.with_method(request.method.as_str().to_owned().into()).with_headers(headers).with_body(body);
        let request = Request::new_with_init(&request.url, init.with_redirect(RequestRedirect::Manual))?;
        let mut response = match &self.0 {
            Some(simulator) => simulator.fetch_request(request).await?,
            None => Fetch::Request(request).send().await?,
        };
        let (status, headers, mut body) =
            (response.status_code(), response.headers().entries().collect(), Vec::new());
        // A reply with no body has no stream.
        if let Ok(mut chunks) = response.stream() {
            while let Some(chunk) = chunks.next().await {
                body.extend(chunk?);
                if body.len() > MAX_REPLY_BYTES {
                    return Err("the reply is too large".into());
                }
            }
        }
        Ok(vision_one::Response { status, headers, body })
    }
}
