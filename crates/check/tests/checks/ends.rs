//! Where players start, what finishes the map, and exits that do nothing.

use glam::vec3;
use waysmith_check::{GoalChoice, StartChoice, Verdict};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_navgen::GenerateInput;

use crate::support::*;

const LEFT_4_DEAD: &str = "game = 'l4d2'";

fn corridor() -> Scene {
    hall(2048, 256)
}

fn wall_at(scene: Scene, x: i32) -> Scene {
    scene.block(cuboid([x, 0, 0], [x + 16, 256, 448]))
}

fn exit_to(map: &str) -> Entity {
    Entity::new("trigger_changelevel").with("map", map).with("landmark", format!("by_{}", map.len()))
}

fn across(scene: Scene, exit: Entity, x: i32) -> Scene {
    with_exit_in(scene, exit, cuboid([x, 0, 0], [x + 16, 256, 128]))
}

fn command_at(scene: Scene, command: &str, x: i32) -> Scene {
    let trigger = Entity::new("trigger_once").with("OnStartTouch", format!("console,Command,{command},1,-1"));
    let scene = scene.entity(named("point_clientcommand", "console"), [64, 64, 64]);
    scene.trigger(trigger, cuboid([x, 0, 0], [x + 32, 256, 128]))
}

fn check_as(name: &str, scene: &Scene) -> Checked {
    with_input(&stored(scene), "", |input| check_input(GenerateInput { name, ..input }, AMPLE))
}

fn next_map(checked: &Checked) -> Option<&str> {
    checked.0.goal.as_ref()?.map.as_deref()
}

#[test]
fn only_the_first_spawn_counts() {
    let scene = across(corridor(), exit(), 2000).point("info_player_start", [1700, 128, 1]);
    let checked = check(&scene);
    let start = checked.passes().0.start.as_ref().unwrap();
    assert_eq!((start.kind, start.position), (StartChoice::Spawn, vec3(64.0, 128.0, 1.0)));
    assert!(checked.to_string().contains("set `starts` and `goal` in MAP.toml"), "{checked}");

    let walled = wall_at(scene, 1400);
    check(&walled).is_blocked("a wall");
    let given = check_with(&walled, "starts = [[1700, 128, 1]]");
    assert_eq!(given.passes().0.start.as_ref().unwrap().kind, StartChoice::Given);
}

#[test]
fn the_exit_by_the_spawn_leads_back() {
    let scene = across(across(corridor(), exit(), 2000), exit_to("before"), 0);
    let checked = check(&scene);
    assert_eq!(next_map(checked.passes()), Some("next"));
    assert_eq!(checked.0.start.as_ref().unwrap().map.as_deref(), Some("before"));
    check(&wall_at(scene, 1400)).is_blocked("a wall");
}

#[test]
fn an_only_exit_by_the_spawn_is_no_sure_goal() {
    let scene = across(corridor(), exit_to("mill_1"), 0);
    check(&scene).is(Verdict::Unknown, &["?undecided"]).says("may arrive by");
    check_as("mill_2", &scene).is(Verdict::NoGoal, &[]);
    check_as("mill_0", &scene).passes();
}

