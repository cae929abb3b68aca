//! Simulations as tables for the terminal, and their games as rows for a spreadsheet.

use super::aligned;
use crate::Player;
use crate::engine::{Seat, Verdict};
use crate::limits;
use crate::study::simulate::{EndedBy, Forfeits, Heading, Interval, SimulatedGame, SimulationReport};

const BAR_WIDTH: u128 = 40;

/// One simulation in full.
pub fn text(report: &SimulationReport) -> String {
    let start = format!("{}: {}, {}, seed {}", report.game, games(report), pairing(report), report.seed);
    if report.games == 0 {
        return start;
    }
    let mut sections = vec![start + &variety(report), results(report)];
    let estimate = |mean: Interval| match report.is_mostly_repeats {
        true => format!("{:.2}", mean.estimate),
        false => format!("{:.2} ± {:.2}", mean.estimate, mean.high - mean.estimate),
    };
    if report.rotate {
        let rows =
            (report.players.iter().zip(&report.player_wins)).map(|(player, &wins)| (format!("{player} wins"), wins));
        sections.push(shares("By player", rows, report));
    }
    sections.extend(
        undecided(report).into_iter().chain(forfeits(&report.forfeits)).map(|text| super::wrapped(&text, "  ")),
    );
    let mut facts = Vec::new();
    if let Some(length) = &report.length {
        let mean = length.mean.map_or(String::new(), |mean| format!("mean {}, ", estimate(mean)));
        let median = grouped(length.median as u64) + if length.median.fract() == 0.0 { "" } else { ".5" };
        let (shortest, longest) = (grouped(length.shortest), grouped(length.longest));
        facts.push(format!("Length     {mean}median {median}, from {shortest} to {longest} moves"));
        if report.unfinished > 0 {
            let (finished, cut) = (
                report.endings.iter().map(|ending| ending.games).sum(),
                report.unfinished as f64 / report.games as f64,
            );
            facts.push(format!(
                "           in the {} that finished; the other {} went on for longer",
                many(finished, "game"),
                percent(cut)
            ));
        }
    }
    facts.push(format!(
        "Branching  mean {:.2}, at most {} moves",
        report.branching.mean,
        grouped(report.branching.most)
    ));
    let scores = report.scores.iter().enumerate().filter_map(|(seat, &score)| Some((seat_name(seat), score?)));
    if scores.clone().any(|(_, score)| score.high != 0.0) {
        let scores: Vec<String> = scores.map(|(seat, score)| format!("{seat} {}", estimate(score))).collect();
        facts.push(format!("Score      {}", scores.join(", ")));
    }
    facts.push(format!("In all     {}, {}", many(report.moves, "move"), many(report.laps, "lap")));
    sections.push(facts.join("\n"));
    if let Some(length) = &report.length {
        let tallest = length.histogram.iter().map(|bar| bar.games).max().unwrap_or(0).max(1);
        let rows = length.histogram.iter().map(|bar| {
            let moves = if bar.from == bar.to { bar.to.to_string() } else { format!("{}-{}", bar.from, bar.to) };
            let blocks = (u128::from(bar.games) * BAR_WIDTH).div_ceil(tallest.into());
            vec![moves, grouped(bar.games), "█".repeat(blocks as usize)]
        });
        sections.push(table(&["Moves", "games", ""], ">><", rows));
        let rows = report.endings.iter().map(|ending| {
            let share = percent(ending.games as f64 / report.games as f64);
            vec![ending.reason.clone(), grouped(ending.games), share, ending.at.clone()]
        });
        let forfeited = report.forfeits.iter().map(|forfeits| forfeits.games).sum::<u64>();
        let share = percent(forfeited as f64 / report.games as f64);
        let last = (forfeited > 0).then(|| vec!["a player forfeited".into(), grouped(forfeited), share, String::new()]);
        sections.push(table(&["Ended because", "games", "share", ""], "<>><", rows.chain(last)));
    }
    for refuses in [false, true] {
        let mut rules = report.rules.iter().filter(|rule| rule.refuses == refuses).peekable();
        let Some(games) = rules.peek().map(|rule| rule.games) else { continue };
        let sample = if games < report.games { format!("in the first {}", many(games, "game")) } else { String::new() };
        let rows = rules
            .map(|rule| vec![rule.rule.clone(), grouped(rule.times), format!("{:.3}", rule.per_game), rule.at.clone()]);
        let heads = if refuses { ["Condition", "refused", "a game", &sample] } else { ["Rule", "fired", "a game", ""] };
        sections.push(table(&heads, "<>><", rows));
    }
    sections.join("\n\n")
}

