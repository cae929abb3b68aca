//! Whether the game is fair, and how soon it ends.

use serde::Serialize;

use super::arena::{Arena, Entrant, Match, Score};
use crate::study::simulate::{Firing, Interval, Length, SimulationReport};
use crate::{OutcomeKind, Player};

/// A seat is favoured if its share of the points is above an even one by this much, and surely above it.
const MARGIN: f64 = 0.03;

#[derive(Debug, Serialize)]
pub struct Seats {
    pub random: Trial,
    pub good: Trial,
    /// The result of perfect play, if the game is small enough to solve.
    pub perfect: Option<Perfect>,
}

#[derive(Debug, Serialize)]
pub struct Perfect {
    pub kind: Option<OutcomeKind>,
    pub winner: Option<Player>,
}

/// Games in which the same player has every seat.
#[derive(Debug, Serialize)]
pub struct Trial {
    pub player: String,
    /// The points of the seat that moves first.
    #[serde(flatten)]
    pub first: Score,
    /// By seat. Partners' wins are under the earlier seat.
    pub wins: Vec<u64>,
    pub win_rates: Vec<Interval>,
    pub draws: u64,
    pub losses: u64,
    pub no_result: u64,
    /// Those of `no_result` in which a move was given up as too long.
    pub undecided: u64,
    pub unfinished: u64,
    pub favours: Option<Player>,
    pub length: Option<Length>,
    #[serde(skip)]
    pub rules: Vec<Firing>,
}

impl Trial {
    /// The games that ended with no winner.
    pub fn unwon(&self) -> u64 {
        self.draws + self.losses + self.no_result
    }
}

pub(super) fn study(arena: &Arena) -> Seats {
    let trial = |stage, entrant: Entrant, opener, share, games| {
        let contest = Match { from: arena.start, entrants: vec![&entrant], rotate: false, opener, share, games };
        let (report, first) = arena.play(stage, &contest, arena.start.state.player());
        let SimulationReport {
            wins,
            win_rates,
            draws,
            losses,
            no_result,
            undecided,
            unfinished,
            length,
            rules,
            games,
            ..
        } = report;
        let (sides, decided) = (arena.sides(), wins.iter().sum::<u64>());
        let is_favoured = |seat: &usize| {
            let share = Interval::share(sides * wins[*seat] + games - decided, sides * games, report.independent);
            sides > 1 && share.low > 1.0 / sides as f64 && share.estimate >= 1.0 / sides as f64 + MARGIN
        };
        let favoured = (0..wins.len()).filter(is_favoured).max_by_key(|&seat| wins[seat]);
        let favours = favoured.map(|seat| Player::at(crate::engine::Seat(seat as u8)));
        let player = entrant.name();
        Trial {
            player,
            first,
            wins,
            win_rates,
            draws,
            losses,
            no_result,
            undecided,
            unfinished,
            favours,
            length,
            rules,
        }
    };
    let random = || Entrant::named("random", 0);
    Seats {
        random: trial("random games", random(), random(), 0.03, (40, 20_000)),
        good: trial(
            "games between good players",
            arena.good(),
            Entrant::varying(arena.good().nodes),
            0.25,
            (20, 1_000),
        ),
        perfect: {
            arena.progress.begin("trying to solve", 1);
            arena.solve(arena.start, 0.05)
        },
    }
}
