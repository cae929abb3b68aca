//! The bounds that have been proved for positions, in a table of limited size that threads share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::INFINITY;
use super::memory::Memory;

const VALUE_BITS: u32 = 22;
const MOVE_BITS: u32 = 12;

/// What is known of one position.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub lower: i32,
    pub upper: i32,
    /// The index of the move to try first.
    pub best: Option<usize>,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { lower: -INFINITY, upper: INFINITY, best: None };

    /// From the top: the size of the work that proved it, the move, the upper and the lower bound.
    fn pack(self, work: u64) -> u64 {
        let best = self.best.map_or(0, |best| best as u64 + 1);
        let head = u64::from(work.max(1).ilog2() + 1) << MOVE_BITS | if best >> MOVE_BITS == 0 { best } else { 0 };
        (head << VALUE_BITS | (self.upper + INFINITY) as u64) << VALUE_BITS | (self.lower + INFINITY) as u64
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        let value = |bits: u64| (bits & ((1 << VALUE_BITS) - 1)) as i32 - INFINITY;
        let best = (data >> (2 * VALUE_BITS)) as usize & ((1 << MOVE_BITS) - 1);
        Self { lower: value(data), upper: value(data >> VALUE_BITS), best: best.checked_sub(1) }
    }
}

/// One cache line, with four entries. Half of a key picks the bucket, and the other half is kept as a check.
///
/// First come the checks. Each is mixed with its data, so that an entry which two threads wrote at once matches no key.
/// Then come the data, which are 0 where a slot is free.
type Bucket = [[AtomicU64; 4]; 2];
const WORDS: usize = size_of::<Bucket>() / size_of::<u64>();

pub struct Table<'m> {
    buckets: &'m [Bucket],
}

impl<'m> Table<'m> {
    /// The memory for a table of so many bytes, or of fewer if those cannot be had.
    pub fn memory(bytes: usize) -> Option<Memory> {
        let sizes = std::iter::successors(Some(bytes / size_of::<Bucket>()), |&size| (size > 2).then_some(size / 2));
        sizes.map(|buckets| buckets.max(2) * WORDS).find_map(Memory::new)
    }

    pub fn new(memory: &'m mut Memory) -> Self {
        let words = memory.words();
        let aligned = &words[words.as_ptr().align_offset(size_of::<Bucket>()) % WORDS..];
        Self { buckets: aligned.as_chunks().0.as_chunks().0 }
    }

    #[inline]
    fn index(&self, key: u128) -> usize {
        ((u128::from(key as u64) * self.buckets.len() as u128) >> 64) as usize
    }

    /// Begins to fetch a key's bucket from memory, so that a later look need not wait for it.
    #[inline]
    pub fn prefetch(&self, key: u128) {
        prefetch_index::prefetch_index(self.buckets, self.index(key));
    }

    #[inline]
    pub fn get(&self, key: u128) -> Bounds {
        let ([checks, data], check, mut found) =
            (&self.buckets[self.index(key)], (key >> 64) as u64, Bounds::UNKNOWN.pack(0));
        // No branch waits for the bucket, so several look-ups can wait for memory together.
        for (data, mixed) in data.iter().zip(checks) {
            let data = data.load(Relaxed);
            found = std::hint::select_unpredictable(mixed.load(Relaxed) ^ data == check, data, found);
        }
        Bounds::unpack(found)
    }

    /// Keeps bounds that took `work` positions to prove, in place of whatever was cheapest.
    #[inline]
    pub fn put(&self, key: u128, bounds: Bounds, work: u64) {
        let ([checks, slots], check) = (&self.buckets[self.index(key)], (key >> 64) as u64);
        let worth = |slot: usize| {
            let data = slots[slot].load(Relaxed);
            let is_own = checks[slot].load(Relaxed) ^ data == check;
            std::hint::select_unpredictable(is_own, 0, (data >> 56) + 1) << 2 | slot as u64
        };
        let (slot, data) = ((worth(0).min(worth(1)).min(worth(2).min(worth(3))) & 3) as usize, bounds.pack(work));
        slots[slot].store(data, Relaxed);
        checks[slot].store(check ^ data, Relaxed);
    }
}
