//! What the page's catalogue shows of each game.

use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::Workbench;
use super::subject::Subject;
use crate::engine::Board;
use crate::render::svg::layout::Layout;
use crate::resolve::Chooses;
use crate::study::mechanics;
use crate::text::counted;
use crate::{Ruleset, catalogue};

/// The holes across a card.
const ACROSS: usize = 18;

#[derive(Clone, Default, Serialize)]
pub struct Card {
    game: String,
    title: String,
    aliases: Vec<String>,
    region: Option<String>,
    /// It is one of the user's files, and not a game of the catalogue.
    own: bool,
    family: String,
    shape: String,
    players: usize,
    /// Why it has no picture.
    trouble: Option<&'static str>,
    mechanics: Vec<&'static str>,
    variants: usize,
    readings: usize,
    layout: Option<Layout>,
    seeds: Vec<i32>,
}

/// The folder's rulesets, then the catalogue's.
pub fn all(bench: &Workbench) -> Vec<Card> {
    static EMBEDDED: OnceLock<Vec<Card>> = OnceLock::new();
    let embedded = EMBEDDED.get_or_init(|| catalogue::entries().iter().map(|entry| card(bench, entry.0)).collect());
    bench.storage.list().iter().map(|path| card(bench, path)).chain(embedded.iter().cloned()).collect()
}

fn card(bench: &Workbench, game: &str) -> Card {
    let (own, trouble) = (catalogue::is_path(game), Some("has mistakes"));
    let mut card = Card { game: game.into(), title: game.into(), own, players: 2, trouble, ..Card::default() };
    let Ok(document) = Subject { game: game.into(), ..Subject::default() }.document(bench) else { return card };
    let about = document.about.clone();
    (card.title, card.aliases, card.region) = (about.title.unwrap_or(card.title), about.aliases, about.region);
    let Ok(ruleset) = Ruleset::compile(Arc::new(document), Vec::new(), "") else { return card };
    let count = |kind| ruleset.compiled.alternatives.iter().filter(|alternative| alternative.kind == kind).count();
    (card.variants, card.readings) = (count(Chooses::Variant), count(Chooses::Reading));
    let Ok(rules) = ruleset.rules() else {
        return Card {
            family: "fragment".into(),
            trouble: Some("a fragment: too little is recorded to play it"),
            ..card
        };
    };
    let board = &rules.board;
    Card {
        family: if board.circle { "circle".into() } else { counted(board.rows, "row") },
        shape: shape(board, false),
        players: board.seats,
        trouble: None,
        mechanics: mechanics::of(rules),
        layout: Some(Layout::new(rules, ACROSS)),
        seeds: rules.start[..board.places()].to_vec(),
        ..card
    }
}

/// `2 × 6`, `circle of 7`.
pub fn shape(board: &Board, with_seats: bool) -> String {
    let Board { rows, columns, extra, seats, circle } = *board;
    let mut shape = if circle { format!("circle of {columns}") } else { format!("{rows} × {columns}") };
    shape.extend((extra > 0).then(|| format!(" plus {extra}")));
    shape.extend(with_seats.then(|| format!(" for {seats}")));
    shape
}
