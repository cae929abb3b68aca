//! Finds the text that mends an error, and applies the fixes that are sure.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic, Fix, Source, Span};
use crate::resolve::{Document, Library};
use crate::syntax::{self, INDENT, Keyword, Kind, Node, Statement, grammar};
use crate::text;

/// The errors of one file that a fix is looked for. Each search compiles the file again.
const SEARCHES: usize = 20;
/// One fix may uncover another mistake. This many rounds of them are made.
const ROUNDS: usize = 10;

/// A text with these runs replaced. Of two that overlap, the later is left out.
pub fn edited<'a>(text: &str, edits: impl IntoIterator<Item = (Span, &'a str)>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|(span, _)| *span);
    let (mut written, mut done) = (String::new(), 0);
    for (span, new) in edits {
        if span.range().start >= done {
            written.extend([&text[done..span.range().start], new]);
            done = span.range().end;
        }
    }
    written + &text[done..]
}

/// The parents that were found the first time, so that a trial reads no file.
impl Library for Document {
    fn find(&self, _: &str, from: &Source) -> Result<Source, String> {
        let mut sources = self.sources.0.iter();
        sources.find(|source| source.name == from.name && source.path == from.path);
        sources.next().map(|parent| Source::clone(parent)).ok_or_else(String::new)
    }
}

impl Document {
    /// The same file, were this its text.
    pub fn retyped(&self, text: String, library: &dyn Library) -> Self {
        let mut source = Source::new(&self.sources.0[0].name, text);
        source.path.clone_from(&self.sources.0[0].path);
        Document::read(source, library)
    }

    /// The file's own errors, were a span retyped, with the document that they are in.
    pub(super) fn errors_with(&self, span: Span, text: &str) -> (Self, Vec<Span>) {
        let document = self.retyped(edited(&self.sources.0[0].text, [(span, text)]), self);
        let errors = document.mistakes(&[]).unwrap_or_default().into_iter().filter(Diagnostic::is_error);
        let spans = errors.map(|error| error.span()).filter(|span| span.file == 0).collect();
        (document, spans)
    }

    /// Gives a fix to each error that a rewording of its statement, or its suggested spelling, would clear.
    pub(super) fn find_fixes(&self, errors: &mut [Diagnostic]) {
        let (source, mut names) = (&self.sources.0[0], HashMap::new());
        let configurations = self.configurations();
        for resolved in configurations.iter().take(16).filter_map(|it| self.resolve(it, &[], &mut Vec::new()).ok()) {
            names.extend(resolved.names);
        }
        let statements = syntax::split(source, 0, &mut Vec::new()).0;
        for error in errors.iter_mut().take(SEARCHES * 16 / configurations.len().max(16)) {
            let Some(statement) = statement_at(&statements, error.span()) else { continue };
            let clears = |span: Span, text: &str| {
                let end = statement.span.end + text.len() as u32 - (span.end - span.start);
                !self.errors_with(span, text).1.iter().any(|it| (statement.span.start..end).contains(&it.start))
            };
            let reworded = self.reworded(statement, error, &names);
            let sow = syntax::find(&self.files[0].nodes, Keyword::Sow).filter(|sow| sow.span != statement.span);
            let is_second_sow = |text: &String| sow.is_some() && text.starts_with("sow { ");
            if let Some(fix) = reworded.as_ref().and_then(|text| self.moved_into_sow(statement, text)) {
                error.0.fix = Some(fix);
            } else if let Some(text) = reworded.filter(|text| !is_second_sow(text) && clears(statement.span, text)) {
                let general = error.0.help.take().filter(|_| is_about_sign(error));
                error.0.help =
                    Some(general.map_or(format!("write `{text}`"), |help| format!("{help}; here, write `{text}`")));
                (error.0.replacement, error.0.rivals) = (None, Vec::new());
                error.0.fix = Some(Fix { span: statement.span, text, is_sure: true });
            } else if let Some(hint) = syntax::hint(&statement.tokens).filter(|_| is_about_wording(error)) {
                (error.0.help, error.0.replacement, error.0.rivals) = (Some(hint), None, Vec::new());
            } else if let Some(text) = error.0.replacement.clone() {
                let span = error.replaced(source, &text);
                // A word that comes twice is likelier to be a name that was never declared than a slip.
                let is_alone = source
                    .text
                    .match_indices(&source.text[span.range()])
                    .filter(|(at, word)| is_whole(&source.text, *at, word))
                    .count()
                    == 1;
                let is_sure = error.0.code == Code::UnknownWord
                    && error.0.rivals.is_empty()
                    && is_alone
                    && is_slip(&source.text[span.range()], &text);
                error.0.fix = clears(span, &text).then_some(Fix { span, text, is_sure });
            }
        }
    }

