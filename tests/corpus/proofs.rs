//! What every level claims, checked from the stored file.

use std::fs;

use waysmith_game::Profile;
use waysmith_level::{MapConfig, Tag, WaypointId};
use waysmith_map::{GameFiles, MapFile, PropModels, SavedHulls};
use waysmith_navgen::GenerateInput;
use waysmith_physics::props_needed;
use waysmith_sim::replay;

use crate::support::{generate_all, level_file, level_of, source_maps};

#[test]
#[ignore = "needs the corpus"]
fn every_link_replays_and_every_waypoint_fits() {
    let (mut walks, mut others) = (0, 0);
    for path in source_maps() {
        let (level, map) = (level_of(&path), MapFile::read(&path).unwrap().parse().unwrap());
        let (profile, config) = (&Profile::named(&level.game).unwrap(), &MapConfig::default());
        let (game, saved) = (GameFiles::default(), SavedHulls::default());
        let models = &PropModels::load(&props_needed(&map, profile), &map.pakfile, &game, &saved);
        let input = GenerateInput { name: "", map: &map, map_fingerprint: 0, models, profile, config };
        let map_world = input.map_world().unwrap();
        for link in &level.links {
            assert!(replay(&map_world, &level, link), "{path:?}: {link:?} between {:?}", level.ends(link));
            *if link.kind.is_on_foot() { &mut walks } else { &mut others } += 1;
        }
        for (waypoint, id) in level.waypoints.iter().zip((0..).map(WaypointId)) {
            // A replay finds room for both ends of its link, in the states that the link needs.
            let is_linked = level.links.iter().any(|link| link.from == id || link.to == id);
            let hull = profile.body.hull(waypoint.has(&Tag::Crouch));
            assert!(is_linked || map_world.world().fits(hull, waypoint.position), "{path:?}: {waypoint:?}");
            let free = level.links.iter().filter(|link| link.from == id && link.needs.is_empty());
            assert!(free.count() <= 8, "{path:?}: {waypoint:?}");
        }
        assert_eq!(level.omissions.unusable_spawns, [], "{path:?}");
    }
    println!("\nreplayed {walks} walks and crouches, and {others} other links");
}

#[test]
#[ignore = "needs the corpus"]
fn one_thread_writes_the_same_bytes_as_four() {
    let alone = generate_all("one-thread", "1");
    for file in source_maps().iter().map(|map| level_file(map)) {
        assert!(
            fs::read(alone.join(file.file_name().unwrap())).unwrap() == fs::read(&file).unwrap(),
            "{file:?}"
        );
    }
}
