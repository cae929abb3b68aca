//! Counts a search's work against its limits.

use super::strategy::Limits;
use crate::clock::Instant;
use crate::engine::{History, Interpreter, Move, State};

/// Asked now and then whether to give up early.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// The nodes between looks at the clock.
const GLANCE: u64 = 256;
/// A move costs one more node for each so many laps. A relay can run to millions, and a search that
/// counted it as one node could take minutes.
const LAPS_A_NODE: u64 = 100;

pub(super) struct Budget<'a> {
    pub limits: Limits,
    /// The moves played in thought so far.
    spent: u64,
    next_glance: u64,
    deadline: Option<Instant>,
    stop: Stop<'a>,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &Limits, stop: Stop<'a>) -> Self {
        let deadline = limits.time.and_then(|time| Instant::now().checked_add(time));
        Self { limits: *limits, spent: 0, next_glance: 0, deadline, stop }
    }

    /// Takes one node, unless a limit has been reached.
    #[inline]
    pub fn spend(&mut self) -> bool {
        let allowed = self.spent < self.next_glance || self.glance();
        self.spent += u64::from(allowed);
        allowed
    }

    /// Plays a move in thought, and charges for it if it was very long.
    #[inline]
    pub fn play(&mut self, machine: &mut Interpreter, position: &mut State, chosen: Move, history: &mut History) {
        let laps = machine.tally.laps;
        machine.play(position, chosen, history);
        self.spent += (machine.tally.laps - laps) / LAPS_A_NODE;
    }

    #[cold]
    fn glance(&mut self) -> bool {
        let nodes = self.limits.nodes.unwrap_or(u64::MAX);
        let over = self.spent >= nodes || self.deadline.is_some_and(|end| Instant::now() >= end) || (self.stop)();
        if !over {
            self.next_glance = nodes.min(self.spent + GLANCE);
        }
        !over
    }
}
