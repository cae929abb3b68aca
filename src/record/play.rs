//! Plays a record's moves, and checks what it says about them.

use serde::Serialize;

use super::witness::Witness;
use super::{MOVES, Mistake, Notation, Record, Tag, Word, fingerprint, results};
use crate::engine::{Effect, Stage};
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
    pub mistake: Option<Mistake>,
    /// How the rules that the record was played under differ from these, if it says so.
    pub other_rules: Option<String>,
    pub endless: Option<Endless>,
    /// The result that the record gives, unless that is `*`.
    pub result: Option<String>,
    /// The stores before the latest move's leftover seeds were shared out, if they were.
    unswept: Option<Vec<u32>>,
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
    let mut attempts: Vec<Replayed> = attempts.collect();
    for attempt in &mut attempts {
        attempt.mistake = attempt.follow(record).and_then(|()| attempt.check_end(record)).err();
    }
    attempts.sort_by_key(|attempt| (attempt.mistake.is_some(), std::cmp::Reverse(attempt.moves.len())));
    let mut best = attempts.remove(0);
    if let Some(other) = attempts.iter().find(|other| other.mistake.is_none() && other.game.state != best.game.state) {
        let (one, other) = (best.notation.name(), other.notation.name());
        let message = format!(
            "these moves are legal in both {one} and {other} notation; say which, as in `[Notation \"{other}\"]`"
        );
        while best.game.undo() {}
        (best.moves, best.endless, best.mistake) = (Vec::new(), None, Some(Mistake::new(record.at, message)));
    }
    best
}

fn position_in(tag: &Tag, game: &Game) -> Result<Game, Mistake> {
    Game::from_position(&game.ruleset, &tag.value)
        .map_err(|error| Mistake::new(tag.at, format!("the {} tag cannot be read: {error}", quoted(tag.name))))
}

fn set_up(record: &Record, start: &Game) -> Result<Game, Mistake> {
    match (record.tag("Position"), record.tag("FEN")) {
        (Some(_), Some(second)) => Err(Mistake::new(second.at, "this game has both a `Position` and a `FEN` tag")),
        (Some(tag), None) | (None, Some(tag)) => position_in(tag, start),
        (None, None) => Ok(start.clone()),
    }
}

/// The notations that the record may be in: one at least.
fn candidates(record: &Record, game: &Game, options: &Options) -> Result<Vec<Notation>, Mistake> {
    let rules = game.rules();
    let tagged = record.tag("Notation").map(|tag| {
        let known = listed(Notation::ALL.map(Notation::name), "and");
        Notation::named(&tag.value).ok_or_else(|| {
            Mistake::new(tag.at, format!("there is no notation {}; there are {known}", quoted(&tag.value)))
        })
    });
    if let Some(notation) = tagged.transpose()?.or(record.tag("Sower").map(|_| Notation::Sower)).or(options.notation) {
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
    fn follow(&mut self, record: &Record<'t>) -> Result<(), Mistake> {
        let shows_marks = record.moves.iter().any(|word| self.notation.shows_mark(word.text));
        let must_only_reach_end = self.other_rules.is_some() && has_end_to_reach(record);
        let checks = if must_only_reach_end { Checks::None } else { Checks::All { shows_marks } };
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
                results::check(word.text, &self.game, self.unswept.as_deref())
                    .map_err(|why| Mistake::new(word.at, why))?;
                (closing, self.result) = (Some(word), Some(word.text.into()));
            } else if let Err(mut mistake) = self.play_word(word, checks) {
                if could_be_result {
                    mistake.message += &format!("; if this is the score, write `Result {}`", word.text);
                }
                return Err(mistake);
            }
        }
        boards.try_for_each(|board| self.check_board(board))?;
        match closing.filter(|word| results::gives_scores(word.text)) {
            Some(word) if self.clone().play_word(word, checks).is_ok() => {
                let (text, moves) = (quoted(word.text), word.text.replace(crate::text::is_dash, " "));
                let message =
                    format!("{text} could be the result or more moves; write `Result {}` or `{moves}`", word.text);
                Err(Mistake::new(word.at, message))
            }
            _ => Ok(()),
        }
    }

    fn play_word(&mut self, word: Word<'t>, checks: Checks) -> Result<(), Mistake> {
        for word in self.notation.separate(self.game.rules(), word) {
            if self.moves.len() == MOVES {
                return Err(Mistake::new(word.at, format!("this game is over the limit of {MOVES} moves")));
            }
            let before = self.game.played.len();
            if let Err(message) = self.play_move(word, checks) {
                while self.game.played.len() > before && self.game.undo() {}
                return Err(Mistake { written: Some(word.text.into()), ..Mistake::new(word.at, message) });
            }
            self.moves.push((word, self.game.played.len() - before));
        }
        Ok(())
    }

    fn play_move(&mut self, word: Word, checks: Checks) -> Result<(), String> {
        let (game, written) = (&mut self.game, quoted(word.text));
        if let Some(outcome) = game.outcome() {
            return Err(format!("{written} comes after the end of the game. {outcome}"));
        }
        let meaning = self.notation.read(game, word.text)?;
        let subject = match self.notation {
            Notation::Sower => written,
            _ => format!("{written} ({})", meaning.name),
        };
        let mut witness = Witness::new(game);
        game.play_observed(&meaning.name, &mut witness).map_err(|why| format!("{subject} is illegal: {why}"))?;
        if let Some(plays_on) = meaning.plays_on {
            let chose = answer_choice(game, plays_on, &mut witness);
            if plays_on && !chose {
                return Err(format!("{subject} plays on, but the move offers no choice to stop"));
            }
        }
        if let Checks::All { shows_marks } = checks {
            witness.check(&meaning, game, shows_marks).map_err(|why| format!("{subject} {why}"))?;
        }
        if let Some((laps, seeds)) = witness.period {
            self.endless = Some(Endless { ply: self.moves.len() + 1, laps, seeds });
        }
        self.unswept = witness.unswept;
        Ok(())
    }

    /// Holds a position that stands among the moves against the board. It need not give the marks.
    fn check_board(&self, tag: &Tag) -> Result<(), Mistake> {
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
            results::check(&tag.value, game, self.unswept.as_deref()).map_err(|why| Mistake::new(tag.at, why))?;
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

/// Whether what is written of each move, such as its capture, is held against the play.
#[derive(Clone, Copy)]
enum Checks {
    None,
    All {
        /// The record notes new marks, so that a move which has no such note must make none.
        shows_marks: bool,
    },
}

/// Stops or plays on, if the move waits for that choice, and says whether it did.
fn answer_choice(game: &mut Game, plays_on: bool, witness: &mut Witness) -> bool {
    let actions = &game.rules().actions;
    let stops = |index: usize| actions[usize::from(game.legal[index].action)].effects.contains(&Effect::EndMove);
    let is_offered = matches!(game.state.stage, Stage::Choice { .. }) && game.legal.len() == 2 && stops(0) != stops(1);
    if is_offered {
        game.play_nth(usize::from(stops(0) == plays_on), witness);
    }
    is_offered
}
