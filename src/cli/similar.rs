//! `sower similar`.

use super::{Answer, report};
use crate::study::similar;
use crate::{Ruleset, library, render};

/// Rank the catalogue, and your own rulesets, by how like a game they are
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower similar okwe-talbot
  sower similar my.sow fieldwork/ --top 20")]
pub struct Arguments {
    /// A catalogue name or a path, with any choices. It may be a fragment
    game: String,
    /// Rulesets, or folders of them, to rank along with the catalogue
    paths: Vec<String>,
    /// Show this many games. JSON has them all
    #[arg(long, value_name = "N", default_value_t = 8)]
    top: usize,
    #[command(flatten)]
    report: report::Flags,
}

pub fn run(arguments: &Arguments) -> Answer {
    let ruleset = Ruleset::load(&arguments.game)?;
    let others = library::load_others(&ruleset, &arguments.paths)?;
    let inputs = others.iter().map(|(_, other)| other).chain([&ruleset]).flat_map(|it| &it.document.sources.0);
    let report = arguments.report.prepare(inputs)?;
    let ranking = similar::rank(&ruleset, &others);
    report.give(&ranking, render::relatives::report(&ranking, &ruleset, arguments.top), &ruleset)?;
    Ok(true)
}
