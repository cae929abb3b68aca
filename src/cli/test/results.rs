//! Prints what `sower test` found.

use std::io;

use crate::Error;
use crate::cli::output::{self, Answer, Failure, diagnose, note};
use crate::render::results::{Results, orphan};
use crate::render::{ci, suite as words};
use crate::study::snapshot::suite::SnapshotStatus;

/// Reports the files that could not be tested.
pub fn answer(results: &Results) -> Answer {
    let mut unread = Vec::new();
    for suite in &results.suites {
        match suite {
            Ok(suite) => unread.extend(suite.fault.clone()),
            Err(Error::Invalid(diagnostics)) => diagnose(diagnostics),
            Err(error) => unread.push(error.to_string()),
        }
    }
    let Some(last) = unread.pop() else { return Ok(results.failed() == 0) };
    unread.iter().for_each(|why| note(format!("error: {why}")));
    Err(Failure::Usage(last))
}

/// The files that passed come first, so that failures are the last thing on the screen.
pub fn print(results: &Results, annotates: bool, shows_changes: bool) -> io::Result<()> {
    let mut tested: Vec<_> = results.games.iter().zip(&results.suites).collect();
    tested.sort_by_key(|(_, suite)| suite.as_ref().map_or(true, |suite| suite.failed() > 0));
    let has_failed = results.failed() > 0;
    let annotations = if annotates { ci::github(&results.by_file()) } else { Vec::new() };
    let say = |text: &str| output::say(if annotates { ci::inert(text) } else { text.to_owned() });
    for (game, suite) in tested {
        let Ok(suite) = suite else {
            say(&format!("{game}: not tested"))?;
            continue;
        };
        let shown = if shows_changes { usize::MAX } else { suite.failed_examples.len() };
        for problem in words::problems(suite).iter().take(shown) {
            say(&problem.text).and_then(|()| say(""))?;
        }
        say(&words::summary(suite))?;
        for rule in suite.unexercised.iter().filter(|_| !has_failed && suite.examples_passed > 0) {
            say(&format!("  no example exercises {}: {}", rule.at, rule.text))?;
        }
    }
    for path in &results.orphans {
        say(&format!("{} {}", if results.strict { "FAILED" } else { "note:" }, orphan(path)))?;
    }
    annotations.iter().try_for_each(output::say)?;
    if shows_changes
        && results.suites.iter().flatten().any(|it| it.snapshot == SnapshotStatus::Differs && it.obstacle.is_none())
    {
        say("`--review` asks about each change; `--accept` records them all, or one with `--rule`")?;
    }
    say(&format!("{} passed, {} failed", results.passed(), results.failed()))
}
