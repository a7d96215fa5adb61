//! The entity table against Valve's FGD files and the real maps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use waysmith_game::EntityClass;
use waysmith_map::{MapFile, map_name};

use crate::support::{FOREIGN, corpus};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(corpus().join(folder))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
}

/// A class is declared as `@PointClass base(…) = name : "text"`, where the helpers may take several lines.
fn classes_in_fgd(path: &Path) -> Vec<String> {
    let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).to_ascii_lowercase();
    let name_in = |declaration: &str| {
        let kind = declaration.split(|letter: char| !letter.is_ascii_alphabetic()).next()?;
        let (_, rest) =
            declaration.split_once('=').filter(|_| kind.ends_with("class") && kind != "baseclass")?;
        let mut words =
            rest.trim_start().split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        words.next().map(String::from)
    };
    text.split("\n@").skip(1).filter_map(name_in).collect()
}

/// `found` has each class with a file that it is in.
#[track_caller]
fn assert_all_have_rows(mut found: BTreeMap<String, PathBuf>, at_least: usize) {
    assert!(found.len() >= at_least, "only {} classes were read", found.len());
    found.retain(|class, _| !EntityClass::named(class).is_listed);
    assert!(found.is_empty(), "these classes have no row in crates/game/classes: {found:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_class_of_the_fgd_files_has_a_row() {
    let mut found = BTreeMap::new();
    for path in files_in("games").filter(|path| path.extension() == Some("fgd".as_ref())) {
        found.extend(classes_in_fgd(&path).into_iter().map(|class| (class, path.clone())));
    }
    assert_all_have_rows(found, 500);
}

#[test]
#[ignore = "needs the corpus"]
fn every_class_of_the_real_maps_has_a_row() {
    let mut found = BTreeMap::new();
    let files = ["maps", "objectives", "campaigns"].into_iter().flat_map(files_in);
    for path in files.filter(|path| map_name(path).is_some() && !path.parent().unwrap().ends_with(FOREIGN)) {
        let map = MapFile::read(&path).unwrap().parse().unwrap();
        let classes = map.entities.iter().map(|entity| entity.class()).filter(|class| !class.is_empty());
        found.extend(classes.map(|class| (class.into(), path.clone())));
    }
    assert_all_have_rows(found, 300);
}
