//! `sower simulate` and `sower merge`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};
use sower::{Game, Ruleset};

use crate::common::{Output, command, folder, sower, sower_in};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn simulate(line: &str) -> Value {
    let output = sower(&words(&format!("simulate --json {line}")));
    assert_eq!(output.status, 0, "{output:?}");
    output.json()
}

fn refused(output: &Output, message: &str) {
    assert_eq!((output.status, output.stdout.as_str()), (2, ""), "{output:?}");
    assert!(output.stderr.contains(message), "{message}: {output:?}");
}

/// South's chance of winning and the expected length under random play, from the whole tree.
fn expectation(game: &mut Game) -> [f64; 2] {
    if let Some(outcome) = game.outcome() {
        return [f64::from(outcome.winner.is_some_and(|winner| winner.index() == 0)), 0.0];
    }
    let (moves, mut sum) = (game.moves(), [0.0, 0.0]);
    for legal in &moves {
        game.play(legal).unwrap();
        let [wins, length] = expectation(game);
        game.undo();
        sum = [sum[0] + wins, sum[1] + length + 1.0];
    }
    sum.map(|sum| sum / moves.len() as f64)
}

#[test]
fn estimates_meet_the_exact_expectation() {
    let name = "kalah:holes=3,seeds=2";
    let report = simulate(&format!("{name} --games 40000"));
    let exact = expectation(&mut Game::new(&Ruleset::load(name).unwrap()).unwrap());
    for (interval, exact) in [&report["win_rates"][0], &report["length"]["mean"]].into_iter().zip(exact) {
        let [estimate, low, high] = ["estimate", "low", "high"].map(|field| interval[field].as_f64().unwrap());
        // The whole width is four standard errors.
        assert!((estimate - exact).abs() < high - low, "{interval} misses {exact}");
    }
}

/// North's one move takes his last seed to South's first hole. South's two seeds cannot then feed North, so he has no move.
#[test]
fn a_condition_is_counted_where_it_leaves_no_move() {
    for player in ["random", "greedy"] {
        let position = "1,0,0,0,0,0/1,0,0,0,0,0 22,24 north";
        let arguments = ["simulate", "ayoayo", "--json", "--games", "70", "--position", position, "--player", player];
        let report = sower(&[&arguments[..], &["--random-opening", "0"]].concat()).json();
        let feeding = report["rules"].as_array().unwrap().iter().find(|rule| rule["rule"] == "feeding").unwrap();
        assert_eq!([&report["moves"], &feeding["times"]], [70, 70], "{player}");
    }
}

#[test]
fn undecided_games_come_with_advice() {
    for games in ["el-arnab", "el-arnab kalah"] {
        let text = sower(&words(&format!("simulate {games} --games 5 --max-laps 9"))).stdout.replace("\n ", "");
        assert!(text.contains("5 games had no result only because") && text.contains("Raise --max-laps"), "{text}");
    }
}

/// With one hole and one seed a side, South sows into his store, his row is bare, and it is 1-1.
#[test]
fn a_forced_game_is_counted_as_on_paper() {
    let report = simulate("kalah:holes=1,seeds=1 --games 10");
    let fields = ["games", "moves", "laps", "wins", "draws", "losses", "no_result", "unfinished"];
    assert_eq!(json!(fields.map(|field| &report[field])), json!([10, 10, 10, [0, 0], 10, 0, 0, 0]));
    assert_eq!(report["branching"], json!({"mean": 1.0, "most": 1}));
    assert_eq!(report["length"]["histogram"], json!([{"from": 1, "to": 1, "games": 10}]));
    assert_eq!(json!([report["endings"][0]["rule"], report["endings"][0]["games"]]), json!(["end when", 10]));
    let times = |name: &str| {
        report["rules"].as_array().unwrap().iter().find(|rule| rule["rule"] == name).unwrap()["times"].clone()
    };
    assert_eq!([times("again"), times("capture"), times("leftovers")], [10, 0, 10]);
    // Wilson's upper limit for none in n is z² / (n + z²), which is 3.8415 / 13.8415.
    assert!((report["win_rates"][0]["high"].as_f64().unwrap() - 0.27753).abs() < 1e-5);
}

