//! `sower.Game`.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::actions::{self, Actions};
use super::caller::Caller;
use super::ruleset::Ruleset;
use super::{plain, raise};
use crate::notation::moves;
use crate::record::Scoresheet;
use crate::render::svg::Figure;
use crate::{Error, protocol};

/// A game in progress, from a catalogue name, a path or a `Ruleset`, at its start or at a position.
///
/// It prints as its board, and draws itself in a notebook. Two games are equal if they have the same rules and position.
#[pyclass(module = "sower")]
pub struct Game {
    pub inner: crate::Game,
    ruleset: Ruleset,
    /// The names that `moves` gave, until the position changes. `play` knows one of these without reading it.
    listed: Vec<Py<PyString>>,
}

/// A ruleset, the position that play began from unless that was the start, and the moves since.
type Saved = (Ruleset, Option<String>, Vec<String>);

impl Game {
    pub fn wrap(inner: crate::Game, ruleset: Ruleset) -> Self {
        Self { inner, ruleset, listed: Vec::new() }
    }

    /// A copy of a game that is given, or else a new one at its start.
    pub fn of(game: &Bound<PyAny>) -> PyResult<crate::Game> {
        match game.cast::<Self>() {
            Ok(game) => Ok(game.try_borrow()?.inner.clone()),
            Err(_) => Ok(Self::new(game, None)?.inner),
        }
    }

    fn start(ruleset: Ruleset, position: Option<&str>) -> PyResult<Self> {
        let inner = match position {
            Some(position) => crate::Game::from_position(&ruleset.inner, position),
            None => crate::Game::new(&ruleset.inner),
        };
        Ok(Self::wrap(inner.map_err(raise)?, ruleset))
    }

