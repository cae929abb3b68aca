//! Looks for play that never ends: a position that comes round again, or a move that does.

use std::collections::HashMap;

use super::runner::{Budget, Runner};
use crate::Game;
use crate::engine::{Move, Seat};
use crate::notation::position::Setup;
use crate::random::Random;

/// How often a position must stand before a rule about repetition is taken not to stop it.
pub const VISITS: usize = 12;

/// A line whose last position also stood after `from` of its moves.
#[derive(Clone, Debug)]
pub struct Loop {
    pub line: Vec<Move>,
    pub from: usize,
}

/// What a loop goes round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    Round,
    Match,
}

/// Players who, after some random moves, always answer a position in the same way. Random play can
/// wander for ever without repeating, but such play must end or come round.
pub struct FixedPolicy {
    random: Random,
    random_moves: usize,
    kinds: [usize; 2],
    salt: u128,
}

impl FixedPolicy {
    pub fn new(seed: u64, index: u64) -> Self {
        let mut random = Random::new(seed ^ 0x4841_4249, index);
        let longest = 2 << random.below(9);
        let (random_moves, kinds) = (random.below(longest), [random.below(4), random.below(4)]);
        Self { salt: random.below(1 << 30) as u128, random, random_moves, kinds }
    }

    fn is_steady(&self, runner: &Runner) -> bool {
        runner.line.len() >= self.random_moves
    }

    pub fn choose(&mut self, runner: &mut Runner) -> Move {
        if !self.is_steady(runner) {
            return self.random.pick(runner.legal());
        }
        let kind = self.kinds[runner.state.player().index() % 2];
        let key = if kind == 3 { runner.key() } else { 0 };
        let legal = runner.legal();
        // Seeds that a later kind of move brings back into play would keep the board from settling.
        let plain = &legal[..legal.partition_point(|other| other.action <= legal[0].action).max(1)];
        match kind {
            0 => plain[0],
            1 => plain[plain.len() - 1],
            2 => plain.iter().copied().min_by_key(|chosen| runner.state.seeds(chosen.place)).unwrap_or(plain[0]),
            _ => plain[((key ^ self.salt) % plain.len() as u128) as usize],
        }
    }
}

/// Plays one game by a fixed policy, for `most` moves or until it comes round.
pub fn play_to_loop(
    runner: &mut Runner,
    policy: &mut FixedPolicy,
    span: Span,
    most: usize,
    budget: &Budget,
) -> Option<Loop> {
    let waits = runner.rules().reads_repetitions && span == Span::Round;
    let mut seen: HashMap<u128, (usize, usize)> = HashMap::new();
    let (mut round, mut choices) = (0, HashMap::new());
    runner.restart();
    while !runner.legal().is_empty() && budget.tolerates(runner.work) {
        let is_new_round = std::mem::replace(&mut round, runner.state.round) != runner.state.round;
        if is_new_round && span == Span::Round {
            seen.clear();
        }
        if is_new_round || span == Span::Round && runner.is_between_moves() {
            runner.work += 6;
            let (from, visits) = seen.entry(runner.key()).or_insert((runner.line.len(), 0));
            *visits += 1;
            if *visits == if waits { VISITS } else { 2 } {
                return Some(Loop { line: runner.line.clone(), from: *from });
            }
        }
        // No rule about repetition sees a move that waits for a choice.
        if !runner.state.is_within_move() {
            choices.clear();
        } else if let Some(from) = choices.insert(runner.key(), runner.line.len()).filter(|_| span == Span::Round) {
            return Some(Loop { line: runner.line.clone(), from });
        }
        if runner.line.len() >= most {
            break;
        }
        let chosen = policy.choose(runner);
        runner.play(chosen);
    }
    None
}

/// The shortest loop that is found from `start`, and the number of games tried.
pub fn search(start: &Game, span: Span, budget: &Budget) -> (Option<Loop>, u64) {
    let (mut runner, mut best, mut games) = (Runner::new(start), None::<Loop>, 0);
    while games < 4 * budget.games && budget.allows(runner.work) {
        let most = best.as_ref().map_or(budget.moves, |best| best.line.len() - 1);
        best = play_to_loop(&mut runner, &mut FixedPolicy::new(budget.seed, games), span, most, budget).or(best);
        games += 1;
    }
    (best, games)
}

/// A position with some seeds scattered in the holes, and the rest shared among the stores.
fn construct(like: &Game, seeds: i32, random: &mut Random) -> Option<Game> {
    let rules = like.rules();
    let (board, mut setup) = (&rules.board, Setup::empty(rules, Seat::SOUTH));
    (0..seeds).for_each(|_| setup.state.places_mut(rules)[random.below(board.holes())] += 1);
    let (rest, seats) = (rules.total_seeds() - seeds, board.seats as i32);
    for seat in board.all_seats() {
        setup.state.places_mut(rules)[board.store(seat).index()] = (rest + i32::from(seat.0)) / seats;
    }
    Game::from_setup(&like.ruleset, setup).ok()
}

/// Tries made-up positions of up to `most_seeds` in the holes, and says how many it tried.
fn search_constructed<T>(
    like: &Game,
    most_seeds: i32,
    budget: &Budget,
    attempt: impl Fn(&mut Runner, u64) -> Option<T>,
) -> (Option<(Game, T)>, u64) {
    let most_seeds = most_seeds.min(like.rules().total_seeds());
    let (mut work, mut tried) = (0, 0);
    while most_seeds > 0 && tried < 10 * budget.games && budget.allows(work) {
        let mut random = Random::new(budget.seed ^ 0x434F_4E53, tried);
        let seeds = 1 + random.below(most_seeds as usize) as i32;
        (work, tried) = (work + 100 + seeds as u64, tried + 1);
        let Some(game) = construct(like, seeds, &mut random) else { continue };
        let mut runner = Runner::new(&game);
        if let Some(found) = attempt(&mut runner, tried) {
            drop(runner);
            return (Some((game, found)), tried);
        }
        work += runner.work;
    }
    (None, tried)
}

pub fn constructed_loop(like: &Game, span: Span, budget: &Budget) -> (Option<(Game, Loop)>, u64) {
    search_constructed(like, 12, budget, |runner, index| {
        play_to_loop(runner, &mut FixedPolicy::new(budget.seed, index), span, budget.moves, budget)
    })
}

pub fn constructed_endless_move(like: &Game, budget: &Budget) -> (Option<(Game, Move)>, u64) {
    search_constructed(like, i32::MAX, budget, |runner, _| {
        runner.legal().to_vec().into_iter().find(|&chosen| {
            runner.restart();
            budget.allows(runner.work) && {
                runner.play(chosen);
                runner.endless
            }
        })
    })
}
