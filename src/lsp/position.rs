//! Between offsets in bytes and the protocol's positions.

use gen_lsp_types::{Position, Range};

use crate::diagnostic::{Source, Span};

/// What the editor counts columns in.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    /// How many columns a text takes.
    pub fn length(self, text: &str) -> usize {
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::Utf32 => text.chars().count(),
        }
    }

    fn position(self, source: &Source, offset: usize) -> Position {
        let line = source.line_of(offset);
        Position { line: line as u32 - 1, character: self.length(&source.text[source.line_start(line)..offset]) as u32 }
    }

    pub fn range(self, source: &Source, span: Span) -> Range {
        Range { start: self.position(source, span.start as usize), end: self.position(source, span.end as usize) }
    }

    /// A position past the end of its line, or of the file, means that end.
    pub fn offset(self, source: &Source, position: Position) -> usize {
        let line = position.line as usize + 1;
        let (text, mut units) = (source.line(line), 0);
        let reached = text.char_indices().find(|(_, character)| {
            units += self.length(character.encode_utf8(&mut [0; 4]));
            units > position.character as usize
        });
        source.line_start(line) + reached.map_or(text.len(), |(at, _)| at)
    }
}
