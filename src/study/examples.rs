//! Plays a ruleset's examples, and says where one parts from the rules.

use std::collections::BTreeSet;

use crate::diagnostic::Span;
use crate::engine::{
    Happening, History, Interpreter, Observer, OriginId, Per, Place, Refusal, Register, RegisterKind, Rules, Seat,
    SeedKind, Stage, State, Verdict,
};
use crate::notation::position::{self, Setup};
use crate::notation::{self, moves, place_name, registers, row_letter, seat_word};
use crate::record::guesses::{self, Guesses};
use crate::resolve::{Example, Fact, Step};
use crate::syntax::line::Unit;
use crate::text::{counted, quoted};
use crate::{Game, Player, Ruleset};

/// More laps than one line can list.
const LAPS: usize = crate::limits::STATEMENT_TOKENS;

/// What came of playing one example.
pub struct Trial {
    /// The game as far as it got, unless its position could not be set up.
    pub game: Option<Game>,
    /// The first line that did not hold, and how.
    pub failure: Option<(Span, String)>,
    /// The moves, options and rules that acted or ended the game.
    pub fired: BTreeSet<OriginId>,
}

impl Trial {
    /// Where and why `sower test` fails the example. One that is marked `known false` fails by holding.
    pub fn fault(&self, example: &Example) -> Option<(Span, String)> {
        match (example.known_false, &self.failure) {
            (true, None) => Some((example.span, "it is marked `known false`, but it holds".to_owned())),
            (true, Some(_)) => None,
            (false, failure) => failure.clone(),
        }
    }
}

/// What the latest move did.
#[derive(Default)]
pub struct Witness {
    captured: i32,
    endless: Option<(u64, u64)>,
    /// Whose move it is. In a race, the others' laps are not its own.
    mover: Option<Seat>,
    /// Where each lap ended, up to [`LAPS`] of them.
    landings: Vec<Option<Place>>,
    fired: BTreeSet<OriginId>,
}

impl Observer for Witness {
    fn see(&mut self, happening: Happening, state: &State) {
        let is_own = self.mover.is_none_or(|mover| mover == state.mover) && self.landings.len() < LAPS;
        match happening {
            Happening::Rule(origin) => drop(self.fired.insert(origin)),
            Happening::Moved { seeds, capture: true, .. } => self.captured = self.captured.saturating_add(seeds),
            Happening::Lap { .. } if is_own => self.landings.push(None),
            Happening::Dropped(place) if is_own => {
                self.landings.last_mut().into_iter().for_each(|it| *it = Some(place))
            }
            Happening::Endless { laps, drops } => self.endless = Some((laps, drops)),
            _ => {}
        }
    }
}

/// Plays an example under `ruleset`, whatever choices the example names.
pub fn run(ruleset: &Ruleset, example: &Example) -> Trial {
    let start = match set_up(ruleset, example) {
        Ok(game) => game,
        Err(failure) => return Trial { game: None, failure: Some(failure), fired: BTreeSet::new() },
    };
    let (mut trial, is_cut_short) = Guesses::search(guesses::MOVES, |guesses| {
        let (mut game, mut witness) = (start.clone(), Witness::default());
        let mut steps = example.steps.iter().enumerate();
        let failure = steps
            .find_map(|(at, (step, span))| Some((at, (*span, check(&mut game, step, &mut witness, guesses).err()?))));
        witness.fired.extend(game.state.outcome().map(|outcome| outcome.cause));
        let (reach, failure) = failure.unzip();
        (Trial { game: Some(game), failure, fired: witness.fired }, reach)
    });
    if let Some((span, why)) = &mut trial.failure {
        let is_unknown = |step: &Step| matches!(step, Step::Play(name) if guesses::is_unknown(start.rules(), name));
        *why += guesses::remark(example.steps.iter().any(|(step, at)| at < span && is_unknown(step)), is_cut_short);
    }
    trial
}

