//! What the interpreter counts as it plays.

use super::{Interpreter, OriginId};

/// The counts go on from one move to the next. Looking ahead adds nothing to them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// By origin, how often each move, option and rule has acted outside the graph. See `Interpreter::take_firings`.
    pub(super) firings: Vec<u64>,
    pub laps: u64,
    /// The points at which play could have looped: each lap, each choice, and each seed on which a rule has acted.
    pub checkpoints: u64,
    /// The seeds that were captured.
    pub captures: u64,
    /// How many moves were found to repeat for ever.
    pub endless: u64,
    /// What each thing counts for: 1, or 0 while looking ahead.
    pub(super) weight: u64,
}

impl Tally {
    pub(super) fn new(origins: usize) -> Self {
        Self { firings: vec![0; origins], laps: 0, checkpoints: 0, captures: 0, endless: 0, weight: 1 }
    }

    pub(super) fn add(&mut self, more: &Self) {
        self.firings.iter_mut().zip(&more.firings).for_each(|(sum, more)| *sum += more);
        self.checkpoints += more.checkpoints;
        (self.laps, self.captures, self.endless) =
            (self.laps + more.laps, self.captures + more.captures, self.endless + more.endless);
    }

    #[inline(always)]
    pub(super) fn lap(&mut self) {
        self.laps += self.weight;
    }
}

impl Interpreter<'_> {
    /// Counts a move, an option or a rule that acts.
    #[inline(always)]
    pub(super) fn count_firing(&mut self, origin: OriginId) {
        match &mut self.trace {
            None => self.tally.firings[origin.index()] += self.tally.weight,
            Some(trace) => trace.firings.extend((self.tally.weight > 0).then_some(origin.0)),
        }
    }
}
