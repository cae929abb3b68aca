//! Changes to a ruleset's text that an editor offers: the fixes for a mistake, and the answer to an open question.

use super::lookup::enclosing;
use crate::diagnostic::{Diagnostic, Fix, Source, Span};
use crate::resolve::Document;
use crate::syntax::{INDENT, Keyword, Node, tagged_line};

/// Without a tag of its own, an answer would pass for the word of its block's source.
pub const ANSWER_TAG: &str = "@editor \"the source is silent\"";

/// The ways to mend a mistake in `source`, the likeliest first.
pub fn fixes(source: &Source, diagnostic: &Diagnostic) -> Vec<Fix> {
    let is_sure = diagnostic.0.rivals.is_empty();
    let spelling = |text: &String| Fix { span: diagnostic.replaced(source, text), text: text.clone(), is_sure };
    let spellings: Vec<Fix> = diagnostic.replacements().map(spelling).collect();
    if spellings.is_empty() { diagnostic.0.fix.iter().cloned().collect() } else { spellings }
}

/// Where to put an answer, and the text to put there. `block` is the title of the block that it belongs in,
/// which is written too if the file has none.
pub fn insertion(document: &Document, block: Option<&str>, line: &str) -> (Span, String) {
    let (source, nodes) = (&document.sources.0[0], &document.files[0].nodes);
    if let Some(block) = nodes.iter().find(|node| Some(node.title().as_str()) == block) {
        return insertion_in(source, block, line);
    }
    let is_rule = |node: &&Node| {
        !matches!(
            node.keyword,
            Keyword::Example | Keyword::Claim | Keyword::Variant | Keyword::Reading | Keyword::Choice
        )
    };
    let last = source.line_of(nodes.iter().rfind(is_rule).map_or(0, |node| node.extent.end as usize));
    let end = source.line_start(last) + source.line(last).len();
    // Something else may begin on the line where the last rule ends.
    let is_shared = enclosing(document, end).iter().any(|node| node.extent.end as usize > end);
    let at = if is_shared { source.text.len() } else { end };
    (Span::new(0, at, at), format!("{}{}", source.line_ending(), tagged_line(&in_block(block, line), ANSWER_TAG)))
}

/// As [`insertion`], at the end of this block.
pub fn insertion_in(source: &Source, block: &Node, line: &str) -> (Span, String) {
    let (at, text) = if block.extent == block.span {
        (block.span.end as usize, format!(" {{ {line} {ANSWER_TAG} }}"))
    } else {
        let brace = block.extent.end as usize - 1;
        let line_start = source.line_start(source.line_of(brace));
        let before = &source.text[line_start..brace];
        match before.trim_end() {
            "" => (line_start, tagged_line(&format!("{before}{INDENT}{line}"), ANSWER_TAG) + source.line_ending()),
            words if words.ends_with(['{', ';']) => (line_start + words.len(), format!(" {line} {ANSWER_TAG}")),
            words => (line_start + words.len(), format!("; {line} {ANSWER_TAG}")),
        }
    };
    (Span::new(0, at, at), text)
}

/// A line within a block of this title, if it has one.
pub fn in_block(block: Option<&str>, line: &str) -> String {
    block.map_or(line.into(), |block| format!("{block} {{ {line} }}"))
}
