//! `sower explain`.

use serde_json::{Value, json};
use sower::Ruleset;

use crate::common::{folder, sower, sower_in};

const PLAIN: &str = "board 2 x 6\nstart 4 each\nsow { direction anticlockwise; laps single }\n";

fn explain(game: &str) -> Value {
    sower(&["explain", game, "--json"]).json()
}

fn explain_text(rules: &str) -> Value {
    sower_in(folder(&[("my.sow", rules)]).path(), &["explain", "my.sow", "--json"], "").json()
}

fn sentences(book: &Value) -> impl Iterator<Item = &Value> {
    book["sections"].as_array().unwrap().iter().flat_map(|section| section["sentences"].as_array().unwrap())
}

#[track_caller]
fn find<'b>(book: &'b Value, words: &str) -> &'b Value {
    let found = sentences(book).find(|sentence| sentence["text"].as_str().unwrap().contains(words));
    found.unwrap_or_else(|| panic!("no `{words}` in {:#?}", sentences(book).map(|it| &it["text"]).collect::<Vec<_>>()))
}

#[test]
fn the_best_known_games_read_as_a_rule_book() {
    for (game, passages) in [
        (
            "oware",
            &[
                "falls in one of the opponent's holes and brings it to 2 or 3 seeds, the mover captures",
                "backwards along the track",
                "if this would empty all of the opponent's holes, nothing is taken",
                "passes over the hole that it was lifted from",
                "If the opponent has no seeds on their side, a move must put seeds there",
            ][..],
        ),
        (
            "kalah",
            &[
                "for South, A1 to A6, South's store, B6 to B1",
                "ends in the mover's store, the mover moves again",
                "and finds it empty, and the opposite hole is occupied, the mover captures the seeds in both",
            ],
        ),
        ("azigo", &["5 seeds in each of A1 to A7 and B14 to B20", "holds 1, 3 or 5 seeds", "who moved last wins"]),
        ("toguz-kumalak", &["an even number of seeds", "the opponent's holes 1 to 8", "82 or more seeds"]),
        ("bao", &["if a player's front holes are all empty, the other player wins", "; otherwise the seeds in hand"]),
    ] {
        let book = explain(game);
        passages.iter().for_each(|words| _ = find(&book, words));
    }
}

#[test]
fn shorthand_and_the_general_rule_read_alike() {
    let short = explain_text(&format!("{PLAIN}capture <6> {{ in opponent holes }}"));
    let long = explain_text(&format!("{PLAIN}rule six {{ on last seed; in far; if count is 6; then take here }}"));
    let [short, long] = [&short, &long].map(|book| find(book, "exactly 6 seeds"));
    assert_eq!((&short["text"], &short["line"]), (&long["text"], &json!(4)));
}

#[test]
fn assumptions_and_readings_are_marked() {
    let wari = explain("wari");
    for id in ["no-move", "leftover-seeds", "origin-on-lap", "repetition"] {
        let sentence = sentences(&wari).find(|sentence| sentence["question"] == id).unwrap();
        assert_eq!((&sentence["standing"], &sentence["line"]), (&json!("assumed"), &Value::Null), "{id}");
    }
    assert_eq!(find(&wari, "When any seed falls")["readings"], json!(["timing=any-seed"]));
    assert_eq!(find(&explain("wari:timing=last-seed"), "When the last seed falls")["standing"], "disputed");
    assert_eq!(find(&wari, "most seeds in store wins")["evidence"][0]["source"], "summary");
    assert!(sower(&["explain", "wari"]).stdout.contains("A lone seed may move. [assumed]"));
    assert!(sower(&["explain", "bestemshe"]).stdout.contains("toguz-kumalak:"));
}

#[test]
fn a_fragment_says_what_it_lacks_and_supplies_none_of_it() {
    let book = explain_text("unknown sowing-path \"nobody would say\"\nomits \"the forfeits\"\ncapture <3> { }\n");
    assert_eq!((&book["playable"], &book["sections"][0]["id"]), (&json!(false), &json!("missing")));
    assert_eq!(find(&book, "What is the board?")["standing"], "missing");
    assert_eq!(find(&book, "nobody would say")["standing"], "unknown");
    assert_eq!(find(&book, "Left out: the forfeits.")["line"], 2);
    for invented in ["rows of", "clockwise", "starts with", "A1"] {
        assert!(!book.to_string().contains(invented), "{invented}");
    }
}

#[test]
fn every_ruleset_is_told_in_whole_sentences() {
    for name in Ruleset::catalogue() {
        for sentence in sentences(&explain(name)) {
            let text = sentence["text"].as_str().unwrap();
            let is_whole = !text.starts_with(char::is_lowercase) && text.ends_with('.');
            let is_balanced = text.matches('(').count() == text.matches(')').count();
            let has_gap = ["  ", ", ,", " .", "()", "the the"].iter().any(|gap| text.contains(gap));
            assert!(is_whole && is_balanced && !has_gap, "{name}: {text}");
        }
    }
}
