//! Applies a guard to all the places that a move could begin from.

use super::program::{Mask, Spot, Test, bit, places_in};
use crate::engine::lanes::{Cells, LANES, Probe, QUARTER};
use crate::engine::{Interpreter, Place, Rules, State};

/// The most windows that a scan has for one test.
const MOST_WINDOWS: usize = 10;

/// A guard, or a part of one, with the place that a move begins from as `It`.
#[derive(Clone, PartialEq)]
pub(super) struct Filter {
    /// It holds for every move if this passes.
    pub waiver: Test,
    pub test: Test,
    mask_test: MaskTest,
    /// Its answers are kept in the graph.
    is_remembered: bool,
}

/// A test of each of some places as `It`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) enum MaskTest {
    Fixed(Mask),
    Scan(Scan),
    Not(Box<MaskTest>),
    All(Vec<MaskTest>),
    /// It is left to [`Interpreter::among`].
    Plain(Test),
}

/// Reads a cell for each of the first 64 places at once.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) struct Scan {
    /// The places that pass whatever the cells hold.
    always: u64,
    windows: Vec<Window>,
}

/// A block of cells, each of which is read for the place at one distance from it.
#[derive(Clone, Debug, PartialEq)]
struct Window {
    probe: Probe,
    first_cell: usize,
    /// The window before it reads the same cells in the same way.
    is_like_last: bool,
    /// How far its bits are turned to stand for places.
    turn: u32,
    places: u64,
}

impl Filter {
    /// `from` has every place that it will be asked about. `begins` says that a move begins from those, and no option.
    pub fn new(rules: &Rules, test: Test, from: Mask, begins: bool) -> Self {
        let (mut waivers, mut others) = (Vec::new(), Vec::new());
        for part in test.disjuncts() {
            match part {
                Test::Once(part) => waivers.push(*part),
                _ if part.ignores_it() => waivers.push(part),
                _ => others.push(part),
            }
        }
        let test = Test::any(others);
        let mask_test = MaskTest::new(rules, &test, from);
        Self { waiver: Test::any(waivers), test, is_remembered: begins && !mask_test.is_swift(), mask_test }
    }

    /// The same as one scan, if it can be, and is never waived.
    pub fn scan(&self) -> Option<Scan> {
        let parts = match self.mask_test.clone().not() {
            _ if !self.waiver.is(false) => return None,
            MaskTest::All(parts) => parts,
            part => vec![part],
        };
        parts.into_iter().try_fold(Scan { always: 0, windows: Vec::new() }, |all, part| match part.not() {
            MaskTest::Fixed(places) => Some(Scan { always: all.always | places as u64, ..all }),
            MaskTest::Scan(it) => {
                Some(Scan { always: all.always | it.always, windows: [all.windows, it.windows].concat() })
            }
            _ => None,
        })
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
            Test::In(Spot::It, members) => Self::Fixed(*members),
            Test::In(spot, members) if spot.follows(Place::NONE).is_some() => {
                let is_in = |place: &Place| spot.follows(*place).is_some_and(|read| bit(read) & members != 0);
                Self::Fixed(places_in(from).filter(is_in).map(bit).sum())
            }
            Test::Not(inner) => Self::new(rules, inner, from).not(),
            Test::All(parts) => Self::all(each(parts), from),
            Test::Any(parts) => Self::all(each(parts).into_iter().map(Self::not).collect(), from).not(),
            _ => Scan::new(rules, test, from).map_or_else(|| Self::Plain(test.clone()), Self::Scan),
        }
    }

    fn all(mut parts: Vec<Self>, from: Mask) -> Self {
        parts.retain(|part| !matches!(part, Self::Fixed(members) if from & !members == 0));
        if parts.len() > 1 { Self::All(parts) } else { parts.pop().unwrap_or(Self::Fixed(!0)) }
    }

    fn not(self) -> Self {
        match self {
            Self::Fixed(mask) => Self::Fixed(!mask),
            Self::Scan(Scan { always, windows }) => Self::Scan(Scan {
                always: !windows.iter().fold(always, |places, window| places | window.places),
                windows: windows.into_iter().map(|it| Window { probe: it.probe.others(), ..it }).collect(),
            }),
            Self::Not(inner) => *inner,
            mask_test => Self::Not(Box::new(mask_test)),
        }
    }

    /// The scans that a place must all pass, if that is the whole test.
    pub(super) fn scans(&self) -> Option<Vec<Scan>> {
        let parts = if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) };
        parts.iter().map(|part| if let Self::Scan(scan) = part { Some(scan.clone()) } else { None }).collect()
    }

    fn is_swift(&self) -> bool {
        match self {
            Self::Fixed(_) | Self::Scan(_) => true,
            Self::Not(inner) => inner.is_swift(),
            Self::All(parts) => parts.iter().all(Self::is_swift),
            Self::Plain(test) => test.ignores_it() || matches!(test, Test::At(Spot::It, ..)),
        }
    }
}

