//! The quickest way to list the moves of one position: no rule comes before the move, and one action makes them all.

use super::filters::Scan;
use super::menu::{Menu, Offer};
use super::program::{Leaf, Set, Test};
use super::stretch::{SpeltOut, Stretch, add_first};
use super::{Plan, Site, Way};
use crate::engine::lanes::{Cells, Values};
use crate::engine::{BuiltinNumber, Effect, Event, Interpreter, Lifetime, Move, OriginId, Place, Rules, Seat, State};

/// What came of listing a position's moves before reading its rules.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Listed {
    Some,
    None,
    /// A rule could apply first, or the moves need more care.
    NotYet,
}

/// For one mover.
pub(in crate::engine) struct QuickListing {
    /// Whether a rule applies before his move, in a position that has not stood before.
    pub(super) alarm: Test,
    /// The rule by which he passes whenever he has no move, as long as another can move.
    pub(super) passes: Option<OriginId>,
    /// Whether no register would change if a move ended, so that his moves can be listed from another seat's position.
    pub(super) is_between_moves: Test,
    /// `None` if no one action is the usual one, or if scans cannot find its moves.
    usual: Option<Usual>,
}

struct Usual {
    /// A position is a usual one if it has seeds in each of `needs`, and none of the leaves and other tests passes.
    needs: [u64; 2],
    leaves: Vec<Leaf>,
    others: Vec<Test>,
    from: u64,
    /// Each with whether it binds only if some move can meet it.
    scans: Vec<(Scan, bool)>,
    stretches: Vec<SpeltOut>,
}

impl QuickListing {
    #[cold]
    fn new(rules: &Rules, plan: &Plan, way: &Way, site: &Site) -> Self {
        let before_move =
            [Event::Position, Event::TurnStart].into_iter().flat_map(|event| way.rules(rules, site, event));
        let mut alarms = Test::any(before_move.map(|rule| rule.whole_test())).disjuncts();
        alarms.retain(|it| !matches!(it, Test::Builtin(BuiltinNumber::Repetitions, values) if !values.contains(0)));
        let stuck = way.rules(rules, site, Event::Stuck).first().filter(|rule| rule.whole_test().is(true));
        let stuck = stuck.map(|rule| &rules.on(Event::Stuck)[rule.index as usize]);
        let is_reset = |cell| Test::Cell(Leaf { cell: cell as u32, values: Values::exactly(rules.start[cell]) });
        Self {
            is_between_moves: Test::all(
                plan.transient[Lifetime::Move as usize].iter().cloned().flatten().map(is_reset),
            ),
            usual: Usual::new(way.moves(rules, site), alarms.clone(), rules.board.places()),
            alarm: Test::any(alarms),
            passes: stuck.filter(|rule| rule.effects == [Effect::Pass]).map(|rule| rule.origin),
        }
    }

    /// The places that the moves begin from and how many those are, if there are some and cells alone can show that no
    /// rule comes first.
    #[inline(always)]
    pub(super) fn count_moves(&self, cells: &(impl Cells + ?Sized), places: usize) -> Option<(u64, usize)> {
        let usual = self.usual.as_ref().filter(|usual| usual.others.is_empty())?;
        let mask = usual.places(cells, places)?;
        Some((mask, usual.stretches.iter().fold(0, |count, stretch| count + usize::from(stretch.moves(mask).1))))
    }

    /// Adds the usual moves from some places.
    #[inline(always)]
    pub(super) fn list(&self, places: u64, moves: &mut Vec<Move>) {
        let Some(usual) = &self.usual else { return };
        for stretch in &usual.stretches {
            let (listed, count) = stretch.moves(places);
            add_first(*count, listed, moves);
        }
    }
}

