//! Whatever Sower writes of a game reads back the same: positions, records and examples.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use sower::{Game, Ruleset};

use crate::common::{folder, sower_in};

/// Games for each ruleset and each of its variants.
const GAMES: u32 = 4;
const MOVES: usize = 250;

/// A random game, and the position and moves from some point of it.
struct Sample {
    start: Option<String>,
    moves: Vec<String>,
    end: Game,
}

fn text_of(name: &str) -> String {
    std::fs::read_to_string(format!("{}/rulesets/{name}.sow", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each playable ruleset of the catalogue and each variant, with its file's name.
fn rulesets() -> Vec<(&'static str, Ruleset)> {
    let mut found = Vec::new();
    for name in Ruleset::catalogue() {
        let (text, ruleset) = (text_of(name), Ruleset::load(name).unwrap());
        let variants = text.lines().filter_map(|line| line.strip_prefix("variant ")?.split(' ').next());
        found.extend(variants.map(|variant| (name, ruleset.with_choices(variant).unwrap())));
        found.push((name, ruleset));
    }
    found.retain(|(_, ruleset)| ruleset.is_playable());
    found
}

fn for_random_picks(test: impl Fn(Vec<Index>, Index) -> Result<(), TestCaseError>) {
    let config = Config { cases: GAMES, failure_persistence: None, max_shrink_iters: 64, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let picks = (prop::collection::vec(any::<Index>(), MOVES), any::<Index>());
    runner.run(&picks, |(picks, cut)| test(picks, cut)).unwrap_or_else(|failure| panic!("{failure}"));
}

/// Plays until the picks run out or the game ends, and gives the moves.
fn play(game: &mut Game, picks: &[Index]) -> Vec<String> {
    let next = |pick: &Index| {
        let moves = Some(game.moves()).filter(|moves| !moves.is_empty())?;
        game.play(pick.get(&moves)).unwrap();
        Some(pick.get(&moves).name().to_owned())
    };
    picks.iter().map_while(next).collect()
}

/// All that a user can see of a position.
fn view(game: &Game) -> impl PartialEq + std::fmt::Debug + use<> {
    (game.position(), game.to_string(), game.moves(), game.player(), game.round(), game.hand(), game.outcome())
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn every_position_reads_back_the_same() {
    let seen = RefCell::new([0; 3]);
    for (_, ruleset) in rulesets() {
        for_random_picks(|picks, _| {
            let mut game = Game::new(&ruleset).unwrap();
            for pick in picks {
                let position = game.position();
                let mut copy = Game::from_position(&ruleset, &position)?;
                prop_assert_eq!(view(&copy), view(&game), "{}", ruleset.name());
                let kind = ["turn.choice", "game.result"].iter().position(|part| position.contains(part));
                seen.borrow_mut()[kind.unwrap_or(2)] += 1;
                if play(&mut game, &[pick]).is_empty() {
                    break;
                }
                play(&mut copy, &[pick]);
                // A position has no past, so only a repetition may set the two apart.
                let may_repeat = game.outcome().is_some() || game.round() != copy.round();
                if view(&copy) != view(&game) {
                    prop_assert!(may_repeat && copy.outcome().is_none(), "{} from {}", ruleset.name(), position);
                }
            }
            Ok(())
        });
    }
    let [mid_turn, finished, others] = seen.into_inner();
    println!("{mid_turn} positions in mid-turn, {finished} finished, {others} others");
    assert!(mid_turn > 100 && finished > 100);
}

/// Whole games, games from a later position, and games that stop at a choice in mid-turn.
fn samples(ruleset: &Ruleset) -> Vec<Sample> {
    let samples = RefCell::new(Vec::new());
    for_random_picks(|picks, cut| {
        let mut game = Game::new(ruleset).unwrap();
        let moves = play(&mut game, &picks);
        let (cut, mut samples) = (cut.index(moves.len() + 1), samples.borrow_mut());
        samples.push(Sample { start: None, moves: moves.clone(), end: game.clone() });
        for length in (cut..moves.len()).rev() {
            game.undo();
            if samples.len() < 12 && game.position().contains("turn.choice") {
                samples.push(Sample { start: None, moves: moves[..length].to_vec(), end: game.clone() });
            }
        }
        let mut end = Game::from_position(ruleset, &game.position())?;
        let moves = play(&mut end, &picks[..cut % 20]);
        samples.push(Sample { start: Some(game.position()), moves, end });
        Ok(())
    });
    samples.into_inner()
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn every_record_and_example_reads_back_the_same() {
    let mut count = 0;
    for (file, ruleset) in rulesets() {
        let (name, samples) = (ruleset.name(), samples(&ruleset));
        let bare = samples.iter().map(|sample| {
            let position = sample.start.as_deref().unwrap_or("?");
            format!("[Notation \"sower\"]\n[Position \"{position}\"]\n{}\n", sample.moves.join(" "))
        });
        let scratch = folder(&[]);
        let run = |arguments: &[&str], input: &str| {
            let output = sower_in(scratch.path(), arguments, input);
            assert_eq!(output.status, 0, "{name}: {arguments:?}\n{}{}", output.stdout, output.stderr);
            output
        };
        let written = run(&["replay", &name, "-", "--record"], &bare.collect::<String>()).stdout;
        assert_eq!(run(&["replay", &name, "-", "--record"], &written).stdout, written, "{name}");
        let read = run(&["replay", &name, "-", "--json"], &written).json();
        assert_eq!(read["games"].as_array().unwrap().len(), samples.len(), "{name}");
        for (game, sample) in read["games"].as_array().unwrap().iter().zip(&samples) {
            assert_eq!(game["position"], sample.end.position(), "{name}");
            assert_eq!(game["plies"], sample.moves.len(), "{name}");
            assert_eq!(game["result"], serde_json::to_value(sample.end.outcome()).unwrap(), "{name}");
        }
        count += samples.len();
        if ["azigo", "bao", "kalah", "tchuka-ruma", "sungka"].contains(&file) {
            let examples = run(&["replay", &name, "-", "--example"], &written).stdout;
            std::fs::write(scratch.path().join("my.sow"), text_of(file) + &examples).unwrap();
            let tested = sower_in(scratch.path(), &["test", "my.sow", "--json"], "").json();
            assert_eq!(tested["failed"], 0, "{name}: {tested}");
            assert!(tested["passed"].as_u64().unwrap() >= samples.len() as u64, "{name}");
        }
    }
    println!("{count} records");
}

#[test]
fn a_position_keeps_what_is_known_between_moves() {
    let rules = "board 2 x 2\nstart 2 each\nsow { direction anticlockwise; laps single }\n\
        rule toll { on turn start; then take 1 from opponent 1 }\nagain if captured is <1..>\n";
    let ruleset = Ruleset::parse("toll", rules).unwrap();
    let position = Game::new(&ruleset).unwrap().position();
    let mut copy = Game::from_position(&ruleset, &position).unwrap();
    copy.play("A1").unwrap();
    assert_eq!((copy.player().index(), copy.stores()), (0, vec![1, 0]), "{position}");
}

fn position(game: &str, text: &str) -> Result<Game, String> {
    Game::from_position(&Ruleset::load(game).unwrap(), text).map_err(|error| error.to_string())
}

#[test]
fn aalina_lists_each_row_in_sowing_order() {
    let game = position("oware", "1-2-3-4-5-6-7-0-0-0-0-8-9-3-N").unwrap();
    assert_eq!(game.position(), "1,2,3,4,5,6/8,0,0,0,0,7 9,3 north");
    let unfed = position("oware", "4-2-2-2-1-0-0-0-0-0-0-0-15-22-S").unwrap();
    assert_eq!(unfed.outcome().unwrap().scores, [26, 22]);
}

#[test]
fn playstrategy_has_runs_of_empty_pits_and_tuzdyks() {
    let text = "13S,2S,12S,3S,2S,1S,1,12S,12S/12S,2S,13S,13S,t,3S,12S,12S,1S 22 15 S 4";
    let mut played = Game::new(&Ruleset::load("toguz-kumalak").unwrap()).unwrap();
    ["A6", "B4", "A9", "B2", "A2", "B6"].iter().for_each(|name| played.play(name).unwrap());
    assert_eq!(position("toguz-kumalak", text).unwrap().position(), played.position());
    assert!(played.position().ends_with("22,15 south tuzdyk=A5:north"));
}

#[test]
fn a_finished_playstrategy_position_counts_each_seed_once() {
    let game = position("oware", "1S,5/5,1S 24 24 S 56").unwrap();
    assert_eq!((game.rows().concat(), game.stores()), (vec![0; 12], vec![24, 24]));
    assert!(game.outcome().is_some_and(|outcome| outcome.winner.is_none()));
}

#[test]
fn bad_positions_say_what_is_wrong() {
    for (game, text, expected) in [
        ("oware", "4-4-4-4-4-4-4-4-4-4-4-0-0-S", "has 14 numbers"),
        ("oware", "4-4-4-4-4-4-4-4-4-4-4-4-0-0-W", "no player called `w`"),
        ("bao", "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S", "two rows and two players"),
        ("oware", "99999999999/6 0 0 S 1", "longer than a row of 6"),
        ("oware", "5/6 0 0 S 1", "row B needs 6 numbers, not 5"),
        ("oware", "t,5/6 0 0 S 1", "one kind of mark"),
        ("oware", "4Q,5/6 0 0 S 1", "`4q` is not a pit"),
    ] {
        let error = position(game, text).err().unwrap();
        assert!(error.contains(expected), "{text}: {error}");
    }
}
