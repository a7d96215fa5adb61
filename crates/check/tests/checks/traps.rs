//! Traps beside the way, several at once, and the ends of a level.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::*;

/// The exit is in the first room. The second has nothing but an open door, which a trigger shuts.
fn closet(first: Scene) -> Scene {
    let trigger = named("trigger_once", "snare").with("OnTrigger", "gate,Close,,0,-1");
    (first.block(cuboid([384, 0, 0], [400, 384, 448])).carve(DOORWAY))
        .brush_entity(door("gate").with("spawnpos", 1), DOORWAY)
        .trigger(trigger, cuboid([900, 0, 0], [932, 384, 128]))
}

#[test]
fn a_side_room_that_shuts_is_a_soft_lock_though_the_exit_is_free_to_walk_to() {
    in_every_pose(&closet(with_exit(hall(1200, 384), [300, 300, 0])), "", |checked| {
        checked.is(Verdict::Solvable, &["soft-lock"]).says("`gate` is closed");
    });
    check_with(&closet(hall(1200, 384)), "goal = [300, 300, 0]").is(Verdict::Solvable, &["soft-lock"]);
}

#[test]
fn without_a_goal_such_a_room_is_a_warning_unless_players_can_die_in_it() {
    check(&closet(hall(1200, 384))).is(Verdict::NoGoal, &["?soft-lock"]).says("no way out");
    check(&closet(hall(1200, 384)).trigger(hurt(), cuboid([1100, 0, 0], [1200, 100, 16])))
        .is(Verdict::NoGoal, &[]);
}

#[test]
fn traps_are_told_apart_by_what_they_leave_in_the_way() {
    let second: Bounds = cuboid([600, 96, 0], [616, 160, 112]);
    let two_doors = (with_door(door("one")).block(cuboid([600, 0, 0], [616, 384, 448])).carve(second))
        .brush_entity(door("two"), second)
        .brush_entity(button("opens_one", "one,Open"), panel(32))
        .brush_entity(button("opens_two", "two,Open"), panel(500))
        .brush_entity(button("locks_one", "one,Lock"), panel(160));
    let with_lock = |output| check(&two_doors.clone().brush_entity(button("locks_too", output), panel(300)));
    with_lock("two,Lock").is(Verdict::Solvable, &["soft-lock", "soft-lock"]);
    let checked = with_lock("one,Lock");
    assert!(checked.is(Verdict::Solvable, &["soft-lock"]).first().notes[0].contains("locks_"), "{checked}");
}

#[test]
fn a_timed_door_whose_button_works_once_is_lost_by_waiting() {
    let scene = with_door(door("gate").with("wait", 5))
        .brush_entity(button("once", "gate,Open").with("wait", -1), panel(200));
    check(&scene).is(Verdict::Solvable, &["soft-lock"]).says("lets the time run out");
}

#[test]
fn a_pit_whose_trigger_kills_or_loads_a_save_is_none() {
    let pit = cuboid([512, 200, -128], [640, 328, 0]);
    let with_output = |output: &str| {
        let scene = with_exit(hall(1024, 384), [960, 64, 0])
            .carve(pit)
            .entity(named("player_loadsaved", "save"), [8, 8, 8]);
        check(&scene.trigger(
            Entity::new("trigger_once").with("OnTrigger", output),
            cuboid([512, 200, -128], [640, 328, -96]),
        ))
    };
    with_output("save,Reload,,0,-1").passes();
    with_output("!activator,SetHealth,0,0,-1").passes();
    with_output("!activator,SetHealth,50,0,-1").is(Verdict::Solvable, &["pit"]);
}

#[test]
fn an_exit_is_reached_by_falling_or_jumping_through_it() {
    let shaft = || hall(1024, 384).carve(cuboid([512, 100, -600], [640, 228, 0]));
    let with_exit_at =
        |scene: Scene, low: i32| with_exit_in(scene, exit(), cuboid([512, 100, low], [640, 228, low + 32]));
    let deadly = |low: i32| shaft().trigger(hurt(), cuboid([512, 100, low], [640, 228, low + 32]));
    for scene in
        [with_exit_at(shaft(), -200), with_exit_at(deadly(-600), -200), with_exit_at(hall(1024, 384), 84)]
    {
        in_every_pose(&scene, "", |checked| _ = checked.passes());
    }
    assert_ne!(check(&with_exit_at(deadly(-200), -500)).0.verdict, Verdict::Solvable);
    check(&with_exit_at(hall(1024, 384), 300)).is_blocked("from the nearest place to stand");
}

#[test]
fn an_exit_that_never_fires_is_not_reached_and_one_that_only_marks_the_way_back_is_no_goal() {
    let with = |exit: Entity, x: i32| {
        check(&with_exit_in(hall(1024, 384), exit, cuboid([x, 0, 0], [x + 32, 128, 128])))
    };
    with(exit().with("spawnflags", 2), 900).is_blocked("does not react to touch");
    with(exit().with("StartDisabled", 1), 900).is_blocked("is disabled");
    with(exit().with("targetname", "").with("spawnflags", 2), 0).is(Verdict::NoGoal, &[]);
}

#[test]
fn a_lone_player_begins_at_the_master_start() {
    let master = || Entity::new("info_player_start").with("spawnflags", 1);
    check(&walled().entity(master(), [500, 128, 1])).passes();
    check(&walled().entity(master(), [200, 128, 1]).point("info_player_start", [500, 128, 1]))
        .is_blocked("a wall");
}

#[test]
fn a_floor_that_gives_way_over_a_shallow_hole_is_no_certain_trap() {
    const BREAK_ON_PRESSURE: u32 = 4;
    let hole = with_exit(hall(1536, 256), [1480, 128, 0]).carve(cuboid([600, 0, -40], [900, 256, 0]));
    let panel = Entity::new("func_breakable").with("health", 70).with("spawnflags", BREAK_ON_PRESSURE);
    let checked = check(&hole.brush_entity(panel, cuboid([600, 0, -2], [900, 256, 0])));
    assert_eq!(checked.0.count(waysmith_check::Severity::Error), 0, "{checked}");
}
