//! What each byte of an image stands for, under one ruleset.

use super::column::Column;
use super::image::{BYTES, CLOSED, CLOSED_RUN, FIRST_CELL, HIGHEST_START, IN_HOLES, LIFTED, MARKS};
use super::program::Amount;
use crate::engine::cycle::STAMPED;
use crate::engine::lanes::{LANES, Weights};
use crate::engine::{
    BuiltinNumber, Effect, Event, Expression, Number, RegisterId, RegisterKind, Rules, Slot, State, Value,
};

/// The most holes whose runs a byte can number, and the most for which it can also number a run in each of two rows.
const SMALL_BOARD: usize = 21;
const SMALLER_BOARD: usize = 16;
/// The most lasting marks that an image keeps a bit for.
const MOST_LASTING: usize = 4;

/// How one ruleset's positions lie in an image.
pub(super) struct Layout {
    pub blocks: usize,
    pub holes: usize,
    /// For each byte, the value that stands for all greater ones in a test. No table has entries beyond it.
    pub lasts: [u8; BYTES],
    /// The cells of counters that can hold a direction, which may be -1. Their bytes are one higher.
    pub raised: Vec<usize>,
    /// The marks that take a hole off the track.
    closing: Vec<Column>,
    /// Some marks that nothing sets within a move.
    pub lasting: Vec<Column>,
    /// It has a use for `CLOSED_RUN`.
    pub numbers_runs: bool,
    /// For each block that has places, which cells are holes, and which are places.
    pub seeds: Vec<[Weights; 2]>,
    pub reads_captured: bool,
    /// The bits of a checkpoint's stamp that are for seeds on the board.
    pub stamped: u64,
}

impl Layout {
    /// `None` if the positions are too large.
    pub fn new(rules: &Rules) -> Option<Self> {
        let (board, blocks) = (&rules.board, 1 + rules.start.len().div_ceil(LANES));
        if blocks * LANES > BYTES || rules.total_seeds() > 255 || (board.holes() > 64 && !rules.skipped.is_empty()) {
            return None;
        }
        let (mut lasts, total) = ([HIGHEST_START; BYTES], rules.total_seeds().min(254) as u8 + 1);
        lasts[CLOSED..FIRST_CELL].fill(u8::MAX);
        let numbers_runs = !rules.skipped.is_empty() && board.holes() <= SMALL_BOARD;
        let lasting = lasting_marks(rules);
        if !lasting.is_empty() {
            lasts[MARKS] = 1 << lasting.len();
        }
        lasts[..LIFTED].fill(board.places() as u8 + 1);
        lasts[IN_HOLES] = total;
        let cells = &mut lasts[FIRST_CELL..];
        cells[..board.holes()].fill(total.min(HIGHEST_START));
        cells[board.holes()..board.places()].fill(total);
        for register in &rules.registers {
            cells[register.cells.clone()].fill(match register.kind {
                RegisterKind::Mark => (1 << board.seats).min(255),
                RegisterKind::Counter => HIGHEST_START.into(),
                RegisterKind::Flag => 2,
                RegisterKind::Pointer => board.places() + 1,
                RegisterKind::Role => board.seats + 1,
            } as u8);
        }
        let is_captured = |it: Expression| matches!(it, Expression::Number(Number::Builtin(BuiltinNumber::Captured)));
        let below = |end: usize, first| std::array::from_fn(|lane| i16::from(first + lane < end));
        let seeds = |first| [board.holes(), board.places()].map(|end| below(end, first));
        Some(Self {
            blocks,
            holes: board.holes(),
            lasts,
            stamped: !(u64::MAX >> (8 * board.places().min(STAMPED))),
            numbers_runs,
            lasting,
            raised: direction_cells(rules),
            closing: rules.skipped.iter().map(|&mark| Column::new(rules, rules.register(mark).cells.clone())).collect(),
            seeds: (0..board.places()).step_by(LANES).map(seeds).collect(),
            reads_captured: super::expressions(rules).any(|expression| expression.contains(&is_captured)),
        })
    }

    /// Whether an amount is the one that `IN_HOLES` keeps ready.
    #[inline(always)]
    pub fn is_all_holes(&self, amount: &Amount) -> bool {
        matches!(amount, Amount::Sum(cells) if *cells == (0..self.holes))
    }

