//! The workbench: one page, and the answers to its requests.
//!
//! Nothing here opens a socket, starts a thread or reads a clock, so the same code answers in
//! `sower serve` and, as WebAssembly, in the browser. It keeps no game: each request names a ruleset
//! and a line of play, which is played afresh. The requests are private to the page, and
//! `page/types.js` describes their replies.

mod answers;
mod cards;
mod choices;
mod contrast;
mod copies;
mod editing;
mod exports;
mod inspection;
pub mod page;
pub mod paths;
pub mod publish;
mod requests;
mod snapshots;
mod storage;
mod studies;
mod subject;
mod table;
mod trace;
mod uploads;

pub use requests::time_allowed;
pub use storage::{Greeting, Storage};

use crate::study::Progress;

/// What one request is answered with.
pub struct Workbench<'a> {
    pub storage: &'a dyn Storage,
    /// The front end reads it to show progress, and cancels it to stop a study or a request that is out of time.
    pub progress: &'a Progress,
}

/// What a request gives, or a refusal worded for the user.
pub type Reply<T> = Result<T, Refusal>;

#[derive(Clone, Debug)]
pub struct Refusal(pub String);

impl<T: std::fmt::Display> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self(cause.to_string())
    }
}

/// A reply as the page receives it.
pub fn envelope(reply: Reply<serde_json::Value>) -> serde_json::Value {
    match reply {
        Ok(value) => serde_json::json!({ "value": value }),
        Err(refusal) => serde_json::json!({ "error": refusal.0 }),
    }
}
