//! The files that the editor has open, which take the place of those on disk.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use gen_lsp_types::{Location, Position, Range, Uri};
use serde_json::{Value, json};

use super::capabilities::Capabilities;
use crate::catalogue::{self, FilesAndCatalogue};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::resolve::{Document, Library};
use crate::syntax::{Keyword, Node};

#[derive(Default)]
pub struct Workspace {
    pub editor: Capabilities,
    texts: BTreeMap<Uri, String>,
    /// Copies of the catalogue's rulesets, made when an editor needs a file to jump to.
    copies: OnceCell<Option<tempfile::TempDir>>,
}

/// An open file, read with its ancestors.
pub struct OpenFile<'a> {
    pub workspace: &'a Workspace,
    pub uri: Uri,
    pub document: Document,
}

impl Workspace {
    pub fn set(&mut self, uri: Uri, text: String) {
        self.texts.insert(uri, text);
    }

    /// Replaces a range of an open file, or all of it.
    pub fn change(&mut self, uri: Uri, range: Option<Range>, new: String) {
        let Some(text) = self.texts.get_mut(&uri) else { return };
        let Some(range) = range else { return *text = new };
        let source = Source::new("", text.as_str());
        let start = self.editor.encoding.offset(&source, range.start);
        text.replace_range(start..self.editor.encoding.offset(&source, range.end).max(start), &new);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.texts.remove(uri);
    }

    pub fn uris(&self) -> impl Iterator<Item = &Uri> {
        self.texts.keys()
    }

    /// Where the open files are, or will be once they are saved.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.uris().filter_map(path_of)
    }

    pub fn open_file(&self, uri: &Uri) -> Option<OpenFile<'_>> {
        Some(self.read(uri, self.texts.get(uri)?))
    }

    fn read(&self, uri: &Uri, text: &str) -> OpenFile<'_> {
        let path = path_of(uri);
        let mut source = Source::new(path.as_ref().map_or(uri.to_string(), |path| path.display().to_string()), text);
        source.path = path;
        OpenFile { workspace: self, uri: uri.clone(), document: Document::read(source, self) }
    }

    pub fn diagnostics(&self, uri: &Uri) -> Vec<Value> {
        let Some(file) = self.open_file(uri) else { return Vec::new() };
        file.check().iter().filter_map(|diagnostic| file.describe(diagnostic)).collect()
    }

    fn open_at(&self, path: &Path) -> Option<(&Uri, &String)> {
        self.texts.iter().find(|(uri, _)| path_of(uri).is_some_and(|open| open == path))
    }

    /// The parent of `from`, if the editor has it open. It need not be on disk.
    fn open_parent(&self, name: &str, from: &Source) -> Option<Source> {
        let (heir, is_path) = (from.path.as_deref(), catalogue::is_path(name));
        let folder = heir.and_then(Path::parent).or(is_path.then_some(Path::new("")))?;
        let path = resolve(&std::path::absolute(folder.join(catalogue::parent_file(name))).ok()?);
        // A file called `kalah.sow` may extend the catalogue's `kalah`.
        if heir == Some(&path) && !is_path {
            return None;
        }
        let mut parent = Source::new(path.display().to_string(), self.open_at(&path)?.1);
        parent.path = Some(path);
        Some(parent)
    }

    fn uri_of(&self, source: &Source) -> Option<Uri> {
        if let Some((uri, _)) = source.path.as_deref().and_then(|path| self.open_at(path)) {
            return Some(uri.clone());
        }
        let path = source.path.clone().or_else(|| {
            let folder = self.copies.get_or_init(|| tempfile::Builder::new().prefix("sower-catalogue-").tempdir().ok());
            let copy = folder.as_ref()?.path().join(&source.name);
            if !copy.exists() {
                std::fs::write(&copy, &source.text).ok()?;
                // The copy goes when the server stops, so an edit to it would be lost.
                let mut permissions = copy.metadata().ok()?.permissions();
                permissions.set_readonly(true);
                std::fs::set_permissions(&copy, permissions).ok()?;
            }
            Some(copy)
        })?;
        Uri::from_file_path(path).ok()
    }
}

impl Library for Workspace {
    fn find(&self, name: &str, from: &Source) -> Result<Source, String> {
        self.open_parent(name, from).map_or_else(|| FilesAndCatalogue.find(name, from), Ok)
    }
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    Some(resolve(&Some(uri).filter(|uri| uri.scheme() == "file")?.to_file_path().ok()?))
}

/// An absolute path without links or `..`. Unlike `canonicalize`, it works for a file that is not saved yet.
pub fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        path.components().fold(PathBuf::new(), |mut resolved, part| {
            match part {
                Component::ParentDir => drop(resolved.pop()),
                _ => resolved.push(part),
            }
            // Alone, a drive such as `C:` would mean its current folder.
            if matches!(part, Component::Normal(_)) { resolved.canonicalize().unwrap_or(resolved) } else { resolved }
        })
    })
}

impl<'a> OpenFile<'a> {
    pub fn source(&self) -> &Source {
        &self.document.sources.0[0]
    }

    pub fn editor(&self) -> &'a Capabilities {
        &self.workspace.editor
    }

    pub fn offset(&self, position: Position) -> usize {
        self.editor().encoding.offset(self.source(), position)
    }

    pub fn range(&self, span: Span) -> Range {
        self.editor().encoding.range(self.source(), span)
    }

    /// Its own statements, without those that it inherits.
    pub fn nodes(&self) -> &[Node] {
        &self.document.files[0].nodes
    }

    pub fn check(&self) -> Vec<Diagnostic> {
        self.document.check(&[]).unwrap_or_default()
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let source = self.document.sources.0.get(usize::from(span.file))?;
        let uri = if span.file == 0 { self.uri.clone() } else { self.workspace.uri_of(source)? };
        Some(Location { uri, range: self.editor().encoding.range(source, span) })
    }

    /// A diagnostic as the protocol has it. An ancestor's error is shown at the line that it
    /// clashes with, or else at `extends`.
    pub fn describe(&self, diagnostic: &Diagnostic) -> Option<Value> {
        let labels = &diagnostic.0.labels;
        let mut message = diagnostic.message().to_owned();
        let mut span = diagnostic.span();
        if span.file != 0 {
            let extends =
                self.nodes().iter().find(|node| node.keyword == Keyword::Extends).filter(|_| diagnostic.is_error());
            span = labels.iter().map(|label| label.0).find(|span| span.file == 0).or(extends.map(|node| node.span))?;
            message = diagnostic.to_string();
        }
        if let Some(help) = diagnostic.help() {
            message += &format!("\n{help}");
        }
        let mut related = Vec::new();
        for (other, words) in labels.iter().filter(|label| label.0 != span) {
            if self.editor().takes_related_information {
                let words = if words.is_empty() { diagnostic.message() } else { words };
                related.extend(self.locate(*other).map(|location| json!({ "location": location, "message": words })));
            } else if !words.is_empty() && usize::from(other.file) < self.document.sources.0.len() {
                message += &format!("\n{}: {words}", self.document.sources.locate(*other));
            }
        }
        let mut described = json!({
            "range": self.range(span),
            "severity": if diagnostic.is_error() { 1 } else { 2 },
            "code": diagnostic.code(),
            "source": "sower",
            "message": message,
        });
        if self.editor().takes_related_information {
            described["relatedInformation"] = related.into();
        }
        Some(described)
    }
}
