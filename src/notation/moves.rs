//! The names of moves.
//!
//! A move is its place. Whatever tells it from the other moves of that place follows a colon: the
//! name of its kind, its direction (`cw` or `ccw`), and the number of seeds where that is chosen.

use std::fmt::Write;

use smallvec::SmallVec;

use super::{hole, place_name};
use crate::Ruleset;
use crate::engine::{Direction, Interpreter, Lift, Move, Place, Refusal, Rules, Stage, State};
use crate::resolve::literals;
use crate::text::{canonical, closest, listed, quoted};

/// The name of one of the `legal` moves.
pub fn name(rules: &Rules, legal: &[Move], chosen: Move) -> String {
    let mut name = String::new();
    write_name(rules, legal, chosen, &mut name);
    name
}

/// Adds the same to a text.
pub fn write_name(rules: &Rules, legal: &[Move], chosen: Move, text: &mut String) {
    if chosen == Move::PASS {
        return text.push_str("pass");
    }
    let kind = &rules.actions[usize::from(chosen.action)].name;
    if chosen.place == Place::NONE {
        return text.push_str(kind);
    }
    // A store is plain `store`, unless there are moves from several.
    let is_store = |place| rules.board.keeper(place).is_some();
    match is_store(chosen.place) && !legal.iter().any(|other| is_store(other.place) && other.place != chosen.place) {
        true => text.push_str("store"),
        false => literals::write_place_name(&rules.board, chosen.place, text),
    }
    let rivals = || legal.iter().filter(|other| other.place == chosen.place);
    if !kind.is_empty() && rivals().any(|other| other.action != chosen.action) {
        text.extend([":", kind]);
    }
    if rivals().any(|other| other.action == chosen.action && other.direction != chosen.direction) {
        text.push_str(if chosen.direction == Direction::Clockwise { ":cw" } else { ":ccw" });
    }
    if chosen.seeds > 0 {
        let _ = write!(text, ":{}", chosen.seeds);
    }
}

/// The names of all the legal moves.
pub fn names(rules: &Rules, legal: &[Move]) -> Vec<String> {
    let mut names = Vec::with_capacity(legal.len());
    each_name(rules, legal, |name| names.push(name.to_owned()));
    names
}

/// The same, one at a time.
pub fn each_name(rules: &Rules, legal: &[Move], mut take: impl FnMut(&str)) {
    // A name does not depend on the other numbers of seeds, of which there may be thousands.
    let (mut kinds, mut name) = (SmallVec::<[Move; 16]>::from_slice(legal), String::new());
    kinds.dedup_by_key(|kind| Move { seeds: 0, ..*kind });
    for &chosen in legal {
        name.clear();
        write_name(rules, &kinds, chosen, &mut name);
        take(&name);
    }
}

/// The hole that a move lifts, marks or takes, or `store` if its seeds come from there.
pub fn source(rules: &Rules, chosen: Move) -> Option<String> {
    let place = chosen.place.some()?;
    let enters = matches!(rules.actions[usize::from(chosen.action)].lift, Lift::Enter(_));
    Some(if enters || !rules.board.is_hole(place) { "store".into() } else { place_name(&rules.board, place) })
}

/// A move as someone typed it, which may leave out what the position settles.
#[derive(Default)]
struct Written {
    place: Option<Place>,
    kind: Option<String>,
    direction: Option<Direction>,
    seeds: Option<u32>,
}

