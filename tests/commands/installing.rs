//! `pack-export --install`, run repeatedly on one server.

use crate::support::*;

const TARGETS: [(&str, &str); 3] = [
    ("botrix", "hl2mp/addons/botrix/waypoints/NAME.way"),
    ("rcbot2", "hl2mp/addons/rcbot2/waypoints/hl2mp/NAME.rcw"),
    ("nav", "hl2mp/maps/NAME.nav"),
];
const RCW: &str = "hl2mp/addons/rcbot2/waypoints/hl2mp/m.rcw";
const INSTALL: &str = "maps --to rcbot2 --install hl2mp";

/// Saves the pack again as RCBot2 does once it has computed visibility: with version 5, the visibility flag, and garbage
/// after the terminator of each string.
fn resave(dir: &TestDir, editor: &str) {
    let mut pack = dir.bytes(RCW);
    (pack[80], pack[88]) = (5, 1);
    pack[124..156].fill(0);
    pack[124..][..editor.len()].copy_from_slice(editor.as_bytes());
    for field in [0..16, 16..80] {
        let end = field.start + pack[field.clone()].iter().position(|byte| *byte == 0).unwrap();
        pack[end + 1..field.end].fill(0xcc);
    }
    dir.write(RCW, pack);
}

fn server() -> TestDir {
    let dir = TestDir::new();
    dir.write("hl2mp/gameinfo.txt", "");
    dir.write_map("maps/m.bsp", &room(512));
    dir
}

#[test]
fn our_packs_are_renewed_and_other_peoples_left() {
    for (bot, path) in TARGETS {
        let (dir, install) = (server(), format!("maps --to {bot} --install hl2mp"));
        let [ours, theirs] = ["m", "theirs"].map(|map| path.replace("NAME", map));
        dir.write_map("maps/theirs.bsp", &room(512));
        dir.write(&theirs, "made by hand");
        dir.run(PACK_EXPORT, &install, 0);
        let before = dir.bytes(&ours);
        dir.write_map("maps/m.bsp", &room(1024));
        let printed = dir.run(PACK_EXPORT, &install, 0);
        assert!(
            printed.contains("1 written, 0 skipped as unchanged, 1 left") && printed.contains("note: left"),
            "{printed}"
        );
        assert!(dir.bytes(&ours) != before && dir.text(&theirs) == "made by hand");
        assert_eq!(dir.files("hl2mp").len(), 3);
    }
}

#[test]
fn a_pack_that_rcbot2_has_saved_again_is_ours_until_someone_edits_it() {
    let dir = server();
    dir.run(PACK_EXPORT, INSTALL, 0);
    resave(&dir, "");
    assert!(dir.run(PACK_EXPORT, INSTALL, 0).contains("1 skipped"));
    dir.write_map("maps/m.bsp", &room(1024));
    assert!(dir.run(PACK_EXPORT, INSTALL, 0).contains("1 written"));

    resave(&dir, "");
    let mut moved = dir.bytes(RCW);
    moved[158] ^= 1;
    dir.write(RCW, &moved);
    assert!(dir.run(PACK_EXPORT, INSTALL, 0).contains("1 left") && dir.bytes(RCW) == moved);
    assert_eq!(dir.files("hl2mp").len(), 2);
}

#[test]
fn a_resaved_pack_of_the_first_release_is_replaced_unless_it_names_an_editor() {
    let old = TestDir::of_first_release().bytes("m.rcw");
    for (editor, outcome) in [("", "1 written"), ("Alex", "1 left")] {
        let dir = server();
        dir.write(RCW, &old);
        resave(&dir, editor);
        let resaved = dir.bytes(RCW);
        assert!(dir.run(PACK_EXPORT, INSTALL, 0).contains(outcome));
        assert!(dir.files("hl2mp").into_values().any(|file| file == resaved));
    }
}
