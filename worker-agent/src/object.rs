//! One conversation. Deciding what an ask means and starting its flight happen with no await between
//! them, so a turn has at most one flight; and its ending is stored before anyone is told, so a
//! finished turn is never taken again.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use edge::{Outcome, Sql};
use futures_util::future::{AbortHandle, AbortRegistration, Abortable};
use model::{Conversation, Meter};
use serde_json::json;
use turn::{FailureCode, Line};
use wire::Refusal;
use worker::{DurableObject, Env, Request, Response, State, Storage, durable_object};

use crate::analyst::Configured;
use crate::flight::{self, Flight};
use crate::route::Route;
use crate::store::{Ending, Row, Store};

/// How soon an alarm that found a turn under way looks again.
const EXPIRY_RECHECK: Duration = Duration::from_secs(60);

#[durable_object]
pub struct Triage {
    state: State,
    env: Env,
    flight: Rc<RefCell<Option<Rc<Flight>>>>,
}

/// A turn to be taken, and what it needs.
pub struct Job {
    pub id: String,
    pub conversation: Conversation,
    pub flight: Rc<Flight>,
    pub meter: Meter,
    pub store: Store,
}

impl DurableObject for Triage {
    fn new(state: State, env: Env) -> Self {
        Self { state, env, flight: Rc::default() }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        edge::serve(request, async |request| self.handle(request).await).await
    }

    async fn alarm(&self) -> worker::Result<Response> {
        if self.flight.borrow().is_some() {
            self.state.storage().set_alarm(EXPIRY_RECHECK).await?;
        } else {
            self.state.storage().delete_all().await?;
        }
        Response::empty()
    }
}

impl Triage {
    async fn handle(&self, mut request: Request) -> Outcome<Response> {
        let body = request.bytes().await?;
        match Route::of(&request)? {
            Route::Turn { conversation, number } => self.ask(conversation, number, &body),
            _ => self.delete().await,
        }
    }

    fn ask(&self, id: String, number: u32, body: &[u8]) -> Outcome<Response> {
        if let Some(flight) = self.flight.borrow().as_ref().filter(|flight| flight.number == number) {
            return flight.join();
        }
        let store = Store(Sql(self.state.storage().sql()));
        let mut rows = store.rows()?;
        let configured = Configured::read(&self.env);
        let identity = configured.as_ref().map_or_default(Configured::identity);
        let began_with = rows.first().map_or(&identity, |row| &row.analyst).clone();
        let asked_before = rows.drain(rows.len().min(number as usize)..).next();
        let (ask, meter) = match asked_before {
            Some(Row { ending: Some(ending), .. }) => return flight::replay(&ending.into_line()),
            // Begun before a crash.
            Some(Row { ask, meter, .. }) => (ask, meter),
            None => (edge::json_body(body)?, rows.last().map_or_default(|row| row.meter.for_next_turn())),
        };
        if rows.is_empty() && number > 0 {
            let message = "This conversation never began, or has expired.";
            return Err(Refusal::new("not_found", message, "Start a new one at turn 0.").into());
        }
        let finished: Vec<_> = rows.into_iter().map_while(Row::into_exchange).collect();
        if finished.len() != number as usize {
            let message = format!("Turn {} has not finished, so turn {number} cannot begin.", finished.len());
            return Err(Refusal::new("out_of_order", message, "Ask for the earlier turn.").into());
        }
        let conversation = Conversation::new(finished, ask)?;
        store.begin(number, &conversation.ask, &began_with, meter)?;

        let configured = configured.and_then(|configured| {
            (identity == began_with)
                .then_some(configured)
                .ok_or("The model was changed during the run.".into())
        });
        let (abort, registration) = AbortHandle::new_pair();
        let flight = Rc::new(Flight::new(number, abort));
        let reply = flight.join()?;
        self.launch(Job { id, conversation, flight, meter, store }, configured, registration);
        Ok(reply)
    }

    /// The turn runs apart from the request, so a caller who leaves does not waste what it has cost.
    fn launch(&self, mut job: Job, configured: Result<Configured, String>, abort: AbortRegistration) {
        self.flight.replace(Some(job.flight.clone()));
        let (slot, storage) = (self.flight.clone(), self.state.storage());
        self.state.wait_until(async move {
            let last = match Abortable::new(job.run(configured, &storage), abort).await {
                Ok(Ok(line)) => Some(line),
                // Logged. The reply breaks off, and the caller asks again.
                Ok(Err(fault)) => {
                    fault.into_refusal();
                    None
                }
                Err(_) => {
                    Some(Line::Failure(job.meter.failure(FailureCode::Deleted, "The run was stopped.")))
                }
            };
            slot.borrow_mut().take_if(|flight| Rc::ptr_eq(flight, &job.flight));
            job.flight.send(Vec::from_iter(last));
        });
    }

    async fn delete(&self) -> Outcome<Response> {
        if let Some(flight) = self.flight.take() {
            flight.abort.abort();
        }
        self.state.storage().delete_all().await?;
        Ok(Response::empty()?.with_status(204))
    }
}

impl Job {
    async fn run(&mut self, configured: Result<Configured, String>, storage: &Storage) -> Outcome<Line> {
        let idle = Duration::from_secs(self.conversation.opening.caps.idle_seconds.into());
        // Now as well, in case the turn dies and nobody asks again.
        storage.set_alarm(idle).await?;
        let ending = match configured {
            Ok(configured) => configured.take_turn(self).await?,
            Err(problem) => Ending::Failed(self.meter.failure(FailureCode::NotConfigured, problem)),
        };
        self.store.update(self.flight.number, self.meter, Some(&ending))?;
        storage.set_alarm(idle).await?;
        let failure = if let Ending::Failed(failure) = &ending { Some(failure.code) } else { None };
        let Meter { usage, requests, .. } = self.meter;
        edge::log(
            "turn",
            json!({ "conversation": self.id, "turn": self.flight.number, "requests": requests,
                "tokens": usage.total(), "failure": failure }),
        );
        Ok(ending.into_line())
    }
}
