//! Tries every play, shortest first.
//!
//! This does not use `graph::Search`, which holds the waiting positions and every edge. A pair of games is too
//! large to hold, so only the move that first led to each position is kept.

use rustc_hash::FxHashSet;

use super::pair::{Agreement, Pair};
use super::{Limits, Meter};

/// Moves played for each position allowed, those that lead back to a position included.
const WORK_PER_POSITION: u64 = 4;

pub struct Exhausted {
    /// No shorter play parts the games, unless an undecided move hides one.
    pub witness: Option<Vec<String>>,
    /// Every play of up to this many moves is alike.
    pub depth: usize,
    pub positions: u64,
    /// No play is left untried.
    pub complete: bool,
}

/// A position is kept as the move that first led to it, and is played up to again when its turn comes.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    chosen: u32,
    depth: u32,
}

pub fn search(pair: &mut Pair, limits: &Limits, meter: &Meter) -> Exhausted {
    // Where rules ask about repetition, the same position may play differently after other moves,
    // so no play can stand in for another.
    breadth_first(pair, limits, meter, !pair.reads_repetitions(), &mut Pair::play)
}

/// With `merges`, a position that has been reached once is not gone into again, and how it was reached is forgotten.
pub fn breadth_first<'r>(
    pair: &mut Pair<'r>,
    limits: &Limits,
    meter: &Meter,
    merges: bool,
    play: &mut dyn FnMut(&mut Pair<'r>, usize) -> Agreement,
) -> Exhausted {
    let mut nodes = vec![Node { parent: 0, chosen: 0, depth: 0 }];
    let mut seen = FxHashSet::from_iter([fingerprint(pair)]);
    let (mut trail, mut unknown_beyond) = (vec![0], usize::MAX);
    let mut found = Exhausted { witness: None, depth: 0, positions: 1, complete: false };
    let allowed = limits.positions.saturating_mul(WORK_PER_POSITION);
    meter.begin("trying every play", limits.positions);
    for at in 0.. {
        let Some(node) = nodes.get(at) else { break };
        let depth = node.depth as usize;
        found.depth = depth.min(unknown_beyond);
        go_to(pair, &nodes, &mut trail, at as u32, merges);
        for index in 0..pair.moves() {
            if found.positions >= limits.positions
                || pair.work() >= allowed
                || depth >= limits.max_moves
                || meter.stopped()
            {
                return found;
            }
            match play(pair, index) {
                Agreement::Parted => return Exhausted { witness: Some(pair.first.path()), ..found },
                Agreement::Unknown => unknown_beyond = unknown_beyond.min(depth),
                Agreement::Alike if merges && !seen.insert(fingerprint(pair)) => {}
                Agreement::Alike => {
                    found.positions += 1;
                    meter.advance(1);
                    nodes.push(Node { parent: at as u32, chosen: index as u32, depth: depth as u32 + 1 });
                }
            }
            pair.back_to(depth);
        }
    }
    Exhausted { complete: unknown_beyond == usize::MAX, ..found }
}

/// Brings the games to a node. `trail` holds the nodes on the way to where they stand.
fn go_to(pair: &mut Pair, nodes: &[Node], trail: &mut Vec<u32>, mut target: u32, merges: bool) {
    let mut descent = Vec::new();
    while trail.get(nodes[target as usize].depth as usize) != Some(&target) {
        descent.push(target);
        target = nodes[target as usize].parent;
    }
    let shared = nodes[target as usize].depth as usize;
    pair.back_to(shared);
    trail.truncate(shared + 1);
    for &node in descent.iter().rev() {
        if merges {
            pair.forget();
        }
        pair.play(nodes[node as usize].chosen as usize);
        trail.push(node);
    }
}

/// Both games' whole states, hidden registers included, in 128 bits.
pub fn fingerprint(pair: &Pair) -> u128 {
    let [first, second] = [&pair.first, &pair.second].map(|walker| walker.now().state.key_for(walker.rules));
    // The two are often equal, so they must not cancel out.
    first.wrapping_mul(2).wrapping_add(second.rotate_left(64))
}
