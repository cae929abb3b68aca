//! Tables of games, as a spreadsheet saves them: a game a row, with a column headed `moves`.
//! The moves may run on through the cells after it. The other columns are the game's tags.

use super::reader::{Reader, is_blank, is_line_end};
use super::scan::Games;
use super::{Notation, Record, Tag, Word};
use crate::engine::Rules;
use crate::text::{counted, listed, quoted};

/// Lines of titles that may stand above the headings.
const TITLE_LINES: usize = 10;
/// Bytes in one of those lines, so that a long list of moves is not read four times over.
const HEADING_BYTES: usize = 256 << 10;
/// Cells in one row, which is as many as a spreadsheet has.
const COLUMNS: usize = 16_384;
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// `None` if the text is not a table.
pub fn read<'t>(text: &'t str, rules: &Rules) -> Option<Result<Vec<Record<'t>>, String>> {
    let (mut reader, mut lines, mut has_comment) = (Reader::new(text), Vec::new(), false);
    for _ in 0..TITLE_LINES {
        if reader.rest().bytes().take_while(|&byte| !is_line_end(byte.into())).nth(HEADING_BYTES).is_some() {
            break;
        }
        let line = reader.rest_of_line();
        reader.bump();
        if line.text.trim_start_matches(is_blank).starts_with(['[', '{', '(']) {
            break;
        }
        if is_remark(line.text) {
            continue;
        }
        let splits = SEPARATORS.map(|separator| row(&mut reader.within(line), separator).unwrap_or_default());
        if let Some((separator, headings)) = SEPARATORS.into_iter().zip(&splits).find(|it| it.1.iter().any(is_moves)) {
            return Some(rows(reader, separator, headings, rules));
        }
        // The lines after a `{` may be inside a comment.
        has_comment |= line.text.contains('{');
        lines.extend((!has_comment).then_some(splits));
    }
    let pairs = lines.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let (headings, _) = pairs.into_iter().find(|(one, next)| one.len() == next.len() && are_headings(one, rules))?;
    let named = listed(headings.iter().take(8).map(|heading| quoted(trimmed(heading))), "and");
    Some(Err(format!("it is a table, but no column is headed `moves`; its headings begin with {named}")))
}

/// Whether a row begins with a word that is no move, and is mostly such words.
fn are_headings(cells: &[Word], rules: &Rules) -> bool {
    let is_joined_letters = |cell: &Word| trimmed(cell).len() == 2 && Notation::Aalina.fits(rules, trimmed(cell));
    let words = cells.iter().filter(|cell| is_prose(cell, rules)).count();
    cells.len() > 1
        && 2 * words > cells.len()
        && (trimmed(&cells[0]).is_empty() || is_prose(&cells[0], rules))
        && !cells.iter().all(is_joined_letters)
}

/// Whether a cell begins with a word that is not a move in any notation.
fn is_prose(cell: &Word, rules: &Rules) -> bool {
    let first = trimmed(cell).split(' ').next().unwrap_or_default();
    // `date` is made of the letters of pits, but in Aalina's notation the capitals would alternate.
    let is_plain_word = first.chars().count() > 1 && first.chars().skip(1).all(char::is_lowercase);
    let fits = |notation: &Notation| {
        notation.suits(&rules.board) && notation.fits(rules, first) && !(*notation == Notation::Aalina && is_plain_word)
    };
    first.starts_with(char::is_alphabetic) && !Notation::ALL.iter().any(fits)
}

fn trimmed<'t>(cell: &Word<'t>) -> &'t str {
    cell.text.trim_matches(is_blank)
}

/// A comment, or the fence round a table that was copied out of Markdown.
fn is_remark(line: &str) -> bool {
    line.starts_with("# ") || line.starts_with("```")
}

/// `moves`, or the first of `move 1`, `move 2` and so on.
fn is_moves(heading: &Word) -> bool {
    trimmed(heading).eq_ignore_ascii_case("moves") || numbered_move(heading) == Some("1")
}

fn numbered_move<'t>(heading: &Word<'t>) -> Option<&'t str> {
    let (word, number) = trimmed(heading).split_at_checked("move".len())?;
    let number = number.trim_start_matches([' ', '_', '-', '#']);
    (word.eq_ignore_ascii_case("move") && is_number(number)).then_some(number)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// For each heading, whether its column holds moves.
fn move_columns(headings: &[Word]) -> Vec<bool> {
    let mut follows_moves = false;
    let holds_moves = |heading: &Word| {
        // pandas heads a blank column `Unnamed: 3`, and Excel `Column3`.
        let text = trimmed(heading).to_lowercase();
        let stem = text.trim_end_matches(|character: char| character.is_ascii_digit() || " :._".contains(character));
        let is_unnamed = ["", "unnamed", "column", "moves"].contains(&stem) || text.starts_with("moves (");
        follows_moves = is_moves(heading) || numbered_move(heading).is_some() || (follows_moves && is_unnamed);
        follows_moves
    };
    headings.iter().map(holds_moves).collect()
}

