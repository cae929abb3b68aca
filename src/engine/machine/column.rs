//! Reads a value for every place at once.

use std::ops::Range;

use super::program::Mask;
use crate::engine::lanes::{self, LANES, Values};
use crate::engine::{Place, Rules, State};

/// The cells that hold one value for each place, or for each hole: the seeds, or a register.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine) struct Column {
    start: u32,
    length: u32,
    /// The first of a block's worth of cells that take it all in, or its first part.
    window: u32,
}

impl Column {
    pub fn new(rules: &Rules, cells: Range<usize>) -> Self {
        let window = cells.start.min(rules.start.len().next_multiple_of(LANES) - LANES);
        Self { start: cells.start as u32, length: cells.len() as u32, window: window as u32 }
    }

    #[inline(always)]
    pub fn cell(self, place: Place) -> Option<usize> {
        (u32::from(place.0) < self.length).then(|| self.start as usize + place.index())
    }

    pub fn has(self, cell: usize) -> bool {
        (self.start..self.start + self.length).contains(&(cell as u32))
    }

    /// It is 0 where there is no cell.
    #[inline(always)]
    pub fn value(self, state: &State, place: Place) -> i32 {
        self.cell(place).map_or(0, |cell| state.cells[cell])
    }

    #[inline(always)]
    pub(super) fn positive(self, state: &State) -> Mask {
        self.read(state, lanes::positive)
    }

    /// The places that have one of the values.
    #[inline(always)]
    pub(super) fn scan(self, state: &State, values: Values) -> Mask {
        let found = self.read(state, |cells| values.among(cells));
        if values.contains(0) { found | Mask::MAX.unbounded_shl(self.length) } else { found }
    }

    #[inline(always)]
    fn read(self, state: &State, test: impl Fn(&[i32; LANES]) -> u32) -> Mask {
        let (start, length) = (self.start as usize, self.length as usize);
        if length <= LANES
            && let Some(cells) = state.cells[self.window as usize..].first_chunk()
        {
            return Mask::from(test(cells) >> (self.start - self.window) & !(u32::MAX << length));
        }
        let blocks = &state.cells.as_chunks::<LANES>().0[start / LANES..(start + length).div_ceil(LANES)];
        let mut later: Mask = 0;
        for block in blocks[1..].iter().rev() {
            later = later << LANES | Mask::from(test(block));
        }
        let found = later << (LANES - start % LANES) | Mask::from(test(&blocks[0]) >> (start % LANES));
        found & !Mask::MAX.unbounded_shl(self.length)
    }
}
