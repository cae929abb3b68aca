//! What the statements mean, where no catalogue game shows it. Each value is worked out on paper.

use sower::{Game, OutcomeKind, Ruleset};

use crate::common;

const PLAIN: &str = "board 2 x 3\nstart 2 each\nsow { direction anticlockwise }\n";

/// Rules laid on a plain 2 x 3 game, and the lines of an example of them.
#[track_caller]
fn holds(rules: &str, example: &str) {
    common::examples_pass(&format!("{PLAIN}{rules}\nexample \"it\" {{\n{example}\n}}"));
}

/// The same for a patch on a catalogue game.
#[track_caller]
fn patched(parent: &str, patch: &str, example: &str) {
    common::examples_pass(&format!("extends \"{parent}\"\n{patch}\nexample \"it\" {{\n{example}\n}}"));
}

fn outcome(text: &str, moves: &[&str]) -> Option<OutcomeKind> {
    let mut game = Game::new(&Ruleset::parse("my.sow", text).unwrap()).unwrap();
    moves.iter().for_each(|name| game.play(name).unwrap());
    game.outcome().map(|outcome| outcome.kind)
}

#[test]
fn first_of_takes_the_first_place_that_fits_in_the_order_written() {
    // The seed makes A2 a two, and the run after it is A3, B3, B2.
    let position = "row A [1 1 2]; row B [0 3 5]; play A1";
    let takes = |places: &str, seeds: u32| {
        let rule =
            format!("define path as run forward while count is <1..>\nrule it {{ on last seed; then take {places} }}");
        holds(&rule, &format!("{position}; expect stores [{seeds} 0]"));
    };
    takes("first of (path holding <3..>)", 5);
    takes("first of (path holding <3>)", 3);
    takes("first of (path holding <4>)", 0);
    takes("first of ((opponent 2, path) holding <3..>)", 3);
    takes("first of ((own 1, path) holding <3..>)", 5);
}

#[test]
fn a_count_set_in_a_patch_changes_nothing_else() {
    let position = "row A [0 0 0 0 0 2]; row B [5 0 0 0 3 3]; play A6";
    patched("oware", "capture <4>", &format!("{position}; expect captured 8"));
    patched("oware", "replace capture <4> { on last seed }", &format!("{position}; expect captured 4"));
    patched("oware", "capture <4> { remove chain }", &format!("{position}; expect captured 4"));
}

#[test]
fn a_patch_replaces_the_conditions_as_a_group_unless_it_adds() {
    let four = "row A [1 0 0 0 0 0 0 0 2]; row B [1 0 0 0 0 0 0 0 4]; play A9";
    patched("toguz-kumalak", "rule make-tuzdyk { if count is 5 }", &format!("{four}; expect mark tuzdyk B9"));
    patched("toguz-kumalak", "rule make-tuzdyk { add if count is 5 }", &format!("{four}; expect mark tuzdyk none"));
}

#[test]
fn before_puts_a_rule_ahead_and_an_ending_effect_stops_the_event() {
    let position = "row A [1 0 0 0 0 1]; row B [5 0 0 0 0 1]; play A6";
    let rule = "add rule spare { on last seed; in opponent 1; then end move";
    patched("oware", &format!("{rule} }}"), &format!("{position}; expect captured 2"));
    patched("oware", &format!("{rule}; before capture }}"), &format!("{position}; expect captured 0"));
}

#[test]
fn a_variant_comes_after_the_readings_and_params_come_last() {
    let rules = "param seeds 1\nreading deal { few { replace start seeds each }; many { replace start 9 each } }\n\
                 variant rich { start 7 each }";
    holds(rules, "expect row A [1 1 1]");
    holds(rules, "under seeds=5; expect row A [5 5 5]");
    holds(rules, "under rich, deal=many; expect row A [7 7 7]");
}

#[test]
fn a_child_overrides_its_parents_reading_and_inherits_its_params() {
    patched("wari", "capture { on last seed }", "play A1 B2; expect captured 6");
    patched("kalah:holes=2", "", "under seeds=3; expect row A [3 3]");
}

#[test]
fn an_optional_capture_is_a_choice() {
    let rules = "capture <3> { taking optional }";
    holds(rules, "play A1; expect moves take leave; play take; expect stores [3 0]; expect turn north");
    holds(rules, "play A1 leave; expect row A [0 3 3]; expect turn north");
}

/// Landing in A3 takes A3 and B3. Forwards, B3 is next: it held 2 when the chain was found, and 0 after.
#[test]
fn a_chain_is_found_whole_unless_it_is_taken_one_by_one() {
    let position = "row A [1 1 1]; row B [1 2 2]; play A2";
    holds("capture <2> { take here and opposite; chain forward }", &format!("{position}; expect captured 6"));
    holds(
        "capture <2> { take here and opposite; chain forward; removal one by one }",
        &format!("{position}; expect captured 4"),
    );
}