#[test]
fn every_game_is_counted_once() {
    for line in ["oware --max-moves 60", "tchuka-ruma", "pic:players=3", "mweso"] {
        let report = simulate(&format!("{line} --games 200"));
        let others = ["draws", "losses", "no_result", "unfinished"].map(|field| &report[field]);
        let counts = report["wins"].as_array().unwrap().iter().chain(others);
        assert_eq!(counts.map(|count| count.as_u64().unwrap()).sum::<u64>(), 200, "{line}");
        let bars = report["length"]["histogram"].as_array().unwrap().iter().map(|bar| bar["games"].as_u64().unwrap());
        assert_eq!(bars.sum::<u64>() + report["unfinished"].as_u64().unwrap(), 200, "{line}");
    }
}

#[test]
fn the_move_limit_makes_no_draws() {
    let report = simulate("kalah --games 50 --max-moves 3");
    assert_eq!(
        json!([report["unfinished"], report["draws"], report["moves"], report["length"]]),
        json!([50, 0, 150, null])
    );
    assert_eq!(simulate("kalah:holes=1,seeds=1 --games 5 --max-moves 1")["unfinished"], 0);
}

#[test]
fn threads_change_nothing_and_the_seed_does() {
    let thinking = "kalah --games 12 --player mcts:nodes=200 --player alphabeta:nodes=200 --rotate --json";
    for line in ["oware --games 300 --json", "oware --games 300 --csv", thinking] {
        let run = |more: &str| sower(&words(&format!("simulate {line} {more}"))).stdout;
        assert_eq!(run("--threads 1"), run("--threads 3"), "{line}");
        assert_ne!(run("--threads 1"), run("--seed 1"), "{line}");
    }
}

#[test]
fn rows_add_up_to_the_report() {
    let (table, report) = (sower(&words("simulate kalah --games 400 --csv")).stdout, simulate("kalah --games 400"));
    let mut lines = table.lines();
    assert_eq!(lines.next(), Some("game,number,result,winner,moves,laps,ending,score_0,score_1,player_0,player_1"));
    let rows: Vec<Vec<&str>> = lines.map(|line| line.split(',').collect()).collect();
    let column = |at: usize| rows.iter().map(|row| row[at].parse().unwrap()).collect::<Vec<u64>>();
    assert_eq!(column(1), (1..=400).collect::<Vec<u64>>());
    assert_eq!(report["moves"], column(4).iter().sum::<u64>());
    assert_eq!(report["wins"][1], rows.iter().filter(|row| row[3] == "1").count());
    assert!(column(7).iter().zip(column(8)).all(|(south, north)| south + north == 48));
}

#[test]
fn a_name_is_no_formula() {
    let folder = folder(&[("=1+1.sow", "extends \"kalah\"\n")]);
    let table = sower_in(folder.path(), &words("simulate =1+1.sow --games 1 --csv"), "").stdout;
    assert!(table.lines().nth(1).unwrap().starts_with("'=1+1,1,"), "{table}");
}

#[test]
fn a_sweep_is_each_game_played_alone() {
    let swept = simulate("kalah:holes=3 --sweep seeds=2..3 --sweep capture --games 50");
    let names = ["2,capture=standard", "2,capture=empty", "3,capture=standard", "3,capture=empty"];
    let alone = names.map(|name| simulate(&format!("kalah:holes=3,seeds={name} --games 50")));
    assert_eq!(swept["simulations"], json!(alone));
    let variants = simulate("azigo --sweep variant --games 2 --max-moves 5");
    assert_eq!(
        json!([variants["simulations"][0]["game"], variants["simulations"][1]["game"]]),
        json!(["azigo", "azigo:item"])
    );
}

