//! How a request names a ruleset and a line of play.

use std::cell::RefCell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::storage::own_file;
use super::{Reply, Workbench, paths};
use crate::diagnostic::Source;
use crate::resolve::{Document, Library, Selection};
use crate::{Game, Ruleset, catalogue};

const MOVES: usize = 10_000;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Subject {
    /// A catalogue name or a path in the folder.
    pub game: String,
    /// Unsaved text, which stands in for the file's. There need be no such file.
    pub text: Option<String>,
    /// In a published page, the file that it extends, then the one which that extends, and so on.
    pub parents: Option<Vec<TextFile>>,
    pub choices: String,
    /// Statements laid over the rules, such as another answer to an open question.
    pub patch: String,
}

#[derive(Deserialize, Serialize)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

impl TextFile {
    pub fn source(&self) -> Source {
        Source::new(self.name.as_str(), self.text.as_str())
    }
}

/// Gives a subject's own parents in turn, whatever they are called.
struct CarriedParents<'s>(RefCell<std::slice::Iter<'s, TextFile>>);

impl Library for CarriedParents<'_> {
    fn find(&self, _: &str, _: &Source) -> Result<Source, String> {
        self.0.borrow_mut().next().map(TextFile::source).ok_or("this page does not hold it".into())
    }
}

impl Subject {
    pub(super) fn document(&self, bench: &Workbench) -> Reply<Document> {
        let Some(text) = self.text.as_deref() else { return Ok(Document::read(bench.source(&self.game)?, bench)) };
        if let Some(parents) = &self.parents {
            let library = CarriedParents(RefCell::new(parents.iter()));
            return Ok(Document::read(Source::new(self.game.as_str(), text), &library));
        }
        let source = match bench.source(&self.game) {
            Ok(saved) if saved.text == text => saved,
            Ok(saved) if saved.path.is_some() => own_file(Source::new(saved.name, text)),
            Err(_) if catalogue::is_path(&self.game) => own_file(Source::new(paths::checked(&self.game)?, text)),
            of_catalogue => Source::new(of_catalogue?.name, text),
        };
        Ok(Document::read(source, bench))
    }

    pub(super) fn ruleset(&self, bench: &Workbench) -> Reply<Ruleset> {
        Ok(Ruleset::compile(Arc::new(self.document(bench)?), Selection::parse_all(&self.choices), &self.patch)?)
    }

    /// The game at a position, or at its start if that is empty.
    pub(super) fn start(&self, bench: &Workbench, position: &str) -> Reply<Game> {
        let ruleset = self.ruleset(bench)?;
        Ok(if position.is_empty() { Game::new(&ruleset)? } else { Game::from_position(&ruleset, position)? })
    }
}

#[derive(Deserialize)]
pub struct LineOfPlay {
    pub subject: Subject,
    #[serde(default)]
    pub position: String,
    #[serde(default)]
    pub moves: Vec<String>,
}

/// One line of play, and a second ruleset to try it under.
#[derive(Deserialize)]
pub struct TwoRulesets {
    #[serde(flatten)]
    pub line: LineOfPlay,
    pub other: Subject,
}

impl LineOfPlay {
    pub(super) fn start(&self, bench: &Workbench) -> Reply<Game> {
        self.subject.start(bench, &self.position)
    }

    /// The moves, or an error once the request exceeds its limit on moves or on time.
    pub(super) fn moves_within_limits<'a>(&'a self, bench: &'a Workbench) -> impl Iterator<Item = Reply<&'a str>> {
        self.moves.iter().map(move |name| match self.moves.len() {
            length if length > MOVES => Err(format!("the workbench plays games of up to {MOVES} moves").into()),
            _ if bench.progress.is_cancelled() => Err("these moves take too long to replay in the workbench".into()),
            _ => Ok(name.as_str()),
        })
    }

    /// The game after all the moves.
    pub(super) fn end(&self, bench: &Workbench) -> Reply<Game> {
        let mut game = self.start(bench)?;
        for name in self.moves_within_limits(bench) {
            game.play(name?)?;
        }
        Ok(game)
    }
}
