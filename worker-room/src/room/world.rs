//! The room's World, behind the service binding. It is made on first use and mended from the log
//! whenever it is missing or behind, which is also how a fork gets one.

use std::rc::Rc;

use edge::{Fault, Outcome};
use engine::{Actor, Command, Effect, Subject};
use scenario::{Deed, ReadRequest, Reading};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use wire::Refusal;
use worker::Method;

use super::host::Host;

const TIMEOUT_MS: u64 = 8_000;
const WRITE_TRIES: u64 = 3;
const RETRY_PAUSE_MS: u64 = 250;
/// Longer than every try together.
const LEASE_MS: i64 = 30_000;

impl Host {
    pub(super) async fn read_world(&self, request: &ReadRequest) -> Outcome<Reading> {
        let deeds = self.with(|live| Ok(live.room.state().drill.deeds.clone()))?;
        let deeds_hash =
            wire::sha256_hex(serde_json::to_vec(deeds.get(..request.deeds).unwrap_or_default())?);
        let read = json!({ "request": request, "deedsHash": deeds_hash });
        let attempt = async {
            match self.ask_world(Method::Post, "/read", Some(&read)).await {
                Err(Fault::Refused(refusal)) if matches!(&*refusal.code, "not_found" | "out_of_date") => {
                    self.put_deeds(&deeds).await?;
                    self.ask_world(Method::Post, "/read", Some(&read)).await
                }
                reading => reading,
            }
        };
        self.in_time(attempt).await.ok_or_else(|| {
            Refusal::new(
                "unavailable",
                "The system you asked did not answer. Nothing changed.",
                "Try again in a moment.",
            )
            .into()
        })
    }

    /// Carries out what the log says is owed. Whoever finds it under way waits for the outcome.
    pub async fn carry_out_effects(self: &Rc<Self>) -> Outcome<()> {
        while let Some(Effect::WriteWorld { approval, deeds }) = self.with(|live| Ok(live.room.effect()))? {
            if self.effect_lease.get() > edge::now() {
                if !self.news(self.effect_lease.get()).await {
                    break;
                }
                continue;
            }
            self.effect_lease.set(edge::now() + LEASE_MS);
            let confirmed = self.write_world(&deeds).await;
            self.effect_lease.set(0);
            self.with(|live| self.execute(live, Actor::SYSTEM, &Command::Settle { approval, confirmed }))?;
        }
        Ok(())
    }

    pub(super) async fn delete_world(&self) -> Outcome<()> {
        self.ask_world::<IgnoredAny>(Method::Delete, "", None).await.map(drop)
    }

    /// The whole list is sent, so a second try cannot act twice. A deed that the room gives up on
    /// never shows: each read names the deeds it means.
    async fn write_world(&self, deeds: &[Deed]) -> bool {
        for attempt in 0..WRITE_TRIES {
            if attempt > 0 {
                edge::sleep(attempt * RETRY_PAUSE_MS).await;
            }
            let write_and_read_back = async {
                self.put_deeds(deeds).await?;
                self.ask_world::<Vec<Deed>>(Method::Get, "/deeds", None).await
            };
            if self.in_time(write_and_read_back).await.is_some_and(|stored| stored == deeds) {
                return true;
            }
        }
        false
    }

    async fn put_deeds(&self, deeds: &[Deed]) -> Outcome<IgnoredAny> {
        let deeds = json!(deeds);
        match self.ask_world(Method::Put, "/deeds", Some(&deeds)).await {
            Err(Fault::Refused(refusal)) if refusal.code == "not_found" => {
                let Subject::Drill(drill) = self.store.setup()?.subject else { return Err(refusal.into()) };
                let story = json!({ "scenario": drill.scenario, "seed": drill.seed });
                self.ask_world::<IgnoredAny>(Method::Put, "", Some(&story)).await?;
                self.ask_world(Method::Put, "/deeds", Some(&deeds)).await
            }
            put => put,
        }
    }

    async fn in_time<T>(&self, work: impl Future<Output = Outcome<T>>) -> Option<T> {
        let done =
            edge::within(TIMEOUT_MS, work).await.unwrap_or_else(|| Err(Fault::Broken("timed out".into())));
        done.inspect_err(|fault| {
            edge::log("world_unavailable", json!({ "room": self.id().ok(), "cause": format!("{fault:?}") }))
        })
        .ok()
    }

    async fn ask_world<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Outcome<T> {
        let (url, body) = (
            format!("https://target/worlds/{}{path}", self.id()?),
            body.map(serde_json::to_vec).transpose()?,
        );
        let request = edge::request(
            method,
            &url,
            edge::setting(&self.env, "TARGET_TOKEN").as_deref(),
            body.as_deref(),
        )?;
        edge::reply_of(self.env.service("TARGET")?.fetch_request(request).await?).await
    }

    pub fn id(&self) -> Outcome<String> {
        self.with_stored(|live| Ok(live.room.state().room_id.clone()))
    }
}
