//! Another program as a player. It is sent one line for each move that it must make, and answers with one.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::process::{ANSWER_BYTES, Process};
use crate::Game;
use crate::players::guest::{self, Cause, Forfeit, Guest, Sitting};
use crate::players::{Stop, Strategy};
use crate::text::{printable, quoted};

/// A player as the command line names it: one of Sower's own, or `cmd:COMMAND`. Nothing is started yet.
pub fn player(text: &str) -> Result<Strategy, String> {
    let is_like_command = text.trim().contains([' ', '/']) || text.ends_with(".py");
    let with_hint = |why| if is_like_command { format!("{why}. To seat a program, begin with `cmd:`") } else { why };
    text.strip_prefix("cmd:").map_or_else(|| text.parse().map_err(with_hint), program)
}

/// The command is split into words as a shell would split it, but no shell runs it.
pub fn program(command: &str) -> Result<Strategy, String> {
    let words =
        shlex::split(command).ok_or_else(|| format!("a quotation mark in {} is not closed", quoted(command)))?;
    if words.is_empty() {
        return Err("name the program to run, as in `cmd:python3 bot.py`".into());
    }
    Ok(Strategy::guest(format!("cmd:{command}"), Arc::new(Program { words, idle: Mutex::default() })))
}

struct Program {
    words: Vec<String>,
    /// The processes that are between games, and the id of the process that started them.
    idle: Mutex<(Vec<Process>, u32)>,
}

struct Seated {
    program: Arc<Program>,
    patience: Duration,
    process: Option<Process>,
    /// The game's GAME argument, if it has one, and how many of its moves have been told. `None` before the first line.
    told: Option<(Option<String>, usize)>,
}

#[derive(Deserialize)]
struct Answer {
    r#move: String,
}

impl Program {
    fn with_idle<T>(&self, work: impl FnOnce(&mut Vec<Process>) -> T) -> T {
        let (processes, owner) = &mut *self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        // After a fork, as Python makes, they are the parent's and must be left alone.
        if std::mem::replace(owner, std::process::id()) != std::process::id() {
            std::mem::forget(std::mem::take(processes));
        }
        work(processes)
    }

    fn process(&self) -> Result<Process, String> {
        let failure = |cause| format!("{} could not be started: {cause}", quoted(&self.words[0]));
        self.with_idle(Vec::pop).map_or_else(|| Process::start(&self.words).map_err(failure), Ok)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        Process::dismiss(self.with_idle(std::mem::take));
    }
}

impl Guest for Program {
    fn prepare(&self) -> Result<(), String> {
        self.process().map(|process| self.with_idle(|idle| idle.push(process)))
    }

    fn sit(self: Arc<Self>, patience: Duration) -> Box<dyn Sitting> {
        Box::new(Seated { program: self, patience, process: None, told: None })
    }
}

impl Sitting for Seated {
    fn choose(&mut self, game: &Game, stop: Stop) -> Result<usize, Forfeit> {
        let process = self.process.take().map_or_else(|| self.program.process(), Ok);
        let mut process = process.map_err(|reason| Forfeit { cause: Cause::Crashed, reason })?;
        let mut request = super::describe(game);
        let (name, told) = self.told.get_or_insert_with(|| {
            request["start"] = json!(game.first_position());
            (game.ruleset.loadable_argument(), 0)
        });
        let since = &game.played[std::mem::replace(told, game.played.len())..];
        (request["game"], request["since"]) = (json!(name), since.iter().map(|played| played.name.as_str()).collect());
        let line = process.ask(request.to_string() + "\n", self.patience, stop);
        // After a failure its answers might be to earlier lines, so it is not kept.
        let chosen = line.and_then(|line| guest::find(game, &named_move(&line)?));
        self.process = chosen.is_ok().then_some(process);
        chosen
    }
}

impl Drop for Seated {
    fn drop(&mut self) {
        self.program.with_idle(|idle| idle.extend(self.process.take()));
    }
}

fn named_move(line: &[u8]) -> Result<String, Forfeit> {
    serde_json::from_slice(line).map(|answer: Answer| answer.r#move).map_err(|_| {
        let reason = match line.len() as u64 > ANSWER_BYTES {
            true => "its answer was over the limit of 1 MiB".into(),
            false => format!(
                "it answered {} in place of a line such as `{{\"move\": \"A3\"}}` (other output belongs on standard error)",
                quoted(&printable(String::from_utf8_lossy(line).trim()))
            ),
        };
        Forfeit { cause: Cause::Unreadable, reason }
    })
}
