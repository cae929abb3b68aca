//! Positions and the results of studies as text, prose, SVG and HTML.

pub mod audit;
pub mod board;
pub mod difference;
pub mod narration;
pub mod prose;
pub mod simulation;
pub mod solution;
pub mod svg;

/// Text broken at spaces to fit 80 columns, with `indent` before each line but the first.
pub fn wrapped(text: &str, indent: &str) -> String {
    textwrap::fill(text, wrapping(80).subsequent_indent(indent))
}

/// Lines break at spaces only.
fn wrapping<'a>(width: usize) -> textwrap::Options<'a> {
    let options = textwrap::Options::new(width).break_words(false).word_separator(textwrap::WordSeparator::AsciiSpace);
    options.word_splitter(textwrap::WordSplitter::NoHyphenation)
}
