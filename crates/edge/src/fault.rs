use serde_json::json;
use wire::Refusal;
use worker::{Request, Response};

use crate::{Ids, log};

/// Why a handler stopped: a refusal for the caller, or a failure of ours that is logged instead.
#[derive(Debug)]
pub enum Fault {
    Refused(Refusal),
    Broken(String),
}

pub type Outcome<T> = Result<T, Fault>;

impl Fault {
    /// What the caller is told, where there is no request or room to name in the log.
    pub fn into_refusal(self) -> Refusal {
        self.into_refusal_in(&Ids::default())
    }

    pub fn into_refusal_in(self, ids: &Ids) -> Refusal {
        match self {
            Self::Refused(refusal) => refusal,
            Self::Broken(cause) => {
                log("failure", json!({ "request": ids.request, "room": ids.room, "cause": cause }));
                Refusal::new(
                    "internal",
                    "The server failed while handling this.",
                    "Read the state, then try again.",
                )
            }
        }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<worker::Error> for Fault {
    fn from(error: worker::Error) -> Self {
        Self::Broken(error.to_string())
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Broken(error.to_string())
    }
}

/// Runs a handler, and turns its fault into the error body that every route shares.
pub async fn serve(
    request: Request,
    handler: impl AsyncFnOnce(Request) -> Outcome<Response>,
) -> worker::Result<Response> {
    let ids = Ids::of(&request);
    handler(request).await.or_else(|fault| refuse(&fault.into_refusal_in(&ids)))
}

pub fn refuse(refusal: &Refusal) -> worker::Result<Response> {
    let body = json!({ "ok": false, "stateVersion": 0, "error": refusal });
    let mut response = Response::from_json(&body)?.with_status(refusal.status());
    if refusal.status() == 401 {
        response.headers_mut().set("www-authenticate", "Bearer")?;
    }
    Ok(response)
}

pub fn no_route() -> Fault {
    Refusal::new("not_found", "There is no such route.", "Check the path and the method.").into()
}
