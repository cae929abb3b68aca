//! The library's games, players and studies, as another crate uses them.

use std::collections::HashSet;

use serde_json::Value;
use sower::studies::{self, Progress, Report, SimulateOptions};
use sower::{Computer, Error, Game, Player, Ruleset};

use crate::common::{self, sower};

fn start(name: &str) -> Game {
    Game::new(&Ruleset::load(name).unwrap()).unwrap()
}

fn count(game: &mut Game, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut leaves = 0;
    for index in 0..game.move_count() {
        game.play_index(index).unwrap();
        leaves += count(game, depth - 1);
        game.undo();
    }
    leaves
}

#[test]
fn moves_by_index_give_the_known_counts_and_allocate_nothing_the_second_time() {
    for (name, depth, known) in [("oware", 6, Some(27_332)), ("azigo", 3, None), ("bao", 5, None), ("sungka", 3, None)]
    {
        let mut game = start(name);
        let (first, mut second) = (count(&mut game, depth), 0);
        assert_eq!(first, known.unwrap_or_else(|| game.perft(depth)));
        count(&mut game, depth);
        assert_eq!(allocation_counter::measure(|| second = count(&mut game, depth)).count_total, 0, "{name}");
        assert_eq!(second, first);
    }
}

#[test]
fn a_key_stands_for_the_position_and_not_the_way_to_it() {
    let after = |moves: &str| {
        let mut game = start("oware");
        moves.split(' ').for_each(|name| game.play(name).unwrap());
        game
    };
    let game = after("A1 B6 A2");
    assert_eq!(game.key(), Game::from_position(game.ruleset(), &game.position()).unwrap().key());
    let turned = Game::from_position(game.ruleset(), &game.position().replace("north", "south")).unwrap();
    assert_eq!(HashSet::from([game.key(), turned.key(), after("A2 B6 A1").key()]).len(), 3);
}

#[test]
fn a_bad_index_changes_nothing_and_reset_takes_all_back() {
    let mut game = start("kalah");
    game.play_index(2).unwrap();
    assert_eq!(game.play_index(5).unwrap_err().to_string(), "there is no move 5; the moves are 0 to 4");
    assert_eq!(game.played().collect::<Vec<_>>(), ["A3"]);
    assert_eq!([game.seeds(0, 2), game.seeds(0, 3), game.seeds(2, 0)], [Some(0), Some(5), None]);
    assert_eq!([game.score(Player::SOUTH), game.score(Player::NORTH)], [Some(1), Some(0)]);
    game.reset();
    assert_eq!((game.position(), game.move_count(), game.undo()), (start("kalah").position(), 6, false));
}

#[test]
fn what_was_released_can_still_cross_threads_and_panics() {
    fn is_sturdy<T: Send + Sync + Clone + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + 'static>(_: &T) {
    }
    let game = start("oware");
    is_sturdy(&game);
    is_sturdy(game.ruleset());
    assert_eq!(std::thread::spawn(move || game.move_count()).join().unwrap(), 6);
}

#[track_caller]
fn assert_as_command<T>(report: Result<Report<T>, Error>, command: &str) {
    let ours: Value = serde_json::from_str(&report.unwrap().to_json()).unwrap();
    assert_eq!(ours, sower(&command.split(' ').chain(["--json"]).collect::<Vec<_>>()).json(), "{command}");
}

#[test]
fn each_study_gives_what_its_command_gives() {
    let (progress, small, three) = (&Progress::default(), start("kalah:holes=3,seeds=2"), start("kalah:seeds=3"));
    let mut audit = studies::AuditOptions::default();
    audit.effort = 0.05;
    assert_as_command(studies::audit(start("wari").ruleset(), &audit, progress), "audit wari --effort 0.05");
    let mut balance = studies::BalanceOptions::default();
    balance.effort = 0.001;
    assert_as_command(studies::balance(&three, &balance, progress), "balance kalah:seeds=3 --effort 0.001");
    let mut solve = studies::SolveOptions::default();
    solve.moves = true;
    assert_as_command(studies::solve(&small, &solve, progress), "solve kalah:holes=3,seeds=2 --moves");
    let diff = studies::diff(&three, &start("kalah:seeds=3,capture=empty"), &Default::default(), progress);
    assert_as_command(diff, "diff kalah:seeds=3 kalah:seeds=3,capture=empty");
    let accounts = [three.ruleset().clone(), small.ruleset().clone()];
    assert_as_command(studies::collate(&accounts, progress), "collate kalah:seeds=3 kalah:holes=3,seeds=2");
    assert_as_command(studies::test(&["oware"], &Default::default(), progress), "test oware");
    let mut options = SimulateOptions::default();
    (options.games, options.players) = (30, vec!["easy".parse().unwrap(), "greedy".parse().unwrap()]);
    let command = "simulate kalah:seeds=3 --games 30 --player easy --player greedy";
    assert_as_command(studies::simulate(&three, &options, progress), command);
    assert_as_command(studies::round_robin(&three, &options, progress), &format!("{command} --round-robin"));
}

