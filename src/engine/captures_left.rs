//! The proof that no more captures can be made, by trying every line of play.

use rustc_hash::{FxHashMap, FxHashSet};

use super::key::Key;
use super::machine::Aim;
use super::turn::{Step, TurnRun};
use super::{Interpreter, Move, Rules, Silent, Stage, State, Verdict};
use crate::limits;
use crate::random::{Random, scale, scramble};

/// The moves of one line of play that are tried before the search. It mostly comes to a capture, at far less cost.
const FIRST_LINE: u64 = 64;
/// The same for the line that a random game will take.
const GAME_LINE: usize = 256;
/// The most positions whose answers are remembered.
const MOST_KNOWN: usize = 1 << 17;

/// What is known of the way that a random game will take.
pub(super) struct Foresight {
    /// The numbers that will choose its moves. They serve one proof, which is charged no work.
    pub coming: Option<Random>,
    /// The keys of some positions on that way, from each of which a capture can be made.
    pub open: Vec<u128>,
}

/// A position before any rule has run on it, and what has been found out about it.
pub(super) struct Arrival<'r> {
    state: State,
    new_turn: bool,
    pub is_proved: Option<bool>,
    prover: Interpreter<'r>,
    /// By [`proof_key`], the results of some searches. Only random games use them, since the work of other studies
    /// must not depend on what was played before.
    known: FxHashMap<u128, bool>,
}

/// Why there is no proof.
#[derive(PartialEq)]
enum Setback {
    Capture,
    Limit,
}

impl Arrival<'_> {
    /// Lets the prover go on from the position in some way. It gives the result, and the steps and the work that it took.
    fn attempt(
        &mut self,
        method: impl FnOnce(&mut Interpreter, &mut State, &mut u32) -> Result<(), Setback>,
    ) -> (Result<(), Setback>, u32, i64) {
        let (prover, new_turn) = (&mut self.prover, self.new_turn);
        let (mut start, mut steps) = (prover.copy(&self.state), limits::PROOF_STEPS);
        prover.fuel = limits::PROOF_WORK;
        prover.trail.clear();
        let arrive = |this: &mut Interpreter, state: &mut State, run: &mut TurnRun| {
            this.run(state, Step::Position { new_turn }, run, &mut Silent);
        };
        let result = prover
            .without_capture(&mut start, &mut steps, arrive)
            .and_then(|()| method(prover, &mut start, &mut steps));
        prover.spare_states.push(start);
        (result, limits::PROOF_STEPS - steps, limits::PROOF_WORK - prover.fuel)
    }

    /// The answer in a random game. The first line to be tried is the one that the game will take, so a capture on it
    /// settles the matter for all the positions until then.
    fn recall_or_prove(&mut self, mut coming: Random, open: &mut Vec<u128>) -> bool {
        let (rules, new_turn) = (self.prover.rules, u128::from(self.new_turn));
        if open.contains(&(self.state.key_for(rules) ^ new_turn)) {
            return false;
        }
        let mut keys = vec![proof_key(rules, &self.state) ^ new_turn];
        if let Some(&is_proved) = self.known.get(&keys[0]) {
            return is_proved;
        }
        if self
            .attempt(|it, state, steps| {
                it.try_one_line(state, steps, std::iter::repeat_with(|| coming.draw()).take(GAME_LINE))
            })
            .0
            == Err(Setback::Capture)
        {
            open.clone_from(&self.prover.trail);
            return false;
        }
        let (result, steps, work) = self.attempt(|it, state, steps| it.try_every_line(state, steps, &mut keys));
        // A proof from a later position is a part of this one, but for its first step.
        let holds_for_all = result.is_ok() && steps < limits::PROOF_STEPS / 2 && work < limits::PROOF_WORK / 2;
        keys.truncate(if holds_for_all { keys.len() } else { 1 });
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        self.known.extend(keys.into_iter().map(|key| (key, result.is_ok())));
        result.is_ok()
    }
}

