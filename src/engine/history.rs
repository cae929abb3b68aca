//! The positions that a game has passed through, for rules about repetition.

use smallvec::SmallVec;

use super::key::{Key, MULTIPLIER};
use super::lanes::Cells;
use super::{Rules, Seat, State};

/// Fingerprints of earlier positions. It stays empty unless the rules ask about repetition.
///
/// To take a move back, [`History::truncate`] to the [`History::len`] from before it.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Each is a [`Cells::fingerprint`], mixed with the round and the mover.
    entries: Vec<u128>,
    /// A Bloom filter of the entries. Most new positions need no closer look.
    seen: [[u64; FILTER_WORDS / 2]; 2],
    /// How many closer looks have gone through all the entries.
    looks: usize,
    /// A hash table of as many entries as a closer look has needed: the latest in each bucket, counted from 1.
    latest: Vec<u32>,
    /// For each of those entries, the one before it in its bucket.
    previous: Vec<u32>,
    /// The latest round, and how many entries came before that round.
    round: u32,
    before_round: usize,
}

/// Buckets are kept this much more numerous than entries, so that most new positions find theirs empty.
const SPARSENESS: usize = 8;
const FILTER_WORDS: usize = 64;
/// So many closer looks go through all the entries, which takes less time than making the hash table.
const PLAIN_LOOKS: usize = 8;

impl History {
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// A fingerprint of the latest position.
    pub fn last(&self) -> Option<u128> {
        self.entries.last().map(|&entry| Key::default().with(entry).done())
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        while self.previous.len() > length
            && let Some(previous) = self.previous.pop()
        {
            *self.bucket(self.previous.len()) = previous;
        }
        self.entries.truncate(length);
    }

    /// Makes it a copy of another, whose game is in this round, and keeps its own room.
    pub(super) fn reset_to(&mut self, other: &Self, round: u32) {
        if self.len() + other.len() > 0 {
            self.restart(&other.entries);
        }
        self.round = round;
    }

    /// Drops the positions that cannot come again. It is for a history that was reset, and has had no move taken back.
    #[inline]
    pub(super) fn forget_earlier_rounds(&mut self, round: u32) {
        self.note_round(round);
        if self.before_round > 0 {
            self.restart(&SmallVec::<[_; 4]>::from_slice(&self.entries[self.before_round..]));
        }
    }

    fn restart(&mut self, entries: &[u128]) {
        self.truncate(0);
        self.seen = Default::default();
        (self.before_round, self.looks) = (0, 0);
        entries.iter().for_each(|&entry| _ = self.push(entry));
    }

    /// Adds a position, and says how often it has stood before in this round.
    #[inline(always)]
    pub(super) fn enter(&mut self, rules: &Rules, state: &State, cells: &(impl Cells + ?Sized)) -> i32 {
        if !rules.reads_repetitions {
            return 0;
        }
        self.note_round(state.round);
        self.enter_as(state.mover, cells.fingerprint(state.cells.len()))
    }

    #[inline(always)]
    fn note_round(&mut self, round: u32) {
        if self.round != round {
            (self.round, self.before_round) = (round, self.len());
        }
    }

    /// As [`History::enter`] for a position of the latest round, given its [`Cells::fingerprint`].
    #[inline(always)]
    pub(super) fn enter_as(&mut self, mover: Seat, cells: u128) -> i32 {
        let turn = u128::from(u64::from(self.round) << 8 | u64::from(mover.0)).wrapping_mul(MULTIPLIER);
        if self.push(cells ^ turn) { self.count_repeats() } else { 0 }
    }

    /// Says whether the position may have stood before.
    #[inline(always)]
    fn push(&mut self, entry: u128) -> bool {
        self.entries.push(entry);
        let (hash, bit) = (hash(entry), |hash: u64| 1 << (hash % 64));
        let (word, bits) = (
            &mut self.seen.as_flattened_mut()[(hash >> 50) as usize % FILTER_WORDS],
            bit(hash >> 58) | bit(hash >> 44) | bit(hash >> 38),
        );
        std::mem::replace(word, *word | bits) & bits == bits
    }

    /// How often the latest position has stood before.
    #[inline(never)]
    fn count_repeats(&mut self) -> i32 {
        if let Some((latest, earlier)) = self.entries.split_last().filter(|_| self.looks < PLAIN_LOOKS) {
            self.looks += 1;
            return earlier.iter().filter(|&entry| entry == latest).count() as i32;
        }
        if self.len() * SPARSENESS > self.latest.len() {
            self.latest = vec![0; 2 * self.len() * SPARSENESS];
            self.previous.clear();
        }
        for index in self.previous.len()..self.len() {
            let previous = std::mem::replace(self.bucket(index), index as u32 + 1);
            self.previous.push(previous);
        }
        let before = |&index: &usize| (self.previous[index] as usize).checked_sub(1);
        let earlier = std::iter::successors(before(&(self.len() - 1)), before);
        earlier.filter(|&index| self.entries.get(index) == self.entries.last()).count() as i32
    }

    /// That of the entry with this index.
    #[inline(always)]
    fn bucket(&mut self, index: usize) -> &mut u32 {
        let bucket = ((hash(self.entries[index]) >> 32) * self.latest.len() as u64) >> 32;
        &mut self.latest[bucket as usize]
    }
}

#[inline(always)]
fn hash(entry: u128) -> u64 {
    let mix = |word: u64| word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(entry as u64).rotate_left(32) ^ (entry >> 64) as u64)
}
