//! Finds the rules that recorded play allows, keeping all that a file states.

mod counts;
mod evidence;
mod misprint;
pub mod report;
mod rivals;
mod search;
mod space;
mod table;
mod trial;

use std::collections::HashSet;
use std::sync::Arc;

use super::{Progress, standalone};
use crate::diagnostic::Source;
use crate::syntax::{self, Keyword};
use crate::{Error, Game, Ruleset};
use evidence::{Evidence, Origin};
use report::{Candidate, Extent, Failure, FitReport, Item, Varied};
use rivals::Rivals;
use search::{Search, Tried};
use space::{Guess, Kind, Space};
use trial::{Patience, Trial};

/// The rulesets that are tried at the usual effort. One that takes long to play counts as several.
const RULESETS: f64 = 60_000.0;
/// The candidates that are given if some fit, and if none does.
const CANDIDATES: usize = 5;
const NEAREST: usize = 3;
/// The best of the rules that do not fit, of which one may be a misprint away.
const SUSPECTS: usize = 12;

const TAG: &str = "@editor \"inferred from the recorded play\"";

struct Fit<'a> {
    space: &'a Space<'a>,
    evidence: &'a Evidence<'a>,
}

pub fn run(file: &Ruleset, records: &[Arc<Source>], effort: f64, progress: &Progress) -> Result<FitReport, Error> {
    let space = Space::of(file)?;
    let unplayable =
        || Error::Fragment(format!("{}, and a fit cannot supply that here", file.compiled.why_unplayable()));
    let start = Game::new(&space.ruleset(&space.blank()).ok_or_else(unplayable)?)?;
    let evidence = Evidence::gather(file, records, &start)?;
    let search = Search::run(&space, &evidence.accounts, (RULESETS * effort) as usize, progress);
    let fits: Vec<&Tried> = search.in_order().take_while(|it| it.fits()).collect();
    let fit = Fit { space: &space, evidence: &evidence };
    let mut report = FitReport {
        game: file.name(),
        effort,
        interrupted: progress.is_cancelled(),
        candidates: Vec::new(),
        evidence: fit.items(),
        set_aside: evidence.set_aside,
        settled: Vec::new(),
        open: Vec::new(),
        test: None,
        failure: None,
        search: Extent {
            rulesets: search.tried.len(),
            fitting: fits.len(),
            reached_limit: search.is_over() && !progress.is_cancelled(),
            too_many_unknown: search.tried.iter().any(|it| it.score.is_cut_short),
            space: fit.varied(),
        },
    };
    match fits.first().and_then(|first| Game::new(&space.ruleset(&first.guess)?).ok()) {
        Some(first) => fit.report_fits(&fits, &first, progress, &mut report),
        None => fit.report_nearest(&search, &mut report),
    }
    // Candidates are tried with more patience than the search had.
    report.candidates.sort_by_key(|candidate| !candidate.fits);
    let fitting = report.candidates.iter().filter(|candidate| candidate.fits).count();
    report.search.fitting = report.search.fitting.max(fitting);
    report.failure.take_if(|_| fitting > 0);
    Ok(report)
}

