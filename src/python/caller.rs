//! Long work runs on a thread of its own, while the Python thread that asked for it waits.
//!
//! That thread lets others run, heeds Ctrl-C, and makes every call to a Python function. So a user's function need
//! not be safe for threads.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;

use super::{from_json, raise};
use crate::Error;
use crate::study::Progress;

/// How often it looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);
/// How long an interrupted call waits for the result so far.
const WIND_DOWN: Duration = Duration::from_secs(2);
/// Searches recurse, and some Python threads have little stack.
const STACK: usize = 16 << 20;

enum Message {
    /// The work's result, as JSON.
    Done(Result<String, Error>),
    Errand(Errand),
}

/// It gives any exception that it met.
type Errand = Box<dyn FnOnce(Python, &Progress) -> Option<PyErr> + Send>;

pub struct Caller {
    errands: Errands,
    receiver: Receiver<Message>,
}

/// The way for the work to have its caller do something.
#[derive(Clone)]
pub struct Errands(Sender<Message>);

/// Ctrl-C and `sys.exit` end the whole call. Any other exception is one function's own fault.
fn ends_the_call(py: Python, error: &PyErr) -> bool {
    !error.is_instance_of::<PyException>(py)
}

impl Errands {
    /// The errand's result, or what `recover` makes of its exception. `None` if the call has been interrupted.
    pub fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
        recover: fn(Python, &PyErr) -> T,
    ) -> Option<T> {
        let (reply, replies) = mpsc::channel();
        let run = move |py: Python, progress: &Progress| match errand(py) {
            Ok(result) => reply.send(result).ok().and(None),
            Err(error) => {
                // The work must know that it is stopped before it finds that there is no reply.
                if ends_the_call(py, &error) {
                    progress.cancel()
                } else {
                    _ = reply.send(recover(py, &error))
                }
                Some(error)
            }
        };
        self.0.send(Message::Errand(Box::new(run))).ok()?;
        replies.recv().ok()
    }
}

impl Caller {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { errands: Errands(sender), receiver }
    }

    pub fn errands(&self) -> Errands {
        self.errands.clone()
    }

    /// As [`Caller::wait_for`], with threads that end with the study. Rayon's lasting ones would hang a process that is forked later.
    pub fn study(
        self,
        py: Python,
        work: impl FnOnce(&Progress) -> Result<String, Error> + Send + 'static,
    ) -> PyResult<Py<PyAny>> {
        self.wait_for(py, |progress| {
            let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK).build();
            pool.map_err(|cause| Error::Request(format!("cannot start the study: {cause}")))?.install(|| work(progress))
        })
    }

    /// Reads the JSON that the work gives. An exception that interrupts it has the `result` so far, if that comes soon enough.
    pub fn wait_for(
        self,
        py: Python,
        work: impl FnOnce(&Progress) -> Result<String, Error> + Send + 'static,
    ) -> PyResult<Py<PyAny>> {
        let (Self { errands, mut receiver }, progress, mut first_fault) = (self, Arc::new(Progress::default()), None);
        let shared = progress.clone();
        std::thread::Builder::new()
            .stack_size(STACK)
            .spawn(move || _ = errands.0.send(Message::Done(work(&shared))))?;
        let mut wait = |time| {
            let receiver = &mut receiver;
            py.detach(move || receiver.recv_timeout(time))
        };
        let interruption = loop {
            match py.check_signals().map(|()| wait(POLL)) {
                Err(interruption) => break interruption,
                Ok(Ok(Message::Done(Ok(text)))) => return from_json(py, &text),
                Ok(Ok(Message::Done(Err(error)))) => {
                    let error = raise(error);
                    error.set_cause(py, first_fault);
                    return Err(error);
                }
                Ok(Ok(Message::Errand(errand))) => match errand(py, &progress) {
                    Some(error) if ends_the_call(py, &error) => break error,
                    fault => first_fault = first_fault.or(fault),
                },
                Ok(Err(RecvTimeoutError::Timeout)) => {}
                Ok(Err(RecvTimeoutError::Disconnected)) => {
                    return Err(PyRuntimeError::new_err("a fault in Sower stopped this call"));
                }
            }
        };
        progress.cancel();
        let began = Instant::now();
        let mut messages = std::iter::from_fn(|| wait(WIND_DOWN.saturating_sub(began.elapsed())).ok());
        let so_far = messages.find_map(|message| if let Message::Done(result) = message { result.ok() } else { None });
        interruption.value(py).setattr("result", so_far.map(|text| from_json(py, &text)).transpose()?)?;
        Err(interruption)
    }
}
