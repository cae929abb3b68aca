//! Writes a document as plain text.

use unicode_width::UnicodeWidthStr;

use super::code::spans;
use super::{Block, Clause, Picture, Point};
use crate::render::{aligned, lines_of};

const WIDTH: usize = 100;
const GAP: usize = 4;
/// A caption beside others is folded to its board's width, but to no less than this.
const NARROWEST: usize = 28;

pub fn write(title: &str, blocks: &[Block]) -> String {
    let mut lines = vec![title.to_owned()];
    let margin = |block: &Block| {
        if let Block::Clause(clause) = block { clause.margin.as_ref().map(|it| it.width()) } else { None }
    };
    let margin = blocks.iter().filter_map(margin).max().unwrap_or(0);
    blocks.iter().for_each(|block| add(block, "", margin, &mut lines));
    let mut lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
    lines.join("\n")
}

/// `margin` is the width of the widest margin of any clause.
fn add(block: &Block, indent: &str, margin: usize, lines: &mut Vec<String>) {
    let room = WIDTH - indent.len();
    let inner = match block {
        Block::Heading(text) => vec![String::new(), text.to_uppercase()],
        Block::Paragraph(text) | Block::Aside(text) | Block::Hint(text) => fold(text, room),
        Block::Subheading(text) => vec![String::new(), text.clone()],
        Block::Quote(text) => hanging("> ", "> ", text, room),
        Block::Code(text) => text.lines().map(|line| format!("  {line}")).collect(),
        Block::List(items) => items.iter().flat_map(|item| hanging("- ", "  ", item, room)).collect(),
        Block::Ticks(items) => items.iter().flat_map(|item| hanging("[ ] ", "    ", item, room)).collect(),
        Block::Table { heads, rows } => table(heads, rows, room),
        Block::Pictures(pictures) => [side_by_side(pictures, room), vec![String::new()]].concat(),
        Block::Html(_) => Vec::new(),
        Block::Clause(each) => clause(each, margin, room),
        Block::Numbered { number, level, title, body } => {
            let level = level.map(|level| format!("{level}, ")).unwrap_or_default();
            lines.push(String::new());
            lines.extend(hanging(&format!("{number}. "), "   ", &format!("{level}{title}"), room));
            return body.iter().for_each(|block| add(block, "   ", margin, lines));
        }
    };
    lines.extend(inner.into_iter().map(|line| format!("{indent}{line}")));
}

/// Text in lines, with `first` before the first of them and `later` before the others.
fn hanging(first: &str, later: &str, text: &str, room: usize) -> Vec<String> {
    let lines = fold(text, room.saturating_sub(first.width()).max(NARROWEST)).into_iter().enumerate();
    lines.map(|(index, line)| format!("{}{line}", if index == 0 { first } else { later })).collect()
}

/// If a table is too wide, its long cells are folded.
fn table(heads: &[String], rows: &[Vec<String>], room: usize) -> Vec<String> {
    let all = || [heads].into_iter().chain(rows.iter().map(Vec::as_slice));
    let plain = |cell: &String| cell.replace('`', "");
    let widest =
        |column: usize| all().flat_map(|row| plain(&row[column]).lines().map(str::width).max()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..heads.len()).map(widest).collect();
    let fits = |most: &usize| widths.iter().map(|width| width.min(most) + 2).sum::<usize>() <= room;
    let most = (NARROWEST..room).rev().find(fits).unwrap_or(NARROWEST);
    let folded = all().flat_map(|row| {
        let lines =
            |cell| plain(cell).lines().flat_map(|line| lines_of(line.split_whitespace(), most)).collect::<Vec<_>>();
        let cells: Vec<Vec<String>> = row.iter().map(lines).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0);
        (0..height).map(move |at| cells.iter().map(|cell| cell.get(at).cloned().unwrap_or_default()).collect())
    });
    aligned(&folded.collect::<Vec<_>>(), &"<".repeat(heads.len())).iter().map(|line| format!("  {line}")).collect()
}

fn clause(clause: &Clause, margin: usize, room: usize) -> Vec<String> {
    fn list(points: &[Point], indent: &str, room: usize) -> Vec<String> {
        let deeper = format!("{indent}  ");
        let item =
            |it: &Point| [hanging(&format!("{indent}- "), &deeper, &it.text, room), list(&it.points, &deeper, room)];
        points.iter().flat_map(item).flatten().collect()
    }
    let lead = clause.margin.as_ref().map_or(String::new(), |text| format!("  {text:>margin$}"));
    let lead = format!("{lead}  {}", if clause.is_nested { "  " } else { "" });
    let (room, mut paragraphs) = (room.saturating_sub(lead.width()).max(NARROWEST), clause.paragraphs());
    match (paragraphs.last_mut().filter(|last| last.points.is_empty()), &clause.caveat) {
        (Some(last), Some(caveat)) => last.text += &format!(" [{caveat}]"),
        (None, Some(caveat)) => paragraphs.push(format!("[{caveat}]").into()),
        (_, None) => {}
    }
    let title = clause.title.iter().flat_map(|title| fold(title, room));
    let body = paragraphs.iter().flat_map(|it| [fold(&it.text, room), list(&it.points, "", room)]).flatten();
    let blank = " ".repeat(lead.width());
    let lines =
        title.chain(body).enumerate().map(|(index, line)| format!("{}{line}", if index == 0 { &lead } else { &blank }));
    // With no margin, only space can part one rule from the next.
    (clause.margin.is_none() && !clause.is_nested).then(String::new).into_iter().chain(lines).collect()
}

/// Breaks at spaces, but not within a position or a short piece of code, which may be copied.
fn fold(text: &str, room: usize) -> Vec<String> {
    let holds_together = |open: &str, word: &str| open.contains('/') || open.width() + word.width() < room / 2;
    let mut words: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match words.last_mut() {
            Some(open)
                if open.len() < 4 * WIDTH && open.matches('`').count() % 2 == 1 && holds_together(open, word) =>
            {
                *open = format!("{open} {word}");
            }
            _ => words.push(word.to_owned()),
        }
    }
    lines_of(words, room)
}

/// As many boards to a row as fit, each under its caption and over its status.
pub fn side_by_side(pictures: &[Picture], room: usize) -> Vec<String> {
    let widest =
        pictures.iter().flat_map(|picture| picture.text.lines()).map(str::width).max().unwrap_or(0).max(NARROWEST);
    let across = ((room + GAP) / (widest + GAP)).clamp(1, pictures.len().max(1));
    let width = (room + GAP) / across - GAP;
    let plain = |text: &str| fold(&spans(text).map(|(part, _)| part).collect::<String>(), width);
    let panel = |picture: &Picture| {
        let body = picture.text.lines().map(str::to_owned).chain(plain(&picture.status));
        [plain(&picture.caption), body.collect()]
    };
    let panels: Vec<[Vec<String>; 2]> = pictures.iter().map(panel).collect();
    let mut lines = Vec::new();
    for row in panels.chunks(across) {
        lines.push(String::new());
        for part in 0..2 {
            for at in 0..row.iter().map(|panel| panel[part].len()).max().unwrap_or(0) {
                let cells = row.iter().map(|panel| panel[part].get(at).map_or("", String::as_str));
                let padded =
                    cells.map(|cell| cell.to_owned() + &" ".repeat((width + GAP).saturating_sub(cell.width())));
                lines.push(padded.collect::<String>().trim_end().to_owned());
            }
        }
    }
    lines
}
