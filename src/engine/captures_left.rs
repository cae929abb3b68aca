//! The proof that no more captures can be made, by trying every line of play.

use rustc_hash::{FxHashMap, FxHashSet};

use super::foresight::{arrival_key, proof_key};
use super::machine::Aim;
use super::turn::{Step, TurnRun};
use super::{Interpreter, Move, Silent, Stage, State, Verdict};
use crate::limits;
use crate::random::{scale, scramble};

/// The moves of one line of play that are tried before the search. It mostly comes to a capture, at far less cost.
const FIRST_LINE: u64 = 64;

/// A position before any rule has run on it, and what has been found out about it.
pub(super) struct Arrival<'r> {
    pub state: State,
    pub new_turn: bool,
    pub is_proved: Option<bool>,
    pub prover: Interpreter<'r>,
    /// By [`proof_key`], the results of some searches. Only random games use them, since the work of other studies
    /// must not depend on what was played before.
    pub known: FxHashMap<u128, bool>,
}

/// Why there is no proof.
#[derive(PartialEq)]
pub(super) enum Setback {
    Capture,
    Limit,
}

impl Arrival<'_> {
    /// Lets the prover go on from the position in some way. It gives the result, and the steps and the work that it took.
    pub fn attempt(
        &mut self,
        method: impl FnOnce(&mut Interpreter, &mut State, &mut u32) -> Result<(), Setback>,
    ) -> (Result<(), Setback>, u32, i64) {
        let (prover, new_turn) = (&mut self.prover, self.new_turn);
        let (mut start, mut steps) = (prover.copy(&self.state), limits::PROOF_STEPS);
        prover.fuel = limits::PROOF_WORK;
        prover.trail.iter_mut().for_each(Vec::clear);
        let arrive = |this: &mut Interpreter, state: &mut State, run: &mut TurnRun| {
            this.run(state, Step::Position { new_turn }, run, &mut Silent);
        };
        let result = prover
            .without_capture(&mut start, &mut steps, arrive)
            .and_then(|()| method(prover, &mut start, &mut steps));
        prover.spare_states.push(start);
        (result, limits::PROOF_STEPS - steps, limits::PROOF_WORK - prover.fuel)
    }
}

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn note_arrival(&mut self, state: &State, new_turn: bool) {
        if self.is_proving {
            return self.trail.iter_mut().for_each(|trail| trail.push(arrival_key(self.rules, state, new_turn)));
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
        let is_proved = arrival.is_proved.or_else(|| self.foresee(&mut arrival)).unwrap_or_else(|| {
            let mut charge = |(result, steps, work): (_, u32, i64)| {
                (self.proof_steps, self.fuel) = (self.proof_steps + u64::from(steps), self.fuel - work);
                result
            };
            let draws = (0..FIRST_LINE).map(|ply| (scramble(ply) >> 32) as u32);
            charge(arrival.attempt(|it, state, steps| it.try_one_line(state, steps, draws))) != Err(Setback::Capture)
                && charge(arrival.attempt(|it, state, steps| it.try_every_line(state, steps, &mut Vec::new()))).is_ok()
        });
        *self.arrival.insert(arrival).is_proved.insert(is_proved)
    }

    /// `draws` has the random number for each ply.
    pub(super) fn try_one_line(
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

    /// If it keeps a trail, it adds to `keys` the [`proof_key`] of each position that no rule changed before its move.
    pub(super) fn try_every_line(
        &mut self,
        start: &State,
        steps: &mut u32,
        keys: &mut Vec<u128>,
    ) -> Result<(), Setback> {
        let mut seen = FxHashSet::from_iter([start.key()]);
        let mut waiting: Vec<(State, Vec<Move>)> = vec![(start.clone(), self.legal.clone())];
        while let Some((state, moves)) = waiting.pop() {
            for chosen in moves {
                let mut after = self.copy(&state);
                self.trail.iter_mut().for_each(Vec::clear);
                self.play_without_capture(&mut after, chosen, steps)?;
                keys.extend(self.key_if_unchanged(&mut after));
                match after.outcome().is_none() && seen.insert(after.key()) {
                    true => waiting.push((after, self.legal.clone())),
                    false => self.spare_states.push(after),
                }
            }
        }
        Ok(())
    }

    /// The [`proof_key`] of the latest arrival, if `state` is still that position.
    fn key_if_unchanged(&self, state: &mut State) -> Option<u128> {
        let (&latest, stage) = (self.trail.as_ref()?.last()?, state.stage);
        state.stage = if stage == Stage::Pass { Stage::Move } else { stage };
        let new_turn = [true, false].into_iter().find(|&it| latest == arrival_key(self.rules, state, it));
        let key = new_turn.map(|new_turn| proof_key(self.rules, state, new_turn));
        state.stage = stage;
        key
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
        let known = self.trail.as_ref().map_or(0, Vec::len);
        play(self, state, &mut run);
        *steps = run.laps_left();
        if state.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Undecided) {
            return Err(Setback::Limit);
        }
        let has_gained = state.stores(self.rules).iter().zip(stores).any(|(&now, was)| now > was);
        if has_gained || self.tally.captures > captures {
            self.trail.iter_mut().for_each(|trail| trail.truncate(known));
            return Err(Setback::Capture);
        }
        Ok(())
    }
}
