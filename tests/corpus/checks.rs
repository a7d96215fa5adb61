//! People have played all these maps, so each error on one has been looked into. `docs/quality.md` has the results.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{corpus, expected_faults, foreign_maps, scratch};

fn report(arguments: &[&std::ffi::OsStr], status: i32) -> Value {
    let output = Command::new(env!("CARGO_BIN_EXE_level-check"))
        .args(arguments)
        .args(["--format", "json"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn only_real_faults_are_errors_and_few_verdicts_are_unknown() {
    // The corpus has none of the games' own models.
    let maps = corpus().join("maps");
    let report =
        report(&[maps.as_os_str(), "--time-limit=600".as_ref(), "--ignore-missing-models".as_ref()], 2);
    assert_eq!(report["failures"].as_array().unwrap().len(), foreign_maps().len());
    let (maps, mut counts) = (report["maps"].as_array().unwrap(), std::collections::BTreeMap::new());
    for map in maps {
        let (path, findings) = (map["path"].as_str().unwrap(), map["findings"].as_array().unwrap());
        let errors = Vec::from_iter(
            findings.iter().filter(|it| it["severity"] == "error").map(|it| it["code"].as_str().unwrap()),
        );
        let real = expected_faults(Path::new(path));
        assert!(errors == real && map["verdict"] != "unsolvable", "{path}: {} {errors:?}", map["verdict"]);
        let kinds = findings
            .iter()
            .map(|it| format!("{} {}", it["severity"], it["code"]))
            .chain([format!("verdict {}", map["verdict"])]);
        if !path.ends_with(".vmf") {
            for kind in kinds {
                *counts.entry(kind.replace('"', "")).or_insert(0) += 1;
            }
        }
    }
    println!("Of the compiled maps: {counts:#?}");
    assert!(5 * maps.iter().filter(|map| map["verdict"] == "unknown").count() <= maps.len());
}

/// A game with no files at all lacks just what the map does not pack, and that is the same in its source.
#[test]
#[ignore = "needs the corpus"]
fn a_source_and_its_compiled_map_need_the_same_models_and_sounds() {
    let game = scratch("empty-game");
    std::fs::create_dir_all(&game).unwrap();
    for source in crate::support::source_maps()
        .iter()
        .map(|map| map.with_extension("vmf"))
        .filter(|it| it.exists())
        .take(5)
    {
        let [written, compiled] = [source.clone(), source.with_extension("bsp")].map(|path| {
            let map = waysmith_map::MapFile::read(&path).unwrap().parse().unwrap();
            let missing = waysmith_map::AssetInventory::of(
                &map,
                &waysmith_map::GameFiles::new(std::slice::from_ref(&game)),
            )
            .missing;
            let (materials, others): (Vec<_>, Vec<_>) =
                missing.into_iter().map(|it| it.path).partition(|it| it.starts_with("materials/"));
            (materials, others)
        });
        assert_eq!(written.1, compiled.1, "{source:?}");
        // The compiler drops the faces that nobody sees, and packs materials of its own, which name textures.
        let strays =
            Vec::from_iter(compiled.0.iter().filter(|it| it.ends_with(".vmt") && !written.0.contains(it)));
        assert!(strays.is_empty() && !compiled.0.is_empty(), "{source:?}: {strays:?}");
    }
}
