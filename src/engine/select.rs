//! Reads lists of places in a position.

use std::ops::Range;

use super::interpreter::Scope;
use super::{Condition, Interpreter, Number, Place, Places, Relation, Run, State};
use crate::limits;

impl Places {
    /// Whether the list is sure to have one place at most.
    #[inline]
    pub fn is_single(&self) -> bool {
        match self {
            Self::Subject | Self::Here | Self::Origin | Self::LapOrigin => true,
            Self::Register(_) | Self::Store(_) | Self::Landing => true,
            Self::Related(_, inner) => inner.is_single(),
            _ => false,
        }
    }
}

impl<'r> Interpreter<'r> {
    /// Pushes the places on the stack, and says where they are. The caller takes them off again.
    pub(super) fn select(&mut self, places: &Places, state: &State, scope: Scope) -> Range<usize> {
        let start = self.stack.len();
        if self.fuel > 0 {
            self.push(places, state, scope, start);
        }
        self.fuel -= (self.stack.len() - start) as i64 + 2;
        start..self.stack.len()
    }

    fn push(&mut self, places: &Places, state: &State, scope: Scope, start: usize) {
        match places {
            Places::Fixed(region) => self.stack.extend_from_slice(region.list(scope.me)),
            Places::Related(relation, inner) if !inner.is_single() => {
                self.select(inner, state, scope);
                self.rewrite(start, |this, place| this.follow(relation, place, state, scope));
                self.drop_repeats(start);
            }
            Places::Each(subjects, inner) => {
                let subjects = self.select(subjects, state, scope);
                for at in subjects.clone() {
                    self.select(inner, state, scope.at(self.stack[at]));
                }
                self.stack.drain(subjects);
                self.drop_repeats(start);
            }
            Places::Union(parts) => {
                for part in parts {
                    self.select(part, state, scope);
                }
                self.drop_repeats(start);
            }
            Places::Within(inner, other) | Places::Except(inner, other) => {
                let wanted = matches!(places, Places::Within(..));
                self.select(inner, state, scope);
                self.rewrite(start, |this, place| {
                    (this.contains(other, place, state, scope) == wanted).then_some(place)
                });
            }
            Places::Where(inner, condition) => {
                self.select(inner, state, scope);
                self.rewrite(start, |this, place| this.test(condition, state, scope.at(place)).then_some(place));
            }
            Places::While(inner, condition) => {
                let mut list = self.select(inner, state, scope);
                if let Some(end) = list.find(|&at| !self.test(condition, state, scope.at(self.stack[at]))) {
                    self.stack.truncate(end);
                }
            }
            Places::Run(run) => {
                let after = self.first(&run.after, state, scope).unwrap_or(Place::NONE);
                if self.rules.leaves_tracks()
                    && let Some(course) = self.course_from(&run.way, after, state)
                {
                    self.push_along(run, after, &course, state, scope);
                    return self.drop_repeats(start);
                }
                self.walk(run, after, state, scope, |this, place| {
                    let is_kept = this.test(&run.keep, state, scope.at(place));
                    this.stack.extend(is_kept.then_some(place));
                    is_kept
                });
            }
            Places::First(number, inner) if matches!(**number, Number::Literal(1)) => {
                let place = self.first(inner, state, scope);
                self.stack.extend(place);
            }
            Places::First(number, inner) => {
                let number = self.number(number, state, scope).max(0) as usize;
                self.select(inner, state, scope);
                self.stack.truncate(start + number);
            }
            Places::Reversed(inner) => {
                let list = self.select(inner, state, scope);
                self.stack[list].reverse();
            }
            Places::Fullest(inner) => {
                let list = self.select(inner, state, scope);
                let most = self.stack[list].iter().map(|&place| state.seeds(place)).max();
                self.rewrite(start, |_, place| (Some(state.seeds(place)) == most).then_some(place));
            }
            Places::Neighbours(inner) => {
                let (board, list) = (&self.rules.board, self.select(inner, state, scope));
                for at in list.clone() {
                    let place = self.stack[at];
                    self.stack.extend((1..=4).filter_map(|way| board.neighbour(place, way)));
                }
                self.stack.drain(list);
                self.drop_repeats(start);
            }
            Places::Taken => {
                let (rules, taken) = (self.rules, self.rules.builtin.taken);
                self.stack
                    .extend(rules.board.all_holes().filter(|&hole| state.bears_any(rules, taken.as_slice(), hole)));
            }
            Places::Threatened(who) => {
                if let Some(seat) = self.seat(who, state, scope) {
                    self.push_threatened(seat, state);
                    self.drop_repeats(start);
                }
            }
            _ => {
                let place = self.first(places, state, scope);
                self.stack.extend(place);
            }
        }
    }

    /// Replaces or drops each place from `start` on.
    #[inline]
    fn rewrite(&mut self, start: usize, mut change: impl FnMut(&mut Self, Place) -> Option<Place>) {
        let mut end = start;
        for at in start..self.stack.len() {
            if let Some(place) = change(self, self.stack[at]) {
                self.stack[end] = place;
                end += 1;
            }
        }
        self.stack.truncate(end);
    }

    fn drop_repeats(&mut self, start: usize) {
        if self.stack.len() > start + 1 {
            let mut seen = [0_u64; (limits::HOLES + limits::PLAYERS) as usize / 64 + 1];
            self.rewrite(start, |_, place| {
                let (word, bit) = (&mut seen[place.index() / 64], 1 << (place.index() % 64));
                (std::mem::replace(word, *word | bit) & bit == 0).then_some(place)
            });
        }
    }

