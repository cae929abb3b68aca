//! All the tests are one program, so that an edit is linked once. `cargo test replay::` runs one file.

mod architecture;
mod audit;
mod balance;
mod catalogue;
mod commands;
mod common;
mod completions;
mod diagnostics;
mod diff;
mod docs;
#[cfg(feature = "lsp")]
mod editor;
mod explain;
mod figure;
mod first_tries;
mod fit;
mod fixed_core;
mod format;
mod fuzz;
mod grammar;
mod input;
mod internals;
mod language;
mod library;
mod limits;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(feature = "lsp")]
mod lsp_protocol;
mod mechanisms;
mod mistakes;
mod mutants;
mod notations;
mod outputs;
mod perft;
mod pinned;
mod pitfalls;
mod players;
mod printed_evidence;
#[cfg(unix)]
mod programs;
mod records;
mod relatives;
mod release;
mod replay;
mod review;
mod simulate;
mod snapshots;
mod solve;
mod traps;
#[cfg(feature = "web")]
mod web;

/// Cargo would silently skip a file that is not named above.
#[test]
fn every_test_file_is_listed() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().display().to_string();
        if name != "main" && (path.extension().is_some_and(|ending| ending == "rs") || path.join("mod.rs").exists()) {
            assert!(include_str!("main.rs").contains(&format!("mod {name};")), "add `mod {name};` to tests/main.rs");
        }
    }
}
