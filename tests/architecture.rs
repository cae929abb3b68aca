//! Each module of `src/` imports only those before it in the table of `docs/architecture.md`.

use std::path::{Path, PathBuf};

/// The module that defines each item which `lib.rs` exports.
const EXPORTED: [(&str, &[&str]); 6] = [
    ("diagnostic", &["Diagnostic", "Severity"]),
    ("error", &["Error"]),
    ("game", &["Game", "Key", "Move", "Outcome", "OutcomeKind"]),
    ("library", &["Computer", "studies"]),
    ("player", &["Player"]),
    ("ruleset", &["Ruleset"]),
];

/// The modules of each row of the table, from the top.
fn layers() -> Vec<Vec<&'static str>> {
    let rows = include_str!("../docs/architecture.md").lines().filter_map(|line| line.strip_prefix("| `"));
    let modules = |row: &'static str| row.split(" | ").next().unwrap().split(", ");
    rows.map(|row| modules(row).map(|name| name.trim_matches(['`', '/']).trim_end_matches(".rs")).collect()).collect()
}

fn sources(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            sources(&path, found);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            found.push(path);
        }
    }
}

fn without_tests(text: &str) -> &str {
    text.split("pub mod tests {").next().unwrap()
}

/// The first name of each path that begins with `crate::`, leaving out comments and unit tests.
fn imports(text: &str) -> Vec<String> {
    let code: String = without_tests(text).lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_name =
        |path: &str| path.trim().split(|it: char| !it.is_alphanumeric() && it != '_').next().map(str::to_owned);
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(first_name).filter(|name| !name.is_empty()).collect()
}

#[test]
fn imports_go_one_way_and_only_front_ends_touch_files() {
    let (layers, root, mut files) = (layers(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    let layer = |name: &str| {
        let module = EXPORTED.iter().find(|(_, items)| items.contains(&name)).map_or(name, |(module, _)| module);
        let row = layers.iter().position(|row| row.contains(&module));
        (row.unwrap_or_else(|| panic!("`{module}` is not in docs/architecture.md")), module.to_owned())
    };
    sources(&root, &mut files);
    assert!(files.len() > 100);
    for file in files {
        let first = file.strip_prefix(&root).unwrap().iter().next().unwrap().display().to_string();
        let (module, text) = (first.trim_end_matches(".rs"), std::fs::read_to_string(&file).unwrap());
        if ["lib", "main"].contains(&module) || file.ends_with("tests.rs") {
            continue;
        }
        let may_touch_files =
            ["files", "catalogue", "fuzzing", "generator", "library", "lsp", "server", "cli"].contains(&module);
        // The workbench takes only the reading of encodings from `files`.
        let text = if module == "workbench" { text.replace("crate::files::encoding", "") } else { text };
        assert!(may_touch_files || !text.contains("std::fs"), "{} touches files", file.display());
        for (row, imported) in imports(&text).iter().map(|name| layer(name)) {
            let is_allowed = (row < layer(module).0 || imported == module) && (may_touch_files || imported != "files");
            assert!(is_allowed, "{} imports `{imported}`", file.display());
        }
    }
}

#[test]
fn every_test_beside_the_code_is_run() {
    let mut files = Vec::new();
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut files);
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(!text.contains("#[test]"), "{}: Cargo skips this; see docs/testing.md", file.display());
        let tests = if file.ends_with("tests.rs") { &text } else { &text[without_tests(&text).len()..] };
        for name in tests.split("pub fn ").skip(1).filter_map(|rest| rest.split('(').next()) {
            assert!(include_str!("internals.rs").contains(&format!(" {name},")), "add `{name}` to tests/internals.rs");
        }
    }
}

#[test]
fn only_the_parser_and_the_editors_look_at_tokens() {
    let (root, mut files) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    sources(&root, &mut files);
    // Records have tokens of their own. Recovery retypes the words of a line that could not be read.
    let allowed = ["syntax", "lsp", "authoring", "record", "compile/recovery.rs"];
    for file in files.iter().filter(|file| allowed.iter().all(|folder| !file.starts_with(root.join(folder)))) {
        let text = std::fs::read_to_string(file).unwrap();
        assert!(!text.contains("TokenKind") && !text.contains(".tokens()"), "{}", file.display());
    }
}

/// In a browser the standard clock panics, and no thread or socket can be had.
#[test]
fn what_runs_in_a_browser_does_without_the_system() {
    let (root, mut files) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    sources(&root, &mut files);
    let native = ["cli", "clock.rs", "lsp", "protocol", "python", "server"];
    for file in files.iter().filter(|file| native.iter().all(|folder| !file.starts_with(root.join(folder)))) {
        let text = std::fs::read_to_string(file).unwrap();
        let reads_clock =
            |line: &str| line.contains("std::time") && (line.contains("Instant") || line.contains("SystemTime"));
        assert!(!text.lines().any(reads_clock), "{} must use `crate::clock::Instant`", file.display());
        let is_tied = ["std::thread", "std::net", "Instant"].iter().any(|name| text.contains(name));
        assert!(!(is_tied && file.starts_with(root.join("workbench"))), "{}", file.display());
    }
}
