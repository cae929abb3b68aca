//! The native half of the Python package. The other half is in `sower/`, with the stubs that describe this one.

mod actions;
mod computer;
mod game;
mod ruleset;
mod studies;

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;

use crate::Error;
use crate::study::Progress;

/// How often a long call looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);
/// How long an interrupted call waits for the result so far.
const WIND_DOWN: Duration = Duration::from_secs(2);
/// Searches recurse, and some Python threads have little stack.
const STACK: usize = 16 << 20;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::computer::Computer;
    #[pymodule_export]
    use super::game::{Game, restore_game};
    #[pymodule_export]
    use super::ruleset::{Ruleset, restore_ruleset};
    #[pymodule_export]
    use super::studies::{
        audit, balance, catalogue, check, collate, diff, explain, fit, merge, replay, round_robin, shard, similar,
        simulate, solve, test,
    };
}

/// The exception that `sower/errors.py` has for an error.
fn raise(error: Error) -> PyErr {
    let class = match error {
        Error::File(_) => "FileError",
        Error::Choice(_) => "ChoiceError",
        Error::Invalid(_) => "RulesetError",
        Error::Fragment(_) => "FragmentError",
        Error::Position(_) => "PositionError",
        Error::IllegalMove(_) => "IllegalMoveError",
        Error::Request(_) => "RequestError",
        Error::Forfeit(_) => "ForfeitError",
    };
    let (message, diagnostics) = match &error {
        Error::Invalid(all) => {
            (all.iter().map(|it| it.render(false)).fold(String::new(), |text, it| text + "\n" + &it), &all[..])
        }
        _ => (crate::text::printable(&error.to_string()), &[][..]),
    };
    Python::attach(|py| {
        let new = || py.import("sower.errors")?.getattr(class)?.call1((message.trim_end(), plain(py, &diagnostics)?));
        new().map_or_else(|failure| failure, PyErr::from_value)
    })
}

fn json_text(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|cause| PyValueError::new_err(cause.to_string()))
}

fn from_json(py: Python, text: &str) -> PyResult<Py<PyAny>> {
    Ok(py.import("json")?.call_method1("loads", (text,))?.unbind())
}

/// A value as the dicts and lists that its JSON reads as.
fn plain(py: Python, value: &impl Serialize) -> PyResult<Py<PyAny>> {
    from_json(py, &json_text(value)?)
}

/// Does work that gives JSON on a thread of its own, while other Python threads run and Ctrl-C is heeded.
/// The exception that a signal raises has the `result` so far, if that comes soon enough.
fn patiently(
    py: Python,
    work: impl FnOnce(&Progress) -> Result<String, Error> + Send + 'static,
) -> PyResult<Py<PyAny>> {
    let (progress, (sender, mut receiver)) = (Arc::new(Progress::default()), mpsc::channel());
    let shared = progress.clone();
    std::thread::Builder::new().stack_size(STACK).spawn(move || sender.send(work(&shared)))?;
    let mut wait = |time| {
        py.detach({
            let receiver = &mut receiver;
            move || receiver.recv_timeout(time)
        })
    };
    loop {
        match (wait(POLL), py.check_signals()) {
            (Ok(result), Ok(())) => return from_json(py, &result.map_err(raise)?),
            (Err(RecvTimeoutError::Timeout), Ok(())) => {}
            (Err(RecvTimeoutError::Disconnected), Ok(())) => {
                return Err(PyRuntimeError::new_err("a fault in Sower stopped this call"));
            }
            (result, Err(interruption)) => {
                progress.cancel();
                let so_far = result.or_else(|_| wait(WIND_DOWN)).ok().and_then(Result::ok);
                interruption.value(py).setattr("result", so_far.map(|text| from_json(py, &text)).transpose()?)?;
                return Err(interruption);
            }
        }
    }
}
