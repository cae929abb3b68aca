//! Runs the real binary.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// What a call printed, and its exit status.
#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause} in {self:?}"))
    }
}

/// The binary, as on a user's machine rather than in CI.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sower"));
    command.env_remove("CI").env_remove("CLICOLOR_FORCE");
    command
}

pub fn sower(arguments: &[&str]) -> Output {
    sower_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, "")
}

/// Runs in a folder, with `input` on standard input.
pub fn sower_in(folder: &Path, arguments: &[&str], input: &str) -> Output {
    finish(command().current_dir(folder).args(arguments), input)
}

pub fn finish(command: &mut Command, input: &str) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command may rightly finish before it has read everything.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A temporary folder that holds these files.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// Plays the examples of a ruleset, of which there must be one at least.
#[track_caller]
pub fn examples_pass(ruleset: &str) {
    let output = sower_in(folder(&[("my.sow", ruleset)]).path(), &["test", "my.sow"], "");
    assert!(output.status == 0 && ruleset.contains("expect "), "{}{}", output.stdout, output.stderr);
}
