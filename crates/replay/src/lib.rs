//! Kill-chain replay: networks, the tools that Vigil calls, and the viewer's messages. Pure.

mod arguments;
pub mod frame;
pub mod network;
pub mod sample;
#[cfg(test)]
mod tests;
pub mod tools;
pub mod topology;

use wire::Refusal;
use wire::graph::Network;

use frame::{Summary, ToViewer};

/// One viewer account: its networks and its open viewers.
pub trait Account {
    /// The account's own networks, then the built-in ones that they do not replace.
    fn networks(&self) -> Result<Vec<Summary>, Refusal>;
    fn network(&self, id: &str) -> Result<Option<Network>, Refusal>;
    /// The network that every open viewer holds, and that the next one to open is sent.
    fn loaded(&self) -> Result<Option<String>, Refusal>;
    fn set_loaded(&self, id: &str) -> Result<(), Refusal>;
    fn open_viewers(&self) -> usize;
    fn push(&self, frame: &ToViewer);
    /// A one-use token for `/login`.
    fn login_token(&self) -> Result<String, Refusal>;
    /// Where this deployment is reached.
    fn origin(&self) -> &str;
}
