//! A lap: the hand sets off, and drops its seeds.

use super::interpreter::Scope;
use super::turn::{BEFORE_DROP_SITE, DROP_SITE, Halt, LAP_SITE, SKIP_SITE, Step, TurnRun};
use super::{Event, Granularity, Happening, Interpreter, Lifetime, Observer, Place, State};

impl<'r> Interpreter<'r> {
    #[inline(always)]
    pub(super) fn start_lap(&mut self, state: &mut State, run: &mut TurnRun, observer: &mut impl Observer) -> Step {
        if run.ends_with_lap() {
            return Step::Halt(Halt::Reached);
        }
        self.forget(Lifetime::Lap, state);
        state.cursor.lap = state.cursor.lap.saturating_add(1);
        state.cursor.lifted = state.cursor.hand;
        if !self.rules.paths.is_empty() && self.may_take_path(state) {
            self.choose_path(state);
        }
        if let Some(step) = self.watch(LAP_SITE, true, state, run, observer) {
            return step;
        }
        run.watch.laps += 1;
        self.tally.lap();
        observer.see(Happening::Lap { seeds: state.cursor.hand, direction: state.cursor.direction }, state);
        match self.try_rules(Event::Lift, 0, state, observer) {
            Some(step) => step,
            None if state.cursor.hand > 0 => Step::Advance,
            None => Step::Rules(Event::MoveEnd, 0),
        }
    }

    /// Sows until a rule stops the lap, or the hand is empty.
    #[inline(always)]
    pub(super) fn advance<O: Observer>(&mut self, state: &mut State, run: &mut TurnRun, observer: &mut O) -> Step {
        let may_hurry = O::GRANULARITY != Granularity::Drops && self.follows_tracks(state);
        may_hurry
            .then(|| self.sow_along(state, run, observer))
            .flatten()
            .unwrap_or_else(|| self.sow_with_care(state, run, observer))
    }

    /// The place after each place, for the lap in hand.
    #[inline(always)]
    pub(super) fn course(&self, state: &State) -> &'r [Place] {
        self.rules.tracks[usize::from(state.cursor.track.0)].steps(state.mover, state.cursor.direction)
    }

    /// Sows seed by seed, heeding the rules on each.
    #[inline(never)]
    fn sow_with_care(&mut self, state: &mut State, run: &mut TurnRun, observer: &mut impl Observer) -> Step {
        let (rules, needs_care, mut idle) = (self.rules, self.plan.sows_with_care, 0);
        while state.cursor.hand > 0 && self.fuel > 0 {
            let steps = self.course(state);
            if needs_care
                && run.horizon.is_none()
                && let Some(step) = self.wait_to_drop(state)
            {
                return step;
            }
            // Going right round without dropping a seed may go on for ever.
            idle += 1;
            if idle > steps.len()
                && let Some(step) = self.watch(SKIP_SITE, true, state, run, observer)
            {
                return step;
            }
            self.fuel -= 2;
            let poised = std::mem::take(&mut state.cursor.poised);
            let mut here = if poised { state.cursor.here } else { steps[state.cursor.here.index()] };
            if needs_care && !poised {
                let Some(next) = self.step_on(here, state) else {
                    state.empty_hand(rules);
                    return Step::Rules(Event::MoveEnd, 0);
                };
                here = next;
            }
            state.cursor.here = here;
            let at_origin = rules.skip_origin && !poised && here == state.cursor.lap_origin;
            if at_origin || self.is_closed(here, state) {
                continue;
            }
            idle = 0;
            if let Some(step) = self.drop_with_rules(state, run, observer) {
                return step;
            }
        }
        Step::Landed
    }

    /// Drops a seed where the hand is, with the rules before that and after it. `None` if the sowing goes on.
    pub(super) fn drop_with_rules(
        &mut self,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        let mut acted = false;
        self.interrupt(Event::BeforeDrop, &mut acted, state, run, observer).or_else(|| {
            self.drop_seed(state, run, observer)
                .then(|| self.interrupt(Event::Drop, &mut acted, state, run, observer))?
        })
    }

    /// Runs the rules on a drop or before it. They may refill the hand for ever, so the first on each seed is watched.
    pub(super) fn interrupt(
        &mut self,
        event: Event,
        acted: &mut bool,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        let site = if event == Event::Drop { DROP_SITE } else { BEFORE_DROP_SITE };
        let mut from = 0;
        while let Some(due) = self.next_rule(event, from, state) {
            from = due.index + 1;
            if !std::mem::replace(acted, true)
                && let Some(step) = self.watch(site, true, state, run, observer)
            {
                return Some(step);
            }
            if let Some(step) = self.act(event, due, state, observer) {
                return Some(step);
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn is_closed(&mut self, place: Place, state: &State) -> bool {
        if self.plan.skipped.is_empty() {
            return false;
        }
        self.trace.iter_mut().for_each(|trace| trace.test_closed(place));
        self.plan.is_closed(place, &state.cells)
    }

    /// Drops a seed, unless a rule has just emptied the hand.
    #[inline]
    pub(super) fn drop_seed<O: Observer>(&mut self, state: &mut State, run: &mut TurnRun, observer: &mut O) -> bool {
        let has_seed = state.cursor.hand > 0;
        if has_seed && self.plan.sows_with_care {
            self.drop_handful(state, run, observer);
        } else if has_seed {
            drop_one(state, run, observer);
        }
        has_seed
    }

    /// Drops as many seeds as go in one hole, each of the kind that is due.
    #[inline(never)]
    fn drop_handful(&mut self, state: &mut State, run: &mut TurnRun, observer: &mut impl Observer) {
        let rules = self.rules;
        self.read_handful(state);
        let wanted = rules.handful.as_ref().map_or(1, |seeds| self.number(seeds, state, Scope::of(state)));
        let seeds = wanted.clamp(1, state.cursor.hand);
        self.fuel -= i64::from(seeds - 1) + rules.kinds.len() as i64 * i64::from(seeds);
        if let Some(register) = rules.builtin.handful {
            self.write_cell(rules.register(register).cells.start, seeds, state);
        }
        self.note_drop(state);
        for _ in 0..seeds {
            if !rules.kinds.is_empty() {
                state.release(rules);
            }
            drop_one(state, run, observer);
        }
    }
}

#[inline(always)]
fn drop_one<O: Observer>(state: &mut State, run: &mut TurnRun, observer: &mut O) {
    state.cursor.hand -= 1;
    state.cells[state.cursor.here.index()] += 1;
    run.watch.drops += 1;
    if O::GRANULARITY == Granularity::Drops {
        observer.see(Happening::Dropped(state.cursor.here), state);
    }
}
