//! A quick look at where a move leads, for a search that tries many moves and follows few.

use super::image::Image;
use crate::engine::key::Key;
use crate::engine::lanes::Bytes;
use crate::engine::{Interpreter, Move, Rules, Seat, State};

/// A position between moves, of a game that has no more than 16 cells and does not look back at earlier positions.
#[derive(Clone, Copy)]
pub struct Glimpse {
    /// The blocks of its image.
    blocks: [Bytes; 2],
    round: u32,
    pub mover: Seat,
}

impl Glimpse {
    #[inline(always)]
    fn of(image: &Image, round: u32, mover: Seat) -> Self {
        let blocks = image.bytes().as_chunks().0;
        Self { blocks: [blocks[0], blocks[1]], round, mover }
    }

    /// The seeds in each place, and then the registers.
    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        &self.blocks[1]
    }

    /// As [`State::key_without_stores`].
    #[inline(always)]
    pub fn key_without_stores(&self, rules: &Rules) -> u128 {
        let cells = Key::default().with_bytes_but(self.blocks[1], rules.board.holes()..rules.board.places());
        cells.with_turn(self.round, self.mover).done()
    }
}

impl Interpreter<'_> {
    #[inline(always)]
    pub fn glimpse(&self, state: &State) -> Option<Glimpse> {
        let (rules, mut image) = (self.rules, Image::BLANK);
        let layout = self.layout_at_rest(state).filter(|layout| layout.blocks == 2)?;
        let is_plain = !rules.reads_repetitions && !rules.reads_captures_left;
        (is_plain && image.pack_blocks(layout, 2, state, self.first_leeway()))
            .then(|| Glimpse::of(&image, state.round, state.mover))
    }

    /// The position after a legal move, and how many moves it has. `None` if the move must be played to find out.
    #[inline(always)]
    pub fn glimpse_after(&mut self, before: &Glimpse, chosen: Move) -> Option<(Glimpse, usize)> {
        let (plan, mut image) = (self.plan, Image::starting_with(before.blocks.as_flattened()));
        let layout = plan.layout.as_ref().filter(|_| chosen.seeds == 0)?;
        let root =
            Some(self.graph.get(layout).edges[plan.move_kind(chosen, before.mover)]).filter(|it| it.goes_on())?;
        let (true, mover) = self.follow_edges(layout, 2, root, &mut image, None).arrival() else { return None };
        let listing = self.quick_listings[mover.index() % 8]?;
        let moves = listing.count_moves(listing.usual_places(&image, self.places)?).filter(|&moves| moves > 0)?;
        image.rest(self.first_leeway());
        Some((Glimpse::of(&image, before.round, mover), moves))
    }
}
