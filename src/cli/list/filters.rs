//! The flags that narrow a list of games.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::study::listing::ListedGame;
use crate::study::mechanics::MECHANICS;
use crate::text::{closest, fold, folded_words, has_words};

#[derive(clap::Args)]
pub struct Filters {
    /// Only games with this in one of their names, or with a name that is spelt nearly so
    #[arg(long, value_name = "TEXT", value_parser = words)]
    name: Option<String>,
    /// Only games of this people, place, country or continent. Part of a word serves if no game has it whole
    #[arg(long, visible_alias = "country")]
    region: Option<String>,
    /// Only games with this in a citation, such as an author's name
    #[arg(long, value_name = "TEXT", value_parser = words)]
    source: Option<String>,
    /// Only games recorded in these years: `1913`, `1850..1899`, `..1800` or `1950..`
    #[arg(long, value_name = "YEARS", value_parser = years)]
    date: Option<RangeInclusive<u32>>,
    /// Only games with this many rows. A circle has one
    #[arg(long)]
    rows: Option<usize>,
    /// Only games with this many holes in a row
    #[arg(long)]
    columns: Option<usize>,
    /// Only games for this many players
    #[arg(long)]
    players: Option<usize>,
    /// Only games that use all of these mechanics
    #[arg(long, value_delimiter = ',', value_parser = mechanic_names(), ignore_case = true)]
    mechanic: Vec<String>,
}

fn mechanic_names() -> PossibleValuesParser {
    PossibleValuesParser::new(MECHANICS.iter().map(|mechanic| PossibleValue::new(mechanic.name).help(mechanic.meaning)))
}

fn words(text: &str) -> Result<String, &'static str> {
    if fold(text).is_empty() { Err("give at least one letter or digit") } else { Ok(text.into()) }
}

fn years(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let year = |text: &str, open: u32| if text.trim().is_empty() { Ok(open) } else { text.trim().parse() };
    match (year(first, 0), year(last, u32::MAX)) {
        (Ok(first), Ok(last)) if first <= last && !fold(text).is_empty() => Ok(first..=last),
        _ => Err("give a year, or a first and a last year as in `1850..1899`"),
    }
}

fn is_in<'t>(wanted: &str, texts: impl IntoIterator<Item = &'t String>) -> bool {
    let wanted = fold(wanted);
    texts.into_iter().any(|text| fold(text).contains(&wanted))
}

fn is_called(game: &ListedGame, wanted: &str) -> bool {
    let names = || [&game.name, &game.title].into_iter().chain(&game.aliases);
    let forms: Vec<String> = names().flat_map(|name| folded_words(name).into_iter().chain([fold(name)])).collect();
    is_in(wanted, names()) || closest(&fold(wanted), forms.iter().map(String::as_str)).is_some()
}

fn places(game: &ListedGame) -> impl Iterator<Item = &String> {
    game.region.iter().chain(&game.countries).chain(&game.continents)
}

impl Filters {
    /// Keeps the items whose games pass.
    pub fn narrow<T>(&self, items: &mut Vec<T>, game: impl Fn(&T) -> &ListedGame) {
        if let Some(wanted) = &self.region {
            // Mali is part of Somalia only in its spelling.
            let has_whole = |item: &T| places(game(item)).any(|place| has_words(place, wanted));
            let is_whole = items.iter().any(has_whole);
            items.retain(|item| if is_whole { has_whole(item) } else { is_in(wanted, places(game(item))) });
        }
        items.retain(|item| self.pass(game(item)));
    }

    fn pass(&self, game: &ListedGame) -> bool {
        let overlaps = |wanted: &RangeInclusive<u32>| {
            game.years().is_some_and(|years| years.start() <= wanted.end() && wanted.start() <= years.end())
        };
        self.name.as_ref().is_none_or(|wanted| is_called(game, wanted))
            && self.source.as_ref().is_none_or(|wanted| is_in(wanted, &game.sources))
            && self.date.as_ref().is_none_or(overlaps)
            && self.rows.is_none_or(|rows| game.rows == Some(rows))
            && self.columns.is_none_or(|columns| game.columns == Some(columns))
            && self.players.is_none_or(|players| game.players == players)
            && self.mechanic.iter().all(|wanted| game.uses(&wanted.to_lowercase()))
    }
}
