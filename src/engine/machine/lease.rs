//! Lends graphs to interpreters, so that each need not trace everything again, and no two threads share one.

use std::sync::{Mutex, PoisonError};

use super::Plan;
use super::graph::Graph;
use super::layout::Layout;
use super::roots::ROWS;
use crate::engine::Interpreter;

/// The most graphs that are kept for later interpreters.
const MOST_SPARE: usize = 64;

pub(super) type SpareGraphs = Mutex<Vec<Box<Graph>>>;

/// An interpreter's hold on a graph. It takes over what an earlier interpreter has traced, and hands it on in turn.
pub(in crate::engine) struct Lease<'r> {
    plan: &'r Plan,
    graph: Option<Box<Graph>>,
}

impl<'r> Lease<'r> {
    pub fn new(plan: &'r Plan) -> Self {
        Self { plan, graph: None }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, layout: &Layout) -> &mut Graph {
        let plan = self.plan;
        self.graph.get_or_insert_with(|| spare_graph(plan, layout))
    }

    /// A full graph is dropped, so that the next interpreter can trace what its own play needs.
    pub fn end(&mut self) {
        if let Some(graph) = self.graph.take().filter(|graph| !graph.is_full()) {
            let mut spare = self.plan.spare_graphs.lock().unwrap_or_else(PoisonError::into_inner);
            spare.truncate(MOST_SPARE - 1);
            spare.push(graph);
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

#[cold]
fn spare_graph(plan: &Plan, layout: &Layout) -> Box<Graph> {
    let spare = plan.spare_graphs.lock().unwrap_or_else(PoisonError::into_inner).pop();
    spare.unwrap_or_else(|| Box::new(Graph::new(layout, ROWS * plan.move_kinds)))
}

impl Interpreter<'_> {
    /// Lends its graph to another interpreter of the same rules, or takes it back.
    pub fn swap_graphs(&mut self, other: &mut Interpreter) {
        std::mem::swap(&mut self.graph.graph, &mut other.graph.graph);
    }

    /// By origin, how often each move, option and rule has acted since the last call. The first call only starts the count.
    pub fn take_firings(&mut self) -> Vec<u64> {
        let mut firings = std::mem::replace(&mut self.tally.firings, vec![0; self.rules.origins.len()]);
        self.plan.layout.iter().for_each(|layout| self.graph.get(layout).hand_in_firings(&mut firings));
        firings
    }
}