    /// How much higher than a cell its byte is.
    #[inline(always)]
    pub fn raising(&self, cell: usize) -> i32 {
        self.raised.contains(&cell).into()
    }

    /// The half of the first block that begins at `CLOSED`.
    #[inline(always)]
    pub fn summary(&self, state: &State) -> u64 {
        let closed = self.closing.iter().fold(0, |closed, marks| closed | marks.positive(state) as u64);
        let run = if self.numbers_runs { self.number_of_pattern(closed) } else { 0 };
        let marks = self.lasting.iter().rfold(0, |bits, marks| 2 * bits + u64::from(marks.positive(state) != 0));
        closed | marks << (8 * (MARKS - CLOSED)) | u64::from(run) << (8 * (CLOSED_RUN - CLOSED))
    }

    /// Holes that lie together have a number. So do those that lie together in one half of the board,
    /// if the other half has the same or their mirror image.
    #[inline(always)]
    fn number_of_pattern(&self, closed: u64) -> u8 {
        let (run, half) = (number_of_run(closed), self.holes / 2);
        if run > 0 || self.holes > SMALLER_BOARD {
            return run;
        }
        let (first, second) = (closed & !(!0 << half), closed >> half);
        let likeness = [first, first.reverse_bits() >> (64 - half)].iter().position(|&matched| matched == second);
        match (likeness, number_of_run(first)) {
            (None, _) | (_, 0) => 0,
            (Some(likeness), run) => last_run(self.holes) + likeness as u8 * last_run(half) + run,
        }
    }
}

/// The first few marks that nothing sets within a move. It gives none if closed holes need the byte `MARKS`.
fn lasting_marks(rules: &Rules) -> Vec<Column> {
    let most = if rules.skipped.is_empty() || rules.board.holes() <= 8 * (MARKS - CLOSED) { MOST_LASTING } else { 0 };
    let in_move = Event::ALL.into_iter().filter(|event| event.in_move()).flat_map(|event| rules.on(event));
    let effects = in_move.flat_map(|rule| &rule.effects).chain(rules.actions.iter().flat_map(|action| &action.effects));
    let is_set = |id: RegisterId| {
        let sets = |it: Expression| matches!(it, Expression::Effect(Effect::Mark(other, ..)) if *other == id);
        effects.clone().any(|effect| Expression::Effect(effect).contains(&sets))
    };
    let marks = (0..).map(RegisterId).zip(&rules.registers).filter(|(id, register)| {
        register.kind == RegisterKind::Mark && register.builtin.is_none() && !rules.skipped.contains(id) && !is_set(*id)
    });
    marks.map(|(_, register)| Column::new(rules, register.cells.clone())).take(most).collect()
}

/// There are none if the rules look back, since a position and its image must then have one fingerprint.
fn direction_cells(rules: &Rules) -> Vec<usize> {
    let is_set_to_direction = |id: RegisterId, expression: Expression| {
        let Expression::Effect(Effect::Set(slot, Value::Number(Number::Builtin(BuiltinNumber::Direction)))) =
            expression
        else {
            return false;
        };
        matches!(slot, Slot::Game(other) | Slot::Seat(other, _) if *other == id)
    };
    let holds_direction =
        |&id: &RegisterId| super::expressions(rules).any(|it| it.contains(&|it| is_set_to_direction(id, it)));
    let registers = (0..rules.registers.len() as u16).map(RegisterId).filter(|_| !rules.reads_repetitions);
    registers.filter(holds_direction).flat_map(|id| rules.register(id).cells.clone()).collect()
}

#[inline(always)]
fn number_of_run(holes: u64) -> u8 {
    let (first, end) = (holes.trailing_zeros(), u64::BITS - holes.leading_zeros());
    match holes {
        0 => 1,
        _ if holes == (1 << end) - (1 << first) => (2 + end * (end - 1) / 2 + first) as u8,
        _ => 0,
    }
}

/// The highest number of a run among so many holes.
fn last_run(holes: usize) -> u8 {
    number_of_run(1 << (holes - 1))
}
