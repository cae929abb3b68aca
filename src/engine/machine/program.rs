//! What is left of the rules' phrases once they are specialised.
//!
//! Each is read with one place that is not known in advance, `It`. Seats are numbers, as registers hold them.

use std::num::NonZero;
use std::ops::Range;

use super::column::Column;
use super::filters::MaskTest;
use crate::engine::lanes::{Cells, Values};
use crate::engine::turn::Halt;
use crate::engine::{BuiltinNumber, Condition, CountSet, Event, Horizon, Move, Operator, Place, Rules, Run, Seat};

/// A set of places, as bits. Larger boards have their sets read from the trees.
pub(super) type Mask = u128;

#[inline(always)]
pub(super) fn bit(place: Place) -> Mask {
    Mask::unbounded_shl(1, place.0.into())
}

/// A mask in one word, with the same bit for a place and for the one 64 after it. It should not have both.
#[inline(always)]
pub(super) fn fold(mask: Mask) -> u64 {
    (mask | mask >> 64) as u64
}

pub(super) fn can_fold(mask: Mask) -> bool {
    mask & mask >> 64 == 0
}

/// Those of some places that a folded mask has.
#[inline(always)]
pub(super) fn unfold(folded: u64, places: Mask) -> Mask {
    (Mask::from(folded) << 64 | Mask::from(folded)) & places
}

/// The indexes of the bits that are set.
#[inline(always)]
pub(super) fn each(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let index = NonZero::new(bits)?.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(index)
    })
}

#[inline(always)]
pub(super) fn places_in(mask: Mask) -> impl Iterator<Item = Place> + Clone {
    let (mut word, mut rest, mut first) = (mask as u64, (mask >> 64) as u64, 0);
    std::iter::from_fn(move || {
        if word == 0 {
            (word, first) = (Some(std::mem::take(&mut rest)).filter(|&rest| rest != 0)?, 64);
        }
        let lowest = Place(first + word.trailing_zeros() as u16);
        word &= word - 1;
        Some(lowest)
    })
}

/// A test of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine) struct Leaf {
    pub cell: u32,
    pub values: Values,
}

impl Leaf {
    pub const ALWAYS: Self = Self { cell: 0, values: Values::ALL };

    #[inline(always)]
    pub(super) fn any(mut leaves: &[Self], cells: &(impl Cells + ?Sized)) -> bool {
        while let [leaf, rest @ ..] = leaves {
            if leaf.values.contains(cells.value(leaf.cell as usize)) {
                return true;
            }
            leaves = rest;
        }
        false
    }
}

/// A test whose leaves can be read without a call.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) struct Split {
    /// It fails if one of these passes.
    pub objections: Vec<Leaf>,
    pub rest: Test,
}

impl Split {
    pub fn new(test: Test) -> Self {
        let (mut objections, mut rest) = (Vec::new(), Vec::new());
        for part in test.conjuncts() {
            match part {
                Test::Cell(leaf) => objections.push(Leaf { values: leaf.values.others(), ..leaf }),
                part => rest.push(part),
            }
        }
        Self { objections, rest: Test::all(rest) }
    }
}

/// One place, or `Place::NONE`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) enum Spot {
    Fixed(Place),
    It,
    Here,
    Origin,
    LapOrigin,
    /// The place that a number stands for in a register.
    Pointer(Box<Amount>),
    Store(Box<Amount>),
    /// The place that a table has for another.
    Mapped(Box<Spot>, Box<[Place]>),
    /// The next place that is not closed. The table has the place after each.
    Open(Box<Spot>, Box<[Place]>),
    /// The first of these that is in the set.
    First(Box<[Place]>, Box<Set>),
    /// The first of these that is a place.
    FirstOf(Vec<Spot>),
    /// Where this move's first lap would end, if it began from the place.
    Landing(Box<Spot>, Move),
}

impl Spot {
    /// The place that it is for one `It`, if it depends on nothing else.
    pub fn follows(&self, it: Place) -> Option<Place> {
        match self {
            Self::It => Some(it),
            Self::Mapped(from, table) => Some(table.get(from.follows(it)?.index()).copied().unwrap_or(Place::NONE)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) enum Amount {
    Constant(i32),
    Cell(usize),
    /// Of the cells that hold a value for each place, the one for this place. It is 0 if there is none.
    At(Spot, Column),
    Sum(Range<usize>),
    Seeds(Box<Set>),
    Size(Box<Set>),
    Builtin(BuiltinNumber),
    Owner(Spot),
    /// The first of the seats whose bits these are.
    Holder(Box<Amount>),
    /// The one seat whose test passes.
    Only(Vec<Test>),
    /// The seat after another.
    After(Box<Amount>),
    /// The seeds that this action would lift from a place.
    Lifted(Spot, u16),
    Encoded(Spot),
    Truth(Box<Test>),
    Arithmetic(Operator, Box<[Amount; 2]>),
}

/// Places in no order.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) enum Set {
    Fixed(Mask),
    One(Spot),
    /// The test has each place as `It`.
    Where(Box<Set>, Test),
    /// The same for fixed places, in its final form.
    Tested(Mask, Box<(MaskTest, Test)>),
    Union(Vec<Set>),
    Within(Box<[Set; 2]>),
    Except(Box<[Set; 2]>),
    /// The second set for each place of the first as `It`.
    Each(Box<[Set; 2]>),
    /// A run for this seat from a place, while each place passes the test as `It`, and of no more places than the amount.
    Walk(Box<Run>, Seat, Spot, Test, Amount),
    /// The first places, and then those of each link until one fails its test.
    Chain(Mask, Vec<(Split, Mask)>),
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) enum Test {
    Constant(bool),
    Cell(Leaf),
    /// Whether some of these places have seeds is as given.
    Occupied(Mask, bool),
    Builtin(BuiltinNumber, Values),
    /// As [`Amount::At`].
    At(Spot, Column, Values),
    In(Spot, Mask),
    Between(Box<Amount>, Values),
    Counts(Box<(Amount, CountSet)>),
    Equal(Box<[Amount; 2]>),
    Less(Box<[Amount; 2]>),
    Some(Box<Set>),
    SomeOccupied(Box<Set>),
    /// Moves are being listed on behalf of a condition.
    Listing,
    NoMoreCaptures,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    /// It does not read `It`, so one reading serves a whole set.
    Once(Box<Test>),
    After(Box<Look>),
    Tree(Box<Tree>),
}

/// A test of the position that a move leads to.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) struct Look {
    /// The move, and the place that it begins from.
    pub candidate: (Move, Spot),
    pub horizon: Horizon,
    /// It fails unless the move stops so.
    pub halt: Halt,
    /// It has the hand's place as `It`.
    pub test: Test,
    /// It is sure to pass as soon as a seed has been captured after the first lap's landing.
    pub seeks_capture: bool,
}

/// A condition that is left to the interpreter.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::engine) struct Tree {
    pub condition: Condition,
    pub me: Seat,
    pub it: Spot,
    pub candidate: Option<(Move, Spot)>,
}

