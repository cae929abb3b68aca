//! What an audit finds, as plain data. `docs/audit-reference.md` describes its JSON.

use serde::{Deserialize, Serialize};

use super::passage::Sentence;
use super::witness::Witness;
use crate::diagnostic::Span;
use crate::resolve::Citation;
use crate::study::simulate::Interval;

#[derive(Clone, Debug, Serialize)]
pub struct AuditReport {
    /// The version of Sower that made it.
    pub version: &'static str,
    /// The game with its choices.
    pub game: String,
    /// The same, as it is given on the command line.
    #[serde(skip)]
    pub argument: String,
    pub title: String,
    pub region: Option<String>,
    pub seed: u64,
    pub limits: Limits,
    /// Where play was studied from, if not from the start.
    pub position: Option<String>,
    pub playable: bool,
    /// The audit was stopped early, so a search that found nothing shows little.
    pub interrupted: bool,
    /// The most serious first.
    pub findings: Vec<Finding>,
    pub questions: Vec<Question>,
    pub endings: Vec<Ending>,
    pub exploration: Option<Exploration>,
    pub sample: Option<Sample>,
    pub claims: Vec<Claim>,
    pub matrix: Option<Matrix>,
    pub ask_next: Option<Enquiry>,
    pub sources: Vec<Citation>,
    pub provenance: Vec<Statement>,
    /// The numbered sentences of the sources, each with the lines that rest on it.
    pub sentences: Vec<SentenceUse>,
    /// The files of recorded games that were taken as evidence.
    pub records: Vec<String>,
}

impl AuditReport {
    /// Whether the description contradicts itself or its evidence. A fragment does not.
    pub fn is_contradicted(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error && finding.kind != Kind::Missing)
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    pub effort: f64,
    /// The most random games in one sample.
    pub games: u64,
    /// The most moves in one game.
    pub max_moves: usize,
    /// The most positions that an exhaustive search keeps.
    pub positions: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: Kind,
    /// The question, reading, rule or claim that it is about.
    pub id: String,
    pub level: Level,
    pub message: String,
    #[serde(flatten)]
    pub place: Option<SourceLine>,
    /// For an open question: the answer in force, then the others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    /// The sentences of a source that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub quotations: Vec<Quotation>,
    /// For an open point: the question in words for someone who plays the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    /// For ambiguous wording: the `reading` to paste into the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
}

/// A numbered sentence of a source.
#[derive(Clone, Debug, Serialize)]
pub struct Quotation {
    pub source: String,
    pub number: i32,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct SentenceUse {
    #[serde(flatten)]
    pub sentence: Quotation,
    /// It is not marked `no rule`.
    pub rule: bool,
    /// Where its source is declared. A file and its parent may each have a source of one name.
    #[serde(skip)]
    pub cited: Span,
    pub lines: Vec<SourceLine>,
}

impl Finding {
    pub(super) fn new(kind: Kind, id: impl Into<String>, level: Level, message: impl Into<String>) -> Self {
        Self {
            kind,
            id: id.into(),
            level,
            message: message.into(),
            place: None,
            answers: Vec::new(),
            witness: None,
            quotations: Vec::new(),
            ask: None,
            reading: None,
        }
    }

    pub(super) fn quoting<'s>(self, sentences: impl IntoIterator<Item = &'s Sentence<'s>>) -> Self {
        Self { quotations: sentences.into_iter().map(Sentence::quotation).collect(), ..self }
    }

    pub(super) fn at(self, place: Option<SourceLine>) -> Self {
        Self { place, ..self }
    }

    pub(super) fn shown_by(self, witness: Option<Witness>) -> Self {
        Self { witness, ..self }
    }
}

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Level {
    /// The description contradicts itself or its evidence, or lacks what play needs.
    Error,
    /// Its editor should look into it.
    Warning,
    /// It is worth knowing.
    Note,
}

/// In the order in which findings of one level are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Missing,
    Contradiction,
    RefutedClaim,
    Collapse,
    ExcludedReading,
    ConflictingEvidence,
    OtherForm,
    SuspectedMisprint,
    UnsupportedLine,
    UnusedSentence,
    CompetingRules,
    DeadRule,
    EndlessMove,
    UndecidedMove,
    Repetition,
    RarelyEnds,
    AmbiguousWording,
    OpenQuestion,
    OpenReading,
    PartlyChecked,
    Unknown,
    Silent,
    UnreadSource,
    Scaffolding,
    Approximation,
    Omission,
    Provenance,
}

/// A statement in a file.
#[derive(Clone, Debug, Serialize)]
pub struct SourceLine {
    pub file: String,
    pub line: usize,
    pub statement: String,
    /// The name of its source, or `editor`.
    pub source: Option<String>,
    /// The sentences of that source that it rests on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<i32>,
}

