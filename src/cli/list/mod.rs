//! `sower list`.

mod filters;

use filters::Filters;
use rayon::prelude::*;

use super::Answer;
use super::output::{Stdout, json, note, say};
use crate::Ruleset;
use crate::library::load_all;
use crate::render::aligned;
use crate::render::relatives::{self, Row};
use crate::study::characters;
use crate::study::listing::ListedGame;
use crate::text::has_words;

/// List the games of the catalogue, or your own
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sower list --rows 4 --columns 8\n  sower list --region nigeria\n  sower list --region asia --date ..1899\n  sower list --source pankhurst\n  sower list --mechanic relay,rounds\n  sower list fieldwork/ --csv"
)]
pub struct Arguments {
    /// Rulesets, or folders of them, to list in place of the catalogue
    paths: Vec<String>,
    #[command(flatten)]
    filters: Filters,
    /// Print the list as JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Print each game's characters as CSV, with `?` where its source is silent
    #[arg(long, group = "form")]
    csv: bool,
    /// Print the same as a NEXUS file, for phylogenetic programs
    #[arg(long, group = "form")]
    nexus: bool,
}

fn export(games: &[(String, Ruleset)], as_nexus: bool) -> std::io::Result<()> {
    let rows: Vec<Row> = games.par_iter().map(|(name, it)| (name.as_str(), it, characters::of(it))).collect();
    if as_nexus {
        return say(relatives::nexus(&rows));
    }
    let mut writer = csv::Writer::from_writer(Stdout);
    relatives::table(&rows).iter().try_for_each(|row| writer.write_record(row))?;
    writer.flush()
}

fn line(game: &ListedGame) -> Vec<String> {
    let is_unsaid = |country: &&String| !game.region.as_ref().is_some_and(|region| has_words(region, country));
    let record = game.region.iter().chain(game.countries.iter().filter(is_unsaid)).chain(&game.date);
    let record: Vec<&str> = record.map(String::as_str).collect();
    let record = record.join("; ") + if game.playable { "" } else { " (a fragment)" };
    vec![game.name.clone(), format!("{:9}", game.board()), record.trim_start().to_owned()]
}

pub fn run(arguments: &Arguments) -> Answer {
    let is_export = arguments.csv || arguments.nexus;
    let mut games = Vec::new();
    let mut entries;
    if arguments.paths.is_empty() && !is_export {
        entries = ListedGame::catalogue();
        arguments.filters.narrow(&mut entries, |entry| entry);
    } else {
        let listed = load_all(&arguments.paths)?.into_iter().map(|game| (ListedGame::new(&game.0, &game.1), game));
        let mut listed: Vec<_> = listed.collect();
        arguments.filters.narrow(&mut listed, |(entry, _)| entry);
        (entries, games) = listed.into_iter().unzip();
    }
    if arguments.json {
        json(&entries)?;
    } else if entries.is_empty() {
        note(if arguments.paths.is_empty() { "no game in the catalogue fits" } else { "none of these games fits" });
    } else if is_export {
        export(&games, arguments.nexus)?;
    } else {
        say(aligned(&entries.iter().map(line).collect::<Vec<_>>(), "<<<").join("\n"))?;
    }
    Ok(true)
}
