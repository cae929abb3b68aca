//! Notes what some steps of a turn read and write, so that the graph can repeat them wherever those reads come out alike.
//!
//! The machine reads and writes cells through the methods here. Adding seeds to a cell needs no note, since it is the
//! same whatever the cell held. Anything else that depends on the position must call [`Interpreter::gives_up_trace`].

use smallvec::SmallVec;

use super::byte_set::{ByteSet, Criterion};
use super::column::Column;
use super::image::{BYTES, CAPTURED, CLOSED, FIRST_CELL, Image, LAP, LAP_ORIGIN, LIFTED, MARKS, ORIGIN};
use super::layout::Layout;
use crate::engine::interpreter::Scope;
use crate::engine::lanes::Values;
use crate::engine::{Interpreter, Number, Place, State};

/// A trace is given up once it has read this many bytes, or needs the very value of more than `MOST_COUNTS`.
/// The graph would otherwise grow too large to be of use.
const MOST_READS: usize = 12;
const MOST_COUNTS: usize = 3;
/// A byte that is known to have one of so few values does not count towards `MOST_COUNTS`.
const FEW_VALUES: u16 = 5;

/// A table that must tell values apart has room for this many at first.
const SHORTEST_TABLE: usize = 16;

/// An answer is not remembered if it looks further ahead than this many checkpoints.
pub(super) const FURTHEST_LOOK: usize = 4;

/// A byte that was read, and the values that it could have had at the start with the same result.
#[derive(Clone, Copy)]
pub(super) struct Read {
    pub byte: u8,
    pub values: ByteSet,
    /// How many those are.
    count: u16,
    /// The layout's last value for the byte.
    last: u8,
}

impl Read {
    /// The least value from which on all are among its values. It is past the layout's last one if there is none.
    fn open_from(&self) -> usize {
        (ByteSet::below(usize::from(self.last) + 1) & !self.values).end()
    }

    /// The entries that only its values take, in a table whose last entry is this.
    pub fn entries(&self, last: usize) -> ByteSet {
        self.values & ByteSet::below(last + usize::from(self.open_from() <= last))
    }

    /// The last entry that a table needs in order to tell this read on an image.
    pub fn last_entry(&self, image: &Image) -> u8 {
        let (value, open) = (usize::from(image.bytes()[usize::from(self.byte)]), self.open_from());
        let last = if value >= open { open.max(1) } else { (value + 1).next_power_of_two().max(SHORTEST_TABLE) };
        last.min(self.last.into()) as u8
    }

    pub fn is_exact(&self) -> bool {
        self.count == 1 && !self.values.has(self.last.into())
    }
}

