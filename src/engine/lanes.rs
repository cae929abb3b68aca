//! Cells as the lanes of a vector. A position has a whole number of blocks of them.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x4, i32x8, u8x16, u64x2};

use super::key::Key;

pub(super) const LANES: usize = 16;
/// The lanes that one instruction takes. A read waits if it straddles two recent writes, so all begin at a multiple.
pub(super) const QUARTER: usize = 4;

type Block = [i32; LANES];
pub(super) type Bytes = [u8; LANES];

/// A position's cells, as numbers or as bytes.
pub(super) trait Cells {
    fn value(&self, cell: usize) -> i32;
    /// A bit for each cell of a block, from `first` on, that has one of some values.
    fn probe(&self, first: usize, probe: &Probe) -> u32;
    /// The same for the cells that are above 0.
    fn positive(&self, first: usize) -> u32;
    /// The cells themselves if they fit, and otherwise a hash too wide for two to meet by accident.
    fn fingerprint(&self, cells: usize) -> u128;

    /// Those of the first 64 places that have seeds. The bits beyond the board mean nothing.
    #[inline(always)]
    fn occupied(&self, places: usize) -> u64 {
        let mut mask = self.positive(0).into();
        if places > LANES {
            mask |= u64::from(self.positive(LANES)) << LANES;
            if places > 2 * LANES {
                mask |= u64::from(self.positive(2 * LANES)) << (2 * LANES);
                mask |= if places > 3 * LANES { u64::from(self.positive(3 * LANES)) << (3 * LANES) } else { 0 };
            }
        }
        mask
    }

    /// The same for the first 128.
    #[inline(always)]
    fn all_occupied(&self, places: usize) -> u128 {
        let later = (64..places).step_by(LANES).map(|first| u64::from(self.positive(first)) << (first % 64));
        u128::from(later.fold(0, |mask, more| mask | more)) << 64 | u128::from(self.occupied(places))
    }
}

impl Cells for [i32] {
    #[inline(always)]
    fn value(&self, cell: usize) -> i32 {
        self[cell]
    }

    #[inline(always)]
    fn probe(&self, first: usize, probe: &Probe) -> u32 {
        probe.values.among(&self[first..first + LANES].as_chunks().0[0])
    }

    #[inline(always)]
    fn positive(&self, first: usize) -> u32 {
        positive(&self[first..first + LANES].as_chunks().0[0])
    }

    #[inline(always)]
    fn fingerprint(&self, _: usize) -> u128 {
        match <&Block>::try_from(self).ok().and_then(pack) {
            Some(bytes) => u128::from_le_bytes(bytes),
            None => Key::default().with_cells(self).done(),
        }
    }
}

/// Some values, made ready to be looked for among bytes too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Probe {
    values: Values,
    bits: u8x16,
    low: u8x16,
    span: u8x16,
}

impl Probe {
    pub fn new(values: Values) -> Self {
        // The range may wrap round, so it leaves of the bytes a run, or one at each end.
        let (low, high) = (i64::from(values.low as u32), i64::from(values.low as u32) + i64::from(values.span));
        let [first, wrapped] = [0, 1 << 32].map(|zero: i64| (high.min(zero + 255) - low.max(zero) + 1).max(0));
        let [bits, low, span] = match first + wrapped {
            0 => [0, 1, 0],
            count => [values.bits as u8, if first > 0 { low as u8 } else { 0 }, (count - 1) as u8],
        }
        .map(u8x16::splat);
        Self { values, bits, low, span }
    }

    pub fn others(&self) -> Self {
        Self::new(self.values.others())
    }

    #[inline(always)]
    pub fn among_bytes(&self, bytes: &Bytes) -> u32 {
        let above_low = (u8x16::from_array(*bytes) & self.bits) - self.low;
        above_low.min(self.span).simd_eq(above_low).to_bitmask()
    }
}

/// A set of numbers: those of which some bits lie in a range. The range may wrap round, but is never full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Values {
    bits: i32,
    low: i32,
    span: u32,
}

impl Values {
    pub const POSITIVE: Self = Self { bits: !0, low: 1, span: i32::MAX as u32 - 1 };
    pub const ALL: Self = Self { bits: 0, low: 0, span: 0 };

    /// `None` if that is no number, or every number.
    pub fn range(low: i32, high: i32) -> Option<Self> {
        (low <= high && high.abs_diff(low) < u32::MAX).then(|| Self { bits: !0, low, span: high.abs_diff(low) })
    }

    pub fn exactly(value: i32) -> Self {
        Self { bits: !0, low: value, span: 0 }
    }

    /// Those with any of these bits.
    pub fn with_bits(bits: i32) -> Self {
        Self { bits, low: 0, span: 0 }.others()
    }

    pub fn others(self) -> Self {
        Self { low: self.low.wrapping_add_unsigned(self.span + 1), span: u32::MAX - self.span - 1, ..self }
    }

    /// If it is a plain range: the first number that it has, and the first after that which it lacks.
    pub fn bounds(self) -> Option<[i32; 2]> {
        (self.bits == !0).then_some([self.low, self.others().low])
    }

    /// Whether it has a number exactly when it has the one that is 8 greater.
    pub fn repeats_after_eight(self) -> bool {
        self.bits & !7 == 0
    }

