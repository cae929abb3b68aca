//! A position as bytes, so that one vector instruction reads or changes sixteen cells.

use smallvec::SmallVec;
use wide::bytemuck::{cast, cast_mut, cast_ref};
use wide::u8x16;

use super::byte_set::ByteSet;
use super::layout::Layout;
use super::program::Amount;
use crate::engine::key::Key;
use crate::engine::lanes::{self, Bytes, Cells, LANES, Probe, Sum};
use crate::engine::{Cursor, Place, Seat, State};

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
pub(super) const FIRST_CELL: usize = LANES;
/// `LAP` and `CAPTURED` begin no higher than this, which leaves them room to count.
pub(super) const HIGHEST_START: u8 = 64;
/// A walk takes one edge more at most, once `CAPTURED` or `CHECKPOINTS` has come to this.
const FULL: u8 = 128;

#[derive(Clone)]
pub(in crate::engine) struct Image([u8x16; BYTES / LANES]);

/// The bits of a block that are kept, and the bytes that are then added.
/// The first block's `CLOSED` half never changes. In its place are the count of the change's uses, and its [stamp](stamp_of).
pub(super) type BlockChange = [u8x16; 2];

pub(super) const UNCHANGED: BlockChange = [u8x16::MAX, u8x16::ZERO];

/// What `CHECKPOINTS` begins at, if a walk may pass so many.
#[inline(always)]
pub(super) fn first_checkpoint(leeway: u8) -> u8 {
    FULL + 1 - leeway
}

/// The stamp of a step within a tree, which shares its change with no stride.
pub(super) const NO_STRIDE: u64 = 0;
/// That of a stride with no checkpoint. Any other stride's is greater.
pub(super) const NO_CHECKPOINT: u64 = 1;

/// What the stamp of a stride's checkpoint has beyond [that of the image](Image::stamp) before it.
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
        blocks[0] = lanes::join(u64::from_le_bytes(first), layout.summary(state));
        (seeds.total() + cursor.hand).max(cursor.lifted) < 256
            && !(layout.reads_captured && cursor.captured > HIGHEST_START.into())
    }

    #[inline(always)]
    pub(super) fn copy_blocks(&mut self, other: &Self, blocks: usize) {
        // The usual sizes need no call.
        self.0[..4].copy_from_slice(&other.0[..4]);
        if blocks > 4 {
            self.0[4..blocks].copy_from_slice(&other.0[4..blocks]);
        }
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
            _ if layout.is_all_holes(amount) => Some(self.bytes()[IN_HOLES].into()),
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

    /// The part of a checkpoint's stamp that is for the seeds on the board.
    #[inline(always)]
    pub(super) fn stamp(&self, layout: &Layout) -> u64 {
        u64::from_be_bytes(self.bytes().as_chunks().0[FIRST_CELL / 8]) & layout.stamped
    }

    /// Whether a walk has no room for another stride.
    pub(super) fn is_full(&self) -> bool {
        self.bytes()[CAPTURED].max(self.bytes()[CHECKPOINTS]) >= FULL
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

    /// The change that leads from an earlier image to this one. `counts` are for `LAP` and the two after it.
    pub(super) fn since(
        &self,
        before: &Self,
        written: ByteSet,
        counts: [u8; 3],
        stamp: u64,
        layout: &Layout,
    ) -> SmallVec<[BlockChange; 8]> {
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
        let cells = (1..layout.blocks).map(|at| [kept.0[at], self.0[at] - (before.0[at] & kept.0[at])]);
        [cast([first, 0, added as u64, stamp])].into_iter().chain(cells).collect()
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
