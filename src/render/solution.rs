//! What the solver found, in words.

use super::simulation::grouped;
use crate::OutcomeKind;
use crate::players::solve::{Obstacle, Proved, Solution};
use crate::text::counted;

const MOVES_A_LINE: usize = 16;

pub fn text(solution: &Solution) -> String {
    let mut lines = vec![verdict(solution)];
    lines.extend(solution.proved.as_ref().and_then(proved));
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
    lines.push(format!("Examined {}.", counted(grouped(solution.positions), "position")));
    lines.join("\n")
}

fn verdict(solution: &Solution) -> String {
    if !solution.exact {
        let cause = match solution.obstacle {
            Some(Obstacle::Time) => "the time ran out; allow more with --time",
            Some(Obstacle::Interrupted) => "the search was interrupted",
            Some(Obstacle::Chance) => "a move is drawn by lot, so best play has no one result",
            Some(Obstacle::Undecided) => "a move neither ended nor repeated within the work limit",
            Some(Obstacle::Score) => "the scores are too large for the solver",
            Some(Obstacle::Memory) | None => {
                "play can go round in circles or last very long, and its positions do not fit in --memory"
            }
        };
        return format!("Not exact: {cause}.");
    }
    match (solution.winner, solution.margin) {
        (Some(_), None) => "Exact: the game can be won.".into(),
        (None, None) => "Exact: the game cannot be won.".into(),
        (Some(winner), Some(0)) => format!("Exact: {winner} wins with best play."),
        (Some(winner), Some(margin)) => format!("Exact: {winner} wins with best play; South's margin is {margin:+}."),
        (None, Some(_)) => "Exact: a draw with best play. Neither side can force a win.".into(),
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
