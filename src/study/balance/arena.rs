//! Plays the matches of a study, each within its share of the work.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;

use super::{Perfect, Settings};
use crate::engine::{Seat, Verdict};
use crate::players::Strategy;
use crate::players::solve::{Aim, Allowance, solve};
use crate::random::{Random, scramble};
use crate::study::Progress;
use crate::study::diff::walker::Walker;
use crate::study::simulate::{self, Counts, Forfeits, Heading, Interval, SimulatedGame, SimulationReport};
use crate::{Game, Ruleset};

/// The work of a whole study, in the units of `Arena::cost`.
const WORK: f64 = 4e10;
/// The moves that the good player may look at for each of its own: as many as leave work for this many of its games.
const NODES: (f64, f64) = (30.0, 20_000.0);
const GOOD_GAMES: f64 = 1_500.0;
/// A move of a game costs as much as this many that are only looked at, since the search has to be set up.
const OVERHEAD: f64 = 8.0;

/// A player, with the moves that it looks at for each of its own.
#[derive(Clone)]
pub struct Entrant {
    pub strategy: Strategy,
    pub nodes: u64,
}

impl Entrant {
    pub fn named(name: &str, nodes: u64) -> Self {
        Self { strategy: name.parse().expect("the study names its players rightly"), nodes }
    }

    /// As `--player` takes it.
    pub fn name(&self) -> String {
        self.strategy.to_string().trim_start_matches("default:").to_owned()
    }

    pub fn searching(nodes: u64) -> Self {
        Self::named(&format!("nodes={nodes}"), nodes)
    }

    /// A player whose moves vary, and yet are sound enough to keep whatever advantage a seat has.
    pub fn varying(nodes: u64) -> Self {
        Self::named(&format!("mcts:nodes={nodes}"), nodes)
    }
}

/// How one side did in some games.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    pub games: u64,
    pub distinct: u64,
    /// Its share of the points. A win is one point, and a game that nobody wins is shared among the sides.
    pub share: Interval,
    /// Most of the games were repeats, so the interval would mislead.
    pub is_mostly_repeats: bool,
}

pub struct Arena<'a> {
    pub start: &'a Game,
    pub settings: &'a Settings,
    pub progress: &'a Progress,
    /// The moves at the start of a game that are varied.
    pub opening: u64,
    /// The work of an average move, in about the interpreter's own units.
    cost: f64,
    nodes: u64,
    pub forfeits: Mutex<Vec<Forfeits>>,
}

/// Games between players who keep their seats or change them.
pub struct Match<'m> {
    pub from: &'m Game,
    /// One for each seat, or one for all.
    pub entrants: Vec<&'m Entrant>,
    pub rotate: bool,
    /// Who makes the varied moves.
    pub opener: Entrant,
    /// Its share of the study's work.
    pub share: f64,
    /// The fewest and the most games.
    pub games: (u64, u64),
}

impl<'a> Arena<'a> {
    pub fn new(start: &'a Game, settings: &'a Settings, progress: &'a Progress) -> Self {
        let (mut walker, mut random, mut games, mut moves) = (Walker::new(start), Random::new(0, 0), 0_u32, 0_u32);
        walker.limit_effort(start.ruleset.work_limit as u64);
        while games < 200 && walker.work < 20_000 {
            walker.back_to(0);
            while !walker.now().legal.is_empty() && (walker.depth() as u64) < settings.max_moves && walker.work < 40_000
            {
                walker.play(random.below(walker.now().legal.len()));
                moves += 1;
            }
            games += 1;
        }
        // The walker's `work` also counts the search for a proof that no more captures can be made.
        let cost = 40.0 + walker.effort.max(50 * walker.work) as f64 / f64::from(moves.max(1));
        let game = cost * f64::from(moves.max(1)) / f64::from(games);
        let nodes = (WORK * settings.effort.sqrt() / GOOD_GAMES / game).clamp(NODES.0, NODES.1) as u64;
        let unit = 10_u64.pow(nodes.ilog10());
        let (opening, nodes) = (simulate::usual_opening(start), nodes / unit * unit);
        Self { start, settings, progress, opening, cost, nodes, forfeits: Mutex::default() }
    }

    /// A player that the user has named gets as many games as the usual one would.
    pub fn good(&self) -> Entrant {
        let named = self.settings.player.clone();
        named.map_or_else(|| Entrant::searching(self.nodes), |strategy| Entrant { strategy, nodes: self.nodes })
    }

