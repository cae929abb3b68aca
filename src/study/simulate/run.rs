//! Plays the games of a simulation on several threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Settings;
use super::counts::{Counts, EndedBy, SimulatedGame};
use super::guests::Guests;
use crate::Game;
use crate::engine::{History, Interpreter, OriginId, Refusal, State};
use crate::players::{Measure, Strategy, Thinker};
use crate::random::{Random, scramble};
use crate::study::Progress;
use crate::threads;

/// A callback that receives every game in order, a batch at a time.
pub type Log<'a> = &'a mut (dyn FnMut(&[SimulatedGame]) + Send);

/// The most games that a thread takes at once.
const BATCH: u64 = 512;
/// Games shorter than this are counted in an array, which is quicker than the map.
const SHORT_GAME: usize = 1024;
/// Random play checks whether it has been cancelled once in this many moves.
const MOVES_PER_STOP_CHECK: u64 = 1024;
/// Refusals are counted in this many games, since looking for them is slow.
const WATCHED: u64 = 200;
/// After this many moves of such a game, one position in `LATE_SAMPLE` stands for the rest.
const WATCHED_MOVES: u64 = 256;
const LATE_SAMPLE: u64 = 128;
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
        let size = if thinks { 1 } else { (total / (threads * 64)).clamp(1, BATCH) };
        let (next, opening) = (AtomicU64::new(0), settings.opening(start));
        let queue = log.map(|log| Mutex::new(LogQueue { log, due: 0, early: BTreeMap::new() }));
        let work = || {
            let mut worker = Worker {
                machine: machine.clone(),
                thinker: Thinker::new(machine.clone(), measure.clone()),
                start,
                position: position.clone(),
                history: start.history.clone(),
                settings,
                opening,
                progress,
                judge: (!rules.refusers().is_empty()).then(|| Interpreter::new(rules)),
                refusals: vec![0; rules.origins.len()],
                counts: Counts::new(rules),
                short: vec![0; SHORT_GAME],
            };
            let mut cut_short = 0..0;
            while !progress.is_cancelled() {
                let batch = next.fetch_add(1, Relaxed);
                if batch >= total.div_ceil(size) {
                    break;
                }
                let first = games.start + batch * size;
                let (indexes, mut played) = (first..games.end.min(first.saturating_add(size)), Vec::new());
                let done = worker.play_all(indexes.clone(), queue.is_some().then_some(&mut played));
                progress.advance(done);
                cut_short = indexes.start + done..indexes.end;
                if let Some(Ok(mut queue)) = queue.as_ref().map(Mutex::lock) {
                    queue.push(batch, played);
                }
            }
            (worker.finish(), cut_short)
        };
        let ((mut counts, cut_short), others) = threads::on_each(threads as usize, STACK, work);
        let mut remaining = vec![cut_short];
        for (more, cut_short) in others {
            counts.add(&more);
            remaining.push(cut_short);
        }
        remaining.push(games.start + next.load(Relaxed).saturating_mul(size).min(total)..games.end);
        remaining.retain(|indexes| !indexes.is_empty());
        remaining.sort_by_key(|indexes| indexes.start);
        Tallied { counts, remaining }
    }
}

impl LogQueue<'_> {
    fn push(&mut self, batch: u64, played: Vec<SimulatedGame>) {
        self.early.insert(batch, played);
        while let Some(played) = self.early.remove(&self.due) {
            (self.log)(&played);
            self.due += 1;
        }
    }
}

/// One thread's board, players and counts.
struct Worker<'a, 'r> {
    machine: Interpreter<'r>,
    thinker: Thinker<'r>,
    start: &'a Game,
    position: State,
    history: History,
    settings: &'a Settings,
    opening: u64,
    progress: &'a Progress,
    /// Lists refused moves, if the rules have any condition on moves.
    judge: Option<Interpreter<'a>>,
    /// For each rule, the positions of the current game in which it refused a move.
    refusals: Vec<u64>,
    counts: Counts,
    short: Vec<u64>,
}

impl Worker<'_, '_> {
    /// Plays and counts these games, and returns how many were played before any cancellation.
    fn play_all(&mut self, indexes: Range<u64>, mut log: Option<&mut Vec<SimulatedGame>>) -> u64 {
        let (before, length) = (self.counts.games, self.history.len());
        let thinks = !self.settings.players.iter().all(Strategy::is_random);
        for index in indexes {
            let shift = self.settings.shift(index, self.counts.wins.len());
            let game = self.play(index, thinks.then_some(shift));
            self.history.truncate(length);
            let Some(game) = game else { break };
            self.counts.record(&game, shift);
            for (sum, firings) in self.counts.firings.iter_mut().zip(&mut self.machine.tally.firings) {
                *sum += std::mem::take(firings);
            }
            if index < WATCHED {
                self.counts.watched += 1;
                for (sum, refusals) in self.counts.refusals.iter_mut().zip(&mut self.refusals) {
                    *sum += std::mem::take(refusals);
                }
            }
            match &game.ending {
                Some((_, EndedBy::Forfeit(how))) => {
                    let player = &self.settings.players[how.entry];
                    self.progress.warn(|| format!("`{player}` has forfeited a game, because {}", how.forfeit.reason));
                }
                Some(_) if game.moves < SHORT_GAME as u64 => self.short[game.moves as usize] += 1,
                Some(_) => *self.counts.lengths.entry(game.moves).or_default() += 1,
                None => {}
            }
            if let Some(log) = &mut log {
                log.push(game);
            }
        }
        self.counts.games - before
    }

