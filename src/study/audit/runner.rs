//! Plays many games from one position, and counts the work, so that limits do not depend on a clock.

use crate::Game;
use crate::engine::{History, Interpreter, Move, Observer, Rules, Silent, Stage, State, Verdict};
use crate::random::Random;
use crate::study::Progress;

/// How much work a search may do. A unit is about the listing of one move.
#[derive(Clone, Copy)]
pub struct Budget<'p> {
    pub work: u64,
    pub games: u64,
    pub moves: usize,
    pub seed: u64,
    pub progress: &'p Progress,
}

impl Budget<'_> {
    pub fn divided(self, by: u64) -> Self {
        Self { work: self.work / by.max(1), ..self }
    }

    pub fn allows(&self, work: u64) -> bool {
        work < self.work && !self.progress.is_cancelled()
    }

    /// Whether a game in progress may go on. It may overrun, so that samples hold whole games.
    pub fn tolerates(&self, work: u64) -> bool {
        self.allows(work.saturating_sub(GRACE))
    }
}

/// Work beyond a budget, for the game that is in progress when it runs out.
const GRACE: u64 = 10_000_000;

/// The interpreter's work for one move of a search. Another answer can make moves of many millions of
/// laps, and each would cost seconds at the usual limit.
const MOVE_WORK: i64 = 2_000_000;

/// What is charged for each lap, each choice, and each seed on which a rule acts.
const WORK_PER_CHECKPOINT: u64 = 3;

pub struct Runner<'g> {
    pub start: &'g Game,
    pub interpreter: Interpreter<'g>,
    pub state: State,
    pub history: History,
    /// The moves since the start.
    pub line: Vec<Move>,
    pub work: u64,
    /// The latest move was found to repeat.
    pub endless: bool,
    /// Work is charged only for what happens in the game. What the interpreter does depends on how full its graph is,
    /// and so on which thread had that before.
    work_per_lap: u64,
    work_per_legal_move: u64,
}

impl<'g> Runner<'g> {
    pub fn new(start: &'g Game) -> Self {
        let rules = start.rules();
        let guards = rules.actions.iter().flat_map(|action| &action.guards).chain(&rules.restrictions);
        let mut runner = Self {
            start,
            interpreter: Interpreter::new(rules),
            state: start.state.clone(),
            history: History::default(),
            line: Vec::new(),
            work: 0,
            endless: false,
            // A lap is taken to have as many seeds as the average hole.
            work_per_lap: 2 + rules.total_seeds() as u64 / rules.board.holes() as u64 / 2,
            // Looking ahead is not counted, so it is charged by the move.
            work_per_legal_move: 1 + 4 * guards.filter(|guard| guard.looks_ahead || guard.lists_moves).count() as u64,
        };
        runner.interpreter.work_limit = MOVE_WORK;
        runner.restart();
        runner
    }

    pub fn rules(&self) -> &'g Rules {
        self.interpreter.rules
    }

    pub fn restart(&mut self) {
        self.state.clone_from(&self.start.state);
        self.history.clone_from(&self.start.history);
        self.line.clear();
        self.endless = false;
        self.work += 20;
        self.interpreter.list(&self.state);
    }

    pub fn legal(&self) -> &[Move] {
        self.interpreter.legal()
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.state.outcome().map(|outcome| outcome.verdict)
    }

    pub fn play(&mut self, chosen: Move) {
        self.play_observed(chosen, &mut Silent);
    }

    pub fn play_observed(&mut self, chosen: Move, observer: &mut impl Observer) {
        let tally = &mut self.interpreter.tally;
        (tally.laps, tally.checkpoints, tally.endless) = (0, 0, 0);
        self.interpreter.play_unchecked(&mut self.state, chosen, &mut self.history, observer);
        self.line.push(chosen);
        let tally = &self.interpreter.tally;
        self.endless = tally.endless > 0;
        self.work += self.work_per_lap * tally.laps + WORK_PER_CHECKPOINT * tally.checkpoints;
        self.work += 10 + self.rules().start.len() as u64 / 8 + 8 * self.interpreter.take_proof_steps();
        self.work += self.legal().len() as u64 * self.work_per_legal_move;
        if self.verdict() == Some(Verdict::Undecided) {
            self.work += self.interpreter.work_limit as u64 / 2;
        }
    }

    /// Plays at random until the game ends or is as long as the budget allows, and says whether anyone had a choice.
    pub fn play_out(&mut self, random: &mut Random, budget: &Budget) -> bool {
        let mut had_choice = false;
        while !self.legal().is_empty() && self.line.len() < budget.moves && budget.tolerates(self.work) {
            had_choice |= self.legal().len() > 1;
            self.play(random.pick(self.legal()));
        }
        had_choice
    }

    /// Tells positions apart, but not by the number of the round unless a rule reads it.
    pub fn key(&mut self) -> u128 {
        let round = self.state.round;
        if !self.rules().reads_round {
            self.state.round = 1;
        }
        let key = self.state.key();
        self.state.round = round;
        self.work += 4;
        key
    }

    pub fn is_between_moves(&self) -> bool {
        matches!(self.state.stage, Stage::Move | Stage::Pass)
    }
}

/// Keeps the shorter of two lines.
pub fn keep_shorter(best: &mut Option<Vec<Move>>, line: &[Move]) {
    if best.as_ref().is_none_or(|best| line.len() < best.len()) {
        *best = Some(line.to_vec());
    }
}
