//! A running program that answers each line with a line.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::players::guest::{Cause, Forfeit};
use crate::players::{PATIENCE, Stop};

/// Bytes in one answer.
pub const ANSWER_BYTES: u64 = 1 << 20;
/// How often a wait for an answer asks whether to stop.
const POLL: Duration = Duration::from_millis(50);
/// How long a program is given to exit by itself, once its input or its output has ended.
const GRACE: Duration = Duration::from_secs(1);

/// It is killed when it is dropped. On Unix it leads a group of its own, so that Ctrl-C does not reach it and
/// whatever it has started is killed with it.
pub struct Process {
    child: Child,
    /// To a thread that does the writing and reading, since either may wait for ever. It is `None` once the input has ended.
    requests: Option<Sender<String>>,
    answers: Receiver<Vec<u8>>,
    has_answered: bool,
}

/// The ids of the processes that have not been dropped.
fn running() -> MutexGuard<'static, Vec<u32>> {
    static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For when Sower is about to end at once, with nothing dropped.
pub fn kill_programs() {
    running().iter().copied().for_each(kill_group);
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn kill_group(id: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(id as i32) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

impl Process {
    pub fn start(words: &[String]) -> std::io::Result<Self> {
        let mut command = Command::new(&words[0]);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        running().push(child.id());
        let ((requests, to_write), (read, answers)) = (mpsc::channel::<String>(), mpsc::channel());
        let mut process = Self { child, requests: Some(requests), answers, has_answered: false };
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

    /// The first answer includes the time to start, so it always has the usual patience at least.
    pub fn ask(&mut self, request: String, patience: Duration, stop: Stop) -> Result<Vec<u8>, Forfeit> {
        let is_first = !std::mem::replace(&mut self.has_answered, true);
        let (began, patience) = (Instant::now(), if is_first { patience.max(PATIENCE) } else { patience });
        self.requests.as_ref().inspect(|requests| _ = requests.send(request));
        loop {
            match self.answers.recv_timeout(POLL.min(patience.saturating_sub(began.elapsed()))) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => {
                    let reason = match self.wait_until(Instant::now() + GRACE) {
                        Some(status) => format!("it stopped without an answer ({status})"),
                        None => "it closed its output without an answer".into(),
                    };
                    return Err(Forfeit { cause: Cause::Crashed, reason });
                }
                Err(RecvTimeoutError::Timeout) if began.elapsed() < patience && !stop() => {}
                Err(RecvTimeoutError::Timeout) => {
                    let hint = if is_first { " (does it end its line, and flush its output?)" } else { "" };
                    let reason = format!("it gave no answer within {patience:?}{hint}");
                    return Err(Forfeit { cause: Cause::Stalled, reason });
                }
            }
        }
    }

    /// Ends their input, and gives them all a moment to exit by themselves.
    pub fn dismiss(mut processes: Vec<Self>) {
        let deadline = Instant::now() + GRACE;
        processes.iter_mut().for_each(|process| process.requests = None);
        processes.iter_mut().for_each(|process| _ = process.wait_until(deadline));
    }

    fn wait_until(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        running().retain(|&id| id != self.child.id());
        kill_group(self.child.id());
        let _ = self.child.kill().and_then(|()| self.child.wait());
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
