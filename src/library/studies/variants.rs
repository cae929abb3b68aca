//! What a designer asks of a variant: its value, its balance, how it differs from another, and whether it has changed.

use std::time::Duration;

use super::{Progress, Report, answers, thread_count, within};
use crate::library::snapshot_file;
use crate::players::solve::{Aim, Allowance, solve_with_moves};
use crate::render::results::Results;
use crate::study::diff::{Limits, report::DiffReport};
use crate::study::snapshot::{review::Accept, suite};
use crate::{Computer, Error, Game, catalogue, limits, study, threads};

/// For [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Each legal move is solved too, in the second half of the time.
    pub moves: bool,
    /// Only the winner is asked for, and not the margin, which is quicker.
    pub winner: bool,
    /// The most memory for positions, in MiB.
    pub memory: u32,
    /// After this long it gives up, and reports what has been proved.
    pub time: Duration,
    /// From 1 to 1,024. `None` is one for each core. With one, the same line is found every time.
    pub threads: Option<usize>,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self { moves: false, winner: false, memory: 1024, time: Duration::from_secs(600), threads: None }
    }
}

/// Finds the result of best play, and a line that reaches it.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let game = Game::new(&Ruleset::load("kalah:holes=4,seeds=3")?)?;
/// let report = studies::solve(&game, &SolveOptions::default(), &Progress::default())?;
/// assert_eq!((report.winner, report.margin), (Some(sower::Player::SOUTH), Some(6)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If an option is out of its range, or the game has more than two players.
pub fn solve(game: &Game, options: &SolveOptions, progress: &Progress) -> Result<Report<answers::Solution>, Error> {
    let allowance = Allowance {
        memory: (within("memory", options.memory, 1..=u32::MAX)? as usize).saturating_mul(1 << 20),
        time: options.time,
        threads: thread_count(options.threads)?.unwrap_or_else(threads::cores),
    };
    let aim = if options.winner { Aim::Winner } else { Aim::Margin };
    let solved = solve_with_moves(game, aim, allowance, options.moves, &|_| progress.is_cancelled());
    Report::new(&solved.map_err(Error::Request)?)
}

/// For [`balance`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BalanceOptions {
    /// Multiplies the work, from 0.001 to 1000.
    pub effort: f64,
    /// A game is unfinished after this many moves, from 1 to 100,000.
    pub max_moves: u64,
    /// The good player. `None` is a search as long as the effort allows.
    pub player: Option<Computer>,
    /// How many games are played at once, from 1 to 1,024. `None` is one for each core.
    pub threads: Option<usize>,
    /// The same seed gives the same report.
    pub seed: u64,
}

impl Default for BalanceOptions {
    fn default() -> Self {
        let study::balance::Settings { effort, seed, max_moves, .. } = Default::default();
        Self { effort, max_moves, player: None, threads: None, seed }
    }
}

/// Finds whether a game is fair, whether it ends, whether skill pays, and whether each rule matters.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let mut options = BalanceOptions::default();
/// options.effort = 0.01;
/// let report = studies::balance(&Game::new(&Ruleset::load("kalah")?)?, &options, &Progress::default())?;
/// assert!(report.skill.steps > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If an option is out of its range, or a program cannot be started.
pub fn balance(start: &Game, options: &BalanceOptions, progress: &Progress) -> Result<Report<answers::Balance>, Error> {
    let settings = study::balance::Settings {
        effort: within("effort", options.effort, limits::EFFORT)?,
        seed: options.seed,
        max_moves: within("max_moves", options.max_moves, 1..=100_000)?,
        player: options.player.as_ref().map(|player| player.0.clone()),
        threads: thread_count(options.threads)?,
    };
    settings.player.iter().try_for_each(|player| player.prepare()).map_err(Error::Request)?;
    Report::new(&study::balance::run(start, &settings, progress))
}

/// For [`diff`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The positions to reach by trying every play, up to 100,000,000.
    pub positions: u64,
    /// The moves to try in sampled games.
    pub moves: u64,
    /// The longest play to try, from 1 to 100,000.
    pub max_moves: usize,
    /// The seed for sampling.
    pub seed: u64,
}

impl Default for DiffOptions {
    fn default() -> Self {
        let Limits { positions, moves, max_moves, seed } = Limits::THOROUGH;
        Self { positions, moves, max_moves, seed }
    }
}

/// Finds the shortest play after which two games differ.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let (first, second) = (Game::new(&Ruleset::load("kalah")?)?, Game::new(&Ruleset::load("kalah:capture=empty")?)?);
/// let report = studies::diff(&first, &second, &DiffOptions::default(), &Progress::default())?;
/// assert_eq!(report.differ, Some(true));
/// println!("They part after {}.", report.moves.join(" "));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If an option is out of its range.
pub fn diff(
    first: &Game,
    second: &Game,
    options: &DiffOptions,
    progress: &Progress,
) -> Result<Report<answers::Difference>, Error> {
    let limits = Limits {
        positions: within("positions", options.positions, 0..=100_000_000)?,
        moves: options.moves,
        max_moves: within("max_moves", options.max_moves, 1..=100_000)?,
        seed: options.seed,
    };
    let (comparison, names) =
        (study::diff::search(first, second, &limits, progress), [first, second].map(|it| it.ruleset.argument()));
    Report::new(&DiffReport::new([(&names[0], first), (&names[1], second)], comparison, limits))
}

/// For [`test()`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// The changes are recorded in each snapshot, and a missing one is written.
    pub accept: bool,
    /// A missing snapshot is a failure, and so is one with no ruleset. The command does this when `CI` is set.
    pub strict: bool,
}

/// Plays the examples of rulesets, and compares their behaviour with the snapshots beside them.
/// `games` are paths, folders or catalogue names. One that cannot be loaded counts as a failure.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let report = studies::test(&["oware"], &TestOptions::default(), &Progress::default())?;
/// assert!(report.passed > 0 && report.failed == 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a folder cannot be read or holds no ruleset.
pub fn test(games: &[&str], options: &TestOptions, progress: &Progress) -> Result<Report<answers::Tests>, Error> {
    let arguments: Vec<String> = games.iter().map(|&game| game.into()).collect();
    let (games, strict) = (catalogue::expand_folders(&arguments)?, options.strict);
    let accept = if options.accept { Accept::Everything } else { Accept::Nothing };
    let suites = snapshot_file::test_all(&games, suite::Options { accept, keeps_to_choices: true, strict }, progress);
    Report::new(&Results { games, suites, orphans: snapshot_file::orphans(&arguments), strict }.json())
}
