//! Describes and draws the first difference between two games.

use crate::engine::{Place, Seat, Verdict};
use crate::notation::place_name;
use crate::study::diff::causes::{Cause, Part};
use crate::study::diff::report::DiffReport;
use crate::study::diff::view::{Status, Table, View};
use crate::study::diff::{Aspect, Finding};
use crate::text::{counted, listed, printable};
use crate::{Game, Player};

const WIDTH: usize = 80;
/// The most statements that are listed for each ruleset.
const STATEMENTS: usize = 40;

pub fn report(report: &DiffReport) -> String {
    let DiffReport { comparison, limits, sides, .. } = report;
    let both = format!("{} and {}", sides[0].game, sides[1].game);
    let tried = format!("Every play of up to {} is alike", counted(comparison.depth, "move"));
    let (after, how) = (when(&comparison.moves), aspects(&comparison.aspects));
    let mut parts = vec![match comparison.finding {
        Finding::SameRules => format!("{both} are proved the same: their statements come to the same rules."),
        Finding::SameStatements => format!("{both} are proved the same: the same statements are in force."),
        Finding::SamePlay => {
            format!(
                "{both} are proved the same: every move is alike in all {}.",
                counted(comparison.positions, "position")
            )
        }
        Finding::Shortest if comparison.moves.is_empty() => format!("{both} differ in {how} {after}."),
        Finding::Shortest => format!("{both} differ in {how} {after}\nThis is the shortest such play."),
        Finding::Sampled => {
            format!(
                "{both} differ in {how} {after}\nThis play was sampled and shortened, so there may be a shorter.\n{tried}."
            )
        }
        Finding::NoneFound if comparison.interrupted => {
            format!("No difference was found between {both} before the search was stopped.\n{tried}.")
        }
        Finding::NoneFound => format!(
            "No difference was found between {both}, which is not a proof.\n{tried} ({}).\n\
             Sampling tried {} in {} of up to {}, with seed {}.",
            counted(comparison.positions, "position"),
            counted(limits.moves, "move"),
            counted(comparison.games, "game"),
            counted(limits.max_moves, "move"),
            limits.seed
        ),
    }];
    if comparison.finding == Finding::NoneFound && comparison.given_up > 0 {
        let times = counted(comparison.given_up, "time");
        parts[0] += &format!(
            "\nThe search gave up {times} on a move that was too long to compare. Raise --moves to follow it further."
        );
    }
    parts.extend(before(report.before.as_ref(), &comparison.moves));
    for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
        if let (Some(after), Some(other)) = (&side.after, &other.after) {
            let board = draw(&after.view, &other.view);
            parts.push(format!("In {}:\n{}", side.game, indent(&(board + &causes(&after.causes)))));
        }
    }
    for side in sides.iter().filter(|side| !side.blocks.is_empty()) {
        let mut lines: Vec<_> =
            side.blocks.iter().take(STATEMENTS).map(|it| format!("{}: {}", it.at, it.text)).collect();
        let more = side.blocks.len() - lines.len();
        lines.extend((more > 0).then(|| format!("and {more} more, which `--json` lists")));
        parts.push(format!("Stated only in {}, or in another order:\n{}", side.game, indent(&lines.join("\n"))));
    }
    printable(&parts.join("\n\n"))
}

pub(super) fn when(moves: &[String]) -> String {
    match moves.len() {
        0 => "at the start".into(),
        length @ ..=6 => format!("after {}: {}", counted(length, "move"), moves.join(" ")),
        length => {
            let widest = moves.iter().map(String::len).max().unwrap_or(0);
            let lines: Vec<String> =
                moves.chunks((WIDTH / (widest + 1)).max(2) - 1).map(|line| line.join(" ")).collect();
            format!("after {length} moves:\n{}", indent(&lines.join("\n")))
        }
    }
}

pub(super) fn aspects(aspects: &[Aspect]) -> String {
    let word = |aspect: &Aspect| match aspect {
        Aspect::Board => "the board",
        Aspect::Seeds => "the seeds",
        Aspect::Marks => "the marks",
        Aspect::Owners => "who owns the holes",
        Aspect::Round => "the round",
        Aspect::Player => "who plays",
        Aspect::Moves => "the legal moves",
        Aspect::Result => "the result",
    };
    listed(aspects.iter().map(word), "and")
}

