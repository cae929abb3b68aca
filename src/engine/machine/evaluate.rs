//! Reads specialised phrases in a position.

use super::byte_set::Criterion;
use super::column::Column;
use super::image::{CAPTURED, FIRST_CELL, IN_HOLES, LAP, LAP_ORIGIN, LIFTED, ORIGIN};
use super::program::{Amount, Leaf, Look, Mask, Set, Split, Spot, Test, Tree, bit, fold, places_in, unfold};
use super::trace::FURTHEST_LOOK;
use crate::engine::interpreter::Scope;
use crate::engine::lanes::{Cells, Values};
use crate::engine::{BuiltinNumber, Interpreter, Lift, Move, Number, Place, Seat, State};

/// A trace does not follow a test of more places than this.
const MOST_TRACED: u32 = 6;

impl Interpreter<'_> {
    #[inline(always)]
    pub(super) fn check(&mut self, test: &Test, state: &State, it: Place) -> bool {
        match test {
            Test::Constant(value) => *value,
            Test::Cell(leaf) => self.cell_is(leaf.cell as usize, state, &leaf.values),
            _ => self.check_compound(test, state, it),
        }
    }

    #[inline(always)]
    pub(super) fn check_split(&mut self, test: &Split, state: &State, it: Place) -> bool {
        if self.trace.is_some() {
            return self.trace_split(test, state, it);
        }
        !Leaf::any(&test.objections, &state.cells[..]) && self.check(&test.rest, state, it)
    }

    /// Cells that are known and the seeds in hand come first, since they need no new read. Then comes the hand's own hole.
    /// That count is mostly needed anyway, and often settles the matter.
    #[inline(never)]
    fn trace_split(&mut self, test: &Split, state: &State, it: Place) -> bool {
        let here = state.cursor.here.index();
        let parts = if let Test::All(parts) = &test.rest { parts } else { std::slice::from_ref(&test.rest) };
        let is_of_hand = |part: &&Test| matches!(part, Test::Builtin(BuiltinNumber::Hand, _));
        let reads_here = |part: &&Test| matches!(part, Test::Counts(both) if both.0 == Amount::Cell(here));
        let is_here = |leaf: &&Leaf| leaf.cell as usize == here;
        let is_known_to_pass = |leaf: &Leaf| {
            leaf.values.contains(state.cells[leaf.cell as usize])
                && self.trace.as_ref().is_some_and(|trace| trace.knows(FIRST_CELL + leaf.cell as usize))
        };
        let mut objections =
            test.objections.iter().filter(is_here).chain(test.objections.iter().filter(|it| !is_here(it)));
        !test.objections.iter().any(is_known_to_pass)
            && parts
                .iter()
                .filter(is_of_hand)
                .chain(parts.iter().filter(reads_here))
                .all(|part| self.check(part, state, it))
            && !objections.any(|&leaf| self.check(&Test::Cell(leaf), state, it))
            && self.check(&test.rest, state, it)
    }

    /// As [`Interpreter::check`], given which places have seeds.
    #[inline(always)]
    pub(super) fn check_at_rest(&mut self, test: &Test, state: &State, occupied: Mask) -> bool {
        match test {
            Test::Occupied(mask, wanted) if self.trace.is_none() => (occupied & mask != 0) == *wanted,
            _ => self.check(test, state, state.cursor.here),
        }
    }

    #[inline(never)]
    fn check_compound(&mut self, test: &Test, state: &State, it: Place) -> bool {
        self.fuel -= 1;
        match test {
            Test::Constant(_) | Test::Cell(..) => self.check(test, state, it),
            Test::Occupied(mask, wanted) => self.has_seeds(*mask, state) == *wanted,
            Test::Builtin(builtin, values) => self.builtin_is(*builtin, state, values),
            Test::At(spot, cells, values) => self.place_is(spot, cells, state, it, values),
            Test::In(spot, mask) => bit(self.locate(spot, state, it)) & mask != 0,
            Test::Between(amount, values) => self.amount_is(amount, state, it, values),
            Test::Counts(both) => self.amount_is(&both.0, state, it, &both.1),
            Test::Equal(both) => {
                let right = self.measure(&both[1], state, it);
                self.amount_is(&both[0], state, it, &Values::exactly(right))
            }
            Test::Less(both) => {
                let less =
                    self.measure(&both[1], state, it).checked_sub(1).and_then(|top| Values::range(i32::MIN, top));
                less.is_some_and(|less| self.amount_is(&both[0], state, it, &less))
            }
            Test::Some(set) => self.members(set, state, it) != 0,
            Test::SomeOccupied(set) => {
                let mask = self.members(set, state, it);
                self.has_seeds(mask, state)
            }
            Test::Listing => self.listing,
            Test::NoMoreCaptures => !self.gives_up_trace() && self.no_more_captures(),
            Test::Not(inner) => !self.check(inner, state, it),
            Test::All(parts) => !self.any_is(false, parts, state, it),
            Test::Any(parts) => self.any_is(true, parts, state, it),
            Test::Once(inner) => self.check(inner, state, it),
            Test::After(look) => self.look(look, state, it),
            Test::Tree(tree) => !self.gives_up_trace() && self.check_tree(tree, state, it),
        }
    }

    #[inline(always)]
    fn place_is(
        &mut self,
        spot: &Spot,
        cells: &Column,
        state: &State,
        it: Place,
        test: &(impl Criterion + ?Sized),
    ) -> bool {
        match cells.cell(self.locate(spot, state, it)) {
            Some(cell) => self.cell_is(cell, state, test),
            None => test.admits(0),
        }
    }

    /// A trace notes only which values pass, and not the very value, where one byte has the amount.
    fn amount_is(&mut self, amount: &Amount, state: &State, it: Place, test: &(impl Criterion + ?Sized)) -> bool {
        match amount {
            Amount::Cell(cell) => self.cell_is(*cell, state, test),
            Amount::At(spot, cells) => self.place_is(spot, cells, state, it, test),
            _ if self.trace.is_none() => test.admits(self.measure(amount, state, it)),
            Amount::Builtin(builtin) => self.builtin_is(*builtin, state, test),
            _ if self.plan.layout.as_ref().is_some_and(|layout| layout.is_all_holes(amount)) => {
                let seeds = state.holes(self.rules).iter().sum();
                self.trace.iter_mut().for_each(|trace| trace.test(IN_HOLES, seeds, test));
                test.admits(seeds)
            }
            Amount::Arithmetic(operator, both) => {
                let right = self.measure(&both[1], state, it);
                self.amount_is(
                    &both[0],
                    state,
                    it,
                    &(|left| test.admits(operator.apply(left, right))) as &dyn Criterion,
                )
            }
            _ => test.admits(self.measure(amount, state, it)),
        }
    }

    #[inline(always)]
    fn builtin_is(&mut self, builtin: BuiltinNumber, state: &State, test: &(impl Criterion + ?Sized)) -> bool {
        let value = self.builtin(builtin, state);
        if let Some(trace) = &mut self.trace {
            match builtin {
                BuiltinNumber::Lap => trace.test(LAP, value, test),
                BuiltinNumber::Captured => trace.test(CAPTURED, value, test),
                BuiltinNumber::Lifted | BuiltinNumber::Dropped => {
                    let lifted = state.cursor.lifted;
                    trace.test(LIFTED, lifted, &|other| test.admits(value + other - lifted));
                }
                // A point has the first two, and the graph has no races.
                BuiltinNumber::Hand | BuiltinNumber::Direction | BuiltinNumber::Racing => {}
                BuiltinNumber::Round | BuiltinNumber::Repetitions | BuiltinNumber::Named => trace.is_given_up = true,
            }
        }
        test.admits(value)
    }

    #[inline(always)]
    pub(super) fn has_seeds(&mut self, mask: Mask, state: &State) -> bool {
        match &self.trace {
            None => state.cells.all_occupied(self.places) & mask != 0,
            Some(trace) if places_in(mask).any(|place| trace.has_gained(place, state)) => true,
            Some(_) => places_in(mask).any(|place| self.cell_is(place.index(), state, &Values::POSITIVE)),
        }
    }

    #[inline(always)]
    pub(super) fn any_is(&mut self, wanted: bool, parts: &[Test], state: &State, it: Place) -> bool {
        for part in parts {
            if self.check(part, state, it) == wanted {
                return true;
            }
        }
        false
    }

    /// Those of some places that pass a test as `It`.
    #[inline(always)]
    pub(super) fn among(&mut self, test: &Test, mask: Mask, state: &State) -> Mask {
        match test {
            Test::Constant(false) => 0,
            Test::In(Spot::It, members) => mask & members,
            _ if self.trace.is_some() => self.trace_among(test, mask, state),
            Test::At(Spot::It, cells, values) => mask & cells.scan(state, *values),
            _ if mask == 0 => 0,
            _ => self.among_compound(test, mask, state),
        }
    }

    #[inline(never)]
    fn trace_among(&mut self, test: &Test, mask: Mask, state: &State) -> Mask {
        if let Some(trace) = self.trace.as_mut().filter(|_| mask.count_ones() > MOST_TRACED) {
            let lacks_mark =
                matches!(test, Test::At(Spot::It, marks, values) if !values.contains(0) && trace.lacks_mark(marks));
            trace.is_given_up |= !lacks_mark;
            return 0;
        }
        places_in(mask).filter(|&it| self.check(test, state, it)).map(bit).sum()
    }

    #[inline(never)]
    fn among_compound(&mut self, test: &Test, mask: Mask, state: &State) -> Mask {
        let mut left = mask;
        match test {
            _ if !self.spend(2) => return 0,
            Test::Not(inner) => return mask & !self.among(inner, mask, state),
            Test::All(parts) => {
                for part in parts {
                    left = self.among(part, left, state);
                }
            }
            Test::Any(parts) => {
                for part in parts {
                    left &= !self.among(part, left, state);
                }
                return mask & !left;
            }
            _ if test.ignores_it() => return if self.check(test, state, Place::NONE) { mask } else { 0 },
            Test::At(Spot::Mapped(from, table), cells, values) if **from == Spot::It => {
                for it in places_in(mask) {
                    left ^= Mask::from(!values.contains(cells.value(state, table[it.index()]))) << it.0;
                }
            }
            _ => {
                for it in places_in(mask) {
                    left ^= Mask::from(!self.check_compound(test, state, it)) << it.0;
                }
            }
        }
        left
    }

    #[inline(never)]
    pub(super) fn look(&mut self, look: &Look, state: &State, it: Place) -> bool {
        let candidate = Move { place: self.locate(&look.candidate.1, state, it), ..look.candidate.0 };
        let read = |this: &mut Self, after: &State, halt| {
            halt == look.halt && this.check(&look.test, after, after.cursor.here)
        };
        self.trace.iter_mut().for_each(|trace| trace.seeks_capture = look.seeks_capture);
        self.for_candidate(candidate, |this| this.imagine(look.horizon, state, read)) == Some(true)
    }

    /// Looks ahead at a move. That is played on a copy of the position, so a trace keeps only what it reads.
    #[inline(always)]
    fn for_candidate<T>(&mut self, candidate: Move, look: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, weight) = (self.candidate.replace(candidate), std::mem::take(&mut self.tally.weight));
        let kept = self.trace.as_mut().map(|trace| {
            (
                trace.written,
                std::mem::take(&mut trace.checkpoints),
                std::mem::replace(&mut trace.room_for_checkpoints, FURTHEST_LOOK),
            )
        });
        let answer = look(self);
        (self.candidate, self.tally.weight) = (outer, weight);
        if let Some((trace, kept)) = self.trace.as_mut().zip(kept) {
            ((trace.written, trace.checkpoints, trace.room_for_checkpoints), trace.seeks_capture) = (kept, false);
        }
        answer
    }

    #[inline(never)]
    fn check_tree(&mut self, tree: &Tree, state: &State, it: Place) -> bool {
        let scope = Scope { me: tree.me, it: self.locate(&tree.it, state, it) };
        let Some((chosen, place)) = &tree.candidate else { return self.test(&tree.condition, state, scope) };
        let (candidate, outer) = (Move { place: self.locate(place, state, it), ..*chosen }, self.candidate);
        let mut copy = self.copy(state);
        self.consider(candidate, &mut copy);
        let passes = self.test(&tree.condition, &copy, scope);
        self.spare_states.push(copy);
        self.candidate = outer;
        passes
    }

    #[inline(always)]
    pub(super) fn locate(&mut self, spot: &Spot, state: &State, it: Place) -> Place {
        match spot {
            Spot::Fixed(place) => *place,
            Spot::It => it,
            _ => self.locate_compound(spot, state, it).unwrap_or(Place::NONE),
        }
    }

    #[inline(never)]
    fn locate_compound(&mut self, spot: &Spot, state: &State, it: Place) -> Option<Place> {
        match spot {
            Spot::Fixed(_) | Spot::It => Some(self.locate(spot, state, it)),
            Spot::Here => Some(state.cursor.here),
            Spot::Origin => Place::decode(self.read_byte(ORIGIN, Place::encode(state.cursor.origin.some()))),
            Spot::LapOrigin => Place::decode(self.read_byte(LAP_ORIGIN, Place::encode(state.cursor.lap_origin.some()))),
            Spot::Pointer(amount) => Place::decode(self.measure(amount, state, it)),
            Spot::Store(seat) => Seat::decode(self.measure(seat, state, it)).map(|seat| self.rules.board.store(seat)),
            Spot::Mapped(from, table) => table.get(self.locate(from, state, it).index()).copied(),
            Spot::Open(from, steps) => {
                let next = *steps.get(self.locate(from, state, it).index())?;
                self.first_open(next, steps, state)
            }
            Spot::First(order, set) => {
                // A trace should read no further than it must.
                let (set, test) = match &**set {
                    Set::Where(inner, test) if self.trace.is_some() => (&**inner, test),
                    set => (set, &Test::Constant(true)),
                };
                let mask = self.members(set, state, it);
                order.iter().copied().find(|&place| bit(place) & mask != 0 && self.check(test, state, place))
            }
            Spot::FirstOf(spots) => spots.iter().find_map(|spot| self.locate(spot, state, it).some()),
            Spot::Landing(from, chosen) => {
                let candidate = Move { place: self.locate(from, state, it), ..*chosen };
                self.for_candidate(candidate, |this| this.landing(state))
            }
        }
    }

    #[inline(always)]
    pub(super) fn measure(&mut self, amount: &Amount, state: &State, it: Place) -> i32 {
        match amount {
            Amount::Constant(value) => *value,
            Amount::Cell(cell) => self.read_cell(*cell, state),
            _ => self.measure_compound(amount, state, it),
        }
    }

    #[inline(never)]
    fn measure_compound(&mut self, amount: &Amount, state: &State, it: Place) -> i32 {
        self.fuel -= 1;
        match amount {
            Amount::Constant(_) | Amount::Cell(_) => self.measure(amount, state, it),
            Amount::At(spot, cells) => {
                cells.cell(self.locate(spot, state, it)).map_or(0, |cell| self.read_cell(cell, state))
            }
            Amount::Sum(cells) => {
                self.read_all(cells.clone());
                state.cells[cells.clone()].iter().sum()
            }
            Amount::Seeds(set) => {
                let mask = self.members(set, state, it);
                self.read_all(places_in(mask).map(Place::index));
                places_in(mask).map(|place| state.seeds(place)).sum()
            }
            Amount::Size(set) => self.members(set, state, it).count_ones() as i32,
            Amount::Builtin(builtin) => {
                let value = self.builtin(*builtin, state);
                self.builtin_is(*builtin, state, &Values::exactly(value));
                value
            }
            Amount::Owner(spot) => {
                let (rules, place) = (self.rules, self.locate(spot, state, it));
                self.read_all(rules.builtin.owner.and_then(|owner| rules.hole_cell(owner, place)).into_iter());
                Seat::encode(state.owner(rules, place))
            }
            Amount::Holder(holders) => match self.measure(holders, state, it) {
                0 => 0,
                holders => holders.trailing_zeros() as i32 + 1,
            },
            Amount::Only(tests) => {
                let mut found = (1..).zip(tests).filter(|(_, test)| self.check(test, state, it));
                found.next().filter(|_| found.next().is_none()).map_or(0, |(seat, _)| seat)
            }
            Amount::After(seat) => {
                Seat::encode(Seat::decode(self.measure(seat, state, it)).map(|seat| self.rules.board.after(seat)))
            }
            Amount::Lifted(spot, action) => {
                let (action, place) = (&self.rules.actions[usize::from(*action)], self.locate(spot, state, it));
                if !matches!(action.lift, Lift::Keep { .. } | Lift::AtMost(Number::Literal(_))) && self.gives_up_trace()
                {
                    return 0;
                }
                self.read_all(place.some().map(Place::index).into_iter());
                self.lifted(action, place, 0, state, Scope::of(state))
            }
            Amount::Encoded(spot) => Place::encode(self.locate(spot, state, it).some()),
            Amount::Truth(test) => self.check(test, state, it).into(),
            Amount::Arithmetic(operator, both) => {
                operator.apply(self.measure(&both[0], state, it), self.measure(&both[1], state, it))
            }
        }
    }

    #[inline(always)]
    pub(super) fn members(&mut self, set: &Set, state: &State, it: Place) -> Mask {
        if let Set::Fixed(mask) = set { *mask } else { self.members_compound(set, state, it) }
    }

    #[inline(never)]
    fn members_compound(&mut self, set: &Set, state: &State, it: Place) -> Mask {
        match set {
            _ if !self.spend(2) => 0,
            Set::Fixed(mask) => *mask,
            Set::One(spot) => bit(self.locate(spot, state, it)),
            Set::Where(inner, test) => {
                let mask = self.members(inner, state, it);
                self.among(test, mask, state)
            }
            Set::Tested(mask, both) if self.trace.is_some() => self.among(&both.1, *mask, state),
            Set::Tested(mask, both) => unfold(self.passing(&both.0, fold(*mask), state), *mask),
            Set::Union(parts) => parts.iter().fold(0, |mask, part| mask | self.members(part, state, it)),
            Set::Within(both) => self.members(&both[0], state, it) & self.members(&both[1], state, it),
            Set::Except(both) => self.members(&both[0], state, it) & !self.members(&both[1], state, it),
            Set::Each(both) => places_in(self.members(&both[0], state, it))
                .fold(0, |mask, it| mask | self.members(&both[1], state, it)),
            Set::Chain(first, links) => {
                let mut mask = *first;
                for (test, places) in links {
                    if !self.check_split(test, state, it) {
                        break;
                    }
                    mask |= places;
                }
                mask
            }
            Set::Walk(run, me, after, keep, most) => {
                let (mut mask, after, mut left) = (0, self.locate(after, state, it), self.measure(most, state, it));
                self.walk(run, after, state, Scope { me: *me, it }, |this, place| {
                    let is_kept = left > 0 && this.check(keep, state, place);
                    left -= i32::from(is_kept);
                    mask |= Mask::from(is_kept) << place.0;
                    is_kept
                });
                mask
            }
        }
    }
}
