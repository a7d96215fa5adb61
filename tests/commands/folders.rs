//! Many maps in one command.

use crate::support::*;

fn server() -> TestDir {
    let dir = TestDir::new();
    dir.write_map("maps/A.bsp", &room(512).prop("models/lost.mdl", [0; 3], 0.0));
    dir.write_map("maps/deeper/b.BSP", &room(768).prop("models/lost.mdl", [0; 3], 0.0));
    dir.write("maps/readme.txt", "not a map");
    dir
}

#[test]
fn unchanged_maps_are_skipped() {
    for (command, extra) in [(WAYPOINT_GEN, &[][..]), (PACK_EXPORT, &["--to", "botrix"])] {
        let dir = server();
        let run = |more: &[&str]| dir.run_args(command, &[&["maps", "-o", "out"], extra, more].concat(), 0);
        let first = run(&[]);
        assert!(first.ends_with("2 written, 0 skipped as unchanged, 0 failed\n"), "{first}");
        assert_eq!(first.matches("--game-dir").count(), 1);
        assert_eq!(run(&[]), "0 written, 2 skipped as unchanged, 0 failed\n");
        dir.write_map("maps/A.bsp", &room(640));
        assert!(run(&[]).contains("1 written, 1 skipped"));
        dir.write(
            "slow.toml",
            dir.run_args(WAYPOINT_GEN, &["--print-profile", "--game", "hl2dm"], 0).replace("190", "150"),
        );
        assert!(run(&["--profile", "slow.toml"]).contains("2 written, 0 skipped"));
    }
}

#[test]
fn a_folder_of_level_files_becomes_a_folder_of_packs() {
    let dir = server();
    dir.run_args(WAYPOINT_GEN, &["maps/A.bsp", "maps/deeper", "-o", "levels"], 0);
    let export = || dir.run_args(PACK_EXPORT, &["levels", "--to", "botrix", "-o", "packs"], 0);
    assert!(export().contains("2 written") && export().contains("2 skipped"));
    assert!(dir.path("packs/a.way").is_file() && dir.path("packs/b.way").is_file());
}

#[test]
fn an_edited_level_and_its_pack_do_not_pass_for_up_to_date() {
    let dir = server();
    dir.run_args(WAYPOINT_GEN, &["maps", "-o", "out"], 0);
    for (map, copy) in [("maps/A.bsp", "out/A.bsp"), ("maps/deeper/b.BSP", "out/b.BSP")] {
        dir.write(copy, dir.bytes(map));
    }
    let mut level = dir.level("out/A.level.json");
    level.links.pop();
    dir.write("out/A.level.json", level.to_json());
    dir.run_args(PACK_EXPORT, &["out/A.level.json", "out/b.level.json", "--to", "botrix", "-o", "packs"], 0);
    assert!(
        dir.run_args(PACK_EXPORT, &["maps", "--to", "botrix", "-o", "packs"], 0)
            .contains("1 written, 1 skipped")
    );
    assert!(dir.run_args(WAYPOINT_GEN, &["maps", "-o", "out"], 2).contains("0 written, 1 skipped"));
    assert!(dir.run_args(WAYPOINT_GEN, &["maps", "-o", "out", "--force"], 0).contains("2 written"));
}

#[test]
fn one_bad_map_does_not_stop_the_rest() {
    let dir = server();
    dir.write("maps/0 cut.bsp", &dir.bytes("maps/A.bsp")[..1500]);
    let printed = dir.run_args(WAYPOINT_GEN, &["maps", "gone.bsp", "-o", "out"], 2);
    assert!(
        printed.contains("0 cut.bsp: the file is cut short") && printed.contains("gone.bsp: cannot be read"),
        "{printed}"
    );
    assert!(
        printed.contains("2 written, 0 skipped as unchanged, 2 failed")
            && dir.path("out/b.level.json").is_file()
    );
}

#[test]
fn two_maps_of_one_name_do_not_overwrite_each_other() {
    let dir = server();
    dir.write("maps/deeper/B.bsp.bz2", "the download copy, which is passed over");
    dir.run_args(WAYPOINT_GEN, &["maps", "-o", "out"], 0);
    dir.write_map("maps/deeper/a.bsp", &room(1024));
    assert!(dir.run_args(WAYPOINT_GEN, &["maps", "-o", "out"], 2).contains("has the same name as"));
    assert_eq!(dir.level("out/A.level.json").map, "A");
}

#[test]
fn a_folder_with_no_maps_is_an_error() {
    let dir = TestDir::new();
    dir.write("maps/readme.txt", "");
    assert!(dir.run_args(WAYPOINT_GEN, &["maps", "-o", "out"], 2).contains("holds no map"));
}