pub(super) fn before(game: Option<&Game>, moves: &[String]) -> Option<String> {
    let (game, last) = (game?, moves.last()?);
    let round = if game.round() > 1 { format!(", in round {}", game.round()) } else { String::new() };
    Some(format!("Move {}: {} plays {last} here{round}.\n{}", moves.len(), game.player(), indent(&game.to_string())))
}

pub(super) fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

pub(super) fn causes(causes: &[Cause]) -> String {
    let line = |Cause { at, text, part, .. }: &Cause| {
        let part = match part {
            Part::Acted => "acted",
            Part::Ended => "ended the game",
            Part::Refused => "refuses a move",
            Part::Idle => "no longer acts here",
            Part::Governs => "applies",
        };
        format!("\n{at}: `{text}` {part}")
    };
    causes.iter().map(line).collect()
}

/// Draws `view`, with brackets round each count that differs in `other`.
pub(super) fn draw(view: &View, other: &View) -> String {
    let mut lines = match &view.table {
        Some(table) => draw_table(table, other.table.as_ref().filter(|other| other.board == table.board)),
        None => vec!["The move never ends.".into()],
    };
    lines.push(match &view.status {
        Status::Playing { player, by_lot: false, moves } => format!("{} can play {moves}", Player::at(*player)),
        Status::Playing { player, moves, .. } => format!("{} draws lots among {moves}", Player::at(*player)),
        Status::Over { verdict, scores } => {
            let verdict = match verdict {
                Verdict::Win(seat) => format!("{} wins", Player::at(*seat)),
                Verdict::Draw => "A draw".into(),
                Verdict::Loss => "The game is lost".into(),
                Verdict::NoResult => "No result".into(),
                Verdict::Undecided => "The move neither ended nor repeated within the work limit".into(),
            };
            let scores: Vec<String> = scores.iter().map(i32::to_string).collect();
            if scores.is_empty() { verdict } else { format!("{verdict} ({})", scores.join("-")) }
        }
    });
    lines.join("\n")
}

fn draw_table(table: &Table, other: Option<&Table>) -> Vec<String> {
    let Table { board, seeds, hand, racing, special, marks, owners, round } = table;
    let cell = |place: Place| match seeds[place.index()] {
        count if other.is_some_and(|other| other.seeds[place.index()] != count) => format!("[{count}]"),
        count => format!("{count} "),
    };
    let all = seeds.iter().take(board.holes()).chain(other.iter().flat_map(|other| &other.seeds[..board.holes()]));
    let width = all.map(|count| count.to_string().len()).max().unwrap_or(1).max(board.columns.to_string().len()) + 2;
    let mut lines = super::board::grid(board, WIDTH - 6, width, " ", cell);
    let name = |place: Place| place.some().map_or("no hole".into(), |place| place_name(board, place));
    let player = |seat: Seat| Player::at(seat).to_string();
    let holders = |bits: i32| listed(board.all_seats().filter(|seat| bits & seat.bit() != 0).map(player), "and");
    let extra = board.all_holes().skip(board.rows * board.columns);
    let lists: [(&str, Vec<String>); 8] = [
        ("extra holes", extra.map(|hole| format!("{} {}", name(hole), cell(hole).trim_end())).collect()),
        (
            "stores",
            board.all_seats().map(|seat| format!("{} {}", player(seat), cell(board.store(seat)).trim_end())).collect(),
        ),
        ("in hand", hand.iter().map(|&(seeds, place)| format!("{seeds}, at {}", name(place))).collect()),
        (
            "racing",
            racing
                .iter()
                .map(|&(at, (seat, seeds))| format!("{} holds {seeds} at {}", player(seat), name(at)))
                .collect(),
        ),
        (
            "special seeds",
            special
                .iter()
                .map(|(at, (kind, count))| format!("{count} {kind} in {}", at.some().map_or("hand".into(), name)))
                .collect(),
        ),
        ("marked", marks.iter().map(|&(hole, bits)| format!("{} {}", name(hole), holders(bits))).collect()),
        (
            "new owners",
            owners
                .iter()
                .map(|&(hole, seat)| format!("{} {}", name(hole), seat.map_or("nobody".into(), player)))
                .collect(),
        ),
        ("round", (*round != 1).then(|| round.to_string()).into_iter().collect()),
    ];
    lines.extend(
        lists.iter().filter(|list| !list.1.is_empty()).map(|(label, items)| format!("{label}: {}", items.join(", "))),
    );
    lines
}