impl Written {
    fn read(rules: &Rules, state: &State, text: &str) -> Result<Self, String> {
        let (board, mut written) = (&rules.board, Self::default());
        for (index, part) in text.split(':').map(|part| canonical(part.trim())).enumerate() {
            let store = board.all_seats().map(|seat| board.store(seat)).find(|&store| place_name(board, store) == part);
            let repeated = match part.as_str() {
                "store" if index == 0 => written.place.replace(board.store(state.player())).is_some(),
                "cw" | "clockwise" if index > 0 => written.direction.replace(Direction::Clockwise).is_some(),
                "ccw" | "acw" | "anticlockwise" if index > 0 => {
                    written.direction.replace(Direction::Anticlockwise).is_some()
                }
                _ if index == 0 && (store.is_some() || literals::names_a_hole(&part)) => {
                    let absent = || {
                        format!(
                            "this board has no hole {}; its holes are {}",
                            part.to_uppercase(),
                            literals::hole_range(board)
                        )
                    };
                    written.place.replace(store.or(hole(board, &part)).ok_or_else(absent)?).is_some()
                }
                _ if index > 0 && part.parse::<u32>().is_ok() => {
                    std::mem::replace(&mut written.seeds, part.parse().ok()).is_some()
                }
                _ => written.kind.replace(part).is_some(),
            };
            if repeated {
                return Err(format!("{} is not a move", quoted(text)));
            }
        }
        Ok(written)
    }

    fn fits(&self, rules: &Rules, candidate: Move) -> bool {
        let kind = rules.actions.get(usize::from(candidate.action)).map_or("pass", |action| action.name.as_str());
        self.place == candidate.place.some()
            && self.kind.as_ref().is_none_or(|wanted| !kind.is_empty() && wanted == kind)
            && self.direction.is_none_or(|wanted| wanted == candidate.direction)
            && self.seeds.is_none_or(|wanted| wanted > 0 && wanted == u32::from(candidate.seeds))
    }
}

/// The move at an index as a player would say it: `A3 clockwise`, `4 seeds from the store`.
pub fn in_words(rules: &Rules, legal: &[Move], index: usize) -> String {
    let (chosen, name) = (legal[index], name(rules, legal, legal[index]));
    let Some((place, choices)) = name.split_once(':') else { return name };
    let place = if rules.board.is_hole(chosen.place) { place } else { "the store" };
    choices.split(':').fold(place.to_owned(), |words, choice| match choice {
        "cw" => format!("{words} clockwise"),
        "ccw" => format!("{words} anticlockwise"),
        _ if choice.parse::<u16>().is_ok() => format!("{} from {words}", crate::text::counted(choice, "seed")),
        _ => format!("{words} (“{choice}”)"),
    })
}

/// The index of the legal move that `text` names, or why there is none.
pub fn find(ruleset: &Ruleset, state: &State, legal: &[Move], text: &str) -> Result<usize, String> {
    let rules = &ruleset.compiled.rules;
    if state.outcome().is_some() {
        return Err("the game is over".into());
    }
    let written = Written::read(rules, state, text.trim())?;
    let fitting: Vec<usize> = (0..legal.len()).filter(|&index| written.fits(rules, legal[index])).collect();
    if let [only] = fitting[..] {
        return Ok(only);
    }
    let names = names(rules, legal);
    match names.iter().position(|name| canonical(name) == canonical(text.trim())) {
        Some(exact) => Ok(exact),
        None if fitting.is_empty() => Err(why_not(ruleset, state, &names, &written, text.trim())),
        None => Err(format!(
            "{} needs a choice: {}",
            quoted(text.trim()),
            some_of(fitting.iter().map(|&index| &names[index]))
        )),
    }
}

/// Up to eight names, or the first few and the last.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names: Vec<&str> = names.into_iter().map(String::as_str).collect();
    if names.len() > 8 {
        names.splice(6..names.len() - 1, ["…"]);
    }
    listed(names, "or")
}

