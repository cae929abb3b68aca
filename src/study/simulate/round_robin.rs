//! Sets each of several players against each other, and rates them.

use serde::Serialize;

use super::ratings::{self, Pairing};
use super::{Heading, Interval, Settings, SimulationReport, count_quietly, usual_opening};
use crate::Game;
use crate::players::Strategy;
use crate::study::Progress;
use crate::text::counted;

const MOST_PLAYERS: usize = 32;

#[derive(Debug, Serialize)]
pub struct RoundRobin {
    pub game: String,
    pub position: String,
    pub seed: u64,
    /// The games asked of each pair.
    pub requested: u64,
    /// The moves at the start of each game that were made at random.
    pub random_opening: u64,
    pub interrupted: bool,
    /// The highest first. A player who played no game has none.
    pub ratings: Vec<Rating>,
    /// One for each pair.
    pub matches: Vec<SimulationReport>,
}

#[derive(Debug, Serialize)]
pub struct Rating {
    pub player: String,
    /// Its place in the list of players, from 0.
    pub index: usize,
    /// On the Elo scale, where the mean of these players is 0.
    pub rating: Interval,
    pub games: u64,
    /// One for a win, and a half for a game that nobody won.
    pub points: f64,
    pub forfeited: u64,
}

/// Each pair of players as indexes, the earlier first.
fn pairs(players: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..players).flat_map(move |one| (one + 1..players).map(move |other| [one, other]))
}

/// Guests of one name become `bot`, `bot #2` and so on.
fn told_apart(players: &[Strategy]) -> Vec<Strategy> {
    let name = |(index, player): (usize, &Strategy)| match players[..index]
        .iter()
        .filter(|earlier| earlier.to_string() == player.to_string())
        .count()
    {
        0 => player.clone(),
        earlier => player.clone().renamed(format!("{player} #{}", earlier + 1)),
    };
    players.iter().enumerate().map(name).collect()
}

/// The settings of each pair's match, in which they change seats after each game. `Err` says why there can be none.
pub fn matches(start: &Game, settings: &Settings) -> Result<Vec<Settings>, String> {
    let (players, seats) = (settings.players.len(), start.ruleset.players());
    if seats != 2 {
        return Err(format!(
            "a round robin needs a game for two, and {} has {}",
            start.ruleset.name(),
            counted(seats, "seat")
        ));
    } else if !(2..=MOST_PLAYERS).contains(&players) {
        return Err(format!("a round robin needs from 2 to {MOST_PLAYERS} players, not {players}"));
    }
    let (named, opening) =
        (told_apart(&settings.players), Some(settings.opening.unwrap_or_else(|| usual_opening(start))));
    let each = pairs(players).map(|pair| {
        let players = pair.map(|entry| named[entry].clone()).into();
        let settings = Settings { players, rotate: true, opening, ..settings.clone() };
        settings.check(start).map(|()| settings)
    });
    each.collect()
}

pub fn run(start: &Game, settings: &Settings, progress: &Progress) -> Result<RoundRobin, String> {
    let play = |pair: &Settings| {
        progress.begin(&format!("{} against {}", pair.players[0], pair.players[1]), pair.games);
        SimulationReport::new(
            &Heading::new(start, pair),
            &count_quietly(start, pair, 0..pair.games, progress, None).counts,
        )
    };
    let matches: Vec<SimulationReport> = matches(start, settings)?.iter().map(play).collect();
    let played = || pairs(settings.players.len()).zip(&matches);
    let pairing = |(players, report): ([usize; 2], &SimulationReport)| {
        // A match weighs as much as its different games.
        let games = report.independent as f64;
        Pairing { players, games, points: report.points(0) * games / report.games.max(1) as f64 }
    };
    let intervals = ratings::rate(settings.players.len(), &played().map(pairing).collect::<Vec<_>>());
    let unplayed = |(index, (player, rating)): (usize, (Strategy, Interval))| Rating {
        player: player.to_string(),
        index,
        rating,
        games: 0,
        points: 0.0,
        forfeited: 0,
    };
    let mut ratings: Vec<Rating> =
        told_apart(&settings.players).into_iter().zip(intervals).enumerate().map(unplayed).collect();
    for (pair, report) in played() {
        for (entry, player) in pair.into_iter().enumerate() {
            let rating = &mut ratings[player];
            rating.games += report.games;
            rating.points += report.points(entry);
            rating.forfeited += report.forfeits.iter().filter(|it| it.entry == entry).map(|it| it.games).sum::<u64>();
        }
    }
    ratings.retain(|rating| rating.games > 0);
    ratings.sort_by(|one, other| other.rating.estimate.total_cmp(&one.rating.estimate));
    let interrupted = matches.iter().any(|report| report.interrupted);
    Ok(RoundRobin {
        game: start.ruleset.name(),
        position: start.position(),
        seed: settings.seed,
        requested: settings.games,
        random_opening: matches[0].random_opening,
        interrupted,
        ratings,
        matches,
    })
}

impl SimulationReport {
    /// The points of one of two players.
    pub fn points(&self, entry: usize) -> f64 {
        (self.games + self.player_wins[entry] - self.player_wins[1 - entry]) as f64 / 2.0
    }
}
