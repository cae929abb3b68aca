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
                "If the opponent has no seeds on their side, a move must leave seeds there",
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
        ("bao", &["if a player's front holes are all empty, the other player wins", "Otherwise, the seeds in hand"]),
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
fn a_fragment_with_no_board_is_told_no_track() {
    let book = explain("ga");
    assert_eq!(find(&book, "Seeds are sown")["text"], "Seeds are sown one to a hole, anticlockwise.");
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

#[test]
fn no_sentence_of_any_game_is_over_45_words() {
    for name in Ruleset::catalogue() {
        let default = explain(name);
        let choices = default["choices"].as_array().unwrap().iter().flat_map(|choice| {
            let (chosen, options) = (choice["name"].as_str().unwrap(), choice["options"].as_array().unwrap());
            let options =
                options.iter().skip(1).map(move |option| format!("{name}:{chosen}={}", option.as_str().unwrap()));
            options.chain((choice["kind"] == "variant").then(|| format!("{name}:{chosen}")))
        });
        for book in choices.map(|game| explain(&game)).collect::<Vec<_>>().iter().chain([&default]) {
            // The words that lead to a list are counted with its first item.
            for sentence in sentences(book).flat_map(|it| it["text"].as_str().unwrap().split(". ")) {
                assert!(sentence.split(' ').count() <= 45, "{}: {sentence}", book["name"]);
            }
        }
    }
}

#[test]
fn a_convention_is_told_only_where_it_holds_and_can_matter() {
    for (lines, false_or_idle) in [
        ("singles forbidden\nunknown singleton-move \"the text breaks off\"", "A lone seed may move"),
        ("move { if count is <2..> }", "any own hole"),
        ("rule r { on last seed; option decline { then end move }; option go { } }\ncapture <2>", "cannot be declined"),
        ("stuck loses", "Level scores"),
        ("capture <4> { then sow next }", "then the move ends"),
    ] {
        assert!(!explain_text(&format!("{PLAIN}{lines}")).to_string().contains(false_or_idle), "{lines}");
    }
}

#[test]
fn the_rules_are_told_in_the_authors_names_and_reasons() {
    let bao = explain("bao");
    assert_eq!(find(&bao, "“mtaji” is true if")["line"], 39);
    assert_eq!(find(&bao, "must be one where “mtaji” is true")["nested"], true);
    let takasia = find(&bao, "threatens to capture is 1");
    assert_eq!(
        (&takasia["name"], &takasia["reason"]),
        (&json!("takasia"), &json!("the one threatened hole may not be lifted"))
    );
    assert_eq!(takasia["parts"][0]["points"][0]["text"], "The move has captured nothing.");
    find(&explain("obridje"), "as when a lap's last seed falls in an empty hole, the move is over");
}

#[test]
fn an_order_that_is_not_along_a_row_is_spelt_out() {
    find(&explain("selus"), "B4 to B6, A6 to A4 for South; B3 to B1, C1 to C3 for North");
}

#[test]
fn a_players_sheet_has_the_track_and_a_capture_drawn_and_no_editors_marks() {
    let sheet = sower(&["explain", "wari", "--sheet"]).stdout;
    for part in ["B | 12 11 10  9  8  7", "A |  1  2  3  4  5  6", "For example, ", " captured from "] {
        assert!(sheet.contains(part), "{part}: {sheet}");
    }
    assert!(!sheet.contains("[assumed]") && !sheet.contains("cardinall 7"));
    assert!(sower(&["explain", "wari"]).stdout.contains("[cardinall 7, 8"));
}

#[test]
fn a_reason_stays_text_in_every_form() {
    let rules = format!("{PLAIN}rule r \"<b>*x*</b> `y`\" {{ on turn end; then draw }}");
    let folder = folder(&[("my.sow", &rules)]);
    let written = |file: &str| {
        sower_in(folder.path(), &["explain", "my.sow", "--output", file], "");
        std::fs::read_to_string(folder.path().join(file)).unwrap()
    };
    assert!(written("rules.html").contains("&lt;b&gt;*x*&lt;/b&gt; `y`"));
    assert!(written("rules.md").contains("\\<b\\>\\*x\\*\\</b\\> \\`y\\`"));
    assert_eq!(written("my.sow"), rules);
}

#[test]
fn only_what_is_tested_after_a_move_is_told_so() {
    let book = explain_text(&format!("{PLAIN}move {{ if (after this move own 1 is occupied) and own 5 is occupied }}"));
    assert_eq!(find(&book, "After the move")["parts"][0]["points"][1]["text"], "The mover's hole 5 is occupied.");
}

#[test]
fn a_handful_is_told_by_what_the_hole_held_before() {
    let book = explain_text(
        "board 2 x 4\nstart 5 each\nsow { direction anticlockwise; laps relay; drop 2 }\n\
         capture { into empty hole; take opposite }",
    );
    find(&book, "was occupied before the drop");
    find(&book, "was empty before the drop");
}

#[test]
fn a_forbidden_endless_move_has_a_result_only_where_a_choice_could_lead_to_one() {
    let rules = "board 2 x 4\nstart 5 each\nsow { direction anticlockwise; laps relay }\nendless move forbidden\n";
    let choice = "rule rest { on continuation; option stop { then end move }; option go { } }";
    let results = |rules: &str| {
        sentences(&explain_text(rules)).filter(|it| it["text"].as_str().unwrap().contains("no result")).count()
    };
    assert_eq!([results(rules), results(&format!("{rules}{choice}"))], [0, 1]);
}
