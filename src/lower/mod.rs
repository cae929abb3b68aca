//! From the tree of statements in force to the core in [`crate::engine`].
//!
//! Shorthand such as `capture` and `rounds` becomes general rules here. Each statement is checked
//! against the board, and each question that the statements leave open is recorded.

mod actions;
mod board;
mod build;
mod capture;
mod combinations;
mod conditions;
mod context;
mod conventions;
mod effects;
mod endings;
mod geometry;
mod kinds;
mod layouts;
mod names;
mod numbers;
mod openings;
mod paths;
mod places;
mod questions;
mod race;
mod rounds;
mod rules;
mod seats;
mod sowing;
mod traps;

use std::collections::HashMap;

use context::{Context, Seen};
use geometry::Geometry;
use names::Name;
pub use names::{Definition, Term};
use traps::Traps;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::engine::{
    Action, Board, Choice, Condition, Effect, Event, Origin, OriginId, OriginKind, RegisterId, Rule, Rules, Who,
};
use crate::limits;
use crate::resolve::{Answer, Question};
use crate::syntax::{self, Keyword, Node, Says};

pub struct Lowered {
    pub rules: Rules,
    pub answers: Vec<Answer>,
    pub definitions: Vec<Definition>,
    /// What a fragment needs before it can be played.
    pub missing: Vec<Question>,
}

/// `has_lost_lines` says that some statement could not be read, so a block may not lack what it seems to.
pub fn lower(nodes: &[Node], has_lost_lines: bool, diagnostics: &mut Vec<Diagnostic>) -> Lowered {
    let mut compiler = Compiler::new(has_lost_lines, false);
    compiler.lower(nodes);
    // Phrases that come before a rule that gives holes away depend on there being one.
    if compiler.has_gifts {
        compiler = Compiler::new(has_lost_lines, true);
        compiler.lower(nodes);
    }
    if compiler.rules.reads_captures_left && compiler.diagnostics.is_empty() {
        compiler.rules.play_ignores_stores = crate::analysis::play_ignores_stores(&compiler.rules);
    }
    diagnostics.append(&mut compiler.diagnostics);
    diagnostics.append(&mut compiler.traps.warnings);
    Lowered {
        rules: compiler.rules,
        answers: compiler.answers,
        definitions: compiler.definitions,
        missing: compiler.missing,
    }
}

/// Why a statement could not be lowered.
enum Failure {
    Report(Diagnostic),
    /// It rests on a mistake that is reported elsewhere.
    Silent,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Report(diagnostic)
    }
}

type Checked<T> = Result<T, Failure>;

struct Compiler {
    rules: Rules,
    geometry: Geometry,
    names: HashMap<String, Name>,
    has_lost_lines: bool,
    context: Context,
    seen: Seen,
    /// The options of choices, which follow the opening moves in `Rules::actions`.
    options: Vec<Action>,
    /// How deep the phrase being lowered lies, and how many there have been.
    depth: usize,
    phrases: usize,
    /// The rules have been reported as over the limit of size.
    is_too_large: bool,
    /// Holes are taken to change owner, so `own` is read from the position and not from a table.
    expects_gifts: bool,
    /// A rule that gives a hole to another owner has been lowered.
    has_gifts: bool,
    /// The first phrase that asks whether a position has come round again.
    first_repetition: Option<Span>,
    /// A rule may be idle under these values of the params, and act under others.
    has_params: bool,
    has_race: bool,
    /// For each `opening`, the flag that says who has still to make it.
    openings_due: Vec<RegisterId>,
    traps: Traps,
    origin_names: HashMap<String, usize>,
    answers: Vec<Answer>,
    definitions: Vec<Definition>,
    missing: Vec<Question>,
    diagnostics: Vec<Diagnostic>,
}

