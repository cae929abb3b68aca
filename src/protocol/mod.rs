//! What Sower tells other programs of a game, and programs as players.

mod process;
mod program;

use serde_json::{Map, Value, json};

use crate::Game;
use crate::notation::place_name;
pub use process::kill_programs;
pub use program::{player, program};

/// The engine's reply for a position.
pub fn describe(game: &Game) -> Value {
    let (rules, state) = (game.rules(), &game.state);
    let board = &rules.board;
    let places: Map<String, Value> =
        board.all_places().map(|place| (place_name(board, place), state.seeds(place).into())).collect();
    let mut marks = Vec::new();
    for mark in rules.shown_marks() {
        for hole in board.all_holes() {
            let holders = board.all_seats().filter(|seat| state.values(mark)[hole.index()] & seat.bit() != 0);
            marks.extend(
                holders.map(|seat| json!({ "mark": mark.name, "hole": place_name(board, hole), "holder": seat.0 })),
            );
        }
    }
    let mut description = json!({
        "ok": true,
        "rows": game.rows(),
        "stores": game.stores(),
        "player": game.player(),
        "round": game.round(),
        "moves": game.moves(),
        "chance": game.is_chance(),
        "result": game.outcome(),
        "places": places,
        "marks": marks,
        "hand": game.hand(),
        "position": game.position(),
    });
    if !rules.kinds.is_empty() {
        let places = || board.all_places().map(Some).chain([None]);
        let special = rules.kinds.iter().flat_map(|kind| {
            places().map(|it| (it, state.of_kind(rules, kind, it))).filter(|it| it.1 > 0).map(|(place, count)| {
                let place = place.map_or("hand".into(), |place| place_name(board, place));
                json!({ "kind": kind.name, "owner": kind.owner.map(|seat| seat.0), "place": place, "count": count })
            })
        });
        description["special"] = special.collect();
    }
    if rules.race.is_some() {
        let hands = state.other_hands(rules).into_iter();
        description["racing"] = hands
            .map(|it| json!({ "player": it.seat.0, "hand": it.seeds, "at": place_name(board, it.here) }))
            .collect();
    }
    description
}
