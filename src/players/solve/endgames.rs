//! The exact worth of every position with few seeds left, in a race to fill the stores that has no registers.
//!
//! Each has a byte of its own, which is filled when the search first needs it.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::engine::{Cursor, Rules, Seat, Stage, State};

/// The most seeds whose gain fits in a byte.
const MOST_SEEDS: usize = 127;

pub struct Endgames {
    /// The most seeds in the holes.
    seeds: usize,
    /// For each hole and each number, the ways to put fewer seeds than that in the holes up to it.
    ways: Vec<[usize; MOST_SEEDS + 1]>,
    /// What South will still gain on North, plus 128. It is 0 until that is known.
    gains: Vec<AtomicU8>,
}

impl Endgames {
    /// For as many seeds as fit in this many bytes, up to `seeds`.
    pub fn new(rules: &Rules, seeds: usize, bytes: usize) -> Option<Self> {
        let mut ways = vec![std::array::from_fn(|seeds| seeds)];
        for hole in 1..rules.board.holes() {
            let mut row = [0_usize; MOST_SEEDS + 1];
            (1..=MOST_SEEDS).for_each(|seeds| row[seeds] = row[seeds - 1].saturating_add(ways[hole - 1][seeds]));
            ways.push(row);
        }
        let all = ways.last().filter(|_| rules.registers.is_empty())?;
        let seeds = (1..MOST_SEEDS.min(seeds + 1)).rfind(|&seeds| all[seeds + 1] <= bytes / 2)?;
        let mut gains = Vec::new();
        gains.try_reserve_exact(2 * all[seeds + 1]).ok()?;
        gains.resize_with(2 * all[seeds + 1], AtomicU8::default);
        Some(Self { seeds, ways, gains })
    }

    /// Where a position is kept, given the seeds in its holes.
    #[inline]
    pub fn index(&self, rules: &Rules, position: &State, seeds: i32) -> Option<usize> {
        let (Cursor { next: None, captured: 0, hand: 0, .. }, Stage::Move) = (position.cursor, position.stage) else {
            return None;
        };
        self.index_of(position.holes(rules), position.mover, seeds)
    }

    /// The same for a position at rest, given its cells.
    #[inline(always)]
    pub fn index_of(&self, cells: &[impl Copy + Into<i32>], mover: Seat, seeds: i32) -> Option<usize> {
        (seeds as usize <= self.seeds).then(|| {
            let (mut index, mut so_far) = (0, 0);
            for (&count, ways) in cells.iter().zip(&self.ways) {
                so_far += count.into() as usize;
                index += ways[so_far & MOST_SEEDS];
            }
            2 * index + usize::from(mover != Seat::SOUTH)
        })
    }

    #[inline]
    pub fn prefetch(&self, index: usize) {
        prefetch_index::prefetch_index(&self.gains, index);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<i32> {
        Some(self.gains[index].load(Relaxed)).filter(|&byte| byte != 0).map(|byte| i32::from(byte) - 128)
    }

    #[inline]
    pub fn put(&self, index: usize, gain: i32) {
        self.gains[index].store((gain + 128) as u8, Relaxed);
    }
}
