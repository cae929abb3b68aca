//! Tests by depth-first search whether a value is at least some target.
//!
//! Every bound rests on finished games alone, so a search that completes is right whether or not
//! the game has cycles. One that meets a cycle runs too deep, and is given up.
//!
//! Threads make the same test and share a table. Near the root, each puts off a move that another is searching.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::endgames::Endgames;
use super::table::{Bounds, Table};
use super::{Clock, INFINITY, Obstacle, final_value};
use crate::analysis;
use crate::engine::{EffectTrait, Glimpse, History, Interpreter, Move, Place, Rules, Seat, State};
use crate::players::measure::score_lead;
use crate::players::value::{WIN, is_decisive};

/// The longest line that is followed. A browser allows far fewer nested calls, whatever stack the module has.
const DEEPEST: usize = if cfg!(target_family = "wasm") { 800 } else { 20_000 };
/// A thread reports after this many positions.
const BATCH: u64 = 512;
const HASHED: u128 = 1 << 127;
/// Threads keep out of each other's way for this many moves from the root.
const SHARED_DEPTH: usize = 32;
pub(super) const BUSY_SLOTS: usize = 4096;

/// Each place's steps from a store, if the game is a race of two players to fill the stores.
///
/// A race must be sure to end, since a lead greater than the seeds left wins nothing in a game that
/// the other side can keep going. Its moves are ordered by their holes, so none may be a pass.
pub(super) fn race(rules: &Rules) -> Option<Vec<u32>> {
    let fits = rules.board.seats == 2 && !rules.reads_repetitions && !rules.can(&[EffectTrait::Passes]);
    fits.then(|| analysis::steps_to_store(rules))?
}

/// Why a test has no answer.
pub(super) enum Pause {
    Obstacle(Obstacle),
    /// The stage has had all its positions.
    Outgrown,
    /// Another thread has finished.
    Answered,
}

impl From<Obstacle> for Pause {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

/// What the threads of one stage have in common.
pub(super) struct Shared<'s> {
    pub table: Table,
    pub endgames: Option<Endgames>,
    pub clock: &'s Clock<'s>,
    pub positions: AtomicU64,
    pub last_position: u64,
    pub is_answered: AtomicBool,
    /// A small hash table of the keys of positions that are being searched.
    pub busy: Vec<AtomicU64>,
}

impl Shared<'_> {
    /// Narrows a node's bounds by the table, and gives the move that it recommends.
    #[inline(always)]
    fn recall(&self, node: &mut Node) -> Option<usize> {
        if let Some(endgames) = self.endgames.as_ref().filter(|_| node.key < HASHED) {
            let value = endgames.get(node.key as usize).map(|gain| node.offset + gain);
            (node.lower, node.upper) = (value.unwrap_or(node.lower), value.unwrap_or(node.upper));
            return None;
        }
        let Bounds { lower, upper, best } = self.table.get(node.key);
        // A finished game has no entry of its own, so its bounds stay as they are.
        (node.lower, node.upper) = (node.lower.max(lower + node.offset), node.upper.min(upper + node.offset));
        best
    }

    fn busy(&self, key: u128) -> &AtomicU64 {
        &self.busy[(key >> 64) as usize % BUSY_SLOTS]
    }
}

/// A position as the search sees it. Values are South's.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// An index among the endgames, or else a hash with the bit [`HASHED`].
    key: u128,
    /// What the table's bounds are counted from.
    pub offset: i32,
    pub lower: i32,
    pub upper: i32,
    /// 1 if South is to act, and otherwise -1.
    pub side: i32,
}

#[derive(Clone, Copy)]
struct Child {
    node: Node,
    chosen: Move,
    index: u32,
    /// The highest is tried first.
    promise: i32,
}

pub(super) struct Search<'s, 'r> {
    machine: Interpreter<'r>,
    history: History,
    shared: &'s Shared<'s>,
    /// Those that this thread has examined.
    positions: u64,
    /// In a [`race`] a value is the margin itself. The table then holds only what is still
    /// to be gained, which is the same whatever the stores hold, and is at most the seeds left.
    race: Option<Vec<u32>>,
    seeds: i32,
    stores: [Place; 2],
    /// The children of every position on the current line.
    children: Vec<Child>,
    /// The moves that are being tried.
    moves: Vec<Move>,
    spare: Vec<State>,
    depth: usize,
}

