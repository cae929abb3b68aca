//! Plays many games between computer players, and counts what happens.
//!
//! Each game's random numbers come from the seed and the game's index alone, so the result is the
//! same however the games are spread over threads or machines.

mod counts;
mod distinct;
mod guests;
mod interval;
pub mod ratings;
mod report;
pub mod round_robin;
mod run;
pub mod shard;
pub mod sweep;
mod worker;

use std::ops::Range;

pub use counts::{Counts, EndedBy, SimulatedGame};
pub use guests::Forfeits;
pub use interval::Interval;
pub use report::{Firing, Heading, Length, SimulationReport, round_up};
pub use run::{Log, Tallied};

use super::Progress;
use super::diff::walker::Walker;
use crate::Game;
use crate::players::Strategy;
use crate::random::Random;
use crate::text::counted;

/// What to play.
#[derive(Clone, Debug)]
pub struct Settings {
    pub games: u64,
    pub seed: u64,
    /// A game that is not over after this many moves is unfinished.
    pub max_moves: u64,
    /// A game is undecided if one move takes more laps than this.
    pub max_laps: u64,
    /// One for every seat, or one for each from South.
    pub players: Vec<Strategy>,
    /// The players move round by one seat after each game.
    pub rotate: bool,
    /// How many moves of each game the `opener` makes. `None` is as many as [`usual_opening`] gives where
    /// thinking players are compared, and otherwise none, since random moves wash out a seat's advantage.
    pub opening: Option<u64>,
    pub opener: Strategy,
    /// `None` is one for each core.
    pub threads: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        let (players, opener) = (vec![Strategy::random()], Strategy::random());
        Self {
            games: 10_000,
            seed: 0,
            max_moves: 10_000,
            max_laps: 10_000,
            players,
            rotate: false,
            opening: None,
            opener,
            threads: None,
        }
    }
}

impl Settings {
    /// Says what is wrong if the players do not fit the game's seats, or a guest cannot play at all.
    pub fn check(&self, start: &Game) -> Result<(), String> {
        let (given, seats) = (self.players.len(), start.ruleset.players());
        if given == 1 || given == seats {
            return self.players.iter().try_for_each(Strategy::prepare);
        }
        let (name, seats) = (start.ruleset.name(), counted(seats, "seat"));
        Err(format!("{name} has {seats}, but {given} players are named; name one for each seat, or one for all"))
    }

    /// Says why shards with these players would not add up to one run, if they would not.
    pub fn check_for_shards(&self) -> Result<(), String> {
        match self.players.iter().find(|player| !player.is_repeatable()) {
            None => Ok(()),
            Some(guest) if guest.is_guest() => Err(format!(
                "`{guest}` is not one of Sower's own players, so the seed does not fix its moves, and it cannot be sharded"
            )),
            Some(player) => Err(format!(
                "`{player}` plays by the clock, so its shards would not add up to one run; limit its nodes or depth"
            )),
        }
    }

    /// How many moves of each game are the opener's.
    pub fn opening(&self, start: &Game) -> u64 {
        let all_think = !self.players.iter().any(Strategy::is_random);
        self.opening.unwrap_or_else(|| if all_think && self.rotate { usual_opening(start) } else { 0 })
    }

    /// Who sits at a seat in the game with this index.
    pub fn seated(&self, seat: usize, index: u64, seats: usize) -> &Strategy {
        &self.players[self.entry(seat, self.shift(index, seats))]
    }

    #[inline]
    fn shift(&self, index: u64, seats: usize) -> usize {
        if self.rotate { (index % seats as u64) as usize } else { 0 }
    }

    /// Who sits at a seat, as an index into `players`.
    fn entry(&self, seat: usize, shift: usize) -> usize {
        (seat + shift) % self.players.len()
    }
}

/// The random moves that give about 10,000 different openings, but no more than 12 or a quarter of a random game.
/// A solitaire has none, since one bad move may lose it.
pub fn usual_opening(start: &Game) -> u64 {
    const MOST: usize = 12;
    let mut walker = Walker::new(start);
    walker.limit_effort(1_000_000);
    let mut trial = |index| {
        let (mut random, mut plays, mut needed) = (Random::new(0, index), 1, 0);
        walker.back_to(0);
        while walker.depth() < 4 * MOST && !walker.now().legal.is_empty() {
            if plays < 10_000 {
                (plays, needed) = (plays * walker.now().legal.len(), needed + 1);
            }
            walker.play(random.below(walker.now().legal.len()));
        }
        needed.min(walker.depth() / 4) as u64
    };
    let mut trials: Vec<u64> = (0..9).map(&mut trial).collect();
    trials.sort_unstable();
    if start.ruleset.players() > 1 { trials[4] } else { 0 }
}

/// Plays all the games from a position, or as many as come before `progress` is cancelled.
/// The settings have passed [`Settings::check`].
pub fn run(start: &Game, settings: &Settings, progress: &Progress) -> SimulationReport {
    let Tallied { counts, .. } = count(start, settings, 0..settings.games, progress, None);
    SimulationReport::new(&Heading::new(start, settings), &counts)
}

/// As [`run`], for the games with these indexes.
pub fn count(start: &Game, settings: &Settings, games: Range<u64>, progress: &Progress, log: Option<Log>) -> Tallied {
    progress.begin(&start.ruleset.name(), games.end - games.start);
    count_quietly(start, settings, games, progress, log)
}

/// As [`count`], for a study that begins its own stages.
pub fn count_quietly(
    start: &Game,
    settings: &Settings,
    games: Range<u64>,
    progress: &Progress,
    log: Option<Log>,
) -> Tallied {
    run::SimulationJob { start, settings, games, progress, log }.run()
}
