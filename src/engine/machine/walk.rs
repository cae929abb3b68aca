//! Plays a move by walking the graph, and hands it to the interpreter where the graph stops.

use super::Listed;
use super::graph::{Aim, Edge, Point};
use super::image::{CAPTURED, CHECKPOINTS, HIGHEST_START, Image, NO_CHECKPOINT, first_checkpoint, stamp_of};
use super::layout::Layout;
use super::trace::FURTHEST_LOOK;
use crate::engine::cycle::{Sought, UNWATCHED, stamp};
use crate::engine::turn::{Halt, Step, TurnRun};
use crate::engine::{Cursor, History, Interpreter, Move, Silent, Stage, State};

/// The work that a checkpoint counts for, with all that the graph does until the next.
const CHECKPOINT_WORK: i64 = 16;

/// Where a walk has stopped, and what it has passed.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    step: Step,
    has_landed: bool,
    laps: u8,
    checkpoints: u8,
}

impl Exit {
    /// That of no walk at all.
    pub fn at(step: Step) -> Self {
        Self { step, has_landed: false, laps: 0, checkpoints: 0 }
    }
}

/// What a walk must stop for.
#[derive(Clone, Copy)]
struct Bounds {
    /// The most checkpoints that it may pass.
    leeway: u8,
    /// It stops short of these checkpoints.
    sought: Option<Sought>,
}

impl<'r> Interpreter<'r> {
    /// Plays a move, which must be legal in `state`, and all that follows until a player must act.
    #[inline(never)]
    pub fn play(&mut self, state: &mut State, chosen: Move, history: &mut History) {
        self.refuel();
        let (mut image, bounds) = (Image::BLANK, Bounds { leeway: self.first_leeway(), sought: None });
        match self.walk_graph(Step::Begin(chosen), Aim::Play, false, bounds, &mut image, state) {
            Some((layout, edge)) => _ = self.play_from(layout, edge, &image, state, history),
            None => self.play_on(Exit::at(Step::Begin(chosen)), state, history),
        }
    }

    /// Goes on from the edge at which a move's first walk has stopped. The position has the image's cells, and the
    /// cursor that the walk began with. It says whether the image is still that of the position, which is at rest.
    #[inline(always)]
    pub(super) fn play_from(
        &mut self,
        layout: &'r Layout,
        edge: Edge,
        image: &Image,
        state: &mut State,
        history: &mut History,
    ) -> bool {
        let (leeway, new_turn) = (self.first_leeway(), edge.begins_turn());
        let (true, mover) = edge.arrival() else {
            let exit = self.leave_graph(layout, edge, image, leeway, state);
            self.play_on(exit, state, history);
            return false;
        };
        let (laps, checkpoints) = self.count_walk(image, leeway, state);
        (state.mover, state.stage, state.cursor) = (mover, Stage::Move, self.plan.at_rest);
        let listed = match layout.raised.is_empty() {
            true => self.arrive_and_list(new_turn, state, image, Some(history)),
            false => self.arrive_and_list(new_turn, state, &state.cells[..], Some(history)),
        };
        let waits = listed == Listed::Some && self.fuel >= 0;
        if !waits {
            let step = self.after_listing(listed, new_turn, state, &mut Silent);
            self.play_on(Exit { step, has_landed: false, laps, checkpoints }, state, history);
        }
        waits
    }

    /// As [`Interpreter::play_from`], from an edge short of the next position. If it can, it stops there before anything
    /// is read, leaves the image as a walk would have, and says whether a turn begins.
    #[inline(always)]
    pub(super) fn play_to_position(
        &mut self,
        layout: &'r Layout,
        edge: Edge,
        image: &mut Image,
        state: &mut State,
        history: &mut History,
    ) -> Option<bool> {
        let (leeway, run) = (self.first_leeway(), &mut TurnRun::in_play(history));
        let exit = self.leave_graph(layout, edge, image, leeway, state);
        run.watch.pass(exit.laps, exit.checkpoints);
        run.pauses = true;
        let Halt::Paused { new_turn } = self.run(state, exit.step, run, &mut Silent) else { return None };
        let Some((laps, checkpoints)) = run
            .watch
            .counts_within(leeway)
            .filter(|_| self.layout_at_rest(state).is_some() && image.pack(layout, state, leeway))
        else {
            run.pauses = false;
            self.run(state, Step::Position { new_turn }, run, &mut Silent);
            return None;
        };
        // The image has the laps now, and they are counted when the next move begins.
        image.pass(laps, checkpoints);
        self.tally.laps -= u64::from(laps);
        Some(new_turn)
    }

