//! The long studies that the page can start. A front end runs each apart, and may stop it through its progress.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::subject::{LineOfPlay, Subject, TextFile, TwoRulesets};
use super::{Reply, Workbench, table};
use crate::library::studies::within;
use crate::players::Strategy;
use crate::render::audit::Detail;
use crate::render::document::{Document, Form};
use crate::study::collate::{self, WITNESSES};
use crate::study::{audit, balance, diff, fit, similar, simulate};
use crate::{Game, Ruleset, catalogue, limits, render};

const GAMES: u64 = 1_000_000;
const MOVES: u64 = 2_000;
/// A search that is short enough to run at each pause in typing.
pub(super) const QUICK_SEARCH: diff::Limits = diff::Limits { positions: 2_000, moves: 30_000, max_moves: 500, seed: 0 };

#[derive(Deserialize)]
pub struct AuditRequest {
    subject: Subject,
    /// Files of recorded games, to be taken as evidence.
    #[serde(default)]
    records: Vec<TextFile>,
}

#[derive(Serialize)]
pub struct AuditReply {
    /// As `sower audit --json` has it, but that each answer also says whether it `replaces` other lines.
    report: Value,
    /// The page that `sower audit --html` writes.
    appendix: String,
    /// The same with `--field-sheet`.
    field_sheet: String,
}

pub fn audit(bench: &Workbench, AuditRequest { subject, records }: &AuditRequest) -> Reply<AuditReply> {
    if !subject.patch.is_empty() {
        // The audit tries each other answer as a patch, which would take the place of this one.
        return Err("an audit is of the ruleset as it is written, with nothing laid over it".into());
    }
    let ruleset = subject.ruleset(bench)?;
    let records = records.iter().map(|file| Arc::new(file.source())).collect();
    let found = audit::run(&ruleset, &audit::Settings { records, ..Default::default() }, bench.progress)?;
    let mut report = serde_json::to_value(&found)?;
    for (at, finding) in found.findings.iter().enumerate() {
        for (number, answer) in finding.answers.iter().enumerate() {
            report["findings"][at]["answers"][number]["replaces"] = answer.replaces.into();
        }
    }
    Ok(AuditReply {
        report,
        appendix: render::audit::report(&found, &ruleset, Detail::Appendix).write(Form::Html, &ruleset),
        field_sheet: render::audit::field_sheet(&found, &ruleset).write(Form::Html, &ruleset),
    })
}

#[derive(Deserialize)]
pub struct SimulateRequest {
    #[serde(flatten)]
    line: LineOfPlay,
    games: u64,
    /// One for every seat, or one for each from South.
    players: Vec<String>,
}

pub fn simulate(bench: &Workbench, request: &SimulateRequest) -> Reply<impl Serialize + use<>> {
    if !(1..=GAMES).contains(&request.games) {
        return Err(format!("the workbench plays from 1 to {GAMES} games; `sower simulate` plays more").into());
    }
    let start = request.line.start(bench)?;
    let players = request.players.iter().map(|name| table::strategy(name)).collect::<Reply<Vec<_>>>()?;
    let is_varied = request.line.position.is_empty() && !players.iter().any(Strategy::is_random);
    let opening = is_varied.then(|| simulate::usual_opening(&start));
    let settings =
        simulate::Settings { games: request.games, max_moves: MOVES, players, opening, ..Default::default() };
    settings.check(&start)?;
    Ok(simulate::run(&start, &settings, bench.progress))
}

pub fn diff(bench: &Workbench, rulesets: &TwoRulesets) -> Reply<diff::Comparison> {
    search(bench, rulesets, &diff::Limits::THOROUGH)
}

pub fn quick_diff(bench: &Workbench, rulesets: &TwoRulesets) -> Reply<diff::Comparison> {
    search(bench, rulesets, &QUICK_SEARCH)
}

fn search(
    bench: &Workbench,
    TwoRulesets { line, other }: &TwoRulesets,
    limits: &diff::Limits,
) -> Reply<diff::Comparison> {
    let (first, second) = (line.start(bench)?, other.start(bench, &line.position)?);
    Ok(diff::search(&first, &second, limits, bench.progress))
}

