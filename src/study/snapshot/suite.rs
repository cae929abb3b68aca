//! All that `sower test` asks of one ruleset: its examples, and its snapshot.

use std::collections::BTreeMap;

use serde::Serialize;

use super::changes::Change;
use super::review::{self, Accept};
use super::{Snapshot, configurations, format};
use crate::diagnostic::{Location, Source, Span};
use crate::resolve::Selection;
use crate::study::diff::causes::{Cause, Part};
use crate::study::diff::statements::{self, Statement};
use crate::study::examples;
use crate::{Error, Game, Ruleset};

pub use super::format::BYTES as SNAPSHOT_BYTES;

/// Where one ruleset's snapshot is kept.
pub trait Store {
    /// What messages call it.
    fn name(&self) -> String;
    /// `None` if there is no snapshot yet.
    fn read(&mut self) -> Result<Option<Source>, Error>;
    /// Replaces what was read.
    fn write(&mut self, text: &str) -> Result<(), Error>;
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub accept: Accept<'a>,
    /// Where the ruleset comes with choices, only changes under those are accepted.
    pub keeps_to_choices: bool,
    /// A missing snapshot is a failure.
    pub strict: bool,
}

#[derive(Debug)]
pub struct Suite {
    /// The ruleset's file.
    pub name: String,
    pub examples_passed: usize,
    pub failed_examples: Vec<FailedExample>,
    /// The sets of choices whose behaviour is as the snapshot has it.
    pub sections_passed: usize,
    pub snapshot: SnapshotStatus,
    /// The snapshot's file, which need not exist.
    pub path: String,
    /// The changes that the snapshot has taken in.
    pub accepted: Vec<Change>,
    /// Those that it has not.
    pub changes: Vec<Change>,
    /// Why the snapshot could not be read or written.
    pub fault: Option<String>,
    /// Why changes that were to be accepted were not.
    pub obstacle: Option<&'static str>,
    /// The snapshot's statements are not those in force.
    pub is_edited: bool,
    /// The file's own rules that no example exercises.
    pub unexercised: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SnapshotStatus {
    Matches,
    Differs,
    Missing,
    Written,
    Unreadable,
    /// The game is in the catalogue, where it cannot be edited.
    BuiltIn,
    Fragment,
}

#[derive(Debug)]
pub struct FailedExample {
    pub title: String,
    pub at: Location,
    pub why: String,
    pub game: Option<Box<Game>>,
}

/// Choices add to what is tested: the file is always tested whole.
pub fn run(ruleset: &Ruleset, store: &mut dyn Store, options: Options) -> Result<Suite, Error> {
    let (source, mut rulesets) = (ruleset.source(), configurations(ruleset)?);
    let mut suite = Suite {
        name: source.name.clone(),
        examples_passed: 0,
        failed_examples: Vec::new(),
        sections_passed: 0,
        snapshot: SnapshotStatus::BuiltIn,
        path: store.name(),
        accepted: Vec::new(),
        changes: Vec::new(),
        fault: None,
        obstacle: None,
        is_edited: false,
        unexercised: Vec::new(),
    };
    rulesets.retain(Ruleset::is_playable);
    suite.play_examples(ruleset, &rulesets)?;
    if source.path.is_some() {
        match suite.compare(ruleset, rulesets, store, options) {
            Ok(standing) => suite.snapshot = standing,
            Err(Error::File(why)) => (suite.snapshot, suite.fault) = (SnapshotStatus::Unreadable, Some(why)),
            Err(error) => return Err(error),
        }
    }
    Ok(suite)
}

impl Suite {
    /// The examples and the sets of choices that failed.
    pub fn failed(&self) -> usize {
        let sections = self.changes.chunk_by(|one, next| one.choices == next.choices).count();
        self.failed_examples.len() + sections + usize::from(self.fault.is_some())
    }

    fn play_examples(&mut self, file: &Ruleset, rulesets: &[Ruleset]) -> Result<(), Error> {
        let mut unexercised: BTreeMap<Span, Cause> = BTreeMap::new();
        for ruleset in rulesets {
            let rules = &ruleset.compiled.rules;
            for origin in examples::stated_rules(rules) {
                // An inherited rule is for its own file's examples to exercise.
                let span = rules.origin(origin).span.filter(|span| span.file == 0);
                unexercised.extend(span.map(|span| (span, Cause::of_rule(ruleset, origin, Part::Idle))));
            }
        }
        for example in file.document.examples.iter().filter(|example| example.claim.is_none()) {
            let known = rulesets.iter().find(|ruleset| ruleset.selections == example.under);
            let ruleset = known.map_or_else(|| file.under(example.under.clone()), |known| Ok(known.clone()))?;
            let trial = examples::run(&ruleset, example);
            if !example.known_false {
                for origin in examples::exercised(&ruleset, example, &trial) {
                    ruleset.compiled.rules.origin(origin).span.map(|span| unexercised.remove(&span));
                }
            }
            match trial.fault(example) {
                None => self.examples_passed += 1,
                Some((span, why)) => self.failed_examples.push(FailedExample {
                    title: example.title.clone(),
                    at: file.document.sources.location(span),
                    why,
                    game: trial.game.map(Box::new),
                }),
            }
        }
        self.unexercised = unexercised.into_values().map(|Cause { text, at, .. }| Statement { text, at }).collect();
        Ok(())
    }

