//! What a fit found.

use serde::Serialize;

use crate::Game;

#[derive(Serialize)]
pub struct FitReport {
    pub game: String,
    pub effort: f64,
    pub interrupted: bool,
    /// The best first. If none fits, they are the nearest.
    pub candidates: Vec<Candidate>,
    pub evidence: Vec<Item>,
    /// The examples that were not used.
    pub set_aside: usize,
    /// The lines that all the rules which were found to fit have.
    pub settled: Vec<String>,
    pub open: Vec<Open>,
    pub test: Option<Test>,
    /// Where the first candidate first fails, if it does.
    pub failure: Option<Failure>,
    pub search: Extent,
}

#[derive(Serialize)]
pub struct Candidate {
    /// A whole file that can be played.
    pub ruleset: String,
    pub fits: bool,
    /// The moves that are legal under it, and of which all that the evidence says holds.
    pub agreed: usize,
    pub of: usize,
    /// The games that have a result, but go on under it.
    pub unended: u32,
    /// What it adds to the file, with tags.
    pub lines: Vec<String>,
    /// The readings that it takes other than the file's first.
    pub choices: Vec<String>,
}

/// An example or a recorded game.
#[derive(Serialize)]
pub struct Item {
    pub title: String,
    pub moves: usize,
    /// The moves after which every hole is given.
    pub boards: usize,
}

/// A point on which more than one line fits. An empty line is no rule at all.
#[derive(Serialize)]
pub struct Open {
    pub about: String,
    /// The first candidate's.
    pub first: String,
    pub others: Vec<String>,
    /// Those for which no play was found that differs from the first candidate's.
    pub alike: Vec<String>,
}

/// A move whose outcome would tell rules that fit apart.
#[derive(Serialize)]
pub struct Test {
    /// The play that leads to the position under the first candidate.
    pub moves: Vec<String>,
    pub position: String,
    #[serde(rename = "move")]
    pub play: String,
    /// The first candidate's comes first.
    pub answers: Vec<Answer>,
    #[serde(skip)]
    pub before: Game,
}

#[derive(Serialize)]
pub struct Answer {
    /// How the simplest rules that give it differ from the first candidate.
    pub rules: Vec<String>,
    pub position: String,
    #[serde(skip)]
    pub game: Game,
}

#[derive(Serialize)]
pub struct Failure {
    pub evidence: String,
    /// Which move it is, from 1. It is 0 before the first.
    #[serde(rename = "ply")]
    pub number: usize,
    #[serde(rename = "move")]
    pub written: Option<String>,
    /// Its file and line.
    pub at: String,
    pub message: String,
    /// One correction of the evidence with which the candidate would fit it all.
    pub misprint: Option<String>,
    /// Where the candidate leaves the game.
    #[serde(skip)]
    pub game: Option<Game>,
}

/// What was searched.
#[derive(Serialize)]
pub struct Extent {
    pub rulesets: usize,
    pub fitting: usize,
    pub reached_limit: bool,
    /// Some rules were given up because there were too many ways to fill in the unknown moves.
    pub too_many_unknown: bool,
    pub space: Vec<Varied>,
}

/// A point that the file leaves open, with the lines that were among those tried. An empty line is no rule at all.
#[derive(Serialize)]
pub struct Varied {
    pub about: String,
    pub lines: Vec<String>,
}
