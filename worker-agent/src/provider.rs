//! Sends what the model crate's driver asks for, and feeds it what comes back.

use std::mem::DropGuard;

use edge::{Outcome, now};
use futures_util::StreamExt;
use model::{Assembler, Driver, HttpRequest, MAX_ERROR_BYTES, Model, Next, Trouble};
use turn::Line;
use worker::{AbortController, Fetch, Headers, Method, Request, RequestInit, RequestRedirect};

use crate::flight::Flight;
use crate::object::Job;
use crate::store::Ending;

pub async fn take_turn(model: &Model, job: &mut Job) -> Outcome<Ending> {
    let mut driver = Driver::new(model, &job.conversation, job.meter, now());
    let ending = loop {
        let (request, mut response) = match driver.request(now()) {
            Ok(attempt) => attempt,
            Err(failure) => break Ending::Failed(failure),
        };
        job.meter = driver.meter();
        job.store.update(job.flight.number, job.meter, None)?;
        if let Err(trouble) = exchange(request, &mut response, &mut driver, &job.flight).await {
            response.fail(trouble);
        }
        let [random] = edge::random_bytes()?;
        match driver.settle(response, now(), random) {
            Ok(Next::Finished(answer)) => break Ending::Answered(answer),
            Err(failure) => break Ending::Failed(failure),
            Ok(Next::Continue) => {}
            Ok(Next::Retry { reason, wait_ms }) => {
                job.meter = driver.meter();
                job.store.update(job.flight.number, job.meter, None)?;
                job.flight.send(vec![Line::Void { reason, wait_ms }]);
                edge::sleep(wait_ms).await;
            }
        }
    };
    job.meter = driver.meter();
    Ok(ending)
}

/// The runtime's own errors are dropped unread, since they may quote the request.
async fn exchange(
    request: HttpRequest,
    assembler: &mut Assembler,
    driver: &mut Driver<'_>,
    flight: &Flight,
) -> Result<(), Trouble> {
    let connection = AbortController::default();
    let signal = connection.signal();
    // The provider generates, and bills, for as long as the connection is open.
    let _hang_up = DropGuard::new(connection, AbortController::abort);
    let fetch = Fetch::Request(build(request).map_err(|_| Trouble::Unreachable)?);
    let mut response =
        within(driver, fetch.send_with_signal(&signal)).await?.map_err(|_| Trouble::Unreachable)?;
    let body = response.stream().ok();
    let mut chunks = futures_util::stream::iter(body).flatten();
    let header = |name: &str| response.headers().get(name).ok().flatten();
    let streams = header("content-type").is_some_and(|kind| kind.starts_with("text/event-stream"));
    if response.status_code() != 200 || !streams {
        let mut body = Vec::new();
        while body.len() < MAX_ERROR_BYTES
            && let Ok(Some(Ok(chunk))) = within(driver, chunks.next()).await
        {
            body.extend(chunk);
        }
        return Err(Trouble::from_response(response.status_code(), header, &body, now()));
    }
    // The assembler knows whether a stream that broke had said all it needed to.
    while !assembler.is_over()
        && let Some(Ok(chunk)) = within(driver, chunks.next()).await?
    {
        flight.send(assembler.push(&chunk));
    }
    Ok(())
}

async fn within<T>(driver: &mut Driver<'_>, work: impl Future<Output = T>) -> Result<T, Trouble> {
    let patience = driver.patience(now());
    if patience.is_zero() {
        return Err(Trouble::Silent);
    }
    edge::within(patience.as_millis() as u64, work).await.ok_or(Trouble::Silent)
}

fn build(request: HttpRequest) -> worker::Result<Request> {
    let headers = Headers::new();
    for (name, value) in &request.headers {
        headers.set(name, value)?;
    }
    Request::new_with_init(
        &request.url,
        RequestInit::new()
            .with_method(Method::Post)
            .with_headers(headers)
            // A redirect would carry the key and the conversation to a host that nobody chose.
            .with_redirect(RequestRedirect::Manual)
            .with_body(Some(request.body.into())),
    )
}
