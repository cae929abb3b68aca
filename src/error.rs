//! What can go wrong in loading and playing a game.

use crate::diagnostic::Diagnostic;

/// A failure, worded for the person who caused it.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no such game, or a file cannot be read or written.
    #[error("{0}")]
    File(String),
    /// The ruleset has no such variant, reading or param, or the value is not allowed.
    #[error("{0}")]
    Choice(String),
    /// The ruleset has mistakes.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
    Invalid(Vec<Diagnostic>),
    /// The ruleset is a fragment, which can be checked and audited but not played.
    #[error("{0}")]
    Fragment(String),
    /// The text is not a position of this game.
    #[error("{0}")]
    Position(String),
    /// The move cannot be played, and why.
    #[error("{0}")]
    IllegalMove(String),
    /// There is no such player, or a study cannot be made as it was asked for.
    #[error("{0}")]
    Request(String),
    /// A player that is not one of Sower's own gave no legal move, and why.
    #[error("{0}")]
    Forfeit(String),
}