#[test]
fn wrong_calls_say_why() {
    let cases = [
        ("kalah --sweep seeds", "give its values"),
        ("kalah --sweep sedes=1..2", "`seeds`"),
        ("kalah --sweep seeds=6..3", "not a range"),
        ("kalah --sweep seeds=1..2000000000", "at most"),
        ("kalah --shard 0/3", "K is from 1 to N"),
        ("kalah --shard 1/2 --player time=1s", "by the clock"),
        ("kalah --shard 1/2 --output absent/1.json", "does not exist"),
        ("pic:players=3 --player random --player greedy", "has 3 seats"),
    ];
    for (line, message) in cases {
        refused(&sower(&words(&format!("simulate {line}"))), message);
    }
}

#[test]
fn shards_merge_to_one_run() {
    let folder = folder(&[]);
    let run = |line: &str| sower_in(folder.path(), &words(line), "");
    for study in [
        "oware --games 100",
        "kalah --games 2",
        "kalah --sweep capture --games 20 --player easy --player random --rotate",
    ] {
        for part in 1..=3 {
            assert_eq!(run(&format!("simulate {study} --shard {part}/3 --output {part}.json")).status, 0);
        }
        for form in ["", " --json"] {
            let merged = run(&format!("merge 3.json 1.json 2.json{form}"));
            assert_eq!((merged.status, merged.stdout), (0, run(&format!("simulate {study}{form}")).stdout), "{study}");
        }
    }
}

#[test]
fn merge_refuses_what_does_not_belong() {
    let folder = folder(&[("my.sow", "extends \"kalah\"\n"), ("report.json", "{\"games\": 3}"), ("empty.json", "")]);
    let run = |line: &str| sower_in(folder.path(), &words(line), "");
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let shard =
        |name: &str, more: &str| write(name, &run(&format!("simulate my.sow --games 10 --shard {more}")).stdout);
    shard("1.json", "1/2");
    shard("seed.json", "2/2 --seed 5");
    shard("third.json", "2/3");
    write("my.sow", "# a comment changes no rule\nextends \"kalah\"\n");
    shard("2.json", "2/2");
    write("my.sow", "extends \"kalah\"\nleftovers to nobody\n");
    shard("edited.json", "2/2");
    let whole = std::fs::read_to_string(folder.path().join("2.json")).unwrap();
    write("cut.json", &whole[..whole.len() / 2]);
    write("newer.json", &whole.replace("\"version\": 1", "\"version\": 2"));
    write("wrong.json", &whole.replace("\"unfinished\": 0", "\"unfinished\": 7"));

    assert_eq!(run("merge 1.json 2.json").status, 0);
    refused(&run("merge 1.json"), "shard 2/2 is missing");
    let cases = [
        ("1.json", "shard 1/2 is given twice"),
        ("seed.json", "--seed is `5`, not `0`"),
        ("third.json", "number of shards"),
        ("edited.json", "other rules"),
        ("cut.json", "cut short"),
        ("empty.json", "empty"),
        ("newer.json", "version 2"),
        ("wrong.json", "do not add up"),
        ("report.json", "is not a shard"),
    ];
    for (name, message) in cases {
        refused(&run(&format!("merge 1.json {name}")), message);
    }
}

