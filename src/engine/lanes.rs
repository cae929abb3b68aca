//! Cells as the lanes of a vector.

use wide::bytemuck::cast;
use wide::{i8x16, i16x8, i32x8, u8x16};

pub(super) const LANES: usize = 16;

/// Cells as bytes. One that is over 127 becomes 127.
#[inline(always)]
pub(super) fn narrow(cells: &[i32; LANES]) -> i8x16 {
    i8x16::from_i16x16_saturate(cast(halves(cells)))
}

/// Cells from 0 to 255 as the bytes of a word, the first lowest.
#[inline(always)]
pub(super) fn pack(cells: &[i32; LANES]) -> u128 {
    let [low, high] = halves(cells);
    u128::from_le_bytes(u8x16::narrow_i16x8(low, high).to_array())
}

#[inline(always)]
fn halves(cells: &[i32; LANES]) -> [i16x8; 2] {
    let [low, high]: [i32x8; 2] = cast(*cells);
    [i16x8::from_i32x8_saturate(low), i16x8::from_i32x8_saturate(high)]
}
