//! `sower collate`, `sower similar`, and the characters that `sower list` exports.

use serde_json::Value;

use crate::common::{folder, sower, sower_in};

const SIX: &str = "board 2 x 6\nstart 4 each\nsow { direction anticlockwise; laps single }\n\
    capture <6> { on last seed; in opponent holes }\nstuck ends\n";
/// The same game in other words.
const REWORDED: &str = "param pits 6\nboard 2 x pits\nstart { own holes [4*6] }\nsow { direction right; laps single }\n\
    define far-side as opponent holes\nrule six { on last seed; in far-side; if count is 6; then take here }\nstuck ends\n";

/// The exit status, and each point's verdict by its id.
fn collate(one: &str, other: &str) -> (i32, impl Fn(&str) -> Value + use<>) {
    let folder = folder(&[("one.sow", one), ("other.sow", other)]);
    let output = sower_in(folder.path(), &["collate", "one.sow", "other.sow", "--json"], "");
    let points = output.json()["points"].as_array().unwrap().clone();
    (output.status, move |id: &str| points.iter().find(|point| point["id"] == id).unwrap().clone())
}

#[test]
fn azigos_witnesses_contradict_each_other_on_the_reserve_alone() {
    let output = sower(&["collate", "azigo", "azigo:reserve=nine", "--json"]);
    let points = output.json()["points"].as_array().unwrap().clone();
    let [point] = &points.iter().filter(|point| point["verdict"] == "contradict").collect::<Vec<_>>()[..] else {
        panic!()
    };
    let line = |at: usize| point["answers"][at]["line"].as_str().unwrap();
    assert!(
        output.status == 1
            && point["id"] == "initial-seeds"
            && line(0).ends_with("store 10")
            && line(1).ends_with("store 9")
    );
    assert!(point["answers"][0]["quotations"][0]["text"].as_str().unwrap().contains("ten more in reserve"));
}

#[test]
fn a_contradiction_is_laid_on_its_own_point_with_play_that_shows_it() {
    let (status, point) = collate(SIX, &SIX.replace("last seed", "any seed").replace("stuck ends", "feeding required"));
    let verdicts = ["capture-timing", "capture-trigger", "capture-side", "no-move", "feeding", "tie"]
        .map(|id| point(id)["verdict"].clone());
    assert_eq!(verdicts, ["contradict", "agree", "agree", "partial", "partial", "silent"]);
    let exhibit = &point("capture-timing")["exhibit"];
    assert!(
        status == 1
            && exhibit["positions"][0] != exhibit["positions"][1]
            && exhibit["moves"].as_array().unwrap().len() == 2
    );
}

#[test]
fn meaning_is_compared_and_not_spelling() {
    assert_eq!(collate(SIX, REWORDED).0, 0);
    let (status, point) = collate(SIX, &SIX.replace("anticlockwise", "clockwise"));
    assert!(status == 0 && point("sowing-path")["remark"].as_str().unwrap().contains("mirror"));
    // One word, with two meanings.
    let with = |count: u32| SIX.replace("<6>", "<full>") + &format!("param full {count}\n");
    assert_eq!(collate(&with(6), &with(5)).1("capture-trigger")["verdict"], "contradict");
    let lopsided = SIX.replace("start 4 each", "start { own holes [9 4 4 4 4 0] }");
    assert_eq!(
        collate(&lopsided, &lopsided.replace("anticlockwise", "clockwise")).1("sowing-path")["verdict"],
        "contradict"
    );
}

#[test]
fn fragments_are_collated_and_the_editor_is_no_witness() {
    let (status, point) = collate(SIX, "capture <2,4> { in opponent holes }\nstuck passes @editor \"a guess\"\n");
    let verdicts = ["capture-trigger", "capture-side", "board-shape", "no-move"].map(|id| point(id)["verdict"].clone());
    assert!(status == 1 && verdicts == ["contradict", "agree", "partial", "partial"], "{verdicts:?}");
}

fn distances(game: &str, others: &[(&str, &str)]) -> impl Fn(&str) -> (f64, String) + use<> {
    let folder = folder(&[&[("game.sow", game)], others].concat());
    let games = sower_in(folder.path(), &["similar", "game.sow", ".", "--json"], "").json()["games"]
        .as_array()
        .unwrap()
        .clone();
    assert!(games.is_sorted_by_key(|game| game["distance"].as_f64()));
    move |name| {
        let game = games.iter().find(|game| game["name"].as_str().unwrap().trim_start_matches("./") == name).unwrap();
        (game["distance"].as_f64().unwrap(), game["differences"].to_string())
    }
}

