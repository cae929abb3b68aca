//! A computer player, as users of the library hold one.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::players::guest::{self, Forfeit, Guest, Sitting};
use crate::players::{Prospect, Stop, Strategy, Value};
use crate::random::Random;
use crate::{Error, Game, Move, protocol};

/// A player that chooses moves: one of Sower's own, another program, or a function. It displays as its name.
///
/// Sower's own are parsed from their names on the command line, such as `random`, `hard`, `alphabeta:depth=6` or
/// `expert:time=100ms`. Parsing never starts a program. The default is the one that `sower play` seats.
///
/// ```
/// use sower::{Computer, Game, Ruleset};
///
/// // A1 ends in an empty hole, and captures the five seeds across from it.
/// let mut game = Game::from_position(&Ruleset::load("kalah")?, "1,0,0,1,0,0/0,5,0,0,0,1 20,20 south")?;
/// let best = "greedy".parse::<Computer>()?.choose(&game, 0)?;
/// assert_eq!(best.name(), "A1");
/// game.play(best)?;
/// # Ok::<(), sower::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Computer(pub(crate) Strategy);

/// What a move is worth to the player who makes it. It displays as `wins by 4 (exact)` or `+2 (estimated)`,
/// and serialises as an entry of `values` in the engine's reply to `go`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// How far ahead the player will be: at the end if `exact`, and otherwise as far as the search saw.
    /// `None` where the result is proved but its size is not.
    pub value: Option<i32>,
    /// The result is proved.
    pub exact: bool,
    /// What best play leads to, if that is proved.
    pub result: Option<Prospect>,
    #[serde(skip)]
    words: String,
}

impl Computer {
    /// Another program, which speaks as `--player cmd:COMMAND` does and has `patience` for each move.
    /// It is started when it is first needed, and ended when the last clone of this is dropped.
    ///
    /// ```no_run
    /// let bot = sower::Computer::program("python3 bot.py", std::time::Duration::from_secs(10))?;
    /// assert_eq!(bot.to_string(), "cmd:python3 bot.py");
    /// # Ok::<(), sower::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the command is empty, or has a quotation mark that is not closed.
    pub fn program(command: &str, patience: Duration) -> Result<Self, Error> {
        Ok(Self(protocol::program(command).map_err(Error::Request)?.with_patience(patience)))
    }

    /// A function that is given a game which is not over, and returns an index into its [`Game::moves`].
    /// In a study it is called from several threads, and an index that is too large forfeits the game.
    ///
    /// ```
    /// use sower::{Computer, Game, Ruleset};
    ///
    /// let last = Computer::from_fn("last", |game| game.move_count() - 1);
    /// assert_eq!(last.choose(&Game::new(&Ruleset::load("oware")?)?, 0)?.name(), "A6");
    /// # Ok::<(), sower::Error>(())
    /// ```
    pub fn from_fn(name: &str, choose: impl Fn(&Game) -> usize + Send + Sync + 'static) -> Self {
        Self(Strategy::guest(name.into(), Arc::new(Function(Box::new(choose)))))
    }

    /// The move that it would play. `seed` settles ties, and draws the move if that is by lot.
    ///
    /// # Errors
    /// If the game is over, or a program or a function gives no legal move.
    pub fn choose(&self, game: &Game, seed: u64) -> Result<Move, Error> {
        let first = self.plan(game, (seed, game.played.len()), &|| false)?[0];
        Ok(game.moves().swap_remove(first))
    }

    /// The indexes of that move, and of those that it expects after it. Each ply of a game has random numbers of its own.
    pub(crate) fn plan(&self, game: &Game, (seed, ply): (u64, usize), stop: Stop) -> Result<Vec<usize>, Error> {
        if game.legal.is_empty() {
            return Err(Error::Request("the game is over".into()));
        }
        let forfeit = |forfeit: Forfeit| Error::Forfeit(format!("`{self}` forfeits, because {}", forfeit.reason));
        match self.0.sit().filter(|_| !game.is_chance()) {
            Some(mut sitting) => sitting.choose(game, stop).map(|index| vec![index]).map_err(forfeit),
            None => Ok(self.0.plan(game, &mut Random::new(seed, ply as u64), stop)),
        }
    }

    /// The worth of each of [`Game::moves`], in that order. A plain alpha-beta search finds them within this
    /// player's limits, so it may favour another move than [`Computer::choose`] gives. A lot has no values.
    /// A program or a function is not asked; the default player answers for it.
    ///
    /// ```
    /// use sower::{Computer, Game, Ruleset};
    ///
    /// let game = Game::from_position(&Ruleset::load("kalah")?, "1,0,0,0,0,1/0,5,0,0,0,0 20,21 south")?;
    /// assert_eq!(Computer::default().values(&game)[0].to_string(), "wins by 6 (exact)");
    /// # Ok::<(), sower::Error>(())
    /// ```
    pub fn values(&self, game: &Game) -> Vec<MoveValue> {
        self.values_until(game, &|| false)
    }

    pub(crate) fn values_until(&self, game: &Game, stop: Stop) -> Vec<MoveValue> {
        let judge = if self.0.is_guest() { &Strategy::default() } else { &self.0 };
        let values = if game.is_chance() { Vec::new() } else { judge.values_until(game, stop) };
        let value = |it: Value| MoveValue {
            words: it.to_string(),
            name: it.name,
            value: it.lead,
            exact: it.exact,
            result: it.result,
        };
        values.into_iter().map(value).collect()
    }
}

impl FromStr for Computer {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse().map(Self).map_err(Error::Request)
    }
}

impl fmt::Display for Computer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl fmt::Display for MoveValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.words)
    }
}

struct Function(Box<dyn Fn(&Game) -> usize + Send + Sync>);

impl Guest for Function {
    fn sit(self: Arc<Self>, _: Duration) -> Box<dyn Sitting> {
        Box::new(self)
    }
}

impl Sitting for Arc<Function> {
    fn choose(&mut self, game: &Game, _: Stop) -> Result<usize, Forfeit> {
        let (index, last) = ((self.0)(game), game.legal.len() - 1);
        let reason = || format!("it chose move {index}, but the moves are 0 to {last}");
        if index <= last { Ok(index) } else { Err(Forfeit { cause: guest::Cause::IllegalMove, reason: reason() }) }
    }
}
