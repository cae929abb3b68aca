//! Computer players and the solver. They know a game only through its compiled rules.

mod alphabeta;
mod budget;
pub mod guest;
mod habit;
mod learning;
mod mcts;
mod measure;
mod network;
pub mod solve;
mod strategy;
pub mod value;

use std::sync::Arc;

use alphabeta::AlphaBeta;
use budget::Budget;
pub use budget::Stop;
use learning::Evaluation;
use mcts::Mcts;
pub use measure::Measure;
use strategy::Method;
pub use strategy::{PATIENCE, Strategy, parse_duration};
pub use value::{Prospect, Value};

use crate::Game;
use crate::engine::{History, Interpreter, Move, State};
use crate::random::Random;

/// The moves of one position, kept while the machine goes on to others.
type Moves = smallvec::SmallVec<[Move; 16]>;

impl Strategy {
    /// The index in [`Game::moves`] of the move to play, unless the game is over. A lot is drawn.
    pub fn choose(&self, game: &Game, random: &mut Random) -> Option<usize> {
        self.plan(game, random, &|| false).first().copied()
    }

    /// The same, followed by the moves that it expects after that one. Only alpha-beta expects any.
    pub fn plan(&self, game: &Game, random: &mut Random, stop: Stop) -> Vec<usize> {
        match game.legal.len() {
            0 => Vec::new(),
            count if count == 1 || self.is_random() || game.is_chance() => vec![random.below(count)],
            _ => {
                let (machine, history) = (game.interpreter(), &mut game.history.clone());
                let learns = self.training_moves(game.ruleset.players()).is_some();
                let measure = if learns {
                    Measure::score(game.rules())
                } else {
                    Measure::fit(machine.clone(), &game.state, history)
                };
                let mut thinker = Thinker::new(machine, measure);
                let first = thinker.choose(self, &game.state, history, random, stop);
                thinker.alphabeta.line(&game.state, first, history)
            }
        }
    }

    /// Learns the game now, if this player would do so before its first move. Returns `false` if it was stopped.
    pub(crate) fn learn(&self, game: &Game, stop: Stop) -> bool {
        let effort = self.training_moves(game.ruleset.players());
        effort.is_none_or(|effort| Evaluation::of(game.rules(), effort, stop).is_some())
    }

    /// What each move of [`Game::moves`] is worth to the player who acts, in that order.
    ///
    /// Only alpha-beta proves anything, so it is used whatever the method, within this player's limits.
    pub fn values(&self, game: &Game) -> Vec<Value> {
        self.values_until(game, &|| false)
    }

    pub fn values_until(&self, game: &Game, stop: Stop) -> Vec<Value> {
        let machine = game.interpreter();
        let mut search = AlphaBeta::new(machine.clone(), Measure::fit(machine, &game.state, &game.history));
        let names = game.moves().into_iter().map(|legal| legal.name().to_owned());
        let worths = search.appraise(&game.state, &mut game.history.clone(), &mut Budget::new(&self.limits, stop));
        names.zip(worths).map(|(name, worth)| Value::new(name, worth, game.rules())).collect()
    }
}

/// The working memory of every kind of player. No choice depends on what it was used for before.
pub struct Thinker<'r> {
    machine: Interpreter<'r>,
    alphabeta: AlphaBeta<'r>,
    mcts: Mcts<'r>,
    /// By the moves of self-play that went into each.
    evaluations: Vec<(u64, Arc<Evaluation>)>,
}

impl<'r> Thinker<'r> {
    pub fn new(machine: Interpreter<'r>, measure: Measure) -> Self {
        let alphabeta = AlphaBeta::new(machine.clone(), measure.clone());
        Self { alphabeta, mcts: Mcts::new(machine.clone(), measure), machine, evaluations: Vec::new() }
    }

    fn evaluation(&mut self, strategy: &Strategy, stop: Stop) -> Option<Arc<Evaluation>> {
        let effort = strategy.training_moves(self.machine.rules.board.seats)?;
        if !self.evaluations.iter().any(|known| known.0 == effort) {
            self.evaluations.push((effort, Evaluation::of(self.machine.rules, effort, stop)?));
        }
        self.evaluations.iter().find(|known| known.0 == effort).map(|known| known.1.clone())
    }

    /// The index of a move in a position that is not over. `history` is left as it was found.
    #[inline(never)]
    pub fn choose(
        &mut self,
        strategy: &Strategy,
        position: &State,
        history: &mut History,
        random: &mut Random,
        stop: Stop,
    ) -> usize {
        self.machine.list(position);
        let count = self.machine.legal().len();
        if count == 1 || position.is_chance(self.machine.rules) {
            return random.below(count);
        }
        self.alphabeta.evaluation = self.evaluation(strategy, stop);
        let budget = &mut Budget::new(&strategy.limits, stop);
        match strategy.method {
            Method::Random => random.below(count),
            Method::Habit(habit) => habit.choose(&self.machine, position, random),
            Method::Mcts => self.mcts.choose(position, history, random, budget),
            // Alpha-beta must suppose that all the others are in league, which suits only two.
            Method::Default if self.machine.rules.board.seats > 2 => {
                self.mcts.choose(position, history, random, budget)
            }
            Method::Greedy | Method::AlphaBeta | Method::Default => {
                self.alphabeta.choose(position, history, random, budget)
            }
        }
    }
}
