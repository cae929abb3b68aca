//! Audits a description: what it leaves open, what it gets wrong, and which reading fits its evidence.
//!
//! Another answer to a question is a patch, so every comparison is between two ordinary rulesets. Each
//! search has a budget of counted work and runs on one thread, so a report depends only on its seed.

mod ambiguities;
pub mod answers;
mod claims;
mod collapse;
mod comparison;
mod dead;
mod endings;
mod english;
mod enquiries;
mod evidence;
mod explore;
mod fragment;
pub mod impact;
mod item;
mod loops;
mod matrix;
mod passage;
mod provenance;
mod questions;
mod raising;
pub mod report;
pub mod runner;
mod sentences;
mod survey;
#[cfg(feature = "self-test")]
pub mod tests;
pub mod witness;
mod wordings;

use std::collections::HashMap;
use std::sync::Arc;

use super::Progress;
use crate::diagnostic::{Source, Span};
use crate::resolve::Example;
use crate::syntax::{Evidence, Node};
use crate::{Error, Game, Ruleset};
use passage::Passage;
pub use report::AuditReport;
use report::{Exploration, Limits, SourceLine};
use runner::Budget;

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    /// How hard to search, as a multiple of the usual.
    pub effort: f64,
    /// The most moves in one game.
    pub moves: usize,
    /// Where to study play from. Examples and claims keep their own positions.
    pub position: Option<String>,
    /// Files of recorded games, to be taken as evidence.
    pub records: Vec<Arc<Source>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, effort: 1.0, moves: 2000, position: None, records: Vec::new() }
    }
}

/// What every part of one audit works from.
struct Audit<'a> {
    ruleset: &'a Ruleset,
    settings: &'a Settings,
    progress: &'a Progress,
    limits: Limits,
    passage: Passage<'a>,
    statements: HashMap<Span, &'a Node>,
}

/// Audits a ruleset under its choices. `Err` only if the position is not one of this game, or
/// a file of records holds none or too many.
pub fn run(ruleset: &Ruleset, settings: &Settings, progress: &Progress) -> Result<AuditReport, Error> {
    let scaled = |usual: f64| (usual * settings.effort).ceil();
    let is_small = explore::looks_small(&ruleset.compiled.rules);
    let limits = Limits {
        effort: settings.effort,
        games: (scaled(1000.0) as u64).max(20),
        max_moves: settings.moves,
        positions: scaled(if is_small { 600_000.0 } else { 20_000.0 }).min(5e6) as usize,
    };
    let audit = Audit {
        ruleset,
        settings,
        progress,
        limits,
        passage: Passage::of(ruleset),
        statements: ruleset.compiled.statements(),
    };
    let start = if ruleset.is_playable() || settings.position.is_some() { Some(audit.start(ruleset)?) } else { None };
    let records = item::split(&settings.records, ruleset)?;
    let mut report = audit.blank_report();
    let open = if ruleset.is_playable() { questions::open(&audit) } else { Vec::new() };
    let weighed = evidence::weigh(&audit, item::records(&settings.records, &records), &open, &mut report);
    match &start {
        Some(start) => audit.study_play(start, &open, &weighed, &mut report),
        None => questions::of_fragment(&audit, &mut report),
    }
    sentences::examine(&audit, &mut report);
    provenance::trace(&audit, &mut report);
    report.findings.sort_by_key(|finding| (finding.level, finding.kind));
    report.interrupted = progress.is_cancelled();
    Ok(report)
}

impl Audit<'_> {
    fn blank_report(&self) -> AuditReport {
        AuditReport {
            version: env!("CARGO_PKG_VERSION"),
            game: self.ruleset.name(),
            argument: self.ruleset.argument(),
            title: self.ruleset.title().to_owned(),
            region: self.ruleset.document.about.region.clone(),
            seed: self.settings.seed,
            limits: self.limits,
            position: self.settings.position.clone(),
            playable: self.ruleset.is_playable(),
            interrupted: false,
            findings: Vec::new(),
            questions: Vec::new(),
            endings: Vec::new(),
            exploration: None,
            sample: None,
            claims: Vec::new(),
            matrix: None,
            ask_next: None,
            sources: Vec::new(),
            provenance: Vec::new(),
            sentences: Vec::new(),
            records: self.settings.records.iter().map(|file| file.name.clone()).collect(),
        }
    }

    fn study_play(
        &self,
        start: &Game,
        open: &[questions::Open],
        weighed: &evidence::Weighed,
        report: &mut AuditReport,
    ) {
        self.progress.begin("playing games", 3);
        let step = || self.progress.advance(1);
        let (survey, explored) = rayon::join(
            || (survey::survey(start, &self.budget(20_000_000)), step()).0,
            || (explore::explore(start, self.limits.positions, &self.budget(100_000_000)), step()).0,
        );
        let lines = endings::grade(self, start, &survey, &explored, report);
        step();
        dead::examine(self, start, &survey, &explored, report);
        questions::raise(self, start, open, &questions::Known { weighed, survey: &survey, lines }, report);
        report.exploration =
            explored.complete.then_some(Exploration { states: explored.states, positions: explored.positions });
        report.sample = Some(survey.sample);
    }

    /// A budget of this much work at the usual effort.
    fn budget(&self, work: u64) -> Budget<'_> {
        let (Limits { games, max_moves: moves, effort, .. }, seed) = (self.limits, self.settings.seed);
        Budget { work: (work as f64 * effort) as u64, games, moves, seed, progress: self.progress }
    }

    /// A game of these rules at the position that is being studied.
    fn start(&self, ruleset: &Ruleset) -> Result<Game, Error> {
        match &self.settings.position {
            Some(position) => Game::from_position(ruleset, position),
            None => Game::new(ruleset),
        }
    }

    /// The statement at a span of the ruleset's own files, with its source if it is in force.
    fn place(&self, span: Option<Span>) -> Option<SourceLine> {
        self.line_at(span?, self.statements.get(&span?).and_then(|node| node.evidence()))
    }

    fn line_at(&self, span: Span, evidence: Option<&Evidence>) -> Option<SourceLine> {
        let sources = &self.ruleset.document.sources;
        let file = sources.0.get(usize::from(span.file))?;
        Some(SourceLine {
            file: file.name.clone(),
            line: sources.line(span),
            statement: file.text.get(span.range())?.split_whitespace().collect::<Vec<_>>().join(" "),
            source: evidence.map(|evidence| evidence.source.clone()),
            sentences: evidence.map(|evidence| evidence.sentences.clone()).unwrap_or_default(),
        })
    }

    fn place_of_example(&self, example: &Example) -> Option<SourceLine> {
        self.line_at(example.span, example.evidence.as_ref())
    }
}

/// The outermost statement with this span.
fn node_at(nodes: &[Node], span: Span) -> Option<&Node> {
    nodes.iter().find_map(|node| if node.span == span { Some(node) } else { node_at(&node.children, span) })
}

/// How a finished game came out, without the reason: `North wins (37-59)`.
fn result_of(game: &Game) -> String {
    let sentence = game.outcome().map(|outcome| outcome.to_string()).unwrap_or_default();
    sentence.split(". Play stopped").next().unwrap_or_default().to_owned()
}
