//! One room's simulated services. It has no clock: each read says which moment it means, and the
//! answer is a pure function of the story and the deeds.

use edge::{Outcome, Recent, Sql};
use scenario::{Deed, ReadRequest, Scenario, Story};
use serde::Deserialize;
use serde_json::json;
use wire::Refusal;
use worker::{DurableObject, Env, Method, Request, Response, State, durable_object};

thread_local! {
    static SCENARIOS: Recent<Scenario, 16> = Recent::default();
}

#[derive(Deserialize)]
struct Creation {
    scenario: String,
    seed: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Read {
    request: ReadRequest,
    /// Of the deeds that the room believes came first.
    deeds_hash: String,
}

#[derive(Deserialize)]
struct Stored {
    hash: String,
    seed: u64,
    deeds: String,
}

#[durable_object]
pub struct World {
    state: State,
    sql: Sql,
}

impl DurableObject for World {
    fn new(state: State, _env: Env) -> Self {
        Self { sql: Sql(state.storage().sql()), state }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        edge::serve(request, async |request| self.serve(request).await).await
    }
}

impl World {
    async fn serve(&self, mut request: Request) -> Outcome<Response> {
        let (body, path) = (request.bytes().await?, request.path());
        match (request.method(), path.split('/').nth(3)) {
            (Method::Put, None) => self.create(edge::json_body(&body)?)?,
            (Method::Delete, None) => self.state.storage().delete_all().await?,
            (Method::Put, Some("deeds")) => {
                self.stored()?;
                let deeds: Vec<Deed> = edge::json_body(&body)?;
                self.sql.run("UPDATE world SET deeds = ?", [serde_json::to_string(&deeds)?.into()])?;
            }
            (Method::Get, Some("deeds")) => return edge::text(200, "application/json", self.stored()?.deeds),
            (Method::Post, Some("read")) => return self.read(edge::json_body(&body)?),
            // Not 404, which would tell the room that its World is missing.
            _ => {
                return Err(Refusal::new(
                    "method_not_allowed",
                    "A world has no such route.",
                    "Check the path.",
                )
                .into());
            }
        }
        edge::json(200, &json!({}))
    }

    fn create(&self, Creation { scenario, seed }: Creation) -> Outcome<()> {
        if self.sql.has_table("world")? {
            return Ok(());
        }
        self.sql.run("CREATE TABLE world (hash TEXT, seed INTEGER, deeds TEXT, scenario TEXT)", [])?;
        let row = [wire::sha256_hex(&scenario).into(), (seed as f64).into(), scenario.into()];
        self.sql.run("INSERT INTO world VALUES (?, ?, '[]', ?)", row)
    }

    fn read(&self, Read { request, deeds_hash }: Read) -> Outcome<Response> {
        let stored = self.stored()?;
        let mut deeds: Vec<Deed> = serde_json::from_str(&stored.deeds)?;
        deeds.truncate(request.deeds);
        if wire::sha256_hex(serde_json::to_vec(&deeds)?) != deeds_hash {
            return Err(
                Refusal::new("out_of_date", "This world has other deeds.", "Send the room's deeds.").into()
            );
        }
        let parse = || -> Outcome<Scenario> {
            let text = self.sql.column::<String>("SELECT scenario AS value FROM world", [])?.concat();
            Ok(Scenario::from_toml(&text).map_err(Refusal::invalid)?)
        };
        let story = Story {
            scenario: SCENARIOS.with(|recent| recent.get_or(&stored.hash, parse))?,
            seed: stored.seed,
        };
        let reading = story.world(&deeds, request.at_ms).read(&request.query);
        edge::json(200, &reading.ok_or_else(|| Refusal::invalid("The scenario has no such evidence"))?)
    }

    fn stored(&self) -> Outcome<Stored> {
        let rows = match self.sql.has_table("world")? {
            true => self.sql.rows("SELECT hash, seed, deeds FROM world", [])?,
            false => Vec::new(),
        };
        Ok(rows
            .into_iter()
            .next()
            .ok_or_else(|| Refusal::new("not_found", "There is no such world.", "Create it first."))?)
    }
}
