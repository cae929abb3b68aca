//! Specialises effects, and carries them out where nobody watches each one.

use super::column::Column;
use super::image::LAP_ORIGIN;
use super::program::{Amount, Mask, Set, Spot, Test, bit, places_in};
use super::specialiser::Specialiser;
use crate::engine::EffectTrait::Steers;
use crate::engine::effects::Flow;
use crate::engine::interpreter::Scope;
use crate::engine::lanes::Values;
use crate::engine::{
    Direction, Effect, Entry, Interpreter, Number, Place, Places, Seat, Silent, State, Target, TrackId, Value, Who, can,
};

pub(in crate::engine) enum Operation {
    /// `from` is `None` for the hand.
    Shift {
        from: Option<Set>,
        /// The places that `from` could have, if their order matters.
        order: Box<[Place]>,
        most: Amount,
        to: Destination,
        capturer: Option<Seat>,
    },
    /// The commonest shift: all the seeds of some other places go to one place, or to the hand.
    Gather {
        from: Set,
        to: Option<Place>,
        capturer: Option<Seat>,
    },
    /// The operations for each seat, beginning with this one.
    ForEachSeat(Amount, Vec<Vec<Operation>>),
    /// The operations for each place as `It`, in this order, until one fails the test.
    ForEach(Box<[Place]>, Set, Test, Vec<Operation>),
    /// Brings each place up to an amount from a store, in this order.
    Fill {
        order: Box<[Place]>,
        places: Set,
        amount: i32,
        partly: bool,
        store: Place,
    },
    NextPlayer(Amount),
    EndRound,
    Write(usize, Amount),
    /// Keeps some bits of each place's cell, and sets others.
    Mark {
        places: Set,
        cells: Column,
        keep: i32,
        set: i32,
    },
    If(Test, Vec<Operation>),
    Turn(Amount),
    Follow(TrackId),
    Jump(Spot),
    Sow {
        lift: Spot,
        named: Spot,
        into: bool,
    },
    PlayAgain,
    Stop(Flow),
    /// An effect that is left to the interpreter, with its seat and its subject.
    Tree(Box<Effect>, Seat, Spot),
}

pub(in crate::engine) enum Destination {
    Hand,
    Place(Spot),
    /// The store of a seat, which is read with each source as `It`. That seat makes any capture.
    StoreOf(Amount),
}

