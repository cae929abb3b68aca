//! Exact detection of play that never ends, in constant memory (Brent's method).

use super::{Cursor, Place, Rules, State};

/// Most moves end well before this many checkpoints, and pay nothing for the search.
const WARM_UP: u64 = 64;
pub(super) const UNWATCHED: u8 = WARM_UP as u8 - 1;

/// A stamp has a byte for each of so many places.
pub(super) const STAMPED: usize = 6;

/// A number for a checkpoint of a game with up to 128 places and 255 seeds. Alike positions have the same.
///
/// Its highest bytes are the seeds in the first few places, so they are never greater for a lesser position.
/// Its lowest two are for the hand, and come to at least 256.
#[inline(always)]
pub(super) fn stamp(rules: &Rules, state: &State) -> u64 {
    let (places, cursor) = (state.places(rules), &state.cursor);
    let hand = u64::from(cursor.here.0 as u8 ^ 0x80) << 8 | u64::from(cursor.hand as u8);
    places
        .iter()
        .take(STAMPED)
        .zip(0..)
        .fold(hand, |stamp, (&seeds, at)| stamp | u64::from(seeds as u8) << (56 - 8 * at))
}

/// The checkpoints that a search must see, by their [stamps](stamp).
#[derive(Clone, Copy)]
pub(super) struct Sought {
    noted: u64,
    /// A position with a stamp up to this may be the least so far.
    least: u64,
}

impl Sought {
    #[inline(always)]
    pub fn has(self, stamp: u64) -> bool {
        stamp == self.noted || stamp <= self.least
    }
}

/// Watches the checkpoints of one move: the places at which it could loop.
pub struct Watch {
    checkpoints: u64,
    /// Before this checkpoint, only a hand like `noted` needs a closer look.
    due: u64,
    /// Where the hand was in the position that is searched for, and what it held.
    noted: (Place, i32),
    pub laps: u64,
    pub drops: u64,
    /// It is enough to know that there is a cycle, with no least position.
    pub stops_at_once: bool,
    search: Option<Box<Search>>,
}

struct Search {
    site: u32,
    state: State,
    checkpoints: u64,
    laps: u64,
    drops: u64,
    /// Once the cycle is known: the least of its positions so far.
    least: Option<State>,
}

/// The length of a cycle.
pub struct Period {
    pub laps: u64,
    pub drops: u64,
}

impl Default for Watch {
    #[inline(always)]
    fn default() -> Self {
        Self {
            checkpoints: 0,
            due: WARM_UP,
            noted: (Place::NONE, 0),
            laps: 0,
            drops: 0,
            stops_at_once: false,
            search: None,
        }
    }
}

impl Watch {
    /// Notes a checkpoint. `site` tells apart the points of the turn that can have equal states.
    ///
    /// On finding a cycle, this goes round it once more, unless it `stops_at_once`. It leaves `state` at the cycle's least
    /// position, which does not depend on when the cycle was noticed.
    #[inline]
    pub fn check(&mut self, rules: &Rules, site: u32, state: &mut State) -> Option<Period> {
        self.checkpoints += 1;
        if self.checkpoints < self.due && (state.cursor.here, state.cursor.hand) != self.noted {
            return None;
        }
        self.look_closer(rules, site, state)
    }

    /// How many checkpoints it need not see, and which of those it must see after all.
    /// If `counts_drops`, it must see all those of a cycle.
    #[inline(always)]
    pub(super) fn leeway(&self, rules: &Rules, lap_limit: u64, counts_drops: bool) -> (u8, Option<Sought>) {
        let least = self.search.as_ref().and_then(|search| search.least.as_ref());
        let due = if least.is_some() && !counts_drops { u64::MAX } else { self.due };
        let leeway = due.saturating_sub(self.checkpoints + 1).min(lap_limit.saturating_sub(self.laps));
        let sought = |search: &Search| Sought {
            noted: stamp(rules, &search.state),
            least: least.map_or(0, |it| stamp(rules, it) | 0xFFFF),
        };
        (leeway.min(UNWATCHED.into()) as u8, self.search.as_deref().map(sought))
    }

    /// Notes laps and checkpoints that it has not seen.
    #[inline(always)]
    pub(super) fn pass(&mut self, laps: u8, checkpoints: u8) {
        (self.checkpoints, self.laps) = (self.checkpoints + u64::from(checkpoints), self.laps + u64::from(laps));
    }

    /// Its laps and its checkpoints, if those are fewer than a walk may pass.
    pub(super) fn counts_within(&self, leeway: u8) -> Option<(u8, u8)> {
        (self.checkpoints < leeway.into()).then_some((self.laps as u8, self.checkpoints as u8))
    }

    #[inline(never)]
    fn look_closer(&mut self, rules: &Rules, site: u32, state: &mut State) -> Option<Period> {
        if self.checkpoints < WARM_UP {
            return None;
        }
        let period = self.search(rules, site, state);
        self.due = 0;
        if let Some(search) = self.search.as_ref().filter(|search| search.least.is_none()) {
            (self.due, self.noted) = (2 * search.checkpoints, (search.state.cursor.here, search.state.cursor.hand));
        }
        period
    }

    fn search(&mut self, rules: &Rules, site: u32, state: &mut State) -> Option<Period> {
        let (checkpoints, laps, drops) = (self.checkpoints, self.laps, self.drops);
        let Some(search) = &mut self.search else {
            self.search = Some(Box::new(Search { site, state: state.clone(), checkpoints, laps, drops, least: None }));
            return None;
        };
        let back = search.site == site && alike(rules, &search.state, state);
        if back && (search.least.is_some() || self.stops_at_once) {
            search.least.iter().for_each(|least| state.clone_from(least));
            let period = Period { laps: laps - search.laps, drops: drops - search.drops };
            self.search = None;
            return Some(period);
        }
        match &mut search.least {
            Some(least) if order(state) < order(least) => least.clone_from(state),
            Some(_) => {}
            None if back || checkpoints == 2 * search.checkpoints => {
                search.state.clone_from(state);
                (search.site, search.checkpoints, search.laps, search.drops) = (site, checkpoints, laps, drops);
                search.least = back.then(|| state.clone());
            }
            None => {}
        }
        None
    }
}

fn order(state: &State) -> (&[i32], &Cursor) {
    (&state.cells, &state.cursor)
}

fn alike(rules: &Rules, one: &State, other: &State) -> bool {
    one.cursor == other.cursor
        && one.mover == other.mover
        && one.round_for(rules) == other.round_for(rules)
        && one.cells == other.cells
}
