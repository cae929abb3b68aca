//! All the strides that have been traced for one ruleset.
//!
//! From each [`Point`] of a turn there grows a tree of tables, each of which looks at one byte of the image. A leaf has
//! the change that its stride makes, and leads straight to the first table of the next point.

use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wide::bytemuck::{Pod, cast, cast_slice};

use super::byte_set::ByteSet;
use super::image::{BlockChange, Image, NO_STRIDE, UNCHANGED, take_uses};
use super::layout::Layout;
use super::trace::Read;
use crate::engine::key::Key;
use crate::engine::turn::{Halt, Step};
use crate::engine::{Cursor, Event, Horizon, Move, Place, Seat, Stage, State};

/// Nothing more is traced for a graph once it has this many edges, of 8 bytes each, or this many changes.
const MOST_EDGES: usize = 1 << 22;
const MOST_CHANGES: usize = u16::MAX as usize;

/// How far a move is to be played.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::engine) enum Aim {
    Play,
    /// For as long as no rule but a relay acts.
    Skim,
    Look(Horizon),
}

impl Aim {
    pub fn horizon(self) -> Option<Horizon> {
        if let Self::Look(horizon) = self { Some(horizon) } else { None }
    }
}

/// All that is known of a move under way, apart from its image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point {
    pub step: Step,
    pub mover: Seat,
    pub stage: Stage,
    pub cursor: Cursor,
    /// If a player must choose here, an index into [`Graph::options`], and otherwise 0.
    pub options: usize,
    pub aim: Aim,
    pub has_landed: bool,
    /// The image's `CLOSED_RUN`, once that has been looked at. The strides from here on then need no look at any closed hole.
    pub closed_run: Option<u8>,
}

/// Only the parts that vary most, for speed.
impl Hash for Point {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Cursor { here, hand, direction, .. } = self.cursor;
        let bytes = [
            here.0 as u8,
            hand as u8,
            direction as u8,
            self.mover.0,
            self.closed_run.unwrap_or(0),
            self.options as u8,
            0,
            0,
        ];
        (u64::from_le_bytes(bytes), self.step, self.aim).hash(hasher);
    }
}

impl Point {
    pub fn new(step: Step, state: &State, aim: Aim, has_landed: bool) -> Self {
        let (origin, lap_origin) = (Place::NONE, Place::NONE);
        let cursor = Cursor { origin, lap_origin, lap: 0, lifted: 0, captured: 0, ..state.cursor };
        Self {
            step,
            mover: state.mover,
            stage: state.stage,
            cursor,
            options: 0,
            aim,
            has_landed: has_landed && aim == Aim::Look(Horizon::Lap),
            closed_run: None,
        }
    }

    /// Whether it lies between two moves.
    #[inline(always)]
    pub fn is_at_rest(&self) -> bool {
        matches!((self.step, self.stage), (Step::Position { .. }, _) | (Step::Begin(_), Stage::Move))
    }

    /// Whether the move has ended there, or has halted for a player to choose.
    pub fn is_past_sowing(&self) -> bool {
        match self.step {
            Step::Rules(event, _) | Step::Offer(event, _) => !event.in_move(),
            Step::Halt(Halt::Reached) | Step::NextMove | Step::Position { .. } | Step::Finish(_) => true,
            _ => false,
        }
    }

    /// Whether the graph goes on from it.
    pub fn is_traced(&self) -> bool {
        match self.step {
            Step::Rules(Event::MoveEnd, _) | Step::Offer(..) | Step::NextMove => self.aim != Aim::Skim,
            Step::Begin(_) | Step::Lap | Step::Advance | Step::Landed | Step::Rules(..) => true,
            _ => false,
        }
    }
}

/// What a stride does.
pub(super) struct Change {
    pub blocks: SmallVec<[BlockChange; 8]>,
    /// The origins of the rules that act.
    pub firings: SmallVec<[u32; 4]>,
}

/// What a change does to one byte, in all the images that come to its leaf.
pub(super) enum ByteEffect {
    Becomes(u8),
    Gains(i32),
}

/// What to look at next, and a change. The look comes first and allows for the change, so as not to wait for it.
///
/// From the lowest bits:
///
/// - 8 for the byte that a table looks at, and 8 for the table's last entry;
/// - 16 for the change, where 0 changes nothing;
/// - 27 for where the table begins among the edges, or with `STOP` for a point or an answer;
/// - the flags.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Edge(u64);

