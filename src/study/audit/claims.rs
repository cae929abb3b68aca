//! Judges one example or claim under one set of rules.

use std::collections::HashMap;

use super::explore::{self, Explored};
use super::loops::{self, FixedPolicy, Loop, Span};
use super::report::{Cell, Verdict};
use super::runner::{Budget, Runner};
use super::witness::{Witness, follow};
use super::{fragment, result_of};
use crate::engine::{self, Move, Silent};
use crate::random::Random;
use crate::resolve::Question;
use crate::resolve::{Claim, Example, Step};
use crate::study::examples;
use crate::text::counted;
use crate::{Game, Ruleset, analysis, limits};

/// What a move costs when it is played on a [`Game`], in the units of a budget.
const WORK_PER_MOVE: u64 = 200;

pub struct Judgement {
    pub cell: Cell,
    /// The play that refutes it, and where that play loops back to if it does.
    pub against: Option<(Game, Option<usize>)>,
    /// It is of a fragment, and the message says how far the example could be followed.
    pub is_partial: bool,
}

impl Judgement {
    pub fn plain(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { cell: Cell { verdict, failing_move: None, message: message.into() }, against: None, is_partial: false }
    }

    pub fn refuted(message: String, failing_move: usize, game: Game) -> Self {
        let cell = Cell { verdict: Verdict::Refuted, failing_move: Some(failing_move), message };
        Self { cell, against: Some((game, None)), is_partial: false }
    }

    pub fn witness(&self, audited: &Ruleset) -> Option<Witness> {
        self.against.as_ref().map(|(game, from)| match from {
            Some(from) => Witness::of_loop(audited, game, *from),
            None => Witness::of(audited, game),
        })
    }
}

/// Whether it is about every game that can be played, and so needs a search.
pub fn needs_search(example: &Example) -> bool {
    matches!(example.claim, Some(Claim::NoDraws | Claim::AlwaysWins(_) | Claim::AlwaysEnds | Claim::EndsWithin(_)))
}

pub fn judge(ruleset: &Ruleset, example: &Example, budget: &Budget) -> Judgement {
    let lacks = |question| ruleset.compiled.missing.contains(&question);
    match example.claim {
        Some(Claim::Seeds(claimed)) if !lacks(Question::BoardShape) && !lacks(Question::InitialSeeds) => {
            let total = ruleset.compiled.rules.total_seeds();
            let verdict = if total == claimed { Verdict::Confirmed } else { Verdict::Refuted };
            return Judgement::plain(verdict, format!("the start has {}", counted(total, "seed")));
        }
        _ if !ruleset.is_playable() => {
            let judgement = fragment::judge(ruleset, example).filter(|_| example.claim.is_none());
            return judgement.unwrap_or_else(|| Judgement::plain(Verdict::Undecided, "the rules cannot be played"));
        }
        _ => {}
    }
    let trial = examples::run(ruleset, example);
    match (trial.game, trial.failure, example.claim) {
        (Some(game), Some((span, why)), _) => {
            let is_refusal = |(step, at): &(Step, _)| *at == span && matches!(step, Step::Play(_));
            Judgement::refuted(why, game.played.len() + usize::from(example.steps.iter().any(is_refusal)), game)
        }
        (None, Some((_, why)), _) => Judgement::plain(Verdict::Refuted, why),
        (Some(game), None, Some(Claim::EndsWithin(moves))) => length(&game, moves as usize, budget),
        (Some(game), None, Some(Claim::AlwaysWins(seat))) => {
            search(&game, Claim::AlwaysWins(game.rules().side(seat)), budget)
        }
        (Some(game), None, Some(claim)) if needs_search(example) => search(&game, claim, budget),
        _ => Judgement::plain(Verdict::Confirmed, "it plays out as written"),
    }
}

fn is_against(claim: Claim, verdict: engine::Verdict) -> bool {
    match claim {
        _ if verdict == engine::Verdict::Undecided => false,
        Claim::NoDraws => verdict == engine::Verdict::Draw,
        Claim::AlwaysWins(seat) => verdict != engine::Verdict::Win(seat),
        _ => false,
    }
}

fn finished(start: &Game, line: &[Move]) -> Judgement {
    let game = follow(start, line);
    let moves = game.played.len();
    Judgement::refuted(format!("{} after {}", result_of(&game), counted(moves, "move")), moves, game)
}

fn looping(start: &Game, found: &Loop) -> Judgement {
    let (game, from) = (follow(start, &found.line), start.played.len() + found.from);
    let mut interpreter = start.interpreter();
    let scores = game.rules().board.all_seats().map(|seat| interpreter.score(&game.state, seat).to_string());
    let message = format!("play can go round for ever from move {from}, at {}", scores.collect::<Vec<_>>().join("-"));
    let cell = Cell { verdict: Verdict::Refuted, failing_move: Some(game.played.len()), message };
    Judgement { cell, against: Some((game, Some(from))), is_partial: false }
}

/// The rules give an endless move no result, so the game has not ended in any sense.
fn never_ending_move(start: &Game, line: &[Move]) -> Option<Judgement> {
    let game = follow(start, line);
    let has_no_result = game.state.outcome()?.verdict == engine::Verdict::NoResult;
    let moves = game.played.len();
    has_no_result.then(|| Judgement::refuted(format!("move {moves} never ends"), moves, game))
}

