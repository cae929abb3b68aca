//! A ruleset's whole way from text to compiled rules, and the mistakes found on it.
//!
//! [`Document::compile`] resolves a document under some choices, and lowers the result to the core
//! in [`crate::engine`].

mod fixes;
mod recovery;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Source, Sources, Span};
use crate::engine::Rules;
use crate::lower::{self, Definition, Lowered};
use crate::resolve::{self, Alternative, Answer, Document, Question, Resolved, Selection, Standing};
use crate::syntax::{self, Keyword, Node, says};
use crate::{limits, text};
pub use fixes::edited;

/// A document under one set of choices.
#[derive(Debug)]
pub struct Compiled {
    /// Not to be played while anything is `missing`.
    pub rules: Rules,
    /// The document's files, then the patch if there is one.
    pub sources: Sources,
    /// The statements in force.
    pub nodes: Vec<Node>,
    /// What can be chosen, and what has been.
    pub alternatives: Vec<Alternative>,
    pub answers: Vec<Answer>,
    /// What the `define`s in use came to.
    pub definitions: Vec<Definition>,
    /// What a fragment needs before it can be played.
    pub missing: Vec<Question>,
}

/// Why a document does not compile.
#[derive(Debug)]
pub enum Rejection {
    /// Mistakes in its files. One at least is an error.
    Invalid(Vec<Diagnostic>),
    /// What is wrong with the choices asked for.
    Choice(String),
}

impl Document {
    /// Compiles under these choices, with `patch` (statements, or nothing) laid over the result.
    pub fn compile(&self, selections: &[Selection], patch: &str) -> Result<Compiled, Rejection> {
        let mut diagnostics = self.diagnostics.clone();
        let mut sources = self.sources.clone();
        let patch = Source::new("patch", patch);
        let nodes = resolve::read_file(&patch, sources.0.len() as u16, &mut diagnostics, &mut Vec::new());
        sources.0.push(Arc::new(patch));
        let compiled = self.lower(selections, &nodes, &sources, &mut diagnostics);
        match compiled {
            _ if diagnostics.iter().any(Diagnostic::is_error) => {
                Err(Rejection::Invalid(tidy(self.recover(diagnostics), &sources)))
            }
            compiled => compiled.map_err(Rejection::Choice),
        }
    }

    fn lower(
        &self,
        selections: &[Selection],
        patch: &[Node],
        sources: &Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Compiled, String> {
        if self.is_orphan() || diagnostics.iter().any(|diagnostic| diagnostic.0.code == Code::Limit) {
            return Err("the ruleset cannot be read".into());
        }
        let Resolved { nodes, alternatives, .. } = self.resolve(selections, patch, diagnostics)?;
        let Lowered { rules, answers, definitions, missing } =
            lower::lower(&nodes, !self.dropped.is_empty(), diagnostics);
        Ok(Compiled { rules, sources: sources.clone(), nodes, alternatives, answers, definitions, missing })
    }

    /// Every mistake, under these choices and under each variant and option taken singly.
    /// `Err` says what is wrong with the choices.
    pub fn check(&self, selections: &[Selection]) -> Result<Vec<Diagnostic>, String> {
        Ok(tidy(self.recover(self.mistakes(selections)?), &self.sources))
    }

    /// What [`Document::check`] reports, in no order, and with all that follows from each.
    fn mistakes(&self, selections: &[Selection]) -> Result<Vec<Diagnostic>, String> {
        let mut diagnostics = self.diagnostics.clone();
        let compiled = match self.lower(selections, &[], &self.sources, &mut diagnostics) {
            Ok(compiled) => compiled,
            Err(_) if diagnostics.iter().any(Diagnostic::is_error) => return Ok(diagnostics),
            Err(message) => return Err(message),
        };
        for other in self.configurations().iter().filter(|other| *other != selections) {
            // The file itself gave these choices, so they can fail only through a mistake in it.
            let _ = self.lower(other, &[], &self.sources, &mut diagnostics);
        }
        let mut tried = HashSet::new();
        for example in self.examples.iter().filter(|example| !example.under.is_empty() && tried.insert(&example.under))
        {
            if let Err(message) = resolve::assemble(self, &example.under, &[], &mut Vec::new()) {
                diagnostics.push(Diagnostic::error(Code::UnknownChoice, example.under_span, message));
            }
        }
        if !compiled.missing.is_empty() && !diagnostics.iter().any(Diagnostic::is_error) {
            let span = self.files[0].nodes.first().map_or(Span::default(), |node| node.span);
            let warning = Diagnostic::warning(Code::Fragment, span, compiled.why_unplayable());
            let sow = syntax::find(&compiled.nodes, Keyword::Sow);
            let lacks_track = compiled.missing == [Question::SowingPath]
                && sow
                    .is_some_and(|sow| sow.child(Keyword::Direction).is_some() && sow.child(Keyword::Track).is_none());
            diagnostics.push(warning.with_help(match lacks_track {
                true => "this board needs a `track` in `sow { … }`: `track own loop` if each player sows his own rows, or `track ring` for the rim",
                false if compiled.missing.iter().all(|it| matches!(it, Question::LapContinuation | Question::CaptureTrigger)) => {
                    "to play it, put a rule in place of each such `unknown`"
                }
                false => "a game needs `board`, `start`, and a `direction` in `sow { … }`",
            }));
        }
        Ok(diagnostics)
    }

    /// The default choices, then each variant and each other option of the file's own, singly.
    pub fn configurations(&self) -> Vec<Vec<Selection>> {
        fn options(nodes: &[Node], under: &[Selection], found: &mut Vec<Vec<Selection>>) {
            found.push(under.to_vec());
            for question in nodes.iter().filter(|node| node.keyword.has_options()) {
                for option in question.children.iter().skip(1) {
                    let selection = Selection { name: question.name.clone(), value: Some(option.name.clone()) };
                    found.push([under, &[selection]].concat());
                }
            }
        }
        let mut found = Vec::new();
        options(&self.files[0].nodes, &[], &mut found);
        for variant in syntax::all(&self.files[0].nodes, Keyword::Variant) {
            options(&variant.children, &[Selection { name: variant.name.clone(), value: None }], &mut found);
        }
        found
    }
}

impl Compiled {
    /// The statements in force, each by its span. Of two with one span, it is the outer.
    pub fn statements(&self) -> HashMap<Span, &Node> {
        let mut statements = HashMap::new();
        self.nodes.iter().for_each(|node| node.walk(&mut |node| _ = statements.entry(node.span).or_insert(node)));
        statements
    }