    /// Plays one game, unless told to stop. `shift` seats the players, and is `None` if all are random.
    #[inline(never)]
    fn play(&mut self, index: u64, shift: Option<usize>) -> Option<SimulatedGame> {
        let Self { machine, position, history, settings, progress, .. } = self;
        let mut random = Random::new(settings.seed, index);
        machine.tally.laps = 0;
        let (mut moves, mut options, mut most_options) = (0, 0, 0);
        let mut judge = self.judge.as_mut().filter(|_| index < WATCHED);
        let stride = if shift.is_some() || judge.is_some() { 1 } else { MOVES_PER_STOP_CHECK };
        // The same moves make another game if other players make them.
        let is_mixed = || settings.players.iter().any(|player| *player != settings.players[0]);
        let mut hash = 1 + shift.filter(|_| is_mixed()).unwrap_or(0) as u64;
        let (mut guests, mut forfeited) = (shift.and_then(|_| Guests::seat(self.start, settings)), None);
        position.clone_from(&self.start.state);
        machine.list(position);
        while moves < settings.max_moves && !machine.legal().is_empty() && forfeited.is_none() {
            if let Some(judge) = &mut judge {
                count_refusals(judge, position, moves, &mut self.refusals);
            }
            let pause = settings.max_moves.min(moves + stride);
            while moves < pause {
                let count = machine.legal().len();
                if count == 0 {
                    break;
                }
                let chosen = match shift {
                    None => random.below(count),
                    Some(shift) => {
                        let (entry, stop) =
                            (settings.entry(position.player().index(), shift), || progress.is_cancelled());
                        let player = if moves < self.opening { &settings.opener } else { &settings.players[entry] };
                        let asked = guests.as_mut().filter(|_| player.is_guest() && !position.is_chance(machine.rules));
                        let chosen = match asked.and_then(|guests| guests.ask(entry, &stop)) {
                            None => self.thinker.choose(player, position, history, &mut random, &stop),
                            Some(Ok(chosen)) => chosen,
                            Some(Err(how)) => {
                                forfeited = Some(how);
                                break;
                            }
                        };
                        guests.iter_mut().for_each(|guests| guests.note(chosen));
                        chosen
                    }
                };
                machine.play(position, machine.legal()[chosen], history);
                hash = (hash.rotate_left(23) ^ chosen as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                moves += 1;
                options += count as u64;
                most_options = most_options.max(count);
            }
            if progress.is_cancelled() {
                return None;
            }
        }
        self.counts.distinct.iter_mut().for_each(|distinct| distinct.insert(scramble(hash)));
        self.counts.options += options;
        self.counts.most_options = self.counts.most_options.max(most_options as u64);
        let ending = match forfeited {
            Some(how) => Some((how.verdict(machine.rules), EndedBy::Forfeit(how))),
            None => position.outcome().map(|outcome| (outcome.verdict, EndedBy::Rule(outcome.cause))),
        };
        let mut scores = smallvec::SmallVec::new();
        for seat in machine.rules.board.all_seats() {
            scores.push(machine.score(position, seat));
        }
        Some(SimulatedGame { index, moves, laps: machine.tally.laps, ending, scores })
    }

    fn finish(mut self) -> Counts {
        self.counts.lengths.extend((0..).zip(self.short).filter(|&(_, games)| games > 0));
        self.counts
    }
}

/// Adds one for each rule that refuses any move in this position.
#[inline(never)]
fn count_refusals(judge: &mut Interpreter, state: &State, moves: u64, refusals: &mut [u64]) {
    let weight = if moves < WATCHED_MOVES { 1 } else { LATE_SAMPLE };
    if !scramble(moves).is_multiple_of(weight) {
        return;
    }
    let mut refusing = smallvec::SmallVec::<[OriginId; 4]>::new();
    judge.list_with_refusals(state, &mut |_, refusal| {
        if let Refusal::Guard(origin) | Refusal::Outdone(origin) = refusal
            && !refusing.contains(&origin)
        {
            refusing.push(origin);
            refusals[origin.index()] += weight;
        }
    });
}
