//! Remembers what the rules between two rounds, and those at a round's start, have made of a position.
//!
//! They touch every hole, which is more than a trace can follow. But the seeds have just been gathered or dealt, so few
//! positions come up.

use rustc_hash::FxHashMap;

use crate::engine::tally::Tally;
use crate::engine::turn::{Step, TurnRun};
use crate::engine::{Event, Interpreter, Silent, State};

/// An interpreter tries to keep no more once its tries come to this many bytes. So it wastes little where none is of use.
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(in crate::engine) struct NewRounds {
    /// By the key that the position would have in round 0, the event, and the limit on laps.
    known: FxHashMap<(u128, Event, u64), Sequel>,
    tries: usize,
}

/// What an event's rules came to.
struct Sequel {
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
        let (key, round, fuel) = ((state.key_in_round(0), event, self.lap_limit), state.round, self.fuel);
        if let Some(known) = self.new_rounds.known.get(&key).filter(|known| known.work < fuel) {
            state.clone_from(&known.state);
            (state.round, self.fuel) = (round, fuel - known.work);
            self.tally.add(&known.tally);
            return known.step;
        }
        let bytes = size_of::<Sequel>() + size_of_val(&state.cells[..]) + size_of_val(&self.tally.firings[..]);
        if self.new_rounds.tries >= MOST_BYTES / bytes {
            return self.run_rules(event, 0, state, run, &mut Silent);
        }
        (self.new_rounds.tries, self.has_read_history) = (self.new_rounds.tries + 1, false);
        let earlier = std::mem::replace(&mut self.tally, Tally::new(self.rules.origins.len()));
        let step = self.run_rules(event, 0, state, run, &mut Silent);
        let tally = std::mem::replace(&mut self.tally, earlier);
        self.tally.add(&tally);
        let goes_on = matches!(step, Step::NewRound | Step::Position { .. } | Step::Offer(..));
        if goes_on && self.fuel > 0 && !self.has_read_history {
            self.new_rounds.known.insert(key, Sequel { state: state.clone(), step, tally, work: fuel - self.fuel });
        }
        step
    }
}
