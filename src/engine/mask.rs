//! Sets of places or cells, as the bits of a word.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Place;

/// A word that is used as a set of indexes.
pub(super) trait Mask:
    Copy
    + Eq
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const EMPTY: Self;
    /// How many indexes it can hold.
    const WIDTH: usize;

    /// These bits, moved up to begin at an index that is below the width.
    fn at(bits: u32, index: usize) -> Self;

    /// The set of one place, which is empty for `Place::NONE`.
    fn of(place: Place) -> Self;

    /// `index` is below the width.
    fn has(self, index: usize) -> bool;

    fn count(self) -> u32;

    fn rotated(self, places: u32) -> Self;

    /// Sixty-four of its bits, the lowest being word 0.
    fn word(self, word: usize) -> u64;

    fn take_lowest(&mut self) -> Option<usize>;

    fn take_highest(&mut self) -> Option<usize>;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    fn collect(indexes: impl IntoIterator<Item = usize>) -> Self {
        indexes.into_iter().fold(Self::EMPTY, |mask, index| mask | Self::at(1, index))
    }
}

macro_rules! mask {
    ($word:ty) => {
        impl Mask for $word {
            const EMPTY: Self = 0;
            const WIDTH: usize = Self::BITS as usize;

            #[inline(always)]
            fn at(bits: u32, index: usize) -> Self {
                Self::from(bits).wrapping_shl(index as u32)
            }

            #[inline(always)]
            fn of(place: Place) -> Self {
                Self::unbounded_shl(1, place.0.into())
            }

            #[inline(always)]
            fn has(self, index: usize) -> bool {
                self.wrapping_shr(index as u32) & 1 == 1
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn rotated(self, places: u32) -> Self {
                self.rotate_left(places)
            }

            #[inline(always)]
            fn word(self, word: usize) -> u64 {
                self.wrapping_shr(64 * word as u32) as u64
            }

            #[inline(always)]
            fn take_lowest(&mut self) -> Option<usize> {
                let lowest = (*self != 0).then(|| self.trailing_zeros() as usize);
                *self &= self.wrapping_sub(1);
                lowest
            }

            #[inline(always)]
            fn take_highest(&mut self) -> Option<usize> {
                let highest = self.checked_ilog2()?;
                *self ^= 1 << highest;
                Some(highest as usize)
            }
        }
    };
}

mask!(u64);
mask!(u128);

/// The indexes of the bits that are set, lowest first.
#[inline(always)]
pub(super) fn bits<M: Mask>(mut mask: M) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || mask.take_lowest())
}

/// The bits of a mask that pass a test.
#[inline(always)]
pub(super) fn retain<M: Mask>(mut mask: M, mut passes: impl FnMut(usize) -> bool) -> M {
    let mut passed = M::EMPTY;
    while let Some(index) = mask.take_lowest() {
        passed = passed | M::at(passes(index).into(), index);
    }
    passed
}
