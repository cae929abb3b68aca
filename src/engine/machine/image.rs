//! A position as bytes, so that one vector instruction reads or changes sixteen cells.

use wide::bytemuck::{cast_mut, cast_ref};
use wide::u8x16;

use super::column::Column;
use super::program::Amount;
use super::trace::ByteSet;
use crate::engine::key::Key;
use crate::engine::lanes::{self, Bytes, Cells, LANES, Probe, Sum, Weights};
use crate::engine::{
    BuiltinNumber, Cursor, Effect, Event, Expression, Number, Place, RegisterId, RegisterKind, Rules, Seat, Slot,
    State, Value,
};

pub(super) const BYTES: usize = 256;
// The first block holds the parts of the cursor that vary most. The graph keeps the rest in its points.
pub(super) const ORIGIN: usize = 0;
pub(super) const LAP_ORIGIN: usize = 1;
pub(super) const LIFTED: usize = 2;
/// The seeds in all the holes.
pub(super) const IN_HOLES: usize = 3;
/// What `LAP` was when the walk began.
const FIRST_LAP: usize = 4;
pub(super) const LAP: usize = 5;
pub(super) const CAPTURED: usize = 6;
pub(super) const CHECKPOINTS: usize = 7;
/// A bit for each of 64 holes that is closed, so that one test serves eight holes.
pub(super) const CLOSED: usize = 8;
/// A bit for each of the [lasting marks](Layout::lasting) that may be on some hole.
pub(super) const MARKS: usize = 14;
/// On a small board, a number for the closed holes if they lie in a simple pattern or there are none, and otherwise 0.
pub(super) const CLOSED_RUN: usize = 15;
/// The most holes whose runs a byte can number.
const SMALL_BOARD: usize = 21;
pub(super) const FIRST_CELL: usize = LANES;
/// `LAP` and `CAPTURED` begin no higher than this, which leaves them room to count.
pub(super) const HIGHEST_START: u8 = 64;
/// A walk takes one edge more at most, once `CAPTURED` or `CHECKPOINTS` has come to this.
const FULL: u8 = 128;

#[derive(Clone)]
pub(in crate::engine) struct Image([u8x16; BYTES / LANES]);

/// The bits of a block that are kept, and the bytes that are then added.
/// The first block's `CLOSED` half never changes. In its place are the count of the change's uses, and its [`stamp`].
pub(super) type BlockChange = [u8x16; 2];

/// How one ruleset's positions lie in an image.
pub(super) struct Layout {
    pub blocks: usize,
    pub holes: usize,
    /// For each byte, the value that also stands for all greater ones in a test.
    pub lasts: [u8; BYTES],
    /// The cells of counters that can hold a direction, which may be -1. Their bytes are one higher.
    pub raised: Vec<usize>,
    /// The marks that take a hole off the track.
    closing: Vec<Column>,
    /// Some marks that nothing sets within a move.
    pub lasting: Vec<Column>,
    /// It has a use for `CLOSED_RUN`.
    pub numbers_runs: bool,
    /// For each block that has places, which cells are holes, and which are places.
    seeds: Vec<[Weights; 2]>,
    reads_captured: bool,
}

