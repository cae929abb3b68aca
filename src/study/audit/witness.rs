//! Play that shows a finding, and that anyone can repeat.

use std::sync::Arc;

use serde::Serialize;

use crate::engine::{Move, Silent};
use crate::notation::{moves, position};
use crate::resolve::Selection;
use crate::{Error, Game, Outcome, Ruleset};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Witness {
    pub moves: Vec<String>,
    /// Where the moves begin, if not at the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    #[serde(flatten)]
    pub rules: RuleChange,
    /// No shorter play shows the same.
    pub shortest: bool,
    /// For a loop: the last position also stood after this many moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returns_to: Option<usize>,
    /// The boards to draw.
    pub scenes: Vec<Scene>,
}

/// How some rules differ from the audited ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RuleChange {
    /// Replaces all that follows the game's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<String>,
    /// Statements laid over the rules, as by a file that `extends` them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
}

/// The position after some of a witness's moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scene {
    pub caption: String,
    /// How many of the moves have been played.
    pub after: usize,
    #[serde(flatten)]
    pub rules: RuleChange,
    pub position: String,
    pub legal: Vec<String>,
    pub result: Option<Outcome>,
}

impl RuleChange {
    fn between(audited: &Ruleset, other: &Ruleset) -> Self {
        let choices: Vec<String> = other.selections.iter().map(Selection::to_string).collect();
        let patch = other.compiled.sources.0.last().map(|patch| patch.text.clone());
        Self {
            choices: (other.selections != audited.selections).then(|| choices.join(",")),
            patch: patch.filter(|patch| !patch.is_empty()),
        }
    }

    /// The rules that it stands for.
    pub fn applied_to(&self, audited: &Ruleset) -> Result<Ruleset, Error> {
        if *self == Self::default() {
            return Ok(audited.clone());
        }
        let selections = self.choices.as_deref().map_or_else(|| audited.selections.clone(), Selection::parse_all);
        Ruleset::compile(Arc::clone(&audited.document), selections, self.patch.as_deref().unwrap_or(""))
    }
}

impl Scene {
    pub(super) fn of(audited: &Ruleset, game: &Game, caption: impl Into<String>) -> Self {
        Self {
            caption: caption.into(),
            after: game.played.len(),
            rules: RuleChange::between(audited, &game.ruleset),
            position: game.position(),
            legal: moves::names(game.rules(), &game.legal),
            result: game.outcome(),
        }
    }

    /// The game at this scene, to draw it.
    pub fn game(&self, audited: &Ruleset) -> Result<Game, Error> {
        Game::from_position(&self.rules.applied_to(audited)?, &self.position)
    }
}

impl Witness {
    /// The moves that `game` has seen, with the boards before and after the last.
    pub(super) fn of(audited: &Ruleset, game: &Game) -> Self {
        let first = game.first_state();
        let from_start = game.is_usual_start(first);
        let scenes = match game.played.last() {
            None => vec![Scene::of(audited, game, "At the start")],
            Some(last) => {
                let mut before = game.clone();
                before.undo();
                vec![
                    Scene::of(audited, &before, format!("Before {}", last.name)),
                    Scene::of(audited, game, format!("After {}", last.name)),
                ]
            }
        };
        Self {
            moves: game.played.iter().map(|played| played.name.clone()).collect(),
            position: (!from_start).then(|| position::write(game.rules(), first)),
            rules: RuleChange::between(audited, &game.ruleset),
            shortest: false,
            returns_to: None,
            scenes,
        }
    }

    /// Play that has come back to the position that stood after `from` moves.
    pub(super) fn of_loop(audited: &Ruleset, game: &Game, from: usize) -> Self {
        let caption = format!("After move {from}, and again after move {}", game.played.len());
        Self { returns_to: Some(from), scenes: vec![Scene::of(audited, game, caption)], ..Self::of(audited, game) }
    }
}

/// The game that a line of its moves leads to.
pub fn follow(start: &Game, line: &[Move]) -> Game {
    let mut game = start.clone();
    for chosen in line {
        let Some(index) = game.legal.iter().position(|legal| legal == chosen) else { break };
        game.play_nth(index, &mut Silent);
    }
    game
}
