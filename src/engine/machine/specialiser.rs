//! What is known in advance where a phrase is read.

use std::cell::Cell;
use std::rc::Rc;

use super::Way;
use super::program::{Amount, Mask, Spot, Test, Tree};
use crate::engine::{Action, BuiltinNumber, Condition, Direction, Lift, Move, Place, Rules, Seat, TrackId};

/// The phrases that are looked at for one rule. Any beyond that are left as trees.
const EFFORT: u32 = 2_000;

/// Turns phrases into programs. Its methods give `None` for a phrase that has no quicker form than its tree.
#[derive(Clone)]
pub(super) struct Specialiser<'r> {
    pub rules: &'r Rules,
    pub mover: Seat,
    /// The seat that phrases are read from.
    pub me: Seat,
    it: Spot,
    here: Spot,
    pub way: Option<(TrackId, Direction)>,
    pub candidate: Option<Candidate>,
    /// Set when a phrase reads `It`.
    reads_it: Rc<Cell<bool>>,
    effort: Rc<Cell<u32>>,
}

/// The move whose guards are being read.
#[derive(Clone)]
pub(super) struct Candidate {
    pub chosen: Move,
    /// Where it begins. `None` where `It` has come to mean another place.
    place: Option<Spot>,
    /// It begins a move, so phrases about the hand mean what they would once it was chosen.
    pub begins: bool,
}

impl<'r> Specialiser<'r> {
    pub fn new(rules: &'r Rules, way: &Way, here: Place) -> Self {
        Self {
            rules,
            mover: way.mover,
            me: way.mover,
            it: Spot::Fixed(here),
            here: Spot::Fixed(here),
            way: Some((way.track, way.direction)),
            candidate: None,
            reads_it: Rc::default(),
            effort: Rc::default(),
        }
    }

    /// For a hand that may be at any place.
    pub fn anywhere(rules: &'r Rules, way: &Way) -> Self {
        Self { it: Spot::Here, here: Spot::Here, ..Self::new(rules, way, Place::NONE) }
    }

    pub fn spend(&self) -> Option<()> {
        self.effort.set(self.effort.get().saturating_add(1));
        (self.effort.get() < EFFORT).then_some(())
    }

    pub fn with_masks(&self) -> Option<()> {
        (self.rules.board.places() <= Mask::BITS as usize).then_some(())
    }

    pub fn from(&self, me: Seat) -> Self {
        Self { me, ..self.clone() }
    }

    pub fn at(&self, it: Spot) -> Self {
        Self { it, ..self.clone() }
    }

    /// For a phrase that is read for each of several places, as `It`.
    pub fn for_any_subject(&self) -> Self {
        let mut inner = Self { it: Spot::It, reads_it: Rc::default(), ..self.clone() };
        if let Some(candidate) = &mut inner.candidate {
            candidate.place.take_if(|place| *place == Spot::It);
        }
        inner
    }

    /// For phrases that are read when the hand may be anywhere.
    pub fn steered(&self) -> Self {
        Self { here: Spot::Here, way: None, candidate: None, ..self.clone() }
    }

    /// For the guards of an action. If it begins from a place, that is `It`.
    pub fn considering(&self, chosen: Move, begins: bool) -> Self {
        let action = &self.rules.actions[usize::from(chosen.action)];
        let place = if action.from.is_some() { Spot::It } else { Spot::Fixed(Place::NONE) };
        let it = if begins || action.from.is_some() { place.clone() } else { self.it.clone() };
        let way = if begins { Some((action.track, chosen.direction)) } else { self.way };
        Self { it, way, candidate: Some(Candidate { chosen, place: Some(place), begins }), ..self.clone() }
    }

    fn read(&self, spot: &Spot) -> Spot {
        self.reads_it.set(self.reads_it.get() || !matches!(spot, Spot::Fixed(_)));
        spot.clone()
    }

    pub fn subject(&self) -> Spot {
        self.read(&self.it)
    }

    /// The candidate and its place. One that has yet to name its number stands for many moves, and cannot be given.
    pub fn whole_candidate(&self) -> Option<(Move, Spot)> {
        let candidate = self.candidate.as_ref()?;
        let is_one =
            candidate.chosen.seeds > 0 || !matches!(self.action(candidate).lift, Lift::AnyNumber | Lift::Naming(_));
        Some((candidate.chosen, self.read(candidate.place.as_ref().filter(|_| is_one)?)))
    }

    fn action(&self, candidate: &Candidate) -> &'r Action {
        &self.rules.actions[usize::from(candidate.chosen.action)]
    }

    /// A place that the cursor holds. All of them are where a candidate begins.
    pub fn of_cursor(&self, spot: Spot) -> Option<Spot> {
        match &self.candidate {
            Some(Candidate { place, begins: true, .. }) => Some(self.read(place.as_ref()?)),
            _ if spot == Spot::Here => Some(self.here.clone()),
            _ => Some(spot),
        }
    }

    pub fn lifted(&self) -> Option<Amount> {
        let Some(candidate) = self.candidate.as_ref().filter(|candidate| candidate.begins) else {
            return Some(Amount::Builtin(BuiltinNumber::Lifted));
        };
        let (chosen, place) = self.whole_candidate()?;
        Some(match self.action(candidate).lift {
            Lift::All => self.seeds_at(place),
            Lift::AnyNumber => Amount::Constant(chosen.seeds.into()),
            _ => Amount::Lifted(place, chosen.action),
        })
    }

    /// A test, or else its tree. There is neither where it reads a candidate that cannot be given.
    pub fn test(&self, condition: &Condition) -> Option<Test> {
        let outer = self.reads_it.replace(false);
        let test = self.spend().and_then(|()| self.specialise(condition)).or_else(|| self.tree(condition));
        let reads_it = self.reads_it.get();
        self.reads_it.set(outer || reads_it);
        let test = test?;
        Some(if self.it == Spot::It && !reads_it && !test.ignores_it() { Test::Once(Box::new(test)) } else { test })
    }

    fn tree(&self, condition: &Condition) -> Option<Test> {
        let candidate = if self.candidate.is_some() { Some(self.whole_candidate()?) } else { None };
        Some(Test::Tree(Box::new(Tree { condition: condition.clone(), me: self.me, it: self.subject(), candidate })))
    }

    /// As [`Specialiser::test`], where there is no candidate.
    pub fn whole_test(&self, condition: &Condition) -> Test {
        let tree = || Tree { condition: condition.clone(), me: self.me, it: self.subject(), candidate: None };
        self.test(condition).unwrap_or_else(|| Test::Tree(Box::new(tree())))
    }
}
