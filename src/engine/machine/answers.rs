//! Remembers the answers to questions about the next move: whether it passes a guard, and where it lands.
//!
//! Each question has a tree in the graph, whose leaves are answers.

use super::filters::Filter;
use super::graph::{Edge, Row};
use super::image::{Image, Layout};
use super::program::{places_in, unfold};
use super::roots::LANDING_ROW;
use super::specialiser::Specialiser;
use super::trace::Trace;
use crate::engine::moves::guards_on;
use crate::engine::{Action, Guard, Interpreter, Lift, Move, OriginId, Place, Refusal, State};

/// Beyond every answer. The question must be worked out each time.
pub(super) const UNTRACEABLE: usize = 1 << 20;

impl<'r> Interpreter<'r> {
    /// Whether [`Interpreter::keep_passing`] can serve for an action.
    pub(in crate::engine) fn recalls_guards(&self, action: &Action, state: &State) -> bool {
        self.layout_at_rest(state).is_some() && !matches!(action.lift, Lift::Naming(_))
    }

    /// Drops the moves from `start` on that fail a guard. They are of one action, whose moves masks cannot list.
    pub(in crate::engine) fn keep_passing(
        &mut self,
        restrictions: &[Guard],
        start: usize,
        state: &mut State,
        moves: &mut Vec<Move>,
        refuse: &mut impl FnMut(Move, Refusal),
    ) {
        let (Some(&Move { action, .. }), mut image) = (moves.get(start), Image::BLANK) else { return };
        let (rules, mover, sources) = (self.rules, state.mover, self.plan.sources);
        let numbers = if rules.actions[usize::from(action)].lift == Lift::AnyNumber { 256 } else { 1 };
        let key = Row::Action(action, mover, self.listing);
        let kept =
            self.pack_at_rest(&mut image, state).map(|it| (it, self.graph.get(it).row(key, || 2 * sources * numbers)));
        let root = |row: usize, Move { place, direction, seeds, .. }: Move| {
            row + (2 * usize::from(place.0.wrapping_add(1)) + direction as usize) * numbers + usize::from(seeds)
        };
        self.fuel -= 2 * (moves.len() - start) as i64;
        let (mut at, mut end, listed) = (start, start, &mut moves[..]);
        while at < listed.len() {
            let mut keep = |at: &mut usize, listed: &mut [Move], failed: usize| {
                failed
                    .checked_sub(1)
                    .into_iter()
                    .for_each(|it| refuse(listed[*at], Refusal::Guard(OriginId(it as u32))));
                (listed[end], end, *at) = (listed[*at], end + usize::from(failed == 0), *at + 1);
            };
            if let Some((layout, row)) = kept {
                let graph = self.graph.get(layout);
                while let Some(leaf) = listed.get(at).map(|&candidate| graph.leaf(root(row, candidate), &image))
                    && let failed @ ..UNTRACEABLE = leaf.answer()
                {
                    keep(&mut at, listed, failed);
                }
            }
            if let Some(&candidate) = listed.get(at) {
                let kept = kept.map(|(layout, row)| (layout, root(row, candidate)));
                keep(&mut at, listed, self.find_failed(candidate, restrictions, kept, &image, state));
            }
        }
        moves.truncate(end);
    }

    /// One more than the origin of the guard that a move fails, or 0. `kept` has the root of the answers for that move.
    #[cold]
    fn find_failed(
        &mut self,
        candidate: Move,
        restrictions: &[Guard],
        kept: Option<(&'r Layout, usize)>,
        image: &Image,
        state: &mut State,
    ) -> usize {
        let (rules, way) = (self.rules, self.site_at_rest(state.mover).0);
        let trace = |this: &mut Self| {
            let known = Specialiser::new(rules, way, Place::NONE).considering(candidate, true);
            let fails = |guard: &&Guard| match known.guard(guard) {
                Some(test) if !test.looks_far(rules) => !this.check(&test, state, candidate.place),
                _ => this.gives_up_trace(),
            };
            guards_on(candidate, rules, restrictions).find(fails).map_or(0, |guard| guard.origin.index() + 1)
        };
        let answer = kept.and_then(|(layout, root)| self.answer(layout, root, image, trace));
        answer.unwrap_or_else(|| self.failed_guard(candidate, restrictions, state).map_or(0, |it| it.index() + 1))
    }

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
    fn pack_at_rest(&self, image: &mut Image, state: &State) -> Option<&'r Layout> {
        let layout = self.layout_at_rest(state)?;
        image.pack(layout, state, 1).then_some(layout)
    }

    /// `None` if it must be worked out each time.
    #[inline(always)]
    fn answer(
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
        let (answer, trace, _) = self.traced(Trace::at_rest(layout, image), ask);
        let answer = if trace.is_given_up { UNTRACEABLE } else { answer };
        self.graph.get(layout).add(layout, root, image, trace.reads, Edge::stop(answer));
        answer
    }
}
