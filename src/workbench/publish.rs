//! Writes one HTML file that plays some games, and needs no other file and no network.
//!
//! It holds the rulesets, Sower as WebAssembly, and those of the page's scripts that `page/published.js` imports.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, PreEscaped, html};
use serde::Deserialize;
use serde_json::json;

use super::storage::fingerprint;
use super::subject::{Subject, TextFile};
use super::{Reply, Workbench, page};
use crate::diagnostic::Source;
use crate::resolve::Selection;
use crate::text::{listed, printable};
use crate::{Error, Ruleset};

/// The games in one file.
pub const GAMES: usize = 500;
const FIRST_SCRIPT: &str = "published.js";
const STYLES: [&str; 3] = ["page.css", "board.css", "views.css"];
/// Lets the page use only what the file itself holds.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src blob:; \
    style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

#[derive(Deserialize)]
pub struct PublishRequest {
    subjects: Vec<Subject>,
}

pub fn answer(bench: &Workbench, PublishRequest { subjects }: &PublishRequest) -> Reply<String> {
    check_count(subjects.len())?;
    let rulesets = subjects.iter().map(|subject| subject.ruleset(bench)).collect::<Reply<Vec<_>>>()?;
    rulesets.iter().try_for_each(check_playable)?;
    Ok(html_file(&rulesets, &bench.storage.module()?))
}

pub fn check_count(games: usize) -> Result<(), String> {
    match games {
        1..=GAMES => Ok(()),
        _ => Err(format!("a published page holds from 1 to {GAMES} games, not {games}")),
    }
}

pub fn check_playable(ruleset: &Ruleset) -> Result<(), Error> {
    ruleset.rules().map(drop).map_err(|why| Error::Fragment(format!("cannot publish {}: {why}", ruleset.name())))
}

/// `module` is as [`super::Storage::module`] gives it.
pub fn html_file(rulesets: &[Ruleset], module: &str) -> String {
    let game = |ruleset: &Ruleset| json!({ "title": ruleset.title(), "subject": carried(ruleset) });
    let games = json!(rulesets.iter().map(game).collect::<Vec<_>>()).to_string();
    let title = match rulesets.len() {
        ..=3 => listed(rulesets.iter().map(|ruleset| ruleset.title().to_owned()), "and"),
        _ => "Games of sowing".into(),
    };
    let text_of = |path| page::file(path).unwrap_or_default();
    let file = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="content-security-policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                meta name="generator" content={ "Sower " (env!("CARGO_PKG_VERSION")) };
                title { (printable(&title)) }
                link rel="icon" href=(data_address("image/svg+xml", text_of("icon.svg")));
                @for path in STYLES { style { (PreEscaped(text_of(path))) } }
                script type="importmap" { (PreEscaped(json!({ "imports": scripts() }).to_string())) }
                script type="module" { (PreEscaped(format!("import \"sower/{FIRST_SCRIPT}\";"))) }
            }
            body {
                main id="main" class="published" tabindex="-1" aria-busy="true" {
                    noscript { "This page needs JavaScript." }
                }
                script id="contents" type="text/plain" data-games=(games) data-key=(fingerprint([games.as_str()]))
                    data-worker=(text_of("transport/worker.js")) { (module) }
            }
        }
    };
    file.into_string() + "\n"
}

/// A ruleset with the files that it extends. Their folders are left out, since readers need not know them.
fn carried(ruleset: &Ruleset) -> Subject {
    let name = |source: &Source| source.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let parents = ruleset.document.sources.0[1..].iter();
    Subject {
        game: name(ruleset.source()),
        text: Some(ruleset.source().text.clone()),
        parents: Some(parents.map(|parent| TextFile { name: name(parent), text: parent.text.clone() }).collect()),
        choices: ruleset.selections.iter().map(Selection::to_string).collect::<Vec<_>>().join(","),
        patch: ruleset.compiled.sources.0.last().map(|patch| patch.text.clone()).unwrap_or_default(),
    }
}

fn data_address(media_type: &str, text: &str) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(text))
}

/// An import map of the first script and all that it imports. A script in a `data:` address cannot import
/// by a relative path, so each path is rewritten as a name in the map.
fn scripts() -> BTreeMap<String, String> {
    const IMPORT: &str = " from \".";
    let (mut map, mut wanted) = (BTreeMap::new(), vec![FIRST_SCRIPT.to_owned()]);
    while let Some(path) = wanted.pop() {
        let name = format!("sower/{path}");
        if map.contains_key(&name) {
            continue;
        }
        let mut text = String::new();
        // Imports in comments are only of types.
        for line in page::file(&path).unwrap_or_default().lines() {
            let import = line.split_once(IMPORT).filter(|_| line.starts_with("import ") || line.starts_with('}'));
            if let Some((names, rest)) = import {
                let imported = resolved(&path, &format!(".{}", rest.trim_end_matches([';', '"'])));
                text += &format!("{names} from \"sower/{imported}\";\n");
                wanted.push(imported);
            } else {
                text += &format!("{line}\n");
            }
        }
        map.insert(name, data_address("text/javascript", &text));
    }
    map
}

/// The path that a script means by `./name.js` or `../folder/name.js`. The page's folders are one level deep.
fn resolved(script: &str, import: &str) -> String {
    match import.strip_prefix("../") {
        Some(from_top) => from_top.to_owned(),
        None => format!("{}{}", super::paths::folder_of(script), import.trim_start_matches("./")),
    }
}
