//! Input past each limit is refused by name, and awkward input within the limits is answered.

use crate::common::{Output, folder, sower_in};

const MEBIBYTE: usize = 1 << 20;

fn run(case: &str, files: &[(&str, &str)], arguments: &[&str], input: &str) -> Output {
    let output = sower_in(folder(files).path(), arguments, input);
    assert!(output.status <= 2, "{case}: killed or crashed with status {}: {:.300}", output.status, output.stderr);
    output
}

/// `count` copies of a pattern, with `§` as the number of each and `¶` as that of the next.
fn numbered(count: usize, pattern: &str) -> String {
    (0..count).map(|index| pattern.replace('§', &index.to_string()).replace('¶', &(index + 1).to_string())).collect()
}

fn patch(lines: impl AsRef<str>) -> String {
    format!("extends \"kalah\"\n{}\n", lines.as_ref())
}

#[test]
fn a_ruleset_past_a_limit_is_refused() {
    let wide = "board 2 x 512\nplayers 8\nstart 1 each\nsow { direction clockwise }\n";
    let cases = [
        ("bytes", "#".repeat(MEBIBYTE + 1), "1 MiB"),
        ("bytes, by far", "a ".repeat(16 * MEBIBYTE), "1 MiB"),
        ("statements", "a\n".repeat(MEBIBYTE / 2), "20000 statements"),
        ("words in a line", "1 ".repeat(MEBIBYTE / 2), "4096 words"),
        ("signs in a line", "(".repeat(MEBIBYTE), "4096 words"),
        ("words in a list", format!("[{}]", "1 ".repeat(500_000)), "4096 words"),
        ("nested blocks", "sow {".repeat(19_000), "limit of 32"),
        ("bare braces", "{".repeat(MEBIBYTE), "limit of 32"),
        ("nested brackets", patch(format!("end when {}1{} is 1", "(".repeat(2000), ")".repeat(2000))), "limit of 32"),
        ("nested negations", patch(format!("end when {}first turn", "not ".repeat(4000))), "limit of 128"),
        ("a long sum", patch(format!("score store{}", " + store".repeat(2000))), "limit of 128"),
        (
            "nested effects",
            patch(format!("add rule r {{ on lift; then {}draw }}", "as mover: ".repeat(1000))),
            "limit of 128",
        ),
        ("a chain of definitions", patch(numbered(5000, "define d-§ as d-¶\n") + "define d-5000 as 1"), "limit of"),
        (
            "definitions that double",
            patch(numbered(14, "define d-§ as d-¶, d-¶, d-¶, d-¶\n") + "define d-14 as own 1"),
            "limit of size",
        ),
        ("variants", patch(numbered(129, "variant v-§ { }\n")), "128 variants"),
        ("options", patch(format!("reading r {{\n{}}}", numbered(9000, "o-§ { }\n"))), "128 variants"),
        ("a number", patch("start 99999999999 each"), "2147483647"),
        ("digits", "9".repeat(MEBIBYTE), "2147483647"),
        ("rows", patch("board 7 x 6"), "from 1 to 6"),
        ("columns", patch("board 2 x 2000000000"), "1024"),
        ("holes", patch("board 6 x 171"), "1024"),
        ("a list of seeds", patch("start { own holes [1*60000 1*60000] }"), "1024 holes"),
        ("seeds in a hole", patch("start 60001 each"), "60000"),
        ("seeds in all", patch("start 5001 each"), "60000"),
        ("players", patch("players 9"), "to 8"),
        ("registers", wide.to_owned() + &numbered(40, "counter c-§ per hole\n"), "32768 values"),
        ("tables", wide.to_owned() + &numbered(9000, "end when some holes except 1 holding <§>\n"), "limit of size"),
        ("mistakes", numbered(19_000, "word-§\n"), "more than 100 mistakes"),
    ];
    for (case, text, limit) in cases {
        let output = run(case, &[("big.sow", &text)], &["check", "big.sow"], "");
        let said = output.stderr.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ");
        assert!(output.status == 1 && said.contains(limit), "{case}: {said:.600}");
        assert!(said.len() < 200_000, "{case}: the diagnostics are {} bytes", said.len());
    }
}

#[test]
fn brackets_nest_as_deep_as_their_limit_and_no_deeper() {
    for (before, inner, after) in
        [("end when ", "store", " is 1"), ("end when ", "store is 1", ""), ("end when some ", "own holes", "")]
    {
        for (depth, status) in [(32, 0), (33, 1)] {
            let text = patch(format!("{before}{}{inner}{}{after}", "(".repeat(depth), ")".repeat(depth)));
            assert_eq!(run(inner, &[("my.sow", &text)], &["check", "my.sow"], "").status, status, "{text}");
        }
    }
}

