//! `sower simulate`.

use std::io;
use std::path::PathBuf;

use clap::value_parser;

use super::Answer;
use super::output::{Failure, json, note, say};
use super::progress::watch;
use super::start::Position;
use crate::players::Strategy;
use crate::render::simulation;
use crate::study::Progress;
use crate::study::simulate::shard::{Part, Piece, Shard, fingerprint};
use crate::study::simulate::sweep::{self, Sweep};
use crate::study::simulate::{Counts, Heading, Played, Report, Settings, count};
use crate::{Game, Ruleset, files};

/// Play many games between computer players, and report who wins and how
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower simulate oware --games 1000000
  sower simulate kalah --player greedy --player alphabeta:depth=4 --rotate --games 200
  sower simulate kalah --sweep seeds=3..6 --sweep capture
  sower simulate oware wari --csv > games.csv
  sower simulate oware --games 1000000000 --shard 3/100 --output 3.json")]
pub struct Arguments {
    /// Catalogue names or paths, with any choices. Several are shown side by side
    #[arg(value_name = "GAME", required = true)]
    rulesets: Vec<String>,
    #[command(flatten)]
    position: Position,
    /// How many games of each to play
    #[arg(long, value_name = "N", default_value_t = Settings::default().games, value_parser = value_parser!(u64).range(1..1 << 62))]
    games: u64,
    /// Who plays: once for all seats, or once for each from South. `random`, `greedy`, `alphabeta`, `mcts`,
    /// `default`, or a level from `easy`, `medium`, `hard` and `expert`, with any limits: `mcts:nodes=5000`,
    /// `alphabeta:depth=6,time=1s`
    #[arg(long = "player", value_name = "PLAYER", default_value = "random")]
    players: Vec<Strategy>,
    /// Move the players round by one seat after each game, and count each one's wins
    #[arg(long)]
    rotate: bool,
    /// Play under each value of a param, reading or choice: `seeds=3..6`, `seeds=3,5`, `capture`, or `variant`
    #[arg(long = "sweep", value_name = "NAME[=VALUES]")]
    sweeps: Vec<Sweep>,
    /// Count a game as unfinished after this many moves
    #[arg(long, value_name = "M", default_value_t = Settings::default().max_moves, value_parser = value_parser!(u64).range(1..1 << 62))]
    max_moves: u64,
    /// The same seed gives the same games, on any number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Play only the Kth of N parts of the games, and print it for `sower merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Part>,
    /// Write the shard to this file, whole or not at all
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
    let &Arguments { games, seed, max_moves, rotate, .. } = arguments;
    let (players, threads) = (arguments.players.clone(), arguments.threads.map(usize::from));
    let settings = Settings { games, seed, max_moves, players, rotate, threads };
    let starts = arguments.starts(&settings)?;
    let part = arguments.shard.unwrap_or(Part::WHOLE);
    if arguments.csv {
        watch(|progress| write_rows(&starts, &settings, part, progress))?;
        return Ok(true);
    }
    let (counts, interrupted): (Vec<Counts>, bool) = watch(|progress| {
        let counts = starts.iter().map(|start| count(start, &settings, part.range(games), progress, None));
        (counts.collect(), progress.is_cancelled())
    });
    let comparison = arguments.rulesets.len() > 1 || !arguments.sweeps.is_empty();
    let played = starts.iter().zip(counts).map(|(start, counts)| (start, Heading::new(start, &settings), counts));
    if arguments.shard.is_none() {
        let reports: Vec<Report> = played.map(|(_, heading, counts)| Report::new(&heading, &counts)).collect();
        return show(&reports, comparison, arguments.json);
    }
    let pieces =
        played.map(|(start, heading, counts)| Piece { fingerprint: fingerprint(start.rules()), heading, counts });
    let shard = Shard::new(part, comparison, pieces.collect());
    match &arguments.output {
        Some(_) if interrupted => {}
        Some(path) => files::write(path, serde_json::to_string_pretty(&shard).map_err(io::Error::from)? + "\n")?,
        None => json(&shard)?,
    }
    if interrupted {
        note(format!("shard {part} was interrupted, and must be played again before a merge"));
    }
    Ok(!interrupted)
}

/// Prints finished reports, as `merge` does too.
pub fn show(reports: &[Report], comparison: bool, as_json: bool) -> Answer {
    match (reports, as_json) {
        ([report], true) if !comparison => json(report),
        ([report], false) if !comparison => say(simulation::text(report)),
        (_, true) => json(&serde_json::json!({ "simulations": reports })),
        (_, false) => say(simulation::comparison(reports)),
    }?;
    Ok(true)
}

impl Arguments {
    /// Every game to be played. All that can be wrong with the call is found here, before hours are spent.
    fn starts(&self, settings: &Settings) -> Result<Vec<Game>, Failure> {
        if let Some(player) = self.players.iter().find(|player| self.shard.is_some() && !player.is_repeatable()) {
            return Err(Failure::Usage(format!(
                "`{player}` plays by the clock, so its shards would not add up to one run; limit its nodes or depth"
            )));
        }
        if let Some(path) = &self.output {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            if path.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
                let cause = if path.is_dir() { "it is a folder" } else { "its folder does not exist" };
                return Err(Failure::Usage(format!("cannot write {}: {cause}", path.display())));
            }
        }
        let mut starts = Vec::new();
        for game in &self.rulesets {
            for ruleset in sweep::expand(Ruleset::load(game)?, &self.sweeps)? {
                let start = self.position.game(&ruleset)?;
                settings.check(&start).map_err(Failure::Usage)?;
                starts.push(start);
            }
        }
        Ok(starts)
    }
}

fn write_rows(starts: &[Game], settings: &Settings, part: Part, progress: &Progress) -> io::Result<()> {
    // The crate's own conversion hides a closed pipe.
    let plain = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    };
    let columns = starts.iter().map(|start| start.ruleset.players()).max().unwrap_or(0);
    let mut writer = csv::Writer::from_writer(io::stdout());
    let mut written = writer.write_record(simulation::header(columns));
    for start in starts {
        let (heading, seats) = (Heading::new(start, settings), start.ruleset.players());
        let mut log = |games: &[Played]| {
            for game in games {
                if written.is_err() {
                    return progress.cancel();
                }
                let players = (0..seats).map(|seat| settings.seated(seat, game.index, seats).to_string());
                written = writer.write_record(simulation::row(&heading, game, players, columns));
            }
        };
        count(start, settings, part.range(settings.games), progress, Some(&mut log));
    }
    written.map_err(plain)?;
    if progress.is_cancelled() {
        note("interrupted: only the games that were played to their end have rows");
    }
    writer.flush()
}
