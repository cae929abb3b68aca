//! A position: flat, and cheap to copy, compare and hash.

use super::key::Key;
use super::kinds::Sorts;
use super::lanes::LANES;
use super::{Direction, Event, Happening, Observer, OriginId, Place, Register, RegisterId, Rules, Seat, TrackId};

#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    /// The seeds in each place, then the registers, then noughts to fill a block of lanes.
    pub(super) cells: Vec<i32>,
    /// Whose turn it is. See [`State::player`] for who acts next.
    pub mover: Seat,
    /// Counted from 1.
    pub round: u32,
    pub stage: Stage,
    pub cursor: Cursor,
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.cells.clone_from(&other.cells);
        (self.mover, self.round, self.stage, self.cursor) = (other.mover, other.round, other.stage, other.cursor);
    }
}

/// What a position waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    Move,
    /// The mover's one move is to pass.
    Pass,
    /// The rule at this index of the event offers a choice.
    Choice {
        event: Event,
        rule: u32,
        chooser: Seat,
    },
    Over(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Outcome {
    pub verdict: Verdict,
    /// The rule that ended play.
    pub cause: OriginId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    Win(Seat),
    Draw,
    /// A solitaire that was not won.
    Loss,
    NoResult,
    /// A move neither ended nor repeated within the work limit.
    Undecided,
}

/// The move in progress. Between moves it is [`Cursor::at_rest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cursor {
    pub here: Place,
    pub origin: Place,
    pub lap_origin: Place,
    pub track: TrackId,
    pub direction: Direction,
    /// The next seed drops in `here`, without a step.
    pub poised: bool,
    /// Counted from 1. It stops at 255, so that it cannot hide a cycle.
    pub lap: u8,
    pub hand: i32,
    /// The seeds that this lap began with.
    pub lifted: i32,
    /// The seeds that this move has captured. It stops at 65,535 for the same reason as `lap`.
    pub captured: u16,
    pub again: bool,
    /// Who plays next, if a rule has said.
    pub next: Option<Seat>,
    /// While a round is being closed: the rule that ended it.
    pub cause: OriginId,
    /// While a round is being closed: its winner, if a rule has named one.
    pub awarded: Option<Seat>,
    /// While a round is being closed: no other follows.
    pub last_round: bool,
}

impl Cursor {
    #[inline]
    pub fn at_rest(rules: &Rules) -> Self {
        Self {
            here: Place::NONE,
            origin: Place::NONE,
            lap_origin: Place::NONE,
            track: TrackId(0),
            direction: rules.direction,
            poised: false,
            lap: 0,
            hand: 0,
            lifted: 0,
            captured: 0,
            again: false,
            next: None,
            cause: OriginId::default(),
            awarded: None,
            last_round: false,
        }
    }
}

impl State {
    /// The starting seeds with `mover` to move, past any opening and with no marks.
    /// `Interpreter::resume` makes it playable.
    pub fn bare(rules: &Rules, mover: Seat) -> Self {
        let cursor = Cursor::at_rest(rules);
        let mut cells = rules.start.clone();
        cells.resize(cells.len().next_multiple_of(LANES), 0);
        let mut state = Self { cells, mover, round: 1, stage: Stage::Move, cursor };
        state.note_seat(rules, rules.builtin.last_mover, Some(rules.board.before(mover)));
        state.note_seat(rules, rules.builtin.starter, Some(rules.first_player));
        state
    }

