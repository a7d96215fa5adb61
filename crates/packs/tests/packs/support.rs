//! Generating a level from a scene, and exporting and re-reading its pack.

use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Map, PropModels};
use waysmith_navgen::{GenerateInput, generate};
use waysmith_packs::nav::Layout;
use waysmith_packs::{ExportReport, Pack, PackTarget, build_pack, export};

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

/// The game's own kind of mesh, made with the map at hand, and its bytes.
pub fn analysed(scene: &Scene, game: &str) -> (Pack, Vec<u8>) {
    let (map, models, profile) =
        (&scene.to_map().unwrap(), &PropModels::default(), &Profile::named(game).unwrap());
    let input = GenerateInput {
        name: "Scene",
        map,
        map_fingerprint: 0,
        models,
        profile,
        config: &MapConfig::default(),
    };
    let level = generate(input, &mut |_| {}).unwrap();
    let built =
        build_pack(&level, PackTarget::Nav(Layout::of_game(game, &level.player)), &Default::default())
            .unwrap();
    let bytes = built.finish(&level, Some(input.map_world().unwrap().world())).bytes;
    (Pack::read(&bytes).unwrap(), bytes)
}

#[track_caller]
pub fn reloaded(level: &Level, target: PackTarget) -> (Pack, ExportReport) {
    let export = export(level, target).unwrap();
    let pack = Pack::read(&export.bytes).unwrap();
    let faults =
        Vec::from_iter(pack.faults().into_iter().filter(|it| it.message != "it has not been analysed"));
    assert_eq!((pack.target(), faults), (target, Vec::new()));
    assert!(pack.to_bytes() == export.bytes);
    (pack, export.report)
}