impl Usual {
    /// It adds an alarm for each way in which another action, or a guard that is no scan, could come into it.
    fn new(menu: &Menu, mut alarms: Vec<Test>, places: usize) -> Option<Self> {
        let ranks = menu.ranks.as_ref().filter(|_| places <= 64)?;
        let is_usual = |it: &&Offer| it.needs_seeds && !it.by_number && it.is_ordinary && it.groups.len() == 1;
        let (at, offer) = (0..).zip(ranks).find_map(|(at, rank)| Some((at, rank.offers.iter().find(is_usual)?)))?;
        let (Some(Set::Fixed(_)), group) = (&offer.from, &ranks[at].groups[offer.groups.start]) else { return None };
        let others = ranks[..=at].iter().flat_map(|rank| &rank.offers).filter(|other| !std::ptr::eq(*other, offer));
        alarms.extend(others.map(|other| other.gate.clone()).chain([offer.gate.clone().not()]));
        let (mut scans, preferred) = (Vec::new(), group.preferred.iter().flatten().map(|filter| (filter, true)));
        for (filter, if_possible) in
            group.binding.iter().chain(&group.last).map(|filter| (filter, false)).chain(preferred)
        {
            match filter.scan.clone().filter(|_| filter.waiver.is(false)) {
                Some(scan) => scans.push((scan, if_possible)),
                None => alarms.push(filter.waiver.clone().not()),
            }
        }
        let (mut needs, mut leaves, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for alarm in Some(Test::any(alarms)).filter(|alarm| !alarm.is(true))?.disjuncts() {
            match alarm {
                Test::Cell(leaf) => leaves.push(leaf),
                Test::Occupied(mask, false) if needs.contains(&(mask as u64)) => {}
                Test::Occupied(mask, false) if needs.len() < 2 => needs.push(mask as u64),
                // A register is mostly 0, so one that must not be will do to tell the usual position.
                alarm => match alarm.clone().signs()[..] {
                    [leaf] if leaf.cell as usize >= places && !leaf.values.contains(0) => leaves.push(leaf),
                    _ => others.push(alarm),
                },
            }
        }
        let (needs, from) = ([0, 1].map(|at| needs.get(at).copied().unwrap_or(!0)), group.places);
        Some(Self {
            needs,
            leaves,
            others,
            from,
            scans,
            stretches: menu.stretches[offer.stretches.clone()].iter().map(Stretch::spelt_out).collect(),
        })
    }

    #[inline(always)]
    fn lacks_seeds(&self, occupied: u64) -> bool {
        self.needs.iter().any(|need| occupied & need == 0)
    }

    /// The places that the moves begin from, if there are some and the position is a usual one but for `others`.
    #[inline(always)]
    fn places(&self, cells: &(impl Cells + ?Sized), places: usize) -> Option<u64> {
        let occupied = cells.occupied(places);
        (!self.lacks_seeds(occupied) && !Leaf::any(&self.leaves, cells)).then_some(())?;
        let mut mask = self.from & occupied;
        for (scan, if_possible) in &self.scans {
            let left = scan.read(cells) & mask;
            mask = std::hint::select_unpredictable((left == 0) & *if_possible, mask, left);
        }
        (mask != 0).then_some(mask)
    }
}

impl<'r> Interpreter<'r> {
    #[inline(always)]
    pub(super) fn quick_listing(&mut self, mover: Seat) -> Option<&'r QuickListing> {
        self.quick_listings[mover.index() % 8].or_else(|| self.find_quick_listing(mover))
    }

    #[cold]
    fn find_quick_listing(&mut self, mover: Seat) -> Option<&'r QuickListing> {
        let (listing, (way, site)) = (self.plan.quick_listings.get(mover.index())?, self.site_at_rest(mover));
        Some(
            self.quick_listings[mover.index() % 8]
                .insert(listing.get_or_init(|| QuickListing::new(self.rules, self.plan, way, site))),
        )
    }

    /// Lists the moves of a position that play has come to, unless a rule could apply first. The cursor is at rest.
    #[inline(always)]
    pub(in crate::engine) fn list_quickly(&mut self, state: &State, cells: &(impl Cells + ?Sized)) -> Listed {
        let Some(listing) = self.quick_listing(state.mover).filter(|_| self.repetitions == 0) else {
            return Listed::NotYet;
        };
        if let Some(usual) = &listing.usual
            && let Some(mask) = usual.places(cells, self.places)
            && (usual.others.is_empty() || !self.any_is(true, &usual.others, state, Place::NONE))
        {
            self.legal.clear();
            listing.list(mask, &mut self.legal);
            return Listed::Some;
        }
        // A row without seeds mostly means that a rule applies.
        let lacks_seeds = listing.usual.as_ref().is_some_and(|usual| usual.lacks_seeds(cells.occupied(self.places)));
        if lacks_seeds { Listed::NotYet } else { self.list_unusual(listing, state) }
    }

    #[inline(never)]
    fn list_unusual(&mut self, listing: &QuickListing, state: &State) -> Listed {
        let mut legal = std::mem::take(&mut self.legal);
        let is_listed = !self.check(&listing.alarm, state, Place::NONE) && self.list_by_masks(state, &mut legal);
        self.legal = legal;
        match (is_listed, self.legal.is_empty()) {
            (false, _) => Listed::NotYet,
            (_, true) => Listed::None,
            (_, false) => Listed::Some,
        }
    }

    /// Whether it is plain to see that a seat would have a move, if it were its turn.
    pub(in crate::engine) fn surely_has_move(&mut self, seat: Seat, state: &State) -> bool {
        self.quick_listing(seat).is_some_and(|listing| {
            listing.count_moves(&state.cells[..], self.places).is_some()
                && self.check(&listing.is_between_moves, state, Place::NONE)
        })
    }
}
