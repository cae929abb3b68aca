//! Reads numbers, seats and conditions in a position.

use super::interpreter::Scope;
use super::{BuiltinNumber, Condition, Interpreter, Number, Place, Places, Seat, Slot, State, Who};

impl Interpreter<'_> {
    #[inline(always)]
    pub(super) fn test(&mut self, condition: &Condition, state: &State, scope: Scope) -> bool {
        match condition {
            Condition::Constant(value) => *value,
            Condition::Holds(counts) => counts.contains(state.seeds(scope.it)),
            Condition::In(region) => region.contains(scope.me, scope.it),
            Condition::Counts(Number::Builtin(builtin), counts) => counts.contains(self.builtin(*builtin, state)),
            Condition::Counts(Number::Register(Slot::Game(id)), counts) => {
                counts.contains(state.cells[self.rules.register(*id).cells.start])
            }
            Condition::Is(Places::Here, Places::Fixed(region)) => region.contains(scope.me, state.cursor.here),
            _ => self.test_compound(condition, state, scope),
        }
    }

    #[inline(never)]
    fn test_compound(&mut self, condition: &Condition, state: &State, scope: Scope) -> bool {
        self.fuel -= 2;
        match condition {
            Condition::Constant(_) | Condition::Holds(_) | Condition::In(_) => self.test(condition, state, scope),
            Condition::Not(inner) => !self.test(inner, state, scope),
            Condition::All(parts) => parts.iter().all(|part| self.test(part, state, scope)),
            Condition::Any(parts) => parts.iter().any(|part| self.test(part, state, scope)),
            Condition::Counts(number, counts) => counts.contains(self.number(number, state, scope)),
            Condition::Equal(left, right) => self.number(left, state, scope) == self.number(right, state, scope),
            Condition::Less(left, right) => self.number(left, state, scope) < self.number(right, state, scope),
            Condition::SameSeat(left, right) => self.seat(left, state, scope) == self.seat(right, state, scope),
            Condition::Is(places, among) if places.is_single() => {
                self.first(places, state, scope).is_some_and(|place| self.contains(among, place, state, scope))
            }
            Condition::Is(places, among) => {
                let list = self.select(places, state, scope);
                let all = list.clone().all(|at| self.contains(among, self.stack[at], state, scope));
                self.stack.truncate(list.start);
                all && !list.is_empty()
            }
            Condition::Some(places) => self.first(places, state, scope).is_some(),
            Condition::Marked(mark, holder) => {
                let holders = state.holders(self.rules, *mark, scope.it);
                let held_by = |seat: Seat| holders & seat.bit() != 0;
                holders != 0 && holder.as_ref().is_none_or(|who| self.seat(who, state, scope).is_some_and(held_by))
            }
            Condition::As(who, inner) => {
                self.seat(who, state, scope).is_some_and(|seat| self.test(inner, state, scope.from(seat)))
            }
            Condition::SomeSeat(inner) => {
                self.rules.board.all_seats().any(|seat| self.fuel > 0 && self.test(inner, state, scope.from(seat)))
            }
            Condition::After(horizon, inner) => {
                self.test_after(*horizon, &|this, state, scope| this.test(inner, state, scope), state, scope)
            }
            Condition::Endless => self.is_endless(state),
            Condition::SeedIs(sort) => self.last_seed_is(sort, state, scope),
            Condition::NoMoreCaptures => self.no_more_captures(),
            Condition::HasMove(who, inner) => self.seat(who, state, scope).is_some_and(|seat| {
                self.has_move(seat, Some(&|this, state, scope| this.test(inner, state, scope)), state)
            }),
        }
    }

    pub(super) fn number(&mut self, number: &Number, state: &State, scope: Scope) -> i32 {
        match number {
            Number::Literal(value) => *value,
            Number::Seeds(places) if places.is_single() => {
                self.first(places, state, scope).map_or(0, |place| state.seeds(place))
            }
            Number::Seeds(places) => {
                let list = self.select(places, state, scope);
                self.stack.drain(list).map(|place| state.seeds(place)).sum()
            }
            Number::Size(places) => {
                let list = self.select(places, state, scope);
                self.stack.truncate(list.start);
                list.len() as i32
            }
            Number::OfSort(sort, places) => {
                let (rules, sorts) = (self.rules, self.sorts(sort, state, scope));
                let Some(places) = places else { return state.count(rules, sorts, None) };
                let list = self.select(places, state, scope);
                self.stack.drain(list).map(|place| state.count(rules, sorts, Some(place))).sum()
            }
            Number::Worth(places) => {
                let (rules, list) = (self.rules, self.select(places, state, scope));
                self.stack.drain(list).map(|place| state.worth(rules, place)).fold(0, i32::saturating_add)
            }
            Number::Builtin(builtin) => self.builtin(*builtin, state),
            Number::Register(slot) => self.read(slot, state, scope),
            Number::Score(who) => self.seat(who, state, scope).map_or(0, |seat| self.score_of(state, seat)),
            Number::Arithmetic(operator, left, right) => {
                self.fuel -= 2;
                operator.apply(self.number(left, state, scope), self.number(right, state, scope))
            }
        }
    }

    #[inline]
    pub(super) fn builtin(&mut self, builtin: BuiltinNumber, state: &State) -> i32 {
        self.has_read_history |= matches!(builtin, BuiltinNumber::Round | BuiltinNumber::Repetitions);
        match builtin {
            BuiltinNumber::Hand => state.cursor.hand,
            BuiltinNumber::Lifted => state.cursor.lifted,
            BuiltinNumber::Dropped => state.cursor.lifted - state.cursor.hand,
            BuiltinNumber::Lap => state.cursor.lap.into(),
            BuiltinNumber::Captured => state.cursor.captured.into(),
            BuiltinNumber::Direction => state.cursor.direction.sign(),
            BuiltinNumber::Round => state.round as i32,
            BuiltinNumber::Repetitions => self.repetitions,
            BuiltinNumber::Racing => state.is_race_turn(self.rules).into(),
            BuiltinNumber::Named => self.candidate.map_or(0, |chosen| chosen.seeds.into()),
        }
    }

    /// Partners have the sum of their own scores.
    #[inline]
    pub(super) fn score_of(&mut self, state: &State, seat: Seat) -> i32 {
        if self.plan.scores_own_store {
            return state.seeds(self.rules.board.store(seat));
        }
        let shared = self.rules.partner(seat).map_or(0, |partner| self.own_score(state, partner));
        self.own_score(state, seat).saturating_add(shared)
    }

    fn own_score(&mut self, state: &State, seat: Seat) -> i32 {
        if self.fuel < 0 { 0 } else { self.number(&self.rules.score, state, Scope { me: seat, it: Place::NONE }) }
    }

    #[inline]
    pub(super) fn seat(&mut self, who: &Who, state: &State, scope: Scope) -> Option<Seat> {
        match who {
            Who::Mover => Some(scope.me),
            Who::Owner(places) if matches!(**places, Places::Subject) => state.owner(self.rules, scope.it),
            _ => self.seat_compound(who, state, scope),
        }
    }

    fn seat_compound(&mut self, who: &Who, state: &State, scope: Scope) -> Option<Seat> {
        match who {
            Who::Mover => Some(scope.me),
            Who::Nobody => None,
            Who::Fixed(seat) => Some(*seat),
            Who::After(who) => self.seat(who, state, scope).map(|seat| self.rules.board.after(seat)),
            Who::Owner(places) => state.owner(self.rules, self.first(places, state, scope)?),
            Who::Holder(mark) => {
                let holders = state.holders(self.rules, *mark, scope.it);
                (holders != 0).then(|| Seat(holders.trailing_zeros() as u8))
            }
            Who::Register(slot) => Seat::decode(self.read(slot, state, scope)),
            Who::Leader | Who::Trailer => {
                let side = self.best(state, if *who == Who::Leader { 1 } else { -1 }, None)?;
                Some(if self.rules.same_side(side, scope.me) { scope.me } else { side })
            }
            Who::Partner => self.rules.partner(scope.me),
            Who::SeedOwner => state.last_seed_owner(self.rules),
            Who::Only(condition) => {
                let seats = self.rules.board.all_seats();
                let mut found = seats.filter(|&seat| self.fuel > 0 && self.test(condition, state, scope.from(seat)));
                found.next().filter(|_| found.next().is_none())
            }
        }
    }

    /// The one side, apart from that of `without`, whose score times `sign` is the highest.
    pub(super) fn best(&mut self, state: &State, sign: i64, without: Option<Seat>) -> Option<Seat> {
        let (rules, mut top, mut best) = (self.rules, i64::MIN, None);
        let without = without.map(|seat| rules.side(seat));
        for seat in rules.board.all_seats().filter(|&seat| rules.side(seat) == seat && Some(seat) != without) {
            let score = sign * i64::from(self.score_of(state, seat));
            if score >= top {
                best = (score > top).then_some(seat);
                top = score;
            }
        }
        best
    }

    #[inline(always)]
    pub(super) fn cell(&mut self, slot: &Slot, state: &State, scope: Scope) -> Option<usize> {
        let rules = self.rules;
        match slot {
            Slot::Game(id) => Some(rules.register(*id).cells.start),
            Slot::Seat(id, who) => Some(rules.register(*id).cells.start + self.seat(who, state, scope)?.index()),
            Slot::Hole(id, places) => rules.hole_cell(*id, self.first(places, state, scope)?),
        }
    }

    pub(super) fn read(&mut self, slot: &Slot, state: &State, scope: Scope) -> i32 {
        self.cell(slot, state, scope).map_or(0, |cell| state.cells[cell])
    }
}
