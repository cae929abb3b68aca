//! `sower figure`.

use crate::common::{folder, sower, sower_in};

/// The counts in each board of a figure, in the order of the places. Empty places are blank.
fn counts(svg: &str) -> Vec<u32> {
    svg.split("font-size=\"23\">").skip(1).map(|rest| rest.split('<').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn a_position_shows_its_seeds() {
    let figure = sower(&["figure", "kalah", "A3"]);
    assert_eq!(counts(&figure.stdout), [4, 4, 5, 5, 5, 4, 4, 4, 4, 4, 4, 1], "{figure:?}");
    assert!(figure.stdout.contains("South to move. Row A: 4 4 0 5 5 5."));
}

#[test]
fn a_move_is_drawn_lap_by_lap() {
    // On paper: A1's two seeds end in A3, whose two go on to B3 and the empty B2.
    let rules = "board 2 x 3\nstart 1 each\nsow { direction anticlockwise; laps relay }\n";
    let folder = folder(&[("relay.sow", rules)]);
    let arguments = ["figure", "relay.sow", "A1", "--laps", "--position", "2,0,1/1,0,0 0,0 south", "-o", "move.svg"];
    assert_eq!(sower_in(folder.path(), &arguments, "").status, 0);
    let svg = std::fs::read_to_string(folder.path().join("move.svg")).unwrap();
    assert_eq!(counts(&svg), [&[2, 1, 1][..], &[1, 2, 1], &[1, 1, 1, 1]].concat());
    assert!(svg.contains("Lap 1: 2 seeds from A1, ending in A3."), "{svg}");
    assert!(svg.contains("Lap 2: 2 seeds from A3, ending in B2. North to move."), "{svg}");
}

#[test]
fn an_illegal_move_draws_nothing() {
    let refused = sower(&["figure", "kalah", "B1", "--laps"]);
    assert_eq!((refused.status, refused.stdout.as_str()), (1, ""));
    assert_eq!(sower(&["figure", "kalah", "--laps"]).status, 2);
}

#[test]
fn a_reason_stays_text() {
    let rules = "extends \"kalah\"\nadd rule stop \"<script>&\" { on move end; then draw }\n";
    let figure = sower_in(folder(&[("odd.sow", rules)]).path(), &["figure", "odd.sow", "A1"], "");
    assert!(figure.stdout.contains("&lt;script&gt;&amp;") && !figure.stdout.contains("<script"), "{figure:?}");
}

#[test]
fn no_two_places_overlap_on_any_shape_of_board() {
    let boards = [
        ("board 2 x 50", "direction anticlockwise", 102),
        ("board 6 x 4", "track ring; direction anticlockwise", 26),
        ("board circle 16\nplayers 8", "direction anticlockwise; stores all", 24),
        ("board circle 3 plus 2\nplayers 3", "track ring; direction clockwise", 8),
        ("board 2 x 5 plus 2", "track A1..A5, X1, reversed B1..B5, X2; direction anticlockwise", 14),
    ];
    for (board, sow, places) in boards {
        let rules = format!("{board}\nstart {{ 1 each; store 1 }}\nsow {{ {sow} }}\n");
        let figure = sower_in(folder(&[("shape.sow", &rules)]).path(), &["figure", "shape.sow"], "");
        let numerals = figure.stdout.split("<text x=\"").filter(|text| text.contains("font-size=\"23\""));
        let centres: Vec<(f64, f64)> = numerals
            .map(|text| text.split('"').collect::<Vec<_>>())
            .map(|parts| (parts[0].parse().unwrap(), parts[2].parse().unwrap()))
            .collect();
        assert_eq!(centres.len(), places, "{board}: {}", figure.stderr);
        for (index, one) in centres.iter().enumerate() {
            assert!(centres[..index].iter().all(|other| (one.0 - other.0).hypot(one.1 - other.1) > 48.0), "{board}");
        }
    }
}
