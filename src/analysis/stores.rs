//! Works out whether the stores of a game do anything but keep the score.

use super::sows_into_stores;
use crate::engine::EffectTrait::{FillsHand, Repeats, Sows};
use crate::engine::{
    Action, Condition, Effect, Event, Expression, Lift, Number, Places, Relation, Rule, Rules, Target, Who, Winner, can,
};

/// Whether there is one round, the fullest store wins it, and no rule reads a store or draws on
/// one. What each player can still gain then depends on the rest of the position alone, and on
/// the history if [`Rules::reads_repetitions`].
pub fn stores_only_count(rules: &Rules) -> bool {
    rules.scores_own_store()
        && !rules.is_beyond_proofs()
        && !rules.rounds
        && rules.winner == Winner::HighestScore
        && rules.tie == Who::Nobody
        && all_ignore_stores(&Proof(rules, Extent::Game))
}

/// Whether the seeds in the stores make no difference to a round's moves, to what they do, or to when it ends.
pub fn play_ignores_stores(rules: &Rules) -> bool {
    !rules.sows_with_care() && rules.unranked_swap.is_none() && all_ignore_stores(&Proof(rules, Extent::Play))
}

fn all_ignore_stores(proof: &Proof) -> bool {
    let &Proof(rules, extent) = proof;
    let action = |action: &Action| {
        let store = action.from.as_ref().is_none_or(|from| proof.has_store(from, true));
        let mut guards = action.guards.iter().chain(action.headings.iter().map(|heading| &heading.guard));
        let lift = match &action.lift {
            Lift::Nothing => true,
            Lift::Enter(_) => false,
            Lift::AtMost(number) | Lift::Naming(number) => {
                !store && proof.ignores_stores(Expression::Number(number), false)
            }
            Lift::All | Lift::Keep { .. } | Lift::AnyNumber => !store,
        };
        lift && action.from.iter().chain(&action.first).all(|places| proof.places(places, true))
            && guards.all(|guard| proof.condition(&guard.condition, store || !guard.reads_move))
            && proof.effects(&action.effects, store)
    };
    let rule = |rule: &Rule| {
        proof.condition(&rule.condition, true)
            && proof.effects(&rule.effects, !proof.rules_out_store(&rule.condition))
            && rule.choice.iter().all(|choice| proof.ignores_stores(Expression::Seat(&choice.chooser), true))
    };
    let is_irrelevant = |event| match event {
        Event::Endless => !proof.can_loop(),
        Event::GameStart | Event::RoundStart | Event::RoundEnd | Event::Leftovers | Event::BetweenRounds => {
            extent == Extent::Play
        }
        _ => false,
    };
    let options = Event::ALL.into_iter().filter(|&event| !is_irrelevant(event)).flat_map(|event| rules.on(event));
    rules.actions[..rules.openings].iter().chain(options.flat_map(|rule| rules.options(rule))).all(action)
        && rules.restrictions.iter().all(|guard| proof.condition(&guard.condition, true))
        && Event::ALL.into_iter().all(|event| is_irrelevant(event) || rules.on(event).iter().all(rule))
}

/// In each method, `store` says whether the subject of the expression can be a store.
struct Proof<'r>(&'r Rules, Extent);

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Game,
    /// The moves of one round, whoever then wins.
    Play,
}

