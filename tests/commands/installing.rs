//! `pack-export --install`, night after night.

use crate::support::*;

const TARGETS: [(&str, &str); 3] = [
    ("botrix", "hl2mp/addons/botrix/waypoints/NAME.way"),
    ("rcbot2", "hl2mp/addons/rcbot2/waypoints/hl2mp/NAME.rcw"),
    ("nav", "hl2mp/maps/NAME.nav"),
];
const RCW: &str = "hl2mp/addons/rcbot2/waypoints/hl2mp/m.rcw";
const INSTALL: &str = "maps --to rcbot2 --install hl2mp";

/// As RCBot2 does once it has worked out visibility: version 5, the flag for that, and of each text only the text.
fn resave(desk: &Desk, editor: &str) {
    let mut pack = desk.bytes(RCW);
    (pack[80], pack[88]) = (5, 1);
    pack[124..156].fill(0);
    pack[124..][..editor.len()].copy_from_slice(editor.as_bytes());
    for field in [0..16, 16..80] {
        let end = field.start + pack[field.clone()].iter().position(|byte| *byte == 0).unwrap();
        pack[end + 1..field.end].fill(0xcc);
    }
    desk.put(RCW, pack);
}

fn server() -> Desk {
    let desk = Desk::new();
    desk.put("hl2mp/gameinfo.txt", "");
    desk.put_map("maps/m.bsp", &room(512));
    desk
}

#[test]
fn our_packs_are_renewed_and_other_peoples_left() {
    for (bot, path) in TARGETS {
        let (desk, install) = (server(), format!("maps --to {bot} --install hl2mp"));
        let [ours, theirs] = ["m", "theirs"].map(|map| path.replace("NAME", map));
        desk.put_map("maps/theirs.bsp", &room(512));
        desk.put(&theirs, "made by hand");
        desk.line(PACK_EXPORT, &install, 0);
        let before = desk.bytes(&ours);
        desk.put_map("maps/m.bsp", &room(1024));
        let said = desk.line(PACK_EXPORT, &install, 0);
        assert!(
            said.contains("1 written, 0 skipped as unchanged, 1 left") && said.contains("note: left"),
            "{said}"
        );
        assert!(desk.bytes(&ours) != before && desk.text(&theirs) == "made by hand");
        assert_eq!(desk.files("hl2mp").len(), 3);
    }
}

#[test]
fn a_pack_that_rcbot2_has_saved_again_is_ours_until_someone_edits_it() {
    let desk = server();
    desk.line(PACK_EXPORT, INSTALL, 0);
    resave(&desk, "");
    assert!(desk.line(PACK_EXPORT, INSTALL, 0).contains("1 skipped"));
    desk.put_map("maps/m.bsp", &room(1024));
    assert!(desk.line(PACK_EXPORT, INSTALL, 0).contains("1 written"));

    resave(&desk, "");
    let mut moved = desk.bytes(RCW);
    moved[158] ^= 1;
    desk.put(RCW, &moved);
    assert!(desk.line(PACK_EXPORT, INSTALL, 0).contains("1 left") && desk.bytes(RCW) == moved);
    assert_eq!(desk.files("hl2mp").len(), 2);
}

#[test]
fn so_is_one_of_the_first_release() {
    let old = Desk::of_first_release().bytes("m.rcw");
    for (editor, outcome) in [("", "1 written"), ("Alex", "1 left")] {
        let desk = server();
        desk.put(RCW, &old);
        resave(&desk, editor);
        let resaved = desk.bytes(RCW);
        assert!(desk.line(PACK_EXPORT, INSTALL, 0).contains(outcome));
        assert!(desk.files("hl2mp").into_values().any(|file| file == resaved));
    }
}
