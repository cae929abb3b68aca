//! Traces a stride: the steps of a turn from one point of the graph to the next.

use super::graph::{Aim, Change, Point};
use super::image::{CAPTURED, FIRST_CELL, HIGHEST_START, Image, LAP_ORIGIN, LIFTED, stamp};
use super::layout::Layout;
use super::trace::{ByteSet, Read, Reads, Trace};
use crate::engine::tally::Tally;
use crate::engine::turn::{Halt, Step, TurnRun};
use crate::engine::{
    Cursor, Effect, Event, Horizon, Interpreter, Lift, Move, Number, Place, Places, Silent, State, Who,
};
use crate::limits;

/// A stride that has read this many bytes ends before a step that reads another.
const USUAL_READS: usize = 3;

pub(super) struct Stride {
    pub reads: Reads,
    pub written: ByteSet,
    pub change: Change,
    pub end: Point,
    /// The interpreter must take the next step.
    pub leaves: bool,
}

/// Where some traced steps have come to. If the trace was given up, the last of them does not count.
struct Progress<'r> {
    trace: Box<Trace<'r>>,
    tally: Tally,
    state: State,
    point: Point,
    steps: usize,
}

impl<'r> Interpreter<'r> {
    /// The stride from a point. It has no steps if the interpreter must take the first.
    pub(super) fn stride(&mut self, layout: &'r Layout, point: Point, image: &Image) -> Stride {
        let mut progress = self.trace_steps(layout, point, image, usize::MAX, USUAL_READS);
        let (reads, leaves) = (progress.trace.reads.clone(), !progress.trace.is_cut);
        if progress.trace.is_given_up {
            self.spare_states.push(progress.state);
            progress = self.trace_steps(layout, point, image, progress.steps - 1, USUAL_READS);
        }
        let Progress { trace, tally, state, point: end, .. } = progress;
        let mut after = Image::BLANK;
        after.pack(layout, &state, 1);
        let counts = [tally.laps, tally.captures, trace.checkpoints.len() as u64].map(|count| count as u8);
        let firings = (0..).zip(tally.firings).flat_map(|(origin, times)| std::iter::repeat_n(origin, times as usize));
        let change = Change {
            bytes: after.since(image, trace.written, counts, stamp(trace.checkpoints.first().copied()), layout),
            firings: firings.collect(),
        };
        self.spare_states.push(state);
        Stride { reads, written: trace.written, change, end, leaves }
    }

    /// The byte that the stride from a point reads first, and the last entry of its table. That is 0 if it reads none.
    /// `None` if the interpreter must take its first step.
    pub(super) fn first_read(&mut self, layout: &'r Layout, point: Point, image: &Image) -> Option<(u8, u8)> {
        let Progress { trace, state, steps, .. } = self.trace_steps(layout, point, image, usize::MAX, 1);
        self.spare_states.push(state);
        let first = trace.reads.first().map(|read| (read.byte, layout.lasts[usize::from(read.byte)]));
        (first.is_some() || steps > usize::from(trace.is_given_up)).then(|| first.unwrap_or_default())
    }

