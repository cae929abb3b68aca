//! Rebuilds the crate when a ruleset or a file of the workbench is added, which `include_dir!` cannot notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
    println!("cargo::rerun-if-changed=src/workbench/page");
}
