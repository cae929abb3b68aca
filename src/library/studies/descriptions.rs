//! The studies of descriptions and of recorded play.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::{Progress, Report, answers, within};
use crate::diagnostic::Source;
use crate::library::load_others;
use crate::record::{self, Notation};
use crate::study::{self, collate::WITNESSES, replay::Checker};
use crate::text::{listed, quoted};
use crate::{Error, Game, Ruleset, files, limits};

/// For [`audit`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditOptions {
    /// Files of recorded games, to take as evidence.
    pub records: Vec<PathBuf>,
    /// Where to study play from, if not from the start.
    pub position: Option<String>,
    /// How many times as hard as usual to search, from 0.001 to 1000.
    pub effort: f64,
    /// A game is unfinished after this many moves, from 1 to 100,000.
    pub max_moves: usize,
    /// The same seed gives the same report.
    pub seed: u64,
}

impl Default for AuditOptions {
    fn default() -> Self {
        let study::audit::Settings { seed, effort, moves, position, .. } = Default::default();
        Self { records: Vec::new(), position, effort, max_moves: moves, seed }
    }
}

/// Finds what a description leaves open, what it gets wrong, and which reading fits its evidence.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let mut options = AuditOptions::default();
/// options.effort = 0.1;
/// let report = studies::audit(&Ruleset::load("wari")?, &options, &Progress::default())?;
/// assert!(report.findings.iter().any(|finding| finding.id == "capture-timing"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If an option is out of its range, the position is not one of this game, or a file of records cannot be read.
pub fn audit(ruleset: &Ruleset, options: &AuditOptions, progress: &Progress) -> Result<Report<answers::Audit>, Error> {
    let settings = study::audit::Settings {
        seed: options.seed,
        effort: within("effort", options.effort, limits::EFFORT)?,
        moves: within("max_moves", options.max_moves, 1..=100_000)?,
        position: options.position.clone(),
        records: read_all(&options.records)?,
    };
    Report::new(&study::audit::run(ruleset, &settings, progress)?)
}

fn read_all(records: &[PathBuf]) -> Result<Vec<Arc<Source>>, Error> {
    records.iter().map(|path| files::read(path, record::FILE_BYTES).map(Arc::new)).collect()
}

/// For [`fit`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FitOptions {
    /// Files of recorded games, to take as evidence with the ruleset's own examples.
    pub records: Vec<PathBuf>,
    /// How many times as many rules as usual may be tried, from 0.001 to 1000.
    pub effort: f64,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self { records: Vec::new(), effort: 1.0 }
    }
}

/// Finds the rules that recorded play allows, keeping all that the ruleset states. It may be a fragment.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let fragment = r#"
///     board 2 x 3
///     start 2 each
///     example "seen once" { play A2; expect row A [3 0 2]; expect row B [3 2 2] }
/// "#;
/// let mut options = FitOptions::default();
/// options.effort = 0.01;
/// let report = studies::fit(&Ruleset::parse("fragment.sow", fragment)?, &options, &Progress::default())?;
/// assert!(report.candidates[0].fits && report.candidates[0].ruleset.contains("direction clockwise"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the effort is out of its range, there is no board or no evidence, or a file of records cannot be read.
pub fn fit(ruleset: &Ruleset, options: &FitOptions, progress: &Progress) -> Result<Report<answers::Fit>, Error> {
    let effort = within("effort", options.effort, limits::EFFORT)?;
    Report::new(&study::fit::run(ruleset, &read_all(&options.records)?, effort, progress)?)
}

/// Sets several accounts of a game side by side. They may be fragments.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let accounts = [Ruleset::load("kalah")?, Ruleset::load("kalah:seeds=3")?];
/// let report = studies::collate(&accounts, &Progress::default())?;
/// assert!(report.points.iter().any(|point| point.verdict == answers::Verdict::Contradict));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If there are not from 2 to 12 accounts.
pub fn collate(accounts: &[Ruleset], progress: &Progress) -> Result<Report<answers::Collation>, Error> {
    if !(2..=WITNESSES).contains(&accounts.len()) {
        return Err(Error::Request(format!(
            "a collation needs from 2 to {WITNESSES} accounts, not {}",
            accounts.len()
        )));
    }
    let named: Vec<_> = accounts.iter().map(|ruleset| (ruleset.argument(), ruleset.clone())).collect();
    Report::new(&study::collate::run(&named, progress))
}

/// Ranks the catalogue by how like a game each is, along with the rulesets and folders that `paths` names.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let report = studies::similar(&Ruleset::load("oware")?, &[])?;
/// assert!(report.games[0].distance <= report.games[100].distance);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a ruleset in `paths` cannot be loaded.
pub fn similar(ruleset: &Ruleset, paths: &[&str]) -> Result<Report<answers::Relatives>, Error> {
    let paths: Vec<String> = paths.iter().map(|&path| path.into()).collect();
    Report::new(&study::similar::rank(ruleset, &load_others(ruleset, &paths)?))
}

/// For [`replay`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReplayOptions {
    /// The notation, as `sower replay --notation` names it, where the moves alone do not show it.
    pub notation: Option<String>,
    /// Each line of moves is a game of its own.
    pub lines: bool,
    /// A game that was saved under other rules is played even if it has no `End` to check them by.
    pub other_rules: bool,
}

/// Checks each game of a file of records against the rules.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("notebook.txt");
/// std::fs::write(&file, "A3 B6 A3")?;
/// let report = studies::replay(&Game::new(&Ruleset::load("oware")?)?, &file, &ReplayOptions::default())?;
/// assert_eq!((report.games[0].ok, report.games[0].plies), (false, 2)); // A3 is still empty
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If there is no such notation, or the file cannot be read or holds no game.
pub fn replay(start: &Game, file: &Path, options: &ReplayOptions) -> Result<Report<answers::Replays>, Error> {
    let named = |name: &String| {
        let all = listed(Notation::ALL.map(Notation::name).map(quoted), "or");
        Notation::named(name)
            .ok_or_else(|| Error::Request(format!("there is no notation {}; choose {all}", quoted(name))))
    };
    let notation = options.notation.as_ref().map(named).transpose()?;
    let source = files::read(file, record::FILE_BYTES)?;
    let mut records = record::split(&source, start.rules(), options.lines)?;
    let mut checker = Checker::new(start.clone(), record::Options { notation, other_rules: options.other_rules });
    checker.part_lines(&mut records);
    let games: Vec<_> = (1..).zip(&records).map(|(number, record)| checker.check(number, record).0).collect();
    Report::new(&json!({ "games": games }))
}
