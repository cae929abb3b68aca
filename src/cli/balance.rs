//! `sower balance`.

use super::audit::effort;
use super::output::Failure;
use super::patience::Patience;
use super::progress::watch;
use super::start::Start;
use super::{Answer, report};
use crate::players::Strategy;
use crate::study::balance::{self, Settings};
use crate::{protocol, render};

/// Answer a designer's questions: is it fair, does it end, does skill pay, which first move, does each rule matter
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower balance my.sow
  sower balance my.sow --effort 0.1
  sower balance kalah:seeds=3 --output balance.html")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,
    /// Multiply the work, from 0.001 to 1000. More gives stronger players and narrower intervals
    #[arg(long, value_name = "TIMES", default_value_t = Settings::default().effort, value_parser = effort)]
    effort: f64,
    /// Count a game as unfinished after this many moves
    #[arg(long, value_name = "M", default_value_t = Settings::default().max_moves)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100_000))]
    max_moves: u64,
    /// The good player, such as `hard` or `cmd:COMMAND` [default: a search as long as the effort allows]
    #[arg(long, value_name = "PLAYER", value_parser = protocol::player)]
    player: Option<Strategy>,
    #[command(flatten)]
    patience: Patience,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The same seed gives the same report, on any number of threads
    #[arg(long, default_value_t = Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    report: report::Flags,
}

pub fn run(arguments: &Arguments) -> Answer {
    let &Arguments { effort, seed, max_moves, .. } = arguments;
    let start = arguments.start.game()?;
    let (ruleset, report) = (&start.ruleset, arguments.report.prepare(start.ruleset.document.sources.0.iter())?);
    let player = arguments.player.as_ref().map(|player| arguments.patience.given_to(player));
    player.iter().try_for_each(Strategy::prepare).map_err(Failure::Usage)?;
    let balance = watch(|progress| {
        balance::run(
            &start,
            &Settings { effort, seed, max_moves, player, threads: arguments.threads.map(usize::from) },
            progress,
        )
    });
    report.give(&balance, render::balance::report(ruleset.title(), &balance), ruleset)?;
    Ok(true)
}
