//! The quickest way to list moves, for the usual position: no rule comes before the move, and one action makes them all.

use super::filters::{Filter, Scan};
use super::listing::{Menu, Offer, Rank, Stretch, stretches};
use super::program::{Amount, Leaf, Mask, Set, Test, places_in};
use super::{Site, Way};
use crate::engine::lanes::{Cells, Values};
use crate::engine::{BuiltinNumber, Effect, Event, Interpreter, Lifetime, Move, OriginId, Place, Rules, Seat, State};

/// The most seeds that a calm position may have to choose a number from.
const MOST_NUMBERS: u16 = 127;
/// See [`QuickListing::number_of`].
pub(super) const PASS_NUMBER: u8 = 255;

/// What came of listing a position's moves before reading its rules.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Listed {
    Some,
    None,
    /// A rule could apply first, or the moves need more care.
    NotYet,
}

/// For one mover. A position is calm if no rule can apply before his move.
pub(in crate::engine) struct QuickListing {
    /// A position is calm if it has seeds in each of these, no leaf passes, and no alarm.
    needs: [u64; 2],
    leaves: Vec<Leaf>,
    alarms: Vec<(Test, Hush)>,
    /// `None` if no one action is the usual one.
    usual: Option<Usual>,
    /// The rule by which he passes whenever there is no usual move, as long as another can move.
    pub(super) passes: Option<OriginId>,
}

/// How cells alone can show that an alarm is not raised.
enum Hush {
    /// None of these passes.
    Signs(Vec<Leaf>),
    /// The seeds in so many holes do not come to one of these values.
    InHoles(usize, Values),
    /// One of these places passes every scan.
    Found(u64, Vec<Scan>),
}

impl Hush {
    fn new(rules: &Rules, alarm: Test) -> Self {
        let holes = rules.board.holes();
        if let Test::Between(amount, values) = &alarm
            && **amount == Amount::Sum(0..holes)
        {
            return Self::InHoles(holes, *values);
        } else if let Test::Some(set) = alarm.clone().not()
            && let Set::Tested(places, both) = *set
            && let Some(scans) = both.0.scans()
        {
            return Self::Found(places as u64, scans);
        }
        Self::Signs(alarm.signs())
    }

    #[inline(always)]
    fn holds(&self, cells: &(impl Cells + ?Sized)) -> bool {
        match self {
            Self::Signs(signs) => !Leaf::any(signs, cells),
            Self::InHoles(holes, values) => !values.contains(cells.in_holes(*holes)),
            Self::Found(places, scans) => scans.iter().fold(*places, |found, scan| found & scan.read(cells)) != 0,
        }
    }
}

struct Usual {
    action: u16,
    from: u64,
    /// Each with whether it binds only if some move can meet it.
    filters: Vec<(Filter, bool)>,
    /// The same, if each is a scan and nothing else has to be read.
    scans: Option<Vec<(Scan, bool)>>,
    stretches: Vec<Stretch>,
    /// The same by [`QuickListing::number_of`].
    numbers: Vec<Stretch<u8, 8>>,
    /// A place from which any number of seeds may be sown as well, with a move for each.
    numbered: Option<(Place, Vec<Move>)>,
    /// The action's moves in other directions. Most positions have none.
    others: Vec<(Mask, Vec<Filter>)>,
    /// What it comes to if there are no such moves. A later rank may have others.
    if_empty: Listed,
    /// If cells alone can show that it has a move: none of these leaves passes, and each scan finds the place.
    signs: Option<(Vec<Leaf>, Vec<Scan>)>,
}

