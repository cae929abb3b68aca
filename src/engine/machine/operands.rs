//! Specialises numbers, seats and places.

use super::column::Column;
use super::filters::MaskTest;
use super::often_leaves_tracks;
use super::program::{Amount, Mask, Set, Split, Spot, Test, bit, can_fold, places_in};
use super::specialiser::Specialiser;
use crate::engine::{
    BuiltinNumber, Number, Operator, Place, Places, RegisterId, Relation, Run, Seat, Slot, TrackId, Who,
};

impl Specialiser<'_> {
    pub fn amount(&self, number: &Number) -> Option<Amount> {
        self.spend()?;
        Some(match number {
            Number::Literal(value) => Amount::Constant(*value),
            Number::Seeds(places) => match self.set_or_spot(places)? {
                Set::One(spot) => self.seeds_at(spot),
                Set::Fixed(mask) => self.sum(mask),
                set => Amount::Seeds(Box::new(self.finished(set))),
            },
            Number::Size(places) => match self.set(places)? {
                Set::Fixed(mask) => Amount::Constant(mask.count_ones() as i32),
                set => Amount::Size(Box::new(self.finished(set))),
            },
            Number::Builtin(BuiltinNumber::Lifted) => self.lifted()?,
            Number::Builtin(BuiltinNumber::Dropped) if self.candidate.is_some() => return None,
            Number::Builtin(BuiltinNumber::Named) if self.candidate.is_some() => return None,
            Number::Builtin(builtin) => match (builtin, self.way) {
                (BuiltinNumber::Direction, Some((_, direction))) => Amount::Constant(direction.sign()),
                _ => Amount::Builtin(*builtin),
            },
            Number::Register(slot) => self.register(slot)?,
            Number::Score(who) if self.rules.partners.is_empty() => match self.known_seat(who)? {
                Some(seat) if self.rules.scores_own_store() => self.seeds_at(Spot::Fixed(self.rules.board.store(seat))),
                _ => return None,
            },
            Number::Arithmetic(operator, left, right) => combined(*operator, self.amount(left)?, self.amount(right)?),
            Number::Score(_) | Number::OfSort(..) | Number::Worth(_) => return None,
        })
    }

    fn sum(&self, mask: Mask) -> Amount {
        let places: Vec<Place> = places_in(mask).collect();
        let runs = places.chunk_by(|one, next| one.0 + 1 == next.0).map(|run| match run {
            [only] => self.seeds_at(Spot::Fixed(*only)),
            _ => Amount::Sum(run[0].index()..run[0].index() + run.len()),
        });
        runs.reduce(|left, right| combined(Operator::Add, left, right)).unwrap_or(Amount::Constant(0))
    }

    pub fn seeds_at(&self, spot: Spot) -> Amount {
        cell_for(spot, Column::new(self.rules, 0..self.rules.board.places()))
    }

    pub fn column(&self, register: RegisterId) -> Column {
        Column::new(self.rules, self.rules.register(register).cells.clone())
    }

    pub fn value_at(&self, register: RegisterId, spot: Spot) -> Amount {
        cell_for(spot, self.column(register))
    }

    /// A cell, the cell for some place, or the constant 0 where there is no such cell.
    pub fn register(&self, slot: &Slot) -> Option<Amount> {
        let start = |register: &RegisterId| self.rules.register(*register).cells.start;
        Some(match slot {
            Slot::Game(register) => Amount::Cell(start(register)),
            Slot::Seat(register, who) => {
                self.known_seat(who)?.map_or(Amount::Constant(0), |seat| Amount::Cell(start(register) + seat.index()))
            }
            Slot::Hole(register, places) => self.value_at(*register, self.spot(places)?),
        })
    }

    pub fn seat(&self, who: &Who) -> Option<Amount> {
        let (rules, known) = (self.rules, |seat| Amount::Constant(Seat::encode(seat)));
        Some(match who {
            Who::Mover => known(Some(self.me)),
            Who::Nobody => known(None),
            Who::Fixed(seat) => known(Some(*seat)),
            Who::Partner => known(rules.partner(self.me)),
            Who::After(who) => match self.seat(who)? {
                Amount::Constant(seat) => known(Seat::decode(seat).map(|seat| rules.board.after(seat))),
                seat => Amount::After(Box::new(seat)),
            },
            Who::Only(condition) => Amount::Only(
                rules.board.all_seats().map(|seat| self.from(seat).test(condition)).collect::<Option<_>>()?,
            ),
            Who::Owner(places) => match (self.spot(places)?, rules.builtin.owner) {
                (Spot::Fixed(hole), Some(owner)) if rules.board.is_hole(hole) => {
                    self.value_at(owner, Spot::Fixed(hole))
                }
                (Spot::Fixed(place), _) => known(rules.owners.get(place.index()).copied().flatten()),
                (spot, _) => Amount::Owner(spot),
            },
            Who::Holder(mark) => Amount::Holder(Box::new(self.value_at(*mark, self.subject()))),
            Who::Register(slot) => self.register(slot)?,
            Who::Leader | Who::Trailer | Who::SeedOwner => return None,
        })
    }

    /// A seat or nobody, if that is known in advance.
    pub fn known_seat(&self, who: &Who) -> Option<Option<Seat>> {
        if let Amount::Constant(seat) = self.seat(who)? { Some(Seat::decode(seat)) } else { None }
    }

    /// The first of some places.
    pub fn spot(&self, places: &Places) -> Option<Spot> {
        self.spend()?;
        Some(match places {
            Places::Subject => self.subject(),
            Places::Here => self.of_cursor(Spot::Here)?,
            Places::Origin => self.of_cursor(Spot::Origin)?,
            Places::LapOrigin => self.of_cursor(Spot::LapOrigin)?,
            Places::Fixed(region) => Spot::Fixed(region.list(self.me).first().copied().unwrap_or(Place::NONE)),
            Places::Register(slot) => Spot::Pointer(Box::new(self.register(slot)?)),
            Places::Store(who) => match self.seat(who)? {
                Amount::Constant(seat) => {
                    Spot::Fixed(Seat::decode(seat).map_or(Place::NONE, |seat| self.rules.board.store(seat)))
                }
                seat => Spot::Store(Box::new(seat)),
            },
            Places::Related(relation, inner) if inner.is_single() => self.related(relation, self.spot(inner)?)?,
            Places::First(number, inner) if matches!(**number, Number::Literal(1..)) => self.spot(inner)?,
            Places::Union(parts) if self.order(places).is_none() => {
                Spot::FirstOf(parts.iter().map(|part| self.spot(part)).collect::<Option<_>>()?)
            }
            Places::Landing => {
                let (chosen, place) = self.whole_candidate()?;
                Spot::Landing(Box::new(place), chosen)
            }
            _ => match (self.order(places)?, self.set(places)?) {
                (order, Set::Fixed(mask)) => {
                    Spot::Fixed(order.into_iter().find(|&place| mask & bit(place) != 0).unwrap_or(Place::NONE))
                }
                (order, set) => Spot::First(order.into(), Box::new(set)),
            },
        })
    }

    pub fn related(&self, relation: &Relation, from: Spot) -> Option<Spot> {
        let table = match relation {
            Relation::Map(map) => map.table(self.me),
            _ if often_leaves_tracks(self.rules) => return None,
            _ => {
                let (track, direction) = self.way?;
                let direction = if *relation == Relation::Next { direction } else { direction.reversed() };
                let steps = self.rules.tracks[usize::from(track.0)].steps(self.me, direction);
                if !self.rules.skipped.is_empty() {
                    return Some(Spot::Open(Box::new(from), steps.into()));
                }
                steps
            }
        };
        Some(match from {
            Spot::Fixed(place) => Spot::Fixed(table.get(place.index()).copied().unwrap_or(Place::NONE)),
            from => Spot::Mapped(Box::new(from), table.into()),
        })
    }

    /// The quickest form of a set that will not be combined with another.
    pub fn finished(&self, set: Set) -> Set {
        let Set::Where(inner, test) = &set else { return set };
        let mask = match **inner {
            Set::Fixed(mask) if can_fold(mask) => mask,
            _ => return set,
        };
        Set::Tested(mask, Box::new((MaskTest::new(self.rules, test, mask), test.clone())))
    }

    /// As [`Specialiser::set`], but a single place stays one, on a board of any size.
    pub fn set_or_spot(&self, places: &Places) -> Option<Set> {
        if places.is_single() { self.spot(places).map(Set::One) } else { self.set(places) }
    }

    pub fn set(&self, places: &Places) -> Option<Set> {
        self.spend().and(self.with_masks())?;
        let (rules, inner_scope) = (self.rules, || self.for_any_subject());
        Some(match places {
            _ if places.is_single() => Set::of(self.spot(places)?),
            Places::Fixed(region) => Set::Fixed(region.list(self.me).iter().copied().map(bit).sum()),
            Places::Related(relation, inner) => match self.set(inner)? {
                Set::Fixed(mask) if mask.count_ones() <= 4 || matches!(relation, Relation::Map(_)) => {
                    let each = places_in(mask).map(|place| self.related(relation, Spot::Fixed(place)).map(Set::of));
                    Set::union(each.collect::<Option<_>>()?)
                }
                Set::Chain(first, links) if matches!(relation, Relation::Map(_)) => {
                    let Relation::Map(map) = relation else { return None };
                    let mapped = |mask| {
                        places_in(mask)
                            .filter_map(|place| map.get(self.me, place))
                            .fold(0, |all, place| all | bit(place))
                    };
                    Set::Chain(mapped(first), links.into_iter().map(|(test, mask)| (test, mapped(mask))).collect())
                }
                set => Set::Each(Box::new([set, Set::One(self.related(relation, Spot::It)?)])),
            },
            Places::Each(subjects, inner) => match self.set(subjects)? {
                Set::Fixed(mask) if mask.count_ones() <= 4 => Set::union(
                    places_in(mask).map(|place| self.at(Spot::Fixed(place)).set(inner)).collect::<Option<_>>()?,
                ),
                set => Set::Each(Box::new([set, inner_scope().set(inner)?])),
            },
            Places::Union(parts) => Set::union(parts.iter().map(|part| self.set(part)).collect::<Option<_>>()?),
            Places::Within(inner, other) => self.set(inner)?.within(self.set(other)?),
            Places::Except(inner, other) => self.set(inner)?.except(self.set(other)?),
            Places::Where(inner, keep) => self.set(inner)?.narrowed(inner_scope().test(keep)?),
            Places::Reversed(inner) => self.set(inner)?,
            Places::While(inner, keep) => {
                let Set::Fixed(mask) = self.set(inner)? else { return None };
                let members = self.order(inner)?.into_iter().filter(|&place| mask & bit(place) != 0);
                let link = |place| Some((Split::new(self.at(Spot::Fixed(place)).test(keep)?), bit(place)));
                Set::Chain(0, members.map(link).collect::<Option<_>>()?)
            }
            Places::First(number, inner) => match (self.amount(number)?, self.set(inner)?) {
                (Amount::Constant(1), _) => Set::of(self.spot(inner)?),
                (Amount::Constant(count), Set::Fixed(mask)) => {
                    let members = self.order(inner)?.into_iter().map(bit).filter(|bit| mask & bit != 0);
                    Set::Fixed(members.take(count.max(0) as usize).sum())
                }
                (most, Set::Walk(run, me, after, keep, Amount::Constant(i32::MAX)))
                    if matches!(**inner, Places::Run(_)) =>
                {
                    Set::Walk(run, me, after, keep, most)
                }
                _ => return None,
            },
            Places::Run(run) => self.run(run)?,
            Places::Taken => Set::Fixed(rules.board.all_holes().map(bit).sum()).narrowed(self.is_taken(Spot::It)?),
            _ => return None,
        })
    }

    /// Each place that a run could come to with its test, if its way is known in advance.
    fn chain(&self, run: &Run) -> Option<Vec<(Split, Mask)>> {
        let rules = self.rules;
        let Spot::Fixed(start) = self.spot(&run.after).filter(|_| rules.skipped.is_empty())? else { return None };
        let (mut passed, mut links) = (vec![start], Vec::new());
        while let Spot::Fixed(next) = self.related(&run.way, Spot::Fixed(passed[passed.len() - 1]))?
            && next != Place::NONE
            && !passed[..passed.len().min(2)].contains(&next)
            && (!run.stops_at_row_end || rules.board.adjacent(passed[passed.len() - 1], next))
        {
            self.spend()?;
            if passed.len() % usize::from(run.stride) == 0 {
                match self.at(Spot::Fixed(next)).test(&run.keep)? {
                    Test::Constant(false) => break,
                    keep => links.push((Split::new(keep), bit(next))),
                }
            }
            passed.push(next);
        }
        Some(links)
    }

    fn run(&self, run: &Run) -> Option<Set> {
        let (rules, after) = (self.rules, self.spot(&run.after)?);
        if let Some(mut links) = self.chain(run) {
            let sure = links.iter().take_while(|(test, _)| test.objections.is_empty() && test.rest.is(true)).count();
            let first = links.drain(..sure).fold(0, |all, link| all | link.1);
            return Some(if links.is_empty() { Set::Fixed(first) } else { Set::Chain(first, links) });
        }
        // The interpreter's walk follows the cursor, which no candidate has set.
        let is_elsewhere =
            self.candidate.as_ref().is_some_and(|it| it.begins) && self.way != Some((TrackId(0), rules.direction));
        let may_leave_track = rules.leaves_tracks() && (often_leaves_tracks(rules) || self.way.is_none());
        let may_walk = matches!(run.way, Relation::Map(_)) || !(is_elsewhere || may_leave_track);
        may_walk.then_some(Set::Walk(
            Box::new(run.clone()),
            self.me,
            after,
            self.for_any_subject().test(&run.keep)?,
            Amount::Constant(i32::MAX),
        ))
    }

    /// Every place that a list could have, in the order in which it would have them.
    pub fn order(&self, places: &Places) -> Option<Vec<Place>> {
        self.spend().and(self.with_masks())?;
        let distinct = |list: Vec<Place>| {
            let mask = list.iter().fold(0, |mask, &place| mask | bit(place));
            (mask.count_ones() as usize == list.len()).then_some(list)
        };
        match places {
            _ if places.is_single() => match self.spot(places)? {
                Spot::Fixed(place) => Some(place.some().into_iter().collect()),
                _ => None,
            },
            Places::Fixed(region) => Some(region.list(self.me).to_vec()),
            Places::Within(inner, _)
            | Places::Except(inner, _)
            | Places::Where(inner, _)
            | Places::While(inner, _)
            | Places::First(_, inner) => self.order(inner),
            Places::Run(run) => Some(self.chain(run)?.into_iter().flat_map(|link| places_in(link.1)).collect()),
            Places::Reversed(inner) => Some(self.order(inner)?.into_iter().rev().collect()),
            Places::Union(parts) => {
                distinct(parts.iter().map(|part| self.order(part)).collect::<Option<Vec<_>>>()?.concat())
            }
            Places::Related(Relation::Map(map), inner) => {
                distinct(self.order(inner)?.into_iter().filter_map(|place| map.get(self.me, place)).collect())
            }
            _ => None,
        }
    }
}

