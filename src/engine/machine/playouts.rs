//! Plays many random games at once, a move of each in turn.
//!
//! One walk of the graph spends most of its time waiting: for each edge to be fetched, and to learn whether it is the last.
//! Walks that take turns need not wait for each other, so the processor can overlap them.

use std::num::NonZero;

use super::graph::{Aim, Edge};
use super::image::{BlockChange, Image, Layout};
use super::quick_listing::{PASS_NUMBER, QuickListing};
use super::walk::Exit;
use crate::engine::lanes::LANES;
use crate::engine::turn::Step;
use crate::engine::{History, Interpreter, Move, Seat, Stage, State};
use crate::random::Random;

/// How many games are under way at once.
pub const BOARDS: usize = 64;

/// A game in which each move is chosen by `random.below`, and what is counted of it.
pub struct Playout {
    /// The referee's own name for it.
    pub index: u64,
    pub random: Random,
    pub moves: u64,
    pub laps: u64,
    /// The legal moves, summed over every move made, and the most that there were.
    pub options: u64,
    pub most_options: usize,
    /// Of its moves, to tell it from other games.
    pub hash: u64,
    /// The referee next sees it after this many moves.
    pub pause: u64,
}

impl Playout {
    pub fn new(index: u64, random: Random) -> Self {
        Self { index, random, moves: 0, laps: 0, options: 0, most_options: 0, hash: 1, pause: 0 }
    }

    #[inline(always)]
    pub fn note_move(&mut self, chosen: usize, options: usize) {
        self.hash = (self.hash.rotate_left(23) ^ chosen as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (self.moves, self.options) = (self.moves + 1, self.options + options as u64);
        self.most_options = self.most_options.max(options);
    }
}

/// Hands out games, and takes them in again in any order.
pub trait Referee {
    fn next_game(&mut self) -> Option<Playout>;
    /// Sees a game at its pause. It sets a later one, and says whether the game goes on.
    fn pause(&mut self, game: &mut Playout, position: &State) -> bool;
    fn end(&mut self, game: &Playout, position: &State, interpreter: &mut Interpreter);
    fn is_cancelled(&self) -> bool;
}

/// While a move is under way only the image is up to date, and `state` is some earlier position at rest.
#[repr(C, align(64))]
struct Board {
    game: Playout,
    edge: Edge,
    /// The places that the next moves begin from.
    places: u64,
    image: Image,
    state: State,
    /// Boxed to keep a board at an odd number of cache lines, so that the boards do not crowd each other out.
    history: Box<History>,
}

struct Playouts<'a> {
    start: &'a State,
    first_moves: Vec<Move>,
    history: &'a History,
    boards: Box<[Board; BOARDS]>,
    /// By mover, then by a usual move's number: the edge that begins it.
    roots: Box<[[Edge; 256]; 8]>,
}

impl<'r> Interpreter<'r> {
    /// Plays all the referee's games from one position. `None` if it is cancelled first.
    pub fn play_out(&mut self, start: &State, history: &History, referee: &mut dyn Referee) -> Option<()> {
        let (image, edge) = (Image::BLANK, Edge::stop(0));
        let board = |_| {
            let game = Playout::new(0, Random::new(0, 0));
            Board {
                image: image.clone(),
                edge,
                places: 0,
                game,
                state: start.clone(),
                history: Box::new(history.clone()),
            }
        };
        let boards = Box::new(std::array::from_fn(board));
        let (first_moves, roots) = (self.list(start).to_vec(), Box::new([[Edge::untraced(0); _]; _]));
        let (mut playouts, mut playing) = (Playouts { start, first_moves, history, boards, roots }, 0);
        for index in 0..BOARDS {
            let Some(game) = referee.next_game() else { break };
            playouts.boards[index].game = game;
            self.legal.clone_from(&playouts.first_moves);
            playing |= u64::from(playouts.choose_with_care(index, false, self, referee)?) << index;
        }
        let mut sowing = 0;
        while let Some(layout) = self.plan.layout.as_ref().filter(|_| playing != 0) {
            (!referee.is_cancelled()).then_some(())?;
            let stopped = playing ^ playouts.sow(playing, sowing, layout, self);
            sowing = playing ^ stopped;
            for index in each(stopped ^ playouts.choose_usual_moves(stopped, layout, self)) {
                let Board { image, edge, game, state, history, .. } = &mut playouts.boards[index];
                let is_packed = self.count_laps(game, |this| {
                    let edge = if edge.is_untraced() {
                        this.follow_edges(layout, layout.blocks, *edge, image, None)
                    } else {
                        *edge
                    };
                    image.unpack_blocks(layout.blocks, state);
                    this.play_from(layout, edge, image, state, history)
                });
                playing ^= u64::from(!playouts.choose_with_care(index, is_packed, self, referee)?) << index;
            }
        }
        Some(())
    }

