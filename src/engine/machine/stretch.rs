//! Turns masks of places into moves, a few places at a time and by table.

use std::sync::OnceLock;

use super::menu::{Group, source_bit};
use crate::engine::{Move, Place, State};

/// The most moves that a stretch has.
pub(super) const SPAN: usize = 8;
/// The moves that name up to so many seeds are kept ready.
const READY: i32 = 255;

/// Some neighbouring places of one action, and their moves for each pattern of them.
///
/// The moves of a menu's first stretch are numbered from 0, those of the next from [`SPAN`], and so on.
pub(super) struct Stretch {
    /// The action's first group, and whether it has a second. Each then has half the bits of a pattern.
    pub group: usize,
    pub is_paired: bool,
    /// Where its places begin in a folded mask, and which they are from there on.
    shift: u32,
    places: u64,
    pub moves: [Move; SPAN],
    /// For each of its moves, how many groups after the first is the move's own.
    nths: Vec<usize>,
    /// For each of its moves, those that name a number of seeds.
    naming: [OnceLock<Vec<Move>>; SPAN],
    /// By pattern: the numbers of the moves, and how many of those count.
    lists: Box<[([u8; SPAN], u8)]>,
}

impl Stretch {
    /// Those of an action, given the indexes of its first group and its first stretch. With no place, it has bit 0.
    pub fn all(mut order: &[Place], groups: &[Group], group: usize, first: usize) -> Option<Vec<Self>> {
        let (mut stretches, index) = (Vec::new(), |place: &Place| place.some().map_or(0, Place::index));
        let width = [SPAN, SPAN / 2].get(groups.len() - 1).copied()?;
        let moves_at = |&place: &Place| {
            let each = (0..).zip(groups).flat_map(|(nth, group)| group.moves.iter().map(move |it| (nth, it)));
            let allowed = each.filter(move |(_, (_, places))| places & source_bit(place) != 0);
            allowed.map(move |(nth, &(chosen, _))| (nth, Move { place, ..chosen }))
        };
        while !order.is_empty() {
            let bounds = |length: usize| {
                let (low, high) = (order[..length].iter().map(index).min()?, order[..length].iter().map(index).max()?);
                let is_short = order[..length].iter().flat_map(moves_at).count() <= SPAN;
                (is_short && high - low < width).then_some((length, low, high))
            };
            let (length, low, high) = (1..=order.len()).map_while(bounds).last()?;
            let all: Vec<(usize, Move)> = order.split_off(..length)?.iter().flat_map(moves_at).collect();
            let list = |pattern: usize| {
                let (mut numbers, mut count) = ([0; SPAN], 0);
                for (number, (nth, chosen)) in (SPAN * (first + stretches.len())..).zip(&all) {
                    numbers[count] = number as u8;
                    count += pattern >> (nth * width + index(&chosen.place) - low) & 1;
                }
                (numbers, count as u8)
            };
            stretches.push(Self {
                group,
                is_paired: groups.len() == 2,
                shift: low as u32 % 64,
                places: (2 << (high - low)) - 1,
                moves: std::array::from_fn(|at| all.get(at).map_or(Move::PASS, |it| it.1)),
                nths: all.iter().map(|it| it.0).collect(),
                naming: Default::default(),
                lists: (0..2 << ((groups.len() - 1) * width + high - low)).map(list).collect(),
            });
        }
        Some(stretches)
    }

    /// The numbers of its moves and how many of those count, given the places of each group.
    #[inline(always)]
    pub fn numbers(&self, places: impl Fn(usize) -> u64) -> &([u8; SPAN], u8) {
        let pattern = |group| places(group).rotate_right(self.shift) & self.places;
        let second = if self.is_paired { pattern(self.group + 1) << (SPAN / 2) } else { 0 };
        &self.lists[(pattern(self.group) | second) as usize]
    }

    /// [`Stretch::numbers`] with all that it needs at hand, for one that is not paired.
    #[inline(always)]
    pub fn reader<'s>(&'s self) -> impl Fn(u64) -> &'s ([u8; SPAN], u8) {
        let (shift, places, lists) = (self.shift, self.places as usize, &self.lists[..=self.places as usize]);
        move |mask| &lists[mask.rotate_right(shift) as usize & places]
    }

    /// Each of its moves, with its group.
    pub fn sources(&self) -> impl Iterator<Item = (usize, Move)> {
        self.nths.iter().zip(self.moves).map(|(nth, chosen)| (self.group + nth, chosen))
    }

    #[inline(always)]
    pub fn list(&self, places: impl Fn(usize) -> u64, moves: &mut Vec<Move>) {
        let (numbers, count) = self.numbers(places);
        add_first(*count, &self.moves_numbered(numbers), moves);
    }

    /// The same, with a move for each number of seeds that can be lifted.
    pub fn list_naming(&self, places: impl Fn(usize) -> u64, state: &State, moves: &mut Vec<Move>) {
        let (numbers, count) = self.numbers(places);
        for at in numbers[..usize::from(*count)].iter().map(|&number| usize::from(number) % SPAN) {
            let (naming, seeds) =
                (|seeds| Move { seeds: seeds as u16, ..self.moves[at] }, state.seeds(self.moves[at].place));
            let ready = self.naming[at].get_or_init(|| (1..=READY).map(naming).collect());
            moves.extend_from_slice(&ready[..seeds.min(READY) as usize]);
            moves.extend((READY + 1..seeds + 1).map(naming));
        }
    }

    #[inline(always)]
    fn moves_numbered(&self, numbers: &[u8; SPAN]) -> [Move; SPAN] {
        let mut moves = self.moves;
        for at in 0..SPAN {
            moves[at] = self.moves[usize::from(numbers[at]) % SPAN];
        }
        moves
    }

    /// For one that is not paired.
    pub fn spelt_out(&self) -> SpeltOut {
        let lists = self.lists.iter().map(|(numbers, count)| (self.moves_numbered(numbers), *count));
        SpeltOut { shift: self.shift, lists: lists.collect() }
    }
}

/// A stretch with the moves themselves in its lists, which takes more room and less time.
pub(super) struct SpeltOut {
    shift: u32,
    lists: Box<[([Move; SPAN], u8)]>,
}

impl SpeltOut {
    /// The moves from some places, and how many of those count.
    #[inline(always)]
    pub fn moves(&self, places: u64) -> &([Move; SPAN], u8) {
        &self.lists[places.rotate_right(self.shift) as usize & (self.lists.len() - 1)]
    }
}

/// Copying them all and dropping some is quicker than a copy whose length varies.
#[inline(always)]
pub(super) fn add_first(count: u8, listed: &[Move; SPAN], moves: &mut Vec<Move>) {
    let length = moves.len() + usize::from(count);
    moves.extend_from_slice(listed);
    moves.truncate(length);
}
