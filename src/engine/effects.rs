//! Carries out effects. Each selects its places first, and only then changes them.

use super::interpreter::Scope;
use super::kinds::Sorts;
use super::{
    Direction, Effect, Entry, Happening, Interpreter, Number, Observer, Place, Places, RegisterId, Seat, Slot, State,
    Target, Value, Verdict,
};

/// What play does after an effect. Anything but `Go` stops the event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Go,
    Sow,
    Skip,
    ChooseAgain,
    Pass,
    EndMove,
    EndRound,
    Finish(Verdict),
}

impl Interpreter<'_> {
    pub(super) fn perform(
        &mut self,
        effects: &[Effect],
        state: &mut State,
        scope: Scope,
        observer: &mut impl Observer,
    ) -> Flow {
        for effect in effects {
            self.fuel -= 2;
            let flow = self.perform_one(effect, state, scope, observer);
            if flow != Flow::Go {
                return flow;
            }
        }
        Flow::Go
    }

    #[inline(never)]
    pub(super) fn perform_one(
        &mut self,
        effect: &Effect,
        state: &mut State,
        scope: Scope,
        observer: &mut impl Observer,
    ) -> Flow {
        let rules = self.rules;
        match effect {
            Effect::Transfer { from, amount, to, capture } => {
                self.transfer(from.as_ref(), amount.as_ref(), to, *capture, state, scope, observer);
            }
            Effect::Fill { places, amount, partly } => self.fill(places, amount, *partly, state, scope, observer),
            Effect::Mark(mark, places, who) => self.for_each(places, state, scope, |this, state, place| {
                if let (Some(cell), Some(seat)) =
                    (rules.hole_cell(*mark, place), this.seat(who, state, scope.at(place)))
                {
                    state.cells[cell] |= seat.bit();
                    observer.see(Happening::Marked { mark: *mark, place, holder: Some(seat) }, state);
                }
            }),
            Effect::Unmark(mark, places) => self.for_each(places, state, scope, |_, state, place| {
                if rules.hole_cell(*mark, place).is_some_and(|cell| std::mem::take(&mut state.cells[cell]) != 0) {
                    observer.see(Happening::Marked { mark: *mark, place, holder: None }, state);
                }
            }),
            Effect::Set(slot, value) => self.set(slot, value, state, scope, observer),
            Effect::Give(places, who) => {
                let owner = self.seat(who, state, scope);
                self.for_each(places, state, scope, |this, state, place| this.give(place, owner, state, observer));
            }
            Effect::Restart => {
                let places = rules.board.places();
                state.cells[..places].copy_from_slice(&rules.start[..places]);
                state.cursor.hand = 0;
                for register in rules.kinds.iter().map(|kind| rules.register(kind.lying)) {
                    state.values_mut(register).copy_from_slice(rules.start_values(register));
                }
            }
            Effect::Turn(number) => match self.number(number, state, scope) {
                1.. => state.cursor.direction = Direction::Anticlockwise,
                0 => {}
                _ => state.cursor.direction = Direction::Clockwise,
            },
            Effect::Follow(track) => state.cursor.track = *track,
            Effect::Jump(places) => state.cursor.here = self.first(places, state, scope).unwrap_or(state.cursor.here),
            Effect::HeadFor(places) => {
                self.first(places, state, scope).into_iter().for_each(|target| self.head_for(target, state));
            }
            Effect::DropNext(sort) => self.drop_next(sort, state, scope),
            Effect::Sorted(sort, effects) => {
                let sorts = self.sorts(sort, state, scope);
                let outer = std::mem::replace(&mut self.movable, sorts);
                let flow = self.perform(effects, state, scope, observer);
                self.movable = outer;
                return flow;
            }
            Effect::SwapSides => {
                self.fuel -= state.cells.len() as i64;
                state.swap_sides(rules);
                observer.see(Happening::SidesSwapped, state);
            }
            Effect::NextPlayer(who) => state.cursor.next = self.seat(who, state, scope).or(state.cursor.next),
            Effect::If(condition, effects) => {
                if self.test(condition, state, scope) {
                    return self.perform(effects, state, scope, observer);
                }
            }
            Effect::ForEach(places, keep, effects) => {
                let (list, mut flow) = (self.select(places, state, scope), Flow::Go);
                for at in list.clone() {
                    let scope = scope.at(self.stack[at]);
                    if flow != Flow::Go || !self.test(keep, state, scope) {
                        break;
                    }
                    flow = self.perform(effects, state, scope, observer);
                }
                self.stack.truncate(list.start);
                return flow;
            }
            Effect::ForEachSeat(first, effects) => {
                let first = self.seat(first, state, scope);
                return self.for_each_seat(first, state, scope, |this, state, scope| {
                    this.perform(effects, state, scope, observer)
                });
            }
            Effect::As(who, effects) => {
                if let Some(seat) = self.seat(who, state, scope) {
                    return self.perform(effects, state, scope.from(seat), observer);
                }
            }
            Effect::Sow(places, entry) => return self.gather(places.as_ref(), entry, state, scope, observer),
            Effect::Skip => return Flow::Skip,
            Effect::PlayAgain => {
                state.cursor.again = true;
                observer.see(Happening::PlaysAgain, state);
                return Flow::EndMove;
            }
            Effect::ChooseAgain => return Flow::ChooseAgain,
            Effect::Pass => return Flow::Pass,
            Effect::EndMove => return Flow::EndMove,
            Effect::EndRound(winner) => {
                state.cursor.awarded = winner.as_ref().and_then(|who| self.seat(who, state, scope));
                return Flow::EndRound;
            }
            Effect::EndGame => {
                state.cursor.last_round = true;
                return Flow::EndRound;
            }
            Effect::Win(who) => return Flow::Finish(self.seat(who, state, scope).map_or(Verdict::Draw, Verdict::Win)),
            Effect::Lose(who) => {
                return Flow::Finish(match self.seat(who, state, scope) {
                    None => Verdict::Draw,
                    Some(_) if rules.board.seats == 1 => Verdict::Loss,
                    loser => self.best(state, 1, loser).map_or(Verdict::Draw, Verdict::Win),
                });
            }
            Effect::Draw => return Flow::Finish(Verdict::Draw),
            Effect::NoResult => return Flow::Finish(Verdict::NoResult),
        }
        Flow::Go
    }

    #[inline]
    fn for_each(
        &mut self,
        places: &Places,
        state: &mut State,
        scope: Scope,
        mut act: impl FnMut(&mut Self, &mut State, Place),
    ) {
        if places.is_single() {
            return self.first(places, state, scope).into_iter().for_each(|place| act(self, state, place));
        }
        let list = self.select(places, state, scope);
        for at in list.clone() {
            act(self, state, self.stack[at]);
        }
        self.stack.truncate(list.start);
    }

    fn set(&mut self, slot: &Slot, value: &Value, state: &mut State, scope: Scope, observer: &mut impl Observer) {
        let value = match value {
            Value::Number(number) => self.number(number, state, scope),
            Value::Truth(condition) => self.test(condition, state, scope).into(),
            Value::Seat(who) => Seat::encode(self.seat(who, state, scope)),
            Value::Place(places) => Place::encode(self.first(places, state, scope)),
        };
        if let Some(cell) = self.cell(slot, state, scope) {
            let (Slot::Game(register) | Slot::Seat(register, _) | Slot::Hole(register, _)) = *slot;
            if std::mem::replace(&mut state.cells[cell], value) != value {
                observer.see(Happening::Set { register, value }, state);
            }
        }
    }

    fn give(&self, place: Place, owner: Option<Seat>, state: &mut State, observer: &mut impl Observer) {
        let cell = self.rules.builtin.owner.and_then(|register| self.rules.hole_cell(register, place));
        if cell
            .is_some_and(|cell| std::mem::replace(&mut state.cells[cell], Seat::encode(owner)) != Seat::encode(owner))
        {
            observer.see(Happening::Given { place, owner }, state);
        }
    }

    #[inline]
    pub(super) fn for_each_seat(
        &mut self,
        first: Option<Seat>,
        state: &mut State,
        scope: Scope,
        mut act: impl FnMut(&mut Self, &mut State, Scope) -> Flow,
    ) -> Flow {
        let (board, mut seat) = (&self.rules.board, first.unwrap_or(scope.me));
        for _ in 0..board.seats {
            let flow = act(self, state, scope.from(seat));
            if flow != Flow::Go || !self.spend(2) {
                return flow;
            }
            seat = board.after(seat);
        }
        Flow::Go
    }

    #[expect(clippy::too_many_arguments, reason = "the fields of one effect, and where it acts")]
    fn transfer(
        &mut self,
        from: Option<&Places>,
        amount: Option<&Number>,
        to: &Target,
        capture: bool,
        state: &mut State,
        scope: Scope,
        observer: &mut impl Observer,
    ) {
        // Finding the places may play a move ahead, in which seeds of every kind must be free to move.
        let movable = std::mem::replace(&mut self.movable, Sorts::ALL);
        let most = amount.map_or(i32::MAX, |amount| self.number(amount, state, scope));
        let targets = match to {
            Target::Places(places) => self.select(places, state, scope),
            _ => self.stack.len()..self.stack.len(),
        };
        let mut send = |this: &mut Self, state: &mut State, source: Option<Place>| match to {
            Target::Hand => this.shift(source, None, most, capture.then_some(scope.me), state, observer),
            Target::StoreOf(who) => {
                if let Some(seat) = this.seat(who, state, scope.at(source.unwrap_or(scope.it))) {
                    let store = this.rules.board.store(seat);
                    this.shift(source, Some(store), most, capture.then_some(seat), state, observer);
                }
            }
            Target::Places(_) => {
                for at in targets.clone().take(if amount.is_some() { usize::MAX } else { 1 }) {
                    this.shift(source, Some(this.stack[at]), most, capture.then_some(scope.me), state, observer);
                }
            }
        };
        match from {
            Some(places) => self.for_each(places, state, scope, |this, state, place| {
                this.movable = movable;
                send(this, state, Some(place))
            }),
            None => {
                self.movable = movable;
                send(self, state, None)
            }
        }
        self.movable = movable;
        self.stack.truncate(targets.start);
    }

    /// Moves up to `most` seeds between two places, `None` being the hand.
    #[inline(always)]
    pub(super) fn shift(
        &mut self,
        from: Option<Place>,
        to: Option<Place>,
        most: i32,
        capturer: Option<Seat>,
        state: &mut State,
        observer: &mut impl Observer,
    ) {
        fn heap(state: &mut State, place: Option<Place>) -> &mut i32 {
            place.map_or(&mut state.cursor.hand, |place| &mut state.cells[place.index()])
        }
        self.fuel -= 1;
        let mut seeds = most.min(*heap(state, from));
        if !self.rules.kinds.is_empty() && from != to {
            seeds = state.carry(self.rules, from, to, seeds, self.movable);
        }
        if seeds <= 0 || from == to {
            return;
        }
        *heap(state, from) -= seeds;
        *heap(state, to) += seeds;
        if capturer.is_some() {
            let rules = self.rules;
            self.note_capture(seeds, capturer, state);
            if let Some(cell) = rules.builtin.taken.zip(from).and_then(|(mark, place)| rules.hole_cell(mark, place)) {
                self.write_cell(cell, state.mover.bit(), state);
            }
        }
        observer.see(Happening::Moved { from, to, seeds, capture: capturer.is_some() }, state);
    }

    #[inline(always)]
    pub(super) fn note_capture(&mut self, seeds: i32, capturer: Option<Seat>, state: &mut State) {
        self.tally.captures += self.tally.weight * seeds as u64;
        state.cursor.captured = state.cursor.captured.saturating_add(seeds as u16);
        self.note_seat(self.rules.builtin.last_capturer, capturer, state);
    }

    /// As [`State::note_seat`], within a move.
    #[inline(always)]
    pub(super) fn note_seat(&mut self, register: Option<RegisterId>, seat: Option<Seat>, state: &mut State) {
        if let Some(register) = register {
            self.write_cell(self.rules.register(register).cells.start, Seat::encode(seat), state);
        }
    }

    fn fill(
        &mut self,
        places: &Places,
        amount: &Number,
        partly: bool,
        state: &mut State,
        scope: Scope,
        observer: &mut impl Observer,
    ) {
        let mut goes_on = true;
        self.for_each(places, state, scope, |this, state, place| {
            let amount = this.number(amount, state, scope.at(place));
            goes_on = goes_on && this.top_up(place, amount, partly, scope.me, state, observer);
        });
    }

    /// Brings a place up to an amount with the plain seeds of a seat's store, and says whether the filling goes on.
    #[inline(always)]
    fn top_up(
        &mut self,
        place: Place,
        amount: i32,
        partly: bool,
        seat: Seat,
        state: &mut State,
        observer: &mut impl Observer,
    ) -> bool {
        let (store, wanted) = (self.rules.board.store(seat), amount.saturating_sub(state.seeds(place)));
        let spare = state.count(self.rules, Sorts::PLAIN, Some(store));
        let goes_on = partly || wanted <= spare;
        if goes_on {
            self.shift(Some(store), Some(place), wanted.min(spare), None, state, observer);
        }
        goes_on
    }

    /// Takes seeds into the hand for a lap.
    fn gather(
        &mut self,
        places: Option<&Places>,
        entry: &Entry,
        state: &mut State,
        scope: Scope,
        observer: &mut impl Observer,
    ) -> Flow {
        let named = match entry {
            Entry::Onward => None,
            Entry::After(places) | Entry::Into(places) => self.first(places, state, scope),
        };
        let mut first = None;
        if let Some(places) = places {
            self.for_each(places, state, scope, |this, state, place| {
                first = first.or(Some(place));
                state.lift(this.rules, place, state.seeds(place), observer);
            });
        }
        self.set_off(first, named, matches!(entry, Entry::Into(_)), state)
    }

    /// Readies the cursor to sow the hand after a named place, or into it, or else after the first one lifted.
    #[inline(always)]
    pub(super) fn set_off(&self, first: Option<Place>, named: Option<Place>, into: bool, state: &mut State) -> Flow {
        if state.cursor.hand == 0 {
            return Flow::Go;
        }
        let track = &self.rules.tracks[usize::from(state.cursor.track.0)].region;
        let first = first.filter(|&place| track.contains(state.mover, place));
        let start = named.or(first).or(state.cursor.here.some()).unwrap_or(self.rules.board.store(state.mover));
        state.cursor.here = start;
        state.cursor.lap_origin = start;
        state.cursor.poised = named.is_some() && into;
        Flow::Sow
    }
}
