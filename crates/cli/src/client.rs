//! A running deployment, over HTTP.

use std::env;
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use engine::record::MAX_RECORD_BYTES;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ureq::http::{Method, Request, Uri, request};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, Proxy};
use wire::Refusal;

const MAX_REPLY_BYTES: u64 = MAX_RECORD_BYTES as u64;
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Address {
    /// The deployment. ADMIN_SECRET and ACCESS_CODE are taken from the environment if it needs them
    #[arg(long, default_value = "http://localhost:8787")]
    url: Uri,
}

pub struct Client {
    agent: Agent,
    pub origin: String,
    admin_secret: Option<String>,
    access_code: Option<String>,
}

/// Who a request comes from.
#[derive(Clone, Copy)]
pub enum As<'a> {
    Anyone,
    /// Whoever ran the command, with the secrets in their environment.
    Owner,
    Seat(&'a str),
}

#[derive(Deserialize)]
struct Refused {
    error: Refusal,
}

impl Client {
    pub fn new(Address { url }: &Address) -> anyhow::Result<Self> {
        let (Some(scheme @ ("http" | "https")), Some(authority), "/", None) =
            (url.scheme_str(), url.authority(), url.path(), url.query())
        else {
            bail!("--url takes an origin with no path, like https://drills.example.com");
        };
        let local = wire::is_loopback(authority.host());
        let secret = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let (admin_secret, access_code) = (secret("ADMIN_SECRET"), secret("ACCESS_CODE"));
        ensure!(
            local || scheme == "https" || admin_secret.is_none() && access_code.is_none(),
            "ADMIN_SECRET and ACCESS_CODE are not sent over plain HTTP; use https, or unset them"
        );
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .proxy(Proxy::try_from_env().filter(|_| !local))
            .http_status_as_error(false)
            // A redirect would take the access code with it.
            .max_redirects(0)
            // A write cannot be sent again, so none goes down a connection that may have been closed.
            .max_idle_connections(0)
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE))
            .timeout_per_write(Some(PATIENCE));
        let origin = format!("{scheme}://{authority}");
        Ok(Self { agent: config.build().into(), origin, admin_secret, access_code })
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str, who: As) -> anyhow::Result<T> {
        self.parse(&self.text(path, who)?)
    }

    pub fn text(&self, path: &str, who: As) -> anyhow::Result<String> {
        whole(self.send(self.request(Method::GET, path, who), &[])?)
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, who: As, body: &impl Serialize) -> anyhow::Result<T> {
        self.parse(&whole(self.send(self.request(Method::POST, path, who), &serde_json::to_vec(body)?)?)?)
    }

    /// An event stream, from after the event with that id.
    pub fn events(&self, path: &str, who: As, last_id: Option<&str>) -> anyhow::Result<impl BufRead + use<>> {
        let mut request = self.request(Method::GET, path, who).header("accept", "text/event-stream");
        if let Some(id) = last_id {
            request = request.header("last-event-id", id);
        }
        Ok(BufReader::new(self.send(request, &[])?.into_with_config().limit(MAX_REPLY_BYTES).reader()))
    }

    pub fn delete(&self, path: &str, who: As) -> anyhow::Result<()> {
        self.send(self.request(Method::DELETE, path, who), &[]).map(drop)
    }

    fn request(&self, method: Method, path: &str, who: As) -> request::Builder {
        let (bearer, code) = match who {
            As::Anyone => (None, None),
            As::Owner => (self.admin_secret.as_deref(), self.access_code.as_deref()),
            As::Seat(token) => (Some(token), None),
        };
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        if let Some(bearer) = bearer {
            request = request.header("authorization", format!("Bearer {bearer}"));
        }
        if let Some(code) = code {
            request = request.header("x-access-code", code);
        }
        request
    }

    fn send(&self, request: request::Builder, body: &[u8]) -> anyhow::Result<Body> {
        let sent = match body {
            [] => self.agent.run(request.body(())?),
            _ => self.agent.run(request.header("content-type", "application/json").body(body)?),
        };
        let response =
            sent.with_context(|| format!("cannot reach {} (is it running? see --url)", self.origin))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response.into_body());
        }
        let Ok(Refused { mut error }) = serde_json::from_str(&whole(response.into_body())?) else {
            bail!("{} answered {status}", self.origin);
        };
        if error.code == "access_code_required" {
            error.recovery = "Set ACCESS_CODE or ADMIN_SECRET in the environment.".to_owned();
        }
        Err(error.into())
    }

    fn parse<T: DeserializeOwned>(&self, text: &str) -> anyhow::Result<T> {
        // The parser's own message could quote a token.
        serde_json::from_str(text)
            .map_err(|_| anyhow!("{} does not answer as this version of Countersign does", self.origin))
    }
}

fn whole(body: Body) -> anyhow::Result<String> {
    body.into_with_config().limit(MAX_REPLY_BYTES).read_to_string().context("the reply broke off")
}