#[test]
fn shards_of_the_first_release_merge_with_new_ones() {
    let released = |part| {
        let path = format!("{}/tests/released/v1/shards/oware-{part}.json", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap()
    };
    let folder = folder(&[("old-1.json", &released(1)), ("old-2.json", &released(2)), ("old-3.json", &released(3))]);
    let run = |line: &str| sower_in(folder.path(), &words(line), "");
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let alter = |name: &str, field: &str, value: &str| {
        let mut shard: Value = serde_json::from_str(&read(name)).unwrap();
        *shard.pointer_mut(&format!("/simulations/0/{field}")).unwrap() = value.into();
        std::fs::write(folder.path().join("altered.json"), shard.to_string()).unwrap();
    };
    let study = "simulate oware --games 300 --seed 5";
    for part in 1..=3 {
        assert_eq!(run(&format!("{study} --shard {part}/3 --output new-{part}.json")).status, 0);
    }
    let wins = |files: &str| run(&format!("merge {files} --json")).json()["wins"].clone();
    for files in
        ["old-1.json old-2.json old-3.json", "old-1.json new-2.json new-3.json", "new-1.json old-2.json old-3.json"]
    {
        assert_eq!(wins(files), run(&format!("{study} --json")).json()["wins"], "{files}");
    }

    alter("old-3.json", "fingerprint", &"0".repeat(32));
    refused(&run("merge old-1.json old-2.json altered.json"), "other rules");
    refused(&run("merge new-1.json old-2.json altered.json"), "does not belong with old-2.json");
    alter("new-3.json", "fingerprint", &"0".repeat(16));
    refused(&run("merge old-1.json new-2.json altered.json"), "does not belong with new-2.json");
    for field in ["heading/game", "heading/rules/2/name"] {
        alter("new-3.json", field, "another");
        refused(&run("merge old-1.json old-2.json altered.json"), "other rules");
    }

    assert_eq!(run(&format!("{study} --shard 1/3 --output old-1.json")).status, 0);
    assert_eq!(
        read("old-1.json"),
        read("new-1.json"),
        "a finished shard whose rules cannot be checked is played again"
    );
}

#[test]
fn a_closed_pipe_stops_the_games() {
    let arguments = words("simulate kalah --games 1000000000000 --csv");
    let mut child = command().args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_median_of_two_games_is_half_way_between_them() {
    for seed in ["1", "2", "3", "4"] {
        let length =
            &crate::common::sower(&["simulate", "kalah", "--games", "2", "--seed", seed, "--json"]).json()["length"];
        let [shortest, median, longest] = ["shortest", "median", "longest"].map(|name| length[name].as_f64().unwrap());
        assert_eq!(2.0 * median, shortest + longest);
        assert_eq!(length["median"].is_u64(), median.fract() == 0.0);
        let text = crate::common::sower(&["simulate", "kalah", "--games", "2", "--seed", seed]).stdout;
        assert!(text.contains(&format!("median {median},")), "{text}");
    }
}

/// Each of South's first moves in Ayoayo sows four seeds into an occupied hole, and so has a second lap.
#[test]
fn a_move_of_more_laps_than_the_limit_is_undecided() {
    let run =
        |laps| sower(&["simulate", "ayoayo", "--games", "30", "--max-moves", "1", "--max-laps", laps, "--json"]).json();
    assert_eq!((&run("1")["undecided"], &run("1")["max_laps"]), (&30.into(), &1.into()));
    assert_eq!(run("10000")["undecided"], 0);
}

/// Only A3 ends in an empty hole. A1 and A2 are refused, and a look ahead at either comes to a second lap.
#[test]
fn refusals_are_counted_only_where_each_look_ahead_keeps_to_the_limit_on_laps() {
    let rules = "board 2 x 3\nstart { row A [1 1 1]; row B [1 1 0] }\nsow { direction anticlockwise; laps relay }\n\
        move { if possible next is empty }\nendless move forbidden\nstuck loses\n";
    let folder = folder(&[("my.sow", rules)]);
    let refusals = |laps: u32| {
        let line = format!("simulate my.sow --games 5 --max-moves 1 --max-laps {laps} --json");
        let report = sower_in(folder.path(), &words(&line), "").json();
        let is_preference = |rule: &&Value| rule["rule"] == "move condition";
        report["rules"].as_array().unwrap().iter().find(is_preference).unwrap()["times"].clone()
    };
    assert_eq!([refusals(10_000), refusals(1)], [5, 0]);
}
