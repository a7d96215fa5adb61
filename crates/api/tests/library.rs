//! What a program gets from the library and the commands do not show: typed errors, and warnings as values.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use waysmith_api::files::FileError;
use waysmith_api::level::Edit;
use waysmith_api::map::testing::{Scene, cuboid};
use waysmith_api::{
    Change, ChangeOutcome, Editor, Error, GameChoice, LevelFile, LoadOptions, Loader, OutputFile, Place,
    Vec3, Warning,
};

/// A folder with `room.bsp`, and the path of that.
fn room() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let scene = Scene::default().room(cuboid([0, 0, 0], [512, 512, 256]));
    let path = folder.path().join("room.bsp");
    fs::write(&path, scene.point("info_player_deathmatch", [64, 64, 1]).to_bsp().unwrap()).unwrap();
    (folder, path)
}

fn save_level(loader: &Loader, map: &Path) -> PathBuf {
    let path = map.with_extension("level.json");
    let map = loader.open_map(map).unwrap();
    LevelFile::new(&map, map.generate().unwrap())
        .save(OutputFile::new(&path, false, loader.inputs()))
        .unwrap();
    path
}

#[test]
fn a_saved_level_opens_with_its_map_until_map_toml_changes() {
    let (_folder, map) = room();
    let loader = Loader::default();
    let level = save_level(&loader, &map);
    let opened = loader.open_level(&level).unwrap();
    assert_eq!(loader.open_map_of(&opened).unwrap().path(), map);

    let config = map.with_extension("toml");
    fs::write(&config, "players = 2").unwrap();
    assert!(matches!(loader.open_level(&level), Err(Error::Stale { changed, .. }) if changed == config));
}

#[test]
fn a_level_is_refused_for_another_game_than_its_own() {
    let (_folder, map) = room();
    let level = save_level(&Loader::default(), &map);
    let options = LoadOptions { game: GameChoice::Named("css".into()), ..LoadOptions::default() };
    let opened = Loader::new(options).unwrap().open_level(level);
    assert!(matches!(opened, Err(Error::OtherPlayer { player, .. }) if player == "hl2dm"));
}

#[test]
fn a_mistake_in_map_toml_has_its_file_and_position() {
    let (_folder, map) = room();
    let config = map.with_extension("toml");
    fs::write(&config, "players = 1\ngaol = 'exit'").unwrap();
    let Err(Error::Config(error)) = Loader::default().open_map(&map) else {
        panic!("not a mistake in the file")
    };
    assert_eq!((error.path(), error.line_and_column()), (config.as_path(), (2, 1)));
}

#[test]
fn each_warning_is_returned_once() {
    let (folder, _) = room();
    let game_dirs = vec![folder.path().to_owned(); 2];
    let loader = Loader::new(LoadOptions { game_dirs, ..LoadOptions::default() }).unwrap();
    assert!(matches!(loader.take_warnings()[..], [Warning::EmptyGameDir(_)]));
    assert!(loader.take_warnings().is_empty());
}

#[test]
fn a_loader_protects_only_the_files_that_it_has_read() {
    let (_folder, map) = room();
    let (reader, other) = (Loader::default(), Loader::default());
    reader.open_map(&map).unwrap();
    let overwrite = |loader: &Loader| OutputFile::new(&map, true, loader.inputs()).write(b"something else");
    assert!(matches!(overwrite(&reader), Err(FileError::OutputIsInput { .. })));
    assert!(overwrite(&other).is_ok());
}

#[test]
fn an_editor_saves_a_change_only_if_it_fits_the_map() {
    let (_folder, path) = room();
    let map = Loader::default().open_map(&path).unwrap();
    let level = map.generate().unwrap();
    let mut editor = Editor::new(map, level);
    let add = |x| Change::Edit(Edit::Add { at: Place::Position(Vec3::new(x, 20.0, 0.0)) });
    let config = path.with_extension("toml");

    assert!(matches!(editor.apply(&add(4900.0)).unwrap(), ChangeOutcome::Refused(_)));
    assert!(!config.exists());
    let ChangeOutcome::Saved { previous_level, .. } = editor.apply(&add(490.0)).unwrap() else {
        panic!("refused")
    };
    assert_eq!(editor.level().waypoints.len(), previous_level.waypoints.len() + 1);
    assert!(config.exists());
    editor.restore(None).unwrap();
    assert!(*editor.level() == *previous_level && !config.exists());
}
