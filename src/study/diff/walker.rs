//! Plays moves and takes them back without allocating, and notes what each one did.

use super::view::View;
use crate::Game;
use crate::engine::{
    Action, Granularity, Happening, History, Interpreter, Move, Observer, OriginId, Place, Refusal, Rules, Seat,
    Silent, State, Verdict,
};
use crate::limits;
use crate::notation::moves;

/// Laps that cost as much as one plain move.
const LAPS_PER_MOVE: u64 = 4;
/// The interpreter's own units of work that count as one move more. They change between releases,
/// so this is far more than any ordinary move takes.
const EFFORT_PER_MOVE: u64 = 1_000_000;
/// What a move counts as when its laps depend on how soon the interpreter stops it.
const ENDLESS_WORK: u64 = 50;
const UNDECIDED_WORK: u64 = 1_000;
/// By this lap, the relay's own rule has been seen to act.
const LAPS_BEFORE_SKIMMING: u8 = 2;
/// Traits noted of one move, which may run to millions of laps.
const TRAITS: usize = 64;

/// Something that a move did, in enough detail to tell the cases of a rule apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Trait {
    Acted(OriginId),
    /// A condition refused a move in the position reached.
    Refused(OriginId),
    Ended(OriginId),
    Verdict(Verdict),
    Case(OriginId, Detail, i32),
    /// This one of a rule's conditions held it back; or this conditional effect was taken or not.
    Edge(OriginId, usize, Option<bool>),
}

impl Trait {
    /// The rule that it shows at work, unless it is a mere case of one.
    pub fn rule(self) -> Option<OriginId> {
        match self {
            Self::Acted(origin) | Self::Refused(origin) | Self::Ended(origin) => Some(origin),
            Self::Verdict(_) | Self::Case(..) | Self::Edge(..) => None,
        }
    }
}

/// What tells one case of a rule from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Detail {
    Mover,
    Place,
    Count,
    Course,
    Source,
    Amount,
    Transfers,
    Circuits,
    Refusal,
    Ending,
    Margin,
}

/// What one move did.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The moves, options and rules that acted, in order and each once.
    pub acted: Vec<OriginId>,
    pub cases: Vec<Trait>,
    pub endless: bool,
    pub laps: u64,
    latest: OriginId,
    transfers: i32,
    /// The length of the main track, or 0 if cases are not wanted.
    circuit: i32,
    skims: bool,
}

impl Trace {
    fn note(&mut self, detail: Detail, value: i32) {
        let case = Trait::Case(self.latest, detail, value);
        if self.circuit > 0 && self.cases.len() < TRAITS && !self.cases.contains(&case) {
            self.cases.push(case);
        }
    }
}

impl Observer for Trace {
    const GRANULARITY: Granularity = Granularity::Effects;

    fn skips_plain_laps(&self, state: &State) -> bool {
        self.skims && state.cursor.lap >= LAPS_BEFORE_SKIMMING
    }

    fn see(&mut self, happening: Happening, state: &State) {
        let index = |place: Option<Place>| Place::encode(place.and_then(Place::some));
        let cursor = &state.cursor;
        match happening {
            Happening::Rule(origin) => {
                (self.latest, self.transfers) = (origin, 0);
                if !self.acted.contains(&origin) {
                    self.acted.push(origin);
                    self.note(Detail::Mover, state.mover.0.into());
                    self.note(Detail::Place, index(Some(cursor.here)));
                    self.note(Detail::Count, state.seeds(cursor.here).min(7));
                    self.note(Detail::Course, (i32::from(cursor.lap.min(2)) + 1) * cursor.direction.sign());
                }
            }
            // A lap that just comes round to its own hole is a case of its own.
            Happening::Lap { seeds, .. } if seeds + 1 >= self.circuit => {
                self.note(Detail::Circuits, (seeds - self.circuit).min(2));
            }
            Happening::Moved { from, seeds, .. } if cursor.lap > 0 => {
                self.transfers += 1;
                self.note(Detail::Transfers, self.transfers.min(6));
                self.note(Detail::Amount, seeds.min(7));
                self.note(Detail::Source, index(from));
            }
            _ => {}
        }
    }
}

