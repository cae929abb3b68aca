//! Two games played in step.

use super::view::View;
use super::walker::Walker;
use crate::Game;
use crate::engine::{Move, Stage};

/// The interpreter's units of work that a search allows for a move, on average.
const EFFORT_PER_MOVE: u64 = 300;

/// How the two games stand after a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    Alike,
    Parted,
    /// The move was given up at the work limit, which shows neither.
    Unknown,
}

pub struct Pair<'r> {
    pub first: Walker<'r>,
    pub second: Walker<'r>,
    /// How often a move was given up at the work limit.
    pub(super) given_up: u64,
    /// Cells and moves mean the same in both, so that equal ones need not be put into words to be compared.
    is_laid_out_alike: bool,
}

impl<'r> Pair<'r> {
    pub fn new(first: &'r Game, second: &'r Game) -> Self {
        let [one, other] = [first, second].map(Game::rules);
        let is_laid_out_alike = (&one.board, &one.registers, &one.owners)
            == (&other.board, &other.registers, &other.owners)
            && one.actions.iter().map(|action| &action.name).eq(other.actions.iter().map(|action| &action.name));
        Self { first: Walker::new(first), second: Walker::new(second), given_up: 0, is_laid_out_alike }
    }

    /// Gives up any move that takes more of the interpreter's units of work than this.
    pub(super) fn limit_effort(&mut self, effort: u64) {
        self.first.limit_effort(effort);
        self.second.limit_effort(effort);
    }

    /// Plays the first game's move at this index in both. They must be alike.
    pub fn play(&mut self, index: usize) -> Agreement {
        self.step(index, false)
    }

    /// As [`Pair::play`], and the first game traces what the move did.
    pub(super) fn play_watched(&mut self, index: usize) -> Agreement {
        self.step(index, true)
    }

    fn step(&mut self, index: usize, is_watched: bool) -> Agreement {
        let twin = if self.list_alike() {
            index
        } else {
            let name = self.first.names().swap_remove(index);
            self.second.find(&name).expect("games that are alike have the same moves")
        };
        self.first.step(index, is_watched);
        self.second.play_unwatched(twin);
        let standing = self.standing();
        self.given_up += u64::from(standing == Agreement::Unknown);
        standing
    }

    /// From the start, plays those of the moves that are legal when their turn comes, while the games are alike.
    pub fn follow<'n>(&mut self, names: impl IntoIterator<Item = &'n String>) -> Agreement {
        self.back_to(0);
        for name in names {
            match self.first.find(name).map(|index| self.play(index)) {
                None | Some(Agreement::Alike) => {}
                Some(standing) => return standing,
            }
        }
        Agreement::Alike
    }

    pub fn standing(&self) -> Agreement {
        if self.first.is_undecided() || self.second.is_undecided() {
            return Agreement::Unknown;
        }
        let (one, other) = (self.first.now(), self.second.now());
        if self.is_laid_out_alike
            && one.state.stage == Stage::Move
            && (&one.state, &one.legal) == (&other.state, &other.legal)
        {
            return Agreement::Alike;
        }
        let view = |walker: &Walker| View::without_moves(walker.rules, &walker.now().state, walker.now().trace.endless);
        let sorted = |walker: &Walker| {
            let mut names = walker.names();
            names.sort_unstable();
            names
        };
        let alike = view(&self.first) == view(&self.second)
            && (self.list_alike() || sorted(&self.first) == sorted(&self.second));
        if alike { Agreement::Alike } else { Agreement::Parted }
    }

    /// Whether the two lists of moves plainly have the same names in the same order.
    fn list_alike(&self) -> bool {
        fn kind<'r>(walker: &Walker<'r>, legal: &Move) -> Option<&'r str> {
            walker.rules.actions.get(usize::from(legal.action)).map(|action| action.name.as_str())
        }
        let (first, second) = (&self.first.now().legal, &self.second.now().legal);
        let twins = |(one, other): (&Move, &Move)| {
            Move { action: other.action, ..*one } == *other && kind(&self.first, one) == kind(&self.second, other)
        };
        (self.is_laid_out_alike && first == second)
            || (first.len() == second.len() && first.iter().zip(second).all(twins))
    }

    pub fn back_to(&mut self, depth: usize) {
        self.first.back_to(depth);
        self.second.back_to(depth);
    }

    /// Makes every position new to the rules about repetition.
    pub(super) fn forget(&mut self) {
        self.first.history().truncate(0);
        self.second.history().truncate(0);
    }

    pub fn depth(&self) -> usize {
        self.first.depth()
    }

    /// How many moves there are to choose from.
    pub fn moves(&self) -> usize {
        self.first.now().legal.len()
    }

    /// The moves played in each game, a slow one counting as several.
    pub fn work(&self) -> u64 {
        (self.first.work + self.second.work).max((self.first.effort + self.second.effort) / EFFORT_PER_MOVE) / 2
    }

    pub fn reads_repetitions(&self) -> bool {
        self.first.rules.reads_repetitions || self.second.rules.reads_repetitions
    }
}
