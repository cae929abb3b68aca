//! The interpreter's entry points and its working memory.

use super::captures_left::Arrival;
use super::foresight::Foresight;
use super::kinds::Sorts;
use super::machine::{Cache, Lease, NewRounds, Plan, QuickListing, Trace};
use super::tally::Tally;
use super::turn::{Step, TurnRun};
use super::{
    Condition, Event, Granularity, History, Move, Observer, OriginId, Place, Refusal, Rules, Seat, Stage, State,
};
use crate::limits;

/// Plays one ruleset. It holds no position, so one serves any number of them. It keeps its
/// buffers from call to call.
pub struct Interpreter<'r> {
    pub rules: &'r Rules,
    /// The work that one call may do before its move is undecided. At first it is `limits::WORK`.
    pub work_limit: i64,
    /// The same for laps. At first it is `limits::LAPS`.
    pub lap_limit: u64,
    pub tally: Tally,
    /// Whether `stuck` is to get the first position in which a player has no move, before any rule acts on that.
    pub notes_stuck: bool,
    pub stuck: Option<State>,
    pub(super) plan: &'r Plan,
    pub(super) graph: Lease<'r>,
    pub(super) new_rounds: NewRounds,
    /// It is there while the machine adds to its graph.
    pub(super) trace: Option<Box<Trace<'r>>>,
    /// By mover. They are the plan's, kept at hand because every move needs one.
    pub(super) quick_listings: [Option<&'r QuickListing>; 8],
    /// The places on the board.
    pub(super) places: usize,
    pub(super) legal: Vec<Move>,
    /// Lists of places under evaluation, innermost last.
    pub(super) stack: Vec<Place>,
    pub(super) spare_states: Vec<State>,
    pub(super) spare_lists: Vec<Vec<Move>>,
    /// Work left for this call. Below zero, every list is empty and the move is undecided.
    pub(super) fuel: i64,
    /// The move whose guards are being read.
    pub(super) candidate: Option<Move>,
    /// Moves are being listed on behalf of a condition.
    pub(super) listing: bool,
    pub(super) repetitions: i32,
    /// A phrase has read the round's number or the repetitions since this was last cleared.
    pub(super) has_read_history: bool,
    /// The seeds that the effect in hand may move.
    pub(super) movable: Sorts,
    /// The moves and laps that proofs of no more captures have tried, since they were last counted.
    pub(super) proof_steps: u64,
    /// Within a path's own phrases, `next` follows the track.
    pub(super) is_reading_path: bool,
    /// The latest position reached, if the rules may ask whether more captures can be made from it.
    pub(super) arrival: Option<Box<Arrival<'r>>>,
    /// This interpreter is searching for a capture, and stops at the end of the round.
    pub(super) is_proving: bool,
    /// The keys of the positions that it has come to, while it proves for a random game.
    pub(super) trail: Option<Vec<u128>>,
    /// If this call plays a move of a random game: what is known of the moves after it.
    pub(super) foresight: Option<Foresight>,
}

/// The seat and the hole that an expression is read from.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub me: Seat,
    pub it: Place,
}

impl Scope {
    pub fn of(state: &State) -> Self {
        Self { me: state.mover, it: state.cursor.here }
    }

    pub fn at(self, it: Place) -> Self {
        Self { it, ..self }
    }

    pub fn from(self, me: Seat) -> Self {
        Self { me, ..self }
    }
}

/// Another with the same limits, as for another thread.
impl Clone for Interpreter<'_> {
    fn clone(&self) -> Self {
        Self { work_limit: self.work_limit, lap_limit: self.lap_limit, ..Self::with_plan(self.rules, self.plan) }
    }
}

