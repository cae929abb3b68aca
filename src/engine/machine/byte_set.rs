//! Sets of numbers below 256: the values that a byte may hold, or the bytes of an image.

use std::ops::{BitAnd, BitXor, Not};

use super::program::each;
use crate::engine::CountSet;
use crate::engine::lanes::Values;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    /// For each bit, the numbers that have it.
    pub const WITH_BIT: [Self; 8] = {
        let (mut sets, mut at) = ([Self([0; 4]); 8], 0);
        while at < 8 * 256 {
            sets[at / 256].0[at % 256 / 64] |= (at as u64 >> (at / 256) & 1) << (at % 64);
            at += 1;
        }
        sets
    };

    /// Those below `end`, which is at most 256.
    #[inline(always)]
    pub fn below(end: usize) -> Self {
        static BELOW: [ByteSet; 257] = {
            let (mut sets, mut at) = ([ByteSet([0; 4]); _], 0);
            while at < 256 {
                sets[at + 1] = sets[at];
                sets[at + 1].0[at / 64] |= 1 << (at % 64);
                at += 1;
            }
            sets
        };
        BELOW[end]
    }

    /// Those that are below a bound once they have gained so much.
    #[inline(always)]
    fn short_of(bound: i64, gain: i32) -> Self {
        Self::below((bound - i64::from(gain)).clamp(0, 256) as usize)
    }

    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    pub fn add(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    pub fn members(self) -> impl Iterator<Item = usize> {
        (0..).step_by(64).zip(self.0).flat_map(|(first, word)| each(word).map(move |bit| first + bit))
    }

    pub fn len(&self) -> u16 {
        self.0.iter().filter(|&&word| word != 0).map(|word| word.count_ones() as u16).sum()
    }

    /// One more than its greatest member, or 0 if it has none.
    pub fn end(&self) -> usize {
        self.0.iter().rposition(|&word| word != 0).map_or(0, |at| 64 * at + self.0[at].ilog2() as usize + 1)
    }
}

/// A test of a number.
pub(super) trait Criterion {
    fn admits(&self, value: i32) -> bool;

    /// The bytes that it admits once they have gained so much, if that is quick to tell.
    fn bytes(&self, _gain: i32) -> Option<ByteSet> {
        None
    }
}

impl<F: Fn(i32) -> bool> Criterion for F {
    fn admits(&self, value: i32) -> bool {
        self(value)
    }
}

impl Criterion for Values {
    #[inline(always)]
    fn admits(&self, value: i32) -> bool {
        self.contains(value)
    }

    fn bytes(&self, gain: i32) -> Option<ByteSet> {
        if self.repeats_after_eight() {
            let eight: u64 = (0..8).map(|member| u64::from(self.contains(gain.wrapping_add(member))) << member).sum();
            return Some(ByteSet([eight * (u64::MAX / 255); _]));
        }
        let [one, other] = self.bounds()?.map(|bound| ByteSet::short_of(bound.into(), gain));
        Some(if (one ^ other).has(0) == self.contains(gain) { one ^ other } else { !(one ^ other) })
    }
}

impl Criterion for CountSet {
    #[inline(always)]
    fn admits(&self, value: i32) -> bool {
        self.contains(value)
    }

    fn bytes(&self, gain: i32) -> Option<ByteSet> {
        let outside = |&(low, high): &(i32, i32)| {
            !(ByteSet::short_of(i64::from(high) + 1, gain) & !ByteSet::short_of(low.into(), gain))
        };
        Some(!self.ranges()?.iter().map(outside).fold(ByteSet::below(256), ByteSet::bitand))
    }
}

impl FromIterator<usize> for ByteSet {
    #[inline(always)]
    fn from_iter<T: IntoIterator<Item = usize>>(members: T) -> Self {
        let mut set = Self::default();
        members.into_iter().for_each(|member| set.add(member));
        set
    }
}

impl BitAnd for ByteSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitXor for ByteSet {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl Not for ByteSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
