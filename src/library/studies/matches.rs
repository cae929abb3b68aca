//! Many games between computer players.

use super::{Progress, Report, answers, thread_count, within};
use crate::study::simulate::shard::{Merger, Part, Shard};
use crate::study::simulate::{self, Settings};
use crate::{Computer, Error, Game, limits};

/// For [`simulate`], [`round_robin`] and [`shard`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulateOptions {
    /// How many games to play: in a round robin, between each pair.
    pub games: u64,
    /// One for all seats, or one for each from South. The default is `random`.
    pub players: Vec<Computer>,
    /// The players move round by one seat after each game. In a round robin they always do.
    pub rotate: bool,
    /// How many moves of each game are random. `None` is the command's default: a few where the game is at its start
    /// and players are compared, and otherwise none.
    pub random_opening: Option<u64>,
    /// A game is unfinished after this many moves.
    pub max_moves: u64,
    /// A game is undecided if one move takes more laps than this, which may be up to 10,000,000.
    pub max_laps: u64,
    /// The same seed gives the same games, on any number of threads.
    pub seed: u64,
    /// From 1 to 1,024. `None` is one for each core.
    pub threads: Option<usize>,
}

impl Default for SimulateOptions {
    fn default() -> Self {
        let Settings { games, seed, max_moves, max_laps, players, rotate, opening, threads, .. } = Settings::default();
        let players = players.into_iter().map(Computer).collect();
        Self { games, players, rotate, random_opening: opening, max_moves, max_laps, seed, threads }
    }
}

impl SimulateOptions {
    fn settings(&self, start: &Game) -> Result<Settings, Error> {
        let is_at_start = start.is_usual_start(&start.state);
        Ok(Settings {
            games: within("games", self.games, 1..=(1 << 62) - 1)?,
            seed: self.seed,
            max_moves: within("max_moves", self.max_moves, 1..=(1 << 62) - 1)?,
            max_laps: within("max_laps", self.max_laps, 1..=limits::LAPS.into())?,
            players: self.players.iter().map(|player| player.0.clone()).collect(),
            rotate: self.rotate,
            opening: self.random_opening.or((!is_at_start).then_some(0)),
            threads: thread_count(self.threads)?,
            ..Settings::default()
        })
    }
}

/// Plays many games, and counts who wins and how. The [module](super) has an example.
///
/// # Errors
/// If an option is out of its range, the players do not fit the seats, or a program cannot be started.
pub fn simulate(
    start: &Game,
    options: &SimulateOptions,
    progress: &Progress,
) -> Result<Report<answers::Simulation>, Error> {
    let settings = options.settings(start)?;
    settings.check(start).map_err(Error::Request)?;
    Report::new(&simulate::run(start, &settings, progress))
}

/// Sets each of the players against each other in a game for two, and rates them.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let mine = sower::Computer::from_fn("first", |_| 0);
/// let mut options = SimulateOptions::default();
/// options.players = vec![mine, "random".parse()?, "medium".parse()?];
/// options.games = 20;
/// let report = studies::round_robin(&Game::new(&Ruleset::load("kalah")?)?, &options, &Progress::default())?;
/// assert_eq!(report.ratings[0].player, "medium");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`simulate`], or if the game is not for two, or there are not from 2 to 32 players.
pub fn round_robin(
    start: &Game,
    options: &SimulateOptions,
    progress: &Progress,
) -> Result<Report<answers::RoundRobin>, Error> {
    Report::new(&simulate::round_robin::run(start, &options.settings(start)?, progress).map_err(Error::Request)?)
}

/// Plays one of so many equal parts of a simulation, counted from 1. It gives the text of a shard's file.
/// If it is stopped, that has only some of its games, and `sower simulate --shard K/N --output FILE` can finish it.
///
/// ```
/// # use sower::{Game, Ruleset, studies::{self, *}};
/// let (start, options, progress) = (Game::new(&Ruleset::load("kalah")?)?, SimulateOptions::default(), Progress::default());
/// let shards = [studies::shard(&start, (1, 2), &options, &progress)?, studies::shard(&start, (2, 2), &options, &progress)?];
/// assert_eq!(studies::merge(&shards)?.to_json(), studies::simulate(&start, &options, &progress)?.to_json());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`simulate`], or if there is no such part, or a player's moves do not follow from the seed.
pub fn shard(
    start: &Game,
    (number, of): (u64, u64),
    options: &SimulateOptions,
    progress: &Progress,
) -> Result<String, Error> {
    let part = Part::new(number, of)
        .ok_or_else(|| Error::Request(format!("there is no part {number} of {of}; parts are counted from 1")))?;
    let (settings, starts) = (options.settings(start)?, std::slice::from_ref(start));
    settings.check_for_shards().and_then(|()| settings.check(start)).map_err(Error::Request)?;
    let mut shard = Shard::new(part, false, starts, &settings);
    shard.play(starts, &settings, progress);
    serde_json::to_string(&shard).map_err(|cause| Error::Request(format!("the shard cannot be written: {cause}")))
}

/// Adds up the texts of all the shards of a simulation, in any order. [`shard`] has an example.
///
/// # Errors
/// If a shard is missing, repeated, unfinished, damaged or of another simulation, or compares several games.
pub fn merge(shards: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Report<answers::Simulation>, Error> {
    let mut merger: Option<Merger> = None;
    for (index, text) in shards.into_iter().enumerate() {
        let name = format!("the shard at index {index}");
        let shard = Shard::parse_complete(text.as_ref()).map_err(|fault| Error::Request(format!("{name} {fault}")))?;
        match &mut merger {
            Some(merger) => merger.add(&name, &shard).map_err(Error::Request)?,
            None => merger = Some(Merger::new(&name, shard)),
        }
    }
    match &merger.map_or(Err("there are no shards to merge".into()), Merger::finish).map_err(Error::Request)?.0[..] {
        [report] => Report::new(report),
        _ => Err(Error::Request("these shards compare several games; add them up with `sower merge`".into())),
    }
}
