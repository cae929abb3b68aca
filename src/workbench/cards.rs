//! What the page's catalogue shows of each game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use super::{Reply, Workbench};
use crate::Ruleset;
use crate::engine::Board;
use crate::render::svg::layout::Layout;
use crate::resolve::Chooses;
use crate::study::listing::ListedGame;

/// The holes across a card.
const ACROSS: usize = 18;
/// The pictures in one request.
const PICTURES: usize = 64;

/// A game is of the first family whose mechanics it has all of.
const FAMILIES: [(&str, &[&str]); 7] = [
    ("Solitaires", &["solitaire"]),
    ("Own circuits, with captures sown again", &["own-loop", "resow"]),
    ("Own circuits", &["own-loop"]),
    ("Sowing into stores", &["stores-sown"]),
    ("Laps from the next hole", &["relay-next"]),
    ("Laps from the last hole", &["relay"]),
    ("A single lap", &["single-lap"]),
];

#[derive(Serialize)]
pub struct Card {
    game: String,
    /// It is one of the user's files, and not a game of the catalogue.
    own: bool,
    has_mistakes: bool,
    shape: Option<String>,
    family: &'static str,
    /// The first year that its date names.
    year: Option<u32>,
    #[serde(flatten)]
    listed: ListedGame,
}

impl Card {
    fn new(listed: ListedGame, own: bool) -> Self {
        let family = FAMILIES.iter().find(|(_, mechanics)| mechanics.iter().all(|mechanic| listed.uses(mechanic)));
        Self {
            game: listed.name.clone(),
            own,
            has_mistakes: false,
            shape: listed.rows.map(|_| listed.board().replace(" x ", " × ").replace("circle", "circle of")),
            family: family
                .map_or(if listed.playable { "Other ways of sowing" } else { "Fragments" }, |family| family.0),
            year: listed.years().map(|years| *years.start()),
            listed,
        }
    }

    fn of_file(bench: &Workbench, path: &str) -> Self {
        let document = Subject { game: path.into(), ..Subject::default() }.document(bench).ok().map(Arc::new);
        let title = document.as_ref().and_then(|document| document.about.title.clone()).unwrap_or(path.into());
        match document.and_then(|document| Ruleset::compile(document, Vec::new(), "").ok()) {
            Some(ruleset) => Self::new(ListedGame { title, ..ListedGame::new(path, &ruleset) }, true),
            None => {
                let listed = ListedGame { name: path.into(), title, players: 2, ..ListedGame::default() };
                Self { has_mistakes: true, family: "", ..Self::new(listed, true) }
            }
        }
    }
}

/// The folder's rulesets, then the catalogue's. The latter come from its index, so none of them is compiled.
pub fn all(bench: &Workbench) -> Vec<Card> {
    let embedded = ListedGame::catalogue().into_iter().map(|listed| Card::new(listed, false));
    bench.storage.list().iter().map(|path| Card::of_file(bench, path)).chain(embedded).collect()
}

#[derive(Deserialize)]
pub struct PicturesRequest {
    games: Vec<String>,
}

/// The part of a card that needs the compiled rules. The page asks for it once the card is in sight.
#[derive(Serialize)]
pub struct Picture {
    layout: Layout,
    seeds: Vec<i32>,
    variants: usize,
    readings: usize,
}

/// One for each game, or `None` where it cannot be played.
pub fn pictures(bench: &Workbench, PicturesRequest { games }: &PicturesRequest) -> Reply<Vec<Option<Picture>>> {
    if games.len() > PICTURES {
        return Err(format!("a request is for up to {PICTURES} pictures").into());
    }
    let picture = |game: &String| {
        let ruleset = Subject { game: game.clone(), ..Subject::default() }.ruleset(bench).ok()?;
        let count = |kind| ruleset.compiled.alternatives.iter().filter(|alternative| alternative.kind == kind).count();
        let rules = ruleset.rules().ok()?;
        let (layout, seeds) = (Layout::new(rules, ACROSS), rules.start[..rules.board.places()].to_vec());
        Some(Picture { layout, seeds, variants: count(Chooses::Variant), readings: count(Chooses::Reading) })
    };
    Ok(games.iter().map(picture).collect())
}

/// `2 × 6 for 2`, `circle of 7 for 3`.
pub fn shape(board: &Board) -> String {
    let Board { rows, columns, extra, seats, circle } = *board;
    let mut shape = if circle { format!("circle of {columns}") } else { format!("{rows} × {columns}") };
    shape.extend((extra > 0).then(|| format!(" plus {extra}")));
    format!("{shape} for {seats}")
}
