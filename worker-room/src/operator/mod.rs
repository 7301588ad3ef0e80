//! A real tenant: its operators' routes, which the Deployment object serves, and the tie between
//! that object and each real room.

mod books;
mod crew;
mod inbox;
mod ledger;
mod office;
mod routes;

pub use crew::Tie;
pub use office::Office;
pub use routes::forward;
