//! Remembers the answers to questions about the next move: whether it passes a guard, and where it lands.
//!
//! Each question has a tree in the graph, whose leaves are answers.

use super::filters::Filter;
use super::graph::{Edge, Row};
use super::image::Image;
use super::layout::Layout;
use super::program::{places_in, unfold};
use super::roots::LANDING_ROW;
use super::trace::Trace;
use crate::engine::{Interpreter, Move, Place, State};

/// Beyond every answer. The question must be worked out each time.
pub(super) const UNTRACEABLE: usize = 1 << 20;

impl<'r> Interpreter<'r> {
    /// Those of some places from which a move passes a guard. `None` if the graph cannot serve.
    /// The position's image is kept in `packed` for the next guard.
    #[inline(never)]
    pub(super) fn passing_by_graph(
        &mut self,
        filter: &Filter,
        mut mask: u64,
        state: &State,
        packed: &mut Option<Image>,
    ) -> Option<u64> {
        let layout = self.layout_at_rest(state)?;
        if packed.is_none() && !packed.insert(Image::BLANK).pack(layout, state, 1) {
            *packed = None;
        }
        let image = packed.as_ref()?;
        let row = self.row_of_answers(layout, filter);
        for place in places_in(unfold(mask, filter.from)) {
            self.fuel -= 2;
            let fails = |this: &mut Self| usize::from(!this.check(&filter.test, state, place));
            let fails = self.answer(layout, row + place.index(), image, fails).unwrap_or_else(|| fails(self));
            mask ^= (fails as u64) << (place.0 % 64);
        }
        Some(mask)
    }

    /// Where a guard's roots begin. There is one for each place, whose answer is 1 if the move fails.
    #[inline(always)]
    pub(super) fn row_of_answers(&mut self, layout: &Layout, filter: &Filter) -> usize {
        let (key, places) = (Row::Guard(std::ptr::from_ref(filter).addr(), self.listing), self.places);
        self.graph.get(layout).row(key, || places)
    }

    /// Where a move's first lap would end.
    #[inline(never)]
    pub(in crate::engine) fn landing_by_graph(&mut self, candidate: Move, state: &State) -> Option<Place> {
        let (mut image, has_root) = (Image::BLANK, candidate.seeds == 0 && self.trace.is_none());
        let Some(layout) = has_root.then(|| self.pack_at_rest(&mut image, state)).flatten() else {
            return self.imagine_landing(state);
        };
        let root = LANDING_ROW * self.plan.move_kinds + self.plan.move_kind(candidate, state.mover);
        self.fuel -= 2;
        let landing = |this: &mut Self| Place::encode(this.imagine_landing(state)) as usize;
        Place::decode(self.answer(layout, root, &image, landing).unwrap_or_else(|| landing(self)) as i32)
    }

    #[inline(always)]
    pub(super) fn pack_at_rest(&self, image: &mut Image, state: &State) -> Option<&'r Layout> {
        let layout = self.layout_at_rest(state)?;
        image.pack(layout, state, 1).then_some(layout)
    }

    /// `None` if it must be worked out each time.
    #[inline(always)]
    pub(super) fn answer(
        &mut self,
        layout: &'r Layout,
        root: usize,
        image: &Image,
        ask: impl Fn(&mut Self) -> usize,
    ) -> Option<usize> {
        let leaf = self.graph.get(layout).leaf(root, image);
        let answer = if leaf.is_untraced() { self.trace_answer(layout, root, image, &ask) } else { leaf.stopped_at() };
        (answer != UNTRACEABLE).then_some(answer)
    }

    #[cold]
    fn trace_answer(
        &mut self,
        layout: &'r Layout,
        root: usize,
        image: &Image,
        ask: &dyn Fn(&mut Self) -> usize,
    ) -> usize {
        if self.graph.get(layout).is_full() {
            return UNTRACEABLE;
        }
        let (answer, trace) = self.traced(Trace::at_rest(layout, image), ask);
        let answer = if trace.is_given_up { UNTRACEABLE } else { answer };
        self.graph.get(layout).add(root, image, &trace.reads, Edge::stop(answer));
        answer
    }
}
