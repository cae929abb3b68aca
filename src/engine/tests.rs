//! The machine must agree, move for move, with the interpreter when that reads every rule from its tree.

use std::collections::HashMap;

use rayon::prelude::*;

use super::machine::Plan;
use super::{
    Granularity, Happening, History, Interpreter, Lens, Observer, Playout, Referee, Rules, Silent, State, Verdict,
};
use crate::notation::position;
use crate::random::Random;
use crate::resolve::Chooses;
use crate::{Ruleset, analysis, generator, limits};

/// All that happened but the drops, each with the position at that moment.
#[derive(Debug, Default, PartialEq)]
struct Log(Vec<(Happening, u128)>);

impl Observer for Log {
    const GRANULARITY: Granularity = Granularity::Effects;

    fn see(&mut self, happening: Happening, state: &State) {
        self.0.push((happening, state.key()));
    }
}

/// Watches a move, but for its plain laps.
struct Skimmer;

impl Observer for Skimmer {
    const GRANULARITY: Granularity = Granularity::Effects;

    fn skips_plain_laps(&self, _: &State) -> bool {
        true
    }

    fn see(&mut self, _: Happening, _: &State) {}
}

/// How a random game ended, and what was counted of it.
#[derive(Debug, PartialEq)]
struct Ended {
    position: State,
    counts: [u64; 5],
}

impl Ended {
    fn new(game: &Playout, position: &State) -> Self {
        let counts = [game.moves, game.laps, game.options, game.most_options.into(), game.hash];
        Self { position: position.clone(), counts }
    }
}

/// Hands out games that stop after some moves.
struct Games {
    indexes: std::vec::IntoIter<u64>,
    moves: u64,
    ended: HashMap<u64, Ended>,
}

impl Referee for Games {
    fn next_game(&mut self) -> Option<Playout> {
        self.indexes.next().map(|index| Playout { pause: self.moves, ..Playout::new(index, Random::new(3, index)) })
    }

    fn pause(&mut self, _: &mut Playout, _: &State, _: &mut Interpreter) -> bool {
        false
    }

