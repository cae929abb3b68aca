//! Lists the legal moves of a position.

use super::interpreter::Scope;
use super::{Action, Direction, Guard, Interpreter, Lift, OriginId, Place, RegisterId, Rules, Stage, State};

/// One thing that a player can do. It means something only in the position that listed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// An index into `Rules::actions`.
    pub action: u16,
    /// The place chosen, or `Place::NONE`.
    pub place: Place,
    pub direction: Direction,
    /// The number of seeds chosen, or 0.
    pub seeds: u16,
}

impl Move {
    pub const PASS: Move = Move { action: u16::MAX, place: Place::NONE, direction: Direction::Anticlockwise, seeds: 0 };
}

/// Why a move is not legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// There are no seeds that it could lift.
    Nothing,
    Frozen(RegisterId),
    /// It fails this guard.
    Guard(OriginId),
    /// It fails this guard, which another move meets.
    Outdone(OriginId),
}

/// The guards that bind a move and read it.
pub(super) fn guards_on<'a>(
    chosen: Move,
    rules: &'a Rules,
    restrictions: &'a [Guard],
) -> impl Iterator<Item = &'a Guard> {
    let action = &rules.actions[usize::from(chosen.action)];
    let heading = action.headings.iter().find(|heading| heading.direction == chosen.direction);
    let others = action.guards.iter().chain(restrictions).filter(|guard| !guard.if_possible && guard.reads_move);
    heading.map(|heading| &heading.guard).into_iter().chain(others)
}

impl<'r> Interpreter<'r> {
    /// Fills `moves`. The cursor is borrowed to try each move on, and put back.
    #[inline(always)]
    pub(super) fn generate(&mut self, state: &mut State, moves: &mut Vec<Move>) {
        let is_listed = self.is_specialised(state) && self.list_by_masks(state, moves);
        if !is_listed && self.gives_up_trace() {
            moves.clear();
        } else if !is_listed {
            self.generate_one_by_one(state, moves, &mut |_, _| {});
        }
    }

    /// As [`Interpreter::generate`], for any rules and any stage, reporting each refusal.
    #[inline(never)]
    pub(super) fn generate_one_by_one(
        &mut self,
        state: &mut State,
        moves: &mut Vec<Move>,
        refuse: &mut impl FnMut(Move, Refusal),
    ) {
        let rules = self.rules;
        let (cursor, candidate) = (state.cursor, self.candidate);
        moves.clear();
        match state.stage {
            Stage::Over(_) => {}
            Stage::Pass => moves.push(Move::PASS),
            Stage::Choice { event, rule, .. } => {
                for option in rules.on(event)[rule as usize].choice.iter().flat_map(|choice| choice.options.clone()) {
                    self.offer(option, &[], state, moves, refuse);
                }
            }
            Stage::Move => {
                for (index, action) in rules.actions[..rules.openings].iter().enumerate() {
                    if !moves.is_empty() && action.rank > rules.actions[index - 1].rank {
                        break;
                    } else if Some(index) != rules.unranked_swap {
                        self.offer(index, &rules.restrictions, state, moves, refuse);
                        state.cursor = cursor;
                    }
                }
                self.prefer(&rules.restrictions, 0, state, moves, refuse);
                rules.unranked_swap.into_iter().for_each(|index| self.offer(index, &[], state, moves, refuse));
            }
        }
        (state.cursor, self.candidate) = (cursor, candidate);
    }

    /// Adds the moves of one action.
    fn offer(
        &mut self,
        index: usize,
        restrictions: &[Guard],
        state: &mut State,
        moves: &mut Vec<Move>,
        refuse: &mut impl FnMut(Move, Refusal),
    ) {
        let action = &self.rules.actions[index];
        let scope = Scope { me: state.player(), it: state.cursor.here };
        let blank = Move { action: index as u16, place: Place::NONE, direction: state.cursor.direction, seeds: 0 };
        let binding = || action.guards.iter().chain(restrictions).filter(|guard| !guard.if_possible);
        if let Some(guard) = binding().find(|guard| !guard.reads_move && !self.passes(guard, state, scope)) {
            return refuse(blank, Refusal::Guard(guard.origin));
        }
        let is_recalled = self.recalls_guards(action, state);
        let guarded = binding().any(|guard| guard.reads_move);
        let start = moves.len();
        let places = match &action.from {
            Some(places) => self.select(places, state, scope),
            None => {
                self.stack.push(Place::NONE);
                self.stack.len() - 1..self.stack.len()
            }
        };
        for at in places.clone() {
            let place = self.stack[at];
            let amounts = match self.amounts(action, place, state, scope) {
                Ok(amounts) => amounts,
                Err(refusal) => {
                    refuse(Move { place, ..blank }, refusal);
                    continue;
                }
            };
            for heading in 0..action.headings.len().max(1) {
                let heading = action.headings.get(heading);
                let direction = heading.map_or(blank.direction, |heading| heading.direction);
                let heading = heading.map(|heading| &heading.guard).filter(|guard| !guard.condition.is_true());
                if is_recalled || (!guarded && heading.is_none()) {
                    let each = u32::from(amounts.0)..u32::from(amounts.1) + 1;
                    let each = if self.spend(16 * each.len() as i64) { each } else { 0..0 };
                    moves.extend(each.map(|seeds| Move { place, direction, seeds: seeds as u16, ..blank }));
                    continue;
                }
                for seeds in amounts.0..=amounts.1 {
                    let candidate = Move { place, direction, seeds, ..blank };
                    self.fuel -= 16;
                    if self.fuel < 0 {
                        break;
                    }
                    match self.failed_guard(candidate, restrictions, state) {
                        Some(origin) => refuse(candidate, Refusal::Guard(origin)),
                        None => moves.push(candidate),
                    }
                }
            }
        }
        self.stack.truncate(places.start);
        if is_recalled && (guarded || !action.headings.is_empty()) {
            self.keep_passing(restrictions, start, state, moves, refuse);
        }
        self.prefer(&action.guards, start, state, moves, refuse);
    }

