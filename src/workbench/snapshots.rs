//! The snapshot beside one of the user's rulesets: its review, and the accepting of its changes one at a time.

use serde::{Deserialize, Serialize};

use super::storage::{as_text, fingerprint, with_line_feeds};
use super::subject::Subject;
use super::uploads::Upload;
use super::{Reply, Storage, Workbench};
use crate::Error;
use crate::diagnostic::Source;
use crate::render::suite as words;
use crate::study::snapshot::changes::{Change, Reason};
use crate::study::snapshot::format;
use crate::study::snapshot::review::Accept;
use crate::study::snapshot::suite::{self, Options, SnapshotStatus, Store, Suite};
use crate::text::quoted;

/// A ruleset's snapshot as it stood when the request began.
struct SnapshotFile<'a> {
    storage: &'a dyn Storage,
    path: String,
    source: Option<Source>,
}

impl<'a> SnapshotFile<'a> {
    fn beside(bench: &Workbench<'a>, game: &str) -> Reply<Self> {
        let ruleset = bench.saved_source(game)?.filter(|source| source.path.is_some());
        let name = ruleset.ok_or("a snapshot is kept beside one of your own files, so save this ruleset first")?.name;
        let path = format!("{}.snap", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem));
        Ok(Self { storage: bench.storage, source: bench.storage.read_snapshot(&path)?.map(as_text).transpose()?, path })
    }

    fn version(&self) -> Option<String> {
        self.source.as_ref().map(|source| fingerprint([source.text.as_str()]))
    }

    /// Refuses to go on if the snapshot is not the one that the user has seen.
    fn at_version(self, version: &Option<String>) -> Reply<Self> {
        match self.version() == *version {
            true => Ok(self),
            false => Err(format!("{} has changed since it was reviewed", quoted(&self.path)).into()),
        }
    }

    fn test(&mut self, bench: &Workbench, subject: &Subject, accept: Accept) -> Reply<Suite> {
        // The file is tested whole, whatever choices are on show.
        let file = Subject { game: subject.game.clone(), text: subject.text.clone(), ..Subject::default() };
        bench.progress.begin("replaying the snapshot", 0);
        Ok(suite::run(&file.ruleset(bench)?, self, Options { accept, keeps_to_choices: false, strict: false })?)
    }
}

impl Store for SnapshotFile<'_> {
    fn name(&self) -> String {
        self.path.clone()
    }

    fn read(&mut self) -> Result<Option<Source>, Error> {
        Ok(self.source.clone())
    }

    fn write(&mut self, text: &str) -> Result<(), Error> {
        let read = self.source.as_ref().map(|source| source.text.as_str());
        self.storage.write_snapshot(&self.path, read, text).map_err(|refusal| Error::File(refusal.0))
    }
}

#[derive(Deserialize)]
pub struct SnapshotRequest {
    subject: Subject,
}

#[derive(Serialize)]
pub struct StoredSnapshot {
    path: String,
    /// These two are `None` if there is no snapshot.
    version: Option<String>,
    text: Option<String>,
}

pub fn read(bench: &Workbench, SnapshotRequest { subject }: &SnapshotRequest) -> Reply<StoredSnapshot> {
    let file = SnapshotFile::beside(bench, &subject.game)?;
    Ok(StoredSnapshot { version: file.version(), text: file.source.map(|source| source.text), path: file.path })
}

#[derive(Serialize)]
pub struct Review {
    status: SnapshotStatus,
    /// Of the snapshot that was reviewed.
    version: Option<String>,
    /// Why it could not be read.
    fault: Option<String>,
    /// Its statements are not those in force.
    is_edited: bool,
    failed_examples: Vec<String>,
    changes: Vec<ShownChange>,
}

/// The changes that have one cause.
#[derive(Serialize)]
struct ShownChange {
    /// What to send back to accept it.
    keys: Vec<String>,
    title: String,
    /// The line to look at, if it is in the file itself.
    line: Option<usize>,
    was: Vec<String>,
    now: Vec<String>,
    summary: String,
    /// Its shortest case as `sower test` prints it, in paragraphs.
    case: Vec<String>,
}

fn key(change: &Change) -> String {
    fingerprint([format!("{:?} {:?}", change.choices, change.reason).as_str()])
}

fn shown(group: &[&Change], suite: &Suite) -> ShownChange {
    let problem = words::change(group, &suite.path);
    let mut paragraphs = problem.text.split("\n\n").map(str::to_owned);
    let head = paragraphs.next().unwrap_or_default();
    let (was, now, summary) = match &group[0].reason {
        Reason::Edit(edit) => (edit.was.clone(), edit.now.clone(), words::extent(group)),
        Reason::NewChoices(now) => (Vec::new(), now.clone(), "The snapshot does not have these choices yet.".into()),
        Reason::LostChoices { why, statements } => {
            (statements.clone(), Vec::new(), format!("The snapshot has these choices, but {why}."))
        }
        _ => (Vec::new(), Vec::new(), head.trim_start_matches("FAILED ").to_owned()),
    };
    ShownChange {
        keys: group.iter().map(|change| key(change)).collect(),
        title: problem.title,
        line: problem.at.filter(|at| at.file == suite.name).map(|at| at.line),
        was,
        now,
        summary,
        case: paragraphs.collect(),
    }
}

pub fn review(bench: &Workbench, SnapshotRequest { subject }: &SnapshotRequest) -> Reply<Review> {
    let mut file = SnapshotFile::beside(bench, &subject.game)?;
    let suite = file.test(bench, subject, Accept::Nothing)?;
    Ok(Review {
        status: suite.snapshot,
        version: file.version(),
        is_edited: suite.is_edited,
        failed_examples: suite.failed_examples.iter().map(|example| example.title.clone()).collect(),
        changes: words::grouped(&suite.changes).iter().map(|group| shown(group, &suite)).collect(),
        fault: suite.fault,
    })
}

#[derive(Deserialize)]
pub struct AcceptRequest {
    subject: Subject,
    version: Option<String>,
    /// The changes to accept, or `None` for everything.
    keys: Option<Vec<String>>,
}

pub fn accept(bench: &Workbench, AcceptRequest { subject, version, keys }: &AcceptRequest) -> Reply<()> {
    let mut file = SnapshotFile::beside(bench, &subject.game)?.at_version(version)?;
    let saved = with_line_feeds(&bench.source(&subject.game)?.text);
    if subject.text.as_ref().is_some_and(|text| *text != saved) {
        return Err("a snapshot is of the saved file, so save your changes first".into());
    }
    let is_chosen = |change: &Change| keys.as_ref().is_some_and(|keys| keys.contains(&key(change)));
    let suite =
        file.test(bench, subject, if keys.is_some() { Accept::Some(&is_chosen) } else { Accept::Everything })?;
    match suite.fault.as_deref().or(suite.obstacle) {
        Some(why) => Err(why.into()),
        None if keys.is_some() && suite.accepted.is_empty() => Err("the rules no longer make that change".into()),
        None => Ok(()),
    }
}

#[derive(Deserialize)]
pub struct ImportRequest {
    subject: Subject,
    version: Option<String>,
    file: Upload,
}

/// Keeps a snapshot from the user's computer beside a ruleset, unless it cannot be read as one.
pub fn import(bench: &Workbench, ImportRequest { subject, version, file }: &ImportRequest) -> Reply<()> {
    let source = as_text(file.source())?;
    format::read(&source).map_err(|unreadable| unreadable.message)?;
    Ok(SnapshotFile::beside(bench, &subject.game)?.at_version(version)?.write(&source.text)?)
}
