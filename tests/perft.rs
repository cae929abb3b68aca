//! Move counts that come from other programs.

use crate::common;

fn nodes(game: &str, depth: u32) -> u64 {
    common::sower(&["perft", game, &depth.to_string(), "--json"]).json()["nodes"].as_u64().unwrap()
}

/// From OpenSpiel 2.0.2.
#[test]
fn kalah() {
    let counts = [1, 6, 35, 185, 942, 4690, 23233, 114_430, 563_055, 2_763_490, 13_519_607];
    assert_eq!((0..=10).map(|depth| nodes("kalah", depth)).collect::<Vec<_>>(), counts);
}

/// From the tests of the `awale` crate.
#[test]
fn oware() {
    let counts = [6, 36, 190, 1014, 5219, 27332, 139_157, 711_414, 3_592_872, 18_137_964];
    assert_eq!((1..=10).map(|depth| nodes("oware", depth)).collect::<Vec<_>>(), counts);
}

/// From separate, model-written programs for each game.
#[test]
fn games_without_a_published_count() {
    assert_eq!(nodes("azigo", 4), 77083);
    assert_eq!(nodes("wari", 7), 61583);
    assert_eq!(nodes("wari:timing=last-seed", 7), 110_082);
    assert_eq!(nodes("toguz-kumalak", 5), 43184);
}