fn cell_for(spot: Spot, cells: Column) -> Amount {
    match spot {
        Spot::Fixed(place) => cells.cell(place).map_or(Amount::Constant(0), Amount::Cell),
        spot => Amount::At(spot, cells),
    }
}

fn combined(operator: Operator, left: Amount, right: Amount) -> Amount {
    match [left, right] {
        [Amount::Constant(left), Amount::Constant(right)] => Amount::Constant(operator.apply(left, right)),
        both => Amount::Arithmetic(operator, Box::new(both)),
    }
}

impl Set {
    fn of(spot: Spot) -> Self {
        if let Spot::Fixed(place) = spot { Self::Fixed(bit(place)) } else { Self::One(spot) }
    }

    fn union(sets: Vec<Self>) -> Self {
        let (mut fixed, mut others) = (0, Vec::new());
        for set in sets {
            match set {
                Self::Fixed(mask) => fixed |= mask,
                set => others.push(set),
            }
        }
        if let Some(Self::Chain(first, _)) = others.first_mut() {
            *first |= std::mem::take(&mut fixed);
        }
        others.extend((fixed != 0).then_some(Self::Fixed(fixed)));
        if others.len() > 1 { Self::Union(others) } else { others.pop().unwrap_or(Self::Fixed(0)) }
    }

