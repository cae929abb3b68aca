//! Remembers which guard each move fails, for an action that masks cannot list. Mostly, its guards read the number lifted.

use super::answers::UNTRACEABLE;
use super::graph::Row;
use super::image::{BYTES, Image};
use super::layout::Layout;
use super::specialiser::Specialiser;
use crate::engine::moves::guards_on;
use crate::engine::{Action, Guard, Interpreter, Lift, Move, OriginId, Place, Refusal, Seat, State};

/// The answer for a move that fails no guard. Any other is one more than a guard's origin.
pub(super) const PASSES: usize = 0;

/// Where the roots of an action's answers are.
#[derive(Clone, Copy)]
pub(super) struct AnswerRow {
    first: usize,
    /// The roots for each place and direction.
    numbers: usize,
}

impl AnswerRow {
    #[inline(always)]
    pub fn root(self, Move { place, direction, seeds, .. }: Move) -> usize {
        self.first + (2 * usize::from(place.0.wrapping_add(1)) + direction as usize) * self.numbers + usize::from(seeds)
    }
}

impl<'r> Interpreter<'r> {
    pub(super) fn answer_row(&mut self, layout: &Layout, action: u16, mover: Seat) -> AnswerRow {
        let numbers = if self.rules.actions[usize::from(action)].lift == Lift::AnyNumber { BYTES } else { 1 };
        let (key, roots) = (Row::Action(action, mover, self.listing), 2 * self.plan.sources * numbers);
        AnswerRow { first: self.graph.get(layout).row(key, || roots), numbers }
    }

    /// Whether [`Interpreter::keep_passing`] can serve for an action.
    pub(in crate::engine) fn recalls_guards(&self, action: &Action, state: &State) -> bool {
        self.layout_at_rest(state).is_some() && !matches!(action.lift, Lift::Naming(_))
    }

    /// Drops the moves from `start` on that fail a guard. They are all of one action.
    pub(in crate::engine) fn keep_passing(
        &mut self,
        restrictions: &[Guard],
        start: usize,
        state: &mut State,
        moves: &mut Vec<Move>,
        refuse: &mut impl FnMut(Move, Refusal),
    ) {
        let (Some(&Move { action, .. }), mut image) = (moves.get(start), Image::BLANK) else { return };
        let row =
            self.pack_at_rest(&mut image, state).map(|layout| (layout, self.answer_row(layout, action, state.mover)));
        self.fuel -= 2 * (moves.len() - start) as i64;
        // Specialised guards need the cursor at rest, and the interpreter's move it.
        let cursor = std::mem::replace(&mut state.cursor, self.plan.at_rest);
        let (mut at, mut end, listed) = (start, start, &mut moves[..]);
        let mut settle = |at: &mut usize, listed: &mut [Move], answer: usize| {
            if answer != PASSES {
                refuse(listed[*at], Refusal::Guard(OriginId(answer as u32 - 1)));
            }
            (listed[end], end, *at) = (listed[*at], end + usize::from(answer == PASSES), *at + 1);
        };
        loop {
            if let Some((layout, row)) = row {
                let graph = self.graph.get(layout);
                while let Some(&candidate) = listed.get(at)
                    && let answer @ ..UNTRACEABLE = graph.leaf(row.root(candidate), &image).answer()
                {
                    settle(&mut at, listed, answer);
                }
            }
            let Some(&candidate) = listed.get(at) else { break };
            let traced = row.and_then(|(layout, row)| {
                self.trace_guards(candidate, restrictions, (layout, row.root(candidate), &image), state)
            });
            let answer = traced.unwrap_or_else(|| as_answer(self.failed_guard(candidate, restrictions, state)));
            state.cursor = self.plan.at_rest;
            settle(&mut at, listed, answer);
        }
        state.cursor = cursor;
        moves.truncate(end);
    }

    /// Adds a move's answer under its root. `None` if it must be worked out each time.
    #[cold]
    fn trace_guards(
        &mut self,
        candidate: Move,
        restrictions: &[Guard],
        (layout, root, image): (&'r Layout, usize, &Image),
        state: &State,
    ) -> Option<usize> {
        let (rules, way) = (self.rules, self.site_at_rest(state.mover).0);
        self.answer(layout, root, image, |this| {
            let known = Specialiser::new(rules, way, Place::NONE).considering(candidate, true);
            let fails = |guard: &&Guard| match known.guard(guard) {
                Some(test) if !test.looks_far(rules) => !this.check(&test, state, candidate.place),
                _ => this.gives_up_trace(),
            };
            as_answer(guards_on(candidate, rules, restrictions).find(fails).map(|guard| guard.origin))
        })
    }
}

fn as_answer(failed: Option<OriginId>) -> usize {
    failed.map_or(PASSES, |origin| origin.index() + 1)
}
