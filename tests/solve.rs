//! `sower solve` against published values, and against a plain minimax that shares nothing with it.

use serde_json::{Value, json};
use sower::{Game, Ruleset};

use crate::common::{folder, sower, sower_in};

fn solve(arguments: &[&str]) -> Value {
    let output = sower(&[&["solve", "--json"], arguments].concat());
    assert_eq!(output.status, 0, "{output:?}");
    output.json()
}

fn solve_text(rules: &str, arguments: &[&str]) -> Value {
    let folder = folder(&[("my.sow", rules)]);
    sower_in(folder.path(), &[&["solve", "my.sow", "--json"], arguments].concat(), "").json()
}

fn follow(mut game: Game, solution: &Value) -> Game {
    for name in solution["line"].as_array().unwrap() {
        game.play(name.as_str().unwrap()).unwrap();
    }
    game
}

/// Who wins (1 for South, -1 for North), then South's lead in the direction that the players want.
fn minimax(game: &mut Game, sign: i64) -> (i64, i64) {
    if let Some(outcome) = game.outcome() {
        let lead = sign * i64::from(outcome.scores[0] - outcome.scores[1]);
        return outcome.winner.map_or((0, 0), |winner| (1 - 2 * winner.index() as i64, lead));
    }
    let south = game.player().index() == 0;
    let values = game.moves().into_iter().map(|legal| {
        game.play(legal).unwrap();
        let value = minimax(game, sign);
        game.undo();
        value
    });
    if south { values.max() } else { values.min() }.unwrap()
}

fn agrees_with_minimax(rules: &str, position: Option<&str>, sign: i64) {
    let ruleset = Ruleset::parse("my.sow", rules).unwrap();
    let mut game = position.map_or_else(|| Game::new(&ruleset), |text| Game::from_position(&ruleset, text)).unwrap();
    let solution = solve_text(rules, &position.map_or(Vec::new(), |text| vec!["--position", text]));
    let (result, lead) = minimax(&mut game, sign);
    let expected = json!([true, (result != 0).then_some((1 - result) / 2), sign * lead]);
    assert_eq!(json!([solution["exact"], solution["winner"], solution["margin"]]), expected, "{rules} {position:?}");
    let mut end = follow(game, &solution);
    assert!(end.outcome().is_some(), "{rules} {position:?}");
    assert_eq!(minimax(&mut end, sign), (result, lead), "{rules} {position:?}");
}

/// The empty-capture margins are Irving, Donkers and Uiterwijk's ("Solving Kalah", 2000), as the
/// brianhliou/solved-games catalogue reports them. The standard ones are from the solvers
/// cneisler/mancala-solver and jakesellison/kalah.
#[test]
fn kalah_has_its_published_margins() {
    let empty = [(4, 3, 8), (5, 3, 8), (6, 1, 2), (6, 2, 10)].map(|case| (case, "empty"));
    let standard = [(4, 2, 6), (4, 3, 6), (4, 4, 2), (5, 2, 2), (6, 2, 6)].map(|case| (case, "standard"));
    for ((holes, seeds, margin), capture) in empty.into_iter().chain(standard) {
        let name = format!("kalah:holes={holes},seeds={seeds},capture={capture}");
        let solution = solve(&[&name]);
        assert_eq!(
            json!([solution["exact"], solution["winner"], solution["margin"]]),
            json!([true, 0, margin]),
            "{name}"
        );
        let scores = follow(Game::new(&Ruleset::load(&name).unwrap()).unwrap(), &solution).outcome().unwrap().scores;
        assert_eq!(scores[0] - scores[1], margin, "{name}");
    }
}

#[test]
fn a_small_table_changes_nothing() {
    assert_eq!(solve(&["kalah:holes=4,seeds=4", "--memory", "1"])["margin"], 2);
}

#[test]
fn other_endings_agree_with_plain_minimax() {
    let patches = [
        ("", 1),
        ("win fewest captured", -1),
        ("win last mover", 1),
        ("tie to north", 1),
        ("leftovers to nobody", 1),
        ("leftovers to last mover", 1),
        ("end when store is at least 5\nend when own holes are empty", 1),
        ("capture { taking optional }", 1),
        ("sow { laps relay }", 1),
        ("remove end when\nstuck passes", 1),
    ];
    for (patch, sign) in patches {
        for size in ["holes=2,seeds=3", "holes=3,seeds=1", "holes=3,seeds=2"] {
            agrees_with_minimax(&format!("extends \"kalah:{size}\"\n{patch}\n"), None, sign);
        }
    }
}

/// The search goes to and fro between positions that have the mark and positions that do not.
#[test]
fn a_mark_that_is_used_up_agrees_with_plain_minimax() {
    let text = "board 2 x 3\nmark gold\nstart { 3 each; mark gold A1 }\nsow { direction anticlockwise; stores own }\n\
        rule prize { on last seed; in own holes; if count is 2; if some (any holes, stores) where it is gold; \
        then unmark gold A1; then take own holes }\nstuck ends\nleftovers to owner\n";
    agrees_with_minimax(text, None, 1);
}