impl Layout {
    /// `None` if the positions are too large.
    pub fn new(rules: &Rules) -> Option<Self> {
        let (board, blocks) = (&rules.board, 1 + rules.start.len().div_ceil(LANES));
        if blocks * LANES > BYTES || rules.total_seeds() > 255 || (board.holes() > 64 && !rules.skipped.is_empty()) {
            return None;
        }
        let (mut lasts, total) = ([HIGHEST_START; BYTES], rules.total_seeds().min(254) as u8 + 1);
        lasts[CLOSED..FIRST_CELL].fill(u8::MAX);
        let numbers_runs = !rules.skipped.is_empty() && board.holes() <= SMALL_BOARD;
        if numbers_runs {
            lasts[CLOSED_RUN] = u8::MAX;
        }
        let lasting = if rules.skipped.is_empty() || board.holes() <= 8 * (MARKS - CLOSED) {
            lasting_marks(rules)
        } else {
            Vec::new()
        };
        lasts[MARKS] = if lasting.is_empty() { u8::MAX } else { 1 << lasting.len() };
        lasts[..LIFTED].fill(board.places() as u8 + 1);
        lasts[IN_HOLES] = total;
        let cells = &mut lasts[FIRST_CELL..];
        cells[..board.holes()].fill(total.min(HIGHEST_START));
        cells[board.holes()..board.places()].fill(total);
        for register in &rules.registers {
            cells[register.cells.clone()].fill(match register.kind {
                RegisterKind::Mark => (1 << board.seats).min(255),
                RegisterKind::Counter => HIGHEST_START.into(),
                RegisterKind::Flag => 2,
                RegisterKind::Pointer => board.places() + 1,
                RegisterKind::Role => board.seats + 1,
            } as u8);
        }
        let is_captured = |it: Expression| matches!(it, Expression::Number(Number::Builtin(BuiltinNumber::Captured)));
        let below = |end: usize, first| std::array::from_fn(|lane| i16::from(first + lane < end));
        let seeds = |first| [board.holes(), board.places()].map(|end| below(end, first));
        Some(Self {
            blocks,
            holes: board.holes(),
            lasts,
            numbers_runs,
            lasting,
            raised: direction_cells(rules),
            closing: rules.skipped.iter().map(|&mark| Column::new(rules, rules.register(mark).cells.clone())).collect(),
            seeds: (0..board.places()).step_by(LANES).map(seeds).collect(),
            reads_captured: super::expressions(rules).any(|expression| expression.contains(&is_captured)),
        })
    }

    /// How much higher than a cell its byte is.
    #[inline(always)]
    pub fn raising(&self, cell: usize) -> i32 {
        self.raised.contains(&cell).into()
    }

    #[inline(always)]
    fn closed(&self, state: &State) -> u64 {
        let closed = self.closing.iter().fold(0, |closed, marks| closed | marks.positive(state) as u64);
        let run = if self.numbers_runs { self.number_of_pattern(closed) } else { 0 };
        let marks = self.lasting.iter().rfold(0, |bits, marks| 2 * bits + u64::from(marks.positive(state) != 0));
        closed | marks << (8 * (MARKS - CLOSED)) | u64::from(run) << (8 * (CLOSED_RUN - CLOSED))
    }

    /// Holes that lie together have a number. So do those that lie together in one of two rows, and are matched in the other.
    #[inline(always)]
    fn number_of_pattern(&self, closed: u64) -> u8 {
        let (run, half) = (number_of_run(closed), self.holes / 2);
        let (first, second) = (closed & !(!0 << half), closed >> half);
        let nth = if run > 0 || self.holes > 16 || number_of_run(first) == 0 {
            return run;
        } else if second == first {
            0
        } else if second == first.reverse_bits() >> (64 - half) {
            1
        } else {
            return 0;
        };
        number_of_run(1 << (self.holes - 1)) + 40 * nth + number_of_run(first)
    }
}

/// Up to four.
fn lasting_marks(rules: &Rules) -> Vec<Column> {
    let in_move = Event::ALL.into_iter().filter(|event| event.in_move()).flat_map(|event| rules.on(event));
    let effects = in_move.flat_map(|rule| &rule.effects).chain(rules.actions.iter().flat_map(|action| &action.effects));
    let is_set = |id: RegisterId| {
        let sets = |it: Expression| matches!(it, Expression::Effect(Effect::Mark(other, ..)) if *other == id);
        effects.clone().any(|effect| Expression::Effect(effect).contains(&sets))
    };
    let marks = (0..).map(RegisterId).zip(&rules.registers).filter(|(id, register)| {
        register.kind == RegisterKind::Mark && register.builtin.is_none() && !rules.skipped.contains(id) && !is_set(*id)
    });
    marks.map(|(_, register)| Column::new(rules, register.cells.clone())).take(4).collect()
}

