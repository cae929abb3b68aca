//! The long studies that the page can start. A front end runs each apart, and may stop it through its progress.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::subject::{LineOfPlay, Subject, TextFile, TwoRulesets};
use super::{Reply, Workbench, table};
use crate::players::Strategy;
use crate::render::audit::{self as render, Detail};
use crate::render::document::Form;
use crate::study::{audit, diff, simulate};

const GAMES: u64 = 1_000_000;
const MOVES: u64 = 2_000;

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
    Ok(AuditReply { report, appendix: render::report(&found, &ruleset, Detail::Appendix).write(Form::Html, &ruleset) })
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

pub fn diff(bench: &Workbench, TwoRulesets { line, other }: &TwoRulesets) -> Reply<impl Serialize + use<>> {
    let (first, second) = (line.start(bench)?, other.start(bench, &line.position)?);
    Ok(diff::search(&first, &second, &diff::Limits::THOROUGH, bench.progress))
}
