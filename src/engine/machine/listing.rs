//! Lists moves by narrowing masks of the places that they could begin from.

use std::ops::Range;

use super::evaluate::occupied;
use super::filters::Filter;
use super::program::{Amount, Mask, Set, Spot, Test, bit};
use super::specialiser::Specialiser;
use super::{Site, Way};
use crate::engine::lanes::Values;
use crate::engine::{Action, Guard, Interpreter, Lift, Move, Number, Place, Rules, Stage, State};

/// The most groups that one rank of moves can have.
const GROUPS: usize = 8;
/// The most directions that a group can have, and so the most moves from one place.
const GROUP_MOVES: usize = 6;

/// The ways to begin a move, or the options of a choice.
pub(super) struct Menu {
    /// `None` if the interpreter must list them.
    pub ranks: Option<Vec<Rank>>,
}

pub(super) struct Rank {
    pub offers: Vec<Offer>,
    pub groups: Vec<Group>,
}

/// The moves of one action.
pub(super) struct Offer {
    /// The guards that read only the position.
    pub gate: Test,
    /// `None` if the interpreter must list them.
    pub from: Option<Set>,
    pub needs_seeds: bool,
    /// It has no name.
    pub is_ordinary: bool,
    /// There is a move for each number of seeds.
    pub by_number: bool,
    pub groups: Range<usize>,
    /// The places in order, or `Place::NONE` alone.
    pub order: Vec<Place>,
    /// The same, as moves of the first group.
    pub stretches: Vec<Stretch>,
}

/// The moves of one action in one direction, or in both if they have the same guards.
pub(super) struct Group {
    /// One for each direction, with no place, and the places that it is for.
    pub moves: Vec<(Move, Mask)>,
    pub binding: Vec<Filter>,
    /// The guards that bind only if some move can meet them: the action's own, and then those on every move.
    pub preferred: [Vec<Filter>; 2],
}

/// Some neighbouring places, and their moves for each pattern of them.
#[derive(Clone)]
pub(super) struct Stretch<T = Move, const SPAN: usize = 6> {
    shift: u32,
    /// There is one for each of the `1 << SPAN` patterns.
    lists: Box<[([T; SPAN], u8)]>,
}

#[inline(always)]
fn moves_at(each: &[(Move, Mask)], place: Place) -> impl Iterator<Item = Move> {
    let allowed = each.iter().filter(move |(_, places)| places & place.some().map_or(1, bit) != 0);
    allowed.map(move |&(chosen, _)| Move { place, ..chosen })
}

