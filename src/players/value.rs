//! What a move is worth, and how sure that is.

use std::fmt;

use serde::Serialize;

use crate::engine::Rules;

/// Searches score a win as this plus the final lead, so that any win outweighs any lead.
pub(super) const WIN: i32 = 1 << 20;
/// The greatest lead that searches tell apart.
pub(super) const LEAD: i32 = WIN / 4;

/// What a search made of one move.
#[derive(Clone, Copy, Default)]
pub(super) struct Worth {
    pub value: i32,
    /// Every line that mattered was followed to the end of the game.
    pub complete: bool,
}

/// Whether a value is a forced win or loss.
pub(super) fn is_decisive(value: i32) -> bool {
    value.abs() > LEAD
}

/// A move's worth to the player who makes it. It displays as `wins by 4 (exact)` or `+2 (estimated)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Value {
    #[serde(rename = "move")]
    pub name: String,
    /// The `result` is proved.
    pub exact: bool,
    /// What best play leads to, if that is proved.
    pub result: Option<Prospect>,
    /// How far ahead the player will be: at the end if `exact`, and otherwise as far as the search
    /// saw. `None` where the result is proved but its size is not.
    pub lead: Option<i32>,
    /// Higher is better. It orders the moves of one position, and means nothing more.
    #[serde(skip)]
    pub rank: i32,
}

/// The end of a game for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Prospect {
    /// He wins.
    Win,
    /// Nobody wins.
    Draw,
    /// Another wins, or his solitaire is lost.
    Loss,
}

impl Value {
    pub(super) fn new(name: String, Worth { value, complete }: Worth, rules: &Rules) -> Self {
        // The search supposes all others to be in league. Against two or more, only a win is sure.
        let sure = rules.board.seats <= 2;
        let (result, lead) = match value {
            _ if is_decisive(value) && value > 0 => (Some(Prospect::Win), (complete && sure).then_some(value - WIN)),
            _ if is_decisive(value) && sure => (Some(Prospect::Loss), complete.then_some(value + WIN)),
            _ if is_decisive(value) => (None, Some((value + WIN).min(-1))),
            _ if complete && sure => (Some(Prospect::Draw), Some(0)),
            _ => (None, Some(value)),
        };
        let lead = lead.filter(|_| result.is_none() || rules.board.seats > 1);
        Self { name, exact: result.is_some(), result, lead, rank: value }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&match (self.result, self.lead.unwrap_or(0)) {
            (Some(Prospect::Win), lead @ 1..) => format!("wins by {lead} (exact)"),
            (Some(Prospect::Win), _) => "wins (exact)".into(),
            (Some(Prospect::Loss), lead @ ..0) => format!("loses by {} (exact)", -lead),
            (Some(Prospect::Loss), _) => "loses (exact)".into(),
            (Some(Prospect::Draw), _) => "draws (exact)".into(),
            (None, 0) => "level (estimated)".into(),
            (None, lead) => format!("{lead:+} (estimated)"),
        })
    }
}

#[cfg(feature = "self-test")]
pub mod tests {
    use crate::players::Strategy;
    use crate::{Game, Ruleset};

    fn values(game: &Game, player: &str) -> Vec<String> {
        player.parse::<Strategy>().unwrap().values(game).iter().map(ToString::to_string).collect()
    }

    /// A1 takes B2's five seeds and ends the game at 27-21. A6 banks a seed, and then A1 does the same.
    pub fn an_ending_is_exact() {
        let kalah = Ruleset::load("kalah").unwrap();
        let game = Game::from_position(&kalah, "1,0,0,0,0,1/0,5,0,0,0,0 20,21 south").unwrap();
        assert_eq!(values(&game, "default"), ["wins by 6 (exact)", "wins by 6 (exact)"]);
    }

    /// Only A3 and those after it reach the store, and only A3 moves again, to bank a second seed.
    pub fn an_opening_is_estimated() {
        let game = Game::new(&Ruleset::load("kalah").unwrap()).unwrap();
        let expected = ["level", "level", "+2", "+1", "+1", "+1"].map(|lead| format!("{lead} (estimated)"));
        assert_eq!(values(&game, "depth=1"), expected);
    }

    /// The left pit draws, but only by endless play, which no search of limited depth can prove.
    pub fn a_cycle_is_never_exact() {
        let game = Game::new(&Ruleset::load("minimancala").unwrap()).unwrap();
        let found = values(&game, "default");
        assert!(found[0].ends_with("(estimated)") && found[1] == "loses (exact)", "{found:?}");
    }
}
