//! A game as the page shows it, and the computer's moves.

use serde::{Deserialize, Serialize};

use super::choices::{self, Prompt, RoundWatcher};
use super::subject::{LineOfPlay, Subject};
use super::trace::{Animation, Animator, BoardContents, LineRange};
use super::{Reply, Workbench};
use crate::engine::{Event, Happening, Observer, Place, Stage, State};
use crate::notation::{kinds, moves, position, seat_word};
use crate::players::Strategy;
use crate::random::Random;
use crate::render::narration::{Narrator, direction_in_words};
use crate::render::svg::layout::Layout;
use crate::render::svg::scene;
use crate::{Game, Player};

/// The page's players, each with a limit on its time whatever the ruleset.
const PLAYERS: [(&str, &str); 5] = [
    ("random", "random"),
    ("easy", "easy:time=2s"),
    ("medium", "medium:time=2s"),
    ("hard", "hard:time=2s"),
    ("expert", "expert:time=4s"),
];

/// The most lots that are drawn at once.
const LOTS: usize = 500;

#[derive(Deserialize)]
pub struct PlayRequest {
    #[serde(flatten)]
    line: LineOfPlay,
    /// How many holes fit across the page.
    across: usize,
}

#[derive(Serialize)]
pub struct PlayReply {
    layout: Layout,
    rows: usize,
    columns: usize,
    seats: Vec<SeatName>,
    /// The special kinds of seed.
    kinds: Vec<String>,
    view: ShownPosition,
    log: Vec<LoggedMove>,
    /// Why the move after those of the log cannot be played.
    refusal: Option<String>,
    /// The last move, if all could be played.
    trace: Option<Animation>,
}

#[derive(Serialize)]
struct SeatName {
    name: String,
    word: String,
}

#[derive(Serialize)]
struct LoggedMove {
    name: String,
    player: usize,
    /// What the move did, in English. It is empty for all but the last move.
    story: String,
    /// The result of the round that it ended.
    round: Option<String>,
    /// How the lot fell, if it was one.
    lot: Option<String>,
}

#[derive(Serialize)]
struct ShownPosition {
    #[serde(flatten)]
    scene: BoardContents,
    status: String,
    notes: Vec<String>,
    player: usize,
    over: bool,
    chance: bool,
    prompt: Option<Prompt>,
    /// The seeds that the player has still to lay out.
    to_lay_out: i32,
    /// The hole that the next seed is due in, if the choice comes just before it falls.
    due: Option<usize>,
    position: String,
    moves: Vec<OfferedMove>,
    /// The rule that ended the game, or that waits for a choice.
    lines: Option<LineRange>,
}

/// A legal move.
#[derive(Serialize)]
struct OfferedMove {
    name: String,
    place: Option<usize>,
    /// What distinguishes it from other moves from the same place, such as `clockwise`. The seeds are given apart.
    label: String,
    seeds: u16,
}

/// The observers of the last move.
struct Audience<'r>(Narrator<'r>, Animator<'r>, RoundWatcher<'r>);

impl Observer for Audience<'_> {
    fn see(&mut self, happening: Happening, state: &State) {
        self.0.see(happening, state);
        self.1.see(happening, state);
        self.2.see(happening, state);
    }
}

pub fn play(bench: &Workbench, PlayRequest { line, across }: &PlayRequest) -> Reply<PlayReply> {
    let mut game = line.start(bench)?;
    let compiled = game.ruleset.compiled.clone();
    let (rules, board) = (&compiled.rules, &compiled.rules.board);
    let (mut log, mut refusal, mut trace, mut hand) = (Vec::new(), None, None, None);
    for (ply, name) in line.moves_within_limits(bench).enumerate() {
        let index = match moves::find(&game.ruleset, &game.state, &game.legal, name?) {
            Ok(index) => index,
            Err(why) => {
                refusal = Some(why);
                break;
            }
        };
        let (player, lot, mut story) = (game.player().index(), choices::lot_in_words(&game, index), String::new());
        let mut rounds = RoundWatcher { rules, result: None };
        if ply + 1 == line.moves.len() {
            let mut audience = Audience(Narrator::brief(rules), Animator::new(&compiled, &game.state), rounds);
            game.play_nth(index, &mut audience);
            if game.state.outcome().is_some() {
                audience.0.withdraw_extra_move();
            }
            let sentences = audience.0.finish(None).into_iter().map(|sentence| sentence + ".");
            story = sentences.collect::<Vec<_>>().join(" ").replace("….", "…");
            (trace, hand, rounds) = (Some(audience.1.trace), audience.1.hand, audience.2);
        } else {
            game.play_nth(index, &mut rounds);
        }
        let name = game.played().next_back().unwrap_or_default().to_owned();
        log.push(LoggedMove { name, player, story, round: rounds.result, lot });
    }
    let seats = board.all_seats().map(|seat| SeatName { name: Player::at(seat).to_string(), word: seat_word(seat) });
    Ok(PlayReply {
        layout: Layout::new(rules, (*across).min(100)),
        rows: board.rows,
        columns: board.columns,
        seats: seats.collect(),
        kinds: rules.kinds.iter().map(kinds::label).collect(),
        view: view(&game, hand),
        log,
        refusal,
        trace,
    })
}