    /// The same start under other rules, if it is a position of theirs.
    pub fn start_under(&self, ruleset: &Ruleset) -> Option<Game> {
        let is_at_start = self.start.is_usual_start(&self.start.state);
        if is_at_start { Game::new(ruleset) } else { Game::from_position(ruleset, &self.start.position()) }.ok()
    }

    /// Players who win together are one side.
    pub fn sides(&self) -> u64 {
        let rules = self.start.rules();
        (rules.board.seats - rules.partners.len()) as u64
    }

    /// The moves that this share of the work pays for.
    pub fn moves(&self, share: f64) -> u64 {
        (WORK * self.settings.effort * share / self.cost) as u64
    }

    /// Who wins with best play, if this share of the work proves it.
    pub fn solve(&self, game: &Game, share: f64) -> Option<Perfect> {
        // The solver looks at each move of a position that it examines.
        let most = self.moves(share) / 10;
        let allowance = Allowance { memory: 256 << 20, time: Duration::MAX, threads: 1 };
        let solution =
            solve(game, Aim::Winner, allowance, &|positions| positions > most || self.progress.is_cancelled());
        solution.ok().filter(|it| it.exact).map(|it| Perfect { kind: it.kind, winner: it.winner })
    }

    /// Only the good player can be a guest, so the cause tells them apart.
    fn note_forfeits(&self, stage: &str, more: &[Forfeits]) {
        let mut known = self.forfeits.lock().unwrap_or_else(PoisonError::into_inner);
        for forfeits in more {
            match known.iter_mut().find(|known| known.cause == forfeits.cause) {
                Some(known) => known.games += forfeits.games,
                None => known.push(Forfeits { reason: format!("{} ({stage})", forfeits.reason), ..forfeits.clone() }),
            }
        }
    }

    /// Plays a match. The score is that of whoever sits at `seat` in its first game. `stage` says what it is for.
    pub fn play(&self, stage: &str, contest: &Match, seat: Seat) -> (SimulationReport, Score) {
        let Match { from, entrants, rotate, opener, share, games: (fewest, most) } = contest;
        let (rules, seats, sides) = (from.rules(), from.ruleset.players() as u64, self.sides());
        let settings = simulate::Settings {
            games: *most,
            // Each match has games of its own.
            seed: stage.bytes().fold(self.settings.seed, |seed, byte| scramble(seed ^ u64::from(byte))),
            max_moves: self.settings.max_moves,
            players: entrants.iter().map(|entrant| entrant.strategy.clone()).collect(),
            rotate: *rotate,
            opening: Some(self.opening),
            opener: opener.strategy.clone(),
            threads: self.settings.threads,
            ..Default::default()
        };
        let nodes = entrants.iter().map(|entrant| entrant.nodes as f64).sum::<f64>() / entrants.len() as f64;
        let (mut counts, mut points) = (Counts::new(rules), 0);
        let mut log = |games: &[SimulatedGame]| {
            for game in games {
                let shift = if *rotate { game.index % seats } else { 0 };
                let seat = Seat(((seat.index() as u64 + seats - shift) % seats) as u8);
                points += match game.ending {
                    Some((verdict @ Verdict::Win(_), _)) => sides * u64::from(rules.is_won_by(verdict, seat)),
                    _ => u64::from(sides > 1),
                };
            }
        };
        // The first games show how many more the work pays for.
        let mut until = *fewest;
        while counts.games < until && !self.progress.is_cancelled() {
            let range = counts.games..until.next_multiple_of(seats);
            self.progress.begin(stage, range.end - range.start);
            counts.add(&simulate::count_quietly(from, &settings, range, self.progress, Some(&mut log)).counts);
            let spent = counts.moves as f64 * (nodes + OVERHEAD) + (counts.games * self.opening * opener.nodes) as f64;
            let affordable = counts.games as f64 * self.moves(*share) as f64 / spent.max(1.0);
            until = (affordable as u64).min(4 * counts.games).min(*most);
        }
        let report = SimulationReport::new(&Heading::new(from, &settings), &counts);
        self.note_forfeits(stage, &report.forfeits);
        let share = Interval::share(points, sides * counts.games, report.independent);
        let (distinct, is_mostly_repeats) = (report.distinct.unwrap_or(0), report.is_mostly_repeats);
        (report, Score { games: counts.games, distinct, share, is_mostly_repeats })
    }
}
