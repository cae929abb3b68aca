//! Runs every ruleset and command that the README and the manual show.
//!
//! A `sow` block is a whole ruleset, `sow fragment` a patch on a plain game, and `sow error=CODE`
//! a file that draws that diagnostic. `name=FILE` saves a block for the page's later commands. In
//! a `console` block, the lines under each `$ sower …` must appear in order in its output, with
//! `…` for lines left out; one that ends in `…` need only begin so. The command must succeed, unless
//! it ends in `# exit status N`. The commands of an `sh` block must succeed too, on a small scale.
//! Blocks of Python, and those marked `needs=python`, are run by `tests/python/test_manual.py`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::common;

const PLAIN: &str = "board 2 x 6\nstart 4 each\nsow { direction anticlockwise; laps single }\n";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let mut pages: Vec<PathBuf> = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages.push(root().join("README.md"));
    pages
}

fn codes(folder: &Path, file: &str) -> (Vec<String>, String) {
    let report = common::sower_in(folder, &["check", file, "--json"], "").json();
    let codes =
        report["diagnostics"].as_array().unwrap().iter().map(|found| found["code"].as_str().unwrap().to_owned());
    (codes.collect(), report.to_string())
}

fn check_ruleset(folder: &Path, info: &str, text: &str) -> Result<(), String> {
    let is_fragment = info.contains("fragment") && !info.contains("error=");
    std::fs::write(folder.join("block.sow"), if is_fragment { patch(text) } else { text.to_owned() }).unwrap();
    let (mut found, report) = codes(folder, "block.sow");
    found.retain(|code| !(is_fragment && code == "unused"));
    let expected = info.split(' ').find_map(|word| word.strip_prefix("error="));
    if expected.map_or(!found.is_empty(), |code| !found.iter().any(|found| found == code)) {
        return Err(report);
    }
    if expected.is_none() && text.contains("example \"") {
        let output = common::sower_in(folder, &["test", "block.sow"], "");
        if output.status != 0 {
            return Err(output.stdout);
        }
    }
    std::fs::remove_file(folder.join("block.sow")).map_err(|cause| cause.to_string())
}

/// A fragment's named blocks are new to the plain game.
fn patch(text: &str) -> String {
    let is_named = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        matches!(words[..], ["rule" | "restrict" | "capture" | "move", name, ..] if name.starts_with(char::is_alphabetic))
    };
    let lines = text.lines().map(|line| if is_named(line) { format!("add {line}\n") } else { format!("{line}\n") });
    format!("extends \"plain.sow\"\n{}", lines.collect::<String>())
}

/// A shell in `folder` that finds the binary under test, and has that folder for its home.
fn shell(folder: &Path, script: &str) -> Command {
    let binaries = Path::new(env!("CARGO_BIN_EXE_sower")).parent().unwrap();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([binaries.to_owned()].into_iter().chain(std::env::split_paths(&path))).unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {script}")]).current_dir(folder);
    shell.env("PATH", path).env("HOME", folder).env_remove("CI");
    shell
}

fn run_session(folder: &Path, text: &str) -> Result<(), String> {
    for call in format!("\n{text}").split("\n$ ").skip(1) {
        let (command, shown) = call.split_once('\n').unwrap_or((call, ""));
        let output = common::finish(&mut shell(folder, command), "");
        let mut lines = output.stdout.lines().map(str::trim_end);
        for line in shown.lines().map(str::trim_end).filter(|line| !matches!(line.trim(), "" | "…")) {
            if !lines.any(|found| found == line || line.strip_suffix('…').is_some_and(|start| found.starts_with(start)))
            {
                return Err(format!("`{command}` does not print `{line}` here:\n{}", output.stdout));
            }
        }
        let status = command.split_once("# exit status ").map_or(0, |(_, status)| status.parse().unwrap());
        if output.status != status {
            return Err(format!("`{command}` exits with {}, not {status}:\n{}", output.status, output.stdout));
        }
    }
    Ok(())
}

/// Runs each command of a script that uses `sower`. Those that build, test or measure Sower are for `.ci/run`.
fn run_script(folder: &Path, text: &str) -> Result<(), String> {
    let is_for_developers = |line: &str| ["cargo ", "pip ", "python3 ", "valgrind "].iter().any(|it| line.contains(it));
    let text = text.replace("\\\n", "");
    for command in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#') && !is_for_developers(line)) {
        let mut words: Vec<&str> = command.split(" #").next().unwrap().split_whitespace().collect();
        for (flag, value) in [("--games", "20"), ("--port", "0")] {
            if let Some(at) = words.iter().position(|word| *word == flag) {
                words[at + 1] = value;
            }
        }
        let script = words.join(" ");
        let status = if script.starts_with("sower serve") {
            serve_briefly(folder, &script)
        } else {
            let mut shell = shell(folder, &script);
            common::finish(shell.env("SLURM_CPUS_PER_TASK", "1").env("SLURM_ARRAY_TASK_ID", "1"), "").status
        };
        if status != 0 {
            return Err(format!("`{command}` exits with {status}"));
        }
    }
    Ok(())
}

