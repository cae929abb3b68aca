//! New files made from the ruleset that is on show. Each must be the same game as the one shown.

use serde::{Deserialize, Serialize};

use super::storage::{Stored, with_line_feeds};
use super::subject::Subject;
use super::{Reply, Workbench, paths};
use crate::authoring::starting_text;
use crate::diagnostic::Source;
use crate::resolve::{Document, Example, NoParents, Selection};
use crate::study::{examples, standalone};
use crate::syntax::{self, Keyword, quote};
use crate::text::quoted;
use crate::{Ruleset, record};

#[derive(Deserialize)]
pub struct BeginRequest {
    /// The new file's path.
    game: String,
    title: String,
    /// What to start from. Without it, the file is a plain game with comments.
    from: Option<Subject>,
    /// The file holds the whole ruleset. Otherwise it extends it.
    #[serde(default)]
    is_copy: bool,
}

pub fn begin(bench: &Workbench, BeginRequest { game, title, from, is_copy }: &BeginRequest) -> Reply<Option<Stored>> {
    let path = paths::checked(game)?;
    let text = match from {
        None => starting_text(title, None),
        Some(from) if *is_copy => retitled(&copy(bench, from, &path)?, title),
        Some(from) => heir(bench, from, &path, title)?,
    };
    bench.save(&path, &text, None)
}

#[derive(Deserialize)]
pub struct SaveAsRequest {
    subject: Subject,
    game: String,
}

pub fn save_as(bench: &Workbench, SaveAsRequest { subject, game }: &SaveAsRequest) -> Reply<Option<Stored>> {
    let path = paths::checked(game)?;
    bench.save(&path, &moved(&subject.document(bench)?, &path), None)
}

/// A ruleset as one text that needs none of the user's other files.
#[derive(Serialize)]
pub struct Portable {
    text: String,
    /// It is the statements in force, with the choices and the patch made part of it.
    is_merged: bool,
}

pub fn portable(bench: &Workbench, subject: &Subject) -> Reply<Portable> {
    let document = subject.document(bench)?;
    let is_merged = document.sources.0[1..].iter().any(|parent| parent.path.is_some());
    let text = if is_merged { merged(&subject.ruleset(bench)?) } else { document.sources.0[0].text.clone() };
    Ok(Portable { text, is_merged })
}

/// A file that extends the subject under its choices.
fn heir(bench: &Workbench, subject: &Subject, path: &str, title: &str) -> Reply<String> {
    let is_on_show = |saved: &Source| subject.text.as_ref().is_none_or(|text| *text == with_line_feeds(&saved.text));
    let saved = bench.saved_source(&subject.game)?.filter(is_on_show);
    let saved = saved.ok_or("a file can extend only what is saved; save your changes first, or choose a copy")?;
    let parent = match saved.path {
        Some(_) => paths::relative(path, &saved.name),
        None => saved.name.trim_end_matches(".sow").to_owned(),
    };
    let sibling = format!("{}{}", paths::folder_of(path), saved.name);
    if saved.path.is_none() && sibling != path && bench.source(&sibling).is_ok() {
        let sibling = quoted(&sibling);
        return Err(format!("it would extend your {sibling}, and not the catalogue's game; choose a copy").into());
    }
    let mut text = starting_text(title, Some(&Selection::join(&parent, &Selection::parse_all(&subject.choices))));
    text.extend((!subject.patch.is_empty()).then(|| format!("\n{}\n", subject.patch)));
    match is_same_game(bench, subject, path, &text) {
        true => Ok(text),
        false => Err("a file that extends this game would not have the rules that are shown; choose a copy".into()),
    }
}

/// The subject's own text where that gives the game on show, and otherwise the statements in force.
fn copy(bench: &Workbench, subject: &Subject, path: &str) -> Reply<String> {
    let text = moved(&subject.document(bench)?, path);
    if is_same_game(bench, subject, path, &text) {
        return Ok(text);
    }
    let text = merged(&subject.ruleset(bench)?);
    match is_same_game(bench, subject, path, &text) {
        true => Ok(text),
        false => Err("the rules under these choices cannot be written as one file; copy it under its defaults".into()),
    }
}

/// Whether a file with this text would have the subject's rules. A subject with mistakes has none to differ from.
fn is_same_game(bench: &Workbench, subject: &Subject, path: &str, text: &str) -> bool {
    let rules = |subject: &Subject| subject.ruleset(bench).ok().map(|ruleset| record::fingerprint(&ruleset));
    let file = Subject { game: path.into(), text: Some(text.into()), ..Subject::default() };
    rules(subject).is_none_or(|shown| rules(&file) == Some(shown))
}

/// The statements in force as one file, with those of the examples and claims that belong to them.
fn merged(ruleset: &Ruleset) -> String {
    let belongs = |example: &&Example| match example.claim {
        None if !example.known_false => examples::run(ruleset, example).failure.is_none(),
        _ => example.under == ruleset.selections,
    };
    standalone::file(ruleset, &ruleset.document.examples.iter().filter(belongs).map(|example| example.span).collect())
}

/// A file's text for another path, from which its `extends` leads to the same parent.
fn moved(document: &Document, path: &str) -> String {
    let (own, file) = (&document.sources.0[0], &document.files[0]);
    let changes_folder = paths::folder_of(&own.name) != paths::folder_of(path);
    let parent = document.sources.0.get(1).filter(|parent| parent.path.is_some() && changes_folder);
    let mut text = own.text.clone();
    if let Some((parent, extends)) = parent.zip(syntax::find(&file.nodes, Keyword::Extends)) {
        let parent = Selection::join(&paths::relative(path, &parent.name), &file.pins);
        text.replace_range(extends.span.range(), &format!("extends {}", quote(&parent)));
    }
    text
}

fn retitled(text: &str, title: &str) -> String {
    let line = format!("game {}", quote(&title.replace(char::is_control, " ")));
    let document = Document::read(Source::new("", text), &NoParents);
    match syntax::find(&document.files[0].nodes, Keyword::Game).map(|old| old.span.range()) {
        Some(old) => format!("{}{line}{}", &text[..old.start], &text[old.end..]),
        None => format!("{line}\n{text}"),
    }
}