    /// The first binding guard that a move fails, of those that read it.
    pub(super) fn failed_guard(
        &mut self,
        candidate: Move,
        restrictions: &[Guard],
        state: &mut State,
    ) -> Option<OriginId> {
        let (mut guards, scope) = (guards_on(candidate, self.rules, restrictions), self.consider(candidate, state));
        guards.find(|guard| !self.passes(guard, state, scope)).map(|guard| guard.origin)
    }

    /// The least and the greatest number of seeds that may be chosen: 0 where there is no choice.
    #[inline]
    fn amounts(&mut self, action: &Action, place: Place, state: &State, scope: Scope) -> Result<(u16, u16), Refusal> {
        if matches!(action.lift, Lift::Nothing) {
            return Ok((0, 0));
        }
        let seeds = self.lifted(action, place, 0, state, scope);
        if seeds <= 0 {
            return Err(Refusal::Nothing);
        }
        match self.rules.frozen.iter().find(|&&mark| state.holders(self.rules, mark, place) != 0) {
            Some(&mark) => Err(Refusal::Frozen(mark)),
            None if matches!(action.lift, Lift::AnyNumber | Lift::Naming(_)) => Ok((1, seeds as u16)),
            None => Ok((0, 0)),
        }
    }

    /// How many seeds an action takes in hand. `chosen` is the move's own number, or 0 for the most.
    #[inline(always)]
    pub(super) fn lifted(&mut self, action: &Action, place: Place, chosen: u16, state: &State, scope: Scope) -> i32 {
        match action.lift {
            Lift::All => state.seeds(place),
            _ => self.lifted_in_part(action, place, chosen, state, scope),
        }
    }

    fn lifted_in_part(&mut self, action: &Action, place: Place, chosen: u16, state: &State, scope: Scope) -> i32 {
        let seeds = state.seeds(place);
        match &action.lift {
            Lift::Nothing => 0,
            Lift::AnyNumber if chosen > 0 => seeds.min(chosen.into()),
            Lift::All | Lift::AnyNumber => seeds,
            Lift::Keep { unless_single: true, .. } if seeds == 1 => 1,
            Lift::Keep { seeds: kept, .. } => seeds - kept,
            Lift::AtMost(number) => seeds.min(self.number(number, state, scope.at(place))),
            Lift::Naming(most) => self.number(most, state, scope.at(place)).min(u16::MAX.into()),
            Lift::Enter(number) => {
                state.seeds(self.rules.board.store(scope.me)).min(self.number(number, state, scope.at(place)))
            }
        }
    }

    /// Sets the cursor as a move's guards see it, and gives their scope.
    #[inline(always)]
    pub(super) fn consider(&mut self, candidate: Move, state: &mut State) -> Scope {
        self.candidate = Some(candidate);
        let scope = Scope { me: state.player(), it: candidate.place.some().unwrap_or(state.cursor.here) };
        if !matches!(state.stage, Stage::Move) {
            return scope;
        }
        let action = &self.rules.actions[usize::from(candidate.action)];
        let cursor = &mut state.cursor;
        (cursor.here, cursor.origin, cursor.lap_origin) = (candidate.place, candidate.place, candidate.place);
        (cursor.track, cursor.direction) = (action.track, candidate.direction);
        state.cursor.lifted = self.lifted(action, candidate.place, candidate.seeds, state, scope);
        scope.at(candidate.place)
    }

    #[inline]
    fn passes(&mut self, guard: &Guard, state: &State, scope: Scope) -> bool {
        (guard.lists_moves && self.listing) || self.test(&guard.condition, state, scope)
    }

    /// Narrows the moves from `start` on by each guard that binds only if some move can meet it.
    fn prefer(
        &mut self,
        guards: &[Guard],
        start: usize,
        state: &mut State,
        moves: &mut Vec<Move>,
        refuse: &mut impl FnMut(Move, Refusal),
    ) {
        for guard in guards.iter().filter(|guard| guard.if_possible) {
            if moves.len() <= start + 1 {
                return;
            }
            let mut end = start;
            for at in start..moves.len() {
                let scope = self.consider(moves[at], state);
                if self.passes(guard, state, scope) {
                    moves.swap(end, at);
                    end += 1;
                }
            }
            if end > start {
                moves.drain(end..).for_each(|outdone| refuse(outdone, Refusal::Outdone(guard.origin)));
            }
        }
    }
}
