//! A fit's report as a document.

use super::document::{Block, Document, Picture};
use crate::Ruleset;
use crate::study::fit::report::{Candidate, Failure, FitReport, Open, Test};
use crate::text::{counted, listed};

/// The pieces of evidence that are named, and the lines that are given for one open point.
const NAMED: usize = 6;

/// With `all`, every line that was searched is listed.
pub fn report(report: &FitReport, ruleset: &Ruleset, all: bool) -> Document {
    let mut document =
        Document { title: format!("Rules that fit the play of {}", ruleset.title()), blocks: summary(report) };
    let fits = report.candidates.first().is_some_and(|first| first.fits);
    document.section("The first move that fails", report.failure.iter().flat_map(failure).collect());
    let mut candidates: Vec<Block> =
        report.candidates.iter().zip(1..).map(|(it, number)| candidate(it, number)).collect();
    if report.candidates.iter().any(|candidate| !candidate.lines.is_empty()) {
        let advice = "Where the file has a block of the same name, put the lines inside it. `--write FILE.sow` saves the first candidate as a whole file.";
        candidates.push(Block::Hint(advice.into()));
    }
    document.section(if fits { "Candidates" } else { "The nearest rules" }, candidates);
    if !report.settled.is_empty() {
        let lines = listed(report.settled.iter().map(|line| code(line)), "and");
        let text = format!("All the rules that were found to fit have {lines}.");
        document.section("What the evidence settles", vec![Block::Paragraph(text)]);
    }
    document.section("What it leaves open", open(&report.open));
    document.section("A position that would tell them apart", report.test.iter().flat_map(test).collect());
    document.section("What was searched", extent(report, all));
    document
}

fn code(line: &str) -> String {
    if line.is_empty() { "no such rule".into() } else { format!("`{}`", line.strip_prefix("add ").unwrap_or(line)) }
}

fn some_of(items: impl ExactSizeIterator<Item = String>, conjunction: &str) -> String {
    let more = items.len().saturating_sub(NAMED);
    listed(items.take(NAMED).chain((more > 0).then(|| format!("{more} more"))), conjunction)
}

fn summary(report: &FitReport) -> Vec<Block> {
    let sum = |part: fn(&_) -> usize| report.evidence.iter().map(part).sum::<usize>();
    let (moves, boards) = (counted(sum(|it| it.moves), "move"), counted(sum(|it| it.boards), "whole board"));
    let titles = some_of(report.evidence.iter().map(|item| item.title.clone()), "and");
    let verdict = match report.candidates.first() {
        Some(first) if first.fits && first.lines.is_empty() && first.choices.is_empty() => {
            "The file fits it as it stands."
        }
        Some(first) if first.fits => "Some rules fit it all. The simplest come first.",
        _ => "None of the rules that were tried fits it all.",
    };
    let mut blocks = vec![Block::Paragraph(format!("The evidence is {titles}: {moves}, with {boards}. {verdict}"))];
    if report.set_aside > 0 {
        let examples = counted(report.set_aside, "example");
        blocks.push(Block::Aside(format!(
            "Not used: {examples}, as being for other choices, known to be false, or the editor's own."
        )));
    }
    blocks
}

fn candidate(candidate: &Candidate, number: usize) -> Block {
    let title = match candidate.fits {
        true => format!("Fits all {}", counted(candidate.of, "move")),
        false => format!("Agrees with {} of {}", candidate.agreed, counted(candidate.of, "move")),
    };
    let choices = listed(candidate.choices.iter().map(|choice| code(choice)), "and");
    let mut body: Vec<Block> =
        (!choices.is_empty()).then(|| Block::Paragraph(format!("Read the source as {choices}."))).into_iter().collect();
    if !candidate.lines.is_empty() {
        body.push(Block::Code(candidate.lines.join("\n")));
    } else if body.is_empty() {
        body.push(Block::Paragraph("The file as it stands.".into()));
    }
    if candidate.fits && candidate.unended > 0 {
        let games = counted(candidate.unended, "game");
        body.push(Block::Paragraph(format!("These rules do not end {games} that the record gives a result for. Unless the players stopped early, the ending is wrong.")));
    }
    Block::Numbered { number, level: None, title, body }
}

