//! The positions that a game has passed through, for rules about repetition.

use super::key::Key;
use super::lanes::Cells;
use super::{Rules, State};

/// Fingerprints of earlier positions. It stays empty unless the rules ask about repetition.
///
/// To take a move back, [`History::truncate`] to the [`History::len`] from before it.
#[derive(Clone, Debug, Default)]
pub struct History {
    entries: Vec<Entry>,
    /// A hash table whose size is a power of two: the latest entry in each bucket, counted from 1.
    latest: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// See [`Cells::fingerprint`].
    cells: u128,
    /// The round and the mover.
    turn: u64,
    bucket: u32,
    /// The entry before it in its bucket, counted from 1.
    previous: u32,
}

/// Buckets are kept this much more numerous than entries, so that most new positions find theirs empty.
const SPARSENESS: usize = 8;

impl History {
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// A fingerprint of the latest position.
    pub fn last(&self) -> Option<u128> {
        self.entries.last().map(|entry| Key::default().with(entry.cells).with(entry.turn.into()).done())
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        while self.entries.len() > length
            && let Some(entry) = self.entries.pop()
        {
            self.latest[entry.bucket as usize] = entry.previous;
        }
    }

    /// Makes it a copy of another, and keeps its own room.
    pub(super) fn reset_to(&mut self, other: &Self) {
        self.truncate(0);
        other.entries.iter().for_each(|entry| _ = self.push(entry.cells, entry.turn));
    }

    /// Drops every position but the latest if that begins a round, since none of them can come again.
    #[inline]
    pub(super) fn forget_earlier_rounds(&mut self) {
        if let [.., earlier, latest] = self.entries[..]
            && earlier.turn >> 8 != latest.turn >> 8
        {
            self.truncate(0);
            self.push(latest.cells, latest.turn);
        }
    }

    /// Adds a position, and says how often it has stood before in this round.
    #[inline(always)]
    pub(super) fn enter(&mut self, rules: &Rules, state: &State, cells: &(impl Cells + ?Sized)) -> i32 {
        if rules.reads_repetitions { self.enter_state(state, cells.fingerprint(state.cells.len())) } else { 0 }
    }

    /// Adds a position unless it has stood before in this round, and says whether it did.
    #[inline(always)]
    pub(super) fn enter_if_new(&mut self, state: &State, cells: &impl Cells) -> bool {
        let is_new = self.enter_state(state, cells.fingerprint(state.cells.len())) == 0;
        if !is_new {
            self.truncate(self.len() - 1);
        }
        is_new
    }

    #[inline(never)]
    fn enter_state(&mut self, state: &State, cells: u128) -> i32 {
        let turn = u64::from(state.round) << 8 | u64::from(state.mover.0);
        let (mut link, mut earlier) = (self.push(cells, turn), 0);
        while let Some(entry) = self.entries.get((link as usize).wrapping_sub(1)) {
            earlier += i32::from(entry.cells == cells && entry.turn == turn);
            link = entry.previous;
        }
        earlier
    }

    /// Gives the link to the entry before it in its bucket.
    #[inline(always)]
    fn push(&mut self, cells: u128, turn: u64) -> u32 {
        if self.entries.len() * SPARSENESS >= self.latest.len() {
            self.grow();
        }
        let mix = |word: u64| word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = mix(mix(cells as u64).rotate_left(32) ^ (cells >> 64) as u64 ^ turn);
        let bucket = (((hash >> 32) * self.latest.len() as u64) >> 32) as u32;
        let previous = std::mem::replace(&mut self.latest[bucket as usize], self.entries.len() as u32 + 1);
        self.entries.push(Entry { cells, turn, bucket, previous });
        previous
    }

    #[cold]
    fn grow(&mut self) {
        self.latest = vec![0; (2 * self.latest.len()).max(16 * SPARSENESS)];
        for entry in std::mem::take(&mut self.entries) {
            self.push(entry.cells, entry.turn);
        }
    }
}