    fn compare(
        &mut self,
        file: &Ruleset,
        mut rulesets: Vec<Ruleset>,
        store: &mut dyn Store,
        Options { mut accept, keeps_to_choices, strict }: Options,
    ) -> Result<SnapshotStatus, Error> {
        if !self.failed_examples.is_empty() && !matches!(accept, Accept::Nothing) {
            (accept, self.obstacle) = (Accept::Nothing, Some("nothing is accepted while an example fails"));
        }
        let source = store.read()?;
        let stored = match source.as_ref().map(format::read) {
            Some(Ok(stored)) => stored,
            Some(Err(unreadable)) if !unreadable.replaceable => return Err(Error::File(unreadable.message)),
            Some(Err(unreadable)) if !matches!(accept, Accept::Everything) || !file.selections.is_empty() => {
                return Err(Error::File(format!(
                    "{}; `--accept`, with no choices, writes it anew",
                    unreadable.message
                )));
            }
            _ => Snapshot::default(),
        };
        let named = add_named_choices(file, &stored, &mut rulesets);
        if rulesets.is_empty() && stored.sections.is_empty() {
            return Ok(SnapshotStatus::Fragment);
        }
        let is_chosen = |change: &Change| {
            change.choices == named && if let Accept::Some(is_chosen) = accept { is_chosen(change) } else { true }
        };
        let is_narrowed = keeps_to_choices
            && !file.selections.is_empty()
            && !stored.sections.is_empty()
            && !matches!(accept, Accept::Nothing);
        let reviewed =
            review::run(file, rulesets.clone(), &stored, if is_narrowed { Accept::Some(&is_chosen) } else { accept })?;
        (self.sections_passed, self.changes) = (reviewed.passed, reviewed.remaining);
        self.obstacle = self.obstacle.or(reviewed.obstacle);
        let Some(updated) = reviewed.updated else {
            self.is_edited = reviewed.is_edited;
            if source.is_none() {
                self.changes.truncate(usize::from(strict));
                return Ok(SnapshotStatus::Missing);
            }
            return Ok(if self.changes.is_empty() { SnapshotStatus::Matches } else { SnapshotStatus::Differs });
        };
        let (head, text) = (source.as_ref().map_or("", format::front_matter), format::write(&updated));
        // Line endings that an editor or git has changed are no reason to write.
        if source.as_ref().is_some_and(|source| source.text[head.len()..].trim_end().lines().eq(text.lines())) {
            return Ok(SnapshotStatus::Matches);
        }
        let written = Source::new(store.name(), format!("{head}{text}"));
        let is_too_large = written.text.len() > format::BYTES;
        let Some(reread) = format::read(&written).ok().filter(|_| !is_too_large) else {
            return Err(Error::File(format!(
                "cannot write {}: it would be over the limits of a snapshot",
                written.name
            )));
        };
        store.write(&written.text)?;
        self.accepted = if stored.sections.is_empty() { Vec::new() } else { reviewed.accepted };
        self.sections_passed = reread.sections.len();
        if !self.changes.is_empty() {
            // What is left is held against the new snapshot, whose lines have moved.
            let left = review::run(file, rulesets, &reread, Accept::Nothing)?;
            (self.sections_passed, self.changes) = (left.passed, left.remaining);
        }
        Ok(if self.changes.is_empty() { SnapshotStatus::Written } else { SnapshotStatus::Differs })
    }
}

/// The choices of the section that `file`'s own choices mean. If there is no such section, `file` joins the `rulesets`.
fn add_named_choices(file: &Ruleset, stored: &Snapshot, rulesets: &mut Vec<Ruleset>) -> Vec<Selection> {
    let is_same = |choices: &&Vec<Selection>| {
        choices.len() == file.selections.len() && choices.iter().all(|it| file.selections.contains(it))
    };
    let spelt =
        rulesets.iter().map(|it| &it.selections).chain(stored.sections.iter().map(|it| &it.choices)).find(is_same);
    let meant = || rulesets.iter().find(|known| statements::are_identical(known, file)).map(|it| &it.selections);
    spelt.or_else(meant).cloned().unwrap_or_else(|| {
        rulesets.extend(file.is_playable().then(|| file.clone()));
        file.selections.clone()
    })
}
