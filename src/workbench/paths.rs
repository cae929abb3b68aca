//! The paths of the user's rulesets within the workbench's folder. They are worked out as text, with `/` between their parts.

use std::path::{Component, Path};

use super::Reply;
use crate::text::quoted;

/// Bytes in a path.
const LENGTH: usize = 1024;

pub fn is_ruleset(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("sow"))
}

/// The path without `.` or `..`. It is refused if it leads out of the folder, or is not a ruleset's.
pub fn checked(name: &str) -> Reply<String> {
    if name.len() > LENGTH {
        return Err(format!("a file's path is limited to {LENGTH} bytes").into());
    }
    let (slashed, mut parts) = (name.replace('\\', "/"), Vec::new());
    for component in Path::new(&slashed).components() {
        match component {
            Component::Normal(part) => parts.push(part.to_string_lossy()),
            Component::CurDir => {}
            Component::ParentDir if parts.pop().is_some() => {}
            _ => return Err(format!("{} is outside the workbench's folder", quoted(name)).into()),
        }
    }
    let path = parts.join("/");
    match is_ruleset(Path::new(&path)) {
        true => Ok(path),
        false => Err(format!("{} is not a ruleset, whose name ends in `.sow`", quoted(name)).into()),
    }
}

/// The folder of a file with its final `/`, or nothing for a file at the top.
pub fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |slash| &path[..=slash])
}

/// The path of `target` as the file at `from` must write it.
pub fn relative(from: &str, target: &str) -> String {
    let (own, other) = (folder_of(from).split_terminator('/'), folder_of(target).split_terminator('/'));
    let shared = own.clone().zip(other).take_while(|(one, other)| one == other).count();
    "../".repeat(own.count() - shared) + &target.split('/').skip(shared).collect::<Vec<_>>().join("/")
}
