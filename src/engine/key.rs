//! Hashes of positions, 128 bits wide so that two do not meet by accident.

use std::hash::{Hash, Hasher};

use super::{Stage, State};

const MULTIPLIER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;

/// A hash under way. Each step is a bijection, so inputs that differ in one step never meet.
#[derive(Clone, Copy, Default)]
pub(super) struct Key(u128);

impl Key {
    /// The key of a position, with these two runs of its cells standing for them all.
    pub fn of(state: &State, cells: &[i32], more: &[i32]) -> u128 {
        let mut key = Self::default().with(u128::from(state.round) << 8 | u128::from(state.mover.0));
        key = key.with_cells(cells).with_cells(more);
        if state.stage != Stage::Move {
            (state.stage, state.cursor).hash(&mut key);
        } else if state.cursor.next.is_some() || state.cursor.captured > 0 {
            // These two can be set before the move, by a capture at the turn's start or before an extra move.
            (state.cursor.next, state.cursor.captured).hash(&mut key);
        }
        key.done()
    }

    #[inline]
    pub fn with(self, word: u128) -> Self {
        Self((self.0 ^ word).wrapping_mul(MULTIPLIER).rotate_left(61))
    }

    #[inline]
    pub fn with_cells(self, cells: &[i32]) -> Self {
        let word = |cells: &[i32]| cells.iter().rev().fold(0, |word, &cell| word << 32 | u128::from(cell as u32));
        let (fours, rest) = cells.as_chunks::<4>();
        fours.iter().fold(self, |key, four| key.with(word(four))).with(word(rest))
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
