//! `sower balance`, and the statistics of searching players.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::common::{folder, sower, sower_in};

fn balance(ruleset: &str, effort: &str) -> Value {
    let output =
        sower_in(folder(&[("my.sow", ruleset)]).path(), &["balance", "my.sow", "--effort", effort, "--json"], "");
    assert_eq!(output.status, 0, "{output:?}");
    output.json()
}

fn simulate(arguments: &str) -> Value {
    sower(&format!("simulate {arguments} --json").split(' ').collect::<Vec<_>>()).json()
}

/// Kalah is solved as a win for the first player.
#[test]
fn kalah_favours_the_first_player_and_a_planted_rule_is_idle() {
    let report =
        balance("extends \"kalah\"\nadd rule jackpot { on last seed; if lifted is 45; then play again }\n", "0.1");
    assert_eq!(
        (&report["seats"]["good"]["favours"], &report["openings"]["moves"][0]["move"]),
        (&json!(0), &json!("A3"))
    );
    assert_eq!(report["skill"]["dominant_habits"], json!([]));
    let effect =
        |rule: &str| &report["rules"].as_array().unwrap().iter().find(|it| it["rule"] == rule).unwrap()["effect"];
    assert_eq!(
        [effect("rule jackpot"), effect("capture <1..>"), effect("laps single")],
        ["idle", "matters", "convention"]
    );
}

/// A point is scored for lifting one's first occupied hole, and for nothing else. A greedy player sees that too.
#[test]
fn a_planted_habit_is_found_to_dominate() {
    let report = balance(
        "board 2 x 5\nstart 4 each\nsow { direction anticlockwise; laps single }\ncounter points per player\n\
         counter moves\nscore points\n\
         move { then set points to points + 1 if here is first of own occupied holes }\n\
         rule clock { on move end; then set moves to moves + 1 }\nend when moves is 40\nstuck passes\n",
        "0.1",
    );
    assert_eq!(report["skill"]["dominant_habits"], json!(["leftmost", "greedy"]), "{:#}", report["skill"]);
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn every_kind_of_game_gets_a_report_that_the_seed_fixes() {
    for game in ["tchuka-ruma", "minimancala", "dongjintian-four-players", "kalah:holes=1,seeds=1"] {
        let [first, second] =
            [(); 2].map(|()| sower(&["balance", game, "--effort", "0.001", "--max-moves", "40", "--html"]));
        assert!(
            first.status == 0 && first.stdout.contains("Does it end?") && !first.stdout.contains("NaN"),
            "{first:?}"
        );
        assert_eq!(first.stdout, second.stdout);
    }
    // `sower solve minimancala` is pinned to the published draw.
    assert_eq!(
        sower(&["balance", "minimancala", "--effort", "0.01", "--json"]).json()["seats"]["perfect"]["kind"],
        "draw"
    );
}

#[test]
fn a_habit_is_read_from_the_players_own_seat() {
    // South sows A1 to A2. North's leftmost is B2, whose seed goes to B1; his rightmost, B1, goes to A1.
    let ruleset = "board 2 x 2\nstart 1 each\nsow { direction anticlockwise; laps single }\nscore seeds in own holes\n";
    let scores = |north: &str| {
        let call = format!("simulate my.sow --player leftmost --player {north} --games 1 --max-moves 2 --csv");
        let rows = sower_in(folder(&[("my.sow", ruleset)]).path(), &call.split(' ').collect::<Vec<_>>(), "").stdout;
        rows.lines().nth(1).unwrap().split(',').skip(7).take(2).collect::<Vec<_>>().join("-")
    };
    assert_eq!([scores("leftmost"), scores("rightmost")], ["2-2", "3-1"]);
}

#[test]
fn repeated_games_count_once_and_get_no_interval() {
    // A habit that never meets a tie plays one game, and a random first move of six makes six.
    for (opening, distinct) in [(0, 1), (1, 6)] {
        let call = format!("kalah --player leftmost --games 300 --random-opening {opening}");
        let report = simulate(&call);
        assert_eq!((&report["distinct"], &report["independent"]), (&json!(distinct), &json!(distinct)));
        let text = sower(&format!("simulate {call}").split(' ').collect::<Vec<_>>()).stdout;
        assert!(text.contains("no interval is given") && !text.contains("95%") && !text.contains('±'), "{text}");
    }
    let compared = simulate("kalah --player alphabeta:depth=4 --player alphabeta:depth=3 --rotate --games 200");
    assert!(compared["distinct"].as_u64().unwrap() > 180 && compared["random_opening"] != 0);
}

#[test]
fn very_many_games_are_counted_closely() {
    // Two whole games of Kalah are seldom alike, and it has 185 plays of three moves.
    let report = simulate("kalah --games 200000");
    assert!(report["distinct_is_estimate"] == true && report["distinct"].as_u64().unwrap() > 196_000);
    assert_eq!(simulate("kalah --games 20000 --max-moves 3")["distinct"], 185);
}

#[test]
fn conditions_on_moves_have_rows_and_a_length_says_what_it_leaves_out() {
    let rules = simulate("oware --games 300")["rules"].clone();
    let feeding = rules.as_array().unwrap().iter().find(|rule| rule["rule"] == "feeding").unwrap();
    assert!(feeding["refuses"] == true && feeding["games"] == 200 && feeding["times"] != 0);
    let text = sower(&["simulate", "kalah", "--games", "1000", "--max-moves", "25"]).stdout;
    assert!(text.contains("that finished; the other 9"), "{text}");
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn intervals_for_searching_players_cover_the_long_run_rate() {
    for game in std::env::var("GAMES").unwrap_or("kalah".into()).split(' ') {
        let rate = |games: u32, seed: u32| {
            let players = "--player alphabeta:depth=2 --player alphabeta:depth=1 --rotate --max-moves 400";
            simulate(&format!("{game} {players} --games {games} --seed {seed}"))["player_win_rates"][0].clone()
        };
        let truth = rate(10_000, 1_000)["estimate"].as_f64().unwrap();
        let covers = |seed: &u32| {
            let interval = rate(100, *seed);
            (interval["low"].as_f64().unwrap()..=interval["high"].as_f64().unwrap()).contains(&truth)
        };
        let covered = (0..100).into_par_iter().filter(covers).count();
        println!("{game}: {covered} of 100 intervals cover {truth:.3}");
        assert!(covered >= 90);
    }
}

/// A1 and A6 both win this ending for South, whatever follows.
#[test]
fn a_balance_can_begin_from_a_position() {
    let position = "1,0,0,0,0,1/0,5,0,0,0,0 20,21 south";
    let report =
        crate::common::sower(&["balance", "kalah", "--position", position, "--effort", "0.001", "--json"]).json();
    assert_eq!(
        [&report["position"], &report["seats"]["random"]["wins"][0]],
        [&position.into(), &report["seats"]["random"]["games"]]
    );
    let effect = |rule: &str| {
        report["rules"].as_array().unwrap().iter().find(|it| it["rule"].as_str().unwrap().starts_with(rule))
    };
    assert_eq!(effect("capture").unwrap()["effect"], "matters");
}
