//! Tells the code in a report's sentences, which stands between backquotes, from a backquote that
//! the author typed, as in the name ``Ka`aba``.

use std::collections::BTreeSet;

use super::{Block, Point};
use crate::Ruleset;
use crate::syntax::{Keyword, Node};
use crate::text::quoted;

/// A placeholder for a backquote that the author typed. Unicode reserves this character for internal use.
const TYPED_BACKQUOTE: &str = "\u{FDD0}";

/// A text of the author's, in which no backquote begins code.
pub fn verbatim(text: &str) -> String {
    text.replace('`', TYPED_BACKQUOTE)
}

/// A text with its code still between backquotes, and the author's own backquotes put back.
pub fn restored(text: &str) -> String {
    text.replace(TYPED_BACKQUOTE, "`")
}

/// The parts of a text, each with whether it is code. A backquote with no partner is plain.
pub fn spans(text: &str) -> impl Iterator<Item = (String, bool)> {
    let paired = text.matches('`').count() / 2 * 2;
    text.splitn(paired + 1, '`').enumerate().map(|(index, part)| (part.replace(TYPED_BACKQUOTE, "`"), index % 2 == 1))
}

/// Where a block quotes a text of the ruleset, hides that text's backquotes so that [`spans`] sees no code.
pub fn protect_backquotes(blocks: &mut [Block], ruleset: &Ruleset) {
    let mut texts: BTreeSet<String> = ruleset.document.sources.0.iter().map(|source| source.name.clone()).collect();
    ruleset.document.files.iter().for_each(|file| gather(&file.nodes, &mut texts));
    // A message may give only the start of a long text.
    let shortened = texts.iter().filter_map(|text| Some(quoted(text).strip_suffix("…`")?[1..].to_owned()));
    // A text of nothing but backquotes would be found in every piece of code.
    let is_telling = |text: &String| text.contains('`') && text.contains(char::is_alphanumeric);
    let mut texts: Vec<String> = shortened.chain(texts.iter().cloned()).filter(is_telling).collect();
    texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
    for sentence in blocks.iter_mut().flat_map(sentences).filter(|sentence| sentence.contains('`')) {
        for text in &texts {
            if sentence.contains(text) {
                *sentence = sentence.replace(text, &verbatim(text));
            }
        }
    }
}

fn gather(nodes: &[Node], texts: &mut BTreeSet<String>) {
    // A source may have thousands of sentences, which are made verbatim where they are quoted.
    for node in nodes.iter().filter(|node| node.keyword != Keyword::Sentence) {
        texts.extend(node.words().texts().map(str::to_owned));
        texts.extend(node.evidence().and_then(|evidence| evidence.note.clone()));
        gather(&node.children, texts);
    }
}

fn sentences(block: &mut Block) -> Vec<&mut String> {
    fn of_point(point: &mut Point) -> Vec<&mut String> {
        [&mut point.text].into_iter().chain(point.points.iter_mut().flat_map(of_point)).collect()
    }
    match block {
        Block::Heading(text)
        | Block::Subheading(text)
        | Block::Paragraph(text)
        | Block::Aside(text)
        | Block::Hint(text)
        | Block::Quote(text) => vec![text],
        Block::List(items) | Block::Ticks(items) => items.iter_mut().collect(),
        Block::Table { heads, rows } => heads.iter_mut().chain(rows.iter_mut().flatten()).collect(),
        Block::Code(_) | Block::Html(_) => Vec::new(),
        Block::Pictures(pictures) => pictures.iter_mut().flat_map(|it| [&mut it.caption, &mut it.status]).collect(),
        Block::Clause(clause) => clause.title.iter_mut().chain(clause.parts.iter_mut().flat_map(of_point)).collect(),
        Block::Numbered { title, body, .. } => [title].into_iter().chain(body.iter_mut().flat_map(sentences)).collect(),
    }
}
