//! What `sower test` found in one ruleset, in words.

use super::difference::{aspects, before, causes, draw, indent, when};
use super::wrapped;
use crate::diagnostic::Location;
use crate::study::diff::causes::Part;
use crate::study::snapshot::changes::{Change, Reason, Shown};
use crate::study::snapshot::replay::{Found, Parting};
use crate::study::snapshot::suite::{FailedExample, SnapshotStatus, Suite};
use crate::text::{counted, listed};

/// The most statements of one edit, and the most sets of choices that it alters, that are listed.
const LISTED: usize = 12;

/// Something that failed, with the line to look at.
pub struct Problem {
    pub title: String,
    pub at: Option<Location>,
    pub text: String,
}

/// The changes that have one cause, together.
pub fn grouped(changes: &[Change]) -> Vec<Vec<&Change>> {
    let mut groups: Vec<Vec<&Change>> = Vec::new();
    for change in changes {
        match groups.iter_mut().find(|group| group[0].goes_with(change)) {
            Some(group) => group.push(change),
            None => groups.push(vec![change]),
        }
    }
    groups
}

/// Each failed example, then each distinct change.
pub fn problems(suite: &Suite) -> Vec<Problem> {
    let changes = grouped(&suite.changes).into_iter().map(|group| change(&group, &suite.path));
    suite.failed_examples.iter().map(example).chain(changes).collect()
}

pub fn example(FailedExample { title, at, why, game }: &FailedExample) -> Problem {
    let board = game.as_ref().map(|game| format!("\n{}", indent(&game.to_string()))).unwrap_or_default();
    Problem {
        title: format!("example \"{title}\""),
        at: Some(at.clone()),
        text: format!("FAILED \"{title}\"\n{at}: {why}{board}"),
    }
}

/// What to call a change: its rule, or its choices.
pub fn title(change: &Change) -> String {
    match &change.reason {
        Reason::Edit(edit) if edit.titles.len() > LISTED => counted(edit.titles.len(), "statement"),
        Reason::Edit(edit) => listed(edit.titles.iter().map(|title| format!("`{title}`")), "and"),
        Reason::Suspect(Some(cause)) => format!("`{}`", cause.text),
        Reason::Stale => "cases that no edit explains".into(),
        Reason::Garbled => "the stored statements".into(),
        Reason::Suspect(None) | Reason::NewChoices(_) | Reason::LostChoices { .. } => change.game.clone(),
    }
}

/// Changes that have one cause. `path` is the snapshot's file.
pub fn change(group: &[&Change], path: &str) -> Problem {
    // A stored case is shorter than a play that a search found.
    let first =
        group.iter().min_by_key(|it| (it.cases == 0, matches!(it.shown, Shown::Hidden(_)))).unwrap_or(&group[0]);
    let (game, title) = (&first.game, title(first));
    let stored = match &first.shown {
        Shown::Parting(parting) => parting.line.map(|line| Location { file: path.to_owned(), line }),
        _ => None,
    };
    let (at, mut parts) = match &first.reason {
        Reason::NewChoices(statements) => (
            None,
            vec![format!("FAILED {game} has no snapshot; `--accept` writes it to {path}{}", lines('+', statements))],
        ),
        Reason::LostChoices { why, statements } => {
            (None, vec![format!("FAILED {game} is in {path}, but {why}{}", lines('-', statements))])
        }
        Reason::Garbled => (
            None,
            vec![wrapped(
                &format!(
                    "FAILED the statements in {path}, which begin with `|`, make no game, so {game} cannot be compared with them. \
             Restore the file from version control, or check your edits with `sower diff --rev` and accept them."
                ),
                "",
            )],
        ),
        Reason::Stale => (
            None,
            vec![wrapped(
                &format!(
                    "FAILED {game} differs from its snapshot, though no edit explains it. The snapshot may be out of date, as after \
             a merge of two branches that each changed a rule."
                ),
                "",
            )],
        ),
        Reason::Edit(edit) => {
            let verb = match (&edit.was[..], &edit.now[..]) {
                ([], _) => "adding",
                (_, []) => "taking out",
                (was, now) if was == now => "moving",
                _ => "editing",
            };
            let place = edit.at.as_ref().map_or(String::new(), |at| format!(" at {at}"));
            let head =
                format!("FAILED {verb} {title}{place} changes play{}{}", lines('-', &edit.was), lines('+', &edit.now));
            (edit.at.clone(), vec![format!("{head}\n{}", extent(group))])
        }
        Reason::Suspect(cause) => {
            let suspect =
                cause.as_ref().map_or(String::new(), |cause| format!(", perhaps through {title} ({})", cause.at));
            let head = format!("FAILED {game} differs from its snapshot{suspect}");
            let text = if first.cases > 0 { format!("{head}\n{}", extent(group)) } else { head };
            (cause.as_ref().and_then(|cause| cause.location.clone()), vec![text])
        }
    };
    match &first.shown {
        Shown::Parting(parting) | Shown::Hidden(parting) => parts.extend(case(parting, first, path)),
        Shown::Count { depth, expected, found } => parts.push(format!(
            "It has {} of {}, where {path} counts {expected}. No stored case shows which play is new or lost;\n\
             `sower diff --rev` against the earlier ruleset finds it.",
            found.map_or("plays that cannot be counted".into(), |found| counted(found, "play")),
            counted(depth, "move"),
        )),
        Shown::Nothing => {}
    }
    Problem { title, at: at.or(stored), text: parts.join("\n\n") }
}

