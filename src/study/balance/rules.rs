//! What changes when each rule is taken out.

use std::collections::HashSet;

use rayon::prelude::*;
use serde::Serialize;

use super::arena::Arena;
use super::seats::{Seats, Trial};
use crate::Game;
use crate::study::audit::impact;
use crate::study::audit::report::Impact;
use crate::study::audit::runner::Budget;
use crate::study::diff::{self, Limits};
use crate::study::flat;
use crate::syntax::{Keyword, Node};

/// A rule is rare if taking it out changes less than this share of random games, and surely less than twice that.
const RARE: f64 = 0.01;
/// The most rules that are tried. Each needs a compilation and a search of its own.
const MOST: usize = 200;

#[derive(Debug, Serialize)]
pub struct Rule {
    /// Its title if it has a name, and otherwise the statement without its block.
    pub rule: String,
    pub at: String,
    pub effect: Effect,
    /// How often it acts or refuses a move in a game, at random and between good players. `None` for a mere setting.
    pub per_game: Option<PerGame>,
    /// Random games with it against the same games without it.
    pub without: Option<Impact>,
    /// The shortest play that was found to go otherwise without it.
    pub moves: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct PerGame {
    pub random: f64,
    pub good: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// It says what a convention would say in its place.
    Convention,
    /// Without it, play is proved to be the same.
    None,
    /// No play was found that it changes.
    Idle,
    Rare,
    Matters,
    /// Too few games were played to tell.
    Unsure,
    /// The other statements make no game without it.
    Needed,
    /// The study was stopped first, or there are too many rules.
    Untried,
}

/// A statement that can be taken out, and the outermost statement that it is or is in.
type Candidate<'r> = (usize, &'r Node);

pub(super) fn study(arena: &Arena, seats: &Seats) -> Vec<Rule> {
    use Keyword::{
        Board, Counter, Define, Direction, Flag, Mark, Move, Param, Players, Pointer, Role, Seed, Sow, Start,
        Territory, Track,
    };
    let statements = flat::statements(&arena.start.ruleset);
    let mut candidates: Vec<Candidate> = Vec::new();
    for (index, &node) in statements.iter().enumerate() {
        match node.keyword {
            // These say what the game is played with, or only give something a name.
            Board | Players | Start | Territory | Param | Define | Mark | Counter | Flag | Pointer | Role | Seed => {}
            // A game has these whatever is taken out, so their lines are tried one by one.
            Sow | Move if node.name.is_empty() => {
                let lines = node.children.iter().filter(|line| !matches!(line.keyword, Direction | Track));
                candidates.extend(lines.filter(|line| !line.keyword.is_remark()).map(|line| (index, line)));
            }
            _ => candidates.push((index, node)),
        }
    }
    let (lines, share) = (flat::lines(&arena.start.ruleset), 0.1 / candidates.len().clamp(4, MOST) as f64);
    arena.progress.begin("taking out each rule", candidates.len() as u64);
    let rule = |(rank, &(index, node)): (usize, &Candidate)| {
        let outer = statements[index];
        let rest = outer.children.iter().filter(|line| !std::ptr::eq(*line, node)).cloned().collect();
        let left = if std::ptr::eq(outer, node) { String::new() } else { flat::line(&outer.with_block(rest)) };
        let mut rule = Rule {
            rule: if node.name.is_empty() { flat::heading(node) } else { node.title() },
            at: arena.start.ruleset.compiled.sources.locate(node.span),
            effect: Effect::Untried,
            per_game: per_game(arena.start, node, &seats.random)
                .zip(per_game(arena.start, node, &seats.good))
                .map(|(random, good)| PerGame { random, good }),
            without: None,
            moves: None,
        };
        if rank < MOST && !arena.progress.is_cancelled() {
            let without = flat::compile(lines[..index].iter().chain([&left]).chain(&lines[index + 1..]));
            match without.and_then(|ruleset| arena.start_under(&ruleset)) {
                Some(without) if diff::compile_alike(arena.start.rules(), without.rules()) => {
                    rule.effect = Effect::Convention
                }
                Some(without) => compare(arena, &without, share, &mut rule),
                None => rule.effect = Effect::Needed,
            }
        }
        arena.progress.advance(1);
        rule
    };
    candidates.par_iter().enumerate().map(rule).collect()
}

/// The count of the statement's busiest part, since one statement may compile to several rules that act together.
fn per_game(start: &Game, node: &Node, trial: &Trial) -> Option<f64> {
    let mut spans = HashSet::new();
    node.walk(&mut |line| _ = spans.insert(line.span));
    let origins = start.rules().origins.iter().filter(|origin| origin.span.is_some_and(|span| spans.contains(&span)));
    let names: HashSet<&String> = origins.map(|origin| &origin.name).collect();
    trial.rules.iter().filter(|row| names.contains(&row.rule)).map(|row| row.per_game).reduce(f64::max)
}

fn compare(arena: &Arena, without: &Game, share: f64, rule: &mut Rule) {
    let (moves, seed, max_moves) = (arena.moves(share), arena.settings.seed, arena.settings.max_moves as usize);
    let limits = Limits { positions: (moves / 100).min(50_000), moves: (moves / 10).min(500_000), max_moves, seed };
    let comparison = diff::search_quietly(arena.start, without, &limits, arena.progress);
    if comparison.differ() == Some(false) {
        rule.effect = Effect::None;
        return;
    }
    let budget = Budget { work: 20 * moves, games: 5_000, moves: max_moves, seed, progress: arena.progress };
    rule.without = impact::measure(arena.start, without, &budget).impact;
    rule.moves = (comparison.differ() == Some(true)).then_some(comparison.moves);
    rule.effect = match rule.without.as_ref().map(|impact| impact.touched) {
        _ if arena.progress.is_cancelled() => Effect::Untried,
        Some(touched) if touched.estimate >= RARE => Effect::Matters,
        Some(touched) if touched.high > 2.0 * RARE => Effect::Unsure,
        Some(touched) if touched.estimate > 0.0 || rule.moves.is_some() => Effect::Rare,
        Some(_) => Effect::Idle,
        None => Effect::Unsure,
    };
}
