//! What every level claims, checked from the stored file.

use std::fs;

use waysmith_level::{Tag, WaypointId};
use waysmith_map::{GameFiles, MapFile, PropModels};
use waysmith_navgen::replay;
use waysmith_physics::{Profile, World, solid_props};

use crate::support::{generate_all, level_file, level_of, source_maps};

#[test]
#[ignore = "needs the corpus"]
fn every_link_replays_and_every_waypoint_fits() {
    let (mut walks, mut others) = (0, 0);
    for path in source_maps() {
        let (level, map) = (level_of(&path), MapFile::read(&path).unwrap().parse().unwrap());
        let models = PropModels::load(&solid_props(&map), &map.pakfile, &GameFiles::default());
        let world = World::new(&map, &models, &Profile::named(&level.game).unwrap());
        for link in &level.links {
            assert!(replay(&world, &level, link), "{path:?}: {link:?} between {:?}", level.ends(link));
            *if link.kind.is_on_foot() { &mut walks } else { &mut others } += 1;
        }
        for (waypoint, id) in level.waypoints.iter().zip((0..).map(WaypointId)) {
            assert!(
                world.fits(world.profile.body.hull(waypoint.has(&Tag::Crouch)), waypoint.position),
                "{path:?}: {waypoint:?}"
            );
            assert!(level.links.iter().filter(|link| link.from == id).count() <= 8, "{path:?}: {waypoint:?}");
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
