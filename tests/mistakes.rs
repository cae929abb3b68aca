//! Plants one mistake at a time in the catalogue, and judges the diagnostics.
//!
//! A run tries an even sample. `MISTAKES=all cargo test mistakes:: -- --ignored --nocapture` tries
//! every one, and a number in place of `all` sets the size of the sample.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use sower::{Diagnostic, Ruleset, Severity};

const SAMPLE: usize = 2500;

struct Mistake<'a> {
    kind: &'static str,
    game: &'a str,
    original: &'a str,
    /// Ranges of the original and what replaces them, the last in the file first.
    edits: Vec<(Range<usize>, String)>,
    /// The lines on which it can fairly be said to be.
    lines: Vec<usize>,
    /// The keyword that a slip was made in.
    keyword: Option<&'a str>,
}

/// The words, numbers and braces that stand outside texts and comments.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut in_text, mut in_comment, mut escaped) = (Vec::<Range<usize>>::new(), false, false, false);
    for (at, character) in text.char_indices() {
        in_comment = (in_comment || (character == '#' && !in_text)) && character != '\n';
        in_text ^= character == '"' && !in_comment && !escaped;
        escaped = character == '\\' && !escaped;
        let in_word = tokens.last().is_some_and(|last| last.end == at && !"{}".contains(&text[last.clone()]));
        match character {
            _ if in_text || in_comment => {}
            _ if in_word && (character.is_alphanumeric() || character == '-') => {
                tokens.last_mut().unwrap().end += character.len_utf8();
            }
            _ if character.is_alphanumeric() || "{}".contains(character) => tokens.push(at..at + character.len_utf8()),
            _ => {}
        }
    }
    tokens
}

/// The language's own words: those in lower case in the forms of its vocabulary.
fn keywords() -> HashSet<&'static str> {
    let entries = include_str!("../grammar/vocabulary.txt").lines().filter(|line| !line.starts_with('#'));
    let words = entries.filter_map(|line| line.split(" :: ").nth(2)).flat_map(|forms| forms.split([' ', ',', ':']));
    words.filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase())).collect()
}

/// A letter changed, dropped, doubled, or swapped with the next.
fn slip(word: &str, salt: usize) -> String {
    let (mut letters, at) = (word.as_bytes().to_vec(), salt / 7 % word.len());
    match salt % 7 {
        0 if word.len() > 2 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        2 if letters.get(at + 1).is_some_and(|next| *next != letters[at]) => letters.swap(at, at + 1),
        _ => letters[at] = b'a' + ((usize::from(letters[at]) - 18 + salt % 25) % 26) as u8,
    }
    String::from_utf8(letters).unwrap()
}

fn mistakes<'a>(game: &'a str, text: &'a str, keywords: &HashSet<&str>) -> Vec<Mistake<'a>> {
    let line_of = |at: usize| text[..at].matches('\n').count() + 1;
    let mut found = Vec::new();
    let mut plant =
        |kind, edits, lines, keyword| found.push(Mistake { kind, game, original: text, edits, lines, keyword });
    let naming = "source param choice reading variant restrict rule define mark counter flag pointer role option";
    // Each open block's keyword and line; and each line that is one whole statement, with its block's keyword.
    let (mut open, mut statements) = (Vec::<(&str, usize)>::new(), Vec::new());
    let (mut names, mut first, mut previous) = (HashSet::new(), "", 0..0);
    for token in tokens(text) {
        let (word, line) = (&text[token.clone()], line_of(token.start));
        let (gap, before) = (&text[previous.end..token.start], &text[previous]);
        let begins =
            gap.contains(['\n', ';']) || "{}".contains(before) || ["add", "replace", "remove"].contains(&before);
        let block = open.last().map_or("", |block| block.0);
        previous = token.clone();
        if word == "{" {
            open.push((first, line));
            plant("brace dropped", vec![(token, String::new())], vec![line], None);
            continue;
        } else if word == "}" {
            plant("brace dropped", vec![(token, String::new())], vec![line, open.pop().unwrap().1], None);
            continue;
        }
        let (is_option, follows_keyword) =
            (begins && ["reading", "choice"].contains(&block), !begins && before == first);
        if begins {
            first = if is_option { "variant" } else { word };
        }
        if follows_keyword && naming.split(' ').any(|keyword| keyword == first) {
            names.insert(word);
        }
        let whole = text[..token.start].rfind('\n').map_or(0, |at| at + 1)
            ..token.start + text[token.start..].find('\n').unwrap();
        if text[whole.start..token.start].trim().is_empty() && !text[whole.clone()].contains(['{', '}']) {
            statements.push((whole, line, block));
        }
        plant("word dropped", vec![(token.clone(), String::new())], vec![line], None);
        if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            let names_block = follows_keyword && ["move", "capture"].contains(&first);
            let is_name = is_option
                || names_block
                || names.contains(word)
                || gap.ends_with('@')
                || ["under", "play"].contains(&first) && !begins;
            let slipped = slip(word, token.start);
            // A slip that makes another word of the language is a wrong word, and no misspelling.
            let keyword =
                Some(word).filter(|word| !is_name && keywords.contains(word) && !keywords.contains(&*slipped));
            plant("letter changed", vec![(token, slipped)], vec![line], keyword);
        }
    }
    for (index, (range, line, block)) in statements.iter().enumerate() {
        let others = statements.iter().cycle().skip(index * 7 + 3).take(statements.len());
        let Some((target, target_line, _)) = others.into_iter().find(|other| other.2 != *block) else { continue };
        // The line leaves a blank behind it, and comes to stand below the target.
        let mut edits =
            vec![(range.clone(), String::new()), (target.end..target.end, format!("\n{}", &text[range.clone()]))];
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.0.start));
        plant("line in the wrong block", edits, vec![target_line + 1, line + usize::from(line > target_line)], None);
    }
    found
}

