//! `sower diff`.

use super::output::{json, note, say};
use super::start::StartPosition;
use super::{Answer, progress, revision};
use crate::study::diff::report::DiffReport;
use crate::study::diff::{self, Limits};
use crate::{Ruleset, render};

/// Find the shortest play after which two games differ
///
/// It tries every play, shortest first, and then samples guided games. The exit status is 1 if
/// the games differ, and 0 if they are proved the same or no difference is found.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sower diff wari wari:timing=last-seed\n  sower diff --rev HEAD my.sow\n  sower diff oware my.sow --moves 10000000\n  \
                        sower diff kalah kalah:capture=empty --position \"1,0,0,0,0,1/2,0,0,0,0,2 20,22 south\""
)]
pub struct Arguments {
    /// A catalogue name or a path, with any choices: `oware`, `my.sow`, `kalah:seeds=3`
    #[arg(value_name = "GAME")]
    first: String,
    /// The game to compare it with
    #[arg(value_name = "GAME", required_unless_present = "rev")]
    second: Option<String>,
    /// Compare one file with itself at this git revision, with its parents as they were then
    #[arg(long, value_name = "REVISION", conflicts_with = "second")]
    rev: Option<String>,
    #[command(flatten)]
    position: StartPosition,
    /// Positions to reach by trying every play
    #[arg(long, value_name = "N", default_value_t = Limits::THOROUGH.positions)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    positions: u64,
    /// Moves to try in sampled games. It also sets how far one long relay is followed
    #[arg(long, value_name = "N", default_value_t = Limits::THOROUGH.moves)]
    moves: u64,
    /// The longest play to try
    #[arg(long, value_name = "M", default_value_t = Limits::THOROUGH.max_moves as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    max_moves: u32,
    /// The seed for sampling
    #[arg(long, default_value_t = Limits::THOROUGH.seed)]
    seed: u64,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Answer {
    let &Arguments { positions, moves, max_moves, seed, .. } = arguments;
    let limits = Limits { positions, moves, max_moves: max_moves as usize, seed };
    let named = (arguments.first.clone(), Ruleset::load(&arguments.first)?);
    let games = match (&arguments.rev, &arguments.second) {
        (Some(rev), _) => [(revision::name(rev, &named.0), revision::load(rev, &named.1)?), named],
        (None, second) => {
            let second = second.clone().unwrap_or_default();
            [named, (second.clone(), Ruleset::load(&second)?)]
        }
    };
    let (first, second) = (arguments.position.game(&games[0].1)?, arguments.position.game(&games[1].1)?);
    let comparison = progress::watch(|progress| diff::search(&first, &second, &limits, progress));
    let report = DiffReport::new([(&games[0].0, &first), (&games[1].0, &second)], comparison, limits);
    if arguments.json { json(&report) } else { say(render::difference::report(&report)) }?;
    if let Some(parent) =
        shared_parent(&games[0].1, &games[1].1).filter(|_| arguments.rev.is_none() && report.differ != Some(true))
    {
        note(format!(
            "note: both games extend {parent} as it is now; `--rev` compares a file across changes to its parents"
        ));
    }
    Ok(report.differ != Some(true))
}

/// A file of the user's that two different files both extend.
fn shared_parent<'r>(one: &'r Ruleset, other: &Ruleset) -> Option<&'r str> {
    let (ours, theirs) = (&one.document.sources.0, &other.document.sources.0);
    let shared = ours[1..].iter().find(|it| it.path.is_some() && theirs[1..].iter().any(|other| other.path == it.path));
    shared.filter(|_| ours[0].path != theirs[0].path).map(|parent| parent.name.as_str())
}