/// Starts the workbench without a browser, and stops it as Ctrl-C would once it gives its address.
fn serve_briefly(folder: &Path, script: &str) -> i32 {
    std::fs::write(folder.join("my.sow"), PLAIN).unwrap();
    let port = if script.contains("--port") { "" } else { " --port 0" };
    let script = format!("exec {} --no-open{port}", script.replace(" --no-open", ""));
    let mut server = shell(folder, &script).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    shell(folder, &format!("kill -INT {}", server.id())).output().unwrap();
    server.wait().unwrap().code().unwrap_or(-1)
}

/// The faults of one page, and how many blocks it ran.
fn run_page(page: &Path) -> (Vec<String>, usize) {
    let folder = common::folder(&[("plain.sow", PLAIN)]);
    let (text, mut faults, mut blocks) = (std::fs::read_to_string(page).unwrap(), Vec::new(), 0);
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap_or((block, ""));
        let outcome = match info.split(' ').next() {
            Some("sow") => Some(check_ruleset(folder.path(), info, body)),
            _ if info.contains("needs=python") => None,
            Some("console") => Some(run_session(folder.path(), body)),
            Some("sh") => Some(run_script(folder.path(), body)),
            _ => None,
        };
        blocks += usize::from(outcome.is_some());
        faults.extend(outcome.and_then(Result::err).map(|fault| format!("{}:\n{body}\n{fault}\n", page.display())));
        if let Some(name) = info.split(' ').find_map(|word| word.strip_prefix("name=")) {
            std::fs::write(folder.path().join(name), format!("{body}\n")).unwrap();
        }
    }
    (faults, blocks)
}

#[test]
#[cfg(unix)]
fn every_ruleset_and_command_shown_works() {
    let results: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = pages().into_iter().map(|page| scope.spawn(move || run_page(&page))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let faults: Vec<String> = results.iter().flat_map(|(faults, _)| faults.clone()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(results.iter().map(|(_, blocks)| blocks).sum::<usize>() > 50);
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_elsewhere = target.is_empty() || target.contains("://");
            assert!(is_elsewhere || page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

/// Compares the end of a page, from a marker on, with what its data gives. `UPDATE_DOCS=1` rewrites it.
fn assert_generated(page: &str, source: &str, generated: &str) {
    let (path, marker) = (root().join(page), format!("<!-- The rest is made from {source} by tests/docs.rs. -->\n"));
    let text = std::fs::read_to_string(&path).unwrap();
    let expected = format!("{}{marker}{generated}", text.split(&marker).next().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(text == expected, "{page} is out of date: run `UPDATE_DOCS=1 cargo test docs::`");
}

#[test]
fn the_word_list_is_the_vocabulary() {
    let mut page = String::new();
    for line in include_str!("../grammar/vocabulary.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(contexts) = line.strip_prefix('[').map(|heading| heading.trim_end_matches(']')) {
            let heading = match contexts {
                "file" => "Outside any block".to_owned(),
                "patch" => "In a patch".to_owned(),
                "event" | "effect" | "condition" | "number" | "seat" | "place" => {
                    format!("{}{}s", contexts[..1].to_uppercase(), &contexts[1..])
                }
                blocks => format!("In `{}`", blocks.replace(' ', "`, `")),
            };
            page += &format!("\n## {heading}\n\n| Forms | Meaning | Example |\n|---|---|---|\n");
        } else if let [_, _, forms, meaning, example] = line.split(" :: ").collect::<Vec<_>>()[..] {
            page += &format!("| `{}` | {meaning} | `{example}` |\n", forms.replace(" ; ", "`<br>`"));
        }
    }
    assert_generated("docs/words.md", "grammar/vocabulary.txt", &page);
}

#[test]
fn the_departures_are_those_of_the_manifest() {
    let mut page =
        "\n| Program | Game | Played here as | Agrees on | How it differs |\n|---|---|---|---|---|\n".to_owned();
    for row in include_str!("peers.tsv").lines().skip(1) {
        let [trace, game, _, expect, note] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let (program, name) = trace.split_once('/').unwrap();
        let played = match game.strip_prefix("tests/peers/") {
            Some(file) => {
                let lines = std::fs::read_to_string(root().join(game)).unwrap().lines().count();
                assert!(lines <= 15, "{game} has {lines} lines");
                assert_eq!(codes(root(), game).0, [""; 0], "{game}");
                format!("[{file}](../{game})")
            }
            None => format!("`{game}`"),
        };
        let agrees = [("all", "turns and endings"), ("turns", "turns"), ("none", "not all turns")]
            .into_iter()
            .find(|level| level.0 == expect);
        page += &format!("| {program} | {name} | {played} | {} | {note} |\n", agrees.unwrap().1);
    }
    assert_generated("docs/peers.md", "tests/peers.tsv", &page);
}

#[test]
fn the_catalogues_shortfalls_are_those_of_its_files() {
    let mut page = "\n| Game | The file | What |\n|---|---|---|\n".to_owned();
    for name in sower::Ruleset::catalogue() {
        let text = std::fs::read_to_string(root().join(format!("rulesets/{name}.sow"))).unwrap();
        for verb in ["omits", "approximates"] {
            for what in text.split(&format!("{verb} \"")).skip(1).filter_map(|rest| rest.split('"').next()) {
                page += &format!("| [{name}](../rulesets/{name}.sow) | {verb} | {what} |\n");
            }
        }
    }
    assert_generated("docs/catalogue.md", "rulesets/", &page);
}
