//! `pack-export`: its targets, where it installs them, and conversions.

use waysmith_level::PlayerSize;
use waysmith_packs::nav::Layout;
use waysmith_packs::{Pack, PackTarget};

use crate::support::*;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put_map("Den.bsp", &room(2048).point("item_healthkit", [900, 300, 8]));
    desk
}

fn pack(desk: &Desk, name: &str) -> Pack {
    Pack::read(&desk.bytes(name)).unwrap()
}

#[test]
fn each_target_is_installed_where_its_bots_look() {
    let desk = desk();
    desk.put("hl2mp/gameinfo.txt", "x");
    for (bot, path, target) in [
        ("botrix", "hl2mp/addons/botrix/waypoints/den.way", PackTarget::Botrix),
        ("RCBot2", "hl2mp/addons/rcbot2/waypoints/hl2mp/Den.rcw", PackTarget::Rcbot2),
        ("nav", "hl2mp/maps/Den.nav", PackTarget::Nav(Layout::Plain)),
    ] {
        desk.line(PACK_EXPORT, &format!("Den.bsp --to {bot} --install hl2mp/"), 0);
        assert_eq!(pack(&desk, path).target(), target);
    }
    assert!(desk.line(PACK_EXPORT, "Den.bsp --to nav --install nowhere", 2).contains("no such folder"));
}

#[test]
fn someones_installed_pack_is_replaced_only_with_force_and_no_backup_is_lost() {
    let (desk, path, install) = (desk(), "tf/maps/Den.nav", "Den.bsp --to nav --install tf");
    for (work, backup) in [("first", "bak"), ("second", "bak2")] {
        desk.put(path, work);
        assert!(desk.line(PACK_EXPORT, install, 2).contains("--force") && desk.text(path) == work);
        desk.line(PACK_EXPORT, &format!("{install} --force"), 0);
        assert_eq!(desk.text(&format!("{path}.{backup}")), work);
    }
    desk.line(PACK_EXPORT, install, 0);
    desk.line(PACK_EXPORT, &format!("{install} --layout css"), 0);
    assert!(desk.text(&format!("{path}.bak")) == "first" && !desk.path(&format!("{path}.bak3")).exists());
}

#[test]
fn a_folder_is_redone_for_another_layout_and_skipped_for_the_same() {
    let desk = desk();
    for (layout, said) in [("css", "1 written"), ("css", "1 skipped"), ("tf2", "1 written")] {
        assert!(desk.line(PACK_EXPORT, &format!(". --to nav --layout {layout} -o out"), 0).contains(said));
    }
    assert!(pack(&desk, "out/Den.nav").mismatch("", Some(desk.bytes("Den.bsp").len() as u32)).is_none());
    desk.line(PACK_EXPORT, "Den.bsp --to botrix --layout css", 2);
}

#[test]
fn every_format_converts_to_every_other_and_to_itself_unchanged() {
    let (desk, bots) = (desk(), ["botrix", "botrix-2013", "rcbot2", "nav"]);
    bots.iter().for_each(|bot| _ = desk.line(PACK_EXPORT, &format!("Den.bsp --to {bot} -o {bot}"), 0));
    for (from, to) in itertools::iproduct!(bots, bots) {
        let name = format!("{from}.{to}");
        desk.line(PACK_EXPORT, &format!("Den.bsp --graph {from} --to {to} -o {name}"), 0);
        assert_eq!(
            (pack(&desk, &name).target(), desk.bytes(&name) == desk.bytes(from)),
            (pack(&desk, to).target(), from == to)
        );
        let [before, after] = [from, &name].map(|name| pack(&desk, name).sketch(&PlayerSize::default()));
        assert!(after.stations.iter().all(|station| station.feet.z.abs() < 1.0), "{name}");
        if from != "nav" && to != "nav" {
            let health = |sketch: &waysmith_level::WaypointGraph| {
                sketch.stations.iter().position(|it| it.claims.contains(&waysmith_level::NodeFlag::Health))
            };
            assert!(
                before.legs.len() == after.legs.len() && health(&before).unwrap() == health(&after).unwrap()
            );
        }
    }
}

#[test]
fn an_export_says_what_its_target_cannot_express() {
    let desk = Desk::new();
    desk.put_maze("maze.bsp");
    assert!(desk.line(PACK_EXPORT, "maze.bsp --to nav", 0).contains("cannot express: buttons (10)"));
    assert!(desk.line(PACK_EXPORT, "maze.bsp --to rcbot2", 0).contains("2 climb"));
    assert!(!desk.line(PACK_EXPORT, "maze.bsp --to botrix-2013", 0).contains("cannot"));
}

#[test]
fn an_install_tells_its_own_old_export_from_a_hand_made_pack_and_notices_a_wrong_folder() {
    let (desk, install) = (Desk::new(), "Den.bsp --to botrix --install cstrike");
    desk.put_map("Den.bsp", &room(2048).point("info_player_start", [900, 300, 1]));
    desk.put("cstrike/gameinfo.txt", "x");
    assert!(desk.line(PACK_EXPORT, install, 0).contains("the folder is that of css"));
    assert!(!desk.line(PACK_EXPORT, &format!("{install} --game cstrike --force"), 0).contains("warning"));
    assert!(desk.line(PACK_EXPORT, install, 0).contains("wrote"));
    desk.put("cstrike/addons/botrix/waypoints/den.way", "work");
    assert!(desk.line(PACK_EXPORT, install, 2).contains("someone's own"));
    desk.put("cstrike/maps/readme.txt", "x");
    assert!(desk.line(PACK_EXPORT, &format!("{install}/maps"), 2).contains("lies in it"));
}

#[test]
fn a_name_that_belies_its_contents_takes_force() {
    let desk = desk();
    for (command, arguments, name) in [
        (WAYPOINT_GEN, "Den.bsp -o", "a.WAY"),
        (PACK_EXPORT, "Den.bsp --to botrix -o", "b.rcw"),
        (PROP_HULLS, "Den.bsp -o", "c.json"),
        (LEVEL_CHECK, "Den.bsp --graph b.rcw --fix -o", "d.nav"),
    ] {
        assert!(desk.line(command, &format!("{arguments} {name}"), 2).contains("end the name in"));
        assert!(!desk.path(name).exists());
        desk.line(command, &format!("{arguments} {name} --force"), 0);
        desk.line(command, &format!("{arguments} {name}.other"), 0);
    }
}

#[test]
fn a_repair_may_be_repeated_and_says_what_it_found() {
    let desk = desk();
    desk.line(PACK_EXPORT, "Den.bsp --to botrix", 0);
    for _ in 0..2 {
        let said = desk.line(LEVEL_CHECK, "Den.bsp --graph den.way --fix -o new.way", 0);
        assert_eq!(said.matches("links, 0 errors, 0 warnings").count(), 2, "{said}");
    }
    assert!(desk.line(LEVEL_CHECK, "Den.bsp -o report.json", 2).contains("> FILE"));
}
