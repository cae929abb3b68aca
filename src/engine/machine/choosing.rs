//! Begins the next random move on boards whose walks have stopped, without the interpreter.

use smallvec::SmallVec;

use super::graph::{Edge, Point, Row};
use super::layout::Layout;
use super::listing::{Found, Positions};
use super::menu::{Menu, Purpose};
use super::picks::{Pick, Picks, pick_moves};
use super::playouts::{BOARDS, Board};
use super::program::each;
use super::specialiser::Specialiser;
use super::survey::{Scratch, Survey};
use crate::engine::lanes::{Cells, LANES};
use crate::engine::turn::Step;
use crate::engine::{Interpreter, Move, Seat, Stage, State, Who};

/// The room that it takes to choose. A set of boards, such as `among`, has a bit for each.
pub(super) struct Chooser<'r> {
    layout: &'r Layout,
    scratch: Scratch,
    found: Found<BOARDS>,
    picks: Picks,
}

impl<'r> Chooser<'r> {
    pub fn new(layout: &'r Layout, state: &State) -> Box<Self> {
        Box::new(Self { layout, scratch: Scratch::new(state), found: Found::NONE, picks: [Pick::default(); _] })
    }

    /// Begins a move on those of some boards at rest where no rule comes first, and gives those boards.
    pub fn choose_moves(
        &mut self,
        among: u64,
        mover: Seat,
        boards: &mut [Board; BOARDS],
        machine: &mut Interpreter<'r>,
    ) -> u64 {
        let among = if machine.rules.reads_captures_left {
            self.with_capture_ahead(among, mover, boards, machine)
        } else {
            among
        };
        let Some(listing) = machine.quick_listing(mover).filter(|_| among != 0) else { return 0 };
        let (Self { layout, scratch, found, picks }, menu, turn) =
            (self, machine.moves_at_rest(mover), (mover, Stage::Move));
        let [mut picked, stuck] = Survey::of(among, boards, turn, (machine, layout, scratch), |survey| {
            let calm = survey.all ^ survey.holds(&listing.alarm, survey.all);
            pick_moves(survey, menu, calm, found, picks)
        });
        if stuck != 0 && listing.passes.is_some() {
            picked |= Survey::of(stuck, boards, turn, (machine, layout, scratch), |survey| {
                let among = survey.holds(&listing.is_between_moves, survey.all);
                [others_can_move(survey, among, found), 0]
            })[0];
            let pass = Pick { choice: 0, options: 1, number: menu.numbers() as u32 - 1 };
            each(stuck).for_each(|index| picks[index] = pass);
        }
        let graph = machine.graph.get(layout);
        let row = graph.row(Row::Menu(std::ptr::from_ref(menu).addr(), 0), || menu.numbers() * menu.most_named());
        let (leeway, roots) = (machine.first_leeway(), &machine.graph.get(layout).edges[row..]);
        let looks_back = machine.rules.reads_repetitions;
        let new = if looks_back { enter_positions(picked, mover, boards, layout) } else { picked };
        let begun = begin(new, boards, picks, roots, |board, _| {
            board.image.rest(leeway);
            true
        });
        for index in each(picked ^ begun) {
            let history = &mut boards[index].history;
            history.truncate(history.len() - usize::from(looks_back));
            machine.find_root(layout, menu, Stage::Move, row, picks[index], &boards[index]);
        }
        each(begun & stuck).flat_map(|_| listing.passes).for_each(|rule| machine.count_firing(rule));
        begun
    }

    /// Those of some boards on which a capture is foreseen, so that no proof need be tried.
    #[inline(never)]
    fn with_capture_ahead(&self, among: u64, mover: Seat, boards: &[Board; BOARDS], machine: &mut Interpreter) -> u64 {
        // The interpreter must say the same, if the survey leaves it a phrase that asks.
        machine.arrival.iter_mut().for_each(|arrival| arrival.is_proved = Some(false));
        let is_foreseen = |&index: &usize| {
            let Board { foreseen, image, edge, state, .. } = &boards[index];
            let key = image.key(self.layout, state.round_for(machine.rules), mover);
            self.layout.raised.is_empty() && foreseen.contains(&(key ^ u128::from(edge.begins_turn())))
        };
        each(among).filter(is_foreseen).map(|index| 1 << index).sum()
    }

