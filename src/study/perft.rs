//! Counts move sequences, the usual check that two programs play the same game.

use crate::Game;
use crate::engine::{Move, State};

struct Frame {
    position: State,
    untried: Vec<Move>,
    history: usize,
}

impl Game {
    /// The number of move sequences of exactly this length from here. An extra move, a choice or a
    /// pass is a move of its own.
    pub fn perft(&self, depth: u32) -> u64 {
        self.perft_until(depth, || false)
    }

    /// The same, or as many as were counted before `stop` said yes.
    pub(crate) fn perft_until(&self, depth: u32, stop: impl Fn() -> bool) -> u64 {
        if depth <= 1 {
            return if depth == 0 { 1 } else { self.legal.len() as u64 };
        }
        let (mut machine, mut after, mut history) = (self.interpreter(), self.state.clone(), self.history.clone());
        // A game of forced moves can be followed very deep, so the stack is a vector.
        let mut frames = vec![Frame { position: after.clone(), untried: self.legal.clone(), history: history.len() }];
        let (mut level, mut nodes) = (0, 0);
        loop {
            let frame = &mut frames[level];
            let Some(next) = frame.untried.pop() else {
                let Some(parent) = level.checked_sub(1).filter(|_| !stop()) else { return nodes };
                level = parent;
                continue;
            };
            after.clone_from(&frame.position);
            history.truncate(frame.history);
            machine.play(&mut after, next, &mut history);
            if level + 2 == depth as usize {
                nodes += machine.legal().len() as u64;
                continue;
            }
            level += 1;
            if level == frames.len() {
                frames.push(Frame { position: after.clone(), untried: Vec::new(), history: 0 });
            }
            let frame = &mut frames[level];
            std::mem::swap(&mut frame.position, &mut after);
            frame.untried.extend(machine.legal().iter().copied());
            frame.history = history.len();
        }
    }
}