/// Positions with the same key have the same proof.
fn proof_key(rules: &Rules, state: &State) -> u128 {
    let stores = rules.board.holes()..rules.board.places();
    let hidden = if rules.play_ignores_stores { stores } else { 0..0 };
    Key::of(state, if rules.reads_round { state.round } else { 0 }, Key::default().with_cells_but(&state.cells, hidden))
}

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn note_arrival(&mut self, state: &State, new_turn: bool) {
        if self.is_proving {
            return self.trail.push(state.key_for(self.rules) ^ u128::from(new_turn));
        }
        let arrival = self.arrival.get_or_insert_with(|| {
            let prover = Interpreter { is_proving: true, ..Interpreter::with_plan(self.rules, self.plan) };
            Box::new(Arrival { state: state.clone(), new_turn, is_proved: None, prover, known: FxHashMap::default() })
        });
        arrival.state.clone_from(state);
        (arrival.new_turn, arrival.is_proved) = (new_turn, None);
    }

    /// Whether it is proved that, from the position just reached, no play captures or stores a seed in this round.
    /// Within the proof itself it is false, so that play there goes on.
    #[inline(never)]
    pub(super) fn no_more_captures(&mut self) -> bool {
        let Some(mut arrival) = self.arrival.take() else { return false };
        let mut foresight = self.foresight.take();
        let coming = foresight.as_mut().and_then(|it| Some((it.coming.take()?, &mut it.open)));
        let is_proved = match (arrival.is_proved, coming) {
            (Some(is_proved), _) => is_proved,
            (None, Some((coming, open))) => {
                // The prover walks where the game will, so it borrows the game's graph.
                self.swap_graphs(&mut arrival.prover);
                let is_proved = arrival.recall_or_prove(coming, open);
                self.swap_graphs(&mut arrival.prover);
                is_proved
            }
            (None, None) => {
                let mut charge = |(result, steps, work): (_, u32, i64)| {
                    (self.proof_steps, self.fuel) = (self.proof_steps + u64::from(steps), self.fuel - work);
                    result
                };
                let draws = (0..FIRST_LINE).map(|ply| (scramble(ply) >> 32) as u32);
                charge(arrival.attempt(|it, state, steps| it.try_one_line(state, steps, draws)))
                    != Err(Setback::Capture)
                    && charge(arrival.attempt(|it, state, steps| it.try_every_line(state, steps, &mut Vec::new())))
                        .is_ok()
            }
        };
        arrival.is_proved = Some(is_proved);
        (self.arrival, self.foresight) = (Some(arrival), foresight);
        is_proved
    }

    /// `draws` has the random number for each ply.
    fn try_one_line(
        &mut self,
        state: &mut State,
        steps: &mut u32,
        draws: impl Iterator<Item = u32>,
    ) -> Result<(), Setback> {
        for draw in draws {
            let Some(&chosen) = self.legal.get(scale(draw, self.legal.len())) else { break };
            self.play_without_capture(state, chosen, steps)?;
        }
        Ok(())
    }

    /// It adds the keys of the positions that it comes to, unless a rule changed one before its move.
    fn try_every_line(&mut self, start: &State, steps: &mut u32, keys: &mut Vec<u128>) -> Result<(), Setback> {
        let mut seen = FxHashSet::from_iter([start.key()]);
        let mut waiting: Vec<(State, Vec<Move>)> = vec![(start.clone(), self.legal.clone())];
        while let Some((state, moves)) = waiting.pop() {
            for chosen in moves {
                let mut after = self.copy(&state);
                self.trail.clear();
                self.play_without_capture(&mut after, chosen, steps)?;
                let stage = after.stage;
                after.stage = if stage == Stage::Pass { Stage::Move } else { stage };
                let new_turn = self.trail.last().map(|last| last ^ after.key_for(self.rules)).filter(|&bit| bit <= 1);
                keys.extend(new_turn.map(|new_turn| proof_key(self.rules, &after) ^ new_turn));
                after.stage = stage;
                match after.outcome().is_none() && seen.insert(after.key()) {
                    true => waiting.push((after, self.legal.clone())),
                    false => self.spare_states.push(after),
                }
            }
        }
        Ok(())
    }

    fn play_without_capture(&mut self, state: &mut State, chosen: Move, steps: &mut u32) -> Result<(), Setback> {
        self.without_capture(state, steps, |this, state, run| {
            let step = this.walk_on(Step::Begin(chosen), Aim::Play, state, run);
            this.run(state, step, run, &mut Silent);
        })
    }

    /// Plays on to the next decision, counting one step for that and one for each lap.
    /// A large position counts for more, so that the positions kept take bounded memory.
    fn without_capture(
        &mut self,
        state: &mut State,
        steps: &mut u32,
        play: impl FnOnce(&mut Self, &mut State, &mut TurnRun),
    ) -> Result<(), Setback> {
        *steps = steps.checked_sub(1 + self.rules.start.len() as u32 / 256).ok_or(Setback::Limit)?;
        let (mut run, mut stores, captures) =
            (TurnRun::within_laps(*steps), [0; limits::PLAYERS as usize], self.tally.captures);
        stores.iter_mut().zip(state.stores(self.rules)).for_each(|(noted, &seeds)| *noted = seeds);
        let trail = self.trail.len();
        play(self, state, &mut run);
        *steps = run.laps_left();
        if state.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Undecided) {
            return Err(Setback::Limit);
        }
        let has_gained = state.stores(self.rules).iter().zip(stores).any(|(&now, was)| now > was);
        if has_gained || self.tally.captures > captures {
            self.trail.truncate(trail);
            return Err(Setback::Capture);
        }
        Ok(())
    }
}
