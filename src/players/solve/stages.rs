//! Solves by MTD(f): a series of yes-or-no searches that close in on the value.
//!
//! It begins with little, so that small games are solved at once. Each time the search outgrows its stage, it starts
//! again with a larger table and every thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::endgames::Endgames;
use super::proof::{BUSY_SLOTS, Pause, Search, Shared, race};
use super::table::Table;
use super::{Aim, Allowance, Clock, Findings, Obstacle, STACK};
use crate::engine::{History, Interpreter, State};
use crate::threads;

/// The positions by which each stage ends, and the most KiB of its table and of its endgames.
const STAGES: [(u64, usize, usize); 5] = [
    (20_000, 1 << 10, 0),
    (4_000_000, 32 << 10, 600),
    (300_000_000, 1 << 20, 24 << 10),
    (3_000_000_000, 8 << 20, 256 << 10),
    (u64::MAX, usize::MAX, 2 << 20),
];

/// Finds the value and then a best line, and notes each step in `findings`.
pub(super) fn solve(
    machine: &Interpreter,
    root: &State,
    history: &History,
    allowance: Allowance,
    clock: &mut Clock,
    findings: &mut Findings,
) -> Result<(), Obstacle> {
    let (before, is_race) = (clock.positions, race(machine.rules).is_some());
    let seeds = root.holes(machine.rules).iter().sum::<i32>() as usize;
    for (index, (positions, table, endgames)) in STAGES.into_iter().enumerate() {
        let endgames = endgames.saturating_mul(1 << 10).min(allowance.memory / 4);
        let bytes = (allowance.memory - endgames).min(table.saturating_mul(1 << 10));
        let mut memory = Table::memory(bytes).ok_or(Obstacle::Memory)?;
        let shared = Shared {
            table: Table::new(&mut memory),
            endgames: is_race.then(|| Endgames::new(machine.rules, seeds / 2, endgames)).flatten(),
            clock,
            positions: AtomicU64::new(clock.positions),
            last_position: positions.saturating_add(before),
            is_answered: AtomicBool::new(false),
            busy: std::iter::repeat_with(AtomicU64::default).take(BUSY_SLOTS).collect(),
        };
        let threads = if index == 0 { 1 } else { allowance.threads };
        let ended =
            close_in(&|| Search::new(machine.clone(), root, history, &shared), threads, root, &shared, findings);
        clock.positions = shared.positions.into_inner();
        match ended {
            Ok(()) => break,
            Err(Pause::Obstacle(obstacle)) => return Err(obstacle),
            Err(Pause::Outgrown | Pause::Answered) => {}
        }
    }
    Ok(())
}

fn close_in<'s, 'r>(
    new_search: &(dyn Fn() -> Search<'s, 'r> + Sync),
    threads: usize,
    root: &State,
    shared: &Shared,
    findings: &mut Findings,
) -> Result<(), Pause> {
    let mut search = new_search();
    let node = search.describe(root, 0)?;
    let [lower, upper] = [findings.lower, findings.upper].map(|value| search.search_value(value));
    let (mut lower, mut upper) = (lower.max(node.lower).min(upper), upper.min(node.upper).max(lower));
    let mut guess = node.offset.clamp(lower, upper);
    loop {
        (findings.lower, findings.upper) = (search.reported_value(lower), search.reported_value(upper));
        if lower >= upper {
            return search.line(root.clone(), node, lower, false, &mut findings.line);
        } else if findings.are_enough() {
            // The loser has no move that is better than another, so only a winning turn is followed.
            let (value, side) = if lower > 0 { (1, 1) } else { (-1, -1) };
            return if side == node.side {
                search.line(root.clone(), node, value, true, &mut findings.line)
            } else {
                Ok(())
            };
        }
        let target = match findings.aim {
            Aim::Winner => i32::from(upper > 0),
            Aim::Margin if guess == lower || (guess == 0 && upper > 0) => guess + 1,
            Aim::Margin => guess,
        };
        guess = together(threads, shared, || new_search().test_root(root, &node, target))?.clamp(lower, upper);
        *(if guess >= target { &mut lower } else { &mut upper }) = guess;
    }
}

/// Sets every thread the same test, and takes the first answer. If the system refuses a thread, the others do its share.
fn together(threads: usize, shared: &Shared, test: impl Fn() -> Result<i32, Pause> + Sync) -> Result<i32, Pause> {
    let work = || {
        let answer = test();
        shared.is_answered.store(true, Relaxed);
        answer
    };
    let (own, others) = threads::on_each(threads, STACK, work);
    shared.is_answered.store(false, Relaxed);
    let rank = |answer: &Result<i32, Pause>| (answer.is_err(), matches!(answer, Err(Pause::Answered)));
    others.into_iter().fold(own, |best, other| std::cmp::min_by_key(best, other, rank))
}
