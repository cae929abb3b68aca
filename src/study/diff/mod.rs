//! Finds the shortest play after which two games differ in anything that a player can see.

pub mod causes;
mod exhaustive;
pub mod guide;
mod pair;
mod recurrence;
pub mod report;
mod sampling;
pub mod statements;
pub mod view;
pub mod walker;

use serde::Serialize;

use super::Progress;
use crate::Game;
use crate::engine::Rules;
pub use pair::{Agreement, Pair};
use sampling::Sampler;
pub use view::Aspect;

/// The interpreter's units of work that one move may take, for each move or position that a search may try.
const PATIENCE: u64 = 20;
/// The same in sampled games. They prove nothing, and a relay that outlasts this seldom ends within `PATIENCE`.
const SAMPLING_PATIENCE: u64 = 2;
/// The units that one move may take in the smallest search.
const LEAST_PATIENCE: u64 = 2_000_000;

/// How far to look. The same limits give the same answer on any machine.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    /// Positions to reach by trying every play.
    pub positions: u64,
    /// Moves to try in sampled games, a long relay counting as several. Shortening takes up to half as many again.
    pub moves: u64,
    /// Moves in one play.
    pub max_moves: usize,
    pub seed: u64,
}

impl Limits {
    /// For a question that is asked once.
    pub const THOROUGH: Self = Self { positions: 200_000, moves: 1_000_000, max_moves: 2_000, seed: 0 };
}

/// What a search found, and how far it looked.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub finding: Finding,
    /// The play after which the games differ. It is empty if they differ at once, or were not found to.
    pub moves: Vec<String>,
    /// How they differ then.
    pub aspects: Vec<Aspect>,
    /// Every play of up to this many moves is alike, unless the games differ at once.
    pub depth: usize,
    /// Positions reached by trying every play.
    pub positions: u64,
    /// Games sampled.
    pub games: u64,
    /// How often a move was too long to finish, and so was not compared.
    pub given_up: u64,
    /// The search was cancelled before it reached its limits.
    pub interrupted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    /// Proved the same: the same statements are in force.
    SameStatements,
    /// Proved the same: the statements differ, but compile to the same rules.
    SameRules,
    /// Proved the same: every move was tried in every position that play can reach.
    SamePlay,
    /// They differ, and no shorter play shows it.
    Shortest,
    /// They differ, and a shorter play may show it.
    Sampled,
    /// No difference was found within the limits.
    NoneFound,
}

impl Comparison {
    /// `None` if they were neither found to differ nor proved the same.
    pub fn differ(&self) -> Option<bool> {
        match self.finding {
            Finding::SameStatements | Finding::SameRules | Finding::SamePlay => Some(false),
            Finding::Shortest | Finding::Sampled => Some(true),
            Finding::NoneFound => None,
        }
    }
}

/// Compares two games from where they stand, which may be their starts or any positions.
pub fn search(first: &Game, second: &Game, limits: &Limits, progress: &Progress) -> Comparison {
    compare(first, second, limits, &Meter { progress, reports: true })
}

/// As [`search`], for a study that reports its own stages: `progress` is only asked whether to stop.
pub fn search_quietly(first: &Game, second: &Game, limits: &Limits, progress: &Progress) -> Comparison {
    compare(first, second, limits, &Meter { progress, reports: false })
}

fn compare(first: &Game, second: &Game, limits: &Limits, meter: &Meter) -> Comparison {
    let patience = |per_move: u64| limits.moves.max(limits.positions).saturating_mul(per_move).max(LEAST_PATIENCE);
    let new_pair = || {
        let mut pair = Pair::new(first, second);
        pair.limit_effort(patience(PATIENCE));
        pair
    };
    let mut pair = new_pair();
    let mut comparison = Comparison {
        finding: Finding::NoneFound,
        moves: Vec::new(),
        aspects: Vec::new(),
        depth: 0,
        positions: 1,
        games: 0,
        given_up: 0,
        interrupted: false,
    };
    let fresh = first.played.is_empty() && second.played.is_empty() && first.state == second.state;
    let witness = match pair.standing() {
        _ if fresh && statements::are_identical(&first.ruleset, &second.ruleset) => {
            return Comparison { finding: Finding::SameStatements, ..comparison };
        }
        Agreement::Unknown => None,
        Agreement::Parted => Some(Vec::new()),
        Agreement::Alike => {
            let exhausted = exhaustive::search(&mut pair, limits, meter);
            (comparison.depth, comparison.positions) = (exhausted.depth, exhausted.positions);
            if exhausted.complete {
                return Comparison { finding: Finding::SamePlay, ..comparison };
            }
            if exhausted.witness.is_none()
                && let Some(positions) = recurrence::prove(new_pair(), limits, meter)
            {
                return Comparison { finding: Finding::SamePlay, positions, ..comparison };
            }
            if fresh && exhausted.witness.is_none() && compile_alike(first.rules(), second.rules()) {
                return Comparison { finding: Finding::SameRules, ..comparison };
            }
            exhausted.witness.or_else(|| {
                pair.limit_effort(patience(SAMPLING_PATIENCE));
                let mut sampler = Sampler::new(&mut pair, limits, meter);
                let witness = sampler.find().map(|witness| sampler.shrink(witness, exhausted.depth + 1));
                comparison.games = sampler.games;
                witness
            })
        }
    };
    (comparison.given_up, comparison.interrupted) = (pair.given_up, meter.stopped());
    if let Some(moves) = witness {
        pair.limit_effort(patience(PATIENCE));
        pair.follow(&moves);
        comparison.aspects = pair.first.view().against(&pair.second.view());
        comparison.finding = if moves.len() <= comparison.depth + 1 { Finding::Shortest } else { Finding::Sampled };
        comparison.moves = moves;
    }
    comparison
}

/// Whether two sets of rules differ only in where they are stated, and in the reasons that they give.
pub fn compile_alike(first: &Rules, second: &Rules) -> bool {
    let described = |rules: &Rules| {
        let mut rules = rules.clone();
        rules.origins.iter_mut().for_each(|origin| (origin.name, origin.reason, origin.span) = Default::default());
        format!("{rules:?}")
    };
    first.events == second.events && first.actions == second.actions && described(first) == described(second)
}

/// A search's share of a [`Progress`].
struct Meter<'p> {
    progress: &'p Progress,
    reports: bool,
}

impl Meter<'_> {
    fn begin(&self, stage: &str, total: u64) {
        if self.reports {
            self.progress.begin(stage, total);
        }
    }

    fn advance(&self, steps: u64) {
        if self.reports {
            self.progress.advance(steps);
        }
    }

    fn stopped(&self) -> bool {
        self.progress.is_cancelled()
    }
}