impl Specialiser<'_> {
    pub fn operations(&self, effects: &[Effect]) -> Vec<Operation> {
        let (mut known, mut operations) = (self.clone(), Vec::new());
        for effect in effects {
            let tree = || vec![Operation::Tree(Box::new(effect.clone()), known.me, known.subject())];
            operations.extend(known.spend().and_then(|()| known.effect(effect)).unwrap_or_else(tree));
            if can(std::slice::from_ref(effect), &[Steers]) {
                known = known.steered();
            }
        }
        operations
    }

    fn effect(&self, effect: &Effect) -> Option<Vec<Operation>> {
        let (rules, nowhere) = (self.rules, Spot::Fixed(Place::NONE));
        let mark = |register, places, keep, set| {
            Some(Operation::Mark { places: self.finished(self.set(places)?), cells: self.column(register), keep, set })
        };
        Some(vec![match effect {
            Effect::Transfer { from, amount, to, capture } if rules.kinds.is_empty() => {
                if let (Some(from), None, Target::StoreOf(Who::Owner(whose))) = (from, amount, to)
                    && let Some(each) = self.to_owners(from, *capture).filter(|_| **whose == Places::Subject)
                {
                    return Some(each);
                } else if let (Some(amount), Target::Places(targets)) = (amount, to)
                    && !targets.is_single()
                {
                    return self.share_out(from.as_ref(), amount, targets, *capture);
                }
                self.transfer(from.as_ref(), amount.as_ref(), to, *capture)?
            }
            Effect::Set(slot, value) => {
                let Amount::Cell(cell) = self.register(slot)? else { return None };
                let value = match value {
                    Value::Number(number) => self.amount(number)?,
                    Value::Truth(condition) => Amount::Truth(Box::new(self.test(condition)?)),
                    Value::Seat(who) => self.seat(who)?,
                    Value::Place(places) => Amount::Encoded(self.spot(places)?),
                };
                Operation::Write(cell, value)
            }
            Effect::Mark(register, places, who) => {
                mark(*register, places, !0, self.for_any_subject().known_seat(who)??.bit())?
            }
            Effect::Unmark(register, places) => mark(*register, places, 0, 0)?,
            Effect::If(condition, inner) => match self.test(condition)? {
                Test::Constant(passes) => return Some(if passes { self.operations(inner) } else { Vec::new() }),
                test => Operation::If(test, self.operations(inner)),
            },
            Effect::As(who, inner) => return Some(self.from(self.known_seat(who)??).operations(inner)),
            Effect::ForEachSeat(first, inner) if !can(inner, &[Steers]) => Operation::ForEachSeat(
                Some(self.seat(first)?).filter(|_| self.me == self.mover)?,
                rules.board.all_seats().map(|seat| self.from(seat).operations(inner)).collect(),
            ),
            Effect::ForEach(places, keep, inner) if !can(inner, &[Steers]) => {
                let each = self.for_any_subject();
                Operation::ForEach(
                    self.order(places)?.into(),
                    self.finished(self.set(places)?),
                    each.test(keep)?,
                    each.operations(inner),
                )
            }
            Effect::Fill { places, amount: Number::Literal(amount), partly } if rules.kinds.is_empty() => {
                Operation::Fill {
                    order: if places.is_single() { [].into() } else { self.order(places)?.into() },
                    places: self.finished(self.set(places)?),
                    amount: *amount,
                    partly: *partly,
                    store: rules.board.store(self.me),
                }
            }
            Effect::Give(places, who) => mark(rules.builtin.owner?, places, 0, Seat::encode(self.known_seat(who)?))?,
            Effect::NextPlayer(who) => Operation::NextPlayer(self.seat(who)?),
            Effect::ChooseAgain => Operation::Stop(Flow::ChooseAgain),
            Effect::EndRound(None) => Operation::EndRound,
            Effect::Pass => Operation::Stop(Flow::Pass),
            Effect::Turn(number) => Operation::Turn(self.amount(number)?),
            Effect::Follow(track) => Operation::Follow(*track),
            Effect::Jump(places) => Operation::Jump(self.spot(places)?),
            Effect::Sow(places, entry) if places.as_ref().is_none_or(is_at_most_one) => Operation::Sow {
                lift: places.as_ref().map_or(Some(nowhere.clone()), |places| self.spot(places))?,
                named: match entry {
                    Entry::Onward => nowhere,
                    Entry::After(places) | Entry::Into(places) => self.spot(places)?,
                },
                into: matches!(entry, Entry::Into(_)),
            },
            Effect::PlayAgain => Operation::PlayAgain,
            Effect::Skip => Operation::Stop(Flow::Skip),
            Effect::EndMove => Operation::Stop(Flow::EndMove),
            _ => return None,
        }])
    }

    /// Each seat gathers the seeds of its own among some holes.
    fn to_owners(&self, from: &Places, capture: bool) -> Option<Vec<Operation>> {
        let rules = self.rules;
        let Set::Fixed(mask) = self.set(from)? else { return None };
        let gather = |seat: Seat| {
            let is_own = self.between(Amount::Owner(Spot::It), Values::exactly(Seat::encode(Some(seat))));
            let from = self.finished(Set::Fixed(mask).narrowed(is_own));
            Operation::Gather { from, to: Some(rules.board.store(seat)), capturer: capture.then_some(seat) }
        };
        let is_free_of_order = rules.builtin.taken.is_none() && !(capture && rules.builtin.last_capturer.is_some());
        let each = rules.board.all_seats().map(gather);
        is_free_of_order
            .then(|| each.filter(|it| !matches!(it, Operation::Gather { from: Set::Fixed(0), .. })).collect())
    }

    /// One shift for each of some places. The interpreter reads the source and the amount once for them all, so here
    /// those must be known in advance.
    fn share_out(&self, from: Option<&Places>, amount: &Number, to: &Places, capture: bool) -> Option<Vec<Operation>> {
        let (Amount::Constant(most), Set::Fixed(mask)) = (self.amount(amount)?, self.set(to)?) else { return None };
        let source = match from.map(|places| self.set_or_spot(places)) {
            None => None,
            Some(Some(Set::One(spot @ Spot::Fixed(_)))) => Some(Set::One(spot)),
            Some(_) => return None,
        };
        let shift = |place| Operation::Shift {
            from: source.clone(),
            order: Box::default(),
            most: Amount::Constant(most),
            to: Destination::Place(Spot::Fixed(place)),
            capturer: capture.then_some(self.me),
        };
        Some(self.order(to)?.into_iter().filter(|&place| mask & bit(place) != 0).map(shift).collect())
    }

    fn transfer(
        &self,
        from: Option<&Places>,
        amount: Option<&Number>,
        to: &Target,
        capture: bool,
    ) -> Option<Operation> {
        let (rules, mut order) = (self.rules, Box::default());
        let to = match to {
            Target::Hand => Destination::Hand,
            Target::Places(places) => Destination::Place(self.spot(places)?),
            Target::StoreOf(who) => {
                let seat = if from.is_some() { self.for_any_subject().seat(who)? } else { self.seat(who)? };
                let is_by_owner = matches!(who, Who::Owner(places) if **places == Places::Subject);
                let is_free_of_order = from.is_none_or(Places::is_single)
                    || matches!(seat, Amount::Constant(_))
                    || ((is_by_owner || matches!(who, Who::Holder(_)))
                        && !(capture && rules.builtin.last_capturer.is_some()));
                if !is_free_of_order {
                    order = self.order(from?)?.into();
                }
                Destination::StoreOf(seat)
            }
        };
        let whole = match &to {
            Destination::Hand => Some((None, self.me)),
            Destination::Place(Spot::Fixed(place)) => place.some().map(|place| (Some(place), self.me)),
            Destination::StoreOf(Amount::Constant(seat)) => {
                Seat::decode(*seat).map(|seat| (Some(rules.board.store(seat)), seat))
            }
            _ => None,
        };
        if let (Some((to, capturer)), None, None) = (whole, amount, rules.builtin.taken)
            && let Some(from) = from.and_then(|places| self.set(places))
        {
            return Some(Operation::Gather { from: self.finished(from), to, capturer: capture.then_some(capturer) });
        }
        Some(Operation::Shift {
            from: from.map_or(Some(None), |places| self.set_or_spot(places).map(Some))?,
            order,
            most: amount.map_or(Some(Amount::Constant(i32::MAX)), |amount| self.amount(amount))?,
            to,
            capturer: capture.then_some(self.me),
        })
    }
}

