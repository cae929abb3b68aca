//! The one fixed course of a turn, from a chosen move to the next point at which a player must act.

use super::cycle::{Watch, stamp};
use super::effects::Flow;
use super::interpreter::Scope;
use super::lanes::Cells;
use super::machine::{Aim, Listed, Operation};
use super::{
    Cursor, Event, Granularity, Happening, History, Horizon, Interpreter, Lifetime, Lift, Move, Observer, OriginId,
    Outcome, Stage, State, Verdict,
};
use crate::limits;

/// A point in the course of a turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Begin(Move),
    /// Runs an event's rules from this index on.
    Rules(Event, u32),
    /// Offers the choice of the rule at this index.
    Offer(Event, u32),
    /// Sets off with the seeds in hand.
    Lap,
    /// Moves the hand to the next place.
    Advance,
    Drop,
    Landed,
    /// Hands the move on, or back to the same player.
    NextMove,
    Position {
        new_turn: bool,
    },
    /// Lists the moves, and otherwise tries the rules for a stuck player from this index on.
    List(u32),
    /// The mover's turn in a race is over.
    StopRacing,
    Score,
    NewRound,
    Finish(Outcome),
    Halt(Halt),
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Halt {
    /// At a player's decision, the end of the game, or the horizon.
    Reached,
    /// Before anything is read of the next position.
    Paused {
        new_turn: bool,
    },
    Endless,
    Undecided,
}

/// What the interpreter keeps while it steps through a turn, whether in real play or to look ahead.
pub(super) struct TurnRun<'h> {
    history: Option<&'h mut History>,
    pub horizon: Option<Horizon>,
    pub watch: Watch,
    /// It stops as soon as it comes to the next position.
    pub pauses: bool,
    /// A lap has come to its last seed.
    landed: bool,
}

impl<'h> TurnRun<'h> {
    pub fn in_play(history: &'h mut History) -> Self {
        Self { history: Some(history), ..Self::aimed(None, false) }
    }

    /// A run with no history, which may stop at a horizon.
    pub fn aimed(horizon: Option<Horizon>, landed: bool) -> Self {
        let mut watch = Watch::default();
        watch.stops_at_once = horizon == Some(Horizon::Move);
        Self { history: None, horizon, watch, pauses: false, landed }
    }

    /// A run with no history, whose move is undecided if it takes more laps than this.
    pub fn within_laps(laps: u32) -> Self {
        let mut watch = Watch::default();
        watch.laps = (limits::LAPS - laps).into();
        Self { watch, ..Self::aimed(None, false) }
    }

    pub fn laps_left(&self) -> u32 {
        u64::from(limits::LAPS).saturating_sub(self.watch.laps) as u32
    }

    #[inline(always)]
    pub fn ends_with_lap(&self) -> bool {
        self.landed && self.horizon == Some(Horizon::Lap)
    }

    /// Notes that a lap has come to its last seed, and says whether the run ends with the rules on that.
    #[inline(always)]
    pub fn land(&mut self) -> bool {
        self.landed = true;
        self.ends_with_lap()
    }

    pub fn has_landed(&self) -> bool {
        self.landed
    }

    /// Whether an event lies beyond the horizon.
    #[inline(always)]
    pub fn ends_before(&self, event: Event) -> bool {
        self.horizon.is_some() && (!event.in_move() || (event > Event::LastSeed && self.ends_with_lap()))
    }
}

/// The checkpoints at which play could loop. A choice's is `CHOICE_SITES` plus its rule's origin.
pub(super) const LAP_SITE: u32 = 0;
pub(super) const SKIP_SITE: u32 = 1;
pub(super) const BEFORE_DROP_SITE: u32 = 2;
pub(super) const DROP_SITE: u32 = 3;
pub(super) const ROUND_SITE: u32 = 4;
pub(super) const CHOICE_SITES: u32 = 5;

/// A rule that applies.
#[derive(Clone, Copy)]
pub(super) struct Due<'r> {
    /// Its place among the rules of its event.
    pub index: u32,
    /// Its effects, if the machine has them.
    pub operations: Option<&'r [Operation]>,
}