    fn within(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fixed(one), Self::Fixed(other)) => Self::Fixed(one & other),
            (set, Self::Where(inner, test)) | (Self::Where(inner, test), set) => set.within(*inner).narrowed(test),
            (one, other) => Self::Within(Box::new([one, other])),
        }
    }

    pub fn except(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fixed(one), Self::Fixed(other)) => Self::Fixed(one & !other),
            (Self::Where(inner, test), other) => inner.except(other).narrowed(test),
            (one, other) => Self::Except(Box::new([one, other])),
        }
    }

    pub fn narrowed(self, test: Test) -> Self {
        match (self, test) {
            (Self::Fixed(0), _) | (_, Test::Constant(false)) => Self::Fixed(0),
            (set, Test::Constant(true)) => set,
            (Self::Fixed(mask), Test::In(Spot::It, members)) => Self::Fixed(mask & members),
            // No member of the set can pass the part that is about other places.
            (Self::Fixed(mask), Test::Any(mut parts)) if parts.iter().any(|part| is_elsewhere(part, mask)) => {
                parts.retain(|part| !is_elsewhere(part, mask));
                Self::Fixed(mask).narrowed(Test::any(parts))
            }
            (Self::Where(inner, first), second) => Self::Where(inner, Test::all([first, second])),
            (set, test) => Self::Where(Box::new(set), test),
        }
    }
}

fn is_elsewhere(test: &Test, mask: Mask) -> bool {
    matches!(test, Test::In(Spot::It, members) if members & mask == 0)
}
