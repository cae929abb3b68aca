//! `sower.Computer`, and Python functions as players.

use std::sync::Arc;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use serde_json::json;

use super::caller::{Caller, Errands};
use super::game::Game;
use super::raise;
use super::ruleset::Ruleset;
use super::studies::seconds;
use crate::players::guest::{self, Cause, Forfeit, Guest, Sitting};
use crate::players::{Stop, Strategy};
use crate::{Error, protocol};

/// A player that chooses moves: one of Sower's own by its name, as `"hard"` or `"alphabeta:depth=6"`;
/// another program, as `"cmd:python3 bot.py"`; or a function that is given a `Game` and returns a move's name.
///
/// `name` is what reports call a function or a program. `answer_within` is the seconds that a program has for each move.
#[pyclass(module = "sower", frozen)]
pub struct Computer {
    kind: Kind,
    /// The arguments that it was made from.
    given: (Option<Py<PyAny>>, Option<String>, Option<f64>),
}

enum Kind {
    Named(Strategy),
    Function(Arc<Py<PyAny>>, String),
}

impl Computer {
    /// From a `Computer`, or from what one is made of.
    pub fn of(player: &Bound<PyAny>, caller: &Caller) -> PyResult<crate::Computer> {
        match player.cast::<Self>() {
            Ok(computer) => Ok(computer.get().seated(caller)),
            Err(_) => Ok(Self::new(Some(player.clone()), None, None)?.seated(caller)),
        }
    }

    fn seated(&self, caller: &Caller) -> crate::Computer {
        crate::Computer(match &self.kind {
            Kind::Named(strategy) => strategy.clone(),
            Kind::Function(function, name) => Strategy::guest(
                name.clone(),
                Arc::new(Function { function: function.clone(), errands: caller.errands() }),
            ),
        })
    }
}

#[pymethods]
impl Computer {
    #[new]
    #[pyo3(signature = (player = None, *, name = None, answer_within = None))]
    fn new(player: Option<Bound<PyAny>>, name: Option<String>, answer_within: Option<f64>) -> PyResult<Self> {
        let refuse = |why: &str| Err(raise(Error::Request(why.into())));
        let kind = match &player {
            None => Kind::Named(Strategy::default()),
            Some(function) if function.is_callable() => {
                let own_name =
                    || function.getattr("__name__").or_else(|_| function.get_type().getattr("__name__"))?.extract();
                Kind::Function(Arc::new(function.clone().unbind()), name.clone().map_or_else(own_name, Ok)?)
            }
            Some(other) => {
                let wrong =
                    |_| PyTypeError::new_err(format!("a player is given by a name or a function, not by {other:?}"));
                Kind::Named(
                    protocol::player(&other.extract::<String>().map_err(wrong)?)
                        .map_err(Error::Request)
                        .map_err(raise)?,
                )
            }
        };
        let kind = match kind {
            Kind::Named(program) if program.is_guest() => {
                let patience =
                    answer_within.map_or(Ok(crate::players::PATIENCE), |time| seconds("answer_within", time))?;
                let name = name.clone().unwrap_or_else(|| program.to_string());
                Kind::Named(program.with_patience(patience).renamed(name))
            }
            _ if answer_within.is_some() => return refuse("`answer_within` is only for a `cmd:` player"),
            Kind::Named(_) if name.is_some() => return refuse("`name` is only for a function or a `cmd:` player"),
            kind => kind,
        };
        Ok(Self { kind, given: (player.map(Bound::unbind), name, answer_within) })
    }

    /// The name of the move that it would play. `seed` settles ties, and draws the move if that is by lot.
    #[pyo3(signature = (game, *, seed = 0))]
    fn choose(&self, py: Python, game: &Bound<Game>, seed: u64) -> PyResult<Py<PyAny>> {
        let caller = Caller::new();
        let computer = self.seated(&caller);
        let copy = |game: &crate::Game| {
            (if computer.0.is_guest() { game.clone() } else { game.without_past() }, game.played.len())
        };
        let (game, ply) = copy(&game.try_borrow()?.inner);
        caller.wait_for(py, move |progress| {
            let first = computer.plan(&game, (seed, ply), &|| progress.is_cancelled())?[0];
            Ok(json!(game.moves()[first].name()).to_string())
        })
    }

