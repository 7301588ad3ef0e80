//! Request plumbing shared by the three Workers.

mod allowance;
mod fault;
mod http;
mod log;
mod recent;
mod secret;
mod socket;
mod sql;

pub use allowance::Allowance;
pub use fault::{Fault, Outcome, no_route, refuse, serve};
pub use http::{
    bearer, body, json, json_body, query, reply_of, request, setting, text, to_object, with_body,
};
pub use log::{Ids, log};
pub use recent::Recent;
pub use secret::{holds_secret, new_id, new_token, random_bytes, random_hex};
pub use socket::{NORMAL_CLOSURE, accept_socket, attachment, close_socket, last_ping};
pub use sql::Sql;

/// Wall time in milliseconds since the epoch.
pub fn now() -> i64 {
    worker::js_sys::Date::now() as i64
}

/// `None` if `work` takes longer than `ms`.
pub async fn within<T>(ms: u64, work: impl Future<Output = T>) -> Option<T> {
    use futures_util::future::{Either, select};
    match select(std::pin::pin!(work), std::pin::pin!(sleep(ms))).await {
        Either::Left((done, _)) => Some(done),
        Either::Right(_) => None,
    }
}

pub fn sleep(ms: u64) -> worker::Delay {
    std::time::Duration::from_millis(ms).into()
}
