//! `sower fit` finds again the rules that some games were played under.

use serde_json::Value;
use sower::{Game, Ruleset};

use crate::common::{Output, folder, sower_in};

const BOARD: &str = "board 2 x 6\nstart 4 each\n";

/// Games of up to 80 moves, each with its board. The seed picks the moves.
fn records(ruleset: &Ruleset, seeds: std::ops::Range<u64>) -> String {
    let game = |mut seed: u64| {
        let (mut game, mut text) = (Game::new(ruleset).unwrap(), "[Event \"a game\"]\n".to_owned());
        for _ in 0..80 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let moves = game.moves();
            let Some(chosen) = moves.get((seed >> 33) as usize % moves.len().max(1)) else { break };
            game.play(chosen).unwrap();
            let position = game.position();
            let seeds: Vec<&str> = position.split(' ').take(2).collect();
            text += &format!("{chosen}\n[Position \"{} ?\"]\n", seeds.join(" "));
        }
        text + "\n"
    };
    seeds.map(game).collect()
}

fn fit(fragment: &str, records: &str, flags: &[&str]) -> Output {
    let folder = folder(&[("my.sow", fragment), ("games.txt", records)]);
    sower_in(folder.path(), &[&["fit", "my.sow", "--records", "games.txt"], flags].concat(), "")
}

/// The report, once its first candidate has replayed three games that it had not seen.
#[track_caller]
fn recovered(fragment: &str, truth: &Ruleset) -> Value {
    let output = fit(fragment, &records(truth, 0..3), &["--json"]);
    let report = output.json();
    let first = &report["candidates"][0];
    assert!(output.status == 0 && first["fits"] == true && first["agreed"] == first["of"], "{first}");
    let folder = folder(&[("fitted.sow", first["ruleset"].as_str().unwrap()), ("new.txt", &records(truth, 3..6))]);
    assert_eq!(sower_in(folder.path(), &["replay", "fitted.sow", "new.txt"], "").status, 0, "{}", first["lines"]);
    report
}

