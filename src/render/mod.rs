//! Positions and the results of studies as text, prose, SVG and HTML.

pub mod audit;
pub mod balance;
pub mod board;
pub mod ci;
pub mod collation;
pub mod difference;
pub mod document;
pub mod fit;
pub mod narration;
mod plot;
pub mod prose;
pub mod relatives;
pub mod results;
pub mod round_robin;
pub mod simulation;
pub mod solution;
pub mod suite;
pub mod svg;

use unicode_width::UnicodeWidthStr;

/// Lays out rows of equal length as lines, with two spaces between the columns. `alignment` has `<` for each
/// column that is aligned left. All other columns are aligned right.
pub fn aligned(rows: &[Vec<String>], alignment: &str) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let padded = |(column, cell): (usize, &String)| {
        let gap = " ".repeat(widths[column] - cell.width());
        if alignment.as_bytes().get(column) == Some(&b'<') {
            format!("{cell}{gap}  ")
        } else {
            format!("{gap}{cell}  ")
        }
    };
    rows.iter().map(|row| row.iter().enumerate().map(padded).collect::<String>().trim_end().to_owned()).collect()
}

/// Text broken at spaces to fit 80 columns, with `indent` before each line but the first.
pub fn wrapped(text: &str, indent: &str) -> String {
    textwrap::fill(text, wrapping(80).subsequent_indent(indent))
}

/// Sets words in lines of up to `room` columns. A word may have spaces in it, and is never broken.
fn lines_of(words: impl IntoIterator<Item = impl AsRef<str>>, room: usize) -> Vec<String> {
    const NO_BREAK_SPACE: &str = "\u{A0}";
    let words: Vec<String> = words.into_iter().map(|word| word.as_ref().replace(' ', NO_BREAK_SPACE)).collect();
    textwrap::fill(&words.join(" "), wrapping(room)).lines().map(|line| line.replace(NO_BREAK_SPACE, " ")).collect()
}

/// Lines break at spaces only.
fn wrapping<'a>(width: usize) -> textwrap::Options<'a> {
    let options = textwrap::Options::new(width).break_words(false).word_separator(textwrap::WordSeparator::AsciiSpace);
    options.word_splitter(textwrap::WordSplitter::NoHyphenation)
}
