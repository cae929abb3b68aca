//! Plays many random games at once, a move of each in turn.
//!
//! One walk of the graph spends most of its time waiting: for each edge to be fetched, and to learn whether it is the last.
//! Walks that take turns need not wait for each other, so the processor can overlap them.

use prefetch_index::prefetch_index;

use super::choosing::Chooser;
use super::graph::{Aim, Edge, Point};
use super::image::{BlockChange, HIGHEST_START, Image};
use super::layout::Layout;
use super::program::each;
use super::walk::Exit;
use crate::engine::foresight::Foresight;
use crate::engine::turn::Step;
use crate::engine::{Cursor, History, Interpreter, Move, Seat, Stage, State};
use crate::random::Random;

/// How many games are under way at once.
pub const BOARDS: usize = 64;

/// A game in which each move is chosen by `random.below`, and what is counted of it.
///
/// All that a move changes comes first, in one cache line.
#[repr(C)]
pub struct Playout {
    pub random: Random,
    pub moves: u64,
    /// The legal moves, summed over every move made, and the most that there were.
    pub options: u64,
    pub most_options: u32,
    /// The index of its board.
    pub board: u8,
    /// Of its moves, to tell it from other games.
    pub hash: u64,
    pub laps: u64,
    /// The referee next sees it after this many moves.
    pub pause: u64,
    /// The referee's own name for it.
    pub index: u64,
}

impl Playout {
    pub fn new(index: u64, random: Random) -> Self {
        Self { index, random, moves: 0, laps: 0, options: 0, most_options: 0, board: 0, hash: 1, pause: 0 }
    }

    #[inline(always)]
    pub fn note_move(&mut self, chosen: usize, options: usize) {
        self.hash = (self.hash.rotate_left(23) ^ chosen as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (self.moves, self.options) = (self.moves + 1, self.options + options as u64);
        self.most_options = self.most_options.max(options as u32);
    }
}

/// Hands out games, and takes them in again in any order.
pub trait Referee {
    fn next_game(&mut self) -> Option<Playout>;
    /// Sees a game at its pause. It sets a later one, and says whether the game goes on.
    fn pause(&mut self, game: &mut Playout, position: &State, interpreter: &mut Interpreter) -> bool;
    fn end(&mut self, game: &Playout, position: &State, interpreter: &mut Interpreter);
    fn is_cancelled(&self) -> bool;
}

/// While a move is under way only the image is up to date. `state` has the right round, and a cursor at rest.
/// A walk finds its edge and the image's first three blocks in one cache line.
/// A board for [previews](super::previews) has no game and no history.
#[repr(C, align(64))]
pub(super) struct Board {
    pub game: Playout,
    pub edge: Edge,
    pub image: Image,
    pub state: State,
    pub history: History,
    /// The keys of some positions that the game is about to come to, from each of which a capture can be made.
    pub foreseen: Vec<u128>,
}

/// By mover, and by whether it begins a turn: the edge that stops at the next position.
type Arrivals = [[Option<Edge>; 2]; 8];

struct Playouts<'a> {
    start: &'a State,
    first_moves: Vec<Move>,
    history: &'a History,
    boards: Box<[Board; BOARDS]>,
    arrivals: Arrivals,
}

impl<'r> Interpreter<'r> {
    /// Plays all the referee's games from one position. `None` if it is cancelled first.
    pub fn play_out(&mut self, start: &State, history: &History, referee: &mut dyn Referee) -> Option<()> {
        let boards = Board::all(start);
        let first_moves = self.list(start).to_vec();
        let (mut playouts, mut playing) =
            (Playouts { start, first_moves, history, boards, arrivals: Arrivals::default() }, 0);
        for index in 0..BOARDS {
            let Some(game) = referee.next_game() else { break };
            playouts.boards[index].game = Playout { board: index as u8, ..game };
            playouts.boards[index].history.reset_to(history, start.round);
            self.legal.clone_from(&playouts.first_moves);
            playing |= u64::from(playouts.choose_with_care(index, false, self, referee)?) << index;
        }
        let Some(layout) = &self.plan.layout else { return Some(()) };
        let (mut chooser, mut stops) = (Chooser::new(layout, start), Stops::default());
        while playing != 0 {
            (!referee.is_cancelled()).then_some(())?;
            sow(&mut playouts.boards, playing, &mut stops, layout, self);
            let (others, boards) = (std::mem::take(&mut stops.others), &mut *playouts.boards);
            let mut left = if others == 0 { 0 } else { others ^ chooser.choose_options(others, boards, self) };
            // Only one seat moves, so the games fall into step and each pass over its boards serves more of them.
            let waiting = self.rules.board.all_seats().zip(&mut stops.at_rest).filter(|(_, among)| **among != 0);
            if let Some((mover, among)) = waiting.max_by_key(|(_, among)| among.count_ones()) {
                left |= *among ^ chooser.choose_moves(*among, mover, boards, self);
                *among = 0;
            }
            for index in each(left) {
                match playouts.boards[index].finish_move(layout, &mut playouts.arrivals, self) {
                    Next::Walks => {}
                    Next::Waits(mover) => stops.at_rest[mover.index()] |= 1 << index,
                    Next::Listed { is_packed } => {
                        playing ^= u64::from(!playouts.choose_with_care(index, is_packed, self, referee)?) << index
                    }
                }
            }
        }
        Some(())
    }