impl QuickListing {
    #[cold]
    fn new(rules: &Rules, way: &Way, site: &Site) -> Self {
        let before_move =
            [Event::Position, Event::TurnStart].into_iter().flat_map(|event| way.rules(rules, site, event));
        let mut alarms: Vec<Test> = before_move.map(|rule| rule.whole_test()).collect();
        let ranks = site.moves.get_or_init(|| Menu::new(rules, way, site, None)).ranks.as_deref();
        let mut more = Vec::new();
        let usual = ranks.filter(|_| rules.board.places() <= 64).and_then(|ranks| Usual::new(ranks, &mut more));
        alarms.extend(more.into_iter().filter(|_| usual.is_some()));
        let mut listing = Self { needs: [!0; 2], leaves: Vec::new(), alarms: Vec::new(), usual, passes: None };
        for alarm in Test::any(alarms).disjuncts() {
            match alarm {
                Test::Cell(leaf) => listing.leaves.push(leaf),
                // A position that has stood before is never calm.
                Test::Builtin(BuiltinNumber::Repetitions, values) if !values.contains(0) => {}
                Test::Occupied(mask, false) if listing.need(mask) => {}
                alarm => listing.alarms.push((alarm.clone(), Hush::new(rules, alarm))),
            }
        }
        let stuck = way.rules(rules, site, Event::Stuck).first().filter(|rule| rule.whole_test().is(true));
        let stuck = stuck.map(|rule| &rules.on(Event::Stuck)[rule.index as usize]);
        let is_stuck = listing.usual.as_ref().is_some_and(|usual| usual.if_empty == Listed::None);
        listing.passes = stuck.filter(|rule| is_stuck && rule.effects == [Effect::Pass]).map(|rule| rule.origin);
        listing
    }

    /// A move's number, if it is a usual one. Those that name a number of seeds come from 128 on.
    pub(super) fn number_of(&self, chosen: Move) -> Option<usize> {
        let usual = self.usual.as_ref()?;
        if chosen == Move::PASS {
            return Some(PASS_NUMBER.into());
        }
        let named = usual.numbered.as_ref().and_then(|(_, moves)| moves.get(usize::from(chosen.seeds).wrapping_sub(1)));
        let is_named = named == Some(&chosen);
        (chosen.action == usual.action)
            .then(|| number_by_place(chosen).into())
            .or(is_named.then(|| 127 + usize::from(chosen.seeds)))
    }

    /// Whether the position is calm, unless there is an alarm.
    #[inline(always)]
    fn seems_calm(&self, cells: &(impl Cells + ?Sized), occupied: u64) -> bool {
        occupied & self.needs[0] != 0 && occupied & self.needs[1] != 0 && !Leaf::any(&self.leaves, cells)
    }

    /// As [`Interpreter::usual_places`], as far as cells alone can tell.
    #[inline(always)]
    pub(super) fn usual_places(&self, cells: &impl Cells, places: usize) -> Option<u64> {
        let occupied = cells.occupied(places);
        let is_calm = self.seems_calm(cells, occupied) && self.alarms.iter().all(|(_, hush)| hush.holds(cells));
        self.usual.as_ref().filter(|_| is_calm)?.scanned(cells, occupied)
    }

    /// Whether [`Interpreter::usual_places`] can tell more than the cells do.
    pub(super) fn may_read_more(&self) -> bool {
        self.usual.as_ref().is_some_and(|usual| usual.scans.is_none() || !self.alarms.is_empty())
    }

    /// How many usual moves there are from some places, unless one can name a number.
    #[inline(always)]
    pub(super) fn count_moves(&self, mask: u64) -> Option<usize> {
        let usual = self.usual.as_ref().filter(|usual| usual.numbered.is_none())?;
        Some(usual.numbers.iter().map(|stretch| usize::from(stretch.moves(mask).1)).sum())
    }

    /// Lists the usual moves from some places by their numbers, and gives how many there are, unless they are too many.
    #[inline(always)]
    pub(super) fn number_moves(&self, mask: u64, cells: &impl Cells, numbers: &mut [u8; 512]) -> Option<usize> {
        let (usual, mut count) = (self.usual.as_ref()?, 0_u8);
        let mut stretches = &usual.numbers[..];
        while let [stretch, rest @ ..] = stretches {
            let (list, length) = stretch.moves(mask);
            numbers[count.into()..][..list.len()].copy_from_slice(list);
            (count, stretches) = (count.wrapping_add(*length), rest);
        }
        let Some((place, _)) = &usual.numbered else { return Some(count.into()) };
        let named: [u8; 128] = std::array::from_fn(|at| 128 + at as u8);
        numbers[count.into()..][..named.len()].copy_from_slice(&named);
        let seeds = cells.value(place.index());
        (seeds <= MOST_NUMBERS.into()).then(|| usize::from(count) + seeds as usize)
    }

    fn need(&mut self, mask: Mask) -> bool {
        let slot =
            u64::try_from(mask).ok().and_then(|mask| self.needs.iter_mut().find(|need| [mask, !0].contains(need)));
        slot.map(|need| *need = mask as u64).is_some()
    }
}

