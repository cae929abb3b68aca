//! Completion inside `extends "…"`: files and folders beside the ruleset, and the catalogue.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::complete::item;
use super::workspace::{OpenFile, resolve};
use crate::Ruleset;
use crate::authoring::completion::{QUOTES, typed_parent};
use crate::diagnostic::Span;

/// The protocol's numbers for kinds of item.
const MODULE: u8 = 9;
const FILE: u8 = 17;
const FOLDER: u8 = 19;

/// `None` if the cursor is not in the text of an `extends`.
pub fn complete(file: &OpenFile, cursor: usize) -> Option<Value> {
    let typed = typed_parent(file.source(), cursor)?;
    let (folder, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1));
    let mut offered = Vec::new();
    // What follows a colon is a choice, and no name.
    if !name.contains(':') {
        let folder_kind = file.editor().completion_kinds.or(FOLDER, FILE);
        let shown = entries(file, folder).into_iter().filter(|entry| !entry.starts_with('.') || name.starts_with('.'));
        offered.extend(shown.map(|entry| (if entry.ends_with('/') { folder_kind } else { FILE }, entry)));
        let games = Ruleset::catalogue().into_iter().filter(|_| folder.is_empty());
        offered.extend(games.map(|game| (MODULE, game.to_owned())));
    }
    let replaced = file.range(Span::new(0, cursor - name.len(), cursor));
    Some(offered.iter().enumerate().map(|(rank, (kind, label))| item(label, *kind, rank, replaced)).collect())
}

/// The other rulesets in a folder, saved or not, and its subfolders, which end in `/`.
fn entries(file: &OpenFile, folder: &str) -> BTreeSet<String> {
    let Some(own) = &file.source().path else { return BTreeSet::new() };
    let folder = resolve(&own.parent().unwrap_or(Path::new("")).join(folder.replace('\\', "/")));
    let saved = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let paths = saved.filter(|path| path.is_dir() || path.is_file()).chain(file.workspace.paths());
    let entry = |path: &Path| {
        let mut parts = path.strip_prefix(&folder).ok()?.iter();
        // A text has no way to hold a quote or a line break.
        let name = parts.next()?.to_str().filter(|name| !name.contains(QUOTES) && !name.contains(char::is_control))?;
        if parts.next().is_some() || path.is_dir() {
            return Some(format!("{name}/"));
        }
        name.to_ascii_lowercase().ends_with(".sow").then(|| name.to_owned())
    };
    paths.filter(|path| path != own).filter_map(|path| entry(&path)).collect()
}