    /// The game, for a change of position.
    pub fn changing(&mut self) -> &mut crate::Game {
        self.listed.clear();
        &mut self.inner
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (game, position = None))]
    fn new(game: &Bound<PyAny>, position: Option<&str>) -> PyResult<Self> {
        Self::start(Ruleset::new(game)?, position)
    }

    /// The names of the legal moves. A finished game has none.
    fn moves<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        if self.listed.is_empty() {
            let (holes, mut legal) = (self.ruleset.hole_names(py), self.inner.legal.iter());
            moves::each_name(self.inner.rules(), &self.inner.legal, |name| {
                let hole = legal.next().and_then(|legal| holes.get(legal.place.index())).filter(|hole| hole.0 == name);
                self.listed.push(hole.map_or_else(|| PyString::new(py, name).unbind(), |hole| hole.1.clone_ref(py)));
            });
        }
        PyList::new(py, &self.listed)
    }

    /// Plays a move by its name. If it is not legal, `IllegalMoveError` says why and the game is unchanged.
    #[pyo3(signature = (name, /))]
    fn play(&mut self, name: &Bound<PyString>) -> PyResult<()> {
        match self.listed.iter().position(|listed| listed.is(name)) {
            Some(index) => self.changing().play_index(index),
            None => self.changing().play(name.to_str()?),
        }
        .map_err(raise)
    }

    /// Takes back the latest move, and says whether there was one.
    fn undo(&mut self) -> bool {
        self.changing().undo()
    }

    /// Takes back every move.
    fn reset(&mut self) {
        self.changing().reset();
    }

    /// Another game with the same moves played.
    fn copy(&self) -> Self {
        Self::wrap(self.inner.clone(), self.ruleset.clone())
    }

    /// The legal moves as indexes into `ruleset.actions`, in the order of `moves()`.
    fn legal_actions(&self) -> PyResult<Vec<usize>> {
        let unnumbered = || {
            raise(Error::Request(
                "this position has more seeds than the game, so some of its moves have no action".into(),
            ))
        };
        self.ruleset.numbered()?.legal(&self.inner).collect::<Option<_>>().ok_or_else(unnumbered)
    }

    /// For each of `ruleset.actions`, whether it is legal.
    fn action_mask(&self) -> PyResult<Vec<bool>> {
        let mut mask = vec![false; self.ruleset.numbered()?.names.len()];
        self.legal_actions()?.into_iter().for_each(|action| mask[action] = true);
        Ok(mask)
    }

    /// Plays a move by its index in `ruleset.actions`.
    #[pyo3(signature = (action, /))]
    fn play_action(&mut self, action: i64) -> PyResult<()> {
        let actions @ Actions { names, .. } = self.ruleset.numbered()?;
        let Some(index) =
            actions.legal(&self.inner).position(|legal| legal.is_some_and(|legal| legal as i64 == action))
        else {
            return Err(raise(Error::IllegalMove(
                match usize::try_from(action).ok().and_then(|action| names.get(action)) {
                    Some(name) => format!("action {action}, `{name}`, is not legal here"),
                    None => format!("there is no action {action}; the actions are 0 to {}", names.len() - 1),
                },
            )));
        };
        self.changing().play_index(index).map_err(raise)
    }

    /// The position as numbers, of which there are always as many for one ruleset.
    fn features(&self) -> Vec<i32> {
        actions::features(self.inner.rules(), &self.inner.state)
    }

    /// All that the engine protocol says of the position, with its marks and special seeds.
    fn state(&self, py: Python) -> PyResult<Py<PyAny>> {
        plain(py, &protocol::describe(&self.inner))
    }

    /// The game so far as the text of a record, which `replay` reads.
    fn record(&self) -> String {
        Scoresheet::new(&self.inner).text()
    }

    /// The number of move sequences of exactly this length from here.
    fn perft(&self, py: Python, depth: u32) -> PyResult<Py<PyAny>> {
        let (game, depth) =
            (self.inner.without_past(), crate::studies::within("depth", depth, 0..=10_000).map_err(raise)?);
        Caller::new().wait_for(py, move |progress| Ok(game.perft_until(depth, || progress.is_cancelled()).to_string()))
    }

    /// The rules that it is played under.
    #[getter]
    pub fn ruleset(&self) -> Ruleset {
        self.ruleset.clone()
    }

    /// The seeds in the rows: row A first, each from South's left.
    #[getter]
    fn rows(&self) -> Vec<Vec<u32>> {
        self.inner.rows()
    }

    /// The seeds in each player's store or reserve.
    #[getter]
    fn stores(&self) -> Vec<u32> {
        self.inner.stores()
    }

    /// Each player's score as it stands. In some games the lowest wins, and in some it decides nothing.
    #[getter]
    fn scores(&self) -> Vec<i32> {
        self.inner.ruleset.seats().filter_map(|player| self.inner.score(player)).collect()
    }

    /// Who acts next. South is 0.
    #[getter]
    fn player(&self) -> usize {
        self.inner.player().index()
    }

    /// The round, from 1.
    #[getter]
    fn round(&self) -> u32 {
        self.inner.round()
    }

    /// Whether the next move is to be drawn by lot.
    #[getter]
    fn is_chance(&self) -> bool {
        self.inner.is_chance()
    }

    /// None until the game is over, and then a dict with its `kind`, `winner`, `scores` and `reason`.
    #[getter]
    fn outcome(&self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        self.inner.outcome().map(|outcome| plain(py, &outcome)).transpose()
    }

    /// The position as one line of text, which `Game(ruleset, position)` restores.
    #[getter]
    fn position(&self) -> String {
        self.inner.position()
    }

    /// A 128-bit hash of the position, for a dict or a set. It ignores the rules and the earlier positions, and may change between releases.
    #[getter]
    fn key(&self) -> u128 {
        self.inner.key().0
    }

    /// The names of the moves so far.
    #[getter]
    fn played(&self) -> Vec<&str> {
        self.inner.played().collect()
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Game of {} at {}>", self.inner.ruleset.name(), self.inner.position())
    }

    fn _repr_svg_(&self) -> String {
        Figure::position(self.inner.rules(), &self.inner.state).document()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.inner.key() == other.inner.key() && self.ruleset.__eq__(&other.ruleset)
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Saved)> {
        let position = (!self.inner.is_usual_start(self.inner.first_state())).then(|| self.inner.first_position());
        let saved = (self.ruleset(), position, self.inner.played().map(str::to_owned).collect());
        Ok((py.import("sower._native")?.getattr("_restore_game")?, saved))
    }
}

/// Pickles name this function, so it must keep its name and its arguments.
#[pyfunction(name = "_restore_game")]
pub fn restore_game(ruleset: &Ruleset, position: Option<&str>, moves: Vec<String>) -> PyResult<Game> {
    let mut game = Game::start(ruleset.clone(), position)?;
    moves.iter().try_for_each(|name| game.inner.play(name)).map_err(raise)?;
    Ok(game)
}
