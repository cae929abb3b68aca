//! One thread's share of a simulation: it plays a batch of games, and counts them.

use std::ops::Range;

use smallvec::SmallVec;

use super::Settings;
use super::counts::{Counts, EndedBy, SimulatedGame};
use super::guests::Guests;
use crate::Game;
use crate::engine::{Interpreter, OriginId, Playout, Referee, State};
use crate::players::Thinker;
use crate::random::{Random, scramble};
use crate::study::Progress;

/// Games shorter than this are counted in an array, which is quicker than the map.
const SHORT_GAME: usize = 1024;
/// Refusals are counted in this many games, since looking for them is slow.
const WATCHED: u64 = 200;
/// After this many moves of such a game, one position in `LATE_SAMPLE` stands for the rest.
const WATCHED_MOVES: u64 = 256;
const LATE_SAMPLE: u64 = 128;

pub(super) struct Worker<'a> {
    start: &'a Game,
    settings: &'a Settings,
    opening: u64,
    progress: &'a Progress,
    /// Lists refused moves, if the rules have any condition on moves.
    judge: Option<Interpreter<'a>>,
    refusing: Vec<OriginId>,
    counts: Counts,
    short: Vec<u64>,
    batch: Batch,
}

/// What has come of the batch in hand. It is counted only once all its games are over.
#[derive(Default)]
struct Batch {
    /// The games that have yet to begin.
    indexes: Range<u64>,
    games: Vec<SimulatedGame>,
    hashes: Vec<u64>,
    options: u64,
    most_options: u32,
    /// For each rule, the positions in which it refused a move.
    refusals: Vec<u64>,
}

impl<'a> Worker<'a> {
    pub fn new(start: &'a Game, settings: &'a Settings, opening: u64, progress: &'a Progress) -> Self {
        let rules = start.rules();
        let mut judge = (!rules.refusers().is_empty()).then(|| Interpreter::new(rules));
        if let Some(judge) = &mut judge {
            judge.lap_limit = settings.max_laps;
        }
        let (counts, short) = (Counts::new(rules), vec![0; SHORT_GAME]);
        Self { start, settings, opening, progress, judge, refusing: Vec::new(), counts, short, batch: Batch::default() }
    }

    /// Plays and counts some games, unless it is cancelled first. With no thinker, all players are random.
    pub fn play(
        &mut self,
        machine: &mut Interpreter,
        thinker: Option<&mut Thinker>,
        indexes: Range<u64>,
    ) -> Option<Vec<SimulatedGame>> {
        let (size, refusals) = ((indexes.end - indexes.start) as usize, vec![0; self.counts.refusals.len()]);
        let (games, hashes) = (Vec::with_capacity(size), Vec::with_capacity(size));
        (machine.notes_stuck, machine.stuck) = (indexes.start < WATCHED && self.judge.is_some(), None);
        self.batch = Batch { indexes, games, hashes, refusals, ..Batch::default() };
        match thinker {
            Some(thinker) => {
                while let Some(game) = self.next_game() {
                    self.play_thinking(machine, thinker, game)?;
                }
            }
            None => machine.play_out(&self.start.state, &self.start.history, self)?,
        }
        let (counts, batch) = (&mut self.counts, std::mem::take(&mut self.batch));
        for game in &batch.games {
            counts.record(game, self.settings.shift(game.index, counts.wins.len()));
            counts.watched += u64::from(game.index < WATCHED);
            match &game.ending {
                Some((_, EndedBy::Forfeit(how))) => {
                    let player = &self.settings.players[how.entry];
                    self.progress.warn(|| format!("`{player}` has forfeited a game, because {}", how.forfeit.reason));
                }
                Some(_) if game.moves < SHORT_GAME as u64 => self.short[game.moves as usize] += 1,
                Some(_) => *counts.lengths.entry(game.moves).or_default() += 1,
                None => {}
            }
        }
        if let Some(distinct) = &mut counts.distinct {
            batch.hashes.into_iter().for_each(|hash| distinct.insert(scramble(hash)));
        }
        counts.firings.iter_mut().zip(machine.take_firings()).for_each(|(sum, more)| *sum += more);
        counts.refusals.iter_mut().zip(batch.refusals).for_each(|(sum, more)| *sum += more);
        counts.options += batch.options;
        counts.most_options = counts.most_options.max(batch.most_options.into());
        Some(batch.games)
    }

