//! Random numbers that are the same on every platform and for any number of threads.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

#[derive(Clone)]
pub struct Random(Pcg32);

impl Random {
    /// The generator for the `index`th game of a study with this seed.
    pub fn new(seed: u64, index: u64) -> Self {
        // Neighbouring PCG streams are correlated, so both numbers are scrambled first.
        Self(Pcg32::new(scramble(scramble(seed) ^ index), scramble(index)))
    }

    /// A number from 0 up to `bound`, which is not 0. The bias is below `bound` in 2^32.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        scale(self.draw(), bound)
    }

    /// A number for [`scale`], where the bound is not yet known.
    #[inline]
    pub fn draw(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// One of `items`, which is not empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

#[inline]
pub fn scale(draw: u32, bound: usize) -> usize {
    ((u64::from(draw) * bound as u64) >> 32) as usize
}

/// SplitMix64's output function.
pub fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}