impl<'r> Interpreter<'r> {
    /// Carries out a move up to the point where the turn's own course takes over.
    #[inline(always)]
    pub(super) fn begin(&mut self, state: &mut State, chosen: Move, observer: &mut impl Observer) -> Step {
        if chosen.action == Move::PASS.action {
            observer.see(Happening::Passed, state);
            state.stage = Stage::Move;
            return Step::Rules(Event::TurnEnd, 0);
        }
        let (rules, index) = (self.rules, usize::from(chosen.action));
        let (action, scope) = (&rules.actions[index], self.consider(chosen, state));
        self.count_firing(action.origin);
        observer.see(Happening::Rule(action.origin), state);
        if let Stage::Choice { event, rule, .. } = std::mem::replace(&mut state.stage, Stage::Move) {
            return match self.carry_out(index, state, scope, observer) {
                Flow::Go if event == Event::Stuck => Step::List(rule + 1),
                Flow::Go => Step::Rules(event, rule + 1),
                Flow::ChooseAgain => Step::Offer(event, rule),
                flow => self.divert(flow, event, action.origin, state),
            };
        }
        self.note_seat(rules.builtin.last_mover, Some(state.mover), state);
        match self.carry_out(index, state, scope, observer) {
            Flow::Go => {}
            flow => return self.divert(flow, Event::Lift, action.origin, state),
        }
        let seeds = self.lifted(action, chosen.place, chosen.seeds, state, scope);
        if seeds <= 0 {
            return self.divert(Flow::EndMove, Event::Lift, action.origin, state);
        }
        let first = action.first.as_ref().and_then(|first| self.first(first, state, scope));
        let enters = matches!(action.lift, Lift::Enter(_));
        state.lift(rules, if enters { rules.board.store(state.mover) } else { chosen.place }, seeds, observer);
        state.cursor.here = first.unwrap_or(state.cursor.here);
        state.cursor.poised = enters || first.is_some();
        Step::Lap
    }

    /// Takes steps until one halts. They stand in their usual order, so that most moves pass through once.
    pub(super) fn run<O: Observer>(
        &mut self,
        state: &mut State,
        mut step: Step,
        run: &mut TurnRun,
        observer: &mut O,
    ) -> Halt {
        loop {
            self.fuel -= 1;
            if self.is_spent(run) {
                self.finish(state, Outcome { verdict: Verdict::Undecided, cause: OriginId::UNDECIDED }, run);
                return Halt::Undecided;
            }
            match step {
                Step::Halt(halt) => return halt,
                Step::Finish(outcome) => {
                    self.finish(state, outcome, run);
                    return Halt::Reached;
                }
                Step::Begin(chosen) => {
                    if run.horizon.is_none() {
                        self.start_race(state);
                    }
                    step = self.begin(state, chosen, observer);
                }
                Step::Rules(event @ (Event::BetweenRounds | Event::RoundStart), 0)
                    if O::GRANULARITY == Granularity::Nothing =>
                {
                    step = self.run_round_rules(event, state, run)
                }
                Step::Rules(event, from) => step = self.run_rules(event, from, state, run, observer),
                Step::Drop if self.drop_seed(state, run, observer) => step = Step::Rules(Event::Drop, 0),
                Step::Drop => step = Step::Landed,
                _ => {}
            }
            if let Step::Offer(event, rule) = step {
                step = self.offer_choice(event, rule, state, run, observer);
            }
            if matches!(step, Step::Lap) && O::GRANULARITY == Granularity::Nothing {
                step = self.walk_on(step, run.horizon.map_or(Aim::Play, Aim::Look), state, run);
            } else if matches!(step, Step::Lap) && observer.skips_plain_laps(state) {
                step = self.walk_on(step, Aim::Skim, state, run);
            }
            if let Step::Lap = step {
                step = self.start_lap(state, run, observer);
            }
            if let Step::Advance = step {
                step = self.advance(state, run, observer);
            }
            if let Step::Landed = step {
                step = self.land(state, run, observer);
            }
            if self.is_spent(run) {
                continue;
            }
            if run.horizon.is_some() {
                if let Step::NextMove | Step::Position { .. } | Step::List(_) | Step::Score | Step::NewRound = step {
                    return Halt::Reached;
                }
                continue;
            }
            if let Step::NextMove = step {
                step = self.next_move(state, observer);
            }
            if let Step::Position { new_turn } = step {
                step = if run.pauses {
                    Step::Halt(Halt::Paused { new_turn })
                } else {
                    self.arrive(new_turn, state, run, observer)
                };
            }
            match step {
                Step::Halt(halt) if self.fuel >= 0 => return halt,
                Step::List(from) => match self.list_or_unstick(from, state, observer) {
                    Step::Halt(halt) if self.fuel >= 0 => return halt,
                    next => step = next,
                },
                Step::Score => step = self.score_round(state, observer),
                Step::NewRound => step = self.new_round(state, run),
                Step::StopRacing => step = self.stop_racing(state, observer),
                _ => {}
            }
        }
    }