const STOP: u64 = 1 << 63;
const UNTRACED: u64 = 1 << 62;
/// It stops at the next position, which is at rest. Its lowest 3 bits are the mover.
const ARRIVES: u64 = 1 << 61;
/// With `ARRIVES`, that position begins a turn.
const NEW_TURN: u64 = 1 << 3;
/// It stops where a player must choose.
const CHOOSES: u64 = 1 << 59;
/// It stands before a table, and names that table's point.
const HEADING: u64 = 1 << 60;

impl Edge {
    pub const fn stop(at: usize) -> Self {
        Self(STOP | (at as u64) << 32)
    }

    pub const fn untraced(point: usize) -> Self {
        Self(UNTRACED | Self::stop(point).0)
    }

    /// The same, once its change has been made. It still names its point, but cannot be followed.
    #[inline(always)]
    pub fn made(self) -> Self {
        Self(self.0 & !0xFFFF_0000)
    }

    /// Its top bit is set if the walk stops here.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// The byte that its table looks at.
    #[inline(always)]
    pub fn byte(&self) -> usize {
        self.part::<u8>(0).into()
    }

    /// One of its equal parts, from the lowest. An edge in memory is read quicker so than by shifts.
    #[inline(always)]
    fn part<T: Pod>(&self, at: usize) -> T {
        let parts = cast_slice::<_, T>(std::slice::from_ref(&self.0));
        parts[if cfg!(target_endian = "little") { at } else { parts.len() - 1 - at }]
    }

    #[inline(always)]
    pub fn goes_on(self) -> bool {
        self.0 & STOP == 0
    }

    #[inline(always)]
    pub fn is_untraced(self) -> bool {
        self.0 & UNTRACED != 0
    }

    /// Whether it stops at the next position, and if so who is to move there.
    #[inline(always)]
    pub fn arrival(self) -> (bool, Seat) {
        (self.0 & ARRIVES != 0, Seat(self.0 as u8 % 8))
    }

    #[inline(always)]
    pub fn begins_turn(self) -> bool {
        self.0 & NEW_TURN != 0
    }

    #[inline(always)]
    pub fn chooses(self) -> bool {
        self.0 & CHOOSES != 0
    }

    #[inline(always)]
    pub fn stopped_at(self) -> usize {
        ((self.0 % CHOOSES) >> 32) as usize
    }

    /// As [`Edge::stopped_at`], but beyond every answer if it is untraced.
    #[inline(always)]
    pub fn answer(self) -> usize {
        ((self.0 ^ STOP) >> 32) as usize
    }

    /// Whether it leads to a table and changes nothing.
    #[inline(always)]
    pub fn only_looks(self) -> bool {
        self.0 & (STOP | 0xFFFF_0000) == 0
    }

    #[inline(always)]
    pub fn change(&self) -> usize {
        self.part::<u16>(1).into()
    }

    /// The index of the edge that follows, given the value of its byte.
    #[inline(always)]
    pub fn slot(&self, value: u8) -> usize {
        let (value, last) = (usize::from(value), usize::from(self.part::<u8>(1)));
        self.part::<u32>(1) as usize + select_unpredictable(value < last, value, last)
    }

    fn table(self) -> Range<usize> {
        self.stopped_at()..self.stopped_at() + usize::from((self.0 >> 8) as u8) + 1
    }
}

/// What a row of roots is for. A part of the plan stays where it is, so its address serves as its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Row {
    /// Each number that one kind of move can name, given the slot that the kind has among the first rows.
    Numbers(usize),
    /// Each move of the menu at an address, from a point.
    Menu(usize, usize),
    /// The answers of the guard at an address for each place, given whether moves are being listed for a condition.
    Guard(usize, bool),
    /// The same for all the guards of an action, for each of a seat's moves.
    Action(u16, Seat, bool),
}

