//! The questions that a file leaves open, and the edits that answer them.
//!
//! They are no diagnostics, since a true account of a source leaves many. They are offered where
//! the answer would go.

use super::workspace::OpenFile;
use crate::authoring::edits::insertion;
use crate::authoring::lookup::enclosing;
use crate::compile::Compiled;
use crate::diagnostic::Span;
use crate::resolve::{Answer, Standing};
use crate::study::audit::answers::{Reply, replies};
use crate::syntax::{Keyword, Node};

/// One answer to one question.
pub struct Edit {
    pub title: String,
    pub span: Span,
    pub text: String,
}

/// The assumptions whose answer goes in a block with this title; or all of them.
fn open<'c>(compiled: &'c Compiled, block: Option<&str>) -> Vec<(&'c Answer, Vec<Reply>)> {
    let assumed = compiled.answers.iter().filter(|answer| answer.standing == Standing::Assumed);
    let belongs = |reply: &Reply| !reply.replaces && (block.is_none() || reply.block.as_deref() == block);
    let answered = assumed.map(|answer| (answer, replies(compiled, answer)));
    answered.filter(|(_, replies)| replies.first().is_some_and(belongs)).collect()
}

/// Markdown to follow the meaning of a block's keyword, or of `game`.
pub fn summary(file: &OpenFile, node: &Node) -> String {
    let is_outermost = file.nodes().iter().any(|outer| outer.span == node.span);
    let Ok(compiled) = file.document.compile(&[], "") else { return String::new() };
    let block = Some(node.title()).filter(|_| node.keyword != Keyword::Game);
    let line = |(answer, replies): &(&Answer, Vec<Reply>)| {
        format!("\n- {} Assumed: `{}`", answer.question.text(), replies[0].patch())
    };
    match open(&compiled, block.as_deref()).iter().filter(|_| is_outermost).map(line).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!("\n\nLeft open:{lines}"),
    }
}

/// In a block, the answers that go there; outside any, all of them.
pub fn edits(file: &OpenFile, offset: usize) -> Vec<Edit> {
    let Ok(compiled) = file.document.compile(&[], "") else { return Vec::new() };
    let block =
        enclosing(&file.document, offset).first().filter(|node| node.word.block.is_some()).map(|node| node.title());
    let mut edits = Vec::new();
    for (answer, replies) in open(&compiled, block.as_deref()) {
        edits.extend(replies.iter().map(|reply| {
            let (span, text) = insertion(&file.document, reply.block.as_deref(), &reply.line);
            Edit { title: format!("{} `{}`", answer.question.text(), reply.patch()), span, text }
        }));
    }
    edits
}
