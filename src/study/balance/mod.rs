//! What a designer asks after each revision: is it fair, does skill pay, which openings are best, does each rule matter.
//!
//! All work is counted, never timed, so the same seed gives the same report on any machine.

mod arena;
mod openings;
mod rules;
mod seats;
mod skill;

use serde::Serialize;

use super::Progress;
use super::simulate::Forfeits;
use crate::players::Strategy;
use crate::{Game, Player, Ruleset};
use arena::Arena;
pub use arena::Score;
pub use openings::Openings;
pub use rules::{Effect, Rule};
pub use seats::{Perfect, Seats, Trial};
pub use skill::{Contest, Skill};

/// The work after which a move is given up: some thousands of laps. A rare relay of millions would take all the time.
const MOVE_WORK: i64 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Multiplies all the work.
    pub effort: f64,
    pub seed: u64,
    /// A game that is not over after this many moves is unfinished.
    pub max_moves: u64,
    /// The good player. `None` is a search as long as the effort allows.
    pub player: Option<Strategy>,
    /// How many games are played at once. `None` is one for each core.
    pub threads: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { effort: 1.0, seed: 0, max_moves: 1_000, player: None, threads: None }
    }
}

#[derive(Debug, Serialize)]
pub struct Balance {
    pub game: String,
    pub position: String,
    pub seed: u64,
    pub effort: f64,
    pub max_moves: u64,
    /// The study was stopped, so parts of it have few games or none.
    pub interrupted: bool,
    /// Who acts first.
    pub first: Player,
    /// The strongest player that was used.
    pub good_player: String,
    /// The moves at the start of each game that were varied.
    pub varied_moves: u64,
    pub seats: Seats,
    pub skill: Skill,
    pub openings: Openings,
    pub rules: Vec<Rule>,
    /// The games that a guest forfeited, by cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forfeits: Vec<Forfeits>,
}

pub fn run(start: &Game, settings: &Settings, progress: &Progress) -> Balance {
    let start = &Game { ruleset: Ruleset { work_limit: MOVE_WORK, ..start.ruleset.clone() }, ..start.clone() };
    let arena = Arena::new(start, settings, progress);
    let seats = seats::study(&arena);
    let rules = rules::study(&arena, &seats);
    let (skill, openings) = (skill::study(&arena), openings::study(&arena, seats.perfect.is_some()));
    Balance {
        game: start.ruleset.name(),
        position: start.position(),
        seed: settings.seed,
        effort: settings.effort,
        max_moves: settings.max_moves,
        interrupted: progress.is_cancelled(),
        first: start.player(),
        good_player: arena.good().name(),
        varied_moves: arena.opening,
        seats,
        skill,
        openings,
        rules,
        forfeits: arena.forfeits.into_inner().unwrap_or_default(),
    }
}
