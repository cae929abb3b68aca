//! What the word under the cursor means, and where it was declared.

use gen_lsp_types::Position;
use serde_json::{Value, json};

use super::questions;
use super::workspace::OpenFile;
use crate::authoring::lookup::{Cursor, declaration, touches};
use crate::diagnostic::Span;
use crate::resolve::{Document, Question};
use crate::syntax::vocabulary::{self, Word};
use crate::syntax::{self, Piece, Token};
use crate::syntax::{Keyword, Node};

pub fn describe_word(word: &Word) -> String {
    format!("```sow\n{}\n```\n{}\n\nFor example: `{}`", word.forms.join("\n"), word.meaning, word.example)
}

pub fn describe_declaration(document: &Document, node: &Node) -> String {
    let source = document.sources.file(node.span);
    let name = source.name.rsplit(['/', '\\']).next().unwrap_or_default().replace('`', "'");
    // An indented block of Markdown, since no text of the author's can close one.
    format!("    {}\n\nStated in `{name}`, line {}.", node.text(), document.sources.line(node.span))
}

/// The source that the evidence tag under the cursor names.
fn tagged_source<'a>(file: &'a OpenFile, offset: usize) -> Option<(&'a Node, Span)> {
    syntax::scan(&file.source().text, 0, &mut Vec::new()).into_iter().find_map(|piece| match piece {
        Piece::Tag(tag) if touches(tag.span, offset) => {
            Some((declaration(&file.document, tag.tokens.first()?.word()?, |it| it == Keyword::Source)?, tag.span))
        }
        _ => None,
    })
}

pub fn hover(file: &OpenFile, position: Position) -> Option<Value> {
    let offset = file.offset(position);
    let (text, span) = match tagged_source(file, offset) {
        Some((source, span)) => (describe_declaration(&file.document, source), span),
        None => explain(file, &Cursor::at(&file.document, offset)?),
    };
    Some(json!({ "contents": file.editor().hover_markup.content(&text), "range": file.range(span) }))
}

fn explain(file: &OpenFile, cursor: &Cursor) -> (String, Span) {
    let node = cursor.node();
    let span = cursor.token().map_or(node.span, |token| token.span);
    let named = cursor.token().and_then(Token::word).filter(|_| node.keyword == Keyword::Answers).unwrap_or(&node.name);
    let question = Question::named(named).filter(|_| matches!(node.keyword, Keyword::Answers | Keyword::Unknown));
    if let Some(declared) = cursor.declaration(&file.document) {
        (describe_declaration(&file.document, declared), span)
    } else if let Some(question) = question {
        (format!("{}\n\n{}", question.text(), describe_word(node.word)), span)
    } else if cursor.offset < node.head.start as usize {
        let edit = Span { end: node.head.start, ..node.span };
        let word = vocabulary::find("patch", &file.source().text[edit.range()].trim().to_lowercase());
        (describe_word(word.unwrap_or(node.word)), edit)
    } else if touches(node.head, cursor.offset) && !node.keyword.is_unwritten() {
        (describe_word(node.word) + &questions::summary(file, node), node.head)
    } else {
        (describe_word(cursor.word()), span)
    }
}

pub fn definition(file: &OpenFile, position: Position) -> Option<Value> {
    let offset = file.offset(position);
    let span = match tagged_source(file, offset) {
        Some((source, _)) => source.head,
        None => match Cursor::at(&file.document, offset)? {
            cursor if cursor.node().keyword == Keyword::Extends => Span::new(1, 0, 0),
            cursor => cursor.declaration(&file.document).or_else(|| cursor.patched(&file.document))?.head,
        },
    };
    Some(json!(file.locate(span)?))
}
