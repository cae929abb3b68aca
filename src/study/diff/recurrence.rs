//! Proves two games the same although their rules read how often a position has stood before.
//!
//! Such games have far more plays than positions. But if their positions match one to one, then
//! along any play a position has stood as often in one game as in the other. It is then enough to
//! try each move once for each number of times that its position could have stood before.

use rustc_hash::FxHashMap;

use super::exhaustive::{breadth_first, fingerprint};
use super::pair::{Agreement, Pair};
use super::{Limits, Meter};

/// The numbers of earlier visits that are tried, from 0. One of them must always end the game.
const VISITS: usize = 4;

struct Proof {
    /// Each game's positions, to the other's.
    twins: [FxHashMap<u128, u128>; 2],
    /// For each number of earlier visits, whether it has ended the game every time.
    ends: [bool; VISITS],
}

/// The number of positions, if the proof goes through. Its failing shows nothing.
pub fn prove(mut pair: Pair, limits: &Limits, meter: &Meter) -> Option<u64> {
    // A round's number is part of a position, so a match has no end of them.
    let suits = [&pair.first, &pair.second].iter().all(|it| it.rules.reads_repetitions && !it.rules.rounds);
    let mut proof = Proof { twins: Default::default(), ends: [true; VISITS] };
    // The start has stood once, so the first return to it must be among the visits tried.
    proof.ends[0] = false;
    if !suits || !proof.pair_off(&mut pair, 1) {
        return None;
    }
    let limits = Limits { positions: limits.positions / 2, ..*limits };
    let mut play = |pair: &mut Pair, index| if proof.holds(pair, index) { Agreement::Alike } else { Agreement::Parted };
    let exhausted = breadth_first(&mut pair, &limits, meter, true, &mut play);
    (exhausted.complete && proof.ends.contains(&true)).then_some(exhausted.positions)
}

impl Proof {
    /// Whether each history has just `length` positions, and the latest are each other's only twins.
    fn pair_off(&mut self, pair: &mut Pair, length: usize) -> bool {
        match [pair.first.history(), pair.second.history()].map(|it| it.last().filter(|_| it.len() == length)) {
            [Some(first), Some(second)] => {
                *self.twins[0].entry(first).or_insert(second) == second
                    && *self.twins[1].entry(second).or_insert(first) == first
            }
            _ => false,
        }
    }

    /// Tries a move after each number of visits, and leaves it played as after none.
    fn holds(&mut self, pair: &mut Pair, index: usize) -> bool {
        let play_anew = |pair: &mut Pair| {
            pair.forget();
            pair.play(index) == Agreement::Alike
        };
        if !play_anew(pair) {
            return false;
        } else if pair.first.history().len() + pair.second.history().len() == 0 {
            // The move paused or ended the game before it came to a position.
            return true;
        }
        let unvisited = fingerprint(pair);
        let holds = self.pair_off(pair, 1)
            && (1..VISITS).all(|visits| {
                pair.first.undo_remembering();
                pair.second.undo_remembering();
                let alike = pair.play(index) == Agreement::Alike && self.pair_off(pair, visits + 1);
                self.ends[visits] &= pair.moves() == 0;
                alike && (pair.moves() == 0 || fingerprint(pair) == unvisited)
            });
        pair.back_to(pair.depth() - 1);
        holds && play_anew(pair)
    }
}