    /// Whether it is plain to see that a seat with no usual move passes.
    #[inline(never)]
    fn must_pass(&self, listing: &QuickListing, mover: Seat, image: &Image) -> bool {
        listing.passes.is_some()
            && self.rules.board.all_seats().any(|seat| seat != mover && self.surely_has_move(seat, image))
    }

    #[inline(always)]
    fn count_laps<T>(&mut self, game: &mut Playout, play: impl FnOnce(&mut Self) -> T) -> T {
        self.refuel();
        self.tally.laps = game.laps;
        let result = play(self);
        game.laps = self.tally.laps;
        result
    }
}

impl Board {
    /// Begins an option of the choice that it has come to, and says whether it could.
    #[inline(never)]
    fn choose_option<'r>(&mut self, layout: &'r Layout, machine: &mut Interpreter<'r>) -> bool {
        let (Self { game, edge, image, .. }, graph) = (self, machine.graph.get(layout));
        let options = graph.options[graph.points[edge.stopped_at()].0.options].len();
        let (mut random, laps) = (game.random.clone(), image.laps());
        let choice = random.below(options);
        let root = machine.option_root(layout, edge.stopped_at(), choice, image);
        let begins = root.goes_on() && image.rest_at_choice(machine.first_leeway());
        if begins {
            game.note_move(choice, options);
            (game.random, game.laps, *edge) = (random, game.laps + u64::from(laps), root);
        }
        begins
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
        let Board { image, edge, game, state, history, .. } = &mut self.boards[index];
        while !referee.is_cancelled() {
            let options = machine.legal.len();
            if options == 0 || (game.moves >= game.pause && !referee.pause(game, state)) {
                referee.end(game, state, machine);
                let Some(next) = referee.next_game() else { return Some(false) };
                (*game, is_packed) = (next, false);
                state.clone_from(self.start);
                history.reset_to(self.history);
                machine.legal.clone_from(&self.first_moves);
                continue;
            }
            history.forget_earlier_rounds();
            let choice = game.random.below(options);
            game.note_move(choice, options);
            let (chosen, leeway) = (machine.legal[choice], machine.first_leeway());
            image.rest(leeway);
            if let Some(layout) = machine.layout(Step::Begin(chosen), state)
                && (is_packed || image.pack(layout, state, leeway))
                && let root = machine.move_root(layout, chosen, Aim::Play, state.mover, image)
                && root.goes_on()
            {
                let listing = machine.quick_listings[state.mover.index()];
                if let Some(number) = listing.and_then(|listing| listing.number_of(chosen)) {
                    self.roots[state.mover.index()][number] = root;
                }
                *edge = root;
                return Some(true);
            }
            is_packed = false;
            machine.count_laps(game, |it| it.play_on(Exit::at(Step::Begin(chosen)), state, history));
        }
        None
    }

    /// Begins the next move on those of some boards where the last has ended plainly, and gives those boards.
    fn choose_usual_moves<'r>(&mut self, stopped: u64, layout: &'r Layout, machine: &mut Interpreter<'r>) -> u64 {
        let (mut by_mover, mut choosing, mut begun) = ([0; 8], 0, 0);
        for index in each(stopped) {
            let Board { edge, game, .. } = &self.boards[index];
            let ((arrives, mover), goes_on) = (edge.arrival(), game.moves < game.pause);
            by_mover[mover.index() % 8] |= u64::from(arrives & goes_on) << index;
            choosing |= u64::from(edge.chooses() & goes_on) << index;
        }
        for index in each(choosing) {
            begun |= u64::from(self.boards[index].choose_option(layout, machine)) << index;
        }
        for mover in machine.rules.board.all_seats().filter(|_| !machine.rules.reads_captures_left) {
            if let Some(listing) = machine.quick_listings[mover.index()] {
                let calm = self.find_places(by_mover[mover.index()], mover, listing, machine);
                begun |= self.choose_among_places(calm, mover, listing, machine);
            }
        }
        begun
    }

    /// Fills in `places` on those of some boards that have only usual moves, and gives those boards.
    #[inline(never)]
    fn find_places(&mut self, boards: u64, mover: Seat, listing: &QuickListing, machine: &mut Interpreter) -> u64 {
        let (mut others, places) = (0_u64, machine.places);
        for index in each(boards) {
            let board = &mut self.boards[index];
            match listing.usual_places(&board.image, places) {
                Some(found) => board.places = found,
                None => others |= 1 << index,
            }
        }
        for index in each(others).filter(|_| listing.may_read_more()) {
            let Board { image, state, places, .. } = &mut self.boards[index];
            image.unpack_blocks(state.cells.len() / LANES + 1, state);
            (state.mover, state.stage, state.cursor) = (mover, Stage::Move, machine.plan.at_rest);
            machine.refuel();
            if let Some(found) = machine.usual_places(listing, state, image) {
                (*places, others) = (found, others ^ 1 << index);
            }
        }
        boards ^ others
    }

    /// Gives the boards on which a move has begun.
    #[inline(never)]
    fn choose_among_places(
        &mut self,
        boards: u64,
        mover: Seat,
        listing: &QuickListing,
        machine: &mut Interpreter,
    ) -> u64 {
        let (mut begun, mut numbers, leeway) = (boards, [0; _], machine.first_leeway());
        let (roots, reads_repetitions) = (&self.roots[mover.index() % 8], machine.rules.reads_repetitions);
        for index in each(boards) {
            let Board { image, edge, places, game, state, history } = &mut self.boards[index];
            let mut options = listing.number_moves(*places, image, &mut numbers);
            let is_stuck = options == Some(0);
            if is_stuck {
                numbers[0] = PASS_NUMBER;
                options = machine.must_pass(listing, mover, image).then_some(1);
            }
            let mut random = game.random.clone();
            let choice = random.below(options.unwrap_or(0));
            let root = roots[usize::from(numbers[choice % 256])];
            state.mover = mover;
            let Some(options) =
                options.filter(|_| root.goes_on() && (!reads_repetitions || history.enter_if_new(state, image)))
            else {
                begun ^= 1 << index;
                continue;
            };
            game.note_move(choice, options);
            (game.random, game.laps, *edge) = (random, game.laps + u64::from(image.laps()), root);
            image.rest(leeway);
            listing.passes.iter().filter(|_| is_stuck).for_each(|&origin| machine.tally.rule(origin));
        }
        begun
    }

    /// Takes the moves on some boards as far as the graph goes, and gives the boards that have further to go.
    /// Those that are `sowing` already have a change to make.
    #[inline(never)]
    fn sow(&mut self, playing: u64, sowing: u64, layout: &Layout, machine: &mut Interpreter) -> u64 {
        let (graph, boards) = (machine.graph.get(layout), &mut *self.boards);
        let (edges, changes) = (&graph.edges[..], &mut graph.changes[..]);
        // Each size gets a loop of its own.
        macro_rules! by_blocks {
            ($($blocks:literal)*) => {
                match layout.blocks {
                    $($blocks => walk_in_turns::<$blocks>(edges, changes.as_chunks_mut().0, boards, playing, sowing),)*
                    _ => walk_in_turns::<16>(edges, changes.as_chunks_mut().0, boards, playing, sowing),
                }
            };
        }
        by_blocks!(2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    }
}

