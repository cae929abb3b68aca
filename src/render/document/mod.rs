//! A report in no particular format, and its writing as text, Markdown or HTML.

mod code;
mod html;
mod markdown;
mod terminal;

use maud::Markup;
use serde::Serialize;

use super::svg::{Figure, Panel};
use super::{board, svg};
use crate::engine::{Place, Rules};
use crate::text::printable;
use crate::{Game, Ruleset};

pub use code::verbatim;

pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Markdown,
    Html,
    /// HTML for the workbench to put inside its own page, without the title or any hints.
    Embedded,
}

/// One element of a report. Text between backquotes is code.
pub enum Block {
    Heading(String),
    Subheading(String),
    Paragraph(String),
    /// What a reader may skip: a place in a file, a caption.
    Aside(String),
    /// An aside on the command's flags.
    Hint(String),
    /// A source's words.
    Quote(String),
    /// Lines to copy.
    Code(String),
    List(Vec<String>),
    /// Answers to tick, and then room to write.
    Ticks(Vec<String>),
    Table {
        heads: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    Pictures(Vec<Picture>),
    /// Shown only in HTML: a plot, or the key to drawings.
    Html(Markup),
    Clause(Clause),
    /// A finding or a question. The level is `error`, `warning` or `note`.
    Numbered {
        number: usize,
        level: Option<&'static str>,
        title: String,
        body: Vec<Block>,
    },
}

/// One rule of a rule book.
pub struct Clause {
    /// Its line in the ruleset, if those are shown.
    pub margin: Option<String>,
    /// It belongs to the clause above.
    pub is_nested: bool,
    /// What the author calls it.
    pub title: Option<String>,
    pub parts: Vec<Point>,
    /// How it falls short of being the source's own word.
    pub caveat: Option<String>,
}

/// A sentence; or words that end in a colon, with the list that they lead to.
#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Point>,
}

/// A board, drawn both ways.
pub struct Picture {
    pub caption: String,
    /// Who moves next, or how the game ended.
    pub status: String,
    text: String,
    figure: Figure,
}

impl From<String> for Point {
    fn from(text: String) -> Self {
        Self { text, points: Vec::new() }
    }
}

impl Clause {
    /// Its parts, with sentences that follow one another joined.
    fn paragraphs(&self) -> Vec<Point> {
        let mut joined: Vec<Point> = Vec::new();
        for part in &self.parts {
            match joined.last_mut().filter(|last| last.points.is_empty()) {
                Some(last) => (last.text, last.points) = (format!("{} {}", last.text, part.text), part.points.clone()),
                None => joined.push(part.clone()),
            }
        }
        joined
    }
}

impl Picture {
    /// With the holes shaded that differ in a rival's board.
    pub fn of_game(caption: String, game: &Game, rival: Option<&Game>) -> Self {
        let (rules, state) = (game.rules(), &game.state);
        let rival = rival.filter(|rival| rival.rules().board == rules.board);
        let differs = |place: &Place| rival.is_some_and(|rival| rival.state.seeds(*place) != state.seeds(*place));
        let panel = Panel { shaded: rules.board.all_places().filter(differs).collect(), ..Panel::new(state, caption) };
        Self { status: svg::scene::status(rules, state), ..Self::of_panel(rules, panel) }
    }

    pub fn of_panel(rules: &Rules, panel: Panel) -> Self {
        Self::drawn_as(board::draw_for_readers(rules, &panel.state), rules, panel)
    }

    /// With its own drawing in text.
    pub fn drawn_as(text: String, rules: &Rules, mut panel: Panel) -> Self {
        let caption = std::mem::take(&mut panel.caption);
        Self { caption, status: String::new(), text, figure: Figure::beside_others(rules, panel) }
    }
}

impl Document {
    /// Adds blocks under a heading, unless there are none.
    pub fn section(&mut self, heading: &str, blocks: Vec<Block>) {
        if !blocks.is_empty() {
            self.blocks.push(Block::Heading(heading.into()));
            self.blocks.extend(blocks);
        }
    }

    /// As HTML, it is one page that needs no other file. `ruleset` is the one whose texts it quotes.
    pub fn write(mut self, form: Form, ruleset: &Ruleset) -> String {
        code::protect_backquotes(&mut self.blocks, ruleset);
        let text = match form {
            Form::Markdown => markdown::write(&self.title, &self.blocks),
            Form::Html => html::page(&self.title, &self.blocks),
            Form::Embedded => html::embedded(&self.blocks),
            Form::Text => code::restored(&terminal::write(&self.title, &self.blocks)),
        };
        printable(text.trim_end_matches('\n')) + "\n"
    }
}