    /// The edge that begins a move or an option, if the graph can follow it.
    #[inline(always)]
    fn enter_graph(&mut self, chosen: Move, state: &State, image: &mut Image, is_packed: bool) -> Option<Edge> {
        let (leeway, step, Cursor { lap, captured, .. }) = (self.first_leeway(), Step::Begin(chosen), state.cursor);
        if let Stage::Choice { chooser, .. } = state.stage {
            let is_exact = u16::from(lap).max(captured) <= HIGHEST_START.into();
            let layout = self.layout(Step::Lap, state).filter(|_| is_exact && chooser == state.mover)?;
            return image
                .pack(layout, state, leeway)
                .then(|| self.root(layout, Point::new(step, state, Aim::Play, false), image));
        }
        let layout = self.layout(step, state)?;
        image.rest(leeway);
        (is_packed || image.pack(layout, state, leeway))
            .then(|| self.move_root(layout, chosen, Aim::Play, state.mover, image))
    }

    #[inline(always)]
    fn count_laps<T>(&mut self, game: &mut Playout, foreseen: &mut Vec<u128>, play: impl FnOnce(&mut Self) -> T) -> T {
        self.refuel();
        (self.tally.laps, self.stuck) = (game.laps, None);
        if self.rules.reads_captures_left {
            self.foresight = Some(Foresight { coming: Some(game.random.clone()), open: std::mem::take(foreseen) });
        }
        let result = play(self);
        game.laps = self.tally.laps;
        self.foresight.take().into_iter().for_each(|foresight| *foreseen = foresight.open);
        result
    }
}

enum Next {
    /// The board is at a root again.
    Walks,
    /// The board is as a walk leaves it at the next position, for this mover.
    Waits(Seat),
    /// The interpreter has listed its moves. If `is_packed`, the image is up to date.
    Listed { is_packed: bool },
}

impl Board {
    pub fn all(state: &State) -> Box<[Self; BOARDS]> {
        Box::new(std::array::from_fn(|index| Self {
            game: Playout { board: index as u8, ..Playout::new(0, Random::new(0, 0)) },
            edge: Edge::stop(0),
            image: Image::BLANK,
            state: state.clone(),
            history: History::default(),
            foreseen: Vec::new(),
        }))
    }

    /// Takes a move on from where its walk has stopped.
    #[inline(always)]
    fn finish_move<'r>(&mut self, layout: &'r Layout, arrivals: &mut Arrivals, machine: &mut Interpreter<'r>) -> Next {
        let Self { image, edge, game, state, history, foreseen, .. } = self;
        if edge.is_untraced() {
            *edge = machine.grow(layout, edge.stopped_at(), image);
            if edge.goes_on() && !image.is_full() {
                return Next::Walks;
            }
        }
        // A full image ends its stride, so that where a walk ends does not depend on the shape of a tree.
        if edge.only_looks() {
            *edge = machine.follow_edges(layout, layout.blocks, *edge, image, None);
        }
        image.unpack(layout, state);
        if edge.arrival().0 {
            return Next::Listed {
                is_packed: machine.count_laps(game, foreseen, |it| it.play_from(layout, *edge, image, state, history)),
            };
        }
        let new_turn =
            machine.count_laps(game, foreseen, |it| it.play_to_position(layout, *edge, image, state, history));
        history.forget_earlier_rounds(state.round);
        let Some(new_turn) = new_turn else { return Next::Listed { is_packed: false } };
        let point = || Point::new(Step::Position { new_turn }, state, Aim::Play, false);
        let arrival = &mut arrivals[state.mover.index()][usize::from(new_turn)];
        *edge = *arrival.get_or_insert_with(|| machine.graph.get(layout).stop(point(), &[]));
        Next::Waits(state.mover)
    }
}

/// Where the boards' walks have stopped. Any other board that is playing is at a root.
#[derive(Default)]
pub(super) struct Stops {
    /// By mover, those that have come to the next position.
    at_rest: [u64; 8],
    others: u64,
    /// Those that wait for more walks to take turns with.
    pub sowing: u64,
}

impl Stops {
    /// Those that have come to the next position, which then wait no longer.
    pub fn take_arrivals(&mut self) -> u64 {
        std::mem::take(&mut self.at_rest).into_iter().sum()
    }
}

