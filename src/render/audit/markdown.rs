//! Writes an outline as Markdown, in which users' text stays text.

use super::code::spans;
use super::{Block, level_name, terminal};

pub fn write(title: &str, blocks: &[Block]) -> String {
    let parts = [format!("# {}", plain(title))].into_iter().chain(blocks.iter().map(block));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("## {}", inline(text)),
        Block::Paragraph(text) => inline(text),
        Block::Aside(text) => format!("*{}*", inline(text)),
        Block::List(items) => items.iter().map(|item| format!("- {}", inline(item))).collect::<Vec<_>>().join("\n"),
        Block::Table { heads, rows } => {
            let line = |cells: &Vec<String>| {
                format!(
                    "| {} |",
                    cells.iter().map(|cell| inline(cell).replace('|', "\\|")).collect::<Vec<_>>().join(" | ")
                )
            };
            let rule = format!("|{}", "---|".repeat(heads.len()));
            [line(heads), rule].into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
        }
        Block::Boards(boards) => {
            let drawing = terminal::side_by_side(boards, 100).join("\n").replace('`', "'");
            format!("```text{drawing}\n```")
        }
        Block::Plot(_) => String::new(),
        Block::Finding { number, level, title, body } => {
            let heading = format!("### {number}. {} ({})", inline(title), level_name(*level));
            [heading].into_iter().chain(body.iter().map(self::block)).collect::<Vec<_>>().join("\n\n")
        }
    }
}

fn plain(text: &str) -> String {
    let escape = |character: char| {
        let mark = "\\`*_[]<>&#~$!".contains(character).then_some('\\');
        mark.into_iter().chain([character])
    };
    text.replace(['\n', '\r'], " ").chars().flat_map(escape).collect()
}

/// Code that has backquotes in it is fenced by a longer run of them.
fn code(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

fn inline(text: &str) -> String {
    let span =
        |(part, is_code): (String, bool)| if is_code && !part.trim().is_empty() { code(&part) } else { plain(&part) };
    spans(&text.replace(['\n', '\r'], " ")).map(span).collect()
}
