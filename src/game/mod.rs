//! A game in progress, with checked moves and undo.

mod buffers;
mod outcome;

use std::fmt;

use serde::Serialize;

use crate::engine::{self, History, Interpreter, Observer, Rules, Silent, State};
use crate::notation::{moves, position};
use crate::{Error, Player, Ruleset};
use buffers::Buffers;
pub use outcome::{Outcome, OutcomeKind};

/// One game under one ruleset. `Display` draws its board.
///
/// A search can play moves by their index and take them back. That allocates nothing once the game has been as deep before.
///
/// ```
/// use std::collections::HashSet;
/// use sower::{Game, Key, Ruleset};
///
/// fn visit(game: &mut Game, depth: u32, seen: &mut HashSet<Key>) -> Result<(), sower::Error> {
///     seen.insert(game.key());
///     for index in (0..game.move_count()).filter(|_| depth > 0) {
///         game.play_index(index)?;
///         visit(game, depth - 1, seen)?;
///         game.undo();
///     }
///     Ok(())
/// }
///
/// let mut seen = HashSet::new();
/// visit(&mut Game::new(&Ruleset::load("oware")?)?, 2, &mut seen)?;
/// assert_eq!(seen.len(), 1 + 6 + 36);
/// # Ok::<(), sower::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) ruleset: Ruleset,
    pub(crate) state: State,
    pub(crate) history: History,
    pub(crate) legal: Vec<engine::Move>,
    /// The moves so far.
    pub(crate) played: Vec<Played>,
    /// The work that its moves have taken, since a search last counted it.
    pub(crate) work: i64,
    pub(crate) buffers: Buffers,
}

#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub name: String,
    pub before: State,
    history: usize,
}

/// Stands for a position in a table or a set: see [`Game::key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub(crate) u128);

/// A legal move. Its name is what [`Game::play`] takes: `A3`, `A3:cw`, `store:7`, `pass`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Move {
    #[serde(rename = "move")]
    name: String,
    from: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    chance: bool,
}

impl Move {
    /// The move as it is written.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hole that it lifts, marks or takes, or `store` if its seeds come from there.
    pub fn from(&self) -> Option<&str> {
        self.from.as_deref()
    }
}

impl AsRef<str> for Move {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

impl Game {
    /// A game at its start.
    ///
    /// # Errors
    /// If the ruleset is a fragment.
    pub fn new(ruleset: &Ruleset) -> Result<Self, Error> {
        let (mut interpreter, mut history) = (ruleset.interpreter()?, History::default());
        let state = interpreter.start(&mut history, &mut Silent);
        Ok(Self::at(ruleset, state, history, interpreter.legal()))
    }

    /// A game at a position, as [`Game::position`] writes it. Earlier positions are not known to it.
    ///
    /// # Errors
    /// If the ruleset is a fragment, or the text is not one of its positions.
    pub fn from_position(ruleset: &Ruleset, position: &str) -> Result<Self, Error> {
        Self::from_setup(ruleset, position::parse(ruleset.rules()?, position).map_err(Error::Position)?)
    }

    pub(crate) fn from_setup(ruleset: &Ruleset, setup: position::Setup) -> Result<Self, Error> {
        let (mut interpreter, mut history) = (ruleset.interpreter()?, History::default());
        let state = setup.finish(&mut interpreter, &mut history).map_err(Error::Position)?;
        Ok(Self::at(ruleset, state, history, interpreter.legal()))
    }

    pub(crate) fn at(ruleset: &Ruleset, state: State, history: History, legal: &[engine::Move]) -> Self {
        let (ruleset, legal) = (ruleset.clone(), legal.to_vec());
        Self { ruleset, state, history, legal, played: Vec::new(), work: 0, buffers: Buffers::default() }
    }

    /// The legal moves. A finished game has none.
    pub fn moves(&self) -> Vec<Move> {
        let names = moves::names(self.rules(), &self.legal).into_iter();
        names
            .zip(&self.legal)
            .map(|(name, &legal)| Move { name, from: moves::source(self.rules(), legal), chance: self.is_chance() })
            .collect()
    }

    /// Plays a move, given as a [`Move`] or by its name.
    ///
    /// # Errors
    /// If the move is not legal. The error says why, and the game is unchanged.
    pub fn play(&mut self, name: impl AsRef<str>) -> Result<(), Error> {
        self.play_observed(name.as_ref(), &mut Silent)
    }

    pub(crate) fn play_observed(&mut self, name: &str, observer: &mut impl Observer) -> Result<(), Error> {
        let index = moves::find(&self.ruleset, &self.state, &self.legal, name).map_err(Error::IllegalMove)?;
        self.play_nth(index, observer);
        Ok(())
    }

    /// How many moves are legal. It is 0 once the game is over.
    pub fn move_count(&self) -> usize {
        self.legal.len()
    }

    /// Plays the move that has this index in [`Game::moves`].
    ///
    /// # Errors
    /// If the index is not below [`Game::move_count`]. The game is then unchanged.
    pub fn play_index(&mut self, index: usize) -> Result<(), Error> {
        match self.legal.len() {
            0 => return Err(Error::IllegalMove("the game is over".into())),
            count if index < count => self.play_nth(index, &mut Silent),
            count => {
                return Err(Error::IllegalMove(format!("there is no move {index}; the moves are 0 to {}", count - 1)));
            }
        }
        Ok(())
    }

