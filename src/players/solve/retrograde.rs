//! Solves by listing every position that can be reached, and working back from the finished ones.

use std::collections::VecDeque;

use super::{Clock, Findings, INFINITY, Obstacle, final_value};
use crate::engine::{History, Interpreter, Seat, State};
use crate::graph::{Graph, Search};
use crate::players::Moves;

/// The most that a position and a move take at any stage, with the slack of growing tables.
const POSITION_BYTES: usize = 112;
const MOVE_BYTES: usize = 12;

/// Positions are numbered from the root, which is 0.
struct Positions {
    /// 1 where South acts, and otherwise -1.
    sides: Vec<i8>,
    /// The positions that each leads to, in the order of its moves.
    children: Graph<u32>,
    /// The finished positions, each with South's value.
    ends: Vec<(i32, u32)>,
}

/// The best end that one side can force from each position, and the child that forces it.
struct Forced {
    /// `-INFINITY` where the other side can keep the game going.
    values: Vec<i32>,
    next: Vec<u32>,
}

pub(super) fn solve(
    machine: Interpreter,
    root: &State,
    memory: usize,
    clock: &mut Clock,
    findings: &mut Findings,
) -> Result<(), Obstacle> {
    let repetition_counts = machine.rules.reads_repetitions;
    let mut graph = Positions::explore(machine, root, memory, clock)?;
    let parents = graph.children.reversed();
    let (south, north) = (graph.force(1, &parents), graph.force(-1, &parents));
    // A forced end is reached without any position standing twice, so it holds whatever the rules
    // make of repetition. Where they make nothing of it, each side is also sure of what endless play is worth.
    let value = |node: u32| match (south.values[node as usize], north.values[node as usize]) {
        (value @ 1.., _) => value,
        (_, value @ 1..) => -value,
        _ => 0,
    };
    let (lower, upper) = if repetition_counts { (south.values[0], -north.values[0]) } else { (value(0), value(0)) };
    (findings.lower, findings.upper) = (findings.lower.max(lower), findings.upper.min(upper));
    findings.line.clear();
    if !findings.are_enough() {
        return Ok(());
    }
    let (goal, mut node, mut seen) =
        (if findings.upper < 0 { findings.upper } else { findings.lower }, 0, vec![false; graph.sides.len()]);
    let ends_anyway = south.values[0] == -north.values[0];
    while !graph.children.of(node).is_empty() {
        if std::mem::replace(&mut seen[node as usize], true) {
            findings.endless = true;
            break;
        }
        let children = graph.children.of(node);
        let own = if graph.sides[node as usize] > 0 { &south } else { &north };
        // The loser's move is the one that the winner's analysis settled last, so it holds out longest.
        let guide = if ends_anyway || goal == 0 {
            own
        } else if goal > 0 {
            &south
        } else {
            &north
        };
        let index = match guide.values[node as usize] {
            forced if forced >= 0 || ends_anyway => {
                children.iter().position(|&child| child == guide.next[node as usize])
            }
            _ => {
                (0..children.len()).filter(|&at| value(children[at]) == 0).max_by_key(|&at| seen[children[at] as usize])
            }
        };
        let Some(index) = index else { break };
        findings.line.push(index);
        node = children[index];
    }
    Ok(())
}

impl Positions {
    fn explore(mut machine: Interpreter, root: &State, memory: usize, clock: &mut Clock) -> Result<Self, Obstacle> {
        let rules = machine.rules;
        // Unless the rules count the rounds, a position is the same in any of them.
        let any_round = rules.rounds && !rules.reads_round;
        let waiting_bytes = 2 * size_of::<State>() + 4 * rules.start.len() + 16;
        let key = |position: &mut State| {
            position.round = if any_round { 1 } else { position.round };
            position.key()
        };
        let mut search = Search::new(key(&mut root.clone()), root.clone(), true);
        let (mut sides, mut ends) = (Vec::new(), Vec::new());
        let (mut after, mut history) = (root.clone(), History::default());
        while let Some((node, position)) = search.next_position() {
            clock.tick()?;
            let moves = search.graph.edges().len();
            let bytes = search.keys() * POSITION_BYTES + moves * MOVE_BYTES + search.waiting() * waiting_bytes;
            if bytes > memory || moves > i32::MAX as usize {
                return Err(Obstacle::Memory);
            }
            if position.is_chance(machine.rules) {
                return Err(Obstacle::Chance);
            }
            if let Some(outcome) = position.outcome() {
                ends.push((final_value(&mut machine, &position, outcome.verdict)?, node));
            }
            machine.list(&position);
            for chosen in machine.legal().iter().copied().collect::<Moves>() {
                after.clone_from(&position);
                history.truncate(0);
                machine.play(&mut after, chosen, &mut history);
                clock.after_move(&machine, (chosen, &after), || position.clone(), || clock.positions)?;
                search.add(key(&mut after), || after.clone(), |child| child);
            }
            sides.push(if position.player() == Seat::SOUTH { 1 } else { -1 });
        }
        Ok(Self { sides, children: search.graph, ends })
    }

    /// Works back from a side's best ends to its worst. A position is settled by its first settled
    /// child if that side acts there, and by its last if the other does.
    fn force(&mut self, side: i8, parents: &Graph<u32>) -> Forced {
        let count = self.sides.len();
        let mut forced = Forced { values: vec![-INFINITY; count], next: vec![0; count] };
        let needed =
            |node: usize| if self.sides[node] == side { 1 } else { self.children.of(node as u32).len() as u32 };
        let mut lacking: Vec<u32> = (0..count).map(needed).collect();
        self.ends.sort_unstable_by_key(|&(value, node)| (-i32::from(side) * value, node));
        let mut settled = VecDeque::new();
        for equals in self.ends.chunk_by(|one, other| one.0 == other.0) {
            settled.extend(equals.iter().map(|end| end.1));
            while let Some(node) = settled.pop_front() {
                forced.values[node as usize] = i32::from(side) * equals[0].0;
                for &parent in parents.of(node) {
                    let lacking = &mut lacking[parent as usize];
                    if *lacking == 1 {
                        forced.next[parent as usize] = node;
                        settled.push_back(parent);
                    }
                    *lacking = lacking.saturating_sub(1);
                }
            }
        }
        forced
    }
}