#[test]
fn a_chain_stops_at_the_row_end_only_if_told() {
    let position = "row A [1 2 1]; row B [1 0 1]; play A3";
    let rules = "capture <0,2> { chain backward";
    holds(&format!("{rules} }}"), &format!("{position}; expect captured 4"));
    holds(&format!("{rules}; row end stops }}"), &format!("{position}; expect captured 2"));
}

#[test]
fn a_grand_slam_can_be_forbidden_or_a_last_resort() {
    let (capture, slam) = ("capture <2> { in opponent holes }\n", "row B [0 0 1]");
    holds(&format!("{capture}grand slam forbidden"), &format!("row A [1 0 1]; {slam}; expect moves A1"));
    holds(&format!("{capture}grand slam last resort"), &format!("row A [0 0 1]; {slam}; play A3; expect captured 2"));
}

#[test]
fn a_stuck_player_ends_passes_loses_or_wins() {
    let stuck = "row B [0 0 1]; stores [2 1]";
    holds("", &format!("{stuck}; expect south wins"));
    holds("stuck passes", &format!("{stuck}; expect moves pass; play pass; expect turn north"));
    holds("stuck passes", "row B [0 0 0]; expect draw");
    holds("stuck loses", &format!("{stuck}; expect north wins"));
    holds("stuck wins\nwin fewest captured", &format!("{stuck}; expect south wins"));
}

#[test]
fn a_higher_rank_waits_for_the_lower() {
    let rules = "move spare { from opponent holes; rank 2 }";
    holds(rules, "expect moves A1 A2 A3");
    holds(rules, "row B [0 1 0]; expect moves B2");
}

#[test]
fn a_tie_can_go_to_a_seat() {
    holds("tie to north", "row A [0 0 0]; stores [6 6]; expect north wins");
}

#[test]
fn a_closed_hole_leaves_the_track_for_one_round() {
    let rules = "leftovers to owner\nrounds { refill 2 each; unfilled closed }";
    let example = "row B [1 0 0]; stores [5 6]\nexpect round 2; expect mark closed A3; expect stores [1 1]; expect turn north\n\
                   play B3 A2; expect row A [2 0 0]; expect row B [3 4 1]";
    holds(rules, example);
}

#[test]
fn an_endless_move_has_the_declared_outcome() {
    let cycle = "board circle 2\nplayers 2\nstart 0 each\nsow { direction anticlockwise }\n\
                 rule again { on continuation; then sow here }\n";
    let start = "row A [1 0]";
    for (rule, example) in [
        ("", "play A1; expect no result"),
        ("endless move loses", "play A1; expect north wins"),
        ("endless move draws", "play A1; expect draw"),
        ("endless move forbidden\nstuck loses", "expect north wins"),
    ] {
        common::examples_pass(&format!("{cycle}{rule}\nexample \"it\" {{ {start}; {example} }}"));
    }
}

#[test]
fn skips_choices_and_rounds_cannot_spin() {
    let spins = [
        "rule never { on before drop; then skip }",
        "rule ask { on last seed; option only { then choose again } }",
        "rule refill { on any seed; then move here to hand }",
        "rule lap-count { on continuation; if lap is <1..>; then sow here }",
    ];
    for rules in spins {
        assert_eq!(outcome(&format!("{PLAIN}{rules}"), &["A1"]), Some(OutcomeKind::NoResult), "{rules}");
    }
    let no_moves = format!("{PLAIN}end when total is 12\nrounds {{ refill as at start }}");
    assert_eq!(outcome(&no_moves, &[]), Some(OutcomeKind::NoResult));
}

#[test]
fn a_move_that_neither_ends_nor_repeats_is_undecided() {
    let rules = "counter laps-run\nrule on-and-on { on continuation; then increase laps-run; then sow here }";
    assert_eq!(outcome(&format!("{PLAIN}{rules}"), &["A1"]), Some(OutcomeKind::Undecided));
}

#[test]
fn the_largest_board_and_heap_play() {
    let text = "board 2 x 512\nstart { own 1 [30000] }\nsow { direction anticlockwise }";
    let mut game = Game::new(&Ruleset::parse("large.sow", text).unwrap()).unwrap();
    game.play("A1").unwrap();
    // 30,000 is 29 circuits of 1,024 holes, and 304 more.
    assert_eq!([0, 1, 304, 305].map(|column| game.rows()[0][column]), [29, 30, 30, 29]);
}

#[test]
fn the_count_of_rounds_stops_where_a_position_can_hold_it() {
    let ruleset = Ruleset::parse("my.sow", &format!("{PLAIN}rounds {{ refill as at start }}")).unwrap();
    let game = Game::from_position(&ruleset, "0,0,0/0,0,0 6,6 south round=2147483647").unwrap();
    assert_eq!(Game::from_position(&ruleset, &game.position()).unwrap().round(), 2_147_483_647);
}