/// Several simulations with the same settings, a row each.
pub fn comparison(reports: &[SimulationReport]) -> String {
    let Some(widest) = reports.iter().max_by_key(|report| report.wins.len()) else { return String::new() };
    let rate = |report: &SimulationReport, rate: Option<&Interval>| match rate {
        Some(rate) if report.is_mostly_repeats => format!("{} (repeats)", percent(rate.estimate)),
        Some(rate) => format!("{} ({:.1}-{:.1})", percent(rate.estimate), 100.0 * rate.low, 100.0 * rate.high),
        None => String::new(),
    };
    let (mut heads, mut rows) = (Vec::new(), vec![Vec::new(); reports.len()]);
    let mut column = |head: &str, cell: &dyn Fn(&SimulationReport) -> String| {
        for (row, report) in rows.iter_mut().zip(reports) {
            // Where no game was played there is only the name and the count.
            row.push(if report.games == 0 && heads.len() > 1 { String::new() } else { cell(report) });
        }
        heads.push(head.to_owned());
    };
    column("Game", &|report| report.game.clone());
    let interrupted = reports.iter().any(|report| report.interrupted);
    if interrupted {
        column("games", &|report| grouped(report.games));
    }
    if reports.iter().any(|report| report.independent < report.games) {
        column("different", &|report| report.distinct.map_or(String::new(), grouped));
    }
    if reports.iter().any(|report| report.random_opening > 0) {
        column("random opening", &|report| report.random_opening.to_string());
    }
    for seat in 0..widest.wins.len() {
        column(&format!("{} wins", seat_name(seat)), &|report| rate(report, report.win_rates.get(seat)));
    }
    for (at, player) in widest.players.iter().enumerate().filter(|_| widest.rotate) {
        column(&format!("{player} wins"), &|report| rate(report, report.player_win_rates.get(at)));
    }
    for (at, (label, _)) in others(widest).into_iter().enumerate() {
        if at == 0 || reports.iter().any(|report| others(report)[at].1 > 0) {
            column(label, &|report| percent(others(report)[at].1 as f64 / report.games.max(1) as f64));
        }
    }
    let some_go_on = reports.iter().any(|report| report.unfinished > 0);
    column(if some_go_on { "length if finished" } else { "length" }, &|report| {
        let length = report.length.as_ref().map(|length| length.mean.map_or(length.median, |mean| mean.estimate));
        length.map_or(String::new(), |length| format!("{length:.1}"))
    });
    column("branching", &|report| format!("{:.2}", report.branching.mean));
    rows.insert(0, heads);
    let (each, seed) = (many(widest.requested, "game"), widest.seed);
    let each = if interrupted { format!("Up to {each} each (interrupted)") } else { format!("{each} each") };
    let head = format!("{each}, {}, seed {seed}, with 95% intervals", pairing(widest));
    let forfeits = reports.iter().flat_map(|it| forfeits(&it.forfeits).map(|text| format!("In {}, {text}", it.game)));
    let undecided = reports.iter().filter_map(|it| Some(format!("In {}, {}", it.game, undecided(it)?)));
    let sections = [head, aligned(&rows, "<").join("\n")]
        .into_iter()
        .chain(undecided.chain(forfeits).map(|it| super::wrapped(&it, "  ")));
    sections.collect::<Vec<_>>().join("\n\n")
}

