//! Lists moves by narrowing masks of the places that they could begin from, in one position or in many at once.

use super::filters::Filter;
use super::image::Image;
use super::menu::{GROUPS, Group, Menu, Offer, Purpose, Rank};
use super::program::{Mask, Test, each, fold};
use super::specialiser::Specialiser;
use crate::engine::lanes::Cells;
use crate::engine::{Interpreter, Move, Stage, State};

/// `N` positions with one mover. A set of them, such as `among`, has a bit for each. Masks of places are [folded](fold).
pub(super) trait Positions<const N: usize> {
    /// Those in which a test passes.
    fn holds(&mut self, test: &Test, among: u64) -> u64;
    /// Fills in those of some places that an action could begin from, and gives the positions that have any.
    fn sources(&mut self, offer: &Offer, places: u64, among: u64, masks: &mut [u64; N]) -> u64;
    /// Keeps the places that pass a guard, and gives the positions that have any left.
    fn narrow(&mut self, filter: &Filter, among: u64, masks: &mut [u64; N]) -> u64;
    /// Is told of the places before and after each guard. A preference that no move meets leaves them alike.
    #[inline(always)]
    fn note_narrowing(&mut self, _: &Filter, _before: &[u64; N], _after: &[u64; N]) {}
}

/// For each group of a rank: the positions in which it has moves, and the places that those begin from.
pub(super) struct Found<const N: usize> {
    live: [u64; GROUPS],
    /// They mean nothing for an action that has no move in any position.
    pub masks: [[u64; N]; GROUPS],
    spare: [[u64; N]; GROUPS],
}

impl<const N: usize> Found<N> {
    pub const NONE: Self = Self { live: [0; _], masks: [[0; N]; _], spare: [[0; N]; _] };

    /// Finds a rank's moves in some positions, and gives those that have any.
    #[inline(always)]
    pub fn find(&mut self, rank: &Rank, positions: &mut impl Positions<N>, among: u64) -> u64 {
        self.live = [0; _];
        for offer in &rank.offers {
            let open = positions.holds(&offer.gate, among);
            if open == 0 {
                continue;
            }
            self.bind(rank, offer, positions, [among, open]);
            if rank.groups_of(offer).any(|(_, group)| group.last.is_some()) {
                self.prefer_and_bind_last(rank, offer, positions, [among, open]);
            } else {
                self.prefer(rank.groups_of(offer), 0, positions);
            }
        }
        self.prefer((0..).zip(&rank.groups), 1, positions);
        self.live.iter().fold(0, |all, live| all | live)
    }

    /// Finds the moves of an action that meet its binding guards. `open` are those among some positions that pass its gate.
    #[inline(always)]
    fn bind(&mut self, rank: &Rank, offer: &Offer, positions: &mut impl Positions<N>, [among, open]: [u64; 2]) {
        for (at, group) in rank.groups_of(offer) {
            let masks = &mut self.masks[at % GROUPS];
            let mut live = positions.sources(offer, group.places, open, masks);
            each(among ^ open).for_each(|index| masks[index % N] = 0);
            for filter in &group.binding {
                if live == 0 {
                    break;
                }
                let before = *masks;
                live = positions.narrow(filter, live, masks);
                positions.note_narrowing(filter, &before, masks);
            }
            self.live[at % GROUPS] = live;
        }
    }

    /// Taking the preferences first finds the same moves with fewer looks ahead, if a preferred move meets the last guard.
    #[inline(never)]
    fn prefer_and_bind_last(&mut self, rank: &Rank, offer: &Offer, positions: &mut impl Positions<N>, sets: [u64; 2]) {
        let live = |found: &Self| found.live[offer.groups.clone()].iter().fold(0, |all, live| all | live);
        let before = live(self);
        self.prefer(rank.groups_of(offer), 0, positions);
        self.bind_last(rank, offer, positions);
        if live(self) != before {
            self.bind(rank, offer, positions, sets);
            self.bind_last(rank, offer, positions);
            self.prefer(rank.groups_of(offer), 0, positions);
        }
    }

    fn bind_last(&mut self, rank: &Rank, offer: &Offer, positions: &mut impl Positions<N>) {
        for (at, group) in rank.groups_of(offer) {
            if let Some(filter) = group.last.as_ref().filter(|_| self.live[at] != 0) {
                self.live[at] = positions.narrow(filter, self.live[at], &mut self.masks[at]);
            }
        }
    }

