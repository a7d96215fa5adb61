//! What players get at between the rows of the lattice, in a jump, or by a move of last resort.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Contents, Entity};

use crate::support::*;

fn opener() -> Entity {
    named("trigger_once", "opener").with("OnTrigger", "gate,Open,,0,-1")
}

fn ledge(height: i32) -> Scene {
    with_exit(hall(784, 256).block(cuboid([400, 0, 0], [784, 256, height])), [720, 128, height])
}

#[test]
fn an_exit_is_touched_however_little_it_stands_out_of_a_wall() {
    for (length, depth) in [(784, 1), (784, 8), (790, 4), (797, 12)] {
        let scene = hall(length, 256).point("info_landmark", [0, 0, 0]);
        let exit = exit().with("landmark", "end");
        let scene = scene.entity(named("info_landmark", "end"), [700, 128, 32]);
        check(&scene.brush_entity(exit, cuboid([length - depth, 0, 0], [length, 256, 128]))).passes();
    }
}

#[test]
fn a_trigger_that_stands_a_little_out_of_its_door_opens_it() {
    for depth in [2, 8] {
        let volume = DOORWAY.grown(glam::Vec3::X * depth as f32);
        check(&with_door(door("gate")).trigger(opener(), volume)).passes();
    }
}

#[test]
fn a_trigger_overhead_is_jumped_into_if_the_head_gets_there() {
    let with = |height| {
        check(&with_door(door("gate")).trigger(opener(), cuboid([200, 64, height], [264, 192, 200])))
    };
    with(88).passes();
    assert_eq!(with(110).0.verdict, Verdict::Unsolvable);
}

#[test]
fn an_exit_over_an_abyss_is_leapt_into() {
    let with = |distance: i32| {
        let abyss = hall(2048, 256).carve(cuboid([400, 0, -600], [2048, 256, 0]));
        let scene = abyss.trigger(hurt(), cuboid([400, 0, -600], [2048, 256, -60]));
        check(&with_exit_in(scene, exit(), cuboid([400 + distance, 0, 0], [432 + distance, 256, 100])))
            .0
            .verdict
    };
    assert_eq!([120, 900].map(with), [Verdict::Solvable, Verdict::Unsolvable]);
}

#[test]
fn a_trim_is_a_foothold() {
    for depth in [2, 8, 12] {
        check(&ledge(100).block(cuboid([400 - depth, 0, 46], [400, 256, 50]))).passes();
    }
    check(&ledge(100)).is_blocked("the ledge is 100 high");
    assert_eq!(check(&ledge(160).block(cuboid([392, 0, 46], [400, 256, 50]))).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_player_ducks_under_what_kills() {
    let with = |height| {
        check(
            &with_exit(hall(784, 256), [720, 128, 0])
                .trigger(hurt(), cuboid([300, 0, height], [400, 256, 448])),
        )
    };
    with(48).passes();
    assert_eq!(with(20).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_ladder_that_a_button_enables_is_climbed() {
    let ladder =
        named("func_useableladder", "rungs").with("point0", "380 128 2").with("point1", "380 128 204");
    let scene = ledge(200)
        .entity(ladder.with("StartDisabled", 1), [380, 128, 8])
        .point("info_ladder_dismount", [430, 128, 202]);
    assert_eq!(check(&scene).0.verdict, Verdict::Unsolvable);
    check(&scene.brush_entity(button("switch", "rungs,Enable"), panel(100))).passes();
}

#[test]
fn a_button_that_fills_a_doorway_moves_out_of_it() {
    let gate = named("func_button", "gate").with("movedir", "-90 0 0").with("speed", 200).with("wait", -1);
    check(&with_door(gate.clone().with("spawnflags", 1024))).passes();
    assert_eq!(check(&with_door(gate.with("spawnflags", 1025))).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_trigger_is_skipped_by_keeping_to_the_wall() {
    let with = |gap: i32| {
        let alarm = named("trigger_once", "alarm").with("OnTrigger", "gate,Close,,0,-1");
        let volume: Bounds = cuboid([180, 0, 0], [196, 384 - gap, 448]);
        check(&with_door(door("gate").with("spawnpos", 1).with("speed", 1000)).trigger(alarm, volume))
            .0
            .verdict
    };
    assert_eq!([48, 24].map(with), [Verdict::Solvable, Verdict::Unsolvable]);
}

#[test]
fn a_button_is_shot_through_a_pane_that_breaks() {
    let target = named("func_button", "target").with("spawnflags", 513).with("OnPressed", "gate,Open,,0,-1");
    let with = |weapon| {
        let niche = with_door(door("gate"))
            .block(cuboid([100, 0, 200], [300, 64, 448]))
            .carve(cuboid([160, 0, 220], [240, 64, 300]));
        let pane = Entity::new("func_breakable").with("health", 1);
        let scene = niche
            .brush_entity(target.clone(), cuboid([168, 40, 228], [232, 44, 292]))
            .brush_entity_of(pane, cuboid([160, 60, 220], [240, 64, 300]), Contents::SOLID);
        check(&scene.point(weapon, [100, 200, 8])).0.verdict
    };
    assert_eq!(with("weapon_pistol"), Verdict::Solvable);
    assert_ne!(with("weapon_bugbait"), Verdict::Solvable);
}

#[test]
fn a_lift_may_have_its_floor_for_a_child() {
    let mover = named("func_movelinear", "lift")
        .with("movedir", "-90 0 0")
        .with("movedistance", 192)
        .with("spawnflags", 8);
    let scene = ledge(200)
        .brush_entity(mover, cuboid([272, 64, 0], [280, 72, 8]))
        .brush_entity(
            Entity::new("func_brush").with("parentname", "lift"),
            cuboid([272, 64, 0], [400, 192, 8]),
        )
        .brush_entity(
            button("up", "lift,Open").with("parentname", "lift"),
            cuboid([380, 120, 40], [388, 136, 56]),
        );
    assert_eq!(check(&scene).0.verdict, Verdict::Solvable);
}

#[test]
fn a_teleport_may_lead_to_where_only_a_crouched_player_fits() {
    let with_roof_at = |height| {
        let scene = with_exit(hall(1024, 256).block(cuboid([400, 0, 0], [432, 256, 448])), [960, 128, 0]);
        let teleport = Entity::new("trigger_teleport").with("target", "end").with("spawnflags", 1);
        let scene = scene
            .block(cuboid([500, 0, height], [700, 256, 448]))
            .entity(named("info_target", "end"), [600, 128, 1]);
        check(&scene.brush_entity(teleport, cuboid([200, 0, 0], [264, 256, 448]))).0.verdict
    };
    assert_ne!(with_roof_at(48), Verdict::Unsolvable);
    assert_eq!(with_roof_at(0), Verdict::Unsolvable);
}
