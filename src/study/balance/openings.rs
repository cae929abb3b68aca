//! Which first moves are best.

use serde::Serialize;

use super::arena::{Arena, Entrant, Match, Score};
use super::seats::Perfect;
use crate::engine::Silent;

/// With more first moves than this, each would get too few games.
const MOST: usize = 40;

#[derive(Debug, Default, Serialize)]
pub struct Openings {
    /// The best first.
    pub moves: Vec<Opening>,
    /// The best, if it is surely better than each of the others.
    pub dominant: Option<String>,
    /// Why the first moves were not compared, if they were not.
    pub obstacle: Option<String>,
    /// The player who went on from each.
    pub player: String,
}

#[derive(Debug, Serialize)]
pub struct Opening {
    #[serde(rename = "move")]
    pub name: String,
    /// The points of the player who made it.
    #[serde(flatten)]
    pub score: Score,
    pub perfect: Option<Perfect>,
}

/// `is_solved` says that the start could be solved, so that each first move may be.
pub(super) fn study(arena: &Arena, is_solved: bool) -> Openings {
    let (start, count) = (arena.start, arena.start.legal.len());
    let obstacle = match count {
        _ if start.is_chance() => Some("the game begins with a lot".into()),
        0 | 1 => Some("the first player has no choice".into()),
        2..=MOST => None,
        _ => Some(format!("there are {count} first moves, and the limit is {MOST}")),
    };
    if obstacle.is_some() {
        return Openings { obstacle, ..Openings::default() };
    }
    // Each move needs many games, so a quicker player than the good one goes on from it, unless that was named.
    let nodes = (arena.good().nodes / 4).max(10);
    let player = if arena.settings.player.is_some() { arena.good() } else { Entrant::searching(nodes) };
    let opener = Entrant::varying(nodes);
    let opening = |(index, legal): (usize, crate::Move)| {
        let (mut from, name) = (start.clone(), legal.name().to_owned());
        from.play_nth(index, &mut Silent);
        let (share, opener) = (0.25 / count as f64, opener.clone());
        let contest = Match { from: &from, entrants: vec![&player], rotate: false, opener, share, games: (8, 400) };
        let score = arena.play(&format!("games after {name}"), &contest, start.state.player()).1;
        let perfect = is_solved.then(|| arena.solve(&from, 0.1 / count as f64)).flatten();
        Opening { name, score, perfect }
    };
    let mut moves: Vec<Opening> = start.moves().into_iter().enumerate().map(opening).collect();
    moves.sort_by(|one, other| other.score.share.estimate.total_cmp(&one.score.share.estimate));
    let wins = |it: &Opening| it.perfect.as_ref().map(|perfect| perfect.winner == Some(start.player()));
    let alone_wins = moves.iter().find(|it| wins(it) == Some(true));
    let alone_wins = alone_wins.filter(|_| moves.iter().filter(|it| wins(it) == Some(false)).count() + 1 == count);
    let is_far_ahead = !moves[0].score.is_mostly_repeats
        && moves[1..].iter().all(|other| other.score.share.high < moves[0].score.share.low);
    let dominant = alone_wins.or(is_far_ahead.then(|| &moves[0])).map(|it| it.name.clone());
    Openings { moves, dominant, obstacle: None, player: player.name() }
}
