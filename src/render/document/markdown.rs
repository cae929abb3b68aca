//! Writes a document as Markdown, in which users' text stays text.

use super::code::spans;
use super::{Block, Clause, Point, terminal};

pub fn write(title: &str, blocks: &[Block]) -> String {
    let parts = [format!("# {}", plain(title))].into_iter().chain(blocks.iter().map(block));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("## {}", inline(text)),
        Block::Subheading(text) => format!("### {}", inline(text)),
        Block::Paragraph(text) => opening(text),
        Block::Quote(text) => format!("> {}", opening(text)),
        Block::Code(text) => fenced("", text),
        Block::Ticks(items) => {
            items.iter().map(|item| format!("- [ ] {}", inline(item))).collect::<Vec<_>>().join("\n")
        }
        Block::Clause(each) => clause(each),
        Block::Aside(text) | Block::Hint(text) => format!("*{}*", inline(text)),
        Block::List(items) => items.iter().map(|item| format!("- {}", opening(item))).collect::<Vec<_>>().join("\n"),
        Block::Table { heads, rows } => {
            let line = |cells: &Vec<String>| {
                format!(
                    "| {} |",
                    cells
                        .iter()
                        .map(|cell| inline(&cell.replace("\n(", " (").replace('\n', "; ")).replace('|', "\\|"))
                        .collect::<Vec<_>>()
                        .join(" | ")
                )
            };
            let rule = format!("|{}", "---|".repeat(heads.len()));
            [line(heads), rule].into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
        }
        Block::Pictures(pictures) => {
            fenced("text", terminal::side_by_side(pictures, 100).join("\n").trim_start_matches('\n'))
        }
        Block::Html(_) => String::new(),
        Block::Numbered { number, level, title, body } => {
            let heading =
                format!("### {number}. {}{}", inline(title), level.map(|it| format!(" ({it})")).unwrap_or_default());
            [heading].into_iter().chain(body.iter().map(self::block)).collect::<Vec<_>>().join("\n\n")
        }
    }
}

fn clause(clause: &Clause) -> String {
    fn list(points: &[Point], indent: &str) -> Vec<String> {
        let item = |point: &Point| {
            [vec![format!("{indent}- {}", opening(&point.text))], list(&point.points, &format!("{indent}  "))]
        };
        points.iter().flat_map(item).flatten().collect()
    }
    let indent = if clause.is_nested { "  " } else { "" };
    let mut lines: Vec<String> = clause.title.iter().map(|title| format!("**{}**", inline(title))).collect();
    for (index, paragraph) in clause.paragraphs().iter().enumerate() {
        lines.extend((index > 0).then(String::new));
        lines.push(opening(&paragraph.text));
        lines.extend(list(&paragraph.points, ""));
    }
    let line = clause
        .margin
        .as_ref()
        .filter(|margin| margin.contains(char::is_numeric))
        .map(|margin| format!("line {margin}"));
    let notes: Vec<String> = line.into_iter().chain(clause.caveat.clone()).collect();
    if !notes.is_empty() {
        lines.extend(clause.parts.last().filter(|part| !part.points.is_empty()).map(|_| String::new()));
        lines.push(format!("*({})*", plain(&notes.join("; "))));
    }
    let lead = |index| if index == 0 { "- " } else { "  " };
    let lines =
        lines.iter().enumerate().map(|(index, line)| format!("{indent}{}{line}", lead(index)).trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

fn longest_run_of_backquotes(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_run_of_backquotes(text).max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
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
    let longest = longest_run_of_backquotes(text);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

fn inline(text: &str) -> String {
    let span =
        |(part, is_code): (String, bool)| if is_code && !part.trim().is_empty() { code(&part) } else { plain(&part) };
    spans(&text.replace(['\n', '\r'], " ")).map(span).collect()
}

/// As [`inline`], for text that begins a line, where some marks would begin a list or a rule.
fn opening(text: &str) -> String {
    let mut text = inline(text.trim_start());
    let digits = text.chars().take_while(char::is_ascii_digit).count();
    if text[digits..].starts_with(if digits > 0 { &['.', ')'][..] } else { &['-', '+', '='] }) {
        text.insert(digits, '\\');
    }
    text
}
