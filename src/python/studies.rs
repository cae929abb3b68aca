//! The studies as Python functions. Each takes its options as one dict, which `sower/studies.py` fills.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use super::caller::Caller;
use super::computer::Computer;
use super::game::Game;
use super::ruleset::{Ruleset, game_argument};
use super::{plain, raise};
use crate::Error;
use crate::studies;
use crate::study::listing::ListedGame;

type Json = PyResult<Py<PyAny>>;

/// The defaults of some options, with each of these fields replaced by its entry in a dict, unless that is `None`.
macro_rules! options {
    ($kind:ident from $given:ident: $($field:ident),*) => {{
        let mut options = studies::$kind::default();
        $(if let Some(value) = entry($given, stringify!($field))? {
            options.$field = value.extract().map_err(|cause| misfit(stringify!($field), &value, cause))?;
        })*
        options
    }};
}

fn entry<'py>(options: &Bound<'py, PyDict>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
    Ok(options.get_item(name)?.filter(|value| !value.is_none()))
}

fn misfit(option: &str, value: &Bound<PyAny>, cause: PyErr) -> PyErr {
    raise(Error::Request(format!("`{option}` cannot be {value:?}: {}", cause.value(value.py()))))
}

pub fn seconds(option: &str, seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| raise(Error::Request(format!("`{option}` must be a number of seconds above 0, not {seconds}"))))
}