/// The game at an example's position.
pub fn set_up(ruleset: &Ruleset, example: &Example) -> Result<Game, (Span, String)> {
    let whole = |error: crate::Error| (example.span, error.to_string());
    let start = Game::new(ruleset).map_err(whole)?;
    if example.setup.is_empty() {
        return Ok(start);
    }
    Game::from_setup(ruleset, arrange(&start, example)?).map_err(whole)
}

fn arrange(start: &Game, example: &Example) -> Result<Setup, (Span, String)> {
    let (rules, facts) = (start.rules(), || example.setup.iter().map(|(fact, _)| fact));
    let mover = facts().find_map(|fact| if let Fact::Turn(seat) = fact { Some(*seat) } else { None });
    let mover = mover.filter(|seat| seat.index() < rules.board.seats).unwrap_or(rules.first_player);
    let mut setup = match facts().any(|fact| matches!(fact, Fact::Row(..))) {
        true => Setup::empty(rules, mover),
        false => Setup::altering(start.state.clone()),
    };
    for (fact, span) in &example.setup {
        apply(rules, &mut setup, fact).map_err(|why| (*span, why))?;
    }
    Ok(setup)
}

/// The moves, rules and conditions that a file states, each of which play could show at work.
pub fn stated_rules(rules: &Rules) -> BTreeSet<OriginId> {
    let acting = rules.events.iter().flatten().map(|rule| rule.origin).chain(rules.actions.iter().map(|it| it.origin));
    acting.chain(rules.refusers()).filter(|&origin| rules.origin(origin).span.is_some()).collect()
}

/// The rules that act before the first move.
pub fn opening_rules(rules: &Rules) -> BTreeSet<OriginId> {
    let mut witness = Witness::default();
    Interpreter::new(rules).start(&mut History::default(), &mut witness);
    witness.fired
}

/// What fired in a trial or in setting it up, and the conditions that refused a move on the way.
pub fn exercised(ruleset: &Ruleset, example: &Example, trial: &Trial) -> BTreeSet<OriginId> {
    let (Some(game), Ok(start)) = (&trial.game, Game::new(ruleset)) else { return BTreeSet::new() };
    let mut interpreter = Interpreter::new(game.rules());
    let mut witness = Witness { fired: trial.fired.clone(), ..Witness::default() };
    let is_laid_out = example.setup.iter().any(|(fact, _)| matches!(fact, Fact::Row(..) | Fact::Position(_)));
    match arrange(&start, example) {
        Ok(mut setup) if is_laid_out && setup.state.stage == Stage::Move => {
            interpreter.resume(&mut setup.state, &mut History::default(), &mut witness);
        }
        _ if is_laid_out => {}
        _ => witness.fired.extend(opening_rules(game.rules())),
    }
    for state in game.played.iter().map(|played| &played.before).chain([&game.state]) {
        interpreter.list_with_refusals(state, &mut |_, refusal| {
            if let Refusal::Guard(origin) | Refusal::Outdone(origin) = refusal {
                witness.fired.insert(origin);
            }
        });
    }
    witness.fired
}

fn seated(rules: &Rules, seat: Seat) -> Result<Seat, String> {
    if seat.index() < rules.board.seats { Ok(seat) } else { Err(format!("this game has no {}", Player::at(seat))) }
}

fn holes(rules: &Rules, names: &[String]) -> Result<Vec<Place>, String> {
    let hole = |name: &String| {
        notation::hole(&rules.board, name)
            .ok_or_else(|| format!("this board has no hole {}", quoted(&name.to_uppercase())))
    };
    names.iter().map(hole).collect()
}

pub fn in_full(seeds: &[Option<i32>]) -> Result<Vec<i32>, String> {
    let why = "a position to begin from needs every number; `?` belongs in an `expect` line";
    seeds.iter().copied().collect::<Option<_>>().ok_or_else(|| why.into())
}

