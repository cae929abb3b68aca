//! Statements to compiled rules: choices, names, checks, open questions and lowering.
//!
//! A [`Document`] is a file with its ancestors. [`Document::compile`] applies choices to it and
//! lowers the merged statements, shorthand and all, to the core in [`crate::engine`].

mod about;
mod actions;
mod assemble;
mod board;
mod build;
mod capture;
mod compiler;
mod conditions;
mod document;
mod effects;
mod endings;
mod examples;
mod geometry;
pub mod literals;
mod merge;
mod names;
mod outline;
mod phrase;
mod places;
mod questions;
mod recovery;
mod rounds;
mod rules;
mod seats;
mod selection;
mod sowing;
mod terms;
pub mod vocabulary;

use std::collections::HashSet;
use std::sync::Arc;

pub use about::{About, Citation, Evidence};
pub use assemble::Alternative;
use compiler::Compiler;
pub use document::{Document, Library};
pub use examples::{Claim, Example, Fact, Step, Unit};
pub use outline::Node;
use phrase::{Failure, Parsed, Phrase};
pub use questions::{Answer, QUESTIONS, Question, Standing};
pub use selection::Selection;

use crate::diagnostic::{Code, Diagnostic, Source, Sources, Span};
use crate::engine::Rules;
use crate::limits;
use crate::text::listed;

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
    /// What a fragment needs before it can be played.
    pub missing: Vec<&'static Question>,
    /// The notations that its records are kept in.
    pub notations: Vec<&'static str>,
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
        let nodes = document::outline(&patch, sources.0.len() as u16, &mut diagnostics, &mut Vec::new());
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
        let assembled = assemble::assemble(self, selections, patch, diagnostics)?;
        let compiler = Compiler::of(&assembled.nodes, &self.dropped);
        let Compiler { rules, answers, missing, notations, diagnostics: found, .. } = compiler;
        diagnostics.extend(found);
        let assemble::Assembled { nodes, alternatives } = assembled;
        Ok(Compiled { rules, sources: sources.clone(), nodes, alternatives, answers, missing, notations })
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
            if let Err(message) = assemble::assemble(self, &example.under, &[], &mut Vec::new()) {
                diagnostics.push(Diagnostic::error(Code::UnknownChoice, example.under_span, message));
            }
        }
        if !compiled.missing.is_empty() && !diagnostics.iter().any(Diagnostic::is_error) {
            let span = self.files[0].nodes.first().map_or(Span::default(), |node| node.span);
            let warning = Diagnostic::warning(Code::Fragment, span, compiled.why_unplayable());
            diagnostics.push(warning.with_help("a game needs `board`, `start`, and a `direction` in `sow { … }`"));
        }
        Ok(diagnostics)
    }

    /// The default choices, then each variant and each other option of the file's own, singly.
    pub fn configurations(&self) -> Vec<Vec<Selection>> {
        fn options(nodes: &[Node], under: &[Selection], found: &mut Vec<Vec<Selection>>) {
            found.push(under.to_vec());
            for question in nodes.iter().filter(|node| document::is_question(node)) {
                for option in question.children.iter().skip(1) {
                    let selection = Selection { name: question.name.clone(), value: Some(option.name.clone()) };
                    found.push([under, &[selection]].concat());
                }
            }
        }
        let mut found = Vec::new();
        options(&self.files[0].nodes, &[], &mut found);
        for variant in outline::all(&self.files[0].nodes, "variant") {
            options(&variant.children, &[Selection { name: variant.name.clone(), value: None }], &mut found);
        }
        found
    }
}

impl Compiled {
    /// What a fragment lacks.
    pub fn why_unplayable(&self) -> String {
        let needs = self.missing.iter().map(|question| match question.id {
            "board-shape" => "the board",
            "initial-seeds" => "the seeds at the start",
            "sowing-path" => "the path of sowing",
            "lap-continuation" => "how sowing goes on",
            _ => "what makes a capture",
        });
        format!("this ruleset is a fragment and cannot be played: it does not give {}", listed(needs, "or"))
    }

    /// The conventions in force, each once.
    pub fn assumptions(&self) -> Vec<&'static Question> {
        let open =
            self.answers.iter().filter(|answer| matches!(answer.standing, Standing::Assumed | Standing::Unknown));
        let mut questions: Vec<_> =
            open.map(|answer| answer.question).filter(|question| question.convention.is_some()).collect();
        questions.dedup_by_key(|question| question.id);
        questions
    }
}

/// In file order, one to a place, without the warnings that errors are apt to cause.
fn tidy(mut diagnostics: Vec<Diagnostic>, sources: &Sources) -> Vec<Diagnostic> {
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.retain(|diagnostic| !has_errors || diagnostic.0.code != Code::Unused);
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

/// Reads a whole statement with `read`, and reports its mistake if it has one.
fn report<T>(node: &Node, diagnostics: &mut Vec<Diagnostic>, read: impl FnOnce(&mut Phrase) -> Parsed<T>) -> Option<T> {
    if node.broken {
        return None;
    }
    let mut phrase = node.phrase();
    match read(&mut phrase).and_then(|value| phrase.finish().map(|()| value)) {
        Ok(value) => Some(value),
        Err(Failure::Report(diagnostic)) => {
            diagnostics.push(diagnostic);
            None
        }
        Err(Failure::Silent) => None,
    }
}
