//! Spares a random game most of its proofs that no more captures can be made.
//!
//! The first line that the prover tries is the one that the game will take. A capture on it settles the matter for every
//! position until then. The results of searches are remembered from game to game.

use super::captures_left::{Arrival, Setback};
use super::key::Key;
use super::{Interpreter, Rules, State};
use crate::limits;
use crate::random::Random;

/// The most moves of the game's line that are tried.
const LONGEST_LINE: usize = 256;
/// The results of searches are forgotten once there are more than this.
const MOST_KNOWN: usize = 1 << 17;

/// What is known of the way that a random game will take.
pub(super) struct Foresight {
    /// The numbers that will choose its moves. They serve one proof, which is charged no work.
    pub coming: Option<Random>,
    /// The [`arrival_key`] of some positions on that way, from each of which a capture can be made.
    pub open: Vec<u128>,
}

/// For a position before any rule has run on it.
pub(super) fn arrival_key(rules: &Rules, state: &State, new_turn: bool) -> u128 {
    state.key_for(rules) ^ u128::from(new_turn)
}

/// The same, but blind to the stores if the proof is.
pub(super) fn proof_key(rules: &Rules, state: &State, new_turn: bool) -> u128 {
    let hidden = if rules.play_ignores_stores { rules.board.holes()..rules.board.places() } else { 0..0 };
    let cells = Key::default().with_cells_but(&state.cells, hidden);
    Key::of(state, state.round_for(rules), cells) ^ u128::from(new_turn)
}

impl Interpreter<'_> {
    /// Whether there is a proof. `None` outside a random game, and for any but the first position after a move.
    pub(super) fn foresee(&mut self, arrival: &mut Arrival) -> Option<bool> {
        let coming = self.foresight.as_mut()?.coming.take()?;
        // The prover walks where the game will, so it borrows the game's graph.
        self.swap_graphs(&mut arrival.prover);
        let is_proved = self.foresight.as_mut().map(|foresight| arrival.recall_or_prove(coming, &mut foresight.open));
        arrival.prover.trail = None;
        self.swap_graphs(&mut arrival.prover);
        is_proved
    }
}

impl Arrival<'_> {
    fn recall_or_prove(&mut self, mut coming: Random, open: &mut Vec<u128>) -> bool {
        if open.contains(&arrival_key(self.prover.rules, &self.state, self.new_turn)) {
            return false;
        }
        let key = proof_key(self.prover.rules, &self.state, self.new_turn);
        if let Some(&is_proved) = self.known.get(&key) {
            return is_proved;
        }
        // The game has left the way that `open` was for, so that list only lends its room.
        self.prover.trail = Some(std::mem::take(open));
        let draws = std::iter::repeat_with(|| coming.draw()).take(LONGEST_LINE);
        if self.attempt(|it, state, steps| it.try_one_line(state, steps, draws)).0 == Err(Setback::Capture) {
            *open = self.prover.trail.take().unwrap_or_default();
            return false;
        }
        let mut later = Vec::new();
        let (result, steps, work) = self.attempt(|it, state, steps| it.try_every_line(state, steps, &mut later));
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        // A proof from a later position is a part of this one, but for its first step, so it keeps within the limits.
        if result.is_ok() && steps < limits::PROOF_STEPS / 2 && work < limits::PROOF_WORK / 2 {
            self.known.extend(later.into_iter().map(|key| (key, true)));
        }
        self.known.insert(key, result.is_ok());
        result.is_ok()
    }
}
