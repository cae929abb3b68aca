//! Changes that the server offers: quick fixes, and formatting.

use gen_lsp_types::{Range, TextEdit};
use serde_json::{Value, json};

use super::questions;
use super::workspace::OpenFile;
use crate::authoring::edits;
use crate::diagnostic::{Diagnostic, Fix, Span};

/// The one kind of code action that the server has.
pub const QUICK_FIX: &str = "quickfix";
/// Carries a quick fix for an editor that takes only commands. Its argument is the edit.
pub const APPLY_COMMAND: &str = "sower.applyEdit";

/// `None` for a file with an error, which is left as it is.
pub fn format(file: &OpenFile) -> Option<Value> {
    let source = file.source();
    let new_text = file.document.formatted().filter(|_| !file.check().iter().any(Diagnostic::bars_formatting))?;
    let whole = file.range(Span::new(0, 0, source.text.len()));
    Some(json!(Vec::from_iter((new_text != source.text).then_some(TextEdit { range: whole, new_text }))))
}

/// `only` holds the kinds of action that the editor asks for, if it does not want them all.
pub fn quick_fixes(file: &OpenFile, selected: Range, only: Option<Vec<String>>) -> Value {
    // Kinds form a tree, and the empty kind is its root.
    let is_wanted = only.is_none_or(|kinds| kinds.iter().any(|kind| kind.is_empty() || kind == QUICK_FIX));
    let command = |fix: Value| json!({ "title": fix["title"], "command": APPLY_COMMAND, "arguments": [fix["edit"]] });
    match file.editor() {
        editor if is_wanted && editor.takes_action_literals => fixes(file, selected).into(),
        editor if is_wanted && editor.applies_edits => fixes(file, selected).into_iter().map(command).collect(),
        _ => json!([]),
    }
}

fn fixes(file: &OpenFile, selected: Range) -> Vec<Value> {
    let source = file.source();
    let lines = selected.start.line as usize + 1..=selected.end.line as usize + 1;
    let mut fixes = Vec::new();
    for diagnostic in file.check().iter().filter(|it| it.span().file == 0 && lines.contains(&it.line())) {
        for Fix { span, text, is_sure } in edits::fixes(source, diagnostic) {
            let mut fix = quick_fix(file, format!("Change to `{text}`"), span, text);
            fix["diagnostics"] = json!([file.describe(diagnostic)]);
            if file.editor().takes_preferred_actions {
                fix["isPreferred"] = is_sure.into();
            }
            fixes.push(fix);
        }
    }
    let answers = questions::edits(file, file.offset(selected.start));
    fixes.extend(answers.into_iter().map(|edit| quick_fix(file, edit.title, edit.span, edit.text)));
    fixes
}

fn quick_fix(file: &OpenFile, title: String, span: Span, new_text: String) -> Value {
    let edit = TextEdit { range: file.range(span), new_text };
    json!({ "title": title, "kind": QUICK_FIX, "edit": { "changes": { file.uri.as_str(): [edit] } } })
}
