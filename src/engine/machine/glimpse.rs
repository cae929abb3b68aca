//! Plays moves on bytes alone, for a search that passes through very many positions of a small game.

use super::image::{IN_HOLES, Image};
use crate::engine::key::Key;
use crate::engine::lanes::{Bytes, unpack};
use crate::engine::{Interpreter, Move, Rules, Seat, Stage, State};

/// A position between moves, of a game that has no more than 16 cells, closes no holes and does not look back at earlier positions.
/// No rule comes before its moves, and there are some.
#[derive(Clone, Copy)]
pub struct Glimpse {
    /// The seeds in each place, and then the registers.
    pub cells: Bytes,
    in_holes: u8,
    round: u32,
    pub mover: Seat,
    /// How many moves it has, and the places that they begin from.
    pub moves: u8,
    places: u16,
}

/// Room to play a glimpse's moves in.
pub struct Lens(Image);

impl Default for Lens {
    fn default() -> Self {
        Self(Image::BLANK)
    }
}

impl Glimpse {
    /// As [`State::key_without_stores`].
    #[inline(always)]
    pub fn key_without_stores(&self, rules: &Rules) -> u128 {
        let cells = Key::default().with_bytes_but(self.cells, rules.board.holes()..rules.board.places());
        cells.with_turn(self.round, self.mover).done()
    }
}

impl<'r> Interpreter<'r> {
    pub fn glimpse(&mut self, state: &State, Lens(image): &mut Lens) -> Option<Glimpse> {
        let layout = self.layout_at_rest(state).filter(|layout| layout.blocks == 2 && layout.raised.is_empty())?;
        let is_plain =
            !self.rules.reads_repetitions && !self.rules.reads_captures_left && self.rules.skipped.is_empty();
        // A glimpse has no room for the byte that says which lasting marks there are.
        (is_plain && layout.lasting.is_empty() && image.pack(layout, state, self.first_leeway())).then_some(())?;
        self.glimpse_of(image, state.round, state.mover)
    }

    #[inline(always)]
    fn glimpse_of(&mut self, image: &Image, round: u32, mover: Seat) -> Option<Glimpse> {
        let (places, moves) = self.quick_listing(mover)?.count_moves(image, self.places)?;
        let (cells, in_holes) = (image.bytes().as_chunks().0[1], image.bytes()[IN_HOLES]);
        Some(Glimpse { cells, in_holes, round, mover, moves: moves as u8, places: places as u16 })
    }

    /// Adds its moves to a list.
    #[inline(always)]
    pub fn list_glimpsed(&mut self, position: &Glimpse, moves: &mut Vec<Move>) {
        self.quick_listing(position.mover).inspect(|listing| listing.list(position.places.into(), moves));
    }

    /// The position after a legal move. `None` if the move must be played on the whole position.
    #[inline(always)]
    pub fn glimpse_after(&mut self, before: &Glimpse, chosen: Move, Lens(image): &mut Lens) -> Option<Glimpse> {
        let (plan, layout) = (self.plan, self.plan.layout.as_ref()?);
        let root =
            Some(self.graph.get(layout).edges[plan.move_kind(chosen, before.mover)]).filter(|it| it.goes_on())?;
        image.rest_with(Some(before.cells), before.in_holes, self.first_leeway());
        let (true, mover) = self.follow_edges(layout, 2, root, image, None).arrival() else { return None };
        self.glimpse_of(image, before.round, mover)
    }

    /// Makes some position of the same game into the one that is glimpsed.
    pub fn fill_in(&self, position: &Glimpse, state: &mut State) {
        state.cells.copy_from_slice(&unpack(&position.cells));
        (state.round, state.mover, state.stage, state.cursor) =
            (position.round, position.mover, Stage::Move, self.plan.at_rest);
    }
}
