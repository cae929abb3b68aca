//! Looks up a guard's answers for many boards at once. The walks towards them take turns, as those of moves do.

use super::answers::UNTRACEABLE;
use super::filters::Filter;
use super::graph::Edge;
use super::playouts::BOARDS;
use super::program::{each, places_in, unfold};
use super::survey::{Masks, Survey, which};
use crate::engine::lanes;

impl Survey<'_, '_> {
    /// Keeps the places that pass a guard whose answers are remembered.
    #[inline(never)]
    pub(super) fn keep_remembered(&mut self, filter: &Filter, among: u64, masks: &mut Masks) {
        let (mut untraceable, mut doubtful) = (None, *masks);
        let asked = self.passing(&filter.doubtful, among, &mut doubtful);
        let unknown = self.recall_answers(filter, (asked, &doubtful), masks, &mut untraceable);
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

    /// Takes out those of the places `asked` that fail a guard by the answers in the graph. It gives the boards for which
    /// one is missing, and adds to `open` the places whose answers cannot be kept.
    #[inline(always)]
    fn recall_answers(
        &mut self,
        filter: &Filter,
        (among, asked): (u64, &Masks),
        masks: &mut Masks,
        open: &mut Option<Masks>,
    ) -> u64 {
        let row = self.machine.row_of_answers(self.layout, filter);
        let (edges, mut walks, mut unknown) =
            (&self.machine.graph.get(self.layout).edges[..], [Edge::stop(0); BOARDS], 0);
        let (boards, mut group, mut bytes) = (self.boards, None, [0; BOARDS]);
        let follow = |edge: &Edge, at: usize| edges[edge.slot(boards[at].image.bytes()[edge.byte()])];
        for place in places_in(unfold(each(among).fold(0, |all, at| all | asked[at]), filter.from)) {
            let (root, bit) = (edges[row + place.index()], u32::from(place.0) % 64);
            if root == Edge::stop(0) {
                continue;
            } else if group.replace(bit / 8) != Some(bit / 8) {
                bytes = asked.map(|mask| (mask >> (bit / 8 * 8)) as u8);
            }
            let walking = among & lanes::with_bit(&bytes, bit % 8);
            let mut going = each(walking).fold(walking, |going, at| {
                walks[at] = if root.goes_on() { follow(&root, at) } else { root };
                going ^ walks[at].bits() >> 63 << at
            });
            while going != 0 {
                going = each(going).fold(going, |going, at| {
                    walks[at] = follow(&walks[at], at);
                    going ^ walks[at].bits() >> 63 << at
                });
            }
            let mut answers = 0;
            for at in each(walking) {
                masks[at] ^= u64::from(walks[at] == Edge::stop(1)) << bit;
                answers |= walks[at].answer();
            }
            for at in each(if answers > 1 { walking } else { 0 }) {
                match walks[at].answer() {
                    0 | 1 => {}
                    UNTRACEABLE => open.get_or_insert([0; _])[at] |= 1 << bit,
                    _ => unknown |= 1 << at,
                }
            }
        }
        unknown
    }
}
