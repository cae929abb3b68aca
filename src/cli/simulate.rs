//! `sower simulate`.

use std::io;
use std::path::{Path, PathBuf};

use clap::value_parser;

use super::Answer;
use super::output::{Failure, Stdout, json, json_text, note, say};
use super::patience::Patience;
use super::progress::watch;
use super::start::StartPosition;
use crate::files::format::Format;
use crate::files::{self, Destination};
use crate::players::Strategy;
use crate::render::{self, simulation};
use crate::study::Progress;
use crate::study::simulate::shard::{self, Part, Shard};
use crate::study::simulate::sweep::{self, Sweep};
use crate::study::simulate::{self, Heading, Settings, SimulatedGame, SimulationReport, count, round_robin};
use crate::{Game, Ruleset, protocol};

/// Play many games between computer players, and report who wins and how
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower simulate oware --games 1000000
  sower simulate kalah --player greedy --player alphabeta:depth=4 --rotate --games 200
  sower simulate oware --player \"cmd:python3 bot.py\" --player easy --player medium --games 100
  sower simulate kalah --sweep seeds=3..6 --sweep capture
  sower simulate oware wari --csv > games.csv
  sower simulate oware --games 1000000000 --shard 3/100 --output 3.json")]
pub struct Arguments {
    /// Catalogue names or paths, with any choices. Several are shown side by side
    #[arg(value_name = "GAME", required = true)]
    rulesets: Vec<String>,
    #[command(flatten)]
    position: StartPosition,
    /// How many games of each to play
    #[arg(long, value_name = "N", default_value_t = Settings::default().games, value_parser = value_parser!(u64).range(1..1 << 62))]
    games: u64,
    /// Who plays: once for all seats, or once for each from South. `random`, `greedy`, `leftmost`, `rightmost`,
    /// `fullest`, `emptiest`, `alphabeta`, `mcts`, `default`, or a level from `easy`, `medium`, `hard` and `expert`, with any limits: `mcts:nodes=5000`,
    /// `alphabeta:depth=6,time=1s`. `cmd:COMMAND` seats another program
    #[arg(long = "player", value_name = "PLAYER", default_value = "random", value_parser = protocol::player)]
    players: Vec<Strategy>,
    #[command(flatten)]
    patience: Patience,
    /// Play --games games between each pair of players, and rate them [default: with three players or more in a game for two]
    #[arg(long)]
    round_robin: bool,
    /// Move the players round by one seat after each game, and count each one's wins
    #[arg(long)]
    rotate: bool,
    /// Make the first N moves of each game at random, so that the games differ [default: a few with --rotate,
    /// unless a player is `random` or there is a --position; otherwise 0]
    #[arg(long, value_name = "N")]
    random_opening: Option<u64>,
    /// Play under each value of a param, reading or choice: `seeds=3..6`, `seeds=3,5`, `capture`, or `variant`
    #[arg(long = "sweep", value_name = "NAME[=VALUES]")]
    sweeps: Vec<Sweep>,
    /// Count a game as unfinished after this many moves
    #[arg(long, value_name = "M", default_value_t = Settings::default().max_moves, value_parser = value_parser!(u64).range(1..1 << 62))]
    max_moves: u64,
    /// Count a game as undecided if one move takes more laps than this
    #[arg(long, value_name = "L", default_value_t = Settings::default().max_laps, value_parser = value_parser!(u64).range(1..=crate::limits::LAPS.into()))]
    max_laps: u64,
    /// The same seed gives the same games, on any number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Play only the Kth of N parts of the games, and print it for `sower merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Part>,
    /// Write the shard to this file. If the run is stopped, the same command goes on from there
    #[arg(long, short, value_name = "FILE", requires = "shard", conflicts_with = "csv")]
    output: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Print a row for each game, in place of the report
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub fn run(arguments: &Arguments) -> Answer {
    let &Arguments { games, seed, max_moves, max_laps, rotate, .. } = arguments;
    let (players, threads) = (
        arguments.players.iter().map(|it| arguments.patience.given_to(it)).collect(),
        arguments.threads.map(usize::from),
    );
    // Whoever names a position wants the players' own moves from it.
    let opening = arguments.random_opening.or(arguments.position.position.as_ref().map(|_| 0));
    let settings =
        Settings { games, seed, max_moves, max_laps, players, rotate, opening, threads, ..Settings::default() };
    let starts = arguments.starts()?;
    if arguments.round_robin || (settings.players.len() > 2 && starts.iter().all(|start| start.ruleset.players() == 2))
    {
        return play_round_robin(arguments, &starts, &settings);
    }
    // All that can be wrong with the call is found here, before hours are spent.
    arguments.shard.map_or(Ok(()), |_| settings.check_for_shards()).map_err(Failure::Usage)?;
    starts.iter().try_for_each(|start| settings.check(start)).map_err(Failure::Usage)?;
    if arguments.csv {
        let part = arguments.shard.unwrap_or(Part::WHOLE);
        return watch(|progress| write_rows(&starts, &[settings], part, progress));
    }
    let comparison = arguments.rulesets.len() > 1 || !arguments.sweeps.is_empty();
    if let Some(part) = arguments.shard {
        let shard = Shard::new(part, comparison, &starts, &settings);
        return play_shard(shard, &starts, &settings, arguments.output.as_deref());
    }
    let reports: Vec<SimulationReport> =
        watch(|progress| starts.iter().map(|start| simulate::run(start, &settings, progress)).collect());
    show(&reports, comparison, arguments.json)
}

fn play_round_robin(arguments: &Arguments, starts: &[Game], settings: &Settings) -> Answer {
    let ([start], None) = (starts, arguments.shard) else {
        return Err(Failure::Usage("a round robin takes one game, and no `--sweep` or `--shard`".into()));
    };
    if arguments.csv {
        let matches = round_robin::matches(start, settings).map_err(Failure::Usage)?;
        return watch(|progress| write_rows(starts, &matches, Part::WHOLE, progress));
    }
    let report = watch(|progress| round_robin::run(start, settings, progress)).map_err(Failure::Usage)?;
    if arguments.json { json(&report) } else { say(render::round_robin::text(&report)) }?;
    Ok(true)
}

fn play_shard(mut shard: Shard, starts: &[Game], settings: &Settings, output: Option<&Path>) -> Answer {
    let inputs = starts.iter().flat_map(|start| &start.ruleset.document.sources.0);
    let (destination, _) = Destination::for_output(output, &[Format::Json], inputs)?;
    if let Some(path) = output {
        resume(&mut shard, path)?;
    }
    watch(|progress| shard.play(starts, settings, progress));
    match destination {
        Some(mut destination) => destination.write_here_or_beside(json_text(&shard)?)?,
        None => json(&shard)?,
    }
    if !shard.is_complete() {
        let how = if output.is_some() { "run the same command" } else { "name the saved output with `--output`" };
        note(format!("interrupted: the shard has {}; to go on from there, {how}", shard.extent()));
    }
    Ok(shard.is_complete())
}

/// Takes up the games that an earlier run of the same command left in its file.
fn resume(shard: &mut Shard, path: &Path) -> Result<(), Failure> {
    let stored = if path.is_file() { files::read_within(path, shard::FILE_BYTES)? } else { None };
    let Some(stored) = stored.and_then(|source| Shard::parse(&source.text).ok()) else { return Ok(()) };
    if shard.take_over(stored).map_err(|why| Failure::Usage(format!("{} {why}", path.display())))? {
        note(format!("note: {} has {} already, which are not played again", path.display(), shard.extent()));
    }
    Ok(())
}

/// Prints finished reports, as `merge` does too.
pub fn show(reports: &[SimulationReport], comparison: bool, as_json: bool) -> Answer {
    match (reports, as_json) {
        ([report], true) if !comparison => json(report),
        ([report], false) if !comparison => say(simulation::text(report)),
        (_, true) => json(&serde_json::json!({ "simulations": reports })),
        (_, false) => say(simulation::comparison(reports)),
    }?;
    Ok(true)
}

impl Arguments {
    /// Every game to be played.
    fn starts(&self) -> Result<Vec<Game>, Failure> {
        let mut starts = Vec::new();
        for game in &self.rulesets {
            for ruleset in sweep::expand(Ruleset::load(game)?, &self.sweeps)? {
                starts.push(self.position.game(&ruleset)?);
            }
        }
        Ok(starts)
    }
}

/// The answer is no if a signal cut the rows short.
fn write_rows(starts: &[Game], matches: &[Settings], part: Part, progress: &Progress) -> Answer {
    let columns = starts.iter().map(|start| start.ruleset.players()).max().unwrap_or(0);
    let mut writer = csv::Writer::from_writer(Stdout);
    let mut written = writer.write_record(simulation::header(columns));
    for (start, settings) in starts.iter().flat_map(|start| matches.iter().map(move |settings| (start, settings))) {
        let (heading, seats) = (Heading::new(start, settings), start.ruleset.players());
        let mut log = |games: &[SimulatedGame]| {
            for game in games {
                if written.is_err() || Stdout::is_closed() {
                    return progress.cancel();
                }
                let players =
                    (0..seats).map(|seat| simulation::inert(&settings.seated(seat, game.index, seats).to_string()));
                written = writer.write_record(simulation::row(&heading, game, players, columns));
            }
        };
        count(start, settings, part.range(settings.games), progress, Some(&mut log));
    }
    written.map_err(io::Error::from)?;
    let is_interrupted = progress.is_cancelled() && !Stdout::is_closed();
    writer.flush()?;
    if is_interrupted {
        note("interrupted: only the games that were played to their end have rows");
    }
    Ok(!is_interrupted)
}
