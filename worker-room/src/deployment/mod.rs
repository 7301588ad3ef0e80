//! The one object for what a whole deployment shares. Only a real room's commands pass through it.

mod counters;

pub use counters::Counter;
use edge::{Outcome, Sql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use worker::{DurableObject, Env, Method, Request, Response, State, durable_object};

use crate::operator::Office;

pub async fn ask<T: DeserializeOwned>(env: &Env, what: &str, body: &impl Serialize) -> Outcome<T> {
    let request = edge::request(
        Method::Post,
        &format!("https://deployment/{what}"),
        None,
        Some(&serde_json::to_vec(body)?),
    )?;
    edge::reply_of(forward(env, request).await?).await
}

pub async fn forward(env: &Env, request: Request) -> Outcome<Response> {
    edge::to_object(env, "DEPLOYMENT", "deployment", request).await
}

#[durable_object]
pub struct Deployment {
    sql: Sql,
    office: Office,
}

impl DurableObject for Deployment {
    fn new(state: State, env: Env) -> Self {
        Self { sql: Sql(state.storage().sql()), office: Office::new(env, state.storage()) }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        edge::serve(request, async |request| self.serve(request).await).await
    }

    /// An error makes the platform try again.
    async fn alarm(&self) -> worker::Result<Response> {
        self.office.tell_rooms().await.map_err(|fault| fault.into_refusal().message)?;
        Response::empty()
    }
}

impl Deployment {
    async fn serve(&self, mut request: Request) -> Outcome<Response> {
        let body = request.bytes().await?;
        let path = request.path();
        match path.split('/').skip(1).collect::<Vec<_>>().as_slice() {
            ["api", "operator", rest @ ..] => self.office.serve(&request, rest, &body).await,
            ["check-in"] => edge::json(200, &self.office.check_in(serde_json::from_slice(&body)?)?),
            ["count"] => {
                edge::json(200, &counters::count(&self.sql, &edge::json_body::<Vec<Counter>>(&body)?)?)
            }
            _ => Err(edge::no_route()),
        }
    }
}
