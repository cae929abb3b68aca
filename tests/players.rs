//! The computer players, as `sower simulate` shows them.

use serde_json::Value;

use crate::common::{folder, sower, sower_in};

fn play(game: &str, players: &[&str], more: &[&str]) -> Value {
    let players = players.iter().flat_map(|&player| ["--player", player]);
    let arguments: Vec<&str> =
        ["simulate", game, "--json"].into_iter().chain(players).chain(more.iter().copied()).collect();
    let output = sower(&arguments);
    assert_eq!(output.status, 0, "{output:?}");
    output.json()
}

/// The games out of 20 that the first player wins, from each seat in turn.
fn wins(game: &str, players: &[&str]) -> u64 {
    play(game, players, &["--games", "20", "--rotate", "--max-moves", "500"])["player_wins"][0].as_u64().unwrap()
}

#[test]
fn every_method_beats_chance() {
    for player in ["greedy", "alphabeta:depth=3", "mcts:nodes=1000", "medium"] {
        assert!(wins("oware", &[player, "random"]) >= 16, "{player}");
    }
}

#[test]
fn the_default_player_finds_out_what_counts() {
    let folder = folder(&[("fewest.sow", "extends \"kalah\"\nwin fewest captured\n")]);
    let fewest = folder.path().join("fewest.sow");
    // In mweso nobody scores, and in the patch a high score loses.
    for game in ["mweso", fewest.to_str().unwrap()] {
        assert!(wins(game, &["nodes=200", "random"]) >= 17, "{game}");
    }
    assert!(wins("pic:players=3", &["nodes=500", "random", "random"]) >= 13);
}

/// Kalah(4,2) and the classic Tchuka Ruma are known to be wins for the first player.
#[test]
fn a_search_to_the_end_never_lets_a_win_go() {
    let report = play("kalah:holes=4,seeds=2", &["alphabeta:depth=100,nodes=1000000", "medium"], &["--games", "6"]);
    assert_eq!(report["wins"][0], 6);
    assert_eq!(play("tchuka-ruma", &["default"], &["--games", "5"])["wins"][0], 5);
}

/// A1 captures nine seeds at once. A6 banks one and moves again, so the capture can follow it.
#[test]
fn greedy_takes_the_most_and_search_sees_the_extra_turn() {
    let first_move = |player, moves| {
        let more = ["--position", "1,0,0,0,2,1/3,9,0,0,0,3 15,14 south", "--games", "8", "--max-moves", moves];
        let report = play("kalah", &[player], &more);
        let times = |name: &str| {
            report["rules"].as_array().unwrap().iter().find(|rule| rule["rule"] == name).unwrap()["times"].clone()
        };
        [times("capture"), times("again")]
    };
    assert_eq!(first_move("greedy", "1"), [8, 0]);
    assert_eq!(first_move("alphabeta:depth=1", "1"), [0, 8]);
}

#[test]
fn lots_are_drawn_and_not_chosen() {
    let rules = "extends \"kalah\"\n\
                 add rule toss { on turn end; by lot; option heads { then win }; option tails { then lose } }\n";
    let folder = folder(&[("toss.sow", rules)]);
    for player in ["greedy", "alphabeta:depth=2", "mcts:nodes=50"] {
        let report =
            sower_in(folder.path(), &["simulate", "toss.sow", "--games", "400", "--json", "--player", player], "")
                .json();
        // Four standard deviations either side of a half.
        assert!((160..=240).contains(&report["wins"][0].as_u64().unwrap()), "{player}: {report}");
    }
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn any_limit_gives_a_legal_move() {
    for player in ["alphabeta:nodes=1", "mcts:nodes=1", "mcts:depth=1,nodes=30", "time=1ms", "Alpha-Beta:depth=1"] {
        assert_eq!(play("kalah", &[player], &["--games", "2"])["unfinished"], 0, "{player}");
    }
}

/// Both have the same nodes, so the difference is what was learnt. Even players would each win about ten.
#[test]
fn the_player_that_learns_beats_the_plain_search() {
    assert!(wins("oware", &["nodes=10000", "alphabeta:nodes=10000"]) >= 15);
}

#[test]
fn what_is_learnt_does_not_depend_on_the_threads() {
    let report =
        |threads| play("kalah:holes=5", &["default"], &["--games", "4", "--random-opening", "2", "--threads", threads]);
    assert_eq!(report("1"), report("3"));
}

#[test]
fn a_wrong_player_is_explained() {
    let cases = [
        ("gredy", "did you mean `greedy`?"),
        ("human", "choose `random`"),
        ("random:depth=2", "takes no limits"),
        ("mcts:width=2", "`width` is no limit"),
        ("alphabeta:depth=0", "from 1 to 100"),
        ("alphabeta:nodes=-1", "whole number"),
        ("hard:time=soon", "not a length of time"),
        ("time=1e400", "not a length of time"),
    ];
    for (player, message) in cases {
        let output = sower(&["simulate", "kalah", "--player", player]);
        assert!(output.status == 2 && output.stderr.contains(message), "{output:?}");
    }
}
