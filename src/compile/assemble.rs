//! Applies choices to a document, leaving one merged list of statements.

use serde::Serialize;

use super::document::{Document, is_question};
use super::merge::{merge, reorder};
use super::outline::{self, Node, Via};
use super::selection::Selection;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{Token, TokenKind, spell};
use crate::text::{closest, listed, quoted};

/// Something that a user can choose after a game's name.
#[derive(Clone, Debug, Serialize)]
pub struct Alternative {
    /// `variant`, `reading`, `choice` or `param`.
    pub kind: &'static str,
    pub name: String,
    /// Its question or description. For a param, the values allowed.
    pub description: String,
    /// The options of a reading or a choice.
    pub options: Vec<String>,
    /// The option or the value in force; for a variant, its name if it is chosen.
    pub chosen: Option<String>,
    #[serde(skip)]
    pub span: Span,
}

pub(super) struct Assembled {
    pub nodes: Vec<Node>,
    pub alternatives: Vec<Alternative>,
}

struct Assembler<'a> {
    assembled: Assembled,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// Order: parent, file, readings, one variant, that variant's readings, the patch; params last.
/// `Err` says what is wrong with the user's choices.
pub(super) fn assemble(
    document: &Document,
    selections: &[Selection],
    patch: &[Node],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Assembled, String> {
    let mut assembler = Assembler { assembled: Assembled { nodes: Vec::new(), alternatives: Vec::new() }, diagnostics };
    let mut outcome = Ok(());
    for (depth, file) in document.files.iter().enumerate().rev() {
        let below = depth.checked_sub(1).map(|child| &document.files[child]);
        let own = below.map_or(selections, |child| &child.pins);
        let wanted = selections_for(document, depth, selections);
        assembler.assembled.alternatives.retain(|alternative| alternative.kind != "variant");
        assembler.lay(&file.nodes, depth + 1 < document.files.len(), None, &wanted);
        for variant in outline::all(&file.nodes, "variant") {
            let chosen = own.iter().find(|it| it.value.is_none()).is_some_and(|it| it.name == variant.name);
            assembler.offer(variant, Vec::new(), chosen.then(|| variant.name.clone()));
            if chosen {
                assembler.lay(&variant.children, true, Some(via(variant)), &wanted);
            }
        }
        if depth == 0 {
            assembler.lay(patch, true, None, &[]);
        }
        outcome = assembler.settle(own);
        if let Some(extends) = below.and_then(|child| outline::find(&child.nodes, "extends"))
            && let Err(message) = std::mem::replace(&mut outcome, Ok(()))
        {
            assembler.diagnostics.push(Diagnostic::error(Code::UnknownChoice, extends.span, message));
        }
    }
    reorder(&mut assembler.assembled.nodes, assembler.diagnostics);
    outcome.map(|()| assembler.assembled)
}

/// The selections that reach the file at `depth`: the user's first, then those of each heir in turn.
///
/// An heir that has something of its own to choose hides an ancestor's reading of the same name. So
/// a parent can gain a reading without changing what its heirs' choices mean.
fn selections_for<'d>(document: &'d Document, depth: usize, selections: &'d [Selection]) -> Vec<&'d Selection> {
    let (mut wanted, mut own): (Vec<&Selection>, _) = (selections.iter().collect(), selections);
    for heir in &document.files[..depth] {
        let chosen =
            outline::all(&heir.nodes, "variant").filter(|variant| own.iter().any(|it| it.name == variant.name));
        let nodes = heir.nodes.iter().chain(chosen.flat_map(|variant| &variant.children));
        for node in nodes.filter(|node| is_question(node) || matches!(node.keyword(), "variant" | "param")) {
            wanted.retain(|selection| selection.name != node.name);
        }
        wanted.extend(&heir.pins);
        own = &heir.pins;
    }
    wanted
}

/// Whether `other` is an ancestor's reading or choice with the name of `node`. Ancestors are the later files.
fn is_hidden_by(other: &Alternative, node: &Node) -> bool {
    other.name == node.name && other.span.file > node.span.file && other.kind != "param"
}

fn via(node: &Node) -> Via {
    Via { keyword: node.keyword(), name: node.name.clone() }
}

fn stamp(nodes: &mut [Node], via: &Via) {
    for node in nodes {
        node.via = Some(via.clone());
        stamp(&mut node.children, via);
    }
}

impl Assembler<'_> {
    /// Merges in the rules among `nodes`, and then the chosen option of each of their readings.
    fn lay(&mut self, nodes: &[Node], inherits: bool, through: Option<Via>, wanted: &[&Selection]) {
        let about = ["game", "aka", "region", "source", "extends", "variant", "example", "claim"];
        let mut rules: Vec<Node> =
            nodes.iter().filter(|node| !is_question(node) && !about.contains(&node.keyword())).cloned().collect();
        if let Some(through) = &through {
            stamp(&mut rules, through);
        }
        merge(&mut self.assembled.nodes, &rules, inherits, self.diagnostics);
        for question in nodes.iter().filter(|node| is_question(node)) {
            let value = wanted.iter().find(|it| it.name == question.name).and_then(|it| it.value.as_ref());
            let chosen =
                question.children.iter().find(|option| Some(&option.name) == value).or(question.children.first());
            let options = question.children.iter().map(|option| option.name.clone()).collect();
            self.offer(question, options, chosen.map(|option| option.name.clone()));
            if let Some(option) = chosen {
                self.lay(&option.children, true, Some(via(question)), &[]);
            }
        }
    }

    fn offer(&mut self, node: &Node, options: Vec<String>, chosen: Option<String>) {
        let alternatives = &mut self.assembled.alternatives;
        alternatives.retain(|other| !is_hidden_by(other, node));
        if let Some(first) = alternatives.iter().find(|first| first.name == node.name && first.span != node.span) {
            let message = format!("two things to choose are both called `{}`", node.name);
            self.diagnostics
                .push(Diagnostic::error(Code::StatedTwice, node.head, message).also(first.span, "the other is here"));
        }
        let description = node.tokens.first().and_then(Token::text).unwrap_or_default().to_owned();
        alternatives.push(Alternative {
            kind: node.keyword(),
            name: node.name.clone(),
            description,
            options,
            chosen,
            span: node.span,
        });
    }

    /// Gives params their values, and checks that every selection has meant something.
    fn settle(&mut self, selections: &[Selection]) -> Result<(), String> {
        let Assembled { nodes, alternatives } = &mut self.assembled;
        alternatives.retain(|alternative| alternative.kind != "param");
        for node in nodes.iter_mut().filter(|node| node.keyword() == "param") {
            let allowed = node.tokens.last().filter(|token| matches!(token.kind, TokenKind::CountSet(_)));
            let description = allowed.map(|token| spell(std::slice::from_ref(token))).unwrap_or_default();
            if let Some(value) = selections.iter().find(|it| it.name == node.name).and_then(|it| it.value.as_ref()) {
                let fits = |number: &i32| {
                    *number >= 0
                        && allowed.and_then(super::literals::plain_count_set).is_none_or(|set| set.contains(*number))
                };
                let Some(number) = value.parse().ok().filter(fits) else {
                    let range = if allowed.is_some() { format!(" in {description}") } else { String::new() };
                    return Err(format!("`{}` must be a whole number{range}, not {}", node.name, quoted(value)));
                };
                let mut tokens = node.tokens.to_vec();
                tokens.iter_mut().take(1).for_each(|token| token.kind = TokenKind::Number(number));
                node.tokens = tokens.into();
            }
            let chosen = node.tokens.get(..1).map(spell);
            alternatives.retain(|other| !is_hidden_by(other, node));
            alternatives.push(Alternative {
                kind: "param",
                name: node.name.clone(),
                description,
                options: Vec::new(),
                chosen,
                span: node.span,
            });
        }
        for (index, selection) in selections.iter().enumerate() {
            let rivals = |other: &&Selection| {
                other.name == selection.name || (other.value.is_none() && selection.value.is_none())
            };
            check(selection, alternatives)?;
            if let Some(other) = selections[..index].iter().find(rivals) {
                return Err(format!("`{other}` and `{selection}` cannot be chosen together"));
            }
        }
        Ok(())
    }
}

