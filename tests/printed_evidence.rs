//! Examples and records with a source's own labels, partial boards, the ends of laps and unknown moves.
//!
//! The game is worked by hand. With four seeds each, A3 ends in B6, which then has five. B6 ends in B1. A6 then has
//! five, and ends in B2.

use crate::common::{Output, examples_pass, folder, sower_in};

const PLAIN: &str = "board 2 x 6\nstart 4 each\nsow { direction anticlockwise; laps single }\n";
const LABELS: &str = "A B C D E F / f e d c b a";

fn test(example: &str) -> Output {
    sower_in(
        folder(&[("my.sow", &format!("{PLAIN}example \"e\" {{\n{example}\n}}\n"))]).path(),
        &["test", "my.sow"],
        "",
    )
}

fn replay(record: &str, flags: &[&str]) -> Output {
    let folder = folder(&[("my.sow", PLAIN), ("game.txt", record)]);
    sower_in(folder.path(), &[&["replay", "my.sow", "game.txt"], flags].concat(), "")
}

#[track_caller]
fn fails_with(output: Output, words: &str) {
    let said = format!("{}{}", output.stdout, output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(output.status == 1 && said.contains(words), "{said}");
}

#[test]
fn an_example_takes_labels_unknown_moves_and_partial_boards() {
    let lines = "play \"C a\"; expect laps end \"f\"; play unknown; expect landing \"e\"; expect row A [?*2 0 ? ? 0]";
    examples_pass(&format!("{PLAIN}example \"e\" {{ labels \"{LABELS}\"; {lines} }}\n"));
    examples_pass(&format!("{PLAIN}example \"e\" {{ play unknown unknown; expect row B [5 5 5 5 5 0] }}\n"));
}

#[test]
fn an_example_says_what_is_wrong() {
    fails_with(test("play A3; expect row A [? ? 1 ? ? ?]"), "expected row A [? ? 1 ? ? ?], but found [4 4 0 5 5 5]");
    fails_with(test("play unknown; expect captured 1"), "no other choice for the unknown moves gets further");
    fails_with(test("play \"C\""), "this example gives none");
    fails_with(test(&format!("labels \"{LABELS}\"; play \"G\"")), "no hole has the label `G`");
    fails_with(test("labels \"1 2 / 2 1\"; play \"1\""), "`2` labels both A2 and B1");
    fails_with(test("row A [? 4*5]; play A2"), "needs every number");
}

#[test]
fn a_record_takes_the_same() {
    let record = format!("[HoleLabels \"{LABELS}\"]\n1. C>a a\n[Position \"?/5,?,?,?,?,0 ? south\"]\n2. unknown>e");
    assert_eq!(
        replay(&record, &["--json"]).json()["games"][0]["rows"],
        serde_json::json!([[4, 4, 0, 5, 5, 0], [5, 6, 6, 6, 6, 1]])
    );
    let numbered = "[HoleLabels \"1 2 3 4 5 6 / 12 11 10 9 8 7\"]\n1. 3 7 2. 6";
    assert_eq!(replay(numbered, &["--json"]).json()["games"][0]["rows"][1], serde_json::json!([5, 6, 6, 6, 6, 1]));
    assert!(replay(&record, &["--example"]).stdout.contains("play A3 B6 unknown"));
    let saved = replay(&record, &["--record"]).stdout;
    assert!(saved.contains("A6\n{not in the source") && replay(&saved, &[]).status == 0, "{saved}");
}

#[test]
fn a_record_says_what_is_wrong() {
    fails_with(replay("A3>B5", &[]), "ends its laps in B6, but the record says B5");
    fails_with(replay("A3\n[Position \"?,?,1,?,?,?/? ? ?\"]", &[]), "A3 is shown with 1 seed, but the moves give it 0");
    fails_with(replay("A3\n[Position \"?,?/? ? ?\"]", &[]), "needs 6 numbers, not 2");
    fails_with(replay("A3 ? A6", &[]), "write `unknown` for a move that is not known");
    fails_with(replay("[HoleLabels \"a b c\"]\na", &[]), "the labels must be 2 rows of 6");
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn too_many_unknown_moves_are_given_up() {
    fails_with(replay(&format!("{}unknown+99", "unknown ".repeat(30)), &[]), "too many to try in full");
}

/// South's last seed goes to B6. His side is then empty, and North gets the three seeds.
#[test]
fn the_last_board_may_be_drawn_before_the_leftovers_are_shared_or_after() {
    let rules = format!("{PLAIN}end when own holes are empty\nleftovers to owner\n");
    for (last, status) in
        [("0,0,0,0,0,0/2,0,0,0,0,1", 0), ("0,0,0,0,0,0/0,0,0,0,0,0 0,3 ?", 0), ("?/2,0,0,0,0,1 0,3 ?", 1)]
    {
        let record = format!("[Position \"0,0,0,0,0,1/2,0,0,0,0,0 0,0 south\"]\n1. A6\n[Position \"{last}\"]");
        let folder = folder(&[("my.sow", &rules), ("game.txt", &record)]);
        assert_eq!(sower_in(folder.path(), &["replay", "my.sow", "game.txt"], "").status, status, "{last}");
    }
}
