//! Plays a record's moves, and checks what it says about them.

use serde::Serialize;

use super::notations::{Landing, Meaning};
use super::{MOVES, Mistake, Notation, Record, Tag, Word, fingerprint, results};
use crate::Game;
use crate::engine::{Effect, Happening, Observer, Place, RegisterId, Stage, State};
use crate::notation::{pits, place_name};
use crate::text::{counted, listed, quoted};

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// The notation of records that name none. Otherwise it is told from the moves.
    pub notation: Option<Notation>,
    /// Plays a record although it says that it was played under other rules.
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
pub struct Replayed<'t> {
    /// The game after the last good move.
    pub game: Game,
    pub notation: Notation,
    /// Each good move as it is written, and how many of the game's own moves it stands for.
    pub moves: Vec<(&'t str, usize)>,
    pub mistake: Option<Mistake>,
    /// How the rules that the record was played under differ from these, if it says so.
    pub other_rules: Option<String>,
    pub endless: Option<Endless>,
}

/// What one written move did.
pub(super) struct Witness {
    pub captured: i32,
    store: Place,
    /// The mover's store after the latest capture, which is before any leftovers are swept up.
    total: i32,
    laps: u32,
    landing: Option<Place>,
    /// The interpreter's own note of the holes captured from, which is no mark to a player.
    taken: Option<RegisterId>,
    marked: Option<Place>,
    period: Option<(u64, u64)>,
}

impl Witness {
    pub fn new(game: &Game) -> Self {
        let (store, taken) = (game.rules().board.store(game.state.player()), game.rules().kept.taken);
        let total = game.state.seeds(store);
        Self { captured: 0, store, total, laps: 0, landing: None, taken, marked: None, period: None }
    }
}

impl Observer for Witness {
    fn see(&mut self, happening: Happening, state: &State) {
        match happening {
            Happening::Dropped(place) if self.laps == 1 => self.landing = Some(place),
            Happening::Moved { seeds, capture: true, .. } => {
                (self.captured, self.total) = (self.captured.saturating_add(seeds), state.seeds(self.store));
            }
            Happening::Marked { mark, place, holder: Some(_) } if Some(mark) != self.taken => self.marked = Some(place),
            Happening::Endless { laps, drops } => self.period = Some((laps, drops)),
            Happening::Lap { .. } => self.laps += 1,
            _ => {}
        }
    }
}

/// Plays a record from its own position, or else from `start`, whose ruleset it is played under.
pub fn play<'t>(record: &Record<'t>, start: &Game, options: &Options) -> Replayed<'t> {
    let difference = fingerprint::difference(record, &start.ruleset);
    let other_rules = difference.as_ref().map(|difference| difference.message.clone());
    let begun = |game: &Game, notation, mistake| Replayed {
        game: game.clone(),
        notation,
        moves: Vec::new(),
        mistake,
        other_rules: other_rules.clone(),
        endless: None,
    };
    let prepared = fingerprint::check_version(record)
        .and_then(|()| record.mistake.clone().or(difference.filter(|_| !options.other_rules)).map_or(Ok(()), Err))
        .and_then(|()| Ok((set_up(record, start)?, candidates(record, start, options)?)));
    let (start, candidates) = match prepared {
        Ok(prepared) => prepared,
        Err(mistake) => return begun(start, Notation::Sower, Some(mistake)),
    };
    let mut attempts: Vec<Replayed> = candidates.into_iter().map(|notation| begun(&start, notation, None)).collect();
    for attempt in &mut attempts {
        attempt.mistake = attempt.follow(record).and_then(|()| check_end(record, &attempt.game)).err();
    }
    attempts.sort_by_key(|attempt| (attempt.mistake.is_some(), std::cmp::Reverse(attempt.moves.len())));
    let best = attempts.remove(0);
    match attempts.iter().find(|other| other.mistake.is_none() && other.game.state != best.game.state) {
        None => best,
        Some(other) => {
            let (one, other) = (best.notation.name(), other.notation.name());
            let message = format!(
                "these moves are legal in both {one} and {other} notation; say which, as in `[Notation \"{other}\"]`"
            );
            begun(&start, best.notation, Some(Mistake::new(record.at, message)))
        }
    }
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
    let is_declared = |notation: &Notation| {
        *notation == Notation::Sower || game.ruleset.compiled.notations.contains(&notation.name())
    };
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