    fn end(&mut self, game: &Playout, position: &State, _: &mut Interpreter) {
        self.ended.insert(game.index, Ended::new(game, position));
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Plays random games one by one on the reference, and then all at once on the machine, twice so that its graph has them.
fn compare_playouts(name: &str, rules: &Rules, games: u64, moves: u64, lap_limit: u64) {
    let (trees, mut history) = (Plan::new(rules, false), History::default());
    let (mut reference, mut machine) = (Interpreter::with_plan(rules, &trees), Interpreter::new(rules));
    (reference.work_limit, reference.lap_limit, machine.lap_limit) = (100_000, lap_limit, lap_limit);
    let start = reference.start(&mut history, &mut Silent);
    let (mut expected, mut firings) = (HashMap::new(), vec![0; rules.origins.len()]);
    for index in 0..games {
        let (mut game, mut position) = (Playout::new(index, Random::new(3, index)), start.clone());
        let mut history = history.clone();
        reference.list(&position);
        reference.take_firings();
        reference.tally.laps = 0;
        while game.moves < moves && !reference.legal().is_empty() && reference.fuel > 0 {
            let choice = game.random.below(reference.legal().len());
            game.note_move(choice, reference.legal().len());
            reference.play(&mut position, reference.legal()[choice], &mut history);
        }
        game.laps = reference.tally.laps;
        // The two count work differently, so they would not give up at the same point.
        if reference.fuel > 0 {
            expected.insert(index, Ended::new(&game, &position));
            firings.iter_mut().zip(reference.take_firings()).for_each(|(sum, more)| *sum += more);
        }
    }
    for _ in 0..2 {
        let indexes: Vec<u64> = (0..games).filter(|index| expected.contains_key(index)).collect();
        let mut played = Games { indexes: indexes.into_iter(), moves, ended: HashMap::new() };
        machine.take_firings();
        machine.play_out(&start, &history, &mut played);
        for (index, ended) in &expected {
            assert_eq!(played.ended.get(index), Some(ended), "{name}: game {index} with {lap_limit} laps");
        }
        assert_eq!(machine.take_firings(), firings, "{name} with {lap_limit} laps");
    }
}

/// Plays random games on both at once. The machine plays each move three times, since it has other ways when it is watched.
fn compare(name: &str, rules: &Rules, moves: usize) {
    let (trees, mut random, mut played, mut keys) = (Plan::new(rules, false), Random::new(1, 0), 0, HashMap::new());
    let (mut reference, mut machine, mut watched) =
        (Interpreter::with_plan(rules, &trees), Interpreter::new(rules), Interpreter::new(rules));
    // Under a lower limit, a look ahead that comes to it leaves the game undecided, and the machine does not make
    // just the same looks as the reference.
    let mut guards = rules.actions.iter().flat_map(|action| &action.guards).chain(&rules.restrictions);
    let lap_limit = if guards.any(|guard| guard.looks_ahead) { limits::LAPS.into() } else { 200 };
    compare_playouts(name, rules, 3, moves as u64 / 8, lap_limit);
    // A move of millions of laps would take all the time, and shows nothing new.
    reference.work_limit = 100_000;
    while played < moves {
        let (mut history, mut own_history) = (History::default(), History::default());
        let mut state = reference.start(&mut history, &mut Silent);
        played += 1;
        for ply in 0..300 {
            if reference.fuel <= 0 || state.outcome().is_some_and(|outcome| outcome.verdict == Verdict::Undecided) {
                played += 100;
                break;
            } else if ply == 0 {
                assert_eq!(machine.start(&mut own_history, &mut Silent), state, "{name}");
                machine.take_firings();
                machine.tally.clone_from(&reference.tally);
            }
            let legal = reference.legal().to_vec();
            assert_eq!(machine.legal(), legal, "{name} at {state:?}");
            assert_eq!(watched.list(&state), legal, "{name} listing {state:?}");
            let [mut refusing, mut own_refusing] = [Vec::new(), Vec::new()];
            let mut judge = reference.clone();
            judge.find_refusing(&state, &mut refusing);
            if judge.fuel > 0 {
                watched.find_refusing(&state, &mut own_refusing);
                assert_eq!(own_refusing, refusing, "{name} refusing in {state:?}");
            }
            assert_eq!(
                *keys.entry(state.key()).or_insert_with(|| state.clone()),
                state,
                "{name}: two positions have one key"
            );
            if legal.is_empty() {
                break;
            }
            let (chosen, before, mut log) = (random.pick(&legal), state.clone(), Log::default());
            reference.play_unchecked(&mut state, chosen, &mut history, &mut log);
            played += 1 + log.0.len() / 32;
            if reference.fuel <= 0 {
                continue;
            }
            let (mut own, mut own_log, length) = (before.clone(), Log::default(), own_history.len());
            watched.play_unchecked(&mut own, chosen, &mut own_history, &mut own_log);
            assert_eq!((&own, own_log), (&state, log), "{name}: {chosen:?} watched in {before:?}");
            own.clone_from(&before);
            own_history.truncate(length);
            watched.play_unchecked(&mut own, chosen, &mut own_history, &mut Skimmer);
            assert_eq!(own, state, "{name}: {chosen:?} skimmed in {before:?}");
            let lens = &mut Lens::default();
            if let Some(seen) = watched.glimpse(&before, lens).and_then(|it| watched.glimpse_after(&it, chosen, lens)) {
                let mut moves = Vec::new();
                watched.list_glimpsed(&seen, &mut moves);
                watched.fill_in(&seen, &mut own);
                let expected = (&state, state.key_without_stores(rules), reference.legal());
                assert_eq!(
                    (&own, seen.key_without_stores(rules), &moves[..]),
                    expected,
                    "{name}: {chosen:?} in {before:?}"
                );
                assert_eq!(usize::from(seen.moves), moves.len(), "{name}");
            }
            own.clone_from(&before);
            own_history.truncate(length);
            machine.play(&mut own, chosen, &mut own_history);
            machine.tally.firings = machine.take_firings();
            assert_eq!((&own, &machine.tally), (&state, &reference.tally), "{name}: {chosen:?} in {before:?}");
            assert_eq!(watched.score(&state, state.mover), reference.clone().score(&state, state.mover));
        }
    }
}

fn patched(game: &str, patch: &str) -> Ruleset {
    let text = format!("extends \"{game}\"\n{patch}\n");
    Ruleset::parse("patch.sow", &text).unwrap_or_else(|error| panic!("{text}{error:?}"))
}

pub fn the_machine_agrees_on_the_catalogue_under_each_choice() {
    for name in Ruleset::catalogue() {
        let ruleset = Ruleset::load(name).unwrap();
        ruleset.rules().into_iter().for_each(|rules| compare(name, rules, 2000));
        for alternative in &ruleset.compiled.alternatives {
            let options = alternative.options.iter().skip(1).map(|option| format!("{}={option}", alternative.name));
            for choice in options.chain((alternative.kind == Chooses::Variant).then(|| alternative.name.clone())) {
                if let Ok(rules) = ruleset.with_choices(&choice).unwrap().rules() {
                    compare(&format!("{name}:{choice}"), rules, 500);
                }
            }
        }
    }
}

/// There are more games than boards, and the limits fall before, at and after the lap at which cycles begin to be sought.
pub fn the_machine_agrees_on_many_games_at_once_under_any_limit_on_laps() {
    for name in ["kalah", "oware", "azigo", "sungka", "tuz", "french-wari", "mweso", "musoro-tsoro", "el-arnab"] {
        let ruleset = Ruleset::load(name).unwrap();
        for lap_limit in [1, 5, 6, 62, 63, 64, 65, 300] {
            compare_playouts(name, ruleset.rules().unwrap(), 70, 120, lap_limit);
        }
    }
}

/// Each has a kind of menu, choice, register or board that many games at once handle in a way of their own.
pub fn the_machine_agrees_on_many_games_at_once_with_any_menu() {
    let games = "bao katra kiuthi pallankuli bosh tshuba mangala-bedouin mefuvha mbelele cross-kalah dabuda wore khrour \
        gifia iyogh cups okwe-achalla ngulungu mangola jodu mweiso daramuti bao-la-kujifunza lam-waladach gamacha";
    for name in games.split(' ') {
        compare_playouts(name, Ruleset::load(name).unwrap().rules().unwrap(), 70, 150, limits::LAPS.into());
    }
    for (holes, patch) in PHRASES.iter().flat_map(|patch| [(6, patch), (40, patch)]) {
        let patch = format!("board 2 x {holes}\nstart 2 each\n{patch}");
        compare_playouts(&patch, patched("kalah", &patch).rules().unwrap(), 20, 60, limits::LAPS.into());
    }
    // North seems to have a move in the second round, but only by a flag that would be gone by then.
    let patch = "flag fresh lasts move\nflag shut\nadd rule stop { on last seed; then end round }\n\
        add rule open { on round start; if round is <2>; then set fresh; then set shut }\n\
        move { unless shut and (mover is south or not fresh) }\nstuck passes\nlose when round is <3..>\n\
        rounds { refill 4 each; unfilled open; starter south }";
    compare_playouts(patch, patched("kalah", patch).rules().unwrap(), 70, 10, limits::LAPS.into());
}

/// Random games remember proofs, and take a capture that they foresee as the answer for the positions before it.
pub fn the_machine_agrees_on_when_no_more_captures_can_be_made() {
    for name in ["adi", "pachgarhwa", "zigzag", "pallanguli"] {
        compare_playouts(name, Ruleset::load(name).unwrap().rules().unwrap(), 70, 400, limits::LAPS.into());
    }
    let small = "board 2 x 3\nstart 2 each\nstuck passes\nend when no more captures can be made";
    for (patch, ignores_stores) in [
        ("", true),
        ("repetition ends\nrounds { refill 2 each; unfilled closed }", true),
        ("sow { direction either once }", true),
        ("add rule rich { on last seed; if store is <odd>; then end move }", false),
        ("add move reserve { from store; if store is <3>; first into own 1 }", false),
        ("add rule bank { on turn start; if own 1 holds <1> and store is 2; then move 1 from own 1 to store }", false),
    ] {
        let ruleset = patched("pachgarhwa", &format!("{small}\n{patch}"));
        assert_eq!(ruleset.rules().unwrap().play_ignores_stores, ignores_stores, "{patch}");
        compare_playouts(patch, ruleset.rules().unwrap(), 300, 100, limits::LAPS.into());
    }
}

/// On so small a board many moves are endless, and often all those that the player would have to prefer.
pub fn the_machine_agrees_on_guards_that_play_a_relay_to_its_end() {
    for (holes, guard) in [2, 3].into_iter().flat_map(|holes| RELAY_GUARDS.map(|guard| (holes, guard))) {
        let patch =
            format!("board 2 x {holes}\nstart 3 each\nsow {{ laps relay; stores none }}\nstuck passes\n{guard}");
        compare_playouts(&patch, patched("kalah", &patch).rules().unwrap(), 70, 30, limits::LAPS.into());
    }
}

/// The graph takes a handful that is fixed or in a counter, and must leave any other alone.
pub fn the_machine_agrees_on_handfuls() {
    let counted = "\nadd rule more { on turn end; if k is <1..3>; then increase k }";
    let patches = [
        "sow { drop 2; laps relay }".to_owned(),
        format!("counter k starts 1\nsow {{ drop k; laps relay }}{counted}"),
        format!("counter k per player starts 1\nsow {{ drop k; laps relay }}{counted}"),
        "sow { drop 1 + seeds in opposite; laps relay }".to_owned(),
        // The same seeds are captured again and again, so a move captures more than a byte can count.
        "board 2 x 4\nstart 12 each\nremove capture\nendless move stops\n\
         sow { stores none; laps relay; drop 1 + number of own holes where captured is <300..> }\n\
         add rule back { on last seed; if count is <2..>; then take here; then move 60 from store to here }"
            .to_owned(),
    ];
    for patch in patches {
        let ruleset = patched("kalah", &patch);
        compare(&patch, ruleset.rules().unwrap(), 300);
        compare_playouts(&patch, ruleset.rules().unwrap(), 70, 60, 10_000);
    }
}

/// A walk tells a cycle's positions apart by their first few places, which on four rows North's relays leave alone.
pub fn the_machine_agrees_on_where_an_endless_move_stops() {
    let boards =
        [("2 x 2", ""), ("2 x 3", ""), ("2 x 4", ""), ("4 x 3", "track own loop;"), ("4 x 6", "track own loop;")];
    for (board, track) in boards {
        for laps in ["laps relay", "laps next", "laps relay; direction either; origin skipped"] {
            let patch =
                format!("board {board}\nstart 3 each\nsow {{ {track} stores none; {laps} }}\nendless move stops");
            compare_playouts(&patch, patched("kalah", &patch).rules().unwrap(), 70, 30, limits::LAPS.into());
        }
    }
    // The look ahead has checkpoints of its own, after that of the choice.
    let patch = "board 2 x 3\nstart 3 each\nsow { stores none }\nremove capture\nendless move stops\n\
        add capture rare <9> { on last seed; in opponent holes }\n\
        add rule onward { on continuation; if count is <2..>; option go { unless first lap captures; then sow here } }";
    compare_playouts(patch, patched("kalah", patch).rules().unwrap(), 70, 30, 10_000);
}

const RELAY_GUARDS: [&str; 8] = [
    "endless move forbidden",
    "endless move forbidden\nadd rule rest { on continuation; if count is 3; option stop { then end move }; option go { } }",
    "endless move forbidden\nadd rule on { on continuation; if count is 1; option go { unless first lap captures; then sow here } }",
    "endless move forbidden\nadd rule tax { on turn end; if opponent has a move where count is 1; then take 1 from own 1 }",
    "endless move forbidden\nmove { if possible count is <odd>; direction either }",
    "endless move forbidden\nmove { if possible count is <2..> }\nadd restrict near { if possible landing is own holes }",
    "endless move stops\nadd restrict feed { if possible after this move some opponent occupied holes }",
    "endless move stops\nadd restrict greed { if possible this move captures or count is 1 }",
];

/// Studies stop after so much work, so their results would otherwise depend on which thread had traced what.
pub fn the_work_of_a_move_does_not_depend_on_what_the_graph_had_before() {
    for name in ["french-wari", "mweso", "sungka", "bao", "jodu", "ba-awa", "iyogh", "ngulungu", "mangola", "zigzag"] {
        let ruleset = Ruleset::load(name).unwrap();
        let rules = ruleset.rules().unwrap();
        let work = |plan: &Plan, seed| {
            let (mut machine, mut random, mut work) =
                (Interpreter::with_plan(rules, plan), Random::new(seed, 0), vec![]);
            machine.lap_limit = 1000;
            while work.len() < 3000 {
                let mut history = History::default();
                let mut position = machine.start(&mut history, &mut Silent);
                while !machine.legal().is_empty() && work.len() < 3000 {
                    machine.play(&mut position, random.pick(machine.legal()), &mut history);
                    work.push(machine.work_done());
                }
            }
            work
        };
        let (fresh, used) = (Plan::new(rules, true), Plan::new(rules, true));
        work(&used, 1);
        assert_eq!(work(&fresh, 2), work(&used, 2), "{name}");
    }
}

pub fn the_machine_agrees_on_generated_rulesets() {
    let count = std::env::var("RULESETS").map_or(1000, |count| count.parse().unwrap());
    // About one text in a thousand does not compile, and others take their place.
    let compared = |seed| {
        let text = generator::text(seed);
        let ruleset = Ruleset::parse("generated.sow", &text).ok()?;
        compare(&text, ruleset.rules().ok()?, 100);
        Some(())
    };
    assert!((0..count + count / 100).into_par_iter().filter_map(compared).count() as u64 >= count);
}

/// Patches that vary the course of a turn.
const TURNS: &[&str] = &[
    "sow { direction either }",
    "sow { direction clockwise; origin skipped; stores all }",
    "sow { laps relay }",
    "sow { laps next; stores none }",
    "sow { laps relay if lap is <1..3> }",
    "board 2 x 2\nstart 3 each\nsow { laps relay; stores none }\nendless move stops",
    "board 2 x 3\nstart 30 each",
    "move { keep 1 }",
    "move { keep 1 unless single }",
    "move { from holes }",
    "move { if possible lifted is <3..> }",
    "singles forbidden\nstuck passes",
    "singles last resort\nstuck loses",
    "feeding if possible\nstuck wins",
    "grand slam forbidden",
    "grand slam last resort\nsow { laps relay }",
    "repetition draws",
    "leftovers to last capturer",
    "leftovers to last mover\ntie to north",
    "leftovers shared\nwin fewest captured",
    "win when store is more than 10",
    "lose when seeds in own holes is <0..5>",
    "replace capture <2,4> { on any seed; by owner }",
    "replace capture <2..> { on any seed; if last mover is mover }",
    "replace capture <4> { on passing seed }\nsow { laps relay }",
    "replace capture <1,3> { in opponent holes; chain both; take here, opposite; removal one by one }",
    "replace capture <even> { in holes; chain forward by 2; row end stops }",
    "replace capture <1..> { in own holes; into occupied hole; take opposite; resow after here }",
    "replace capture <3> { on move end; in opponent holes }",
    "replace capture <2> { on any seed; to hand }",
    "replace capture <2..> { on move end; to hand }\nadd rule full { on move end; if hand is <3..>; then play again }",
    "add restrict greed { if possible first lap captures }",
    "add restrict opening { if not first turn or count is 4 }",
    "add rule tax { on turn end; if store is <5..>; then move 1 from store to opponent 1 }",
    "add rule gift { on turn start; if own 1 is empty; then move 1 from own 2 to own 1 }",
    "add rule rescue { on stuck; then move 1 from store to own 1 }",
    "add rule bonus { on move end; if captured is <3..>; then play again }",
    "add rule halt { on any seed; if count is 7; then end move }",
    "add rule sudden { on last seed; if count is 9; then end round }",
    "flag seen lasts move\nadd rule see { on any seed; in opponent holes; then set seen }\nadd rule reward { on last seed; if seen; in own holes; then take here }",
    "mark trap frozen, scores\nadd rule trap { on last seed; in opponent holes; if count is 4; then mark trap }",
    "rounds { refill 4 each; unfilled open }",
    "rounds { refill as at start }\nadd rule late { on round start; if round is <4>; then move 1 from own 1 to store }",
    "move { lift any number }",
    "capture { taking optional }",
    "score store + seeds in own holes",
    "counter turns\nadd rule clock { on turn end; then increase turns }",
    "add rule toll { on turn start; then take 1 from own 1 }",
    "add rule hop { on before drop; if count is 5; then skip }",
    "add rule back { on last seed; if count is 5; then turn round }",
    "add rule keep { on move end; if count is 5; then next player mover }",
    "rounds { refill 4 each; unfilled closed }",
    "rounds { refill 4 each; unfilled lost }",
    "add rule last { on passing seed; if seeds in holes + hand is 20; then end move }\nsow { laps relay }",
    "add rule odd { on move end; if store mod 3 is 2; then play again }",
    "counter debt\nadd rule owe { on turn end; if store is <5..>; then set debt to 0 - 1 }\n\
     add rule grab { on last seed; if debt is less than 0; in opponent holes; then take here }\n\
     add restrict greed { if possible first lap captures }",
    "counter clock\nadd rule tick { on turn end; then increase clock by 40 }\n\
     add rule hop { on before drop; if clock is <300..>; if count is 1; then skip }\n\
     add restrict home { if possible landing is own holes }",
    "add rule onward { on last seed; in holes; if count is <3..>; then sow here }\n\
     add restrict odd { if possible after first lap lifted + round is <2,4,6> }",
    "sow { direction either once each }\nadd restrict turned { if possible landing is own holes }",
    "counter way\nsow { direction either if direction is not way }\nadd rule note { on move end; then set way to direction }",
    "add restrict far { if possible some opponent holes in first count of run forward }",
];

pub fn the_machine_agrees_on_patched_rules() {
    for (game, patch) in TURNS.iter().flat_map(|patch| [("kalah", patch), ("oware", patch)]) {
        compare(&format!("{game} with {patch}"), patched(game, patch).rules().unwrap(), 1000);
    }
}

/// Patches that reach each kind of specialised phrase.
const PHRASES: &[&str] = &[
    "move { lift any number }",
    "move { lift any number; if possible count is <3..> }\nsow { direction either }",
    "move { lift any number; unless landing is opponent holes }",
    "add move reserve { from store; lift any number; first into own 1 }",
    "move { lift any number; if lifted is less than count or count is 1 }\nsow { direction either }",
    "add move reserve { from store; lift any number; first into own 1 }\n\
     add restrict greed { if lifted is <1,2> or this move captures }\nstuck passes",
    "move { lift any number; if lifted is 1 or some (first 2 of run forward) holding <0> }\nsow { direction either }",
    "move { lift any number; if lifted is <3> }\nadd move spare { from own holes; lift 1; rank 2 }\nstuck passes",
    "add rule onward { on last seed; if count is 3; then sow first of (run forward in holes holding <1..>) }\n\
     endless move stops",
    "move { lift any number; if lifted is <2,3>; if possible count is <odd> }\nstuck passes",
    "move { lift any number; if lifted is <2,3> }\nadd move one { from own 1; lift 1 }\n\
     add restrict small { if possible count is <1,4> }\nadd restrict near { if possible next is empty }\nstuck passes",
    "move { lift any number; if lifted is <2>; if possible count is <odd> }\nadd move one { from own 1; lift 1 }",
    "add move last { from last of (own holes while count is <1..>); lift 1 }",
    "replace capture <1..> { in own holes; into occupied hole; take opposite; resow after first of (gaps, lap origin) }\n\
     define gaps as run backward holding <0>\nendless move stops",
    "add rule pair { on move end; if opponent 1 is taken; then play again }",
    "mark held\nadd rule free { on turn end; if some held; then unmark held holes; then move 1 from own 1 to store }\n\
     add rule hold { on turn end; if store is <odd>; then mark held own 2 }",
    "sow { path own 1, opponent 1, store if lifted is 3 }\nadd rule gap { on last seed; if next is empty; then take previous }",
    "add move near { from own holes; lift 2; if landing is empty holes or count is <1,3,5> }",
    "add restrict odd { if possible count is <1,3,5,7> }\nadd restrict big { unless count is <9..11,70..> }",
    "add restrict apart { if possible next is empty and opposite is not empty }\nsow { direction either }",
    "add restrict home { if possible landing is own holes holding <1..> }",
    "mark trap frozen\nadd rule trap { on last seed; if count is <3,4>; then mark trap (here, opposite) }\n\
     add rule spring { on move end; if captured is <1..>; then unmark trap own trap }\nstuck passes",
    "add rule seize { on last seed; then give (here, next) to mover }\nstuck passes\nleftovers to owner",
    "add rule seize { on before drop; if count is <even>; then give here to mover }\n\
     win when opponent holes are empty\nstuck passes",
    "add rule shut { on last seed; in own holes; if count is 1; then close next in holes }\nsow { laps next }",
    "add rule reap { on move end; then take holes holding <6> }\nleftovers to last capturer",
    "replace capture <2,3> { on move end; in holes; by owner }\nleftovers to last capturer",
    "replace capture <1..4> { in holes; chain both; take here, opposite }",
    "add rule tithe { on turn end; then move 1 from own occupied holes to own 1 }",
    "add rule relief { on turn start; if store is <3..>; then fill own holes with 1 }",
    "add rule pick { on last seed; option pick { from opponent occupied holes; if store is <0..9>; then take it }; \
     option leave { if count is <2..> } }",
    "counter debt per player\nadd rule owe { on move end; then decrease debt by 2 }\n\
     add rule pay { on turn start; unless debt is <0..>; then set debt to store + 1 }\nscore store + debt",
    "pointer last-end\nadd rule note { on move end; then set last-end to here }\n\
     add restrict elsewhere { if possible landing is not last-end }",
    "mark red; mark blue; mark green; mark grey\nadd rule tag { on last seed; then mark red next; then mark grey opposite }\n\
     add restrict untagged { if possible here is not red and here is not blue and here is not green and here is not grey \
     and count is <2..> }",
    "rounds { refill 2 each; unfilled closed }\nstuck passes",
    "rounds { refill 2 each from right; winner copies mirror; unfilled closed }\nstuck passes",
    "rounds { refill 2 each; unfilled lost; remainder rounded }",
];

/// The sizes give one block of cells, several, too many for tables, the widest masks, and no masks.
pub fn the_machine_agrees_on_boards_of_every_width() {
    for holes in [2, 6, 7, 20, 31, 32, 50, 63, 64] {
        for (patch, seeds) in PHRASES.iter().flat_map(|patch| [(patch, 2), (patch, 130 / holes + 3)]) {
            let patch = format!("board 2 x {holes}\nstart {seeds} each\n{patch}");
            compare(&patch, patched("kalah", &patch).rules().unwrap(), 400);
        }
    }
}

pub fn stores_only_count_unless_a_rule_reads_or_draws_on_them() {
    let only_count = |game, patch| analysis::stores_only_count(patched(game, patch).rules().unwrap());
    assert!(only_count("kalah", ""));
    assert!(only_count("kalah:capture=empty", ""));
    assert!(only_count("oware:majority=plays-on", ""));
    assert!(!only_count("oware", ""));
    for patch in [
        "score store + seeds in own holes",
        "win fewest captured",
        "stuck loses",
        "end when score is 20",
        "add rule seventh { on last seed; if count is 7; then play again }",
        "add rule tax { on turn end; then move 1 from store to own 1 }",
        "add move reserve { from store }",
    ] {
        assert!(!only_count("kalah", patch), "{patch}");
    }
}

pub fn kalah_is_proved_to_end_unless_a_flag_could_keep_the_players_passing() {
    let ends = |patch: &str| analysis::rounds_end(patched("kalah", patch).rules().unwrap()).is_some();
    let flag = "flag resting\nadd rule rest { on turn start; then set resting }";
    assert!(ends("") && ends("stuck passes") && ends(flag));
    assert!(!ends(&format!("stuck passes\n{flag}")));
}

pub fn a_history_counts_repeats_as_it_grows_and_forgets_what_is_taken_back() {
    let oware = Ruleset::load("oware").unwrap();
    let (rules, mut history) = (oware.rules().unwrap(), History::default());
    let mut state = State::bare(rules, rules.first_player);
    let mut enter = |history: &mut History, seeds| {
        state.cells[0] = seeds;
        history.enter(rules, &state, &state.cells[..])
    };
    for step in 0..3000 {
        assert_eq!(enter(&mut history, step % 1000), step / 1000);
    }
    history.truncate(1005);
    assert_eq!([4, 5, 1000].map(|seeds| enter(&mut history, seeds)), [2, 1, 0]);
}

pub fn a_capture_at_the_turns_start_is_part_of_a_positions_key() {
    let kalah = patched("kalah", "again if captured is <1..>");
    let rules = kalah.rules().unwrap();
    let before = State::bare(rules, rules.first_player);
    let mut after = before.clone();
    after.cursor.captured = 1;
    assert_ne!(before.key(), after.key());
}

/// The seeds of each special kind, whoever owns them, and then all the seeds, wherever they are.
fn census(rules: &Rules, state: &State) -> Vec<i32> {
    let mut state = state.clone();
    state.empty_hand(rules);
    state.end_race(rules);
    let lying = |kind: &super::SeedKind| state.values(rules.register(kind.lying)).iter().sum::<i32>();
    let kinds = rules.kinds.chunk_by(|one, next| one.first == next.first).map(|group| group.iter().map(lying).sum());
    kinds.chain([state.places(rules).iter().sum()]).collect()
}

pub fn seeds_of_each_kind_are_conserved_and_each_position_can_be_saved() {
    let count = std::env::var("RULESETS").map_or(1500, |count| count.parse().unwrap());
    let generated = (0..count).map(generator::text).map(|text| (generator::compiled(&text), text));
    let catalogue = Ruleset::catalogue().into_iter().map(|name| (Ruleset::load(name).unwrap(), name.to_owned()));
    let (mut with_kinds, mut in_races) = (0, 0);
    for (ruleset, name) in generated.chain(catalogue) {
        let Some(rules) = ruleset.rules().ok().filter(|rules| rules.sows_with_care()) else { continue };
        let (mut interpreter, mut history, mut random) =
            (Interpreter::new(rules), History::default(), Random::new(2, 0));
        interpreter.work_limit = 100_000;
        let mut state = interpreter.start(&mut history, &mut Silent);
        let at_start = census(rules, &State::bare(rules, rules.first_player));
        for _ in 0..80 {
            assert_eq!((census(rules, &state), state.miscounted(rules)), (at_start.clone(), None), "{name}{state:?}");
            if interpreter.legal().is_empty() || interpreter.fuel <= 0 {
                break;
            }
            let (text, legal) = (position::write(rules, &state), interpreter.legal().to_vec());
            let mut reader = Interpreter::new(rules);
            let read =
                position::parse(rules, &text).and_then(|setup| setup.finish(&mut reader, &mut History::default()));
            assert_eq!((read, reader.legal()), (Ok(state.clone()), &legal[..]), "{name}{text}");
            with_kinds += usize::from(!rules.kinds.is_empty());
            in_races += usize::from(state.race(rules).is_some());
            interpreter.play_unchecked(&mut state, random.pick(&legal), &mut history, &mut Silent);
        }
    }
    assert!(with_kinds > 1000 && in_races > 100, "{with_kinds} positions had special seeds, and {in_races} a race");
}
