//! The proof that no more captures can be made, by trying every line of play.

use rustc_hash::FxHashSet;

use super::machine::Aim;
use super::turn::{Step, TurnRun};
use super::{Interpreter, Move, Silent, State, Verdict};
use crate::limits;
use crate::random::{Random, scale, scramble};

/// The moves of one line of play that are tried before the search. It mostly comes to a capture, at far less cost.
const FIRST_LINE: u64 = 64;
/// The most positions of each kind that are remembered. Most open ones are needed only for the next few moves.
const MOST_OPEN: usize = 1 << 14;
const MOST_BARREN: usize = 1 << 18;

/// A position before any rule has run on it, and what has been found out about it.
pub(super) struct Arrival<'r> {
    state: State,
    new_turn: bool,
    is_proved: Option<bool>,
    prover: Interpreter<'r>,
    /// The keys of positions in which no proof can be found, and of those in which one can. Only random games use
    /// them, since the work of other studies must not depend on what was played before.
    open: FxHashSet<u128>,
    barren: FxHashSet<u128>,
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
    fn recall_or_prove(&mut self, mut coming: Random) -> bool {
        let key = key(&self.prover, &self.state, self.new_turn);
        if self.open.contains(&key) || self.barren.contains(&key) {
            return !self.open.contains(&key);
        }
        let barren = std::mem::take(&mut self.barren);
        let is_open = |result| result == Err(Setback::Capture);
        let has_capture =
            is_open(self.attempt(|it, state, steps| it.try_one_line(state, steps, &barren, |_| coming.draw())).0);
        self.barren = barren;
        if has_capture {
            remember(&mut self.open, &self.prover.trail, MOST_OPEN);
            return false;
        }
        let mut keys = vec![key];
        let (result, steps, work) = self.attempt(|it, state, steps| it.try_every_line(state, steps, &mut keys));
        // A proof from a later position is a part of this one, but for its first step.
        if result.is_ok() && steps < limits::PROOF_STEPS / 2 && work < limits::PROOF_WORK / 2 {
            remember(&mut self.barren, &keys, MOST_BARREN);
        }
        result.is_ok()
    }
}

fn remember(known: &mut FxHashSet<u128>, keys: &[u128], most: usize) {
    if known.len() + keys.len() > most {
        known.clear();
    }
    known.extend(keys);
}

fn key(machine: &Interpreter, state: &State, new_turn: bool) -> u128 {
    state.key_for(machine.rules) ^ u128::from(new_turn)
}

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn note_arrival(&mut self, state: &State, new_turn: bool) {
        if self.is_proving {
            return self.trail.push(key(self, state, new_turn));
        }
        let arrival = self.arrival.get_or_insert_with(|| {
            let prover = Interpreter { is_proving: true, ..Interpreter::with_plan(self.rules, self.plan) };
            let (open, barren) = Default::default();
            Box::new(Arrival { state: state.clone(), new_turn, is_proved: None, prover, open, barren })
        });
        arrival.state.clone_from(state);
        (arrival.new_turn, arrival.is_proved) = (new_turn, None);
    }

    /// Whether it is proved that, from the position just reached, no play captures or stores a seed in this round.
    /// Within the proof itself it is false, so that play there goes on.
    #[inline(never)]
    pub(super) fn no_more_captures(&mut self) -> bool {
        let Some(arrival) = self.arrival.as_deref_mut() else { return false };
        let is_proved = match (arrival.is_proved, self.coming.take()) {
            (Some(is_proved), _) => is_proved,
            (None, Some(coming)) => arrival.recall_or_prove(coming),
            (None, None) => {
                let mut charge = |(result, steps, work): (_, u32, i64)| {
                    (self.proof_steps, self.fuel) = (self.proof_steps + u64::from(steps), self.fuel - work);
                    result
                };
                let (none, draw) = (FxHashSet::default(), |ply| (scramble(ply) >> 32) as u32);
                charge(arrival.attempt(|it, state, steps| it.try_one_line(state, steps, &none, draw)))
                    != Err(Setback::Capture)
                    && charge(arrival.attempt(|it, state, steps| it.try_every_line(state, steps, &mut Vec::new())))
                        .is_ok()
            }
        };
        *arrival.is_proved.insert(is_proved)
    }

    /// It stops at a position that is known to be barren. `draw` gives the random number for each ply.
    fn try_one_line(
        &mut self,
        state: &mut State,
        steps: &mut u32,
        barren: &FxHashSet<u128>,
        mut draw: impl FnMut(u64) -> u32,
    ) -> Result<(), Setback> {
        for ply in 0..FIRST_LINE {
            let is_barren = self.trail.last().is_some_and(|key| barren.contains(key));
            let Some(&chosen) = self.legal.get(scale(draw(ply), self.legal.len())).filter(|_| !is_barren) else {
                break;
            };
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
                keys.extend(self.trail.last().filter(|&last| last | 1 == after.key_for(self.rules) | 1));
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