impl Scan {
    fn new(rules: &Rules, test: &Test, from: Mask) -> Option<Self> {
        let Test::At(spot, column, values) = test else { return None };
        spot.follows(Place::NONE)?;
        let (mut scan, mut cells) = (Self { always: 0, windows: Vec::new() }, Vec::new());
        for place in places_in(Some(from).filter(|_| rules.board.places() <= 64)?) {
            match column.cell(spot.follows(place)?) {
                Some(cell) => cells.push((cell, place)),
                None => scan.always |= u64::from(values.contains(0)) << place.0,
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
                match scan.windows[first..].iter_mut().find(|window| window.turn == turn) {
                    Some(window) => window.places |= 1 << place.0,
                    None => {
                        let is_like_last = scan.windows.len() > first;
                        scan.windows.push(Window {
                            probe: probe.clone(),
                            first_cell,
                            is_like_last,
                            turn,
                            places: 1 << place.0,
                        });
                    }
                }
            }
        }
        (scan.windows.len() <= MOST_WINDOWS).then_some(scan)
    }

    #[inline(always)]
    pub(super) fn read(&self, cells: &(impl Cells + ?Sized)) -> u64 {
        let (mut found, mut lanes) = (self.always, 0);
        for Window { probe, first_cell, is_like_last, turn, places } in &self.windows {
            if !is_like_last {
                lanes = u64::from(cells.probe(*first_cell, probe));
            }
            found |= lanes.rotate_left(*turn) & places;
        }
        found
    }
}

impl Interpreter<'_> {
    /// Those of some places that pass.
    #[inline(always)]
    pub(super) fn filter(&mut self, filter: &Filter, mask: Mask, state: &State, occupied: Mask) -> Mask {
        if self.check_at_rest(&filter.waiver, state, occupied) {
            return mask;
        }
        if self.trace.is_some() {
            return self.among(&filter.test, mask, state);
        }
        let remembered = filter.is_remembered.then(|| self.passing_by_graph(filter, mask, state));
        remembered.flatten().unwrap_or_else(|| self.passing(&filter.mask_test, mask, state))
    }

    #[inline(always)]
    pub(super) fn passing(&mut self, mask_test: &MaskTest, mask: Mask, state: &State) -> Mask {
        match mask_test {
            MaskTest::Scan(scan) => mask & Mask::from(scan.read(&state.cells[..])),
            _ => self.passing_compound(mask_test, mask, state),
        }
    }

    #[inline(never)]
    fn passing_compound(&mut self, mut mask_test: &MaskTest, mask: Mask, state: &State) -> Mask {
        let mut flipped = 0;
        if let MaskTest::Not(inner) = mask_test {
            (mask_test, flipped) = (inner, mask);
        }
        flipped
            ^ match mask_test {
                MaskTest::Fixed(members) => mask & members,
                MaskTest::Scan(_) | MaskTest::Not(_) => self.passing(mask_test, mask, state),
                MaskTest::All(parts) => parts.iter().fold(mask, |mask, part| self.passing(part, mask, state)),
                MaskTest::Plain(test) => self.among(test, mask, state),
            }
    }
}
