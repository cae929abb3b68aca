//! Answers the workbench's requests as WebAssembly, in a browser's worker. `build.sh` builds it.
//!
//! `workbench/page/transport/worker.js` is the only caller. It asks for room, writes a message there as
//! JSON, calls [`answer`], and is handed the reply. The interface is this small so that building needs no tool but Cargo.

mod browser_files;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::clock::Instant;
use crate::study::Progress;
use crate::workbench::{self, Workbench};
use browser_files::BrowserFiles;

/// The least time between two reports of progress.
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// A study looks at its progress very often, so the clock is read only once in so many looks.
const LOOKS_A_GLANCE: u32 = 16;

// The worker only reads the bytes that it is shown, so these are safe to call.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Tells how far a request is, with its stage in UTF-8. Returns whether the user has asked it to stop.
    safe fn report(stage: *const u8, length: usize, done: f64, total: f64) -> bool;
    /// Hands over the reply, as JSON in UTF-8.
    safe fn reply(json: *const u8, length: usize);
}

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static LOOKS: Cell<u32> = const { Cell::new(0) };
    static REPORTED: Cell<Option<Instant>> = const { Cell::new(None) };
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
}

#[derive(Deserialize)]
struct Message {
    name: String,
    request: Value,
    /// A study has no limit on its time.
    is_study: bool,
    storage: BrowserFiles,
}

/// Where the worker may write a message of this many bytes.
#[unsafe(no_mangle)]
extern "C" fn make_room(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = vec![0; length];
        message.as_mut_ptr()
    })
}

/// Answers the message that has been written. The reply also lists the files that the page must save.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    let envelope = match serde_json::from_slice(&MESSAGE.take()) {
        Ok(Message { name, request, is_study, storage }) => {
            DEADLINE.set(Instant::now().checked_add(workbench::time_allowed(&name)).filter(|_| !is_study));
            let progress = Progress::watched_by(watch);
            let mut envelope =
                workbench::envelope(Workbench { storage: &storage, progress: &progress }.answer(&name, request));
            envelope["written"] = serde_json::json!(storage.written());
            envelope["is_stopped"] = progress.is_cancelled().into();
            envelope
        }
        Err(cause) => workbench::envelope(Err(format!("the request is malformed: {cause}").into())),
    };
    let json = envelope.to_string();
    reply(json.as_ptr(), json.len());
}

/// There is no second thread to watch a request, so the request reports to the worker as it goes.
fn watch(progress: &Progress) {
    if !LOOKS.replace(LOOKS.get().wrapping_add(1)).is_multiple_of(LOOKS_A_GLANCE) {
        return;
    }
    let now = Instant::now();
    if REPORTED.get().and_then(|last| last.checked_add(REPORT_EVERY)).is_some_and(|due| now < due) {
        return;
    }
    REPORTED.set(Some(now));
    let (stage, done, total) = progress.read();
    if report(stage.as_ptr(), stage.len(), done as f64, total as f64) || DEADLINE.get().is_some_and(|end| now > end) {
        progress.cancel();
    }
}
