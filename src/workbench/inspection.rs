//! What the compiler makes of a ruleset's text, however broken it is.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::editing::TextEdit;
use super::storage::fingerprint;
use super::subject::Subject;
use super::{Reply, Workbench};
use crate::authoring::{edits, highlight};
use crate::diagnostic::Source;
use crate::render::prose;
use crate::resolve::{self, About, Alternative, Document, Selection};
use crate::study::examples;
use crate::study::mechanics::{self, MECHANICS};
use crate::syntax::{Evidence, Node};
use crate::{Diagnostic, Error, Game, Ruleset, limits};

/// When some choices are wrong, so many are tried one by one to find those that are not.
const CHOICES_TRIED: usize = 32;

#[derive(Serialize)]
pub struct Inspection {
    #[serde(flatten)]
    about: About,
    files: Vec<HighlightedFile>,
    diagnostics: Vec<ShownDiagnostic>,
    alternatives: Vec<Alternative>,
    /// Changes when the text of any of its files does.
    digest: String,
    compiles: bool,
    /// The number of players, or 0 if it does not compile.
    seats: usize,
    /// Why it cannot be played.
    obstacle: Option<String>,
}

#[derive(Serialize)]
struct ShownDiagnostic {
    #[serde(flatten)]
    diagnostic: Diagnostic,
    /// There are none for a mistake in a parent.
    fixes: Vec<TextEdit>,
}

/// An evidence tag, and the lines that it covers.
#[derive(Serialize)]
struct TaggedLines {
    first: usize,
    last: usize,
    /// Its source's place in the list of sources. `None` for the editor.
    cited: Option<usize>,
    #[serde(flatten)]
    evidence: Evidence,
}

/// A file's lines, each as runs of text with their classes.
#[derive(Serialize)]
struct HighlightedFile {
    name: String,
    /// It is one of the user's files, and not a game of the catalogue.
    own: bool,
    lines: Vec<Vec<(&'static str, String)>>,
    /// A block's tag comes before those inside it.
    tags: Vec<TaggedLines>,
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
    let with_fixes = |diagnostic: Diagnostic| {
        let source = &document.sources.0[0];
        let fixes = if diagnostic.span().file == 0 { edits::fixes(source, &diagnostic) } else { Vec::new() };
        ShownDiagnostic { fixes: fixes.into_iter().map(|fix| TextEdit::of(source, fix)).collect(), diagnostic }
    };
    let mut about = document.about.clone();
    about.title.get_or_insert_with(|| subject.game.clone());
    Ok(Inspection {
        about,
        files: document
            .sources
            .0
            .iter()
            .zip(&document.files)
            .map(|(source, file)| listing(source, tags(&document, &file.nodes)))
            .collect(),
        diagnostics: diagnostics.into_iter().map(with_fixes).collect(),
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
    /// Its play as far as it got, unless its position could not be set up.
    game: Option<ExampleGame>,
}

#[derive(Serialize)]
struct ExampleGame {
    choices: String,
    position: String,
    moves: Vec<String>,
}

impl ExampleGame {
    fn of(game: &Game) -> Self {
        let position = game.first_position();
        let is_usual = Game::new(&game.ruleset).is_ok_and(|start| start.position() == position);
        Self {
            choices: game.ruleset.selections.iter().map(Selection::to_string).collect::<Vec<_>>().join(","),
            position: if is_usual { String::new() } else { position },
            moves: game.played().map(str::to_owned).collect(),
        }
    }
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
        let trial = examples::run(&ruleset, example);
        match trial.fault(example) {
            None => tried.passed += 1,
            Some((span, why)) => tried.failures.push(FailedExample {
                title: example.title.clone(),
                line: document.sources.line(span),
                why,
                game: trial.game.as_ref().map(ExampleGame::of),
            }),
        }
    }
    Ok(tried)
}

fn tags(document: &Document, nodes: &[Node]) -> Vec<TaggedLines> {
    let (mut tags, mut seen) = (Vec::new(), HashSet::new());
    let mut note = |node: &Node| {
        // The lines of a block share its tag.
        let is_new = node.tag.as_ref().is_some_and(|tag| seen.insert(tag.span));
        let Some(evidence) = node.evidence().filter(|_| is_new).cloned() else { return };
        let (source, about) = (document.sources.file(node.span), &document.about);
        let cited = about.cited(&evidence.source, node.span.file).map(|cited| cited.span);
        tags.push(TaggedLines {
            first: source.line_of(node.extent.start as usize),
            last: source.line_of(node.extent.end.saturating_sub(1).max(node.extent.start) as usize),
            cited: about.sources.iter().position(|source| Some(source.span) == cited),
            evidence,
        });
    };
    nodes.iter().for_each(|node| node.walk(&mut note));
    tags
}

fn listing(source: &Source, tags: Vec<TaggedLines>) -> HighlightedFile {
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
    HighlightedFile { name: source.name.clone(), own: source.path.is_some(), lines: lines.collect(), tags }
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