    /// A guess at how often a cell has one of them: most registers are 0 for most of the time.
    pub fn breadth(self) -> usize {
        [0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5].into_iter().filter(|&value| self.contains(value)).count()
    }

    #[inline(always)]
    pub fn contains(self, value: i32) -> bool {
        (value & self.bits).wrapping_sub(self.low) as u32 <= self.span
    }

    /// A bit for each cell that has one of the values.
    #[inline(always)]
    pub fn among(self, cells: &Block) -> u32 {
        // Flipping the top bits makes a signed comparison serve.
        let (bits, low, span) =
            (i32x4::splat(self.bits), i32x4::splat(self.low ^ i32::MIN), i32x4::splat(self.span as i32 ^ i32::MIN));
        let quarter = |at: usize| ((quarters(cells)[at] & bits) - low).simd_gt(span);
        let outside = [quarter(0), quarter(1), quarter(2), quarter(3)];
        narrow(&cast(outside)).to_bitmask() ^ 0xFFFF
    }
}

/// A bit for each cell that is above 0.
#[inline(always)]
pub(super) fn positive(cells: &Block) -> u32 {
    narrow(cells).simd_gt(i8x16::splat(0)).to_bitmask()
}

#[inline(always)]
pub(super) fn positive_bytes(bytes: &Bytes) -> u32 {
    u8x16::from_array(*bytes).simd_eq(u8x16::splat(0)).to_bitmask() ^ 0xFFFF
}

/// A bit for each of 64 bytes that has one bit set.
#[inline(always)]
pub(super) fn with_bit(bytes: &[u8; 64], bit: u32) -> u64 {
    let has_it = |block: &Bytes| positive_bytes(&(u8x16::from_array(*block) & u8x16::splat(1 << bit)).to_array());
    bytes.as_chunks().0.iter().rfold(0, |found, block| found << LANES | u64::from(has_it(block)))
}

/// A bit for each of up to 64 masks, in fours, that has any of some bits.
#[inline(always)]
pub(super) fn meeting(masks: &[u64], bits: u64) -> u64 {
    let (fours, [low, high]) =
        (masks.as_chunks::<4>().0.iter(), [bits, bits >> 32].map(|half| i32x4::splat(half as i32)));
    let half = |four: &[u64; 4], shift: u32| i32x4::from_array(four.map(|mask| (mask >> shift) as i32));
    let note = |lacking: u64, met: i32x4| lacking << 4 | u64::from(met.simd_eq(i32x4::ZERO).to_bitmask());
    // Most boards have no more than 32 places.
    !match bits >> 32 {
        0 => fours.rfold(!0, |lacking, four| note(lacking, half(four, 0) & low)),
        _ => fours.rfold(!0, |lacking, four| note(lacking, half(four, 0) & low | half(four, 32) & high)),
    }
}

/// Adds up some cells of each of several blocks. They must be from 0 to 255.
#[derive(Default)]
pub(super) struct Sum(i32x4);

/// 1 for each cell that counts, and 0 for the others.
pub(super) type Weights = [i16; LANES];

impl Sum {
    #[inline(always)]
    pub fn add(&mut self, cells: &Block, weights: &Weights) {
        let ([low, high], weights) = (halves(cells), cast::<_, [i16x8; 2]>(*weights));
        self.0 += low.dot(weights[0]) + high.dot(weights[1]);
    }

    #[inline(always)]
    pub fn total(self) -> i32 {
        self.0.reduce_add()
    }
}

/// Two words as one block, each with its lowest byte first.
#[inline(always)]
pub(super) fn join(first: u64, second: u64) -> Bytes {
    cast(u64x2::from_array([first.to_le(), second.to_le()]))
}

/// The cells as bytes, if each is from 0 to 255.
#[inline(always)]
pub(super) fn pack(cells: &Block) -> Option<Bytes> {
    let [low, high] = halves(cells);
    let fits = ((low | high) & i16x8::splat(!255)).simd_eq(i16x8::splat(0)).all();
    fits.then(|| u8x16::narrow_i16x8(low, high).to_array())
}

#[inline(always)]
pub(super) fn unpack(bytes: &Bytes) -> Block {
    let (bytes, zero) = (u8x16::from_array(*bytes), u8x16::splat(0));
    let widened = [u8x16::interleave_low(bytes, zero), u8x16::interleave_high(bytes, zero)];
    let [low, high] = widened.map(|half| [u8x16::interleave_low(half, zero), u8x16::interleave_high(half, zero)]);
    cast::<_, Block>([low, high]).map(i32::from_le)
}

#[inline(always)]
fn quarters(cells: &Block) -> [i32x4; 4] {
    cast(*cells)
}

#[inline(always)]
fn halves(cells: &Block) -> [i16x8; 2] {
    let [low, high]: [i32x8; 2] = cast(*cells);
    [i16x8::from_i32x8_saturate(low), i16x8::from_i32x8_saturate(high)]
}

/// Cells as bytes, which keep their signs.
#[inline(always)]
fn narrow(cells: &Block) -> i8x16 {
    i8x16::from_i16x16_saturate(cast(halves(cells)))
}
