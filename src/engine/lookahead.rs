//! Conditions about moves that have not been played. Each plays on a copy of the position.

use super::interpreter::Scope;
use super::machine::Aim;
use super::turn::{Halt, Step, TurnRun};
use super::{Cursor, Horizon, Interpreter, Move, Place, Seat, Silent, Stage, State};
use crate::limits;

type Test<'t> = &'t dyn Fn(&mut Interpreter, &State, Scope) -> bool;

impl Interpreter<'_> {
    /// Plays the move under consideration up to a horizon, and reads the position reached.
    #[inline]
    pub(super) fn imagine<T>(
        &mut self,
        horizon: Horizon,
        state: &State,
        read: impl FnOnce(&mut Self, &State, Halt) -> T,
    ) -> Option<T> {
        let candidate = self.candidate?;
        let mut copy = self.copy(state);
        let halt = self.play_ahead(&mut copy, candidate, horizon);
        // From a choice in mid-move, only what the option goes on to capture counts.
        copy.cursor.captured -= state.cursor.captured;
        let answer = read(self, &copy, halt);
        self.candidate = Some(candidate);
        self.spare_states.push(copy);
        Some(answer)
    }

    fn play_ahead(&mut self, state: &mut State, candidate: Move, horizon: Horizon) -> Halt {
        if self.trace.is_some() {
            return self.trace_ahead(state, candidate, horizon);
        }
        let (run, weight) = (&mut TurnRun::aimed(Some(horizon), false), std::mem::take(&mut self.tally.weight));
        let halt = match self.walk_on(Step::Begin(candidate), Aim::Look(horizon), state, run) {
            Step::Halt(Halt::Reached) if !self.is_spent(run) => Halt::Reached,
            step => self.run(state, step, run, &mut Silent),
        };
        self.tally.weight = weight;
        // Under the full limit the look might have arrived, so what rests on it is undecided too.
        if halt == Halt::Undecided && self.lap_limit < limits::LAPS.into() {
            self.fuel = -1;
        }
        halt
    }

    pub(super) fn test_after(&mut self, horizon: Horizon, test: Test, state: &State, scope: Scope) -> bool {
        let read = |this: &mut Self, after: &State, halt| {
            halt == Halt::Reached && test(this, after, scope.at(after.cursor.here))
        };
        self.imagine(horizon, state, read).unwrap_or(false)
    }

    pub(super) fn is_endless(&mut self, state: &State) -> bool {
        self.imagine(Horizon::Move, state, |_, _, halt| halt == Halt::Endless).unwrap_or(false)
    }

    pub(super) fn landing(&mut self, state: &State) -> Option<Place> {
        self.landing_by_graph(self.candidate?, state)
    }

    #[inline(never)]
    pub(super) fn imagine_landing(&mut self, state: &State) -> Option<Place> {
        let read = |_: &mut Self, after: &State, halt| after.cursor.here.some().filter(|_| halt == Halt::Reached);
        self.imagine(Horizon::Landing, state, read)?
    }

    /// Whether a seat would have a move that passes a test, or any move, if it were its turn.
    pub(super) fn has_move(&mut self, seat: Seat, test: Option<Test>, state: &State) -> bool {
        if self.fuel <= 0 {
            return false;
        }
        let mut copy = self.copy(state);
        self.forget(super::Lifetime::Move, &mut copy);
        (copy.mover, copy.stage, copy.cursor) = (seat, Stage::Move, Cursor::at_rest(self.rules));
        let mut moves: Vec<Move> = self.spare_lists.pop().unwrap_or_default();
        let (listing, candidate) = (std::mem::replace(&mut self.listing, true), self.candidate);
        self.generate(&mut copy, &mut moves);
        let found = moves.iter().any(|&candidate| {
            test.is_none_or(|test| {
                let scope = self.consider(candidate, &mut copy);
                test(self, &copy, scope)
            })
        });
        (self.listing, self.candidate) = (listing, candidate);
        self.spare_lists.push(moves);
        self.spare_states.push(copy);
        found
    }

    pub(super) fn anyone_else_can_move(&mut self, state: &State) -> bool {
        self.rules
            .board
            .seats_from(state.mover)
            .skip(1)
            .any(|seat| self.surely_has_move(seat, state) || self.has_move(seat, None, state))
    }

    pub(super) fn push_threatened(&mut self, seat: Seat, state: &State) {
        let push = |this: &mut Interpreter, state: &State, scope| {
            this.imagine(Horizon::Lap, state, |this, after, _| this.select(&super::Places::Taken, after, scope));
            false
        };
        self.has_move(seat, Some(&push), state);
    }
}