    /// Plays the rest of a move that nobody watches.
    #[inline(never)]
    pub(super) fn play_on(&mut self, exit: Exit, state: &mut State, history: &mut History) {
        let run = &mut TurnRun::in_play(history);
        run.watch.pass(exit.laps, exit.checkpoints);
        self.run(state, exit.step, run, &mut Silent);
    }

    /// Walks as far as the graph goes from the start of a move or of a lap, and gives the step that the interpreter must take.
    #[inline(always)]
    pub(in crate::engine) fn walk_on(&mut self, step: Step, aim: Aim, state: &mut State, run: &mut TurnRun) -> Step {
        let (leeway, sought) = run.watch.leeway(self.rules, self.lap_limit, aim == Aim::Skim);
        let is_sought = |sought: Sought| sought.has(stamp(self.rules, state));
        if self.plan.layout.is_none() || leeway <= 1 || sought.is_some_and(is_sought) {
            return step;
        }
        let Some(exit) = self.walk_anew(step, aim, run.has_landed(), Bounds { leeway, sought }, state) else {
            return step;
        };
        run.watch.pass(exit.laps, exit.checkpoints);
        if exit.has_landed {
            run.land();
        }
        exit.step
    }

    #[inline(never)]
    fn walk_anew(&mut self, step: Step, aim: Aim, has_landed: bool, bounds: Bounds, state: &mut State) -> Option<Exit> {
        let mut image = Image::BLANK;
        let (layout, edge) = self.walk_graph(step, aim, has_landed, bounds, &mut image, state)?;
        Some(self.leave_graph(layout, edge, &image, bounds.leeway, state))
    }

    /// The checkpoints that a move may pass before its watch has anything to do.
    #[inline(always)]
    pub(super) fn first_leeway(&self) -> u8 {
        self.lap_limit.min(UNWATCHED.into()) as u8
    }

