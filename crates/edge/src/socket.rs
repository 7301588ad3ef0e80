use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wire::Refusal;
use worker::{Request, Response, State, WebSocket, WebSocketPair, WebSocketRequestResponsePair};

use crate::Outcome;

#[wasm_bindgen]
extern "C" {
    type RawState;
    #[wasm_bindgen(method, js_name = getWebSocketAutoResponseTimestamp)]
    fn last_ping(this: &RawState, socket: &JsValue) -> Option<worker::js_sys::Date>;
}

pub const NORMAL_CLOSURE: u16 = 1000;

/// Opens a hibernating socket, whose pings are answered without waking the object. A browser cannot
/// read why an upgrade failed, so a bad token or a missing object is refused later, by a frame.
pub fn accept_socket(state: &State, request: &Request) -> Outcome<(WebSocket, Response)> {
    if !request.headers().get("upgrade")?.is_some_and(|to| to.eq_ignore_ascii_case("websocket")) {
        let recovery = "Connect with a WebSocket client.";
        return Err(Refusal::new("upgrade_required", "This route is a WebSocket.", recovery).into());
    }
    let WebSocketPair { client, server } = WebSocketPair::new()?;
    state.accept_web_socket(&server);
    let heartbeat = WebSocketRequestResponsePair::new("ping", "pong").map_err(worker::Error::from)?;
    state.set_websocket_auto_response(&heartbeat);
    Ok((server, Response::from_websocket(client)?))
}

/// When the runtime last answered this socket's ping, in milliseconds since the epoch.
pub fn last_ping(state: &State, socket: &WebSocket) -> Option<i64> {
    let state: &RawState = state.as_raw().unchecked_ref();
    state.last_ping(socket.as_ref()).map(|at| at.get_time() as i64)
}

pub fn attachment<T: DeserializeOwned + Default>(socket: &WebSocket) -> T {
    socket.deserialize_attachment().ok().flatten().unwrap_or_default()
}

pub fn close_socket(socket: &WebSocket, code: u16) {
    // It may be closing already.
    let _ = socket.close(Some(code), Some(""));
}
