//! The counts of a simulation as the figures that people read.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::distinct::Distinct;
use super::{Counts, Forfeits, Interval, Settings};
use crate::Game;
use crate::engine::OriginId;

/// What was played: all that a report needs besides the counts. This is part of the shard format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    pub game: String,
    pub position: String,
    /// One for each seat of the first game.
    pub players: Vec<String>,
    pub rotate: bool,
    #[serde(default)]
    pub random_opening: u64,
    pub seed: u64,
    pub max_moves: u64,
    /// `None` in a shard of the first release.
    #[serde(default)]
    pub max_laps: Option<u64>,
    /// The games asked for.
    pub games: u64,
    /// Indexed by `OriginId`.
    pub rules: Vec<RuleLabel>,
    /// A guest may have any name, and is never in a shard.
    #[serde(skip)]
    has_guest: bool,
}

/// How a rule is named to the reader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleLabel {
    pub name: String,
    pub reason: String,
    pub at: String,
    /// It is a move or a rule that can act, and not only a condition on moves.
    pub acts: bool,
    /// It is a condition on moves.
    #[serde(default)]
    pub refuses: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct SimulationReport {
    pub game: String,
    pub position: String,
    pub players: Vec<String>,
    pub rotate: bool,
    /// The moves at the start of each game that were made at random.
    pub random_opening: u64,
    pub seed: u64,
    pub max_moves: u64,
    pub max_laps: u64,
    /// The games asked for.
    pub requested: u64,
    /// The run was stopped before all the requested games were played.
    pub interrupted: bool,
    pub games: u64,
    /// How many of them differ. `None` if they come from a shard of the first release.
    pub distinct: Option<u64>,
    /// There were too many to count one by one.
    pub distinct_is_estimate: bool,
    /// The games that the intervals rest on. Where a player thinks, a game that was repeated counts once.
    pub independent: u64,
    /// The intervals would mislead, since the players mostly repeated their games, or may have.
    pub is_mostly_repeats: bool,
    pub moves: u64,
    pub laps: u64,
    /// By seat.
    pub wins: Vec<u64>,
    pub draws: u64,
    pub losses: u64,
    pub no_result: u64,
    pub unfinished: u64,
    /// Those of `no_result` in which a move took more than `max_laps`, or reached the work limit.
    pub undecided: u64,
    /// By seat, as shares of all the games.
    pub win_rates: Vec<Interval>,
    /// The wins of each entry in `players`, over all the seats that it played in.
    pub player_wins: Vec<u64>,
    pub player_win_rates: Vec<Interval>,
    /// Each seat's mean final score, if two games at least were finished.
    pub scores: Vec<Option<Interval>>,
    /// The lengths of the finished games, if there are any.
    pub length: Option<Length>,
    pub branching: Branching,
    /// The commonest first.
    pub endings: Vec<EndingCount>,
    /// The games that no rule ended, because a guest gave no legal move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forfeits: Vec<Forfeits>,
    pub rules: Vec<Firing>,
}

/// The moves in a game.
#[derive(Clone, Debug, Serialize)]
pub struct Length {
    pub mean: Option<Interval>,
    pub shortest: u64,
    /// Half way between the middle two, if there are two.
    #[serde(serialize_with = "without_needless_point")]
    pub median: f64,
    pub longest: u64,
    /// Bars of equal width. The last may be wider, so that a few long games do not squash the rest.
    pub histogram: Vec<Bar>,
}

/// The games that took from `from` to `to` moves, both included.
#[derive(Clone, Debug, Serialize)]
pub struct Bar {
    pub from: u64,
    pub to: u64,
    pub games: u64,
}

