//! Figures, examples and records of the game on the board, and the sheet of its rules.

use serde::{Deserialize, Serialize};

use super::subject::{LineOfPlay, Subject};
use super::{Reply, Workbench};
use crate::record;
use crate::render::document::Form;
use crate::render::prose::{self, Audience};
use crate::render::svg::Figure;
use crate::study::examples;
use crate::text::{counted, quoted};

#[derive(Deserialize)]
pub struct Drawing {
    #[serde(flatten)]
    line: LineOfPlay,
    /// The last move, lap by lap, instead of the position.
    laps: bool,
}

pub fn figure(bench: &Workbench, Drawing { line, laps }: &Drawing) -> Reply<String> {
    let game = line.end(bench)?;
    let figure = if *laps && !game.played.is_empty() {
        Figure::laps(&game)?
    } else {
        Figure::position(game.rules(), &game.state)
    };
    Ok(figure.document())
}

/// The rules as a page to print and play from, as `sower explain --sheet --html` writes it.
pub fn sheet(bench: &Workbench, subject: &Subject) -> Reply<String> {
    let ruleset = subject.ruleset(bench)?;
    Ok(prose::rule_book(&ruleset, Audience::Player).write(Form::Html, &ruleset))
}

pub fn example(bench: &Workbench, line: &LineOfPlay) -> Reply<String> {
    let game = line.end(bench)?;
    let stem = format!("after {}", counted(line.moves.len(), "move"));
    let titles = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem} ({number})")));
    let mut fresh = titles.filter(|title| game.ruleset.document.examples.iter().all(|old| old.title != *title));
    let title = fresh.next().unwrap_or_default();
    let example = record::example(&game, &title);
    let Subject { game: name, choices, patch, .. } = &line.subject;
    if patch.is_empty() {
        return Ok(example);
    }
    // An example can name choices but not a patch, so it is tested under the rules as the file has them.
    let text = Some(format!("{}\n{example}", game.ruleset.source().text));
    let file = Subject { game: name.clone(), text, choices: choices.clone(), ..Subject::default() }.ruleset(bench)?;
    let made = file.document.examples.iter().find(|it| it.title == title);
    match made.and_then(|made| examples::run(&file, made).failure) {
        None => Ok(example),
        Some((_, why)) => Err(format!(
            "this game was played with {} laid over the rules, and without that the example would fail: {why}. \
             Write it into the ruleset first",
            quoted(patch)
        )
        .into()),
    }
}

#[derive(Serialize)]
pub struct WrittenRecord {
    text: String,
    /// How many moves it holds. It stops short of one that the rules refuse.
    moves: usize,
}

pub fn write_record(bench: &Workbench, line: &LineOfPlay) -> Reply<WrittenRecord> {
    let mut game = line.start(bench)?;
    for name in line.moves_within_limits(bench) {
        if game.play(name?).is_err() {
            break;
        }
    }
    Ok(WrittenRecord { text: record::Scoresheet::new(&game).text(), moves: game.played.len() })
}
