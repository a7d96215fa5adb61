//! A blocked way is one finding, which names the entity that is at fault.

use waysmith_check::{Reachability, Verdict};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

#[test]
fn a_door_that_is_wired_in_vain_names_where_the_signal_ends() {
    let with_button = |button: Entity| with_door(door("gate")).brush_entity(button, panel(200));
    let with_trigger = |key: &str, value: i32| {
        let trigger = named("trigger_once", "mat")
            .with("spawnflags", 1)
            .with("OnTrigger", "gate,Open,,0,-1")
            .with(key, value);
        with_door(door("gate")).brush_entity(trigger, cuboid([200, 0, 0], [232, 384, 128]))
    };
    let behind = |logic: Entity, output: &str| {
        with_button(button("b", output).with("wait", -1)).entity(logic, [8, 8, 8])
    };
    let relay = named("logic_relay", "r").with("StartDisabled", 1).with("OnTrigger", "gate,Open,,0,-1");
    let counter = named("math_counter", "c").with("max", 2).with("OnHitMax", "gate,Open,,0,-1");
    let adds_once =
        named("func_button", "b").with("spawnflags", 1025).with("wait", -1).with("OnPressed", "c,Add,1,0,-1");
    for (scene, words) in [
        (with_button(button("b", "gate,Open").with("spawnflags", 3073)), "`b` is locked"),
        (with_button(button("b", "gate,Open").with("spawnflags", 1)), "`b` cannot be pressed"),
        (with_trigger("StartDisabled", 1), "`mat` is disabled"),
        (with_trigger("spawnflags", 2), "`mat` is not triggered by players"),
        (behind(relay, "r,Trigger"), "`r` is disabled"),
        (with_button(adds_once).entity(counter, [8, 8, 8]), "`c` may never count that far"),
    ] {
        check(&scene).is_blocked(words);
    }
}

#[test]
fn a_teleport_that_fails_is_named_with_its_fault() {
    let scene = |flags: i32, end: [i32; 3]| {
        let teleport = named("trigger_teleport", "gate").with("target", "end").with("spawnflags", flags);
        walled()
            .brush_entity(teleport, cuboid([300, 300, 0], [364, 364, 96]))
            .entity(named("info_target", "end"), end)
    };
    check(&scene(0, [500, 200, 1])).is_blocked("`gate` leads there, but is not for players");
    check(&scene(1, [500, 200, -14])).is_blocked("`gate` leads into something solid");
    check(&scene(1, [500, 200, -200])).is_blocked("`gate` leads into something solid");
    check(&scene(1, [500, 300, 1]).trigger(hurt(), cuboid([420, 220, 0], [580, 384, 64])))
        .is_blocked("where players die");
}

#[test]
fn a_ladder_that_ends_too_low_is_part_of_the_ledge_that_it_should_serve() {
    let ledge = with_exit(hall(768, 256).block(cuboid([512, 0, 0], [768, 256, 256])), [700, 128, 256]);
    check(&ledge.entity_ladder([494, 128, 2], [494, 128, 120], &[])).is_blocked("cannot be left");
}

#[test]
fn a_deadly_drop_and_a_deadly_floor_are_no_walls() {
    let tower = Scene::default()
        .room(cuboid([0, 0, -1500], [900, 256, 200]))
        .block(cuboid([0, 0, -1500], [256, 256, 0]));
    check(&with_exit(tower.point("info_player_start", SPAWN), [800, 128, -1500]))
        .is_blocked("the drop is 1500 deep");
    let hazard = hall(1024, 512).trigger(hurt(), cuboid([400, 0, 0], [800, 400, 16]));
    assert!(why(&hazard, "600 200 0").message.contains("kills there"));
    assert_eq!(why(&hazard, "100 100 440").verdict, Reachability::Reachable);
}

#[test]
fn a_team_that_gets_to_no_objective_is_one_error() {
    let scene = |wall: i32| {
        (hall(1024, 256)
            .block(cuboid([400, 0, 0], [600, 256, wall]))
            .block(cuboid([600, 0, 0], [660, 256, 50])))
        .point("info_player_terrorist", SPAWN)
        .point("info_player_counterterrorist", [960, 128, 1])
        .brush_entity(Entity::new("func_bomb_target"), cuboid([700, 0, 0], [760, 256, 64]))
    };
    check_with(&scene(40), "game = 'css'").is(Verdict::NoGoal, &[]);
    for wall in [100, 448] {
        check_with(&scene(wall), "game = 'css'")
            .is(Verdict::NoGoal, &["objective-unreachable"])
            .says("team terrorist gets to no");
    }
}
