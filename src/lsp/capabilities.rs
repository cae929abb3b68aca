//! What the editor says that it can do, and what the server offers in return.
//!
//! Whatever the editor leaves unsaid has the protocol's default, which is the plainest form.

use serde_json::{Value, json};

use super::actions::{APPLY_COMMAND, QUICK_FIX};
use super::position::Encoding;
use super::structure::TOKEN_TYPES;

#[derive(Default)]
pub struct Capabilities {
    pub encoding: Encoding,
    pub watches_files: bool,
    pub applies_edits: bool,
    pub hover_markup: Markup,
    pub completion_markup: Markup,
    pub completion_kinds: Kinds,
    pub symbol_kinds: Kinds,
    pub nests_symbols: bool,
    pub takes_action_literals: bool,
    pub takes_preferred_actions: bool,
    pub takes_related_information: bool,
    /// `None` if the editor does not list them.
    token_types: Option<Vec<Value>>,
}

impl Capabilities {
    /// Reads the `capabilities` of an `initialize` request.
    pub fn read(stated: &Value) -> Self {
        let (document, workspace) = (&stated["textDocument"], &stated["workspace"]);
        let (completion, symbols) = (&document["completion"], &document["documentSymbol"]);
        let mut encodings = stated["general"]["positionEncodings"].as_array().into_iter().flatten();
        Self {
            encoding: encodings.find_map(|name| Encoding::named(name.as_str()?)).unwrap_or_default(),
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            applies_edits: workspace["applyEdit"] == true,
            hover_markup: Markup::preferred(&document["hover"]["contentFormat"]),
            completion_markup: Markup::preferred(&completion["completionItem"]["documentationFormat"]),
            completion_kinds: Kinds(completion["completionItemKind"]["valueSet"].as_array().cloned()),
            symbol_kinds: Kinds(symbols["symbolKind"]["valueSet"].as_array().cloned()),
            nests_symbols: symbols["hierarchicalDocumentSymbolSupport"] == true,
            takes_action_literals: document["codeAction"]["codeActionLiteralSupport"].is_object(),
            takes_preferred_actions: document["codeAction"]["isPreferredSupport"] == true,
            takes_related_information: document["publishDiagnostics"]["relatedInformation"] == true,
            token_types: document["semanticTokens"]["tokenTypes"].as_array().cloned(),
        }
    }

    /// The types of semantic token that both sides know. A token gives its type as an index into this.
    pub fn token_legend(&self) -> Vec<&'static str> {
        let is_known = |name: &&str| self.token_types.as_ref().is_none_or(|known| known.iter().any(|it| it == name));
        TOKEN_TYPES.iter().map(|(_, name)| *name).filter(is_known).collect()
    }

    /// The result of `initialize`.
    pub fn offer(&self) -> Value {
        const INCREMENTAL: u8 = 2;
        let mut offered = json!({
            "positionEncoding": self.encoding.name(),
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
            "completionProvider": { "triggerCharacters": ["@", "\"", "/"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": self.applies_edits,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": self.token_legend(), "tokenModifiers": [] },
                "full": true,
            },
        });
        if self.takes_action_literals {
            offered["codeActionProvider"] = json!({ "codeActionKinds": [QUICK_FIX] });
        } else if self.applies_edits {
            offered["executeCommandProvider"] = json!({ "commands": [APPLY_COMMAND] });
        }
        json!({ "serverInfo": { "name": "sower", "version": env!("CARGO_PKG_VERSION") }, "capabilities": offered })
    }
}

/// The kinds of symbol, or of completion item, that the editor lists.
#[derive(Default)]
pub struct Kinds(Option<Vec<Value>>);

impl Kinds {
    /// A kind, or an older one in its place if the editor does not know it.
    pub fn or(&self, kind: u8, older: u8) -> u8 {
        // Both lists ended at 18 in the first version of the protocol.
        let is_known = self.0.as_ref().map_or(kind <= 18, |known| known.contains(&kind.into()));
        if is_known { kind } else { older }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Markup {
    #[default]
    Plain,
    Markdown,
}

impl Markup {
    /// The editor lists formats in order of preference.
    fn preferred(formats: &Value) -> Self {
        let first = formats.as_array().into_iter().flatten().find(|it| *it == "markdown" || *it == "plaintext");
        if first.is_some_and(|it| it == "markdown") { Self::Markdown } else { Self::Plain }
    }

    /// The protocol's `MarkupContent` for some of the server's own Markdown.
    pub fn content(self, markdown: &str) -> Value {
        if self == Self::Markdown {
            return json!({ "kind": "markdown", "value": markdown });
        }
        // An indented line is the author's text, so its backquotes are not markup.
        let plain = |line: &str| line.strip_prefix("    ").map_or_else(|| line.replace('`', ""), str::to_owned);
        let lines: Vec<String> = markdown.lines().filter(|line| *line != "```sow").map(plain).collect();
        json!({ "kind": "plaintext", "value": lines.join("\n") })
    }
}
