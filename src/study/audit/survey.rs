//! Plays random games, and notes how they end and which rules act.

use std::collections::BTreeMap;

use super::report::Sample;
use super::runner::{Budget, Runner, keep_shorter};
use crate::Game;
use crate::engine::{
    EffectTrait, Event, Granularity, Happening, Interpreter, Move, Observer, OriginId, Rule, Rules, State, Verdict, can,
};
use crate::random::Random;

/// The lines kept for each pair of rules that apply to one seed.
const CLASHES: usize = 48;

pub struct Survey {
    pub sample: Sample,
    /// For each origin, whether it acted, or for a condition on moves whether it refused one.
    pub fired: Vec<bool>,
    pub endless: Option<Vec<Move>>,
    pub undecided: Option<Vec<Move>>,
    /// Lines whose last move fires one capturing rule while a later one applies too.
    pub clashes: BTreeMap<(OriginId, OriginId), Vec<Vec<Move>>>,
    pub uses_stores: bool,
}

struct RuleObserver<'r> {
    interpreter: Interpreter<'r>,
    fired: Vec<bool>,
    /// The capturing rules on a seed, in the order in which they run.
    captures: Vec<(Event, &'r Rule)>,
    clashes: Vec<(OriginId, OriginId)>,
}

impl Observer for RuleObserver<'_> {
    const GRANULARITY: Granularity = Granularity::Rules;

    fn see(&mut self, happening: Happening, state: &State) {
        let Happening::Rule(origin) = happening else { return };
        self.fired[origin.index()] = true;
        for &(event, later) in self.captures.iter().skip_while(|(_, rule)| rule.origin != origin).skip(1) {
            let pair = (origin, later.origin);
            if (event == Event::Drop || state.cursor.hand == 0)
                && !self.clashes.contains(&pair)
                && self.interpreter.holds(state, &later.condition)
            {
                self.clashes.push(pair);
            }
        }
    }
}

fn captures(rules: &Rules) -> Vec<(Event, &Rule)> {
    let on = |event| rules.on(event).iter().map(move |rule| (event, rule));
    on(Event::Drop)
        .chain(on(Event::LastSeed))
        .filter(|(_, rule)| can(&rule.effects, &[EffectTrait::Captures]))
        .collect()
}

pub fn survey(start: &Game, budget: &Budget) -> Survey {
    let (rules, mut runner) = (start.rules(), Runner::new(start));
    // A move that is reported as undecided must be so when it is replayed.
    runner.interpreter.work_limit = crate::limits::WORK;
    let fired = vec![false; rules.origins.len()];
    let mut observer =
        RuleObserver { interpreter: Interpreter::new(rules), fired, captures: captures(rules), clashes: Vec::new() };
    let mut sample = Sample { wins: vec![0; rules.board.seats], ..Sample::default() };
    let (mut endless, mut undecided, mut uses_stores) = (None, None, false);
    let mut clashes: BTreeMap<_, Vec<Vec<Move>>> = BTreeMap::new();
    let mut lengths = BTreeMap::new();
    let guards: Vec<OriginId> = rules.guards().map(|guard| guard.origin).collect();
    Interpreter::new(rules).start(&mut Default::default(), &mut observer);
    let (mut has_choices, mut refusing) = (false, Vec::new());
    // The graph may have counts from an earlier interpreter.
    runner.interpreter.take_firings();
    while sample.games < budget.games && budget.allows(runner.work) && (has_choices || sample.games == 0) {
        let mut random = Random::new(budget.seed, sample.games);
        runner.restart();
        while !runner.legal().is_empty() && runner.line.len() < budget.moves && budget.tolerates(runner.work) {
            if guards.iter().any(|guard| !observer.fired[guard.index()]) {
                observer.interpreter.find_refusing(&runner.state, &mut refusing);
                refusing.iter().for_each(|origin| observer.fired[origin.index()] = true);
            }
            has_choices |= runner.legal().len() > 1;
            let chosen = random.pick(runner.legal());
            // Only a clash needs watching for, and play is much quicker unwatched.
            if observer.captures.len() < 2 {
                runner.play(chosen);
            } else {
                runner.play_observed(chosen, &mut observer);
            }
            uses_stores = uses_stores || runner.state.stores(rules).iter().any(|&seeds| seeds > 0);
            if runner.endless {
                keep_shorter(&mut endless, &runner.line);
            }
            for pair in observer.clashes.drain(..) {
                let lines = clashes.entry(pair).or_default();
                let at = lines.partition_point(|line| line.len() <= runner.line.len());
                if at < CLASHES && !lines.contains(&runner.line) {
                    lines.insert(at, runner.line.clone());
                    lines.truncate(CLASHES);
                }
            }
        }
        let Some(outcome) = runner.state.outcome() else {
            // A game that the budget cut short is no evidence that games are long.
            if runner.line.len() == budget.moves {
                (sample.games, sample.unfinished) = (sample.games + 1, sample.unfinished + 1);
            }
            continue;
        };
        sample.games += 1;
        observer.fired[outcome.cause.index()] = true;
        *lengths.entry(runner.line.len()).or_insert(0) += 1;
        match outcome.verdict {
            Verdict::Win(seat) => sample.wins[seat.index()] += 1,
            Verdict::Draw => sample.draws += 1,
            Verdict::Loss => sample.losses += 1,
            Verdict::NoResult | Verdict::Undecided => sample.no_result += 1,
        }
        if outcome.verdict == Verdict::Undecided {
            keep_shorter(&mut undecided, &runner.line);
        }
    }
    observer.fired.iter_mut().zip(runner.interpreter.take_firings()).for_each(|(fired, times)| *fired |= times > 0);
    sample.forced = !has_choices && sample.games == 1;
    sample.lengths = lengths.into_iter().collect();
    Survey { sample, fired: observer.fired, endless, undecided, clashes, uses_stores }
}
