//! Gives the `replay` crate an account's storage and sockets, and keeps its networks.

use std::sync::LazyLock;

use edge::{Fault, Outcome};
use mcp::{ToolResult, Tools};
use replay::frame::{Loaded, Summary, ToViewer};
use replay::network::{self, MAX_NETWORKS, Upload};
use replay::{Account, sample, tools};
use serde_json::Value;
use wire::Refusal;
use wire::graph::Network;
use wire::tool::Tool;
use worker::{Response, State};

use super::sockets::{self, Sockets};
use super::store::{Grant, Store};

static BUILT_IN: LazyLock<Vec<(String, Network)>> = LazyLock::new(|| {
    [(sample::ID.to_owned(), sample::network())].into_iter().chain(crate::scenarios::networks()).collect()
});

pub struct Stored<'a> {
    pub store: Store,
    pub sockets: Sockets<'a>,
    /// Known for a request; a socket's frames need neither.
    pub id: String,
    pub origin: String,
}

impl<'a> Stored<'a> {
    pub fn new(state: &'a State) -> Self {
        let store = Store(edge::Sql(state.storage().sql()));
        Self { store, sockets: Sockets(state), id: String::new(), origin: String::new() }
    }

    pub fn put_network(&self, id: &str, body: &[u8]) -> Outcome<Response> {
        network::check_id(id)?;
        let upload: Upload = edge::json_body(wire::file_text(body)?.as_bytes())?;
        let network = upload.into_network(id)?;
        if self.store.summaries()?.iter().filter(|other| other.network_id != id).count() >= MAX_NETWORKS {
            let message = format!("An account keeps at most {MAX_NETWORKS} networks. Nothing changed.");
            return Err(Refusal::new("too_many_networks", message, "Delete one first.").into());
        }
        let summary = Summary::of(id, &network, false);
        self.store.put_network(&summary, network::encode(&network)?)?;
        self.announce(id)?;
        edge::json(200, &summary)
    }

    pub fn delete_network(&self, id: &str) -> Outcome<Response> {
        if !self.store.delete_network(id)? {
            let message = "This account uploaded no such network.";
            return Err(Refusal::new("not_found", message, "Use an id from network-list.").into());
        }
        self.announce(id)?;
        Ok(Response::empty()?.with_status(204))
    }

    pub fn current(&self) -> Outcome<Option<Loaded>> {
        let Some(network_id) = self.store.loaded()? else { return Ok(None) };
        Ok(self.network(&network_id)?.map(|network| Loaded { network_id, network }))
    }

    /// Open viewers must never hold an old copy of the loaded network: a replay does not resend it.
    fn announce(&self, changed: &str) -> Outcome<()> {
        self.push(&ToViewer::Networks { networks: self.networks()? });
        if self.store.loaded()?.as_deref() == Some(changed) {
            let loaded = self.current()?;
            self.store.set_loaded(loaded.as_ref().map(|_| changed))?;
            self.push(&ToViewer::Load { loaded });
        }
        Ok(())
    }
}

impl Account for Stored<'_> {
    fn networks(&self) -> Result<Vec<Summary>, Refusal> {
        let mut listed = self.store.summaries().map_err(Fault::into_refusal)?;
        for (id, network) in BUILT_IN.iter() {
            if listed.iter().all(|own| own.network_id != *id) {
                listed.push(Summary::of(id, network, true));
            }
        }
        Ok(listed)
    }

    fn network(&self, id: &str) -> Result<Option<Network>, Refusal> {
        let built_in = || BUILT_IN.iter().find(|(known, _)| known == id).map(|(_, network)| network.clone());
        Ok(self.store.network(id).map_err(Fault::into_refusal)?.or_else(built_in))
    }

    fn loaded(&self) -> Result<Option<String>, Refusal> {
        self.store.loaded().map_err(Fault::into_refusal)
    }

    fn set_loaded(&self, id: &str) -> Result<(), Refusal> {
        self.store.set_loaded(Some(id)).map_err(Fault::into_refusal)
    }

    fn open_viewers(&self) -> usize {
        self.sockets.listening()
    }

    fn push(&self, frame: &ToViewer) {
        sockets::send(&self.sockets.viewers(), frame);
    }

    fn login_token(&self) -> Result<String, Refusal> {
        self.store.issue(&self.id, Grant::Login).map_err(Fault::into_refusal)
    }

    fn origin(&self) -> &str {
        &self.origin
    }
}

impl Tools for Stored<'_> {
    type Error = Fault;
    const INSTRUCTIONS: &'static str = tools::INSTRUCTIONS;
    const STREAMS: bool = true;

    async fn list(&self) -> Outcome<Vec<Tool>> {
        Ok(tools::list())
    }

    async fn call(&self, name: &str, arguments: Value) -> Outcome<Option<ToolResult>> {
        Ok(tools::call(self, name, arguments))
    }
}
