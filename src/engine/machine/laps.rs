//! The tight loop from a chosen move to its last lap, where nobody watches.

use super::course::{Sower, SownLap};
use super::landing::Landing;
use super::move_start::Lap;
use super::{Listed, Way};
use crate::engine::cycle::Pace;
use crate::engine::turn::{Halt, Step, TurnRun};
use crate::engine::{Cursor, Event, Horizon, Interpreter, Move, Observer, Place, Silent, State};

/// The work that a lap counts for.
pub(super) const LAP_WORK: i64 = 16;

/// Where the tight loop has left a move.
#[derive(Clone, Copy)]
pub(in crate::engine) enum Exit {
    /// The move is not plain, and nothing has been done.
    Unbegun(Move),
    /// The hand holds a lap that must be sown step by step.
    Holding,
    At(Step),
    /// The next position has been noted.
    Arrived {
        new_turn: bool,
        listed: Listed,
    },
}

impl<'r> Interpreter<'r> {
    #[inline(always)]
    pub(in crate::engine) fn follows_tracks(&self, state: &State) -> bool {
        self.plan.follows_tracks && !self.is_racing(state)
    }

    #[inline(always)]
    pub(in crate::engine) fn is_racing(&self, state: &State) -> bool {
        self.plan.has_race && state.race(self.rules).is_some()
    }

    #[inline(always)]
    pub(super) fn may_race(&self, state: &State) -> bool {
        self.plan.has_race && (self.is_racing(state) || state.is_race_turn(self.rules))
    }

    #[inline(always)]
    pub(super) fn note_mover(&self, state: &mut State) {
        if let Some(cell) = self.plan.last_mover {
            state.cells[cell] = i32::from(state.mover.0) + 1;
        }
    }

    /// As [`Interpreter::begin`], but it goes on through the laps if it can.
    #[inline(always)]
    fn set_out(&mut self, state: &mut State, chosen: Move, pace: &mut Pace) -> Exit {
        let Some((move_start, way)) = self.move_start(chosen, state) else { return Exit::Unbegun(chosen) };
        let lap = move_start.lap(chosen, state.seeds(chosen.place));
        if lap.seeds <= 0 {
            return Exit::Unbegun(chosen);
        }
        self.candidate = Some(chosen);
        self.tally.rule(move_start.origin);
        self.note_mover(state);
        let cursor = &mut state.cursor;
        (cursor.origin, cursor.lap_origin) = (chosen.place, chosen.place);
        (cursor.track, cursor.direction) = (way.track, chosen.direction);
        self.relay::<true>(state, way, Some(lap), pace)
    }

    /// As [`Interpreter::set_out`], as far as the move can go by laps and their rules.
    #[inline(never)]
    pub(in crate::engine) fn play_laps(&mut self, state: &mut State, chosen: Move, run: &mut TurnRun) -> Step {
        let mut pace = run.pace(self.lap_limit);
        let exit = self.set_out(state, chosen, &mut pace);
        run.keep_up(&pace);
        self.take_up(exit, state, run)
    }

    /// Goes on from where a tight loop has left a move.
    #[inline(always)]
    pub(in crate::engine) fn take_up(&mut self, exit: Exit, state: &mut State, run: &mut TurnRun) -> Step {
        let step = match exit {
            Exit::Unbegun(chosen) => self.begin_unwatched(state, chosen, run),
            Exit::Holding => self.sow_step_by_step(state, run),
            Exit::At(step) => step,
            Exit::Arrived { new_turn, listed } => self.after_listing(listed, new_turn, state, &mut Silent),
        };
        match step {
            Step::Lap | Step::Landed if self.follows_tracks(state) => self.relay_on(step, state, run),
            _ => step,
        }
    }

    #[inline(never)]
    fn begin_unwatched(&mut self, state: &mut State, chosen: Move, run: &TurnRun) -> Step {
        if run.horizon.is_none() {
            self.start_race(state);
        }
        self.begin(state, chosen, &mut Silent)
    }

    /// Goes on from [`Step::Lap`] or [`Step::Landed`], until the move needs another kind of step.
    #[inline(never)]
    pub(in crate::engine) fn relay_on(&mut self, mut step: Step, state: &mut State, run: &mut TurnRun) -> Step {
        loop {
            let Cursor { here, hand, poised, lap_origin, .. } = state.cursor;
            let lap = match step {
                _ if self.is_spent(run) => return step,
                Step::Lap if !run.ends_with_lap() => Some(Lap { source: Place::NONE, here, poised, seeds: hand }),
                Step::Landed if hand == 0 => None,
                _ => return step,
            };
            let mut pace = run.pace(self.lap_limit);
            let is_astray = lap.is_some() && self.rules.skip_origin && lap_origin != here;
            let exit =
                if is_astray { Exit::Holding } else { self.relay::<true>(state, self.way(state), lap, &mut pace) };
            run.keep_up(&pace);
            step = if let Exit::At(step) = exit { step } else { self.sow_step_by_step(state, run) };
        }
    }

