//! A round robin as tables for the terminal.

use super::simulation::{forfeits, grouped, many, percent, range, table};
use super::wrapped;
use crate::study::simulate::Interval;
use crate::study::simulate::round_robin::RoundRobin;

pub fn text(report: &RoundRobin) -> String {
    let games = many(report.requested, "game");
    let games = if report.interrupted { format!("up to {games} (interrupted)") } else { games };
    let mut head = format!("{}: {games} for each pair of players, changing seats, seed {}", report.game, report.seed);
    if report.ratings.is_empty() {
        return head;
    } else if report.random_opening > 0 {
        head += &format!("\nEach game began with {}.", many(report.random_opening, "random move"));
    }
    let ratings = report.ratings.iter().map(|it| {
        let [rating, low, high] = [it.rating.estimate, it.rating.low, it.rating.high].map(|elo| elo.round() as i64);
        let points = percent(it.points / it.games as f64);
        vec![it.player.clone(), format!("{rating:+}"), format!("{low:+} to {high:+}"), grouped(it.games), points]
    });
    let played = || report.matches.iter().filter(|it| it.games > 0);
    let matches = played().map(|it| {
        let (won, lost) = (it.player_wins[0], it.player_wins[1]);
        let share = Interval::share(it.games + won - lost, 2 * it.games, it.independent);
        let interval = if it.is_mostly_repeats { format!("{} differ", grouped(it.independent)) } else { range(share) };
        let counts = [won, lost, it.games - won - lost].map(grouped);
        it.players.iter().cloned().chain(counts).chain([percent(share.estimate), interval]).collect()
    });
    let mut sections = vec![
        head,
        table(&["Player", "rating", "95% interval", "games", "points"], "<", ratings),
        table(&["Player", "against", "won", "lost", "neither", "points", "95% interval"], "<<", matches),
    ];
    let forfeited = played().flat_map(|it| {
        let rivals = it.forfeits.iter().map(|forfeits| &it.players[1 - forfeits.entry]);
        rivals.zip(forfeits(&it.forfeits)).map(|(rival, text)| format!("Against `{rival}`, {text}"))
    });
    let repeats = "Most games of some pairs were repeats, which widens the intervals. To vary the games, raise `--random-opening`.";
    let key = "Ratings are Elo points from the mean of these players. A game that nobody wins is half a point.";
    let notes = forfeited.chain(played().any(|it| it.is_mostly_repeats).then(|| repeats.into())).chain([key.into()]);
    sections.extend(notes.map(|note: String| wrapped(&note, "  ")));
    sections.join("\n\n")
}
