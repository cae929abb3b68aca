//! Writes a document as HTML, with no script and no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::code::spans;
use super::{Block, Clause, Point};
use crate::text::printable;

pub fn page(title: &str, blocks: &[Block]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(include_str!("document.css"))) }
            }
            body { main { h1 { (printable(title)) } @for each in blocks { (block(each)) } } }
        }
    };
    page.into_string()
}

pub fn embedded(blocks: &[Block]) -> String {
    html! { @for each in blocks.iter().filter(|it| !matches!(it, Block::Hint(_))) { (block(each)) } }.into_string()
}

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Heading(text) => h2 { (inline(text)) },
            Block::Subheading(text) => h3.part { (inline(text)) },
            Block::Paragraph(text) => p { (inline(text)) },
            Block::Aside(text) | Block::Hint(text) => p.aside { (inline(text)) },
            Block::Quote(text) => blockquote { (inline(text)) },
            Block::Code(text) => pre { (printable(text)) },
            Block::List(items) => ul { @for item in items { li { (inline(item)) } } },
            Block::Ticks(items) => {
                ul.ticks { @for item in items { li { (inline(item)) } } }
                div.writing {}
            },
            Block::Table { heads, rows } => div.scroll tabindex="0" {
                table {
                    thead { tr { @for head in heads { @if head.is_empty() { td {} } @else { th scope="col" { (inline(head)) } } } } }
                    tbody { @for row in rows { tr { @for cell in row { td.fails[cell.starts_with('✗')] { (inline(cell)) } } } } }
                }
            },
            Block::Pictures(pictures) => div.boards {
                @for picture in pictures {
                    figure {
                        figcaption { (inline(&picture.caption)) }
                        div.scroll tabindex="0" { (picture.figure.element()) }
                        @if !picture.status.is_empty() { p.aside { (inline(&picture.status)) } }
                    }
                }
            },
            Block::Html(plot) => (plot),
            Block::Clause(each) => (clause(each)),
            Block::Numbered { number, level, title, body } => section class={ "numbered " (level.unwrap_or("question")) } {
                h3 { (number) ". " (inline(title)) @if let Some(level) = level { " " span.level { "(" (level) ")" } } }
                @for each in body { (self::block(each)) }
            },
        }
    }
}

fn clause(clause: &Clause) -> Markup {
    html! {
        div.clause.nested[clause.is_nested] {
            @if let Some(margin) = &clause.margin { span.margin { (printable(margin)) } }
            div {
                @if let Some(title) = &clause.title { p { strong { (inline(title)) } } }
                @let paragraphs = clause.paragraphs();
                @for (index, paragraph) in paragraphs.iter().enumerate() {
                    @let caveat = clause.caveat.as_ref().filter(|_| index + 1 == paragraphs.len());
                    @let mark = html! { @if let Some(caveat) = caveat { " " span.aside { "[" (printable(caveat)) "]" } } };
                    p { (inline(&paragraph.text)) @if paragraph.points.is_empty() { (mark) } }
                    @if !paragraph.points.is_empty() { (points(&paragraph.points)) (mark) }
                }
            }
        }
    }
}

fn points(list: &[Point]) -> Markup {
    html! { ul { @for point in list { li { (inline(&point.text)) @if !point.points.is_empty() { (points(&point.points)) } } } } }
}

fn inline(text: &str) -> Markup {
    let text = printable(text);
    html! {
        @for (index, line) in text.split('\n').enumerate() {
            @if index > 0 { br; }
            @for (part, is_code) in spans(line) { @if is_code { code { (part) } } @else { (part) } }
        }
    }
}
