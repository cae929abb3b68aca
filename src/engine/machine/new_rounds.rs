//! Remembers what the rules between two rounds have made of a position.
//!
//! They fill every hole, which is more than a trace can follow. But the board is bare then, so few positions come up.

use rustc_hash::FxHashMap;

use crate::engine::tally::Tally;
use crate::engine::turn::{Step, TurnRun};
use crate::engine::{Event, Interpreter, Silent, State};

/// An interpreter forgets them all once it has this many cells of positions.
const MOST_CELLS: usize = 1 << 19;

/// By the key that the position would have in round 0, and the event.
pub(in crate::engine) type NewRounds = FxHashMap<(u128, Event), Sequel>;

/// What an event's rules came to.
pub(in crate::engine) struct Sequel {
    state: State,
    step: Step,
    tally: Tally,
    work: i64,
}

impl Interpreter<'_> {
    /// Runs the rules on `BetweenRounds` or `RoundStart`, where nobody watches.
    #[inline(never)]
    pub(in crate::engine) fn run_round_rules(&mut self, event: Event, state: &mut State, run: &mut TurnRun) -> Step {
        if !self.plan.is_specialised || self.rules.on(event).is_empty() || self.rules.reads_captures_left {
            return self.run_rules(event, 0, state, run, &mut Silent);
        }
        let (key, round, fuel) = ((state.key_in_round(0), event), state.round, self.fuel);
        if let Some(known) = self.new_rounds.get(&key).filter(|known| known.work < fuel) {
            state.clone_from(&known.state);
            (state.round, self.fuel) = (round, fuel - known.work);
            self.tally.add(&known.tally);
            return known.step;
        }
        let earlier = std::mem::replace(&mut self.tally, Tally::new(self.rules.origins.len()));
        self.has_read_past = false;
        let step = self.run_rules(event, 0, state, run, &mut Silent);
        let tally = std::mem::replace(&mut self.tally, earlier);
        self.tally.add(&tally);
        if self.new_rounds.len() * state.cells.len() >= MOST_CELLS {
            self.new_rounds.clear();
        }
        if self.fuel > 0
            && !self.has_read_past
            && matches!(step, Step::NewRound | Step::Position { .. } | Step::Offer(..))
        {
            self.new_rounds.insert(key, Sequel { state: state.clone(), step, tally, work: fuel - self.fuel });
        }
        step
    }
}