fn failure(failure: &Failure) -> Vec<Block> {
    let Failure { evidence, number, at, message, .. } = failure;
    let place = failure.written.as_ref().map_or("the start".into(), |written| format!("move {number}, `{written}`,"));
    let message = message.trim_end_matches('.');
    let mut blocks =
        vec![Block::Paragraph(format!("The nearest rules fail at {place} of {evidence} ({at}): {message}."))];
    let picture = |game| Block::Pictures(vec![Picture::of_game("Where they leave the game".into(), game, None)]);
    blocks.extend(failure.game.as_ref().map(picture));
    blocks.push(Block::Paragraph(match &failure.misprint {
        Some(misprint) => format!("One misprint would explain it. They fit all the evidence if {misprint}."),
        None => "No single misprint of a number, a move or a result was found that would explain it.".into(),
    }));
    if failure.misprint.is_none() {
        let advice = "Check how the play was copied: every row, of labels or of seeds, runs from South's left, and a move that is not known is written `unknown`.";
        blocks.push(Block::Aside(advice.into()));
    }
    blocks
}

fn open(points: &[Open]) -> Vec<Block> {
    let item = |point: &Open, others: &[String]| {
        let others = some_of(others.iter().map(|line| code(line)), "or");
        format!("{}{}: {}, or else {others}.", point.about[..1].to_uppercase(), &point.about[1..], code(&point.first))
    };
    let differing: Vec<String> =
        points.iter().filter(|it| !it.others.is_empty()).map(|it| item(it, &it.others)).collect();
    let alike: Vec<String> = points.iter().flat_map(|point| &point.alike).map(|line| code(line)).collect();
    let mut blocks = Vec::new();
    if !differing.is_empty() {
        blocks.push(Block::Paragraph(
            "On each point the first candidate's answer comes first. Another may need other lines changed with it."
                .into(),
        ));
        blocks.push(Block::List(differing));
    }
    if !alike.is_empty() {
        let lines = listed(alike, "and");
        blocks.push(Block::Aside(format!(
            "These fit too, and a short search found no play that tells them from the first candidate: {lines}."
        )));
    }
    blocks
}

fn test(test: &Test) -> Vec<Block> {
    let first = &test.answers[0].game;
    let have_same_seeds =
        test.answers.iter().skip(1).any(|it| (it.game.rows(), it.game.stores()) == (first.rows(), first.stores()));
    let picture = |(at, answer): (usize, &crate::study::fit::report::Answer)| {
        let mut caption =
            if at == 0 { "The first candidate".into() } else { format!("With {}", listed(&answer.rules, "and")) };
        let legal: Vec<String> = answer.game.moves().iter().map(ToString::to_string).collect();
        if have_same_seeds && !legal.is_empty() {
            caption += &format!(" (legal: {})", crate::notation::moves::summary(&legal));
        }
        Picture::of_game(caption.replace('`', ""), &answer.game, Some(first))
    };
    let (player, play) = (test.before.player(), &test.play);
    vec![
        Block::Paragraph(format!(
            "Ask a player, or look in another record: what happens if {player} plays `{play}` here?"
        )),
        Block::Pictures(vec![Picture::of_game(format!("Before {play}"), &test.before, None)]),
        Block::Pictures(test.answers.iter().enumerate().map(picture).collect()),
    ]
}

fn extent(report: &FitReport, all: bool) -> Vec<Block> {
    let search = &report.search;
    let cut = match (report.interrupted, search.reached_limit) {
        (true, _) => " The search was interrupted.",
        (_, true) => " The search reached its limit, which `--effort` raises.",
        _ => "",
    };
    let unknown = " Some were given up, as the unknown moves were too many to try in full; give a board between them.";
    let cut = cut.to_owned() + if search.too_many_unknown { unknown } else { "" };
    let text = format!(
        "{} were tried, and {} fit.{cut} Each keeps what the file states, and adds lines on {} that it leaves open. \
        Not every combination of those lines was tried, and no other kind of rule was, so other rules may fit as well.",
        counted(search.rulesets, "ruleset"),
        search.fitting,
        counted(search.space.len(), "point"),
    );
    let item = |it: &crate::study::fit::report::Varied| {
        format!("{}: {}", it.about, listed(it.lines.iter().map(|line| code(line)), "or"))
    };
    let lines = if all {
        Block::List(search.space.iter().map(item).collect())
    } else {
        Block::Hint("`--all` lists the lines.".into())
    };
    vec![Block::Paragraph(text), lines]
}
