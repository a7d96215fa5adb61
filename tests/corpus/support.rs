//! Where the corpus is, and which of its files are what.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use walkdir::WalkDir;
use waysmith_level::Level;
use waysmith_map::{is_vmf, map_name};
use waysmith_packs::Pack;

/// The folder for what is not a Source map.
pub const FOREIGN: &str = "not-source";

pub fn corpus() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    let folder = std::env::var_os("WAYSMITH_CORPUS").map_or_else(beside, PathBuf::from);
    assert!(folder.join("maps").is_dir(), "no corpus in {folder:?}; set WAYSMITH_CORPUS");
    folder
}

fn maps(foreign: bool) -> Vec<PathBuf> {
    let files = WalkDir::new(corpus().join("maps"))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let maps: Vec<PathBuf> = files
        .filter(|path| {
            map_name(path).is_some() && !is_vmf(path) && path.parent().unwrap().ends_with(FOREIGN) == foreign
        })
        .collect();
    assert!(!maps.is_empty());
    maps
}

pub fn source_maps() -> Vec<PathBuf> {
    maps(false)
}

pub fn foreign_maps() -> Vec<PathBuf> {
    maps(true)
}

/// Each stored graph with one of these endings, and the map whose name its own begins with.
pub fn graphs(endings: &[&str]) -> Vec<(PathBuf, PathBuf)> {
    let files = WalkDir::new(corpus().join("maps"))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let with_map = |graph: PathBuf| {
        let is_its_map =
            |map: &PathBuf| graph.to_string_lossy().starts_with(&*map.with_extension("").to_string_lossy());
        let map =
            source_maps().into_iter().filter(is_its_map).max_by_key(|map| map.as_os_str().len()).unwrap();
        (graph, map)
    };
    files
        .filter(|file| endings.iter().any(|ending| file.extension() == Some(ending.as_ref())))
        .map(with_map)
        .collect()
}

/// The rule codes of the faults that a map really has.
pub fn expected_faults(map: &Path) -> Vec<&'static str> {
    let name = map_name(map).unwrap();
    let rows = include_str!("expected-faults.tsv").lines().skip(1).map(|row| Vec::from_iter(row.split('\t')));
    rows.filter(|row| row[0] == name).map(|row| row[1]).collect()
}

/// The rows of `bot-playtest`'s table for these maps or folders.
pub fn rotation(inputs: &[PathBuf], options: &[&str]) -> Vec<serde_json::Value> {
    let mut playtest = Command::new(env!("CARGO_BIN_EXE_bot-playtest"));
    let report: serde_json::Value =
        serde_json::from_str(&succeed(playtest.args(inputs).args(options).args(["--format", "json"])))
            .unwrap();
    report["maps"].as_array().unwrap().clone()
}

pub fn pack_in(file: &Path) -> Pack {
    Pack::read(&std::fs::read(file).unwrap()).unwrap()
}

pub fn name_of(file: &Path) -> String {
    file.file_name().unwrap().to_string_lossy().into()
}

/// A fresh folder for this run's results.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("corpus").join(name);
    _ = std::fs::remove_dir_all(&folder);
    folder
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}: {said}{}", String::from_utf8_lossy(&output.stderr));
    said
}

/// One of the corpus's own tools.
pub fn tool(name: &str) -> Command {
    let mut command = Command::new("python3");
    command.arg("-B").arg(corpus().join("tools").join(name));
    command
}

#[track_caller]
pub fn judge(name: &str, arguments: &[&OsStr]) -> String {
    succeed(tool(name).args(arguments))
}

pub fn generate_all(folder: &str, threads: &str) -> PathBuf {
    let output = scratch(folder);
    succeed(
        Command::new(env!("CARGO_BIN_EXE_waypoint-gen"))
            .args(source_maps())
            .args(["--threads", threads, "-o"])
            .arg(&output),
    );
    output
}

pub fn level_file(map: &Path) -> PathBuf {
    static LEVELS: LazyLock<PathBuf> = LazyLock::new(|| generate_all("levels", "4"));
    LEVELS.join(map_name(map).unwrap() + ".level.json")
}

pub fn level_of(map: &Path) -> Level {
    Level::from_json(&std::fs::read_to_string(level_file(map)).unwrap()).unwrap()
}
