//! How a long study tells a front end how far it is, and is told to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// How far a study has come, and a way to stop it. Share it with another thread to watch from there.
///
/// ```
/// use sower::studies::{self, Progress, SimulateOptions};
///
/// let (game, progress) = (sower::Game::new(&sower::Ruleset::load("oware")?)?, Progress::default());
/// progress.cancel();
/// assert!(studies::simulate(&game, &SimulateOptions::default(), &progress)?.interrupted);
/// # Ok::<(), sower::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<String>,
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    warning: OnceLock<String>,
    watcher: Option<fn(&Progress)>,
}

impl Progress {
    /// For a front end that has no thread to watch from. The study calls `watcher` whenever it asks whether to stop.
    #[cfg(all(feature = "wasm", target_family = "wasm"))]
    pub(crate) fn watched_by(watcher: fn(&Progress)) -> Self {
        Self { watcher: Some(watcher), ..Self::default() }
    }

    /// Begins a stage of `total` steps.
    pub(crate) fn begin(&self, stage: &str, total: u64) {
        if let Ok(mut current) = self.stage.lock() {
            stage.clone_into(&mut current);
        }
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
    }

    /// Notes something that the watcher should know before the study ends. Only the first is kept.
    pub(crate) fn warn(&self, warning: impl FnOnce() -> String) {
        self.warning.get_or_init(warning);
    }

    pub(crate) fn warning(&self) -> Option<&str> {
        self.warning.get().map(String::as_str)
    }

    /// The stage, the steps done, and the steps in all.
    pub fn read(&self) -> (String, u64, u64) {
        let stage = self.stage.lock().map(|stage| stage.clone()).unwrap_or_default();
        (stage, self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Asks the study to stop soon and report what it has.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether it has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        if let Some(watcher) = self.watcher {
            watcher(self);
        }
        self.cancelled.load(Relaxed)
    }
}
