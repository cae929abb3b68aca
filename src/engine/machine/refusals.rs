//! Finds from masks which guards refuse a move in a position.

use super::filters::Filter;
use super::listing::{Found, Positions, Single};
use super::menu::{Menu, Offer, Purpose};
use super::program::Test;
use super::specialiser::Specialiser;
use crate::engine::{Interpreter, OriginId, Stage, State};

/// A position, and the guards that have refused a move in it.
struct Judged<'a, 'r> {
    position: Single<'a, 'r>,
    refusing: &'a mut Vec<OriginId>,
}

impl Positions<1> for Judged<'_, '_> {
    fn holds(&mut self, test: &Test, among: u64) -> u64 {
        self.position.holds(test, among)
    }

    fn sources(&mut self, offer: &Offer, places: u64, among: u64, masks: &mut [u64; 1]) -> u64 {
        self.position.sources(offer, places, among, masks)
    }

    fn narrow(&mut self, filter: &Filter, among: u64, masks: &mut [u64; 1]) -> u64 {
        self.position.narrow(filter, among, masks)
    }

    fn note_narrowing(&mut self, filter: &Filter, before: &[u64; 1], after: &[u64; 1]) {
        self.refusing.extend(filter.origin.filter(|_| before != after));
    }
}

impl Interpreter<'_> {
    /// Adds the guards that refuse any move, some perhaps twice, and says whether it could.
    pub(in crate::engine) fn find_refusing_by_masks(&mut self, state: &State, refusing: &mut Vec<OriginId>) -> bool {
        if state.stage != Stage::Move || !self.is_specialised(state) {
            return false;
        }
        let (rules, (way, site), mut found) = (self.rules, self.site(state), Found::NONE);
        let new = || Menu::new(|| Specialiser::new(rules, way, site.here), Purpose::Refusals);
        let Some(ranks) = &site.refusals.get_or_init(new).ranks else { return false };
        let mut judged = Judged { position: Single::new(self, state), refusing };
        for rank in ranks {
            for offer in &rank.offers {
                let failed = offer.gates.iter().find(|(_, gate)| judged.position.holds(gate, 1) == 0);
                judged.refusing.extend(failed.map(|&(origin, _)| origin));
            }
            if found.find(rank, &mut judged, 1) != 0 {
                break;
            }
        }
        judged.position.is_listed
    }
}
