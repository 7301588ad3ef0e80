//! Triage runs and the seated model: the `/api/runs` routes, and the work that goes on in a room
//! with no caller waiting for it.

mod dispatch;
mod driver;
mod model;
mod routes;
mod stream;
mod tenant;

pub use dispatch::{Dispatch, create, create_from_file, read_file, samples, start};
pub use driver::Driver;
pub use model::analyst;
pub use tenant::Access;