/// A position on the way, and how it was reached.
#[derive(Clone)]
pub struct Frame {
    pub state: State,
    pub legal: Vec<Move>,
    pub trace: Trace,
    /// The index of the move that led here, among those that were legal.
    pub chosen: usize,
    history: usize,
}

pub struct Walker<'r> {
    pub rules: &'r Rules,
    /// The moves played so far, with a long relay counted as several.
    pub work: u64,
    /// The same in the interpreter's own units, which count looking ahead too.
    pub effort: u64,
    /// Whether traces note the cases of each rule.
    pub notes_cases: bool,
    /// Whether they may miss the cases of a long relay's plain laps, which is much quicker.
    pub skims: bool,
    interpreter: Interpreter<'r>,
    history: History,
    /// Those beyond `depth` are kept for their buffers.
    frames: Vec<Frame>,
    depth: usize,
}

impl<'r> Walker<'r> {
    pub fn new(game: &'r Game) -> Self {
        let (rules, history) = (game.rules(), game.history.clone());
        let (state, legal) = (game.state.clone(), game.legal.clone());
        let frames = vec![Frame { state, legal, trace: Trace::default(), chosen: 0, history: history.len() }];
        Self {
            rules,
            work: 0,
            effort: 0,
            notes_cases: false,
            skims: false,
            interpreter: Interpreter::new(rules),
            history,
            frames,
            depth: 0,
        }
    }

    /// Begins again from another position of the same rules.
    pub fn set_out(&mut self, game: &Game) {
        self.history.clone_from(&game.history);
        let (state, legal) = (game.state.clone(), game.legal.clone());
        self.frames[0] = Frame { state, legal, trace: Trace::default(), chosen: 0, history: game.history.len() };
        self.depth = 0;
    }

    /// Gives a move up as undecided sooner than play would.
    pub fn limit_effort(&mut self, effort: u64) {
        self.interpreter.work_limit = effort.min(limits::WORK as u64) as i64;
    }

    pub fn now(&self) -> &Frame {
        &self.frames[self.depth]
    }

    /// The start, and each position since.
    pub fn frames(&self) -> &[Frame] {
        &self.frames[..=self.depth]
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Plays the legal move at this index.
    pub fn play(&mut self, index: usize) {
        self.step(index, true);
    }

    /// As [`Walker::play`], but quicker: the trace has only the laps, and whether the move was endless.
    pub fn play_unwatched(&mut self, index: usize) {
        self.step(index, false);
    }

    pub(super) fn step(&mut self, index: usize, is_watched: bool) {
        if self.depth + 1 == self.frames.len() {
            self.frames.push(self.now().clone());
        }
        self.depth += 1;
        let (earlier, later) = self.frames.split_at_mut(self.depth);
        let (before, after) = (&earlier[self.depth - 1], &mut later[0]);
        let trace = &mut after.trace;
        trace.acted.clear();
        trace.cases.clear();
        trace.skims = self.skims;
        trace.circuit =
            if self.notes_cases { self.rules.tracks[0].region.list(before.state.mover).len() as i32 } else { 0 };
        after.state.clone_from(&before.state);
        (self.interpreter.tally.laps, self.interpreter.tally.endless) = (0, 0);
        match is_watched {
            true => self.interpreter.play_unchecked(&mut after.state, before.legal[index], &mut self.history, trace),
            false => self.interpreter.play(&mut after.state, before.legal[index], &mut self.history),
        }
        (trace.laps, trace.endless) = (self.interpreter.tally.laps, self.interpreter.tally.endless > 0);
        let effort = self.interpreter.work_done().max(0) as u64;
        self.effort += effort;
        self.work += self.interpreter.take_proof_steps() / LAPS_PER_MOVE;
        self.work += match after.state.outcome().map(|outcome| outcome.verdict) {
            Some(Verdict::Undecided) => UNDECIDED_WORK,
            _ if trace.endless => ENDLESS_WORK + effort / EFFORT_PER_MOVE,
            _ => 1 + trace.laps / LAPS_PER_MOVE + effort / EFFORT_PER_MOVE,
        };
        after.legal.clear();
        after.legal.extend_from_slice(self.interpreter.legal());
        (after.chosen, after.history) = (index, self.history.len());
    }

    /// Takes moves back until `depth` are left.
    pub fn back_to(&mut self, depth: usize) {
        self.depth = depth;
        self.history.truncate(self.frames[depth].history);
    }

    /// Takes the latest move back, but remembers the positions that it passed through.
    pub(super) fn undo_remembering(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn history(&mut self) -> &mut History {
        &mut self.history
    }

    pub fn undo(&mut self) {
        self.back_to(self.depth - 1);
    }

    /// Whether the latest move was given up at the work limit, so that nobody knows where it leads.
    pub fn is_undecided(&self) -> bool {
        self.now().state.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Undecided)
    }

    pub fn names(&self) -> Vec<String> {
        moves::names(self.rules, &self.now().legal)
    }

    /// The index of the legal move with just this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names().iter().position(|legal| legal == name)
    }

