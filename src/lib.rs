//! A language for mancala games, and an interpreter that plays any game written in it.
//!
//! ```
//! use sower::{Game, Ruleset};
//!
//! let kalah = Ruleset::load("kalah:seeds=3")?;
//! let mut game = Game::new(&kalah)?;
//! assert_eq!(game.moves().len(), 6);
//!
//! game.play("A4")?; // ends in South's store, so South moves again
//! assert_eq!(game.rows()[0], [3, 3, 3, 0, 4, 4]);
//! assert_eq!(game.stores(), [1, 0]);
//! assert_eq!(game.player().index(), 0);
//! # Ok::<(), sower::Error>(())
//! ```
//!
//! The `sower` command sits behind the default features `cli`, `lsp` and `web`. A program that
//! wants only the library sets `default-features = false`.

#![deny(missing_docs)]
#![cfg_attr(not(all(feature = "lsp", feature = "web")), allow(dead_code, unused_imports))]

mod authoring;
mod catalogue;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod diagnostic;
mod engine;
mod error;
mod files;
mod game;
#[cfg(test)]
mod generator;
mod hash;
mod limits;
#[cfg(feature = "lsp")]
mod lsp;
mod notation;
mod players;
mod random;
mod record;
mod render;
mod ruleset;
mod signature;
mod study;
mod syntax;
mod text;
#[cfg(feature = "web")]
mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use error::Error;
pub use game::{Game, Move, Outcome, OutcomeKind, Player};
pub use ruleset::Ruleset;