fn check_end(record: &Record, game: &Game) -> Result<(), Mistake> {
    // Where an undecided move is given up depends on how a release counts its work.
    let is_undecided = game.outcome().is_some_and(|outcome| outcome.kind == crate::OutcomeKind::Undecided);
    let shows_end = record.tag("Sower").is_some() && !is_undecided;
    for tag in record.tags.iter().filter(|tag| tag.is("Result") || (shows_end && tag.is("Score"))) {
        results::check(&tag.value, game).map_err(|message| Mistake::new(tag.at, message))?;
    }
    let Some(tag) = record.tag("End").filter(|_| shows_end) else { return Ok(()) };
    if position_in(tag, game).is_ok_and(|end| end.state == game.state) {
        return Ok(());
    }
    let message = format!(
        "the moves lead to `{}`, and not to the record's `End`; if they were changed on purpose, delete that tag",
        game.position()
    );
    Err(Mistake::new(tag.at, message))
}

impl<'t> Replayed<'t> {
    fn follow(&mut self, record: &Record<'t>) -> Result<(), Mistake> {
        let (notation, ruleset) = (self.notation, self.game.ruleset.clone());
        let shows_marks = record.moves.iter().any(|word| notation.shows_mark(word.text));
        for word in record.moves.iter().flat_map(|&word| notation.separate(&ruleset.compiled.rules, word)) {
            if self.moves.len() == MOVES {
                return Err(Mistake::new(word.at, format!("this game is over the limit of {MOVES} moves")));
            }
            let before = self.game.played.len();
            if let Err(message) = self.step(word, shows_marks) {
                while self.game.played.len() > before && self.game.undo() {}
                return Err(Mistake { written: Some(word.text.into()), ..Mistake::new(word.at, message) });
            }
            self.moves.push((word.text, self.game.played.len() - before));
        }
        Ok(())
    }

    fn step(&mut self, word: Word, shows_marks: bool) -> Result<(), String> {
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
        check(&meaning, &witness, game, shows_marks).map_err(|why| format!("{subject} {why}"))?;
        if let Some((laps, seeds)) = witness.period {
            self.endless = Some(Endless { ply: self.moves.len() + 1, laps, seeds });
        }
        Ok(())
    }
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

/// `Err` says what the move does instead of what is written, fit to follow the move.
fn check(meaning: &Meaning, witness: &Witness, game: &Game, shows_marks: bool) -> Result<(), String> {
    let rules = game.rules();
    let name = |place: Option<Place>| place.map_or("no hole".into(), |place| place_name(&rules.board, place));
    let (ends, number) = (name(witness.landing), witness.landing.and_then(|place| pits::number(rules, place)));
    match meaning.landing {
        Some(Landing::At(place)) if witness.landing != Some(place) => {
            return Err(format!("ends in {ends}, but the record says {}", name(Some(place))));
        }
        Some(Landing::Numbered(recorded)) if number != Some(recorded) => {
            let ends = number.map_or(ends.clone(), |number| format!("pit {number} ({ends})"));
            return Err(format!("ends in {ends}, but the record says pit {recorded}"));
        }
        _ => {}
    }
    if let Some(recorded) = meaning.captured.filter(|&recorded| recorded != witness.captured) {
        let seeds = |seeds| if seeds == 0 { "nothing".into() } else { counted(seeds, "seed") };
        return Err(format!("captures {}, but the record says {}", seeds(witness.captured), seeds(recorded)));
    }
    if let Some(recorded) = meaning.total.filter(|&recorded| recorded != witness.total) {
        return Err(format!("brings the mover's store to {}, but the record says {recorded}", witness.total));
    }
    match (meaning.marks, witness.marked) {
        (true, None) => Err("marks no hole, but the record says that it does".into()),
        (false, Some(_)) if shows_marks => {
            Err(format!("marks {}, but the record does not say so", name(witness.marked)))
        }
        _ => Ok(()),
    }
}
