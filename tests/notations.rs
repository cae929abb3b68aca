//! Records as players and other programs keep them. The expected boards are worked on paper.

use serde_json::{Value, json};
use sower::{Game, Ruleset};

use crate::replay::{games, good, refused, replay};

fn verdicts(game: &str, text: &str) -> Value {
    games(game, text).iter().map(|game| json!([game["ok"], game["plies"]])).collect()
}

#[track_caller]
fn unreadable(game: &str, text: impl AsRef<[u8]>, why: &str) {
    let output = replay(game, text, &[]);
    assert!(output.status == 2 && output.stdout.is_empty() && output.stderr.contains(why), "{why}: {output:?}");
}

/// South's F takes 2 and has 25, with three of North's seeds left on the board.
const MAJORITY: &str = "[FEN \"0-0-0-0-0-1-1-0-0-0-0-3-23-20-S\"]\n1. F+2 ";

#[test]
fn a_score_may_leave_out_the_sweep_once_the_winner_is_certain() {
    for result in ["25-20", "25-23", "1-0"] {
        assert_eq!(good("oware", &format!("{MAJORITY}{result}"))["stores"], json!([25, 23]));
    }
    for result in ["25-21", "23-20", "20-25"] {
        let text = format!("{MAJORITY}{result}");
        refused("oware", &text, None, "the board gives another");
        // Under `majority=plays-on` the game would be unfinished, which explains nothing.
        assert_eq!(games("oware", text)[0]["error"]["holds_under"], json!([]));
    }
    // North is left with no move, and it is the sweep that decides the game.
    refused("oware", "[FEN \"4-2-2-2-0-0-0-0-0-0-0-1-15-22-N\"]\nf 15-22", None, "the board gives another");
}

#[test]
fn the_last_capture_may_count_the_final_sweep() {
    let game = |capture| format!("[FEN \"2-0-0-0-0-1-1-0-0-0-0-1-23-20-S\"]\nF+{capture}");
    assert_eq!(good("oware", &game(2))["stores"], json!([27, 21]));
    good("oware", &game(4));
    refused("oware", &game(3), Some(1), "captures 2 seeds");
}

#[test]
fn a_turn_may_be_joined_by_hyphens() {
    for text in ["3-6", "3 - 6", "3–6", "1. 3-6"] {
        let game = good("kalah", text);
        assert_eq!(
            (&game["plies"], &game["stores"], &game["recorded_result"]),
            (&json!(2), &json!([2, 0]), &json!(null))
        );
    }
    assert_eq!(good("kalah", "3-6 9-8 1 0-1")["position"], good("kalah", "3 6 9 8 1")["position"]);
    assert_eq!(good("toguz-kumalak", "1. 76-98 2. 66-87")["plies"], 4);
    let illegal = &games("kalah", "3 - 3")[0]["error"];
    assert_eq!((&illegal["ply"], &illegal["column"]), (&json!(2), &json!(5)));
}

#[test]
fn a_low_score_is_still_a_result_once_the_game_is_over() {
    let game = |result| format!("[Position \"0,0,1/1,0,0 3,1 south\"]\n3 {result}");
    assert_eq!(good("kalah:holes=3,seeds=1", &game("4-2"))["recorded_result"], "4-2");
    refused("kalah:holes=3,seeds=1", &game("2-4"), None, "South wins (4-2)");
}

#[test]
fn what_could_be_a_result_or_moves_is_not_passed_over() {
    refused("toguz-kumalak", "76 98 66-87", None, "could be the result or more moves");
    assert_eq!(good("toguz-kumalak", "76 98 Result 66-87")["plies"], 2);
    refused("toguz-kumalak", "76-98", None, "no moves come before it");
    refused("oware", "F f 20-21-22", None, "3 scores for 2 players");
    assert_eq!(good("oware", "[South \"Ama\"]\n[North \"absent\"]\n1-0")["plies"], 0);
}

