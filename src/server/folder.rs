//! The one folder whose rulesets and snapshots the workbench may read and write. Every path passes through here.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::diagnostic::Source;
use crate::study::snapshot::suite::SNAPSHOT_BYTES;
use crate::text::quoted;
use crate::workbench::paths::is_ruleset;
use crate::workbench::{Greeting, Reply, Storage};
use crate::{Error, files, limits};

/// Limits on the search for rulesets, since the folder may be someone's whole home.
const DEPTH: usize = 4;
const ENTRIES: usize = 20_000;
const LISTED: usize = 300;

pub struct Folder {
    /// The folder's absolute path, with every link followed.
    root: PathBuf,
    /// The file that was asked for on the command line.
    opening: Option<String>,
    /// Held from checking a file's version until it is written.
    saving: Mutex<()>,
}

impl Folder {
    /// A folder, or the folder of a ruleset that is to be opened first.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let failure = |cause: &dyn std::fmt::Display| Error::File(format!("cannot serve {}: {cause}", path.display()));
        let real = path.canonicalize().map_err(|cause| failure(&cause))?;
        let (root, opening) = match (real.parent(), real.file_name().and_then(|name| name.to_str())) {
            _ if real.is_dir() => (real.clone(), None),
            (Some(parent), Some(name)) if is_ruleset(&real) => (parent.to_owned(), Some(name.to_owned())),
            _ => return Err(failure(&"it is neither a folder nor a `.sow` file")),
        };
        Ok(Self { root, opening, saving: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a file is or would be, with the links among its folders followed. It is refused if that is outside.
    fn in_real_folder(&self, path: &str) -> Reply<PathBuf> {
        let whole = self.root.join(path);
        let folder = whole.parent().and_then(|folder| folder.canonicalize().ok());
        let (folder, name) = (folder.filter(|folder| folder.starts_with(&self.root)).zip(whole.file_name()))
            .ok_or_else(|| format!("the workbench's folder has no folder to hold {}", quoted(path)))?;
        Ok(folder.join(name))
    }

    /// The real path of a ruleset, once every link is followed. One outside the folder is taken to be missing.
    fn existing(&self, path: &str) -> Option<PathBuf> {
        let real = self.root.join(path).canonicalize().ok();
        real.filter(|real| real.starts_with(&self.root) && is_ruleset(real) && real.is_file())
    }
}

impl Storage for Folder {
    fn greeting(&self) -> Greeting {
        let folder = self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned();
        Greeting::new(&self.root.to_string_lossy(), Some(folder), self.opening.clone())
    }

    /// Links to folders are not followed.
    fn list(&self) -> Vec<String> {
        let (mut found, mut level, mut budget) = (Vec::new(), vec![String::new()], ENTRIES);
        for _ in 0..DEPTH {
            for folder in std::mem::take(&mut level) {
                for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten().take(budget) {
                    budget -= 1;
                    let Ok(name) = entry.file_name().into_string() else { continue };
                    let path = format!("{folder}{name}");
                    if name.starts_with('.') || ["target", "node_modules"].contains(&name.as_str()) {
                        continue;
                    } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                        level.push(path + "/");
                    } else if is_ruleset(Path::new(&path)) && self.existing(&path).is_some() {
                        found.push(path);
                    }
                }
            }
        }
        found.truncate(LISTED);
        found.sort();
        found
    }

    fn read(&self, path: &str) -> Reply<Option<Source>> {
        let Some(real) = self.existing(path) else { return Ok(None) };
        let mut source = files::read(&real, limits::FILE_BYTES)?;
        source.name = real.strip_prefix(&self.root)?.to_string_lossy().replace('\\', "/");
        Ok(Some(source))
    }

    fn create(&self, path: &str, text: &str) -> Reply<()> {
        Ok(files::create(&self.in_real_folder(path)?, text)?)
    }

    fn replace(&self, path: &str, rewrite: &dyn Fn(&Source) -> Reply<String>) -> Reply<()> {
        let _saving = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        let real = self.existing(path).ok_or_else(|| format!("{} is no longer in the folder", quoted(path)))?;
        let mut destination = files::Destination::new(&real, [])?;
        Ok(destination.write(rewrite(&files::read(&real, limits::FILE_BYTES)?)?)?)
    }

    fn read_snapshot(&self, path: &str) -> Reply<Option<Source>> {
        let real = self.in_real_folder(path)?;
        match real.symlink_metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            // A link could lead out of the folder, or to another kind of file.
            Ok(found) if !found.is_file() => Err(format!("{} is not a plain file", quoted(path)).into()),
            _ => {
                let mut source = files::read(&real, SNAPSHOT_BYTES)?;
                source.name = path.into();
                Ok(Some(source))
            }
        }
    }

    fn write_snapshot(&self, path: &str, read: Option<&str>, text: &str) -> Reply<()> {
        let _saving = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        let check = || match self.read_snapshot(path)?.is_some_and(|now| Some(now.text.as_str()) != read) {
            true => Reply::Err(format!("{} has been changed elsewhere since it was read", quoted(path)).into()),
            false => Ok(()),
        };
        // The first check keeps links away from the destination, which itself notices any change after the second.
        check()?;
        let mut destination = files::Destination::new(&self.in_real_folder(path)?, [])?;
        check()?;
        Ok(destination.write(text)?)
    }

    fn module(&self) -> Reply<String> {
        Ok(super::module::in_base64()?)
    }
}
