//! The exact value of a position for one or two players, and a best line.
//!
//! Each player wants first to win and then to end as far ahead as he can. Play that never ends is
//! worth the same as a draw. Two methods are used: [`proof`] searches depth first, and is given up
//! if play goes round in circles; [`retrograde`] works back from the ends, and must hold every position.

mod endgames;
mod memory;
mod moves;
mod proof;
mod retrograde;
mod stages;
mod table;

use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use super::measure::{score_lead, score_sign};
use super::value::{LEAD, WIN, is_decisive};
use super::{Prospect, Strategy};
use crate::clock::Instant;
use crate::engine::{Interpreter, Move, Rules, Seat, Silent, State, Verdict};
use crate::{Game, Outcome, OutcomeKind, Player, analysis, notation};
pub use moves::{MoveValue, solve_with_moves};

/// Beyond any value.
const INFINITY: i32 = WIN + 2 * LEAD;
/// Room for the deepest search. Only what is used is ever touched.
const STACK: usize = 128 << 20;

/// After a move that takes this much work, the solver looks at the clock at once.
const LONG_MOVE: i64 = 1 << 20;

/// What the solver may use.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// In bytes.
    pub memory: usize,
    pub time: Duration,
    /// With more than one, a long search may find another line that is just as good, and count other positions.
    pub threads: usize,
}

/// How much is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Who wins, and by how much.
    Margin,
    /// Only who wins, which takes much less search.
    Winner,
}

/// What is known of a position under best play.
#[derive(Clone, Debug, Serialize)]
pub struct Solution {
    /// The result and the margin are proved. If not, both are `None`, and so is `winner`.
    pub exact: bool,
    /// A win, a draw (nobody wins) or the loss of a solitaire.
    pub kind: Option<OutcomeKind>,
    pub winner: Option<Player>,
    /// South's final score less North's. It is 0 when nobody wins, and `None` for a solitaire or if it was not asked for.
    pub margin: Option<i32>,
    /// Best moves for both sides. A solitaire that cannot be won has none.
    pub line: Vec<String>,
    /// The first moves of `line`, for as long as the same player acts.
    pub turn: Vec<String>,
    /// How the game ends with the line's last move, if it does.
    pub result: Option<Outcome>,
    /// The line's last move comes back to an earlier position.
    pub endless: bool,
    /// Why the value is not exact.
    pub obstacle: Option<Obstacle>,
    /// With [`Obstacle::Undecided`], the move that reached the limit, unless the game was over before the search.
    pub undecided: Option<UndecidedMove>,
    /// What was proved nonetheless.
    pub proved: Option<Proved>,
    /// The positions examined.
    pub positions: u64,
}

/// A move that neither ended nor repeated within the work limit.
#[derive(Clone, Debug, Serialize)]
pub struct UndecidedMove {
    pub position: String,
    #[serde(rename = "move")]
    pub name: String,
}

/// Less than the whole value.
#[derive(Clone, Debug, Serialize)]
pub struct Proved {
    /// Who can force a win.
    pub winner: Option<Player>,
    /// The least and the greatest that the margin can be.
    pub at_least: Option<i32>,
    pub at_most: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    Time,
    Interrupted,
    /// Lines are circular or very long, and the positions are too many to hold.
    Memory,
    /// A move is drawn by lot.
    Chance,
    /// A move reached the interpreter's work limit.
    Undecided,
    /// A lead is too great for the tables.
    Score,
}

/// Is told now and then how many positions have been examined, and says whether to stop.
pub type ShouldStop<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// Solves the game from where it stands. `Err` says why no game like it can be solved.
pub fn solve(game: &Game, aim: Aim, allowance: Allowance, should_stop: ShouldStop) -> Result<Solution, String> {
    let seats = game.ruleset.players();
    if seats > 2 {
        return Err(format!(
            "{} has {seats} players, and only a game of one or two has an exact value",
            game.ruleset.name()
        ));
    }
    let work = || find_value(game, aim, allowance, should_stop);
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work) {
        Ok(thread) => Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        // A browser has no threads, so the search follows shorter lines there.
        Err(_) if cfg!(target_family = "wasm") => Ok(work()),
        Err(cause) => Err(format!("cannot start the solver: {cause}")),
    })
}

