//! Traces a stride: the steps of a turn from one point of the graph to the next.

use smallvec::SmallVec;

use super::byte_set::ByteSet;
use super::graph::{Aim, Change, Point};
use super::image::{CAPTURED, FIRST_CELL, HIGHEST_START, Image, LAP_ORIGIN, LIFTED, NO_CHECKPOINT};
use super::layout::Layout;
use super::trace::{Read, Trace};
use crate::engine::lanes::Values;
use crate::engine::tally::Tally;
use crate::engine::turn::{Halt, Step, TurnRun};
use crate::engine::{
    Cursor, Effect, Event, Horizon, Interpreter, Lift, Move, Number, Place, Places, Silent, State, Who,
};
use crate::limits;

/// A stride that has read this many bytes ends before a step that reads another.
const USUAL_READS: usize = 3;

pub(super) struct Stride<'r> {
    /// For its reads, and for [`Trace::is_cut`]. The rest of it may take in a step that was given up.
    pub trace: Box<Trace<'r>>,
    pub written: ByteSet,
    pub change: Change,
    pub end: Point,
}

/// What some traced steps have done. A step in which the trace is given up adds nothing to it.
struct Progress {
    state: State,
    point: Point,
    has_steps: bool,
    written: ByteSet,
    /// The laps, the seeds captured and the checkpoints.
    counts: [u8; 3],
    firings: SmallVec<[u32; 4]>,
}

impl<'r> Interpreter<'r> {
    /// The stride from a point. It has no steps if the interpreter must take the first.
    pub(super) fn stride(&mut self, layout: &'r Layout, point: Point, image: &Image) -> Stride<'r> {
        let (Progress { state, point: end, written, counts, firings, .. }, trace) =
            self.trace_steps(layout, point, image, USUAL_READS);
        let stamp = if counts[2] > 0 { trace.checkpoints[0].wrapping_sub(image.stamp(layout)) } else { NO_CHECKPOINT };
        let mut after = Image::BLANK;
        after.pack(layout, &state, 1);
        self.spare_states.push(state);
        let change = Change { blocks: after.since(image, written, counts, stamp, layout), firings };
        Stride { trace, written, change, end }
    }

    /// The byte that the stride from a point reads first, and the last entry of its table. That is 0 if it reads none.
    /// `None` if the interpreter must take its first step.
    pub(super) fn first_read(&mut self, layout: &'r Layout, point: Point, image: &Image) -> Option<(u8, u8)> {
        let (Progress { state, has_steps, .. }, trace) = self.trace_steps(layout, point, image, 1);
        self.spare_states.push(state);
        let first = trace.reads.first().map(|read| (read.byte, layout.lasts[usize::from(read.byte)]));
        (first.is_some() || has_steps).then(|| first.unwrap_or_default())
    }

    /// The first step that reads anything may read what it needs. Later steps may bring the reads up to `usual`, until
    /// a seed is sown; after that, any new read cuts the stride.
    fn trace_steps(
        &mut self,
        layout: &'r Layout,
        point: Point,
        image: &Image,
        usual: usize,
    ) -> (Progress, Box<Trace<'r>>) {
        let mut state = self.spare_states.pop().unwrap_or_else(|| State::bare(self.rules, point.mover));
        let (mut run, mut has_sown) = (TurnRun::aimed(point.aim.horizon(), point.has_landed), false);
        image.unpack(layout, &mut state);
        (state.mover, state.stage, state.cursor) = (point.mover, point.stage, point.cursor);
        let mut trace = if point.is_at_rest() {
            Trace::at_rest(layout, image)
        } else {
            image.unpack_cursor(&mut state.cursor);
            Trace::new(layout, image)
        };
        trace.knows_closed = point.closed_run > Some(0);
        let (names_number, written) = (matches!(point.step, Step::Begin(Move { seeds: 1.., .. })), trace.written);
        self.traced(trace, |this| {
            let (counts, firings) = Default::default();
            let mut done = Progress { state: this.copy(&state), point, has_steps: false, written, counts, firings };
            while let Some(trace) = this.trace.as_mut().filter(|_| done.point.is_traced()) {
                let reads = trace.reads.len();
                // A register is mostly 0, so a read that finds it so seldom makes a tree wider.
                let is_idle = |read: &&Read| {
                    usize::from(read.byte) >= FIRST_CELL + this.places && read.values.has(0) && read.is_exact()
                };
                let room =
                    if has_sown { reads } else { usual + trace.reads.iter().filter(is_idle).take(usual).count() };
                (trace.room_for_reads, trace.room_for_checkpoints) =
                    (if reads == 0 && !has_sown { usize::MAX } else { room }, 1);
                has_sown |= matches!(done.point.step, Step::Advance) && (reads > 0 || names_number);
                let step = this.trace_step(done.point.step, &mut state, &mut run);
                if this.tally.captures >= HIGHEST_START.into() || (point.aim == Aim::Skim && !this.has_only_relayed()) {
                    this.gives_up_trace();
                }
                let Some(trace) = this.trace.as_mut().filter(|trace| !trace.is_given_up) else { break };
                let closed_run = point.closed_run.filter(|_| !matches!(step, Step::Position { .. }));
                done.point = Point { closed_run, ..Point::new(step, &state, point.aim, run.has_landed()) };
                done.counts = [this.tally.laps, this.tally.captures, trace.checkpoints.len() as u64].map(|it| it as u8);
                (done.has_steps, done.written) = (true, trace.written);
                done.firings.extend_from_slice(&trace.firings[done.firings.len()..]);
                done.state.clone_from(&state);
            }
            this.spare_states.push(state);
            done
        })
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

    /// Does some work under a trace, with counts of its own and at no cost.
    pub(super) fn traced<T>(&mut self, trace: Trace<'r>, work: impl FnOnce(&mut Self) -> T) -> (T, Box<Trace<'r>>) {
        let tally = std::mem::replace(&mut self.tally, Tally::new(0));
        let (fuel, candidate) = (std::mem::replace(&mut self.fuel, limits::WORK), self.candidate);
        self.trace = Some(Box::new(trace));
        let result = work(self);
        (self.fuel, self.candidate, self.tally) = (fuel, candidate, tally);
        let Some(trace) = self.trace.take() else { unreachable!("no trace begins within another") };
        (result, trace)
    }

    fn has_only_relayed(&self) -> bool {
        let relays = self.rules.on(Event::Continuation).iter().filter(|it| matches!(it.effects[..], [Effect::Sow(..)]));
        let is_relay = |&origin: &u32| relays.clone().any(|rule| rule.origin.0 == origin);
        self.trace.iter().flat_map(|trace| &trace.firings).all(is_relay)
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
            Step::Advance if self.sows_blindly() => self.sow_along(state, run, &mut Silent).unwrap_or_else(|| {
                self.gives_up_trace();
                step
            }),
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

    /// Whether the rest of a lap's seeds can be dropped with no look at any byte.
    fn sows_blindly(&self) -> bool {
        let knows_holes = |trace: &Trace| {
            (self.plan.skipped.is_empty() || trace.knows_closed)
                && (!self.rules.skip_origin || trace.written.has(LAP_ORIGIN))
        };
        [Event::BeforeDrop, Event::Drop].iter().all(|&event| self.rules.on(event).is_empty())
            && self.rules.handful.is_none()
            && self.trace.as_deref().is_some_and(knows_holes)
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
                trace.test(LAP_ORIGIN, Place::encode(lap_origin.some()), &Values::exactly(Place::encode(Some(here))));
            }
            if !(may_skip && here == lap_origin || self.is_closed(here, state)) {
                return true;
            }
        }
        false
    }
}