fn why_not(ruleset: &Ruleset, state: &State, names: &[String], written: &Written, text: &str) -> String {
    let rules = &ruleset.compiled.rules;
    let player = crate::Player::at(state.player());
    let choices = format!("{player} can play {}", some_of(names));
    match (state.stage, written.place) {
        (Stage::Pass, _) => return format!("{player} has no move and must `pass`"),
        (_, None) if written.kind.as_deref() == Some("pass") => return format!("passing is not allowed; {choices}"),
        _ => {}
    }
    let mut refusals = Vec::new();
    let mut interpreter = Interpreter::new(rules);
    interpreter.work_limit = ruleset.work_limit;
    let legal = interpreter.list_with_refusals(state, &mut |candidate, refusal| refusals.push((candidate, refusal)));
    let explain = |origin| format!("{} ({})", rules.origin(origin).reason, ruleset.locate(origin));
    let by_guard = |refusal| match refusal {
        Refusal::Guard(origin) => Some(explain(origin)),
        Refusal::Outdone(origin) => Some(format!("{}, and another move is possible", explain(origin))),
        _ => None,
    };
    if let Some(why) =
        refusals.iter().filter(|refused| written.fits(rules, refused.0)).find_map(|refused| by_guard(refused.1))
    {
        return format!("{} is not allowed, because {why}", quoted(text));
    }
    let Some(place) = written.place else {
        let close =
            closest(&canonical(text), names.iter().map(String::as_str)).filter(|close| !literals::names_a_hole(close));
        return format!(
            "{} is not a move here; {}",
            quoted(text),
            close.map_or(choices, |close| format!("did you mean `{close}`?"))
        );
    };
    let name = if rules.board.is_hole(place) { place_name(&rules.board, place) } else { "the store".into() };
    let from_here: Vec<&String> =
        names.iter().zip(legal).filter(|(_, legal)| legal.place == place).map(|(name, _)| name).collect();
    if !from_here.is_empty() {
        return format!("{} is not a way to play {name}; play {}", quoted(text), some_of(from_here));
    }
    let frozen = rules.frozen.iter().find(|&&mark| state.holders(rules, mark, place) != 0);
    let owner = state.owner(rules, place).filter(|&owner| owner != state.player());
    match (refusals.iter().find(|refused| refused.0.place == place).map(|refused| refused.1), frozen, owner) {
        (Some(_), Some(&mark), _) => format!("{name} is marked `{}`, and cannot be lifted", rules.register(mark).name),
        (Some(Refusal::Nothing), ..) if state.seeds(place) == 0 => format!("{name} is empty"),
        (Some(Refusal::Nothing), ..) => format!("{name} has too few seeds to lift"),
        (Some(refusal), ..) => format!("{name} cannot be played, because {}", by_guard(refusal).unwrap_or_default()),
        (None, _, Some(owner)) if state.stage == Stage::Move => {
            format!("{name} is {}'s; {choices}", crate::Player::at(owner))
        }
        _ if state.stage == Stage::Move && state.seeds(place) == 0 => format!("{name} is empty"),
        _ => format!("no move can be made from {name} now; {choices}"),
    }
}

/// Whether some legal move answers to `text`. `Err` if it could name no move on this board.
pub fn is_playable(rules: &Rules, state: &State, legal: &[Move], text: &str) -> Result<bool, String> {
    let written = Written::read(rules, state, text)?;
    Ok(legal.iter().any(|&candidate| written.fits(rules, candidate)))
}

/// All the names, with each run of numbers of seeds as a range: `A1 A2 store:1..10`.
pub fn summary(names: &[String]) -> String {
    fn stem(name: &str) -> Option<&str> {
        name.rsplit_once(':').filter(|(_, last)| last.parse::<u32>().is_ok()).map(|(stem, _)| stem)
    }
    let seeds = |name: &str| name.rsplit(':').next().and_then(|last| last.parse::<u32>().ok()).unwrap_or(0);
    let runs =
        names.chunk_by(|one, next| stem(one).is_some() && stem(one) == stem(next) && seeds(one) + 1 == seeds(next));
    let words = runs.map(|run| match run {
        [first, _, .., last] => format!("{first}..{}", seeds(last)),
        _ => run.join(" "),
    });
    words.collect::<Vec<_>>().join(" ")
}
