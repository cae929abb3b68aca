//! Applies a guard to all the places that a move could begin from.

use super::image::Image;
use super::program::{Mask, Spot, Test, bit, fold, places_in, unfold};
use crate::engine::lanes::{Cells, LANES, Probe, QUARTER};
use crate::engine::{Interpreter, OriginId, Place, Rules, State};

/// The most windows that a scan has for one test.
const MOST_WINDOWS: usize = 8;
const TURNS: usize = 4;

/// A guard, or a part of one, with the place that a move begins from as `It`.
#[derive(Clone, PartialEq)]
pub(super) struct Filter {
    /// The guard, in a menu that is for [refusals](super::menu::Purpose::Refusals).
    pub origin: Option<OriginId>,
    /// It holds for every move if this passes.
    pub waiver: Test,
    pub test: Test,
    /// Every place that it will be asked about.
    pub from: Mask,
    pub mask_test: MaskTest,
    /// The same as one scan, if it can be. A place passes if it does in any window.
    pub scan: Option<Scan>,
    /// Its answers are kept in the graph.
    pub is_remembered: bool,
    /// The places that fail this pass the guard, with no need for an answer from the graph.
    pub doubtful: MaskTest,
}

/// A test of each of some places as `It`. Their masks are [folded](fold).
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) enum MaskTest {
    Fixed(u64),
    Scan(Scan),
    Not(Box<MaskTest>),
    All(Vec<MaskTest>),
    /// It is left to [`Interpreter::among`]. The mask has every place that it may be asked about.
    Plain(Test, Mask),
}

/// Reads a cell for each of some places at once.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) struct Scan {
    /// The places that pass whatever the cells hold.
    pub(super) always: u64,
    pub(super) windows: Vec<Window>,
}

/// A block of cells, each of which is read for the place at one of a few distances from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    probe: Probe,
    first_cell: usize,
    /// How far its bits are turned to stand for some places, and those places. Any spare ones have none.
    turns: [(u32, u64); TURNS],
}

impl Filter {
    /// `begins` says that a move begins from the places, and no option.
    pub fn new(rules: &Rules, test: Test, from: Mask, begins: bool) -> Self {
        let (mut waivers, mut others) = (Vec::new(), Vec::new());
        for part in test.disjuncts() {
            match part {
                Test::Once(part) => waivers.push(*part),
                _ if part.ignores_it() => waivers.push(part),
                _ => others.push(part),
            }
        }
        let test = Test::any(others.clone());
        let mask_test = MaskTest::new(rules, &test, from);
        let is_remembered = begins && !mask_test.is_swift() && !test.looks_far(rules);
        others.retain(|part| is_remembered && MaskTest::new(rules, part, from).is_swift());
        let doubtful = MaskTest::new(rules, &Test::any(others.into_iter().chain([Test::In(Spot::It, 0)])), from).not();
        Self {
            origin: None,
            waiver: Test::any(waivers),
            test,
            from,
            is_remembered,
            doubtful,
            scan: mask_test.as_scan(),
            mask_test,
        }
    }

    /// Whether it reads all places at once.
    pub fn is_swift(&self) -> bool {
        self.mask_test.is_swift()
    }
}

impl MaskTest {
    pub(super) fn new(rules: &Rules, test: &Test, from: Mask) -> Self {
        let each = |parts: &[Test]| parts.iter().map(|part| Self::new(rules, part, from)).collect::<Vec<_>>();
        match test {
            Test::In(Spot::It, members) => Self::Fixed(fold(from & members)),
            Test::In(spot, members) if spot.follows(Place::NONE).is_some() => {
                let is_in = |place: &Place| spot.follows(*place).is_some_and(|read| bit(read) & members != 0);
                Self::Fixed(fold(places_in(from).filter(is_in).map(bit).sum()))
            }
            Test::Not(inner) => Self::new(rules, inner, from).not(),
            Test::All(parts) => Self::all(each(parts), from),
            Test::Any(parts) => Self::all(each(parts).into_iter().map(Self::not).collect(), from).not(),
            _ => Scan::new(rules, test, from).map_or_else(|| Self::Plain(test.clone(), from), Self::Scan),
        }
    }

    fn all(mut parts: Vec<Self>, from: Mask) -> Self {
        parts.retain(|part| !matches!(part, Self::Fixed(members) if fold(from) & !members == 0));
        if parts.len() > 1 { Self::All(parts) } else { parts.pop().unwrap_or(Self::Fixed(!0)) }
    }

    fn not(self) -> Self {
        match self {
            Self::Fixed(mask) => Self::Fixed(!mask),
            Self::Scan(Scan { always, windows }) => Self::Scan(Scan {
                always: !windows.iter().fold(always, |places, window| places | window.places()),
                windows: windows.into_iter().map(|it| Window { probe: it.probe.others(), ..it }).collect(),
            }),
            Self::Not(inner) => *inner,
            mask_test => Self::Not(Box::new(mask_test)),
        }
    }

    fn as_scan(&self) -> Option<Scan> {
        let parts = match self.clone().not() {
            MaskTest::All(parts) => parts,
            part => vec![part],
        };
        parts.into_iter().try_fold(Scan { always: 0, windows: Vec::new() }, |all, part| match part.not() {
            MaskTest::Fixed(places) => Some(Scan { always: all.always | places, ..all }),
            MaskTest::Scan(it) => {
                Some(Scan { always: all.always | it.always, windows: [all.windows, it.windows].concat() })
            }
            _ => None,
        })
    }

