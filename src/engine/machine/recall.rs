//! Looks up a guard's answers for many boards at once. The walks towards them take turns, as those of moves do.

use std::hint::select_unpredictable;

use super::answers::UNTRACEABLE;
use super::filters::Filter;
use super::graph::Edge;
use super::playouts::{BOARDS, Board};
use super::program::{each, places_in, unfold};
use super::survey::{Masks, Survey, change, which};

impl Survey<'_, '_> {
    /// Keeps the places that pass a guard whose answers are remembered.
    #[inline(never)]
    pub(super) fn keep_remembered(&mut self, filter: &Filter, among: u64, masks: &mut Masks) {
        let mut untraceable = None;
        let unknown = self.recall_answers(filter, among, masks, &mut untraceable);
        for at in each(unknown) {
            masks[at] = self.ask(at, |machine, state| machine.passing_guard(filter, masks[at], state, &mut None));
        }
        if let Some(places) = &mut untraceable {
            let asked = which(self.boards, among ^ unknown, places, |_, _, mask| *mask != 0);
            each(asked).for_each(|at| masks[at] ^= places[at]);
            self.passing(&filter.mask_test, asked, places);
            each(asked).for_each(|at| masks[at] |= places[at]);
        }
    }

    /// Takes out the places that fail a guard by the answers in the graph. It gives the boards for which one is missing,
    /// and adds to `open` the places whose answers cannot be kept.
    #[inline(always)]
    fn recall_answers(&mut self, filter: &Filter, among: u64, masks: &mut Masks, open: &mut Option<Masks>) -> u64 {
        let (boards, row) = (self.boards, self.machine.row_of_answers(self.layout, filter));
        let (edges, walks) = (&self.machine.graph.get(self.layout).edges[..], &mut self.scratch.walks[..]);
        let (mut unknown, mut length, [passes, fails, untraceable]) = (0, 0, [0, 1, UNTRACEABLE].map(Edge::stop));
        let step = |board: &Board, mask: &mut u64, bit: u8, edge: Edge| {
            let next = edges[edge.slot(board.image.bytes()[edge.byte()])];
            *mask &= select_unpredictable(next == fails, !(1 << bit), !0);
            (next, (*mask & 1 << bit != 0) & (next != passes))
        };
        let asked = each(among).fold(0, |all, at| all | masks[at]);
        // It is quickest to go place by place, unless most boards lack most of the places.
        let is_sparse = asked.count_ones() > 8
            && each(among).take(4).map(|at| masks[at].count_ones()).sum::<u32>() < 2 * asked.count_ones();
        let (mut roots, mut later) = (None, 0);
        for place in places_in(unfold(asked, filter.from)) {
            let (root, bit) = (edges[row + place.index()], place.0 as u8 % 64);
            if root.goes_on() && is_sparse {
                (roots.get_or_insert([root; 64])[usize::from(bit)], later) = (root, later | 1 << bit);
            } else if root.goes_on() {
                which(boards, among, masks, |at, board, mask| {
                    let (next, goes_on) = step(board, mask, bit, root);
                    (walks[length], length) = ((at as u8, bit, next), length + usize::from(goes_on));
                    true
                });
            } else if root == fails {
                change(boards, among, masks, |_, _, mask| mask & !(1 << bit));
            } else if root == untraceable {
                each(among).for_each(|at| open.get_or_insert([0; _])[at] |= masks[at] & 1 << bit);
            } else if root != passes {
                unknown |= which(boards, among, masks, |_, _, mask| *mask & 1 << bit != 0);
            }
        }
        if let Some(roots) = &roots {
            for at in each(among) {
                for bit in each(masks[at] & later) {
                    let (next, goes_on) = step(boards[at], &mut masks[at], bit as u8, roots[bit]);
                    (walks[length], length) = ((at as u8, bit as u8, next), length + usize::from(goes_on));
                }
            }
        }
        while length > 0 {
            for walk in 0..std::mem::take(&mut length) {
                let (at, bit, edge) = walks[walk];
                if edge.goes_on() {
                    let (next, goes_on) =
                        step(boards[usize::from(at)], &mut masks[usize::from(at) % BOARDS], bit, edge);
                    (walks[length], length) = ((at, bit, next), length + usize::from(goes_on));
                } else if edge == untraceable {
                    open.get_or_insert([0; _])[usize::from(at)] |= 1 << bit;
                } else {
                    unknown |= 1 << at;
                }
            }
        }
        unknown
    }
}
