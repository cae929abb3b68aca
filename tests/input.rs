//! Rulesets as people save and type them. Each must play as the clean file does, or be refused by name.

use std::fs;

use sower::{Diagnostic, Game, Ruleset, Severity};

use crate::common::{folder, sower_in};

const CLEAN: &str = r#"game "Awélé"
source book "A book"  # a comment
board 2 x 6 @book
start 4 each
define far-end as opponent 4..6
sow {
  direction anticlockwise
  laps single
}
capture <1,3,5> {
  on last seed
  in far-end
  if count is more than width - 5
}
win most captured
"#;

/// The diagnostics of a file; and, if it loads, its title and the positions of a dozen games.
fn read(bytes: &[u8]) -> (Vec<Diagnostic>, Vec<String>) {
    let folder = folder(&[]);
    let path = folder.path().join("my.sow").display().to_string();
    fs::write(&path, bytes).unwrap();
    let mut course = Vec::new();
    if let Ok(ruleset) = Ruleset::load(&path) {
        course.push(ruleset.title().to_owned());
        for stride in 1..=12 {
            let mut game = Game::new(&ruleset).unwrap();
            for ply in 1..60 {
                let moves = game.moves();
                let Some(chosen) = moves.get(ply * stride % (ply + 6) % moves.len().max(1)) else { break };
                game.play(chosen.name()).unwrap();
                course.push(game.position());
            }
        }
    }
    (Ruleset::check(&path).unwrap(), course)
}

fn retyped(old: &str, new: &str) -> Vec<u8> {
    assert!(CLEAN.contains(old));
    CLEAN.replace(old, new).into_bytes()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.replace('\n', "\r\n").encode_utf16().flat_map(unit).collect()
}

#[test]
fn the_clean_file_plays_a_game_that_would_show_a_misreading() {
    let clean = read(CLEAN.as_bytes()).1;
    assert_eq!(clean[..2], ["Awélé", "4,0,5,5,5,5/4,4,4,4,4,4 0,0 north"]);
    for (old, new) in [("anticlockwise", "clockwise"), ("1,3,5", "1,5"), ("4..6", "4"), ("- 5", "+ 5")] {
        assert_ne!(read(&retyped(old, new)).1, clean, "{new}");
    }
}

#[test]
fn each_form_plays_as_the_clean_file() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let forms = [
        ("CRLF", retyped("\n", "\r\n")),
        ("CR", retyped("\n", "\r")),
        ("mixed endings", CLEAN.replacen('\n', "\r", 3).replacen('\n', "\r\n", 3).into()),
        ("a byte-order mark", marked.clone().into()),
        ("two byte-order marks", format!("\u{FEFF}{marked}").into()),
        ("UTF-16 from Notepad", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16, big-endian", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 without a mark", utf16(CLEAN, u16::to_le_bytes)),
        ("tabs", retyped(" ", "\t")),
        ("no-break spaces", retyped(" ", "\u{A0}")),
        ("narrow and ideographic spaces", retyped(" ", "\u{202F}\u{3000}")),
        ("spaces at the ends of lines", retyped("\n", " \t\n")),
        ("curly quotes", retyped("\"Awélé\"", "“Awélé”")),
        ("low quotes", retyped("\"Awélé\"", "„Awélé“")),
        ("guillemets", retyped("\"Awélé\"", "«Awélé»")),
        ("one quote curled", retyped("\"Awélé\"", "\"Awélé”")),
        ("en dashes", retyped("-", "–")),
        ("em dashes", retyped("-", "—")),
        ("minus signs", retyped("-", "−")),
        ("a no-break hyphen in one place", retyped("in far-end", "in far‑end")),
        ("an ellipsis", retyped("..", "…")),
        ("2×6", retyped("2 x 6", "2×6")),
        ("2 × 6", retyped("2 x 6", "2 × 6")),
        ("2x6", retyped("2 x 6", "2x6")),
        ("2X6", retyped("2 x 6", "2X6")),
        ("2 x6", retyped("2 x 6", "2 x6")),
        ("capitals", CLEAN.to_uppercase().replace("AWÉLÉ", "Awélé").into()),
        ("a capital to begin a line", retyped("\ns", "\nS")),
        ("a Turkish capital", retyped("  i", "  İ")),
        ("counterclockwise", retyped("anticlockwise", "counterclockwise")),
        ("counter-clockwise", retyped("anticlockwise", "Counter–clockwise")),
        ("anti-clockwise", retyped("anticlockwise", "anti-clockwise")),
        ("spaces in a count set", retyped("<1,3,5>", "<1, 3, 5>")),
        ("no final newline", CLEAN.trim_end().into()),
        ("a brace on its own line", retyped(" {", "\n{")),
        ("a Cyrillic name", CLEAN.replacen("far-end", "Түздық", 1).replace("far-end", "түздық").into()),
        ("an Arabic name with direction marks", retyped("far-end", "\u{200F}منقلة\u{200E}")),
        ("a Tamil name", retyped("far-end", "பல்லாங்குழி")),
        ("a Chinese name", retyped("far-end", "播棋")),
        (
            "accents composed and not",
            CLEAN.replacen("far-end", "ọ\u{300}tún", 1).replace("far-end", "o\u{323}\u{300}tu\u{301}n").into(),
        ),
    ];
    let clean = read(CLEAN.as_bytes()).1;
    for (form, bytes) in forms {
        let (diagnostics, course) = read(&bytes);
        assert!(diagnostics.is_empty(), "{form}: {}", diagnostics[0]);
        assert_eq!(course, clean, "{form}");
    }
}

