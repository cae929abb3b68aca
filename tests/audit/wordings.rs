//! Wording that reads two ways. Each case has a sentence, and lines that are one reading of it.

use std::collections::BTreeSet;

use super::{audit_text, audit_with_sentences, list, message, with_sentences};

const FOUR_ROWS: &str = "board 4 x 4\nstart 2 each\nsow { track own loop; direction anticlockwise }\n";
const RELAY: &str = "sow { direction anticlockwise; laps relay } @s 1\n";

#[rustfmt::skip]
const CASES: [(&str, &str, &str, &str); 26] = [
    ("no-more", "They stop when no more can be taken.", "board 2 x 3\nstart 1 each\ncapture <3>\nend when no more captures can be made @s 1", "no player mover can capture"),
    ("opposite", "If it falls in an empty hole, the seeds opposite are won.", "capture { in own holes; into empty hole; take opposite } @s 1", "in any holes"),
    ("containing", "A last seed in a hole containing three takes it.", "capture <3> @s 1", "counts <4>"),
    ("containing", "A last seed in a hole containing three takes it.", "capture <4> @s 1", "counts <3>"),
    ("these-captured", "If it ends facing two seeds, these are captured.", "capture <2> { take opposite } @s 1", "landing seed taken"),
    ("taken", "He takes the seeds of the hole where he ends.", RELAY, "add capture landing"),
    ("continues", "If the hole is not empty, the sowing continues.", RELAY, "laps next"),
    ("may", "The twos may be taken.", "capture <2> @s 1", "taking optional"),
    ("left-right", "The twos to the left go too.", "capture <2> { chain left } @s 1", "chain right"),
    ("left-right", "The opponent's leftmost hole is safe.", "capture <2> { unless here is opponent leftmost; if count is 2 } @s 1", "unless here is opponent rightmost; if count is 2"),
    ("behind", "The adjoining twos are his too.", "capture <2> { chain backward } @s 1", "chain forward"),
    ("travel", "The seeds go to the right.", "start { own holes [1 2 3 4 5 6] }\nsow { direction anticlockwise } @s 1", "direction clockwise"),
    ("cannot-move", "The game ends if a player cannot move.", "stuck ends @s 1", "end when own holes are empty"),
    ("all-counters", "They play until all the seeds are captured.", "capture <2>\nend when holes are empty @s 1", "stuck passes"),
    ("rest", "The remaining seeds are then gathered.", "capture <2>\nsingles forbidden\nleftovers to last mover @s 1", "leftovers to owner"),
    ("single", "The single seeds stay unless there is nothing else.", "singles last resort @s 1", "add restrict lone-seed"),
    ("most", "The one with most is the winner.", "capture <2>\nwin most captured @s 1", "leftovers to owner"),
    ("any-time", "The hole is emptied as soon as it is brought to six.", "capture <6> { on last seed } @s 1", "on any seed"),
    ("store", "The sowing includes the stores.", "sow { direction anticlockwise; stores own } @s 1", "stores all"),
    ("first-move", "Nothing is won in the first move.", "capture <5> { unless first move } @s 1", "unless first turn"),
    ("fill", "The loser fills what holes he can.", "capture <2,3>\nleftovers to owner\nrounds { refill 4 each } @s 1", "refill 4 each from right"),
    ("bound", "He lifts up to three of the seeds.", "move { lift 3 } @s 1", "lift any number"),
    ("either-dir", "The direction, once chosen, is kept.", "sow { direction either once } @s 1", "either once each"),
    ("feed", "The opponent must be given seeds.", "capture <2,3>\nfeeding required @s 1", "feeding if possible"),
    ("simultaneous", "The two sow simultaneously.", "race { on first turn } @s 1", "on every turn"),
    ("odd-even", "The hole is won if it is odd.", "capture <odd> @s 1", "if count is <2..>"),
];

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn each_wording_gives_its_rival_and_a_reading_that_can_be_pasted() {
    let resow = format!("{FOUR_ROWS}capture {{ in own front; take facing; resow after origin }} @s 1");
    let round = FOUR_ROWS.replace("anticlockwise }", "anticlockwise } @s 1");
    let more = [
        ("resow-from", "They are sown again, beginning from the first hole.", resow.as_str(), "resow from origin"),
        ("clockwise", "The seeds go anticlockwise.", round.as_str(), "track ring"),
    ];
    for (id, sentence, lines, rival) in CASES.into_iter().chain(more) {
        let audited = audit_with_sentences(&[sentence], lines);
        let finding = audited.finding("ambiguous-wording", id);
        assert!(list(&finding["answers"]).iter().any(|it| it["line"].as_str().unwrap().contains(rival)), "{finding}");
        assert_eq!(finding["quotations"][0]["text"], sentence);
        let pasted = with_sentences(&[sentence], lines) + finding["reading"].as_str().unwrap();
        let again = audit_text(&pasted, "0.01");
        assert!(again.report["playable"] == true && !again.ids("ambiguous-wording").contains(&id), "{pasted}");
    }
    // The ten descriptions have the other two.
    let table = include_str!("../../grammar/ambiguities.txt").lines().filter_map(|line| line.strip_prefix('['));
    let ids: BTreeSet<&str> = table.filter_map(|line| line.split(']').next()).filter(|id| !id.contains(' ')).collect();
    assert_eq!(ids, CASES.iter().chain(&more).map(|case| case.0).chain(["as-before", "board"]).collect());
}

#[test]
fn wording_is_not_raised_where_the_sentence_or_the_play_settles_it() {
    for (sentence, lines) in [
        ("A last seed in a hole containing three, making four, takes it.", "capture <4> @s 1"),
        ("The twos to his left go too.", "capture <2> { chain left } @s 1"),
        ("A last seed in a hole containing three takes it.", "capture <3> @editor \"I asked\""),
        ("The holes containing ninety are taken.", "capture <90> @s 1"),
    ] {
        assert_eq!(audit_with_sentences(&[sentence], lines).ids("ambiguous-wording"), [""; 0], "{sentence}");
    }
}

#[test]
fn two_answers_that_are_mirror_images_are_said_to_be() {
    let audited =
        audit_with_sentences(&["The seeds go to the right."], "sow { direction anticlockwise } @s 1\ncapture <2>");
    let travel = audited.finding("ambiguous-wording", "travel");
    assert!(travel["level"] == "note" && message(travel).contains("mirror images"), "{travel}");
    let first = &audited.finding("open-question", "first-player")["answers"][1];
    assert!(first["remark"].as_str().unwrap().contains("seats exchanged"), "{first}");
}

#[test]
fn a_record_can_exclude_a_rival() {
    // A2's four seeds make five in A6. If the hole were counted before the drop, nothing would be taken.
    let lines = "capture <5> @s 1\nexample \"seen\" { @s 1\nplay A2\nexpect captured 5\n}";
    let audited = audit_with_sentences(&["A last seed in a hole containing five takes it."], lines);
    audited.finding("excluded-reading", "containing");
    assert!(audited.ids("ambiguous-wording").is_empty());
}