/// Counts positions, looks at the clock, and keeps the first undecided move that any thread meets.
struct Clock<'a> {
    positions: u64,
    deadline: Option<Instant>,
    should_stop: ShouldStop<'a>,
    undecided: OnceLock<(State, Move)>,
}

impl Clock<'_> {
    /// Says whether the search may go on after the move that `machine` has just played. `before` gives the position
    /// that it was played in, and `positions` how many have been examined.
    #[inline]
    fn after_move(
        &self,
        machine: &Interpreter,
        (chosen, after): (Move, &State),
        before: impl FnOnce() -> State,
        positions: impl FnOnce() -> u64,
    ) -> Result<(), Obstacle> {
        if after.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Undecided) {
            self.undecided.get_or_init(|| (before(), chosen));
            return Err(Obstacle::Undecided);
        }
        if machine.work_done() > LONG_MOVE { self.glance_at(positions()) } else { Ok(()) }
    }

    #[inline]
    fn tick(&mut self) -> Result<(), Obstacle> {
        self.positions += 1;
        if self.positions.is_multiple_of(512) { self.glance_at(self.positions) } else { Ok(()) }
    }

    #[cold]
    fn glance_at(&self, positions: u64) -> Result<(), Obstacle> {
        if (self.should_stop)(positions) {
            return Err(Obstacle::Interrupted);
        }
        if self.deadline.is_some_and(|end| Instant::now() >= end) { Err(Obstacle::Time) } else { Ok(()) }
    }
}

/// What has been found so far. Values are South's.
struct Findings {
    aim: Aim,
    lower: i32,
    upper: i32,
    /// Each move as its index among the legal ones.
    line: Vec<usize>,
    endless: bool,
}

impl Findings {
    /// Whether they answer what was asked.
    fn are_enough(&self) -> bool {
        self.lower >= self.upper || self.aim == Aim::Winner && (self.lower > 0 || self.upper < 0)
    }
}

/// South's value of a finished position: 1 or 0 in a solitaire, and otherwise as [`WIN`] explains.
fn final_value(machine: &mut Interpreter, position: &State, verdict: Verdict) -> Result<i32, Obstacle> {
    match verdict {
        Verdict::Undecided => Err(Obstacle::Undecided),
        Verdict::Win(_) if machine.rules.board.seats == 1 => Ok(1),
        Verdict::Win(winner) => match score_lead(machine, position, Seat::SOUTH) {
            lead if (-LEAD..=LEAD).contains(&lead) => Ok(lead + if winner == Seat::SOUTH { WIN } else { -WIN }),
            _ => Err(Obstacle::Score),
        },
        Verdict::Draw | Verdict::Loss | Verdict::NoResult => Ok(0),
    }
}

fn find_value(game: &Game, aim: Aim, allowance: Allowance, should_stop: ShouldStop) -> Solution {
    let Allowance { memory, time, .. } = allowance;
    let (rules, root, mut machine) = (game.rules(), game.state.clone(), game.interpreter());
    let deadline = Instant::now().checked_add(time);
    let clock = &mut Clock { positions: 0, deadline, should_stop, undecided: OnceLock::new() };
    let (lower, upper) = if rules.board.seats == 1 { (0, 1) } else { (-INFINITY, INFINITY) };
    let mut findings = Findings { aim, lower, upper, line: Vec::new(), endless: false };
    let found = &mut findings;
    let search = |found: &mut _, clock: &mut _| stages::solve(&machine, &root, &game.history, allowance, clock, found);
    let work_back = |found: &mut _, clock: &mut _| retrograde::solve(machine.clone(), &root, memory, clock, found);
    let ended = if let Some(outcome) = game.state.outcome() {
        final_value(&mut machine, &root, outcome.verdict).map(|value| (found.lower, found.upper) = (value, value))
    } else if !rules.reads_repetitions {
        search(found, clock).or_else(|obstacle| match obstacle {
            Obstacle::Memory => work_back(found, clock),
            _ => Err(obstacle),
        })
    } else {
        // What can be forced without any repetition is quickly found, and is often the whole value.
        let unaided = game.history.len() <= 1 && analysis::repeats_plainly(rules);
        match unaided.then(|| work_back(found, clock)) {
            Some(Ok(())) if found.are_enough() => Ok(()),
            Some(Err(obstacle @ (Obstacle::Time | Obstacle::Interrupted))) => Err(obstacle),
            _ => search(found, clock),
        }
    };
    Solution::new(game, &findings, ended.err(), clock)
}

