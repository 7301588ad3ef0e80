//! One object per viewer account. Its storage calls are synchronous and nothing is awaited between
//! a check and its write, so a login token is spent exactly once and pushes keep their order.

use std::cell::RefCell;
use std::time::Duration;

use edge::{Allowance, NORMAL_CLOSURE, Outcome, close_socket, no_route};
use replay::frame::{FromViewer, ToViewer};
use replay::{Account, network, tools, topology};
use serde_json::json;
use wire::Refusal;
use worker::{
    DurableObject, Env, Request, Response, State, WebSocket, WebSocketIncomingMessage, durable_object,
};

use super::account::Stored;
use super::route::Route;
use super::sockets::{self, Sockets, UNAUTHORIZED};
use super::store::Grant;
use super::{Credentials, open_viewer, turn_away};

pub const ACCOUNT_HEADER: &str = "x-viewer-account";
/// An account is deleted once nobody has signed in or opened a viewer for this long.
const DISUSE: Duration = Duration::from_secs(90 * 24 * 60 * 60);
const MAX_FRAME_BYTES: usize = 1024;
const POLICY_VIOLATION: u16 = 1008;

#[durable_object]
pub struct Viewer {
    state: State,
    env: Env,
    /// For the frames of all its open viewers together.
    frames: RefCell<Allowance<200, 100>>,
}

impl DurableObject for Viewer {
    fn new(state: State, env: Env) -> Self {
        Self { state, env, frames: RefCell::default() }
    }

    async fn fetch(&self, request: Request) -> worker::Result<Response> {
        edge::serve(request, async |request| self.serve(request).await).await
    }

    async fn websocket_message(
        &self,
        socket: WebSocket,
        message: WebSocketIncomingMessage,
    ) -> worker::Result<()> {
        if let Err(fault) = self.hear(&socket, message).await {
            edge::log("viewer_frame_refused", json!({ "code": fault.into_refusal().code }));
            close_socket(&socket, POLICY_VIOLATION);
        }
        Ok(())
    }

    async fn websocket_close(&self, socket: WebSocket, _: usize, _: String, _: bool) -> worker::Result<()> {
        close_socket(&socket, NORMAL_CLOSURE);
        Ok(())
    }

    async fn websocket_error(&self, socket: WebSocket, _: worker::Error) -> worker::Result<()> {
        close_socket(&socket, NORMAL_CLOSURE);
        Ok(())
    }

    async fn alarm(&self) -> worker::Result<Response> {
        if Sockets(&self.state).viewers().is_empty() {
            self.state.storage().delete_all().await?;
        } else {
            self.keep().await?;
        }
        Response::empty()
    }
}

impl Viewer {
    async fn keep(&self) -> worker::Result<()> {
        self.state.storage().set_alarm(DISUSE).await
    }

    async fn serve(&self, mut request: Request) -> Outcome<Response> {
        let body = request.bytes().await?;
        let route = Route::of(&request).ok_or_else(no_route)?;
        let account = Stored {
            id: request.headers().get(ACCOUNT_HEADER)?.unwrap_or_default(),
            origin: crate::origin::public(&request, &self.env),
            ..Stored::new(&self.state)
        };
        if !admits(&account, &route, &request, &body)? {
            return turn_away(&request, &route);
        }
        match route {
            Route::Create => {
                let password = edge::random_hex()?;
                account.store.create(&password)?;
                self.keep().await?;
                edge::json(201, &json!({ "username": account.id, "password": password }))
            }
            Route::SignIn(grant) => {
                let token = account.store.issue(&account.id, grant)?;
                self.keep().await?;
                let seconds = grant.lifetime_ms() / 1000;
                edge::json(200, &json!({ "jsonwebtoken": token, "token": token, "expiresIn": seconds }))
            }
            Route::Login(token) => {
                account.store.revoke(&token)?;
                open_viewer(&format!("token={}", account.store.issue(&account.id, Grant::Page)?))
            }
            Route::Delete => {
                self.state.get_websockets().iter().for_each(|socket| close_socket(socket, UNAUTHORIZED));

                self.state.storage().delete_all().await?;
                Ok(Response::empty()?.with_status(204))
            }
            Route::Socket(_) => account.sockets.accept(&request),
            Route::Mcp => crate::mcp::answer(&account, &request, &body).await,
            // An account holds networks, never findings. Vigil still asks.
            Route::Findings => edge::json(200, &json!({ "findings": [] })),
            Route::Topology(asset, question) => {
                edge::json(200, &topology::answer(&account, &asset, question)?)
            }
            Route::GetNetwork(id) => edge::json(200, &tools::find(&account, Some(id))?.network),
            Route::PutNetwork(id) => account.put_network(&id, &body),
            Route::DeleteNetwork(id) => account.delete_network(&id),
            Route::Health | Route::Sample => Err(no_route()),
        }
    }

    async fn hear(&self, socket: &WebSocket, message: WebSocketIncomingMessage) -> Outcome<()> {
        if sockets::is_bound(socket) && !self.frames.borrow_mut().spend(edge::now()) {
            return Err(Refusal::new("rate_limited", "Frames come too fast.", "Connect again.").into());
        }
        let frame = match message {
            WebSocketIncomingMessage::String(text) if text.len() <= MAX_FRAME_BYTES => {
                edge::json_body(text.as_bytes())?
            }
            _ => return Err(Refusal::invalid("A frame is a short JSON text").into()),
        };
        let account = Stored::new(&self.state);
        match frame {
            FromViewer::Hello { token } if account.store.exists()? => {
                if account.store.holds(&token, Grant::Page)? {
                    account.store.renew(&token, Grant::Page)?;
                } else if !account.store.holds(&token, Grant::Api)? {
                    close_socket(socket, UNAUTHORIZED);
                    return Ok(());
                }
                account.sockets.admit(socket, true)?;
                let ready = ToViewer::Ready { networks: account.networks()?, loaded: account.current()? };
                sockets::send(std::slice::from_ref(socket), &ready);
                self.keep().await?;
            }
            FromViewer::Load { network_id } if sockets::is_bound(socket) => {
                tools::load(&account, &network_id)?;
            }
            FromViewer::Finished { network_id, steps } if sockets::is_bound(socket) => {
                network::check_id(&network_id)?;
                edge::log("playback_finished", json!({ "steps": steps }));
                let mut others = account.sockets.viewers();
                others.retain(|other| other != socket);
                sockets::send(&others, &ToViewer::Finished { network_id, steps });
            }
            _ => close_socket(socket, UNAUTHORIZED),
        }
        Ok(())
    }
}

/// Whether the request shows the credential that its route needs.
fn admits(account: &Stored, route: &Route, request: &Request, body: &[u8]) -> Outcome<bool> {
    let store = &account.store;
    let bearer = edge::bearer(request).unwrap_or_default();
    Ok(match route {
        Route::Health | Route::Sample | Route::Create | Route::Socket(_) => true,
        _ if !store.exists()? => false,
        Route::SignIn(_) => store.has_password(edge::json_body::<Credentials>(body)?.password.trim())?,
        Route::Login(token) => store.holds(token, Grant::Login)?,
        Route::Delete | Route::Mcp | Route::Findings | Route::Topology(..) => {
            store.holds(&bearer, Grant::Api)?
        }
        Route::GetNetwork(_) | Route::PutNetwork(_) | Route::DeleteNetwork(_) => {
            store.holds(&bearer, Grant::Api)? || store.holds(&bearer, Grant::Page)?
        }
    })
}