impl<'s, 'r> Search<'s, 'r> {
    pub fn new(machine: Interpreter<'r>, root: &State, history: &History, shared: &'s Shared) -> Self {
        let board = &machine.rules.board;
        Self {
            history: history.clone(),
            shared,
            positions: 0,
            race: race(machine.rules),
            seeds: board.all_places().map(|place| root.seeds(place)).sum(),
            stores: [Seat::SOUTH, board.after(Seat::SOUTH)].map(|seat| board.store(seat)),
            children: Vec::new(),
            moves: Vec::new(),
            spare: Vec::new(),
            depth: 0,
            machine,
        }
    }

    #[cold]
    fn report(&self) -> Result<(), Pause> {
        let positions = self.shared.positions.fetch_add(BATCH, Relaxed) + BATCH;
        self.shared.clock.glance_at(positions)?;
        match self.shared.is_answered.load(Relaxed) {
            true => Err(Pause::Answered),
            false if positions >= self.shared.last_position => Err(Pause::Outgrown),
            false => Ok(()),
        }
    }

    /// As [`Search::test`], for the position that the search was made for.
    pub fn test_root(mut self, root: &State, node: &Node, target: i32) -> Result<i32, Pause> {
        self.machine.list(root);
        self.test(root, node, target)
    }

    /// The reverse of [`Search::reported_value`].
    pub fn search_value(&self, value: i32) -> i32 {
        if self.race.is_some() { value - value.signum() * WIN } else { value }
    }

    /// A value as [`Findings`] holds it.
    pub fn reported_value(&self, value: i32) -> i32 {
        if self.race.is_some() && !is_decisive(value) { value + value.signum() * WIN } else { value }
    }

    /// What is known of a position at sight. `path` stands for the way to it.
    #[inline(always)]
    pub fn describe(&mut self, position: &State, path: u128) -> Result<Node, Obstacle> {
        let side = if position.player() == Seat::SOUTH { 1 } else { -1 };
        let verdict = position.outcome().map(|outcome| outcome.verdict);
        let value = verdict.map(|verdict| final_value(&mut self.machine, position, verdict)).transpose()?;
        if self.race.is_some() {
            let [south, north] = self.stores.map(|store| position.seeds(store));
            let (offset, left) = (south - north, if value.is_some() { 0 } else { self.seeds - south - north });
            let index = self.shared.endgames.as_ref().and_then(|all| all.index(self.machine.rules, position, left));
            let key = match index {
                Some(index) => index as u128,
                None => position.key_without_stores(self.machine.rules) | HASHED,
            };
            return Ok(Node { key, offset, lower: offset - left, upper: offset + left, side });
        }
        // Where the rules read repetition, a value holds only for the way by which it was reached.
        let path = if self.machine.rules.reads_repetitions { path } else { 0 };
        let (lower, upper) = value.map_or((-INFINITY, INFINITY), |value| (value, value));
        Ok(Node { key: (position.key() ^ path) | HASHED, offset: 0, lower, upper, side })
    }

    /// As [`Search::describe`] in a race, for the position after a move, and how many moves that has.
    /// `None` if the move must be played to find out.
    #[inline(always)]
    fn describe_after(&mut self, before: Option<&Glimpse>, chosen: Move) -> Option<(Node, usize)> {
        let (after, replies) = self.machine.glimpse_after(before?, chosen)?;
        let [south, north] = self.stores.map(|store| i32::from(after.cells()[store.index()]));
        let (offset, left) = (south - north, self.seeds - south - north);
        let key = match self.shared.endgames.as_ref().and_then(|all| all.index_of(after.cells(), after.mover, left)) {
            Some(index) => index as u128,
            None => after.key_without_stores(self.machine.rules) | HASHED,
        };
        let side = if after.mover == Seat::SOUTH { 1 } else { -1 };
        Some((Node { key, offset, lower: offset - left, upper: offset + left, side }, replies))
    }

    #[inline(always)]
    fn glimpse(&self, position: &State) -> Option<Glimpse> {
        self.race.as_ref().and_then(|_| self.machine.glimpse(position))
    }

