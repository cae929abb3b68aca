//! Reads tests and guards on many boards at once. Most take one pass over their images, with no branch on what those hold.
//! The rest are asked of each board's whole position.

use super::filters::{Filter, MaskTest, Scan};
use super::image::IN_HOLES;
use super::layout::Layout;
use super::listing::Positions;
use super::menu::Offer;
use super::playouts::{BOARDS, Board};
use super::previews::Previews;
use super::program::{Amount, Leaf, Set, Spot, Test, each, fold, unfold};
use crate::engine::lanes::{self, Cells};
use crate::engine::{BuiltinNumber, Interpreter, Seat, Stage, State};

pub(super) type Masks = [u64; BOARDS];

/// Some boards whose walks have stopped where a player may be about to act, or where a look ahead ends.
/// Its sets have a bit for each of these.
pub(super) struct Survey<'a, 'r> {
    pub machine: &'a mut Interpreter<'r>,
    pub layout: &'r Layout,
    pub boards: &'a [&'a Board],
    /// The set of them all.
    pub all: u64,
    pub mover: Seat,
    /// The choice that is offered, or else `Stage::Move`.
    pub stage: Stage,
    pub scratch: &'a mut Scratch,
    /// The boards that the interpreter must see to. Nothing that is found about them counts.
    pub left_out: u64,
}

pub(super) struct Scratch {
    state: State,
    /// The places with seeds: the first 64 of each board, and then the rest.
    occupied: [Masks; 2],
    pub previews: Option<Box<Previews>>,
}

impl Scratch {
    pub fn new(state: &State) -> Self {
        Self { state: state.clone(), occupied: [[0; _]; _], previews: None }
    }
}