/// An action with no place has one move, at bit 0.
pub(super) fn stretches<T: Copy, const SPAN: usize>(
    order: &[Place],
    each: &[(Move, Mask)],
    form: impl Fn(Move) -> T,
) -> Vec<Stretch<T, SPAN>> {
    let index = |place: &Place| place.some().map_or(0, Place::index);
    let bounds = |places: &[Place]| {
        places.iter().map(index).fold((usize::MAX, 0), |(low, high), at| (low.min(at), high.max(at)))
    };
    let (mut rest, mut stretches) = (order, Vec::new());
    while !rest.is_empty() {
        let fits = |&length: &usize| {
            let (low, high) = bounds(&rest[..length]);
            high - low < SPAN && rest[..length].iter().flat_map(|&place| moves_at(each, place)).count() <= SPAN
        };
        let places;
        (places, rest) = rest.split_at((1..=rest.len()).take_while(fits).count());
        let low = bounds(places).0;
        let list = |pattern: usize| {
            let (mut moves, mut count) = ([form(Move::PASS); SPAN], 0);
            for &place in places.iter().filter(|place| pattern >> (index(place) - low) & 1 == 1) {
                for chosen in moves_at(each, place) {
                    (moves[count], count) = (form(chosen), count + 1);
                }
            }
            (moves, count as u8)
        };
        stretches.push(Stretch { shift: low as u32, lists: (0..1 << SPAN).map(list).collect() });
    }
    stretches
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

    /// Adds an action to a rank. `begins` says that it is a way to begin a move, and no option.
    fn offer(&self, index: usize, begins: bool, rank: &mut Rank) -> Option<()> {
        let (action, restrictions) =
            (&self.rules.actions[index], if begins { &self.rules.restrictions[..] } else { &[] });
        let binding = || action.guards.iter().chain(restrictions).filter(|guard| !guard.if_possible);
        let gate =
            binding().filter(|guard| !guard.reads_move).map(|guard| self.guard(guard)).collect::<Option<Vec<_>>>()?;
        let (first, by_number) = (rank.groups.len(), action.lift == Lift::AnyNumber);
        let mut offer = Offer {
            gate: Test::all(gate),
            from: None,
            needs_seeds: false,
            is_ordinary: action.name.is_empty(),
            by_number,
            groups: first..first,
            order: Vec::new(),
            stretches: Vec::new(),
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
            let mut groups: Vec<Group> = Vec::new();
            for heading in (0..action.headings.len().max(1)).map(|at| action.headings.get(at)) {
                let direction = heading.map_or(self.way?.1, |heading| heading.direction);
                let chosen = Move { action: index as u16, place: Place::NONE, direction, seeds: 0 };
                let known = self.considering(chosen, begins);
                let reach = if action.from.is_some() { order.iter().copied().map(bit).sum() } else { 0 };
                let filter = |test| Filter::new(self.rules, test, reach, begins && action.from.is_some());
                let (mut tests, mut slow, mut places);
                ((tests, offer.needs_seeds), slow, places) = (known.liftable(action)?, Vec::new(), !0);
                tests.push(kept.clone());
                let guards = binding().filter(|guard| guard.reads_move);
                for guard in heading.map(|heading| &heading.guard).into_iter().chain(guards) {
                    let parts = known.guard(guard)?.conjuncts().into_iter();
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
                    let guards = guards.iter().filter(|guard| guard.if_possible);
                    guards.map(|guard| Some(filter(known.guard(guard)?))).collect::<Option<_>>()
                };
                let preferred = [preferred(&action.guards)?, preferred(restrictions)?];
                let is_like = |last: &&mut Group| {
                    last.moves.len() < GROUP_MOVES && last.binding == binding && last.preferred == preferred
                };
                match groups.last_mut().filter(is_like) {
                    Some(last) => last.moves.push((chosen, places)),
                    None => groups.push(Group { moves: vec![(chosen, places)], binding, preferred }),
                }
            }
            (first + groups.len() <= GROUPS).then_some(())?;
            (offer.from, offer.groups.end) = (Some(from), first + groups.len());
            (offer.stretches, offer.order) = (stretches(&order, &groups[0].moves, |chosen| chosen), order);
            rank.groups.extend(groups);
            Some(())
        };
        specialise();
        rank.offers.push(offer);
        Some(())
    }
}

impl Menu {
    #[cold]
    pub fn new(rules: &Rules, way: &Way, site: &Site, options: Option<Range<usize>>) -> Self {
        let known = || Specialiser::new(rules, way, site.here);
        let (begins, mut ranks) = (options.is_none(), Vec::<Rank>::new());
        let is_listed = known().with_masks().filter(|()| !begins || rules.unranked_swap.is_none()).and_then(|()| {
            options.unwrap_or(0..rules.openings).try_for_each(|index| {
                if ranks.is_empty() || (begins && rules.actions[index].rank > rules.actions[index - 1].rank) {
                    ranks.push(Rank { offers: Vec::new(), groups: Vec::new() });
                }
                known().offer(index, begins, ranks.last_mut()?)
            })
        });
        Self { ranks: is_listed.map(|()| ranks) }
    }
}