#[test]
fn a_function_that_chooses_no_move_forfeits() {
    let (wild, mut options) = (Computer::from_fn("wild", |game| game.move_count()), SimulateOptions::default());
    let error = wild.choose(&start("kalah"), 0).unwrap_err().to_string();
    assert_eq!(error, "`wild` forfeits, because it chose move 6, but the moves are 0 to 5");
    (options.games, options.players) = (10, vec![wild, "random".parse().unwrap()]);
    let report = studies::round_robin(&start("kalah"), &options, &Progress::default()).unwrap();
    let standings: Vec<_> = report.ratings.iter().map(|it| (it.player.as_str(), it.points, it.forfeited)).collect();
    assert_eq!(standings, [("random", 10.0, 0), ("wild", 0.0, 10)]);
}

#[test]
fn bad_options_are_named() {
    let refusal = |change: fn(&mut SimulateOptions)| {
        let mut options = SimulateOptions::default();
        change(&mut options);
        studies::simulate(&start("kalah"), &options, &Progress::default()).unwrap_err().to_string()
    };
    assert_eq!(refusal(|options| options.threads = Some(0)), "`threads` must be from 1 to 1024, not 0");
    assert!(refusal(|options| options.players.clear()).contains("0 players are named"));
    assert_eq!("cmd:true".parse::<Computer>().unwrap_err().to_string(), "another program cannot be seated here");
    assert_eq!(studies::merge([""; 0]).unwrap_err().to_string(), "there are no shards to merge");
}

#[test]
fn the_engine_loads_a_file_anew_when_it_or_its_parent_changes() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let folder = common::folder(&[("my.sow", "extends \"oware\"\n")]);
    let mut command = common::command();
    let mut engine =
        command.arg("engine").current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (engine.stdin.take().unwrap(), BufReader::new(engine.stdout.take().unwrap()).lines());
    let mut seeds_after_writing = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        writeln!(input, r#"{{"cmd": "load", "game": "my.sow"}}"#).unwrap();
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()["rows"][0][0].clone()
    };
    assert_eq!(seeds_after_writing("notes.txt", ""), 4);
    assert_eq!(seeds_after_writing("oware.sow", "extends \"kalah:seeds=5\"\n"), 5);
    assert_eq!(seeds_after_writing("oware.sow", "extends \"kalah:seeds=6\"\n"), 6);
    assert_eq!(seeds_after_writing("my.sow", "extends \"kalah:seeds=3\"\n"), 3);
    drop(input);
    assert!(engine.wait().unwrap().success());
}

/// Positions are hashed sixteen holes at a time. These differ in the last holes of one sixteen, and amid the next.
#[test]
fn positions_on_four_rows_that_differ_in_few_holes_have_different_keys() {
    let ruleset =
        Ruleset::parse("wide.sow", "extends \"kalah\"\nboard 4 x 8\nstart 2 each\nsow { track own loop; stores none }");
    let (ruleset, mut keys, mut positions) = (ruleset.unwrap(), HashSet::new(), 0);
    for a in 0..=24 {
        for b in 0..=24 - a {
            for c in 0..=24 - a - b {
                let (row, six, d) = ("1,1,1,1,1,1,1,1", "1,1,1,1,1,1", 24 - a - b - c);
                let position = format!("{row}/{six},{a},{b}/{six},{c},{d}/{row} 6,6 south");
                keys.insert(Game::from_position(&ruleset, &position).unwrap().key());
                positions += 1;
            }
        }
    }
    assert_eq!(keys.len(), positions);
}