pub(super) struct Graph {
    /// Roots and tables.
    pub edges: Vec<Edge>,
    /// Each point, and the index of its root. Where a player must choose, each option has one, from there on.
    pub points: Vec<(Point, usize)>,
    /// The different lists of options that have been offered.
    pub options: Vec<Vec<Move>>,
    point_ids: FxHashMap<Point, usize>,
    rows: FxHashMap<Row, usize>,
    /// By a [`Key`] of each change.
    change_ids: FxHashMap<u128, u16>,
    /// By change, then by block.
    pub changes: Vec<BlockChange>,
    /// The blocks that each change has. No stride has yet changed a later one, and many registers change only between moves.
    pub width: usize,
    /// A change, and the origin of a rule that acts in it.
    firings: Vec<(u16, u32)>,
}

impl Graph {
    /// It begins with a row of this many roots.
    pub fn new(layout: &Layout, roots: usize) -> Self {
        let mut graph = Self {
            edges: vec![Edge::untraced(0); roots],
            points: Vec::new(),
            options: vec![Vec::new()],
            point_ids: FxHashMap::default(),
            rows: FxHashMap::default(),
            change_ids: FxHashMap::default(),
            changes: Vec::new(),
            width: 2,
            firings: Vec::new(),
        };
        let blocks = Image::BLANK.since(&Image::BLANK, ByteSet::default(), [0; _], NO_STRIDE, layout);
        graph.change(&Change { blocks, firings: SmallVec::new() });
        graph
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() >= MOST_EDGES || self.change_ids.len() >= MOST_CHANGES
    }

    #[inline]
    pub fn point(&mut self, point: Point) -> usize {
        *self.point_ids.entry(point).or_insert_with(|| {
            let id = self.points.len();
            self.points.push((point, self.edges.len()));
            self.edges.extend(std::iter::repeat_n(Edge::untraced(id), self.options[point.options].len().max(1)));
            id
        })
    }

    /// An edge that stops at a point, given the moves that were last listed.
    pub fn stop(&mut self, mut point: Point, legal: &[Move]) -> Edge {
        let mut flags = 0;
        if let (Step::Position { new_turn }, None) = (point.step, point.cursor.next) {
            flags = ARRIVES | if new_turn { NEW_TURN } else { 0 } | u64::from(point.mover.0);
        } else if matches!((point.step, point.aim), (Step::Halt(_), Aim::Play)) {
            point.options = self.options.iter().position(|known| known == legal).unwrap_or_else(|| {
                self.options.push(legal.to_vec());
                self.options.len() - 1
            });
            flags = CHOOSES;
        }
        Edge(Edge::stop(self.point(point)).0 | flags)
    }

    /// Where a row of so many roots begins.
    #[inline]
    pub fn row(&mut self, key: Row, roots: impl FnOnce() -> usize) -> usize {
        self.rows.get(&key).copied().unwrap_or_else(|| {
            let first = self.edges.len();
            self.edges.resize(first + roots(), Edge::untraced(0));
            self.rows.insert(key, first);
            first
        })
    }

    /// The point that a walk has come to. Nothing has been changed since, if it is within a tree.
    #[inline(always)]
    pub fn point_at(&self, edge: Edge) -> usize {
        let heading = || self.edges[..edge.stopped_at()].iter().rfind(|edge| edge.0 & HEADING != 0);
        edge.goes_on().then(heading).flatten().unwrap_or(&edge).stopped_at()
    }

    pub fn change(&mut self, Change { blocks, firings }: &Change) -> u16 {
        let words = blocks.as_flattened().iter().map(|&half| cast(half)).chain(firings.iter().map(|&it| it.into()));
        let id = self.change_ids.len() as u16;
        *self.change_ids.entry(words.fold(Key::default(), Key::with).done()).or_insert_with(|| {
            self.firings.extend(firings.iter().map(|&origin| (id, origin)));
            let width = blocks.iter().rposition(|block| *block != UNCHANGED).map_or(0, |last| last + 1);
            if width > self.width {
                let widened = |change: &[_]| [change, &vec![UNCHANGED; width - self.width]].concat();
                (self.changes, self.width) = (self.changes.chunks(self.width).flat_map(widened).collect(), width);
            }
            self.changes.extend_from_slice(&blocks[..self.width]);
            id
        })
    }

    /// An edge to a new table, whose last entry is for that value of the byte and all greater ones.
    pub fn table(&mut self, byte: u8, last: u8, untraced: Edge) -> Edge {
        let target = self.edges.len() as u64 + 1;
        self.edges.push(Edge(untraced.0 | HEADING));
        self.edges.extend(std::iter::repeat_n(untraced, usize::from(last) + 1));
        Edge(target << 32 | u64::from(last) << 8 | u64::from(byte))
    }

