//! What stands at a place in a ruleset's text, and where its names are declared.

use crate::diagnostic::Span;
use crate::resolve::Document;
use crate::syntax::vocabulary::{self, Word};
use crate::syntax::{Keyword, Node, Token, TokenKind};

/// Whether a cursor is in a span or at either end of it.
pub fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

/// Which statements to look among for a name.
pub type Declaring = fn(Keyword) -> bool;

/// The statements that declare a name for phrases or for tags.
pub const NAMING: Declaring = |keyword| keyword.declares() || keyword == Keyword::Source;
/// Those that `under` can name.
pub const CHOOSING: Declaring = |keyword| is_alternative(keyword) || keyword == Keyword::Param;

pub fn is_alternative(keyword: Keyword) -> bool {
    keyword == Keyword::Variant || keyword.has_options()
}

/// A place among the words of a statement.
pub struct Cursor<'a> {
    /// The blocks round it, outermost first, and then the statement.
    path: Vec<&'a Node>,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn at(document: &'a Document, offset: usize) -> Option<Self> {
        let mut path = enclosing(document, offset);
        // `start 4 each` and `capture <2>` have an inner statement on the same words.
        path.truncate(path.iter().position(|node| touches(node.span, offset))? + 1);
        Some(Self { path, offset })
    }

    pub fn node(&self) -> &'a Node {
        self.path[self.path.len() - 1]
    }

    /// The words after the keyword and the name, with those in brackets set among them.
    fn tokens(&self) -> Vec<&'a Token> {
        let node = self.node();
        let inner = node.children.iter().filter(|child| child.span == node.span).flat_map(Node::tokens);
        inner.chain(node.tokens()).flat_map(Token::flattened).collect()
    }

    pub fn token(&self) -> Option<&'a Token> {
        self.tokens().into_iter().find(|token| token.word().is_some() && touches(token.span, self.offset))
    }

    /// The kinds of phrase that could begin at this token, the likeliest first.
    fn contexts(&self, index: usize) -> &'static [&'static str] {
        let previous = index.checked_sub(1).map(|index| self.tokens()[index]);
        match self.node().keyword {
            Keyword::On => &["event"],
            Keyword::Then if previous.is_none_or(|token| token.is("then") || token.is(":")) => &["effect", "seat"],
            Keyword::From | Keyword::In | Keyword::Take | Keyword::Track | Keyword::Territory | Keyword::Layout => {
                &["place", "condition", "number", "seat"]
            }
            _ => &["condition", "number", "seat", "place"],
        }
    }

    /// The entry of the vocabulary that covers the cursor.
    pub fn word(&self) -> &'static Word {
        let (tokens, own) = (self.tokens(), self.node().word);
        let Some(index) = tokens.iter().position(|token| touches(token.span, self.offset)) else { return own };
        let in_own_forms = own.forms.iter().flat_map(|form| form.split([' ', ','])).any(|part| tokens[index].is(part));
        if in_own_forms || own.contexts.contains(&"example") {
            return own;
        }
        let before_place = |word: &Word| {
            let narrows = |token: &&Token| {
                token
                    .word()
                    .is_some_and(|next| !["in", "where"].contains(&next) && vocabulary::find("place", next).is_some())
                    || matches!(token.kind, TokenKind::Number(_))
            };
            word.spelling == "opponent" && word.contexts == ["seat"] && tokens.get(index + 1).is_some_and(narrows)
        };
        let mut covering = Vec::new();
        for first in index.saturating_sub(2)..=index {
            let words = self.contexts(first).iter().flat_map(|context| vocabulary::words_in(context));
            covering.extend(words.filter(|word| {
                let mut parts = word.spelling.split(' ').zip(first..);
                first + word.spelling.split(' ').count() > index
                    && parts.all(|(part, at)| tokens.get(at).is_some_and(|token| token.is(part)))
                    && !before_place(word)
            }));
        }
        covering.into_iter().min_by_key(|word| std::cmp::Reverse(word.spelling.len())).unwrap_or(own)
    }

    /// The statement that declares the name under the cursor.
    pub fn declaration(&self, document: &'a Document) -> Option<&'a Node> {
        let (token, tokens) = (self.token()?, self.tokens());
        let name = token.word()?;
        let index = tokens.iter().position(|other| other.span == token.span)?;
        let previous = |back: usize| index.checked_sub(back).map(|index| tokens[index]);
        match self.node().keyword {
            Keyword::Under if previous(1).is_some_and(|token| token.is("=")) => {
                declaration(document, previous(2)?.word()?, CHOOSING)?
                    .children
                    .iter()
                    .find(|option| option.name == name)
            }
            Keyword::Under => declaration(document, name, CHOOSING),
            Keyword::Before => declaration(document, name, Keyword::is_rule),
            // A param may be called `holes`, which `own holes` does not mean.
            keyword if name == "holes" && keyword != Keyword::Board => None,
            _ if name == "seeds"
                && (self.node().keyword == Keyword::Claim || tokens.get(index + 1).is_some_and(|it| it.is("in"))) =>
            {
                None
            }
            _ => declaration(document, name, Keyword::declares),
        }
    }

    /// The statement that this one patches: one with the same key, in its own file or an ancestor.
    pub fn patched(&self, document: &'a Document) -> Option<&'a Node> {
        let inside = match self.path.iter().rposition(|node| is_alternative(node.keyword)) {
            Some(at) if self.path[at].keyword == Keyword::Variant => at + 1,
            Some(at) => at + 2,
            None => 0,
        };
        let keys = self.path.get(inside..)?;
        document.files.iter().skip(usize::from(inside == 0)).find_map(|ancestor| {
            let (mut nodes, mut found) = (&ancestor.nodes, None);
            for step in keys {
                let node = nodes.iter().find(|node| step.key().is_some() && node.key() == step.key())?;
                (nodes, found) = (&node.children, Some(node));
            }
            found
        })
    }
}

/// The statements whose extent holds an offset, outermost first.
pub fn enclosing(document: &Document, offset: usize) -> Vec<&Node> {
    let (mut path, mut nodes) = (Vec::new(), &document.files[0].nodes[..]);
    while let Some(node) = nodes.iter().find(|node| touches(node.extent, offset)) {
        path.push(node);
        nodes = &node.children;
    }
    path
}

/// Every statement of these kinds, the nearest file first.
pub fn statements(document: &Document, declaring: Declaring) -> Vec<&Node> {
    let mut found = Vec::new();
    for node in document.files.iter().flat_map(|file| &file.nodes) {
        node.walk(&mut |node| {
            if declaring(node.keyword) {
                found.push(node);
            }
        });
    }
    found
}

pub fn declaration<'a>(document: &'a Document, name: &str, declaring: Declaring) -> Option<&'a Node> {
    statements(document, declaring).into_iter().find(|node| node.name == name)
}

/// The vocabulary's entry for a completion.
pub fn offered_word(document: &Document, at: Option<&Cursor>, offset: usize, spelling: &str) -> Option<&'static Word> {
    let Some(at) = at.filter(|at| at.token().is_some()) else {
        let path = enclosing(document, offset);
        let in_option = path.iter().rev().nth(1).is_some_and(|node| node.word.block == Some("options"));
        let context = path.last().filter(|_| !in_option).and_then(|node| node.word.block).unwrap_or("file");
        return vocabulary::find(context, spelling).or_else(|| vocabulary::find("patch", spelling));
    };
    let own = at.node().word;
    let index = at.tokens().iter().position(|token| touches(token.span, at.offset))?;
    let in_phrase = at.contexts(index).iter().find_map(|context| vocabulary::find(context, spelling));
    Some(own).filter(|own| own.forms.iter().any(|form| form.ends_with(&format!(" {spelling}")))).or(in_phrase)
}
