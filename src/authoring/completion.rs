//! Completion. A nonsense word is put at the cursor, and the compiler says what it expected there,
//! so what is offered cannot drift from what is accepted.

use std::collections::HashSet;

use super::lookup::{self, Cursor};
use crate::diagnostic::Source;
use crate::resolve::{Document, Library};
use crate::syntax::vocabulary::Word;
use crate::syntax::{Keyword, Node};
use crate::text::is_dash;

const PROBE: &str = "zzqqzzqq";
pub const QUOTES: [char; 3] = ['"', '“', '”'];

/// The words that could stand at a cursor.
pub struct Completions {
    /// Where the word that is being typed begins.
    pub start: usize,
    /// The likeliest first.
    pub words: Vec<String>,
    /// The file with the nonsense word in it.
    pub probed: Document,
}

pub enum Meaning<'a> {
    /// It is one of the author's names, which this statement declares.
    Declared(&'a Node),
    Word(&'static Word),
}

impl Completions {
    pub fn at(document: &Document, library: &dyn Library, cursor: usize) -> Self {
        let source = &document.sources.0[0];
        let in_word = |character: char| {
            character.is_alphanumeric()
                || character == '_'
                || is_dash(character)
                || unicode_normalization::char::is_combining_mark(character)
        };
        let start = source.text[..cursor].trim_end_matches(in_word).len();
        let end = source.text.len() - source.text[cursor..].trim_start_matches(in_word).len();
        let probed = document.retyped(format!("{}{PROBE}{}", &source.text[..start], &source.text[end..]), library);
        let (mut words, mut seen) =
            (candidates(&probed, Cursor::at(&probed, start + 1).as_ref(), start), HashSet::new());
        words.retain(|word| !word.is_empty() && word != PROBE && seen.insert(word.clone()));
        Self { start, words, probed }
    }

    pub fn meaning(&self, word: &str) -> Option<Meaning<'_>> {
        let declared = lookup::declaration(&self.probed, word, lookup::NAMING).filter(|_| word != "holes");
        declared.map(Meaning::Declared).or_else(|| {
            let at = Cursor::at(&self.probed, self.start + 1);
            lookup::offered_word(&self.probed, at.as_ref(), self.start, word).map(Meaning::Word)
        })
    }
}

/// What has been typed after `extends "`, if the cursor is in that text.
pub fn typed_parent(source: &Source, cursor: usize) -> Option<&str> {
    let (before, typed) = source.text[source.line_start(source.line_of(cursor))..cursor].rsplit_once(QUOTES)?;
    let keyword = before.rsplit([';', '\u{FEFF}']).next()?.trim();
    (keyword.eq_ignore_ascii_case("extends") && !is_in_comment_or_text(before)).then_some(typed)
}

/// Whether the start of a line leaves a comment or a text open.
fn is_in_comment_or_text(start: &str) -> bool {
    start.matches(QUOTES).count() % 2 == 1 || start.split(QUOTES).step_by(2).any(|code| code.contains('#'))
}

fn candidates(probed: &Document, at: Option<&Cursor>, start: usize) -> Vec<String> {
    let source = &probed.sources.0[0];
    let before = &source.text[source.line_start(source.line_of(start))..start];
    if at.is_some_and(|at| at.node().keyword == Keyword::Under && at.token().is_some()) {
        let question =
            before.trim_end().strip_suffix('=').and_then(|before| before.trim_end().rsplit([' ', ',']).next());
        return choices(probed, question);
    }
    let diagnostics = probed.check(&[]).unwrap_or_default();
    let at_probe =
        diagnostics.into_iter().find(|it| it.span().file == 0 && it.span().end as usize == start + PROBE.len());
    let mut expected = at_probe.map(|diagnostic| diagnostic.0.expected).unwrap_or_default();
    // Only a patch can `add`, `replace` or `remove`.
    let is_patch = probed.files.len() > 1
        || lookup::enclosing(probed, start).iter().any(|node| lookup::is_alternative(node.keyword));
    expected.retain(|word| is_patch || !matches!(word.as_str(), "add" | "replace" | "remove"));
    expected
}

/// What can be chosen, or the options of one question.
fn choices(document: &Document, question: Option<&str>) -> Vec<String> {
    let names = |nodes: &[&Node]| nodes.iter().map(|node| node.name.clone()).collect();
    let offered = lookup::statements(document, lookup::CHOOSING);
    match question {
        None => names(&offered),
        Some(question) => {
            let asked = offered.iter().filter(|node| node.name == question && node.keyword != Keyword::Variant);
            names(&asked.flat_map(|node| &node.children).collect::<Vec<_>>())
        }
    }
}
