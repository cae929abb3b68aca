//! What the command line, the language server and the workbench all offer an author.

pub mod completion;
pub mod edits;
pub mod highlight;
pub mod lookup;
pub mod passage;
mod starter;

pub use highlight::{Class, highlight};
pub use starter::starting_text;
