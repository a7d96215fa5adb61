//! `--graph` in the commands that read one, and `bot-playtest`.

use serde_json::Value;
use waysmith_level::{NodeFlag, Tag};
use waysmith_map::testing::cuboid;

use crate::support::*;

/// A pack, and a map that has had a wall with a doorway built across it since.
fn outdated() -> TestDir {
    let dir = TestDir::new();
    dir.write_map("den.bsp", &room(2048).point("item_healthkit", [900, 300, 8]));
    dir.run(PACK_EXPORT, "den.bsp --to botrix", 0);
    dir.write_map("den.bsp", &room(2048).block(cuboid([1200, 0, 0], [1216, 420, 256])));
    dir
}

fn playtest(dir: &TestDir, arguments: &str) -> Value {
    serde_json::from_str(&dir.run(BOT_PLAYTEST, &format!("den.bsp --games 60 --format json {arguments}"), 0))
        .unwrap()
}

#[test]
fn an_audit_fails_until_a_copy_is_repaired_and_the_original_is_left_alone() {
    let dir = outdated();
    let (original, report) = (dir.bytes("den.way"), dir.check_report("den.bsp --graph den.way", 1));
    let first = &report["maps"][0]["findings"][0];
    assert!(
        findings(&report).contains(&"error impossible-link".into())
            && first["file"] == "den.way"
            && first["waypoints"][0].is_u64()
    );
    dir.run(LEVEL_CHECK, "den.bsp --graph den.way --fix -o den.way", 2);
    assert!(
        dir.run(LEVEL_CHECK, "den.bsp --graph den.way --fix -o new.way", 0)
            .contains("new.way on den.bsp: no findings")
    );
    assert!(
        dir.bytes("den.way") == original
            && findings(&dir.check_report("den.bsp --graph new.way", 0)).is_empty()
    );
    dir.run(LEVEL_VIEW, "den.bsp --graph den.way -o den.svg", 0);
    assert!(dir.text("den.svg").contains("impossible-link"));
}

#[test]
fn a_waiver_is_unused_only_in_the_kind_of_run_that_has_its_rule() {
    let dir = outdated();
    dir.write(
        "den.toml",
        "[[waivers]]\nrule = 'one-way-trap'\nreason = 'a'\n[[waivers]]\nrule = 'pit'\nreason = 'b'\n",
    );
    for (arguments, status, unused) in
        [("den.bsp", 0, "`pit`"), ("den.bsp --graph den.way", 1, "`one-way-trap`")]
    {
        let printed = dir.run(LEVEL_CHECK, arguments, status);
        assert!(printed.matches("unused-waiver").count() == 1 && printed.contains(unused), "{printed}");
    }
}

#[test]
fn a_level_is_based_on_a_graph_and_is_not_stale_for_that() {
    let dir = outdated();
    assert!(dir.run(WAYPOINT_GEN, "den.bsp --graph den.way", 0).contains("kept "));
    let level = dir.level("den.level.json");
    let base = waysmith_packs::Pack::read(&dir.bytes("den.way")).unwrap().waypoint_graph(&level.player);
    let mut clear = base.nodes.iter().filter(|it| (it.feet.x - 1208.0).abs() > 32.0);
    assert!(clear.all(|node| level.waypoints.iter().any(|it| it.position.distance(node.feet) < 1.0)));
    assert!(level.waypoints.iter().any(|it| it.has(&Tag::Claimed { claim: NodeFlag::Health, aim: None })));
    assert!(findings(&dir.check_report("den.bsp", 0)).is_empty());
}

#[test]
fn a_playtest_tells_two_packs_apart_on_the_same_trips_with_any_number_of_threads() {
    let dir = outdated();
    let (old, new) = (playtest(&dir, "--graph den.way --threads 1"), playtest(&dir, "--trips-from den.way"));
    jsonschema::validate(&schema("playtest-trips.schema.json"), &old).unwrap();
    assert!(old["smooth"].as_u64() < Some(55) && new["smooth"] == 60, "{old} {new}");
    assert!(
        old == playtest(&dir, "--graph den.way --threads 3")
            && old != playtest(&dir, "--graph den.way --seed 2")
    );
}

#[test]
fn a_cut_or_foreign_graph_is_an_error_in_every_command() {
    let dir = outdated();
    dir.write("cut.way", &dir.bytes("den.way")[..500]);
    let commands = [
        (WAYPOINT_GEN, ""),
        (PACK_EXPORT, " --to nav"),
        (LEVEL_CHECK, ""),
        (BOT_PLAYTEST, ""),
        (LEVEL_VIEW, " -o a.png"),
    ];
    for (command, more) in commands {
        assert!(
            dir.run(command, &format!("den.bsp --graph cut.way{more}"), 2)
                .contains("cut.way: the file is cut short or damaged: waypoint 22, at byte 498")
        );
        assert!(
            dir.run(command, &format!("den.bsp --graph den.bsp{more}"), 2)
                .contains("not a .way, .rcw, .nav or .smnav")
        );
    }
    assert!(dir.run(LEVEL_CHECK, ". --graph den.way", 2).contains("one map"));
}

#[test]
fn waypoints_from_a_mesh_have_no_link_that_the_map_forbids() {
    let dir = TestDir::new();
    let rooms = room(2048).block(cuboid([1200, 0, 0], [1216, 420, 256]));
    dir.write_map("den.bsp", &rooms.clone().carve(cuboid([1200, 100, 0], [1216, 200, 112])));
    dir.run(PACK_EXPORT, "den.bsp --to nav", 0);
    dir.write_map("den.bsp", &rooms);
    dir.run(PACK_EXPORT, "den.bsp --graph den.nav --to rcbot2", 0);
    dir.run(LEVEL_CHECK, "den.bsp --graph den.rcw", 0);
    assert_eq!(playtest(&dir, "--graph den.rcw")["finished"], 60);
}