    /// For each legal move, a dict with its `move`, its `value`, whether that is `exact`, and any proved `result`.
    ///
    /// A plain alpha-beta search finds them within this player's limits. A function or a program is not asked.
    fn values(&self, py: Python, game: &Bound<Game>) -> PyResult<Py<PyAny>> {
        let (caller, game) = (Caller::new(), game.try_borrow()?.inner.without_past());
        let computer = self.seated(&caller);
        caller.wait_for(py, move |progress| {
            Ok(json!(computer.values_until(&game, &|| progress.is_cancelled())).to_string())
        })
    }

    /// What reports call it.
    #[getter]
    fn name(&self) -> String {
        match &self.kind {
            Kind::Named(strategy) => strategy.to_string(),
            Kind::Function(_, name) => name.clone(),
        }
    }

    fn __repr__(&self) -> String {
        format!("<Computer {}>", self.name())
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let ((player, name, answer_within), keywords) = (&self.given, PyDict::new(py));
        keywords.set_item("name", name)?;
        keywords.set_item("answer_within", answer_within)?;
        Ok((PyTuple::new(py, [player])?, keywords))
    }
}

struct Function {
    function: Arc<Py<PyAny>>,
    errands: Errands,
}

struct SeatedFunction {
    function: Arc<Function>,
    /// The copy of the game that it was last shown, with the number of its moves, unless it left that changed.
    shown: Option<(Py<Game>, usize)>,
}

/// Copying a long game for each move would be slow, so the last copy is played on where that is possible.
enum Showing {
    Whole(Box<crate::Game>),
    Since(Py<Game>, Vec<String>),
}

impl Showing {
    fn game(self, py: Python) -> PyResult<Py<Game>> {
        match self {
            Self::Whole(game) => {
                let ruleset = Ruleset::from(game.ruleset.clone());
                Py::new(py, Game::wrap(*game, ruleset))
            }
            Self::Since(copy, moves) => {
                moves.iter().try_for_each(|name| copy.try_borrow_mut(py)?.changing().play(name).map_err(raise))?;
                Ok(copy)
            }
        }
    }
}

impl Guest for Function {
    fn sit(self: Arc<Self>, _: Duration) -> Box<dyn Sitting> {
        Box::new(SeatedFunction { function: self, shown: None })
    }
}

impl Sitting for SeatedFunction {
    fn choose(&mut self, game: &crate::Game, _: Stop) -> Result<usize, Forfeit> {
        let showing = match self.shown.take() {
            Some((copy, length)) => {
                Showing::Since(copy, game.played[length..].iter().map(|it| it.name.clone()).collect())
            }
            None => Showing::Whole(Box::new(game.clone())),
        };
        let (function, length, key) = (self.function.function.clone(), game.played.len(), game.key());
        let errand = move |py: Python| {
            let copy = showing.game(py)?;
            let answer = function.bind(py).call1((&copy,))?;
            let is_intact =
                copy.try_borrow(py).is_ok_and(|copy| (copy.inner.played.len(), copy.inner.key()) == (length, key));
            let reason = || format!("it returned {answer:?} in place of a move's name");
            let name = answer.extract::<String>().map_err(|_| Forfeit { cause: Cause::Unreadable, reason: reason() });
            Ok(name.map(|name| (name, is_intact.then_some((copy, length)))))
        };
        let answer = self.function.errands.ask(errand, |py, error| Err(raised(py, error)));
        let (name, shown) =
            answer.unwrap_or(Err(Forfeit { cause: Cause::Stalled, reason: "it was interrupted".into() }))?;
        self.shown = shown;
        guest::find(game, &name)
    }
}

/// `it raised KeyError: 'x' (File "bot.py", line 3, in choose)`.
fn raised(py: Python, error: &PyErr) -> Forfeit {
    let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok()).unwrap_or_default();
    let place = traceback.lines().rfind(|line| line.starts_with("  File")).map(|place| format!(" ({})", place.trim()));
    Forfeit { cause: Cause::Crashed, reason: format!("it raised {error}{}", place.unwrap_or_default()) }
}