fn apply(rules: &Rules, setup: &mut Setup, fact: &Fact) -> Result<(), String> {
    match fact {
        Fact::Position(text) => *setup = position::parse(rules, text)?,
        Fact::Row(row, seeds) => setup.set_row(rules, *row, &in_full(seeds)?)?,
        Fact::Extra(seeds) => setup.set_extra(rules, &in_full(seeds)?)?,
        Fact::Stores(seeds) => setup.set_stores(rules, &in_full(seeds)?)?,
        Fact::Turn(seat) => setup.state.mover = seated(rules, *seat)?,
        Fact::Round(round) => setup.state.round = (*round).max(1),
        Fact::Mark { name, holes: names, holder } => {
            let mark = mark_named(rules, name)?;
            if names.is_empty() {
                setup.state.values_mut(mark).fill(0);
            }
            for hole in holes(rules, names)? {
                let holder = holder.or(setup.state.owner(rules, hole)).unwrap_or(Seat::SOUTH);
                setup.state.values_mut(mark)[hole.index()] |= seated(rules, holder)?.bit();
            }
        }
        Fact::Owner { holes: names, owner } => {
            for name in names {
                setup.set_register(rules, "owner", &format!("{name}:{}", seat_word(*owner)))?;
            }
        }
        Fact::Set { name, value } => setup.set_register(rules, name, value)?,
        Fact::Seed { name, places: names, owner } => {
            let kinds = kinds_named(rules, name, *owner)?;
            kinds.iter().for_each(|kind| setup.state.values_mut(rules.register(kind.lying)).fill(0));
            for place in places(rules, names)? {
                let owner = setup.state.owner(rules, place);
                let kind = kinds.iter().find(|kind| kind.owner == owner).unwrap_or(&kinds[0]);
                setup.state.values_mut(rules.register(kind.lying))[place.index()] += 1;
            }
        }
    }
    Ok(())
}

fn mark_named<'r>(rules: &'r Rules, name: &str) -> Result<&'r Register, String> {
    let register = position::register(rules, name)?;
    if register.kind == RegisterKind::Mark { Ok(register) } else { Err(format!("`{name}` is not a mark")) }
}

fn agree<T: PartialEq>(expected: T, found: T, what: &str, show: impl Fn(&T) -> String) -> Result<(), String> {
    if expected == found {
        Ok(())
    } else {
        Err(format!("expected {what} {}, but found {}", show(&expected), show(&found)))
    }
}

/// Holds a list of seeds, some of which may not be known, against those found.
fn agree_in_part(expected: &[Option<i32>], found: &[i32], what: &str) -> Result<(), String> {
    if expected.len() == found.len() && expected.iter().zip(found).all(|(it, &found)| it.unwrap_or(found) == found) {
        return Ok(());
    }
    agree(expected.to_vec(), found.iter().copied().map(Some).collect(), what, |seeds| {
        let words: Vec<String> = seeds.iter().map(|it| it.map_or("?".into(), |seeds| seeds.to_string())).collect();
        format!("[{}]", words.join(" "))
    })
}

fn names(names: &BTreeSet<String>) -> String {
    if names.is_empty() { "none".into() } else { names.iter().cloned().collect::<Vec<_>>().join(" ") }
}

/// A bare `store` is whichever one the seed fell in.
fn landing_name(rules: &Rules, place: Option<Place>, expected: Option<&String>) -> String {
    match place {
        Some(place) if !rules.board.is_hole(place) && expected.is_some_and(|name| name == "store") => "store".into(),
        Some(place) => place_name(&rules.board, place),
        None => "no hole".into(),
    }
}

