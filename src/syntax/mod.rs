//! Text to a tree that keeps spans and comments. Nothing here knows what the words mean.

mod format;
mod nest;
mod scan;
mod tree;

pub use format::{INDENT, format, tagged_line};
pub use scan::scan;
pub use tree::{Piece, Statement, Tag, Token, TokenKind, quote, spell};

use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::limits;

/// Reads a file's statements, going on past mistakes. `file` is its index among the sources.
pub fn parse(source: &Source, file: u16, diagnostics: &mut Vec<Diagnostic>) -> Vec<Statement> {
    let mut refuse = |message: String| {
        diagnostics.push(Diagnostic::error(Code::Limit, Span::new(file, 0, 0), message));
        Vec::new()
    };
    if source.text.len() > limits::FILE_BYTES {
        return refuse("this file is over the limit of 1 MiB".into());
    }
    if let Some(found) = source.not_text {
        let message = format!("this file is {}", found.what);
        diagnostics
            .push(Diagnostic::error(Code::StrayCharacter, Span::new(file, 0, 0), message).with_help(found.remedy));
        return Vec::new();
    }
    let mut mistakes = Vec::new();
    let pieces = scan(&source.text, file, &mut mistakes);
    if pieces.iter().filter(|piece| matches!(piece, Piece::Statement(_))).count() > limits::STATEMENTS {
        return refuse(format!("this file is over the limit of {} statements", limits::STATEMENTS));
    }
    diagnostics.append(&mut mistakes);
    nest::nest(pieces, source, diagnostics)
}