    /// Plays on by name, as far as the moves are legal.
    pub fn follow(&mut self, names: &[String]) {
        for name in names {
            let Some(index) = self.find(name) else { return };
            self.play(index);
        }
    }

    /// Goes to where these indexes of moves lead from the start.
    pub fn go_to(&mut self, route: &[usize]) {
        let shared = self.frames()[1..].iter().zip(route).take_while(|(frame, index)| frame.chosen == **index).count();
        self.back_to(shared);
        route[shared..].iter().for_each(|&index| self.play(index));
    }

    /// The indexes of the moves so far.
    pub fn route(&self) -> Vec<usize> {
        self.frames()[1..].iter().map(|frame| frame.chosen).collect()
    }

    /// The game that the walker set out from, with the moves so far played.
    pub fn game(&self, start: &Game) -> Game {
        let mut game = start.clone();
        self.route().into_iter().for_each(|index| game.play_nth(index, &mut Silent));
        game
    }

    /// The names of the moves so far.
    pub fn path(&self) -> Vec<String> {
        let name = |pair: &[Frame]| moves::name(self.rules, &pair[0].legal, pair[0].legal[pair[1].chosen]);
        self.frames().windows(2).map(name).collect()
    }

    pub fn view(&self) -> View {
        let now = self.now();
        View::of(self.rules, &now.state, &now.legal, now.trace.endless)
    }

    /// All that marks out the latest move and the position that it reached.
    pub fn traits(&mut self) -> Vec<Trait> {
        let (rules, Frame { state, trace, .. }) = (self.rules, &self.frames[self.depth]);
        let mut traits: Vec<Trait> = trace.acted.iter().map(|&origin| Trait::Acted(origin)).collect();
        traits.extend(&trace.cases);
        if let Some(outcome) = state.outcome() {
            let scores = || rules.board.all_seats().map(|seat| Interpreter::new(rules).score(state, seat));
            let margin = scores().max().unwrap_or(0).saturating_sub(scores().min().unwrap_or(0));
            let winner = if let Verdict::Win(seat) = outcome.verdict { seat.0.into() } else { -1 };
            traits.extend([
                Trait::Ended(outcome.cause),
                Trait::Verdict(outcome.verdict),
                Trait::Case(outcome.cause, Detail::Ending, winner * 2 + i32::from(state.mover == Seat::SOUTH)),
                Trait::Case(outcome.cause, Detail::Margin, margin.min(4)),
            ]);
        } else if has_guards(rules) {
            self.interpreter.list_with_refusals(state, &mut |refused, refusal| {
                if let Refusal::Guard(origin) | Refusal::Outdone(origin) = refusal
                    && !rules.origin(origin).kind.only_times_a_move()
                {
                    let count = state.seeds(refused.place).min(4);
                    traits.extend([Trait::Refused(origin), Trait::Case(origin, Detail::Refusal, count)]);
                }
            });
        }
        traits.sort_unstable();
        traits.dedup();
        traits
    }
}

fn has_guards(rules: &Rules) -> bool {
    let guarded = |action: &Action| {
        !action.guards.is_empty() || action.headings.iter().any(|heading| !heading.guard.condition.is_true())
    };
    !rules.restrictions.is_empty() || rules.actions.iter().any(guarded)
}
