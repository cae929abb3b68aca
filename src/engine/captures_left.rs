//! The proof that no more captures can be made, by trying every line of play.

use std::collections::HashSet;

use super::machine::Aim;
use super::turn::{Step, TurnRun};
use super::{Interpreter, Move, Silent, State, Verdict};
use crate::limits;
use crate::random::scramble;

/// The moves of one line of play that are tried before the search. It mostly comes to a capture, at far less cost.
const FIRST_LINE: u64 = 64;

/// A position before any rule has run on it, and what has been found out about it.
pub(super) struct Arrival<'r> {
    state: State,
    new_turn: bool,
    is_proved: Option<bool>,
    prover: Interpreter<'r>,
}

/// Why there is no proof.
#[derive(PartialEq)]
enum Setback {
    Capture,
    Limit,
}

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn note_arrival(&mut self, state: &State, new_turn: bool) {
        let arrival = self.arrival.get_or_insert_with(|| {
            let prover = Interpreter { is_proving: true, ..Interpreter::with_plan(self.rules, self.plan) };
            Box::new(Arrival { state: state.clone(), new_turn, is_proved: None, prover })
        });
        arrival.state.clone_from(state);
        (arrival.new_turn, arrival.is_proved) = (new_turn, None);
    }

    /// Whether it is proved that, from the position just reached, no play captures or stores a seed in this round.
    /// Within the proof itself it is false, so that play there goes on.
    #[inline(never)]
    pub(super) fn no_more_captures(&mut self) -> bool {
        let Some(Arrival { state, new_turn, is_proved, prover }) = self.arrival.as_deref_mut() else { return false };
        *is_proved.get_or_insert_with(|| {
            let mut attempt = |method: fn(&mut Interpreter, &mut State, &mut u32) -> Result<(), Setback>| {
                let (mut start, mut steps) = (prover.copy(state), limits::PROOF_STEPS);
                prover.fuel = limits::PROOF_WORK;
                let arrive = |this: &mut Interpreter, state: &mut State, run: &mut TurnRun| {
                    this.run(state, Step::Position { new_turn: *new_turn }, run, &mut Silent);
                };
                let result = prover
                    .without_capture(&mut start, &mut steps, arrive)
                    .and_then(|()| method(prover, &mut start, &mut steps));
                prover.spare_states.push(start);
                self.proof_steps += u64::from(limits::PROOF_STEPS - steps);
                self.fuel -= limits::PROOF_WORK - prover.fuel;
                result
            };
            attempt(|prover, state, steps| prover.try_one_line(state, steps)) != Err(Setback::Capture)
                && attempt(|prover, state, steps| prover.try_every_line(state, steps)).is_ok()
        })
    }

    fn try_one_line(&mut self, state: &mut State, steps: &mut u32) -> Result<(), Setback> {
        for ply in 0..FIRST_LINE {
            let index = ((scramble(ply) >> 32) * self.legal.len() as u64) >> 32;
            let Some(&chosen) = self.legal.get(index as usize) else { break };
            self.play_without_capture(state, chosen, steps)?;
        }
        Ok(())
    }

    fn try_every_line(&mut self, start: &State, steps: &mut u32) -> Result<(), Setback> {
        let mut seen = HashSet::from([start.key()]);
        let mut waiting: Vec<(State, Vec<Move>)> = vec![(start.clone(), self.legal.clone())];
        while let Some((state, moves)) = waiting.pop() {
            for chosen in moves {
                let mut after = self.copy(&state);
                self.play_without_capture(&mut after, chosen, steps)?;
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
        play(self, state, &mut run);
        *steps = run.laps_left();
        if state.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Undecided) {
            return Err(Setback::Limit);
        }
        let has_gained = state.stores(self.rules).iter().zip(stores).any(|(&now, was)| now > was);
        if has_gained || self.tally.captures > captures { Err(Setback::Capture) } else { Ok(()) }
    }
}
