//! How a game ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Player;
use crate::engine::{Interpreter, Rules, State, Verdict};

/// How a game ended. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The kind of ending.
    pub kind: OutcomeKind,
    /// Who won, if anyone did.
    pub winner: Option<Player>,
    /// The winner's partner, who has won too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partner: Option<Player>,
    /// Each player's score.
    pub scores: Vec<i32>,
    /// Why play stopped, fit to follow "because".
    pub reason: String,
}

/// The ways in which a game can end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OutcomeKind {
    /// A player has won.
    Win,
    /// Nobody has won.
    Draw,
    /// A solitaire was not won.
    Loss,
    /// The rules give no result, as for a move that never ends.
    NoResult,
    /// A move neither ended nor repeated within the work limit.
    Undecided,
}

impl Outcome {
    /// The outcome of a finished position.
    pub(crate) fn of(rules: &Rules, state: &State) -> Option<Self> {
        let outcome = state.outcome()?;
        let (kind, winner) = match outcome.verdict {
            Verdict::Win(seat) => (OutcomeKind::Win, Some(Player::at(seat))),
            Verdict::Draw => (OutcomeKind::Draw, None),
            Verdict::Loss => (OutcomeKind::Loss, None),
            Verdict::NoResult => (OutcomeKind::NoResult, None),
            Verdict::Undecided => (OutcomeKind::Undecided, None),
        };
        let mut interpreter = Interpreter::new(rules);
        let scores = rules.board.all_seats().map(|seat| interpreter.score(state, seat)).collect();
        let partner = if let Verdict::Win(seat) = outcome.verdict { rules.partner(seat).map(Player::at) } else { None };
        Some(Self { kind, winner, partner, scores, reason: rules.origin(outcome.cause).reason.clone() })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.winner, self.kind) {
            (Some(winner), _) => match self.partner {
                Some(partner) => write!(formatter, "{winner} and {partner} win")?,
                None => write!(formatter, "{winner} wins")?,
            },
            (_, OutcomeKind::Draw) => formatter.write_str("A draw")?,
            (_, OutcomeKind::Loss) => formatter.write_str("The game is lost")?,
            (_, OutcomeKind::Undecided) => formatter.write_str("Undecided")?,
            _ => formatter.write_str("No result")?,
        }
        if self.scores.iter().any(|&score| score != 0) {
            let scores: Vec<String> = self.scores.iter().map(i32::to_string).collect();
            write!(formatter, " ({})", scores.join("-"))?;
        }
        write!(formatter, ". Play stopped because {}.", self.reason)
    }
}
