//! The points at which play waits for a player: a choice, or the next move.

use super::interpreter::Scope;
use super::turn::{CHOICE_SITES, Halt, Step, TurnRun};
use super::{Event, Interpreter, Observer, OriginId, Outcome, Stage, State, Verdict};

impl Interpreter<'_> {
    /// Pauses for a choice. With one option it is taken, and with none the event goes on.
    #[inline(never)]
    pub(super) fn offer_choice(
        &mut self,
        event: Event,
        index: u32,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Step {
        let rules = self.rules;
        let rule = &rules.on(event)[index as usize];
        let onward = if event == Event::Stuck { Step::List(index + 1) } else { Step::Rules(event, index + 1) };
        let Some(choice) = &rule.choice else { return onward };
        let mut guards = rules.actions[choice.options.clone()].iter().flat_map(|option| &option.guards);
        if run.horizon.is_some() && guards.any(|guard| guard.looks_ahead) {
            return Step::Halt(Halt::Reached);
        }
        if let Some(step) = self.watch(CHOICE_SITES + rule.origin.0, event.in_move(), state, run, observer) {
            return step;
        }
        let chooser = self.seat(&choice.chooser, state, Scope::of(state)).unwrap_or(state.mover);
        state.stage = Stage::Choice { event, rule: index, chooser };
        // A look ahead leaves the listed moves alone.
        let spare = run.horizon.map(|_| self.spare_lists.pop().unwrap_or_default());
        let mut options = spare.unwrap_or_else(|| std::mem::take(&mut self.legal));
        self.generate(state, &mut options);
        let (count, first) = (options.len(), options.first().copied());
        match run.horizon {
            Some(_) => self.spare_lists.push(options),
            None => self.legal = options,
        }
        match first {
            _ if self.fuel < 0 => onward,
            None => {
                state.stage = Stage::Move;
                onward
            }
            Some(only) if count == 1 => self.begin(state, only, observer),
            Some(_) => Step::Halt(Halt::Reached),
        }
    }

    /// Waits for a move. A stuck player's rules run one by one, until one gives him a move.
    #[inline(always)]
    pub(super) fn list_or_unstick(&mut self, from: u32, state: &mut State, observer: &mut impl Observer) -> Step {
        let mut legal = std::mem::take(&mut self.legal);
        self.generate(state, &mut legal);
        self.legal = legal;
        if !self.legal.is_empty() || self.fuel < 0 {
            return Step::Halt(Halt::Reached);
        }
        self.unstick(from, state, observer)
    }

    #[inline(never)]
    pub(super) fn unstick(&mut self, from: u32, state: &mut State, observer: &mut impl Observer) -> Step {
        if state.race(self.rules).is_some() {
            return Step::Rules(Event::TurnEnd, 0);
        }
        if self.notes_stuck {
            self.stuck.get_or_insert_with(|| state.clone());
        }
        if let Some(due) = self.next_rule(Event::Stuck, from, state) {
            return self.act(Event::Stuck, due, state, observer).unwrap_or(Step::List(due.index + 1));
        }
        // The compiler always ends the list with a rule that settles the matter.
        Step::Finish(Outcome { verdict: Verdict::NoResult, cause: OriginId::SPINNING })
    }
}