impl<'r> Interpreter<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self::with_plan(rules, Cache::of(rules))
    }

    pub(super) fn with_plan(rules: &'r Rules, plan: &'r Plan) -> Self {
        Self {
            rules,
            work_limit: limits::WORK,
            lap_limit: limits::LAPS.into(),
            tally: Tally::new(rules.origins.len()),
            notes_stuck: false,
            stuck: None,
            plan,
            graph: Lease::new(plan),
            new_rounds: NewRounds::default(),
            trace: None,
            quick_listings: [None; 8],
            places: rules.board.places(),
            legal: Vec::new(),
            stack: Vec::new(),
            spare_states: Vec::new(),
            spare_lists: Vec::new(),
            fuel: limits::WORK,
            candidate: None,
            listing: false,
            repetitions: 0,
            has_read_history: false,
            movable: Sorts::ALL,
            proof_steps: 0,
            is_reading_path: false,
            arrival: None,
            is_proving: false,
            trail: None,
            foresight: None,
        }
    }

    /// The position at which the first player acts.
    pub fn start(&mut self, history: &mut History, observer: &mut impl Observer) -> State {
        let mut state = State::bare(self.rules, self.rules.first_player);
        self.refuel();
        self.run(&mut state, Step::Rules(Event::GameStart, 0), &mut TurnRun::in_play(history), observer);
        state
    }

    /// Makes a [`State::bare`] position playable, or finds that the game is over there.
    pub fn resume(&mut self, state: &mut State, history: &mut History, observer: &mut impl Observer) {
        self.refuel();
        self.run(state, Step::Position { new_turn: true }, &mut TurnRun::in_play(history), observer);
    }

    /// Takes up a position that was saved from play. No rule runs.
    pub fn restore(&mut self, state: &State, history: &mut History) {
        if !matches!(state.stage, Stage::Choice { .. }) && state.race(self.rules).is_none() {
            history.enter(self.rules, state, &state.cells[..]);
        }
        self.list(state);
    }

    /// As [`Interpreter::play`], telling an observer what happens.
    pub fn play_unchecked<O: Observer>(
        &mut self,
        state: &mut State,
        chosen: Move,
        history: &mut History,
        observer: &mut O,
    ) {
        if O::GRANULARITY == Granularity::Nothing {
            return self.play(state, chosen, history);
        }
        self.refuel();
        self.run(state, Step::Begin(chosen), &mut TurnRun::in_play(history), observer);
    }

    /// The legal moves in the position that the latest call reached or listed.
    #[inline]
    pub fn legal(&self) -> &[Move] {
        &self.legal
    }

    /// The legal moves in any position that play has reached.
    pub fn list(&mut self, state: &State) -> &[Move] {
        self.list_by(state, Self::generate)
    }

    /// As [`Interpreter::list`], also reporting each move that was considered and why it failed.
    pub fn list_with_refusals(&mut self, state: &State, refuse: &mut impl FnMut(Move, Refusal)) -> &[Move] {
        self.list_by(state, |this, state, moves| this.generate_one_by_one(state, moves, refuse))
    }

    /// Fills `refusing` with the guards that refuse any move in a position, in order of origin.
    /// It gives none if a look ahead comes to a limit, since every guard after that would seem to fail.
    pub fn find_refusing(&mut self, state: &State, refusing: &mut Vec<OriginId>) {
        self.refuel();
        refusing.clear();
        if !self.find_refusing_by_masks(state, refusing) {
            refusing.clear();
            self.list_with_refusals(state, &mut |_, refusal| {
                if let Refusal::Guard(origin) | Refusal::Outdone(origin) = refusal
                    && !refusing.contains(&origin)
                {
                    refusing.push(origin);
                }
            });
        }
        if self.fuel < 0 {
            refusing.clear();
        }
        refusing.sort_unstable();
        refusing.dedup();
    }

    fn list_by(&mut self, state: &State, generate: impl FnOnce(&mut Self, &mut State, &mut Vec<Move>)) -> &[Move] {
        self.refuel();
        let mut copy = self.copy(state);
        let mut legal = std::mem::take(&mut self.legal);
        generate(self, &mut copy, &mut legal);
        self.legal = legal;
        self.spare_states.push(copy);
        &self.legal
    }

    /// A seat's score as it stands.
    #[inline]
    pub fn score(&mut self, state: &State, seat: Seat) -> i32 {
        self.refuel();
        self.score_of(state, seat)
    }

    /// Whether a condition holds for the player who acts next.
    pub fn holds(&mut self, state: &State, condition: &Condition) -> bool {
        self.refuel();
        self.test(condition, state, Scope::of(state).from(state.player()))
    }

    /// Lets other interpreters of the same rules have what this one has learned, until it plays again.
    pub fn rest(&mut self) {
        self.graph.end();
    }

    /// The work that the latest call did, in the units of `work_limit`.
    pub fn work_done(&self) -> i64 {
        self.work_limit - self.fuel
    }

    /// The moves and laps that were tried out of sight, to prove that no more captures can be made, since the last call.
    pub fn take_proof_steps(&mut self) -> u64 {
        std::mem::take(&mut self.proof_steps)
    }

    #[inline(always)]
    pub(super) fn refuel(&mut self) {
        self.fuel = self.work_limit;
        self.repetitions = 0;
    }

    /// Uses up work, and says whether any is left.
    #[inline(always)]
    pub(super) fn spend(&mut self, work: i64) -> bool {
        self.fuel -= work;
        self.fuel >= 0
    }

    /// A copy to be handed back to `spare_states`.
    pub(super) fn copy(&mut self, state: &State) -> State {
        self.fuel -= state.cells.len() as i64 / 16;
        match self.spare_states.pop() {
            Some(mut spare) => {
                spare.clone_from(state);
                spare
            }
            None => state.clone(),
        }
    }
}