#[test]
fn players_arrive_at_the_landmark_and_not_at_a_spawn_for_debugging() {
    let stub = exit_to("mill_1").with("spawnflags", 2);
    let scene = across(across(corridor(), stub, 1960), exit_to("mill_3").with("landmark", "on"), 700);
    let checked = check_as("mill_2", &scene);
    let start = checked.passes().0.start.as_ref().unwrap();
    assert_eq!(
        (start.kind, start.position.x, next_map(&checked)),
        (StartChoice::Arrival, 1968.0, Some("mill_3"))
    );
    assert_eq!(check_as("mill_2", &wall_at(scene, 1400)).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_spawn_by_the_only_exit_that_works_is_for_debugging() {
    let scene = across(across(corridor(), exit(), 300), exit_to("before").with("spawnflags", 2), 1960);
    assert_eq!(next_map(check(&scene).passes()), Some("next"));
    check(&wall_at(scene, 1400)).is_blocked("a wall");
}

#[test]
fn players_arrive_in_a_duct_whose_landmark_hangs_under_its_ceiling() {
    let duct = corridor().block(cuboid([1600, 0, 40], [2048, 256, 60]));
    let duct = duct.entity(named("info_landmark", "entry"), [1900, 128, 30]);
    let back = exit_to("mill_1").with("landmark", "entry");
    let scene = across(duct.brush_entity(back, cuboid([2030, 0, 0], [2048, 256, 40])), exit(), 1000);
    assert_eq!(check_as("mill_2", &scene).passes().0.start.as_ref().unwrap().setpos, "setpos 1900 128 1");
}

#[test]
fn stubs_and_leftovers_are_no_goal() {
    let scene = wall_at(across(corridor(), exit(), 1000), 1400);
    let stub = || exit_to("old").with("spawnflags", 2);
    check(&across(scene.clone(), stub(), 1300)).passes();
    check(&across(scene.clone(), stub(), 2000)).is(Verdict::Unknown, &["?undecided"]).says("may arrive by");
    check(&across(scene.clone(), exit_to("next"), 2000)).passes();
    let leftover = scene.clone().brush_entity(exit_to("old"), cuboid([2000, 0, 0], [2016, 256, 128]));
    check(&leftover).is(Verdict::Solvable, &["?broken-exit"]);
    // Either of two exits that work may be the way on.
    check(&across(scene, exit_to("other"), 2000)).is(Verdict::Unknown, &["?goal-unreachable", "?undecided"]);
}

#[test]
fn any_part_of_an_exit_will_do() {
    let shut = || {
        corridor()
            .block(cuboid([1400, 0, 0], [1416, 256, 448]))
            .carve(cuboid([1400, 96, 0], [1416, 160, 112]))
    };
    let scene = |from: i32| {
        let gated = shut().brush_entity(door("gate"), cuboid([1400, 96, 0], [1416, 160, 112]));
        let gated = gated.brush_entity(button("inside", "gate,Open"), panel(1900));
        with_exit_in(gated, exit(), cuboid([from, 0, 0], [2048, 256, 128]))
    };
    assert_eq!(check(&scene(1340)).0.verdict, Verdict::Solvable);
    assert_eq!(check(&scene(1500)).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_command_that_leaves_the_map_is_its_goal() {
    for (command, map) in [("disconnect", None), ("echo done; changelevel yard", Some("yard"))] {
        let checked = check(&command_at(corridor(), command, 1900));
        let goal = checked.passes().0.goal.as_ref().unwrap();
        assert_eq!((goal.kind, goal.position.x, goal.map.as_deref()), (GoalChoice::Command, 1916.0, map));
        check(&wall_at(command_at(corridor(), command, 1900), 1400)).is_blocked("out of reach");
    }
    check(&command_at(corridor(), "echo disconnect", 1900)).is(Verdict::NoGoal, &[]);
    assert_eq!(
        next_map(&check(&command_at(across(corridor(), exit(), 1000), "disconnect", 1900))),
        Some("next")
    );
}

#[test]
fn survivors_go_from_one_safe_room_to_the_next_or_to_the_finale() {
    let safe_room = Entity::new("info_changelevel").with("map", "next").with("landmark", "seam");
    let arrived = corridor().entity(named("info_landmark", "entry"), [1900, 128, 8]);
    let scene = across(arrived.clone(), safe_room, 700);
    assert_eq!(next_map(check_with(&scene, LEFT_4_DEAD).passes()), Some("next"));
    assert_eq!(check_with(&wall_at(scene, 1400), LEFT_4_DEAD).0.verdict, Verdict::Unsolvable);

    let finale = arrived.entity(named("trigger_finale", "radio"), [700, 128, 32]);
    let checked = check_with(&finale, LEFT_4_DEAD);
    assert_eq!(checked.passes().0.goal.as_ref().unwrap().kind, GoalChoice::Finale);
    assert_ne!(check_with(&wall_at(finale, 1400), LEFT_4_DEAD).0.verdict, Verdict::Solvable);
}

#[test]
fn an_exit_needs_its_landmark() {
    let with = |exit: Entity| {
        let scene = corridor().entity(named("info_landmark", "seam"), [1900, 128, 8]);
        check(&scene.brush_entity(exit, cuboid([2000, 0, 0], [2016, 256, 128])))
    };
    with(exit().with("landmark", "SEAM")).passes();
    let mistyped = with(exit().with("landmark", "saem"));
    mistyped.is(Verdict::Unsolvable, &["broken-exit"]).says("no landmark is named `saem`");
    assert!(mistyped.first().remedy.contains("`seam`"), "{mistyped}");
    with(exit().with("map", "")).is(Verdict::Unsolvable, &["broken-exit"]).says("names no map");
}

#[test]
fn an_exit_is_fired_inside_its_transition_volume() {
    let with_volume = |scene: Scene, from: i32, to: i32| {
        check(&scene.brush_entity(named("trigger_transition", "seam"), cuboid([from, 0, 0], [to, 256, 128])))
    };
    let walked = || with_exit_in(corridor(), exit(), cuboid([1800, 0, 0], [2048, 256, 448]));
    with_volume(walked(), 1700, 2048).passes();
    with_volume(walked(), 1000, 1200)
        .is(Verdict::Unsolvable, &["broken-exit"])
        .says("outside trigger_transition");
    // The game tries only at the first touch.
    with_volume(walked(), 1900, 2048).is(Verdict::Unsolvable, &["broken-exit"]);

    let fired = across(corridor(), exit().with("spawnflags", 2), 2000);
    let pressed = || fired.clone().brush_entity(button("leave", "exit,ChangeLevel"), panel(1000));
    with_volume(pressed(), 800, 1200).passes();
    with_volume(pressed(), 1700, 2048).is(Verdict::Unsolvable, &["broken-exit"]);
}

#[test]
fn players_may_bring_the_portal_gun_from_the_map_before() {
    let first = wall_at(across(corridor(), exit(), 2000), 1400);
    check_with(&first, "game = 'portal'").is_blocked("a wall");
    let later = across(first, exit_to("before"), 0);
    check_with(&later, "game = 'portal'").is(Verdict::Unknown, &["?undecided"]).says("makes portals");
}

#[test]
fn an_exit_that_fires_later_needs_the_player_in_its_volume_by_then() {
    let with_volume = |from: i32| {
        let late = named("func_button", "leave")
            .with("spawnflags", 1025)
            .with("OnPressed", "exit,ChangeLevel,,1,-1");
        let scene = across(corridor(), exit().with("spawnflags", 2), 2000).brush_entity(late, panel(1000));
        check(
            &scene.brush_entity(named("trigger_transition", "seam"), cuboid([from, 0, 0], [2048, 256, 128])),
        )
    };
    with_volume(800).passes();
    with_volume(1900).is(Verdict::Unknown, &["?undecided"]).says("outside trigger_transition");
}
