//! The compiled rules and the one interpreter that plays them.
//!
//! Nothing here knows text, files or any particular game. Other modules play through [`Interpreter`], which can tell
//! an observer what happens. The files of this folder define what rules mean, by reading each from its tree. Those in
//! `machine/` reach the same results sooner, and the interpreter turns to them wherever it can.

mod board;
mod captures_left;
mod choices;
mod counts;
mod cycle;
mod effects;
mod evaluate;
mod expression;
mod foresight;
mod history;
mod interpreter;
mod key;
mod kinds;
mod lanes;
mod lookahead;
mod machine;
mod moves;
mod observer;
mod paths;
mod race;
mod registers;
mod rounds;
mod rules;
mod select;
mod sowing;
mod state;
mod swap;
mod tally;
#[cfg(feature = "self-test")]
pub mod tests;
mod turn;
mod visit;

pub use board::{Board, Direction, Map, MapKind, Place, Region, Seat, Track};
pub use counts::CountSet;
pub use expression::*;
pub use history::History;
pub use interpreter::Interpreter;
pub use kinds::{DropOrder, SeedKind, Sort};
pub use machine::{BOARDS, Glimpse, Lens, Playout, Referee};
pub use moves::{Move, Refusal};
pub use observer::{Granularity, Happening, Observer, Silent};
pub use paths::Path;
pub use race::{AfterRace, Hand, Race};
pub use registers::*;
pub use rules::*;
pub use state::{Cursor, Outcome, Stage, State, Verdict};
pub use visit::{Expression, can, can_only};