impl Solution {
    fn new(start: &Game, findings: &Findings, obstacle: Option<Obstacle>, clock: &Clock) -> Self {
        let (rules, exact) = (start.rules(), findings.are_enough());
        let solitaire = rules.board.seats == 1;
        let mut game = start.clone();
        let has_line = exact && !(solitaire && findings.lower == 0);
        for &index in findings.line.iter().filter(|_| has_line) {
            game.play_nth(index, &mut Silent);
        }
        let winner = winner_at(findings.lower).filter(|_| exact);
        let played = &game.played[start.played.len()..];
        let turn = played.iter().take_while(|played| played.before.player() == start.state.player());
        let unwon = if solitaire { OutcomeKind::Loss } else { OutcomeKind::Draw };
        let undecided = clock.undecided.get().filter(|_| !exact && obstacle == Some(Obstacle::Undecided));
        Self {
            exact,
            kind: exact.then_some(if winner.is_some() { OutcomeKind::Win } else { unwon }),
            winner,
            margin: (exact && !solitaire && findings.aim == Aim::Margin).then(|| margin_at(rules, findings.lower)),
            line: played.iter().map(|played| played.name.clone()).collect(),
            turn: turn.map(|played| played.name.clone()).collect(),
            result: game.outcome(),
            endless: has_line && findings.endless,
            obstacle: obstacle.filter(|_| !exact),
            undecided: undecided.map(|(before, chosen)| UndecidedMove {
                position: notation::position::write(rules, before),
                name: notation::moves::name(rules, start.interpreter().list(before), *chosen),
            }),
            proved: (!exact).then(|| Proved::new(start, findings, obstacle != Some(Obstacle::Interrupted))),
            positions: clock.positions,
        }
    }
}

impl Proved {
    fn new(game: &Game, &Findings { lower, upper, .. }: &Findings, may_search: bool) -> Self {
        let rules = game.rules();
        let mut winner = winner_at(lower).filter(|&winner| Some(winner) == winner_at(upper));
        if winner.is_none() && may_search {
            winner = quick_winner(game);
        }
        // Across a change of winner, values and margins need not be in the same order.
        let ordered = analysis::stores_only_count(rules) || (lower > 0 || upper < 0);
        let margin =
            |value: i32| (ordered && value.abs() < INFINITY && rules.board.seats == 2).then(|| margin_at(rules, value));
        let (at_least, at_most) = if score_sign(rules) > 0 { (lower, upper) } else { (upper, lower) };
        Self { winner, at_least: margin(at_least), at_most: margin(at_most) }
    }
}

/// A short forced win can be proved even where the whole game cannot be searched.
fn quick_winner(game: &Game) -> Option<Player> {
    let values = "alphabeta:nodes=300000,time=1s".parse::<Strategy>().ok().filter(|_| !game.is_chance())?.values(game);
    match values.iter().max_by_key(|value| value.rank)?.result? {
        Prospect::Win => Some(game.player()),
        Prospect::Loss if game.ruleset.players() == 2 => {
            Some(Player::at(game.rules().board.after(game.state.player())))
        }
        _ => None,
    }
}

fn winner_at(value: i32) -> Option<Player> {
    (value != 0).then(|| Player::at(Seat(u8::from(value < 0))))
}

fn margin_at(rules: &Rules, value: i32) -> i32 {
    if is_decisive(value) { score_sign(rules) * (value - value.signum() * WIN) } else { 0 }
}

/// A result under best play in words: `South wins by 4`.
pub fn verdict(winner: Option<Player>, margin: Option<i32>, is_solitaire: bool) -> String {
    match (winner, margin.filter(|&margin| margin != 0)) {
        _ if is_solitaire => format!("it is {}", if winner.is_some() { "won" } else { "lost" }),
        (Some(winner), Some(margin)) => format!("{winner} wins by {}", margin.abs()),
        (Some(winner), None) => format!("{winner} wins"),
        (None, _) => "it is a draw".into(),
    }
}
