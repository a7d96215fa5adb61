//! Entity names are matched as bytes, whatever their encoding, and they and file names are shown as harmless text.

use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Entity, MapFile};

use crate::support::*;

fn replaced(bytes: &[u8], old: &str, new: &[u8]) -> Vec<u8> {
    str::from_utf8(bytes).unwrap().split(old).map(str::as_bytes).collect::<Vec<_>>().join(new)
}

#[test]
fn names_are_the_same_only_if_their_bytes_are() {
    let dir = TestDir::new();
    let (latin_1, utf_8) = (&b"T\xfcr"[..], "Tür".as_bytes());
    let cases: [(&[u8], &[u8], i32); 6] = [
        (latin_1, b"t\xfcR", 0),
        (utf_8, "tüR".as_bytes(), 0),
        (latin_1, b"T\xe4r", 1),
        (latin_1, b"T\xdcr", 1),
        (latin_1, utf_8, 1),
        (latin_1, "T‹FC›r".as_bytes(), 1),
    ];
    dir.build_two_rooms("m.vmf", "TARGET,Open");
    let source = dir.text("m.vmf");
    for (name, target, status) in cases {
        let (before, after) = source.split_once("\"gate\"").unwrap();
        let [before, after] = [before, after].map(|part| replaced(part.as_bytes(), "TARGET", target));
        dir.write("m.vmf", [&before[..], b"\"", name, b"\"", &after].concat());
        let printed = dir.run(LEVEL_CHECK, "m.vmf", status);
        assert_eq!(printed.contains("func_door `T‹FC›r`"), status == 1, "{printed}");
    }
}

/// Two doors of one name, each with a button before it.
fn corridor(name: &str) -> Scene {
    let mut scene = room(1200);
    for x in [384, 784] {
        let door = Entity::new("func_door").with("targetname", name).with("movedir", "-90 0 0");
        let doorway = cuboid([x, 96, 0], [x + 16, 160, 112]);
        scene = scene.block(cuboid([x, 0, 0], [x + 16, 512, 256])).carve(doorway).brush_entity(door, doorway);
        let button = Entity::new("func_button").with("spawnflags", 1025);
        scene = scene.brush_entity(button, cuboid([x - 200, 0, 48], [x - 184, 4, 64]));
    }
    scene
}

#[test]
fn what_refers_to_a_renamed_door_follows_it() {
    let dir = TestDir::new();
    let handle = Entity::new("info_target").with("parentname", "DOOR,hinge").with("message", "door");
    let painter = Entity::new("logic_relay")
        .with("OnUser1", "door,Color,1 2 3,0,-1")
        .with("OnUser2", "lamp,SetParent,door,0,-1")
        .with("OnUser3", "lamp,AddOutput,parentname door,0,-1")
        .with("OnUser4", "lamp,AddOutput,OnUser1 door:Color:1:0:-1,0,-1");
    dir.write_map("a.bsp", &corridor("door").entity(handle, [390, 128, 50]).entity(painter, [32, 32, 32]));
    dir.write("a.toml", "goal = [1100, 128, 0]");
    dir.run_args(PUZZLE_GEN, &["a.bsp", "--apply", "0 1", "-o", "b.bsp"], 0);

    let map = MapFile::read(&dir.path("b.bsp")).unwrap().parse().unwrap();
    let doors = Vec::from_iter(map.entities_of("func_door").map(|door| door.text("targetname")));
    let [handle, painter] =
        ["info_target", "logic_relay"].map(|class| map.entities_of(class).next().unwrap());
    assert_ne!(doors[0], doors[1]);
    assert_eq!([handle.text("parentname"), handle.text("message")], [&format!("{},hinge", doors[0]), "door"]);
    let colours = painter.pairs().filter(|(key, _)| *key == "onuser1").map(|(_, value)| value.to_owned());
    assert!(colours.eq(doors.iter().map(|door| format!("{door},Color,1 2 3,0,-1"))));
    assert_eq!(painter.text("onuser2"), format!("lamp,SetParent,{},0,-1", doors[0]));
    assert_eq!(painter.text("onuser3"), format!("lamp,AddOutput,parentname {},0,-1", doors[0]));
    assert_eq!(painter.text("onuser4"), format!("lamp,AddOutput,OnUser1 {}:Color:1:0:-1,0,-1", doors[0]));
}

#[test]
fn a_door_with_a_name_of_its_own_keeps_it_in_any_encoding() {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    let source = dir.text("m.vmf") + "entity { classname info_target parentname gate }\n";
    for name in [&b"T\xfcr"[..], "Tür".as_bytes()] {
        dir.write("m.vmf", replaced(source.as_bytes(), "gate", name));
        dir.run(PUZZLE_GEN, "m.vmf --apply 0 -o copy.vmf --force", 0);
        assert_eq!(dir.bytes("copy.vmf").windows(name.len()).filter(|it| *it == name).count(), 3);
        dir.run(LEVEL_CHECK, "copy.vmf", 0);
        assert!(dir.run(LEVEL_CHECK, "copy.vmf --why tür", 0).contains("is reached"));
    }
}

#[cfg(unix)]
#[test]
fn a_files_name_starts_no_command_of_a_ci_runner() {
    let dir = TestDir::new();
    for stem in ["a\n::error::b", "::error::c", "d\r  ::error::e ##[error]f"] {
        let map = format!("{stem}.vmf");
        dir.build_two_rooms(&map, "gate,Open");
        for (command, options, status) in [
            (WAYPOINT_GEN, "--force", 0),
            (PUZZLE_GEN, "--count 1 -o b --force", 0),
            (PDDL_GEN, "--solve -o p", 0),
            (PACK_EXPORT, "--to nav", 0),
            (PROP_HULLS, "--force", 0),
            (LEVEL_VIEW, "-o m.svg", 0),
            (LEVEL_CHECK, "--format human", 0),
            (BOT_PLAYTEST, "--games 1 --bots-only", 0),
            (WAYPOINT_EDIT, "add goal", 0),
            (LEVEL_BUILD, "-o x.vmf", 2),
        ] {
            let printed =
                dir.run_args(command, &Vec::from_iter([&*map].into_iter().chain(options.split(' '))), status);
            let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
            assert!(printed.contains("error") && !printed.split(['\n', '\r']).any(is_command), "{printed}");
        }
    }
}
