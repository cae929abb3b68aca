//! Plays the games of a simulation on several threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Settings;
use super::counts::{Counts, SimulatedGame};
use super::worker::Worker;
use crate::Game;
use crate::engine::BOARDS;
use crate::players::{Measure, Strategy, Thinker};
use crate::study::Progress;
use crate::threads;

/// A callback that receives every game in order, a batch at a time.
pub type Log<'a> = &'a mut (dyn FnMut(&[SimulatedGame]) + Send);

/// A batch of random games is counted whole or not at all. A thread takes as many as make about this many moves.
const BATCH_MOVES: u64 = 1 << 20;
const LARGEST_BATCH: u64 = 4096;
/// The bytes of each thread's stack, enough for the deepest search.
const STACK: usize = 16 << 20;

/// The result of playing a range of games.
pub struct Tallied {
    pub counts: Counts,
    /// The indexes of the games that were not played, because the run was stopped.
    pub remaining: Vec<Range<u64>>,
}

pub(super) struct SimulationJob<'a, 'l> {
    pub start: &'a Game,
    pub settings: &'a Settings,
    pub games: Range<u64>,
    pub progress: &'a Progress,
    pub log: Option<Log<'l>>,
}

/// Batches that were finished before their turn to be logged.
struct LogQueue<'l> {
    log: Log<'l>,
    /// Counted from the job's first game, as are the keys of `early`.
    due: u64,
    early: BTreeMap<u64, Vec<SimulatedGame>>,
}

impl SimulationJob<'_, '_> {
    pub fn run(self) -> Tallied {
        let Self { start, settings, games, progress, log } = self;
        let (position, rules, mut machine) = (start.state.clone(), start.rules(), start.interpreter());
        machine.lap_limit = settings.max_laps;
        let thinks = !settings.players.iter().all(Strategy::is_random);
        let measure =
            if thinks { Measure::fit(machine.clone(), &position, &start.history) } else { Measure::score(rules) };
        let total = games.end - games.start;
        let threads = (settings.threads.unwrap_or_else(threads::cores) as u64).min(total).max(1);
        let largest = if thinks { 1 } else { total.div_ceil(threads).min(LARGEST_BATCH) };
        let (next, opening) = (AtomicU64::new(0), settings.opening(start));
        let queue = log.map(|log| Mutex::new(LogQueue { log, due: 0, early: BTreeMap::new() }));
        let work = || {
            let mut thinker = thinks.then(|| Thinker::new(machine.clone(), measure.clone()));
            let (mut machine, mut worker) = (machine.clone(), Worker::new(start, settings, opening, progress));
            let mut size = largest.min(BOARDS as u64);
            machine.take_firings();
            while !progress.is_cancelled() {
                let end = |first: u64| total.min(first.saturating_add(size));
                let claim = |first: u64| (first < total).then(|| end(first));
                let Ok(first) = next.fetch_update(Relaxed, Relaxed, claim) else { break };
                let indexes = games.start + first..games.start + end(first);
                let Some(played) = worker.play(&mut machine, thinker.as_mut(), indexes.clone()) else {
                    return (worker.finish(), indexes);
                };
                progress.advance(played.len() as u64);
                let moves = played.iter().map(|game| game.moves + 1).sum::<u64>();
                size = (size * BATCH_MOVES / moves).max(1).next_multiple_of(BOARDS as u64).min(largest);
                if let Some(Ok(mut queue)) = queue.as_ref().map(Mutex::lock) {
                    queue.push(first, played);
                }
            }
            (worker.finish(), 0..0)
        };
        let ((mut counts, cut_short), others) = threads::on_each(threads as usize, STACK, work);
        let mut remaining = vec![cut_short];
        for (more, cut_short) in others {
            counts.add(&more);
            remaining.push(cut_short);
        }
        remaining.push(games.start + next.load(Relaxed)..games.end);
        remaining.retain(|indexes| !indexes.is_empty());
        remaining.sort_by_key(|indexes| indexes.start);
        Tallied { counts, remaining }
    }
}

impl LogQueue<'_> {
    fn push(&mut self, first: u64, mut played: Vec<SimulatedGame>) {
        played.sort_unstable_by_key(|game| game.index);
        self.early.insert(first, played);
        while let Some(played) = self.early.remove(&self.due) {
            (self.log)(&played);
            self.due += played.len() as u64;
        }
    }
}
