//! Faults that other mancala programs have had. The rest are examples in the rulesets themselves:
//! Kalah's leftovers and empty capture, Oware's unfed row, and the sixth seed in Bao's house.

use sower::{Game, Ruleset};

use crate::common::examples_pass;

/// Kaggle's kaggle-environments, pull requests 1194 and 1396.
#[test]
fn each_seat_sows_its_own_store_and_not_the_other() {
    examples_pass(
        r#"extends "kalah"
        example "south" { row A [0 0 0 0 0 9]; row B [1*6]; play A6; expect stores [4 0]; expect landing A2 }
        example "north" { row A [1*6]; row B [9 0 0 0 0 0]; turn north; play B1; expect landing B5; expect stores [0 4] }"#,
    );
}

/// PlayStrategy's lila, pull request 585: a cycle is scored by rows, not by equal shares.
#[test]
fn a_cycle_can_be_scored_either_way() {
    let cycle = "row A [0 0 0 0 0 1]; row B [1 0 0 0 0 0]; stores [24 22]\nplay A6 B1 A1 B6 A2 B5 A3 B4 A4 B3 A5 B2";
    examples_pass(&format!("extends \"oware\"\nexample \"rows\" {{ {cycle}; expect stores [25 23] }}"));
    let uneven = "row A [4 2 2 2 1 0]; stores [15 22]";
    examples_pass(&format!(
        "extends \"oware\"\nleftovers shared\nexample \"shares\" {{ {uneven}; expect stores [20 27] }}"
    ));
}

/// PlayStrategy's lila, pull request 283: a long game overflowed a fixed history.
#[test]
fn a_game_can_run_for_thousands_of_moves_and_be_undone() {
    let ruleset = Ruleset::parse("long.sow", "extends \"oware:cycle=never\"\nend when repetitions is 500").unwrap();
    let mut game = Game::from_position(&ruleset, "0,0,0,0,0,1/1,0,0,0,0,0 24,22 south").unwrap();
    let mut moves = 0;
    while let Some(only) = game.moves().first() {
        game.play(only).unwrap();
        moves += 1;
    }
    assert_eq!(moves, 500 * 12);
    assert_eq!(std::iter::from_fn(|| game.undo().then_some(())).count(), moves);
}

/// PlayStrategy's strategygames, commit 45f0f125: a finished position counted two seeds twice.
#[test]
fn a_finished_position_is_finished_when_loaded() {
    let ruleset = Ruleset::load("oware").unwrap();
    let finished = Game::from_position(&ruleset, "4,2,2,2,1,0/0,0,0,0,0,0 15,22 south").unwrap();
    let loaded = Game::from_position(&ruleset, &finished.position()).unwrap();
    assert_eq!((loaded.stores(), loaded.outcome(), loaded.moves()), (vec![26, 22], finished.outcome(), Vec::new()));
}

/// AbstractPlay's gameslib, commits a2cf969d and 4d89bdd2.
#[test]
fn a_tuzdyk_is_its_makers_and_the_ban_goes_by_number() {
    examples_pass(
        r#"extends "toguz-kumalak"
        example "credit" { play A6 B4 A9 B2 A2 B6; expect mark tuzdyk A5 for north; expect stores [22 15] }
        example "same number" { play A9 B1 A6 B4 A4 B3 A5; expect mark tuzdyk A8 for north; expect mark tuzdyk none for south; expect stores [22 26] }
        example "facing" { play A7 B3 A9 B9 A7 B5 A8 B8 A2 B7 A9; expect mark tuzdyk A8 B8 }"#,
    );
}

/// AbstractPlay's gameslib, commit 6ba2f6f1.
#[test]
fn the_only_occupied_front_hole_is_not_blocked() {
    examples_pass(
        r#"extends "bao"
        example "no takasia" {
          row A [2 4 0 0 0 0 4 0]; row B [0 0 0 1 0 1 0 0]; row C [0 0 1 0 0 0 0 0]; row D [0 0 3 0 0 0 7 0]
          play A2:cw
          expect mark blocked none
        }"#,
    );
}

/// MancalaGames guesses at an endless move after 75 laps. These periods were computed separately.
#[test]
fn long_cycles_are_found_exactly() {
    let cycles = [
        ("2 0 1 0 1 0 1 2 1 2 1 0 1 0 2 1", 116, 272),
        ("3 1 0 3 0 1 0 2 1 0 2 1 2 1 0 1", 296, 816),
        ("3 1 2 1 3 2 3 2 1 2 1 3 2 1 2 1", 2244, 7344),
    ];
    for (holes, laps, seeds) in cycles {
        examples_pass(&format!(
            "board circle 16\nplayers 1\nstart 0 each\nsow {{ direction anticlockwise; laps relay }}\nstuck ends
            example \"cycle\" {{ row A [{holes}]; play A1; expect endless {laps} laps; expect endless {seeds} seeds; expect no result }}"
        ));
    }
}

/// The two endless moves in the tests of AbstractPlay's gameslib.
#[test]
fn endless_moves_in_bao() {
    examples_pass(
        r#"extends "bao"
        example "96" {
          row A [2 0 1 2 0 1 2 0]; row B [1 0 2 1 0 1 2 1]; row C [0 2 0 0 3 0 0 0]; row D [2 1 2 3 2 4 0 3]; stores [5 5]
          play B7:cw
          expect endless 96 laps
        }
        example "80" {
          row A [1 0 1 2 0 1 2 3]; row B [3 2 1 0 1 0 5 4]; row C [0 0 0 5 0 6 0 0]; row D [2 2 2 3 4 4 5 3]; stores [5 5]
          play B1:cw
          expect endless 80 laps
        }"#,
    );
}
