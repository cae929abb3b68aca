//! A program written against the first release of the library. It uses every public item.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{Debug, Display};

use sower::{Diagnostic, Error, Game, Move, Outcome, OutcomeKind, Player, Ruleset, Severity};

fn is_shared<T: Clone + Debug + Send + Sync + 'static>() {}
fn is_data<T: Clone + Debug + Eq + serde::Serialize>() {}
fn is_shown<T: Display>() {}
fn is_copied<T: Copy>() {}

#[test]
fn the_types_keep_their_traits() {
    is_shared::<(Ruleset, Game, Move, Player, Outcome, OutcomeKind, Diagnostic, Severity, Error)>();
    is_data::<(Move, Player, Outcome, OutcomeKind, Severity)>();
    is_copied::<(Player, OutcomeKind, Severity)>();
    is_shown::<Game>();
    is_shown::<Outcome>();
    is_shown::<Diagnostic>();
    let error: Box<dyn std::error::Error + Send + Sync> = Ruleset::load("no-such-game").unwrap_err().into();
    assert!(error.to_string().contains("no-such-game"));
    let south: Player = Game::new(&Ruleset::load("kalah").unwrap()).unwrap().player();
    assert_eq!((BTreeSet::from([south]).len(), HashSet::from([south]).len()), (1, 1));
}

#[test]
fn a_ruleset_is_loaded_and_described() -> Result<(), Error> {
    let names: Vec<&'static str> = Ruleset::catalogue();
    assert!(names.contains(&"azigo") && names.is_sorted());
    let kalah: Ruleset = Ruleset::load("kalah")?.with_choices("holes=4,seeds=3")?;
    let described: (String, &str, usize, bool) = (kalah.name(), kalah.title(), kalah.players(), kalah.is_playable());
    assert_eq!(described, ("kalah:holes=4,seeds=3".to_owned(), "Kalah", 2, true));
    let own = Ruleset::parse("own.sow", "board 2 x 2\nstart 1 each\nsow { direction clockwise }\ncapture <2>")?;
    let snapshot: String = own.snapshot()?;
    assert!(snapshot.contains("A1"));
    let diagnostics: Vec<Diagnostic> = Ruleset::check("kalah")?;
    assert!(diagnostics.is_empty());
    Ok(())
}

#[test]
fn a_game_is_played_and_taken_back() -> Result<(), Error> {
    let kalah = Ruleset::load("kalah:holes=3,seeds=1")?;
    let mut game = Game::new(&kalah)?;
    let moves: Vec<Move> = game.moves();
    let (name, from, text): (&str, Option<&str>, &str) = (moves[2].name(), moves[2].from(), moves[2].as_ref());
    assert_eq!((name, from, text, moves[2].to_string().as_str()), ("A3", Some("A3"), "A3", "A3"));
    assert_eq!(serde_json::to_value(&moves[2]).unwrap()["move"], "A3");
    let nodes: u64 = game.perft(1_u32);
    assert_eq!(nodes, 3);

    game.play(&moves[2])?;
    let seeds: (Vec<Vec<u32>>, Vec<u32>, Vec<u32>, u32) = (game.rows(), game.extra(), game.stores(), game.hand());
    assert_eq!(seeds, (vec![vec![1, 1, 0], vec![1, 1, 1]], vec![], vec![1, 0], 0));
    let turn: (usize, u32, bool) = (game.player().index(), game.round(), game.is_chance());
    assert_eq!((turn, game.player().to_string().as_str()), ((0, 1, false), "South"));
    let position: String = game.position();
    assert_eq!(position, "1,1,0/1,1,1 1,0 south");
    assert!(game.undo() && !game.undo());

    let mut ending = Game::from_position(&kalah, "0,0,1/1,0,0 3,1 south")?;
    ending.play(String::from("A3"))?;
    let Outcome { kind, winner, scores, reason, .. } = ending.outcome().unwrap();
    let (scores, reason): (Vec<i32>, String) = (scores, reason);
    assert_eq!((kind, winner.map(Player::index), scores), (OutcomeKind::Win, Some(0), vec![4, 2]));
    assert!(!reason.is_empty());
    let others = [OutcomeKind::Draw, OutcomeKind::Loss, OutcomeKind::NoResult, OutcomeKind::Undecided];
    assert_eq!(serde_json::to_string(&others).unwrap(), r#"["draw","loss","no-result","undecided"]"#);
    Ok(())
}

#[test]
fn each_failure_has_its_own_variant() {
    let is_text = |message: &String| !message.is_empty();
    let (kalah, fragment) = (Ruleset::load("kalah").unwrap(), Ruleset::parse("part.sow", "capture <4>").unwrap());
    assert!(matches!(Ruleset::load("no-such-game"), Err(Error::File(why)) if is_text(&why)));
    assert!(matches!(kalah.with_choices("colour=red"), Err(Error::Choice(why)) if is_text(&why)));
    assert!(matches!(Game::new(&fragment), Err(Error::Fragment(why)) if is_text(&why)));
    assert!(matches!(Game::from_position(&kalah, "1/1"), Err(Error::Position(why)) if is_text(&why)));
    assert!(matches!(Game::new(&kalah).unwrap().play("B1"), Err(Error::IllegalMove(why)) if is_text(&why)));

    let Err(Error::Invalid(found)) = Ruleset::parse("slip.sow", "board 2 x 6\nstrat 4 each") else { panic!() };
    let first: &Diagnostic = &found[0];
    let place: (&str, usize, usize) = (first.file(), first.line(), first.column());
    assert_eq!((first.severity(), first.code(), place), (Severity::Error, "unknown-word", ("slip.sow", 2, 1)));
    assert_ne!(first.severity(), Severity::Warning);
    let (message, help, drawn): (&str, Option<&str>, String) = (first.message(), first.help(), first.render(false));
    assert!(message.contains("strat") && help.is_some() && drawn.contains("strat 4 each"));
    assert_eq!(serde_json::to_value(first).unwrap()["line"], 2);
}