    /// Takes up to `most` steps. The first step that reads anything may read what it needs. Later steps may bring the
    /// reads up to `usual`, until a seed is sown; after that, any new read cuts the stride.
    fn trace_steps(
        &mut self,
        layout: &'r Layout,
        mut point: Point,
        image: &Image,
        most: usize,
        usual: usize,
    ) -> Progress<'r> {
        let mut state = self.spare_states.pop().unwrap_or_else(|| State::bare(self.rules, point.mover));
        let (mut run, mut steps, mut has_sown) = (TurnRun::aimed(point.aim.horizon(), point.has_landed), 0, false);
        image.unpack(layout, &mut state);
        (state.mover, state.stage, state.cursor) = (point.mover, point.stage, point.cursor);
        let mut trace = if point.is_at_rest() {
            Trace::at_rest(layout, image)
        } else {
            image.unpack_cursor(&mut state.cursor);
            Trace::new(layout, image)
        };
        let closed_run = point.closed_run;
        trace.knows_closed = closed_run > Some(0);
        let names_number = matches!(point.step, Step::Begin(Move { seeds: 1.., .. }));
        let ((), trace, tally) = self.traced(trace, |this| {
            while let Some(trace) =
                this.trace.as_mut().filter(|it| !it.is_given_up && steps < most && point.is_traced())
            {
                let reads = trace.reads.len();
                // A register is mostly 0, so a read that finds it so seldom makes a tree wider.
                let is_idle = |read: &&Read| {
                    usize::from(read.byte) >= FIRST_CELL + this.places && read.values.has(0) && read.is_exact(layout)
                };
                let idle = trace.reads.iter().filter(is_idle).take(usual).count();
                let room = if has_sown { reads } else { usual + idle };
                (trace.room_for_reads, trace.room_for_checkpoints) =
                    (if reads == 0 && !has_sown { usize::MAX } else { room }, 1);
                has_sown |= matches!(point.step, Step::Advance) && (reads > 0 || names_number);
                let step = this.trace_step(point.step, &mut state, &mut run);
                if this.tally.captures >= HIGHEST_START.into() || (point.aim == Aim::Skim && !this.has_only_relayed()) {
                    this.gives_up_trace();
                }
                (point, steps) = (Point::new(step, &state, point.aim, run.has_landed()), steps + 1);
                point.closed_run = closed_run.filter(|_| !matches!(step, Step::Position { .. }));
            }
        });
        Progress { trace, tally, state, point, steps }
    }

    /// As `play_ahead`, within a trace.
    #[inline(never)]
    pub(in crate::engine) fn trace_ahead(&mut self, state: &mut State, candidate: Move, horizon: Horizon) -> Halt {
        let (mut step, mut run) = (Step::Begin(candidate), TurnRun::aimed(Some(horizon), false));
        while self.trace.as_ref().is_some_and(|trace| !trace.is_given_up) {
            self.trace.iter_mut().for_each(|trace| trace.has_landed = run.has_landed());
            match step {
                Step::Halt(halt) => {
                    // A look reads only what was captured on its way.
                    self.trace.iter_mut().for_each(|trace| trace.written.add(CAPTURED));
                    return halt;
                }
                _ => step = self.trace_step(step, state, &mut run),
            }
        }
        Halt::Endless
    }

    /// Does some work under a trace, with a tally of its own and at no cost.
    pub(super) fn traced<T>(
        &mut self,
        trace: Trace<'r>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Box<Trace<'r>>, Tally) {
        let tally = std::mem::replace(&mut self.tally, Tally::new(self.rules.origins.len()));
        let (fuel, candidate) = (std::mem::replace(&mut self.fuel, limits::WORK), self.candidate);
        self.trace = Some(Box::new(trace));
        let result = work(self);
        (self.fuel, self.candidate) = (fuel, candidate);
        let Some(trace) = self.trace.take() else { unreachable!("no trace begins within another") };
        (result, trace, std::mem::replace(&mut self.tally, tally))
    }

    fn has_only_relayed(&self) -> bool {
        let relays = self.rules.on(Event::Continuation).iter().filter(|it| matches!(it.effects[..], [Effect::Sow(..)]));
        let is_relay = |origin| relays.clone().any(|rule| rule.origin.index() == origin);
        self.tally.firings.iter().enumerate().all(|(origin, &times)| times == 0 || is_relay(origin))
    }

    /// Takes the smallest step after which the interpreter could go on.
    fn trace_step(&mut self, step: Step, state: &mut State, run: &mut TurnRun) -> Step {
        match step {
            Step::Begin(chosen) if self.trace_start(chosen, state) => self.begin(state, chosen, &mut Silent),
            Step::Lap => {
                self.trace.iter_mut().filter(|_| !run.ends_with_lap()).for_each(|trace| trace.written.add(LIFTED));
                self.start_lap(state, run, &mut Silent)
            }
            Step::Advance if state.cursor.hand == 0 => Step::Landed,
            Step::Advance if self.trace_hand(state) => {
                self.drop_with_rules(state, run, &mut Silent).unwrap_or(Step::Advance)
            }
            Step::Landed if run.horizon == Some(Horizon::Landing) => Step::Halt(Halt::Reached),
            Step::Landed => {
                run.land();
                Step::Rules(Event::LastSeed, 0)
            }
            Step::Rules(event, _) if run.ends_before(event) => Step::Halt(Halt::Reached),
            Step::Rules(event, from) if event.in_move() || event == Event::TurnEnd => {
                match self.next_rule(event, from, state) {
                    Some(due) => self.act(event, due, state, &mut Silent).unwrap_or(Step::Rules(event, due.index + 1)),
                    None => self.after(event, state),
                }
            }
            Step::Offer(event, rule) if self.is_own_choice(event, rule) => {
                self.offer_choice(event, rule, state, run, &mut Silent)
            }
            Step::NextMove if run.horizon.is_some() => Step::Halt(Halt::Reached),
            Step::NextMove if state.cursor.again => self.next_move(state, &mut Silent),
            Step::NextMove => Step::Rules(Event::TurnEnd, 0),
            _ => {
                self.gives_up_trace();
                step
            }
        }
    }

    fn is_own_choice(&self, event: Event, rule: u32) -> bool {
        self.rules.on(event)[rule as usize].choice.as_ref().is_some_and(|choice| choice.chooser == Who::Mover)
    }

    /// Notes what a move reads in order to lift its seeds, and says whether that can be traced.
    fn trace_start(&mut self, chosen: Move, state: &State) -> bool {
        let Some(action) = self.rules.actions.get(usize::from(chosen.action)) else { return true };
        let is_known = |first: &Places| {
            matches!(first, Places::Origin | Places::Here | Places::Fixed(_) | Places::Store(Who::Mover))
        };
        let (source, most) = match action.lift {
            Lift::Nothing => (Place::NONE, 0),
            // A move names no more seeds than there are.
            Lift::AnyNumber if chosen.seeds > 0 && action.effects.is_empty() => (Place::NONE, 0),
            Lift::AtMost(Number::Literal(most)) => (chosen.place, most),
            Lift::All | Lift::AnyNumber | Lift::Keep { seeds: 0.., .. } => (chosen.place, i32::MAX),
            Lift::Enter(Number::Literal(most)) => (self.rules.board.store(state.mover), most),
            _ => return false,
        };
        // Effects may change the count before the seeds are lifted.
        let most = if action.effects.is_empty() { most } else { i32::MAX };
        source.some().into_iter().for_each(|place| self.read_seeds_up_to(most, place, state));
        action.first.as_ref().is_none_or(is_known)
    }

    /// Moves the hand to where its next seed drops, unless it would go right round first.
    fn trace_hand(&mut self, state: &mut State) -> bool {
        let steps = self.course(state);
        for _ in 0..steps.len() {
            let cursor = &mut state.cursor;
            let moves = !std::mem::take(&mut cursor.poised);
            if moves {
                cursor.here = steps[cursor.here.index()];
            }
            let Cursor { here, lap_origin, .. } = *cursor;
            let may_skip = self.rules.skip_origin && moves;
            if let Some(trace) = self.trace.as_mut().filter(|_| may_skip) {
                trace.test(LAP_ORIGIN, Place::encode(lap_origin.some()), |it| Place::decode(it) == Some(here));
            }
            if !(may_skip && here == lap_origin || self.is_closed(here, state)) {
                return true;
            }
        }
        false
    }
}