fn game_arguments(games: &[Bound<PyAny>]) -> PyResult<Vec<String>> {
    let argument = |game: &Bound<PyAny>| match game.cast::<Ruleset>() {
        Ok(ruleset) => ruleset
            .get()
            .inner
            .loadable_argument()
            .ok_or_else(|| raise(Error::Request("a ruleset that was parsed from a text has no file".into()))),
        Err(_) => game_argument(game),
    };
    games.iter().map(argument).collect()
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

#[pyfunction]
pub fn catalogue(py: Python) -> Json {
    plain(py, &ListedGame::catalogue())
}

#[pyfunction]
pub fn check(py: Python, game: &Bound<PyAny>) -> Json {
    let (ruleset, name) = match game.cast::<Ruleset>() {
        Ok(ruleset) => (Some(ruleset.get().inner.clone()), String::new()),
        Err(_) => (None, game_argument(game)?),
    };
    Caller::new().wait_for(py, move |_| {
        let diagnostics = match ruleset {
            Some(ruleset) => ruleset.document.check(&ruleset.selections).map_err(Error::Choice)?,
            None => crate::Ruleset::check(&name)?,
        };
        Ok(json!({ "diagnostics": diagnostics }).to_string())
    })
}

#[pyfunction]
pub fn explain(py: Python, game: &Bound<PyAny>) -> Json {
    let ruleset = Ruleset::new(game)?.inner;
    Caller::new().study(py, move |_| Ok(json!(crate::render::prose::explain(&ruleset)).to_string()))
}

#[pyfunction]
pub fn audit(py: Python, game: &Bound<PyAny>, given: &Bound<PyDict>) -> Json {
    let (ruleset, options) =
        (Ruleset::new(game)?.inner, options!(AuditOptions from given: records, position, effort, max_moves, seed));
    Caller::new().study(py, move |progress| Ok(studies::audit(&ruleset, &options, progress)?.to_json()))
}

#[pyfunction]
pub fn fit(py: Python, game: &Bound<PyAny>, given: &Bound<PyDict>) -> Json {
    let (ruleset, options) = (Ruleset::new(game)?.inner, options!(FitOptions from given: records, effort));
    Caller::new().study(py, move |progress| Ok(studies::fit(&ruleset, &options, progress)?.to_json()))
}

#[pyfunction]
pub fn collate(py: Python, games: Vec<Bound<PyAny>>) -> Json {
    let accounts = games.iter().map(|game| Ok(Ruleset::new(game)?.inner)).collect::<PyResult<Vec<_>>>()?;
    Caller::new().study(py, move |progress| Ok(studies::collate(&accounts, progress)?.to_json()))
}

#[pyfunction]
pub fn similar(py: Python, game: &Bound<PyAny>, paths: Vec<Bound<PyAny>>) -> Json {
    let (ruleset, paths) = (Ruleset::new(game)?.inner, game_arguments(&paths)?);
    Caller::new().study(py, move |_| Ok(studies::similar(&ruleset, &borrowed(&paths))?.to_json()))
}

#[pyfunction]
pub fn replay(py: Python, game: &Bound<PyAny>, file: PathBuf, given: &Bound<PyDict>) -> Json {
    let (start, options) = (Game::of(game)?, options!(ReplayOptions from given: notation, lines, other_rules));
    Caller::new().study(py, move |_| Ok(studies::replay(&start, &file, &options)?.to_json()))
}

fn simulate_options(given: &Bound<PyDict>, caller: &Caller) -> PyResult<studies::SimulateOptions> {
    let mut options =
        options!(SimulateOptions from given: games, rotate, random_opening, max_moves, max_laps, seed, threads);
    if let Some(players) = entry(given, "players")? {
        options.players = players.try_iter()?.map(|player| Computer::of(&player?, caller)).collect::<PyResult<_>>()?;
    }
    Ok(options)
}

#[pyfunction]
pub fn simulate(py: Python, game: &Bound<PyAny>, given: &Bound<PyDict>) -> Json {
    let caller = Caller::new();
    let (start, options) = (Game::of(game)?, simulate_options(given, &caller)?);
    caller.study(py, move |progress| Ok(studies::simulate(&start, &options, progress)?.to_json()))
}

#[pyfunction]
pub fn round_robin(py: Python, game: &Bound<PyAny>, given: &Bound<PyDict>) -> Json {
    let caller = Caller::new();
    let (start, options) = (Game::of(game)?, simulate_options(given, &caller)?);
    caller.study(py, move |progress| Ok(studies::round_robin(&start, &options, progress)?.to_json()))
}

#[pyfunction]
pub fn shard(py: Python, game: &Bound<PyAny>, part: (u64, u64), given: &Bound<PyDict>) -> Json {
    let caller = Caller::new();
    let (start, options) = (Game::of(game)?, simulate_options(given, &caller)?);
    caller.study(py, move |progress| studies::shard(&start, part, &options, progress))
}

#[pyfunction]
pub fn merge(py: Python, shards: Vec<String>) -> Json {
    Caller::new().wait_for(py, move |_| Ok(studies::merge(shards)?.to_json()))
}

#[pyfunction]
pub fn solve(py: Python, game: &Bound<PyAny>, given: &Bound<PyDict>) -> Json {
    let (game, mut options) = (Game::of(game)?, options!(SolveOptions from given: moves, winner, memory, threads));
    if let Some(time) = entry(given, "time")? {
        options.time = seconds("time", time.extract().map_err(|cause| misfit("time", &time, cause))?)?;
    }
    Caller::new().study(py, move |progress| Ok(studies::solve(&game, &options, progress)?.to_json()))
}

#[pyfunction]
pub fn balance(py: Python, game: &Bound<PyAny>, given: &Bound<PyDict>) -> Json {
    let (start, mut options) = (Game::of(game)?, options!(BalanceOptions from given: effort, max_moves, threads, seed));
    let caller = Caller::new();
    options.player = entry(given, "player")?.map(|player| Computer::of(&player, &caller)).transpose()?;
    caller.study(py, move |progress| Ok(studies::balance(&start, &options, progress)?.to_json()))
}

#[pyfunction]
pub fn diff(py: Python, first: &Bound<PyAny>, second: &Bound<PyAny>, given: &Bound<PyDict>) -> Json {
    let (first, second) = (Game::of(first)?, Game::of(second)?);
    let options = options!(DiffOptions from given: positions, moves, max_moves, seed);
    Caller::new().study(py, move |progress| Ok(studies::diff(&first, &second, &options, progress)?.to_json()))
}

#[pyfunction]
pub fn test(py: Python, games: Vec<Bound<PyAny>>, given: &Bound<PyDict>) -> Json {
    let (games, options) = (game_arguments(&games)?, options!(TestOptions from given: accept, strict));
    Caller::new().study(py, move |progress| Ok(studies::test(&borrowed(&games), &options, progress)?.to_json()))
}