/// Statements, each on a new line after a sign.
fn lines(sign: char, statements: &[String]) -> String {
    let more = (statements.len() > LISTED).then(|| format!("and {} more", statements.len() - LISTED));
    let lines = statements.iter().take(LISTED).cloned().chain(more);
    lines.map(|line| format!("\n  {sign} {}", wrapped(&line, "      "))).collect()
}

/// The games that a change bears on, and their cases.
pub fn extent(group: &[&Change]) -> String {
    let more = (group.len() > LISTED).then(|| format!("{} more", group.len() - LISTED));
    let games = listed(group.iter().take(LISTED).map(|change| change.game.clone()).chain(more), "and");
    let cases = match group.iter().map(|change| change.cases).sum::<usize>() {
        0 if group.iter().all(|change| matches!(change.shown, Shown::Hidden(_))) => {
            "Another edit hides it, so this shows it made alone".to_owned()
        }
        0 => "No stored case shows it, but a search found one".to_owned(),
        1 => "It alters 1 stored case".to_owned(),
        cases => format!("It alters {cases} stored cases, of which this is the shortest"),
    };
    wrapped(&format!("It bears on {games}. {cases}."), "")
}

fn case(parting: &Parting, change: &Change, path: &str) -> Vec<String> {
    let made_up = if parting.is_made_up { "the made-up position " } else { "" };
    let from = parting.position.as_ref().map_or(String::new(), |position| format!("From {made_up}\"{position}\",\n"));
    let game = &change.game;
    let head = match &parting.found {
        Found::NoPosition(why) => return vec![format!("{from}{game} cannot be played: {why}")],
        _ => format!("{from}{game} differs in {} {}", aspects(&parting.aspects), when(&parting.moves)),
    };
    let mut parts: Vec<String> = [head].into_iter().chain(before(parting.before.as_ref(), &parting.moves)).collect();
    let expected = parting.line.map_or("Without the edit:".into(), |line| format!("Expected, at {path}:{line}:"));
    let mut lines = parting.causes.clone();
    // Once the edit is known, the settings that might have mattered are no news.
    lines.retain(|cause| cause.part != Part::Governs || matches!(change.reason, Reason::Suspect(_)));
    match &parting.found {
        Found::View(found) => {
            parts.push(format!("{expected}\n{}", indent(&draw(&parting.expected, found))));
            parts.push(format!("Found:\n{}", indent(&(draw(found, &parting.expected) + &causes(&lines)))));
        }
        Found::Refusal(why) => parts.push(format!("{expected} a legal move\nFound: {why}")),
        Found::NoPosition(_) => {}
    }
    parts
}

/// One line on a ruleset's tests, and what was accepted.
pub fn summary(suite: &Suite) -> String {
    let examples = match (suite.examples_passed, suite.failed_examples.len()) {
        (0, 0) => "no examples".into(),
        (passed, 0) => format!("{} passed", counted(passed, "example")),
        (passed, failed) => format!("{failed} of {} failed", counted(passed + failed, "example")),
    };
    let (path, changes) = (&suite.path, grouped(&suite.changes));
    let snapshot = match suite.snapshot {
        SnapshotStatus::Matches => format!("{path} matches"),
        SnapshotStatus::Differs => {
            format!("{path} does not match, with {} to review", counted(changes.len(), "change"))
        }
        SnapshotStatus::Missing => format!("no snapshot yet, so `--accept` would write {path}"),
        SnapshotStatus::Written => format!("wrote {path}"),
        SnapshotStatus::Unreadable => format!("{path} was not checked"),
        SnapshotStatus::BuiltIn => "a built-in game has no snapshot file".into(),
        SnapshotStatus::Fragment => "a fragment has no snapshot".into(),
    };
    let mut lines = vec![format!("{}: {examples}; {snapshot}", suite.name)];
    let line = |verb: &str, group: &[&Change]| match &group[0].reason {
        Reason::Edit(edit) => {
            format!(
                "{verb}: {}{}",
                title(group[0]),
                edit.at.as_ref().map_or(", taken out".into(), |at| format!(" at {at}"))
            )
        }
        Reason::NewChoices(_) => format!("{verb}: {}, which is new", group[0].game),
        Reason::LostChoices { .. } => format!("{verb}: {}, which is gone", group[0].game),
        Reason::Suspect(_) | Reason::Stale | Reason::Garbled => format!("{verb}: {}", title(group[0])),
    };
    lines.extend(grouped(&suite.accepted).iter().map(|group| line("accepted", group)));
    if suite.snapshot == SnapshotStatus::Differs {
        lines.extend(changes.iter().map(|group| line("changed", group)));
    }
    lines.extend(suite.obstacle.map(str::to_owned));
    if suite.snapshot == SnapshotStatus::Matches && suite.is_edited {
        lines.push("the rules were edited, but no change in play was found; `--accept` stores the new wording".into());
    }
    lines.join("\n  ")
}
