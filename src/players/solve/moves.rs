//! Solves the position after each legal move.

use crate::clock::Instant;
use serde::Serialize;

use super::{Aim, Allowance, Obstacle, ShouldStop, Solution, solve};
use crate::engine::Silent;
use crate::{Game, OutcomeKind, Player};

/// What best play makes of a move. The fields are as in a [`super::Solution`].
#[derive(Clone, Debug, Default, Serialize)]
pub struct MoveValue {
    #[serde(rename = "move")]
    pub name: String,
    pub exact: bool,
    pub kind: Option<OutcomeKind>,
    /// It may be proved although the value is not `exact`.
    pub winner: Option<Player>,
    pub margin: Option<i32>,
    /// The move, and the best way for the same player to go on with his turn, as far as that is known.
    pub turn: Vec<String>,
    pub obstacle: Option<Obstacle>,
    pub positions: u64,
}

/// A position's solution, and perhaps that of each of its moves.
#[derive(Serialize)]
pub struct Solved {
    #[serde(flatten)]
    pub solution: Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveValue>>,
}

/// As [`solve`]. If each move is wanted too, half of the time is kept for them.
pub fn solve_with_moves(
    game: &Game,
    aim: Aim,
    allowance: Allowance,
    wants_moves: bool,
    should_stop: ShouldStop,
) -> Result<Solved, String> {
    let (began, time) = (Instant::now(), if wants_moves { allowance.time / 2 } else { allowance.time });
    let solution = solve(game, aim, Allowance { time, ..allowance }, should_stop)?;
    let rest = Allowance { time: allowance.time.saturating_sub(began.elapsed()), ..allowance };
    Ok(Solved { solution, moves: wants_moves.then(|| each_move(game, aim, rest, should_stop)).transpose()? })
}

/// In the order of the legal moves. Each has an equal share of the time that is left when its turn comes.
/// `should_stop` is told the positions of one move at a time.
fn each_move(game: &Game, aim: Aim, allowance: Allowance, should_stop: ShouldStop) -> Result<Vec<MoveValue>, String> {
    let began = Instant::now();
    let value = |(index, legal): (usize, crate::Move)| {
        let name = legal.name().to_owned();
        let share = || allowance.time.saturating_sub(began.elapsed()) / (game.legal.len() - index) as u32;
        if share().is_zero() {
            let (turn, obstacle) = (vec![name.clone()], Some(Obstacle::Time));
            return Ok(MoveValue { name, turn, obstacle, ..MoveValue::default() });
        }
        let mut after = game.clone();
        after.play_nth(index, &mut Silent);
        let solution = solve(&after, aim, Allowance { time: share(), ..allowance }, should_stop)?;
        let Solution { exact, kind, winner, margin, turn, obstacle, positions, proved, .. } = solution;
        let winner = winner.or(proved.and_then(|proved| proved.winner));
        let rest = if after.player() == game.player() { turn } else { Vec::new() };
        Ok(MoveValue {
            turn: [vec![name.clone()], rest].concat(),
            name,
            exact,
            kind,
            winner,
            margin,
            obstacle,
            positions,
        })
    };
    game.moves().into_iter().enumerate().map(value).collect()
}
