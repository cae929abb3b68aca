//! A player, as users of the library and readers of messages know one.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::Seat;

/// A seat at the board. It displays as `South`, `North`, `Player 3` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Player(u8);

impl Player {
    /// The first seat.
    pub const SOUTH: Self = Self(0);
    /// The second seat.
    pub const NORTH: Self = Self(1);

    /// South is 0, and the others follow in playing order.
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn at(seat: Seat) -> Self {
        Self(seat.0)
    }
}

impl fmt::Display for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            0 => formatter.pad("South"),
            1 => formatter.pad("North"),
            index => formatter.pad(&format!("Player {}", u16::from(index) + 1)),
        }
    }
}