    /// The layout, if a move is to be chosen in this position and the graph can follow it.
    #[inline(always)]
    pub(super) fn layout_at_rest(&self, state: &State) -> Option<&'r Layout> {
        self.layout(Step::Begin(Move::PASS), state).filter(|_| matches!(state.stage, Stage::Move))
    }

    /// The layout, if the graph can go on from a step of this position.
    #[inline(always)]
    pub(super) fn layout(&self, step: Step, state: &State) -> Option<&'r Layout> {
        let cursor = &state.cursor;
        let is_at_rest = cursor.hand == 0 && cursor.captured == 0 && cursor.lap == 0 && cursor.next.is_none();
        let is_traced =
            !matches!(step, Step::Begin(_)) || (is_at_rest && matches!(state.stage, Stage::Move | Stage::Pass));
        self.plan.layout.as_ref().filter(|_| {
            is_traced && !self.may_race(state) && !self.is_on_path(state) && self.lap_limit > FURTHEST_LOOK as u64
        })
    }

    /// Changes the position's cells, and gives the edge at which it stops. `None` if the graph cannot serve.
    #[inline(always)]
    fn walk_graph(
        &mut self,
        step: Step,
        aim: Aim,
        has_landed: bool,
        bounds: Bounds,
        image: &mut Image,
        state: &mut State,
    ) -> Option<(&'r Layout, Edge)> {
        let layout = self.layout(step, state)?;
        // The usual sizes get code of their own.
        macro_rules! with_blocks {
            ($blocks:expr) => {{
                image.pack_blocks(layout, $blocks, state, bounds.leeway).then_some(())?;
                let root = match step {
                    Step::Begin(chosen) => self.move_root(layout, chosen, aim, state.mover, image),
                    _ => self.root(layout, Point::new(step, state, aim, has_landed), image),
                };
                let edge = self.follow_edges(layout, $blocks, root, image, bounds.sought);
                image.unpack_blocks(layout, $blocks, state);
                (layout, edge)
            }};
        }
        Some(match layout.blocks {
            2 => with_blocks!(2),
            3 => with_blocks!(3),
            4 => with_blocks!(4),
            blocks => with_blocks!(blocks),
        })
    }

    /// Gives the edge at which the walk stops, whose change has been made.
    #[inline(always)]
    pub(super) fn follow_edges(
        &mut self,
        layout: &'r Layout,
        blocks: usize,
        mut edge: Edge,
        image: &mut Image,
        sought: Option<Sought>,
    ) -> Edge {
        loop {
            let (graph, weight) = (self.graph.get(layout), if self.is_proving { 0 } else { self.tally.weight });
            // The width is within these bounds anyway. They let the compiler unroll each change.
            let (edges, changes, blocks) = (&graph.edges[..], &mut graph.changes[..], graph.width.min(blocks).max(2));
            while edge.goes_on() {
                let next = edges[edge.slot(image.bytes()[edge.byte()])];
                let is_full = image.change(&mut changes[edge.change() * blocks..][..blocks], weight) >> 63 == 1;
                if let Some(sought) = sought
                    && let more = stamp_of(&changes[next.change() * blocks])
                    && more > NO_CHECKPOINT
                    && sought.has(image.stamp(layout).wrapping_add(more))
                {
                    return edge.made();
                }
                edge = next;
                // It ends with a whole stride, so that where it ends does not depend on the shape of a tree.
                if is_full && next.change() != 0 {
                    break;
                }
            }
            image.change(&mut changes[edge.change() * blocks..][..blocks], weight);
            if !edge.is_untraced() {
                return edge;
            }
            edge = self.grow(layout, edge.stopped_at(), image);
        }
    }

    /// Adds a walk to the tally, given the cursor that it began with. It gives the laps and the checkpoints.
    #[inline(always)]
    fn count_walk(&mut self, image: &Image, leeway: u8, state: &State) -> (u8, u8) {
        let (laps, checkpoints) = (image.laps(), image.bytes()[CHECKPOINTS] - first_checkpoint(leeway));
        let captured = u16::from(image.bytes()[CAPTURED]) - state.cursor.captured.min(HIGHEST_START.into());
        self.tally.laps += u64::from(laps) * self.tally.weight;
        self.tally.checkpoints += u64::from(checkpoints) * self.tally.weight;
        self.tally.captures += u64::from(captured) * self.tally.weight;
        self.fuel -= i64::from(checkpoints) * CHECKPOINT_WORK;
        (laps, checkpoints)
    }

    /// Brings all but the cells of the position that a walk began from up to its last point.
    #[inline(never)]
    fn leave_graph(&mut self, layout: &Layout, edge: Edge, image: &Image, leeway: u8, state: &mut State) -> Exit {
        let ((laps, checkpoints), graph) = (self.count_walk(image, leeway, state), self.graph.get(layout));
        let (point, Cursor { lap, captured, .. }) = (&graph.points[graph.point_at(edge)].0, state.cursor);
        (state.mover, state.stage, state.cursor) = (point.mover, point.stage, point.cursor);
        if !point.is_at_rest() {
            let cursor = &mut state.cursor;
            image.unpack_cursor(cursor);
            cursor.lap = cursor.lap.saturating_add(lap.saturating_sub(HIGHEST_START));
            cursor.captured = cursor.captured.saturating_add(captured.saturating_sub(HIGHEST_START.into()));
        }
        if point.options > 0 {
            self.legal.clone_from(&graph.options[point.options]);
        }
        Exit { step: point.step, has_landed: point.has_landed, laps, checkpoints }
    }
}