    /// Finds whether the value is at least `target`. If it is, this gives a lower bound that shows
    /// so, and otherwise an upper bound below `target`. The machine has listed the position's moves.
    fn test(&mut self, position: &State, node: &Node, target: i32) -> Result<i32, Pause> {
        let mut node = *node;
        let hint = self.shared.recall(&mut node);
        if node.lower >= target || node.upper < target {
            return Ok(if node.lower >= target { node.lower } else { node.upper });
        }
        if node.key < HASHED {
            return self.settle(position, node);
        }
        let (first, before) = (self.children.len(), self.positions);
        self.descend()?;
        let mut after = self.spare.pop().unwrap_or_else(|| position.clone());
        let (value, best) = self.test_moves(position, &mut after, &node, hint, target)?;
        self.spare.push(after);
        self.children.truncate(first);
        self.depth -= 1;
        *(if value >= target { &mut node.lower } else { &mut node.upper }) = value;
        let bounds = Bounds { lower: node.lower - node.offset, upper: node.upper - node.offset, best: best.or(hint) };
        self.shared.table.put(node.key, bounds, self.positions - before);
        Ok(value)
    }

    #[inline]
    fn descend(&mut self) -> Result<(), Pause> {
        (self.depth, self.positions) = (self.depth + 1, self.positions + 1);
        if self.depth > DEEPEST {
            return Err(Obstacle::Memory.into());
        }
        if self.positions.is_multiple_of(BATCH) { self.report() } else { Ok(()) }
    }

    /// The exact value of an endgame whose moves the machine has listed.
    fn settle(&mut self, position: &State, mut node: Node) -> Result<i32, Pause> {
        self.shared.recall(&mut node);
        if node.lower == node.upper {
            return Ok(node.lower);
        }
        self.descend()?;
        let (mut after, mut best) = (self.spare.pop().unwrap_or_else(|| position.clone()), -INFINITY);
        let first = self.children.len();
        self.expand(position, &mut after, &node, None)?;
        for child in &mut self.children[first..] {
            if child.node.lower < child.node.upper {
                self.shared.recall(&mut child.node);
            }
            best = best.max((node.side * child.node.lower).min(node.side * child.node.upper));
        }
        for at in (first..self.children.len()).rev() {
            let Child { node: child, chosen, .. } = self.children[at];
            if (node.side * child.lower).max(node.side * child.upper) > best {
                after.clone_from(position);
                self.machine.play(&mut after, chosen, &mut self.history);
                best = best.max(node.side * self.settle(&after, child)?);
            }
        }
        self.children.truncate(first);
        self.spare.push(after);
        self.depth -= 1;
        if let Some(endgames) = self.shared.endgames.as_ref().filter(|_| node.key < HASHED) {
            endgames.put(node.key as usize, node.side * best - node.offset);
        }
        Ok(node.side * best)
    }

    /// The bound that the moves give, and the move that settled it in the mover's favour, if one did.
    #[inline]
    fn test_moves(
        &mut self,
        position: &State,
        after: &mut State,
        node: &Node,
        hint: Option<usize>,
        target: i32,
    ) -> Result<(i32, Option<usize>), Pause> {
        let (side, first, length) = (node.side, self.children.len(), self.history.len());
        let succeeds = |value: i32| (value >= target) == (side > 0);
        // The worst and the best that a child can be for the mover.
        let range = |child: &Node| if side > 0 { (child.lower, child.upper) } else { (child.upper, child.lower) };
        if let Some((value, index)) = self.expand(position, after, node, Some(target))? {
            return Ok((value, Some(index)));
        }
        let end = self.children.len();
        for child in &mut self.children[first..] {
            if child.node.lower < target && child.node.upper >= target {
                self.shared.recall(&mut child.node);
            }
        }
        if let Some(child) = self.children[first..].iter().find(|child| succeeds(range(&child.node).0)) {
            return Ok((range(&child.node).0, Some(child.index as usize)));
        }
        if let Some(child) = hint.and_then(|hint| self.children[first..].get_mut(hint)) {
            child.promise = i32::MAX;
        }
        let (mut best, shares) = (-side * INFINITY, self.depth < SHARED_DEPTH);
        for at in first..end {
            let (mut next, mut most) = (at, i64::MIN);
            for (index, child) in (at..).zip(&self.children[at..end]) {
                let is_busy =
                    shares && at > first && self.shared.busy(child.node.key).load(Relaxed) == child.node.key as u64;
                let promise = i64::from(child.promise) - (i64::from(is_busy) << 32);
                (next, most) = std::hint::select_unpredictable(promise >= most, (index, promise), (next, most));
            }
            self.children.swap(at, next);
            let child = self.children[at];
            let mut value = range(&child.node).1;
            if succeeds(value) {
                let busy = shares.then(|| self.shared.busy(child.node.key));
                busy.inspect(|busy| busy.store(child.node.key as u64, Relaxed));
                after.clone_from(position);
                self.machine.play(after, child.chosen, &mut self.history);
                let answer = self.test(after, &child.node, target);
                busy.inspect(|busy| busy.store(0, Relaxed));
                value = answer?;
                self.history.truncate(length);
            }
            if succeeds(value) {
                return Ok((value, Some(child.index as usize)));
            }
            best = side * (side * best).max(side * value);
        }
        Ok((best, None))
    }

