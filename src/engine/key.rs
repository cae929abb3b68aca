//! Hashes of positions, 128 bits wide so that two do not meet by accident.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::lanes::{Bytes, LANES, pack};
use super::{Seat, Stage, State};

pub(super) const MULTIPLIER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;

/// A hash under way. Each step is a bijection, so inputs that differ in one step never meet.
#[derive(Clone, Copy, Default)]
pub(super) struct Key(u128);

impl Key {
    /// The key of a position in some round, given that of its cells.
    #[inline(always)]
    pub fn of(state: &State, round: u32, cells: Self) -> u128 {
        let key = cells.with_turn(round, state.mover);
        let is_plain = matches!(state.stage, Stage::Move) && state.cursor.next.is_none() && state.cursor.captured == 0;
        if is_plain { key } else { key.with_cursor(state) }.done()
    }

    #[inline(never)]
    fn with_cursor(mut self, state: &State) -> Self {
        match state.stage {
            // These two can be set before the move, by a capture at the turn's start or before an extra move.
            Stage::Move => (state.cursor.next, state.cursor.captured).hash(&mut self),
            _ => (state.stage, state.cursor).hash(&mut self),
        }
        self
    }

    /// A change in the last word's top bytes has come to only a few bits so far. The first product spreads it, or else
    /// a small change in this word could undo it.
    #[inline]
    pub fn with(self, word: u128) -> Self {
        Self((self.0.wrapping_mul(MULTIPLIER) ^ word).wrapping_mul(MULTIPLIER).rotate_left(61))
    }

    #[inline]
    pub fn with_bytes(self, bytes: Bytes) -> Self {
        self.with(u128::from_le_bytes(bytes))
    }

    /// As if some of the bytes were 0.
    #[inline(always)]
    pub fn with_bytes_but(self, bytes: Bytes, hidden: Range<usize>) -> Self {
        let below = |byte: usize| !u128::MAX.unbounded_shl(8 * byte as u32);
        self.with(u128::from_le_bytes(bytes) & !(below(hidden.end) ^ below(hidden.start)))
    }

    #[inline(always)]
    pub fn with_turn(self, round: u32, mover: Seat) -> Self {
        self.with(u128::from(round) << 8 | u128::from(mover.0))
    }

    #[inline]
    pub fn with_cells(self, cells: &[i32]) -> Self {
        cells
            .as_chunks()
            .0
            .iter()
            .fold(self, |key, block| pack(block).map_or_else(|| key.with_wide(block), |bytes| key.with_bytes(bytes)))
    }

    /// As if some of the cells were 0.
    #[inline]
    pub fn with_cells_but(self, cells: &[i32], hidden: Range<usize>) -> Self {
        (0..).step_by(LANES).zip(cells.as_chunks().0).fold(self, |key, (first, block)| match pack(block) {
            Some(bytes) => {
                key.with_bytes_but(bytes, hidden.start.saturating_sub(first)..hidden.end.saturating_sub(first))
            }
            None => key.with_cells(&std::array::from_fn::<_, LANES, _>(|at| {
                if hidden.contains(&(first + at)) { 0 } else { block[at] }
            })),
        })
    }

    #[cold]
    fn with_wide(self, block: &[i32; LANES]) -> Self {
        let word = |cells: &[i32; 4]| cells.iter().rev().fold(0, |word, &cell| word << 32 | u128::from(cell as u32));
        block.as_chunks().0.iter().fold(self.with(MULTIPLIER), |key, four| key.with(word(four)))
    }

    #[inline]
    pub fn done(self) -> u128 {
        let mixed = self.0.wrapping_mul(MULTIPLIER);
        mixed ^ mixed >> 64
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(16) {
            *self = self.with(chunk.iter().fold(1, |word, &byte| word << 8 ^ u128::from(byte)));
        }
    }

    fn finish(&self) -> u64 {
        self.done() as u64
    }
}
