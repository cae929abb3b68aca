//! What testing several rulesets found, as JSON and for a CI system.

use serde_json::{Value, json};

use super::ci::Tested;
use super::suite::{self as words, Problem};
use crate::Error;
use crate::diagnostic::Location;
use crate::study::snapshot::changes::{Change, Reason, Shown};
use crate::study::snapshot::suite::{SnapshotStatus, Suite};

pub struct Results {
    pub games: Vec<String>,
    /// One for each game.
    pub suites: Vec<Result<Suite, Error>>,
    /// Snapshots that have no ruleset.
    pub orphans: Vec<String>,
    /// An orphan is a failure.
    pub strict: bool,
}

pub fn orphan(path: &str) -> String {
    format!("{path} has no ruleset beside it; delete it, or rename it to go with its ruleset")
}

impl Results {
    pub fn passed(&self) -> usize {
        self.suites.iter().flatten().map(|suite| suite.examples_passed + suite.sections_passed).sum()
    }

    pub fn failed(&self) -> usize {
        let orphans = if self.strict { self.orphans.len() } else { 0 };
        orphans + self.suites.iter().map(|suite| suite.as_ref().map_or(1, Suite::failed)).sum::<usize>()
    }

    pub fn by_file(&self) -> Vec<Tested> {
        let problem = |title: &str, text: String| Problem { title: title.to_owned(), at: None, text };
        let tested = |(game, suite): (&String, &Result<Suite, Error>)| match suite {
            Ok(suite) => {
                let parts = [
                    ("examples", suite.examples_passed > 0 && suite.failed_examples.is_empty()),
                    ("snapshot", matches!(suite.snapshot, SnapshotStatus::Matches | SnapshotStatus::Written)),
                ];
                let fault = suite.fault.clone().map(|why| problem("snapshot", why));
                Tested {
                    file: suite.name.clone(),
                    passed: parts.into_iter().filter_map(|(name, has_passed)| has_passed.then_some(name)).collect(),
                    problems: words::problems(suite).into_iter().chain(fault).collect(),
                }
            }
            Err(error) => Tested { file: game.clone(), passed: Vec::new(), problems: mistakes(error) },
        };
        let orphans = self.orphans.iter().filter(|_| self.strict).map(|path| Tested {
            file: path.clone(),
            passed: Vec::new(),
            problems: vec![problem("snapshot", orphan(path))],
        });
        self.games.iter().zip(&self.suites).map(tested).chain(orphans).collect()
    }

    pub fn json(&self) -> Value {
        let rulesets: Vec<Value> =
            self.games.iter().zip(&self.suites).map(|(game, suite)| to_json(game, suite)).collect();
        let (passed, failed) = (self.passed(), self.failed());
        json!({ "passed": passed, "failed": failed, "rulesets": rulesets, "orphans": self.orphans })
    }
}

/// Why a ruleset could not be loaded.
fn mistakes(error: &Error) -> Vec<Problem> {
    let Error::Invalid(diagnostics) = error else {
        return vec![Problem { title: "ruleset".into(), at: None, text: error.to_string() }];
    };
    let problem = |diagnostic: &crate::Diagnostic| Problem {
        title: diagnostic.message().to_owned(),
        at: Some(Location { file: diagnostic.file().to_owned(), line: diagnostic.line() }),
        text: diagnostic.render(false),
    };
    diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(problem).collect()
}

fn to_json(game: &str, result: &Result<Suite, Error>) -> Value {
    let failure = |kind: &str, message: String, at: Option<Location>| {
        let (file, line) = at.map(|at| (at.file, at.line)).unzip();
        json!({ "kind": kind, "message": message, "file": file, "line": line })
    };
    let suite = match result {
        Ok(suite) => suite,
        Err(error) => {
            let failures = [failure("ruleset", error.to_string(), mistakes(error).into_iter().find_map(|it| it.at))];
            return json!({ "game": game, "snapshot": null, "failures": failures, "unexercised": [] });
        }
    };
    let change = |change: &Change| {
        let problem = words::change(&[change], &suite.path);
        let mut value = failure("snapshot", problem.text, problem.at);
        (value["game"], value["cases"]) = (json!(change.game), json!(change.cases));
        if let Reason::Edit(edit) = &change.reason {
            value["edit"] = json!({ "rules": edit.titles, "was": edit.was, "now": edit.now });
        }
        if let Shown::Parting(parting) | Shown::Hidden(parting) = &change.shown {
            (value["position"], value["moves"]) = (json!(parting.position), json!(parting.moves));
            value["causes"] = json!(parting.causes);
        }
        value
    };
    let examples = suite.failed_examples.iter().map(words::example).map(|it| failure("example", it.text, it.at));
    let fault = suite.fault.clone().map(|why| failure("snapshot", why, None));
    let failures: Vec<Value> = examples.chain(suite.changes.iter().map(change)).chain(fault).collect();
    json!({ "game": game, "snapshot": suite.snapshot, "failures": failures, "unexercised": suite.unexercised })
}
