//! `sower play`: its arguments, and who sits where.

mod autosave;
mod prompt;
mod session;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{SystemTime, UNIX_EPOCH};

use autosave::{Autosave, Resumed};

use super::Answer;
use super::output::{Failure, note, warn_of_encoding};
use super::patience::Patience;
use super::replay::{SAME_END, warn_of_rival_notation};
use super::start::StartPosition;
use crate::files::{self, Destination};
use crate::players::Strategy;
use crate::record::{self, Options, Scoresheet};
use crate::resolve::Selection;
use crate::study::replay::Checker;
use crate::text::counted;
use crate::{Error, Game, Ruleset, protocol};

/// Play a game at the terminal, against a person or the computer
#[derive(clap::Args)]
#[command(after_help = "\
A PLAYER is `human`, a level (`easy`, `medium`, `hard`, `expert`), `random`, a habit such as `greedy`, a search
such as `alphabeta:depth=6` or `mcts:nodes=20000`, or another program, as `cmd:COMMAND`.

Examples:
  sower play azigo
  sower play kalah:seeds=3 --opponent hard
  sower play my.sow --opponent human --save friday.game
  sower play oware --player easy --player human")]
pub struct Arguments {
    /// A catalogue name or a path, with any choices: `oware`, `my.sow`, `kalah:seeds=3`
    #[arg(value_name = "GAME")]
    game: String,
    #[command(flatten)]
    position: StartPosition,
    /// Your opponent. You are South [default: the computer]
    #[arg(long, value_name = "PLAYER", conflicts_with = "player")]
    opponent: Option<Participant>,
    /// Who sits at each seat: give it once for each, South first
    #[arg(long, value_name = "PLAYER")]
    player: Vec<Participant>,
    #[command(flatten)]
    patience: Patience,
    /// The seed for the computer's play and for lots [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
    /// Keep a record of the game up to date in this file: a new one, or the one that is resumed
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from the end of a saved game
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    resume: Option<PathBuf>,
    /// Stop, unfinished, after this many moves in a row by the computer
    #[arg(long, value_name = "M", default_value_t = 2000)]
    max_moves: usize,
}

/// Who sits at a seat.
#[derive(Clone)]
enum Participant {
    Human,
    Computer(Strategy),
}

impl FromStr for Participant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("human") { Ok(Self::Human) } else { protocol::player(text).map(Self::Computer) }
    }
}

pub fn run(arguments: &Arguments) -> Answer {
    let ruleset = Ruleset::load(&arguments.game)?;
    if let Some(remark) = ruleset.document.remark_on_alias(Selection::split(&arguments.game).0) {
        note(remark);
    }
    let (game, mut autosave) = match &arguments.resume {
        Some(path) => resume(&ruleset, path)?,
        None => (arguments.position.game(&ruleset)?, Autosave::new(None, None)),
    };
    let seats = ruleset.players();
    let mut participants: Vec<Participant> = match arguments.player.len() {
        0 => {
            let opponent = arguments.opponent.clone().unwrap_or(Participant::Computer(Strategy::default()));
            [Participant::Human].into_iter().chain(std::iter::repeat_n(opponent, seats - 1)).collect()
        }
        given if given == seats => arguments.player.clone(),
        given => {
            let message =
                format!("this game has {}, but `--player` is given {}", counted(seats, "seat"), counted(given, "time"));
            return Err(Failure::Usage(message));
        }
    };
    for participant in &mut participants {
        if let Participant::Computer(strategy) = participant {
            *strategy = arguments.patience.given_to(strategy);
            strategy.prepare().map_err(Failure::Usage)?;
        }
    }
    let clock = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_micros() as u64 % 1_000_000);
    if let Some(path) = &arguments.save {
        autosave.keep_in(path, &game)?;
    }
    session::Session::new(game, participants, arguments.seed.unwrap_or_else(clock), autosave)
        .play(arguments.max_moves)?;
    Ok(true)
}

fn resume(ruleset: &Ruleset, path: &Path) -> Result<(Game, Autosave), Error> {
    // Taken before the reading, so that no change made after it can be written over.
    let destination = Destination::new(path, []);
    let source = files::read(path, record::FILE_BYTES)?;
    warn_of_encoding(&source);
    let start = Game::new(ruleset)?;
    let (record, replayed) = record::read(&start, &source)?;
    if let Some(difference) = &replayed.other_rules {
        note(format!("note: {difference}, but {SAME_END}"));
    }
    if let Some(rival) = Checker::new(start, Options::default()).rival_notation(&record, &replayed) {
        warn_of_rival_notation(&source.name, rival.name());
    }
    let refusal = match (record.tag("Sower"), source.encoding_doubt()) {
        (None, _) => Some("is not in the form of Sower's saved games, and saving would rewrite it"),
        (_, Some(_)) => Some("is not Unicode, and saving might change its letters"),
        _ => None,
    };
    let destination =
        refusal.map_or(destination, |why| Err(Error::File(format!("{} {why}; save to a new file", source.name))));
    let resumed = source.path.clone().map(|path| Resumed { path, destination });
    let autosave = Autosave::new(Some(Scoresheet::of_record(&record, &replayed)), resumed);
    Ok((replayed.game, autosave))
}
