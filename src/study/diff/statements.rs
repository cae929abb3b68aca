//! The statements in force in one ruleset and not in another.

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;

use crate::Ruleset;
use crate::diagnostic::Span;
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

/// A statement, with all that is in its block.
struct InForce {
    span: Span,
    statement: Statement,
    /// It and its block as one statement: `capture { on last seed; take opposite }`.
    whole: String,
    /// How many of the statements after it are in its block.
    inner: usize,
}

/// Each ruleset's statements that the other lacks, or has at another place in an order that matters.
pub fn differing(first: &Ruleset, second: &Ruleset) -> [Vec<Statement>; 2] {
    compare(first, second, false)
}

/// The same, but a short block that differs in every line is one statement.
pub fn differing_blocks(first: &Ruleset, second: &Ruleset) -> [Vec<Statement>; 2] {
    compare(first, second, true)
}

fn compare(first: &Ruleset, second: &Ruleset, joins_blocks: bool) -> [Vec<Statement>; 2] {
    let both = [first, second].map(|ruleset| in_force(ruleset, true));
    let mut texts = InternedInput::default();
    texts.update_before(both[0].iter().map(|it| it.statement.text.as_str()));
    texts.update_after(both[1].iter().map(|it| it.statement.text.as_str()));
    let mut differing = [Vec::new(), Vec::new()];
    for hunk in Diff::compute(Algorithm::Myers, &texts).hunks() {
        for (side, lines) in [hunk.before, hunk.after].into_iter().enumerate() {
            let mut rest = &both[side][lines.start as usize..lines.end as usize];
            while let Some(InForce { span, statement, whole, inner }) = rest.split_off_first() {
                let is_joined = joins_blocks && *inner <= MOST_JOINED && rest.split_off(..*inner).is_some();
                let text = if is_joined { whole } else { &statement.text }.clone();
                differing[side].push((*span, Statement { text, at: statement.at.clone() }));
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
    let texts = |ruleset| in_force(ruleset, false).into_iter().map(|it| it.statement.text);
    texts(first).eq(texts(second))
}

fn in_force(ruleset: &Ruleset, sorted: bool) -> Vec<InForce> {
    /// It gives the statements as they would stand between a block's braces.
    fn gather(ruleset: &Ruleset, nodes: &[Node], blocks: &[String], sorted: bool, found: &mut Vec<InForce>) -> String {
        let mut nodes: Vec<&Node> = nodes.iter().filter(|node| !node.keyword.is_remark()).collect();
        if sorted {
            nodes.sort_by_key(|node| rank(node, blocks.is_empty()));
        }
        let within_blocks =
            |text: String| blocks.iter().rev().fold(text, |text, block| format!("{block} {{ {text} }}"));
        let mut written = Vec::new();
        for node in nodes {
            let mut inner = Vec::new();
            let lines = gather(ruleset, &node.children, &[blocks, &[node.title()]].concat(), sorted, &mut inner);
            let whole = if inner.is_empty() { node.text() } else { format!("{} {{ {lines} }}", node.text()) };
            let statement =
                Statement { text: within_blocks(node.text()), at: ruleset.compiled.sources.locate(node.span) };
            found.push(InForce { span: node.span, statement, whole: within_blocks(whole.clone()), inner: inner.len() });
            found.append(&mut inner);
            written.push((node.span, whole));
        }
        written.sort_by_key(|line| line.0);
        written.into_iter().map(|line| line.1).collect::<Vec<_>>().join("; ")
    }
    let mut found = Vec::new();
    gather(ruleset, &ruleset.compiled.nodes, &[], sorted, &mut found);
    found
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