/// There are none if the rules look back, since a position and its image must then have one fingerprint.
fn direction_cells(rules: &Rules) -> Vec<usize> {
    let is_set_to_direction = |id: RegisterId, expression: Expression| {
        let Expression::Effect(Effect::Set(slot, Value::Number(Number::Builtin(BuiltinNumber::Direction)))) =
            expression
        else {
            return false;
        };
        matches!(slot, Slot::Game(other) | Slot::Seat(other, _) if *other == id)
    };
    let holds_direction =
        |&id: &RegisterId| super::expressions(rules).any(|it| it.contains(&|it| is_set_to_direction(id, it)));
    let registers = (0..rules.registers.len() as u16).map(RegisterId).filter(|_| !rules.reads_repetitions);
    registers.filter(holds_direction).flat_map(|id| rules.register(id).cells.clone()).collect()
}

#[inline(always)]
fn number_of_run(holes: u64) -> u8 {
    let (first, end) = (holes.trailing_zeros(), u64::BITS - holes.leading_zeros());
    match holes {
        0 => 1,
        _ if holes == (1 << end) - (1 << first) => (2 + end * (end - 1) / 2 + first) as u8,
        _ => 0,
    }
}

/// What `CHECKPOINTS` begins at, if a walk may pass so many.
#[inline(always)]
pub(super) fn first_checkpoint(leeway: u8) -> u8 {
    FULL + 1 - leeway
}

/// A number for a stride's checkpoint, if it has one: where the hand is there, and what it holds.
#[inline(always)]
pub(super) fn stamp(checkpoint: Option<(Place, i32)>) -> u64 {
    checkpoint.map_or(1, |(here, hand)| 1 << 63 | u64::from(here.0) << 32 | hand as u64)
}

/// The stamp of the change that a step within a tree makes, which is none.
pub(super) const NO_STRIDE: u64 = 0;

#[inline(always)]
pub(super) fn stamp_of(first_block: &BlockChange) -> u64 {
    cast_ref::<_, [u64; 4]>(first_block)[3]
}

/// How often a change has been used since this was last asked.
pub(super) fn take_uses(first_block: &mut BlockChange) -> u64 {
    std::mem::take(&mut cast_mut::<_, [u64; 4]>(first_block)[1])
}

