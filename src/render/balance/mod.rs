//! A study of balance as a report: the answers in brief, then the figures behind each.

mod answers;

use super::document::{Block, Document};
use super::plot;
use super::simulation::{forfeits, grouped, many, percent, range};
use crate::Player;
use crate::engine::Seat;
use crate::study::balance::{Balance, Contest, Effect, Rule, Score, Trial};
use crate::study::simulate::Interval;

pub fn report(title: &str, balance: &Balance) -> Document {
    let mut document = Document { title: format!("The balance of {title}"), blocks: Vec::new() };
    if balance.interrupted {
        document.blocks.push(Block::Paragraph("The study was stopped, so parts of it have few games or none.".into()));
    }
    document.blocks.extend(forfeits(&balance.forfeits).map(Block::Paragraph));
    let forfeited: u64 = balance.forfeits.iter().map(|forfeits| forfeits.games).sum();
    document.blocks.push(match 20 * forfeited > balance.seats.good.first.games {
        true => Block::Paragraph(
            "With so many forfeits, the figures below say little about the game. Mend the player first.".into(),
        ),
        false => Block::List(answers::in_brief(balance)),
    });
    document.section("Seats and length", seats(balance));
    document.section("Skill", skill(balance));
    document.section("First moves", openings(balance));
    document.section("Rules", rules(balance));
    document.blocks.push(Block::Aside(format!(
        "{}, seed {}. The figures describe these computer players, with 95% intervals. A win is one point, and a \
         game that nobody wins is shared. `nodes=N` looks at N moves for each of its own.",
        balance.game, balance.seed
    )));
    document
}

fn table(heads: &[&str], rows: Vec<Vec<String>>) -> Block {
    Block::Table { heads: heads.iter().map(|&head| head.to_owned()).collect(), rows }
}

/// `61.0% (57.9 to 64.0%)`.
fn points(score: &Score) -> String {
    match score.is_mostly_repeats {
        true => format!("{} (repeats)", percent(score.share.estimate)),
        false => format!("{} ({})", percent(score.share.estimate), range(score.share)),
    }
}

fn games(score: &Score) -> String {
    let games = grouped(score.games);
    if score.distinct < score.games { format!("{games} ({} differ)", grouped(score.distinct)) } else { games }
}

/// A share to plot. Over repeats it has no interval.
fn plotted(score: &Score) -> Vec<Interval> {
    let Interval { estimate, .. } = score.share;
    vec![if score.is_mostly_repeats { Interval { estimate, low: estimate, high: estimate } } else { score.share }]
}

fn even(balance: &Balance) -> Option<f64> {
    balance.skill.habits.first().map(|contest| contest.even).filter(|_| balance.seats.random.wins.len() > 1)
}

fn seats(balance: &Balance) -> Vec<Block> {
    let trials = [("at random", &balance.seats.random), ("between good players", &balance.seats.good)];
    let trials: Vec<_> = trials.into_iter().filter(|trial| trial.1.first.games > 0).collect();
    let row = |label: &str, cell: &dyn Fn(&Trial) -> String| -> Vec<String> {
        [label.to_owned()].into_iter().chain(trials.iter().map(|trial| cell(trial.1))).collect()
    };
    let share = |count: u64, trial: &Trial| percent(count as f64 / trial.first.games as f64);
    let seats = balance.seats.random.wins.len();
    let mut rows = vec![row("Games", &|trial| games(&trial.first))];
    rows.push(row(&format!("{}'s points", balance.first), &|trial| points(&trial.first)));
    for seat in (0..seats).filter(|_| seats > 1) {
        rows.push(row(&format!("{} wins", Player::at(Seat(seat as u8))), &|trial| share(trial.wins[seat], trial)));
    }
    rows.push(row("Nobody wins", &|trial| share(trial.unwon(), trial)));
    if trials.iter().any(|trial| trial.1.undecided > 0) {
        rows.push(row("… as a move was too long to follow", &|trial| share(trial.undecided, trial)));
    }
    rows.push(row(&format!("Unfinished after {}", many(balance.max_moves, "move")), &|it| share(it.unfinished, it)));
    rows.push(row("Moves in a finished game", &|trial| match &trial.length {
        Some(length) => format!("{} ({} to {})", length.median, grouped(length.shortest), grouped(length.longest)),
        None => "none finished".into(),
    }));
    let heads: Vec<&str> = [""].into_iter().chain(trials.iter().map(|trial| trial.0)).collect();
    let mut blocks = vec![table(&heads, rows)];
    blocks.push(Block::Aside(format!(
        "The good player is `{}`. A player whose choices vary makes the first {}. Lengths are the median and the range.{}",
        balance.good_player,
        many(balance.varied_moves, "move"),
        if balance.seats.perfect.is_none() && seats <= 2 { " It was not solved with this effort; `sower solve --winner` tries harder." } else { "" },
    )));
    let rows: Vec<_> = trials.iter().map(|(name, trial)| ((*name).to_owned(), plotted(&trial.first))).collect();
    blocks.extend(
        plot::shares(&format!("{}'s share of the points.", balance.first), &rows, even(balance)).map(Block::Html),
    );
    for (name, length) in trials.iter().filter_map(|(name, trial)| Some((name, trial.length.as_ref()?))) {
        let bars: Vec<(u64, u64)> = length.histogram.iter().map(|bar| (bar.from, bar.games)).collect();
        let caption =
            format!("Finished games {name}, by their number of moves. The last bar takes in all longer ones.");
        blocks.extend(plot::histogram(&caption, &bars).filter(|_| bars.len() > 1).map(Block::Html));
    }
    blocks
}

