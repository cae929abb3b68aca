//! Tests by depth-first search whether a value is at least some target.
//!
//! Every bound rests on finished games alone, so a search that completes is right whether or not
//! the game has cycles. One that meets a cycle runs too deep, and is given up.
//!
//! Threads make the same test and share a table. Near the root, each puts off a move that another is searching.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::endgames::Endgames;
use super::table::{Bounds, Table};
use super::{Clock, INFINITY, Obstacle, final_value};
use crate::analysis;
use crate::engine::{EffectTrait, Glimpse, History, Interpreter, Lens, Move, Place, Rules, Seat, State};
use crate::players::measure::score_lead;
use crate::players::value::{WIN, is_decisive};

/// The longest line that is followed. A browser allows far fewer nested calls, whatever stack the module has.
const DEEPEST: usize = if cfg!(target_family = "wasm") { 800 } else { 20_000 };
/// A thread reports after this many positions.
const BATCH: u64 = 512;
const HASHED: u128 = 1 << 127;
/// Threads keep out of each other's way for this many moves from the root.
const SHARED_DEPTH: usize = 32;
/// The promise of the move that the table recommends, and of one that need not be tried again.
const HINTED: i32 = 1 << 29;
const TRIED: i32 = i32::MIN;
/// What a move's promise loses while another thread is searching it, which puts it after every other untried move.
const BUSY: i64 = 2 * HINTED as i64;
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
    pub table: Table<'s>,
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

    #[inline(always)]
    fn prefetch(&self, node: &Node) {
        match &self.endgames {
            Some(endgames) if node.key < HASHED => endgames.prefetch(node.key as usize),
            _ => self.table.prefetch(node.key),
        }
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

impl Node {
    /// Whether its bounds leave it open that the value is at least `target`.
    #[inline(always)]
    fn is_open(&self, target: i32) -> bool {
        (self.lower < target) & (self.upper >= target)
    }

    /// Given any index among the endgames, what South and North have stored, and the seeds that are left to be gained.
    #[inline(always)]
    fn in_race(
        index: Option<usize>,
        key: impl FnOnce() -> u128,
        [south, north]: [i32; 2],
        left: i32,
        side: i32,
    ) -> Self {
        let (key, offset) = (index.map_or_else(|| key() | HASHED, |index| index as u128), south - north);
        Self { key, offset, lower: offset - left, upper: offset + left, side }
    }
}

/// A position whose moves are to be tried.
#[derive(Clone, Copy)]
enum Position<'p> {
    /// The machine has listed its moves.
    Whole(&'p State),
    Glimpsed(&'p Glimpse),
}

#[derive(Clone, Copy)]
struct Child {
    node: Node,
    /// `None` if the move must be played to go on from it.
    glimpse: Option<Glimpse>,
    chosen: Move,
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
    root: State,
    spare: Vec<State>,
    lens: Lens,
    depth: usize,
}

impl<'s, 'r> Search<'s, 'r> {
    pub fn new(machine: Interpreter<'r>, root: &State, history: &History, shared: &'s Shared<'s>) -> Self {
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
            root: root.clone(),
            spare: Vec::new(),
            lens: Lens::default(),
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
        self.test(Position::Whole(root), *node, target)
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
            let (stores, rules) =
                ([position.seeds(self.stores[0]), position.seeds(self.stores[1])], self.machine.rules);
            let left = if value.is_some() { 0 } else { self.seeds - stores[0] - stores[1] };
            let index = self.shared.endgames.as_ref().and_then(|all| all.index(rules, position, left));
            return Ok(Node::in_race(index, || position.key_without_stores(rules), stores, left, side));
        }
        // Where the rules read repetition, a value holds only for the way by which it was reached.
        let path = if self.machine.rules.reads_repetitions { path } else { 0 };
        let (lower, upper) = value.map_or((-INFINITY, INFINITY), |value| (value, value));
        Ok(Node { key: (position.key() ^ path) | HASHED, offset: 0, lower, upper, side })
    }

    #[inline(always)]
    fn describe_glimpsed(&self, position: &Glimpse) -> Node {
        let seeds = |store: Place| i32::from(position.cells[store.index() % 16]);
        let (stores, side) = ([seeds(self.stores[0]), seeds(self.stores[1])], 1 - 2 * position.mover.index() as i32);
        let left = self.seeds - stores[0] - stores[1];
        let index = self.shared.endgames.as_ref().and_then(|all| all.index_of(&position.cells, position.mover, left));
        Node::in_race(index, || position.key_without_stores(self.machine.rules), stores, left, side)
    }

    /// Lets `read` have the whole position after a move.
    #[inline(never)]
    fn with_played<T, E: From<Obstacle>>(
        &mut self,
        before: Position,
        chosen: Move,
        read: impl FnOnce(&mut Self, &State) -> Result<T, E>,
    ) -> Result<T, E> {
        let (mut after, length) = (self.spare.pop().unwrap_or_else(|| self.root.clone()), self.history.len());
        before.copy_to(&mut after, &self.machine);
        self.machine.play(&mut after, chosen, &mut self.history);
        let whole = || {
            let mut whole = after.clone();
            before.copy_to(&mut whole, &self.machine);
            whole
        };
        let Shared { clock, positions, .. } = self.shared;
        let may_go_on = clock.after_move(&self.machine, (chosen, &after), whole, || positions.load(Relaxed));
        let answer = may_go_on.map_err(E::from).and_then(|()| read(self, &after));
        self.history.truncate(length);
        self.spare.push(after);
        answer
    }

    /// Lets `search` have the position of the child at an index among all the children.
    #[inline(always)]
    fn with_child<T, E: From<Obstacle>>(
        &mut self,
        parent: Position,
        at: usize,
        search: impl FnOnce(&mut Self, Position, Node) -> Result<T, E>,
    ) -> Result<T, E> {
        let Child { node, glimpse, chosen, .. } = self.children[at];
        match &glimpse {
            Some(glimpse) => search(self, Position::Glimpsed(glimpse), node),
            None => self.with_played(parent, chosen, |this, after| search(this, Position::Whole(after), node)),
        }
    }

    /// Finds whether the value is at least `target`. If it is, this gives a lower bound that shows
    /// so, and otherwise an upper bound below `target`.
    fn test(&mut self, position: Position, mut node: Node, target: i32) -> Result<i32, Pause> {
        let hint = self.shared.recall(&mut node);
        if !node.is_open(target) {
            return Ok(if node.lower >= target { node.lower } else { node.upper });
        }
        if node.key < HASHED {
            return self.settle(position, node);
        }
        let (first, before) = (self.children.len(), self.positions);
        self.descend()?;
        let (value, best) = self.test_moves(position, &node, hint, target)?;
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

    /// The exact value of an endgame that is not yet known.
    fn settle(&mut self, position: Position, node: Node) -> Result<i32, Pause> {
        self.descend()?;
        let (first, mut best) = (self.children.len(), -INFINITY);
        self.expand(position, &node, None)?;
        for child in &mut self.children[first..] {
            if child.node.lower < child.node.upper {
                self.shared.recall(&mut child.node);
            }
            best = best.max((node.side * child.node.lower).min(node.side * child.node.upper));
        }
        for at in (first..self.children.len()).rev() {
            let child = &mut self.children[at].node;
            if (node.side * child.lower).max(node.side * child.upper) > best {
                self.shared.recall(child);
                let known = (child.lower == child.upper).then_some(Ok(child.lower));
                best = best.max(node.side * known.unwrap_or_else(|| self.with_child(position, at, Self::settle))?);
            }
        }
        self.children.truncate(first);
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
        position: Position,
        node: &Node,
        hint: Option<usize>,
        target: i32,
    ) -> Result<(i32, Option<usize>), Pause> {
        let (side, first) = (node.side, self.children.len());
        let succeeds = |value: i32| (value >= target) == (side > 0);
        // The worst and the best that a child can be for the mover.
        let range = |child: &Node| if side > 0 { (child.lower, child.upper) } else { (child.upper, child.lower) };
        if let Some((value, index)) = self.expand(position, node, Some(target))? {
            return Ok((value, Some(index)));
        }
        let end = self.children.len();
        for child in &mut self.children[first..] {
            if child.node.is_open(target) {
                self.shared.recall(&mut child.node);
            }
        }
        if let Some(index) = self.children[first..].iter().position(|child| succeeds(range(&child.node).0)) {
            return Ok((range(&self.children[first + index].node).0, Some(index)));
        }
        if let Some(child) = hint.and_then(|hint| self.children[first..].get_mut(hint)) {
            child.promise = HINTED;
        }
        // A move that is known to fail need not be tried.
        let (mut best, shares, mut untried) = (-side * INFINITY, self.depth < SHARED_DEPTH, 0);
        for child in &mut self.children[first..] {
            let (value, is_open) = (range(&child.node).1, succeeds(range(&child.node).1));
            best = select_unpredictable(is_open, best, side * (side * best).max(side * value));
            (child.promise, untried) =
                (select_unpredictable(is_open, child.promise, TRIED), untried + usize::from(is_open));
        }
        for turn in 0..untried {
            let (mut at, mut most) = (first, i64::MIN);
            for (index, child) in (first..).zip(&self.children[first..end]) {
                let is_busy =
                    shares && turn > 0 && self.shared.busy(child.node.key).load(Relaxed) == child.node.key as u64;
                let promise = i64::from(child.promise) - i64::from(is_busy) * BUSY;
                (at, most) = select_unpredictable(promise >= most, (index, promise), (at, most));
            }
            let key = self.children[at].node.key;
            self.children[at].promise = TRIED;
            let busy = shares.then(|| self.shared.busy(key)).inspect(|busy| busy.store(key as u64, Relaxed));
            let answer = self.with_child(position, at, |this, after, child| this.test(after, child, target));
            busy.inspect(|busy| busy.store(0, Relaxed));
            let value = answer?;
            if succeeds(value) {
                return Ok((value, Some(at - first)));
            }
            best = side * (side * best).max(side * value);
        }
        Ok((best, None))
    }

    /// Adds the children of a position, in the order of its moves.
    /// It stops at one that is seen at once to settle the test of a target, and gives its bound and index.
    #[inline(never)]
    fn expand(
        &mut self,
        position: Position,
        node: &Node,
        target: Option<i32>,
    ) -> Result<Option<(i32, usize)>, Obstacle> {
        self.moves.clear();
        let seen = match position {
            Position::Whole(position) if position.is_chance(self.machine.rules) => return Err(Obstacle::Chance),
            Position::Whole(position) => {
                self.moves.extend_from_slice(self.machine.legal());
                self.race.as_ref().and_then(|_| self.machine.glimpse(position, &mut self.lens))
            }
            Position::Glimpsed(position) => {
                self.machine.list_glimpsed(position, &mut self.moves);
                Some(*position)
            }
        };
        for index in 0..self.moves.len() {
            let chosen = self.moves[index];
            let glimpse = seen.as_ref().and_then(|seen| self.machine.glimpse_after(seen, chosen, &mut self.lens));
            let (child, replies, lead) = match &glimpse {
                Some(after) => (self.describe_glimpsed(after), after.moves.into(), 0),
                None => self.with_played(position, chosen, |this, after| {
                    let (child, replies) =
                        (this.describe(after, step(node.key, index as u32))?, this.machine.legal().len());
                    let lead = this.race.is_none().then(|| score_lead(&mut this.machine, after, Seat::SOUTH));
                    Ok::<_, Obstacle>((child, replies.min(WIN as usize) as i32, lead.unwrap_or(0).clamp(-WIN, WIN)))
                })?,
            };
            if target.map_or(child.lower < child.upper, |target| child.is_open(target)) {
                self.shared.prefetch(&child);
            }
            let promise = self.promise(node, chosen, &child, replies, lead);
            self.children.push(Child { node: child, glimpse, chosen, promise });
            let sure = if node.side > 0 { child.lower } else { child.upper };
            if target.is_some_and(|target| (sure >= target) == (node.side > 0)) {
                return Ok(Some((sure, index)));
            }
        }
        Ok(None)
    }

    /// How early to try a move. South's lead after it is read only if the game is no race.
    #[inline(always)]
    fn promise(&self, node: &Node, chosen: Move, child: &Node, replies: i32, lead: i32) -> i32 {
        let again = child.side == node.side;
        let Some(distances) = &self.race else {
            return 4 * node.side * lead + 8 * i32::from(again) - replies.min(3);
        };
        // Moves near the store disturb the others least, and few replies make for a small proof.
        let distance = distances[chosen.place.index()] as i32;
        let gain = node.side * (child.offset - node.offset);
        8 * gain - distance + select_unpredictable(again, WIN, -4 * replies)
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
        let side = node.side;
        while position.outcome().is_none() && !(one_turn && node.side != side) {
            if line.len() >= DEEPEST {
                line.clear();
                return Err(Obstacle::Memory.into());
            }
            // With its own bounds set aside, the position can be settled only by naming a move.
            let (hint, target) = (self.shared.recall(&mut node.clone()), value + i32::from(node.side < 0));
            self.machine.list(&position);
            self.children.clear();
            let (_, Some(best)) = self.test_moves(Position::Whole(&position), &node, hint, target)? else { break };
            self.machine.play(&mut position, self.children[best].chosen, &mut self.history);
            line.push(best);
            node = self.children[best].node;
        }
        Ok(())
    }
}

impl Position<'_> {
    #[inline(always)]
    fn copy_to(self, whole: &mut State, machine: &Interpreter) {
        match self {
            Self::Whole(position) => whole.clone_from(position),
            Self::Glimpsed(position) => machine.fill_in(position, whole),
        }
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
