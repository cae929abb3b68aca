//! Writes a game as a record, or as an `example` for a ruleset.

use super::witness::Witness;
use super::{Record, Replayed, VERSION, fingerprint, results};
use crate::Game;
use crate::engine::Stage;
use crate::notation::row_letter;
use crate::syntax::quote;

/// Lines of moves are no wider than this, as in PGN.
const WIDTH: usize = 79;
/// Tags that the game itself supplies.
const OWN_TAGS: [&str; 10] =
    ["Sower", "Game", "Rules", "Position", "FEN", "Notation", "HoleLabels", "Result", "Score", "End"];

/// The game before its first move.
fn rewound(game: &Game) -> Game {
    let mut start = game.clone();
    start.reset();
    start
}

/// The position that a game began from, unless that is the ruleset's own start.
fn set_up(start: &Game) -> Option<String> {
    (!start.is_usual_start(&start.state)).then(|| start.position())
}

fn on_one_line(text: &str) -> String {
    quote(&text.replace(char::is_control, " "))
}

fn wrap(words: impl IntoIterator<Item = impl AsRef<str>>, lead: &str) -> String {
    let (mut text, mut width) = (String::new(), None);
    for word in words {
        let word = word.as_ref();
        match width.filter(|width| width + 1 + word.len() <= WIDTH) {
            Some(so_far) => (text, width) = (text + " " + word, Some(so_far + 1 + word.len())),
            None if text.is_empty() => (text, width) = (text + lead + word, Some(lead.len() + word.len())),
            None => (text, width) = (text + "\n" + lead + word, Some(lead.len() + word.len())),
        }
        // A comment of this kind runs to the end of its line.
        width = width.filter(|_| !word.starts_with(['#', ';', '%']));
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn tag_text(name: &str, value: &str) -> String {
    let name = name.replace(|character: char| !character.is_alphanumeric() && character != '-', "_");
    format!("[{name} {}]", on_one_line(value))
}

/// A game as Sower's own format writes it, with the tags and comments of the record that it came from.
/// It follows the game move by move, so that saving again does not play the whole game again.
pub struct Scoresheet {
    game: Game,
    /// The tags that do not change as the game goes on.
    heading: Vec<String>,
    /// The record's result and score for a game that is unfinished, as after a resignation, until play goes on.
    conceded: (Option<String>, Option<String>),
    /// The comments before the first move.
    preface: Vec<String>,
    entries: Vec<Entry>,
}

/// One move of a scoresheet.
struct Entry {
    number: usize,
    /// With its number, if it is the first to have it, and with its annotations.
    text: String,
    /// The comments and positions that follow it.
    notes: Vec<String>,
}

impl Scoresheet {
    pub fn new(game: &Game) -> Self {
        let start = rewound(game);
        let (name, rules) = (game.ruleset.name(), fingerprint::of(&game.ruleset));
        let mut heading = vec![tag_text("Sower", VERSION), tag_text("Game", &name), tag_text("Rules", &rules)];
        heading.extend(set_up(&start).map(|position| tag_text("Position", &position)));
        let mut sheet = Self { game: start, heading, conceded: (None, None), preface: Vec::new(), entries: Vec::new() };
        sheet.follow(game);
        sheet
    }

    /// The scoresheet of a record that has been played to its end.
    pub fn of_record(record: &Record, replayed: &Replayed) -> Self {
        let mut sheet = Self::new(&replayed.game);
        let is_saved_game = record.tag("Sower").is_some();
        for tag in record.tags.iter().filter(|tag| !tag.name.is_empty()) {
            let means_something_else = (tag.is("Game") && tag.value != replayed.game.ruleset.name())
                || (!is_saved_game && (tag.is("Rules") || tag.is("End")))
                || (tag.is("Score") && !results::ends_moves(tag.value.trim()) && !is_saved_game);
            if means_something_else {
                sheet.heading.push(tag_text(&format!("Former{}", tag.name), &tag.value));
            } else if !OWN_TAGS.iter().any(|own| own.eq_ignore_ascii_case(tag.name)) {
                sheet.heading.push(tag_text(tag.name, &tag.value));
            }
        }
        let score = record.tag("Score").filter(|tag| results::ends_moves(tag.value.trim()));
        sheet.conceded = (replayed.result.clone(), score.map(|tag| tag.value.clone()));

        // After a move, a number in brackets would be read as the mover's store.
        let is_number = |text: &str| text.trim_matches(['(', ')']).parse::<u32>().is_ok();
        let kept = |text: &str| if is_number(text) { format!("{{{text}}}") } else { text.replace("\r\n", "\n") };
        let comments = record.comments.iter().map(|comment| (comment.at.offset, kept(comment.text)));
        let boards = record.boards.iter().map(|board| (board.at.offset, tag_text("Position", &board.value)));
        let mut notes: Vec<(u32, String)> = comments.chain(boards).collect();
        notes.sort();
        let (mut notes, mut played) = (notes.into_iter().peekable(), 0);
        for &(word, count) in &replayed.moves {
            let before = std::iter::from_fn(|| notes.next_if(|&(offset, _)| offset < word.at.offset));
            sheet.notes_after(played).extend(before.map(|(_, note)| note));
            sheet.entries[played].text.extend(word.text.matches(['!', '?']));
            played += count;
        }
        sheet.notes_after(played).extend(notes.map(|(_, note)| note));
        for &at in &replayed.guessed {
            sheet.entries[at].notes.insert(0, "{not in the source: the first move that fits}".into());
        }
        sheet
    }

    fn notes_after(&mut self, moves: usize) -> &mut Vec<String> {
        moves.checked_sub(1).map_or(&mut self.preface, |last| &mut self.entries[last].notes)
    }

    /// Catches up with the game. It must be called after moves are taken back and before others are made.
    pub fn follow(&mut self, game: &Game) {
        if self.entries.len() != game.played.len() {
            self.conceded = (None, None);
        }
        while self.entries.len() > game.played.len() {
            self.take_back();
        }
        for played in &game.played[self.entries.len()..] {
            self.add(&played.name);
        }
    }

    /// The comments on a move outlast it, after a note of which move they were about.
    fn take_back(&mut self) {
        let (Some(Entry { text, mut notes, .. }), _) = (self.entries.pop(), self.game.undo()) else { return };
        notes.retain(|note| !note.starts_with('['));
        if !notes.is_empty() {
            notes.insert(0, format!("{{taken back: {text}}}"));
            self.notes_after(self.entries.len()).append(&mut notes);
        }
    }

    fn add(&mut self, name: &str) {
        let (state, earlier) = (&self.game.state, &self.game.played);
        let begins_number = earlier.first().zip(earlier.last()).is_none_or(|(first, last)| {
            let is_solitaire = self.game.ruleset.players() == 1;
            let begins_turn = if is_solitaire { state.stage == Stage::Move } else { last.before.mover != state.mover };
            begins_turn && state.mover == first.before.mover
        });
        let number = self.entries.last().map_or(0, |last| last.number) + usize::from(begins_number);
        let mut text = if begins_number { format!("{number}. {name}") } else { name.to_owned() };
        let mut witness = Witness::new(&self.game);
        if self.game.play_observed(name, &mut witness).is_ok() && witness.captured > 0 {
            text += &format!("+{}", witness.captured);
        }
        self.entries.push(Entry { number, text, notes: Vec::new() });
    }

    pub fn text(&self) -> String {
        let (result, score) = match self.game.state.outcome().zip(self.game.outcome()) {
            Some((ended, outcome)) => (Some(results::spell(ended.verdict)), Some(results::spell_scores(&outcome))),
            None => self.conceded.clone(),
        };
        let mut ending = vec![tag_text("Result", result.as_deref().unwrap_or("*"))];
        ending.extend(score.map(|score| tag_text("Score", &score)));
        ending.push(tag_text("End", &self.game.position()));
        let moves = self.entries.iter().flat_map(|entry| [&entry.text].into_iter().chain(&entry.notes));
        format!("{}\n{}\n\n{}", self.heading.join("\n"), ending.join("\n"), wrap(self.preface.iter().chain(moves), ""))
    }
}

/// A game as an `example` block that expects its last position and its result.
pub fn example(game: &Game, title: &str) -> String {
    let list = |seeds: Vec<u32>| seeds.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let mut text = format!("example {} {{\n", on_one_line(title));
    let choices: Vec<String> = game.ruleset.selections.iter().map(ToString::to_string).collect();
    if !choices.is_empty() {
        text += &format!("  under {}\n", choices.join(", "));
    }
    if let Some(position) = set_up(&rewound(game)) {
        text += &format!("  position {}\n", quote(&position));
    }
    text += &wrap(game.played.iter().map(|played| &played.name), "  play ");
    for (row, seeds) in game.rows().into_iter().enumerate() {
        text += &format!("  expect row {} [{}]\n", row_letter(row), list(seeds));
    }
    if !game.extra().is_empty() {
        text += &format!("  expect extra [{}]\n", list(game.extra()));
    }
    let result = game.state.outcome().map_or("unfinished".into(), |outcome| results::spell(outcome.verdict));
    format!("{text}  expect stores [{}]\n  expect {result}\n}}\n", list(game.stores()))
}