fn number_by_place(chosen: Move) -> u8 {
    (chosen.place.0 as u8) << 1 | chosen.direction as u8
}

impl Usual {
    /// The places that its moves begin from, if scans can tell.
    #[inline(always)]
    fn scanned(&self, cells: &(impl Cells + ?Sized), occupied: u64) -> Option<u64> {
        let mut mask = self.from & occupied;
        for (scan, if_possible) in self.scans.as_ref()? {
            let left = scan.read(cells) & mask;
            mask = std::hint::select_unpredictable((left == 0) & *if_possible, mask, left);
        }
        Some(mask)
    }

    /// Adds an alarm for each way in which another action could come into it.
    fn new(ranks: &[Rank], alarms: &mut Vec<Test>) -> Option<Self> {
        let is_usual =
            |offer: &Offer| offer.needs_seeds && !offer.by_number && offer.from.is_some() && offer.is_ordinary;
        let at = ranks.iter().position(|rank| rank.offers.iter().any(is_usual))?;
        let Rank { offers, groups } = &ranks[at];
        let index = offers.iter().position(is_usual)?;
        let (offer, group) = (&offers[index], &groups[offers[index].groups.start]);
        let Some(Set::Fixed(from)) = offer.from else { return None };
        let mut usual = Self {
            action: group.moves[0].0.action,
            from: (from & group.places()) as u64,
            filters: Vec::new(),
            scans: None,
            stretches: offer.stretches.clone(),
            numbers: stretches(&offer.order, &group.moves, number_by_place),
            numbered: None,
            others: groups[offer.groups.clone()][1..]
                .iter()
                .map(|it| (from & it.places(), it.binding.clone()))
                .collect(),
            if_empty: if at + 1 == ranks.len() { Listed::None } else { Listed::NotYet },
            signs: Some(offer.gate.clone().not().signs()).zip(group.binding.iter().map(Filter::scan).collect()),
        };
        // Where the other directions are as usual as the first, they would be read twice.
        if usual.others.iter().any(|(places, _)| places.count_ones() >= usual.from.count_ones()) {
            let waivers = std::mem::take(&mut usual.others).into_iter().map(|(_, filters)| {
                filters.into_iter().find(|filter| filter.test.is(false)).map(|filter| filter.waiver)
            });
            alarms.extend(waivers.collect::<Option<Vec<_>>>()?);
        }
        let mut others: Vec<&Offer> = ranks[..at].iter().flat_map(|rank| &rank.offers).collect();
        others.extend(offers[..index].iter().chain(&offers[index + 1..]));
        if let ([last], Some(reserve)) = (&offers[index + 1..], groups.last())
            && let Some(Set::Fixed(place)) = last.from
            && (last.by_number, last.groups.len(), place.count_ones()) == (true, 1, 1)
            && last.gate.is(true)
            && let ([(chosen, Mask::MAX)], [], [[], []]) =
                (&reserve.moves[..], &reserve.binding[..], reserve.preferred.each_ref().map(Vec::as_slice))
        {
            let place = places_in(place).next()?;
            usual.numbered = Some((place, (1..=MOST_NUMBERS).map(|seeds| Move { place, seeds, ..*chosen }).collect()));
            others.pop();
        }
        if others.iter().any(|other| other.gate.is(true)) {
            return None;
        }
        alarms.extend(others.iter().map(|other| other.gate.clone()).chain([offer.gate.clone().not()]));
        let preferred = group.preferred.iter().flatten().map(|filter| (filter, true));
        for (filter, if_possible) in group.binding.iter().map(|filter| (filter, false)).chain(preferred) {
            match (&filter.waiver, &filter.test) {
                (Test::Occupied(_, true), Test::After(_)) => alarms.push(filter.waiver.clone().not()),
                _ => usual.filters.push((filter.clone(), if_possible)),
            }
        }
        let scans = usual.filters.iter().map(|(filter, if_possible)| Some((filter.scan()?, *if_possible)));
        usual.scans = scans.collect::<Option<_>>().filter(|_| usual.others.is_empty());
        Some(usual)
    }
}