/// What to do about games that were given up, if a higher limit could help.
fn undecided(report: &SimulationReport) -> Option<String> {
    (report.undecided > 0 && report.max_laps < limits::LAPS.into()).then(|| {
        let (games, laps) = (many(report.undecided, "game"), many(report.max_laps, "lap"));
        format!("{games} had no result only because a move, or a look ahead at one, took over {laps}. Raise --max-laps to follow such moves.")
    })
}

/// A paragraph for each player and cause.
pub fn forfeits(all: &[Forfeits]) -> impl Iterator<Item = String> {
    all.iter().map(|Forfeits { player, games, reason, number, position, .. }| {
        let which = match games {
            1 => format!("game {number}, because"),
            _ => format!("{}. In the first, game {number},", many(*games, "game")),
        };
        format!("`{player}` forfeited {which} {reason}. The position was `{position}`.")
    })
}

/// The names of the fields of [`row`], with columns for this many seats.
pub fn header(seats: usize) -> Vec<String> {
    let fixed = ["game", "number", "result", "winner", "moves", "laps", "ending"].map(String::from);
    let by_seat = |field: &'static str| (0..seats).map(move |seat| format!("{field}_{seat}"));
    fixed.into_iter().chain(by_seat("score")).chain(by_seat("player")).collect()
}

/// One game as fields. `players` are as they sat in it.
pub fn row(
    heading: &Heading,
    game: &SimulatedGame,
    players: impl Iterator<Item = String>,
    seats: usize,
) -> Vec<String> {
    let (result, winner) = match game.ending.as_ref().map(|ending| ending.0) {
        Some(Verdict::Win(seat)) => ("win", seat.0.to_string()),
        Some(Verdict::Draw) => ("draw", String::new()),
        Some(Verdict::Loss) => ("loss", String::new()),
        Some(Verdict::NoResult) => ("no-result", String::new()),
        Some(Verdict::Undecided) => ("undecided", String::new()),
        None => ("unfinished", String::new()),
    };
    let ending = match &game.ending {
        Some((_, EndedBy::Rule(origin))) => inert(&heading.rules[origin.index()].name),
        Some((_, EndedBy::Forfeit(how))) => {
            inert(&format!("forfeit by {}: {}", Player::at(how.seat), how.forfeit.reason))
        }
        None => String::new(),
    };
    let (number, moves, laps) = ((game.index + 1).to_string(), game.moves.to_string(), game.laps.to_string());
    let blanks = || std::iter::repeat(String::new());
    let scores = game.scores.iter().map(i32::to_string).chain(blanks()).take(seats);
    let fixed = [inert(&heading.game), number, result.into(), winner, moves, laps, ending];
    fixed.into_iter().chain(scores).chain(players.chain(blanks()).take(seats)).collect()
}