    /// Goes on from [`Step::Lap`] in a move that is watched, as far as a lap or a last seed that a rule may act on.
    #[inline(never)]
    pub(in crate::engine) fn skip_plain_laps(&mut self, state: &mut State, run: &mut TurnRun) -> Step {
        let (Cursor { here, hand, poised, lap_origin, .. }, mut pace) = (state.cursor, run.pace(self.lap_limit));
        if self.rules.skip_origin && lap_origin != here {
            return Step::Lap;
        }
        let lap = Lap { source: Place::NONE, here, poised, seeds: hand };
        let exit = self.relay::<false>(state, self.way(state), Some(lap), &mut pace);
        run.keep_up(&pace);
        if let Exit::At(step) = exit { step } else { Step::Lap }
    }

    /// Sows lap after lap, while no rule but the relay's own can apply. With no lap, a last seed has just dropped.
    /// Unless it `LANDS`, the rules on the last lap's last seed are left unread.
    #[inline(always)]
    fn relay<const LANDS: bool>(
        &mut self,
        state: &mut State,
        way: &'r Way,
        mut next: Option<Lap>,
        pace: &mut Pace,
    ) -> Exit {
        let (rules, plan, triggers) = (self.rules, self.plan, way.triggers(self.rules));
        let Some(course) = way.course(rules, plan, state) else {
            return match next {
                Some(lap) => self.hold(lap, state),
                None if pace.horizon == Some(Horizon::Landing) => Exit::At(Step::Halt(Halt::Reached)),
                None => Exit::At(self.land_by_rules(state, pace.land())),
            };
        };
        let mut here = state.cursor.here;
        let ending = loop {
            if let Some(lap) = next {
                let departure = lap.departure(triggers, course, state);
                let Some(departure) = departure.filter(|_| pace.sets_off(lap.here, lap.seeds)) else { break Err(lap) };
                if lap.source != Place::NONE && !course.covers(lap.source) {
                    state.cells[lap.source.index()] -= lap.seeds;
                }
                let (mut sown, tally) = (SownLap { from: lap.source, seeds: lap.seeds, here }, &mut self.tally);
                let (cursor, cells, stops) = (&mut state.cursor, &mut state.cells[..], pace.stops_within_move());
                let may_go_on = |landing: Landing, from, seeds| {
                    let may = !stops && pace.sets_off(from, seeds);
                    if may {
                        cursor.lap_origin = from;
                        tally.firings[landing.origin()] += tally.weight;
                    }
                    may
                };
                match course.is_narrow() {
                    true => course.relay::<true>(triggers, cells, departure, &mut sown, may_go_on),
                    false => course.relay::<false>(triggers, cells, departure, &mut sown, may_go_on),
                };
                (here, cursor.hand, cursor.poised, cursor.lifted) = (sown.here, 0, false, sown.seeds);
            }
            let decider = if way.relays_from_next { course.departures[here.index()].next } else { here };
            let count = state.cells[decider.index()];
            let landing = way.landing(rules, here, count);
            if landing.is_in_doubt(&state.cells) {
                break Ok((landing, true));
            } else if !landing.relays() || pace.stops_within_move() {
                break Ok((landing, false));
            }
            self.tally.firings[landing.origin()] += self.tally.weight;
            state.cursor.lap_origin = decider;
            next = Some(Lap { source: decider, here: decider, poised: false, seeds: count });
        };
        (state.cursor.here, state.cursor.lap) = (here, (u64::from(state.cursor.lap) + pace.laps).min(255) as u8);
        self.tally.laps += pace.laps * self.tally.weight;
        self.fuel -= pace.laps as i64 * LAP_WORK;
        let (landing, is_in_doubt) = match ending {
            Ok(ending) => ending,
            Err(lap) => return self.hold(lap, state),
        };
        Exit::At(match pace.horizon {
            _ if !LANDS => Step::Landed,
            Some(Horizon::Landing) => Step::Halt(Halt::Reached),
            Some(Horizon::Lap) if landing.is_idle() => Step::Halt(Halt::Reached),
            Some(Horizon::Lap) => self.land_by_rules(state, pace.land()),
            _ if is_in_doubt => self.land_by_rules(state, false),
            _ => {
                self.tally.firings[landing.origin()] += self.tally.weight & u64::from(landing.again());
                state.cursor.again |= landing.again();
                Step::NextMove
            }
        })
    }

