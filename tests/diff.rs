//! `sower diff`.

use serde_json::{Value, json};
use sower::{Game, Ruleset};

use crate::common::{Output, folder, sower, sower_in};

const SMALL: [&str; 4] = ["--positions", "5000", "--moves", "60000"];
const TINY: &str = "board 2 x 2\nstart 2 each\nsow { direction anticlockwise; laps single }\nstuck loses\n";

fn diff(first: &str, second: &str, flags: &[&str]) -> Output {
    let folder = folder(&[("a.sow", first), ("b.sow", second)]);
    sower_in(folder.path(), &[&["diff", "a.sow", "b.sow"], flags].concat(), "")
}

fn compare(first: &str, second: &str) -> Value {
    diff(first, second, &[&SMALL[..], &["--json"]].concat()).json()
}

fn play(game: &str, moves: &[Value]) -> Game {
    let mut game = Game::new(&Ruleset::load(game).unwrap()).unwrap();
    moves.iter().for_each(|name| game.play(name.as_str().unwrap()).unwrap());
    game
}

#[test]
fn a_block_that_one_game_lacks_is_printed_once() {
    let rule = "rule idle { on last seed; if count is 40; then end move }";
    let second = format!("{}{rule}\n", TINY.replace("laps single", "laps single; origin skipped"));
    let text = diff(TINY, &second, &SMALL).stdout;
    assert!(text.ends_with(&format!(":\n  b.sow:3: sow {{ origin skipped }}\n  b.sow:5: {rule}\n")), "{text}");
    assert_eq!(compare(TINY, &second)["sides"][1]["statements"].as_array().unwrap().len(), 5);
}

#[test]
fn a_block_that_was_written_in_two_places_is_printed_line_by_line() {
    let parent = format!("{TINY}rule bonus {{ on last seed; then take here }}\n");
    let patch = "extends \"parent.sow\"\nrule bonus { add then end move }\n";
    let folder = folder(&[("a.sow", TINY), ("parent.sow", &parent), ("b.sow", patch)]);
    let text = sower_in(folder.path(), &["diff", "a.sow", "b.sow"], "").stdout;
    for line in ["parent.sow:5: rule bonus { then take here }\n", "b.sow:2: rule bonus { then end move }\n"] {
        assert!(text.contains(line), "{line} in {text}");
    }
}

#[test]
fn the_board_before_the_last_move_names_its_round() {
    let first = "board 2 x 2\nstart 1 each\nsow { direction anticlockwise }\nrounds { refill as at start }\n\
        rule stop { on last seed; then end round }\n";
    let text = diff(first, &format!("{first}win when round is 3"), &SMALL).stdout;
    assert!(text.contains("Move 2: North plays") && text.contains(" here, in round 2.\n"), "{text}");
}

