//! `sower replay`. Expected values are worked on paper, or come from the source that a test names.

use serde_json::{Value, json};

use crate::common::{Output, folder, sower_in};

pub fn replay(game: &str, text: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    let scratch = folder(&[]);
    std::fs::write(scratch.path().join("my games.txt"), text).unwrap();
    sower_in(scratch.path(), &[&["replay", game, "my games.txt"], flags].concat(), "")
}

pub fn games(game: &str, text: impl AsRef<[u8]>) -> Vec<Value> {
    replay(game, text, &["--json"]).json()["games"].as_array().unwrap().clone()
}

#[track_caller]
pub fn good(game: &str, text: &str) -> Value {
    let [one] = &games(game, text)[..] else { panic!("{text} is not one game") };
    assert_eq!(one["ok"], true, "{one}");
    one.clone()
}

#[track_caller]
pub fn refused(game: &str, text: &str, ply: Option<u32>, why: &str) {
    let output = replay(game, text, &["--json"]);
    let error = &output.json()["games"][0]["error"];
    assert_eq!((output.status, &error["ply"]), (1, &json!(ply)), "{text}: {error}");
    assert!(error["message"].as_str().unwrap().contains(why), "{text}: {error}");
}

/// South's E sows F, a and b, and takes the 2 and the 3. North's f then sows A to D.
const OGN: &str = "[Variant \"Oware Abapa\"]\n[South \"Akosua Dédé\"]\n[Result \"*\"]\n\
    [FEN \"0-0-0-0-3-1-1-2-0-0-0-4-10-10-S\"]\n\n1. E+5 {a chain} (1. F a) f\n";

#[test]
fn every_notation_names_the_same_holes() {
    for (game, own, other, notation) in [
        ("oware", "A6 B1 A2 B2", "1. F f 2. B e", "ogn"),
        ("oware", "A6 B1 A2 B2", "FfBe", "aalina"),
        ("oware", "A6 B1", "f1c2 a2d1", "playstrategy"),
        ("kalah", "A3 A6 B5", "3 6 9", "numbered"),
        ("kalah:holes=4,seeds=3", "A1 B4", "1, 6", "numbered"),
        ("toguz-kumalak", "A7 B3", "1. 76(10) 76(10)", "toguz"),
        ("toguz-kumalak", "A7 B1", "7 9", "toguz"),
        ("bao", "B7:ccw C4:ccw", "7L* 5R", "bao"),
    ] {
        let (own, other) = (good(game, own), good(game, other));
        assert_eq!((&other["position"], &other["notation"]), (&own["position"], &json!(notation)));
    }
    let game = good("oware", OGN);
    assert_eq!((&game["plies"], &game["stores"], &game["result"]), (&json!(2), &json!([15, 10]), &Value::Null));
    assert_eq!(game["rows"], json!([[1, 1, 1, 1, 0, 2], [0, 0, 0, 0, 0, 0]]));
}

/// The openings of two Kazakh masters' games, on which AbstractPlay once misread the symmetry ban.
#[test]
fn a_tuzdyk_is_barred_by_number_and_not_by_facing() {
    assert_eq!(good("toguz-kumalak", "98 98 66 67 45 78x 58")["stores"], json!([22, 26]));
    refused("toguz-kumalak", "98 98 66 67 45 78x 58x", Some(7), "marks no hole");
    good("toguz-kumalak", "76 76 99 12 78 57 89 25 25 38x 92x");
    refused("toguz-kumalak", "76 76 99 12 78 57 89 25 25 38 92x", Some(10), "the record does not say so");
}

#[test]
fn one_changed_digit_is_caught_at_its_move() {
    refused("toguz-kumalak", "76 97 66", Some(2), "ends in pit 8 (A8), but the record says pit 7");
    refused("toguz-kumalak", "76(10) 76(12)", Some(2), "store to 10, but the record says 12");
    refused("toguz-kumalak", "f1e2 d2f1", Some(2), "ends in A5, but the record says A6");
    refused("oware", &OGN.replace("+5", "+3"), Some(1), "captures 5 seeds, but the record says 3");
    refused("bao", "7L* 5R*", Some(2), "but the record says nothing");
    refused("bao", "7L* A5R", Some(2), "row `A` is South's");
    refused("bao", "7L*>", Some(1), "no choice to stop");
    refused("kalah", "3 7", Some(2), "North's 8 to 13");
}

