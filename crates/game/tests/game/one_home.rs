//! No product code outside this crate knows a class by name, or a spawnflag by number.

use std::fs;
use std::path::{Path, PathBuf};

use waysmith_game::{ClassFamily, EntityClass, EntityRole};
use waysmith_map::Entity;

/// `map` lies below this crate and knows what the map compiler does. `mapgen` names the classes that it writes.
const MAY_NAME_CLASSES: [&str; 3] = ["game", "map", "mapgen"];
/// Botrix numbers the entities of exactly these classes, so they are part of its file format.
const COUNTED_BY_BOTRIX: [&str; 4] = ["func_button", "func_door", "func_tracktrain", "prop_door_rotating"];
const CLASS_PREFIXES: [&str; 12] = [
    "env_", "filter_", "func_", "info_", "item_", "logic_", "npc_", "point_", "prop_", "tf_", "trigger_",
    "weapon_",
];

fn rust_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            rust_files(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
            found.push(path);
        }
    }
}

/// The crate, the place and the text of each line of product code, without comments and unit tests.
fn product_lines() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let crates = fs::read_dir(root.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut lines = Vec::new();
    for folder in crates.chain([root.join("cli")]).filter(|folder| folder.join("src").is_dir()) {
        let name = folder.file_name().unwrap().to_string_lossy().into_owned();
        let mut files = Vec::new();
        rust_files(&folder.join("src"), &mut files);
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            for (line, number) in text.lines().take_while(|line| *line != "mod tests {").zip(1..) {
                if !line.trim_start().starts_with("//") {
                    lines.push((name.clone(), format!("{}:{number}", file.display()), line.to_owned()));
                }
            }
        }
    }
    assert!(lines.len() > 10_000, "the sources were not found");
    lines
}

/// The string literals in a line that are class names, or their beginnings.
fn class_names(line: &str) -> impl Iterator<Item = &str> {
    line.split('"').skip(1).step_by(2).filter(|literal| {
        let is_one_word =
            literal.chars().all(|letter| letter.is_ascii_alphanumeric() || "_*".contains(letter));
        let class = EntityClass::named(literal);
        let has_a_row = class.role != EntityRole::Passive || class.family != ClassFamily::Other;
        let is_key = ["point_index", "point_default_owner"].contains(literal);
        is_one_word
            && !is_key
            && (has_a_row || CLASS_PREFIXES.iter().any(|prefix| literal.starts_with(prefix)))
    })
}

fn tests_a_flag_by_number(line: &str) -> bool {
    // Naming the method makes this test fail to compile if it is renamed.
    let _ = Entity::has_spawnflag_bits;
    line.contains("has_spawnflag_bits")
}

#[test]
fn the_search_finds_what_it_is_meant_to() {
    let line = r#"class == "worldspawn" || class.starts_with("trigger_") || key == "wait" || say("func_door is shut")"#;
    assert_eq!(Vec::from_iter(class_names(line)), ["worldspawn", "trigger_"]);
    assert!(tests_a_flag_by_number("door.has_spawnflag_bits(2048)"));
    assert!(!tests_a_flag_by_number("class.has_flag(door, Spawnflag::StartsLocked)"));
}

#[test]
fn only_the_entity_table_knows_class_names_and_flag_numbers() {
    let mut offences = Vec::new();
    for (owner, place, line) in product_lines() {
        let is_allowed = |class: &str| {
            MAY_NAME_CLASSES.contains(&owner.as_str())
                || (owner == "packs" && COUNTED_BY_BOTRIX.contains(&class))
        };
        let may_read_bits = owner == "game" || owner == "map";
        if !class_names(&line).all(is_allowed) || (tests_a_flag_by_number(&line) && !may_read_bits) {
            offences.push(format!("{place}: {}", line.trim()));
        }
    }
    assert!(offences.is_empty(), "put these in crates/game/classes:\n{}", offences.join("\n"));
}