    pub fn finish(mut self) -> Counts {
        self.counts.lengths.extend((0..).zip(self.short).filter(|&(_, games)| games > 0));
        self.counts
    }

    fn play_thinking(&mut self, machine: &mut Interpreter, thinker: &mut Thinker, mut game: Playout) -> Option<()> {
        let (start, settings, progress) = (self.start, self.settings, self.progress);
        let (mut position, mut history) = (start.state.clone(), start.history.clone());
        let shift = settings.shift(game.index, self.counts.wins.len());
        // The same moves make another game if other players make them.
        if settings.players.iter().any(|player| *player != settings.players[0]) {
            game.hash += shift as u64;
        }
        let (mut guests, mut forfeited, stop) = (Guests::seat(start, settings), None, || progress.is_cancelled());
        machine.tally.laps = 0;
        machine.list(&position);
        while !machine.legal().is_empty()
            && !stop()
            && (game.moves < game.pause || self.pause(&mut game, &position, machine))
        {
            let entry = settings.entry(position.player().index(), shift);
            let player = if game.moves < self.opening { &settings.opener } else { &settings.players[entry] };
            let asked = guests.as_mut().filter(|_| player.is_guest() && !position.is_chance(machine.rules));
            let chosen = match asked.and_then(|guests| guests.ask(entry, &stop)) {
                None => thinker.choose(player, &position, &mut history, &mut game.random, &stop),
                Some(Ok(chosen)) => chosen,
                Some(Err(how)) => {
                    forfeited = Some((how.verdict(machine.rules), EndedBy::Forfeit(how)));
                    break;
                }
            };
            guests.iter_mut().for_each(|guests| guests.note(chosen));
            game.note_move(chosen, machine.legal().len());
            machine.stuck = None;
            machine.play(&mut position, machine.legal()[chosen], &mut history);
        }
        game.laps = machine.tally.laps;
        (!stop()).then(|| self.end(&game, &position, machine))?;
        if let (Some(ending), Some(game)) = (forfeited, self.batch.games.last_mut()) {
            game.ending = Some(ending);
        }
        Some(())
    }

    /// Counts each rule that refuses any move in a position, and in the one before it if a player had no move there.
    fn count_refusals(&mut self, position: Option<&State>, weight: u64, machine: &mut Interpreter) {
        let (Some(judge), stuck) = (&mut self.judge, machine.stuck.take()) else { return };
        machine.swap_graphs(judge);
        for position in stuck.iter().chain(position) {
            judge.find_refusing(position, &mut self.refusing);
            self.refusing.iter().for_each(|origin| self.batch.refusals[origin.index()] += weight);
        }
        machine.swap_graphs(judge);
    }
}

impl Referee for Worker<'_> {
    fn next_game(&mut self) -> Option<Playout> {
        let index = self.batch.indexes.next()?;
        let is_watched = index < WATCHED && self.judge.is_some();
        let pause = if is_watched { 0 } else { self.settings.max_moves };
        Some(Playout { pause, ..Playout::new(index, Random::new(self.settings.seed, index)) })
    }

    fn pause(&mut self, game: &mut Playout, position: &State, machine: &mut Interpreter) -> bool {
        let (moves, last) = (game.moves, self.settings.max_moves);
        if moves < last {
            self.count_refusals(Some(position), if moves < WATCHED_MOVES { 1 } else { LATE_SAMPLE }, machine);
            let is_sampled = |&moves: &u64| moves < WATCHED_MOVES || scramble(moves).is_multiple_of(LATE_SAMPLE);
            game.pause = (moves + 1..last).find(is_sampled).unwrap_or(last);
        }
        moves < last
    }

    fn end(&mut self, game: &Playout, position: &State, machine: &mut Interpreter) {
        if game.index < WATCHED {
            self.count_refusals(None, 1, machine);
        }
        machine.stuck = None;
        let (&Playout { index, moves, laps, .. }, batch) = (game, &mut self.batch);
        let ending = position.outcome().map(|outcome| (outcome.verdict, EndedBy::Rule(outcome.cause)));
        let mut scores = SmallVec::new();
        for seat in machine.rules.board.all_seats() {
            scores.push(machine.score(position, seat));
        }
        batch.games.push(SimulatedGame { index, moves, laps, ending, scores });
        batch.hashes.push(game.hash);
        (batch.options, batch.most_options) = (batch.options + game.options, batch.most_options.max(game.most_options));
    }

    fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }
}