/// The entry for a kind of seed, or for each player's if it has owners and none is named.
fn kinds_named<'r>(rules: &'r Rules, name: &str, owner: Option<Seat>) -> Result<Vec<&'r SeedKind>, String> {
    let is_meant = |kind: &&SeedKind| kind.name == name && owner.is_none_or(|owner| kind.owner == Some(owner));
    let kinds: Vec<_> = rules.kinds.iter().filter(is_meant).collect();
    let whose = owner.map_or(String::new(), |owner| format!(" that {} can own", Player::at(owner)));
    if kinds.is_empty() { Err(format!("this game has no kind of seed called `{name}`{whose}")) } else { Ok(kinds) }
}

fn places(rules: &Rules, names: &[String]) -> Result<Vec<Place>, String> {
    names.iter().map(|name| registers::place(&rules.board, &name.to_lowercase())).collect()
}

/// Plays one step, or holds it against the game. `witness` carries what the latest move did from step to step.
pub fn check(game: &mut Game, step: &Step, witness: &mut Witness, guesses: &mut Guesses) -> Result<(), String> {
    match step {
        Step::Play(name) => {
            *witness = Witness {
                fired: std::mem::take(&mut witness.fired),
                mover: Some(game.state.mover),
                ..Witness::default()
            };
            let played = match guesses::is_unknown(game.rules(), name) {
                true => guesses.pick(game).map(|index| game.play_nth(index, witness)),
                false => game.play_observed(name, witness).map_err(|error| error.to_string()),
            };
            guesses.spend(game);
            played.map_err(|why| format!("the move was refused: {why}"))
        }
        Step::Fact(fact) => check_fact(game, fact),
        Step::Captured(seeds) => agree(*seeds, witness.captured, "a capture of", |&seeds| counted(seeds, "seed")),
        Step::Landing(hole) => {
            let found = landing_name(game.rules(), witness.landings.first().copied().flatten(), Some(hole));
            agree(hole, &found, "the first lap to end in", |name| name.to_string())
        }
        Step::LapsEnd(holes) => {
            let ends = witness.landings.iter().enumerate();
            let found: Vec<String> = ends.map(|(lap, &end)| landing_name(game.rules(), end, holes.get(lap))).collect();
            agree(holes, &found, "the laps to end in", |names| match names.len() {
                0 => "no lap".into(),
                1..=40 => names.join(" "),
                _ => format!("{} …", names[..40].join(" ")),
            })
        }
        Step::Best(name) => {
            guesses.spend_on_solving();
            super::best::check(game, name)
        }
        Step::OneSolution(moves) => {
            guesses.spend_on_solving();
            super::best::check_one_solution(game, moves)
        }
        Step::Moves(expected) => {
            let legal = moves::names(game.rules(), &game.legal);
            let spelt = |name: &String| {
                moves::find(&game.ruleset, &game.state, &game.legal, name)
                    .map_or(name.clone(), |index| legal[index].clone())
            };
            agree(expected.iter().map(spelt).collect(), legal.iter().cloned().collect(), "the moves", names)
        }
        Step::Refused(name) => match moves::is_playable(game.rules(), &game.state, &game.legal, name)? {
            true => Err(format!("expected {} to be refused, but it is legal", quoted(name))),
            false => Ok(()),
        },
        Step::Result(verdict) => agree(
            verdict.map(|verdict| game.rules().for_side(verdict)),
            game.state.outcome().map(|outcome| outcome.verdict),
            "the result",
            |verdict| match verdict {
                Some(Verdict::Win(seat)) => format!("`{} wins`", seat_word(*seat)),
                Some(Verdict::Draw) => "`draw`".into(),
                Some(Verdict::Loss) => "`loss`".into(),
                Some(Verdict::NoResult) => "`no result`".into(),
                Some(Verdict::Undecided) => "`undecided`".into(),
                None => "`unfinished`".into(),
            },
        ),
        Step::Scores(expected) => {
            let mut interpreter = Interpreter::new(game.rules());
            let scores: Vec<i32> =
                game.rules().board.all_seats().map(|seat| interpreter.score(&game.state, seat)).collect();
            agree_in_part(&expected.iter().copied().map(Some).collect::<Vec<_>>(), &scores, "the scores")
        }
        Step::Endless(period) => {
            let (laps, drops) =
                witness.endless.ok_or("expected the move to be endless, but it was not found to repeat")?;
            let Some((expected, unit)) = *period else { return Ok(()) };
            let circuit = game.rules().tracks[0].region.list(game.state.mover).len() as f64;
            let (found, noun) = match unit {
                Unit::Laps => (laps as f64, "lap"),
                Unit::Seeds => (drops as f64, "seed"),
                Unit::Circuits => (drops as f64 / circuit, "circuit"),
            };
            agree(f64::from(expected), found, "the move to repeat after", |period| counted(period, noun))
        }
    }
}

