//! What the compiler makes of a ruleset's text, however broken it is.

use std::sync::Arc;

use serde::Serialize;

use super::storage::fingerprint;
use super::subject::Subject;
use super::{Reply, Workbench};
use crate::authoring::highlight;
use crate::diagnostic::Source;
use crate::render::prose;
use crate::resolve::{self, About, Alternative, Document, Selection};
use crate::study::examples;
use crate::study::mechanics::{self, MECHANICS};
use crate::{Diagnostic, Error, Ruleset, limits};

/// When some choices are wrong, so many are tried one by one to find those that are not.
const CHOICES_TRIED: usize = 32;

#[derive(Serialize)]
pub struct Inspection {
    #[serde(flatten)]
    about: About,
    files: Vec<HighlightedFile>,
    diagnostics: Vec<Diagnostic>,
    alternatives: Vec<Alternative>,
    /// Changes when the text of any of its files does.
    digest: String,
    compiles: bool,
    /// The number of players, or 0 if it does not compile.
    seats: usize,
    /// Why it cannot be played.
    obstacle: Option<String>,
}

/// A file's lines, each as runs of text with their classes.
#[derive(Serialize)]
struct HighlightedFile {
    name: String,
    /// It is one of the user's files, and not a game of the catalogue.
    own: bool,
    lines: Vec<Vec<(&'static str, String)>>,
}

pub fn inspect(bench: &Workbench, subject: &Subject) -> Reply<Inspection> {
    let document = Arc::new(subject.document(bench)?);
    let selections = Selection::parse_all(&subject.choices);
    let diagnostics = document.check(&selections).or_else(|_| document.check(&[])).unwrap_or_default();
    let ruleset = Ruleset::compile(document.clone(), selections.clone(), &subject.patch);
    let obstacle = match ruleset.as_ref().map_err(Clone::clone).and_then(Ruleset::rules) {
        Ok(_) => None,
        Err(Error::Invalid(_)) if diagnostics.iter().any(Diagnostic::is_error) => {
            Some("the ruleset has mistakes".into())
        }
        Err(error) => Some(error.to_string()),
    };
    let mut about = document.about.clone();
    about.title.get_or_insert_with(|| subject.game.clone());
    Ok(Inspection {
        about,
        files: document.sources.0.iter().map(|source| listing(source)).collect(),
        diagnostics,
        digest: fingerprint(document.sources.0.iter().map(|source| source.text.as_str())),
        compiles: ruleset.is_ok(),
        seats: ruleset.as_ref().map_or(0, Ruleset::players),
        alternatives: match ruleset {
            Ok(ruleset) => ruleset.compiled.alternatives.clone(),
            Err(_) => alternatives_despite_mistakes(&document, &selections),
        },
        obstacle,
    })
}

/// What can be chosen under those of the choices that are allowed, so that the user can correct the others.
fn alternatives_despite_mistakes(document: &Document, selections: &[Selection]) -> Vec<Alternative> {
    let assembled = |selections: &[Selection]| resolve::assemble(document, selections, &[], &mut Vec::new()).ok();
    let mut allowed = Vec::new();
    for selection in selections.iter().take(CHOICES_TRIED) {
        allowed.push(selection.clone());
        if assembled(&allowed).is_none() {
            allowed.pop();
        }
    }
    assembled(&allowed).map(|resolved| resolved.alternatives).unwrap_or_default()
}

#[derive(Default, Serialize)]
pub struct TriedExamples {
    passed: usize,
    failures: Vec<FailedExample>,
    /// Those that were left when the request ran out of time.
    untried: usize,
}

#[derive(Serialize)]
struct FailedExample {
    title: String,
    line: usize,
    why: String,
}

/// Plays the file's examples as `sower test` does: each under its own choices, whatever the subject's are.
pub fn try_examples(bench: &Workbench, subject: &Subject) -> Reply<TriedExamples> {
    let (document, mut tried) = (Arc::new(subject.document(bench)?), TriedExamples::default());
    let plain = Ruleset::compile(document.clone(), Vec::new(), "")?;
    for example in document.examples.iter().filter(|example| example.claim.is_none()) {
        if bench.progress.is_cancelled() {
            tried.untried += 1;
            continue;
        }
        let ruleset = if example.under.is_empty() { plain.clone() } else { plain.under(example.under.clone())? };
        match examples::run(&ruleset, example).fault(example) {
            None => tried.passed += 1,
            Some((span, why)) => tried.failures.push(FailedExample {
                title: example.title.clone(),
                line: document.sources.line(span),
                why,
            }),
        }
    }
    Ok(tried)
}

fn listing(source: &Source) -> HighlightedFile {
    let mut runs = highlight(&source.text).into_iter().peekable();
    let lines = (1..=source.line_count().min(2 * limits::STATEMENTS)).map(|line| {
        let (mut at, mut tokens) = (source.line_start(line), Vec::new());
        let end = at + source.line(line).len();
        while let Some((run, class)) = runs.next_if(|(run, _)| run.start < source.line_start(line + 1)) {
            tokens.extend([("", at..run.start), (class.name(), run.clone())]);
            at = run.end;
        }
        tokens.push(("", at..end));
        let filled = tokens.into_iter().filter(|(_, run)| !run.is_empty());
        filled.map(|(class, run)| (class, source.text[run].to_owned())).collect()
    });
    HighlightedFile { name: source.name.clone(), own: source.path.is_some(), lines: lines.collect() }
}

#[derive(Serialize)]
pub struct RulesInEnglish {
    /// The name and the meaning of each mechanic that the game uses.
    mechanics: Vec<[&'static str; 2]>,
    sections: Vec<EnglishSection>,
}

#[derive(Serialize)]
struct EnglishSection {
    title: &'static str,
    /// Each with its caveats, such as that it is assumed.
    sentences: Vec<(String, Vec<String>)>,
}

pub fn explain(bench: &Workbench, subject: &Subject) -> Reply<RulesInEnglish> {
    let ruleset = subject.ruleset(bench)?;
    let used = ruleset.rules().map(mechanics::of).unwrap_or_default();
    let used = MECHANICS.iter().filter(|mechanic| used.contains(&mechanic.name));
    let sections = prose::explain(&ruleset).sections.into_iter().map(|section| EnglishSection {
        title: section.title,
        sentences: section.sentences.iter().map(|sentence| (sentence.text.clone(), sentence.caveats())).collect(),
    });
    Ok(RulesInEnglish {
        mechanics: used.map(|mechanic| [mechanic.name, mechanic.meaning]).collect(),
        sections: sections.collect(),
    })
}
