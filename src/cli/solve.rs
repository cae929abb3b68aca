//! `sower solve`.

use std::time::{Duration, Instant};

use super::Answer;
use super::output::{Failure, json, say};
use super::progress::watch;
use super::start::Start;
use crate::players::parse_duration;
use crate::players::solve::{Aim, Allowance, solve_with_moves};
use crate::render::simulation::grouped;
use crate::render::solution;

/// Find the result of best play, and a line that reaches it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower solve kalah:holes=4,seeds=3
  sower solve kalah:holes=4,seeds=3 --moves
  sower solve kalah --winner
  sower solve tchuka-ruma
  sower solve kalah --memory 4096 --time 1h
  sower solve oware --position \"0,0,0,1,0,2/1,1,0,0,0,0 22,21 south\"")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,
    /// Also give the value of each legal move
    #[arg(long)]
    moves: bool,
    /// Ask only who wins, and not by how much, which is quicker
    #[arg(long)]
    winner: bool,
    /// The most memory to use for positions, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// Give up after this long, and report what has been proved: `30s`, `10m`, `2h`
    #[arg(long, default_value = "10m", value_parser = parse_duration)]
    time: Duration,
    /// How many threads to use. With one, the same line is found every time [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the solution as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Answer {
    let game = arguments.start.game()?;
    let threads = arguments.threads.map_or_else(crate::threads::cores, usize::from);
    let allowance =
        Allowance { memory: (arguments.memory as usize).saturating_mul(1 << 20), time: arguments.time, threads };
    let (began, aim) = (Instant::now(), if arguments.winner { Aim::Winner } else { Aim::Margin });
    let solved = watch(|progress| {
        // Nobody knows how much work is left, so the bar shows the time that is.
        let should_stop = |positions: u64| {
            if positions % (1 << 14) < 512 {
                progress.begin(&format!("{} positions", grouped(positions)), allowance.time.as_millis() as u64);
                progress.advance(began.elapsed().as_millis() as u64);
            }
            progress.is_cancelled()
        };
        solve_with_moves(&game, aim, allowance, arguments.moves, &should_stop)
    });
    let solved = solved.map_err(Failure::Usage)?;
    if arguments.json {
        json(&solved)
    } else {
        say(solution::text(&game, aim, &solved.solution, solved.moves.as_deref()))
    }?;
    Ok(true)
}
