//! The statements in force in one ruleset and not in another.

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;

use crate::Ruleset;
use crate::syntax::{Keyword, Node};

/// A block of more statements than this would be hard to read on one line.
const MOST_JOINED: usize = 8;

/// A statement in its one spelling, inside its blocks: `capture { on last seed }`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Statement {
    pub text: String,
    /// Its file and line.
    pub at: String,
}

struct InForce<'r> {
    node: &'r Node,
    /// The titles of the blocks that it is in, from the outermost.
    blocks: Vec<String>,
    text: String,
    /// How many of the statements after it are in its own block.
    inner: usize,
}

/// Each ruleset's statements that the other lacks, or has at another place in an order that matters.
pub fn differing(first: &Ruleset, second: &Ruleset) -> [Vec<Statement>; 2] {
    differing_joined(first, second, 0)
}

/// The same, but a short block that differs in every line is one statement, if all of it was written in one place.
pub fn differing_blocks(first: &Ruleset, second: &Ruleset) -> [Vec<Statement>; 2] {
    differing_joined(first, second, MOST_JOINED)
}

fn differing_joined(first: &Ruleset, second: &Ruleset, most_joined: usize) -> [Vec<Statement>; 2] {
    let rulesets = [first, second];
    let both = rulesets.map(|ruleset| in_force(ruleset, true));
    let mut texts = InternedInput::default();
    texts.update_before(both[0].iter().map(|statement| statement.text.as_str()));
    texts.update_after(both[1].iter().map(|statement| statement.text.as_str()));
    let mut differing = [Vec::new(), Vec::new()];
    for hunk in Diff::compute(Algorithm::Myers, &texts).hunks() {
        for (side, lines) in [hunk.before, hunk.after].into_iter().enumerate() {
            let mut rest = &both[side][lines.start as usize..lines.end as usize];
            while let Some(InForce { node, blocks, text, inner }) = rest.split_off_first() {
                let is_within = |line: &InForce| {
                    line.node.span.file == node.extent.file
                        && (node.extent.start..node.extent.end).contains(&line.node.span.start)
                };
                let text = match rest.split_at_checked(*inner) {
                    Some((block, after)) if block.len() <= most_joined && block.iter().all(is_within) => {
                        rest = after;
                        within_blocks(blocks, with_block(node))
                    }
                    _ => text.clone(),
                };
                differing[side]
                    .push((node.span, Statement { text, at: rulesets[side].compiled.sources.locate(node.span) }));
            }
        }
    }
    differing.map(|mut statements| {
        statements.sort_by_key(|statement| statement.0);
        statements.into_iter().map(|statement| statement.1).collect()
    })
}

/// Whether the rules are the same statements in the same order, from which they compile alike.
pub fn are_identical(first: &Ruleset, second: &Ruleset) -> bool {
    let texts = |ruleset| in_force(ruleset, false).into_iter().map(|statement| statement.text);
    texts(first).eq(texts(second))
}

fn in_force(ruleset: &Ruleset, sorted: bool) -> Vec<InForce<'_>> {
    fn gather<'r>(nodes: &'r [Node], blocks: &[String], sorted: bool) -> Vec<InForce<'r>> {
        let mut nodes: Vec<&Node> = nodes.iter().filter(|node| !node.keyword.is_remark()).collect();
        if sorted {
            nodes.sort_by_key(|node| rank(node, blocks.is_empty()));
        }
        let with_inner = |node: &'r Node| {
            let inner = gather(&node.children, &[blocks, &[node.title()]].concat(), sorted);
            let text = within_blocks(blocks, node.text());
            [InForce { node, blocks: blocks.to_vec(), text, inner: inner.len() }].into_iter().chain(inner)
        };
        nodes.into_iter().flat_map(with_inner).collect()
    }
    gather(&ruleset.compiled.nodes, &[], sorted)
}

fn within_blocks(blocks: &[String], text: String) -> String {
    blocks.iter().rev().fold(text, |text, block| format!("{block} {{ {text} }}"))
}

/// `capture { on last seed; take opposite }`.
fn with_block(node: &Node) -> String {
    let lines: Vec<String> = node.children.iter().filter(|line| !line.keyword.is_remark()).map(with_block).collect();
    if lines.is_empty() { node.text() } else { format!("{} {{ {} }}", node.text(), lines.join("; ")) }
}

/// Sorts settings, whose order means nothing, and leaves rules and the lines of a group in theirs.
fn rank(node: &Node, outermost: bool) -> (bool, &str, &str) {
    use Keyword::*;
    let is_in_order = node.keyword.is_rule()
        || matches!(node.keyword, Again | EndWhen | WinWhen | LoseWhen | Repetition | Rounds | Feeding | GrandSlam);
    match node.key() {
        Some((key, name)) if node.keyword != Answer && !(outermost && is_in_order) => (false, key, name),
        _ => (true, "", ""),
    }
}
