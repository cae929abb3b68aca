//! Three ways of writing a move on four rows. Each gives a hole, a side, and what came of the move.

use super::notations::Meaning;
use crate::engine::{Board, Direction, Lift, Seat};
use crate::notation::place_name;
use crate::{Game, Player};

pub struct BaoMove {
    /// The row as it is written, and whether that is one of South's.
    row: Option<(char, bool)>,
    is_front: bool,
    /// From the owner's left.
    pit: usize,
    /// As the mover sees it.
    rightwards: Option<bool>,
    is_arrow: bool,
    /// One for a move that captures nothing, and two if it also blocks a hole.
    stars: usize,
    /// The mover sows on from the house rather than stopping in it.
    plays_on: bool,
}

impl BaoMove {
    /// `A5R*`, `7L`, `a8>`: the side is a letter, and `>` plays on.
    pub fn lettered(word: &str) -> Option<Self> {
        Self::read(word, '>', ["Ll", "Rr"])
    }

    /// `A5>*`, `a8<+`, as KIBA writes them: the side is an arrow, and `+` plays on.
    pub fn arrowed(word: &str) -> Option<Self> {
        Self::read(word.trim_end_matches('#'), '+', ["<", ">"])
    }

    /// `f2<*`, as AbstractPlay writes it: a square as on a chessboard, then as [`BaoMove::arrowed`].
    pub fn square(word: &str, board: &Board) -> Option<Self> {
        let &[file @ b'a'..=b'z', rank @ b'1'..=b'4', b'<' | b'>', ..] = word.as_bytes() else { return None };
        let (column, is_south) = (usize::from(file - b'a'), rank <= b'2');
        let pit = if is_south { column + 1 } else { board.columns.saturating_sub(column) };
        let (row, is_front) = (Some((rank.into(), is_south)), matches!(rank, b'2' | b'3'));
        Some(Self { row, is_front, pit, ..Self::arrowed(&word[1..])? })
    }

    fn read(word: &str, plays_on: char, [left, right]: [&str; 2]) -> Option<Self> {
        let body = word.trim_end_matches(['*', plays_on]);
        let (stars, signs) = (word.matches('*').count(), word.matches(plays_on).count());
        let row = body.chars().next().filter(|row| "ABab".contains(*row));
        let side = body.chars().last().filter(|side| left.contains(*side) || right.contains(*side));
        let digits = body.get(usize::from(row.is_some())..body.len() - usize::from(side.is_some()))?;
        let pit = Some(digits).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()?;
        (stars <= 2 && signs <= 1).then_some(Self {
            row: row.map(|row| (row, row.is_ascii_uppercase())),
            is_front: !matches!(row, Some('B' | 'b')),
            pit,
            rightwards: side.map(|side| right.contains(side)),
            is_arrow: right == ">",
            stars,
            plays_on: signs == 1,
        })
    }

    pub fn meaning(&self, game: &Game) -> Result<Meaning, String> {
        let (rules, mover) = (game.rules(), game.state.player());
        let (board, is_south) = (&rules.board, mover == Seat::SOUTH);
        if let Some((row, _)) = self.row.filter(|&(_, is_souths)| is_souths != is_south) {
            let (owner, mover) = (Player::at(board.after(mover)), Player::at(mover));
            return Err(format!("row `{row}` is {owner}'s, and it is {mover}'s turn"));
        }
        if !(1..=board.columns).contains(&self.pit) {
            return Err(format!("the pits of a row are 1 to {}", board.columns));
        }
        let depth = usize::from(self.is_front);
        let hole = |row: usize, pit: usize| match is_south {
            true => board.hole(row, pit - 1),
            false => board.hole(3 - row, board.columns - pit),
        };
        let (place, mut name) = (hole(depth, self.pit), place_name(board, hole(depth, self.pit)));
        let enters = |action: u16| matches!(rules.actions[usize::from(action)].lift, Lift::Enter(_));
        let from_hand = game.legal.iter().filter(|legal| legal.place == place && enters(legal.action)).count();
        let captures_from_hand = from_hand > 0 && self.is_front && game.state.seeds(hole(2, self.pit)) > 0;
        // Where the captured seeds can enter at one end only, an arrow is also used for the way that they go.
        let is_forced = self.is_arrow && captures_from_hand && from_hand == 1;
        if let Some(rightwards) = self.rightwards.filter(|_| !is_forced) {
            // For a capture from hand the side is the end that the seeds enter at, not their way.
            let rightwards = rightwards != captures_from_hand;
            let steps = rules.tracks[0].steps(mover, Direction::Anticlockwise);
            name += if (steps[hole(depth, 1).index()] == hole(depth, 2)) == rightwards { ":ccw" } else { ":cw" };
        }
        let (captured, marks) = ((self.stars > 0).then_some(0), self.stars == 2);
        Ok(Meaning { name, captured, marks, plays_on: Some(self.plays_on), ..Meaning::default() })
    }
}
