//! Runs a study behind a progress bar, and lets Ctrl-C or SIGTERM stop it with what it has done.

use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::signals::{self, Response};
use crate::study::Progress;

static PROGRESS: LazyLock<Progress> = LazyLock::new(|| {
    signals::respond_with(Response::WindDown(Box::new(|| PROGRESS.cancel())));
    Progress::default()
});

/// Whether a signal has asked the work to stop.
pub fn is_cancelled() -> bool {
    PROGRESS.is_cancelled()
}

/// The bar is drawn on standard error, and only if that is a terminal.
pub fn watch<T>(study: impl FnOnce(&Progress) -> T) -> T {
    let progress: &Progress = &PROGRESS;
    let bar = ProgressBar::new(0);
    if bar.is_hidden() {
        return study(progress);
    }
    if let Ok(style) = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}") {
        bar.set_style(style);
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut has_warned = false;
            while finished.recv_timeout(Duration::from_millis(150)) == Err(RecvTimeoutError::Timeout) {
                if let Some(warning) = progress.warning().filter(|_| !std::mem::replace(&mut has_warned, true)) {
                    bar.println(crate::text::printable(&format!("warning: {warning}")));
                }
                let (stage, done, total) = progress.read();
                bar.set_message(crate::text::printable(&stage));
                bar.set_length(total.max(1));
                bar.set_position(done);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        study(progress)
    })
}
