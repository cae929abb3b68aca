//! `sower collate`.

use super::output::Failure;
use super::progress::watch;
use super::{Answer, report};
use crate::study::collate::{self, Verdict, WITNESSES};
use crate::{Ruleset, render};

/// Set several accounts of a game side by side: where they agree, contradict each other, or are silent
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower collate azigo azigo:reserve=nine
  sower collate first.sow second.sow third.sow --output collation.html

The exit status is 1 if any two contradict each other.")]
pub struct Arguments {
    /// Two or more witnesses, each a catalogue name or a path, with any choices. They may be fragments
    #[arg(required = true, num_args = 2.., value_name = "GAME")]
    games: Vec<String>,
    #[command(flatten)]
    report: report::Flags,
}

pub fn run(arguments: &Arguments) -> Answer {
    if arguments.games.len() > WITNESSES {
        return Err(Failure::Usage(format!("{} witnesses is over the limit of {WITNESSES}", arguments.games.len())));
    }
    let load = |game: &String| Ruleset::load(game).map(|ruleset| (game.clone(), ruleset));
    let games = arguments.games.iter().map(load).collect::<Result<Vec<_>, _>>()?;
    let report = arguments.report.prepare(games.iter().flat_map(|(_, ruleset)| &ruleset.document.sources.0))?;
    let collation = watch(|progress| collate::run(&games, progress));
    report.give(&collation, render::collation::report(&collation), &games[0].1)?;
    Ok(collation.points.iter().all(|point| point.verdict != Verdict::Contradict))
}