/// `hand` is where the last move left the hand, if it moved it.
fn view(game: &Game, hand: Option<Place>) -> ShownPosition {
    let (rules, state) = (game.rules(), &game.state);
    let offer = |(name, legal): (String, &crate::engine::Move)| {
        let way = direction_in_words(legal.direction);
        let parts = name.split(':').skip(usize::from(legal.place != Place::NONE));
        let words = parts.filter(|part| part.parse::<u16>().is_err());
        let label =
            words.map(|word| if ["cw", "ccw"].contains(&word) { way } else { word }).collect::<Vec<_>>().join(", ");
        OfferedMove { name, place: legal.place.some().map(Place::index), label, seeds: legal.seeds }
    };
    let origin = match state.stage {
        Stage::Over(outcome) => Some(outcome.cause),
        Stage::Choice { event, rule, .. } => Some(rules.on(event)[rule as usize].origin),
        Stage::Move | Stage::Pass => None,
    };
    // Before a drop, the rules are already at the next hole, which may be at the board's other end.
    let is_before_drop = matches!(state.stage, Stage::Choice { event: Event::BeforeDrop, .. });
    let due = state.cursor.here.some().filter(|_| is_before_drop).map(Place::index);
    let mut scene = BoardContents::of(rules, state);
    scene.here = hand.filter(|_| is_before_drop).map(Place::index).or(scene.here);
    ShownPosition {
        scene,
        due,
        prompt: choices::prompt(game),
        to_lay_out: state.to_lay_out(rules),
        status: scene::status(rules, state),
        notes: scene::notes(rules, state),
        player: game.player().index(),
        over: state.outcome().is_some(),
        chance: game.is_chance(),
        position: game.position(),
        moves: moves::names(rules, &game.legal).into_iter().zip(&game.legal).map(offer).collect(),
        lines: origin.and_then(|origin| LineRange::of(&game.ruleset.compiled, origin)),
    }
}

/// A position as it is written, before any rule has acted on it.
#[derive(Serialize)]
pub struct WrittenPosition {
    #[serde(flatten)]
    scene: BoardContents,
    /// In its usual spelling.
    position: String,
}

pub fn read_position(bench: &Workbench, line: &LineOfPlay) -> Reply<WrittenPosition> {
    let ruleset = line.subject.ruleset(bench)?;
    let rules = ruleset.rules()?;
    let state = position::parse(rules, &line.position)?.state;
    Ok(WrittenPosition { scene: BoardContents::of(rules, &state), position: position::write(rules, &state) })
}

#[derive(Deserialize)]
pub struct Learn {
    subject: Subject,
    player: String,
}

/// Has a player learn the game, if it is one that does. The page asks for this apart, so that it can explain the wait.
pub fn learn(bench: &Workbench, Learn { subject, player }: &Learn) -> Reply<()> {
    let progress = bench.progress;
    match strategy(player)?.learn(&subject.start(bench, "")?, &|| progress.is_cancelled()) {
        true => Ok(()),
        false => Err("this player takes too long to learn this game; choose a weaker one".into()),
    }
}

#[derive(Deserialize)]
pub struct Think {
    #[serde(flatten)]
    line: LineOfPlay,
    /// A player's name, or `hint`.
    player: String,
    seed: u64,
}

#[derive(Serialize)]
pub struct Advice {
    name: String,
    /// Where seeds are laid out by lot, the lots for the rest of them.
    further: Vec<String>,
    /// For a hint, what the move is worth.
    reason: String,
}

pub(super) fn strategy(player: &str) -> Reply<Strategy> {
    let known = PLAYERS.iter().find(|known| known.0 == player).ok_or("there is no such player")?;
    Ok(known.1.parse::<Strategy>()?)
}

/// Plays the lot at `first` if it lays out a seed, and gives lots for the seeds that follow it.
fn further_lots(game: &mut Game, first: usize, random: &mut Random) -> Vec<String> {
    let (mut index, start) = (first, game.played.len());
    while game.is_chance() && game.state.to_lay_out(game.rules()) > 0 && game.played.len() < start + LOTS {
        game.play_nth(index, &mut crate::engine::Silent);
        index = random.below(game.legal.len().max(1));
    }
    game.played().skip(start + 1).map(str::to_owned).collect()
}

pub fn think(bench: &Workbench, Think { line, player, seed }: &Think) -> Reply<Advice> {
    let (mut game, mut random) = (line.end(bench)?, Random::new(*seed, 0));
    let advice = if player == "hint" {
        let best = strategy("hard")?.values(&game).into_iter().max_by_key(|value| value.rank);
        best.map(|best| Advice { reason: best.to_string(), name: best.name, further: Vec::new() })
    } else {
        let chosen = strategy(player)?.choose(&game, &mut random);
        chosen.map(|index| {
            let (name, further) = (game.moves()[index].to_string(), further_lots(&mut game, index, &mut random));
            Advice { name, further, reason: String::new() }
        })
    };
    advice.ok_or("the game is over".into())
}
