//! `sower test`.

mod prompt;
mod results;
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::output::Failure;
use super::{Answer, progress};
use crate::diagnostic::Location;
use crate::files::Destination;
use crate::library::snapshot_file::{self, test};
use crate::render;
use crate::render::results::Results;
use crate::study::snapshot::changes::{Change, Reason};
use crate::study::snapshot::review::Accept;
use crate::study::snapshot::suite::{Options, Suite};
use crate::text::{canonical, listed, quoted};
use crate::{Error, catalogue};

/// Play rulesets' examples, and compare their behaviour with their snapshots
///
/// The snapshot of `my.sow` is `my.snap` beside it, and covers each variant and reading. When the
/// environment variable CI is set, a missing snapshot is a failure, and so is one with no ruleset.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sower test my.sow
  sower test my.sow --review
  sower test my.sow --accept --rule capture
  sower test my.sow:quick --accept
  sower test games/ --watch
  sower test games/ --github --junit results.xml")]
pub struct Arguments {
    /// Paths, folders or catalogue names
    #[arg(value_name = "GAME", required = true)]
    games: Vec<String>,
    /// Record the changes in each snapshot, or write it if it is missing. For a GAME with choices, only the changes under those
    #[arg(long)]
    accept: bool,
    /// Accept only the change to this rule, given by its name or its line: `capture`, `bonus`, `my.sow:12`
    #[arg(long = "rule", value_name = "RULE", requires = "accept")]
    rules: Vec<String>,
    /// Show each change in turn, and ask whether to accept it
    #[arg(long, conflicts_with_all = ["accept", "json"])]
    review: bool,
    /// Test again whenever a ruleset or a snapshot is saved, until Ctrl-C
    #[arg(long, conflicts_with_all = ["accept", "review", "json"])]
    watch: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also print each failure as an annotation for GitHub Actions
    #[arg(long, conflicts_with = "json")]
    github: bool,
    /// Also write the results to this file, as JUnit's XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Answer {
    if arguments.watch { watch::run(&arguments.games, || run_once(arguments)) } else { run_once(arguments) }
}

fn run_once(arguments: &Arguments) -> Answer {
    let is_on = |value: std::ffi::OsString| !["", "0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off));
    let strict = std::env::var_os("CI").is_some_and(is_on);
    let is_named = |change: &Change| arguments.rules.iter().any(|rule| names(rule, change));
    let accept = match arguments.accept {
        true if arguments.rules.is_empty() => Accept::Everything,
        true => Accept::Some(&is_named),
        false => Accept::Nothing,
    };
    let games = catalogue::expand_folders(&arguments.games)?;
    let junit = arguments.junit.as_deref().map(junit_file).transpose()?;
    let options = Options { accept, keeps_to_choices: true, strict };
    if !arguments.rules.is_empty() {
        check_rules(&arguments.rules, &test_all(&games, Options { accept: Accept::Nothing, ..options }))?;
    }
    let suites = if arguments.review {
        // With no progress to watch, Ctrl-C still ends the program at the prompt.
        let mut suites: Vec<_> = games.par_iter().map(|game| test(game, options)).collect();
        prompt::review(&games, &mut suites, options)?;
        suites
    } else {
        test_all(&games, options)
    };
    let results = Results { games, suites, orphans: snapshot_file::orphans(&arguments.games), strict };
    if arguments.json {
        super::output::json(&results.json())
    } else {
        results::print(&results, arguments.github, !arguments.review)
    }?;
    if let Some(mut junit) = junit {
        junit.write(render::ci::junit(&results.by_file()))?;
    }
    results::answer(&results)
}

/// Refuses, before anything is written, a `--rule` that names no edit or cannot be accepted alone.
fn check_rules(rules: &[String], suites: &[Result<Suite, Error>]) -> Result<(), Failure> {
    let changes = || suites.iter().flatten().flat_map(|suite| &suite.changes);
    let edits = || changes().filter(|change| matches!(change.reason, Reason::Edit(_)));
    // A file that cannot be tested says why when it is tested again.
    for rule in rules.iter().filter(|_| suites.iter().all(|suite| suite.as_ref().is_ok_and(|it| it.fault.is_none()))) {
        let is_lumped = |change: &Change| matches!(&change.reason, Reason::Edit(edit) if edit.is_lumped);
        let titles: BTreeSet<String> = edits().map(render::suite::title).collect();
        let why = match edits().filter(|change| names(rule, change)).map(is_lumped).max() {
            Some(false) => continue,
            Some(true) => {
                format!("the edit to {} cannot be told apart from the others; see them with `--review`", quoted(rule))
            }
            None if titles.is_empty() => format!("no edit to {} changes play", quoted(rule)),
            None => format!("no edit to {} changes play; the changes are to {}", quoted(rule), listed(titles, "and")),
        };
        return Err(Failure::Usage(why));
    }
    Ok(())
}

fn junit_file(path: &Path) -> Result<Destination, Failure> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml")) {
        return Err(Failure::Usage(format!(
            "cannot write {}: the name of a JUnit file ends in `.xml`",
            path.display()
        )));
    }
    Ok(Destination::new(path, [])?)
}

/// Whether `--rule` names a change: by a title, by the name alone, or by any of its lines.
fn names(rule: &str, change: &Change) -> bool {
    let Reason::Edit(edit) = &change.reason else { return false };
    let wanted = canonical(rule.trim().trim_matches('`'));
    let is_named = |title: &String| *title == wanted || title.rsplit_once(' ').is_some_and(|title| title.1 == wanted);
    let is_on = |(file, line): (&str, &str)| {
        let is_file = |at: &&Location| Path::new(&at.file).ends_with(file.trim_start_matches("./"));
        edit.lines.iter().filter(is_file).any(|at| line.parse() == Ok(at.line))
    };
    edit.titles.iter().any(is_named) || rule.rsplit_once(':').is_some_and(is_on)
}

fn test_all(games: &[String], options: Options) -> Vec<Result<Suite, Error>> {
    progress::watch(|progress| snapshot_file::test_all(games, options, progress))
}
