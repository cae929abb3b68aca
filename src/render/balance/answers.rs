//! A designer's questions, each answered in a sentence or two.

use crate::players::solve::verdict;
use crate::render::simulation::{grouped, many, percent};
use crate::study::balance::{Balance, Effect, Perfect, Trial};
use crate::text::{counted, listed};

/// The most rules or moves that an answer names.
const NAMED: usize = 6;

pub fn in_brief(balance: &Balance) -> Vec<String> {
    let is_solitaire = balance.seats.random.wins.len() == 1;
    let answers = [
        (if is_solitaire { "Can it be won?" } else { "Is it fair?" }, fairness(balance, is_solitaire)),
        ("Does it end?", ending(balance)),
        ("Does skill pay?", skill(balance)),
        ("Is a habit enough?", habits(balance)),
        ("Which first move?", openings(balance)),
        ("Does each rule matter?", rules(balance)),
    ];
    answers.into_iter().filter_map(|(question, answer)| Some(format!("{question} {}", answer?))).collect()
}

pub fn result(perfect: &Perfect, is_solitaire: bool) -> String {
    verdict(perfect.winner, None, is_solitaire)
}

fn trials(balance: &Balance) -> impl Iterator<Item = (&'static str, &Trial)> {
    let trials = [("At random", &balance.seats.random), ("Between good players", &balance.seats.good)];
    trials.into_iter().filter(|trial| trial.1.first.games > 0)
}

