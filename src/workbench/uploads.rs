//! Reads the files that the user picks in the browser, in whatever encoding they come.

use serde::{Deserialize, Serialize};

use super::storage::{as_text, with_line_feeds};
use super::subject::{Subject, TextFile};
use super::{Reply, Workbench};
use crate::diagnostic::Source;
use crate::files::encoding;
use crate::notation::position;
use crate::record::{self, Options, Record, Replayed};
use crate::resolve::Selection;
use crate::text::{counted, fold};
use crate::{Game, Ruleset};

#[derive(Deserialize)]
pub struct Upload {
    name: String,
    bytes: Vec<u8>,
}

impl Upload {
    pub(super) fn source(&self) -> Source {
        encoding::decode(self.name.as_str(), &self.bytes)
    }
}

pub fn read_ruleset(_: &Workbench, upload: &Upload) -> Reply<String> {
    Ok(with_line_feeds(&as_text(upload.source())?.text))
}

#[derive(Deserialize)]
pub struct RecordRequest {
    subject: Subject,
    file: Upload,
    /// Which of its games, from 0.
    #[serde(default)]
    index: usize,
}

/// A file of records as text for an audit, unless it cannot be read as one.
pub fn read_evidence(bench: &Workbench, request: &RecordRequest) -> Reply<TextFile> {
    let source = request.file.source();
    record::split(&source, &request.subject.ruleset(bench)?.compiled.rules, false)?;
    Ok(TextFile { name: source.name, text: source.text })
}

#[derive(Serialize)]
pub struct RecordedGame {
    /// How many games the file holds.
    games: usize,
    position: String,
    moves: Vec<String>,
    /// The choices that it was saved under, if they are not the subject's.
    choices: Option<String>,
    /// Why the moves stop short of the record's end.
    trouble: Option<String>,
    /// How the rules that it was saved under differ from those that it has been played under.
    other_rules: Option<String>,
}

pub fn read_record(bench: &Workbench, RecordRequest { subject, file, index }: &RecordRequest) -> Reply<RecordedGame> {
    let (start, source) = (subject.start(bench, "")?, file.source());
    let records = record::split(&source, start.rules(), false)?;
    let chosen = records.get(*index).ok_or_else(|| format!("the file holds {}", counted(records.len(), "game")))?;
    // Users come here to try an old game under changed rules, so a record saved under other rules is accepted.
    let play = |start: &Game| record::play(chosen, start, &Options { other_rules: true, notation: None });
    let as_shown = play(&start);
    let named = as_shown.other_rules.as_ref().and_then(|_| start_named_by(chosen, &start.ruleset));
    let Replayed { game, mistake, other_rules, .. } = named.as_ref().map_or(as_shown, play);
    let first = game.first_state();
    let is_usual = *first == named.as_ref().unwrap_or(&start).state;
    let choices = |named: Game| named.ruleset.selections.iter().map(Selection::to_string).collect::<Vec<_>>().join(",");
    Ok(RecordedGame {
        games: records.len(),
        position: if is_usual { String::new() } else { position::write(game.rules(), first) },
        moves: game.played.iter().map(|played| played.name.clone()).collect(),
        choices: named.map(choices),
        trouble: mistake.map(|mistake| format!("line {} of {}: {}", mistake.at.line, source.name, mistake.message)),
        other_rules,
    })
}

/// The start under the choices in a record's `Game` tag, if the record is of this file under other rules than these.
fn start_named_by(record: &Record, shown: &Ruleset) -> Option<Game> {
    let (stem, selections) = Selection::split(&record.tag("Game")?.value);
    let named = shown.under(selections).ok()?;
    let rules = record::fingerprint(&named);
    let is_this_file = fold(stem) == fold(shown.stem()) || record.tag("Rules").is_some_and(|tag| tag.value == rules);
    Game::new(&named).ok().filter(|_| is_this_file && rules != record::fingerprint(shown))
}