/// Whether the diagnostic is on one of these lines, or draws a label under one.
fn points_at(diagnostic: &Diagnostic, lines: &[usize]) -> bool {
    let labelled = |pair: &[&str]| {
        let number = pair[0].split('│').next().unwrap().trim().parse();
        number.is_ok_and(|number| lines.contains(&number)) && pair[1].trim_start().starts_with('·')
    };
    lines.contains(&diagnostic.line()) || diagnostic.render(false).lines().collect::<Vec<_>>().windows(2).any(labelled)
}

#[derive(Debug, Default)]
struct Tally {
    planted: usize,
    /// Those that give an error. The rest leave a valid ruleset, as when `own` is dropped.
    errors: usize,
    located: usize,
    single: usize,
    slips: usize,
    suggested: usize,
    suggested_first: usize,
}

#[test]
#[ignore = "a slow sweep, which .ci/run makes"]
fn one_mistake_gives_one_error_in_the_right_place() {
    let read = |name| std::fs::read_to_string(format!("{}/rulesets/{name}.sow", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let texts: Vec<(&str, String)> = Ruleset::catalogue().into_iter().map(|name| (name, read(name))).collect();
    let (keywords, folder) = (keywords(), tempfile::tempdir().unwrap());
    let all: Vec<Mistake> = texts.iter().flat_map(|(game, text)| mistakes(game, text, &keywords)).collect();
    let wanted = std::env::var("MISTAKES").map_or(SAMPLE, |size| size.parse().unwrap_or(all.len()));
    let (path, mut tallies) = (folder.path().join("planted.sow"), BTreeMap::<&str, Tally>::new());
    for mistake in all.iter().step_by((all.len() / wanted) | 1) {
        let mut text = mistake.original.to_owned();
        mistake.edits.iter().for_each(|(range, new)| text.replace_range(range.clone(), new));
        std::fs::write(&path, &text).unwrap();
        let mut errors = Ruleset::check(path.to_str().unwrap()).unwrap();
        errors.retain(|diagnostic| diagnostic.severity() == Severity::Error);
        let located = errors.first().is_some_and(|first| points_at(first, &mistake.lines));
        let offered = errors.first().and_then(Diagnostic::help).and_then(|help| help.strip_prefix("did you mean "));
        let rank =
            offered.and_then(|help| help.split('`').skip(1).step_by(2).position(|word| Some(word) == mistake.keyword));
        let faults = [
            ("elsewhere", !errors.is_empty() && !located),
            ("cascade", errors.len() > 1),
            ("unsuggested", mistake.keyword.is_some() && rank.is_none()),
        ];
        for (fault, _) in faults.iter().filter(|fault| fault.1) {
            let line = text.lines().nth(mistake.lines[0] - 1).unwrap_or_default().split("  @").next().unwrap().trim();
            let given: Vec<String> =
                errors.iter().take(3).map(|error| format!("{}: {}", error.line(), error.message())).collect();
            println!("{fault}, {}, {}:{} `{line}` {given:?}", mistake.kind, mistake.game, mistake.lines[0]);
        }
        for kind in [mistake.kind, "all"] {
            let tally = tallies.entry(kind).or_default();
            tally.planted += 1;
            tally.errors += usize::from(!errors.is_empty());
            tally.located += usize::from(located);
            tally.single += usize::from(errors.len() == 1);
            tally.slips += usize::from(mistake.keyword.is_some());
            tally.suggested += usize::from(rank.is_some());
            tally.suggested_first += usize::from(rank == Some(0));
        }
    }
    for (kind, tally) in &tallies {
        println!("{kind}: {tally:?}");
    }
    for (kind, tally) in &tallies {
        assert!(tally.errors * 2 > tally.planted, "{kind}: too few give an error");
        assert!(tally.located * 100 >= tally.errors * 95, "{kind}: too few are located");
        assert!(tally.single * 100 >= tally.errors * 95, "{kind}: too many cascade");
        assert!(tally.suggested * 100 >= tally.slips * 99, "{kind}: too few slips get their suggestion");
    }
}
