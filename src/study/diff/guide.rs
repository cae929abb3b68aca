//! Chooses moves so that sampled games reach what random play seldom does.

use rustc_hash::FxHashMap;

use super::walker::{Trait, Walker};
use crate::engine::{Place, Seat};
use crate::random::Random;

/// The moves of one position that are looked into, where there are more.
pub const BREADTH: usize = 12;

/// A way to play, which one seat keeps to for a stretch of a game.
#[derive(Clone, Copy)]
enum Style {
    Random,
    /// Prefers a move that does what has been seen least.
    Curious,
    /// Against `Generous`, this ends even a match of many rounds soon.
    Greedy,
    Generous,
    /// Keeps the stores level, which leads to ties and to bare boards.
    Level,
    /// Lets holes fill up, which leads to laps that go right round.
    Hoarding,
    /// Leaves the next player few moves, which leads to feeding and to being stuck.
    Starving,
    /// Makes the same move whenever a position returns, which leads to repetition.
    Habitual,
}

const STYLES: [Style; 10] = {
    use Style::*;
    [Random, Random, Curious, Curious, Greedy, Generous, Level, Hoarding, Starving, Habitual]
};

#[derive(Default)]
pub struct Guide {
    /// One for each seat.
    styles: Vec<Style>,
    seen: FxHashMap<Trait, u32>,
}

impl Guide {
    /// Deals the seats their styles for a new game.
    pub fn deal(&mut self, seats: usize, random: &mut Random) {
        let (shared, favourite) = (random.pick(&STYLES), random.below(seats));
        let plan = random.below(6);
        let style = |seat| match plan {
            0 if seat == favourite => Style::Greedy,
            0 => Style::Generous,
            1..=3 => shared,
            _ => random.pick(&STYLES),
        };
        self.styles = (0..seats).map(style).collect();
    }

    /// The index of a move in a game that is not over. The walker is left where it was.
    pub fn choose(&mut self, walker: &mut Walker, random: &mut Random) -> usize {
        if random.below(80) == 0 {
            self.deal(self.styles.len(), random);
        }
        let now = walker.now();
        let (player, moves) = (now.state.player(), now.legal.len());
        match self.styles[player.index()] {
            _ if moves == 1 => 0,
            Style::Habitual => {
                let values = walker.rules.registers.iter().flat_map(|register| now.state.values(register));
                let numbers = now.state.places(walker.rules).iter().chain(values);
                let seed = numbers.fold(0_u64, |hash, &cell| hash.wrapping_mul(31) ^ cell as u64);
                Random::new(seed, 0).below(moves)
            }
            Style::Random => random.below(moves),
            _ if random.below(8) == 0 => random.below(moves),
            Style::Hoarding => {
                let size = |index: usize| now.state.seeds(now.legal[index].place);
                some_moves(moves, random).min_by_key(|&index| size(index)).unwrap_or(0)
            }
            style => {
                let mut merit = |index: &usize| {
                    walker.step(*index, matches!(style, Style::Curious));
                    let merit = self.merit(style, player, walker);
                    walker.undo();
                    merit
                };
                some_moves(moves, random).max_by_key(|index| merit(index)).unwrap_or(0)
            }
        }
    }

    /// Notes what a move that was played did, so that `Curious` looks for something else.
    pub fn remember(&mut self, walker: &Walker) {
        for &case in &walker.now().trace.cases {
            *self.seen.entry(case).or_default() += 1;
        }
    }

    fn merit(&self, style: Style, player: Seat, walker: &Walker) -> i64 {
        let (now, board) = (walker.now(), &walker.rules.board);
        let sign = |holder: Option<Seat>| holder.map_or(0, |seat| if seat == player { 1 } else { -1 });
        let stored = |place: Place| sign(board.keeper(place)) * i64::from(now.state.seeds(place));
        let held = |place: Place| sign(now.state.owner(walker.rules, place)) * i64::from(now.state.seeds(place));
        let lead = || board.all_seats().map(|seat| stored(board.store(seat))).sum::<i64>();
        // Seeds on one's own side count too, since many games have no stores.
        let wealth = || 4 * lead() + board.all_holes().map(held).sum::<i64>();
        match style {
            Style::Greedy => wealth(),
            Style::Generous => -wealth(),
            Style::Level => -lead().abs(),
            Style::Starving => -(now.legal.len().max(1) as i64),
            _ => {
                let rarity = |case| (1 << 20) / (1 + i64::from(self.seen.get(case).copied().unwrap_or(0)));
                now.trace.cases.iter().map(rarity).sum()
            }
        }
    }
}

/// The indexes of up to [`BREADTH`] moves, spread evenly from a random one.
pub fn some_moves(moves: usize, random: &mut Random) -> impl Iterator<Item = usize> + use<> {
    let (first, taken) = (random.below(moves.max(1)), moves.min(BREADTH));
    (0..taken).map(move |step| (first + step * moves / taken) % moves)
}
