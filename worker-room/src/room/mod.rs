//! One object per room. A command is run, stored and broadcast with no await in between, so it is
//! atomic. Other events do run while the World or a long poll is awaited, so nothing borrows the
//! engine across an await.

mod access;
mod calls;
mod commit;
mod exports;
mod host;
mod lifecycle;
mod peers;
mod presence;
mod repeats;
mod routes;
mod sockets;
mod store;
mod world;

use std::rc::Rc;

pub use access::{Holder, Role, unauthorized};
use futures_util::FutureExt;
pub use host::{Host, Live};
pub use lifecycle::{Opening, seat_in};
use wasm_bindgen::prelude::*;
use wire::Refusal;
use worker::js_sys::Promise;
use worker::wasm_bindgen_futures::future_to_promise;
use worker::web_sys::WebSocket;
use worker::{DurableObject, Env, Request, Response, State, durable_object};

/// Of a body or a frame.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;

#[durable_object(alarm)]
pub struct Room(Rc<Host>);

impl DurableObject for Room {
    fn new(state: State, env: Env) -> Self {
        Self(Rc::new(Host::new(state, env)))
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        edge::serve(request, async |request| self.0.serve(request).await).await
    }

    /// An error makes the platform try again.
    async fn alarm(&self) -> worker::Result<Response> {
        self.0.wake().await.map_err(|fault| worker::Error::from(self.0.refusal(fault).code.into_owned()))?;
        Response::empty()
    }
}

/// Exported by hand: workers-rs wraps every frame in a promise and a task, and few need them.
#[wasm_bindgen]
impl Room {
    #[wasm_bindgen(js_name = webSocketMessage)]
    pub fn hear(&self, socket: WebSocket, message: JsValue) -> Option<Promise> {
        let host = self.0.clone();
        let mut hearing = Box::pin(async move {
            host.hear(&socket.into(), message.as_string()).await;
            Ok(JsValue::UNDEFINED)
        });
        hearing.as_mut().now_or_never().is_none().then(|| future_to_promise(hearing))
    }

    #[wasm_bindgen(js_name = webSocketClose)]
    pub fn part(&self, socket: WebSocket) {
        self.0.part(&socket.into());
    }

    #[wasm_bindgen(js_name = webSocketError)]
    pub fn lose(&self, socket: WebSocket) {
        self.part(socket);
    }
}

pub fn no_room() -> Refusal {
    Refusal::new(
        "not_found",
        "There is no such room. It may have been deleted.",
        "Check the link, or start a new room.",
    )
}
