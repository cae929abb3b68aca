//! Grades whether a move, a round and the match must end.

use super::explore::Explored;
use super::loops::{self, Loop, Span};
use super::report::{AuditReport, Ending, Finding, Grade, Kind, Level};
use super::survey::Survey;
use super::witness::{Witness, follow};
use super::{Audit, collapse};
use crate::engine::{Granularity, Happening, Move, Observer, State};
use crate::resolve::{Question, Standing};
use crate::text::counted;
use crate::{Game, analysis};

/// Play from the start that a comparison's own search might miss.
#[derive(Default)]
pub struct Lines {
    pub endless_move: Option<Vec<Move>>,
    pub repetition: Option<Vec<Move>>,
}

struct Grader<'a> {
    audit: &'a Audit<'a>,
    start: &'a Game,
    survey: &'a Survey,
    explored: &'a Explored,
}

pub fn grade(audit: &Audit, start: &Game, survey: &Survey, explored: &Explored, report: &mut AuditReport) -> Lines {
    let grader = Grader { audit, start, survey, explored };
    let has_rounds = start.rules().rounds;
    let ((mut moves, endless_move), ((round, repetition), whole)) = rayon::join(
        || grader.moves(),
        || rayon::join(|| grader.loops(Span::Round), || has_rounds.then(|| grader.loops(Span::Match).0)),
    );
    let from = round.witness.as_ref().and_then(|witness| witness.returns_to);
    let found = repetition.clone().zip(from).map(|(line, from)| Loop { line, from });
    if let Some(found) = found.filter(|found| moves.grade != Grade::LoopReached && grader.is_of_choices(found)) {
        moves = grader.endless_choosing(&found);
    }
    let stated = |question: Option<Question>| {
        let mut answers = audit.ruleset.compiled.answers.iter().filter(|answer| Some(answer.question) == question);
        answers.find(|answer| matches!(answer.standing, Standing::Stated | Standing::Disputed)).and_then(|it| it.span)
    };
    let endings = [
        (Some(moves), Kind::EndlessMove, Some(Question::EndlessMove)),
        (Some(round), Kind::Repetition, Some(Question::Repetition)),
    ];
    for (ending, kind, question) in endings.into_iter().chain([(whole, Kind::Repetition, None)]) {
        let Some(ending) = ending else { continue };
        if ending.grade == Grade::LoopReached {
            // Either the file foresees the loop, or an open question gives the warning and the remedy.
            let id = question.map_or("match", Question::id);
            let finding = Finding::new(kind, id, Level::Note, &ending.message).at(audit.place(stated(question)));
            report.findings.push(finding.shown_by(ending.witness.clone()));
        }
        report.endings.push(ending);
    }
    report.findings.extend(grader.undecided_move());
    report.findings.extend(grader.rarely_ends());
    report.findings.extend(collapse::findings(audit));
    Lines { endless_move, repetition }
}

/// The period of an endless move, in laps and seeds.
#[derive(Default)]
struct Period(Option<(u64, u64)>);

impl Observer for Period {
    const GRANULARITY: Granularity = Granularity::Rules;

    fn see(&mut self, happening: Happening, _: &State) {
        if let Happening::Endless { laps, drops } = happening {
            self.0 = Some((laps, drops));
        }
    }
}

fn describe_endless(game: &Game) -> String {
    let (mut before, mut period) = (game.clone(), Period::default());
    before.undo();
    let name = game.played.last().map_or("", |played| played.name.as_str());
    let circuit = game.rules().tracks[0].region.list(before.state.mover).len() as u64;
    let _ = before.play_observed(name, &mut period);
    let (laps, drops) = period.0.unwrap_or_default();
    let circuits =
        if drops % circuit == 0 { format!(" ({})", counted(drops / circuit, "circuit")) } else { String::new() };
    format!("{name} repeats after {} and {}{circuits}", counted(laps, "lap"), counted(drops, "seed"))
}

