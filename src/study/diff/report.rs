//! A comparison with all that is needed to show it.

use serde::Serialize;

use super::causes::{self, Cause, Part};
use super::statements::{self, Statement};
use super::view::View;
use super::walker::Walker;
use super::{Comparison, Limits};
use crate::{Game, Move, Outcome};

#[derive(Debug, Serialize)]
pub struct DiffReport {
    pub differ: Option<bool>,
    #[serde(flatten)]
    pub comparison: Comparison,
    pub limits: Limits,
    pub sides: [Side; 2],
    /// The first game before the move that parts them.
    #[serde(skip)]
    pub before: Option<Game>,
}

/// One of the two games.
#[derive(Debug, Serialize)]
pub struct Side {
    pub game: String,
    /// Those that the other lacks.
    pub statements: Vec<Statement>,
    /// The same as they are printed, with a whole block on one line.
    #[serde(skip)]
    pub blocks: Vec<Statement>,
    /// Where the play leaves this game, if they differ.
    pub after: Option<After>,
}

#[derive(Debug, Serialize)]
pub struct After {
    pub position: String,
    pub moves: Vec<Move>,
    pub result: Option<Outcome>,
    pub causes: Vec<Cause>,
    #[serde(skip)]
    pub view: View,
}

impl DiffReport {
    /// Each game comes with what to call it, and stands where the search began.
    pub fn new(games: [(&str, &Game); 2], comparison: Comparison, limits: Limits) -> Self {
        let [one, other] = games.map(|(_, game)| &game.ruleset);
        let ([first, second], [first_blocks, second_blocks]) =
            (statements::differing(one, other), statements::differing_blocks(one, other));
        let side = |(name, game): (&str, &Game), statements, blocks| Side {
            game: name.to_owned(),
            statements,
            blocks,
            after: (comparison.differ() == Some(true)).then(|| After::of(game, &comparison)),
        };
        let sides = [side(games[0], first, first_blocks), side(games[1], second, second_blocks)];
        let before = comparison.moves.split_last().map(|(_, earlier)| {
            let mut walker = Walker::new(games[0].1);
            walker.follow(earlier);
            walker.game(games[0].1)
        });
        Self { differ: comparison.differ(), comparison, limits, sides, before }
    }
}

impl After {
    fn of(start: &Game, comparison: &Comparison) -> Self {
        let mut walker = Walker::new(start);
        walker.follow(&comparison.moves);
        let game = walker.game(start);
        let mut causes = causes::find(&start.ruleset, &mut walker, &comparison.aspects);
        // The settings that matter are among the statements that differ.
        causes.retain(|cause| cause.part != Part::Governs);
        Self { position: game.position(), moves: game.moves(), result: game.outcome(), causes, view: walker.view() }
    }
}
