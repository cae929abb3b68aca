//! Plays a record's moves, and checks what it says about them.

use serde::Serialize;

use super::guesses::{self, Guesses};
use super::reading::Reading;
use super::{MOVES, Mistake, Notation, Record, Tag, Word, fingerprint, results};
use crate::engine::State;
use crate::notation::diagram::Diagram;
use crate::text::{listed, quoted};
use crate::{Game, OutcomeKind};

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// The notation of records that name none. Otherwise it is told from the moves.
    pub notation: Option<Notation>,
    /// Plays a record that was saved under other rules, even with no `End` to show that they agree.
    pub other_rules: bool,
}

/// A move that was shown to repeat, and its period.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Endless {
    /// Which of the written moves it is, from 1.
    pub ply: usize,
    pub laps: u64,
    pub seeds: u64,
}

/// A record, played as far as it holds.
#[derive(Clone)]
pub struct Replayed<'t> {
    /// The game after the last good move.
    pub game: Game,
    pub notation: Notation,
    /// Each good move as it is written, and how many of the game's own moves it stands for.
    pub moves: Vec<(Word<'t>, usize)>,
    /// Which of the game's moves the record leaves unknown. Each is the first that fits.
    pub guessed: Vec<usize>,
    pub mistake: Option<Mistake>,
    /// How the rules that the record was played under differ from these, if it says so.
    pub other_rules: Option<String>,
    pub endless: Option<Endless>,
    /// The result that the record gives, unless that is `*`.
    pub result: Option<String>,
    /// The position before the latest move's leftover seeds were shared out, if they were.
    unswept: Option<State>,
}

/// Plays a record from its own position, or else from `start`, whose ruleset it is played under.
///
/// A game that was saved under other rules holds if its moves still give its `End`.
pub fn play<'t>(record: &Record<'t>, start: &Game, options: &Options) -> Replayed<'t> {
    let difference = fingerprint::difference(record, &start.ruleset, false);
    let begun = |game: &Game, notation, mistake| Replayed {
        game: game.clone(),
        notation,
        moves: Vec::new(),
        guessed: Vec::new(),
        mistake,
        other_rules: difference.as_ref().map(|difference| difference.message.clone()),
        endless: None,
        result: record.tag("Result").map(|tag| tag.value.clone()).filter(|result| result != "*"),
        unswept: None,
    };
    let unproved = difference.clone().filter(|_| !options.other_rules && !has_end_to_reach(record));
    if let Some(mistake) = fingerprint::check_version(record).err().or(record.mistake.clone()).or(unproved) {
        return begun(start, Notation::Sower, Some(mistake));
    }
    let mut replayed = match set_up(record, start).and_then(|start| Ok((candidates(record, &start, options)?, start))) {
        Ok((notations, start)) => best_reading(record, notations.into_iter().map(|it| begun(&start, it, None))),
        Err(mistake) => begun(start, Notation::Sower, Some(mistake)),
    };
    let Some(mistake) = &mut replayed.mistake else { return replayed };
    match fingerprint::difference(record, &start.ruleset, true) {
        Some(difference) => {
            if !options.other_rules {
                mistake.message = format!("{}, and under these other rules {}", difference.message, mistake.message);
                mistake.at = if mistake.written.is_some() { mistake.at } else { difference.at };
            }
            replayed.other_rules = Some(difference.message);
        }
        None if record.tag("End").is_some_and(|end| end.at == mistake.at) => {
            mistake.message += "; if they were changed on purpose, delete that tag";
        }
        None => {}
    }
    replayed
}

/// The `End` of an undecided game means nothing.
fn has_end_to_reach(record: &Record) -> bool {
    record.tag("End").is_some() && record.tag("Result").is_none_or(|result| result.value != "undecided")
}

/// Plays the record in each notation, and keeps the one that holds or else gets furthest.
fn best_reading<'t>(record: &Record<'t>, attempts: impl Iterator<Item = Replayed<'t>>) -> Replayed<'t> {
    let mut attempts: Vec<Replayed> = attempts.map(|begun| begun.played(record)).collect();
    attempts.sort_by_key(|attempt| (attempt.mistake.is_some(), std::cmp::Reverse(attempt.moves.len())));
    let mut best = attempts.remove(0);
    if let Some(other) = attempts.iter().find(|other| other.mistake.is_none() && other.game.state != best.game.state) {
        let (one, other) = (best.notation.name(), other.notation.name());
        let message = format!(
            "these moves are legal in both {one} and {other} notation; say which, as in `[Notation \"{other}\"]`"
        );
        best.game.reset();
        best.guessed.clear();
        (best.moves, best.endless, best.mistake) = (Vec::new(), None, Some(Mistake::new(record.at, message)));
    }
    best
}

fn unreadable(tag: &Tag, why: impl std::fmt::Display) -> Mistake {
    Mistake::new(tag.at, format!("the {} tag cannot be read: {why}", quoted(tag.name)))
}

fn position_in(tag: &Tag, game: &Game) -> Result<Game, Mistake> {
    Game::from_position(&game.ruleset, &tag.value).map_err(|error| unreadable(tag, error))
}

