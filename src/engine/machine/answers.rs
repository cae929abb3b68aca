//! Remembers the answers to questions about the next move: whether it passes a guard, and where it lands.
//!
//! Each question has a tree in the graph, whose leaves are answers.

use super::filters::Filter;
use super::graph::Edge;
use super::image::{Image, Layout};
use super::program::{Mask, places_in};
use super::roots::LANDING_ROW;
use super::trace::Trace;
use crate::engine::turn::Step;
use crate::engine::{Interpreter, Move, Place, Stage, State};

/// Beyond every answer. The question must be worked out each time.
const UNTRACEABLE: usize = 1 << 20;

impl<'r> Interpreter<'r> {
    /// Those of some places from which a move passes a guard. `None` if the graph cannot serve.
    #[inline(never)]
    pub(super) fn passing_by_graph(&mut self, filter: &Filter, mut mask: Mask, state: &State) -> Option<Mask> {
        let layout = self.layout_at_rest(state)?;
        // A filter stays where it is for as long as its plan does, so its address serves as its name.
        let key = std::ptr::from_ref(filter).addr() + usize::from(self.listing);
        let row = self.graph.get(layout).row(key, self.places);
        for place in places_in(mask) {
            let fails = |this: &mut Self| usize::from(!this.check(&filter.test, state, place));
            mask ^= (self.answer(layout, row + place.index(), state, fails) as Mask) << place.0;
        }
        Some(mask)
    }

    /// Where a move's first lap would end.
    #[inline(always)]
    pub(in crate::engine) fn landing_by_graph(&mut self, candidate: Move, state: &State) -> Option<Place> {
        let Some(layout) = self.layout_at_rest(state).filter(|_| candidate.seeds == 0 && self.trace.is_none()) else {
            return self.imagine_landing(state);
        };
        let root = LANDING_ROW * self.plan.move_kinds + self.plan.move_kind(candidate, state.mover);
        Place::decode(
            self.answer(layout, root, state, |this| Place::encode(this.imagine_landing(state)) as usize) as i32
        )
    }

    #[inline(always)]
    fn layout_at_rest(&self, state: &State) -> Option<&'r Layout> {
        self.layout(Step::Begin(Move::PASS), state).filter(|_| matches!(state.stage, Stage::Move))
    }

    #[inline(always)]
    fn answer(&mut self, layout: &'r Layout, root: usize, state: &State, ask: impl Fn(&mut Self) -> usize) -> usize {
        self.fuel -= 2;
        let answer = match self.graph.get(layout).leaf(root, |byte| layout.byte_of(state, byte)) {
            Some(leaf) if leaf.is_untraced() => self.trace_answer(layout, root, state, &ask),
            leaf => leaf.map_or(UNTRACEABLE, Edge::stopped_at),
        };
        if answer == UNTRACEABLE { ask(self) } else { answer }
    }

    #[cold]
    fn trace_answer(
        &mut self,
        layout: &'r Layout,
        root: usize,
        state: &State,
        ask: &dyn Fn(&mut Self) -> usize,
    ) -> usize {
        let mut image = Image::BLANK;
        if self.graph.get(layout).is_full() || !image.pack(layout, state, 1) {
            return UNTRACEABLE;
        }
        let (answer, trace, _) = self.traced(Trace::at_rest(layout, &image), ask);
        let answer = if trace.is_given_up { UNTRACEABLE } else { answer };
        self.graph.get(layout).add(layout, root, &image, trace.reads, Edge::stop(answer));
        answer
    }
}