#[test]
fn rules_about_repetition_agree_with_plain_minimax() {
    let base = "board 2 x 2\nstart 1 each\nsow { direction anticlockwise; laps single }\n\
                capture <2> { on last seed; in opponent holes }\nleftovers to owner\n";
    let third_time = "end when repetitions is 2";
    for rule in ["repetition ends", "repetition draws", third_time, "lose when position repeats and mover is south"] {
        for position in ["1,1/1,1 0,0 south", "0,1/1,0 1,1 south", "2,0/0,1 1,0 north", "1,0/2,1 0,0 south"] {
            agrees_with_minimax(&format!("{base}{rule}\n"), Some(position), 1);
        }
    }
}

/// Freeling's game is a draw by endless play. The left pit holds the draw, and the right pit loses.
#[test]
fn minimancala_is_drawn() {
    for name in ["minimancala:origin=sown", "minimancala:origin=skipped"] {
        let solution = solve(&[name]);
        let found = json!([
            solution["exact"],
            solution["winner"],
            solution["margin"],
            solution["endless"],
            solution["line"][0]
        ]);
        assert_eq!(found, json!([true, null, 0, true, "A1"]), "{name}");

        let mut game = Game::new(&Ruleset::load(name).unwrap()).unwrap();
        game.play("A2").unwrap();
        let solution = solve(&[name, "--position", &game.position()]);
        assert_eq!(follow(game, &solution).outcome().unwrap().winner.unwrap().index(), 1, "{name}");
        assert_eq!(solution["winner"], 1, "{name}");
    }
}

/// Two lone seeds chase each other for ever, so South's 40 never count.
#[test]
fn a_lead_wins_nothing_in_a_game_that_cannot_end() {
    let rules =
        "board 2 x 2\nstart 11 each\nsow { direction anticlockwise; laps single }\ncapture <2> { on last seed }\n";
    let solution = solve_text(rules, &["--position", "1,0/0,1 40,2 south"]);
    assert_eq!(json!([solution["exact"], solution["winner"], solution["endless"]]), json!([true, null, true]));
}

/// OEIS A007780 lists the numbers of seeds with which two pits cannot be won.
#[test]
fn two_pit_tchuka_ruma_is_lost_where_published() {
    let lost: Vec<u32> =
        (1..=30).filter(|seeds| solve(&[&format!("tchuka-ruma:holes=2,seeds={seeds}")])["kind"] == "loss").collect();
    assert_eq!(lost, [1, 2, 3, 6, 9, 11, 18, 20, 27, 30]);
}

#[test]
fn a_solitaire_has_a_winning_line_and_no_margin() {
    let solution = solve(&["tchuka-ruma"]);
    assert_eq!(json!([solution["exact"], solution["winner"], solution["margin"]]), json!([true, 0, null]));
    assert_eq!(follow(Game::new(&Ruleset::load("tchuka-ruma").unwrap()).unwrap(), &solution).stores(), [8]);
}

#[test]
fn what_is_not_proved_is_not_given() {
    let lots = "extends \"kalah:holes=2,seeds=2\"\n\
                add rule toss { on turn start; by lot; option heads { then win }; option tails { then lose } }\n";
    let cases = [
        (solve(&["kalah:seeds=6", "--time", "100ms"]), "time"),
        (solve(&["oware:cycle=never", "--memory", "1", "--time", "100ms"]), ""),
        (solve_text(lots, &[]), "chance"),
    ];
    for (solution, obstacle) in cases {
        let found = json!([solution["exact"], solution["winner"], solution["margin"], solution["line"]]);
        assert_eq!(found, json!([false, null, null, []]));
        assert!(solution["obstacle"].as_str().unwrap().contains(obstacle), "{solution}");
    }
}

// South's one move is sown on for ever, and the counter keeps it from repeating.
// The rule on repetition takes the solver's other method.
#[test]
fn the_move_that_is_undecided_is_named_with_its_position() {
    let rules = "board 2 x 3\nstart { own holes [0 0 4] }\nsow { direction anticlockwise }\ncounter laps-run\n\
        rule on-and-on { on continuation; then increase laps-run; then sow here }\n";
    for ending in ["", "repetition draws"] {
        let solution = solve_text(&format!("{rules}{ending}"), &[]);
        assert_eq!(solution["obstacle"], "undecided");
        assert_eq!(solution["undecided"], json!({"position": "0,0,4/4,0,0 0,0 south", "move": "A3"}));
    }
}

