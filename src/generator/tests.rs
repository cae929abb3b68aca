//! The generator reaches the whole language, and names mean nothing to the rules.

use std::collections::HashSet;

use super::{FORMS, Generator, compiled, plain_name};
use crate::Ruleset;
use crate::compile::vocabulary;
use crate::render::prose;
use crate::study::{Progress, audit};

const SEEDS: u64 = 3000;

pub fn valid_rulesets_reach_every_form_and_every_word_of_the_vocabulary() {
    let (mut picked, mut texts) = (HashSet::new(), Vec::new());
    for seed in 0..SEEDS {
        let generator = Generator::run(seed, plain_name);
        let text = generator.tidy_text();
        compiled(&text);
        picked.extend(generator.picked);
        texts.push(text);
    }
    let unpicked = FORMS.iter().flat_map(|(list, forms)| {
        let missed = forms.iter().enumerate().filter(|(index, _)| !picked.contains(&(*list, *index)));
        missed.map(move |(_, form)| format!("{list}:{}", form.text))
    });
    assert_eq!(unpicked.collect::<Vec<_>>(), [""; 0]);

    let lines: HashSet<&str> = texts.iter().flat_map(|text| text.lines()).collect();
    let words = |line: &str| line.split([' ', ';', ',', ':']).map(str::to_owned).collect::<Vec<_>>();
    let lines: Vec<Vec<String>> = lines.into_iter().map(words).collect();
    let is_reached = |form: &&&str| {
        let mut fixed = words(form);
        fixed.retain(|word| word.starts_with(|first: char| first.is_ascii_lowercase()));
        lines.iter().any(|line| {
            let mut rest = line.iter();
            fixed.iter().all(|word| rest.any(|found| found == word))
        })
    };
    let forms = vocabulary::WORDS.iter().flat_map(|word| &word.forms);
    // `extends` needs a second file. A variant is a patch of the same kind.
    assert_eq!(forms.filter(|form| !is_reached(form)).collect::<Vec<_>>(), [&"extends \"GAME\""]);
}

/// Names that are allowed, but are also words of the language or names that Sower gives its own rules.
const LOADED_NAMES: [&str; 24] = [
    "repeats",
    "give",
    "lost",
    "leftovers",
    "repetition",
    "laps",
    "drains",
    "scores",
    "about",
    "passing",
    "stuck",
    "refill",
    "start",
    "again",
    "feeding",
    "singles",
    "frozen",
    "skipped",
    "relay",
    "chain",
    "endless",
    "territory",
    "remainder",
    "unfilled",
];

fn loaded_name<const SHIFT: usize>(index: usize) -> String {
    LOADED_NAMES[(index + SHIFT) % LOADED_NAMES.len()].into()
}

/// All that is made of a ruleset: its compiled rules, its English, and its audit.
fn accounts(ruleset: &Ruleset, with_audit: bool) -> [String; 3] {
    let mut rules = ruleset.compiled.rules.clone();
    rules.origins.iter_mut().for_each(|origin| origin.span = None);
    let settings = audit::Settings { effort: 0.01, moves: 30, ..audit::Settings::default() };
    let audited = || serde_json::to_string_pretty(&audit::run(ruleset, &settings, &Progress::default()).unwrap());
    let english = serde_json::to_string_pretty(&prose::explain(ruleset)).unwrap();
    [
        format!("{rules:?}").replace(", ", ",\n"),
        english,
        with_audit.then(audited).transpose().unwrap().unwrap_or_default(),
    ]
}

pub fn renaming_changes_nothing_but_the_names() {
    let renamings: [fn(usize) -> String; 4] = [loaded_name::<0>, loaded_name::<1>, loaded_name::<5>, loaded_name::<12>];
    for (seed, rename) in (0..400).zip(renamings.into_iter().cycle()) {
        let (plain, loaded) = (Generator::run(seed, plain_name), Generator::run(seed, rename).tidy_text());
        let (original, renamed) = (compiled(&plain.tidy_text()), compiled(&loaded));
        // An audit of a game whose moves can run on for millions of laps would take too long here.
        let with_audit = seed < 100
            && !loaded.contains("laps relay")
            && !loaded.contains("laps next")
            && !loaded.contains("then sow");
        for (mut expected, found) in accounts(&original, with_audit).into_iter().zip(accounts(&renamed, with_audit)) {
            for index in 0..plain.names.len() {
                expected = expected.replace(&plain_name(index), &rename(index));
            }
            // A name that begins with a vowel takes `an`, and one that begins a sentence takes a capital.
            let lines = |text: &str| text.to_lowercase().replace(" an ", " a ").replace("\"an ", "\"a ");
            let (expected, found) = (lines(&expected), lines(&found));
            assert_eq!(expected.lines().zip(found.lines()).find(|(one, other)| one != other), None, "{loaded}");
            assert_eq!(expected.len(), found.len(), "{loaded}");
        }
    }
}