fn skill(balance: &Balance) -> Vec<Block> {
    let contests = balance.skill.ladder.iter().chain(&balance.skill.habits);
    let contests: Vec<&Contest> = contests.filter(|contest| contest.score.games > 0).collect();
    if contests.is_empty() {
        return Vec::new();
    }
    let is_solitaire = even(balance).is_none();
    let row = |it: &&Contest| {
        let against = if is_solitaire {
            format!("`{}` won {}", it.against, percent(it.even))
        } else {
            format!("`{}`", it.against)
        };
        vec![format!("`{}`", it.player), against, games(&it.score), points(&it.score)]
    };
    let mut blocks = vec![table(&["Player", "Against", "Games", "Points"], contests.iter().map(row).collect())];
    if !is_solitaire {
        let varied = many(balance.varied_moves, "random move");
        blocks.push(Block::Aside(format!(
            "The players change seats after each game, and each game begins with {varied}."
        )));
    }
    let rows: Vec<_> =
        contests.iter().map(|it| (format!("{} against {}", it.player, it.against), plotted(&it.score))).collect();
    blocks.extend(plot::shares("The first-named player's share of the points.", &rows, even(balance)).map(Block::Html));
    blocks
}

fn openings(balance: &Balance) -> Vec<Block> {
    let moves: Vec<_> = balance.openings.moves.iter().filter(|opening| opening.score.games > 0).collect();
    if moves.is_empty() {
        return Vec::new();
    }
    let columns = if moves.iter().any(|opening| opening.perfect.is_some()) { 4 } else { 3 };
    let rows = moves.iter().map(|opening| {
        let perfect =
            opening.perfect.as_ref().map_or("not known".into(), |it| answers::result(it, even(balance).is_none()));
        [opening.name.clone(), games(&opening.score), points(&opening.score), perfect][..columns].to_vec()
    });
    let own = format!("{}'s points", balance.first);
    let mut blocks = vec![table(&["Move", "Games", &own, "With perfect play"][..columns], rows.collect())];
    blocks.push(Block::Aside(format!("`{}` plays on from each.", balance.openings.player)));
    let rows: Vec<_> = moves.iter().map(|opening| (opening.name.clone(), plotted(&opening.score))).collect();
    blocks.extend(plot::shares(&format!("{own} after each first move."), &rows, even(balance)).map(Block::Html));
    blocks
}

fn rules(balance: &Balance) -> Vec<Block> {
    if balance.rules.is_empty() {
        return Vec::new();
    }
    let row = |rule: &Rule| {
        let times = |times: f64| {
            format!(
                "{times:.*}",
                if times >= 10.0 || times == 0.0 {
                    0
                } else if times >= 0.1 {
                    1
                } else {
                    3
                }
            )
        };
        let acts = rule.per_game.map_or(String::new(), |counts| [counts.random, counts.good].map(times).join(" / "));
        vec![format!("`{}`", rule.rule), rule.at.clone(), acts, without(rule)]
    };
    let mut blocks = vec![table(&["Rule", "At", "Acts", "Without it"], balance.rules.iter().map(row).collect())];
    blocks.push(Block::Aside(
        "Acts: the times in a game that it acts or refuses a move, at random / between good players. Without it: the \
         same random games with the line taken out, and any convention in its place. A change in South's wins, in the \
         length or in unfinished games is given only where it is beyond chance."
            .into(),
    ));
    let measured = balance.rules.iter().filter_map(|rule| Some((rule.rule.clone(), rule.without.as_ref()?)));
    let rows: Vec<_> = measured.map(|(rule, impact)| (rule, vec![impact.touched, impact.result_differs])).collect();
    let caption = "The share of random games that change without each rule (open), and whose result changes (filled).";
    blocks.extend(plot::shares(caption, &rows, None).map(Block::Html));
    blocks
}

fn without(rule: &Rule) -> String {
    match (rule.effect, &rule.without) {
        (Effect::Convention, _) => "the convention says the same".into(),
        (Effect::None, _) => "proved the same".into(),
        (Effect::Idle, _) => "no change found".into(),
        (Effect::Needed, _) => "no game".into(),
        (Effect::Unsure, _) if rule.moves.is_none() => "too few games to tell".into(),
        (Effect::Untried, _) => "not tried".into(),
        (_, Some(impact)) if impact.touched.estimate > 0.0 => {
            let (touched, results) = (percent(impact.touched.estimate), percent(impact.result_differs.estimate));
            let mut parts = vec![format!("{touched} of games and {results} of results change")];
            let changes = [
                ("South's wins", impact.south_wins, 100.0, "%"),
                ("moves", impact.length, 1.0, ""),
                ("unfinished", impact.unfinished, 100.0, "%"),
            ];
            for (what, change, scale, unit) in changes {
                let is_sure = (change.low > 0.0 || change.high < 0.0) && (change.estimate * scale).abs() >= 0.5;
                parts.extend(is_sure.then(|| format!("{what} {:+.0}{unit}", change.estimate * scale)));
            }
            parts.join("; ")
        }
        (_, impact) => {
            let sampled =
                impact.as_ref().map_or(String::new(), |it| format!("none of {} changed, but ", many(it.games, "game")));
            format!("{sampled}a play of {} does", many(rule.moves.as_ref().map_or(0, Vec::len) as u64, "move"))
        }
    }
}
