//! What `sower list` says of each game.

mod continents;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::mechanics;
use crate::Ruleset;
use crate::resolve::Question;

/// The catalogue's entries, one a line, so that listing it compiles nothing. A test keeps it up to date.
const INDEX: &str = include_str!("../../../rulesets/index.jsonl");

#[derive(Default, Serialize, Deserialize)]
pub struct ListedGame {
    pub name: String,
    pub title: String,
    pub rows: Option<usize>,
    pub columns: Option<usize>,
    pub playable: bool,
    pub players: usize,
    pub region: Option<String>,
    pub aliases: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub countries: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub continents: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    pub sources: Vec<String>,
    pub mechanics: Vec<String>,
    /// The variants, readings, choices and params that can follow its name.
    pub choices: Vec<String>,
}

impl ListedGame {
    pub fn new(name: &str, ruleset: &Ruleset) -> Self {
        let (compiled, about) = (&ruleset.compiled, &ruleset.document.about);
        let board = Some(&compiled.rules.board).filter(|_| !compiled.missing.contains(&Question::BoardShape));
        let mechanics = ruleset.rules().map(mechanics::of).unwrap_or_default();
        Self {
            name: name.into(),
            title: ruleset.title().to_owned(),
            rows: board.map(|board| board.rows),
            columns: board.map(|board| board.columns),
            playable: ruleset.is_playable(),
            players: ruleset.players(),
            region: about.region.clone(),
            aliases: about.aliases.clone(),
            countries: about.countries.clone(),
            continents: continents::of(&about.countries, about.region.as_deref()),
            date: about.date.clone(),
            sources: about.sources.iter().map(|source| source.text.clone()).collect(),
            mechanics: mechanics.into_iter().map(str::to_owned).collect(),
            choices: compiled.alternatives.iter().map(|alternative| alternative.name.clone()).collect(),
        }
    }

    /// The whole catalogue, in order of name.
    pub fn catalogue() -> Vec<Self> {
        INDEX.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn uses(&self, mechanic: &str) -> bool {
        self.mechanics.iter().any(|used| used == mechanic)
    }

    /// `2 x 6`, `circle 7`, or `?` for a fragment with no board.
    pub fn board(&self) -> String {
        match self.rows.zip(self.columns) {
            Some((_, holes)) if self.uses("circle") => format!("circle {holes}"),
            Some((rows, columns)) => format!("{rows} x {columns}"),
            None => "?".into(),
        }
    }

    /// From the earliest year that its date names to the latest. A year has three or four digits.
    pub fn years(&self) -> Option<RangeInclusive<u32>> {
        let numbers = self.date.as_deref()?.split(|character: char| !character.is_ascii_digit());
        let years = numbers.filter(|digits| matches!(digits.len(), 3 | 4)).filter_map(|digits| digits.parse().ok());
        Some(years.clone().min()?..=years.max()?)
    }
}
