//! What a move gives off as it is played.

use super::{Direction, OriginId, Place, RegisterId, Seat, State};

/// One thing that happened. Each follows the [`Happening::Rule`] that caused it, but for drops,
/// which are the sowing's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    /// A move, an option or a rule begins to act.
    Rule(OriginId),
    /// Seeds are taken into the hand to be sown.
    Lifted {
        place: Place,
        seeds: i32,
    },
    /// The hand sets off.
    Lap {
        seeds: i32,
        direction: Direction,
    },
    Dropped(Place),
    /// Seeds are moved other than by sowing. `None` is the hand.
    Moved {
        from: Option<Place>,
        to: Option<Place>,
        seeds: i32,
        capture: bool,
    },
    Marked {
        mark: RegisterId,
        place: Place,
        holder: Option<Seat>,
    },
    Given {
        place: Place,
        owner: Option<Seat>,
    },
    Set {
        register: RegisterId,
        value: i32,
    },
    PlaysAgain,
    Passed,
    /// The mover's turn in a race is over.
    Stopped,
    SidesSwapped,
    /// The move has been shown to repeat with this period.
    Endless {
        laps: u64,
        drops: u64,
    },
    RoundOver {
        winner: Option<Seat>,
    },
}

/// Which happenings an observer needs to see. Play is faster when it needs fewer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Granularity {
    Nothing,
    /// Rules, laps, endless moves and the ends of rounds.
    Rules,
    /// All but [`Happening::Dropped`].
    Effects,
    Drops,
}

/// Listens to the interpreter.
pub trait Observer {
    const GRANULARITY: Granularity = Granularity::Drops;

    /// Whether it need not see the laps that come next, for as long as no rule but the relay's own can act on them.
    #[inline(always)]
    fn skips_plain_laps(&self, _: &State) -> bool {
        false
    }

    /// `state` is the position just after the happening. An endless move can give off millions.
    fn see(&mut self, happening: Happening, state: &State);
}

/// The observer that compiles away.
pub struct Silent;

impl Observer for Silent {
    const GRANULARITY: Granularity = Granularity::Nothing;

    #[inline(always)]
    fn see(&mut self, _: Happening, _: &State) {}
}
