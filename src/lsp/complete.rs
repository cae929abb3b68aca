//! Completion, as the protocol has it.

use gen_lsp_types::{Position, Range};
use serde_json::{Value, json};

use super::capabilities::Markup;
use super::workspace::OpenFile;
use super::{lookup, parents};
use crate::authoring::completion::{Completions, Meaning};
use crate::diagnostic::Span;

/// The protocol's numbers for kinds of item.
const KEYWORD: u8 = 14;
const VARIABLE: u8 = 6;

/// `trigger` is the character whose typing made the editor ask, if one did.
pub fn complete(file: &OpenFile, position: Position, trigger: Option<&str>) -> Value {
    let cursor = file.offset(position);
    if let Some(parents) = parents::complete(file, cursor) {
        return parents;
    }
    // These are triggers for the sake of `extends`. A menu after every closing quote would be a nuisance.
    if matches!(trigger, Some("\"" | "/")) {
        return json!([]);
    }
    let completions = Completions::at(&file.document, file.workspace, cursor);
    let replaced = file.range(Span::new(0, completions.start, cursor));
    let items = completions.words.iter().enumerate().map(|(rank, word)| {
        let (kind, meaning) = match completions.meaning(word) {
            Some(Meaning::Declared(node)) => (VARIABLE, Some(lookup::describe_declaration(&completions.probed, node))),
            Some(Meaning::Word(entry)) => (KEYWORD, Some(lookup::describe_word(entry))),
            None => (KEYWORD, None),
        };
        let mut item = item(word, kind, rank, replaced);
        if let Some(meaning) = meaning {
            let markup = file.editor().completion_markup;
            let mut content = markup.content(&meaning);
            // A bare string is the one form that every editor takes.
            item["documentation"] = if markup == Markup::Plain { content["value"].take() } else { content };
        }
        item
    });
    items.collect()
}

/// An item inserts plain text, so it needs no support for snippets.
pub fn item(label: &str, kind: u8, rank: usize, replaced: Range) -> Value {
    json!({
        "label": label,
        "kind": kind,
        "sortText": format!("{rank:04}"),
        "textEdit": { "range": replaced, "newText": label },
    })
}
