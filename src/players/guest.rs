//! Players that are not Sower's own: another program, or a function of the library's user.
//!
//! Sower only asks them for moves. A guest that gives no legal move forfeits the game.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::Stop;
use crate::Game;
use crate::notation::moves;
use crate::text::quoted;

pub trait Guest: Send + Sync {
    /// Says why it cannot play at all, if that can be told before a game.
    fn prepare(&self) -> Result<(), String> {
        Ok(())
    }

    /// Sits down to one game. It may be at several at once. `patience` is the time that it has for each move.
    fn sit(self: Arc<Self>, patience: Duration) -> Box<dyn Sitting>;
}

/// A guest at one game, in which no move is taken back.
pub trait Sitting {
    /// The index of its move. What it gives once `stop` has said yes means nothing.
    fn choose(&mut self, game: &Game, stop: Stop) -> Result<usize, Forfeit>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forfeit {
    pub cause: Cause,
    /// Fit to follow "because".
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Crashed,
    Stalled,
    /// Its answer did not name a move.
    Unreadable,
    IllegalMove,
}

/// The index of the move that a guest has named.
pub fn find(game: &Game, name: &str) -> Result<usize, Forfeit> {
    moves::find(&game.ruleset, &game.state, &game.legal, name)
        .map_err(|why| Forfeit { cause: Cause::IllegalMove, reason: format!("it played {}, but {why}", quoted(name)) })
}
