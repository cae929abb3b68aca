//! `sower.Computer`, and Python functions as players.

use std::sync::Arc;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::game::Game;
use super::ruleset::Ruleset;
use super::studies::seconds;
use super::{patiently, raise};
use crate::players::guest::{self, Cause, Forfeit, Guest, Sitting};
use crate::players::{Stop, Strategy};
use crate::{Error, protocol};

/// A player that chooses moves: one of Sower's own by its name, as `"hard"` or `"alphabeta:depth=6"`;
/// another program, as `"cmd:python3 bot.py"`; or a function that is given a `Game` and returns a move's name.
///
/// `name` is what reports call a function. `answer_within` is the seconds that a program has for each move.
#[pyclass(module = "sower", frozen)]
pub struct Computer {
    inner: crate::Computer,
    /// The arguments that it was made from.
    given: (Py<PyAny>, Option<String>, Option<f64>),
}

impl Computer {
    /// From a `Computer`, or from what one is made of.
    pub fn of(player: &Bound<PyAny>) -> PyResult<crate::Computer> {
        match player.cast::<Self>() {
            Ok(computer) => Ok(computer.get().inner.clone()),
            Err(_) => Ok(Self::new(player.py(), Some(player.clone()), None, None)?.inner),
        }
    }
}

#[pymethods]
impl Computer {
    #[new]
    #[pyo3(signature = (player = None, name = None, answer_within = None))]
    fn new(
        py: Python,
        player: Option<Bound<PyAny>>,
        name: Option<String>,
        answer_within: Option<f64>,
    ) -> PyResult<Self> {
        let strategy = match &player {
            None => Strategy::default(),
            Some(function) if function.is_callable() => {
                let own_name =
                    || function.getattr("__name__").or_else(|_| function.get_type().getattr("__name__"))?.extract();
                let name = name.clone().map_or_else(own_name, Ok)?;
                Strategy::guest(name, Arc::new(Function(function.clone().unbind())))
            }
            Some(other) => {
                let wrong = |_| {
                    PyTypeError::new_err(format!(
                        "a player is a name, a function or a Computer, not {}",
                        other.get_type()
                    ))
                };
                protocol::player(&other.extract::<String>().map_err(wrong)?).map_err(Error::Request).map_err(raise)?
            }
        };
        let strategy = match answer_within {
            Some(time) => strategy.with_patience(seconds("answer_within", time)?),
            None => strategy,
        };
        Ok(Self {
            inner: crate::Computer(strategy),
            given: (player.map_or_else(|| py.None(), Bound::unbind), name, answer_within),
        })
    }

    /// The name of the move that it would play. `seed` settles ties, and draws the move if that is by lot.
    #[pyo3(signature = (game, *, seed = 0))]
    fn choose(&self, py: Python, game: &Bound<Game>, seed: u64) -> PyResult<Py<PyAny>> {
        let (computer, game) = (self.inner.clone(), Game::of(game)?);
        patiently(py, move |progress| {
            let first = computer.plan(&game, seed, &|| progress.is_cancelled())?[0];
            Ok(serde_json::json!(game.moves()[first].name()).to_string())
        })
    }

    /// For each legal move, a dict with its `move`, its `value`, whether that is `exact`, and any proved `result`.
    fn values(&self, py: Python, game: &Bound<Game>) -> PyResult<Py<PyAny>> {
        let (computer, game) = (self.inner.clone(), Game::of(game)?);
        patiently(py, move |progress| {
            Ok(serde_json::json!(computer.values_until(&game, &|| progress.is_cancelled())).to_string())
        })
    }

    /// What reports call it.
    #[getter]
    fn name(&self) -> String {
        self.inner.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Computer({:?})", self.name())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Bound<'py, pyo3::types::PyTuple>)> {
        Ok((py.get_type::<Self>(), (&self.given).into_pyobject(py)?))
    }
}

struct Function(Py<PyAny>);

struct SeatedFunction {
    function: Arc<Function>,
    /// The copy of the game that it was last shown, with the number of its moves and its key at that time.
    shown: Option<(Py<Game>, usize, crate::Key)>,
}

impl Guest for Function {
    fn sit(self: Arc<Self>, _: Duration) -> Box<dyn Sitting> {
        Box::new(SeatedFunction { function: self, shown: None })
    }
}

impl SeatedFunction {
    /// Copying a long game for each move would be slow, so the last copy is played on, unless the function has changed it.
    fn show(&mut self, py: Python, game: &crate::Game) -> PyResult<Py<Game>> {
        let caught_up = self.shown.take().filter(|(copy, length, key)| {
            copy.try_borrow_mut(py).is_ok_and(|mut copy| {
                (copy.inner.played.len(), copy.inner.key()) == (*length, *key)
                    && game.played[*length..].iter().all(|played| copy.changing().play(&played.name).is_ok())
            })
        });
        let new = || Py::new(py, Game::wrap(game.clone(), Ruleset::from(game.ruleset.clone())));
        let copy = caught_up.map_or_else(new, |shown| Ok(shown.0))?;
        self.shown = Some((copy.clone_ref(py), game.played.len(), game.key()));
        Ok(copy)
    }
}

impl Sitting for SeatedFunction {
    fn choose(&mut self, game: &crate::Game, _: Stop) -> Result<usize, Forfeit> {
        let name = Python::attach(|py| {
            let answer = self.show(py, game).and_then(|copy| self.function.0.bind(py).call1((copy,)));
            let answer = answer.map_err(|error| Forfeit { cause: Cause::Crashed, reason: raised(py, &error) })?;
            let reason = || format!("it returned {answer:?} in place of a move's name");
            answer.extract::<String>().map_err(|_| Forfeit { cause: Cause::Unreadable, reason: reason() })
        });
        guest::find(game, &name?)
    }
}

/// `it raised KeyError: 'x' (File "bot.py", line 3, in choose)`.
fn raised(py: Python, error: &PyErr) -> String {
    let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok()).unwrap_or_default();
    match traceback.lines().rfind(|line| line.starts_with("  File")) {
        Some(place) => format!("it raised {error} ({})", place.trim()),
        None => format!("it raised {error}"),
    }
}