    /// The actions that have a move in any position.
    #[inline(always)]
    pub fn offers<'m>(&self, rank: &'m Rank) -> impl Iterator<Item = &'m Offer> {
        rank.offers.iter().filter(|offer| self.live[offer.groups.clone()].iter().any(|&live| live != 0))
    }

    /// `whose` is an index into [`Group::preferred`].
    #[inline(always)]
    fn prefer<'m>(
        &mut self,
        groups: impl Iterator<Item = (usize, &'m Group)> + Clone,
        whose: usize,
        positions: &mut impl Positions<N>,
    ) {
        for guard in 0..groups.clone().map(|(_, group)| group.preferred[whose].len()).max().unwrap_or(0) {
            let (before, mut met) = (self.live, 0);
            let groups = groups.clone().filter(|&(at, _)| before[at] != 0);
            for (at, group) in groups.clone() {
                self.spare[at] = self.masks[at];
                self.live[at] = positions.narrow(&group.preferred[whose][guard], before[at], &mut self.masks[at]);
                met |= self.live[at];
            }
            for (at, group) in groups {
                each(before[at] & !met).for_each(|index| self.masks[at][index % N] = self.spare[at][index % N]);
                self.live[at] |= before[at] & !met;
                positions.note_narrowing(&group.preferred[whose][guard], &self.spare[at], &self.masks[at]);
            }
        }
    }
}

/// The interpreter's own position.
pub(super) struct Single<'a, 'r> {
    machine: &'a mut Interpreter<'r>,
    state: &'a State,
    occupied: Mask,
    packed: Option<Image>,
    /// If not, the interpreter must list the moves.
    pub is_listed: bool,
}

impl<'a, 'r> Single<'a, 'r> {
    #[inline(always)]
    pub fn new(machine: &'a mut Interpreter<'r>, state: &'a State) -> Self {
        Self { occupied: state.cells.all_occupied(machine.places), packed: None, machine, state, is_listed: true }
    }
}

impl Positions<1> for Single<'_, '_> {
    #[inline(always)]
    fn holds(&mut self, test: &Test, _: u64) -> u64 {
        self.machine.check_at_rest(test, self.state, self.occupied).into()
    }

    #[inline(always)]
    fn sources(&mut self, offer: &Offer, places: u64, _: u64, [mask]: &mut [u64; 1]) -> u64 {
        let from = offer.from.as_ref().filter(|_| !offer.lacks_guards);
        let from = from.filter(|_| !offer.needs_seeds || !self.machine.gives_up_trace());
        self.is_listed &= from.is_some();
        let from = from.map_or(0, |from| self.machine.members(from, self.state, self.state.cursor.here));
        *mask = places & fold(if offer.needs_seeds { from & self.occupied } else { from });
        (*mask != 0).into()
    }

    #[inline(always)]
    fn narrow(&mut self, filter: &Filter, _: u64, [mask]: &mut [u64; 1]) -> u64 {
        *mask = self.machine.filter(filter, *mask, self.state, self.occupied, &mut self.packed);
        (*mask != 0).into()
    }
}

impl Interpreter<'_> {
    /// Fills `moves`, and says whether it could.
    #[inline(never)]
    pub(in crate::engine) fn list_by_masks(&mut self, state: &State, moves: &mut Vec<Move>) -> bool {
        let (rules, (way, site)) = (self.rules, self.site(state));
        let menu = match state.stage {
            Stage::Move => way.moves(rules, site),
            Stage::Choice { event, rule, chooser } if chooser == state.mover => {
                let Some(choice) = &rules.on(event)[rule as usize].choice else { return false };
                let Some(menu) = site.choices.get(choice.options.start) else { return false };
                menu.get_or_init(|| Menu::new(|| Specialiser::new(rules, way, site.here), Purpose::Options(choice)))
            }
            _ => return false,
        };
        let Some(ranks) = menu.ranks.as_ref().filter(|_| !menu.is_only_for_picks) else { return false };
        let (mut found, mut position) = (Found::NONE, Single::new(self, state));
        moves.clear();
        let rank = ranks.iter().find(|rank| found.find(rank, &mut position, 1) != 0 || !position.is_listed);
        for offer in rank.iter().flat_map(|rank| found.offers(rank)) {
            for stretch in &menu.stretches[offer.stretches.clone()] {
                let places = |group: usize| found.masks[group % GROUPS][0];
                if offer.by_number { stretch.list_naming(places, state, moves) } else { stretch.list(places, moves) }
            }
        }
        position.machine.fuel -= moves.len() as i64;
        position.is_listed
    }
}
