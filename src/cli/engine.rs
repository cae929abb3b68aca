//! `sower engine`: one JSON request a line in, one reply a line out.

use std::io::{self, BufRead, Read, Write};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Answer;
use crate::engine::Seat;
use crate::library::RecentRulesets;
use crate::notation::position::Setup;
use crate::protocol::describe;
use crate::{Computer, Error, Game, Ruleset};

/// Bytes in one request.
const REQUEST_BYTES: u64 = 1 << 20;

/// Play games for another program, by JSON lines on standard input and output
#[derive(clap::Args)]
#[command(after_help = r#"Requests:
  {"cmd": "load", "game": "oware"}
  {"cmd": "play", "move": "A3"}
  {"cmd": "go", "player": "expert:time=100ms"}
  {"cmd": "undo"}
  {"cmd": "state"}
  {"cmd": "reset"}"#)]
pub struct Arguments {}

#[derive(Deserialize)]
#[serde(tag = "cmd", rename_all = "lowercase")]
enum Request {
    Load { game: String, position: Option<Value>, moves: Option<Vec<String>> },
    Play { r#move: String },
    Undo,
    Reset,
    State,
    Go { player: Option<String>, seed: Option<u64>, values: Option<bool> },
}

/// The fields of each request that has any.
const FIELDS: [(&str, &[&str]); 3] =
    [("load", &["game", "position", "moves"]), ("play", &["move"]), ("go", &["player", "seed", "values"])];

#[derive(Default)]
struct Engine {
    game: Option<Game>,
    rulesets: RecentRulesets,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rows {
    rows: Vec<Vec<i64>>,
    extra: Option<Vec<i64>>,
    stores: Option<Vec<i64>>,
    player: Option<u64>,
}

pub fn run(_: &Arguments) -> Answer {
    match serve(io::stdin().lock(), io::stdout().lock()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(true),
    }
}

/// Answers requests until the input ends.
pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let (mut engine, mut line) = (Engine::default(), Vec::new());
    while input.by_ref().take(REQUEST_BYTES + 1).read_until(b'\n', &mut line)? > 0 {
        let request = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
        let reply = if line.len() as u64 > REQUEST_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Some(Err("the request is over the limit of 1 MiB".into()))
        } else {
            (!request.is_empty()).then(|| answer(&mut engine, request))
        };
        if let Some(reply) = reply {
            let reply = reply.unwrap_or_else(|error: String| json!({ "ok": false, "error": error }));
            output.write_all((reply.to_string() + "\n").as_bytes())?;
            output.flush()?;
        }
        line.clear();
    }
    Ok(())
}

fn answer(engine: &mut Engine, request: &[u8]) -> Result<Value, String> {
    let unreadable = |cause| format!("the request cannot be read: {cause}");
    let mut reply = carry_out(engine, serde_json::from_slice(request).map_err(unreadable)?)?;
    let fields: Map<String, Value> = serde_json::from_slice(request).unwrap_or_default();
    let known = FIELDS
        .iter()
        .find(|known| fields.get("cmd").is_some_and(|cmd| cmd == known.0))
        .map_or(&[][..], |known| known.1);
    let ignored: Vec<&String> =
        fields.keys().filter(|field| *field != "cmd" && !known.contains(&field.as_str())).collect();
    if !ignored.is_empty() {
        reply["ignored"] = json!(ignored);
    }
    Ok(reply)
}

fn carry_out(engine: &mut Engine, request: Request) -> Result<Value, String> {
    let game = match (request, &mut engine.game) {
        (Request::Load { game: name, position, moves }, game) => {
            let loaded = engine.rulesets.load(&name).and_then(|ruleset| start(&ruleset, position));
            let mut loaded = loaded.map_err(|error| error.to_string())?;
            for (number, name) in (1..).zip(moves.unwrap_or_default()) {
                loaded.play(name).map_err(|error| format!("move {number} of `moves`: {error}"))?;
            }
            game.insert(loaded)
        }
        (_, None) => return Err("no game is loaded; send `load` first".into()),
        (Request::Play { r#move }, Some(game)) => {
            game.play(r#move).map(|()| game).map_err(|error| error.to_string())?
        }
        (Request::Undo, Some(game)) => game.undo().then_some(game).ok_or("there is no move to undo")?,
        (Request::Reset, Some(game)) => {
            game.reset();
            game
        }
        (Request::State, Some(game)) => game,
        (Request::Go { player, seed, values }, Some(game)) => {
            let computer = player.map_or(Ok(Computer::default()), |player| player.parse());
            let reply = computer.and_then(|it| advise(game, &it, seed.unwrap_or(0), values.unwrap_or(true)));
            return reply.map_err(|error| error.to_string());
        }
    };
    Ok(describe(game))
}

fn advise(game: &Game, computer: &Computer, seed: u64, with_values: bool) -> Result<Value, Error> {
    let mut later = game.without_past();
    computer
        .plan(game, (seed, game.played.len()), &|| false)?
        .into_iter()
        .try_for_each(|index| later.play_index(index))?;
    let line: Vec<&str> = later.played().collect();
    let values = if with_values { computer.values(game) } else { Vec::new() };
    Ok(json!({ "ok": true, "move": line[0], "values": values, "line": line }))
}

fn start(ruleset: &Ruleset, position: Option<Value>) -> Result<Game, Error> {
    let given: Rows = match position {
        None => return Game::new(ruleset),
        Some(Value::String(text)) => return Game::from_position(ruleset, &text),
        Some(rows) => serde_json::from_value(rows)
            .map_err(|cause| Error::Position(format!("the position cannot be read: {cause}")))?,
    };
    let (rules, seats) = (ruleset.rules()?, ruleset.players());
    let mover = match given.player {
        None => rules.first_player,
        Some(player) if player < seats as u64 => Seat(player as u8),
        Some(player) => {
            return Err(Error::Position(format!("there is no player {player}; players are 0 to {}", seats - 1)));
        }
    };
    let mut setup = Setup::from_rows(rules, &given.rows, &given.stores.unwrap_or(vec![0; seats]), mover)
        .map_err(Error::Position)?;
    if let Some(extra) = given.extra {
        setup.set_extra(rules, &extra).map_err(Error::Position)?;
    }
    Game::from_setup(ruleset, setup)
}