/// The legal moves that there were to choose from.
#[derive(Clone, Debug, Serialize)]
pub struct Branching {
    pub mean: f64,
    pub most: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct EndingCount {
    pub rule: String,
    pub reason: String,
    pub at: String,
    pub games: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Firing {
    pub rule: String,
    pub at: String,
    /// It is a condition on moves, and `times` counts the positions in which it refused one.
    pub refuses: bool,
    pub times: u64,
    /// The games in which `times` was counted.
    pub games: u64,
    pub per_game: f64,
}

const BARS: u64 = 16;

impl Heading {
    /// The laps that a move was given. The first release gave as many as play does.
    pub fn lap_limit(&self) -> u64 {
        self.max_laps.unwrap_or(crate::limits::LAPS.into())
    }

    /// Random players repeat a game only as often as it is likely, so their repeats are fair samples.
    fn has_thinker(&self) -> bool {
        self.has_guest || self.players.iter().any(|player| player != "random")
    }

    pub fn new(start: &Game, settings: &Settings) -> Self {
        let (rules, seats) = (start.rules(), start.ruleset.players());
        let moves = rules.actions.iter().map(|action| action.origin);
        let acting: BTreeSet<OriginId> = moves.chain(rules.events.iter().flatten().map(|rule| rule.origin)).collect();
        let refusers = rules.refusers();
        let labels = (0..).map(OriginId).zip(&rules.origins).map(|(id, origin)| RuleLabel {
            name: origin.name.clone(),
            reason: origin.reason.clone(),
            at: start.ruleset.locate(id),
            acts: acting.contains(&id),
            refuses: refusers.contains(&id),
        });
        Self {
            game: start.ruleset.name(),
            position: start.position(),
            players: (0..seats).map(|seat| settings.seated(seat, 0, seats).to_string()).collect(),
            rotate: settings.rotate,
            random_opening: settings.opening(start),
            seed: settings.seed,
            max_moves: settings.max_moves,
            max_laps: Some(settings.max_laps),
            games: settings.games,
            rules: labels.collect(),
            has_guest: settings.players.iter().any(|player| player.is_guest()),
        }
    }
}

impl SimulationReport {
    pub fn new(heading: &Heading, counts: &Counts) -> Self {
        let Counts { games, moves, laps, draws, losses, no_result, unfinished, undecided, .. } = *counts;
        let (distinct, is_exact) = counts.distinct.as_ref().map(Distinct::count).unzip();
        let distinct = distinct.map(|distinct| distinct.min(games));
        let independent = distinct.filter(|_| heading.has_thinker()).unwrap_or(games);
        let weight = independent as f64 / games.max(1) as f64;
        let rates = |wins: &[u64]| wins.iter().map(|&wins| Interval::share(wins, games, independent)).collect();
        let scores = counts.scores.iter().zip(&counts.score_squares);
        let ended = heading.rules.iter().zip(&counts.endings).filter(|&(_, &games)| games > 0);
        let mut endings: Vec<EndingCount> = ended
            .map(|(rule, &games)| EndingCount {
                rule: rule.name.clone(),
                reason: rule.reason.clone(),
                at: rule.at.clone(),
                games,
            })
            .collect();
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.games));
        let per = |amount: u64, count: u64| amount as f64 / count.max(1) as f64;
        let row = |rule: &RuleLabel, refuses, times, games| Firing {
            rule: rule.name.clone(),
            at: rule.at.clone(),
            refuses,
            times,
            games,
            per_game: per(times, games),
        };
        let fired = heading.rules.iter().zip(&counts.firings).filter(|(rule, _)| rule.acts);
        let fired = fired.map(|(rule, &times)| row(rule, false, times, games));
        let refused = heading.rules.iter().zip(&counts.refusals).filter(|(rule, _)| rule.refuses && counts.watched > 0);
        let refused = refused.map(|(rule, &times)| row(rule, true, times, counts.watched));
        Self {
            game: heading.game.clone(),
            position: heading.position.clone(),
            players: heading.players.clone(),
            rotate: heading.rotate,
            random_opening: heading.random_opening,
            seed: heading.seed,
            max_moves: heading.max_moves,
            max_laps: heading.lap_limit(),
            requested: heading.games,
            interrupted: games < heading.games,
            games,
            distinct,
            distinct_is_estimate: is_exact == Some(false),
            independent,
            is_mostly_repeats: heading.has_thinker() && distinct.is_none_or(|distinct| 2 * distinct < games),
            moves,
            laps,
            wins: counts.wins.clone(),
            draws,
            losses,
            no_result,
            unfinished,
            undecided,
            win_rates: rates(&counts.wins),
            player_wins: counts.player_wins.clone(),
            player_win_rates: rates(&counts.player_wins),
            scores: scores
                .map(|(&sum, &squares)| weighted_mean(counts.finished(), sum as f64, squares as f64, weight))
                .collect(),
            length: Length::new(counts, weight),
            branching: Branching { mean: per(counts.options, moves), most: counts.most_options },
            endings,
            forfeits: counts.forfeits.report(&heading.players),
            rules: fired.chain(refused).collect(),
        }
    }
}

/// A mean whose interval rests on only this share of the values.
fn weighted_mean(count: u64, sum: f64, squares: f64, weight: f64) -> Option<Interval> {
    let whole = Interval::mean(count, sum, squares)?;
    let spread = (whole.high - whole.estimate) / weight.sqrt();
    Some(if weight < 1.0 {
        Interval { low: whole.estimate - spread, high: whole.estimate + spread, ..whole }
    } else {
        whole
    })
}

impl Length {
    fn new(counts: &Counts, weight: f64) -> Option<Self> {
        let (lengths, finished) = (&counts.lengths, counts.finished());
        let (shortest, longest) = (*lengths.first_key_value()?.0, *lengths.last_key_value()?.0);
        let nth = |rank: u64| {
            let mut seen = 0;
            let reached = lengths.iter().find(|&(_, games)| {
                seen += games;
                seen >= rank
            });
            reached.map_or(longest, |(&length, _)| length)
        };
        let total =
            |weigh: fn(f64) -> f64| lengths.iter().map(|(&length, &games)| weigh(length as f64) * games as f64).sum();
        let usual = nth(finished - finished / 200);
        let width = round_up((usual - shortest) / BARS + 1);
        let histogram = (shortest / width..=usual / width).map(|bar| {
            let from = bar * width;
            let end = from.saturating_add(width - 1);
            let to = if bar == usual / width { longest.max(end) } else { end };
            Bar { from, to, games: lengths.range(from..=to).map(|(_, games)| games).sum() }
        });
        let mean = weighted_mean(finished, total(|length| length), total(|length| length * length), weight);
        let median = f64::midpoint(nth(finished.div_ceil(2)) as f64, nth(finished / 2 + 1) as f64);
        Some(Self { mean, shortest, median, longest, histogram: histogram.collect() })
    }
}

/// Writes `44` rather than `44.0`, for programs that read the field as a whole number.
fn without_needless_point<S: serde::Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { serializer.serialize_u64(*number as u64) } else { serializer.serialize_f64(*number) }
}

/// The first of 1, 2, 5, 10, 20, 50 and so on that is at least `number`.
pub fn round_up(number: u64) -> u64 {
    let power = 10_u64.pow(number.ilog10());
    [1, 2, 5].map(|step| power * step).into_iter().find(|&round| round >= number).unwrap_or(power * 10)
}