/// The indexes of the boards that a mask has.
#[inline(always)]
fn each(mut boards: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = NonZero::new(boards)?.trailing_zeros() as usize;
        boards &= boards - 1;
        Some(index)
    })
}

#[inline(never)]
fn walk_in_turns<const BLOCKS: usize>(
    edges: &[Edge],
    changes: &mut [[BlockChange; BLOCKS]],
    boards: &mut [Board; BOARDS],
    playing: u64,
    mut sowing: u64,
) -> u64 {
    for index in each(playing ^ sowing) {
        let Board { image, edge, .. } = &mut boards[index];
        *edge = edges[edge.slot(image.bytes()[edge.byte()])];
        sowing |= u64::from(edge.goes_on()) << index;
    }
    // The last few would have nobody to take turns with, so they wait for the next moves on the other boards.
    let few = playing.count_ones() / 4;
    while sowing.count_ones() > few {
        let mut stopped = 0;
        for index in each(sowing) {
            let Board { image, edge, .. } = &mut boards[index];
            let next = edges[edge.slot(image.bytes()[edge.byte()])];
            let full = image.change(&mut changes[edge.change()], 1);
            *edge = next;
            stopped |= (full | next.bits()) >> 63 << index;
        }
        sowing ^= stopped;
    }
    for index in each(playing ^ sowing) {
        let Board { image, edge, .. } = &mut boards[index];
        image.change(&mut changes[edge.change()], 1);
        *edge = edge.made();
    }
    sowing
}