#[test]
fn a_result_is_checked_where_the_board_decides_it() {
    let game = |result: &str| format!("[Position \"0,0,0,0,0,1/3,3,0,0,0,0 22,19 south\"]\n6 {result}");
    for result in ["0-1", "23-25", "0–1", "*"] {
        assert_eq!(good("kalah", &game(result))["result"]["winner"], 1);
    }
    for result in ["1-0", "25-23", "1/2-1/2", "½-½"] {
        refused("kalah", &game(result), None, "North wins (23-25)");
    }
    refused("kalah", &game("12"), Some(2), "after the end of the game");
    assert!(replay("kalah", "3 6 0-1", &[]).stdout.contains("the result `0-1` is not checked"));
}

#[test]
fn an_illegal_move_is_shown_in_place_and_the_other_games_are_checked() {
    let output = replay("oware", "1. A a\n\n1. A a 2. A b\n\n1. B b\n", &[]);
    let expected = "\
game 1: ok, 2 moves in ogn notation. Unfinished (stores 0-0).
game 2: failed at move 3
  my games.txt:3:11: `A` (A1) is illegal: A1 is empty
    1. A a 2. A b
              ^
       1  2  3  4  5  6
  B |  4  5  5  5  5  0
  A |  0  5  5  5  5  4
  stores: South 0, North 0
  South to move
game 3: ok, 2 moves in ogn notation. Unfinished (stores 0-0).
3 games: 2 ok, 1 failed
";
    assert_eq!((output.status, output.stdout.as_str()), (1, expected));
}

#[test]
fn a_broken_game_does_not_take_the_next_with_it() {
    for broken in ["[Event \"x\"]\nA {never closed", "[Event \"x\"]\nA (b", "[Event x\nA", "[Event \"x\"]\nA }"] {
        let games = games("oware", format!("{broken}\n[Event \"y\"]\nB b\n"));
        assert_eq!(games.iter().map(|game| game["ok"].clone()).collect::<Vec<_>>(), [false, true], "{broken}");
    }
}

#[test]
fn games_are_parted_by_blank_lines_results_rows_or_lines() {
    for text in [
        "3 6 9 8\n\n1 8 2 3\n",
        "3 6 9 8 * 1 8 2 3 *",
        "3 6 9 8\n1 8 2 3\n",
        "1. 3 6 9\n\n2. 8\n1. 1 8 2. 2 3",
        "id\tmoves\na\t3 6 9 8\nb\t1 8 2 3\n",
        "Club night\n\nMoves,Id\n\"3, 6, 9, 8\",a\n,\n1 8 2 3,\"b, \"\"late\"\"\"\n",
        "```csv\n# Club night\nid,moves\na,3 6 9 8\nb,1 8 2 3\n```\n",
        "sep=;\nid;moves\na;3 6 9 8\nb;1 8 2 3",
    ] {
        let found: Vec<_> =
            games("kalah", text).iter().map(|game| (game["ok"].clone(), game["plies"].clone())).collect();
        assert_eq!(found, vec![(json!(true), json!(4)); 2], "{text}");
    }
    assert_eq!(good("kalah", "3 6\n9; 8")["plies"], 4);
    assert_eq!(replay("kalah", "3\n4\n", &["--lines", "--json"]).json()["games"][1]["plies"], 1);
    refused("kalah", "3 6 9.", None, "not numbered");
    refused("kalah", "moves,id\n3 6,a,9", None, "3 cells");
}

