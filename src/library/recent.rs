//! Rulesets that were loaded lately, so that loading one again need not compile it.

use crate::diagnostic::Source;
use crate::{Error, Ruleset, files, limits};

const KEPT: usize = 16;

/// Each with the GAME argument that loaded it, the latest last.
#[derive(Default)]
pub struct RecentRulesets(Vec<(String, Ruleset)>);

impl RecentRulesets {
    /// As [`Ruleset::load`]. Files are read each time, and compiled again if they have changed.
    pub fn load(&mut self, game: &str) -> Result<Ruleset, Error> {
        let known = self.0.iter().position(|known| known.0 == game).map(|at| self.0.remove(at).1);
        let ruleset = known.filter(is_unchanged).map_or_else(|| Ruleset::load(game), Ok)?;
        if self.0.len() == KEPT {
            self.0.remove(0);
        }
        self.0.push((game.to_owned(), ruleset.clone()));
        Ok(ruleset)
    }
}

fn is_unchanged(ruleset: &Ruleset) -> bool {
    let is_as_read = |source: &Source| {
        let now = || files::read(source.name.as_ref(), limits::FILE_BYTES);
        source.path.is_none() || now().is_ok_and(|now| (&now.path, &now.text) == (&source.path, &source.text))
    };
    // A file beside the heir would be taken in place of a parent from the catalogue.
    let is_hidden = |heir: &Source, parent: &Source| {
        let sibling = heir.path.as_ref().map(|path| path.with_file_name(&parent.name));
        parent.path.is_none() && sibling != heir.path && sibling.is_some_and(|sibling| sibling.exists())
    };
    let sources = &ruleset.document.sources.0;
    sources.iter().all(|source| is_as_read(source)) && !sources.windows(2).any(|pair| is_hidden(&pair[0], &pair[1]))
}
