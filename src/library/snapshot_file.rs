//! Tests rulesets against their snapshots on disk.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::diagnostic::Source;
use crate::files::{self, Depth, Destination};
use crate::study::Progress;
use crate::study::snapshot::review::Accept;
use crate::study::snapshot::suite::{self, Options, Store, Suite};
use crate::{Error, Ruleset, signature};

pub fn test_all(games: &[String], options: Options, progress: &Progress) -> Vec<Result<Suite, Error>> {
    progress.begin("testing", games.len() as u64);
    let test = |game: &String| {
        let result = (!progress.is_cancelled()).then(|| test(game, options));
        progress.advance(1);
        result.unwrap_or_else(|| Err(Error::File(format!("stopped before {game} was tested"))))
    };
    // Two sets of choices of one file must not write its snapshot at the same time.
    let has_choices = games.iter().any(|game| game.contains(':')) && !matches!(options.accept, Accept::Nothing);
    if has_choices { games.iter().map(test).collect() } else { games.par_iter().map(test).collect() }
}

pub fn test(game: &str, options: Options) -> Result<Suite, Error> {
    let (ruleset, may_write) = (Ruleset::load(game)?, !matches!(options.accept, Accept::Nothing));
    if may_write && ruleset.source().path.is_none() {
        let name = ruleset.name();
        return Err(Error::File(format!(
            "`{name}` is built in, so there is no file to put a snapshot beside; test a file that says `extends \"{name}\"`"
        )));
    }
    suite::run(&ruleset, &mut SnapshotFile::beside(&ruleset, may_write), options)
}

/// The file beside a ruleset that holds its snapshot.
struct SnapshotFile {
    path: PathBuf,
    /// A file that cannot be written is a failure only if the snapshot has to change.
    destination: Result<Destination, Error>,
}

impl SnapshotFile {
    fn beside(ruleset: &Ruleset, may_write: bool) -> Self {
        let path = Path::new(&ruleset.source().name).with_extension("snap");
        let destination = match may_write {
            true => Destination::new(&path, &ruleset.document.sources.0),
            false => Err(Error::File("a snapshot is written only with `--accept`".into())),
        };
        Self { path, destination }
    }
}

impl Store for SnapshotFile {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn read(&mut self) -> Result<Option<Source>, Error> {
        let path = self.path.as_path();
        match path.symlink_metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            // Opening a pipe would wait for ever.
            _ if path.exists() && !path.is_file() => Err(Error::File(format!("{} is not a plain file", self.name()))),
            _ => match files::read(path, suite::SNAPSHOT_BYTES)? {
                source if source.not_text.is_none() => Ok(Some(source)),
                _ => Err(Error::File(format!("{} is not a snapshot", self.name()))),
            },
        }
    }

    fn write(&mut self, text: &str) -> Result<(), Error> {
        self.destination.clone()?.write(text)
    }
}

/// The snapshots in these folders that have no ruleset beside them. Those that `insta` keeps are not counted.
pub fn orphans(arguments: &[String]) -> Vec<String> {
    let in_folder = |folder: &String, ending| files::in_folder(Path::new(folder), ending, Depth::WithSubfolders);
    let all = |ending| arguments.iter().flat_map(move |folder| in_folder(folder, ending).unwrap_or_default());
    let owned: std::collections::HashSet<PathBuf> = all("sow").map(|path| path.with_extension("snap")).collect();
    let is_ours =
        |path: &PathBuf| files::read(path, suite::SNAPSHOT_BYTES).is_ok_and(|it| signature::is_snapshot(&it.text));
    let mut orphans: Vec<String> = all("snap")
        .filter(|path| !owned.contains(path))
        .filter(is_ours)
        .map(|path| path.display().to_string())
        .collect();
    orphans.sort();
    orphans.dedup();
    orphans
}
