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
//! [`Computer`] chooses moves, and [`studies`] has the solver, simulation, the audit and the other studies.
//!
//! The `sower` command sits behind the default features `cli`, `lsp` and `web`. A program that
//! wants only the library sets `default-features = false`.

#![cfg_attr(not(feature = "self-test"), deny(missing_docs))]
#![cfg_attr(not(all(feature = "lsp", feature = "web")), allow(dead_code, unused_imports))]

mod analysis;
mod authoring;
mod catalogue;
#[cfg(feature = "cli")]
mod cli;
mod clock;
mod compile;
mod diagnostic;
mod engine;
mod error;
mod files;
#[cfg(feature = "self-test")]
mod fuzzing;
mod game;
#[cfg(feature = "self-test")]
mod generator;
mod graph;
mod hash;
mod library;
mod limits;
mod lower;
#[cfg(feature = "lsp")]
mod lsp;
mod notation;
mod player;
mod players;
mod protocol;
#[cfg(feature = "python")]
mod python;
mod random;
mod record;
mod render;
mod resolve;
mod ruleset;
#[cfg(feature = "web")]
mod server;
mod signature;
mod study;
mod syntax;
mod text;
mod threads;
#[cfg(all(feature = "wasm", target_family = "wasm"))]
mod wasm;
#[cfg(any(feature = "web", feature = "wasm"))]
mod workbench;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use diagnostic::{Diagnostic, Severity};
pub use error::Error;
pub use game::{Game, Key, Move, Outcome, OutcomeKind};
pub use library::{Computer, MoveValue, studies};
pub use player::Player;
pub use players::Prospect;
pub use ruleset::Ruleset;

/// The tests that need private items, for `tests/internals.rs` to run. They are no part of the API.
/// As ordinary unit tests, they would have Cargo compile the whole crate a second time.
#[cfg(feature = "self-test")]
#[doc(hidden)]
pub mod self_test {
    pub use crate::authoring::highlight::tests::*;
    pub use crate::engine::tests::*;
    pub use crate::fuzzing::read_records;
    pub use crate::generator::release::*;
    pub use crate::generator::tests::*;
    pub use crate::players::value::tests::*;
    pub use crate::render::simulation::tests::*;
    pub use crate::study::audit::tests::*;
    pub use crate::study::diff::view::tests::*;
    pub use crate::study::simulate::ratings::tests::*;
    pub use crate::syntax::tests::*;
}