fn joined(sentences: impl Iterator<Item = String>) -> Option<String> {
    Some(sentences.collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn fairness(balance: &Balance, is_solitaire: bool) -> Option<String> {
    let sentence = |(who, trial): (&str, &Trial)| {
        let won = |seat: usize| percent(trial.wins[seat] as f64 / trial.first.games as f64);
        match trial.favours {
            _ if is_solitaire => format!("`{}` wins {} of its games.", trial.player, won(0)),
            Some(player) => {
                let first = if player == balance.first { ", who moves first," } else { "" };
                let rival =
                    (0..trial.wins.len()).filter(|&seat| seat != player.index()).max_by_key(|&seat| trial.wins[seat]);
                let repeats = match trial.first.is_mostly_repeats {
                    true => format!(", though only {} of them differ", grouped(trial.first.distinct)),
                    false => String::new(),
                };
                format!(
                    "{who}, {player}{first} is favoured, and wins {} of games against {}{repeats}.",
                    won(player.index()),
                    won(rival.unwrap_or(0))
                )
            }
            None if trial.first.is_mostly_repeats || trial.first.share.high - trial.first.share.low > 0.25 => {
                format!("{who}, too few games differ to tell ({}).", grouped(trial.first.distinct))
            }
            None if 2 * trial.unwon() > trial.first.games => {
                format!("{who}, nobody wins {} of games.", percent(trial.unwon() as f64 / trial.first.games as f64))
            }
            None => format!("{who}, no seat is clearly favoured."),
        }
    };
    let perfect =
        balance.seats.perfect.as_ref().map(|perfect| format!("With perfect play, {}.", result(perfect, is_solitaire)));
    joined(trials(balance).map(sentence).chain(perfect))
}

fn ending(balance: &Balance) -> Option<String> {
    let sentence = |(who, trial): (&str, &Trial)| {
        let limit = many(balance.max_moves, "move");
        match (&trial.length, trial.unfinished) {
            (None, _) => format!("{who}, no game ended within {limit}."),
            (Some(length), 0) if trial.undecided > 0 => format!(
                "{who}, a game typically took {}, but in {} a move was too long to follow.",
                many(length.median as u64, "move"),
                percent(trial.undecided as f64 / trial.first.games as f64),
            ),
            (Some(length), 0) => {
                format!("{who}, each game ended, typically in {}.", many(length.median as u64, "move"))
            }
            (Some(length), unfinished) => format!(
                "{who}, {} of games were still going after {limit}; the rest typically took {:.0}.",
                percent(unfinished as f64 / trial.first.games as f64),
                length.median
            ),
        }
    };
    let is_cut_short = trials(balance).any(|(_, trial)| 2 * trial.unfinished > trial.first.games);
    let advice =
        "Unfinished games count as shared, which blunts the other answers; allow longer games (`--max-moves`).";
    joined(trials(balance).map(sentence).chain(is_cut_short.then(|| advice.into())))
}

fn skill(balance: &Balance) -> Option<String> {
    let (ladder, steps) = (&balance.skill.ladder, balance.skill.steps);
    ladder.iter().all(|contest| contest.score.games > 0).then(|| match steps {
        0 => "Not that these players show: none is clearly ahead of the one below it.".into(),
        _ if steps == ladder.len() => {
            format!("Yes. Each of {} is clearly ahead of the one below it.", counted(steps, "player"))
        }
        _ => {
            let level = ladder.iter().filter(|contest| !contest.is_ahead());
            let level = level.map(|it| format!("`{}` is not clearly ahead of `{}`", it.player, it.against));
            format!("At {steps} of {} steps. {}.", ladder.len(), listed(level, "and"))
        }
    })
}

fn habits(balance: &Balance) -> Option<String> {
    let habits = &balance.skill.habits;
    let best = habits.iter().max_by(|one, other| one.score.share.estimate.total_cmp(&other.score.share.estimate))?;
    let takes =
        format!("`{}` takes {} of the points against the good player", best.player, percent(best.score.share.estimate));
    let dominant = listed(balance.skill.dominant_habits.iter().map(|habit| format!("`{habit}`")), "or");
    habits.iter().all(|contest| contest.score.games > 0).then(|| match () {
        () if !dominant.is_empty() => format!("Yes. Always playing {dominant} does about as well as the good player."),
        () if best.holds_its_own() => format!("{takes}, but it does not clearly beat random play."),
        () if best.score.share.high >= best.even => format!("Too few games to tell: {takes}."),
        () => format!("None of {} that were tried. The best, {}.", habits.len(), takes.replacen("` ", "`, ", 1)),
    })
}

fn openings(balance: &Balance) -> Option<String> {
    let openings = &balance.openings;
    if let Some(why) = &openings.obstacle {
        return Some(format!("They were not compared, since {why}."));
    }
    let best = openings.moves.first().filter(|_| openings.moves.iter().all(|it| it.score.games > 0))?;
    let close = openings.moves[1..].iter().filter(|other| other.score.share.high >= best.score.share.low);
    let close: Vec<&str> = close.map(|other| other.name.as_str()).collect();
    Some(match &openings.dominant {
        Some(name) if *name == best.name && close.is_empty() => {
            format!("{name} dominates: it is clearly better than each other.")
        }
        Some(name) => format!("{name} dominates: it alone wins with perfect play."),
        None if best.score.is_mostly_repeats => "Too few games differ to tell.".into(),
        None if close.len() > NAMED => {
            format!("None dominates. {} did best, but not clearly better than {} others.", best.name, close.len())
        }
        None => format!("None dominates. {} did best, but not clearly better than {}.", best.name, listed(close, "or")),
    })
}

fn rules(balance: &Balance) -> Option<String> {
    let named = |effect| {
        let rules: Vec<String> =
            balance.rules.iter().filter(|it| it.effect == effect).map(|it| format!("`{}`", it.rule)).collect();
        (!rules.is_empty())
            .then(|| if rules.len() > NAMED { counted(rules.len(), "rule") } else { listed(rules, "or") })
    };
    let sentences = [
        named(Effect::None).map(|rules| format!("Play is proved the same without {rules}.")),
        named(Effect::Idle).map(|rules| format!("No play was found to change without {rules}.")),
        named(Effect::Rare).map(|rules| format!("Under 1% of random games change without {rules}.")),
        named(Effect::Unsure).map(|rules| format!("Too few games were played to tell for {rules}.")),
        named(Effect::Untried).map(|rules| format!("It was not tried without {rules}.")),
    ];
    let all_matter = || {
        (!balance.rules.is_empty())
            .then(|| "Yes. Each changes play, states a convention, or is needed by another.".to_owned())
    };
    joined(sentences.into_iter().flatten()).or_else(all_matter)
}