impl Test {
    pub fn is(&self, constant: bool) -> bool {
        matches!(self, Self::Constant(value) if *value == constant)
    }

    /// Whether it is plain to see that the test is the same for every `It`.
    pub fn ignores_it(&self) -> bool {
        matches!(
            self,
            Self::Constant(_)
                | Self::Cell(_)
                | Self::Occupied(..)
                | Self::Builtin(..)
                | Self::Listing
                | Self::NoMoreCaptures
                | Self::Once(_)
        )
    }

    /// Whether it asks only that a move has an end. That takes long to find out, and seldom fails.
    pub fn forbids_endless(&self) -> bool {
        matches!(self, Self::Not(inner) if matches!(&**inner, Self::After(look) if look.halt == Halt::Endless))
    }

    /// Whether it follows a move to its end in a game with relays. That reads too much for its answers to be kept.
    pub fn looks_far(&self, rules: &Rules) -> bool {
        match self {
            Self::Not(inner) => inner.looks_far(rules),
            Self::After(look) => look.horizon == Horizon::Move && !rules.on(Event::Continuation).is_empty(),
            _ => false,
        }
    }

    pub fn not(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Cell(leaf) => Self::Cell(Leaf { values: leaf.values.others(), ..leaf }),
            Self::Occupied(mask, wanted) => Self::Occupied(mask, !wanted),
            Self::Builtin(builtin, values) => Self::Builtin(builtin, values.others()),
            Self::At(spot, cells, values) => Self::At(spot, cells, values.others()),
            Self::Between(amount, values) => Self::Between(amount, values.others()),
            Self::Not(inner) => *inner,
            Self::All(parts) => Self::Any(parts.into_iter().map(Self::not).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Self::not).collect()),
            Self::Once(inner) => Self::Once(Box::new(inner.not())),
            other => Self::Not(Box::new(other)),
        }
    }

    /// All of these, the cheapest first.
    pub fn all(tests: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::new();
        for test in tests {
            match test {
                Self::Constant(false) => return test,
                _ => parts.extend(test.conjuncts()),
            }
        }
        parts.sort_by_key(Self::cost);
        parts.dedup();
        if parts.len() > 1 { Self::All(parts) } else { parts.pop().unwrap_or(Self::Constant(true)) }
    }

    pub fn any(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::all(tests.into_iter().map(Self::not)).not()
    }

    /// The tests that must all pass for this one to.
    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::Constant(true) => Vec::new(),
            Self::All(parts) => parts,
            test => vec![test],
        }
    }

    /// The tests of which one must pass for this one to.
    pub fn disjuncts(self) -> Vec<Self> {
        self.not().conjuncts().into_iter().map(Self::not).collect()
    }

    /// Tests of single cells, one of which passes whenever this does.
    pub fn signs(self) -> Vec<Leaf> {
        let mut leaves: Vec<Leaf> = Vec::new();
        for part in self.disjuncts() {
            let leaf = |part| if let Self::Cell(leaf) = part { Some(leaf) } else { None };
            let needed: Vec<Leaf> = part.conjuncts().into_iter().filter_map(leaf).collect();
            if !needed.iter().any(|leaf| leaves.contains(leaf)) {
                leaves.push(needed.into_iter().min_by_key(|leaf| leaf.values.breadth()).unwrap_or(Leaf::ALWAYS));
            }
        }
        leaves
    }

    fn cost(&self) -> u32 {
        match self {
            // A trace reads no byte for this.
            Self::Builtin(BuiltinNumber::Hand, _) => 0,
            Self::Constant(_) | Self::Cell(..) | Self::Listing => 1,
            Self::Builtin(..) | Self::In(Spot::It, _) => 2,
            Self::Occupied(..) | Self::At(Spot::It, ..) => 3,
            Self::Not(inner) | Self::Once(inner) => inner.cost(),
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::cost).fold(0, u32::saturating_add),
            Self::After(_) => 100,
            Self::Tree(_) | Self::NoMoreCaptures => 200,
            _ => 10,
        }
    }
}
