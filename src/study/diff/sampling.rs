//! Looks for a difference in guided games, and shortens the play that shows it.

use super::guide::{Guide, some_moves};
use super::pair::{Agreement, Pair};
use super::{Limits, Meter};
use crate::random::Random;

/// The share of the moves allowed that shortening may take besides, as a divisor.
const SHRINKING: u64 = 2;

pub struct Sampler<'a, 'r> {
    pair: &'a mut Pair<'r>,
    limits: &'a Limits,
    meter: &'a Meter<'a>,
    guide: Guide,
    /// The work at which the present stage ends.
    until: u64,
    pub games: u64,
}

impl<'a, 'r> Sampler<'a, 'r> {
    pub fn new(pair: &'a mut Pair<'r>, limits: &'a Limits, meter: &'a Meter<'a>) -> Self {
        (pair.first.notes_cases, pair.first.skims) = (true, true);
        Self { pair, limits, meter, guide: Guide::default(), until: 0, games: 0 }
    }

    fn begin(&mut self, stage: &str, moves: u64) {
        self.meter.begin(stage, moves);
        self.until = self.pair.work().saturating_add(moves);
    }

    fn is_spent(&self) -> bool {
        self.pair.work() >= self.until || self.meter.stopped()
    }

    /// A play after which the games differ.
    pub fn find(&mut self) -> Option<Vec<String>> {
        self.begin("sampling games", self.limits.moves);
        self.pair.back_to(0);
        while !self.is_spent() && self.pair.moves() > 0 && self.limits.max_moves > 0 {
            let mut random = Random::new(self.limits.seed, self.games);
            // Endings differ more often than openings, and cost a whole game to reach. So every
            // other game takes up the last one in its second half.
            let half = self.pair.depth() / 2;
            self.pair.back_to(if self.games % 2 == 1 && half > 0 { half + random.below(half) } else { 0 });
            self.games += 1;
            if self.play_on(self.limits.max_moves, &mut random) {
                return Some(self.pair.first.path());
            }
            self.pair.back_to(self.pair.depth().saturating_sub(1));
        }
        None
    }

    /// Plays until the games part, which it says, or end, or have `length` moves.
    fn play_on(&mut self, length: usize, random: &mut Random) -> bool {
        let (before, looks_aside) = (self.pair.work(), random.below(3) == 0);
        self.guide.deal(self.pair.first.rules.board.seats, random);
        let mut standing = Agreement::Alike;
        while standing == Agreement::Alike && self.pair.moves() > 0 && self.pair.depth() < length && !self.is_spent() {
            if (looks_aside || self.pair.depth() + 1 == length) && self.parts_next(random) {
                return true;
            }
            let index = self.guide.choose(&mut self.pair.first, random);
            standing = self.pair.play_watched(index);
            self.guide.remember(&self.pair.first);
        }
        self.meter.advance(self.pair.work() - before);
        standing == Agreement::Parted
    }

    /// Plays a move that parts the games, if there is one.
    fn parts_next(&mut self, random: &mut Random) -> bool {
        let depth = self.pair.depth();
        some_moves(self.pair.moves(), random).any(|index| {
            let parted = !self.is_spent() && self.pair.play(index) == Agreement::Parted;
            if !parted {
                self.pair.back_to(depth);
            }
            parted
        })
    }

    /// Shortens a witness, which cannot have fewer than `least` moves.
    pub fn shrink(&mut self, mut witness: Vec<String>, least: usize) -> Vec<String> {
        self.begin("shortening the play", self.limits.moves / SHRINKING);
        let mut random = Random::new(self.limits.seed, u64::MAX);
        while witness.len() > least.max(1) && !self.is_spent() {
            // Leave a stretch out, and play on afresh from some later point or from the very end.
            let kept = if random.below(4) == 0 { 0 } else { random.below(witness.len()) };
            let longest = if random.below(2) == 0 { 4 } else { witness.len() };
            let resumed = (kept + 1 + random.below(longest)).min(witness.len());
            let tail = if random.below(2) == 0 { &witness[resumed..] } else { &[] };
            let parted = match self.pair.follow(witness[..kept].iter().chain(tail)) {
                Agreement::Alike => self.play_on(witness.len() - 1, &mut random),
                standing => standing == Agreement::Parted,
            };
            if parted {
                witness = self.pair.first.path();
            }
        }
        witness
    }
}
