//! Figures: a position, or a move lap by lap, as SVG that prints well in black and white.
//!
//! Everything is drawn in `currentColor` with no style sheet, so a figure inside a page takes the
//! colour of the page's text, light or dark.

mod draw;
mod laps;
pub mod layout;
pub mod scene;

use maud::{Markup, html};

use crate::engine::{Rules, State};
use crate::text::printable;
use crate::{Error, Game};
pub use draw::Panel;
pub use laps::panels as panels_of_move;
use layout::Layout;

/// The holes that fit across a printed page. A longer board is folded into bands.
const ACROSS: usize = 22;
const GAP: f32 = 18.0;
/// The width and the height of the printed part of a page, and the size of 8 pt text, in pixels.
const PAGE: (f32, f32) = (640.0, 940.0);
const SMALLEST_TEXT: f32 = 10.7;
/// The width of a board that leaves room for another beside it, in units of its text's size.
const HALF_PAGE: f32 = 28.5;
/// The sizes that a figure's text may have, beside holes of 48. Larger text lets the whole be printed smaller.
const TEXT_SIZES: [f32; 4] = [17.0, 21.0, 25.0, 28.0];

/// A drawing of one or more boards, each with its caption.
pub struct Figure {
    width: f32,
    height: f32,
    text_size: f32,
    /// What a screen reader says.
    description: String,
    body: Markup,
}

impl Figure {
    pub fn position(rules: &Rules, state: &State) -> Self {
        Self::of(rules, vec![Panel::new(state, scene::status(rules, state))])
    }

    /// The position before a game's latest move, then the board after each of its laps.
    pub fn laps(game: &Game) -> Result<Self, Error> {
        Ok(Self::of(game.rules(), laps::panels(game)?))
    }

    /// It fits a page with no text under 8 pt. If it must, it leaves out boards before the last.
    fn of(rules: &Rules, mut panels: Vec<Panel>) -> Self {
        let (layout, all) = (Layout::of_real_board(rules, ACROSS), panels.len());
        loop {
            let mut figures = TEXT_SIZES.iter().map(|&size| Self::in_grid(rules, &layout, &panels, size));
            if let Some(figure) = figures.find(Self::fits_page) {
                return figure;
            } else if panels.len() <= 3 {
                return Self::in_grid(rules, &layout, &panels, TEXT_SIZES[TEXT_SIZES.len() - 1]);
            } else if panels.len() == all {
                panels[all - 1].caption.insert_str(0, "Some laps before this are left out. ");
            }
            panels.remove(panels.len() - 2);
        }
    }

    /// One board for a page of text, small enough to stand beside another where that is possible.
    pub fn beside_others(rules: &Rules, panel: Panel) -> Self {
        let (layout, panels) = (Layout::of_real_board(rules, ACROSS), vec![panel]);
        let size = TEXT_SIZES[..2].iter().find(|&&size| layout.width / size <= HALF_PAGE);
        size.map(|&size| Self::in_grid(rules, &layout, &panels, size)).unwrap_or_else(|| Self::of(rules, panels))
    }

    fn in_grid(rules: &Rules, layout: &Layout, panels: &[Panel], text_size: f32) -> Self {
        let has_caption = panels.iter().any(|panel| !panel.caption.is_empty());
        let each = layout.width.max(if has_caption { draw::NARROWEST * text_size / TEXT_SIZES[0] } else { 0.0 }).ceil();
        let across =
            (((PAGE.0 * text_size / SMALLEST_TEXT + GAP) / (each + GAP)) as usize).clamp(1, panels.len().max(1));
        let mut top = 0.0;
        let body = html! {
            @for row in panels.chunks(across) {
                @let drawn: Vec<_> = row.iter().map(|panel| draw::panel(rules, layout, panel, each, text_size)).collect();
                @for (column, (drawing, _)) in drawn.iter().enumerate() {
                    g transform={ "translate(" (column as f32 * (each + GAP)) " " (top) ")" } { (drawing) }
                }
                @let () = top += drawn.iter().map(|it| it.1).fold(0.0, f32::max) + GAP;
            }
        };
        let described = |panel: &Panel| format!("{} {}", panel.caption, scene::describe(rules, &panel.state));
        let description = panels.iter().map(described).collect::<Vec<_>>().join(" ").trim().to_owned();
        Self { width: across as f32 * (each + GAP) - GAP, height: (top - GAP).ceil(), text_size, description, body }
    }

    /// The scale at which it is no larger than a page.
    fn scale(&self) -> f32 {
        (PAGE.0 / self.width).min(PAGE.1 / self.height).min(1.0)
    }

    fn fits_page(&self) -> bool {
        self.scale() * self.text_size >= SMALLEST_TEXT
    }

    /// A length in a page's own ems, at the scale where the figure's text is four fifths the size of the page's.
    fn in_ems(&self, length: f32) -> String {
        format!("{:.1}em", 0.8 * length / self.text_size)
    }

    /// An `<svg>` element for an HTML page, on no background.
    pub fn element(&self) -> Markup {
        self.svg(false)
    }

    /// A file of its own, black on white.
    pub fn document(&self) -> String {
        self.svg(true).into_string() + "\n"
    }

    fn svg(&self, on_paper: bool) -> Markup {
        let (width, height) = (self.width.ceil(), self.height.ceil());
        let shown =
            |length: f32| if on_paper { (length * self.scale()).round().to_string() } else { self.in_ems(length) };
        html! {
            svg xmlns="http://www.w3.org/2000/svg" class="figure" role="img" viewBox={ "0 0 " (width) " " (height) }
                width=(shown(width)) height=(shown(height)) color=[on_paper.then_some("#000")] fill="currentColor"
                font-family="Georgia, 'Liberation Serif', 'Times New Roman', serif" text-anchor="middle" {
                title { (xml_safe(&self.description)) }
                @if on_paper { rect width=(width) height=(height) fill="#fff" {} }
                (self.body)
            }
        }
    }
}

/// Users' text without the characters that XML forbids even when they are escaped.
fn xml_safe(text: &str) -> String {
    printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
