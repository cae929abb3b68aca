//! The user's rulesets, wherever a front end keeps them, and the catalogue behind them.

use std::path::Path;

use serde::Serialize;

use super::{Reply, Workbench, paths};
use crate::diagnostic::Source;
use crate::resolve::{Document, Library};
use crate::text::quoted;
use crate::{catalogue, limits};

/// A folder on disk, or the browser's own storage. Every ruleset's path has passed [`paths::checked`].
pub trait Storage {
    fn greeting(&self) -> Greeting;

    /// The paths of its rulesets, in order.
    fn list(&self) -> Vec<String>;

    /// `None` if there is no such file. The source is named by its path, with any links followed.
    fn read(&self, path: &str) -> Reply<Option<Source>>;

    /// Makes a file, unless there is one already.
    fn create(&self, path: &str, text: &str) -> Reply<()>;

    /// Replaces a file by what `rewrite` makes of it, with no other change in between.
    fn replace(&self, path: &str, rewrite: &dyn Fn(&Source) -> Reply<String>) -> Reply<()>;

    /// The snapshot at a path that ends in `.snap`, beside a ruleset that has been read. `None` if there is none.
    fn read_snapshot(&self, path: &str) -> Reply<Option<Source>>;

    /// Writes that snapshot, if it still holds the text that was read, or is still missing.
    fn write_snapshot(&self, path: &str, read: Option<&str>, text: &str) -> Reply<()>;

    /// Sower as WebAssembly, for a published page: gzipped, then in base 64.
    fn module(&self) -> Reply<String>;
}

/// What the page first learns of where it is running.
#[derive(Serialize)]
pub struct Greeting {
    /// The folder's name, or `None` if the files are kept in the browser.
    folder: Option<String>,
    /// The page keeps its work under this key, so that different folders do not share it.
    key: String,
    /// The file that was asked for on the command line.
    opening: Option<String>,
    version: &'static str,
}

impl Greeting {
    /// `identity` tells this storage from all others. Browsers hold unsaved text under its hash, so it must not change.
    pub fn new(identity: &str, folder: Option<String>, opening: Option<String>) -> Self {
        Self { folder, key: fingerprint([identity]), opening, version: env!("CARGO_PKG_VERSION") }
    }
}

/// A ruleset as it is saved.
#[derive(Serialize)]
pub struct Stored {
    /// With plain line feeds, as a browser's text box has it.
    pub text: String,
    /// `None` for a game of the catalogue.
    version: Option<String>,
    /// Changes when a file that it extends does.
    ancestry: String,
}

impl Workbench<'_> {
    /// A ruleset of the catalogue by its name, or of the user's by its path. `None` if there is no such file.
    pub(super) fn saved_source(&self, game: &str) -> Reply<Option<Source>> {
        if !catalogue::is_path(game) {
            return Ok(Some(catalogue::embedded(game)?));
        }
        self.storage.read(&paths::checked(game)?)?.map(|source| Ok(own_file(as_text(source)?))).transpose()
    }

    pub(super) fn source(&self, game: &str) -> Reply<Source> {
        let missing = || format!("there is no ruleset {} in the workbench's folder", quoted(game)).into();
        self.saved_source(game)?.ok_or_else(missing)
    }

    pub(super) fn stored(&self, game: &str) -> Reply<Option<Stored>> {
        Ok(self.saved_source(game)?.map(|source| {
            let document = Document::read(source, self);
            let (own, parents) = (&document.sources.0[0], &document.sources.0[1..]);
            Stored {
                text: with_line_feeds(&own.text),
                version: own.path.is_some().then(|| fingerprint([own.text.as_str()])),
                ancestry: fingerprint(parents.iter().map(|parent| parent.text.as_str())),
            }
        }))
    }

    /// Replaces a file if it is still at `version`, or creates one if there is no version.
    pub(super) fn save(&self, game: &str, text: &str, version: Option<&str>) -> Reply<Option<Stored>> {
        let (path, text) = (paths::checked(game)?, with_line_feeds(text));
        // The page sends a request again if the reply is lost, and the first may have been carried out.
        if let Some(stored) = self.stored(&path).ok().flatten().filter(|stored| stored.text == text) {
            return Ok(Some(stored));
        }
        match version {
            None => self.storage.create(&path, &fitting(text)?)?,
            Some(version) => self.storage.replace(&path, &|old| {
                if fingerprint([old.text.as_str()]) != version {
                    return Err(format!("{} has been changed elsewhere since it was read", quoted(game)).into());
                }
                fitting(text.replace('\n', if old.text.contains("\r\n") { "\r\n" } else { "\n" }))
            })?,
        }
        self.stored(&path)
    }
}

/// Finds parents as the command line does, but only within the folder.
impl Library for Workbench<'_> {
    fn find(&self, name: &str, from: &Source) -> Result<Source, String> {
        let beside = |file: &str| match Path::new(file).has_root() {
            true => self.source(file),
            false => self.source(&format!("{}{file}", paths::folder_of(&from.name))),
        };
        let found = match from.path.as_ref().map(|_| beside(&format!("{name}.sow"))) {
            _ if catalogue::is_path(name) => beside(name),
            Some(Ok(sibling)) if sibling.path != from.path => Ok(sibling),
            Some(Ok(itself)) => Ok(catalogue::embedded(name).unwrap_or(itself)),
            _ => self.source(name),
        };
        found.map_err(|refusal| refusal.0)
    }
}

/// Marks a source as one of the user's files. Only those have a path.
pub(super) fn own_file(mut source: Source) -> Source {
    source.path = Some(source.name.clone().into());
    source
}

/// Refuses a picture, an archive and the like.
pub(super) fn as_text(source: Source) -> Reply<Source> {
    match source.not_text {
        Some(found) => Err(format!("{} is {}; {}", quoted(&source.name), found.what, found.remedy).into()),
        None => Ok(source),
    }
}

pub(super) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Refuses to save a text over the size limit, because it could not be opened again.
fn fitting(text: String) -> Reply<String> {
    if text.len() > limits::FILE_BYTES { Err("the text is over the limit of 1 MiB".into()) } else { Ok(text) }
}

pub(super) fn fingerprint<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    crate::hash::stable(texts.into_iter().flat_map(|text| text.bytes().chain([0xFF])))
}