pub(super) fn diagram_in(tag: &Tag, game: &Game) -> Result<Diagram, Mistake> {
    Diagram::read(game.rules(), &tag.value).map_err(|why| unreadable(tag, why))
}

pub(super) fn set_up(record: &Record, start: &Game) -> Result<Game, Mistake> {
    match (record.tag("Position"), record.tag("FEN")) {
        (Some(_), Some(second)) => Err(Mistake::new(second.at, "this game has both a `Position` and a `FEN` tag")),
        (Some(tag), None) | (None, Some(tag)) => position_in(tag, start),
        (None, None) => Ok(start.clone()),
    }
}

/// The notations that the record may be in: one at least.
pub(super) fn candidates(record: &Record, game: &Game, options: &Options) -> Result<Vec<Notation>, Mistake> {
    let rules = game.rules();
    let tagged = record.tag("Notation").map(|tag| {
        let known = listed(Notation::ALL.map(Notation::name), "and");
        Notation::named(&tag.value).ok_or_else(|| {
            Mistake::new(tag.at, format!("there is no notation {}; there are {known}", quoted(&tag.value)))
        })
    });
    let own = record.tag("Sower").map(|_| Notation::Sower);
    let labelled = record.labels().map(|_| Notation::Sower);
    if let Some(notation) = labelled.or(tagged.transpose()?).or(own).or(options.notation) {
        return match notation.suits(&rules.board) {
            true => Ok(vec![notation]),
            false => Err(Mistake::new(record.at, format!("{} notation is not for this board", notation.name()))),
        };
    }
    let is_declared = |notation: &Notation| notation.is_declared(&game.ruleset);
    let (mut declared, others): (Vec<_>, Vec<_>) =
        Notation::ALL.into_iter().filter(|notation| notation.suits(&rules.board)).partition(is_declared);
    let fitting = |notation: &Notation| record.moves.iter().filter(|word| notation.fits(rules, word.text)).count();
    let counts: Vec<usize> = declared.iter().map(fitting).collect();
    let most = counts.iter().max().copied().unwrap_or(0);
    if let Some(first) = record.moves.first().filter(|_| most == 0) {
        let forms = declared.iter().map(|notation| format!("`{}` ({})", notation.sample(), notation.name()));
        let mut message =
            format!("{} is not a move; this game's are written like {}", quoted(first.text), listed(forms, "or"));
        let likely: Vec<_> = others.iter().filter(|other| fitting(other) == record.moves.len()).collect();
        if !likely.is_empty() {
            let lines = likely.iter().map(|other| format!("`notation {}`", other.name()));
            message += &format!(". The ruleset could declare {}", listed(lines, "or"));
        }
        if first.text.chars().count() <= 2 {
            message += ". A `HoleLabels` tag can give the source's own names for the holes";
        }
        return Err(Mistake { written: Some(first.text.into()), ..Mistake::new(first.at, message) });
    }
    let mut counts = counts.into_iter();
    declared.retain(|_| counts.next() == Some(most));
    Ok(declared)
}

/// The parts of a position's text that are compared when the rules have changed: the seeds, the
/// round, and the turn of an unfinished game. The other parts name rules and marks, which may be renamed.
fn seeds_and_turn(position: &str) -> Vec<&str> {
    let is_over = position.contains("game.result=");
    let parts = position.split_whitespace().enumerate().filter(|&(index, part)| match index {
        0 | 1 => true,
        2 => !is_over,
        _ => ["extra.holes=", "round=", "move.hand="].iter().any(|name| part.starts_with(name)),
    });
    parts.map(|(_, part)| part).collect()
}

impl<'t> Replayed<'t> {
    /// The game with its unknown moves under that name.
    pub fn as_recorded(&self) -> Game {
        let mut game = self.game.clone();
        self.guessed.iter().for_each(|&at| game.played[at].name = guesses::UNKNOWN.into());
        game
    }

    /// The record played from here, as far as any choice for its unknown moves lets it go.
    fn played(&self, record: &Record<'t>) -> Self {
        let (mut replayed, is_cut_short) = Guesses::search(guesses::MOVES, |guesses| {
            let mut attempt = self.clone();
            attempt.mistake = attempt.follow(record, guesses).and_then(|()| attempt.check_end(record)).err();
            let reach = attempt.mistake.as_ref().map(|it| 2 * attempt.moves.len() + usize::from(it.written.is_some()));
            (attempt, reach)
        });
        if let Some(mistake) = &mut replayed.mistake {
            mistake.message += guesses::remark(!replayed.guessed.is_empty(), is_cut_short);
            let is_query = |word: &Word| word.text == "?" && word.at.offset < mistake.at.offset;
            if record.comments.iter().any(is_query) {
                mistake.message += "; a lone `?` is read as a comment, so write `unknown` for a move that is not known";
            }
        }
        replayed
    }