    #[inline]
    pub(super) fn first(&mut self, places: &Places, state: &State, scope: Scope) -> Option<Place> {
        match places {
            Places::Subject => scope.it.some(),
            Places::Here => state.cursor.here.some(),
            _ => self.first_compound(places, state, scope),
        }
    }

    fn first_compound(&mut self, places: &Places, state: &State, scope: Scope) -> Option<Place> {
        match places {
            Places::Origin => state.cursor.origin.some(),
            Places::LapOrigin => state.cursor.lap_origin.some(),
            Places::Fixed(region) => region.list(scope.me).first().copied(),
            Places::Register(slot) => Place::decode(self.read(slot, state, scope)),
            Places::Store(who) => self.seat(who, state, scope).map(|seat| self.rules.board.store(seat)),
            Places::Landing => self.landing(state),
            Places::Related(relation, inner) if inner.is_single() => {
                let place = self.first(inner, state, scope)?;
                self.follow(relation, place, state, scope)
            }
            Places::Where(inner, condition) => self.first_where(inner, condition, state, scope),
            _ => {
                let list = self.select(places, state, scope);
                self.stack.drain(list).next()
            }
        }
    }

    /// The first of some places that meets a condition. It goes no further along a run than it must.
    fn first_where(&mut self, places: &Places, condition: &Condition, state: &State, scope: Scope) -> Option<Place> {
        match places {
            _ if !self.spend(2) => None,
            Places::Union(parts) => parts.iter().find_map(|part| self.first_where(part, condition, state, scope)),
            Places::Run(run) if !self.rules.leaves_tracks() => {
                let (after, mut found) = (self.first(&run.after, state, scope).unwrap_or(Place::NONE), None);
                self.walk(run, after, state, scope, |this, place| {
                    let is_kept = this.test(&run.keep, state, scope.at(place));
                    found = Some(place).filter(|_| is_kept && this.test(condition, state, scope.at(place)));
                    is_kept && found.is_none()
                });
                found
            }
            _ => {
                let list = self.select(places, state, scope);
                let found = list.clone().find(|&at| self.test(condition, state, scope.at(self.stack[at])));
                let found = found.map(|at| self.stack[at]);
                self.stack.truncate(list.start);
                found
            }
        }
    }

    pub(super) fn contains(&mut self, places: &Places, place: Place, state: &State, scope: Scope) -> bool {
        self.fuel -= 1;
        match places {
            Places::Fixed(region) => region.contains(scope.me, place),
            Places::Union(parts) => parts.iter().any(|part| self.contains(part, place, state, scope)),
            Places::Within(inner, other) => {
                self.contains(inner, place, state, scope) && self.contains(other, place, state, scope)
            }
            Places::Except(inner, other) => {
                self.contains(inner, place, state, scope) && !self.contains(other, place, state, scope)
            }
            Places::Where(inner, condition) => {
                self.contains(inner, place, state, scope) && self.test(condition, state, scope.at(place))
            }
            _ if places.is_single() => self.first(places, state, scope) == Some(place),
            _ => {
                let list = self.select(places, state, scope);
                self.stack.drain(list).any(|member| member == place)
            }
        }
    }

    /// Where a relation takes each place, closed holes and all.
    #[inline(always)]
    fn table<'a>(&self, relation: &'a Relation, state: &State, scope: Scope) -> &'a [Place]
    where
        'r: 'a,
    {
        let direction = match relation {
            Relation::Map(map) => return map.table(scope.me),
            Relation::Next => state.cursor.direction,
            Relation::Previous => state.cursor.direction.reversed(),
        };
        self.rules.tracks[usize::from(state.cursor.track.0)].steps(scope.me, direction)
    }

    /// The track passes over closed holes. Other relations do not.
    #[inline(always)]
    pub(super) fn follow(&mut self, relation: &Relation, place: Place, state: &State, scope: Scope) -> Option<Place> {
        if self.rules.leaves_tracks()
            && let Some(course) = self.course_from(relation, place, state)
        {
            return course.first().copied();
        }
        let table = self.table(relation, state, scope);
        let place = table.get(place.index())?.some()?;
        if matches!(relation, Relation::Map(_)) { Some(place) } else { self.first_open(place, table, state) }
    }

    /// This place, or else the first after it that is not closed.
    #[inline(always)]
    pub(super) fn first_open(&mut self, mut place: Place, steps: &[Place], state: &State) -> Option<Place> {
        for _ in 0..steps.len() {
            if !self.is_closed(place, state) {
                return Some(place);
            }
            place = steps[place.index()];
            self.fuel -= 1;
        }
        None
    }

    /// Goes through the places of a run that sets out from `start`, until `keep` cuts it.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        run: &Run,
        start: Place,
        state: &State,
        scope: Scope,
        mut keep: impl FnMut(&mut Self, Place) -> bool,
    ) {
        let (rules, mut place, mut entry, mut passed) = (self.rules, start, None, 0);
        let table = self.table(&run.way, state, scope);
        while let Some(next) = table.get(place.index()).and_then(|next| next.some()) {
            // A walk from off the track comes back to where it entered, not to where it set out.
            if next == start || Some(next) == entry || (run.stops_at_row_end && !rules.board.adjacent(place, next)) {
                break;
            }
            (place, entry) = (next, entry.or(Some(next)));
            self.fuel -= 1;
            if self.is_closed(place, state) {
                continue;
            }
            passed += 1;
            if passed == run.stride {
                if self.fuel < 0 || !keep(self, place) {
                    break;
                }
                passed = 0;
            }
        }
    }
}
