//! Questions asked of a ruleset. Each study returns plain data, and draws nothing.

pub mod audit;
pub mod balance;
mod best;
pub mod characters;
pub mod collate;
pub mod conventions;
pub mod diff;
pub mod examples;
pub mod fit;
mod flat;
pub mod illustrations;
pub mod listing;
pub mod mechanics;
pub mod perft;
mod progress;
pub mod replay;
mod sameness;
pub mod similar;
pub mod simulate;
pub mod snapshot;
mod stand_in;
pub mod standalone;
pub mod symmetry;
mod topics;

pub use progress::Progress;
