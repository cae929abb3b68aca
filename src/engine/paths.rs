//! Sowing that leaves the tracks: along a path that is chosen for each lap, or straight across the board.

use super::interpreter::Scope;
use super::{Condition, Interpreter, OriginId, Place, Places, Relation, Run, State, TrackId};

/// The places that a lap is sown in, in order and then round again. A place may come more than once.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub origin: OriginId,
    /// This and the parts are read with the lap's origin as the subject.
    pub condition: Condition,
    pub parts: Vec<Places>,
}

fn lap_scope(state: &State) -> Scope {
    Scope { me: state.mover, it: state.cursor.lap_origin }
}

impl Interpreter<'_> {
    #[inline(never)]
    pub(super) fn choose_path(&mut self, state: &mut State) {
        let rules = self.rules;
        let chosen = rules.paths.iter().position(|path| self.test(&path.condition, state, lap_scope(state)));
        state.put(rules, rules.builtin.path, chosen.map_or(0, |index| index as i32 + 1));
    }

    /// The places of this lap's path, and the index of the one that the hand comes to next.
    fn path(&mut self, state: &State) -> Option<(Vec<Place>, usize)> {
        let rules = self.rules;
        let index = usize::try_from(state.get(rules, rules.builtin.path)).ok()?.checked_sub(1)?;
        let path = rules.paths.get(index).filter(|_| state.cursor.track == TrackId(0))?;
        let (mut places, was_reading) = (Vec::new(), std::mem::replace(&mut self.is_reading_path, true));
        for part in &path.parts {
            let list = self.select(part, state, lap_scope(state));
            places.extend(self.stack.drain(list));
        }
        self.is_reading_path = was_reading;
        let step = state.get(rules, rules.builtin.path_step).checked_rem_euclid(places.len() as i32)?;
        Some((places, step as usize))
    }

    /// The way that the hand is headed, as `Board::neighbour` numbers them. `None` if it keeps to a path or a track.
    fn heading(&self, state: &State) -> Option<i32> {
        Some(state.get(self.rules, self.rules.builtin.heading)).filter(|&way| way != 0 || self.rules.is_steered)
    }

    /// Sends the hand straight on towards a hole in its row or its column.
    pub(super) fn head_for(&mut self, target: Place, state: &mut State) {
        let (rules, here) = (self.rules, state.cursor.here);
        // On a circle both ways lead there.
        let distance = |way| Some((rules.board.line(here, way).position(|place| place == target)?, way));
        if let Some((_, way)) = (1..=4).filter_map(distance).min() {
            state.put(rules, rules.builtin.heading, way);
        }
    }

    /// The place that the hand goes to, given the one that its track has. `None` at the edge of the board.
    #[inline(never)]
    pub(super) fn step_on(&mut self, by_track: Place, state: &mut State) -> Option<Place> {
        if let Some(way) = self.heading(state) {
            return self.rules.board.neighbour(state.cursor.here, way);
        }
        let Some((places, step)) = self.path(state) else { return Some(by_track) };
        state.put(self.rules, self.rules.builtin.path_step, step as i32 + 1);
        Some(places[step])
    }

    /// The open places that come after a place on the hand's course, or before it, the nearest first.
    /// `None` if the track decides.
    #[inline(never)]
    pub(super) fn course_from(&mut self, way: &Relation, from: Place, state: &State) -> Option<Vec<Place>> {
        if matches!(way, Relation::Map(_)) || self.is_reading_path {
            return None;
        }
        let is_forward = *way == Relation::Next;
        let mut places = match self.heading(state) {
            Some(heading @ 1..=4) => {
                self.rules.board.line(from, if is_forward { heading } else { (heading + 1) % 4 + 1 }).collect()
            }
            Some(_) => Vec::new(),
            None => {
                // The place that the hand has just come to is put last. Of two visits to a place, the nearer counts.
                let (mut places, step) = self.path(state)?;
                places.rotate_left(step);
                if !is_forward {
                    places.reverse();
                    places.rotate_left(1);
                }
                if from != state.cursor.here {
                    let at = places.iter().position(|&place| place == from)?;
                    places.rotate_left(at + 1);
                }
                places
            }
        };
        self.fuel -= places.len() as i64;
        places.retain(|&place| !self.is_closed(place, state));
        Some(places)
    }

    /// Pushes the places of a run that goes along `course`.
    pub(super) fn push_along(&mut self, run: &Run, start: Place, course: &[Place], state: &State, scope: Scope) {
        let befores = [start].into_iter().chain(course.iter().copied());
        let board = &self.rules.board;
        let steps = course.iter().copied().zip(befores);
        let reached = steps.take_while(|&(next, before)| !run.stops_at_row_end || board.adjacent(before, next));
        let stride = usize::from(run.stride);
        for (place, _) in reached.skip(stride - 1).step_by(stride).filter(|&(place, _)| place != start) {
            if self.fuel < 0 || !self.test(&run.keep, state, scope.at(place)) {
                break;
            }
            self.stack.push(place);
        }
    }
}
