//! Learns to judge the positions of a game for two, from play against itself.
//!
//! Each move of that play is the one that leads to the best guess, and each guess is corrected towards those that
//! followed it (temporal-difference learning). The seed is fixed, so the same rules always teach the same.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::budget::Stop;
use super::measure::Measure;
use super::network::Network;
use crate::analysis;
use crate::engine::{History, Interpreter, Move, Rules, Seat, Silent, State, Verdict};
use crate::random::Random;

/// A game of self-play stops after this many moves, and a move after this many laps.
const LONGEST_GAME: usize = 400;
pub(super) const LONGEST_MOVE: u64 = 500;
/// The most moves of one position that are weighed.
const WIDEST: usize = 24;
/// Half the games begin from one of so many earlier positions, so that a long, quiet opening does not take all the time.
const RESTARTS: usize = 256;
/// One move in so many is random.
const EXPLORATION: usize = 30;
/// How far a guess is corrected at first. It falls to nearly nothing by the end.
const FIRST_RATE: f32 = 0.25;
/// The share of a correction that comes from the rest of the game, and not from the next position.
const HINDSIGHT: f32 = 0.8;
/// A gain counts for this much of itself a move earlier, so that play which goes round in circles is worth nothing.
const DISCOUNT: f32 = 0.998;
/// How many rulesets' evaluations are kept in memory.
const CACHED_RULESETS: usize = 8;

/// What has been learnt of one ruleset.
pub(super) struct Evaluation {
    measure: Measure,
    network: Network,
    /// The seeds that the network's 1 stands for.
    scale: f32,
    /// What a win is worth besides its lead, in seeds.
    prize: f32,
    /// By how many seeds a guess is usually corrected one move later.
    pub usual_error: f32,
}

impl Evaluation {
    /// The evaluation after about this many moves of self-play, unless it is told to stop.
    pub fn of(rules: &Rules, effort: u64, stop: Stop) -> Option<Arc<Self>> {
        type Slot = Arc<Mutex<Option<Arc<Evaluation>>>>;
        static LEARNT: Mutex<Vec<((u64, u64), Slot)>> = Mutex::new(Vec::new());
        let key = (rules.digest(), effort);
        let slot = {
            let mut learnt = LEARNT.lock().unwrap_or_else(PoisonError::into_inner);
            let known = learnt.iter().position(|known| known.0 == key).map(|at| learnt.remove(at).1);
            let slot = known.unwrap_or_default();
            learnt.insert(0, (key, slot.clone()));
            learnt.truncate(CACHED_RULESETS);
            slot
        };
        // Other threads wait here for the first to finish.
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.is_none() && !stop() {
            *slot = Trainer::new(rules).study(effort, stop).map(Arc::new);
        }
        slot.clone()
    }

    /// The seeds by which a seat may expect to be ahead. The machine has listed the position's moves.
    #[inline]
    pub fn judge(&self, machine: &mut Interpreter, position: &State, seat: Seat, round: u32) -> f32 {
        let lead = self.measure.lead_since(machine, position, seat, round) as f32;
        if position.round != round || machine.legal().is_empty() {
            return lead;
        }
        let gain = self.scale * self.network.guess(machine.rules, position, machine.legal().len());
        if position.player() == seat { lead + gain } else { lead - gain }
    }
}

/// A position of self-play. Values are leads for the player who acts, in seeds.
struct Lesson {
    inputs: Range<usize>,
    player: Seat,
    lead: f32,
    /// What the best move seemed to be worth.
    best: f32,
    /// That move was the one played.
    is_followed: bool,
}

struct Trainer<'r> {
    machine: Interpreter<'r>,
    evaluation: Evaluation,
    start: State,
    /// Positions in which the lead had just changed.
    restarts: Vec<State>,
    history: History,
    random: Random,
    lessons: Vec<Lesson>,
    inputs: Vec<usize>,
    moves_tried: u64,
}

impl<'r> Trainer<'r> {
    fn new(rules: &'r Rules) -> Self {
        let (mut machine, mut history, mut random) = (Interpreter::new(rules), History::default(), Random::new(0, 0));
        machine.lap_limit = LONGEST_MOVE;
        let start = machine.start(&mut history, &mut Silent);
        let (measure, seeds) = (Measure::fit(machine.clone(), &start, &history), rules.total_seeds().max(8) as f32);
        let prize = match measure.is_score() {
            _ if analysis::stores_only_count(rules) => 0.0,
            true => seeds * 0.05,
            false => seeds * 0.5,
        };
        let scale = seeds * 0.15 + prize;
        let evaluation =
            Evaluation { measure, network: Network::new(rules, &mut random), scale, prize, usual_error: 1.0 };
        Self {
            machine,
            evaluation,
            restarts: vec![start.clone(); RESTARTS],
            start,
            history,
            random,
            lessons: Vec::new(),
            inputs: Vec::new(),
            moves_tried: 0,
        }
    }

