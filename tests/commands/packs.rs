//! `pack-export`: its targets, where it installs them, and conversions.

use waysmith_level::PlayerSize;
use waysmith_packs::nav::Layout;
use waysmith_packs::{Pack, PackTarget};

use crate::support::*;

fn setup() -> TestDir {
    let dir = TestDir::new();
    dir.write_map(
        "Den.bsp",
        &room(2048).point("item_healthkit", [900, 300, 8]).point("info_player_start", [64, 300, 1]),
    );
    dir
}

fn pack(dir: &TestDir, name: &str) -> Pack {
    Pack::read(&dir.bytes(name)).unwrap()
}

#[test]
fn each_target_is_installed_where_its_bots_look() {
    let dir = setup();
    dir.write("hl2mp/gameinfo.txt", "x");
    for (bot, path, target) in [
        ("botrix", "hl2mp/addons/botrix/waypoints/den.way", PackTarget::Botrix),
        ("RCBot2", "hl2mp/addons/rcbot2/waypoints/hl2mp/Den.rcw", PackTarget::Rcbot2),
        ("nav", "hl2mp/maps/Den.nav", PackTarget::Nav(Layout::Plain)),
        ("navbot", "hl2mp/addons/sourcemod/data/navbot/hl2mp/Den.smnav", PackTarget::NavBot),
    ] {
        dir.run(PACK_EXPORT, &format!("Den.bsp --to {bot} --install hl2mp/"), 0);
        assert_eq!(pack(&dir, path).target(), target);
    }
    assert!(dir.run(PACK_EXPORT, "Den.bsp --to nav --install nowhere", 2).contains("no such folder"));
}

#[test]
fn someones_installed_pack_is_replaced_only_with_force_and_no_backup_is_lost() {
    let (dir, path, install) = (setup(), "tf/maps/Den.nav", "Den.bsp --to nav --install tf");
    for (work, backup) in [("first", "bak"), ("second", "bak2")] {
        dir.write(path, work);
        assert!(dir.run(PACK_EXPORT, install, 2).contains("--force") && dir.text(path) == work);
        dir.run(PACK_EXPORT, &format!("{install} --force"), 0);
        assert_eq!(dir.text(&format!("{path}.{backup}")), work);
    }
    dir.run(PACK_EXPORT, install, 0);
    dir.run(PACK_EXPORT, &format!("{install} --game tf2"), 0);
    assert!(dir.text(&format!("{path}.bak")) == "first" && !dir.path(&format!("{path}.bak3")).exists());
}

#[test]
fn a_folder_is_redone_for_another_layout_and_skipped_for_the_same() {
    let dir = setup();
    for (layout, printed) in [("css", "1 written"), ("css", "1 skipped"), ("plain", "1 written")] {
        assert!(
            dir.run(PACK_EXPORT, &format!(". --to nav --game css --layout {layout} -o out"), 0)
                .contains(printed)
        );
    }
    assert!(pack(&dir, "out/Den.nav").map_mismatch("", Some(dir.bytes("Den.bsp").len() as u32)).is_none());
    dir.run(PACK_EXPORT, "Den.bsp --to botrix --layout css", 2);
    dir.assert_refused(PACK_EXPORT, "Den.bsp --to nav --layout tf2", "would misread");
    dir.assert_refused(PACK_EXPORT, "Den.bsp --to botrix --game css", "--to rcbot2, navbot, nav");
}

#[test]
fn every_format_converts_to_every_other_and_to_itself_unchanged() {
    let (dir, bots) = (setup(), ["botrix", "botrix-2013", "rcbot2", "nav", "navbot"]);
    for bot in bots {
        dir.run(PACK_EXPORT, &format!("Den.bsp --to {bot} -o {bot}"), 0);
    }
    for (from, to) in itertools::iproduct!(bots, bots) {
        let name = format!("{from}.{to}");
        dir.run(PACK_EXPORT, &format!("Den.bsp --graph {from} --to {to} -o {name}"), 0);
        assert_eq!(
            (pack(&dir, &name).target(), dir.bytes(&name) == dir.bytes(from)),
            (pack(&dir, to).target(), from == to)
        );
        let [before, after] =
            [from, &name].map(|name| pack(&dir, name).waypoint_graph(&PlayerSize::default()));
        assert!(after.nodes.iter().all(|node| node.feet.z.abs() < 1.0), "{name}");
        if !from.starts_with("nav") && !to.starts_with("nav") {
            let health = |graph: &waysmith_level::WaypointGraph| {
                graph.nodes.iter().position(|it| it.flags.contains(&waysmith_level::NodeFlag::Health))
            };
            assert!(
                before.edges.len() == after.edges.len()
                    && health(&before).unwrap() == health(&after).unwrap()
            );
        }
    }
}

#[test]
fn an_export_says_what_its_target_cannot_express() {
    let dir = TestDir::new();
    dir.build_maze("maze.bsp");
    assert!(dir.run(PACK_EXPORT, "maze.bsp --to nav", 0).contains("cannot express: buttons (10)"));
    assert!(dir.run(PACK_EXPORT, "maze.bsp --to rcbot2", 0).contains("2 climb"));
    assert!(!dir.run(PACK_EXPORT, "maze.bsp --to botrix-2013", 0).contains("cannot"));
}

#[test]
fn an_install_tells_its_own_old_export_from_a_hand_made_pack_and_notices_a_wrong_folder() {
    let (dir, install) = (TestDir::new(), "Den.bsp --to rcbot2 --install cstrike");
    dir.write_map("Den.bsp", &room(2048).point("info_player_start", [900, 300, 1]));
    dir.write("cstrike/gameinfo.txt", "x");
    assert!(dir.run(PACK_EXPORT, install, 0).contains("the folder is that of css"));
    assert!(!dir.run(PACK_EXPORT, &format!("{install} --game cstrike --force"), 0).contains("warning"));
    assert!(dir.run(PACK_EXPORT, install, 0).contains("wrote"));
    dir.write("cstrike/addons/rcbot2/waypoints/cstrike/Den.rcw", "work");
    assert!(dir.run(PACK_EXPORT, install, 2).contains("someone's own"));
    dir.write("cstrike/maps/readme.txt", "x");
    assert!(dir.run(PACK_EXPORT, &format!("{install}/maps"), 2).contains("lies in it"));
}

#[test]
fn an_output_with_the_extension_of_another_format_needs_force() {
    let dir = setup();
    for (command, arguments, name) in [
        (WAYPOINT_GEN, "Den.bsp -o", "a.WAY"),
        (PACK_EXPORT, "Den.bsp --to botrix -o", "b.rcw"),
        (PROP_HULLS, "Den.bsp -o", "c.json"),
        (LEVEL_CHECK, "Den.bsp --graph b.rcw --fix -o", "d.nav"),
    ] {
        assert!(dir.run(command, &format!("{arguments} {name}"), 2).contains("end the name in"));
        assert!(!dir.path(name).exists());
        dir.run(command, &format!("{arguments} {name} --force"), 0);
        dir.run(command, &format!("{arguments} {name}.other"), 0);
    }
}

#[test]
fn a_repair_may_be_repeated_and_says_what_it_found() {
    let dir = setup();
    dir.run(PACK_EXPORT, "Den.bsp --to botrix", 0);
    for _ in 0..2 {
        let printed = dir.run(LEVEL_CHECK, "Den.bsp --graph den.way --fix -o new.way", 0);
        assert_eq!(printed.matches("links, 0 errors, 0 warnings").count(), 2, "{printed}");
    }
    assert!(dir.run(LEVEL_CHECK, "Den.bsp -o report.json", 2).contains("> FILE"));
}