    /// Who acts next.
    pub fn player(&self) -> Seat {
        match self.stage {
            Stage::Choice { chooser, .. } => chooser,
            _ => self.mover,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.stage {
            Stage::Over(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// Whether a move has begun, and waits for a choice.
    pub fn is_within_move(&self) -> bool {
        matches!(self.stage, Stage::Choice { event, .. } if event.in_move())
    }

    /// Whether the next move is drawn by lot.
    pub fn is_chance(&self, rules: &Rules) -> bool {
        let Stage::Choice { event, rule, .. } = self.stage else { return false };
        rules.on(event)[rule as usize].choice.as_ref().is_some_and(|choice| choice.chance)
    }

    /// `Place::NONE` holds 0.
    #[inline]
    pub fn seeds(&self, place: Place) -> i32 {
        self.cells.get(place.index()).copied().unwrap_or(0)
    }

    /// The seeds in each place: the holes, then the stores.
    #[inline]
    pub fn places(&self, rules: &Rules) -> &[i32] {
        &self.cells[..rules.board.places()]
    }

    /// For setting up a position.
    pub fn places_mut(&mut self, rules: &Rules) -> &mut [i32] {
        &mut self.cells[..rules.board.places()]
    }

    #[inline]
    pub fn holes(&self, rules: &Rules) -> &[i32] {
        &self.cells[..rules.board.holes()]
    }

    pub fn extra_holes(&self, rules: &Rules) -> &[i32] {
        &self.holes(rules)[rules.board.holes() - rules.board.extra..]
    }

    /// A register's one value, or its value for each seat or each hole.
    #[inline]
    pub fn values(&self, register: &Register) -> &[i32] {
        &self.cells[register.cells.clone()]
    }

    /// For setting up a position.
    pub fn values_mut(&mut self, register: &Register) -> &mut [i32] {
        &mut self.cells[register.cells.clone()]
    }

    /// A hash so wide that two positions do not meet by accident.
    #[inline]
    pub fn key(&self) -> u128 {
        self.key_in_round(self.round)
    }

    /// As [`State::key`], but blind to the stores. See `analysis::stores_only_count`.
    #[inline(always)]
    pub fn key_without_stores(&self, rules: &Rules) -> u128 {
        let cells = Key::default().with_cells_but(&self.cells, rules.board.holes()..rules.board.places());
        Key::of(self, self.round, cells)
    }

    /// As [`State::key`], but blind to the round unless the rules read it.
    pub fn key_for(&self, rules: &Rules) -> u128 {
        self.key_in_round(self.round_for(rules))
    }

    #[inline(always)]
    pub(super) fn key_in_round(&self, round: u32) -> u128 {
        Key::of(self, round, Key::default().with_cells(&self.cells))
    }

    /// The round, or 0 if the rules do not read it.
    pub(super) fn round_for(&self, rules: &Rules) -> u32 {
        if rules.reads_round { self.round } else { 0 }
    }

    pub fn stores(&self, rules: &Rules) -> &[i32] {
        &self.cells[rules.board.holes()..rules.board.places()]
    }

    /// The rows from A, each from South's left.
    pub fn rows(&self, rules: &Rules) -> impl DoubleEndedIterator<Item = &[i32]> + ExactSizeIterator {
        self.cells[..rules.board.rows * rules.board.columns].chunks(rules.board.columns)
    }

    /// The bits of the seats that hold a mark on a place.
    #[inline]
    pub fn holders(&self, rules: &Rules, mark: RegisterId, place: Place) -> i32 {
        rules.hole_cell(mark, place).map_or(0, |cell| self.cells[cell])
    }

    #[inline]
    pub fn bears_any(&self, rules: &Rules, marks: &[RegisterId], place: Place) -> bool {
        marks.iter().any(|&mark| self.holders(rules, mark, place) != 0)
    }

    #[inline]
    pub fn owner(&self, rules: &Rules, place: Place) -> Option<Seat> {
        match rules.builtin.owner.and_then(|owner| rules.hole_cell(owner, place)) {
            Some(cell) => Seat::decode(self.cells[cell]),
            None => *rules.owners.get(place.index())?,
        }
    }

    /// The seeds that the player who is laying out has still to place.
    pub fn to_lay_out(&self, rules: &Rules) -> i32 {
        self.get(rules, rules.builtin.to_lay_out)
    }

    /// The first value of a built-in register, or 0 if the rules do not have it.
    #[inline]
    pub(super) fn get(&self, rules: &Rules, register: Option<RegisterId>) -> i32 {
        register.map_or(0, |register| self.cells[rules.register(register).cells.start])
    }

    #[inline]
    pub(super) fn put(&mut self, rules: &Rules, register: Option<RegisterId>, value: i32) {
        if let Some(register) = register {
            self.cells[rules.register(register).cells.start] = value;
        }
    }

    /// Notes a seat in a built-in register, if the rules have it.
    #[inline]
    pub(super) fn note_seat(&mut self, rules: &Rules, register: Option<RegisterId>, seat: Option<Seat>) {
        self.put(rules, register, Seat::encode(seat));
    }

    /// Takes seeds from a place into the hand, to be sown.
    #[inline(always)]
    pub(super) fn lift(&mut self, rules: &Rules, place: Place, seeds: i32, observer: &mut impl Observer) {
        if seeds > 0 {
            if !rules.kinds.is_empty() {
                self.carry(rules, Some(place), None, seeds, Sorts::ALL);
            }
            self.cells[place.index()] -= seeds;
            self.cursor.hand += seeds;
            observer.see(Happening::Lifted { place, seeds }, self);
        }
    }

    /// Lays down any seeds still in hand where the hand is, so that none is lost.
    #[inline]
    pub(super) fn empty_hand(&mut self, rules: &Rules) {
        if self.cursor.hand > 0 {
            let place = self.cursor.here.some().unwrap_or(rules.board.store(self.mover));
            self.carry(rules, None, Some(place), self.cursor.hand, Sorts::ALL);
            self.cells[place.index()] += std::mem::take(&mut self.cursor.hand);
        }
    }
}
