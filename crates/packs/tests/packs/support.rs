//! Generating a level from a scene, and exporting and re-reading its pack.

use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Map, PropModels};
use waysmith_navgen::{GenerateInput, generate};
use waysmith_packs::{ExportReport, Pack, PackTarget, export};

pub fn two_rooms() -> Scene {
    Scene::default()
        .room(cuboid([0, 0, 0], [784, 384, 448]))
        .block(cuboid([384, 0, 0], [400, 384, 448]))
        .carve(cuboid([384, 96, 0], [400, 160, 112]))
        .point("info_player_deathmatch", [64, 128, 1])
}

pub fn level_of(scene: &Scene, game: &str) -> Level {
    level_with(&scene.to_map().unwrap(), game, &MapConfig::default())
}

pub fn level_with(map: &Map, game: &str, config: &MapConfig) -> Level {
    let (models, profile) = (&PropModels::default(), &Profile::named(game).unwrap());
    generate(GenerateInput { name: "Scene", map, map_fingerprint: 0, models, profile, config }, &mut |_| {})
        .unwrap()
}

#[track_caller]
pub fn reloaded(level: &Level, target: PackTarget) -> (Pack, ExportReport) {
    let export = export(level, target).unwrap();
    let pack = Pack::read(&export.bytes).unwrap();
    assert_eq!((pack.target(), pack.faults()), (target, Vec::new()));
    assert!(pack.to_bytes() == export.bytes);
    (pack, export.report)
}
