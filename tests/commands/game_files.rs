//! What the commands make of a game's folders.

use waysmith_map::testing::{cuboid, write_phy};
use waysmith_map::{Contents, Solid};

use crate::support::*;

#[test]
fn a_mod_gets_its_base_games_models_and_what_cannot_be_read_is_said_once() {
    let dir = TestDir::new();
    let wall = Solid::cuboid(cuboid([0, 0, 0], [16, 512, 256]), Contents::SOLID).polyhedron();
    dir.write(
        "mod/gameinfo.txt",
        "GameInfo { FileSystem { SearchPaths { game mod game base/misc.vpk game base } } }",
    );
    dir.write("base/models/wall.phy", write_phy(&[wall]));
    dir.write("another/gameinfo.txt", "");
    dir.write("another/models/wall.phy", write_phy(&[]));
    dir.write("base/misc_dir.vpk", "cut short");
    for name in ["mod/maps/a.bsp", "mod/maps/b.bsp"] {
        dir.write_map(name, &room(768).prop("models/wall.mdl", [384, 0, 0], 0.0));
    }
    let printed = dir.run(WAYPOINT_GEN, "mod/maps -o out", 0);
    assert_eq!(printed.matches("misc_dir.vpk").count(), 1, "{printed}");
    assert!(dir.level("out/a.level.json").waypoints.iter().all(|waypoint| waypoint.position.x < 384.0));
    assert!(!findings(&dir.check_report("mod/maps/a.bsp", 0)).contains(&"warning missing-model".into()));
}
