//! Files that commands write, signals, and closed pipes: nothing is lost, and the exit status stays true.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use crate::common::{Output, command, folder, sower_in};

const MINE: &str = "extends \"parent.sow\"\ncapture <2>\n";
const PARENT: &str = "board 2 x 3\nstart 2 each\nsow { direction anticlockwise }\n";
/// More games than any test could wait for, so a call that asks for them must fail before it plays.
const ENDLESS: &str = "simulate my.sow --games 1000000000000000 --shard 1/2";

fn rulesets() -> tempfile::TempDir {
    folder(&[("my.sow", MINE), ("parent.sow", PARENT), ("games.txt", "A1")])
}

fn run(folder: &Path, call: &str, input: &str) -> Output {
    sower_in(folder, &call.split(' ').collect::<Vec<_>>(), input)
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        folder.read_dir().unwrap().map(|it| it.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

/// A command that is still running.
struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(folder: &Path, call: &str) -> Self {
        let mut command = command();
        command.current_dir(folder).args(call.split(' '));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn wait_for(&mut self, start: &str) {
        assert!(self.lines.any(|line| line.unwrap().starts_with(start)), "no line begins `{start}`");
    }

    fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits until the command has a thread to play games on, besides its own and the one that heeds signals.
    #[cfg(target_os = "linux")]
    fn wait_for_work(&self) {
        while Path::new(&format!("/proc/{}/task", self.child.id())).read_dir().unwrap().count() < 3 {
            std::thread::yield_now();
        }
    }

    /// The status is -1 for a command that died of a signal.
    fn finish(mut self) -> Output {
        drop(self.child.stdin.take());
        let stdout = self.lines.map(|line| line.unwrap() + "\n").collect();
        let output = self.child.wait_with_output().unwrap();
        Output { status: output.status.code().unwrap_or(-1), stdout, stderr: String::from_utf8(output.stderr).unwrap() }
    }
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let folder = rulesets();
    for call in ["figure my.sow", "audit my.sow", ENDLESS] {
        for input in ["my.sow", "./parent.sow"] {
            let output = run(folder.path(), &format!("{call} -o {input}"), "");
            assert!(output.status == 2 && output.stderr.contains("which is an input"), "{call}: {output:?}");
        }
    }
    assert_eq!(run(folder.path(), "audit my.sow --records games.txt -o games.txt", "").status, 2);
    assert_eq!(run(folder.path(), "play my.sow --save parent.sow", "").status, 2);
    assert_eq!(["my.sow", "parent.sow", "games.txt"].map(|name| read(folder.path(), name)), [MINE, PARENT, "A1"]);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_work() {
    let folder = rulesets();
    let mut permissions = fs::metadata(folder.path().join("games.txt")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path().join("games.txt"), permissions).unwrap();
    for call in [ENDLESS, "audit bao --effort 1000", "figure my.sow"] {
        for (target, why) in
            [("gone/out", "folder does not exist"), (".", "it is a folder"), ("games.txt", "read-only")]
        {
            let output = run(folder.path(), &format!("{call} -o {target}"), "");
            assert!(output.status == 2 && output.stderr.contains(why), "{call} {target}: {output:?}");
        }
        // Nobody can make a file here, whatever the permissions say.
        assert!(!cfg!(target_os = "linux") || run(folder.path(), &format!("{call} -o /proc/out"), "").status == 2);
    }
}

#[test]
fn a_file_has_the_format_that_its_name_asks_for() {
    let folder = rulesets();
    for (name, start) in [("a.html", "<!DOCTYPE html>"), ("a.MD", "# Audit"), ("a.json", "{"), ("a.txt", "Audit of")] {
        assert_eq!(run(folder.path(), &format!("audit my.sow --effort 0.01 -o {name}"), "").status, 0);
        assert!(read(folder.path(), name).starts_with(start), "{name}");
    }
    let before = names(folder.path());
    for call in [
        "figure my.sow -o fig.png",
        "figure oware -o other.sow",
        "figure oware -o club.pgn",
        "audit my.sow -o b.pdf",
        "audit my.sow --json -o b.html",
        "simulate my.sow --shard 1/2 -o 1.csv",
        "play my.sow --save match.ogn",
    ] {
        let output = run(folder.path(), call, "");
        assert!(output.status == 2 && output.stderr.contains("its name ends in"), "{call}: {output:?}");
    }
    assert_eq!(names(folder.path()), before);
}

const ANNOTATED: &str = "[Sower \"1\"]\n[Event \"Club night\"]\n\n1. A3! {bold} B3 {hasty} ; said Kofi\n";
const RESUME: &str = "play oware --opponent human --resume g --save g";

#[test]
fn a_resumed_game_keeps_its_tags_and_comments() {
    let folder = folder(&[("g", ANNOTATED)]);
    assert_eq!(run(folder.path(), RESUME, "A1\n").status, 0);
    let saved = read(folder.path(), "g");
    assert!(
        saved.contains("[Event \"Club night\"]") && saved.ends_with("A3! {bold} B3 {hasty} ; said Kofi\n2. A1\n"),
        "{saved}"
    );
    assert_eq!(run(folder.path(), RESUME, "undo\nundo\nB4\n").status, 0);
    let saved = read(folder.path(), "g");
    assert!(saved.ends_with("1. A3! {bold} {taken back: B3} {hasty} ; said Kofi\nB4\n"), "{saved}");
    assert_eq!(run(folder.path(), "replay oware g", "").status, 0);
}

#[test]
fn a_record_that_saving_would_alter_is_not_saved_over() {
    for record in [&b"1. C {bold} d"[..], b"Club night\nid,moves\n1,A3 B3", b"[Sower \"1\"]\n[South \"M\x9Fller\"]\nA3"]
    {
        let folder = folder(&[]);
        fs::write(folder.path().join("g"), record).unwrap();
        let output = run(folder.path(), RESUME, "A1\n");
        assert!(output.status == 2 && output.stderr.contains("save to a new file"), "{output:?}");
        assert_eq!(fs::read(folder.path().join("g")).unwrap(), record);
    }
}

#[test]
fn a_finished_shard_is_replaced_only_by_the_same_part() {
    let folder = rulesets();
    let status = |more: &str| run(folder.path(), &format!("simulate my.sow --games 4 -o 1.json {more}"), "").status;
    assert_eq!(["--shard 1/2", "--shard 2/2 --seed 1", "--shard 1/2 --seed 1"].map(status), [0, 2, 0]);
}

#[test]
fn two_games_that_save_to_one_file_both_survive() {
    let folder = folder(&[("g", ANNOTATED)]);
    let mut slower = Running::start(folder.path(), RESUME);
    slower.wait_for("South to play");
    assert_eq!(run(folder.path(), RESUME, "A1\n").stderr, "");
    slower.type_line("A2\nB1");
    let output = slower.finish();
    assert!(output.stderr.contains("another program has changed g, so this is saved in g-2"), "{output:?}");
    assert!(read(folder.path(), "g").ends_with("2. A1\n") && read(folder.path(), "g-2").ends_with("2. A2 B1\n"));
}

#[test]
#[cfg(unix)]
fn a_signal_leaves_a_game_saved_and_no_stray_file() {
    for signal in ["INT", "TERM"] {
        let folder =
            folder(&[("on.sow", "board 2 x 1\nstart 1 each\nsow { direction anticlockwise }\nrepetition continues\n")]);
        let call = "play on.sow --player random --player random --max-moves 90000 --save g";
        let mut game = Running::start(folder.path(), call);
        (0..50).for_each(|_| game.wait_for("North plays"));
        game.signal(signal);
        // Its output is not read meanwhile, so it cannot play to the end.
        game.child.wait().unwrap();
        assert_eq!((game.finish().status, names(folder.path())), (-1, vec!["g".into(), "on.sow".into()]));
        assert!(run(folder.path(), "replay on.sow g --json", "").json()["games"][0]["plies"].as_u64().unwrap() >= 100);
    }
}

#[test]
#[cfg(unix)]
fn interrupted_rows_are_whole_and_the_status_says_that_some_are_missing() {
    for (signal, shard) in [("INT", ""), ("TERM", " --shard 1/2")] {
        let mut rows = Running::start(Path::new("."), &format!("simulate kalah --games 1000000000000 --csv{shard}"));
        rows.wait_for("kalah,1,");
        rows.signal(signal);
        let output = rows.finish();
        assert!(output.status == 1 && output.stdout.ends_with(",random,random\n"), "{}", output.stderr);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn sigterm_stops_a_study_with_what_it_has() {
    let simulation = Running::start(Path::new("."), "simulate kalah --games 1000000000000 --threads 2 --json");
    simulation.wait_for_work();
    simulation.signal("TERM");
    assert_eq!(simulation.finish().json()["interrupted"], true);
}

#[test]
#[cfg(target_os = "linux")]
fn a_stopped_shard_says_what_remains_and_is_not_merged_or_overwritten() {
    let folder = rulesets();
    let shard = Running::start(folder.path(), &format!("{ENDLESS} --threads 2 -o 1.json"));
    shard.wait_for_work();
    shard.signal("TERM");
    let output = shard.finish();
    assert!(output.status == 1 && output.stderr.contains("run the same command"), "{output:?}");
    assert!(run(folder.path(), "merge 1.json", "").stderr.contains("1.json was stopped after"));
    let other_part = ENDLESS.replace("1/2", "2/2");
    assert!(run(folder.path(), &format!("{other_part} -o 1.json"), "").stderr.contains("holds shard 1/2"));
    assert!(
        run(folder.path(), "simulate oware --shard 1/2 -o 1.json", "").stderr.contains("stopped shard 1/2 of another")
    );
}

/// A shard that has played its games 25 to 49, made from the second quarter of the same simulation.
#[test]
fn a_stopped_shard_goes_on_to_the_same_result() {
    let folder = rulesets();
    let mut stopped = run(folder.path(), "simulate oware --games 100 --shard 2/4", "").json();
    stopped["part"] = serde_json::json!({ "number": 1, "of": 1 });
    stopped["simulations"][0]["remaining"] =
        serde_json::json!([{ "start": 0, "end": 25 }, { "start": 50, "end": 100 }]);
    fs::create_dir(folder.path().join("shards")).unwrap();
    fs::write(folder.path().join("shards/1.json"), stopped.to_string()).unwrap();
    let output = run(folder.path(), "simulate oware --games 100 --shard 1/1 -o shards/1.json", "");
    assert!(output.status == 0 && output.stderr.contains("has 25 of its 100 games already"), "{output:?}");
    let whole = run(folder.path(), "simulate oware --games 100 --json", "");
    assert_eq!(run(folder.path(), "merge shards --json", "").json(), whole.json());
}

#[test]
fn the_exit_status_survives_a_closed_pipe() {
    let folder = rulesets();
    let contradicted = format!("{PARENT}claim seeds 99\n");
    let failing = "example \"no\" { play A1; expect stores [9 9] }\n";
    let games = "A1\n\n".repeat(500) + "B1";
    for (name, text) in
        [("bad.sow", "bord   2 x 3"), ("untidy.sow", "Board 2x3"), ("wrong.sow", &contradicted), ("games.txt", &games)]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    fs::write(folder.path().join("failing.sow"), format!("{PARENT}{failing}")).unwrap();
    for (call, status) in [
        ("replay my.sow games.txt", 1),
        ("replay my.sow games.txt --json", 1),
        ("check my.sow bad.sow", 1),
        ("fmt --check untidy.sow", 1),
        ("diff my.sow parent.sow", 1),
        ("audit wrong.sow --effort 0.01", 1),
        ("test failing.sow", 1),
        ("check my.sow", 0),
        ("list", 0),
        ("man", 0),
        ("simulate my.sow --games 1000000000000 --csv", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = command();
        let finished = command.current_dir(folder.path()).args(call.split(' ')).stdout(writer).stderr(Stdio::null());
        assert_eq!(finished.status().unwrap().code(), Some(status), "{call}");
    }
}