impl Grader<'_> {
    fn whence(&self) -> &'static str {
        if self.audit.settings.position.is_some() { "the given position" } else { "the start" }
    }

    fn exhaustion(&self) -> String {
        format!("all {} that play can reach were tried", counted(self.explored.positions, "position"))
    }

    fn moves(&self) -> (Ending, Option<Vec<Move>>) {
        let (ruleset, explored) = (self.audit.ruleset, self.explored);
        let ending = |grade, message, witness| Ending { of: "move", grade, message, witness };
        if let Some(line) = explored.endless.as_ref().or(self.survey.endless.as_ref()) {
            let game = follow(self.start, line);
            let message = format!("A move can go on for ever: at move {}, {}.", line.len(), describe_endless(&game));
            let witness = Witness { shortest: explored.endless.is_some(), ..Witness::of(ruleset, &game) };
            return (ending(Grade::LoopReached, message, Some(witness)), Some(line.clone()));
        }
        if let Some(found) = &explored.move_loop {
            return (self.endless_choosing(found), None);
        }
        let proof = analysis::moves_end(self.start.rules()).map(str::to_owned);
        if let Some(why) = proof.or_else(|| explored.complete.then(|| self.exhaustion())) {
            return (ending(Grade::Proved, format!("Every move ends: {why}."), None), None);
        }
        let ending = match loops::constructed_endless_move(self.start, &self.audit.budget(10_000_000)) {
            (Some((position, chosen)), _) => {
                let game = follow(&position, &[chosen]);
                let message = format!(
                    "In a constructed position, which play was not seen to reach, {}.",
                    describe_endless(&game)
                );
                ending(Grade::LoopConstructed, message, Some(Witness::of(ruleset, &game)))
            }
            (None, tried) => {
                let games = counted(self.survey.sample.games, "random game");
                let but = if self.start.rules().forbids_endless_moves() {
                    ", apart from any that the rules forbid"
                } else {
                    ""
                };
                let message = format!("No endless move was found in {games} and {tried} constructed positions{but}.");
                ending(Grade::NoneFound, message, None)
            }
        };
        (ending, None)
    }

    fn endless_choosing(&self, found: &Loop) -> Ending {
        let (from, to) = (found.from, found.line.len());
        let message = format!(
            "A move can go on for ever, if the player keeps choosing so: the choice after move {from} comes round again \
             after move {to}."
        );
        let witness = Witness::of_loop(self.audit.ruleset, &follow(self.start, &found.line), from);
        Ending { of: "move", grade: Grade::LoopReached, message, witness: Some(witness) }
    }

    /// Whether a loop lies wholly within one move.
    fn is_of_choices(&self, found: &Loop) -> bool {
        let game = follow(self.start, &found.line);
        game.played.iter().skip(found.from).all(|played| played.before.is_within_move())
    }

    fn loops(&self, span: Span) -> (Ending, Option<Vec<Move>>) {
        let (rules, explored) = (self.start.rules(), self.explored);
        let of = match span {
            Span::Match => "match",
            Span::Round if rules.rounds => "round",
            Span::Round => "game",
        };
        let ending = |grade, message, witness| Ending { of, grade, message, witness };
        let has_loop = if span == Span::Match { explored.has_any_loop } else { explored.round_loop.is_some() };
        let proof = analysis::rounds_end(rules).filter(|_| span == Span::Round).map(str::to_owned);
        if let Some(why) = proof.or_else(|| (explored.complete && !has_loop).then(|| self.exhaustion())) {
            let aside = if explored.endless.is_some() || self.survey.endless.is_some() {
                ", though that move may never end"
            } else {
                ""
            };
            return (ending(Grade::Proved, format!("Every {of} has a last move{aside}: {why}."), None), None);
        }
        let budget = self.audit.budget(12_000_000);
        let (sampled, games) = loops::search(self.start, span, &budget);
        let exact = explored.round_loop.clone().filter(|_| span == Span::Round);
        if let Some(found) = sampled.into_iter().chain(exact).min_by_key(|found| found.line.len()) {
            let message =
                format!("A {of} can go on for ever: from {}, {}.", self.whence(), self.describe(&found, span));
            let witness = Witness::of_loop(self.audit.ruleset, &follow(self.start, &found.line), found.from);
            return (ending(Grade::LoopReached, message, Some(witness)), Some(found.line));
        }
        let ending = match loops::constructed_loop(self.start, span, &budget.divided(3)) {
            (Some((position, found)), _) => {
                let how = Grader { start: &position, ..*self }.describe(&found, span);
                let message = format!("From a constructed position, which play was not seen to reach, {how}.");
                let witness = Witness::of_loop(self.audit.ruleset, &follow(&position, &found.line), found.from);
                ending(Grade::LoopConstructed, message, Some(witness))
            }
            (None, tried) => {
                let games = counted(games, "game");
                ending(
                    Grade::NoneFound,
                    format!("No loop was found in {games} and {tried} constructed positions."),
                    None,
                )
            }
        };
        (ending, None)
    }

    fn describe(&self, found: &Loop, span: Span) -> String {
        let (from, to) = (found.from, found.line.len());
        match span {
            Span::Match => format!("a round begins after move {to} just as one did after move {from}"),
            Span::Round if self.start.rules().reads_repetitions && !self.is_of_choices(found) => format!(
                "the position after move {from} has stood {} times by move {to}, and no rule has stopped play",
                loops::VISITS
            ),
            Span::Round => format!("the position after move {from} comes round again after move {to}"),
        }
    }

    fn undecided_move(&self) -> Option<Finding> {
        let line = self.survey.undecided.as_ref()?;
        let message = format!("Move {} neither ended nor repeated within the work limit.", line.len());
        let witness = Witness::of(self.audit.ruleset, &follow(self.start, line));
        Some(
            Finding::new(Kind::UndecidedMove, Question::EndlessMove.id(), Level::Warning, message)
                .shown_by(Some(witness)),
        )
    }

    fn rarely_ends(&self) -> Option<Finding> {
        let sample = &self.survey.sample;
        let message = format!(
            "Random games rarely end: {} of {} did within {} moves. People who play to win may do better.",
            sample.games - sample.unfinished,
            sample.games,
            self.audit.limits.max_moves
        );
        let level = if self.start.rules().rounds { Level::Note } else { Level::Warning };
        (sample.games >= 5 && sample.unfinished * 4 > sample.games * 3)
            .then(|| Finding::new(Kind::RarelyEnds, Question::EndCondition.id(), level, message))
    }
}
