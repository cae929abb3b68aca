//! The computer players and the studies as other programs call them, and what the command shares with those.

mod computer;
mod recent;
pub mod snapshot_file;
pub mod studies;

use rayon::prelude::*;

use crate::{Error, Ruleset, catalogue};
pub use computer::{Computer, MoveValue};
pub use recent::RecentRulesets;

/// The rulesets that some paths name, or else the catalogue, each with what to call it.
pub fn load_all(paths: &[String]) -> Result<Vec<(String, Ruleset)>, Error> {
    let names = match paths {
        [] => Ruleset::catalogue().into_iter().map(str::to_owned).collect(),
        _ => catalogue::expand_folders(paths)?,
    };
    let loaded: Vec<_> = names.into_par_iter().map(|name| Ruleset::load(&name).map(|it| (name, it))).collect();
    loaded.into_iter().collect()
}

/// The catalogue and the rulesets that some paths name, without this one.
pub fn load_others(ruleset: &Ruleset, paths: &[String]) -> Result<Vec<(String, Ruleset)>, Error> {
    let mut others = load_all(&[])?;
    if !paths.is_empty() {
        others.extend(load_all(paths)?);
    }
    others.retain(|(_, other)| (other.name(), &other.source().path) != (ruleset.name(), &ruleset.source().path));
    Ok(others)
}