    fn is_swift(&self) -> bool {
        match self {
            Self::Fixed(_) | Self::Scan(_) => true,
            Self::Not(inner) => inner.is_swift(),
            Self::All(parts) => parts.iter().all(Self::is_swift),
            Self::Plain(test, _) => test.ignores_it() || matches!(test, Test::At(Spot::It, ..)),
        }
    }
}

impl Scan {
    fn new(rules: &Rules, test: &Test, from: Mask) -> Option<Self> {
        let Test::At(spot, column, values) = test else { return None };
        spot.follows(Place::NONE)?;
        let (mut scan, mut cells) = (Self { always: 0, windows: Vec::new() }, Vec::new());
        for place in places_in(from) {
            match column.cell(spot.follows(place)?) {
                Some(cell) => cells.push((cell, place)),
                None => scan.always |= u64::from(values.contains(0)) << (place.0 % 64),
            }
        }
        cells.sort_unstable();
        let (probe, last) = (Probe::new(*values), rules.start.len().next_multiple_of(LANES) - LANES);
        let mut rest = &cells[..];
        while let Some(&(cell, _)) = rest.first() {
            let (first_cell, first) = (
                if cell < rules.board.places() { cell / QUARTER * QUARTER } else { cell }.min(last),
                scan.windows.len(),
            );
            let block;
            (block, rest) = rest.split_at(rest.partition_point(|it| it.0 < first_cell + LANES));
            for &(cell, place) in block {
                let turn = (place.index() + 64 - (cell - first_cell)) as u32 % 64;
                let mut turns = scan.windows[first..].iter_mut().flat_map(|window| &mut window.turns);
                let places = 1 << (place.0 % 64);
                match turns.find(|&&mut (other, places)| other == turn || places == 0) {
                    Some(known) => *known = (turn, known.1 | places),
                    None => {
                        let turns = std::array::from_fn(|at| (turn, if at == 0 { places } else { 0 }));
                        scan.windows.push(Window { probe, first_cell, turns });
                    }
                }
            }
        }
        (scan.windows.len() <= MOST_WINDOWS).then_some(scan)
    }

    #[inline(always)]
    pub(super) fn read(&self, cells: &(impl Cells + ?Sized)) -> u64 {
        self.windows.iter().fold(self.always, |found, window| found | window.read(cells, window.has_one_turn()))
    }
}

impl Window {
    pub fn places(&self) -> u64 {
        self.turns.iter().fold(0, |all, (_, places)| all | places)
    }

    #[inline(always)]
    pub fn has_one_turn(&self) -> bool {
        self.turns[1].1 == 0
    }

    /// Those of its places that pass.
    #[inline(always)]
    pub fn read(&self, cells: &(impl Cells + ?Sized), has_one_turn: bool) -> u64 {
        let (lanes, [first, others @ ..]) = (u64::from(cells.probe(self.first_cell, &self.probe)), &self.turns);
        let turned = |&(turn, places): &(u32, u64)| lanes.rotate_left(turn) & places;
        turned(first) | if has_one_turn { 0 } else { others.iter().fold(0, |found, it| found | turned(it)) }
    }
}

impl Interpreter<'_> {
    /// Those of some places that pass.
    #[inline(always)]
    pub(super) fn filter(
        &mut self,
        filter: &Filter,
        mask: u64,
        state: &State,
        occupied: Mask,
        packed: &mut Option<Image>,
    ) -> u64 {
        if self.check_at_rest(&filter.waiver, state, occupied) {
            return mask;
        }
        if self.trace.is_some() {
            return fold(self.among(&filter.test, unfold(mask, filter.from), state));
        }
        let doubtful = if filter.is_remembered { self.passing(&filter.doubtful, mask, state) } else { mask };
        if doubtful == 0 { mask } else { mask ^ doubtful ^ self.passing_guard(filter, doubtful, state, packed) }
    }

    /// The same for a guard that is not waived.
    #[inline(always)]
    pub(super) fn passing_guard(
        &mut self,
        filter: &Filter,
        mask: u64,
        state: &State,
        packed: &mut Option<Image>,
    ) -> u64 {
        let remembered = filter.is_remembered.then(|| self.passing_by_graph(filter, mask, state, packed));
        remembered.flatten().unwrap_or_else(|| self.passing(&filter.mask_test, mask, state))
    }

    #[inline(always)]
    pub(super) fn passing(&mut self, mask_test: &MaskTest, mask: u64, state: &State) -> u64 {
        match mask_test {
            MaskTest::Scan(scan) => mask & scan.read(&state.cells[..]),
            _ => self.passing_compound(mask_test, mask, state),
        }
    }

    #[inline(never)]
    fn passing_compound(&mut self, mut mask_test: &MaskTest, mask: u64, state: &State) -> u64 {
        let mut flipped = 0;
        if let MaskTest::Not(inner) = mask_test {
            (mask_test, flipped) = (inner, mask);
        }
        flipped
            ^ match mask_test {
                MaskTest::Fixed(members) => mask & members,
                MaskTest::Scan(_) | MaskTest::Not(_) => self.passing(mask_test, mask, state),
                MaskTest::All(parts) => parts.iter().fold(mask, |mask, part| self.passing(part, mask, state)),
                MaskTest::Plain(test, from) => fold(self.among(test, unfold(mask, *from), state)),
            }
    }
}