#[test]
fn results_are_read_as_people_type_them() {
    let typed = [
        "1 - 0",
        "1–0",
        "1 -0",
        "1:0",
        "\nResult 1 – 0",
        "\n\nResult: 1-0",
        "\n\n1-0",
        "\nFinal score 25 - 23",
        " (1-0)",
        "\nresult: South wins",
        "\n[Result \"1-0\"]",
    ];
    for result in typed {
        let game = good("oware", &format!("{MAJORITY}{result}\n"));
        assert!(game["plies"] == 1 && game["recorded_result"].is_string(), "{result}: {game}");
    }
    for result in ["0 - 1", "\nResult 0 – 1", "½ - ½", "1/2 - 1/2", "0.5-0.5", "0,5 - 0,5", "\n[Result \"0-1\"]"] {
        refused("oware", &format!("{MAJORITY}{result}"), None, "the board gives another");
    }
    for text in ["1.\t76\t98\n2.\t66\t87\nResult 1 – 0\n", "1. 76 98 2. 66 87 1 - 0"] {
        assert_eq!(verdicts("toguz-kumalak", text), json!([[true, 4]]), "{text}");
    }
    let headed = games("oware", "Result 1-0\nF f\n\nResult 0-1\nA\n");
    assert_eq!(headed.iter().map(|game| &game["recorded_result"]).collect::<Vec<_>>(), ["1-0", "0-1"]);
}

#[test]
fn a_score_is_checked_wherever_it_is_written() {
    for text in
        [format!("[Score \"40-8\"]\n{MAJORITY}"), format!("{MAJORITY}(0-1)"), format!("{MAJORITY}\n[Score \"40-8\"]")]
    {
        refused("oware", &text, None, "the board gives another");
    }
    good("oware", &format!("[Score \"+0.35\"]\n{MAJORITY}"));
    assert_eq!(good("oware", "F f (0-0) C b\n[Annotator \"Ama\"]")["tags"], json!({ "Annotator": "Ama" }));
}

#[test]
fn no_slip_of_layout_leaves_moves_unread_or_misread() {
    for (game, text, why) in [
        ("oware", "[Event \"x\"]\n1. F f; 2. F f;", "`;` begins a comment"),
        ("oware", "1. F f {nice 2. F f {bad}", "not closed before the next"),
        ("oware", "A a\nScore 0-0\nA a", "moves follow this result"),
        ("toguz-kumalak", "1 7\n2 9\n3 1", "moves or the lines' numbers"),
        ("kalah", "3. 6. 9. 1", "the numbers of moves"),
        ("kalah", "3.", "there is no move here"),
    ] {
        refused(game, text, None, why);
    }
    refused("oware", "1. A a Score: level 2. Z z", Some(3), "`Score:` is not a move");
    refused("oware", "1. C c 2. F f\n3. F a 4. B b", Some(5), "A6 is empty");
    refused("oware", "South,moves,Column1,Column2\nAma,F,f,F", Some(3), "A6 is empty");
    refused("kalah", "3 6 9 4-2", Some(4), "write `Result 4-2`");
    unreadable("kalah", "id,moves,move 1,move 2\n1,3,6,9", "both a column `moves` and a column `move 1`");
    for text in [
        "1 F f\n2 C b",
        "1. F f 2. C b\n3.\n4.",
        "[Event \"x\"]\nF f ; a bad face\nC b",
        "1. F {good, strong, sharp} f\n2. C {bad, weak, slow} b",
        "% Smith, Jones, Accra\n% Owusu, Mensah, Tema\nF f C b",
        "id,moves,,\n1,F f C b,,checked by Ama",
    ] {
        assert_eq!(good("oware", text)["plies"], 4, "{text}");
    }
}

#[test]
fn a_capture_may_be_spaced() {
    for capture in ["c + 2", "c +2", "c+ 2"] {
        let game = good("oware", &format!("1. F f 2. C b 3. B {capture}"));
        assert_eq!((&game["plies"], &game["stores"]), (&json!(6), &json!([0, 2])));
    }
    refused("oware", "1. F f 2. C b 3. B c + 3", Some(6), "the record says 3");
}

#[test]
fn a_sheet_may_have_a_move_in_each_cell() {
    for headings in ["id,moves,,,", "id,moves", "id,Move 1,Move 2,Move 3,Move 4", "id,moves,2,3,4"] {
        let text = format!("{headings}\r\na,F,f,C,b\r\nb,F,F,F,F\r\n");
        assert_eq!(verdicts("oware", &text), json!([[true, 4], [false, 1]]), "{headings}");
    }
    let long = format!("moves{}\n3,6,9{}", ",".repeat(400), ",".repeat(398));
    assert_eq!(good("kalah", &long)["plies"], 3);
    assert_eq!(good("kalah", "moves,,position\n1,8,\"1,0,0,0,0,1/1,0,0,0,0,1 0,0 south\"\n")["plies"], 2);
}

