//! Other programs as players, and round robins.

use serde_json::{Value, json};

use crate::common::{Output, folder, sower, sower_in};

/// Plays the first legal move, which is the leftmost in Kalah and Oware, and keeps each request in a file.
const FIRST: &str = r#"while read -r line; do
  printf '%s\n' "$line" >> requests
  rest=${line#*\"moves\":\[\{\"move\":\"}
  echo "{\"move\": \"${rest%%\"*}\", \"remark\": 1}"
done
echo bye; echo done >> exits
"#;

fn with_bot(bot: &str, command: &str, input: &str) -> (Output, Vec<Value>) {
    let folder = folder(&[("my bot.sh", bot)]);
    let words = command.split(' ').map(|word| if word == "BOT" { "cmd:sh 'my bot.sh'" } else { word });
    let output = sower_in(folder.path(), &words.collect::<Vec<_>>(), input);
    let requests = std::fs::read_to_string(folder.path().join("requests")).unwrap_or_default();
    assert!(bot != FIRST || requests.is_empty() || folder.path().join("exits").exists(), "it is left to end by itself");
    (output, requests.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
}

#[test]
fn a_program_plays_the_games_that_its_twin_in_sower_plays() {
    let command = "simulate kalah --player BOT --player fullest --rotate --games 30 --threads 1 --csv";
    let (ours, _) = with_bot(FIRST, command, "");
    let mut options = sower::studies::SimulateOptions::default();
    options.players = vec![sower::Computer::from_fn("first", |_| 0), "fullest".parse().unwrap()];
    (options.games, options.rotate) = (30, true);
    let start = sower::Game::new(&sower::Ruleset::load("kalah").unwrap()).unwrap();
    let twin = sower::studies::simulate(&start, &options, &Default::default()).unwrap();
    assert_eq!(ours.stdout.matches(",win,0,").count() as u64, twin.wins[0]);
    // With no ties to settle, the habit and the program make one and the same game.
    let game = |player| with_bot(FIRST, &format!("simulate kalah --player {player} --games 1 --json"), "").0.json();
    assert_eq!(
        [&game("BOT")["moves"], &game("BOT")["rules"]],
        [&game("leftmost")["moves"], &game("leftmost")["rules"]]
    );
}

#[test]
fn a_program_can_follow_each_game_from_what_it_is_told() {
    let command = "simulate qelat --player random --player BOT --rotate --games 3 --max-moves 30 --threads 1";
    let ruleset = sower::Ruleset::load("qelat").unwrap();
    let mut games: Vec<sower::Game> = Vec::new();
    for request in with_bot(FIRST, command, "").1 {
        games.extend(request["start"].as_str().map(|start| sower::Game::from_position(&ruleset, start).unwrap()));
        let game = games.last_mut().unwrap();
        request["since"].as_array().unwrap().iter().for_each(|name| game.play(name.as_str().unwrap()).unwrap());
        assert_eq!([&request["game"], &request["position"]], [&json!("qelat"), &json!(game.position())]);
        assert_eq!(request["chance"], false);
    }
    assert_eq!(games.len(), 3);
}

/// The `sleep` holds Sower's standard error open, so this also shows that what a program has started is killed with it.
#[test]
fn each_kind_of_failure_forfeits_its_game_and_the_run_goes_on() {
    for (bot, cause, reason) in [
        ("read -r line; exit 3", "crashed", "it stopped without an answer (exit status: 3)"),
        (&FIRST.replace("done\n", "sleep 600\ndone\n")[..], "stalled", "it gave no answer within 200ms"),
        (
            "read -r line; printf '\\n\\033[2Jthinking\\n'",
            "unreadable",
            "it answered `\u{FFFD}[2Jthinking` in place of",
        ),
        ("exec cat /dev/zero", "unreadable", "over the limit of 1 MiB"),
        ("read -r line; echo '{\"move\": \"Z9\"}'", "illegal-move", "it played `Z9`, but"),
    ] {
        let patience = if cause == "stalled" { "200ms" } else { "1m" };
        let command =
            format!("simulate oware --player BOT --player random --rotate --games 4 --answer-within {patience} --json");
        let (output, _) = with_bot(bot, &command, "");
        let (report, forfeits) = (output.json(), output.json()["forfeits"][0].clone());
        assert_eq!(
            [output.status.into(), report["wins"].clone(), report["player_wins"].clone()],
            [json!(0), json!([2, 2]), json!([0, 4])]
        );
        assert_eq!(
            [&forfeits["cause"], &forfeits["games"], &forfeits["number"]],
            [&json!(cause), &json!(4), &json!(1)]
        );
        assert_eq!([&report["length"], &report["scores"][0]], [&Value::Null; 2], "no game was finished");
        assert!(forfeits["reason"].as_str().unwrap().contains(reason), "{forfeits}");
    }
}

#[test]
fn a_program_that_failed_is_started_again_for_the_next_game() {
    let bot = format!("[ -e tried ] || {{ : > tried; exit 1; }}\n{FIRST}");
    let (output, _) = with_bot(&bot, "simulate kalah --player BOT --player random --games 5 --threads 1", "");
    let text = output.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("`cmd:sh 'my bot.sh'` forfeited game 1, because it stopped"), "{text}");
    assert!(text.contains("a player forfeited 1 20.0%"), "{text}");
}

#[test]
fn among_three_sides_nobody_wins_a_forfeit_and_a_solitaire_is_lost() {
    let report =
        |game: &str| with_bot("exit 1", &format!("simulate {game} --player BOT --games 2 --json"), "").0.json();
    assert_eq!([&report("raja-pasu-mandiri")["no_result"], &report("tchuka-ruma")["losses"]], [2, 2]);
}

#[test]
fn a_person_can_play_a_program_and_take_a_move_back() {
    let (output, requests) = with_bot(FIRST, "play oware --opponent BOT", "A3\nundo\nA4\nquit\n");
    assert_eq!(output.stdout.matches("North plays B6.").count(), 2, "{output:?}");
    assert_eq!(requests.iter().map(|it| it["since"].clone()).collect::<Vec<_>>(), [json!(["A3"]), json!(["A4"])]);
    let (output, _) = with_bot("exit 1", "play oware --opponent BOT", "A3\n");
    assert!(output.status == 0 && output.stdout.contains("North forfeits the game, because it stopped"), "{output:?}");
}

#[test]
fn a_program_can_be_the_good_player_of_a_balance() {
    let command = "balance kalah:holes=3,seeds=2 --player BOT --effort 0.001 --json";
    let (output, requests) = with_bot(FIRST, command, "");
    assert_eq!(
        [&output.json()["good_player"], &output.json()["forfeits"]],
        [&json!("cmd:sh 'my bot.sh'"), &Value::Null]
    );
    assert!(!requests.is_empty());
    let text = with_bot("exit 1", command.trim_end_matches(" --json"), "").0.stdout;
    assert!(text.contains("forfeited") && !text.contains("Is it fair"), "{text}");
}

#[test]
fn a_call_that_cannot_work_is_refused_before_any_game() {
    for (words, message) in [
        (&["oware", "--player", "cmd:./no-such-program"][..], "`./no-such-program` could not be started"),
        (&["oware", "--player", "cmd:"], "name the program to run"),
        (&["oware", "--player", "cmd:sh 'x"], "is not closed"),
        (&["oware", "--player", "cmd:true", "--shard", "1/2"], "cannot be sharded"),
        (&["oware", "--round-robin"], "from 2 to 32 players, not 1"),
        (&["tchuka-ruma", "--round-robin"], "needs a game for two"),
        (&["oware", "kalah", "--round-robin"], "takes one game"),
    ] {
        let output = sower(&[&["simulate"], words].concat());
        assert!(output.status == 2 && output.stderr.contains(message), "{output:?}");
    }
}

#[test]
fn a_request_to_the_engine_cannot_start_a_program() {
    let folder = folder(&[]);
    let requests = "{\"cmd\":\"load\",\"game\":\"oware\"}\n{\"cmd\":\"go\",\"player\":\"cmd:touch started\"}\n";
    assert!(sower_in(folder.path(), &["engine"], requests).stdout.contains("another program cannot be seated here"));
    assert!(!folder.path().join("started").exists());
}

#[test]
fn a_round_robin_is_made_of_the_matches_that_each_pair_plays_alone() {
    let run = |players: &str| with_bot("", &format!("simulate kalah --games 40 --json {players}"), "").0.json();
    let report = run("--player random --player greedy --player alphabeta:depth=4");
    assert_eq!(report["matches"][2], run("--player greedy --player alphabeta:depth=4 --rotate"));
    let ratings = report["ratings"].as_array().unwrap();
    assert_eq!(ratings.iter().map(|it| &it["player"]).collect::<Vec<_>>(), ["alphabeta:depth=4", "greedy", "random"]);
    let sum = |field: &str| ratings.iter().map(|it| it.pointer(field).unwrap().as_f64().unwrap()).sum::<f64>();
    assert_eq!([sum("/points"), sum("/games"), sum("/rating/estimate").round()], [120.0, 240.0, 0.0]);
}

/// Equal players are truly rated 0, so about 95 of 100 intervals should hold that.
#[test]
fn the_intervals_of_equal_players_hold_nought() {
    let holds = |seed: u32| {
        let mut options = sower::studies::SimulateOptions::default();
        (options.games, options.seed, options.players) = (60, seed.into(), vec!["random".parse().unwrap(); 3]);
        let start = sower::Game::new(&sower::Ruleset::load("kalah").unwrap()).unwrap();
        let report = sower::studies::round_robin(&start, &options, &Default::default()).unwrap();
        report.ratings.iter().filter(|it| (it.rating.low..=it.rating.high).contains(&0.0)).count()
    };
    let held: usize = (0..100).map(holds).sum();
    assert!((273..300).contains(&held), "{held} of 300");
}
