//! Ctrl-C and SIGTERM, which mean the same: stop, and lose nothing.

use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::files;

/// How often the signals are looked for.
const POLL: Duration = Duration::from_millis(25);
/// `timeout` and job schedulers signal a process and then its group. Signals this close together count as one.
const ECHO: Duration = Duration::from_millis(500);

/// What a signal does before, or instead of, ending the program.
pub enum Response {
    /// Asks the work to stop and report what it has. A second signal ends the program.
    WindDown(Box<dyn FnOnce() + Send>),
    /// Saves what is not yet saved, and ends the program.
    SaveAndExit(Box<dyn FnOnce() + Send>),
}

static RESPONSE: Mutex<Option<Response>> = Mutex::new(None);

pub fn respond_with(response: Response) {
    *RESPONSE.lock().unwrap_or_else(PoisonError::into_inner) = Some(response);
    listen();
}

/// From now on, a signal does not end the program in the middle of writing a file.
pub fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        let received = Arc::new(AtomicUsize::new(0));
        let watched = received.clone();
        // If either step fails, the signals end the program as they usually do.
        if std::thread::Builder::new().spawn(move || watch(&watched)).is_ok() {
            for signal in [SIGINT, SIGTERM] {
                let _ = signal_hook::flag::register_usize(signal, received.clone(), signal as usize);
            }
        }
    });
}

fn watch(received: &AtomicUsize) {
    loop {
        std::thread::sleep(POLL);
        let signal = received.swap(0, Relaxed) as c_int;
        if signal == 0 {
            continue;
        }
        let response = RESPONSE.lock().unwrap_or_else(PoisonError::into_inner).take();
        match response {
            Some(Response::WindDown(stop)) => {
                stop();
                std::thread::sleep(ECHO);
                received.store(0, Relaxed);
                continue;
            }
            Some(Response::SaveAndExit(save)) => save(),
            None => {}
        }
        files::stop_writing();
        crate::protocol::kill_programs();
        // Dying of the signal, rather than exiting, is what makes a shell stop its loop too.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }
}
