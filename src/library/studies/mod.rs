//! The solver and the studies. Each is a function that does what the command of its name does.
//!
//! Options begin as their defaults, which are the command's, and are then changed field by field. A study gives a
//! [`Report`], which has its chief answers as fields and serialises as the command's whole `--json`.
//! A study that is given a [`Game`](crate::Game) begins from where that stands.
//!
//! ```
//! use sower::studies::{self, Progress, SimulateOptions};
//! use sower::{Game, Ruleset};
//!
//! let mut options = SimulateOptions::default();
//! options.games = 100;
//! let report = studies::simulate(&Game::new(&Ruleset::load("kalah")?)?, &options, &Progress::default())?;
//! assert_eq!(report.wins[0] + report.wins[1] + report.draws, 100);
//! assert!(report.to_json().contains("branching"));
//! # Ok::<(), sower::Error>(())
//! ```

pub mod answers;
mod descriptions;
mod matches;
mod variants;

use std::fmt::Display;
use std::ops::{Deref, RangeInclusive};

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::Error;
pub use crate::study::Progress;
pub use descriptions::{AuditOptions, FitOptions, ReplayOptions, audit, collate, fit, replay, similar};
pub use matches::{SimulateOptions, merge, round_robin, shard, simulate};
pub use variants::{BalanceOptions, DiffOptions, SolveOptions, TestOptions, balance, diff, solve, test};

/// What a study found. It dereferences to its [answers], and serialises as the command's `--json`, which has more.
#[derive(Clone, Debug)]
pub struct Report<Answers> {
    answers: Answers,
    whole: Value,
}

impl<Answers> Report<Answers> {
    fn new(report: &impl Serialize) -> Result<Self, Error>
    where
        Answers: DeserializeOwned,
    {
        let read =
            serde_json::to_value(report).and_then(|whole| Ok(Self { answers: Answers::deserialize(&whole)?, whole }));
        read.map_err(|cause| Error::Request(format!("the report cannot be written: {cause}")))
    }

    /// The whole report as one line of JSON.
    pub fn to_json(&self) -> String {
        self.whole.to_string()
    }
}

impl<Answers> Deref for Report<Answers> {
    type Target = Answers;

    fn deref(&self) -> &Answers {
        &self.answers
    }
}

impl<Answers> Serialize for Report<Answers> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.whole.serialize(serializer)
    }
}

/// An option's value, unless it is out of its range.
pub(crate) fn within<T: PartialOrd + Display>(option: &str, value: T, range: RangeInclusive<T>) -> Result<T, Error> {
    match range.contains(&value) {
        true => Ok(value),
        false => {
            Err(Error::Request(format!("`{option}` must be from {} to {}, not {value}", range.start(), range.end())))
        }
    }
}

fn thread_count(threads: Option<usize>) -> Result<Option<usize>, Error> {
    threads.map(|threads| within("threads", threads, 1..=1024)).transpose()
}