#[test]
fn only_the_same_rules_and_their_mirror_image_are_at_no_distance() {
    let (mirrored, five) =
        (SIX.replace("anticlockwise", "clockwise"), REWORDED.replace("count is 6", "count is 5 or count is 6"));
    let rare = format!("{SIX}grand slam forbidden\n");
    let of = distances(
        SIX,
        &[("reworded.sow", REWORDED), ("mirrored.sow", &mirrored), ("five.sow", &five), ("rare.sow", &rare)],
    );
    assert_eq!((of("reworded.sow").0, of("mirrored.sow").0), (0.0, 0.0));
    assert!(0.0 < of("rare.sow").0 && of("rare.sow").0 < of("five.sow").0 && of("five.sow").0 < of("hus-damara").0);
    assert_eq!(of("five.sow").1, "[\"the counts that capture: 5 or 6 instead of 6\"]");
    assert!(of("wari").1.contains("any seed instead of last seed"));
}

#[test]
fn a_mirror_image_of_azigo_is_azigo() {
    let rules = "extends \"azigo\"\nstart { own holes [0*12 1 5*7] }\nsow { direction left }\n\
        move reserve { first into own 20 }\ncapture { chain right }\n";
    assert_eq!(distances(rules, &[])("azigo").0, 0.0);
}

#[test]
fn silence_is_no_nearer_to_one_answer_than_to_another() {
    let (sown, skipped) = (format!("{SIX}singles allowed\n"), format!("{SIX}singles forbidden\n"));
    let of = distances("board 2 x 6\ncapture <6> { }\n", &[("one.sow", &sown), ("other.sow", &skipped)]);
    assert_eq!(of("one.sow"), of("other.sow"));
}

#[test]
fn the_exports_have_a_question_mark_for_silence() {
    let text = sower(&["list", "wari", "okwe-talbot", "oware", "--csv"]).stdout;
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.rsplit(',').collect()).collect();
    let column = |name: &str| [1, 2, 3].map(|row| rows[row][rows[0].iter().position(|&it| it == name).unwrap()]);
    assert_eq!(column("captures-6"), ["yes", "no", "no"]);
    assert_eq!(column("captures-3"), ["no", "yes", "yes"]);
    assert_eq!(column("origin"), ["?", "?", "skipped"]);
    assert_eq!(column("columns"), ["6", "?", "6"]);
    assert_eq!(column("chain"), ["none", "?", "backward"]);
    assert_eq!(column("rounds"), ["no", "?", "no"]);
    let nexus = sower(&["list", "wari", "okwe-talbot", "--nexus"]).stdout;
    assert!(nexus.contains("NTAX=2") && nexus.contains("'okwe-talbot'  0?0?"), "{nexus}");
}

#[test]
fn a_name_stays_text_in_the_exports() {
    let folder = folder(&[("=it's.sow", &format!("game \"=SUM(A1)\"\n{SIX}"))]);
    assert!(sower_in(folder.path(), &["list", "=it's.sow", "--csv"], "").stdout.contains("\n'=it's.sow,'=SUM(A1),"));
    assert!(sower_in(folder.path(), &["list", "=it's.sow", "--nexus"], "").stdout.contains("'=it''s.sow'"));
}

#[test]
fn a_second_capture_hides_no_difference_in_the_first() {
    let one = format!("{SIX}capture across {{ in own holes; into empty hole; take opposite }}\n");
    let other = one.replace("<6>", "<3>");
    assert!(collate(&one, &other).1("capture-trigger")["exhibit"].is_object());
    assert_eq!(
        distances(&one, &[("other.sow", &other)])("other.sow").1,
        "[\"the counts that capture: 3 instead of 6\"]"
    );
}

#[test]
fn captures_that_have_changed_places_contradict() {
    let with = |own: u32, other: u32, name: &str| {
        let plain = SIX.replace("capture <6> { on last seed; in opponent holes }", "");
        format!("{plain}capture one <{own}> {{ in own holes }}\ncapture {name} <{other}> {{ in opponent holes }}\n")
    };
    for name in ["two", "second"] {
        assert_eq!(collate(&with(2, 3, "two"), &with(3, 2, name)).1("capture-trigger")["verdict"], "contradict");
    }
    let from = |holes: &str, way: &str| format!("{}move {{ from own {holes} }}\n", SIX.replace("anticlockwise", way));
    assert_eq!(
        collate(&from("1..5", "clockwise"), &from("1..2", "anticlockwise")).1("start-hole")["verdict"],
        "contradict"
    );
}

#[test]
fn guesses_and_doubts_are_not_the_sources_word() {
    let guessed = SIX.replace("laps single }", "laps single\ntrack own row @editor \"a guess\"\n}");
    assert_eq!(collate(&guessed, SIX).0, 0);
    assert_eq!(collate(&format!("{}unknown capture-trigger\n", SIX.replace("<6>", "{ take here } #")), SIX).0, 0);
    let inferred = SIX.replace("opponent holes }", "opponent holes } @editor \"a guess\"")
        + "again if count is 3 @editor \"a guess\"\n";
    let text = sower_in(folder(&[("my.sow", &inferred)]).path(), &["list", "my.sow", "--csv"], "").stdout;
    let [heads, states] = [0, 1].map(|row| text.lines().nth(row).unwrap().split(','));
    let mut guessed =
        heads.zip(states).filter(|(head, _)| head.starts_with("capture") || ["chain", "extra-move"].contains(head));
    assert!(guessed.all(|(_, state)| state == "?"), "{text}");
}