#[test]
fn a_record_is_read_as_people_save_it() {
    let clean = games("oware", OGN);
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{OGN}").encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let latin: Vec<u8> = OGN.chars().map(|character| character as u8).collect();
    let texts = [
        OGN.replace('\n', "\r\n"),
        OGN.replace('\n', "\r"),
        format!("\u{FEFF}{OGN}"),
        OGN.replace(" {", "\t{").replace(" \"", "\t\""),
        OGN.replace(". ", ".\u{A0}"),
        OGN.replace(" \"", " “").replace("\"]", "”]"),
        OGN.replace("1. E", "1.E"),
        OGN.trim_end().to_owned(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        assert_eq!(games("oware", &bytes), clean, "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(games("oware", &latin), clean);
    assert!(replay("oware", latin, &[]).stderr.contains("read as Windows-1252"));
    for text in [OGN.replace('-', "–"), OGN.replace("FEN", "Fen"), OGN.replace("Akosua", "Айгүл 李")] {
        assert_eq!(good("oware", &text)["position"], clean[0]["position"]);
    }
    for text in ["b7:CCW", "B7:counterclockwise", "B7:Anti–Clockwise"] {
        assert_eq!(good("bao", text)["position"], good("bao", "B7:ccw")["position"]);
    }
    for cross in ["X", "×", "х"] {
        assert_eq!(good("toguz-kumalak", &format!("98 98 66 67 45 78{cross}"))["plies"], 6);
    }
}

#[test]
#[cfg(unix)]
fn a_path_may_have_a_drive_letter_or_a_colon() {
    let scratch = folder(&[("C:\\games\\a:b.ogn", OGN)]);
    assert_eq!(sower_in(scratch.path(), &["replay", "oware", "C:\\games\\a:b.ogn"], "").status, 0);
}

#[test]
fn a_notation_is_one_that_the_ruleset_declares() {
    refused("wari", "1. A a", Some(1), "could declare `notation ogn`");
    assert_eq!(replay("wari", "1. A a", &["--notation", "ogn"]).status, 0);
    refused("wari", "[Notation \"bao\"]\n7L*", None, "not for this board");
    // In Bao notation B2 is in South's back row, and in Sower's it is in his front row.
    let rules = "board 4 x 4\nstart 2 each\nsow { track own loop; direction clockwise; laps single }\nnotation bao\n";
    let output = sower_in(folder(&[("my.sow", rules)]).path(), &["replay", "my.sow", "-"], "B2");
    assert!(output.status == 1 && output.stdout.contains("legal in both sower and bao notation"), "{output:?}");
}

const SIX: &str = "param seeds 4\nboard 2 x 6\nstart seeds each\nsow { direction anticlockwise; laps single }\n\
    capture <6> \"it makes six\" { in opponent holes }\n";

/// A saved game must stay readable, so this text is never to be brought up to date.
const SAVED: &str = r#"[Sower "1"]
[Game "six"]
[Rules "e325a758d6d4956e"]
[Result "*"]
[End "1,6,0,5,5,4/5,0,4,4,4,4 0,6 south"]

1. A1 B2+6
"#;

#[test]
fn a_saved_game_is_tied_to_its_rules() {
    let run = |rules: &str, game: &str, text: &str, flags: &[&str]| {
        sower_in(folder(&[("six.sow", rules)]).path(), &[&["replay", game, "-"], flags].concat(), text)
    };
    assert_eq!(run(SIX, "six.sow", "A1 B2", &["--record"]).stdout, SAVED);
    let reworded = format!("# Ours\ngame \"Six\"\n{}", SIX.replace("it makes", "there are").replace("2 x 6", "2×6"));
    assert_eq!(run(&reworded, "six.sow:seeds=4", SAVED, &[]).status, 0);

    for same_end in [
        SIX.replace("<6>", "<6,7>"),
        SIX.replace("board 2 x 6\nstart seeds each", "start seeds each\nboard 2 x 6"),
        format!("{SIX}stuck ends\n"),
        format!("{SIX}counter turns\nrule count {{ on move end; then increase turns }}\n"),
    ] {
        let output = run(&same_end, "six.sow", SAVED, &[]);
        assert!(output.status == 0 && output.stderr.contains("the rules of `six` have changed"), "{output:?}");
        let endless: String = SAVED.lines().filter(|line| !line.contains("End")).map(|it| format!("{it}\n")).collect();
        assert_eq!(run(&same_end, "six.sow", &endless, &[]).status, 1);
        let output = run(&same_end, "six.sow", &endless, &["--other-rules"]);
        assert!(output.status == 0 && output.stderr.contains("warning"), "{output:?}");
    }
    let output = run(&SIX.replace("<6>", "<7>"), "six.sow", SAVED, &[]);
    assert!(output.status == 1 && output.stdout.contains("the rules of `six` have changed"), "{output:?}");
    assert!(run(SIX, "six.sow:seeds=5", SAVED, &[]).stdout.contains("under `six`, not `six:seeds=5`"));
    assert!(run(SIX, "six.sow", &SAVED.replace(" B2+6", ""), &[]).stdout.contains("not to the record's `End`"));
    assert!(run(SIX, "six.sow", &SAVED.replace("\"1\"", "\"2\""), &[]).stdout.contains("in format `2`"));
}

#[test]
fn layouts_with_the_same_digits_are_other_rules() {
    let rules =
        |layout: &str| format!("board 2 x 2\nstart {{ own holes {layout} }}\nsow {{ direction anticlockwise }}\n");
    let run = |file: &str, layout, text: &str, flag| {
        sower_in(folder(&[(file, &rules(layout))]).path(), &["replay", file, "-", flag], text)
    };
    let saved = run("a.sow", "[1 12]", "A1", "--record").stdout;
    let game = &run("a.sow", "[11 2]", &saved, "--json").json()["games"][0];
    assert!(game["ok"] == false && game["other_rules"].as_str().unwrap().contains("have changed"), "{game}");

    // The first release gave both layouts this hash.
    let released = "[Sower \"1\"]\n[Game \"a\"]\n[Rules \"ad5ce8019465e16c\"]\n[End \"0,13/12,1 0,0 north\"]\nA1";
    let game = &run("a.sow", "[1 12]", released, "--json").json()["games"][0];
    assert_eq!((&game["ok"], &game["other_rules"]), (&json!(true), &Value::Null));
    let error = &run("b.sow", "[11 2]", released, "--json").json()["games"][0]["error"];
    assert!(error["line"] == 2 && error["message"].as_str().unwrap().contains("other rules"), "{error}");
}

#[test]
fn a_failure_names_the_choices_under_which_the_record_holds() {
    let text = "[FEN \"0-0-0-0-1-1-1-0-0-0-0-3-23-19-S\"]\nF+2 f";
    assert_eq!(games("oware", text)[0]["error"]["holds_under"], json!(["oware:majority=plays-on"]));
}

#[test]
fn stepping_tells_each_move_of_the_game_chosen() {
    let output = replay("kalah", "1\n\n3 6", &["--game", "2", "--step"]);
    assert!(output.stdout.contains("Move 2: South plays 6 (A6)") && !output.stdout.contains("A1"), "{output:?}");
    assert!(output.stdout.contains("A |  4  4  0  5  5  0"));
    assert_eq!(replay("kalah", "1", &["--game", "2"]).status, 2);
    let from = replay("oware", "E+5", &["--position", "0-0-0-0-3-1-1-2-0-0-0-4-10-10-S", "--example"]).stdout;
    assert!(from.contains("position \"0,0,0,0,3,1/4,0,0,0,2,1 10,10 south\"\n  play A5\n"), "{from}");
}

#[test]
fn files_that_are_empty_or_over_a_limit_are_refused() {
    for (text, why) in [
        ("# nothing\n".to_owned(), "holds no game"),
        (" ".repeat((16 << 20) + 1), "16 MiB"),
        ("* ".repeat(100_001), "100000 games"),
        ("1 ".repeat(2_000_001), "2000000 moves"),
    ] {
        let output = replay("kalah", text, &[]);
        assert!(output.status == 2 && output.stderr.contains(why), "{why}: {}", output.stderr);
    }
    assert!(!replay("kalah", "3 \u{1B}c", &[]).stdout.contains('\u{1B}'));
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn an_undecided_game_replays_wherever_its_last_move_was_given_up() {
    let rules = "board 2 x 3\nstart 2 each\nsow { direction anticlockwise }\ncounter laps-run\n\
        rule on-and-on { on continuation; then increase laps-run; then sow here }";
    let scratch = folder(&[("on.sow", rules)]);
    let replay = |text: &str, flag| sower_in(scratch.path(), &["replay", "on.sow", "-", flag], text);
    let record = replay("A1", "--record").stdout;
    assert!(record.contains("[Result \"undecided\"]") && record.contains("[Score \"0-0\"]"), "{record}");
    let elsewhere = record.replace("0-0", "1-0").replace("[End \"", "[End \"1");
    let game = &replay(&elsewhere, "--json").json()["games"][0];
    assert_eq!((&game["ok"], &game["result"]["kind"]), (&json!(true), &json!("undecided")), "{game}");
}