/// One answer to an open question, or one option of a reading.
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    pub meaning: String,
    pub in_force: bool,
    /// The line to paste, or for a reading the choice to put after the game's name.
    pub line: String,
    /// The block that the line goes in.
    pub block: Option<String>,
    /// Where it parts from the answer in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Impact>,
    /// What else there is to know: that it only mirrors the answer in force, or makes the game collapse.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// It seems to give the same game as the answer in force, in a mirror or with the seats exchanged.
    #[serde(skip)]
    pub is_image: bool,
    /// Its line takes the place of others, and is not simply added.
    #[serde(skip)]
    pub replaces: bool,
}

/// What another answer does to pairs of random games that are the same until the answers part.
#[derive(Clone, Debug, Serialize)]
pub struct Impact {
    /// It is 1 where nobody ever has a choice, and the figures are then exact.
    pub games: u64,
    /// The share in which they part.
    pub touched: Interval,
    /// The share that end with another result.
    pub result_differs: Interval,
    /// The change in the share that South wins.
    pub south_wins: Interval,
    /// The change in the share that is still going at the limit.
    pub unfinished: Interval,
    /// The change in the number of moves, each game being cut off at the limit.
    pub length: Interval,
}

/// How one question stands.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub id: &'static str,
    pub text: &'static str,
    pub block: Option<String>,
    pub status: Status,
    /// The convention, where one is in force.
    pub assumed: Option<&'static str>,
    /// The sentence whose words settle it, as `cardinall 7`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled_by: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Stated,
    /// A reading answers it.
    Disputed,
    /// It is assumed, and play was found in which another answer differs.
    Open,
    /// It is assumed, and the evidence or the source's words rule the other answers out.
    Settled,
    /// It is assumed, and no play was found in which it matters.
    NotSeen,
    CannotArise,
    /// It is assumed, and the ruleset cannot be played to find out more.
    Untested,
    Unknown,
    Missing,
}

#[derive(Clone, Debug, Serialize)]
pub struct Ending {
    /// `move`, `round`, `match`, or `game` where there is one round.
    pub of: &'static str,
    pub grade: Grade,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    Proved,
    LoopReached,
    LoopConstructed,
    NoneFound,
}

/// The size of a game that was explored to the end.
#[derive(Clone, Debug, Serialize)]
pub struct Exploration {
    /// Told apart by the holes and the player to move.
    pub states: usize,
    /// Told apart by stores, marks and all else too.
    pub positions: usize,
}

/// Games between players who pick among the legal moves at random.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Sample {
    pub games: u64,
    /// Nobody had a choice, so the one game is the only one.
    pub forced: bool,
    pub wins: Vec<u64>,
    pub draws: u64,
    pub losses: u64,
    pub no_result: u64,
    pub unfinished: u64,
    /// The number of moves in each finished game, and how many games had it.
    pub lengths: Vec<(usize, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Confirmed,
    Refuted,
    Undecided,
}

#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    pub title: String,
    #[serde(flatten)]
    pub place: Option<SourceLine>,
    /// Under the audited choices, or under its own if it is about another form of the game.
    pub verdict: Verdict,
    pub message: String,
    /// Under each combination of the file's readings.
    pub readings: Vec<ClaimUnder>,
    /// If it is refuted: the fewest changes of reading or of answer under which it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds_under: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ClaimUnder {
    pub choices: String,
    pub verdict: Verdict,
    pub message: String,
}

/// Combinations of readings and answers against the evidence.
#[derive(Clone, Debug, Serialize)]
pub struct Matrix {
    /// The readings, then the open questions that change what some evidence shows.
    pub axes: Vec<String>,
    /// How many combinations there are. There are fewer rows if `sampled`.
    pub combinations: u64,
    pub sampled: bool,
    pub evidence: Vec<Exhibit>,
    /// The audited combination is the first.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Exhibit {
    /// `example`, `claim` or `record`.
    pub kind: &'static str,
    pub title: String,
    /// It comes from a source. The editor's own examples only illustrate a reading.
    pub independent: bool,
    /// Why it excludes nothing, if it does not.
    pub set_aside: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// One for each axis.
    pub options: Vec<String>,
    pub excluded: bool,
    /// One for each exhibit.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub verdict: Verdict,
    /// The move, counted from 1, at which it fails. 0 is before any move.
    #[serde(rename = "move")]
    pub failing_move: Option<usize>,
    pub message: String,
}

/// The position that would be most worth showing to someone who knows the game.
#[derive(Clone, Debug, Serialize)]
pub struct Enquiry {
    pub id: String,
    pub message: String,
    pub witness: Witness,
}

#[derive(Clone, Debug, Serialize)]
pub struct Statement {
    #[serde(flatten)]
    pub place: SourceLine,
    pub standing: Attribution,
    pub note: Option<String>,
    /// The questions that it answers.
    pub answers: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attribution {
    Stated,
    Implied,
    Inherited,
    Supplied,
    Unsourced,
}