// No first move makes a six, and after A1 North's B2 passes through A2, which holds five.
#[test]
fn the_readings_of_wari_part_after_two_moves() {
    let output = sower(&["diff", "wari", "wari:timing=last-seed", "--json"]);
    let answer = output.json();
    assert_eq!((output.status, &answer["differ"], &answer["finding"]), (1, &json!(true), &json!("shortest")));
    assert_eq!(answer["moves"], json!(["A1", "B2"]));
    assert_eq!(answer["sides"][0]["statements"][0]["text"], "capture { on any seed }");
    assert_eq!(answer["sides"][1]["statements"].as_array().unwrap().len(), 1);
    let text = sower(&["diff", "wari", "wari:timing=last-seed"]).stdout;
    for part in
        ["North plays B2", "A |  1 [0] 0  5  5  4", "A |  1 [6] 0  5  5  4", "North [12]", "`capture <6>` acted"]
    {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_reworded_copy_shows_no_difference() {
    let reworded = "board 2 x 6\nstart { own holes [4*6] }\nsow { direction right; laps single }\ncounter unread\n\
                    rule six { on any seed; in opponent holes; if count is <6>; then take here; then set unread to 1 }\n";
    let output = diff("extends \"wari\"", reworded, &[&SMALL[..], &["--json"]].concat());
    let answer = output.json();
    assert_eq!((output.status, &answer["differ"], &answer["finding"]), (0, &Value::Null, &json!("none-found")));
    assert!(answer["depth"].as_u64().unwrap() >= 4 && answer["games"].as_u64().unwrap() > 10);
    assert!(diff("extends \"wari\"", reworded, &SMALL).stdout.contains("not a proof"));
}

#[test]
fn a_copy_is_proved_the_same() {
    let answer = compare("extends \"minimancala\"", include_str!("../rulesets/minimancala.sow"));
    assert_eq!((&answer["differ"], &answer["finding"]), (&json!(false), &json!("same-statements")));
    let answer = compare("extends \"minimancala\"", "extends \"minimancala\"\nstart { own holes [2 2] }\ncounter idle");
    assert_eq!((&answer["differ"], &answer["finding"]), (&json!(false), &json!("same-play")));
}

// A separate solver counts 144 positions in MiniMancala when the origin is sown.
#[test]
fn a_proof_visits_every_position() {
    let answer = compare(TINY, &TINY.replace("anticlockwise", "right"));
    assert_eq!((&answer["finding"], &answer["positions"]), (&json!("same-play"), &json!(144)));
}

#[test]
fn games_that_read_repetition_can_be_proved_the_same() {
    let larger = TINY.replace("2 x 2", "2 x 3").replace("2 each", "1 each");
    let spelt_out = format!("{larger}rule round-again {{ on position; if position repeats; then draw }}");
    assert_eq!(compare(&format!("{larger}repetition draws"), &spelt_out)["finding"], "same-play");
}

// Each of these agrees with the other on every move from every position that is met for the first time.
#[test]
fn a_difference_in_repetition_alone_is_not_proved_away() {
    let with = |rule: &str| format!("{TINY}{rule}");
    for (first, second) in [
        ("repetition draws", "repetition continues"),
        ("end when repetitions is 2", "end when repetitions is 3"),
        ("end when repetitions is 5", "end when repetitions is 6"),
        (
            "repetition draws",
            "repetition draws\ncounter beat\nrule tick { on turn end; then set beat to (beat + 1) mod 7 }",
        ),
    ] {
        assert_eq!(compare(&with(first), &with(second))["differ"], true, "{first} against {second}");
    }
}

#[test]
fn a_hidden_counter_keeps_positions_apart() {
    let late =
        format!("{TINY}counter turns\nrule tick {{ on turn end; then set turns to turns + 1 }}\nend when turns is 40");
    let answer = compare(TINY, &late);
    assert_eq!((&answer["finding"], answer["moves"].as_array().unwrap().len()), (&json!("shortest"), 40));
}

#[test]
fn a_late_difference_is_sampled_and_its_witness_plays() {
    let arguments = [&["diff", "oware", "oware:majority=plays-on", "--json", "--seed", "3"], &SMALL[..]].concat();
    let (output, again) = (sower(&arguments), sower(&arguments));
    assert_eq!(output.stdout, again.stdout);
    let answer = output.json();
    assert_eq!(answer["finding"], "sampled");
    let moves = answer["moves"].as_array().unwrap();
    let (stopped, going) = (play("oware", moves), play("oware:majority=plays-on", moves));
    assert!(stopped.outcome().is_some() && going.outcome().is_none());
    assert!(going.stores().iter().any(|&seeds| seeds > 24));
    assert!(moves.len() <= 24, "random games take about a hundred moves, and this took {}", moves.len());
}

#[test]
fn a_search_can_begin_at_a_position() {
    let position = "1,0,0,0,0,1/2,0,0,0,0,2 20,22 south";
    let answer = sower(&["diff", "kalah", "kalah:capture=empty", "--position", position, "--json"]).json();
    assert_eq!(answer["moves"], json!(["A1"]));
}

#[test]
fn different_boards_differ_at_the_start() {
    let answer = compare(TINY, &TINY.replace("2 x 2", "2 x 3"));
    assert_eq!(
        (&answer["differ"], &answer["moves"], &answer["aspects"]),
        (&json!(true), &json!([]), &json!(["board"]))
    );
    assert!(diff(TINY, &TINY.replace("2 x 2", "2 x 3"), &[]).stdout.contains("differ in the board at the start"));
}

#[test]
fn a_param_that_only_a_rule_reads_is_a_difference() {
    let folder = folder(&[(
        "a.sow",
        &format!("{TINY}param prize 3\nrule take {{ on last seed; if count is prize; then take here }}"),
    )]);
    assert_eq!(sower_in(folder.path(), &["diff", "a.sow", "a.sow:prize=4", "--json"], "").json()["differ"], true);
}

#[test]
fn the_names_of_marks_and_the_order_of_moves_are_not_differences() {
    let marked = |name: &str| {
        format!("{TINY}mark {name}\nrule claim-it {{ on last seed; in own 1; if count is <3>; then mark {name} }}\n")
    };
    let reordered = marked("pebble") + "move { from reversed own holes }";
    assert_eq!(compare(&marked("twig"), &reordered)["finding"], "same-play");
    assert_eq!(compare(&marked("twig"), TINY)["aspects"], json!(["marks"]));
}

#[test]
fn mistakes_in_the_call_are_told_apart() {
    assert_eq!(sower(&["diff", "wari", "no-such-game"]).status, 2);
    assert_eq!(sower(&["diff", "wari", "wari", "--position", "1,2"]).status, 2);
    let output = diff(TINY, "board 2 x 2", &[]);
    assert!(output.status == 1 && output.stderr.contains("fragment"));
    let answer = diff(TINY, &TINY.replace("loses", "wins"), &["--positions", "0", "--moves", "0", "--json"]).json();
    assert_eq!(answer["differ"], Value::Null);
}

#[test]
fn writing_out_a_convention_is_proved_to_change_nothing() {
    let folder = crate::common::folder(&[("my.sow", "extends \"mweso\"\nsow { origin sown }\nfeeding none\n")]);
    let answer =
        crate::common::sower_in(folder.path(), &["diff", "mweso", "my.sow", "--json", "--positions", "500"], "").json();
    assert_eq!((&answer["differ"], &answer["finding"]), (&json!(false), &json!("same-rules")));
}

/// The only move relays for ever, and it counts its laps, so no position of it repeats.
#[test]
fn a_move_that_is_too_long_to_compare_is_reported() {
    let rules = "board 2 x 2\nstart { row A [1 0]; row B [1 0] }\nsow { direction anticlockwise }\nstuck loses\n\
        counter laps-sown\nrule on { on continuation; then increase laps-sown; then sow here }\n";
    let other = format!("{rules}rule idle {{ on last seed; if count is 40; then end move }}\n");
    let (report, text) = (compare(rules, &other), diff(rules, &other, &SMALL).stdout);
    assert!(report["finding"] == "none-found" && report["given_up"].as_u64() > Some(0), "{report}");
    assert!(text.contains("a move that was too long to compare"), "{text}");
    assert!(!diff(TINY, &format!("{TINY}flag idle\n"), &SMALL).stdout.contains("too long"));
}
