//! Notes what some steps of a turn read and write, so that the graph can repeat them wherever those reads come out alike.
//!
//! The machine reads and writes cells through the methods here. Adding seeds to a cell needs no note, since it is the
//! same whatever the cell held. Anything else that depends on the position must call [`Interpreter::gives_up_trace`].

use smallvec::SmallVec;

use super::column::Column;
use super::image::{BYTES, CAPTURED, CLOSED, FIRST_CELL, Image, LAP, LAP_ORIGIN, LIFTED, MARKS, ORIGIN};
use super::layout::Layout;
use super::program::each;
use crate::engine::lanes::{LANES, Values, positive_bytes};
use crate::engine::{Interpreter, Place, State};

/// A trace is given up once it has read this many bytes, or needs the very value of more than `MOST_COUNTS`.
/// The graph would otherwise grow too large to be of use.
const MOST_READS: usize = 12;
const MOST_COUNTS: usize = 3;
/// A byte that is known to have one of so few values does not count towards `MOST_COUNTS`.
const FEW_VALUES: u32 = 5;

/// A table that must tell values apart has room for this many at first.
const SHORTEST_TABLE: usize = 16;

/// An answer is not remembered if it looks further ahead than this many checkpoints.
pub(super) const FURTHEST_LOOK: usize = 4;

/// A set of numbers below 256.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    pub fn add(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    pub fn members(self) -> impl Iterator<Item = usize> {
        (0..).step_by(64).zip(self.0).flat_map(|(first, word)| each(word).map(move |bit| first + bit))
    }

    /// Those below `end` that pass a test.
    #[inline(always)]
    fn below(end: usize, test: impl Fn(usize) -> bool) -> Self {
        let mut set = Self::default();
        for first in (0..end).step_by(LANES) {
            let mut passes = [0; LANES];
            for (lane, passes) in passes.iter_mut().enumerate() {
                *passes = test(first + lane).into();
            }
            set.0[first / 64] |=
                u64::from(positive_bytes(&passes) & !u32::MAX.unbounded_shl((end - first) as u32)) << (first % 64);
        }
        set
    }

    fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

/// A byte that was read, and the values that it could have had at the start with the same result.
#[derive(Clone, Copy)]
pub(super) struct Read {
    pub byte: u8,
    pub values: ByteSet,
}

pub(super) type Reads = SmallVec<[Read; MOST_READS]>;

impl Read {
    /// The least value from which on all are among its values. It is past the layout's last one if there is none.
    pub fn open_from(&self, layout: &Layout) -> usize {
        let mut values = 0..usize::from(self.layout_last(layout)) + 1;
        values.rfind(|&value| !self.values.has(value)).map_or(0, |value| value + 1)
    }

    /// The last entry that a table needs in order to tell this read on an image.
    pub fn last_entry(&self, layout: &Layout, image: &Image) -> u8 {
        let (value, open) = (usize::from(image.bytes()[usize::from(self.byte)]), self.open_from(layout));
        let last = if value >= open { open.max(1) } else { (value + 1).next_power_of_two().max(SHORTEST_TABLE) };
        last.min(self.layout_last(layout).into()) as u8
    }

    fn layout_last(&self, layout: &Layout) -> u8 {
        layout.lasts[usize::from(self.byte)]
    }

    pub fn is_exact(&self, layout: &Layout) -> bool {
        self.values.len() == 1 && !self.values.has(self.layout_last(layout).into())
    }
}

pub(in crate::engine) struct Trace<'r> {
    layout: &'r Layout,
    before: Image,
    /// The bytes that no longer depend on what they held.
    pub(super) written: ByteSet,
    pub(super) reads: Reads,
    counts: usize,
    /// Where the hand was at each, and what it held.
    pub(super) checkpoints: SmallVec<[(Place, i32); 8]>,
    /// Once it is, it notes nothing more, so its reads are just those that led to that.
    pub(super) is_given_up: bool,
    pub(super) room_for_reads: usize,
    pub(super) room_for_checkpoints: usize,
    /// It was given up only for want of room, so another stride can go on from there.
    pub(super) is_cut: bool,
    /// Its point says which holes are closed.
    pub(super) knows_closed: bool,
    /// A look ahead asks only whether the move captures, and can stop once its first lap has.
    pub(super) seeks_capture: bool,
    /// That lap has come to its last seed.
    pub(super) has_landed: bool,
}