    fn reworded(&self, statement: &Statement, error: &Diagnostic, names: &HashMap<String, Kind>) -> Option<String> {
        let typed = &self.sources.0[0].text[statement.span.range()];
        let block = block_at(&self.files[0].nodes, statement.span).unwrap_or("file");
        let is_sign = is_about_sign(error);
        let text = if is_sign { syntax::signs_in_words(typed) } else { typed.to_owned() };
        let text = syntax::near_miss(&text, block, !is_sign, &mut |name| names.get(name).copied())?;
        // No two statements begin at one offset, so their names differ.
        let source = &self.sources.0[0];
        let (line, column) =
            (source.line_of(statement.span.start as usize), source.column_of(statement.span.start as usize));
        let name = if column == 1 { format!("line-{line}") } else { format!("line-{line}-{column}") };
        Some(text.strip_suffix(" unnamed").map_or(text.clone(), |keyword| format!("{keyword} {name}")))
    }

    /// Moves a line that belongs in `sow { … }` into the block that the file has.
    fn moved_into_sow(&self, statement: &Statement, reworded: &str) -> Option<Fix> {
        let line = reworded.strip_prefix("sow { ")?.strip_suffix(" }")?;
        let sow = syntax::find(&self.files[0].nodes, Keyword::Sow)
            .filter(|sow| !holds(sow.extent, statement.span) && statement.tag.is_none())?;
        let source = &self.sources.0[0];
        // A block that has lost its `}` has no end to add a line at.
        let before = source.text[..sow.extent.end as usize].strip_suffix('}')?.trim_end_matches([' ', '\t']);
        let added = match before.ends_with(['\n', '\r']) {
            true => format!("{INDENT}{line}{}", source.line_ending()),
            false => format!("{} {line}", if before.ends_with(['{', ';']) { "" } else { ";" }),
        };
        let (at, span) = (
            Span::new(0, before.len(), before.len()),
            sow.extent.min(statement.span).to(sow.extent.max(statement.span)),
        );
        let shift = |it: Span| Span { start: it.start - span.start, end: it.end - span.start, ..it };
        let text = edited(&source.text[span.range()], [(shift(at), added.as_str()), (shift(statement.span), "")]);
        let (mended, errors) = self.errors_with(span, &text);
        let block = syntax::find(&mended.files[0].nodes, Keyword::Sow)?.extent;
        errors.iter().all(|error| !holds(block, *error)).then_some(Fix { span, text, is_sure: true })
    }

    /// The file's text with every sure fix made, and how many those were.
    pub fn fixed(&self, library: &dyn Library) -> (String, usize) {
        let (mut text, mut count) = (self.sources.0[0].text.clone(), 0);
        for _ in 0..ROUNDS {
            let diagnostics = self.retyped(text.clone(), library).check(&[]).unwrap_or_default();
            let fixes = diagnostics.iter().filter_map(|diagnostic| diagnostic.0.fix.as_ref());
            let mut sure: Vec<&Fix> = fixes.filter(|fix| fix.is_sure && fix.span.file == 0).collect();
            sure.dedup_by(|next, first| next.span.start < first.span.end);
            if sure.is_empty() {
                break;
            }
            count += sure.len();
            text = edited(&text, sure.into_iter().map(|fix| (fix.span, fix.text.as_str())));
        }
        (text, count)
    }

    /// The file's text in its one layout and the usual spelling. `None` if it cannot be split into statements.
    pub fn formatted(&self) -> Option<String> {
        let mut usual: Vec<(Span, String)> = Vec::new();
        for resolved in self.configurations().iter().filter_map(|it| self.resolve(it, &[], &mut Vec::new()).ok()) {
            for node in &resolved.nodes {
                node.walk(&mut |node| {
                    usual.extend(
                        node.reworded.filter(|span| span.file == 0).map(|span| (span, node.words().to_string())),
                    );
                });
            }
        }
        let source = &self.sources.0[0];
        match usual.is_empty() {
            true => syntax::format(source),
            false => syntax::format(&Source::new(
                "",
                edited(&source.text, usual.iter().map(|(span, it)| (*span, it.as_str()))),
            )),
        }
    }
}

fn is_about_sign(error: &Diagnostic) -> bool {
    matches!(error.0.code, Code::StrayCharacter | Code::Unclosed)
}

/// A short word, or a word of the language, may well have been meant as it stands.
fn is_slip(typed: &str, meant: &str) -> bool {
    let typed = text::canonical(typed);
    typed.len() > 4 && !grammar::is_keyword(&typed) && strsim::osa_distance(&typed, meant) == 1
}

fn is_whole(text: &str, at: usize, word: &str) -> bool {
    !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The statement whose own words hold a span.
fn statement_at(statements: &[Statement], span: Span) -> Option<&Statement> {
    let statement = statements.iter().find(|statement| holds(statement.extent, span))?;
    if holds(statement.span, span) { Some(statement) } else { statement_at(statement.block.as_deref()?, span) }
}

/// The innermost block round a statement.
fn block_at(nodes: &[Node], statement: Span) -> Option<&'static str> {
    let node = nodes.iter().find(|node| holds(node.extent, statement) && node.span != statement)?;
    block_at(&node.children, statement).or(node.block())
}

fn is_about_wording(error: &Diagnostic) -> bool {
    [Code::UnknownWord, Code::UnknownName, Code::Unfinished, Code::Misplaced, Code::WrongKind].contains(&error.0.code)
}