    /// Takes a lap's seeds in hand.
    #[inline(always)]
    fn hold(&self, lap: Lap, state: &mut State) -> Exit {
        if lap.source != Place::NONE {
            state.cells[lap.source.index()] -= lap.seeds;
        }
        (state.cursor.here, state.cursor.hand, state.cursor.poised) = (lap.here, lap.seeds, lap.poised);
        Exit::Holding
    }

    /// As [`Interpreter::land`], with the rules of all its events in one list.
    /// If it `stops`, only the rules on the last seed are read.
    #[inline(never)]
    pub(super) fn land_by_rules(&mut self, state: &mut State, stops: bool) -> Step {
        let (rules, (way, site)) = (self.rules, self.site(state));
        let listed = site.landing.get_or_init(|| way.landing_rules(rules, site.here));
        self.fuel -= listed.len() as i64;
        let mut is_ending = false;
        for rule in listed {
            if stops && rule.event != Event::LastSeed {
                break;
            } else if rule.event == Event::MoveEnd && !std::mem::replace(&mut is_ending, true) {
                state.empty_hand(rules);
            }
            if !self.applies(rule, state) {
                continue;
            }
            match self.act(rule.event, rule.due(rules, way, site), state, &mut Silent) {
                None if rule.steers => return Step::Rules(rule.event, rule.index + 1),
                None => {}
                Some(Step::Rules(Event::MoveEnd, 0))
                    if !rule.steers && listed.last().is_some_and(|last| last.event != Event::MoveEnd) =>
                {
                    return Step::NextMove;
                }
                Some(step) => return step,
            }
        }
        if stops {
            return Step::Halt(Halt::Reached);
        }
        state.empty_hand(rules);
        Step::NextMove
    }

    /// Takes the interpreter's own steps, as far as the next last seed.
    #[inline(never)]
    fn sow_step_by_step(&mut self, state: &mut State, run: &mut TurnRun) -> Step {
        match self.start_lap(state, run, &mut Silent) {
            Step::Advance => self.advance(state, run, &mut Silent),
            step => step,
        }
    }

    /// Reads the rules on the seed that has raised an alert. `None` if the sowing goes on.
    #[inline(always)]
    fn run_seed_rules(
        &mut self,
        event: Event,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        match event {
            Event::BeforeDrop => self.drop_with_rules(state, run, observer),
            _ => self.interrupt(event, &mut false, state, run, observer),
        }
    }

    /// Sows the hand along its track, and heeds the rules on each seed. `None` if the lap needs more care.
    #[inline(always)]
    pub(in crate::engine) fn sow_along(
        &mut self,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        while state.cursor.hand > 0 && self.fuel > 0 {
            if let Some(step) =
                self.sow_until_alerted(state, run)?.and_then(|event| self.run_seed_rules(event, state, run, observer))
            {
                return Some(step);
            }
        }
        Some(Step::Landed)
    }

    /// Gives the event whose rules may apply to a seed, if there is one. `None` if the lap needs more care.
    fn sow_until_alerted(&mut self, state: &mut State, run: &mut TurnRun) -> Option<Option<Event>> {
        let (rules, way) = (self.rules, self.way(state));
        let Cursor { here, hand, poised, lap_origin, .. } = state.cursor;
        if poised && self.is_closed(here, state) {
            return None;
        }
        let course = way.course(rules, self.plan, state)?;
        let mut sower = Sower { here, hand, poised, skipped: if rules.skip_origin { lap_origin } else { Place::NONE } };
        let event = course.drop_each(&mut state.cells, &mut sower, way.triggers(rules));
        (state.cursor.here, state.cursor.hand, state.cursor.poised) = (sower.here, sower.hand, false);
        run.watch.drops += (hand - sower.hand) as u64;
        self.fuel -= i64::from(hand - sower.hand) + 2;
        Some(event)
    }

    /// As [`Interpreter::next_move`] where turns end plainly and no rule has named the next player.
    /// It has no branch on whether the move earned another.
    #[inline(always)]
    pub(in crate::engine) fn hand_on(&mut self, again: bool, state: &mut State) -> Step {
        if let Some(first) = self.plan.first_turn {
            state.cells[first + state.mover.index()] *= i32::from(again);
        }
        self.pass_the_move(again, state)
    }

    #[inline(always)]
    pub(super) fn pass_the_move(&mut self, again: bool, state: &mut State) -> Step {
        let plan = self.plan;
        state.mover = std::hint::select_unpredictable(again, state.mover, plan.following[state.mover.index() % 8]);
        state.cursor = plan.at_rest;
        Step::Position { new_turn: !again }
    }
}
