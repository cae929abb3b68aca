//! What the solver found, in words.

use super::simulation::grouped;
use crate::players::solve::{self, Aim, MoveValue, Obstacle, Proved, Solution};
use crate::text::counted;
use crate::{Game, OutcomeKind};

const MOVES_A_LINE: usize = 16;

pub fn text(game: &Game, aim: Aim, solution: &Solution, moves: Option<&[MoveValue]>) -> String {
    let is_solitaire = game.ruleset.players() == 1;
    let mut lines = vec![verdict(solution, is_solitaire)];
    lines.extend(
        solution.undecided.iter().map(|it| format!("That move is {}, in the position \"{}\".", it.name, it.position)),
    );
    lines.extend(solution.proved.as_ref().and_then(proved));
    let is_whole = aim == Aim::Margin || is_solitaire;
    if !solution.turn.is_empty() && !is_solitaire && (is_whole || solution.winner.is_none_or(|it| it == game.player()))
    {
        let which = if is_whole {
            "A best"
        } else if solution.winner.is_some() {
            "A winning"
        } else {
            "A drawing"
        };
        lines.push(super::wrapped(&format!("{which} turn for {}: {}", game.player(), solution.turn.join(" ")), "  "));
    }
    if is_whole {
        if !solution.line.is_empty() {
            lines.push(format!("A best line, of {}:", counted(solution.line.len(), "move")));
            lines.extend(solution.line.chunks(MOVES_A_LINE).map(|moves| format!("  {}", moves.join(" "))));
        }
        if let Some(ending) = &solution.result {
            lines.push(ending.to_string());
        } else if solution.endless {
            lines.push("The last move comes back to an earlier position, so play goes on for ever.".into());
        } else if solution.exact && solution.kind != Some(OutcomeKind::Loss) {
            lines.push("The solver stopped before it had followed a best line to the end.".into());
        }
    }
    let moves = moves.unwrap_or_default();
    if !moves.is_empty() {
        let goes_on = moves.iter().any(|value| value.turn.len() > 1);
        let heads = ["Move", "With best play", if goes_on { "Then" } else { "" }].map(String::from).to_vec();
        let rows =
            moves.iter().map(|value| vec![value.name.clone(), worth(value, is_solitaire), value.turn[1..].join(" ")]);
        lines.push(format!("\n{}\n", super::aligned(&[vec![heads], rows.collect()].concat(), "<<<").join("\n")));
    }
    let positions = solution.positions + moves.iter().map(|value| value.positions).sum::<u64>();
    lines.push(format!("Examined {}.", counted(grouped(positions), "position")));
    lines.join("\n")
}

fn worth(value: &MoveValue, is_solitaire: bool) -> String {
    match (value.exact, value.winner) {
        (false, None) => "not known".into(),
        (false, Some(winner)) => format!("{winner} wins, by a margin that is not known"),
        (true, winner) => solve::verdict(winner, value.margin, is_solitaire),
    }
}

fn verdict(solution: &Solution, is_solitaire: bool) -> String {
    if !solution.exact {
        let cause = match solution.obstacle {
            Some(Obstacle::Time) => "the time ran out; allow more with --time, or ask less with --winner",
            Some(Obstacle::Interrupted) => "the search was interrupted",
            Some(Obstacle::Chance) => "a move is drawn by lot, so best play has no one result",
            Some(Obstacle::Undecided) => "a move neither ended nor repeated within the work limit",
            Some(Obstacle::Score) => "the scores are too large for the solver",
            Some(Obstacle::Memory) | None => {
                "play can go round in circles or last very long, and its positions do not fit in --memory; --winner may need less"
            }
        };
        return format!("Not exact: {cause}.");
    }
    match (solution.winner, solution.margin) {
        (Some(_), _) if is_solitaire => "Exact: the game can be won.".into(),
        (None, _) if is_solitaire => "Exact: the game cannot be won.".into(),
        (Some(winner), None | Some(0)) => format!("Exact: {winner} wins with best play."),
        (Some(winner), Some(margin)) => format!("Exact: {winner} wins with best play; South's margin is {margin:+}."),
        (None, _) => "Exact: a draw with best play. Neither side can force a win.".into(),
    }
}

fn proved(proved: &Proved) -> Option<String> {
    let margin = match (proved.at_least, proved.at_most) {
        (Some(least), Some(most)) => Some(format!("South's margin is from {least:+} to {most:+}")),
        (Some(least), None) => Some(format!("South's margin is at least {least:+}")),
        (None, Some(most)) => Some(format!("South's margin is at most {most:+}")),
        (None, None) => None,
    };
    let facts: Vec<String> =
        proved.winner.map(|winner| format!("{winner} can force a win")).into_iter().chain(margin).collect();
    (!facts.is_empty()).then(|| format!("Proved so far: {}.", facts.join(", and ")))
}