    /// What a fragment lacks.
    pub fn why_unplayable(&self) -> String {
        let needs = text::listed(self.missing.iter().filter_map(|question| question.needed_as()), "or");
        format!("this ruleset is a fragment and cannot be played: it does not give {needs}")
    }

    /// Whether an answer leaves its question to the convention. An `unknown` does not, beside a line that answers it.
    pub fn rests_on_convention(&self, answer: &Answer) -> bool {
        let is_given = |other: &Answer| {
            other.question == answer.question && matches!(other.standing, Standing::Stated | Standing::Disputed)
        };
        answer.standing == Standing::Assumed
            || (answer.standing == Standing::Unknown && !self.answers.iter().any(is_given))
    }

    /// The conventions in force, each once.
    pub fn assumptions(&self) -> Vec<Question> {
        let open = self.answers.iter().filter(|answer| self.rests_on_convention(answer));
        let mut questions: Vec<_> =
            open.map(|answer| answer.question).filter(|question| question.convention().is_some()).collect();
        questions.dedup();
        questions
    }

    /// The notations that its records are kept in.
    pub fn notations(&self) -> impl Iterator<Item = &str> {
        syntax::said(&self.nodes).into_iter().flat_map(|says::Notation(names)| names).map(|word| word.name.as_str())
    }
}

/// In file order, one to a place, without the warnings that errors are apt to cause.
fn tidy(mut diagnostics: Vec<Diagnostic>, sources: &Sources) -> Vec<Diagnostic> {
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.retain(|diagnostic| {
        !has_errors || ![Code::Unused, Code::Misleading, Code::NoEffect].contains(&diagnostic.0.code)
    });
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span().file, diagnostic.span().start));
    diagnostics.dedup_by_key(|diagnostic| (diagnostic.span(), diagnostic.severity()));
    if let Some(next) = diagnostics.get(limits::DIAGNOSTICS).map(Diagnostic::span) {
        diagnostics.truncate(limits::DIAGNOSTICS);
        let message =
            format!("there are more than {} mistakes, and those from here on are not shown", limits::DIAGNOSTICS);
        let report = if has_errors { Diagnostic::error } else { Diagnostic::warning };
        diagnostics.push(report(Code::Limit, next, message));
    }
    diagnostics.into_iter().map(|diagnostic| diagnostic.within(sources)).collect()
}
