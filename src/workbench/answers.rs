//! Writes an answer that the audit offers into a ruleset's text.
//!
//! The audit tried the answer as a patch. Each place where the line might go is tried in turn, and the first is
//! taken that gives the same statements as the patch did.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::studies::QUICK_SEARCH;
use super::subject::Subject;
use super::{Reply, Workbench};
use crate::authoring::edits::{ANSWER_TAG, in_block, insertion, insertion_in};
use crate::compile::edited;
use crate::diagnostic::Span;
use crate::study::diff::{
    self,
    statements::{self, Statement},
};
use crate::syntax::{self, Keyword, Node};
use crate::text::quoted;
use crate::{Game, Ruleset};

#[derive(Deserialize)]
pub struct AnswerRequest {
    subject: Subject,
    line: String,
    /// The title of the block that the line goes in.
    block: Option<String>,
    /// The line is the block's effects, in place of those that it has.
    replaces: bool,
}

#[derive(Serialize)]
pub struct AnsweredText {
    text: String,
    /// The first line that has changed.
    line: usize,
}

pub fn write(bench: &Workbench, request: &AnswerRequest) -> Reply<AnsweredText> {
    let Subject { game, text, choices, .. } = &request.subject;
    let compile = |text: Option<String>, patch: &str| {
        Subject { game: game.clone(), text, choices: choices.clone(), patch: patch.into(), parents: None }
            .ruleset(bench)
    };
    let patch = in_block(request.block.as_deref(), &request.line);
    let (ruleset, wanted) = (compile(text.clone(), "")?, compile(text.clone(), &patch)?);
    let source = ruleset.source();
    let candidate = |edits: Vec<(Span, String)>| {
        let ((span, first), text) =
            (edits.first()?, edited(&source.text, edits.iter().map(|it| (it.0, it.1.as_str()))));
        let line = source.line_of(span.range().start) + usize::from(first.starts_with(['\r', '\n']));
        Some((compile(Some(text.clone()), "").ok()?, AnsweredText { text, line }))
    };
    let mut candidates: Vec<_> = places(&ruleset, request).into_iter().filter_map(candidate).collect();
    let exact =
        candidates.iter().position(|(written, _)| statements::differing(written, &wanted).iter().all(Vec::is_empty));
    let chosen =
        exact.or_else(|| candidates.iter().position(|(written, _)| is_only_reordered(bench, written, &wanted)));
    chosen.map(|at| candidates.swap_remove(at).1).ok_or_else(|| {
        format!("no place was found in this file where {} would take effect; write it in the editor", quoted(&patch))
            .into()
    })
}

/// A patch comes after the rules of the chosen options, and a line of the file before them. That seldom changes play.
fn is_only_reordered(bench: &Workbench, written: &Ruleset, wanted: &Ruleset) -> bool {
    let texts = |statements: Vec<Statement>| statements.into_iter().map(|it| it.text).collect::<BTreeSet<_>>();
    let [ours, theirs] = statements::differing(written, wanted).map(texts);
    let plays_alike = |(one, other): (Game, Game)| {
        diff::search_quietly(&one, &other, &QUICK_SEARCH, bench.progress).differ() != Some(true)
    };
    ours == theirs && Game::new(written).ok().zip(Game::new(wanted).ok()).is_none_or(plays_alike)
}

/// The ways to write an answer, each as its edits: in the block that is in force, among the file's own rules,
/// and in the chosen variant.
fn places(ruleset: &Ruleset, AnswerRequest { line, block, replaces, .. }: &AnswerRequest) -> Vec<Vec<(Span, String)>> {
    let (source, own) = (ruleset.source(), &ruleset.document.files[0].nodes);
    let is_the_block = |node: &&Node| Some(node.title()) == *block;
    let (in_force, mut written) = (ruleset.compiled.nodes.iter().find(is_the_block).map(|node| node.span), None);
    for node in own {
        node.walk(&mut |node| written = written.or(Some(node).filter(|node| Some(node.span) == in_force)));
    }
    let mut places = Vec::new();
    places.extend(written.map(|block| match replaces {
        true => new_effects(block, line),
        false => vec![insertion_in(source, block, line)],
    }));
    places.push(vec![insertion(&ruleset.document, block.as_deref(), line)]);
    let is_chosen = |variant: &&Node| ruleset.selections.iter().any(|selection| selection.name == variant.name);
    places.extend(syntax::all(own, Keyword::Variant).find(is_chosen).map(|variant| {
        vec![match variant.children.iter().find(is_the_block) {
            Some(block) => insertion_in(source, block, line),
            None => insertion_in(source, variant, &in_block(block.as_deref(), line)),
        }]
    }));
    places
}

/// Rewrites those of a block's effects that differ from these, which are parted by semicolons.
fn new_effects(block: &Node, effects: &str) -> Vec<(Span, String)> {
    let pairs = syntax::all(&block.children, Keyword::Then).zip(effects.split("; "));
    let rewritten = |(old, new): (&Node, &str)| {
        let own_tag = old.tag.as_ref().filter(|tag| old.has_own_tag() && tag.span.end <= block.extent.end);
        (own_tag.map_or(old.span, |tag| old.span.to(tag.span)), format!("{new} {ANSWER_TAG}"))
    };
    pairs.filter(|(old, new)| old.text() != *new).map(rewritten).collect()
}