impl<'r> Trace<'r> {
    pub(super) fn new(layout: &'r Layout, before: &Image) -> Self {
        let (reads, checkpoints) = Default::default();
        let (before, written) = (before.clone(), ByteSet::default());
        Self {
            layout,
            before,
            written,
            reads,
            counts: 0,
            checkpoints,
            is_given_up: false,
            room_for_reads: usize::MAX,
            room_for_checkpoints: FURTHEST_LOOK,
            is_cut: false,
            knows_closed: false,
            seeks_capture: false,
            has_landed: false,
        }
    }

    /// For a position at rest, whose cursor holds no news.
    pub(super) fn at_rest(layout: &'r Layout, before: &Image) -> Self {
        let written = ByteSet::below(CLOSED, |byte| [ORIGIN, LAP_ORIGIN, LIFTED, LAP, CAPTURED].contains(&byte));
        Self { written, ..Self::new(layout, before) }
    }

    /// Notes that a byte, which now holds a value, is put to a test.
    pub(super) fn test(&mut self, byte: usize, now: i32, test: impl Fn(i32) -> bool) {
        self.test_for(None, byte, now, test);
    }

    /// The same, and quicker if the values that pass are given.
    #[inline(never)]
    fn test_for(&mut self, passing: Option<Values>, byte: usize, now: i32, test: impl Fn(i32) -> bool) {
        let is_exact = self.reads.iter().any(|read| usize::from(read.byte) == byte && read.is_exact(self.layout));
        if self.is_given_up || self.written.has(byte) || is_exact {
            return;
        }
        let (before, last) = (usize::from(self.before.bytes()[byte]), usize::from(self.layout.lasts[byte]));
        let (gain, answer) = (now - before as i32, test(now));
        let agrees = |value: usize| test(value as i32 + gain) == answer;
        // `last` stands for all the values from it to 255, so it counts only if they all agree. An image has no others.
        // That is worth finding out only if the image has one of them, or if the values that agree reach up to them.
        let mut values = ByteSet::below(last, agrees);
        let all_agree = || match passing {
            Some(passing) if passing.is_level(last as i32 + gain, BYTES as i32 + gain) => agrees(last),
            _ => ByteSet::below(BYTES - last, |more| !agrees(last + more)).len() == 0,
        };
        if (before >= last || values.has(last - 1)) && all_agree() {
            values.add(last);
        } else if before >= last {
            (values, self.is_given_up) = (ByteSet::default(), true);
            values.add(last);
        }
        self.narrow(byte, values);
    }

    /// Notes that the very value of a byte matters.
    #[inline(never)]
    fn read(&mut self, byte: usize) {
        if self.is_given_up || self.written.has(byte) {
            return;
        }
        let (before, last, mut values) = (self.before.bytes()[byte], self.layout.lasts[byte], ByteSet::default());
        values.add(before.min(last).into());
        self.counts += usize::from(self.is_open(byte));
        self.narrow(byte, values);
        self.is_given_up |= before >= last || self.counts > MOST_COUNTS;
    }

    fn narrow(&mut self, byte: usize, values: ByteSet) {
        let is_full = self.reads.len() >= self.room_for_reads;
        match self.reads.iter_mut().find(|read| usize::from(read.byte) == byte) {
            Some(read) => read.values.0 = std::array::from_fn(|word| read.values.0[word] & values.0[word]),
            None if values.len() > self.layout.lasts[byte].into() => {}
            None if is_full => (self.is_given_up, self.is_cut) = (true, true),
            None => self.reads.push(Read { byte: byte as u8, values }),
        }
        self.is_given_up |= self.reads.len() >= MOST_READS;
    }

    /// Whether a byte could still have had many values.
    fn is_open(&self, byte: usize) -> bool {
        let read = self.reads.iter().find(|read| usize::from(read.byte) == byte);
        read.map_or(u32::from(self.layout.lasts[byte]) + 1, |read| read.values.len()) > FEW_VALUES
    }

    /// It gives up at once if they are too many.
    #[inline(never)]
    fn read_all(&mut self, cells: impl Iterator<Item = usize> + Clone) {
        let bytes = cells.map(|cell| FIRST_CELL + cell);
        self.is_given_up |= self.counts + bytes.clone().filter(|&byte| self.is_open(byte)).count() > MOST_COUNTS;
        bytes.for_each(|byte| self.read(byte));
    }

    /// Whether a place has seeds, whatever it held before.
    pub(super) fn has_gained(&self, place: Place, state: &State) -> bool {
        state.seeds(place) > self.before.bytes()[FIRST_CELL + place.index()].into()
    }

