//! `list`, `check`, `engine` and `play`, through the real binary.

use serde_json::{Value, json};

use crate::common::{folder, sower, sower_in};

fn engine(requests: &[Value]) -> Vec<Value> {
    let input: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let output = sower_in(folder(&[]).path(), &["engine"], &input);
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn play(name: &str) -> Value {
    json!({"cmd": "play", "move": name})
}

fn listed(filters: &[&str]) -> Vec<String> {
    let entries = sower(&[&["list", "--json"], filters].concat()).json();
    entries.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn list_filters_by_rows_region_and_mechanic() {
    assert_eq!(listed(&["--rows", "6"]), ["katro"]);
    assert_eq!(listed(&["--region", "MADAGASCAR", "--rows", "4"]), ["katra", "katra-boaoaka"]);
    assert_eq!(listed(&["--mechanic", "reserve,chain"]), ["azigo", "iyogh"]);
    let circles = listed(&["--mechanic", "circle"]);
    assert!(listed(&["--region", "somali"]).iter().all(|game| !listed(&["--region", "mali"]).contains(game)));
    assert!(listed(&["--region", "asia"]).contains(&"halusa".into()));
    assert!(!listed(&["--region", "africa"]).contains(&"warra".into()));
    assert!(circles.contains(&"sat-gol".into()) && !circles.contains(&"kalah".into()));
    assert_eq!(sower(&["list", "--mechanic", "dice"]).status, 2);
}

#[test]
fn list_finds_a_game_by_name_source_place_date_or_board() {
    let game = |about: &str| format!("{about}\nboard 2 x 5\nstart 3 each\nsow {{ direction clockwise }}\n");
    let folder = crate::common::folder(&[
        ("east.sow", &game("aka \"Ōwārī\"\nregion \"Maasai\"\ncountry \"Kenya\"\ndate \"about 1850 to 1899\"")),
        ("isle.sow", &game("country \"Haiti\"\ndate 1952\nsource c \"Courlander 1952: 3\"").replace("x 5", "x 6")),
        ("vague.sow", &game("region \"South Asia\"\ndate \"the 19th century\"")),
    ]);
    for (flag, value, expected) in [
        ("--name", "war", "east"),
        ("--name", "owarri", "east"),
        ("--region", "maasai", "east"),
        ("--region", "africa", "east"),
        ("--region", "America", "isle"),
        ("--region", "asia", "vague"),
        ("--region", "maas", "east"),
        ("--source", "COURLANDER", "isle"),
        ("--date", "1860", "east"),
        ("--date", "1899..1952", "east isle"),
        ("--date", "..1849", ""),
        ("--date", "1900..", "isle"),
        ("--columns", "6", "isle"),
        ("--players", "3", ""),
    ] {
        let arguments = ["list", "east.sow", "isle.sow", "vague.sow", "--json", flag, value];
        let found = crate::common::sower_in(folder.path(), &arguments, "").json();
        let titles: Vec<&str> = found.as_array().unwrap().iter().map(|game| game["title"].as_str().unwrap()).collect();
        assert_eq!(titles.join(" "), expected, "{flag} {value}");
    }
    assert_eq!(sower(&["list", "--date", "1900..1800"]).status, 2);
    assert_eq!(sower(&["list", "--name", "?"]).status, 2);
}

#[test]
fn a_misspelt_alias_is_offered_its_game_and_mancala_is_explained() {
    assert!(sower(&["check", "bantoumi"]).stderr.contains("did you mean `kalah`?"));
    let remark = |name| crate::common::sower_in(crate::common::folder(&[]).path(), &["play", name], "quit\n").stderr;
    assert!(remark("mancala").contains("the whole family"));
    assert!(!remark("kalaha").contains("the whole family"));
}

#[test]
fn names_match_by_case_accent_and_alias() {
    for name in ["OWARE", "Awélé", "awele", "Ô Ăn Quan", "Toguz_Kumalak"] {
        assert_eq!(sower(&["check", name]).status, 0, "{name}");
    }
}

#[test]
fn a_wrong_call_is_2_and_says_what_to_try() {
    let calls = [
        ("owari", "did you mean"),
        ("missing.sow", "cannot read missing.sow"),
        ("azigo:itme", "did you mean `item`?"),
        ("wari:last-seed", "did you mean `timing=last-seed`?"),
        ("kalah:holes=0", "`holes` must be a whole number in <1..>"),
        ("kalah:holes=3,holes=4", "cannot be chosen together"),
    ];
    for (game, hint) in calls {
        let output = sower(&["perft", game, "1"]);
        assert!(output.status == 2 && output.stderr.contains(hint) && output.stdout.is_empty(), "{output:?}");
    }
}

#[test]
fn check_gives_each_mistake_its_line_and_column_in_characters() {
    let folder = folder(&[("my.sow", "game \"Ô\"; bord 2 x 6\r\nstart -1 each\r\n")]);
    let output = sower_in(folder.path(), &["check", "my.sow", "--json"], "");
    let place = |found: &Value| (found["code"].clone(), found["line"].clone(), found["column"].clone());
    let places: Vec<_> = output.json()["diagnostics"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(places, [(json!("unknown-word"), json!(1), json!(11)), (json!("out-of-range"), json!(2), json!(7))]);
    assert_eq!(output.status, 1);
}

#[test]
fn a_fragment_checks_but_refuses_to_play() {
    let folder = folder(&[("my.sow", "board 2 x 6")]);
    assert_eq!(sower_in(folder.path(), &["check", "my.sow"], "").status, 0);
    let output = sower_in(folder.path(), &["play", "my.sow"], "");
    assert!(output.status == 1 && output.stderr.contains("the seeds at the start or the path of sowing"), "{output:?}");
}

#[test]
fn the_engine_plays_undoes_and_carries_on_after_a_refusal() {
    let (load, undo) = (json!({"cmd": "load", "game": "kalah"}), json!({"cmd": "undo"}));
    let bad_position = json!({"cmd": "load", "game": "kalah", "position": {"rows": [[1], [2]]}});
    let replies = engine(&[play("A1"), load, play("A3"), play("A3"), json!("what"), bad_position, undo.clone(), undo]);
    let accepted: Vec<bool> = replies.iter().map(|reply| reply["ok"] == true).collect();
    assert_eq!(accepted, [false, true, true, false, false, false, true, false]);
    assert_eq!(replies[2]["rows"], json!([[4, 4, 0, 5, 5, 5], [4, 4, 4, 4, 4, 4]]));
    assert_eq!((&replies[2]["stores"], &replies[2]["player"]), (&json!([1, 0]), &json!(0)));
    assert_eq!(replies[3]["error"], "A3 is empty");
    assert_eq!(replies[6], replies[1]);
}

#[test]
fn the_engine_loads_with_moves_and_resets() {
    let load = |moves| json!({"cmd": "load", "game": "oware", "moves": moves});
    let (state, reset) = (json!({"cmd": "state"}), json!({"cmd": "reset"}));
    let replies = engine(&[load(["A3", "B2"]), load(["A3", "A3"]), state, reset]);
    assert_eq!(replies[0]["rows"], json!([[5, 5, 1, 5, 5, 5], [5, 0, 4, 4, 4, 5]]));
    assert!(replies[1]["error"].as_str().unwrap().starts_with("move 2 of `moves`"));
    assert_eq!(replies[2], replies[0]);
    assert_eq!(replies[3]["rows"], json!(vec![[4; 6]; 2]));
}

/// A1 takes B2's five seeds and ends the game at 27-21. A6 banks a seed, and then A1 does the same.
#[test]
fn the_engine_gives_a_best_move_and_plays_nothing() {
    let load = json!({"cmd": "load", "game": "kalah", "position": "1,0,0,0,0,1/0,5,0,0,0,0 20,21 south"});
    let (go, play) = (json!({"cmd": "go", "player": "medium", "depth": 2}), json!({"cmd": "play", "move": "A1"}));
    let replies = engine(&[load, go.clone(), json!({"cmd": "go", "player": "gredy"}), play, go]);
    let won = |name| json!({"move": name, "value": 6, "exact": true, "result": "win"});
    assert_eq!(replies[1]["values"], json!([won("A1"), won("A6")]));
    assert_eq!(replies[1]["line"][0], replies[1]["move"]);
    assert_eq!(replies[1]["ignored"], json!(["depth"]));
    assert!(replies[2]["error"].as_str().unwrap().contains("`greedy`"));
    assert_eq!(replies[3]["result"]["scores"], json!([27, 21]));
    assert_eq!(replies[4]["error"], "the game is over");
}

#[test]
fn the_engine_restores_a_move_that_waits_for_a_choice() {
    let mut south = vec![0; 20];
    south[18] = 4;
    let position = json!({"rows": [south, vec![2; 20]], "stores": [0, 0], "player": 0});
    let paused = engine(&[json!({"cmd": "load", "game": "azigo:item", "position": position}), play("A19")]).remove(1);
    assert_eq!(paused["moves"], json!([{"move": "wrap", "from": null}, {"move": "cross", "from": null}]));
    assert_eq!(paused["hand"], 2);
    assert_eq!(engine(&[json!({"cmd": "load", "game": "azigo:item", "position": paused["position"]})]), [paused]);
}

#[test]
fn the_engine_marks_lots() {
    let rules = "extends \"kalah\"\nadd rule toss { on game start; by lot; option heads { }; option tails { then next player north } }";
    let folder = folder(&[("my.sow", rules)]);
    let replies = engine(&[json!({"cmd": "load", "game": folder.path().join("my.sow")}), play("tails")]);
    assert_eq!((&replies[0]["chance"], &replies[0]["moves"][0]["chance"]), (&json!(true), &json!(true)));
    assert_eq!((&replies[1]["chance"], &replies[1]["player"]), (&json!(false), &json!(1)));
}

#[test]
fn play_tells_each_move_refuses_with_reasons_and_undoes() {
    let input = "help\nB1\nA9\nA3\nA3\nsouth\nA6\nundo\nundo\nundo\nassumptions\nposition\nquit\nA1\n";
    let output = sower_in(folder(&[]).path(), &["play", "kalah", "--opponent", "human", "--seed", "1"], input);
    assert_eq!(output.status, 0);
    insta::assert_snapshot!(output.stdout);
}

#[test]
fn play_names_the_line_that_refuses_a_move() {
    let arguments = ["play", "oware", "--opponent", "human", "--position", "1,0,0,3,0,1/0,0,0,0,0,0 0,0 south"];
    let output = sower_in(folder(&[]).path(), &arguments, "A1\n");
    let line = include_str!("../rulesets/oware.sow").lines().position(|line| line.starts_with("feeding")).unwrap() + 1;
    let said = output.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        said.contains(&format!("because an opponent with no seeds must be given some (oware.sow:{line})")),
        "{said}"
    );
}

#[test]
fn play_reaches_a_result_and_fits_80_columns() {
    let computers = ["--player", "random", "--player", "random", "--seed", "3"];
    let kalah = sower(&[&["play", "kalah"][..], &computers].concat());
    assert!(kalah.stdout.contains("Play stopped because"), "{kalah:?}");
    for game in ["azigo", "en-gehe", "bao"] {
        let output = sower(&[&["play", game, "--max-moves", "12"][..], &computers].concat());
        assert!(output.stdout.ends_with("Unfinished after 12 moves.\n"), "{output:?}");
        assert!(output.stdout.lines().all(|line| line.chars().count() <= 80), "{}", output.stdout);
    }
}

#[test]
fn play_saves_and_resumes_and_writes_over_nothing_else() {
    let folder = folder(&[("notes.txt", "mine")]);
    let run = |more: &[&str], input| {
        sower_in(folder.path(), &[&["play", "oware", "--opponent", "human"], more].concat(), input)
    };
    assert!(run(&[], "A3\nsave notes.txt\nsave one.game\nB6\n").stdout.contains("Not saved"));
    assert_eq!(std::fs::read_to_string(folder.path().join("notes.txt")).unwrap(), "mine");
    assert!(run(&["--resume", "one.game"], "position\n").stdout.contains("4,4,0,5,5,5/5,5,5,5,5,0 0,0 south"));
    assert_eq!(run(&["--save", "one.game"], "").status, 2);
    assert_ne!(sower_in(folder.path(), &["play", "kalah", "--resume", "one.game"], "").status, 0);
}

#[test]
fn a_title_cannot_steer_the_terminal() {
    let folder = folder(&[("my.sow", "game \"\u{1b}[2J\"\nextends \"wari\"")]);
    let output = sower_in(folder.path(), &["play", "my.sow"], "");
    assert!(output.stdout.contains("[2J") && !output.stdout.contains('\u{1b}'), "{output:?}");
}

#[test]
fn check_takes_a_folder() {
    let folder = folder(&[("good.sow", "extends \"kalah\""), ("notes.txt", "not a ruleset")]);
    std::fs::create_dir(folder.path().join("drafts")).unwrap();
    std::fs::write(folder.path().join("drafts/bad.sow"), "bord 2 x 6").unwrap();
    let output = sower_in(folder.path(), &["check", "."], "");
    assert_eq!(
        (output.status, output.stdout.replace('\\', "/").as_str()),
        (1, "./drafts/bad.sow: 1 error\n./good.sow: ok\n")
    );
    assert_eq!(sower_in(folder.path(), &["check", "drafts"], "").status, 1);
}

#[test]
fn another_kind_of_file_is_not_read_as_a_ruleset() {
    for (name, text, what) in [
        ("x.snap", "sower snapshot 1\n", "a snapshot"),
        ("friday", "[Sower \"1\"]\n1. A1", "a record of play"),
        ("1.json", "{\"format\": \"sower-shard\"}", "JSON"),
    ] {
        let output = sower_in(folder(&[(name, text)]).path(), &["diff", name, "oware"], "");
        assert!(output.status == 2 && output.stderr.lines().count() == 1 && output.stderr.contains(what), "{output:?}");
    }
}

#[test]
fn the_help_lists_each_command_once_under_its_job() {
    let (help, script) = (sower(&["--help"]).stdout, sower(&["completions", "fish"]).stdout);
    let offered = script.lines().filter(|line| line.contains("needs_command\" -f -a \""));
    let commands: Vec<&str> = offered.filter_map(|line| line.split("-a \"").nth(1)?.split('"').next()).collect();
    assert!(commands.len() > 20, "{script}");
    for command in commands {
        assert_eq!(help.lines().filter(|line| line.starts_with(&format!("  {command} "))).count(), 1, "{command}");
    }
    assert!(help.contains("Test a variant:\n  test "), "{help}");
    assert!(sower(&[]).stderr.contains("Test a variant:") && sower(&["help"]).stdout == help);
}