impl Fit<'_> {
    fn items(&self) -> Vec<Item> {
        let board = &self.space.file.compiled.rules.board;
        let item = |account: &evidence::Account| Item {
            title: account.title.clone(),
            moves: account.turns.iter().filter(|turn| turn.written.is_some()).count(),
            boards: account.turns.iter().filter(|turn| turn.diagram.shows_every_hole(board)).count(),
        };
        self.evidence.accounts.iter().map(item).collect()
    }

    /// A further capture has the same points as the first, so they are not given again.
    fn varied(&self) -> Vec<Varied> {
        let slots = self.space.slots.iter().filter(|slot| slot.capture <= Some(0) || slot.kind == Kind::Capture);
        let lines = |slot: &space::Slot| match slot.kind {
            Kind::Counts => vec![
                format!("counts <1,…,{}>", counts::TRIED),
                "counts <even>".into(),
                "counts <odd>".into(),
                "counts <N..>".into(),
            ],
            _ => slot.lines.iter().map(|line| line.0.replace("\nadd ", "; ")).collect(),
        };
        slots.map(|slot| Varied { about: slot.about.clone(), lines: lines(slot) }).collect()
    }

    /// For the slots in `spelt_out`, even the usual line is written.
    fn candidate(&self, guess: &Guess, spelt_out: &[usize]) -> Option<Candidate> {
        let tagged = |line: String| if line.starts_with("remove") { line } else { syntax::tagged_line(&line, TAG) };
        let lines: Vec<String> = self.space.statements(guess, spelt_out).into_iter().map(tagged).collect();
        let ruleset = self.space.compile(guess, &lines)?;
        let score = Trial::run(&ruleset, &self.evidence.accounts, Patience::FULL).score;
        let examples = self.evidence.accounts.iter().filter_map(|account| match account.origin {
            Origin::Example(example) => Some(example.span),
            Origin::Record { .. } => None,
        });
        Some(Candidate {
            ruleset: standalone::file(&ruleset, &examples.collect()),
            fits: score.distance == 0,
            agreed: score.agreed,
            of: self.evidence.moves(),
            unended: score.unended,
            lines: lines.into_iter().map(|line| self.to_paste(line)).collect(),
            choices: self.space.choices(guess),
        })
    }

    /// Only a file that has a parent needs `add` before what is new.
    fn to_paste(&self, line: String) -> String {
        match self.space.file.document.files.len() {
            1 => line.strip_prefix("add ").unwrap_or(&line).replace("{ add ", "{ ").replace("; add ", "; "),
            _ => line,
        }
    }

    fn report_fits(&self, fits: &[&Tried], first: &Game, progress: &Progress, report: &mut FitReport) {
        let (best, rivals) = (&fits[0].guess, Rivals::of(self.space, fits, first, progress));
        // Such a search has not tried the other answers in full.
        let settled = if report.interrupted || report.search.too_many_unknown { Vec::new() } else { rivals.settled() };
        let differing = rivals.played.values().filter(|rival| rival.parting.is_some()).map(|rival| &rival.tried.guess);
        // Each further candidate parts from the first on a point of sowing or capture that no earlier one does.
        let (slots, mut shown) = (&self.space.slots, HashSet::new());
        let others = differing.filter(|guess| rivals.points_of_play(guess).filter(|&at| shown.insert(at)).count() > 0);
        let is_telling =
            |at: &usize| matches!(slots[*at].kind, Kind::Line(_, Keyword::On | Keyword::In | Keyword::Origin));
        let spelt_out: Vec<usize> = settled.iter().copied().filter(is_telling).collect();
        let guesses = [best].into_iter().chain(others).take(CANDIDATES);
        report.candidates = guesses.filter_map(|guess| self.candidate(guess, &spelt_out)).collect();
        let lines = settled.iter().filter(|&&at| self.space.slots[at].kind != Kind::Capture);
        report.settled = lines.map(|&at| self.space.describe(at, best[at])).filter(|it| !it.is_empty()).collect();
        (report.open, report.test) = (rivals.open(), rivals.test(first));
    }

    fn report_nearest(&self, search: &Search, report: &mut FitReport) {
        let (accounts, mut patterns) = (&self.evidence.accounts, HashSet::new());
        let nearest = search.in_order().filter(|it| patterns.insert(it.score.pattern)).take(SUSPECTS);
        let suspect = |tried: &Tried| {
            let ruleset = self.space.ruleset(&tried.guess)?;
            Some((misprint::find(&ruleset, accounts), ruleset, tried.guess.clone(), tried.cost))
        };
        let mut suspects: Vec<_> = nearest.filter_map(suspect).collect();
        suspects.sort_by_key(|(misprint, _, _, cost)| if misprint.is_some() { *cost } else { u32::MAX });
        report.candidates = suspects.iter().take(NEAREST).filter_map(|it| self.candidate(&it.2, &[])).collect();
        let Some((misprint, ruleset, ..)) = suspects.into_iter().next() else { return };
        report.failure = Trial::run(&ruleset, accounts, Patience::FULL).fault.map(|fault| {
            let account = &accounts[fault.account];
            let turn = &account.turns[fault.turn];
            Failure {
                evidence: account.title.clone(),
                number: account.number(fault.turn),
                written: turn.written.clone(),
                at: turn.at.clone(),
                message: fault.message,
                misprint,
                game: fault.game,
            }
        });
    }
}