#[track_caller]
fn has_lines(report: &Value, lines: &[&str]) {
    let text = report["candidates"][0]["lines"].to_string();
    assert!(lines.iter().all(|line| text.contains(line)), "{text}");
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn the_founding_games_are_recovered() {
    has_lines(&recovered(BOARD, &Ruleset::load("wari").unwrap()), &["<6>", "on any seed", "in opponent holes"]);
    has_lines(&recovered(BOARD, &Ruleset::load("wari:timing=last-seed").unwrap()), &["<6>", "on last seed"]);
    let start = "board 2 x 20\nstart { own holes [5 5 5 5 5 5 5 1 0*12]; store 10 }\n";
    let azigo = recovered(start, &Ruleset::load("azigo").unwrap());
    has_lines(&azigo, &["track own row", "keep 1 unless single", "<1,3,5>", "take opposite", "from store"]);
}

#[test]
fn relays_and_sown_stores_are_recovered() {
    has_lines(
        &recovered(BOARD, &Ruleset::load("kalah").unwrap()),
        &["stores own", "again in store", "landing seed taken"],
    );
    let rules = "sow { direction clockwise; laps next }\ncapture { take across gap }\n";
    let truth = Ruleset::parse("truth", &format!("{BOARD}{rules}")).unwrap();
    has_lines(&recovered(BOARD, &truth), &["direction clockwise", "laps next", "take across gap"]);
}

#[test]
fn what_the_file_states_is_kept_even_where_it_is_wrong() {
    let games = records(&Ruleset::load("wari").unwrap(), 0..1);
    let output = fit(&format!("{BOARD}sow {{ direction clockwise }}\n"), &games, &["--json", "--effort", "0.05"]);
    let report = output.json();
    assert!(output.status == 1 && report["candidates"][0]["fits"] == false && report["failure"]["ply"] == 1);
    assert!(
        report["candidates"].as_array().unwrap().iter().all(|it| !it["ruleset"].to_string().contains("anticlockwise"))
    );
}

#[test]
fn a_reading_is_chosen_by_the_records_and_not_by_the_editors_examples() {
    let folder = folder(&[("games.txt", &records(&Ruleset::load("wari:timing=last-seed").unwrap(), 0..2))]);
    let report = sower_in(folder.path(), &["fit", "wari", "--records", "games.txt", "--json"], "").json();
    assert_eq!(report["candidates"][0]["choices"], serde_json::json!(["timing=last-seed"]));
    assert_eq!(report["set_aside"], 3);
}

#[test]
fn one_misprint_is_found() {
    let games = records(&Ruleset::load("wari").unwrap(), 0..2);
    let lines: Vec<&str> = games.lines().collect();
    // The tenth move is on line 20, and its board on line 21.
    let other_move = format!("B{}", lines[19][1..].parse::<u32>().unwrap() % 6 + 1);
    for (at, line, words) in
        [(20, lines[20].replacen('"', "\"9", 1), "in A1"), (19, other_move, "was another move than")]
    {
        let spoilt = [&lines[..at], &[&line], &lines[at + 1..]].concat().join("\n");
        let report = fit(BOARD, &spoilt, &["--json"]).json();
        let misprint = report["failure"]["misprint"].to_string();
        assert!(misprint.contains("move 10 of game 1") && misprint.contains(words), "{}", report["failure"]);
        has_lines(&report, &["<6>", "on any seed"]);
    }
}

/// By hand: B2 sows B1, A1, A2 and A3, and makes six in the last two. A1 then has one seed, and B1 five.
#[test]
fn what_little_evidence_leaves_open_is_said_with_a_position_that_would_settle_it() {
    let example = "example \"e\" { play A1 B2; expect row A [1 0 0 5 5 4]; expect row B [5 0 4 4 4 4] }";
    let folder = folder(&[("my.sow", &format!("{BOARD}{example}\n"))]);
    let report = sower_in(folder.path(), &["fit", "my.sow", "--json"], "").json();
    let all = report["candidates"].to_string() + &report["open"].to_string();
    assert!(all.contains("on any seed") && all.contains("chain backward"), "{all}");
    assert!(report["settled"].as_array().unwrap().contains(&"direction anticlockwise".into()));
    let answers = report["test"]["answers"].as_array().unwrap();
    assert!(answers.len() > 1 && answers[0]["position"] != answers[1]["position"]);
    let on_one_core = crate::common::finish(
        crate::common::command()
            .current_dir(folder.path())
            .env("RAYON_NUM_THREADS", "1")
            .args(["fit", "my.sow", "--json"]),
        "",
    );
    assert_eq!(on_one_core.json(), report);
}

#[test]
fn a_fit_says_what_it_lacks() {
    assert!(fit("start 4 each\n", "A1", &[]).stderr.contains("a fit needs the board"));
    assert!(sower_in(folder(&[("my.sow", BOARD)]).path(), &["fit", "my.sow"], "").stderr.contains("no play to fit"));
    assert!(fit(BOARD, "A1\n[Position \"1,2 ?\"]", &[]).stderr.contains("games.txt:2:1"));
}

#[test]
fn evidence_that_cannot_be_tried_in_full_settles_nothing() {
    let record = "unknown unknown unknown unknown unknown unknown\n[Position \"9,0,0,7,7,1/0,8,1,7,7,1 0,0 ?\"]";
    let report = fit(
        &format!("{BOARD}sow {{ direction anticlockwise; laps single }}\n"),
        record,
        &["--json", "--effort", "0.01"],
    )
    .json();
    assert!(report["search"]["too_many_unknown"] == true && report["settled"] == serde_json::json!([]));
    let twice = "A1\n[Position \"0,?,?,?,?,?/? ? ?\"]\n[Position \"1,?,?,?,?,?/? ? ?\"]\nB1";
    assert!(
        fit(BOARD, &format!("1. {twice}").replace("\nB1", "\n1... B1"), &[])
            .stderr
            .contains("two boards after this move differ")
    );
}