fn rows<'t>(
    mut reader: Reader<'t>,
    separator: char,
    headings: &[Word<'t>],
    rules: &Rules,
) -> Result<Vec<Record<'t>>, String> {
    if headings.iter().filter(|heading| is_moves(heading)).any(|heading| numbered_move(heading).is_none())
        && headings.iter().any(|heading| numbered_move(heading) == Some("1"))
    {
        return Err(
            "it has both a column `moves` and a column `move 1`; rename the one that does not hold moves".into()
        );
    }
    let mut games = Games::new(&rules.board);
    games.bounded = true;
    let holds_moves = move_columns(headings);
    let needed = headings.iter().position(is_moves).map_or(0, |column| column + 1);
    let runs_on = holds_moves.last() == Some(&true);
    let mut are_counts = headings.len() > 1 && headings.iter().all(|heading| numbered_move(heading).is_none());
    while let Some(at) = reader.peek().map(|_| reader.at) {
        if reader.rest().starts_with("```") {
            reader.rest_of_line();
        }
        let cells = row(&mut reader, separator).map_err(|why| format!("line {} {why}", at.line))?;
        let Some(filled) = cells.iter().rposition(|cell| !trimmed(cell).is_empty()) else { continue };
        let record = games.current(at)?;
        if (filled >= headings.len() && !runs_on) || cells.len() < needed {
            let (cells, headings) = (counted(cells.len(), "cell"), counted(headings.len(), "heading"));
            record.report(at, format!("this row has {cells}, but the table has {headings}"));
        }
        let (mut move_cells, mut follows_gap) = (0, false);
        for (column, cell) in cells.into_iter().enumerate() {
            if holds_moves.get(column).copied().unwrap_or(runs_on) {
                let text = trimmed(&cell);
                follows_gap |= text.is_empty();
                // A remark may stand to the right of the moves, after an empty cell.
                if text.is_empty() || (follows_gap && is_prose(&cell, rules)) {
                    continue;
                }
                move_cells += 1;
                are_counts &= move_cells == 1 && is_number(text) && text.len() <= 3;
                games.scan(reader.within(cell), false)?;
            } else if let Some(heading) = headings.get(column) {
                games.current(at)?;
                games.add_heading(Tag {
                    name: trimmed(heading),
                    value: trimmed(&cell).replace("\"\"", "\""),
                    at: cell.at,
                });
            }
        }
        games.close();
    }
    let records = games.finish();
    match records.iter().find(|record| !record.moves.is_empty()) {
        Some(first) if are_counts => Err(counts_refusal(first)),
        _ => Ok(records),
    }
}

fn counts_refusal(first: &Record) -> String {
    let count = first.moves[0].text;
    let is_as_long = |tag: &&Tag| {
        let lengths = [tag.value.split_whitespace().count(), tag.value.len()];
        lengths.iter().any(|length| *length > 1 && length.to_string() == count)
    };
    let likely = first.tags.iter().find(is_as_long).map(|tag| format!("the column {}", quoted(tag.name)));
    format!(
        "each cell of the column `moves` is one number, like a count of moves. If the moves are in {}, \
         head that one `moves` instead. If each game has just one move, write it as `1. {count}`",
        likely.unwrap_or("another column".into())
    )
}

/// The cells up to the end of a row, without their quotes.
fn row<'t>(reader: &mut Reader<'t>, separator: char) -> Result<Vec<Word<'t>>, String> {
    let mut cells = Vec::new();
    while cells.len() < COLUMNS {
        let is_padding = |character| character != separator && is_blank(character);
        reader.take_while(is_padding);
        let is_quoted = reader.eat(|character| character == '"');
        let start = reader.at;
        reader.take_while(
            |character| if is_quoted { character != '"' } else { character != separator && !is_line_end(character) },
        );
        while is_quoted && reader.rest().starts_with("\"\"") {
            reader.bump();
            reader.bump();
            reader.take_while(|character| character != '"');
        }
        cells.push(reader.since(start));
        if is_quoted && reader.bump().is_none() {
            return Err("opens a quote that is never closed".into());
        }
        reader.take_while(is_padding);
        match reader.bump() {
            Some(character) if character == separator => {}
            Some(character) if !is_line_end(character) => return Err("has text after a closing quote".into()),
            _ => return Ok(cells),
        }
    }
    Err(format!("is over the limit of {COLUMNS} cells"))
}
