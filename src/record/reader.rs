//! Reads the pieces of a record: a tag, a comment, a move's number, a move.

use super::{At, Tag, Word, results};
use crate::text::is_dash;

/// Walks a text, counting lines and columns. Lines may end in LF, CRLF or CR.
#[derive(Clone)]
pub struct Reader<'t> {
    text: &'t str,
    pub at: At,
}

/// Files that have been joined keep their byte-order marks, and old ones end in Ctrl-Z.
pub fn is_blank(character: char) -> bool {
    !is_line_end(character) && (character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}' | '\u{1A}'))
}

pub fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, at: At { offset: 0, line: 1, column: 1 } }
    }

    /// A reader of a word's own text, which knows its place in the whole.
    pub fn within(&self, word: Word) -> Self {
        Self { text: &self.text[..word.at.offset as usize + word.text.len()], at: word.at }
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.at.offset as usize..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn bump(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.at.offset += if self.rest().starts_with("\r\n") { 2 } else { character.len_utf8() as u32 };
        (self.at.line, self.at.column) =
            if is_line_end(character) { (self.at.line + 1, 1) } else { (self.at.line, self.at.column + 1) };
        Some(character)
    }

    pub fn eat(&mut self, wanted: impl Fn(char) -> bool) -> bool {
        self.peek().is_some_and(wanted) && self.bump().is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        let start = self.at;
        while self.eat(&wanted) {}
        self.since(start).text
    }

    pub fn since(&self, at: At) -> Word<'t> {
        Word { text: &self.text[at.offset as usize..self.at.offset as usize], at }
    }

    /// `[Name "value"]`, with straight or curly quotes.
    pub fn tag(&mut self) -> Option<Tag<'t>> {
        let at = self.at;
        self.bump();
        self.take_while(is_blank);
        let name = self.take_while(|character| character.is_alphanumeric() || matches!(character, '_' | '-'));
        self.take_while(is_blank);
        let is_quote = |character| matches!(character, '"' | '“' | '”' | '„' | '«' | '»');
        (!name.is_empty() && self.eat(is_quote)).then_some(())?;
        let mut value = String::new();
        loop {
            let character = self.peek().filter(|&character| !is_line_end(character))?;
            self.bump();
            if character == '\\' && self.peek().is_some_and(|next| next == '\\' || is_quote(next)) {
                value.extend(self.bump());
            } else if is_quote(character) && self.rest().trim_start_matches(is_blank).starts_with(']') {
                self.take_while(is_blank);
                self.bump();
                return Some(Tag { name, value, at });
            } else {
                value.push(character);
            }
        }
    }

    /// Passes over a comment or a variation, and says whether it was closed before the next game.
    pub fn aside(&mut self) -> bool {
        let (mut depth, mut in_comment) = (0_u32, false);
        while let Some(character) = self.bump() {
            match character {
                '{' => in_comment = true,
                '}' => in_comment = false,
                '(' if !in_comment => depth += 1,
                ')' if !in_comment => depth = depth.saturating_sub(1),
                _ if is_line_end(character) && self.peek() == Some('[') && self.clone().tag().is_some() => {
                    return false;
                }
                _ => {}
            }
            if depth == 0 && !in_comment {
                return true;
            }
        }
        false
    }

    /// `12.`, `12…` or `12)`: its digits, and whether it numbers the second move of a pair.
    pub fn move_number(&mut self) -> Option<(&'t str, bool)> {
        let mut ahead = self.clone();
        let digits = ahead.take_while(|character| character.is_ascii_digit());
        let stops = ahead.take_while(|character| matches!(character, '.' | '…' | ')'));
        (!digits.is_empty() && !stops.is_empty()).then(|| {
            *self = ahead;
            (digits, stops.len() > 1)
        })
    }

    /// Passes over spaces and line ends, and counts the line ends.
    pub fn skip_space(&mut self) -> usize {
        let line = self.at.line;
        self.take_while(|character| is_blank(character) || is_line_end(character));
        (self.at.line - line) as usize
    }

    pub fn rest_of_line(&mut self) -> Word<'t> {
        let start = self.at;
        self.take_while(|character| !is_line_end(character));
        self.since(start)
    }

    /// Goes on past what `read` reads, if it says that it has found what it looks for.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut ahead = self.clone();
        let is_found = read(&mut ahead);
        if is_found {
            *self = ahead;
        }
        is_found
    }

    fn digits(&mut self) -> bool {
        !self.take_while(|character| character.is_ascii_digit()).is_empty()
    }

    /// Whatever stands before the next space or punctuation.
    pub fn unspaced(&mut self) -> &'t str {
        self.take_while(|character| !is_blank(character) && !"\n\r,;{}[]()".contains(character))
    }

    /// A move or a result. It may have spaces inside it: `c + 2`, `76 (10)`, `1 - 0`.
    pub fn word(&mut self) -> Word<'t> {
        let start = self.at;
        let first = self.unspaced();
        // A sign that the word so far ends in, or that follows it after spaces.
        let sign = |ahead: &mut Self, is_sign: fn(char) -> bool| {
            let has_ended_so = ahead.since(start).text.ends_with(is_sign);
            ahead.take_while(is_blank);
            let is_there = has_ended_so || ahead.eat(is_sign);
            ahead.take_while(is_blank);
            is_there
        };
        let is_number = |text: &str| results::is_score(text.trim_end_matches(is_dash));
        if is_number(first) {
            while self.attempt(|ahead| sign(ahead, is_dash) && is_number(ahead.unspaced())) {}
        }
        self.attempt(|ahead| {
            sign(ahead, |character| character == '+')
                && ahead.digits()
                && ahead.unspaced().trim_matches(['!', '?']).is_empty()
        });
        self.attempt(|ahead| {
            ahead.take_while(is_blank);
            ahead.eat(|character| character == '(') && ahead.digits() && ahead.eat(|character| character == ')')
        });
        self.since(start)
    }

    /// A draw written with decimals, whose stop or comma would otherwise part it.
    pub fn decimal_draw(&mut self) -> Option<Word<'t>> {
        let start = self.at;
        let half = |ahead: &mut Self| {
            ahead.eat(|it| it == '0') && ahead.eat(|it| matches!(it, '.' | ',')) && ahead.eat(|it| it == '5')
        };
        let dash = |ahead: &mut Self| {
            ahead.take_while(is_blank);
            let is_there = ahead.eat(|character| is_dash(character) || character == ':');
            ahead.take_while(is_blank);
            is_there
        };
        self.attempt(|ahead| half(ahead) && dash(ahead) && half(ahead) && ahead.unspaced().is_empty())
            .then(|| self.since(start))
    }

    /// `Result 1-0`, `Final score: 25 - 23`, `Result: south wins`. Gives what follows the label.
    pub fn labelled_result(&mut self) -> Option<Word<'t>> {
        let mut ahead = self.clone();
        let label = |ahead: &mut Self, words: &[&str]| {
            let label = ahead.take_while(|character| character.is_ascii_alphabetic());
            ahead.take_while(is_blank);
            words.iter().any(|word| label.eq_ignore_ascii_case(word))
        };
        ahead.attempt(|ahead| label(ahead, &["final"]));
        label(&mut ahead, &["result", "score"]).then_some(())?;
        ahead.eat(|character| character == ':');
        ahead.take_while(is_blank);
        let mut words = ahead.clone();
        let mut result = ahead.decimal_draw().unwrap_or_else(|| ahead.word());
        if !results::ends_moves(result.text) {
            // A verdict is three words at most: `player 3 wins`.
            let start = words.at;
            let ends_verdict = |_| {
                words.take_while(is_blank);
                !words.unspaced().is_empty() && results::is_verdict(words.since(start).text)
            };
            (0..3).any(ends_verdict).then_some(())?;
            (result, ahead) = (words.since(start), words);
        }
        *self = ahead;
        Some(result)
    }

    /// The start of a line of an Aalina suite: `4-4-…-0-0-S moves`. Gives the position.
    pub fn suite_position(&mut self) -> Option<Word<'t>> {
        let (mut ahead, start) = (self.clone(), self.at);
        let text = ahead.unspaced();
        let has_shape = text.starts_with(|first: char| first.is_ascii_digit())
            && text.matches(is_dash).count() > 2
            && text.ends_with(['S', 'N', 's', 'n']);
        has_shape.then_some(())?;
        *self = ahead;
        self.attempt(|ahead| {
            ahead.take_while(is_blank);
            ahead.unspaced().eq_ignore_ascii_case("moves")
        });
        Some(Word { text, at: start })
    }
}