impl<'r> Interpreter<'r> {
    #[inline(always)]
    fn menu(&self, state: &State) -> &'r Menu {
        let (way, site) = self.site(state);
        site.moves.get_or_init(|| Menu::new(self.rules, way, site, None))
    }

    /// Fills `moves`, and says whether it could.
    pub(in crate::engine) fn list_by_masks(&mut self, state: &State, moves: &mut Vec<Move>) -> bool {
        let menu = match state.stage {
            Stage::Move => self.menu(state),
            Stage::Choice { event, rule, chooser } if chooser == state.mover => {
                let Some(choice) = &self.rules.on(event)[rule as usize].choice else { return false };
                let (way, site) = self.site(state);
                let Some(menu) = site.choices.get(choice.options.start) else { return false };
                menu.get_or_init(|| Menu::new(self.rules, way, site, Some(choice.options.clone())))
            }
            _ => return false,
        };
        menu.ranks.as_ref().is_some_and(|ranks| self.list_ranks(ranks, state, occupied(state, self.places), moves))
    }

    #[inline(never)]
    fn list_ranks(&mut self, ranks: &[Rank], state: &State, occupied: Mask, moves: &mut Vec<Move>) -> bool {
        moves.clear();
        for Rank { offers, groups } in ranks {
            let mut masks = [0; GROUPS];
            for offer in offers {
                let Some(from) = self.begun_from(offer, state, occupied) else { return false };
                if from != 0 {
                    let (groups, masks) = (&groups[offer.groups.clone()], &mut masks[offer.groups.clone()]);
                    for (group, mask) in groups.iter().zip(masks.iter_mut()) {
                        *mask = from & group.places();
                        for filter in &group.binding {
                            if *mask == 0 {
                                break;
                            }
                            *mask = self.filter(filter, *mask, state, occupied);
                        }
                    }
                    self.prefer_by_masks(groups, 0, masks, state, occupied);
                }
            }
            self.prefer_by_masks(groups, 1, &mut masks[..groups.len()], state, occupied);
            for offer in offers {
                offer.list(&groups[offer.groups.clone()], &masks[offer.groups.clone()], state, moves);
            }
            self.fuel -= moves.len() as i64;
            if !moves.is_empty() {
                break;
            }
        }
        true
    }

    /// The places that an action could begin from. `None` if the interpreter must list its moves.
    #[inline(always)]
    fn begun_from(&mut self, offer: &Offer, state: &State, occupied: Mask) -> Option<Mask> {
        if !self.check_at_rest(&offer.gate, state, occupied) {
            return Some(0);
        }
        let from = self.members(offer.from.as_ref()?, state, state.cursor.here);
        (!offer.needs_seeds || !self.gives_up_trace()).then_some(if offer.needs_seeds { from & occupied } else { from })
    }

    /// `whose` is an index into [`Group::preferred`].
    #[inline(always)]
    fn prefer_by_masks(&mut self, groups: &[Group], whose: usize, masks: &mut [Mask], state: &State, occupied: Mask) {
        for guard in 0..groups.first().map_or(0, |group| group.preferred[whose].len()) {
            let mut left = [0; GROUPS];
            for ((group, &mask), left) in groups.iter().zip(&*masks).zip(&mut left).filter(|((_, mask), _)| **mask != 0)
            {
                *left = self.filter(&group.preferred[whose][guard], mask, state, occupied);
            }
            if left[..masks.len()].iter().any(|&mask| mask != 0) {
                masks.copy_from_slice(&left[..masks.len()]);
            }
        }
    }
}

impl Group {
    /// The places that it has any move for.
    #[inline(always)]
    pub fn places(&self) -> Mask {
        self.moves.iter().fold(0, |all, (_, places)| all | places)
    }
}

impl Offer {
    #[inline(always)]
    fn list(&self, groups: &[Group], masks: &[Mask], state: &State, moves: &mut Vec<Move>) {
        let all = masks.iter().fold(0, |all, mask| all | mask);
        if all == 0 {
            return;
        } else if !self.by_number && masks[1..].iter().all(|&mask| mask == 0) {
            return self
                .stretches
                .iter()
                .for_each(|stretch| stretch.list(((all >> stretch.shift) as u64).rotate_left(stretch.shift), moves));
        }
        for (&place, bit) in
            self.order.iter().map(|place| (place, place.some().map_or(1, bit))).filter(|it| all & it.1 != 0)
        {
            for (group, _) in groups.iter().zip(masks).filter(|(_, mask)| *mask & bit != 0) {
                for chosen in moves_at(&group.moves, place) {
                    match self.by_number {
                        true => moves
                            .extend((1..state.seeds(place) + 1).map(|seeds| Move { seeds: seeds as u16, ..chosen })),
                        false => moves.push(chosen),
                    }
                }
            }
        }
    }
}

impl<T, const SPAN: usize> Stretch<T, SPAN> {
    /// The moves from those of its places that a mask has, and how many of them count.
    #[inline(always)]
    pub fn moves(&self, mask: u64) -> &([T; SPAN], u8) {
        &self.lists[mask.rotate_right(self.shift) as usize % (1 << SPAN)]
    }
}

impl Stretch {
    #[inline(always)]
    pub fn list(&self, mask: u64, moves: &mut Vec<Move>) {
        let (list, count) = self.moves(mask);
        // Copying them all and dropping some is quicker than a copy whose length varies.
        let length = moves.len() + usize::from(*count);
        moves.extend_from_slice(list);
        moves.truncate(length);
    }
}