#[test]
fn mistakes_past_the_limit_are_not_given_a_false_count() {
    for (mistakes, summary) in [(100, "my.sow: 100 errors\n"), (150, "my.sow: more than 100 errors\n")] {
        let text = patch(numbered(mistakes, "word-§\n"));
        assert_eq!(run(summary, &[("my.sow", &text)], &["check", "my.sow"], "").stdout, summary);
    }
}

#[test]
fn a_chain_of_parents_past_the_limit_is_refused() {
    let texts: Vec<_> =
        (0..17).map(|index| (format!("{index}.sow"), format!("extends \"{}.sow\"", index + 1))).collect();
    let files: Vec<(&str, &str)> = texts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let output = run("parents", &files, &["check", "0.sow"], "");
    assert!(output.status == 1 && output.stderr.contains("limit of 16 files"), "{output:?}");
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn awkward_input_within_the_limits_is_answered() {
    let cases = [
        ("blank lines", "\n".repeat(MEBIBYTE), 0),
        ("comments", "#\n".repeat(MEBIBYTE / 2), 0),
        ("one long text", format!("game \"{}\"", "é".repeat(500_000)), 0),
        ("one long word", "a".repeat(MEBIBYTE), 1),
        ("a far column", format!("{}oops", "\t".repeat(1_000_000)), 1),
        ("closing braces", "}".repeat(MEBIBYTE), 1),
        ("closing braces on lines", "}\n".repeat(MEBIBYTE / 2), 1),
        ("tags", "@".repeat(MEBIBYTE), 1),
        ("unclosed sets", "<;".repeat(MEBIBYTE / 2), 1),
        ("unclosed texts", "“{".repeat(250_000), 1),
        ("unclosed escapes", "\\\"}".repeat(300_000), 1),
        ("escaped quotes", "\\\"a”".repeat(150_000), 1),
        ("opening quotes", "«{".repeat(300_000), 1),
        ("statements on one line", numbered(19_000, "omits \"§\"; "), 0),
        ("rules", patch(numbered(5000, "add rule r-§ { on lift; then draw }\n")), 0),
        ("removals", patch(numbered(9000, "flag f-§\nremove flag f-§\n")), 0),
        ("unknown names", patch(numbered(9000, "flag flag-§\nend when flog-§\n")), 1),
        ("unknown sources", patch(numbered(9000, "source book-§ \"\"\nomits \"\" @boot-§\n")), 1),
    ];
    for (case, text, status) in cases {
        let output = run(case, &[("big.sow", &text)], &["check", "big.sow"], "");
        assert_eq!(output.status, status, "{case}: {:.600}", output.stderr);
    }
}

#[test]
fn the_engine_refuses_a_request_past_a_limit_and_carries_on() {
    let load = |position: String| format!(r#"{{"cmd": "load", "game": "oware", "position": {position}}}"#);
    let cases = [
        ("a long request", "x".repeat(32 * MEBIBYTE), "1 MiB"),
        ("a deep request", load("[".repeat(500_000)), "recursion limit"),
        ("a long row", load(format!("\"{}1/1 0,0 south\"", "1,".repeat(400_000))), "needs 6 numbers"),
        ("seeds in a position", load("\"60000,1,0,0,0,0/0,0,0,0,0,0 0,0 south\"".into()), "limit of 60000"),
        ("a param", r#"{"cmd": "load", "game": "kalah:holes=2000"}"#.into(), "1024"),
    ];
    for (case, request, limit) in cases {
        let output = run(case, &[], &["engine"], &format!("{request}\n{}\n", load("null".into())));
        let replies: Vec<&str> = output.stdout.lines().collect();
        assert!(
            replies[0].contains(limit) && replies[1].starts_with(r#"{"ok":true"#),
            "{case}: {:.600}",
            output.stdout
        );
    }
}

#[test]
fn a_record_past_a_limit_is_refused() {
    let cases = [
        ("bytes of records", "A1 ".repeat(6 * MEBIBYTE), "16 MiB"),
        ("words of records", "A1 ".repeat(2_000_100), "2000000 moves and tags"),
        ("games", "A1 *\n".repeat(100_001), "100000 games"),
        ("tags in a game", numbered(300, "[Tag§ \"\"]\n"), "256 tags"),
        ("cells in a row", format!("id,moves\n{}", "1,".repeat(20_000)), "16384 cells"),
    ];
    for (case, text, limit) in cases {
        let output = run(case, &[("big.txt", &text)], &["replay", "oware", "big.txt"], "");
        let said = output.stderr + &output.stdout;
        assert!(output.status > 0 && said.contains(limit), "{case}: {said:.600}");
    }
}