#[test]
fn windows_1252_plays_the_same_with_a_warning() {
    let text = CLEAN.replace("\"Awélé\"", "\u{93}Awélé\u{94}").replace('-', "\u{96}").replace(" x ", "×");
    let (diagnostics, course) = read(&text.chars().map(|character| character as u8).collect::<Vec<_>>());
    assert_eq!(course, read(CLEAN.as_bytes()).1);
    assert_eq!(
        diagnostics.iter().map(|it| (it.code(), it.severity())).collect::<Vec<_>>(),
        [("encoding", Severity::Warning)]
    );
}

#[test]
fn what_is_ambiguous_or_not_text_gets_one_error_that_names_the_cause() {
    let forms = [
        (retyped("4..6", "4-6"), 5, "`4..6` for a range"),
        (retyped("1,3,5", "1–5"), 10, "`1..5` for a range"),
        (retyped("1,3,5", "1 3 5"), 10, "a comma between counts"),
        (retyped("\"Awélé\"", "‘Awélé’"), 1, "double quotes"),
        (retyped("4 each", "４ each"), 4, "digits 0 to 9"),
        (retyped("4 each", "4 each."), 4, "no full stop"),
        (retyped("single", "sin\u{AD}gle"), 8, "optional hyphen"),
        (retyped("comment\n", "comment\u{2028}"), 2, "line or page break"),
        (retyped("comment\n", "comment\u{B}"), 2, "line or page break"),
        (format!("{{\\rtf1\\ansi {CLEAN}}}").into(), 1, "rich text"),
        (b"PK\x03\x04\x14\0\x06\0\xFF".into(), 1, "word processor's document"),
        (
            format!("\u{FEFF}{CLEAN}").chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
            1,
            "UTF-32",
        ),
    ];
    for (bytes, line, cause) in forms {
        let (mut diagnostics, course) = read(&bytes);
        diagnostics.retain(|diagnostic| diagnostic.severity() == Severity::Error);
        let said: Vec<_> = diagnostics.iter().map(|it| (it.line(), format!("{it} {:?}", it.help()))).collect();
        assert!(
            course.is_empty() && said.len() == 1 && said[0].0 == line && said[0].1.contains(cause),
            "{cause}: {said:?}"
        );
    }
}

#[test]
fn a_mistake_has_the_same_place_however_the_file_was_saved() {
    let text = CLEAN.replace("game \"Awélé\"\n", "\n\ngame \"Awélé\" oops\n");
    for bytes in
        [text.clone().into(), text.replace('\n', "\r").into(), utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes)]
    {
        let first = &read(&bytes).0[0];
        assert_eq!((first.line(), first.column()), (3, 14));
    }
}

#[test]
fn a_path_may_hold_spaces_a_drive_letter_or_a_colon() {
    let mut paths = vec!["my games/a game.sow", "Тоғыз/ойын.SOW", "saved.sow.txt"];
    if cfg!(unix) {
        paths.extend(["C:\\Users\\me\\game.sow", "C:/games/game.sow", "notes: 1927/game.sow", "wari: draft.sow"]);
    }
    for path in paths {
        let folder = folder(&[]);
        let file = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "extends \"kalah\"").unwrap();
        for (choices, moves) in [("", 6), (":holes=4", 4)] {
            let output = sower_in(folder.path(), &["perft", &format!("{path}{choices}"), "1", "--json"], "");
            assert_eq!(output.json()["nodes"], moves, "{path}{choices}");
        }
    }
}

#[test]
fn a_parent_may_be_named_with_backslashes() {
    let folder = folder(&[("child.sow", "extends \"old games\\base.sow\"")]);
    fs::create_dir(folder.path().join("old games")).unwrap();
    fs::write(folder.path().join("old games/base.sow"), CLEAN).unwrap();
    assert_eq!(sower_in(folder.path(), &["check", "child.sow"], "").stdout, "child.sow: ok\n");
}
