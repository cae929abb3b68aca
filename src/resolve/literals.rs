//! Count sets, lists of seeds, and the names of holes, rows and seats.

use std::fmt::Write;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::engine::{Board, CountSet, Place, Seat};
use crate::limits;
use crate::syntax::Worded;
use crate::syntax::line::{SeedsShown, Shown};
use crate::syntax::phrase::{self, Count, Digits, Operand, Parity, Repeated, SeedList, UpTo};
pub use crate::syntax::vocabulary::names_a_hole;
use crate::text::quoted;

/// Gives the value of one number of a count set or a list.
pub type Evaluate<'a, E> = &'a mut dyn FnMut(&Worded<Operand>) -> Result<i32, E>;

/// A number written in digits, perhaps with a minus.
pub fn plain(operand: &Worded<Operand>) -> Result<i32, Diagnostic> {
    match &**operand {
        Operand::Digits(Digits(number)) => Ok(*number),
        Operand::Negative(inner) if matches!(**inner, Operand::Digits(_)) => plain(inner).map(|number| -number),
        _ => {
            let message = format!("expected a number in digits, but found {}", quoted(&operand.words.short()));
            Err(Diagnostic::error(Code::UnknownWord, operand.words.span, message))
        }
    }
}

/// A number of seeds: neither negative nor over the limit.
pub fn seeds(number: i32, span: Span) -> Result<i32, Diagnostic> {
    let (code, message) = match number {
        ..0 => (Code::OutOfRange, format!("there cannot be {number} seeds")),
        0..=limits::SEEDS => return Ok(number),
        _ => (Code::Limit, format!("{number} seeds is over the limit of {}", limits::SEEDS)),
    };
    Err(Diagnostic::error(code, span, message).label(format!("this must be from 0 to {}", limits::SEEDS)))
}

pub fn count_set<E: From<Diagnostic>>(set: &phrase::CountSet, evaluate: Evaluate<E>) -> Result<CountSet, E> {
    let mut seeds = |operand: &Worded<Operand>| Ok::<_, E>(seeds(evaluate(operand)?, operand.words.span)?);
    let (mut ranges, mut even, mut odd) = (Vec::new(), false, false);
    for count in &set.0 {
        match &**count {
            Count::Parity(Parity::Even) => even = true,
            Count::Parity(Parity::Odd) => odd = true,
            Count::Counts(low, up_to) => {
                let low = seeds(low)?;
                let high = match up_to {
                    None => low,
                    Some(UpTo(None)) => i32::MAX,
                    Some(UpTo(Some(high))) => seeds(high)?,
                };
                if high < low {
                    let diagnostic = Diagnostic::error(Code::OutOfRange, count.words.span, "this range holds no count");
                    return Err(diagnostic.with_help(format!("put the smaller number first: `{high}..{low}`")).into());
                }
                ranges.push((low, high));
            }
        }
    }
    Ok(CountSet::new(ranges, even, odd))
}

/// The seeds in each hole of a list such as `[5 5 1 0*3]`.
pub fn seed_list<E: From<Diagnostic>>(list: &Worded<SeedList>, evaluate: Evaluate<E>) -> Result<Vec<i32>, E> {
    let runs = list.0.iter().map(|Repeated(count, times)| (Some(count), times));
    Ok(written_out(runs, list.words.span, evaluate)?.into_iter().flatten().collect())
}

/// As [`seed_list`], with `None` for each `?`.
pub fn seeds_shown(list: &Worded<SeedsShown>) -> Result<Vec<Option<i32>>, Diagnostic> {
    let runs = list.0.iter().map(|shown| match shown {
        Shown::Repeated(Repeated(count, times)) => (Some(count), times),
        Shown::NotGiven(times) => (None, times),
    });
    written_out(runs, list.words.span, &mut plain)
}

/// Each run is a number of seeds, if it is known, and how many holes hold it.
fn written_out<'l, E: From<Diagnostic>>(
    runs: impl Iterator<Item = (Option<&'l Worded<Operand>>, &'l Option<Worded<Operand>>)>,
    list: Span,
    evaluate: Evaluate<E>,
) -> Result<Vec<Option<i32>>, E> {
    let mut seeds = |operand: &Worded<Operand>| Ok::<_, E>(seeds(evaluate(operand)?, operand.words.span)?);
    let mut counts = Vec::new();
    for (count, times) in runs {
        let (count, times) = (count.map(&mut seeds).transpose()?, times.as_ref().map_or(Ok(1), &mut seeds)? as usize);
        if counts.len() + times > limits::HOLES as usize {
            let message = format!("this list is over the limit of {} holes", limits::HOLES);
            return Err(Diagnostic::error(Code::Limit, list, message).into());
        }
        counts.extend(std::iter::repeat_n(count, times));
    }
    Ok(counts)
}

/// The index of a row's letter.
pub fn row_index(word: &str) -> Option<usize> {
    match word.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a')),
        _ => None,
    }
}

pub fn row_letter(row: usize) -> char {
    char::from(b'A' + row as u8)
}

/// `A3` or `X1`, in either case.
pub fn hole(board: &Board, word: &str) -> Option<Place> {
    let word = Some(word).filter(|word| names_a_hole(word))?;
    let index = word[1..].parse::<usize>().ok()?.checked_sub(1)?;
    match row_index(&word[..1])? {
        row if row < board.rows => (index < board.columns).then(|| board.hole(row, index)),
        _ if word.starts_with(['x', 'X']) => {
            (index < board.extra).then(|| Place::new(board.rows * board.columns + index))
        }
        _ => None,
    }
}

/// `A3`, `X1` or `south-store`.
pub fn place_name(board: &Board, place: Place) -> String {
    let mut name = String::new();
    write_place_name(board, place, &mut name);
    name
}

/// Adds a place's name to a text.
pub fn write_place_name(board: &Board, place: Place, text: &mut String) {
    let _ = match (board.locate(place), board.keeper(place)) {
        // Every move that a game plays is named, and formatting would take as long as the move.
        (Some((row, column @ 0..9)), _) => return text.extend([row_letter(row), char::from(b'1' + column as u8)]),
        (Some((row, column)), _) => write!(text, "{}{}", row_letter(row), column + 1),
        (_, Some(seat)) => write!(text, "{}-store", seat_word(seat)),
        _ => write!(text, "X{}", place.index() + 1 - board.rows * board.columns),
    };
}

/// `A1 to B6`.
pub fn hole_range(board: &Board) -> String {
    let last = place_name(board, Place::new(board.rows * board.columns - 1));
    let extra = match board.extra {
        0 => String::new(),
        1 => ", and X1".into(),
        extra => format!(", and X1 to X{extra}"),
    };
    format!("A1 to {last}{extra}")
}

/// `south`, `north`, `player3`.
pub fn seat_word(seat: Seat) -> String {
    match seat.0 {
        0 => "south".into(),
        1 => "north".into(),
        index => format!("player{}", index + 1),
    }
}
