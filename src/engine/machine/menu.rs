//! Specialises the ways to begin a move, and the options of a choice.

use std::ops::Range;

use super::filters::Filter;
use super::program::{Amount, Mask, Set, Spot, Test, bit, can_fold, fold};
use super::specialiser::Specialiser;
use super::stretch::{SPAN, Stretch};
use crate::engine::lanes::Values;
use crate::engine::{Action, Choice, Guard, Lift, Move, Number, OriginId, Place};

/// The most groups that one rank of moves can have.
pub(super) const GROUPS: usize = 8;

/// What a menu is for.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'r> {
    Moves,
    /// The same moves, with each guard kept whole and in its place, so that the first to refuse a move can be named.
    Refusals,
    Options(&'r Choice),
}

/// The ways to begin a move, or the options of a choice.
pub(super) struct Menu {
    /// `None` if the interpreter must list them.
    pub ranks: Option<Vec<Rank>>,
    /// An offer that [lacks guards](Offer::lacks_guards) comes into every position, so masks could never list one alone.
    pub is_only_for_picks: bool,
    pub stretches: Vec<Stretch>,
}

#[derive(Default)]
pub(super) struct Rank {
    pub offers: Vec<Offer>,
    pub groups: Vec<Group>,
}

impl Rank {
    /// Each with its index.
    #[inline(always)]
    pub fn groups_of(&self, offer: &Offer) -> impl Iterator<Item = (usize, &Group)> + Clone {
        (offer.groups.start..).zip(&self.groups[offer.groups.clone()])
    }
}

/// The moves of one action.
pub(super) struct Offer {
    /// The guards that read only the position, one by one and all together.
    pub gates: Vec<(OriginId, Test)>,
    pub gate: Test,
    /// `None` if the interpreter must list them. It then has one group, with no moves.
    pub from: Option<Set>,
    /// Every place that `from` could have, or bit 0 if the action has no place.
    pub reach: Mask,
    pub needs_seeds: bool,
    /// It has no name.
    pub is_ordinary: bool,
    /// There is a move for each number of seeds.
    pub by_number: bool,
    /// Some guards read that number, and its groups lack those. Only [picks](super::picks) can allow for them.
    pub lacks_guards: bool,
    pub groups: Range<usize>,
    pub stretches: Range<usize>,
}

/// The moves of one action in one direction, or in both if they have the same guards.
#[derive(Default)]
pub(super) struct Group {
    /// One for each direction, with no place, and the places that it is for.
    pub moves: Vec<(Move, Mask)>,
    /// The places that it could have a move for, [folded](fold).
    pub places: u64,
    pub binding: Vec<Filter>,
    /// A binding guard that is left until after the action's own preferences, since it seldom fails.
    pub last: Option<Filter>,
    /// The guards that bind only if some move can meet them: the action's own, and then those on every move.
    pub preferred: [Vec<Filter>; 2],
}

/// The bit for the place that a move begins from. A move with no place has bit 0.
pub(super) fn source_bit(place: Place) -> Mask {
    place.some().map_or(1, bit)
}

impl<'r> Specialiser<'r> {
    pub fn guard(&self, guard: &Guard) -> Option<Test> {
        Some(Test::any([
            self.test(&guard.condition)?,
            if guard.lists_moves { Test::Listing } else { Test::Constant(false) },
        ]))
    }

    /// What a place must meet for an action to lift something from it, besides having seeds if that is given too.
    fn liftable(&self, action: &Action) -> Option<(Vec<Test>, bool)> {
        let seeds = |values| self.between(self.seeds_at(self.subject()), values);
        let store = Amount::Cell(self.rules.board.store(self.me).index());
        let (enough, needs_seeds) = match action.lift {
            Lift::Nothing => return Some((Vec::new(), false)),
            _ if action.from.is_none() => return None,
            Lift::All
            | Lift::AnyNumber
            | Lift::AtMost(Number::Literal(1..))
            | Lift::Keep { seeds: 1, unless_single: true } => (Test::Constant(true), true),
            Lift::Keep { seeds: kept @ 0.., unless_single } => {
                let single = Test::all([Test::Constant(unless_single), seeds(Values::exactly(1))]);
                (Test::any([seeds(Values::range(kept.checked_add(1)?, i32::MAX)?), single]), true)
            }
            Lift::Enter(Number::Literal(1..)) => (self.between(store, Values::POSITIVE), false),
            _ => return None,
        };
        let frozen =
            self.rules.frozen.iter().map(|&mark| self.between(self.value_at(mark, Spot::It), Values::exactly(0)));
        Some((frozen.chain([enough]).collect(), needs_seeds))
    }

