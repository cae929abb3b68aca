//! How a game ended, with the reason in English and not in the words of the ruleset.

use super::lists::{ITEM, words};
use super::voice::Voice;
use crate::engine::{Condition, Effect, Event, OriginId, OriginKind, Rules, State, Winner};
use crate::{Outcome, analysis};

pub fn outcome(rules: &Rules, state: &State) -> Option<String> {
    let (outcome, cause) = (Outcome::of(rules, state)?, state.outcome()?.cause);
    let rule = rules
        .on(Event::Position)
        .iter()
        .find(|it| it.origin == cause && rules.origin(cause).kind == OriginKind::Ending);
    let reason = rule.map(|rule| {
        let (voice, has) =
            (Voice::new(rules, &[]), |test: &dyn Fn(&Effect) -> bool| rule.effects.iter().any(|it| it.any(test)));
        let clause = match &rule.condition {
            Condition::SomeSeat(inner) if has(&|it| matches!(it, Effect::Win(_))) => {
                voice.seated("the winner").clause(inner, true)
            }
            Condition::SomeSeat(inner) if has(&|it| matches!(it, Effect::Lose(_))) => {
                voice.seated("the loser").clause(inner, true)
            }
            condition => voice.clause(condition, true),
        };
        if words(&clause) <= ITEM { clause } else { "one of the rules for ending it applied".into() }
    });
    let scores = if explains_result(rules, &outcome, cause) { outcome.scores.clone() } else { Vec::new() };
    Some(Outcome { reason: reason.unwrap_or_else(|| outcome.reason.clone()), scores, ..outcome }.to_string())
}

/// Whether the scores are worth giving. Where a rule names the winner, as in Bao, they may be only the seeds in reserve.
fn explains_result(rules: &Rules, outcome: &Outcome, cause: OriginId) -> bool {
    let Some(winner) = outcome.winner else { return true };
    let names_winner = |effect: &Effect| effect.any(&|it| matches!(it, Effect::Win(_) | Effect::Lose(_)));
    let mut causes = rules.events.iter().flatten().filter(|rule| rule.origin == cause);
    let is_named = matches!(rules.winner, Winner::Seat(_)) || causes.any(|rule| rule.effects.iter().any(names_winner));
    let leads = outcome.scores.iter().max() == outcome.scores.get(winner.index());
    !is_named || (leads && !analysis::plays_from_stores(rules))
}