#[test]
fn a_table_whose_moves_cannot_be_found_says_so() {
    unreadable("kalah", "id,moves,record\n1,3,3 6 9\n2,4,3 3 3 3\n", "in the column `record`");
    unreadable("kalah", "game,moves,winner\n1,44,south\n", "like a count");
    unreadable("toguz-kumalak", "id,Ходы\n1,76 98\n", "no column is headed `moves`");
    unreadable("oware", "date;game\n2020;F f\n", "no column is headed `moves`");
    assert_eq!(good("kalah", "id,moves\na,1. 3")["plies"], 1);
    assert_eq!(good("oware", "F,f\nC,b\n")["plies"], 4);
    assert_eq!(good("oware", "Ff,Cb\nBc,Aa\n")["plies"], 8);
}

#[test]
fn a_position_among_the_moves_is_a_board_to_check() {
    let (right, wrong) = ("4,4,0,5,5,5/4,4,4,4,4,5 0,0 north", "4,4,0,5,5,5/5,4,4,4,4,4 0,0 north");
    for (before, after, moves) in [("C\n", "\nf", 2), ("[Event \"x\"]\n1. C\n\n", "\n\n1... f", 2), ("C *\n", "", 1)] {
        let text = |board| format!("{before}[Position \"{board}\"]{after}");
        assert_eq!(verdicts("oware", &text(right)), json!([[true, moves]]), "{before}");
        refused("oware", &text(wrong), None, "and not to this position");
    }
    for two_games in [
        format!("C\n[Position \"{wrong}\"]\n1. f"),
        format!("C *\n[Position \"{wrong}\"]\nf"),
        format!("[Position \"{right}\"]\nf\n\n[Position \"{wrong}\"]\nf"),
    ] {
        assert_eq!(verdicts("oware", &two_games), json!([[true, 1], [true, 1]]), "{two_games}");
    }
}

#[test]
fn a_suite_has_a_position_and_its_moves_on_each_line() {
    let start = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";
    assert_eq!(verdicts("oware", &format!("{start} moves CaFd\n{start} moves B\n")), json!([[true, 4], [true, 1]]));
    let past_the_end = "0-0-0-0-1-1-1-0-0-0-0-3-23-19-S moves Ff";
    assert_eq!(good("oware", past_the_end)["under"], "oware:majority=plays-on");
    refused("oware:majority=stops", past_the_end, Some(2), "after the end");
}

#[test]
fn pits_may_be_numbered_from_each_side() {
    for (text, notation) in [("3 6 2 1 5", "own-side"), ("2 5 1 0 4", "from-zero")] {
        assert!(replay("kalah", text, &[]).stdout.contains(&format!("holds with `--notation {notation}`")));
        let game = &replay("kalah", text, &["--notation", notation, "--json"]).json()["games"][0];
        assert_eq!((&game["plies"], &game["stores"]), (&json!(5), &json!([3, 1])));
    }
}

#[test]
fn north_may_be_numbered_in_sowing_order() {
    let output = replay("oware", "A3 B1 A6 B4", &["--notation", "sowing-order", "--json"]);
    assert_eq!(output.json()["games"][0]["rows"], json!([[5, 5, 1, 6, 5, 0], [6, 7, 0, 6, 6, 1]]));
    assert!(replay("oware", "A3 B1 A6 B4", &[]).stderr.contains("--notation sowing-order`"));
    assert_eq!(replay("oware", "A3 B1 A6 B4", &["--notation", "sower"]).stderr, "");
}

#[test]
fn bao_is_read_with_arrows_and_with_squares() {
    assert_eq!(good("bao", "1. A7<* a5>")["position"], good("bao", "7L* 5R")["position"]);
    let twos = format!("[Position \"{} 0,0 south\"]\n", ["2,2,2,2,2,2,2,2"; 4].join("/"));
    let game = good("bao", &format!("{twos}a2> f3> h1> h4< f2<* h3<"));
    assert_eq!((&game["notation"], &game["rows"][1]), (&json!("abstractplay"), &json!([0, 0, 0, 2, 1, 0, 0, 1])));
}

#[test]
fn an_arrow_that_could_be_a_direction_or_playing_on_is_asked_about() {
    let game = |word: &str| {
        let rows = "0,0,0,0,0,0,0,0/1,0,2,2,7,0,0,0/5,0,2,6,0,0,0,0/0,0,0,0,0,0,0,0";
        format!("[Position \"{rows} 22,22 south house=B5:south,C4:north\"]\n{word}")
    };
    refused("bao", &game("A1>"), None, "legal in both bao and kiba notation");
    let stopped = good("bao", &format!("[Notation \"kiba\"]\n{}", game("A1>")));
    assert_eq!(stopped["rows"][1], json!([3, 1, 3, 3, 8, 0, 0, 0]));
    assert_eq!(good("bao", &game("A1>+"))["rows"][1], json!([3, 1, 3, 3, 0, 1, 1, 1]));
}

