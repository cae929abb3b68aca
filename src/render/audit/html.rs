//! Writes an outline as HTML, with no script and no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::code::spans;
use super::{Block, STYLE, level_name};
use crate::render::svg::Figure;
use crate::text::printable;

const PAPER: &str = "body { max-width: 56rem; margin: 2.5rem auto; padding: 0 1.2rem; color: #1b1b1b; background: #fff; \
    font: 16px/1.45 Georgia, 'Liberation Serif', 'Times New Roman', serif } h1 { font-weight: normal } \
    @media print { body { margin: 0; max-width: none; font-size: 10.5pt } }";

pub fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(PAPER)) (PreEscaped(STYLE)) }
            }
            body { main { h1 { (printable(title)) } (body) } }
        }
    };
    page.into_string()
}

pub fn body(blocks: &[Block]) -> Markup {
    html! { div.audit { @for each in blocks { (block(each)) } } }
}

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Heading(text) => h2 { (inline(text)) },
            Block::Paragraph(text) => p { (inline(text)) },
            Block::Aside(text) => p.aside { (inline(text)) },
            Block::List(items) => ul { @for item in items { li { (inline(item)) } } },
            Block::Table { heads, rows } => div.scroll tabindex="0" {
                table {
                    thead { tr { @for head in heads { th scope="col" { (inline(head)) } } } }
                    tbody { @for row in rows { tr { @for cell in row { td.fails[cell.starts_with('✗')] { (inline(cell)) } } } } }
                }
            },
            Block::Boards(boards) => div.boards.long[boards.iter().any(|(_, game)| game.rules().board.columns > 9)] {
                @for (caption, game) in boards {
                    figure { figcaption { (inline(caption)) } (Figure::position(game.rules(), &game.state).element()) }
                }
            },
            Block::Plot(plot) => (plot),
            Block::Finding { number, level, title, body } => section class={ "finding " (level_name(*level)) } {
                h3 { (number) ". " (inline(title)) " " span.level { (level_name(*level)) } }
                @for each in body { (self::block(each)) }
            },
        }
    }
}

fn inline(text: &str) -> Markup {
    let text = printable(text);
    html! { @for (part, is_code) in spans(&text) { @if is_code { code { (part) } } @else { (part) } } }
}
