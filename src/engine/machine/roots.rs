//! Finds where a walk begins, and grows the graph where a walk finds nothing.

use super::graph::{Aim, ByteEffect, Edge, Point, Row};
use super::image::{BYTES, CLOSED_RUN, Image};
use super::layout::Layout;
use super::stride::Stride;
use super::trace::Read;
use crate::engine::turn::Step;
use crate::engine::{Interpreter, Move, Seat, Stage};

/// A graph begins with rows that have a root for each kind of move: to play it, to look to each horizon, and for its landing.
pub(super) const ROWS: usize = 5;
pub(super) const LANDING_ROW: usize = 4;

impl<'r> Interpreter<'r> {
    /// The edge that begins a move.
    #[inline(always)]
    pub(super) fn move_root(&mut self, layout: &'r Layout, chosen: Move, aim: Aim, mover: Seat, image: &Image) -> Edge {
        let (plan, row) = (self.plan, aim.horizon().map_or(0, |horizon| horizon as usize + 1));
        let kind = row * plan.move_kinds + plan.move_kind(chosen, mover);
        let slot = match usize::from(chosen.seeds) {
            0 => Some(kind),
            seeds @ ..BYTES => Some(self.graph.get(layout).row(Row::Numbers(kind), || BYTES) + seeds),
            _ => None,
        };
        self.kept_root(layout, slot, image, || {
            let (step, stage, cursor) = (Step::Begin(chosen), Stage::Move, plan.at_rest);
            Point { step, mover, stage, cursor, options: 0, aim, has_landed: false, closed_run: None }
        })
    }

    /// Makes sure that a point at which a player must choose has the root of the option with this index.
    #[inline(always)]
    pub(super) fn find_option_root(&mut self, layout: &'r Layout, choice: usize, index: usize, image: &Image) {
        let graph = self.graph.get(layout);
        let (point, roots) = graph.points[choice];
        let option = graph.options[point.options][index];
        self.kept_root(layout, Some(roots + index), image, || Point { step: Step::Begin(option), options: 0, ..point });
    }

    /// As [`Interpreter::root`], by way of a copy among the edges if there is a slot for one.
    #[inline(always)]
    pub(super) fn kept_root(
        &mut self,
        layout: &'r Layout,
        slot: Option<usize>,
        image: &Image,
        point: impl FnOnce() -> Point,
    ) -> Edge {
        if let Some(root) = slot.map(|slot| self.graph.get(layout).edges[slot]).filter(|root| !root.is_untraced()) {
            return root;
        }
        let root = self.root(layout, point(), image);
        slot.into_iter().for_each(|slot| self.graph.get(layout).edges[slot] = root);
        root
    }

    /// The edge to a point's first table, or one that stops there.
    #[inline(never)]
    pub(super) fn root(&mut self, layout: &'r Layout, point: Point, image: &Image) -> Edge {
        let graph = self.graph.get(layout);
        let id = graph.point(point);
        let slot = graph.points[id].1;
        if graph.edges[slot].is_untraced() {
            let first = match point.closed_run {
                _ if graph.is_full() => None,
                None if layout.numbers_runs => Some((CLOSED_RUN as u8, u8::MAX)),
                _ => self.first_read(layout, point, image),
            };
            let graph = self.graph.get(layout);
            graph.edges[slot] =
                first.map_or(Edge::stop(id), |(byte, last)| graph.table(byte, last, Edge::untraced(id)));
        }
        self.graph.get(layout).edges[slot]
    }

    /// Makes sure that a point has a leaf for an image, and gives its root.
    #[cold]
    pub(super) fn grow(&mut self, layout: &'r Layout, id: usize, image: &Image) -> Edge {
        let graph = self.graph.get(layout);
        let (point, root) = graph.points[id];
        if graph.is_full() {
            return Edge::stop(id);
        } else if layout.numbers_runs && point.closed_run.is_none() {
            let run = image.bytes()[CLOSED_RUN];
            let (slot, next) =
                (graph.edges[root].slot(run), self.root(layout, Point { closed_run: Some(run), ..point }, image));
            self.graph.get(layout).edges[slot] = next;
        } else if graph.leaf(root, image).is_untraced() {
            let Stride { trace, written, change, end } = self.stride(layout, point, image);
            let (graph, mut after) = (self.graph.get(layout), image.clone());
            let change = graph.change(&change);
            after.change(&mut graph.changes[usize::from(change) * graph.width..][..graph.width], 0);
            let next = if trace.is_cut { self.root(layout, end, &after) } else { graph.stop(end, &self.legal) };
            let (graph, byte) = (self.graph.get(layout), next.byte());
            let is_known = written.has(byte) || trace.earlier_read(byte).is_some_and(Read::is_exact);
            let [was, is] = [image, &after].map(|image| image.bytes()[byte]);
            let effect =
                if is_known { ByteEffect::Becomes(is) } else { ByteEffect::Gains(i32::from(is) - i32::from(was)) };
            let leaf = graph.leaf_to(next, change, effect);
            graph.add(root, image, &trace.reads, leaf);
        }
        self.graph.get(layout).edges[root]
    }
}
