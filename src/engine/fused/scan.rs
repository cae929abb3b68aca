//! Puts a probe to every place at once, sixteen cells to a vector.

use std::ops::Range;

use wide::i8x16;

use super::probe::{Probe, TOP, is_among};
use crate::engine::lanes::{LANES, narrow};
use crate::engine::mask::{Mask, bits, retain};
use crate::engine::{Rules, Seat};

/// A probe, for each seat.
pub(super) struct Scan<M> {
    sides: Vec<Side<M>>,
    /// What one reading costs, in the units of the work limit.
    pub work: i64,
}

struct Side<M> {
    places: M,
    windows: Vec<Window<M>>,
    /// The cells and the values of each column that no vector can test, as they are more than two ranges.
    others: Vec<(Range<usize>, u64)>,
    /// There are such columns, or a position has too few cells to fill a vector.
    is_awkward: bool,
}

/// A test of neighbouring cells. It may take in some of other columns, so as to lie within the position.
struct Window<M> {
    first: u32,
    /// How far to rotate a bit for each cell, to make it the bit of its place.
    turn: u32,
    /// The places that it does not speak for.
    exempt: M,
    spans: [Span; 2],
}

/// A range of bytes. Adding `lift` takes its top to `i8::MAX`, and so all that lies above it below 0.
#[derive(Clone, Copy)]
struct Span {
    lift: i8x16,
    floor: i8x16,
}

impl<M: Mask> Scan<M> {
    pub fn new(rules: &Rules, probe: &Probe) -> Self {
        let sides: Vec<_> = rules.board.all_seats().map(|seat| Side::<M>::new(rules, probe, seat)).collect();
        let work = |side: &Side<M>| 4 + 2 * side.windows.len() + side.others.len() * side.places.count() as usize;
        Self { work: sides.iter().map(work).max().unwrap_or(0) as i64, sides }
    }

    /// Those of the places in a mask that pass.
    #[inline(always)]
    pub fn filter(&self, cells: &[i32], me: Seat, mask: M) -> M {
        self.sides[me.index()].filter(cells, mask)
    }

    /// All the places that pass.
    #[inline(always)]
    pub fn all(&self, cells: &[i32], me: Seat) -> M {
        self.filter(cells, me, !M::EMPTY)
    }

    /// As [`Scan::filter`], for each seat in turn.
    #[inline(always)]
    pub fn for_each_seat(&self, cells: &[i32], mask: M) -> impl Iterator<Item = M> {
        self.sides.iter().map(move |side| side.filter(cells, mask))
    }
}

impl<M: Mask> Side<M> {
    fn new(rules: &Rules, probe: &Probe, me: Seat) -> Self {
        let places = M::collect(rules.board.all_places().filter(|&it| probe.admits(me, it)).map(|it| it.index()));
        let (mut windows, mut others) = (Vec::new(), Vec::new());
        for column in &probe.columns {
            let Some(spans) = spans(column.values[me.index()] & column.possible) else {
                others.push((column.cells.clone(), column.values[me.index()]));
                continue;
            };
            let (start, mut left) = (column.cells.start, places & M::collect(0..column.cells.len()));
            while let Some(lowest) = bits(left).next() {
                let first = (start + lowest).min(rules.start.len().saturating_sub(LANES));
                let covered = M::collect(bits(left).take_while(|place| start + place < first + LANES));
                let turn = first.wrapping_sub(start) % M::WIDTH;
                windows.push(Window { first: first as u32, turn: turn as u32, exempt: !covered, spans });
                left = left ^ covered;
            }
        }
        let is_awkward = !others.is_empty() || (rules.start.len() < LANES && !windows.is_empty());
        Self { places, windows, others, is_awkward }
    }

    #[inline(always)]
    fn filter(&self, cells: &[i32], mask: M) -> M {
        if self.is_awkward { self.filter_awkwardly(cells, mask) } else { self.sweep(cells, mask) }
    }

    #[inline(always)]
    fn sweep(&self, cells: &[i32], mask: M) -> M {
        self.windows.iter().fold(mask & self.places, |mask, Window { first, turn, exempt, spans: [one, other] }| {
            let first = *first as usize;
            let Some(cells) = cells[first..first + LANES].first_chunk() else { return mask };
            let bytes = narrow(cells);
            let passed = (bytes + one.lift).simd_gt(one.floor) | (bytes + other.lift).simd_gt(other.floor);
            mask & (M::at(passed.to_bitmask(), 0).rotated(*turn) | *exempt)
        })
    }

    #[inline(never)]
    fn filter_awkwardly(&self, cells: &[i32], mask: M) -> M {
        let mut padded = [0; LANES];
        let mask = if cells.len() < LANES {
            padded[..cells.len()].copy_from_slice(cells);
            self.sweep(&padded, mask)
        } else {
            self.sweep(cells, mask)
        };
        self.others.iter().fold(mask, |mask, (column, values)| {
            let cells = &cells[column.clone()];
            retain(mask, |place| cells.get(place).is_none_or(|&value| is_among(value, *values)))
        })
    }
}

fn spans(mut values: u64) -> Option<[Span; 2]> {
    let spans = [(); 2].map(|()| {
        if values == 0 {
            return Span { lift: i8x16::ZERO, floor: i8x16::splat(i8::MAX) };
        }
        let low = values.trailing_zeros();
        let end = low + (values >> low).trailing_ones();
        values &= u64::MAX.unbounded_shl(end);
        let lift = if end > TOP { 0 } else { i8::MAX - (end as i8 - 1) };
        Span { lift: i8x16::splat(lift), floor: i8x16::splat(low as i8 - 1 + lift) }
    });
    (values == 0).then_some(spans)
}