    /// As [`Chooser::choose_moves`], for those that have come to a choice in mid-move.
    pub fn choose_options(&mut self, among: u64, boards: &mut [Board; BOARDS], machine: &mut Interpreter<'r>) -> u64 {
        let Self { layout, scratch, found, picks } = self;
        let (mut offers, mut picked) = (SmallVec::<[(&Menu, (Seat, Stage), u64); 8]>::new(), 0);
        // Each point has a row of its own, so these picks are numbered from the first of all the edges.
        for index in each(among) {
            let Board { game, edge, image, .. } = &boards[index];
            if edge.chooses() {
                let graph = machine.graph.get(layout);
                let (Point { options, .. }, row) = graph.points[edge.stopped_at()];
                let options = graph.options[options].len();
                let choice = game.random.clone().below(options);
                machine.find_option_root(layout, edge.stopped_at(), choice, image);
                picks[index] = Pick { choice: choice as u16, options: options as u16, number: (row + choice) as u32 };
                picked |= 1 << index;
            } else if let Some((menu, turn)) = machine.offer_at(layout, *edge) {
                match offers.iter_mut().find(|other| std::ptr::eq(other.0, menu) && other.1 == turn) {
                    Some((.., among)) => *among |= 1 << index,
                    None => offers.push((menu, turn, 1 << index)),
                }
            }
        }
        for (menu, turn, among) in offers {
            let read = |survey: &mut Survey| pick_moves(survey, menu, survey.all, found, picks);
            for index in each(Survey::of(among, boards, turn, (machine, layout, scratch), read)[0]) {
                let key = Row::Menu(std::ptr::from_ref(menu).addr(), boards[index].edge.stopped_at());
                let row = machine.graph.get(layout).row(key, || menu.numbers());
                machine.find_root(layout, menu, turn.1, row, picks[index], &boards[index]);
                (picks[index].number, picked) = (picks[index].number + row as u32, picked | 1 << index);
            }
        }
        let (leeway, edges) = (machine.first_leeway(), &machine.graph.get(layout).edges);
        // A lone option is taken without a choice.
        begin(picked, boards, picks, edges, |board, pick| pick.options > 1 && board.image.rest_at_choice(leeway))
    }
}

/// Adds the position on each of some boards to its history, and gives those on which it has not stood before.
#[inline(never)]
fn enter_positions(among: u64, mover: Seat, boards: &mut [Board; BOARDS], layout: &Layout) -> u64 {
    let (mut new, cells) = (among, (layout.blocks - 1) * LANES);
    for index in each(among) {
        let Board { image, history, .. } = &mut boards[index];
        // The usual size gets code of its own.
        let cells = if cells == LANES { image.fingerprint(LANES) } else { image.fingerprint(cells) };
        if history.enter_as(mover, cells) > 0 {
            new ^= 1 << index;
        }
    }
    new
}

/// Begins the moves that are picked on some boards, and gives those on which it could. `prepare` makes a board's image
/// ready, or says that it cannot.
#[inline(never)]
fn begin(
    picked: u64,
    boards: &mut [Board; BOARDS],
    picks: &Picks,
    roots: &[Edge],
    prepare: impl Fn(&mut Board, Pick) -> bool,
) -> u64 {
    let mut begun = picked;
    for index in each(picked) {
        let (board, pick) = (&mut boards[index], picks[index]);
        let (root, laps) = (roots[pick.number as usize], board.image.laps());
        if root.goes_on() && board.game.moves < board.game.pause && prepare(board, pick) {
            board.game.random.draw();
            board.game.note_move(pick.choice.into(), pick.options.into());
            (board.game.laps, board.edge) = (board.game.laps + u64::from(laps), root);
        } else {
            begun ^= 1 << index;
        }
    }
    begun
}

/// Those of some boards on which another seat would have a move, if it were its turn.
#[inline(never)]
fn others_can_move(survey: &mut Survey, among: u64, found: &mut Found<BOARDS>) -> u64 {
    let mut left = among;
    for seat in survey.machine.rules.board.seats_from(survey.mover).skip(1) {
        (survey.mover, survey.machine.listing) = (seat, true);
        for rank in survey.machine.moves_at_rest(seat).ranks.iter().flatten() {
            left ^= if left == 0 { 0 } else { found.find(rank, survey, left) };
        }
    }
    survey.machine.listing = false;
    among ^ left
}

impl<'r> Interpreter<'r> {
    #[inline(always)]
    fn moves_at_rest(&self, mover: Seat) -> &'r Menu {
        let (way, site) = self.site_at_rest(mover);
        way.moves(self.rules, site)
    }

    /// Makes sure that a row has the root of a move that is picked on a board.
    #[inline(always)]
    fn find_root(&mut self, layout: &'r Layout, menu: &Menu, stage: Stage, row: usize, pick: Pick, board: &Board) {
        let (number, numbers) = (pick.number as usize, menu.numbers());
        let point = self.graph.get(layout).points[board.edge.stopped_at()].0;
        self.kept_root(layout, Some(row + number), &board.image, || {
            let chosen = Move { seeds: (number / numbers) as u16, ..menu.numbered(number % numbers) };
            Point { step: Step::Begin(chosen), stage, ..point }
        });
    }

    /// If an edge stops where the mover is to be offered a choice: its options, and the mover and the stage there.
    #[inline(always)]
    fn offer_at(&mut self, layout: &Layout, edge: Edge) -> Option<(&'r Menu, (Seat, Stage))> {
        (!edge.goes_on() && !edge.is_untraced()).then_some(())?;
        let Point { step: Step::Offer(event, rule), mover, ref cursor, .. } =
            self.graph.get(layout).points[edge.stopped_at()].0
        else {
            return None;
        };
        let (rules, way) = (self.rules, self.plan.way(mover, cursor));
        let choice = rules.on(event)[rule as usize].choice.as_ref().filter(|choice| choice.chooser == Who::Mover)?;
        let menu = way.choices.get(choice.options.start)?;
        let menu = menu.get_or_init(|| Menu::new(|| Specialiser::anywhere(rules, way), Purpose::Options(choice)));
        Some((menu, (mover, Stage::Choice { event, rule, chooser: mover })))
    }
}