#[inline(always)]
fn first_bits(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// Those of some boards that pass a test, given each and its mask.
#[inline(always)]
pub(super) fn which(
    boards: &[&Board],
    among: u64,
    masks: &mut Masks,
    mut test: impl FnMut(usize, &Board, &mut u64) -> bool,
) -> u64 {
    if among == first_bits(boards.len()) {
        let all = boards.iter().zip(masks).enumerate();
        all.rfold(0, |found, (at, (board, mask))| 2 * found + u64::from(test(at, board, mask)))
    } else {
        each(among).fold(0, |found, at| found | u64::from(test(at, boards[at], &mut masks[at])) << at)
    }
}

/// Changes the masks of some boards, and gives those that are not left empty.
#[inline(always)]
pub(super) fn change(
    boards: &[&Board],
    among: u64,
    masks: &mut Masks,
    mut new: impl FnMut(usize, &Board, u64) -> u64,
) -> u64 {
    which(boards, among, masks, |at, board, mask| {
        *mask = new(at, board, *mask);
        *mask != 0
    })
}

impl<'r> Survey<'_, 'r> {
    /// Lets `read` have a survey of some boards, and gives the two sets that it finds as sets of all the boards.
    /// It is quickest if most boards are in the first and few in the second.
    #[inline(always)]
    pub fn of(
        among: u64,
        boards: &[Board; BOARDS],
        (mover, stage): (Seat, Stage),
        (machine, layout, scratch): (&mut Interpreter<'r>, &'r Layout, &mut Scratch),
        read: impl FnOnce(&mut Survey<'_, 'r>) -> [u64; 2],
    ) -> [u64; 2] {
        let (places, [first, rest], mut listed) = (machine.places, &mut scratch.occupied, [&boards[0]; BOARDS]);
        let mut gather = |places| {
            each(among).fold(0, |at, index| {
                (listed[at % BOARDS], first[at % BOARDS]) = (&boards[index], boards[index].image.occupied(places));
                at + 1
            })
        };
        // The usual sizes get loops of their own.
        let length = match places {
            ..=16 => gather(16),
            17..=32 => gather(32),
            33..=48 => gather(48),
            _ => gather(64),
        };
        let (boards, all) = (&listed[..length], first_bits(length));
        if places > 64 {
            boards.iter().zip(rest).for_each(|(it, mask)| *mask = (it.image.all_occupied(places) >> 64) as u64);
        }
        // They share one allowance of work, so the interpreter sees to any board that could use up its own.
        machine.refuel();
        let mut survey = Survey { machine, layout, boards, all, mover, stage, scratch, left_out: 0 };
        let [most, few] = read(&mut survey).map(|set| set & !survey.left_out);
        let as_boards = |set: u64| each(set).fold(0, |found, at| found | 1 << boards[at].game.board);
        [among ^ as_boards(all ^ most), as_boards(few)]
    }

    /// All the boards, if a set has most of them. A pass over all takes less time for each.
    #[inline(always)]
    fn widened(&self, among: u64) -> u64 {
        if among == self.all || 2 * among.count_ones() as usize > self.boards.len() { self.all } else { among }
    }

    /// Asks a question of one board's whole position.
    #[inline(always)]
    pub fn ask<T>(&mut self, at: usize, question: impl FnOnce(&mut Interpreter<'r>, &State) -> T) -> T {
        self.unpack(at);
        let answer = question(self.machine, &self.scratch.state);
        self.left_out |= u64::from(self.machine.fuel < 0) << at;
        answer
    }

    #[inline(never)]
    fn unpack(&mut self, at: usize) {
        let (machine, board, state) = (&mut *self.machine, self.boards[at], &mut self.scratch.state);
        board.image.unpack(self.layout, state);
        (state.mover, state.stage, state.round) = (self.mover, self.stage, board.state.round);
        let point = &machine.graph.get(self.layout).points[board.edge.stopped_at()].0;
        state.cursor = point.cursor;
        if !point.is_at_rest() {
            board.image.unpack_cursor(&mut state.cursor);
        }
    }

    /// For a test that asks only this of the members of a set.
    #[inline(always)]
    fn holds_of_members(&mut self, test: &Test, set: &Set, among: u64, holds: impl Fn(u64) -> bool) -> u64 {
        let Set::Tested(places, both) = set else { return self.holds_on_each(test, among) };
        let masks = &mut [fold(*places); BOARDS];
        self.passing(&both.0, among, masks);
        which(self.boards, among, masks, |_, _, mask| holds(*mask))
    }

    fn holds_on_each(&mut self, test: &Test, among: u64) -> u64 {
        let mut holds = |at| self.ask(at, |machine, state| machine.check(test, state, state.cursor.here));
        each(among).fold(0, |passing, at| passing | u64::from(holds(at)) << at)
    }

    /// Keeps the places that pass in any window of a scan.
    #[inline(never)]
    fn keep_scanned(&self, scan: &Scan, among: u64, masks: &mut Masks) -> u64 {
        let mut passing = [scan.always; BOARDS];
        for &window in &scan.windows {
            let both = self.boards.iter().zip(&mut passing);
            match window.has_one_turn() {
                true => both.for_each(|(board, mask)| *mask |= window.read(&board.image, true)),
                false => both.for_each(|(board, mask)| *mask |= window.read(&board.image, false)),
            }
        }
        change(self.boards, among, masks, |at, _, mask| mask & passing[at % BOARDS])
    }

    pub fn passing(&mut self, test: &MaskTest, among: u64, masks: &mut Masks) -> u64 {
        let boards = self.boards;
        match test {
            MaskTest::Fixed(members) => change(boards, among, masks, |_, _, mask| mask & members),
            MaskTest::Scan(Scan { always, windows }) if windows.is_empty() => {
                change(boards, among, masks, |_, _, mask| mask & always)
            }
            MaskTest::Scan(Scan { always, windows }) => {
                let (mut live, passable) = (0, windows.iter().fold(*always, |all, window| all | window.places()));
                for &window in windows {
                    let others = passable ^ window.places();
                    let read = |it: &Board, has_one_turn| others | window.read(&it.image, has_one_turn);
                    live = match window.has_one_turn() {
                        true => change(boards, among, masks, |_, board, mask| mask & read(board, true)),
                        false => change(boards, among, masks, |_, board, mask| mask & read(board, false)),
                    };
                }
                live
            }
            MaskTest::Not(inner) => {
                let mut failing = *masks;
                self.passing(inner, among, &mut failing);
                change(boards, among, masks, |at, _, mask| mask ^ failing[at])
            }
            MaskTest::All(parts) => parts.iter().fold(among, |live, part| self.passing(part, live, masks)),
            MaskTest::Plain(test, _) if test.ignores_it() => {
                let passing = self.holds(test, among);
                passing | change(boards, among ^ passing, masks, |_, _, _| 0)
            }
            MaskTest::Plain(Test::After(look), from) if look.candidate.1 == Spot::It && self.stage == Stage::Move => {
                self.preview(look, *from, among, masks);
                which(boards, among, masks, |_, _, mask| *mask != 0)
            }
            MaskTest::Plain(test, from) => change(boards, among, masks, |at, _, mask| {
                fold(self.ask(at, |machine, state| machine.among(test, unfold(mask, *from), state)))
            }),
        }
    }
}

impl Positions<BOARDS> for Survey<'_, '_> {
    fn holds(&mut self, test: &Test, among: u64) -> u64 {
        let (boards, layout, wide) = (self.boards, self.layout, self.widened(among));
        let [first, rest] = &mut self.scratch.occupied;
        let passing = match test {
            _ if among == 0 => 0,
            // Only boards on which a capture is foreseen are surveyed.
            Test::NoMoreCaptures => 0,
            Test::Constant(value) => among * u64::from(*value),
            Test::Listing => among * u64::from(self.machine.listing),
            Test::Builtin(BuiltinNumber::Racing, values) => among * u64::from(values.contains(0)),
            &Test::Cell(Leaf { cell, values }) => {
                let (cell, raising) = (cell as usize, layout.raising(cell as usize));
                which(boards, wide, first, |_, board, _| values.contains(board.image.value(cell) - raising))
            }
            &Test::Occupied(places, wanted) => {
                let meeting =
                    |occupied: &Masks, places| lanes::meeting(&occupied[..boards.len().next_multiple_of(4)], places);
                let has_seeds = meeting(first, places as u64)
                    | if places >> 64 == 0 { 0 } else { meeting(rest, (places >> 64) as u64) };
                if wanted { has_seeds } else { !has_seeds }
            }
            Test::Between(amount, values) if layout.is_all_holes(amount) => {
                which(boards, wide, first, |_, board, _| values.contains(board.image.bytes()[IN_HOLES].into()))
            }
            Test::Between(amount, values) if boards[0].image.measure(amount, layout).is_some() => {
                which(boards, among, first, |_, it, _| {
                    it.image.measure(amount, layout).is_some_and(|it| values.contains(it))
                })
            }
            Test::Between(amount, values) => match &**amount {
                Amount::Size(set) => {
                    self.holds_of_members(test, set, among, |mask| values.contains(mask.count_ones() as i32))
                }
                _ => self.holds_on_each(test, among),
            },
            Test::Some(set) => self.holds_of_members(test, set, among, |mask| mask != 0),
            Test::Not(inner) => among ^ self.holds(inner, among),
            Test::Once(inner) => self.holds(inner, among),
            Test::All(parts) => parts.iter().fold(among, |passing, part| self.holds(part, passing)),
            Test::Any(parts) => parts.iter().fold(0, |passing, part| passing | self.holds(part, among ^ passing)),
            _ => self.holds_on_each(test, among),
        };
        among & passing
    }

    #[inline(always)]
    fn sources(&mut self, offer: &Offer, places: u64, among: u64, masks: &mut Masks) -> u64 {
        let (boards, first) = (self.boards, &self.scratch.occupied[0]);
        let (low, high) = (offer.reach as u64, (offer.reach >> 64) as u64);
        let live = match offer.from.as_ref().filter(|_| !(offer.lacks_guards && self.machine.listing)) {
            Some(Set::Fixed(_)) if offer.needs_seeds && high == 0 => {
                let first = &first[..boards.len().next_multiple_of(4)];
                masks.iter_mut().zip(first).for_each(|(mask, occupied)| *mask = places & occupied);
                return among & lanes::meeting(first, places);
            }
            Some(Set::Fixed(_)) => change(boards, among, masks, |_, _, _| places),
            Some(from) => change(boards, among, masks, |at, _, _| {
                places & fold(self.ask(at, |machine, state| machine.members(from, state, state.cursor.here)))
            }),
            None => {
                self.left_out |= among;
                change(boards, among, masks, |_, _, _| 0)
            }
        };
        let [first, rest] = &self.scratch.occupied;
        let with_seeds = |at: usize, _: &Board, mask: u64| mask & (low & first[at % BOARDS] | high & rest[at % BOARDS]);
        if offer.needs_seeds { change(boards, live, masks, with_seeds) } else { live }
    }

    #[inline(always)]
    fn narrow(&mut self, filter: &Filter, among: u64, masks: &mut Masks) -> u64 {
        if let (MaskTest::Scan(_), Test::Constant(false)) = (&filter.mask_test, &filter.waiver) {
            return among & self.passing(&filter.mask_test, self.widened(among), masks);
        }
        let bound = among ^ self.holds(&filter.waiver, among);
        if bound == 0 {
            return among;
        } else if let Some(scan) = filter.scan.as_ref().filter(|_| !matches!(filter.mask_test, MaskTest::Scan(_))) {
            return among ^ bound ^ self.keep_scanned(scan, bound, masks);
        } else if !filter.is_remembered {
            return among ^ bound ^ self.passing(&filter.mask_test, bound, masks);
        }
        self.keep_remembered(filter, bound, masks);
        which(self.boards, among, masks, |_, _, mask| *mask != 0)
    }
}
