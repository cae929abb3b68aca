//! How a long study tells a front end how far it is, and is told to stop.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Shared between the threads of a study and whoever watches it.
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<String>,
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    watcher: Option<fn(&Progress)>,
}

impl Progress {
    /// For a front end that has no thread to watch from. The study calls `watcher` whenever it asks whether to stop.
    #[cfg(all(feature = "wasm", target_family = "wasm"))]
    pub(crate) fn watched_by(watcher: fn(&Progress)) -> Self {
        Self { watcher: Some(watcher), ..Self::default() }
    }

    /// Begins a stage of `total` steps.
    pub fn begin(&self, stage: &str, total: u64) {
        if let Ok(mut current) = self.stage.lock() {
            stage.clone_into(&mut current);
        }
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    pub fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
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

    pub fn is_cancelled(&self) -> bool {
        if let Some(watcher) = self.watcher {
            watcher(self);
        }
        self.cancelled.load(Relaxed)
    }
}
