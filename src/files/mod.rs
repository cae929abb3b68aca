//! Reads users' files as they come, and writes them whole or not at all.

mod destination;
pub mod encoding;
pub mod format;
mod search;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use destination::{Destination, create, folder_of, stop_writing};
pub use search::{Depth, in_folder, with_folders_opened};

use crate::Error;
use crate::diagnostic::Source;

fn failure(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::File(format!("cannot {verb} {}: {cause}", path.display()))
}

fn over_limit(path: &Path, limit: usize) -> Error {
    failure("read", path, format!("it is over the limit of {} MiB", limit >> 20))
}

fn open(path: &Path) -> Result<File, Error> {
    if path.is_dir() {
        return Err(failure("read", path, "it is a folder"));
    }
    File::open(path).map_err(|cause| failure("read", path, cause))
}

/// `None` if there are more than `limit` bytes, which are all that is read.
fn bytes_within(input: impl Read, name: &Path, limit: usize) -> Result<Option<Vec<u8>>, Error> {
    let mut bytes = Vec::new();
    let length = input.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|cause| failure("read", name, cause))?;
    Ok((length <= limit).then_some(bytes))
}

fn on_disk(path: &Path, bytes: &[u8]) -> Source {
    let mut source = encoding::decode(path.display().to_string(), bytes);
    source.path = Some(destination::resolved(path));
    source
}

/// Reads a text file in any encoding. `None` if it is over `limit` bytes.
pub fn read_within(path: &Path, limit: usize) -> Result<Option<Source>, Error> {
    Ok(bytes_within(open(path)?, path, limit)?.map(|bytes| on_disk(path, &bytes)))
}

/// As [`read_within`], with a file over the limit as an error.
pub fn read(path: &Path, limit: usize) -> Result<Source, Error> {
    read_within(path, limit)?.ok_or_else(|| over_limit(path, limit))
}

/// Reads a file, or standard input for the path `-`. Gives the bytes as well as their text.
pub fn read_file_or_input(path: &Path, limit: usize) -> Result<(Source, Vec<u8>), Error> {
    if path == Path::new("-") {
        let name = Path::new("standard input");
        let bytes = bytes_within(std::io::stdin(), name, limit)?.ok_or_else(|| over_limit(name, limit))?;
        return Ok((encoding::decode(name.display().to_string(), &bytes), bytes));
    }
    let bytes = bytes_within(open(path)?, path, limit)?.ok_or_else(|| over_limit(path, limit))?;
    Ok((on_disk(path, &bytes), bytes))
}