pub(in crate::engine) struct Trace<'r> {
    layout: &'r Layout,
    before: Image,
    /// The bytes that no longer depend on what they held.
    pub(super) written: ByteSet,
    pub(super) reads: SmallVec<[Read; MOST_READS]>,
    counts: usize,
    /// The origins of the rules that have acted.
    pub(in crate::engine) firings: SmallVec<[u32; 4]>,
    /// The stamp of each.
    pub(super) checkpoints: SmallVec<[u64; FURTHEST_LOOK]>,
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
        let (reads, firings, checkpoints) = Default::default();
        let (before, written) = (before.clone(), ByteSet::default());
        Self {
            layout,
            before,
            written,
            reads,
            counts: 0,
            firings,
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
        let written = ByteSet::from_iter([ORIGIN, LAP_ORIGIN, LIFTED, LAP, CAPTURED]);
        Self { written, ..Self::new(layout, before) }
    }

    /// Notes that a byte, which now holds a value, is put to a test.
    #[inline(never)]
    pub(super) fn test(&mut self, byte: usize, now: i32, test: &(impl Criterion + ?Sized)) {
        if self.is_given_up || self.knows(byte) {
            return;
        }
        let (before, last) = (self.before.bytes()[byte], self.layout.lasts[byte]);
        let (gain, answer) = (now - i32::from(before), test.admits(now));
        let agrees = |value: usize| test.admits(value as i32 + gain) == answer;
        let quick = test.bytes(gain).map(|set| if answer { set } else { !set });
        let mut values = match quick {
            Some(values) => values & ByteSet::below(last.into()),
            None => (0..last.into()).filter(|&value| agrees(value)).collect(),
        };
        // `last` stands for all the values from it to 255, so it counts only if they all agree. That is worth finding
        // out only if the image has one of them, or if the values that agree reach up to them.
        let all_agree = || quick.map_or_else(|| (last.into()..BYTES).all(agrees), |set| (!set).end() <= last.into());
        if (before >= last || values.end() == usize::from(last)) && all_agree() {
            values.add(last.into());
        } else if before >= last {
            (values, self.is_given_up) = (ByteSet::from_iter([last.into()]), true);
        }
        self.narrow(byte, values);
    }

    /// Whether a byte's very value follows from what has been read and written.
    pub(super) fn knows(&self, byte: usize) -> bool {
        self.written.has(byte) || self.earlier_read(byte).is_some_and(Read::is_exact)
    }

    pub(super) fn earlier_read(&self, byte: usize) -> Option<&Read> {
        self.reads.iter().find(|read| usize::from(read.byte) == byte)
    }

    /// Notes that the very value of a byte matters.
    #[inline(never)]
    fn read(&mut self, byte: usize) {
        if self.is_given_up || self.written.has(byte) {
            return;
        }
        let (before, last) = (self.before.bytes()[byte], self.layout.lasts[byte]);
        self.counts += usize::from(self.is_open(byte));
        self.narrow(byte, ByteSet::from_iter([before.min(last).into()]));
        self.is_given_up |= before >= last || self.counts > MOST_COUNTS;
    }

    fn narrow(&mut self, byte: usize, values: ByteSet) {
        let (is_full, last) = (self.reads.len() >= self.room_for_reads, self.layout.lasts[byte]);
        let read = |values: ByteSet| Read { byte: byte as u8, values, count: values.len(), last };
        match self.reads.iter_mut().find(|read| usize::from(read.byte) == byte) {
            Some(earlier) if earlier.values & values == earlier.values => {}
            Some(earlier) => *earlier = read(earlier.values & values),
            None if values == ByteSet::below(usize::from(last) + 1) => {}
            None if is_full => (self.is_given_up, self.is_cut) = (true, true),
            None => self.reads.push(read(values)),
        }
        self.is_given_up |= self.reads.len() >= MOST_READS;
    }

    /// Whether a byte could still have had many values.
    fn is_open(&self, byte: usize) -> bool {
        self.earlier_read(byte).map_or(u16::from(self.layout.lasts[byte]) + 1, |read| read.count) > FEW_VALUES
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

    pub(in crate::engine) fn pass_checkpoint(&mut self, stamp: u64) {
        if self.checkpoints.len() < self.room_for_checkpoints {
            self.checkpoints.push(stamp);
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
        self.narrow(MARKS, ByteSet::from_iter([bits.into()]));
        bits >> bit & 1 == 0
    }

    pub(in crate::engine) fn test_closed(&mut self, place: Place) {
        if place.index() < self.layout.holes && !self.is_given_up && !self.knows_closed {
            let (byte, with_bit) = (CLOSED + place.index() / 8, ByteSet::WITH_BIT[place.index() % 8]);
            self.narrow(byte, if with_bit.has(self.before.bytes()[byte].into()) { with_bit } else { !with_bit });
        }
    }
}

impl Interpreter<'_> {
    /// Whether a cell passes a test.
    #[inline(always)]
    pub(super) fn cell_is(&mut self, cell: usize, state: &State, test: &(impl Criterion + ?Sized)) -> bool {
        if let Some(trace) = &mut self.trace {
            trace.test(FIRST_CELL + cell, state.cells[cell], test);
        }
        test.admits(state.cells[cell])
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
        let enough = Values::range(most, i32::MAX).filter(|_| most < i32::MAX);
        if self.trace.is_some() && !enough.is_some_and(|enough| self.cell_is(place.index(), state, &enough)) {
            self.read_cell(place.index(), state);
        }
    }

    /// For the counter that says how many seeds go in each hole, if there is one.
    #[inline(always)]
    pub(in crate::engine) fn read_handful(&mut self, state: &State) {
        if let (Some(_), Some(Number::Register(slot))) = (&self.trace, &self.rules.handful) {
            let cell = self.cell(slot, state, Scope::of(state));
            self.read_all(cell.into_iter());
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