// The one move is a relay of 300,000 laps, and wins. So only a look at the clock straight after it can stop the search.
#[test]
fn the_clock_is_read_after_a_long_move_and_no_move_is_begun_once_time_is_out() {
    let rules = "board 2 x 3\nstart { own holes [0 0 4] }\nsow { direction anticlockwise }\ncounter laps-run\n\
        rule on-and-on { on continuation; then increase laps-run; then win if laps-run is 300 * 1000; then sow here }\n";
    for rules in [rules.to_owned(), format!("{rules}repetition draws")] {
        assert_eq!(solve_text(&rules, &[])["winner"], 0);
        let solution = solve_text(&rules, &["--time", "1ms", "--moves"]);
        assert_eq!([&solution["obstacle"], &solution["moves"][0]["obstacle"]], ["time", "time"]);
    }
}

#[test]
fn a_finished_position_is_its_own_value() {
    let solution = solve(&["kalah", "--position", "0,0,0,0,0,0/1,0,0,0,0,0 20,27 south"]);
    assert_eq!(json!([solution["winner"], solution["margin"], solution["line"]]), json!([1, -8, []]));
}

#[test]
fn three_players_are_refused() {
    let output = sower(&["solve", "pic:players=3"]);
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("has 3 players"), "{output:?}");
}

/// A1 takes B2's five seeds and ends the game at 27-21. A6 banks a seed and moves again, and then A1 does the same.
const TWO_WAYS: &str = "1,0,0,0,0,1/0,5,0,0,0,0 20,21 south";

#[test]
fn each_move_has_a_value_and_a_whole_turn() {
    let solved = sower(&["solve", "kalah", "--position", TWO_WAYS, "--moves", "--json"]).json();
    let value = |it: &Value| json!([it["move"], it["margin"], it["turn"]]);
    let values: Vec<Value> = solved["moves"].as_array().unwrap().iter().map(value).collect();
    assert_eq!(values, [json!(["A1", 6, ["A1"]]), json!(["A6", 6, ["A6", "A1"]])]);
}

#[test]
fn asking_only_who_wins_gives_the_same_winner_and_a_turn_that_keeps_the_win() {
    let sizes = (1..=4).flat_map(|holes| (1..=3).map(move |seeds| format!("kalah:holes={holes},seeds={seeds}")));
    for game in sizes.chain(["minimancala".into(), "tchuka-ruma".into()]) {
        let whole = sower(&["solve", &game, "--moves", "--json"]).json();
        let quick = sower(&["solve", &game, "--winner", "--json"]).json();
        assert_eq!(
            (&quick["exact"], &quick["winner"], &quick["margin"]),
            (&json!(true), &whole["winner"], &Value::Null)
        );
        if quick["winner"] == 0 {
            let first = whole["moves"].as_array().unwrap().iter().find(|it| it["move"] == quick["turn"][0]);
            assert_eq!(first.unwrap()["winner"], 0, "{game}");
        }
    }
}

#[test]
fn an_example_can_require_one_solution() {
    for (position, expectation, why) in [
        (TWO_WAYS, "", "both `A1` and `A6 A1` win"),
        ("1,0,0,0,0,1/0,5,0,0,0,0 11,30 south", "", "South cannot force a win"),
        // A1 takes the five. After A3 the seed lies opposite an empty hole, and North empties B2 into his own row and store.
        ("1,0,1,0,0,0/0,5,0,0,0,0 19,22 south", "A1", ""),
        ("1,0,1,0,0,0/0,5,0,0,0,0 19,22 south", "A3", "expected the solution `A3`, but it is `A1`"),
    ] {
        let text = format!(
            "extends \"kalah\"\nexample \"p\" {{ position \"{position}\"; expect one solution {expectation} }}"
        );
        let output = crate::common::sower_in(crate::common::folder(&[("p.sow", &text)]).path(), &["test", "p.sow"], "");
        assert!(output.status == i32::from(!why.is_empty()) && output.stdout.contains(why), "{output:?}");
    }
}

/// Both games outgrow the solver's first stage, which has one thread and no endgames.
#[test]
fn threads_and_endgames_give_the_value_of_a_plain_search() {
    for game in ["kalah:holes=5,seeds=3", "kalah:holes=4,seeds=4"] {
        // A counter that nothing changes keeps the solver from its table of endgames.
        let plain = solve_text(&format!("extends \"{game}\"\ncounter idle\nend when idle is 1\n"), &["--threads", "1"]);
        let shared = solve(&[game, "--threads", "3"]);
        assert!(shared["positions"].as_u64().unwrap() > 25_000, "{game}");
        assert_eq!((&shared["exact"], &shared["margin"]), (&json!(true), &plain["margin"]), "{game}");
        let scores = follow(Game::new(&Ruleset::load(game).unwrap()).unwrap(), &shared).outcome().unwrap().scores;
        assert_eq!(json!(scores[0] - scores[1]), shared["margin"], "{game}");
    }
}