impl Playouts<'_> {
    /// Plays on from a position whose moves have just been listed, until a move is under way in the graph.
    /// It is false once there are no more games, and `None` if cancelled. If `is_packed`, the image is up to date.
    fn choose_with_care(
        &mut self,
        index: usize,
        mut is_packed: bool,
        machine: &mut Interpreter,
        referee: &mut dyn Referee,
    ) -> Option<bool> {
        let Board { image, edge, game, state, history, foreseen, .. } = &mut self.boards[index];
        while !referee.is_cancelled() {
            let options = machine.legal.len();
            if options == 0 || (game.moves >= game.pause && !referee.pause(game, state, machine)) {
                referee.end(game, state, machine);
                let Some(next) = referee.next_game() else { return Some(false) };
                (*game, is_packed) = (Playout { board: game.board, ..next }, false);
                state.clone_from(self.start);
                history.reset_to(self.history, state.round);
                machine.legal.clone_from(&self.first_moves);
                continue;
            }
            history.forget_earlier_rounds(state.round);
            let choice = game.random.below(options);
            game.note_move(choice, options);
            let chosen = machine.legal[choice];
            if let Some(root) = machine.enter_graph(chosen, state, image, is_packed).filter(|root| root.goes_on()) {
                (*edge, state.cursor) = (root, machine.plan.at_rest);
                return Some(true);
            }
            is_packed = false;
            machine.count_laps(game, foreseen, |it| it.play_on(Exit::at(Step::Begin(chosen)), state, history));
        }
        None
    }
}

/// Takes the moves on some boards as far as the graph goes, but for the last few.
#[inline(never)]
pub(super) fn sow(
    boards: &mut [Board; BOARDS],
    playing: u64,
    stops: &mut Stops,
    layout: &Layout,
    machine: &mut Interpreter,
) {
    let playing = stops.at_rest.iter().fold(playing, |playing, waiting| playing ^ waiting);
    let (graph, uses) = (machine.graph.get(layout), machine.tally.weight);
    let (edges, changes) = (&graph.edges[..], &mut graph.changes[..]);
    // Each size gets a loop of its own.
    macro_rules! by_blocks {
        ($($blocks:literal)*) => {
            match graph.width {
                $($blocks => walk_in_turns::<$blocks>(edges, changes.as_chunks_mut().0, boards, playing, uses, stops),)*
                _ => walk_in_turns::<16>(edges, changes.as_chunks_mut().0, boards, playing, uses, stops),
            }
        };
    }
    by_blocks!(2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

#[inline(never)]
fn walk_in_turns<const BLOCKS: usize>(
    edges: &[Edge],
    changes: &mut [[BlockChange; BLOCKS]],
    boards: &mut [Board; BOARDS],
    playing: u64,
    uses: u64,
    stops: &mut Stops,
) {
    // Boards that are known to have no change to make are only looking.
    let (mut sowing, mut looking, mut slots) = (playing, 0, [0; BOARDS]);
    // The roots are few, so their tables are mostly in the cache. Later edges are asked for a while before they are read.
    for index in each(playing ^ stops.sowing) {
        let Board { image, edge, .. } = &mut boards[index];
        *edge = edges[edge.slot(image.bytes()[edge.byte()])];
        sowing ^= edge.bits() >> 63 << index;
    }
    // The last few would have nobody to take turns with, so they wait for the next moves on the other boards.
    let few = playing.count_ones() / 8;
    while let walking = sowing | looking
        && walking.count_ones() > few
    {
        let (mut stopped, mut look) = (0, |index: usize, Board { image, edge, .. }: &Board| {
            slots[index] = edge.slot(image.bytes()[edge.byte()]);
            prefetch_index(edges, slots[index]);
        });
        for index in each(sowing) {
            let board = &mut boards[index];
            look(index, board);
            stopped |= board.image.change(&mut changes[board.edge.change()], uses) >> 63 << index;
        }
        each(std::mem::take(&mut looking)).for_each(|index| look(index, &boards[index]));
        for index in each(walking) {
            let next = edges[slots[index]];
            prefetch_index(&*changes, next.change());
            boards[index].edge = next;
            stopped |= next.bits() >> 63 << index;
            looking |= u64::from(next.change() == 0) << index;
        }
        looking &= !stopped;
        sowing = walking ^ (stopped | looking);
    }
    sowing |= looking;
    for index in each(playing ^ sowing) {
        let Board { image, edge, .. } = &mut boards[index];
        image.change(&mut changes[edge.change()], uses);
        let (arrives, mover) = edge.arrival();
        stops.at_rest[mover.index()] |= u64::from(arrives) << index;
    }
    stops.others = stops.at_rest.iter().fold(playing ^ sowing, |others, arrived| others & !arrived);
    stops.sowing = sowing;
}
