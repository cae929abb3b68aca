//! Whether thinking pays, and whether a habit does as well.

use serde::Serialize;

use super::arena::{Arena, Entrant, Match, Score};
use crate::engine::Seat;

const HABITS: [&str; 5] = ["leftmost", "rightmost", "fullest", "emptiest", "greedy"];
/// A habit holds its own if it gets this much of the points that an equal player would, and surely this much.
const HOLDS: (f64, f64) = (0.9, 0.6);

#[derive(Debug, Serialize)]
pub struct Skill {
    /// Each player against the one below it, from the weakest.
    pub ladder: Vec<Contest>,
    /// Each habit against the good player.
    pub habits: Vec<Contest>,
    /// The steps of the ladder at which the stronger player is surely ahead.
    pub steps: usize,
    /// The habits that hold their own against the good player, and surely beat random play.
    pub dominant_habits: Vec<String>,
}

/// One side against another player in all the other seats. They change seats after each game.
#[derive(Debug, Serialize)]
pub struct Contest {
    pub player: String,
    pub against: String,
    #[serde(flatten)]
    pub score: Score,
    /// The share of the points that an equal player would get. In a solitaire, it is what `against` won alone.
    pub even: f64,
}

impl Contest {
    pub fn is_ahead(&self) -> bool {
        self.score.share.low > self.even && !self.score.is_mostly_repeats
    }

    pub fn holds_its_own(&self) -> bool {
        self.score.share.estimate >= HOLDS.0 * self.even && self.score.share.low >= HOLDS.1 * self.even
    }
}

pub(super) fn study(arena: &Arena) -> Skill {
    let (good, random) = (arena.good(), Entrant::named("random", 0));
    let strengths =
        [good.nodes / 1_000, good.nodes / 100, good.nodes / 10, good.nodes].into_iter().filter(|&nodes| nodes >= 10);
    let named = arena.settings.player.is_some().then(|| good.clone());
    let rungs: Vec<Entrant> =
        [random.clone()].into_iter().chain(strengths.map(Entrant::searching)).chain(named).collect();
    let ladder: Vec<Contest> = rungs.windows(2).map(|pair| contest(arena, &pair[1], &pair[0], 0.08)).collect();
    let entrants = HABITS.map(|name| Entrant::named(name, 4));
    let habits: Vec<Contest> = entrants.iter().map(|habit| contest(arena, habit, &good, 0.035)).collect();
    let holding = habits.iter().zip(&entrants).filter(|(it, _)| it.holds_its_own());
    let dominant = holding.filter(|(_, habit)| contest(arena, habit, &random, 0.01).is_ahead());
    let dominant_habits = dominant.map(|(it, _)| it.player.clone()).collect();
    Skill { steps: ladder.iter().filter(|it| it.is_ahead()).count(), ladder, habits, dominant_habits }
}

fn contest(arena: &Arena, player: &Entrant, against: &Entrant, share: f64) -> Contest {
    let (rules, stage) = (arena.start.rules(), format!("{} against {}", player.name(), against.name()));
    let play = |entrants| {
        let opener = Entrant::named("random", 0);
        arena
            .play(
                &stage,
                &Match { from: arena.start, entrants, rotate: true, opener, share, games: (12, 400) },
                Seat::SOUTH,
            )
            .1
    };
    let seated = rules.board.all_seats().map(|seat| if rules.same_side(seat, Seat::SOUTH) { player } else { against });
    let even = if arena.sides() > 1 { 1.0 / arena.sides() as f64 } else { play(vec![against]).share.estimate };
    Contest { player: player.name(), against: against.name(), score: play(seated.collect()), even }
}
