//! Puts the places of a mask back in the order of a list.

use super::shapes;
use crate::engine::mask::Mask;
use crate::engine::{Place, Places, Rules};

pub(super) struct Order(Vec<Stretch>);

/// Places that follow each other in a list, lie in one word of a mask, and all rise or all fall in number.
struct Stretch {
    word: usize,
    places: u64,
    rises: bool,
}

impl Order {
    /// For each seat, the order of these places, if that is the same in every position.
    pub fn by_seat(rules: &Rules, places: &Places) -> Option<Vec<Self>> {
        let everywhere: Vec<_> = rules.board.all_places().collect();
        let list = |seat| Some(if places.is_single() { &everywhere } else { shapes::order(places)?.list(seat) });
        rules.board.all_seats().map(|seat| list(seat).map(Self::new)).collect()
    }

    fn new(mut places: &[Place]) -> Self {
        let mut stretches = Vec::new();
        while let [first, others @ ..] = places {
            let (word, rises) = (first.index() / 64, others.first().is_none_or(|second| first < second));
            let goes_on = |pair: &&[Place]| (pair[0] < pair[1]) == rises && pair[1].index() / 64 == word;
            let (stretch, rest) = places.split_at(1 + places.windows(2).take_while(goes_on).count());
            stretches.push(Stretch { word, places: u64::collect(stretch.iter().map(|it| it.index() % 64)), rises });
            places = rest;
        }
        Self(stretches)
    }

    #[inline(always)]
    pub fn visit<M: Mask>(&self, places: M, mut visit: impl FnMut(Place)) {
        for stretch in &self.0 {
            let (mut left, first) = (stretch.places & places.word(stretch.word), 64 * stretch.word);
            while let Some(index) = if stretch.rises { left.take_lowest() } else { left.take_highest() } {
                visit(Place::new(first + index));
            }
        }
    }
}