    fn follow(&mut self, record: &Record<'t>, guesses: &mut Guesses) -> Result<(), Mistake> {
        let mut reading = Reading::of(record, self.notation, &self.game)?;
        reading.is_checked = !(self.other_rules.is_some() && has_end_to_reach(record));
        let mut boards = record.boards.iter().peekable();
        let mut closing = record.closing;
        for (number, &word) in (1..).zip(&record.moves) {
            while let Some(board) = boards.next_if(|board| board.at.offset < word.at.offset) {
                self.check_board(board)?;
            }
            let could_be_result = number == record.moves.len()
                && closing.is_none()
                && !self.moves.is_empty()
                && results::ends_moves(word.text);
            if could_be_result && (self.game.outcome().is_some() || results::gives(word.text, &self.game.stores())) {
                results::check(word.text, &self.game, self.unswept.as_ref())
                    .map_err(|why| Mistake::new(word.at, why))?;
                (closing, self.result) = (Some(word), Some(word.text.into()));
            } else if let Err(mut mistake) = self.play_word(word, &reading, guesses) {
                if could_be_result {
                    mistake.message += &format!("; if this is the score, write `Result {}`", word.text);
                }
                return Err(mistake);
            }
        }
        boards.try_for_each(|board| self.check_board(board))?;
        match closing.filter(|word| results::gives_scores(word.text)) {
            Some(word) if self.clone().play_word(word, &reading, &mut Guesses::default()).is_ok() => {
                let (text, moves) = (quoted(word.text), word.text.replace(crate::text::is_dash, " "));
                let message =
                    format!("{text} could be the result or more moves; write `Result {}` or `{moves}`", word.text);
                Err(Mistake::new(word.at, message))
            }
            _ => Ok(()),
        }
    }

    fn play_word(&mut self, word: Word<'t>, reading: &Reading, guesses: &mut Guesses) -> Result<(), Mistake> {
        for word in self.notation.separate(self.game.rules(), word) {
            if self.moves.len() == MOVES {
                return Err(Mistake::new(word.at, format!("this game is over the limit of {MOVES} moves")));
            }
            let before = self.game.played.len();
            let witness = reading.play(&mut self.game, word.text, guesses).map_err(|message| {
                while self.game.played.len() > before && self.game.undo() {}
                Mistake { written: Some(word.text.into()), ..Mistake::new(word.at, message) }
            })?;
            self.moves.push((word, self.game.played.len() - before));
            self.guessed.extend(witness.is_guess.then_some(before));
            if let Some((laps, seeds)) = witness.period {
                self.endless = Some(Endless { ply: self.moves.len(), laps, seeds });
            }
            self.unswept = witness.unswept;
        }
        Ok(())
    }

    /// Holds a position that stands among the moves against the board. It need not give the marks.
    fn check_board(&self, tag: &Tag) -> Result<(), Mistake> {
        let (rules, state) = (self.game.rules(), &self.game.state);
        let has_rows_alone = tag.value.contains('/') && !tag.value.trim().contains(' ');
        if tag.value.contains('?') || has_rows_alone || self.unswept.is_some() {
            let checked = diagram_in(tag, &self.game)?.check(&rules.board, state, self.unswept.as_ref());
            return checked.map_err(|why| Mistake::new(tag.at, why));
        }
        let (given, game) = (position_in(tag, &self.game)?, &self.game);
        let seeds = |game: &Game| (game.rows(), game.extra(), game.stores());
        let is_same_turn = game.outcome().is_some() || given.player() == game.player();
        let marks_agree = !tag.value.contains('=') || given.state == game.state;
        if seeds(&given) == seeds(game) && marks_agree && is_same_turn {
            return Ok(());
        }
        let message = format!(
            "the moves lead to `{}`, and not to this position; if it begins another game, number that game from `1.`",
            game.position()
        );
        Err(Mistake::new(tag.at, message))
    }

    fn check_end(&self, record: &Record) -> Result<(), Mistake> {
        let game = &self.game;
        // Where an undecided move is given up depends on how a release counts its work.
        let is_undecided = game.outcome().is_some_and(|outcome| outcome.kind == OutcomeKind::Undecided)
            && !(self.other_rules.is_some() && has_end_to_reach(record));
        let shows_end = record.tag("Sower").is_some() && !is_undecided;
        // Other programs may mean something else by `Score`, such as the value of a position.
        let is_score =
            |tag: &Tag| tag.is("Score") && !is_undecided && (shows_end || results::ends_moves(tag.value.trim()));
        for tag in record.tags.iter().filter(|tag| tag.is("Result") || is_score(tag)) {
            results::check(&tag.value, game, self.unswept.as_ref()).map_err(|why| Mistake::new(tag.at, why))?;
        }
        let Some(tag) = record.tag("End").filter(|_| shows_end) else { return Ok(()) };
        let reached = game.position();
        let is_same_board = self.other_rules.is_some() && seeds_and_turn(&tag.value) == seeds_and_turn(&reached);
        if is_same_board || position_in(tag, game).is_ok_and(|end| end.state == game.state) {
            return Ok(());
        }
        Err(Mistake::new(tag.at, format!("the moves lead to `{reached}`, and not to the record's `End`")))
    }
}
