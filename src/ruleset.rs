//! A compiled ruleset, as users of the library hold it.

use std::path::Path;
use std::sync::Arc;

use crate::catalogue::{self, FilesAndCatalogue};
use crate::compile::{Compiled, Rejection};
use crate::diagnostic::{Diagnostic, Source};
use crate::engine::{Interpreter, OriginId, Rules, Seat};
use crate::resolve::{Document, Selection};
use crate::{Error, Player};

/// A game's rules under one set of choices. It is cheap to clone and to share between threads.
#[derive(Clone, Debug)]
pub struct Ruleset {
    pub(crate) document: Arc<Document>,
    pub(crate) selections: Vec<Selection>,
    pub(crate) compiled: Arc<Compiled>,
    /// The work after which a move is undecided. Only a search over many rulesets lowers it.
    pub(crate) work_limit: i64,
}

impl Ruleset {
    /// Loads a catalogue name or a path, with any choices: `oware`, `my.sow`, `kalah:holes=4,seeds=3`.
    ///
    /// # Errors
    /// If there is no such game or choice, or the ruleset has mistakes.
    pub fn load(game: &str) -> Result<Self, Error> {
        let (document, selections) = Self::open(game)?;
        Self::compile(Arc::new(document), selections, "")
    }

    /// Compiles a ruleset's text under its default choices. `name` is what messages call it.
    ///
    /// # Errors
    /// If the ruleset has mistakes.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Self::compile(Arc::new(Document::read(Source::new(name, text), &FilesAndCatalogue)), Vec::new(), "")
    }

    /// The same file under other choices, written as after the colon: `item`, `holes=4,seeds=3`.
    ///
    /// # Errors
    /// If there is no such choice, or the ruleset has mistakes under it.
    pub fn with_choices(&self, choices: &str) -> Result<Self, Error> {
        self.under(Selection::parse_all(choices))
    }

    /// Every error and warning in a ruleset, under each of its variants and readings.
    ///
    /// # Errors
    /// If there is no such game or choice.
    pub fn check(game: &str) -> Result<Vec<Diagnostic>, Error> {
        let (document, selections) = Self::open(game)?;
        document.check(&selections).map_err(Error::Choice)
    }

    /// The names of the embedded rulesets, in order.
    pub fn catalogue() -> Vec<&'static str> {
        catalogue::entries().into_iter().map(|(name, _)| name).collect()
    }

    /// The file's name without its folder or ending, then the choices: `kalah:seeds=3`.
    pub fn name(&self) -> String {
        Selection::join(self.stem(), &self.selections)
    }

    /// What the ruleset calls its game, or else the name of its file.
    pub fn title(&self) -> &str {
        self.document.about.title.as_deref().unwrap_or(self.stem())
    }

    /// How many play.
    pub fn players(&self) -> usize {
        self.compiled.rules.board.seats
    }

    /// Each player, from South.
    pub fn seats(&self) -> impl Iterator<Item = Player> + use<> {
        (0..self.players() as u8).map(|index| Player::at(Seat(index)))
    }

    /// Whether it can be played. A fragment lacks a board, a start or a path.
    pub fn is_playable(&self) -> bool {
        self.compiled.missing.is_empty()
    }

    /// The document that a GAME argument names, and the choices that follow it.
    pub(crate) fn open(game: &str) -> Result<(Document, Vec<Selection>), Error> {
        let (name, selections) =
            if game.contains(':') && Path::new(game).is_file() { (game, Vec::new()) } else { Selection::split(game) };
        Ok((Document::read(catalogue::find(name)?, &FilesAndCatalogue), selections))
    }

    pub(crate) fn compile(document: Arc<Document>, selections: Vec<Selection>, patch: &str) -> Result<Self, Error> {
        match document.compile(&selections, patch) {
            Ok(compiled) => {
                Ok(Self { document, selections, compiled: Arc::new(compiled), work_limit: crate::limits::WORK })
            }
            Err(Rejection::Invalid(diagnostics)) => Err(Error::Invalid(diagnostics)),
            Err(Rejection::Choice(message)) => Err(Error::Choice(message)),
        }
    }

    pub(crate) fn under(&self, selections: Vec<Selection>) -> Result<Self, Error> {
        Self::compile(self.document.clone(), selections, "")
    }

    /// The file that was asked for.
    pub(crate) fn source(&self) -> &Source {
        &self.document.sources.0[0]
    }

    /// As [`Ruleset::name`], but with a file's path.
    pub(crate) fn argument(&self) -> String {
        let name = if self.source().path.is_some() { &self.source().name } else { self.stem() };
        Selection::join(name, &self.selections)
    }

    /// The same, unless it was parsed from a text, which no argument can load.
    pub(crate) fn loadable_argument(&self) -> Option<String> {
        let is_embedded = || catalogue::embedded(self.stem()).is_ok_and(|source| source.text == self.source().text);
        (self.source().path.is_some() || is_embedded()).then(|| self.argument())
    }

    pub(crate) fn stem(&self) -> &str {
        let name = &self.source().name;
        Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
    }

    /// The rules, unless this is a fragment.
    pub(crate) fn rules(&self) -> Result<&Rules, Error> {
        match self.is_playable() {
            true => Ok(&self.compiled.rules),
            false => Err(Error::Fragment(self.compiled.why_unplayable())),
        }
    }

    pub(crate) fn interpreter(&self) -> Result<Interpreter<'_>, Error> {
        let mut interpreter = Interpreter::new(self.rules()?);
        interpreter.work_limit = self.work_limit;
        Ok(interpreter)
    }

    /// Where a rule is stated, as `oware.sow:12`, or `by convention`.
    pub(crate) fn locate(&self, origin: OriginId) -> String {
        self.compiled
            .rules
            .origin(origin)
            .span
            .map_or("by convention".into(), |span| self.compiled.sources.locate(span))
    }
}
