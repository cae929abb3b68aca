//! Completion and fixes, with places counted as a browser's text box counts them.

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use super::{Reply, Workbench, paths};
use crate::Ruleset;
use crate::authoring::completion::{Completions, Meaning, typed_parent};
use crate::diagnostic::{Fix, Source};

/// A byte's offset in units of UTF-16.
fn units(source: &Source, offset: usize) -> usize {
    source.text[..offset].encode_utf16().count()
}

/// A text to put in place of a run of the file.
#[derive(Serialize)]
pub struct TextEdit {
    start: usize,
    end: usize,
    text: String,
}

impl TextEdit {
    pub fn of(source: &Source, Fix { span, text, .. }: Fix) -> Self {
        Self { start: units(source, span.range().start), end: units(source, span.range().end), text }
    }
}

#[derive(Deserialize)]
pub struct CompleteRequest {
    subject: Subject,
    cursor: usize,
}

#[derive(Serialize)]
pub struct OfferedWords {
    /// Where the word that is being typed begins.
    start: usize,
    /// Each with its meaning, the likeliest first.
    words: Vec<(String, String)>,
}

pub fn complete(bench: &Workbench, CompleteRequest { subject, cursor }: &CompleteRequest) -> Reply<OfferedWords> {
    let document = subject.document(bench)?;
    let (source, mut passed) = (&document.sources.0[0], 0);
    let is_at_cursor = |(_, character): &(usize, char)| {
        passed += character.len_utf16();
        passed > *cursor
    };
    let cursor = source.text.char_indices().find(is_at_cursor).map_or(source.text.len(), |(offset, _)| offset);
    if let Some(typed) = typed_parent(source, cursor) {
        let files = bench.storage.list().into_iter().filter(|path| *path != subject.game);
        let files = files.map(|path| (paths::relative(&subject.game, &path), "one of your files".into()));
        let games = Ruleset::catalogue().into_iter().map(|game| (game.into(), "a game of the catalogue".into()));
        return Ok(OfferedWords { start: units(source, cursor - typed.len()), words: files.chain(games).collect() });
    }
    let completions = Completions::at(&document, bench, cursor);
    let explained = |word: &String| match completions.meaning(word) {
        Some(Meaning::Declared(node)) => (word.clone(), node.text()),
        Some(Meaning::Word(entry)) => (word.clone(), entry.meaning.into()),
        None => (word.clone(), String::new()),
    };
    Ok(OfferedWords {
        start: units(source, completions.start),
        words: completions.words.iter().map(explained).collect(),
    })
}