impl Image {
    pub(super) const BLANK: Self = Self([u8x16::ZERO; _]);

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8; BYTES] {
        cast_ref(&self.0)
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8; BYTES] {
        cast_mut(&mut self.0)
    }

    /// Takes in a position that may pass this many checkpoints, and says whether bytes can hold all that may come of it.
    #[inline]
    pub(super) fn pack(&mut self, layout: &Layout, state: &State, leeway: u8) -> bool {
        self.pack_blocks(layout, layout.blocks, state, leeway)
    }

    /// The same, given the layout's `blocks`.
    #[inline(always)]
    pub(super) fn pack_blocks(&mut self, layout: &Layout, blocks: usize, state: &State, leeway: u8) -> bool {
        let (cursor, cells) = (&state.cursor, &state.cells.as_chunks().0[..blocks - 1]);
        let (blocks, mut in_holes, mut seeds) = (self.bytes_mut().as_chunks_mut().0, Sum::default(), Sum::default());
        for (at, cells) in cells.iter().enumerate() {
            let bytes = if layout.raised.is_empty() {
                lanes::pack(cells)
            } else {
                let mut raised = *cells;
                layout
                    .raised
                    .iter()
                    .filter(|&cell| cell / LANES == at)
                    .for_each(|cell| raised[cell % LANES] = cells[cell % LANES].saturating_add(1));
                lanes::pack(&raised)
            };
            let Some(bytes) = bytes else { return false };
            blocks[at + 1] = bytes;
            if let Some([holes, places]) = layout.seeds.get(at) {
                in_holes.add(cells, holes);
                seeds.add(cells, places);
            }
        }
        let [origin, lap_origin] = [cursor.origin, cursor.lap_origin].map(|place| place.0.wrapping_add(1) as u8);
        let (lap, captured) = (cursor.lap.min(HIGHEST_START), cursor.captured.min(HIGHEST_START.into()) as u8);
        let first = [
            origin,
            lap_origin,
            cursor.lifted as u8,
            in_holes.total() as u8,
            lap,
            lap,
            captured,
            first_checkpoint(leeway),
        ];
        blocks[0] = lanes::join(u64::from_le_bytes(first), layout.closed(state));
        (seeds.total() + cursor.hand).max(cursor.lifted) < 256
            && !(layout.reads_captured && cursor.captured > HIGHEST_START.into())
    }

    /// Makes the image of a position that a move has led to ready for the next move.
    #[inline(always)]
    pub(super) fn rest(&mut self, leeway: u8) {
        self.rest_with(None, self.bytes()[IN_HOLES], leeway);
    }

    /// The same, given the seeds in the holes and perhaps the only block of cells.
    #[inline(always)]
    pub(super) fn rest_with(&mut self, cells: Option<Bytes>, in_holes: u8, leeway: u8) {
        let first = u64::from(in_holes) << (8 * IN_HOLES) | u64::from(first_checkpoint(leeway)) << (8 * CHECKPOINTS);
        self.bytes_mut()[..CLOSED].copy_from_slice(&first.to_le_bytes());
        if let Some(cells) = cells {
            self.0[1] = u8x16::from_array(cells);
        }
    }

    /// Makes an image that has just been packed at rest that of a walk with so many laps and checkpoints.
    pub(super) fn pass(&mut self, laps: u8, checkpoints: u8) {
        self.bytes_mut()[LAP] += laps;
        self.bytes_mut()[CHECKPOINTS] += checkpoints;
    }

    /// Makes it ready for an option of the choice that it has come to, if its counts are still exact.
    pub(super) fn rest_at_choice(&mut self, leeway: u8) -> bool {
        let bytes = self.bytes_mut();
        let is_exact = bytes[LAP].max(bytes[CAPTURED]) <= HIGHEST_START && bytes[CHECKPOINTS] < FULL;
        if is_exact {
            (bytes[FIRST_LAP], bytes[CHECKPOINTS]) = (bytes[LAP], first_checkpoint(leeway));
        }
        is_exact
    }

    /// An amount that is made of cells alone. `None` for any other, whatever the cells hold.
    #[inline(always)]
    pub(super) fn measure(&self, amount: &Amount, layout: &Layout) -> Option<i32> {
        match amount {
            Amount::Cell(cell) => Some(self.value(*cell) - layout.raising(*cell)),
            Amount::Sum(cells) if *cells == (0..layout.holes) => Some(self.bytes()[IN_HOLES].into()),
            Amount::Sum(cells) => Some(cells.clone().map(|cell| self.value(cell)).sum()),
            _ => self.measure_compound(amount, layout),
        }
    }

    fn measure_compound(&self, amount: &Amount, layout: &Layout) -> Option<i32> {
        match amount {
            Amount::Constant(value) => Some(*value),
            Amount::Arithmetic(operator, both) => {
                Some(operator.apply(self.measure(&both[0], layout)?, self.measure(&both[1], layout)?))
            }
            _ => None,
        }
    }

    /// As [`State::key`] for a position at rest, if no cell is raised.
    pub(super) fn key(&self, layout: &Layout, round: u32, mover: Seat) -> u128 {
        let blocks = self.bytes().as_chunks().0[1..layout.blocks].iter().copied();
        blocks.fold(Key::default(), Key::with_bytes).with_turn(round, mover).done()
    }

    /// Those that the walk has sown.
    #[inline(always)]
    pub(super) fn laps(&self) -> u8 {
        self.bytes()[LAP] - self.bytes()[FIRST_LAP]
    }

    /// Fills in the cells.
    #[inline(always)]
    pub(super) fn unpack(&self, layout: &Layout, state: &mut State) {
        self.unpack_blocks(layout, layout.blocks, state);
    }

    /// The same, given the layout's `blocks`.
    #[inline(always)]
    pub(super) fn unpack_blocks(&self, layout: &Layout, blocks: usize, state: &mut State) {
        for (cells, bytes) in
            state.cells.as_chunks_mut().0[..blocks - 1].iter_mut().zip(&self.bytes().as_chunks().0[1..])
        {
            *cells = lanes::unpack(bytes);
        }
        layout.raised.iter().for_each(|&cell| state.cells[cell] -= 1);
    }

    #[inline(always)]
    pub(super) fn unpack_cursor(&self, cursor: &mut Cursor) {
        let bytes = self.bytes();
        let place = |byte: usize| Place(u16::from(bytes[byte]).wrapping_sub(1));
        (cursor.origin, cursor.lap_origin, cursor.lifted) = (place(ORIGIN), place(LAP_ORIGIN), bytes[LIFTED].into());
        (cursor.lap, cursor.captured) = (bytes[LAP], bytes[CAPTURED].into());
    }

    /// Makes a change, and counts so many uses of it. The top bit of the result is set if a count has come to [`FULL`].
    #[inline(always)]
    pub(super) fn change(&mut self, change: &mut [BlockChange], uses: u64) -> u64 {
        let [kept, count, added, _]: &mut [u64; 4] = cast_mut(&mut change[0]);
        let [first, _]: &mut [u64; 2] = cast_mut(&mut self.0[0]);
        let changed = (u64::from_le(*first) & *kept).wrapping_add(*added);
        (*first, *count) = (changed.to_le(), *count + uses);
        for (block, [kept, added]) in self.0[1..].iter_mut().zip(&change[1..]) {
            *block = (*block & *kept) + *added;
        }
        changed | changed << 8
    }

    /// The change that leads from an earlier image to this one, as bytes. `counts` are for `LAP` and the two after it.
    pub(super) fn since(
        &self,
        before: &Self,
        written: ByteSet,
        counts: [u8; 3],
        stamp: u64,
        layout: &Layout,
    ) -> Vec<u8> {
        let mut kept = Self([u8x16::MAX; _]);
        written.members().for_each(|byte| kept.bytes_mut()[byte] = 0);
        // The end of a move puts the cursor to rest, which is no write: nothing reads it there.
        let gain = |byte: usize| match byte {
            LAP.. => counts[byte - LAP].into(),
            IN_HOLES => i64::from(self.bytes()[byte]) - i64::from(before.bytes()[byte]),
            _ => (self.bytes()[byte] & !kept.bytes()[byte]).into(),
        };
        let added = (0..CLOSED).fold(0_i64, |word, byte| word.wrapping_add(gain(byte) << (8 * byte)));
        let first = u64::from_le_bytes(kept.bytes().as_chunks().0[0]) | !0 << (8 * LAP);
        let mut change = [first, 0, added as u64, stamp].map(u64::to_ne_bytes).as_flattened().to_vec();
        for block in 1..layout.blocks {
            let added = self.0[block] - (before.0[block] & kept.0[block]);
            change.extend([kept.0[block].to_array(), added.to_array()].as_flattened());
        }
        change
    }

    #[inline(always)]
    fn block(&self, cell: usize) -> &Bytes {
        let first = (FIRST_CELL + cell).min(BYTES - LANES);
        &self.bytes()[first..first + LANES].as_chunks().0[0]
    }
}

/// [Raised](Layout::raised) cells are read as their bytes.
impl Cells for Image {
    #[inline(always)]
    fn value(&self, cell: usize) -> i32 {
        self.bytes()[(FIRST_CELL + cell) % BYTES].into()
    }

    #[inline(always)]
    fn probe(&self, first: usize, probe: &Probe) -> u32 {
        probe.among_bytes(self.block(first))
    }

    #[inline(always)]
    fn positive(&self, first: usize) -> u32 {
        lanes::positive_bytes(self.block(first))
    }

    #[inline(always)]
    fn fingerprint(&self, cells: usize) -> u128 {
        match &self.bytes().as_chunks().0[1..=cells / LANES] {
            [only] => u128::from_le_bytes(*only),
            blocks => blocks.iter().copied().fold(Key::default(), Key::with_bytes).done(),
        }
    }
}
