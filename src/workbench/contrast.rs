//! Plays one game under two rulesets, and finds the first move after which they differ.

use serde::Serialize;

use super::subject::TwoRulesets;
use super::{Reply, Workbench};
use crate::Game;
use crate::notation::place_name;
use crate::render::narration::place_in_words;
use crate::render::svg::scene;
use crate::study::diff::Aspect;
use crate::study::diff::view::{View, ranges};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Contrast {
    /// They first differ once `ply` moves have been played. Each fact is what differs, and how it stands under each.
    Differs {
        ply: usize,
        facts: Vec<[String; 3]>,
    },
    /// They agree for `ply` moves, and then both refuse the next.
    Refused {
        ply: usize,
        why: String,
    },
    Alike,
}

pub fn first_difference(bench: &Workbench, TwoRulesets { line, other }: &TwoRulesets) -> Reply<Contrast> {
    let (mut first, mut second) = (line.start(bench)?, other.start(bench, &line.position)?);
    let mut names = line.moves_within_limits(bench);
    loop {
        let view = |game: &Game| View::of(game.rules(), &game.state, &game.legal, false);
        let aspects = view(&first).against(&view(&second));
        if !aspects.is_empty() {
            let facts = aspects.into_iter().flat_map(|aspect| facts(aspect, &first, &second)).collect();
            return Ok(Contrast::Differs { ply: first.played.len(), facts });
        }
        // Both games have the same legal moves here, so if the first refuses a move, the second would too.
        let Some(name) = names.next().transpose()? else { return Ok(Contrast::Alike) };
        if let Err(why) = first.play(name) {
            return Ok(Contrast::Refused { ply: first.played.len(), why: why.to_string() });
        }
        second.play(name)?;
    }
}

fn facts(aspect: Aspect, first: &Game, second: &Game) -> Vec<[String; 3]> {
    let fact = |what: &str, of: &dyn Fn(&Game) -> String| [what.to_owned(), of(first), of(second)];
    let board = &first.rules().board;
    let badges = |game: &Game| {
        let worded = scene::badges(game.rules(), &game.state).into_iter().map(|badge| {
            let words = badge.marks.into_iter().chain(badge.owner).chain(badge.closed.then(|| "closed".into()));
            format!(
                "{} {}",
                place_name(board, crate::engine::Place::new(badge.place)),
                words.collect::<Vec<_>>().join(" ")
            )
        });
        Some(worded.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty()).unwrap_or("none".into())
    };
    let mut facts = match aspect {
        Aspect::Board => vec![fact("The board", &|game| super::cards::shape(&game.rules().board))],
        Aspect::Seeds => {
            let seeds = board
                .all_places()
                .map(|place| fact(&place_in_words(board, place), &|game| game.state.seeds(place).to_string()));
            seeds.chain([fact("The hand", &|game| game.hand().to_string())]).collect()
        }
        Aspect::Marks => vec![fact("Marks", &badges)],
        Aspect::Owners => vec![fact("Owners", &badges)],
        Aspect::Round => vec![fact("The round", &|game| game.round().to_string())],
        Aspect::Moves => {
            vec![fact("Legal moves", &|game| ranges(&crate::notation::moves::names(game.rules(), &game.legal)))]
        }
        Aspect::Player | Aspect::Result => vec![fact("What follows", &|game| scene::status(game.rules(), &game.state))],
    };
    facts.retain(|[_, one, other]| one != other);
    facts
}