/// Escapes a user's text so that a spreadsheet does not run it as a formula.
pub fn inert(text: &str) -> String {
    let text = crate::text::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

fn results(report: &SimulationReport) -> String {
    let wins = report.wins.iter().enumerate().map(|(seat, &wins)| (format!("{} wins", seat_name(seat)), wins));
    let usual = if report.wins.len() == 1 { "losses" } else { "draws" };
    let others = others(report).into_iter().filter(|&(label, count)| count > 0 || label == usual);
    let others = others.map(|(label, count)| match label {
        "unfinished" => (format!("unfinished after {}", many(report.max_moves, "move")), count),
        "no result" if report.undecided > 0 => (
            format!("no result ({} undecided within {})", grouped(report.undecided), many(report.max_laps, "lap")),
            count,
        ),
        _ => (label.to_owned(), count),
    });
    shares("Result", wins.chain(others), report)
}

/// The games that nobody won.
fn others(report: &SimulationReport) -> [(&'static str, u64); 4] {
    [
        ("draws", report.draws),
        ("losses", report.losses),
        ("no result", report.no_result),
        ("unfinished", report.unfinished),
    ]
}

/// A table of counts of games, with intervals unless they would be over repeats.
fn shares(head: &str, counts: impl Iterator<Item = (String, u64)>, report: &SimulationReport) -> String {
    let columns = if report.is_mostly_repeats { 3 } else { 4 };
    let row = |(label, count)| {
        let share = Interval::share(count, report.games, report.independent);
        [label, grouped(count), percent(share.estimate), range(share)][..columns].to_vec()
    };
    table(&[head, "games", "share", "95% interval"][..columns], "<>>>", counts.map(row))
}

/// `47.0 to 48.4%`.
pub fn range(share: Interval) -> String {
    format!("{:.1} to {}", 100.0 * share.low, percent(share.high))
}

/// Lines on how the games were varied and how many differ, where that is news.
fn variety(report: &SimulationReport) -> String {
    let mut sentences = Vec::new();
    if report.random_opening > 0 {
        sentences.push(format!("Each game began with {}.", many(report.random_opening, "random move")));
    }
    let about = if report.distinct_is_estimate { "about " } else { "" };
    match report.distinct.map(|distinct| (distinct, many(distinct, "different game"))) {
        Some((_, games)) if report.is_mostly_repeats => sentences.push(format!(
            "The players repeated {about}{games}, so no interval is given. To vary them, begin with more random moves, as in `--random-opening {}`.", report.random_opening + 6
        )),
        None if report.is_mostly_repeats => {
            sentences.push("These shards do not say how many of their games differ, so no interval is given.".into());
        }
        Some((_, games)) if report.independent < report.games => {
            sentences.push(format!("The intervals rest on {about}{games}."));
        }
        // Within the error of the estimate, there may be no repeats at all.
        Some((distinct, games)) if distinct < report.games - report.games / 50 => {
            sentences.push(format!("They include {about}{games}."));
        }
        _ => {}
    }
    if sentences.is_empty() { String::new() } else { format!("\n{}", super::wrapped(&sentences.join(" "), "")) }
}

fn games(report: &SimulationReport) -> String {
    let asked = many(report.requested, "game");
    if report.interrupted { format!("{} of {asked} (interrupted)", grouped(report.games)) } else { asked }
}

fn pairing(report: &SimulationReport) -> String {
    let seats = if report.rotate { ", changing seats" } else { "" };
    match &report.players[..] {
        [first, rest @ ..] if rest.iter().all(|player| player == first) => format!("{first} play"),
        players => format!("{}{seats}", players.join(" against ")),
    }
}

fn seat_name(seat: usize) -> Player {
    Player::at(Seat(seat as u8))
}

/// A share as a percentage. Only an exact 0 or 100 is shown as such.
pub fn percent(share: f64) -> String {
    match format!("{:.1}%", 100.0 * share) {
        text if text == "0.0%" && share > 0.0 => "<0.1%".into(),
        text if text == "100.0%" && share < 1.0 => ">99.9%".into(),
        text => text,
    }
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub fn many(number: u64, noun: &str) -> String {
    crate::text::counted(grouped(number), noun)
}

/// The rows under their heads. `alignment` is as for [`aligned`].
pub(super) fn table(heads: &[&str], alignment: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let heads = heads.iter().map(|&head| head.to_owned()).collect();
    aligned(&[heads].into_iter().chain(rows).collect::<Vec<_>>(), alignment).join("\n")
}

#[cfg(feature = "self-test")]
pub mod tests {
    use crate::study::Progress;
    use crate::study::simulate::{Settings, run};
    use crate::{Game, Ruleset};

    pub fn an_interrupted_study_says_so_and_gives_no_share_of_no_games() {
        let (settings, progress) = (Settings { games: 5, ..Settings::default() }, Progress::default());
        let play = |name| run(&Game::new(&Ruleset::load(name).unwrap()).unwrap(), &settings, &progress);
        let whole = play("kalah");
        progress.cancel();
        let unplayed = play("oware");
        assert_eq!(super::text(&unplayed), "oware: 0 of 5 games (interrupted), random play, seed 0");
        let table = super::comparison(&[whole, unplayed]);
        assert!(table.starts_with("Up to 5 games each (interrupted), "), "{table}");
        assert_eq!(table.lines().last().unwrap().split_whitespace().collect::<Vec<_>>(), ["oware", "0"]);
    }
}
