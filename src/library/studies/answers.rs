//! The chief fields of each [`Report`](super::Report). They have the names that they have in the commands' JSON.

use serde::Deserialize;

use crate::Player;
pub use crate::study::audit::report::Level;
pub use crate::study::collate::Verdict;
pub use crate::study::simulate::Interval;

/// From [`audit`](super::audit).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Audit {
    /// The most serious first.
    pub findings: Vec<Finding>,
    /// It was stopped early, and this is what it had found.
    pub interrupted: bool,
}

/// One thing that an audit found.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// Such as `open-question`. The manual's audit reference lists them.
    pub kind: String,
    /// The question, reading, rule or claim that it is about.
    pub id: String,
    /// How serious it is.
    pub level: Level,
    /// What was found, in English.
    pub message: String,
}

/// From [`fit`](super::fit).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Fit {
    /// The best first. If none fits, they are the nearest.
    pub candidates: Vec<Candidate>,
    /// It was stopped early, and this is what it had found.
    pub interrupted: bool,
}

/// Rules that were tried against the evidence.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The text of a whole file that can be played.
    pub ruleset: String,
    /// All the evidence holds under it.
    pub fits: bool,
    /// The moves of the evidence that hold under it.
    pub agreed: usize,
    /// All the moves of the evidence.
    pub of: usize,
}

/// From [`collate`](super::collate).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Collation {
    /// Each point on which the accounts were compared.
    pub points: Vec<Point>,
    /// It was stopped early, and this is what it had found.
    pub interrupted: bool,
}

/// A question that several accounts of a game may answer.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Point {
    /// Its name.
    pub id: String,
    /// Whether they agree on it.
    pub verdict: Verdict,
}

/// From [`similar`](super::similar).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Relatives {
    /// The nearest first.
    pub games: Vec<Relative>,
}

/// A game, and how like another it is.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Relative {
    /// Its name in the catalogue, or its path.
    pub name: String,
    /// From 0, for the same rules or their mirror image, to 1.
    pub distance: f64,
    /// How the two differ, in English.
    pub differences: Vec<String>,
}

/// From [`replay`](super::replay).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Replays {
    /// In the order of the file.
    pub games: Vec<Replay>,
}

/// What came of one recorded game.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Replay {
    /// The whole record holds.
    pub ok: bool,
    /// The written moves that were played.
    pub plies: usize,
    /// After the last of those.
    pub position: String,
}

/// From [`simulate`](super::simulate) and [`merge`](super::merge).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The games that were played.
    pub games: u64,
    /// By seat, from South.
    pub wins: Vec<u64>,
    /// The same, as shares of all the games.
    pub win_rates: Vec<Interval>,
    /// Who sat at each seat in the first game.
    pub players: Vec<String>,
    /// By player, wherever each sat.
    pub player_wins: Vec<u64>,
    /// The games that were drawn.
    pub draws: u64,
    /// The games of a solitaire that were lost.
    pub losses: u64,
    /// The games that stopped with no result.
    pub no_result: u64,
    /// The games that reached the limit on moves.
    pub unfinished: u64,
    /// The games in which a program or a function gave no legal move.
    #[serde(default)]
    pub forfeits: Vec<Forfeits>,
    /// The players mostly repeated their games, so the intervals would mislead.
    pub is_mostly_repeats: bool,
    /// It was stopped early, and this is what it had found.
    pub interrupted: bool,
}

/// From [`round_robin`](super::round_robin).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct RoundRobin {
    /// The highest first.
    pub ratings: Vec<Rating>,
    /// The first player against each later one, then the second, and so on.
    pub matches: Vec<Simulation>,
    /// It was stopped early, and this is what it had found.
    pub interrupted: bool,
}

/// How one player did in a round robin.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Rating {
    /// Its name.
    pub player: String,
    /// Its place in the list of players, from 0.
    pub index: usize,
    /// In Elo points from the mean of these players.
    pub rating: Interval,
    /// The games that it played.
    pub games: u64,
    /// One for a win, and a half for a game that nobody won.
    pub points: f64,
    /// The games in which it gave no legal move.
    pub forfeited: u64,
}

/// From [`solve`](super::solve).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// The value is proved. If not, there is no `winner` and no `margin`.
    pub exact: bool,
    /// Who wins with best play, if anyone does.
    pub winner: Option<Player>,
    /// South's final score less North's, unless only the winner was asked for.
    pub margin: Option<i32>,
    /// The solution after each legal move, if that was asked for.
    #[serde(default)]
    pub moves: Vec<MoveSolution>,
    /// Best moves for both sides.
    pub line: Vec<String>,
}

/// From [`diff`](super::diff).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// `None` if the games were neither found to differ nor proved the same.
    pub differ: Option<bool>,
    /// The play after which they differ.
    pub moves: Vec<String>,
    /// It was stopped early, and this is what it had found.
    pub interrupted: bool,
}

/// From [`balance`](super::balance).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Balance {
    /// Whether the game is fair.
    pub seats: Seats,
    /// The games in which a program or a function gave no legal move.
    #[serde(default)]
    pub forfeits: Vec<Forfeits>,
    /// Whether thinking pays.
    pub skill: Skill,
    /// It was stopped early, and this is what it had found.
    pub interrupted: bool,
}

/// How the seats fare.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Seats {
    /// In random play.
    pub random: Trial,
    /// Between good players.
    pub good: Trial,
}

/// Games in which the same player has every seat.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// The games that were played.
    pub games: u64,
    /// The share of the points that went to the seat that moves first.
    pub share: Interval,
    /// The seat that is surely ahead, if one is.
    pub favours: Option<Player>,
}

/// How players of several strengths fare.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Skill {
    /// The steps of a ladder of players at which the stronger is surely ahead.
    pub steps: usize,
    /// The rules of thumb that hold their own against the good player.
    pub dominant_habits: Vec<String>,
}

/// From [`test`](super::test).
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Tests {
    /// The examples, and the sections of snapshots, that passed.
    pub passed: usize,
    /// Those that failed, and the files that could not be tested.
    pub failed: usize,
}

/// What best play makes of one move. The fields are as in a [`Solution`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct MoveSolution {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// Its value is proved.
    pub exact: bool,
    /// Who wins after it. That may be proved although the value is not.
    pub winner: Option<Player>,
    /// South's final score less North's.
    pub margin: Option<i32>,
}

/// The games that one player forfeited for one cause.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Forfeits {
    /// Its name.
    pub player: String,
    /// How many there were.
    pub games: u64,
    /// What happened in the first of them, fit to follow "because".
    pub reason: String,
}