    /// The edge that makes a change on the way to a root, given what it does to the byte that the root looks at.
    pub fn leaf_to(&mut self, mut root: Edge, change: u16, effect: ByteEffect) -> Edge {
        let last = (root.0 >> 8) as u8;
        let (skipped, left) = match effect {
            _ if !root.goes_on() => (0, 0),
            ByteEffect::Becomes(value) => (value.min(last), 0),
            ByteEffect::Gains(gain @ 0..) => ((gain as u8).min(last), last.saturating_sub(gain as u8)),
            // A table cannot begin before its heading, so this goes by way of one that looks at nothing.
            ByteEffect::Gains(_) => {
                let by_way_of = self.table(0, 0, Edge::untraced(self.point_at(root)));
                self.edges[by_way_of.slot(0)] = std::mem::replace(&mut root, by_way_of);
                (0, 0)
            }
        };
        Edge((root.0 & !0xFF00 | u64::from(left) << 8 | u64::from(change) << 16) + (u64::from(skipped) << 32))
    }

    /// Follows an image through a tree as far as an edge that makes a change or stops.
    #[inline(always)]
    pub fn leaf(&self, root: usize, image: &Image) -> Edge {
        let mut edge = self.edges[root];
        while edge.only_looks() {
            edge = self.edges[edge.slot(image.bytes()[edge.byte()])];
        }
        edge
    }

    /// Adds a leaf where an image finds none, for all images on which some reads come out alike.
    ///
    /// Its tables are short at first, so that the graph stays in the processor's cache.
    pub fn add(&mut self, root: usize, image: &Image, reads: &[Read], leaf: Edge) {
        let (mut above, mut table, mut slot, mut read) = (0..0, root..root + 1, root, None::<&Read>);
        let mut settled = ByteSet::default();
        loop {
            let edge = self.edges[slot];
            let fitting =
                |table: &Range<usize>| read.map_or(ByteSet::below(table.len()), |it| it.entries(table.len() - 1));
            let mut fits = fitting(&table);
            if let Some(read) = read.filter(|_| edge.is_untraced() && !fits.has(slot - table.start)) {
                let longer = self.table(read.byte, read.last_entry(image), edge);
                self.edges.copy_within(table.clone(), longer.stopped_at());
                let is_way_in = |edge: &&mut Edge| edge.only_looks() && edge.stopped_at() == table.start;
                self.edges[above.clone()].iter_mut().filter(is_way_in).for_each(|edge| *edge = longer);
                (table, slot) = (longer.table(), longer.slot(image.bytes()[longer.byte()]));
                fits = fitting(&table);
            }
            // A read needs no table further down if every value that takes this edge fits it. A new edge is given to just those.
            let mut entries = self.edges[table.clone()].iter().enumerate();
            if let Some(read) =
                read.filter(|_| edge.is_untraced() || entries.all(|(at, it)| *it != edge || fits.has(at)))
            {
                settled.add(read.byte.into());
            }
            let mut open = reads.iter().filter(|read| !settled.has(read.byte.into()));
            // Each new table is for a read that the next turn of the loop settles, so the loop ends.
            if edge.is_untraced() {
                let first = open.clone().next();
                let next = first.map_or(leaf, |read| self.table(read.byte, read.last_entry(image), edge));
                for at in fits.members() {
                    if self.edges[table.start + at].is_untraced() {
                        self.edges[table.start + at] = next;
                    }
                }
                if first.is_none() {
                    return;
                }
            }
            let edge = self.edges[slot];
            (above, table, slot) = (table, edge.table(), edge.slot(image.bytes()[edge.byte()]));
            read = open.find(|read| usize::from(read.byte) == edge.byte() && table.len() > 1);
        }
    }

    /// Adds to the firings of each origin those that were made by the graph, and counts from 0 again.
    pub fn hand_in_firings(&mut self, firings: &mut [u64]) {
        for origins in self.firings.chunk_by(|one, next| one.0 == next.0) {
            let uses = take_uses(&mut self.changes[usize::from(origins[0].0) * self.width]);
            origins.iter().for_each(|&(_, origin)| firings[origin as usize] += uses);
        }
    }
}
