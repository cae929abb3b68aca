//! `sower.Ruleset`.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use super::actions::Actions;
use super::raise;
use crate::diagnostic::Source;
use crate::library::RecentRulesets;
use crate::resolve::{Document, Library, Selection};

/// A game's rules under one set of choices, from a catalogue name or a path: `Ruleset("kalah:seeds=3")`.
///
/// A pickled ruleset holds its files' texts, so it needs no file where it is unpickled.
#[pyclass(module = "sower", frozen)]
#[derive(Clone)]
pub struct Ruleset {
    pub inner: crate::Ruleset,
    tables: Arc<Tables>,
}

/// Each is made when it is first needed.
#[derive(Default)]
struct Tables {
    actions: OnceLock<Result<Actions, crate::Error>>,
    hole_names: PyOnceLock<Vec<(String, Py<PyString>)>>,
}

/// A file's name, its path and its text.
type File = (String, Option<PathBuf>, String);
/// A ruleset's files, and its choices.
type Saved = (Vec<File>, String);

impl From<crate::Ruleset> for Ruleset {
    fn from(inner: crate::Ruleset) -> Self {
        Self { inner, tables: Arc::default() }
    }
}

impl Ruleset {
    /// Most moves are named by their hole alone, so these save making a string for each.
    pub fn hole_names(&self, py: Python) -> &[(String, Py<PyString>)] {
        let board = &self.inner.compiled.rules.board;
        let names = || board.all_holes().map(|hole| crate::notation::place_name(board, hole));
        self.tables
            .hole_names
            .get_or_init(py, || names().map(|name| (name.clone(), PyString::new(py, &name).unbind())).collect())
    }

    pub fn numbered(&self) -> PyResult<&Actions> {
        let actions = self.tables.actions.get_or_init(|| Actions::new(self.inner.rules()?));
        actions.as_ref().map_err(|error| raise(error.clone()))
    }
}

/// A GAME argument from a `str` or a path.
pub fn game_argument(game: &Bound<PyAny>) -> PyResult<String> {
    let path: PathBuf = game.extract().map_err(|_| {
        PyTypeError::new_err(format!("a game is given by its name, its path or a Ruleset, not by {}", game.get_type()))
    })?;
    match path.to_string_lossy() {
        text if text.contains('\n') => Err(raise(crate::Error::File(
            "this is a ruleset's text, and not a name or a path; give it to `Ruleset.parse`".into(),
        ))),
        text => Ok(text.into_owned()),
    }
}

#[pymethods]
impl Ruleset {
    #[new]
    pub fn new(game: &Bound<PyAny>) -> PyResult<Self> {
        static RECENT: Mutex<Option<RecentRulesets>> = Mutex::new(None);
        if let Ok(ruleset) = game.cast::<Self>() {
            return Ok(ruleset.get().clone());
        } else if let Ok(game) = game.cast::<super::game::Game>() {
            return Ok(game.try_borrow()?.ruleset());
        }
        let game = game_argument(game)?;
        let loaded = RECENT.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_default().load(&game);
        loaded.map(Self::from).map_err(raise)
    }

    /// Compiles a ruleset's text. `name` is what messages call it.
    #[staticmethod]
    #[pyo3(signature = (text, name = "ruleset.sow"))]
    fn parse(text: &str, name: &str) -> PyResult<Self> {
        crate::Ruleset::parse(name, text).map(Self::from).map_err(raise)
    }

    /// The same file under other choices, written as after the colon: `"holes=4,seeds=3"`.
    fn with_choices(&self, choices: &str) -> PyResult<Self> {
        self.inner.with_choices(choices).map(Self::from).map_err(raise)
    }

    /// The file's name without its folder or ending, then the choices.
    #[getter]
    fn name(&self) -> String {
        self.inner.name()
    }

    /// What the ruleset calls its game.
    #[getter]
    fn title(&self) -> &str {
        self.inner.title()
    }

    /// How many play.
    #[getter]
    fn players(&self) -> usize {
        self.inner.players()
    }

    /// False for a fragment, which can be audited but not played.
    #[getter]
    fn is_playable(&self) -> bool {
        self.inner.is_playable()
    }

    /// The name of every move that could ever be legal. An action is an index into this list.
    #[getter]
    fn actions(&self) -> PyResult<&[String]> {
        Ok(&self.numbered()?.names)
    }

    fn __repr__(&self) -> String {
        format!("<Ruleset {}>", self.inner.name())
    }

    /// Rulesets are equal if they have the same statements in force.
    pub fn __eq__(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.inner.compiled, &other.inner.compiled)
            || crate::record::fingerprint(&self.inner) == crate::record::fingerprint(&other.inner)
    }

    fn __hash__(&self) -> u64 {
        u64::from_str_radix(&crate::record::fingerprint(&self.inner), 16).unwrap_or(0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Saved)> {
        let files = self.inner.document.sources.0.iter().map(|it| (it.name.clone(), it.path.clone(), it.text.clone()));
        let choices = Selection::join("", &self.inner.selections);
        Ok((py.import("sower._native")?.getattr("_restore_ruleset")?, (files.collect(), choices)))
    }
}

/// The files of a pickle: each extends the next.
struct Pickled(RefCell<std::vec::IntoIter<File>>);

impl Pickled {
    fn next(&self) -> Result<Source, String> {
        let (name, path, text) = self.0.borrow_mut().next().ok_or("the pickle lacks a file")?;
        let mut source = Source::new(name, text);
        source.path = path;
        Ok(source)
    }
}

impl Library for Pickled {
    fn find(&self, _: &str, _: &Source) -> Result<Source, String> {
        self.next()
    }
}

/// Pickles name this function, so it must keep its name and its arguments.
#[pyfunction(name = "_restore_ruleset")]
pub fn restore_ruleset(files: Vec<File>, choices: &str) -> PyResult<Ruleset> {
    let files = Pickled(RefCell::new(files.into_iter()));
    let document = Document::read(files.next().map_err(crate::Error::File).map_err(raise)?, &files);
    crate::Ruleset::compile(Arc::new(document), Selection::parse_all(choices), "").map(Ruleset::from).map_err(raise)
}
