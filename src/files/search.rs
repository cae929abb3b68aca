//! Finds the files in a folder.

use std::path::{Path, PathBuf};

use super::failure;
use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    FolderOnly,
    WithSubfolders,
}

/// The files with this ending, in order of name. There is one at least.
///
/// Hidden files are left out, and so are links to folders, which could lead round in a circle.
pub fn in_folder(folder: &Path, ending: &str, depth: Depth) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let unreadable = |cause| failure("read", &folder, cause);
        for entry in folder.read_dir().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.extend((depth == Depth::WithSubfolders).then_some(path));
            } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
                // A broken link is kept, so that reading it reports the fault.
                && (path.is_file() || !path.exists())
            {
                found.push(path);
            }
        }
    }
    found.sort();
    match found.is_empty() {
        true => Err(Error::File(format!("there is no `.{ending}` file in the folder {}", folder.display()))),
        false => Ok(found),
    }
}

/// These paths, with each folder replaced by its own files that have this ending.
pub fn with_folders_opened(paths: &[PathBuf], ending: &str) -> Result<Vec<PathBuf>, Error> {
    let open = |path: &PathBuf| {
        if path.is_dir() { in_folder(path, ending, Depth::FolderOnly) } else { Ok(vec![path.clone()]) }
    };
    Ok(paths.iter().map(open).collect::<Result<Vec<_>, _>>()?.concat())
}