fn check(selection: &Selection, alternatives: &[Alternative]) -> Result<(), String> {
    let name = &selection.name;
    let Some(alternative) = alternatives.iter().find(|alternative| &alternative.name == name) else {
        let names = || alternatives.iter().map(|alternative| alternative.name.as_str());
        let holder = alternatives.iter().find(|alternative| alternative.options.contains(name));
        let hint = match (holder, closest(name, names())) {
            (Some(holder), _) => format!("did you mean `{}={name}`?", holder.name),
            (_, Some(close)) => format!("did you mean `{close}`?"),
            _ if alternatives.is_empty() => "it has nothing to choose".into(),
            _ => format!("it has {}", listed(names().map(quoted), "and")),
        };
        return Err(format!("this game has no variant, reading or param called {}; {hint}", quoted(name)));
    };
    match (alternative.kind, &selection.value) {
        ("variant", None) | ("param", Some(_)) => Ok(()),
        ("variant", Some(_)) => Err(format!("`{name}` is a variant, and takes no value")),
        ("param", None) => {
            Err(format!("`{name}` needs a number, as in `{name}={}`", alternative.chosen.as_deref().unwrap_or("4")))
        }
        (_, Some(value)) if alternative.options.contains(value) => Ok(()),
        _ => Err(format!(
            "`{name}` must be {}",
            listed(alternative.options.iter().map(|option| format!("`{name}={option}`")), "or")
        )),
    }
}
