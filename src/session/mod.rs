//! Runs learners against their facts, and keeps the models that they leave. Knows nothing of HTTP.
//!
//! A session is its spec and its facts. Everything else is derived: to resume, the learner runs
//! again from the start, and finds its earlier questions already answered.

mod activity;
mod compute;
mod ending;
mod error;
mod evidence;
mod exchange;
mod final_table;
mod fit_evidence;
mod history;
mod inspect;
mod intake;
mod leases;
mod ledger;
mod live;
mod models;
mod operation;
mod registry;
mod residence;
mod revision;
mod runner;
mod saver;
mod teacher;
mod tutor;

use std::time::{SystemTime, UNIX_EPOCH};

use crate::formats::json::timestamp;
pub use compute::compute;
use compute::compute_if_large;
pub use error::ServiceError;
pub use leases::{Socket, SocketId};
pub use models::Models;
pub use registry::Sessions;
pub use residence::Residence;

pub type Result<T> = std::result::Result<T, ServiceError>;

/// Sorts by time of creation.
fn new_id() -> String {
    uuid::Uuid::now_v7().simple().to_string()
}

fn now_milliseconds() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as i64)
}

/// Cuts a list that was fetched with one item to spare down to a page, and gives its cursor.
fn next_cursor<T>(items: &mut Vec<T>, limit: usize, id: impl Fn(&T) -> &String) -> Option<String> {
    let has_more = items.len() > limit;
    items.truncate(limit);
    items.last().filter(|_| has_more).map(|last| id(last).clone())
}
