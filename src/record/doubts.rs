//! Finds the slips of layout after which a record would play, but with moves unread or misread.

use super::{Notation, Record, Word};
use crate::engine::Rules;

/// Reports the first such slip as the record's mistake.
pub fn examine(record: &mut Record, rules: &Rules) {
    if record.moves.is_empty() && record.tags.is_empty() {
        record.report(record.at, "there is no move here; a number with a full stop is taken as a move's number");
    }
    let is_left_open = |comment: &&Word| comment.text.strip_prefix('{').is_some_and(|inside| inside.contains('{'));
    if let Some(comment) = record.comments.iter().find(is_left_open) {
        record.report(comment.at, "this `{` is not closed before the next one");
    }
    if let Some(comment) = record.comments.iter().find(|comment| hides_moves(comment, record, rules)) {
        let message = "in a game with tags `;` begins a comment, so these moves would not be read; \
            part moves with spaces, and put comments in `{ }`";
        record.report(comment.at, message);
    }
    drop_line_numbers(record);
}

/// Whether a comment that begins with `;` has nothing in it but moves like the game's first.
fn hides_moves(comment: &Word, record: &Record, rules: &Rules) -> bool {
    let (Some(text), Some(first)) = (comment.text.strip_prefix(';'), record.moves.first()) else { return false };
    let without_number = |word| str::rsplit(word, '.').next().filter(|word| !word.is_empty());
    let words: Vec<&str> = text.split([' ', '\t', ',', ';']).filter_map(without_number).collect();
    // Too many English words are made of the letters that Aalina joins.
    let mut notations = Notation::ALL.into_iter().filter(|it| *it != Notation::Aalina && it.suits(&rules.board));
    let start = first.text.get(..first.text.len().min(32)).unwrap_or_default();
    !words.is_empty() && notations.any(|it| it.fits(rules, start) && words.iter().all(|word| it.fits(rules, word)))
}

/// A score sheet may number its lines 1, 2, 3 with no full stop. Where moves are numbers too, that is in doubt.
fn drop_line_numbers(record: &mut Record) {
    let lines = || record.moves.chunk_by(|one, next| one.at.line == next.at.line);
    let is_numbered = |(line, number): (&[Word], usize)| line.len() > 1 && line[0].text.parse() == Ok(number);
    if record.is_numbered || lines().nth(1).is_none() || !lines().zip(1..).all(is_numbered) {
        return;
    }
    let moves: Vec<Word> = lines().flat_map(|line| &line[1..]).copied().collect();
    if moves.iter().any(|word| word.text.starts_with(|first: char| first.is_ascii_digit())) {
        let message = "the lines begin 1, 2 and so on, which could be moves or the lines' numbers; \
            write `1.` for a number, or else put the moves on one line";
        record.report(record.moves[0].at, message);
    } else {
        (record.moves, record.is_numbered) = (moves, true);
    }
}