impl Compiler {
    fn new(has_lost_lines: bool, expects_gifts: bool) -> Self {
        let board = Board { rows: 2, columns: 6, extra: 0, seats: 2, circle: false };
        Self {
            geometry: Geometry::new(&board),
            rules: Rules::new(board),
            names: HashMap::new(),
            has_lost_lines,
            context: Context::default(),
            seen: Seen::default(),
            options: Vec::new(),
            depth: 0,
            phrases: 0,
            is_too_large: false,
            expects_gifts,
            has_gifts: false,
            first_repetition: None,
            has_params: false,
            has_race: false,
            openings_due: Vec::new(),
            traps: Traps::default(),
            origin_names: HashMap::new(),
            answers: Vec::new(),
            definitions: Vec::new(),
            missing: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    fn lower(&mut self, nodes: &[Node]) {
        self.declare_phrases(nodes);
        let board_is_known = self.board(nodes);
        let of_board = self.diagnostics.len();
        self.partners(nodes);
        self.declare_registers(nodes);
        self.declare_kinds(nodes);
        self.declare_openings(nodes);
        self.has_race = syntax::find(nodes, Keyword::Race).is_some();
        let board_is_known = board_is_known && syntax::all(nodes, Keyword::Territory).all(|node| node.line.is_some());
        self.territory(nodes);
        self.start(nodes);
        let headings = self.sowing(nodes);
        syntax::find(nodes, Keyword::Start).into_iter().for_each(|start| self.placing_rules(start, Event::GameStart));
        self.moves(nodes, &headings);
        self.mark_rules(nodes);
        let grand_slam = syntax::find(nodes, Keyword::GrandSlam);
        for node in nodes {
            match node.keyword {
                Keyword::Singles | Keyword::Feeding | Keyword::GrandSlam | Keyword::Restrict => self.restriction(node),
                Keyword::Capture => self.capture(node, grand_slam),
                Keyword::Again => self.again(node),
                Keyword::GeneralRule => self.rule(node),
                Keyword::EndWhen | Keyword::WinWhen | Keyword::LoseWhen | Keyword::Repetition => self.ending(node),
                Keyword::Rounds => self.rounds(node, nodes),
                _ => {}
            }
        }
        self.laps(nodes);
        self.choices_in_sowing(nodes);
        self.closing_rules(nodes);
        self.check_definitions(nodes);
        self.check_combinations(nodes);
        self.race(nodes);
        self.settle_questions(nodes);
        if board_is_known && self.missing.is_empty() {
            self.check_traps(nodes);
        }
        self.join_actions();
        self.note_overrides();
        if !board_is_known {
            // These were judged against a stand-in for the board.
            let judged = [Code::OffBoard, Code::LayoutLength, Code::BadTrack, Code::NoSuchSeat];
            self.diagnostics.extract_if(of_board.., |diagnostic| judged.contains(&diagnostic.0.code)).for_each(drop);
        }
    }

    /// Lowers one statement, and reports its mistake if it has one.
    fn attempt<T>(&mut self, lower: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let context = self.context;
        let lowered = lower(self);
        (self.context, self.depth) = (context, 0);
        lowered
            .map_err(|failure| match failure {
                Failure::Report(diagnostic) if self.diagnostics.len() <= limits::DIAGNOSTICS => {
                    self.diagnostics.push(diagnostic);
                }
                _ => {}
            })
            .ok()
    }

    /// Lowers what a statement says, if it could be read.
    fn read<S: Says, T>(&mut self, node: &Node, lower: impl FnOnce(&mut Self, &S) -> Checked<T>) -> Option<T> {
        let says = node.says()?;
        self.attempt(|this| lower(this, says))
    }

    /// As [`Self::read`], for the line of a block that is of the kind which `lower` takes.
    fn line<S: Says, T>(&mut self, block: &[Node], lower: impl FnOnce(&mut Self, &S) -> Checked<T>) -> Option<T> {
        self.read(syntax::find(block, S::KEYWORD)?, lower)
    }

    /// Registers where a piece of the rules comes from. With no node, it is a convention.
    fn origin(&mut self, name: &str, reason: impl Into<String>, node: Option<&Node>) -> OriginId {
        self.origin_of(OriginKind::Other, name, reason, node)
    }

    /// As [`Self::origin`], for a statement that later stages must recognise.
    fn origin_of(&mut self, kind: OriginKind, name: &str, reason: impl Into<String>, node: Option<&Node>) -> OriginId {
        let count = self.origin_names.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(1);
        let name = if *count == 1 { name.to_owned() } else { format!("{name} {count}") };
        self.rules.origins.push(Origin { name, kind, reason: reason.into(), span: node.map(|node| node.span) });
        OriginId(self.rules.origins.len() as u32 - 1)
    }

    /// The origin of a block, whose reason is the text in its heading or else its title.
    fn block_origin(&mut self, node: &Node) -> OriginId {
        let reason = node.quoted().map_or_else(|| format!("of `{}`", node.title()), str::to_owned);
        self.origin(&node.title(), reason, Some(node))
    }

    fn add_rule(&mut self, event: Event, origin: OriginId, condition: Condition, effects: Vec<Effect>) {
        self.rules.events[event as usize].push(Rule { origin, condition, effects, choice: None });
    }

    /// Adds a rule that offers a choice of these options.
    fn add_choice(&mut self, event: Event, rule: Rule, options: Vec<Action>, chooser: Who, chance: bool) {
        let start = self.options.len();
        self.options.extend(options);
        let choice = Some(Choice { options: start..self.options.len(), chooser, chance });
        self.rules.events[event as usize].push(Rule { choice, ..rule });
    }

    fn conflict(&mut self, one: &Node, other: &Node, why: &str) {
        let message = format!("`{}` and `{}` cannot both hold", other.text(), one.text());
        let diagnostic = Diagnostic::error(Code::Conflict, one.span, message);
        self.diagnostics.push(diagnostic.also(other.span, "it conflicts with this").with_help(why));
    }
}