impl Interpreter<'_> {
    pub(in crate::engine) fn operate(&mut self, operations: &[Operation], state: &mut State, it: Place) -> Flow {
        self.fuel -= 2 * operations.len() as i64;
        for operation in operations {
            let mut flow = Flow::Go;
            match operation {
                Operation::Fill { .. } | Operation::EndRound | Operation::Stop(Flow::Pass) | Operation::Tree(..)
                    if self.gives_up_trace() => {}
                Operation::Gather { from, to: None, capturer: Some(_) }
                | Operation::Shift {
                    from: Some(from),
                    most: Amount::Constant(1..),
                    to: Destination::Hand,
                    capturer: Some(_),
                    ..
                } if self.seeks_capture() => flow = self.trace_capture(from, 0, state, it),
                Operation::Gather { from, to: Some(to), capturer: Some(_) } if self.seeks_capture() => {
                    flow = self.trace_capture(from, bit(*to), state, it)
                }
                Operation::Shift { .. } => self.shift_all(operation, state, it),
                Operation::ForEach(order, places, keep, inner) => {
                    flow = self.operate_on_each(order, places, keep, inner, state, it)
                }
                Operation::Fill { order, places, amount, partly, store } => {
                    let mask = self.members(places, state, it);
                    for place in in_order(order, mask) {
                        let (wanted, spare) =
                            (amount.saturating_sub(state.cells[place.index()]), state.cells[store.index()]);
                        if !partly && wanted > spare {
                            break;
                        }
                        state.cells[store.index()] -= wanted.clamp(0, spare);
                        state.cells[place.index()] += wanted.clamp(0, spare);
                    }
                }
                Operation::NextPlayer(seat) => {
                    state.cursor.next = Seat::decode(self.measure(seat, state, it)).or(state.cursor.next)
                }
                Operation::Gather { from, to, capturer } => {
                    let sources = self.members(from, state, it) & !to.map_or(0, bit);
                    self.read_all(places_in(sources).map(Place::index));
                    let mut seeds = 0;
                    for place in places_in(sources) {
                        seeds += std::mem::take(&mut state.cells[place.index()]);
                    }
                    *to.map_or(&mut state.cursor.hand, |to| &mut state.cells[to.index()]) += seeds;
                    if capturer.is_some() && seeds > 0 {
                        self.note_capture(seeds, *capturer, state);
                    }
                }
                Operation::ForEachSeat(first, each) => {
                    let first = Seat::decode(self.measure(first, state, it));
                    flow = self.for_each_seat(first, state, Scope { me: state.mover, it }, |this, state, scope| {
                        this.operate(&each[scope.me.index()], state, it)
                    });
                }
                Operation::EndRound => (state.cursor.awarded, flow) = (None, Flow::EndRound),
                Operation::Write(cell, value) => {
                    let value = self.measure(value, state, it);
                    self.write_cell(*cell, value, state);
                }
                Operation::Mark { places, cells, keep, set } => {
                    for cell in places_in(self.members(places, state, it)).filter_map(|place| cells.cell(place)) {
                        let kept = if *keep == 0 { 0 } else { self.read_cell(cell, state) & keep };
                        self.write_cell(cell, kept | set, state);
                    }
                }
                Operation::If(test, inner) if self.check(test, state, it) => flow = self.operate(inner, state, it),
                Operation::If(..) => {}
                Operation::Turn(amount) => match self.measure(amount, state, it) {
                    1.. => state.cursor.direction = Direction::Anticlockwise,
                    0 => {}
                    _ => state.cursor.direction = Direction::Clockwise,
                },
                Operation::Follow(track) => state.cursor.track = *track,
                Operation::Jump(spot) => {
                    state.cursor.here = self.locate(spot, state, it).some().unwrap_or(state.cursor.here)
                }
                Operation::Sow { lift, named, into } => {
                    let (named, first) = (self.locate(named, state, it), self.locate(lift, state, it));
                    let seeds = first.some().map_or(0, |place| self.read_cell(place.index(), state));
                    state.lift(self.rules, first, seeds, &mut Silent);
                    flow = self.set_off(first.some(), named.some(), *into, state);
                    self.trace.iter_mut().filter(|_| flow == Flow::Sow).for_each(|trace| trace.written.add(LAP_ORIGIN));
                }
                Operation::PlayAgain => (state.cursor.again, flow) = (true, Flow::EndMove),
                Operation::Stop(stop) => flow = *stop,
                Operation::Tree(effect, me, subject) => {
                    let scope = Scope { me: *me, it: self.locate(subject, state, it) };
                    flow = self.perform_one(effect, state, scope, &mut Silent);
                }
            }
            if flow != Flow::Go {
                return flow;
            }
        }
        Flow::Go
    }

    #[inline(always)]
    fn seeks_capture(&self) -> bool {
        self.trace.as_ref().is_some_and(|trace| trace.seeks_capture && trace.has_landed)
    }

    /// Ends a look that seeks a capture, if some places have seeds. How many they have need not be read.
    fn trace_capture(&mut self, from: &Set, except: Mask, state: &mut State, it: Place) -> Flow {
        let first = if let Set::Chain(first, _) = from { first & !except } else { 0 };
        let captures = self.has_seeds(first, state) || {
            let sources = self.members(from, state, it) & !except;
            self.has_seeds(sources, state)
        };
        state.cursor.captured += u16::from(captures);
        if captures { Flow::EndMove } else { Flow::Go }
    }

    #[inline(never)]
    fn operate_on_each(
        &mut self,
        order: &[Place],
        places: &Set,
        keep: &Test,
        inner: &[Operation],
        state: &mut State,
        it: Place,
    ) -> Flow {
        for place in in_order(order, self.members(places, state, it)) {
            if !self.check(keep, state, place) {
                break;
            }
            match self.operate(inner, state, place) {
                Flow::Go => {}
                flow => return flow,
            }
        }
        Flow::Go
    }

    #[inline(never)]
    fn shift_all(&mut self, shift: &Operation, state: &mut State, it: Place) {
        let Operation::Shift { from, order, most, to, capturer } = shift else { return };
        let most = self.measure(most, state, it);
        let target = match to {
            Destination::Place(spot) => match self.locate(spot, state, it) {
                Place::NONE => return,
                place => Some(place),
            },
            _ => None,
        };
        let shift = |this: &mut Self, state: &mut State, source: Option<Place>| {
            source.into_iter().for_each(|place| this.read_seeds_up_to(most.max(1), place, state));
            match to {
                _ if source.is_some_and(|place| state.seeds(place) == 0) => {}
                Destination::StoreOf(seat) => {
                    if let Some(seat) = Seat::decode(this.measure(seat, state, source.unwrap_or(it))) {
                        this.shift(
                            source,
                            Some(this.rules.board.store(seat)),
                            most,
                            capturer.and(Some(seat)),
                            state,
                            &mut Silent,
                        );
                    }
                }
                _ => this.shift(source, target, most, *capturer, state, &mut Silent),
            }
        };
        match from {
            Some(Set::One(spot)) => {
                self.locate(spot, state, it).some().into_iter().for_each(|place| shift(self, state, Some(place)))
            }
            Some(set) => {
                let mask = self.members(set, state, it);
                if most == i32::MAX {
                    self.read_all(places_in(mask).map(Place::index));
                }
                in_order(order, mask).for_each(|place| shift(self, state, Some(place)));
            }
            None => shift(self, state, None),
        }
    }
}

fn is_at_most_one(places: &Places) -> bool {
    places.is_single() || matches!(places, Places::First(number, _) if **number == Number::Literal(1))
}

/// The places of a mask, in an order if one is given.
#[inline(always)]
fn in_order(order: &[Place], mask: Mask) -> impl Iterator<Item = Place> {
    let ordered = order.iter().copied().filter(move |&place| mask & bit(place) != 0);
    ordered.chain(places_in(if order.is_empty() { mask } else { 0 }))
}
