//! Plays ahead many moves of a survey's boards at once, for a guard whose answers the graph cannot keep.

use super::graph::Aim;
use super::listing::Positions;
use super::playouts::{BOARDS, Board, Stops, sow};
use super::program::{Look, Mask, bit, each, fold, places_in, unfold};
use super::survey::{Masks, Scratch, Survey};
use crate::engine::turn::{Halt, Step};
use crate::engine::{Move, Place, Stage};

/// Boards to play moves ahead on.
pub(super) struct Previews {
    boards: Box<[Board; BOARDS]>,
    scratch: Scratch,
}

impl Survey<'_, '_> {
    /// Takes out the places from which a move fails a look. Its candidate begins a move, from `It`.
    #[inline(never)]
    pub(super) fn preview(&mut self, look: &Look, from: Mask, among: u64, masks: &mut Masks) {
        let (layout, mover, leeway, state) =
            (self.layout, self.mover, self.machine.first_leeway(), &self.boards[0].state);
        let new = || Box::new(Previews { boards: Board::all(state), scratch: Scratch::new(state) });
        let (mut room, weight) =
            (self.scratch.previews.take().unwrap_or_else(new), std::mem::take(&mut self.machine.tally.weight));
        let (Previews { boards, scratch }, asked) = (&mut *room, *masks);
        let mut waiting = each(among).flat_map(|at| places_in(unfold(asked[at], from)).map(move |place| (at, place)));
        let (mut moves, mut stops) = ([(0, Place::NONE); BOARDS], Stops::default());
        // A move that can be played to the next position is not endless, so that look needs no strides of its own.
        // While a condition such as `has a move` lists moves, some guards are waived, and no stride may be traced for real play.
        let aim = if look.halt == Halt::Endless && !self.machine.listing { Aim::Play } else { Aim::Look(look.horizon) };
        loop {
            let (mut taken, mut playing) = (stops.sowing, stops.sowing);
            for (index, (at, place)) in each(!stops.sowing).zip(&mut waiting) {
                let (Board { image, edge, state, .. }, chosen) =
                    (&mut boards[index], Move { place, ..look.candidate.0 });
                image.copy_blocks(&self.boards[at].image, layout.blocks);
                image.rest(leeway);
                *edge = self.machine.move_root(layout, chosen, aim, mover, image);
                (moves[index], state.round) = ((at, place), self.boards[at].state.round);
                (taken, playing) = (taken | 1 << index, playing | u64::from(edge.goes_on()) << index);
            }
            if taken == 0 {
                break;
            }
            sow(boards, playing, &mut stops, layout, self.machine);
            let (stopped, arrived) = (taken ^ stops.sowing, stops.take_arrivals());
            let mut reached = arrived;
            for index in each(stopped ^ arrived) {
                let Board { image, edge, .. } = &mut boards[index];
                if edge.is_untraced() {
                    *edge = self.machine.follow_edges(layout, layout.blocks, edge.made(), image, None);
                }
                let point = (!edge.goes_on()).then(|| &self.machine.graph.get(layout).points[edge.stopped_at()].0);
                let has_reached = point.is_some_and(|point| match aim {
                    Aim::Play => point.is_past_sowing(),
                    _ => (point.step, point.stage) == (Step::Halt(Halt::Reached), Stage::Move),
                });
                reached |= u64::from(has_reached) << index;
            }
            let [passing, failing] = if look.halt == Halt::Reached && reached != 0 {
                let (fuel, turn) = (self.machine.fuel, (mover, Stage::Move));
                let found = Survey::of(reached, boards, turn, (self.machine, layout, scratch), |survey| {
                    let passing = survey.holds(&look.test, survey.all);
                    [passing, survey.all ^ passing]
                });
                self.machine.fuel = fuel;
                found
            } else {
                [0, reached]
            };
            for index in each(stopped ^ passing) {
                let (at, place) = moves[index];
                if failing >> index & 1 == 1 || !self.ask(at, |machine, state| machine.look(look, state, place)) {
                    masks[at] &= !fold(bit(place));
                }
            }
        }
        (self.scratch.previews, self.machine.tally.weight) = (Some(room), weight);
    }
}