impl<'r> Interpreter<'r> {
    #[cold]
    fn find_quick_listing(&mut self, state: &State) -> Option<&'r QuickListing> {
        let listing = self.plan.quick_listings.get(state.mover.index())?;
        let (way, site) = self.site(state);
        Some(
            self.quick_listings[state.mover.index() % 8]
                .insert(listing.get_or_init(|| QuickListing::new(self.rules, way, site))),
        )
    }

    /// Lists the moves of a position that play has come to, unless a rule could apply first. The cursor is at rest.
    #[inline(always)]
    pub(in crate::engine) fn list_quickly(&mut self, state: &State, cells: &(impl Cells + ?Sized)) -> Listed {
        let Some(listing) = self.quick_listings[state.mover.index() % 8].or_else(|| self.find_quick_listing(state))
        else {
            return Listed::NotYet;
        };
        let occupied = cells.occupied(self.places);
        if self.repetitions > 0
            || !listing.seems_calm(cells, occupied)
            || (!listing.alarms.is_empty() && self.is_alarmed(listing, state, cells))
        {
            return Listed::NotYet;
        }
        let Some(usual) = &listing.usual else { return self.list_unusual(state) };
        let Some(mask) = usual.scanned(cells, occupied).or_else(|| self.narrow(usual, state, occupied)) else {
            return self.list_unusual(state);
        };
        self.legal.clear();
        for stretch in &usual.stretches {
            stretch.list(mask, &mut self.legal);
        }
        if let Some((place, moves)) = &usual.numbered {
            let Some(moves) = moves.get(..cells.value(place.index()) as usize) else { return Listed::NotYet };
            self.legal.extend_from_slice(moves);
        }
        if self.legal.is_empty() { usual.if_empty } else { Listed::Some }
    }

    /// The places that the moves of a new position begin from, if it is calm and they are all usual.
    #[inline(never)]
    pub(super) fn usual_places(&mut self, listing: &QuickListing, state: &State, cells: &impl Cells) -> Option<u64> {
        let (usual, occupied) = (listing.usual.as_ref()?, cells.occupied(self.places));
        (listing.seems_calm(cells, occupied) && !self.is_alarmed(listing, state, cells)).then_some(())?;
        usual.scanned(cells, occupied).or_else(|| self.narrow(usual, state, occupied)).filter(|_| self.fuel >= 0)
    }

    #[inline(never)]
    fn is_alarmed(&mut self, listing: &QuickListing, state: &State, cells: &(impl Cells + ?Sized)) -> bool {
        listing.alarms.iter().any(|(alarm, hush)| !hush.holds(cells) && self.check(alarm, state, Place::NONE))
    }

    #[inline(never)]
    fn narrow(&mut self, usual: &Usual, state: &State, occupied: u64) -> Option<u64> {
        let (mut mask, occupied) = (Mask::from(usual.from & occupied), Mask::from(occupied));
        for (places, filters) in &usual.others {
            (filters.iter().fold(places & occupied, |mask, filter| self.filter(filter, mask, state, occupied)) == 0)
                .then_some(())?;
        }
        for (filter, if_possible) in &usual.filters {
            let left = self.filter(filter, mask, state, occupied);
            mask = if left == 0 && *if_possible { mask } else { left };
        }
        Some(mask as u64)
    }

    #[inline(never)]
    fn list_unusual(&mut self, state: &State) -> Listed {
        let mut legal = std::mem::take(&mut self.legal);
        let is_listed = self.list_by_masks(state, &mut legal);
        self.legal = legal;
        match (is_listed, self.legal.is_empty()) {
            (false, _) => Listed::NotYet,
            (_, true) => Listed::None,
            (_, false) => Listed::Some,
        }
    }

    /// Whether it is plain to see that a seat would have a move, if it were its turn.
    pub(in crate::engine) fn surely_has_move(&self, seat: Seat, cells: &(impl Cells + ?Sized)) -> bool {
        let usual = self.quick_listings[seat.index() % 8].and_then(|listing| listing.usual.as_ref());
        let Some(Usual { from, signs: Some((objections, filters)), .. }) = usual else { return false };
        self.plan.transient[Lifetime::Move as usize].is_empty()
            && !Leaf::any(objections, cells)
            && filters.iter().fold(from & cells.occupied(self.places), |mask, scan| mask & scan.read(cells)) != 0
    }
}