    /// Adds the children of a position whose moves the machine has listed, in the order of those moves.
    /// It stops at one that is seen at once to settle the test of a target, and gives its bound and index.
    #[inline]
    fn expand(
        &mut self,
        position: &State,
        after: &mut State,
        node: &Node,
        target: Option<i32>,
    ) -> Result<Option<(i32, usize)>, Obstacle> {
        if position.is_chance(self.machine.rules) {
            return Err(Obstacle::Chance);
        }
        let (first, length) = (self.moves.len(), self.history.len());
        self.moves.extend(self.machine.legal().iter().copied());
        let (mut settled, glimpse) = (None, self.glimpse(position));
        for index in 0..self.moves.len() - first {
            let (chosen, index) = (self.moves[first + index], index as u32);
            let (child, replies) = match self.describe_after(glimpse.as_ref(), chosen) {
                Some(seen) => seen,
                None => {
                    after.clone_from(position);
                    self.machine.play(after, chosen, &mut self.history);
                    self.history.truncate(length);
                    (self.describe(after, step(node.key, index))?, self.machine.legal().len())
                }
            };
            let promise = self.promise(node, chosen, after, &child, replies as i32);
            self.children.push(Child { node: child, chosen, index, promise });
            let sure = if node.side > 0 { child.lower } else { child.upper };
            if target.is_some_and(|target| (sure >= target) == (node.side > 0)) {
                settled = Some((sure, index as usize));
                break;
            }
        }
        self.moves.truncate(first);
        Ok(settled)
    }

    /// How early to try a move. The position after it is read only if the game is no race.
    #[inline]
    fn promise(&mut self, node: &Node, chosen: Move, after: &State, child: &Node, replies: i32) -> i32 {
        let again = child.side == node.side;
        let Some(distances) = &self.race else {
            let lead = score_lead(&mut self.machine, after, Seat::SOUTH).clamp(-WIN, WIN);
            return 4 * node.side * lead + 8 * i32::from(again) - replies.min(3);
        };
        // Moves near the store disturb the others least, and few replies make for a small proof.
        let distance = distances[chosen.place.index()] as i32;
        let gain = node.side * (child.offset - node.offset);
        8 * gain - distance + if again { WIN } else { -4 * replies }
    }

    /// Follows moves that keep the value, to the end of the game or only of `one_turn`.
    pub fn line(
        &mut self,
        mut position: State,
        mut node: Node,
        value: i32,
        one_turn: bool,
        line: &mut Vec<usize>,
    ) -> Result<(), Pause> {
        line.clear();
        let (mut after, side) = (position.clone(), node.side);
        while position.outcome().is_none() && !(one_turn && node.side != side) {
            if line.len() >= DEEPEST {
                line.clear();
                return Err(Obstacle::Memory.into());
            }
            // With its own bounds set aside, the position can be settled only by naming a move.
            let (hint, target) = (self.shared.recall(&mut node.clone()), value + i32::from(node.side < 0));
            self.machine.list(&position);
            self.children.clear();
            let (_, best) = self.test_moves(&position, &mut after, &node, hint, target)?;
            let Some(child) = self.children.iter().find(|child| Some(child.index as usize) == best) else { break };
            self.machine.play(&mut position, child.chosen, &mut self.history);
            line.push(child.index as usize);
            node = child.node;
        }
        Ok(())
    }
}

impl Drop for Search<'_, '_> {
    fn drop(&mut self) {
        self.shared.positions.fetch_add(self.positions % BATCH, Relaxed);
    }
}

/// Stands for the way to a position and one move more.
#[inline]
fn step(key: u128, index: u32) -> u128 {
    (key ^ u128::from(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835).rotate_left(67)
}
