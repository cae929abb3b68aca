//! Finds the move that each board's next random number picks, from the masks of its moves.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::answers::UNTRACEABLE;
use super::candidates::{AnswerRow, PASSES};
use super::graph::Graph;
use super::listing::Found;
use super::menu::{GROUPS, Menu, Rank};
use super::playouts::{BOARDS, Board};
use super::program::each;
use super::stretch::{SPAN, Stretch};
use super::survey::{Masks, Survey};
use crate::engine::lanes::Cells;
use crate::engine::{Move, Stage};
use crate::random::scale;

#[derive(Clone, Copy, Default)]
pub(super) struct Pick {
    /// The move's index among the legal ones, and how many those are.
    pub choice: u16,
    pub options: u16,
    /// Where its root is in a row: at its number in its menu, and [`Menu::numbers`] further for each seed that it names.
    pub number: u32,
}

/// A place and a direction from which moves name a number of seeds.
struct Source {
    /// Its own number in the menu.
    number: usize,
    group: usize,
    chosen: Move,
    /// Where its guards are looked up, if its offer [lacks some](super::menu::Offer::lacks_guards).
    answers: Option<AnswerRow>,
}

impl Source {
    /// The most that a move can name on a board. It is 0 if none can begin here.
    #[inline(always)]
    fn seeds(&self, masks: &[Masks; GROUPS], at: usize, board: &Board) -> usize {
        let place = self.chosen.place;
        (masks[self.group % GROUPS][at] >> (place.0 % 64) & 1) as usize * board.image.value(place.index()) as usize
    }

    /// Adds the [`Pick::number`] of each legal move, and says whether the graph had all the answers.
    #[inline(always)]
    fn list(&self, seeds: usize, menu: &Menu, graph: &Graph, board: &Board, named: &mut Vec<u32>) -> bool {
        let (mut end, mut answers) = (named.len(), 0);
        named.resize(end + seeds, 0);
        let row = self.answers.map(|row| row.root(self.chosen));
        for seeds in 1..seeds + 1 {
            let answer = row.map_or(PASSES, |row| graph.leaf(row + seeds, &board.image).answer());
            named[end] = (self.number + menu.numbers() * seeds) as u32;
            (end, answers) = (end + usize::from(answer == PASSES), answers | answer);
        }
        named.truncate(end);
        answers < UNTRACEABLE
    }
}

/// Room for a list of moves by their numbers.
type Numbers = [u8; 256 + SPAN];

/// By board.
pub(super) type Picks = [Pick; BOARDS];

/// Picks on some boards of a survey. It gives those with a pick, and those with no move.
#[inline(always)]
pub(super) fn pick_moves(
    survey: &mut Survey,
    menu: &Menu,
    mut left: u64,
    found: &mut Found<BOARDS>,
    picks: &mut Picks,
) -> [u64; 2] {
    // A move's number must fit in a byte.
    let (Some(ranks), mut picked) = (menu.ranks.as_ref().filter(|_| menu.numbers() <= 256), 0) else { return [0, 0] };
    for rank in ranks {
        let live = if left == 0 { 0 } else { found.find(rank, survey, left) };
        picked |= if live == 0 { 0 } else { pick_in_rank(survey, menu, rank, found, live, picks) };
        left ^= live;
    }
    [picked, left]
}