    /// As [`Game::play_index`], for an index that is known to be good.
    pub(crate) fn play_nth(&mut self, index: usize, observer: &mut impl Observer) {
        let Self { ruleset, state, history, legal, played, work, buffers } = self;
        let blank = || Played { name: String::new(), before: state.clone(), history: 0 };
        let mut latest = buffers.spare.pop().unwrap_or_else(blank);
        latest.name.clear();
        moves::write_name(&ruleset.compiled.rules, legal, legal[index], &mut latest.name);
        latest.before.clone_from(state);
        latest.history = history.len();
        played.push(latest);
        buffers.with_interpreter(ruleset, |interpreter| {
            interpreter.play_unchecked(state, legal[index], history, observer);
            *work = work.saturating_add(interpreter.work_done());
            interpreter.legal().clone_into(legal);
        });
    }

    /// Takes back the latest move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.played.len().checked_sub(1).map(|length| self.back_to(length)).is_some()
    }

    /// Takes back every move.
    pub fn reset(&mut self) {
        self.back_to(0);
    }

    fn back_to(&mut self, length: usize) {
        let Self { ruleset, state, history, legal, played, buffers, .. } = self;
        let Some(earliest) = played.get(length) else { return };
        state.clone_from(&earliest.before);
        history.truncate(earliest.history);
        buffers.spare.extend(played.drain(length..));
        buffers.with_interpreter(ruleset, |interpreter| interpreter.list(state).clone_into(legal));
    }

    /// The names of the moves so far.
    pub fn played(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator {
        self.played.iter().map(|played| played.name.as_str())
    }

    /// A hash of the position, so wide (128 bits) that two positions of one ruleset do not meet by accident.
    ///
    /// It takes in the seeds, marks, counters, round and turn, but not the way by which the position was reached.
    /// So where the rules count repetitions, two games with one key may go on differently.
    /// It may change between releases. To store a position, use [`Game::position`].
    pub fn key(&self) -> Key {
        Key(self.state.key())
    }

    /// The rules that it is played under.
    pub fn ruleset(&self) -> &Ruleset {
        &self.ruleset
    }

    /// Who acts next.
    pub fn player(&self) -> Player {
        Player::at(self.state.player())
    }

    /// Whether the next move is to be drawn by lot.
    pub fn is_chance(&self) -> bool {
        self.state.is_chance(self.rules())
    }

    /// The round, from 1.
    pub fn round(&self) -> u32 {
        self.state.round
    }

    /// The seeds in the rows: row A first, each from South's left.
    pub fn rows(&self) -> Vec<Vec<u32>> {
        self.state.rows(self.rules()).map(unsigned).collect()
    }

    /// The seeds in one hole. Row A is 0, and so is the column at South's left. `None` if there is no such hole.
    pub fn seeds(&self, row: usize, column: usize) -> Option<u32> {
        self.state.rows(self.rules()).nth(row)?.get(column).map(|&seeds| seeds as u32)
    }

    /// A player's score as it stands, which in most games is the seeds in his store. `None` if he has no seat here.
    pub fn score(&self, player: Player) -> Option<i32> {
        let (rules, seat) = (self.rules(), self.rules().board.all_seats().nth(player.index())?);
        Some(match rules.scores_own_store() && rules.partners.is_empty() {
            true => self.state.seeds(rules.board.store(seat)),
            false => self.interpreter().score(&self.state, seat),
        })
    }

    /// The seeds in the extra holes X1, X2 and so on.
    pub fn extra(&self) -> Vec<u32> {
        unsigned(self.state.extra_holes(self.rules()))
    }

    /// The seeds in each player's store or reserve.
    pub fn stores(&self) -> Vec<u32> {
        unsigned(self.state.stores(self.rules()))
    }

    /// The seeds in hand, while a move waits for a choice.
    pub fn hand(&self) -> u32 {
        self.state.cursor.hand as u32
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::of(self.rules(), &self.state)
    }

    /// The position as one line of text, which [`Game::from_position`] restores exactly.
    pub fn position(&self) -> String {
        position::write(self.rules(), &self.state)
    }

    /// The position before its first move.
    pub(crate) fn first_state(&self) -> &State {
        self.played.first().map_or(&self.state, |played| &played.before)
    }

    /// The same as text.
    pub(crate) fn first_position(&self) -> String {
        position::write(self.rules(), self.first_state())
    }

    /// Whether a position is the one at which a new game under these rules begins.
    pub(crate) fn is_usual_start(&self, state: &State) -> bool {
        Self::new(&self.ruleset).is_ok_and(|usual| usual.state == *state)
    }

    /// A copy that plays on alike, but has no moves to take back. It is quick to make however long the game is.
    pub(crate) fn without_past(&self) -> Self {
        Self::at(&self.ruleset, self.state.clone(), self.history.clone(), &self.legal)
    }

    /// An interpreter with the ruleset's limits.
    pub(crate) fn interpreter(&self) -> Interpreter<'_> {
        let mut interpreter = Interpreter::new(self.rules());
        interpreter.work_limit = self.ruleset.work_limit;
        interpreter
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.ruleset.compiled.rules
    }
}

fn unsigned(seeds: &[i32]) -> Vec<u32> {
    seeds.iter().map(|&seeds| seeds as u32).collect()
}
