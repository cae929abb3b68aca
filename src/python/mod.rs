//! The native half of the Python package. The other half is in `sower/`, with the stubs that describe this one.

mod actions;
mod caller;
mod computer;
mod game;
mod ruleset;
mod studies;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;

use crate::Error;

#[pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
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