/// It gives the boards on which it could pick. Moves that name a number of seeds must come last, and begin a move.
#[inline(never)]
fn pick_in_rank(
    survey: &mut Survey,
    menu: &Menu,
    rank: &Rank,
    found: &Found<BOARDS>,
    live: u64,
    picks: &mut Picks,
) -> u64 {
    let (mut plain, mut naming) = (SmallVec::<[&Stretch; 16]>::new(), SmallVec::<[_; 16]>::new());
    for offer in found.offers(rank) {
        for (index, stretch) in (offer.stretches.start..).zip(&menu.stretches[offer.stretches.clone()]) {
            match offer.by_number {
                true if survey.stage == Stage::Move => {
                    naming.extend((SPAN * index..).zip(stretch.sources()).map(|(number, (group, chosen))| {
                        let answers = || survey.machine.answer_row(survey.layout, chosen.action, survey.mover);
                        Source { number, group, chosen, answers: offer.lacks_guards.then(answers) }
                    }))
                }
                false if naming.is_empty() => plain.push(stretch),
                _ => return 0,
            }
        }
    }
    let (boards, masks, mut unpicked) = (survey.boards, &found.masks, 0);
    let list = |at: usize, numbers: &mut Numbers| {
        plain.iter().fold(0_u8, |count, stretch| {
            let (list, length) = stretch.numbers(|group| masks[group % GROUPS][at]);
            numbers[count.into()..][..SPAN].copy_from_slice(list);
            count.wrapping_add(*length)
        })
    };
    // A few stretches of one group need no list.
    let is_simple = naming.is_empty() && plain.iter().all(|it| !it.is_paired && it.group == plain[0].group);
    match (&plain[..], &naming[..]) {
        (&[only], _) if is_simple => pick_among([only], boards, found, live, picks),
        (&[first, second], _) if is_simple => pick_among([first, second], boards, found, live, picks),
        (&[first, second, third], _) if is_simple => pick_among([first, second, third], boards, found, live, picks),
        (&[first, second, third, fourth], _) if is_simple => {
            pick_among([first, second, third, fourth], boards, found, live, picks)
        }
        (_, []) => {
            let mut numbers = [0; _];
            pick(boards, live, picks, |at, _, draw| {
                let options = list(at, &mut numbers).into();
                (options, numbers[scale(draw, options) % 256].into())
            })
        }
        (_, naming) if naming.iter().all(|source| source.answers.is_none()) => {
            let mut numbers = [0; _];
            pick(boards, live, picks, |at, board, draw| {
                let mut before = usize::from(list(at, &mut numbers));
                let options = before + naming.iter().map(|source| source.seeds(masks, at, board)).sum::<usize>();
                let choice = scale(draw, options);
                let mut number = numbers[choice % 256].into();
                for source in naming {
                    let named = source.number + menu.numbers() * (choice + 1).saturating_sub(before);
                    number = select_unpredictable(choice >= before, named, number);
                    before += source.seeds(masks, at, board);
                }
                (options, number)
            })
        }
        (_, naming) => {
            let (graph, mut numbers, mut named) = (&*survey.machine.graph.get(survey.layout), [0; _], Vec::new());
            pick(boards, live, picks, |at, board, draw| {
                named.clear();
                let mut add = |it: &Source| it.list(it.seeds(masks, at, board), menu, graph, board, &mut named);
                let (is_known, before) = (naming.iter().all(&mut add), usize::from(list(at, &mut numbers)));
                let (options, choice) = (before + named.len(), scale(draw, before + named.len()));
                unpicked |= u64::from(!is_known || options == 0) << at;
                let number = named.get(choice.wrapping_sub(before)).copied().unwrap_or(numbers[choice % 256].into());
                (options, number as usize)
            })
        }
    }
    live ^ unpicked
}

#[inline(always)]
fn pick_among<const N: usize>(
    stretches: [&Stretch; N],
    boards: &[&Board],
    found: &Found<BOARDS>,
    live: u64,
    picks: &mut Picks,
) {
    let (masks, readers) = (&found.masks[stretches[0].group % GROUPS], stretches.map(Stretch::reader));
    pick(boards, live, picks, move |at, _, draw| {
        let (mut lists, mut options) = ([(&[0; SPAN], 0); N], 0);
        for nth in 0..N {
            let (list, length) = readers[nth](masks[at]);
            (lists[nth], options) = ((list, options), options + usize::from(*length));
        }
        let choice = scale(draw, options);
        let (list, before) =
            lists[1..].iter().fold(lists[0], |found, &next| select_unpredictable(choice >= next.1, next, found));
        (options, list[(choice - before) % SPAN].into())
    });
}

/// Given a board and its next random number, `choose` says how many moves it has, and gives the number of one.
#[inline(never)]
fn pick(
    boards: &[&Board],
    among: u64,
    picks: &mut Picks,
    mut choose: impl FnMut(usize, &Board, u32) -> (usize, usize),
) {
    for at in each(among) {
        let (board, draw) = (boards[at], boards[at].game.random.clone().draw());
        let (options, number) = choose(at, board, draw);
        let (choice, options, number) = (scale(draw, options) as u16, options as u16, number as u32);
        picks[usize::from(board.game.board) % BOARDS] = Pick { choice, options, number };
    }
}