#[test]
fn toguz_moves_may_be_unspaced() {
    assert_eq!(good("toguz-kumalak", "989866674578x58")["stores"], json!([22, 26]));
    let output = replay("toguz-kumalak", "98\n9811\n", &["--lines"]);
    assert!(output.stdout.ends_with("2 games: 2 ok, 0 failed\n"), "{output:?}");
    refused("toguz-kumalak", "98\n9811\n", None, "give `--lines`");
}

#[test]
fn older_encodings_are_told_apart() {
    let moves = "98 98 66 67 45 78";
    for (encoding, event, cross) in [
        (encoding_rs::WINDOWS_1251, "Первенство города", "Х"),
        (encoding_rs::WINDOWS_1254, "Türkiye Şampiyonası", "x"),
        (encoding_rs::WINDOWS_1252, "Coupe d'été", "×"),
    ] {
        let text = format!("[Event \"{event}\"]\n{moves}{cross}\n");
        assert_eq!(games("toguz-kumalak", encoding.encode(&text).0), games("toguz-kumalak", &text), "{event}");
    }
}

#[test]
fn a_file_of_another_kind_is_named() {
    unreadable("oware", b"PK\x03\x04\x14\0\0\0xl/workbook.xml", "a spreadsheet; save it again as CSV");
    unreadable("oware", b"PK\x03\x04\x14\0\0\0word/document.xml", "a word processor's document; save it");
    unreadable("oware", b"\xD0\xCF\x11\xE0\xA1\xB1", "save it again as plain text or CSV");
    unreadable("oware", "%PDF-1.7", "a PDF");
    unreadable("oware", "{\\rtf1 F f}", "RTF");
    unreadable("oware", "[{\"moves\": [2, 0, 5]}]", "it is JSON");
    unreadable("oware", "{\"moves\": \"F f\"}\n{\"moves\": \"A\"}", "it is JSON");
    unreadable("oware", "<!DOCTYPE html><p>F f", "it is HTML");
}

#[test]
fn a_record_keeps_its_notes_when_it_is_converted() {
    let text = "[Event \"Club\"]\n{first} 1. F! f {why?} (1... a) # see p. 4\n2. C $1 0-1";
    let written = replay("oware", text, &["--record"]).stdout;
    assert!(written.contains("[Event \"Club\"]\n[Result \"0-1\"]\n"), "{written}");
    assert!(written.ends_with("\n{first} 1. A6! B1 {why?} (1... a) # see p. 4\n2. A3 $1\n"), "{written}");
    assert_eq!(replay("oware", &written, &["--record"]).stdout, written);

    let text = "[Game \"Final\"]\n[End \"21:30\"]\n[Score \"20-28\"]\nF\n(1)\nf";
    let written = replay("oware", text, &["--record"]).stdout;
    for kept in ["[FormerGame \"Final\"]", "[FormerEnd \"21:30\"]", "[Score \"20-28\"]", "A6 {(1)} B1"] {
        assert!(written.contains(kept), "{written}");
    }
    assert_eq!(replay("oware", &written, &["--record"]).stdout, written);
}

#[test]
fn kalah_positions_are_read_as_other_programs_write_them() {
    let read = |game, text| Game::from_position(&Ruleset::load(game).unwrap(), text).map(|game| game.position());
    assert_eq!(read("kalah:holes=3", "<3, 5,6, 3,1,0, 1,2,4>").unwrap(), "3,1,0/4,2,1 5,6 south");
    assert_eq!(read("kalah:holes=3", "<3,0,0,3,1,0,1,1,1> north").unwrap(), "3,1,0/1,1,1 0,0 north");
    for text in ["1 2 3 4 5 6 7 8 9 1 1 1 1 2", "[1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 1, 1, 1, 2] south"] {
        assert_eq!(read("kalah", text).unwrap(), "1,2,3,4,5,6/1,1,1,1,9,8 7,2 south");
    }
    assert!(read("kalah", "<3, 0,0, 3,1,0, 1,1,1>").unwrap_err().to_string().contains("hold 6, the two stores"));
    assert!(read("kalah", "4 4 4 4 4 4 4 4 4 4 4 4").unwrap_err().to_string().contains("has 12 numbers"));
}
