//! Another program as a player. It is sent one line for each move that it must make, and answers with one.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use crate::Game;
use crate::players::guest::{self, Cause, Forfeit, Guest, Sitting};
use crate::players::{Stop, Strategy};
use crate::text::{printable, quoted};

/// Bytes in one answer.
const ANSWER_BYTES: u64 = 1 << 20;
/// How often a wait for an answer asks whether to stop.
const POLL: Duration = Duration::from_millis(50);
/// How long a program is given to exit by itself, once its input or its output has ended.
const GRACE: Duration = Duration::from_secs(1);

/// A player as the command line names it: one of Sower's own, or `cmd:COMMAND`. Nothing is started yet.
pub fn player(text: &str) -> Result<Strategy, String> {
    text.strip_prefix("cmd:").map_or_else(|| text.parse(), program)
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
    /// The processes that are between games.
    idle: Mutex<Vec<Process>>,
}

struct Process {
    child: Child,
    /// To a thread that does the writing and reading, since either may wait for ever. It is `None` once the input has ended.
    requests: Option<Sender<String>>,
    answers: Receiver<Vec<u8>>,
}

struct Seated {
    program: Arc<Program>,
    patience: Duration,
    process: Option<Process>,
    /// How many of the game's moves it has been told.
    told: usize,
}

#[derive(Deserialize)]
struct Answer {
    r#move: String,
}

impl Program {
    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn process(&self) -> Result<Process, String> {
        let idle = self.idle().pop();
        let failure = |cause| format!("{} could not be started: {cause}", quoted(&self.words[0]));
        idle.map_or_else(|| Process::start(&self.words).map_err(failure), Ok)
    }
}

impl Guest for Program {
    fn prepare(&self) -> Result<(), String> {
        self.process().map(|process| self.idle().push(process))
    }

    fn sit(self: Arc<Self>, patience: Duration) -> Box<dyn Sitting> {
        Box::new(Seated { program: self, patience, process: None, told: 0 })
    }
}

impl Sitting for Seated {
    fn choose(&mut self, game: &Game, stop: Stop) -> Result<usize, Forfeit> {
        let process = self.process.take().map_or_else(|| self.program.process(), Ok);
        let mut process = process.map_err(|reason| Forfeit { cause: Cause::Crashed, reason })?;
        let mut request = super::describe(game);
        let since: Vec<&str> = game.played[self.told..].iter().map(|played| played.name.as_str()).collect();
        self.told = game.played.len();
        (request["game"], request["ply"], request["since"]) =
            (json!(game.ruleset.argument()), json!(self.told), json!(since));
        let answer = process.ask(request.to_string() + "\n", self.patience, stop);
        let chosen = answer.and_then(|line| guest::find(game, &named_move(&line)?));
        match chosen {
            Ok(_) => self.process = Some(process),
            // Its later answers might be to earlier lines, so the next game has a new process.
            Err(_) => _ = process.child.kill(),
        }
        chosen
    }
}

impl Drop for Seated {
    fn drop(&mut self) {
        self.program.idle().extend(self.process.take());
    }
}

fn named_move(line: &[u8]) -> Result<String, Forfeit> {
    serde_json::from_slice(line).map(|answer: Answer| answer.r#move).map_err(|_| {
        let reason = match line.len() as u64 > ANSWER_BYTES {
            true => "its answer was over the limit of 1 MiB".into(),
            false => format!(
                "it answered {} in place of a line such as `{{\"move\": \"A3\"}}`",
                quoted(&printable(String::from_utf8_lossy(line).trim()))
            ),
        };
        Forfeit { cause: Cause::Unreadable, reason }
    })
}

impl Process {
    fn start(words: &[String]) -> std::io::Result<Self> {
        let child = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let ((requests, to_write), (read, answers)) = (mpsc::channel::<String>(), mpsc::channel());
        let mut process = Self { child, requests: Some(requests), answers };
        let pipes = process.child.stdin.take().zip(process.child.stdout.take().map(BufReader::new));
        std::thread::Builder::new().spawn(move || -> Option<()> {
            let (mut input, mut output) = pipes?;
            for request in to_write {
                // If it has stopped reading, the end of its output will say so.
                let _ = input.write_all(request.as_bytes());
                read.send(next_line(&mut output)?).ok()?;
            }
            // What it prints as it leaves must not fail for want of a reader.
            drop(input);
            std::io::copy(&mut output, &mut std::io::sink()).ok().map(drop)
        })?;
        Ok(process)
    }

    fn ask(&mut self, request: String, patience: Duration, stop: Stop) -> Result<Vec<u8>, Forfeit> {
        let began = Instant::now();
        self.requests.as_ref().inspect(|requests| _ = requests.send(request));
        loop {
            match self.answers.recv_timeout(POLL.min(patience.saturating_sub(began.elapsed()))) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
                Err(RecvTimeoutError::Timeout) if began.elapsed() < patience && !stop() => {}
                Err(RecvTimeoutError::Timeout) => {
                    let reason = format!("it gave no answer within {patience:?} (does it flush its output?)");
                    return Err(Forfeit { cause: Cause::Stalled, reason });
                }
            }
        }
    }

    fn crash(&mut self) -> Forfeit {
        let status = self.wait_for_exit();
        // Ctrl-C reaches the program too. Sower must have time to notice its own, or the game would count as forfeited.
        if status.is_some_and(|status| matches!(status.code(), None | Some(130))) {
            std::thread::sleep(3 * POLL);
        }
        let reason = match status {
            Some(status) => format!("it stopped without an answer ({status})"),
            None => "it closed its output without an answer".into(),
        };
        Forfeit { cause: Cause::Crashed, reason }
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < GRACE => std::thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.requests = None;
        if self.wait_for_exit().is_none() && self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

/// The next line that is not blank, cut off just past the limit. `None` at the end of the output.
fn next_line(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        output.take(ANSWER_BYTES + 1).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    }
    Some(line)
}