impl Proof<'_> {
    /// Whether a move could be endless: without relays, choices or closed holes it cannot.
    fn can_loop(&self) -> bool {
        let mut rules = self.0.events.iter().flatten();
        !self.0.skipped.is_empty()
            || rules.any(|rule| rule.choice.is_some() || can(&rule.effects, &[Sows, Repeats, FillsHand]))
    }

    fn leads_to_store(&self, relation: &Relation) -> bool {
        let board = &self.0.board;
        let Relation::Map(map) = relation else { return sows_into_stores(self.0) };
        board.all_seats().any(|seat| map.table(seat).iter().any(|&place| board.keeper(place).is_some()))
    }

    fn rules_out_store(&self, condition: &Condition) -> bool {
        match condition {
            Condition::In(region) => !region.has_store(&self.0.board),
            Condition::Is(Places::Subject, among) => !self.has_store(among, true),
            Condition::All(parts) => parts.iter().any(|part| self.rules_out_store(part)),
            _ => false,
        }
    }

    /// Whether a store could be among these places.
    fn has_store(&self, places: &Places, store: bool) -> bool {
        match places {
            Places::Subject => store,
            Places::Fixed(region) => region.has_store(&self.0.board),
            Places::Related(relation, _) => self.leads_to_store(relation),
            Places::Each(subjects, inner) => self.has_store(inner, self.has_store(subjects, store)),
            Places::Union(parts) => parts.iter().any(|part| self.has_store(part, store)),
            Places::Within(inner, other) => self.has_store(inner, store) && self.has_store(other, store),
            Places::Where(inner, keep) | Places::While(inner, keep) => {
                self.has_store(inner, store) && !self.rules_out_store(keep)
            }
            Places::Except(inner, _) | Places::First(_, inner) | Places::Reversed(inner) | Places::Fullest(inner) => {
                self.has_store(inner, store)
            }
            Places::Run(run) => self.leads_to_store(&run.way) && !self.rules_out_store(&run.keep),
            Places::Taken | Places::Threatened(_) | Places::Neighbours(_) => false,
            _ => true,
        }
    }

    /// Whether an expression neither reads the seeds in a store nor takes them out.
    fn ignores_stores(&self, expression: Expression, store: bool) -> bool {
        match expression {
            Expression::Number(Number::Seeds(places)) => self.holes(places, store),
            Expression::Number(Number::Score(_) | Number::OfSort(..) | Number::Worth(_))
            | Expression::Seat(Who::Leader | Who::Trailer) => false,
            Expression::Number(
                Number::Literal(_)
                | Number::Builtin(_)
                | Number::Size(_)
                | Number::Register(_)
                | Number::Arithmetic(..),
            )
            | Expression::Seat(
                Who::Mover
                | Who::Nobody
                | Who::Fixed(_)
                | Who::Holder(_)
                | Who::Partner
                | Who::SeedOwner
                | Who::Only(_)
                | Who::After(_)
                | Who::Owner(_)
                | Who::Register(_),
            )
            | Expression::Slot(_) => self.parts(expression, store),
            Expression::Places(places) => self.places(places, store),
            Expression::Condition(condition) => self.condition(condition, store),
            Expression::Effect(effect) => self.effect(effect, store),
        }
    }

    fn parts(&self, expression: Expression, store: bool) -> bool {
        expression.parts().into_iter().all(|part| self.ignores_stores(part, store))
    }

    /// The places are found without a look in a store, and are all holes.
    fn holes(&self, places: &Places, store: bool) -> bool {
        self.places(places, store) && !self.has_store(places, store)
    }

    fn places(&self, places: &Places, store: bool) -> bool {
        use Places::*;
        match places {
            Each(subjects, inner) => {
                self.places(subjects, store) && self.places(inner, self.has_store(subjects, store))
            }
            Where(inner, keep) | While(inner, keep) => {
                self.places(inner, store) && self.condition(keep, self.has_store(inner, store))
            }
            Run(run) => self.places(&run.after, store) && self.condition(&run.keep, self.leads_to_store(&run.way)),
            Fullest(inner) => self.holes(inner, store),
            Subject | Here | Origin | LapOrigin | Fixed(_) | Landing | Taken | Register(_) | Store(_)
            | Threatened(_) | Related(..) | Neighbours(_) | Reversed(_) | Union(_) | Within(..) | Except(..)
            | First(..) => self.parts(Expression::Places(places), store),
        }
    }

    /// For a test of whether a place is among these. `member` is whether that place can be a store.
    fn among(&self, places: &Places, member: bool, store: bool) -> bool {
        match places {
            Places::Where(inner, keep) => {
                self.among(inner, member, store) && self.condition(keep, member && self.has_store(inner, store))
            }
            _ => self.places(places, store),
        }
    }

    fn condition(&self, condition: &Condition, store: bool) -> bool {
        use Condition::*;
        let parts = |store| self.parts(Expression::Condition(condition), store);
        match condition {
            Holds(_) => !store,
            All(_) => parts(store && !self.rules_out_store(condition)),
            Is(places, among) => self.places(places, store) && self.among(among, self.has_store(places, store), store),
            After(..) => parts(true),
            HasMove(who, inner) => self.ignores_stores(Expression::Seat(who), store) && self.condition(inner, true),
            Constant(_) | In(_) | Endless | Not(_) | SomeSeat(_) | Any(_) | Counts(..) | Equal(..) | Less(..)
            | SameSeat(..) | Some(_) | Marked(..) | As(..) | SeedIs(_) => parts(store),
            NoMoreCaptures => self.1 == Extent::Play,
        }
    }

    fn effects(&self, effects: &[Effect], store: bool) -> bool {
        effects.iter().all(|effect| self.effect(effect, store))
    }

    /// An effect that is not listed here fails the proof.
    fn effect(&self, effect: &Effect, store: bool) -> bool {
        use Effect::*;
        match effect {
            Transfer { from, amount, to, .. } => {
                let target = match to {
                    Target::Hand => true,
                    Target::StoreOf(who) => self.ignores_stores(Expression::Seat(who), from.is_none() && store),
                    Target::Places(places) => self.places(places, store),
                };
                target
                    && from.iter().all(|from| self.holes(from, store))
                    && amount.iter().all(|amount| self.ignores_stores(Expression::Number(amount), store))
            }
            Mark(_, places, who) => self.places(places, store) && self.ignores_stores(Expression::Seat(who), true),
            If(condition, effects) => {
                self.condition(condition, store) && self.effects(effects, store && !self.rules_out_store(condition))
            }
            ForEach(places, keep, effects) => {
                let each = self.has_store(places, store);
                self.places(places, store) && self.condition(keep, each) && self.effects(effects, each)
            }
            Win(_) | Lose(_) | Draw | NoResult | EndRound(Some(_)) => self.1 == Extent::Play,
            Sow(Some(places), _) if self.has_store(places, store) => false,
            Sow(..) | Give(..) | Unmark(..) | Jump(_) | Set(..) | Turn(_) | NextPlayer(_) | ForEachSeat(..)
            | As(..) | Follow(_) | Skip | PlayAgain | ChooseAgain | Pass | EndMove | EndRound(None) | EndGame => {
                self.parts(Expression::Effect(effect), store)
            }
            _ => false,
        }
    }
}
