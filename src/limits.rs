//! The size limits of the language and the interpreter. `docs/limits.md` explains each.

/// Bytes in one ruleset file.
pub const FILE_BYTES: usize = 1 << 20;
/// Blocks inside blocks, and brackets inside brackets.
pub const NESTING: usize = 32;
/// Phrases inside phrases, once every `define` is written out. A pair of brackets may take three.
pub const PHRASE_DEPTH: usize = 128;
/// Files in one chain of `extends`.
pub const EXTENDS_DEPTH: usize = 16;
/// Words, numbers and signs in one statement.
pub const STATEMENT_TOKENS: usize = 4096;
/// Statements in one file.
pub const STATEMENTS: usize = 20_000;
/// Variants and options of readings in one file.
pub const ALTERNATIVES: usize = 128;
/// Phrases in the compiled rules, once every `define` is written out.
pub const PHRASES: usize = 100_000;
/// Entries in all the tables of holes that the rules compile to.
pub const TABLE_ENTRIES: usize = 20_000_000;
/// Rows on a board.
pub const ROWS: i32 = 6;
/// Holes on a board.
pub const HOLES: i32 = 1024;
/// Seeds in a game.
pub const SEEDS: i32 = 60_000;
/// Players in a game.
pub const PLAYERS: i32 = 8;
/// Places and register values in a position.
pub const CELLS: usize = 32_768;
/// Laps that one move may take without ending or repeating before it is called undecided.
pub const LAPS: u32 = 10_000_000;
/// Seeds dropped and holes examined in one move, look-ahead included, before it is called undecided.
pub const WORK: i64 = 200_000_000;
/// Moves and laps that are tried to prove that no more captures can be made.
pub const PROOF_STEPS: u32 = 50_000;
/// The work that one such proof may do, in the units of `WORK`.
pub const PROOF_WORK: i64 = WORK / 10;
/// Opening moves in a game.
pub const OPENINGS: usize = 32;
/// Special kinds of seed in a game.
pub const SEED_KINDS: usize = 8;
/// Bytes and sentences in a passage that `sower new` sets out.
pub const PASSAGE_BYTES: usize = 1 << 18;
pub const PASSAGE_SENTENCES: usize = 5_000;
/// Sentences that one tag names.
pub const CITED: usize = 100;
/// Diagnostics reported for one file.
pub const DIAGNOSTICS: usize = 100;

/// How many times the usual work a study may be asked to do.
pub const EFFORT: std::ops::RangeInclusive<f64> = 0.001..=1000.0;
