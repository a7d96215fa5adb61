//! Many maps in one command.

use crate::support::{Desk, PACK_EXPORT, WAYPOINT_GEN, room};

fn server() -> Desk {
    let desk = Desk::new();
    desk.put_map("maps/A.bsp", &room(512).prop("models/lost.mdl", [0; 3], 0.0));
    desk.put_map("maps/deeper/b.BSP", &room(768).prop("models/lost.mdl", [0; 3], 0.0));
    desk.put("maps/readme.txt", "not a map");
    desk
}

#[test]
fn unchanged_maps_are_skipped() {
    for (command, extra) in [(WAYPOINT_GEN, &[][..]), (PACK_EXPORT, &["--to", "botrix"])] {
        let desk = server();
        let run = |more: &[&str]| desk.run(command, &[&["maps", "-o", "out"], extra, more].concat(), 0);
        let first = run(&[]);
        assert!(first.ends_with("2 written, 0 skipped as unchanged, 0 failed\n"), "{first}");
        assert_eq!(first.matches("--game-dir").count(), 1);
        assert_eq!(run(&[]), "0 written, 2 skipped as unchanged, 0 failed\n");
        desk.put_map("maps/A.bsp", &room(640));
        assert!(run(&[]).contains("1 written, 1 skipped"));
        desk.put(
            "slow.toml",
            desk.run(WAYPOINT_GEN, &["--print-profile", "--game", "hl2dm"], 0).replace("190", "150"),
        );
        assert!(run(&["--profile", "slow.toml"]).contains("2 written, 0 skipped"));
    }
}

#[test]
fn a_folder_of_level_files_becomes_a_folder_of_packs() {
    let desk = server();
    desk.run(WAYPOINT_GEN, &["maps/A.bsp", "maps/deeper", "-o", "levels"], 0);
    let export = || desk.run(PACK_EXPORT, &["levels", "--to", "botrix", "-o", "packs"], 0);
    assert!(export().contains("2 written") && export().contains("2 skipped"));
    assert!(desk.path("packs/a.way").is_file() && desk.path("packs/b.way").is_file());
}

#[test]
fn an_edited_level_and_its_pack_do_not_pass_for_up_to_date() {
    let desk = server();
    desk.run(WAYPOINT_GEN, &["maps", "-o", "out"], 0);
    let mut level = desk.level("out/A.level.json");
    level.links.pop();
    desk.put("out/A.level.json", level.to_json());
    desk.run(PACK_EXPORT, &["out", "--to", "botrix", "-o", "packs"], 0);
    assert!(
        desk.run(PACK_EXPORT, &["maps", "--to", "botrix", "-o", "packs"], 0).contains("1 written, 1 skipped")
    );
    assert!(desk.run(WAYPOINT_GEN, &["maps", "-o", "out"], 2).contains("0 written, 1 skipped"));
    assert!(desk.run(WAYPOINT_GEN, &["maps", "-o", "out", "--force"], 0).contains("2 written"));
}

#[test]
fn one_bad_map_does_not_stop_the_rest() {
    let desk = server();
    desk.put("maps/0 cut.bsp", &desk.bytes("maps/A.bsp")[..1500]);
    let said = desk.run(WAYPOINT_GEN, &["maps", "gone.bsp", "-o", "out"], 2);
    assert!(
        said.contains("0 cut.bsp: the file is cut short") && said.contains("gone.bsp: cannot be read"),
        "{said}"
    );
    assert!(
        said.contains("2 written, 0 skipped as unchanged, 2 failed")
            && desk.path("out/b.level.json").is_file()
    );
}

#[test]
fn two_maps_of_one_name_do_not_overwrite_each_other() {
    let desk = server();
    desk.put("maps/deeper/B.bsp.bz2", "the download copy, which is passed over");
    desk.run(WAYPOINT_GEN, &["maps", "-o", "out"], 0);
    desk.put_map("maps/deeper/a.bsp", &room(1024));
    assert!(desk.run(WAYPOINT_GEN, &["maps", "-o", "out"], 2).contains("has the same name as"));
    assert_eq!(desk.level("out/A.level.json").map, "A");
}

#[test]
fn a_folder_with_no_maps_is_an_error() {
    let desk = Desk::new();
    desk.put("maps/readme.txt", "");
    assert!(desk.run(WAYPOINT_GEN, &["maps", "-o", "out"], 2).contains("holds no map"));
}
