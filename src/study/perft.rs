//! Counts move sequences, the usual check that two programs play the same game.

use crate::Game;
use crate::engine::{self, History, Job, Machine, Move, Silent, State};

impl Game {
    /// The number of move sequences of exactly this length from here. An extra move, a choice or a
    /// pass is a move of its own.
    pub fn perft(&self, depth: u32) -> u64 {
        let Self { state, history, .. } = self;
        if depth == 0 { 1 } else { engine::dispatch(self.rules(), state, Count { state, history, depth }) }
    }
}

struct Count<'a> {
    state: &'a State,
    history: &'a History,
    depth: u32,
}

struct Frame<P> {
    position: P,
    untried: Vec<Move>,
    history: usize,
}

impl Job for Count<'_> {
    type Output = u64;

    fn run<M: Machine>(self, mut machine: M) -> u64 {
        let (mut after, mut history) = (machine.pack(self.state), self.history.clone());
        machine.list(&after);
        if self.depth == 1 {
            return machine.move_count() as u64;
        }
        // A game of forced moves can be followed very deep, so the stack is a vector.
        let mut frames =
            vec![Frame { position: after.clone(), untried: machine.moves().collect(), history: history.len() }];
        let (mut level, mut nodes) = (0, 0);
        loop {
            let frame = &mut frames[level];
            let Some(next) = frame.untried.pop() else {
                let Some(parent) = level.checked_sub(1) else { return nodes };
                level = parent;
                continue;
            };
            after.clone_from(&frame.position);
            history.truncate(frame.history);
            machine.play(&mut after, next, &mut history, &mut Silent);
            if level + 2 == self.depth as usize {
                nodes += machine.move_count() as u64;
                continue;
            }
            level += 1;
            if level == frames.len() {
                frames.push(Frame { position: after.clone(), untried: Vec::new(), history: 0 });
            }
            let frame = &mut frames[level];
            std::mem::swap(&mut frame.position, &mut after);
            frame.untried.extend(machine.moves());
            frame.history = history.len();
        }
    }
}