/// A study that the page shows in the command's own words.
#[derive(Serialize)]
pub struct WrittenStudy<Report> {
    /// As `--json` has it.
    report: Report,
    /// HTML to put in the page.
    embedded: String,
    /// The page that `--html` writes.
    page: String,
}

impl<Report> WrittenStudy<Report> {
    /// `document` is told whether it is for a page of its own.
    fn new(report: Report, ruleset: &Ruleset, document: impl Fn(&Report, bool) -> Document) -> Self {
        let embedded = document(&report, false).write(Form::Embedded, ruleset);
        Self { embedded, page: document(&report, true).write(Form::Html, ruleset), report }
    }
}

#[derive(Deserialize)]
pub struct EffortRequest {
    subject: Subject,
    effort: f64,
    #[serde(default)]
    records: Vec<TextFile>,
}

pub fn fit(bench: &Workbench, request: &EffortRequest) -> Reply<impl Serialize + use<>> {
    let (ruleset, effort) = (request.subject.ruleset(bench)?, within("effort", request.effort, limits::EFFORT)?);
    let records: Vec<_> = request.records.iter().map(|file| Arc::new(file.source())).collect();
    let found = fit::run(&ruleset, &records, effort, bench.progress)?;
    Ok(WrittenStudy::new(found, &ruleset, |found, is_whole| render::fit::report(found, &ruleset, is_whole)))
}

#[derive(Deserialize)]
pub struct BalanceRequest {
    subject: Subject,
    effort: f64,
    max_moves: Option<u64>,
}

pub fn balance(bench: &Workbench, request: &BalanceRequest) -> Reply<WrittenStudy<balance::Balance>> {
    let (ruleset, effort) = (request.subject.ruleset(bench)?, within("effort", request.effort, limits::EFFORT)?);
    let usual = balance::Settings::default();
    let max_moves = within("max_moves", request.max_moves.unwrap_or(usual.max_moves), 1..=100_000)?;
    let found = balance::run(&Game::new(&ruleset)?, &balance::Settings { effort, max_moves, ..usual }, bench.progress);
    Ok(WrittenStudy::new(found, &ruleset, |found, _| render::balance::report(ruleset.title(), found)))
}

#[derive(Deserialize)]
pub struct CollateRequest {
    subjects: Vec<Subject>,
}

pub fn collate(bench: &Workbench, request: &CollateRequest) -> Reply<WrittenStudy<collate::Collation>> {
    if !(2..=WITNESSES).contains(&request.subjects.len()) {
        return Err(format!("a collation is of 2 to {WITNESSES} accounts").into());
    }
    let named = |subject: &Subject| match subject.ruleset(bench) {
        Ok(ruleset) => Ok((ruleset.argument(), ruleset)),
        Err(why) => Err(format!("{} cannot be read: {}", crate::text::quoted(&subject.game), why.0).into()),
    };
    let games = request.subjects.iter().map(named).collect::<Reply<Vec<_>>>()?;
    let found = collate::run(&games, bench.progress);
    Ok(WrittenStudy::new(found, &games[0].1, |found, _| render::collation::report(found)))
}

#[derive(Deserialize)]
pub struct SimilarRequest {
    subject: Subject,
}

/// Ranks the catalogue, and those of the user's saved rulesets that have no mistakes.
pub fn similar(bench: &Workbench, SimilarRequest { subject }: &SimilarRequest) -> Reply<similar::SimilarReport> {
    let ruleset = subject.ruleset(bench)?;
    let mut names: Vec<String> = catalogue::entries().into_iter().map(|entry| entry.0.into()).collect();
    names.extend(bench.storage.list());
    bench.progress.begin("reading the games", names.len() as u64);
    let load = |game: String| {
        bench.progress.advance(1);
        Some((game.clone(), Subject { game, ..Subject::default() }.ruleset(bench).ok()?))
    };
    let mut others: Vec<(String, Ruleset)> =
        names.into_iter().take_while(|_| !bench.progress.is_cancelled()).filter_map(load).collect();
    others.retain(|(name, _)| *name != subject.game || !ruleset.selections.is_empty());
    Ok(similar::rank_watched(&ruleset, &others, bench.progress))
}
