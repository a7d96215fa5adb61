//! `docs/architecture.md` against what Cargo says of the workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::in_repository;

/// For each crate, those that it uses directly.
type Dependencies = BTreeMap<String, BTreeSet<String>>;

fn cargo(arguments: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(arguments.split(' ')).current_dir(in_repository("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn short_name(package: &Value) -> Option<String> {
    match package["name"].as_str()? {
        "waysmith" => Some("cli".into()),
        "waysmith-fuzz" => None,
        name => Some(name.strip_prefix("waysmith-")?.into()),
    }
}

fn dependencies(with_tests: bool) -> Dependencies {
    let metadata: Value = serde_json::from_str(&cargo("metadata --format-version 1 --no-deps")).unwrap();
    let mut crates = Dependencies::new();
    for package in metadata["packages"].as_array().unwrap() {
        let Some(name) = short_name(package) else { continue };
        let used = package["dependencies"].as_array().unwrap().iter();
        let used = used.filter(|dependency| with_tests || dependency["kind"].is_null());
        crates.insert(name, used.filter_map(short_name).collect());
    }
    crates
}

fn uses(crates: &Dependencies, user: &str, used: &str) -> bool {
    crates[user].iter().any(|direct| direct == used || uses(crates, direct, used))
}

fn manual() -> String {
    fs::read_to_string(in_repository("docs/architecture.md")).unwrap()
}

/// The rows of the table of crates, in their order.
fn table() -> Vec<(String, BTreeSet<String>)> {
    let manual = manual();
    let rows = manual.lines().skip_while(|line| !line.starts_with("| Crate |")).skip(2);
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        let used = cells[3].split(", ").filter(|name| !name.is_empty()).map(String::from);
        (cells[1].trim_matches('`').to_owned(), used.collect())
    };
    rows.take_while(|line| line.starts_with('|')).map(row).collect()
}

#[test]
fn the_table_of_crates_lists_every_dependency_and_no_other() {
    assert_eq!(Dependencies::from_iter(table()), dependencies(false));
}

#[test]
fn the_picture_has_an_arrow_for_each_dependency_that_no_other_implies() {
    let manual = manual();
    let mut drawn = BTreeSet::new();
    for (used, users) in manual.lines().filter_map(|line| line.trim().split_once(" --> ")) {
        drawn.extend(users.split(" & ").map(|user| (user, used)));
    }
    let crates = dependencies(false);
    let mut expected = BTreeSet::new();
    for (user, direct) in &crates {
        for used in direct {
            if !direct.iter().any(|other| uses(&crates, other, used)) {
                expected.insert((user.as_str(), used.as_str()));
            }
        }
    }
    assert_eq!(drawn, expected);
}

#[test]
fn a_crate_and_its_tests_use_only_crates_in_earlier_rows() {
    let crates = dependencies(true);
    let mut earlier = BTreeSet::new();
    for (name, _) in table() {
        let later = Vec::from_iter(crates[&name].difference(&earlier));
        assert!(later.is_empty(), "{name} uses {later:?}");
        earlier.insert(name);
    }
}

#[test]
fn the_library_pulls_in_no_web_server_renderer_or_command_line_parser() {
    let tree =
        |package: &str| cargo(&format!("tree --offline --edges normal --prefix none --package {package}"));
    let (library, commands) = (tree("waysmith-api"), tree("waysmith"));
    for name in ["axum", "tokio", "resvg", "svg", "clap"] {
        let is_in = |tree: &str| tree.lines().any(|line| line.split(' ').next() == Some(name));
        assert!(is_in(&commands) && !is_in(&library), "{name}");
    }
}

#[test]
fn every_path_that_the_guides_for_contributors_name_exists() {
    let text = manual() + &fs::read_to_string(in_repository("docs/contributing.md")).unwrap();
    let is_path =
        |code: &&str| ["crates/", "cli/", "tests/", "fuzz/"].iter().any(|top| code.starts_with(top));
    let paths = Vec::from_iter(text.split('`').filter(is_path));
    let missing = Vec::from_iter(paths.iter().filter(|path| !in_repository(path).exists()));
    assert!(paths.len() > 40 && missing.is_empty(), "{missing:?}");
}
