//! `--graph` in the commands that read one, and `bot-playtest`.

use serde_json::Value;
use waysmith_level::{NodeFlag, Tag};
use waysmith_map::testing::cuboid;

use crate::generated_files::schema;
use crate::support::{
    BOT_PLAYTEST, Desk, LEVEL_CHECK, LEVEL_VIEW, PACK_EXPORT, WAYPOINT_GEN, findings, room,
};

/// A pack, and a map that has had a wall with a doorway built across it since.
fn outdated() -> Desk {
    let desk = Desk::new();
    desk.put_map("den.bsp", &room(2048).point("item_healthkit", [900, 300, 8]));
    desk.line(PACK_EXPORT, "den.bsp --to botrix", 0);
    desk.put_map("den.bsp", &room(2048).block(cuboid([1200, 0, 0], [1216, 420, 256])));
    desk
}

fn playtest(desk: &Desk, arguments: &str) -> Value {
    serde_json::from_str(&desk.line(
        BOT_PLAYTEST,
        &format!("den.bsp --games 60 --format json {arguments}"),
        0,
    ))
    .unwrap()
}

#[test]
fn an_audit_fails_until_a_copy_is_repaired_and_the_original_is_left_alone() {
    let desk = outdated();
    let (original, report) = (desk.bytes("den.way"), desk.report("den.bsp --graph den.way", 1));
    let first = &report["maps"][0]["findings"][0];
    assert!(
        findings(&report).contains(&"error impossible-link".into())
            && first["file"] == "den.way"
            && first["waypoints"][0].is_u64()
    );
    desk.line(LEVEL_CHECK, "den.bsp --graph den.way --fix -o den.way", 2);
    assert!(
        desk.line(LEVEL_CHECK, "den.bsp --graph den.way --fix -o new.way", 0)
            .contains("new.way on den.bsp: no findings")
    );
    assert!(
        desk.bytes("den.way") == original && findings(&desk.report("den.bsp --graph new.way", 0)).is_empty()
    );
    desk.line(LEVEL_VIEW, "den.bsp --graph den.way -o den.svg", 0);
    assert!(desk.text("den.svg").contains("impossible-link"));
}

#[test]
fn a_waiver_is_unused_only_in_the_kind_of_run_that_has_its_rule() {
    let desk = outdated();
    desk.put(
        "den.toml",
        "[[waivers]]\nrule = 'one-way-trap'\nreason = 'a'\n[[waivers]]\nrule = 'pit'\nreason = 'b'\n",
    );
    for (arguments, status, unused) in
        [("den.bsp", 0, "`pit`"), ("den.bsp --graph den.way", 1, "`one-way-trap`")]
    {
        let said = desk.line(LEVEL_CHECK, arguments, status);
        assert!(said.matches("unused-waiver").count() == 1 && said.contains(unused), "{said}");
    }
}

#[test]
fn a_level_is_based_on_a_graph_and_is_not_stale_for_that() {
    let desk = outdated();
    assert!(desk.line(WAYPOINT_GEN, "den.bsp --graph den.way", 0).contains("kept "));
    let level = desk.level("den.level.json");
    let base = waysmith_packs::Pack::read(&desk.bytes("den.way")).unwrap().sketch(&level.player);
    let mut clear = base.stations.iter().filter(|it| (it.feet.x - 1208.0).abs() > 32.0);
    assert!(clear.all(|station| level.waypoints.iter().any(|it| it.position.distance(station.feet) < 1.0)));
    assert!(level.waypoints.iter().any(|it| it.has(&Tag::Claimed { claim: NodeFlag::Health, aim: None })));
    assert!(findings(&desk.report("den.bsp", 0)).is_empty());
}

#[test]
fn a_playtest_tells_two_packs_apart_on_the_same_trips_with_any_number_of_threads() {
    let desk = outdated();
    let (old, new) =
        (playtest(&desk, "--graph den.way --threads 1"), playtest(&desk, "--trips-from den.way"));
    jsonschema::validate(&schema("playtest-trips.schema.json"), &old).unwrap();
    assert!(old["smooth"].as_u64() < Some(55) && new["smooth"] == 60, "{old} {new}");
    assert!(
        old == playtest(&desk, "--graph den.way --threads 3")
            && old != playtest(&desk, "--graph den.way --seed 2")
    );
}

#[test]
fn a_cut_or_foreign_graph_is_an_error_in_every_command() {
    let desk = outdated();
    desk.put("cut.way", &desk.bytes("den.way")[..500]);
    let commands = [
        (WAYPOINT_GEN, ""),
        (PACK_EXPORT, " --to nav"),
        (LEVEL_CHECK, ""),
        (BOT_PLAYTEST, ""),
        (LEVEL_VIEW, " -o a.png"),
    ];
    for (command, more) in commands {
        assert!(
            desk.line(command, &format!("den.bsp --graph cut.way{more}"), 2)
                .contains("cut.way: the file is cut short or damaged: waypoint 22, at byte 498")
        );
        assert!(
            desk.line(command, &format!("den.bsp --graph den.bsp{more}"), 2)
                .contains("not a .way, .rcw or .nav")
        );
    }
    assert!(desk.line(LEVEL_CHECK, ". --graph den.way", 2).contains("one map"));
}

#[test]
fn waypoints_from_a_mesh_have_no_link_that_the_map_forbids() {
    let desk = Desk::new();
    let rooms = room(2048).block(cuboid([1200, 0, 0], [1216, 420, 256]));
    desk.put_map("den.bsp", &rooms.clone().carve(cuboid([1200, 100, 0], [1216, 200, 112])));
    desk.line(PACK_EXPORT, "den.bsp --to nav", 0);
    desk.put_map("den.bsp", &rooms);
    desk.line(PACK_EXPORT, "den.bsp --graph den.nav --to rcbot2", 0);
    desk.line(LEVEL_CHECK, "den.bsp --graph den.rcw", 0);
    assert_eq!(playtest(&desk, "--graph den.rcw")["finished"], 60);
}