fn check_fact(game: &Game, fact: &Fact) -> Result<(), String> {
    let (rules, state) = (game.rules(), &game.state);
    let board = &rules.board;
    match fact {
        Fact::Position(text) => {
            let expected = Game::from_position(&game.ruleset, text).map_err(|error| error.to_string())?;
            agree(expected.position(), game.position(), "the position", |text| format!("`{text}`"))
        }
        Fact::Row(row, seeds) => {
            let found =
                state.rows(rules).nth(*row).ok_or_else(|| format!("this board has no row {}", row_letter(*row)))?;
            agree_in_part(seeds, found, &format!("row {}", row_letter(*row)))
        }
        Fact::Extra(seeds) => agree_in_part(seeds, state.extra_holes(rules), "the extra holes"),
        Fact::Stores(seeds) => agree_in_part(seeds, state.stores(rules), "the stores"),
        Fact::Turn(_) if state.outcome().is_some() => Err("expected play to go on, but the game is over".into()),
        Fact::Turn(seat) => agree(*seat, state.player(), "the turn of", |&seat| Player::at(seat).to_string()),
        Fact::Round(round) => agree(*round, state.round, "round", u32::to_string),
        Fact::Mark { name, holes: expected, holder } => {
            let (mark, bits) = (mark_named(rules, name)?, holder.map_or(!0, Seat::bit));
            let marked = board.all_holes().filter(|hole| state.values(mark)[hole.index()] & bits != 0);
            let spell = |hole| place_name(board, hole);
            agree(
                holes(rules, expected)?.into_iter().map(spell).collect(),
                marked.map(spell).collect(),
                &format!("`{name}` on"),
                names,
            )
        }
        Fact::Owner { holes: expected, owner } => holes(rules, expected)?.into_iter().try_for_each(|hole| {
            let what = format!("{} to belong to", place_name(board, hole));
            agree(Some(*owner), state.owner(rules, hole), &what, |seat| {
                seat.map_or("nobody".into(), |seat| Player::at(seat).to_string())
            })
        }),
        Fact::Seed { name, places: expected, owner } => {
            let (kinds, mut expected) = (kinds_named(rules, name, *owner)?, places(rules, expected)?);
            let count = |place| kinds.iter().map(|kind| state.of_kind(rules, kind, Some(place))).sum::<i32>();
            let found = board.all_places().flat_map(|place| std::iter::repeat_n(place, count(place) as usize));
            expected.sort();
            agree(expected, found.collect(), &format!("`{name}` in"), |places| match &places[..] {
                [] => "none".into(),
                _ => places.iter().map(|&place| place_name(board, place)).collect::<Vec<_>>().join(" "),
            })
        }
        Fact::Set { name, value } => {
            let (register, mut expected) = (position::register(rules, name)?, Setup::altering(state.clone()));
            if register.per == Per::Hole {
                expected.state.values_mut(register).copy_from_slice(rules.start_values(register));
            }
            expected.set_register(rules, name, value)?;
            let text = |state| position::register_text(rules, register, state);
            agree(text(&expected.state), text(state), &format!("`{name}` to be"), String::clone)
        }
    }
}