fn search(start: &Game, claim: Claim, budget: &Budget) -> Judgement {
    let rules = start.rules();
    let minds_loops = claim != Claim::NoDraws;
    let positions = if explore::looks_small(rules) { budget.work / 100 } else { budget.work / 2000 };
    let explored = explore::explore(start, positions as usize, budget);
    if let Some(judgement) = by_exploration(start, claim, &explored) {
        return judgement;
    }
    if claim == Claim::AlwaysEnds
        && !rules.rounds
        && let Some(why) = analysis::moves_end(rules).and(analysis::rounds_end(rules))
    {
        return Judgement::plain(Verdict::Confirmed, why);
    }
    let (mut runner, mut games, mut ended) = (Runner::new(start), 0, 0);
    let budget = &Budget { work: budget.work.min(budget.games * 5000), ..*budget };
    while games < budget.games && budget.allows(runner.work) {
        let span = if rules.rounds && games % 2 == 1 { Span::Match } else { Span::Round };
        let found =
            loops::play_to_loop(&mut runner, &mut FixedPolicy::new(budget.seed, games), span, budget.moves, budget);
        let against = match (found, runner.verdict()) {
            (Some(found), _) if minds_loops => Some(looping(start, &found)),
            (_, Some(verdict)) if is_against(claim, verdict) => Some(finished(start, &runner.line)),
            _ if minds_loops && runner.endless => never_ending_move(start, &runner.line),
            _ => None,
        };
        if let Some(judgement) = against {
            return judgement;
        }
        (games, ended) = (games + 1, ended + u64::from(runner.verdict().is_some()));
    }
    let message = format!("nothing against it in {}, of which {ended} ended", counted(games, "sampled game"));
    Judgement::plain(Verdict::Undecided, message)
}

/// Looks for a game of more than `most` moves: by sampling, and then by trying every line.
fn length(start: &Game, most: usize, budget: &Budget) -> Judgement {
    let too_long = |game: Game| {
        let moves = game.played.len();
        Judgement::refuted(format!("play is still going on after {}", counted(most, "move")), moves, game)
    };
    let (mut game, end, mut random) = (start.clone(), start.played.len() + most, Random::new(budget.seed, 0));
    let proof = if start.rules().reads_captures_left { u64::from(limits::PROOF_STEPS) } else { 0 };
    let (mut work, cost, mut is_sure) = (0, WORK_PER_MOVE + proof, true);
    for _ in 0..budget.games {
        while !game.legal.is_empty() && game.played.len() < end && budget.allows(2 * work) {
            game.play_nth(random.below(game.legal.len()), &mut Silent);
            work += cost;
        }
        if !game.legal.is_empty() && game.played.len() == end {
            return too_long(game);
        }
        game.clone_from(start);
    }
    // For each move of the line in hand, the next to try in its place.
    let (mut untried, mut seen) = (vec![0], HashMap::new());
    while let Some(index) = untried.pop() {
        if index == game.legal.len() {
            game.undo();
            continue;
        } else if game.played.len() == end {
            return too_long(game);
        } else if !budget.allows(work) {
            return Judgement::plain(Verdict::Undecided, "no longer game was found, but not all could be tried");
        }
        game.play_nth(index, &mut Silent);
        work += cost;
        match game.state.outcome() {
            Some(outcome) if outcome.verdict == engine::Verdict::Undecided => is_sure = false,
            Some(outcome)
                if outcome.verdict == engine::Verdict::NoResult && is_for_endless_move(&game, outcome.cause) =>
            {
                return Judgement::refuted(format!("move {} never ends", game.played.len()), game.played.len(), game);
            }
            _ => {}
        }
        untried.push(index + 1);
        // If this position has been searched from as late a move before, no longer game can follow it now.
        let latest = seen.entry(game.state.key()).or_insert(0);
        let is_known = *latest >= game.played.len() && !game.rules().reads_repetitions;
        *latest = game.played.len().max(*latest);
        untried.push(if is_known { game.legal.len() } else { 0 });
    }
    match is_sure {
        true => Judgement::plain(Verdict::Confirmed, "it holds on every line of play"),
        false => Judgement::plain(Verdict::Undecided, "some move neither ended nor repeated within the work limit"),
    }
}

fn is_for_endless_move(game: &Game, cause: engine::OriginId) -> bool {
    game.rules().on(engine::Event::Endless).iter().any(|rule| rule.origin == cause)
}

fn by_exploration(start: &Game, claim: Claim, explored: &Explored) -> Option<Judgement> {
    let against = explored.results.iter().filter(|(verdict, _)| is_against(claim, **verdict));
    if let Some((_, line)) = against.min_by_key(|(_, line)| line.len()) {
        return Some(finished(start, line));
    }
    if claim != Claim::NoDraws {
        let endless = explored.endless.as_ref().and_then(|line| never_ending_move(start, line));
        let against = explored.round_loop.as_ref().map(|found| looping(start, found)).or(endless);
        if against.is_some() || explored.has_any_loop {
            return against;
        }
    }
    let message = format!("it holds in all {} that play can reach", counted(explored.positions, "position"));
    explored.complete.then(|| Judgement::plain(Verdict::Confirmed, message))
}
