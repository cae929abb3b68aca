//! The forms of a report, and bad calls.

use super::common::{self, sower, sower_in};

#[test]
fn a_report_depends_on_its_seed_and_not_on_the_threads() {
    let report = |threads: &str, seed: &str| {
        let arguments = ["audit", "wari", "--json", "--effort", "0.05", "--seed", seed];
        common::finish(common::command().env("RAYON_NUM_THREADS", threads).args(arguments), "").json()
    };
    let one = report("1", "7");
    assert_eq!(one, report("3", "7"));
    assert_ne!(one["sample"], report("1", "8")["sample"]);
}

#[test]
fn every_form_has_the_version_the_seed_the_limits_and_boards() {
    let method = format!("Sower {}, seed 5, effort 0.05: at most 50 games", env!("CARGO_PKG_VERSION"));
    for (form, board) in [("--all", "A |"), ("--markdown", "```text"), ("--html", "<svg")] {
        let report = sower(&["audit", "wari", "--effort", "0.05", "--seed", "5", form]).stdout;
        assert!(report.contains(&method) && report.contains(board) && report.contains("origin skipped"), "{report}");
    }
}

#[test]
fn users_text_stays_text() {
    let text = "game \"<script>x</script> `a\"\nsource s \"[link](http://example.org) | <img src=x>\"\nextends \"wari\"\n\
        claim \"<b>*bold*</b>\" { play A1; expect captured 1 }\n";
    let folder = common::folder(&[("my.sow", text)]);
    let report = |form| sower_in(folder.path(), &["audit", "my.sow", "--effort", "0.01", form], "").stdout;
    let (page, markdown) = (report("--html"), report("--markdown"));
    assert!(
        page.contains("&lt;script&gt;") && !["<script", "<img", "<b>", "<link"].iter().any(|tag| page.contains(tag))
    );
    assert!(markdown.contains("\\<script\\>") && markdown.contains("\\[link\\]") && markdown.contains("\\*bold\\*"));
}

#[test]
fn a_report_is_written_to_a_file_but_not_over_its_input() {
    let folder = common::folder(&[("my.sow", "board 2 x 6\n")]);
    let run = |target| sower_in(folder.path(), &["audit", "my.sow", "--html", "--output", target], "");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(run("page.html").stdout.is_empty() && read("page.html").starts_with("<!DOCTYPE html>"));
    assert_eq!((run("my.sow").status, read("my.sow")), (2, "board 2 x 6\n".to_owned()));
}

#[test]
fn bad_calls_are_explained() {
    for (arguments, why) in [
        (&["wari", "--effort", "0"][..], "from 0.001 to 1000"),
        (&["wari", "--effort", "nan"], "from 0.001 to 1000"),
        (&["wari", "--json", "--html"], "cannot be used with"),
        (&["wari", "--records", "absent.txt"], "cannot read absent.txt"),
        (&["wari", "--position", "1,2 0,0 south"], "1 row"),
    ] {
        let output = sower(&[&["audit"], arguments].concat());
        assert!(output.status == 2 && output.stderr.contains(why), "{output:?}");
    }
}

#[test]
fn a_backquote_in_the_authors_words_does_not_begin_code() {
    let rules = "game \"Ka`aba and Ku`a\"\nomits \"the `race`\"\nboard 2 x 2 @editor \"see `Ali and `Umar\"\nstart 1 each\n\
        sow { direction anticlockwise }\nrule dead \"a`b\" { on last seed; if count is <44>; then win }\n";
    let folder = common::folder(&[("my.sow", rules)]);
    let report = |flag| sower_in(folder.path(), &["audit", "my.sow", "--effort", "0.01", flag], "").stdout;
    let (markdown, html) = (report("--markdown"), report("--html"));
    for text in
        ["# Audit of Ka\\`aba and Ku\\`a", "the \\`race\\`", "see \\`Ali and \\`Umar", "`` rule dead \"a`b\" ``"]
    {
        assert!(markdown.contains(text), "{text}: {markdown}");
    }
    assert!(html.contains("the `race`") && html.contains("<code>rule dead &quot;a`b&quot;</code>"), "{html}");
}