    /// Runs the rules that come before a move. In a race there is no position to test, as seeds are in the air.
    #[inline(always)]
    pub(super) fn arrive(
        &mut self,
        new_turn: bool,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Step {
        let listed = if self.is_racing(state) {
            Listed::NotYet
        } else {
            self.arrive_and_list(new_turn, state, &state.cells[..], run.history.as_deref_mut())
        };
        self.after_listing(listed, new_turn, state, observer)
    }

    /// Notes a position, and lists its moves if no rule can come first. `cells` are the position's own, in either form.
    #[inline(always)]
    pub(super) fn arrive_and_list(
        &mut self,
        new_turn: bool,
        state: &State,
        cells: &(impl Cells + ?Sized),
        history: Option<&mut History>,
    ) -> Listed {
        self.repetitions = history.map_or(0, |history| history.enter(self.rules, state, cells));
        if self.rules.reads_captures_left {
            self.note_arrival(state, new_turn);
        }
        self.list_quickly(state, cells)
    }

    #[inline(always)]
    pub(super) fn after_listing(
        &mut self,
        listed: Listed,
        new_turn: bool,
        state: &mut State,
        observer: &mut impl Observer,
    ) -> Step {
        match listed {
            Listed::Some => return Step::Halt(Halt::Reached),
            Listed::None if self.fuel >= 0 => return self.unstick(0, state, observer),
            _ => {}
        }
        if !self.is_racing(state)
            && let Some(step) = self.try_rules(Event::Position, 0, state, observer)
        {
            return step;
        }
        new_turn.then(|| self.try_rules(Event::TurnStart, 0, state, observer)).flatten().unwrap_or(Step::List(0))
    }

    #[inline(always)]
    pub(super) fn is_spent(&self, run: &TurnRun) -> bool {
        self.fuel < 0 || run.watch.laps > self.lap_limit
    }

    /// Runs an event's rules from this index on, and then those of each event that comes straight after.
    #[inline(never)]
    pub(super) fn run_rules(
        &mut self,
        mut event: Event,
        mut from: u32,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Step {
        loop {
            if run.ends_before(event) {
                return Step::Halt(Halt::Reached);
            }
            if let Some(step) = self.try_rules(event, from, state, observer) {
                return step;
            }
            match self.after(event, state) {
                Step::Rules(next, first) => (event, from) = (next, first),
                step => return step,
            }
        }
    }

    /// The events from a lap's last seed to the end of the move, which most moves pass straight through.
    #[inline(always)]
    pub(super) fn land(&mut self, state: &mut State, run: &mut TurnRun, observer: &mut impl Observer) -> Step {
        if self.fuel <= 0 && state.cursor.hand > 0 {
            return Step::Advance;
        }
        if run.horizon == Some(Horizon::Landing) {
            return Step::Halt(Halt::Reached);
        }
        if self.plan.sows_with_care
            && run.horizon.is_none()
            && let Some(step) = self.wait_to_land(state)
        {
            return step;
        }
        let stops = run.land();
        if let Some(step) = self.try_rules(Event::LastSeed, 0, state, observer) {
            return step;
        }
        if stops {
            return Step::Halt(Halt::Reached);
        }
        if let Some(step) = self.try_rules(Event::Continuation, 0, state, observer) {
            return step;
        }
        state.empty_hand(self.rules);
        self.try_rules(Event::MoveEnd, 0, state, observer).unwrap_or_else(|| self.after(Event::MoveEnd, state))
    }

    #[inline(always)]
    pub(super) fn next_move(&mut self, state: &mut State, observer: &mut impl Observer) -> Step {
        if state.cursor.again {
            self.forget(Lifetime::Move, state);
            state.cursor = Cursor { next: state.cursor.next, ..Cursor::at_rest(self.rules) };
            return Step::Position { new_turn: false };
        }
        self.try_rules(Event::TurnEnd, 0, state, observer).unwrap_or_else(|| self.after(Event::TurnEnd, state))
    }

    /// Runs an event's rules from this index on, until one stops it.
    #[inline(always)]
    pub(super) fn try_rules(
        &mut self,
        event: Event,
        from: u32,
        state: &mut State,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        if self.rules.on(event).is_empty() { None } else { self.try_each_rule(event, from, state, observer) }
    }

    #[inline(never)]
    fn try_each_rule(
        &mut self,
        event: Event,
        mut from: u32,
        state: &mut State,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        loop {
            let due = self.next_rule(event, from, state)?;
            from = due.index + 1;
            if let step @ Some(_) = self.act(event, due, state, observer) {
                return step;
            }
        }
    }

    /// The first rule of an event that applies, from this index on.
    #[inline(always)]
    pub(super) fn next_rule(&mut self, event: Event, from: u32, state: &State) -> Option<Due<'r>> {
        let rules = self.rules.on(event).get(from as usize..).filter(|rules| !rules.is_empty())?;
        if self.is_specialised(state) {
            return self.next_specialised_rule(event, from, state);
        }
        self.fuel -= rules.len() as i64;
        let skipped = rules.iter().position(|rule| self.test(&rule.condition, state, Scope::of(state)))?;
        Some(Due { index: from + skipped as u32, operations: None })
    }

    /// Carries out a rule. `None` if its event goes on after it.
    #[inline(always)]
    pub(super) fn act<O: Observer>(
        &mut self,
        event: Event,
        due: Due,
        state: &mut State,
        observer: &mut O,
    ) -> Option<Step> {
        let (rule, scope) = (&self.rules.on(event)[due.index as usize], Scope::of(state));
        self.count_firing(rule.origin);
        observer.see(Happening::Rule(rule.origin), state);
        let flow = match due.operations.filter(|_| O::GRANULARITY < Granularity::Effects) {
            Some(operations) => self.operate(operations, state, scope.it),
            None => self.perform(&rule.effects, state, scope, observer),
        };
        match flow {
            Flow::Go => rule.choice.is_some().then_some(Step::Offer(event, due.index)),
            Flow::Sow => Some(Step::Lap),
            flow => Some(self.divert(flow, event, rule.origin, state)),
        }
    }

    /// Carries out the effects of a move or an option.
    #[inline(always)]
    fn carry_out<O: Observer>(&mut self, action: usize, state: &mut State, scope: Scope, observer: &mut O) -> Flow {
        match &self.rules.actions[action].effects[..] {
            [] => Flow::Go,
            _ if O::GRANULARITY < Granularity::Effects && self.is_specialised(state) && scope.me == state.mover => {
                self.operate(self.specialised_effects(action, state), state, scope.it)
            }
            effects => self.perform(effects, state, scope, observer),
        }
    }

    /// What follows an event that no rule has stopped.
    #[inline(always)]
    pub(super) fn after(&mut self, event: Event, state: &mut State) -> Step {
        let rules = self.rules;
        match event {
            Event::GameStart | Event::BetweenRounds => Step::NewRound,
            Event::RoundStart => {
                state.mover = state.cursor.next.unwrap_or(state.mover);
                state.note_seat(rules, rules.builtin.starter, Some(state.mover));
                state.cursor = Cursor::at_rest(rules);
                Step::Position { new_turn: true }
            }
            Event::Position | Event::TurnStart | Event::Stuck => Step::List(0),
            Event::Lift | Event::Drop if state.cursor.hand > 0 => Step::Advance,
            Event::Drop => Step::Landed,
            Event::BeforeDrop => Step::Drop,
            Event::LastSeed => Step::Rules(Event::Continuation, 0),
            Event::Lift | Event::Continuation | Event::Endless => {
                state.empty_hand(rules);
                Step::Rules(Event::MoveEnd, 0)
            }
            Event::MoveEnd => {
                state.empty_hand(rules);
                Step::NextMove
            }
            Event::TurnEnd if state.race(rules).is_some() => Step::StopRacing,
            Event::TurnEnd => {
                if let Some(register) = rules.builtin.first_turn {
                    self.write_cell(rules.register(register).cells.start + state.mover.index(), 0, state);
                }
                self.forget(Lifetime::Turn, state);
                state.mover = state.cursor.next.unwrap_or(rules.board.after(state.mover));
                state.cursor = Cursor::at_rest(rules);
                Step::Position { new_turn: true }
            }
            Event::RoundEnd => Step::Rules(Event::Leftovers, 0),
            Event::Leftovers => Step::Score,
        }
    }

    /// What follows an effect that has stopped an event.
    fn divert(&mut self, flow: Flow, event: Event, cause: OriginId, state: &mut State) -> Step {
        let rules = self.rules;
        match flow {
            Flow::Sow => return Step::Lap,
            Flow::Skip if state.cursor.hand > 0 => return Step::Advance,
            _ => state.empty_hand(rules),
        }
        match flow {
            Flow::Finish(verdict) => Step::Finish(Outcome { verdict, cause }),
            Flow::Pass if state.race(rules).is_some() => Step::Rules(Event::TurnEnd, 0),
            Flow::Pass if self.anyone_else_can_move(state) => {
                state.stage = Stage::Pass;
                self.legal.clear();
                self.legal.push(Move::PASS);
                Step::Halt(Halt::Reached)
            }
            Flow::EndRound if event == Event::RoundEnd => Step::Rules(Event::Leftovers, 0),
            Flow::Pass | Flow::EndRound if self.is_proving => Step::Finish(Outcome { verdict: Verdict::Draw, cause }),
            Flow::Pass | Flow::EndRound => {
                state.end_race(rules);
                state.cursor.cause = cause;
                if event < Event::RoundEnd { Step::Rules(Event::RoundEnd, 0) } else { Step::Score }
            }
            _ if event == Event::MoveEnd || rules.on(Event::MoveEnd).is_empty() => Step::NextMove,
            _ => Step::Rules(Event::MoveEnd, 0),
        }
    }

    /// Checks for a cycle, and says what to do about one.
    #[inline(always)]
    pub(super) fn watch(
        &mut self,
        site: u32,
        in_move: bool,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        if let Some(trace) = &mut self.trace {
            trace.pass_checkpoint(stamp(self.rules, state));
            return None;
        }
        self.tally.checkpoints += self.tally.weight;
        let period = run.watch.check(self.rules, site, state)?;
        state.empty_hand(self.rules);
        self.tally.endless += self.tally.weight;
        observer.see(Happening::Endless { laps: period.laps, drops: period.drops }, state);
        Some(match run.horizon {
            Some(_) => Step::Halt(Halt::Endless),
            None if in_move => Step::Rules(Event::Endless, 0),
            None => Step::Finish(Outcome { verdict: Verdict::NoResult, cause: OriginId::SPINNING }),
        })
    }

    /// Resets every register that lasts no longer than this.
    #[inline(always)]
    pub(super) fn forget(&mut self, lifetime: Lifetime, state: &mut State) {
        for cells in &self.plan.transient[lifetime as usize] {
            if cells.len() == 1 || self.trace.is_some() {
                cells.clone().for_each(|cell| self.write_cell(cell, self.rules.start[cell], state));
            } else {
                state.cells[cells.clone()].copy_from_slice(&self.rules.start[cells.clone()]);
            }
            self.fuel -= cells.len() as i64 / 16;
        }
    }
}
