//! What is counted in a simulation. All of it is whole numbers, so that parts add up exactly in any order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::distinct::Distinct;
use super::guests::{ForfeitCounts, ForfeitedGame};
use crate::engine::{OriginId, Rules, Verdict};

/// The sums over some games. This is part of the shard format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub games: u64,
    pub moves: u64,
    pub laps: u64,
    /// The legal moves, summed over every move made.
    pub options: u64,
    pub most_options: u64,
    /// By seat.
    pub wins: Vec<u64>,
    /// The wins of each entry in the list of players, over all the seats that it played in.
    pub player_wins: Vec<u64>,
    pub draws: u64,
    pub losses: u64,
    pub no_result: u64,
    pub undecided: u64,
    pub unfinished: u64,
    /// How many finished games took each number of moves.
    pub lengths: BTreeMap<u64, u64>,
    /// Each seat's final scores, summed over the finished games, and their squares.
    pub scores: Vec<i128>,
    pub score_squares: Vec<i128>,
    /// For each rule, by `OriginId`: how many games it ended, and how many times it acted.
    pub endings: Vec<u64>,
    pub firings: Vec<u64>,
    /// `None` if some of the games come from a shard of the first release, which did not count this.
    #[serde(default)]
    pub distinct: Option<Distinct>,
    /// The games in which refusals were looked for, and for each rule the positions in which it refused a move.
    #[serde(default)]
    pub watched: u64,
    #[serde(default)]
    pub refusals: Vec<u64>,
    /// A shard has none, since guests cannot be sharded.
    #[serde(skip)]
    pub forfeits: ForfeitCounts,
}

/// One game, as far as it was played.
pub struct SimulatedGame {
    /// Its place in the whole simulation, from 0.
    pub index: u64,
    pub moves: u64,
    pub laps: u64,
    /// `None` if it reached the move limit.
    pub ending: Option<(Verdict, EndedBy)>,
    pub scores: smallvec::SmallVec<[i32; 8]>,
}

pub enum EndedBy {
    Rule(OriginId),
    Forfeit(Box<ForfeitedGame>),
}

impl SimulatedGame {
    /// Whether the rules ended it, so that its length and its scores mean something.
    pub fn is_finished(&self) -> bool {
        matches!(self.ending, Some((_, EndedBy::Rule(_))))
    }
}

impl Counts {
    pub fn new(rules: &Rules) -> Self {
        let (seats, origins) = (rules.board.seats, rules.origins.len());
        Self {
            wins: vec![0; seats],
            player_wins: vec![0; seats],
            scores: vec![0; seats],
            score_squares: vec![0; seats],
            endings: vec![0; origins],
            firings: vec![0; origins],
            distinct: Some(Distinct::default()),
            refusals: vec![0; origins],
            ..Self::default()
        }
    }

    /// Adds a game to every count but `lengths`. Seat `s` was played by entry `s + shift` of the list of players.
    #[inline]
    pub(super) fn record(&mut self, game: &SimulatedGame, shift: usize) {
        self.games += 1;
        self.moves += game.moves;
        self.laps += game.laps;
        let Some((verdict, cause)) = &game.ending else {
            self.unfinished += 1;
            return;
        };
        match cause {
            EndedBy::Rule(origin) => self.endings[origin.index()] += 1,
            EndedBy::Forfeit(forfeited) => self.forfeits.record(1, game.index, forfeited),
        }
        match verdict {
            Verdict::Win(seat) => {
                let (player, seats) = (seat.index() + shift, self.wins.len());
                self.wins[seat.index()] += 1;
                self.player_wins[if player < seats { player } else { player - seats }] += 1;
            }
            Verdict::Draw => self.draws += 1,
            Verdict::Loss => self.losses += 1,
            Verdict::NoResult | Verdict::Undecided => {
                self.no_result += 1;
                self.undecided += u64::from(*verdict == Verdict::Undecided);
            }
        }
        for (seat, &score) in game.scores.iter().enumerate().filter(|_| game.is_finished()) {
            self.scores[seat] += i128::from(score);
            self.score_squares[seat] += i128::from(i64::from(score) * i64::from(score));
        }
    }

    /// The games that the rules ended.
    pub fn finished(&self) -> u64 {
        self.endings.iter().fold(0, |sum, &games| sum.saturating_add(games))
    }

    /// Adds other games of the same rules. Sums saturate, since a shard's file may say anything.
    pub fn add(&mut self, other: &Self) {
        match (&mut self.distinct, &other.distinct) {
            (Some(distinct), Some(more)) => distinct.add(more),
            (distinct, _) => *distinct = None,
        }
        self.forfeits.add(&other.forfeits);
        self.refusals.resize(self.firings.len(), 0);
        let singles = [
            (&mut self.watched, &other.watched),
            (&mut self.games, &other.games),
            (&mut self.moves, &other.moves),
            (&mut self.laps, &other.laps),
            (&mut self.options, &other.options),
            (&mut self.draws, &other.draws),
            (&mut self.losses, &other.losses),
            (&mut self.no_result, &other.no_result),
            (&mut self.undecided, &other.undecided),
            (&mut self.unfinished, &other.unfinished),
        ];
        let lists = [
            (&mut self.wins, &other.wins),
            (&mut self.player_wins, &other.player_wins),
            (&mut self.endings, &other.endings),
            (&mut self.firings, &other.firings),
            (&mut self.refusals, &other.refusals),
        ];
        for (sum, more) in
            singles.into_iter().chain(lists.into_iter().flat_map(|(sums, more)| sums.iter_mut().zip(more)))
        {
            *sum = sum.saturating_add(*more);
        }
        let scores = self.scores.iter_mut().zip(&other.scores);
        for (sum, more) in scores.chain(self.score_squares.iter_mut().zip(&other.score_squares)) {
            *sum = sum.saturating_add(*more);
        }
        for (&length, &games) in &other.lengths {
            let sum = self.lengths.entry(length).or_default();
            *sum = sum.saturating_add(games);
        }
        self.most_options = self.most_options.max(other.most_options);
    }

    /// Whether these could be the counts of games with this many seats and origins.
    pub(super) fn is_sound(&self, seats: usize, origins: usize) -> bool {
        let total = |counts: &mut dyn Iterator<Item = &u64>| counts.map(|&count| u128::from(count)).sum::<u128>();
        let (games, unfinished) = (u128::from(self.games), u128::from(self.unfinished));
        let others = [self.draws, self.losses, self.no_result];
        [self.wins.len(), self.player_wins.len(), self.scores.len(), self.score_squares.len()] == [seats; 4]
            && [self.endings.len(), self.firings.len()] == [origins; 2]
            && total(&mut self.wins.iter().chain(&others)) + unfinished == games
            && total(&mut self.player_wins.iter().chain(&others)) + unfinished == games
            && self.distinct.as_ref().is_none_or(|distinct| (distinct.count().0 == 0) == (games == 0))
            && total(&mut self.endings.iter()) + unfinished == games
            && total(&mut self.lengths.values()) + unfinished == games
    }
}