    fn study(mut self, effort: u64, stop: Stop) -> Option<Evaluation> {
        let (rules, breadth) = (self.machine.rules, self.evaluation.network.breadth() as u64);
        let guards = rules
            .actions
            .iter()
            .flat_map(|action| action.guards.iter().chain(action.headings.iter().map(|it| &it.guard)));
        // The clock would be a truer measure, but not a repeatable one.
        let is_slow = guards.chain(&rules.restrictions).any(|guard| guard.looks_ahead) || rules.is_beyond_proofs();
        let pile = rules.total_seeds() as u64 / rules.board.holes() as u64;
        let (cost_of_move, mut spent) = ((4 + breadth / 4 + pile / 8) * if is_slow { 2 } else { 1 }, 0);
        for game in 1.. {
            let left = 1.0 - spent as f32 / effort as f32;
            if left <= 0.0 {
                break;
            } else if stop() {
                return None;
            }
            self.play();
            self.review(FIRST_RATE / breadth as f32 * (left + 0.02));
            self.moves_tried += self.machine.take_proof_steps() / 4;
            spent = game + (self.moves_tried * cost_of_move + 2 * self.machine.tally.laps) / 8;
        }
        Some(self.evaluation)
    }

    /// Plays one game, and notes its positions.
    fn play(&mut self) {
        let (rules, length) = (self.machine.rules, self.history.len());
        let is_fresh = self.random.below(2) == 0;
        let mut position = if is_fresh { &self.start } else { &self.restarts[self.random.below(RESTARTS)] }.clone();
        let (mut after, mut moves) = (position.clone(), Vec::<Move>::new());
        let (opening, slot, mut changes) =
            (self.random.below(if is_fresh { 10 } else { 4 }), self.random.below(RESTARTS), 0);
        // In some games a player moves at random until the lead first changes, as one who sees no gain would.
        let drifts = [0, 1].map(|_| is_fresh && self.random.below(2) == 0);
        self.lessons.clear();
        self.inputs.clear();
        self.machine.list(&position);
        while !self.machine.legal().is_empty() && self.lessons.len() < LONGEST_GAME {
            let (player, first) = (position.player(), self.inputs.len());
            moves.clear();
            moves.extend_from_slice(self.machine.legal());
            self.evaluation
                .network
                .inputs(rules, &position, moves.len(), &mut self.inputs, |all, _, input| all.push(input));
            let by_lot = position.is_chance(rules);
            while moves.len() > if by_lot { 1 } else { WIDEST } {
                moves.swap_remove(self.random.below(moves.len()));
            }
            let lead = self.evaluation.measure.lead_since(&mut self.machine, &position, player, position.round) as f32;
            if is_fresh && self.lessons.last().is_some_and(|last| last.lead.abs() != lead.abs()) {
                changes += 1;
                if self.random.below(changes) == 0 {
                    self.restarts[slot].clone_from(&position);
                }
            }
            let (mut best, mut choice, length) = (f32::MIN, moves[0], self.history.len());
            for &chosen in &moves {
                after.clone_from(&position);
                self.machine.play(&mut after, chosen, &mut self.history);
                self.history.truncate(length);
                let worth = self.worth(&after, player, position.round);
                (best, choice) = if worth > best { (worth, chosen) } else { (best, choice) };
            }
            let explores = self.lessons.len() < opening
                || (changes == 0 && drifts[player.index() % 2])
                || self.random.below(EXPLORATION) == 0;
            let (chosen, round) = (if explores { self.random.pick(&moves) } else { choice }, position.round);
            self.machine.play(&mut position, chosen, &mut self.history);
            let is_followed = chosen == choice && position.round == round;
            self.lessons.push(Lesson { inputs: first..self.inputs.len(), player, lead, best, is_followed });
            self.moves_tried += moves.len() as u64 + 2;
        }
        self.history.truncate(length);
    }

    /// The worth to a player of the position after his move.
    #[inline]
    fn worth(&mut self, after: &State, player: Seat, round: u32) -> f32 {
        let guess = self.evaluation.judge(&mut self.machine, after, player, round);
        match after.outcome().map(|outcome| outcome.verdict) {
            Some(Verdict::Win(winner)) if winner == player => guess.max(0.0) + self.evaluation.prize,
            Some(Verdict::Win(_)) => guess.min(0.0) - self.evaluation.prize,
            Some(Verdict::Undecided) | None => guess,
            Some(_) => 0.0,
        }
    }

    /// Corrects the guess for each position of the game, from the last to the first.
    fn review(&mut self, rate: f32) {
        let Evaluation { network, scale, usual_error, .. } = &mut self.evaluation;
        let mut later: Option<(Seat, f32)> = None;
        for lesson in self.lessons.iter().rev() {
            let outcome = later
                .filter(|_| lesson.is_followed)
                .map(|(player, value)| if player == lesson.player { value } else { -value });
            let target = outcome.map_or(lesson.best, |outcome| lesson.best + HINDSIGHT * (outcome - lesson.best));
            let gain = DISCOUNT * (target - lesson.lead);
            network.correct(&self.inputs[lesson.inputs.clone()], gain / *scale, rate);
            *usual_error += 0.001 * ((target - lesson.best).abs() - *usual_error);
            later = Some((lesson.player, lesson.lead + gain));
        }
    }
}