    /// Adds an action to a rank.
    fn offer(&self, index: usize, purpose: Purpose, rank: &mut Rank, stretches: &mut Vec<Stretch>) -> Option<()> {
        let (begins, names_guards) = (!matches!(purpose, Purpose::Options(_)), matches!(purpose, Purpose::Refusals));
        let (action, restrictions) =
            (&self.rules.actions[index], if begins { &self.rules.restrictions[..] } else { &[] });
        let binding = || action.guards.iter().chain(restrictions).filter(|guard| !guard.if_possible);
        let gates = binding().filter(|guard| !guard.reads_move).map(|guard| Some((guard.origin, self.guard(guard)?)));
        let gates: Vec<_> = gates.collect::<Option<_>>()?;
        let (first, by_number) = (rank.groups.len(), action.lift == Lift::AnyNumber);
        // Preferences are met as if every number passed. A pick sees that they were wrong only if it finds no move at all.
        let may_lack_guards =
            by_number && begins && (self.rules.openings == 1 || action.guards.iter().all(|guard| !guard.if_possible));
        let mut offer = Offer {
            gate: Test::all(gates.iter().map(|(_, gate)| gate.clone())),
            gates,
            from: None,
            reach: 0,
            needs_seeds: false,
            is_ordinary: action.name.is_empty(),
            by_number,
            lacks_guards: false,
            groups: first..first + 1,
            stretches: stretches.len()..stretches.len(),
        };
        let mut specialise = || {
            let (order, from) = match &action.from {
                Some(places) => (self.order(places)?, self.set(places)?),
                None => (vec![Place::NONE], Set::Fixed(1)),
            };
            let (from, kept) = match from {
                Set::Where(inner, kept) => (*inner, kept),
                from => (from, Test::Constant(true)),
            };
            let reach = order.iter().copied().map(source_bit).sum::<Mask>();
            let reach = if let Set::Fixed(places) = from { places & reach } else { reach };
            offer.reach = Some(reach).filter(|&reach| can_fold(reach))?;
            let mut groups: Vec<Group> = Vec::new();
            for heading in (0..action.headings.len().max(1)).map(|at| action.headings.get(at)) {
                let direction = heading.map_or(self.way?.1, |heading| heading.direction);
                let chosen = Move { action: index as u16, place: Place::NONE, direction, seeds: 0 };
                let known = self.considering(chosen, begins);
                let filter = |test| Filter::new(self.rules, test, reach, begins && action.from.is_some());
                let whole = |guard: &Guard| {
                    Some(Filter { origin: names_guards.then_some(guard.origin), ..filter(known.guard(guard)?) })
                };
                let (mut tests, mut slow, mut places);
                ((tests, offer.needs_seeds), slow, places) = (known.liftable(action)?, Vec::new(), !0);
                tests.push(kept.clone());
                let guards = binding().filter(|guard| guard.reads_move);
                for guard in heading.map(|heading| &heading.guard).into_iter().chain(guards) {
                    if names_guards && !guard.condition.is_true() {
                        slow.push(whole(guard)?);
                        continue;
                    }
                    let test = known.guard(guard);
                    offer.lacks_guards |= test.is_none();
                    let parts = test.or(may_lack_guards.then_some(Test::Constant(true)))?.conjuncts().into_iter();
                    let (swift, others): (Vec<_>, _) = parts.partition(|part| filter(part.clone()).is_swift());
                    tests.extend(swift);
                    slow.extend((!others.is_empty()).then(|| filter(Test::all(others))));
                }
                let mut binding = Vec::new();
                for test in Test::all(tests).conjuncts() {
                    match test {
                        Test::In(Spot::It, members) => places &= members,
                        test => binding.push(filter(test)),
                    }
                }
                binding.extend(slow);
                let preferred = |guards: &'r [Guard]| {
                    guards.iter().filter(|guard| guard.if_possible).map(whole).collect::<Option<_>>()
                };
                let preferred = [preferred(&action.guards)?, preferred(restrictions)?];
                let last = binding.pop_if(|filter| !names_guards && filter.test.forbids_endless());
                if !groups
                    .last()
                    .is_some_and(|it| (&it.binding, &it.last, &it.preferred) == (&binding, &last, &preferred))
                {
                    groups.push(Group { binding, last, preferred, ..Group::default() });
                }
                let group = groups.last_mut()?;
                group.moves.push((chosen, places));
                group.places |= fold(places & reach);
            }
            stretches.extend(Stretch::all(&order, &groups, first, stretches.len())?);
            (offer.from, offer.groups.end, offer.stretches.end) = (Some(from), first + groups.len(), stretches.len());
            Some(groups)
        };
        let groups = specialise();
        // Masks are of no use if the interpreter must list this action in every position.
        (groups.is_some() || !offer.gate.is(true) || action.rank > self.rules.actions[0].rank).then_some(())?;
        rank.groups.extend(groups.unwrap_or_else(|| vec![Group::default()]));
        rank.offers.push(offer);
        (rank.groups.len() <= GROUPS).then_some(())
    }
}

impl Menu {
    #[cold]
    pub fn new<'r>(known: impl Fn() -> Specialiser<'r>, purpose: Purpose) -> Self {
        let choice = if let Purpose::Options(choice) = purpose { Some(choice) } else { None };
        let (rules, begins, mut ranks, mut stretches) = (known().rules, choice.is_none(), Vec::new(), Vec::new());
        let is_listed = known().with_masks().filter(|()| !begins || rules.unranked_swap.is_none()).and_then(|()| {
            choice.map_or(0..rules.openings, |choice| choice.options.clone()).try_for_each(|index| {
                if ranks.is_empty() || (begins && rules.actions[index].rank > rules.actions[index - 1].rank) {
                    ranks.push(Rank::default());
                }
                known().offer(index, purpose, ranks.last_mut()?, &mut stretches)
            })
        });
        let is_only_for_picks =
            ranks.first().is_some_and(|rank| rank.offers.iter().any(|offer| offer.lacks_guards && offer.gate.is(true)));
        Self { ranks: is_listed.map(|()| ranks), is_only_for_picks, stretches }
    }

    /// How many numbers its moves take up. The last is for a pass.
    #[inline(always)]
    pub fn numbers(&self) -> usize {
        SPAN * self.stretches.len() + 1
    }

    /// More than the seeds that any of its moves can name, in a position that fits in bytes.
    pub fn most_named(&self) -> usize {
        if self.ranks.iter().flatten().flat_map(|rank| &rank.offers).any(|offer| offer.by_number) { 256 } else { 1 }
    }

    #[inline(always)]
    pub fn numbered(&self, number: usize) -> Move {
        self.stretches.get(number / SPAN).map_or(Move::PASS, |stretch| stretch.moves[number % SPAN])
    }
}