    pub(in crate::engine) fn pass_checkpoint(&mut self, here: Place, hand: i32) {
        if self.checkpoints.len() < self.room_for_checkpoints {
            self.checkpoints.push((here, hand));
        } else if !self.is_given_up {
            // A look ahead that goes too far would go as far in the next stride.
            (self.is_given_up, self.is_cut) = (true, self.room_for_checkpoints < FURTHEST_LOOK);
        }
    }

    /// Whether no hole has a mark, if that is known without a look at each.
    pub(super) fn lacks_mark(&mut self, marks: &Column) -> bool {
        let Some(bit) = self.layout.lasting.iter().position(|other| other == marks).filter(|_| !self.is_given_up)
        else {
            return false;
        };
        let bits = self.before.bytes()[MARKS];
        self.narrow(MARKS, ByteSet::below(self.layout.lasts[MARKS].into(), |other| other == usize::from(bits)));
        bits >> bit & 1 == 0
    }

    pub(in crate::engine) fn test_closed(&mut self, place: Place) {
        if place.index() < self.layout.holes && !self.is_given_up && !self.knows_closed {
            const WITH_BIT: [ByteSet; 8] = {
                let (mut sets, mut at) = ([ByteSet([0; 4]); 8], 0);
                while at < 8 * 256 {
                    sets[at / 256].0[at % 256 / 64] |= (at as u64 >> (at / 256) & 1) << (at % 64);
                    at += 1;
                }
                sets
            };
            let (byte, with_bit) = (CLOSED + place.index() / 8, WITH_BIT[place.index() % 8]);
            let is_closed = with_bit.has(self.before.bytes()[byte].into());
            self.narrow(byte, if is_closed { with_bit } else { ByteSet(with_bit.0.map(|word| !word)) });
        }
    }
}

impl Interpreter<'_> {
    #[inline(always)]
    pub(super) fn cell_has(&mut self, cell: usize, state: &State, values: Values) -> bool {
        if let Some(trace) = &mut self.trace {
            trace.test_for(Some(values), FIRST_CELL + cell, state.cells[cell], move |value| values.contains(value));
        }
        values.contains(state.cells[cell])
    }

    /// Whether a cell passes a test.
    #[inline(always)]
    pub(super) fn cell_is(&mut self, cell: usize, state: &State, test: impl Fn(i32) -> bool) -> bool {
        if let Some(trace) = &mut self.trace {
            trace.test(FIRST_CELL + cell, state.cells[cell], &test);
        }
        test(state.cells[cell])
    }

    #[inline(always)]
    pub(super) fn read_cell(&mut self, cell: usize, state: &State) -> i32 {
        self.read_byte(FIRST_CELL + cell, state.cells[cell])
    }

    /// For cells that are then read directly.
    #[inline(always)]
    pub(super) fn read_all(&mut self, cells: impl Iterator<Item = usize> + Clone) {
        self.trace.iter_mut().for_each(|trace| trace.read_all(cells.clone()));
    }

    /// For a place that is about to give up no more seeds than this.
    #[inline(always)]
    pub(super) fn read_seeds_up_to(&mut self, most: i32, place: Place, state: &State) {
        if self.trace.is_some() && (most == i32::MAX || self.cell_is(place.index(), state, |seeds| seeds < most)) {
            self.read_cell(place.index(), state);
        }
    }

    /// Passes on the value of a byte.
    #[inline(always)]
    pub(super) fn read_byte(&mut self, byte: usize, value: i32) -> i32 {
        if let Some(trace) = &mut self.trace {
            trace.read(byte);
        }
        value
    }

    /// Writes to a register.
    #[inline(always)]
    pub(in crate::engine) fn write_cell(&mut self, cell: usize, value: i32, state: &mut State) {
        if let Some(trace) = &mut self.trace {
            trace.written.add(FIRST_CELL + cell);
            trace.is_given_up |= !(0..256).contains(&value.saturating_add(trace.layout.raising(cell)))
                || self.plan.skipped.iter().any(|it| it.contains(&cell))
                || (value != 0 && trace.layout.lasting.iter().any(|marks| marks.has(cell)));
        }
        state.cells[cell] = value;
    }

    /// For whatever a trace cannot follow. If there is one, it says so, and the caller may give any answer.
    #[inline(always)]
    pub(in crate::engine) fn gives_up_trace(&mut self) -> bool {
        self.trace.as_mut().map(|trace| trace.is_given_up = true).is_some()
    }
}
