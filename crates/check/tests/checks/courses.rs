//! Ways that campaigns lead players: pipes, manholes, leaps to ladders, and lifts that must be caught.

use glam::Vec3;
use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};

use crate::support::*;

const HL1: &str = "game = 'hl1source'";
const RUNGS: Contents = Contents(Contents::LADDER.0 | Contents::GRATE.0);

#[test]
fn players_jump_into_a_pipe_with_a_bevelled_rim() {
    let wall = hall(784, 384)
        .block(cuboid([384, 0, 0], [560, 384, 448]))
        .carve(cuboid([384, 102, 54], [560, 158, 106]));
    let pipe = wall.ramp(cuboid([384, 102, 54], [560, 114, 66]), Vec3::NEG_Y, Contents::SOLID);
    let pipe = pipe.ramp(cuboid([384, 146, 54], [560, 158, 66]), Vec3::Y, Contents::SOLID);
    let pipe =
        pipe.block(cuboid([384, 102, 98], [560, 110, 106])).block(cuboid([384, 150, 98], [560, 158, 106]));
    check_with(&with_exit(pipe, [720, 128, 0]), HL1).passes();
}

#[test]
fn players_drop_through_a_manhole_with_a_sloping_rim() {
    let cellar = hall(784, 384)
        .carve(cuboid([256, 0, -200], [784, 384, -16]))
        .carve(cuboid([368, 104, -16], [432, 168, 0]));
    let rims = [
        ([368, 104], [376, 168], Vec3::NEG_X),
        ([424, 104], [432, 168], Vec3::X),
        ([368, 104], [432, 112], Vec3::NEG_Y),
        ([368, 160], [432, 168], Vec3::Y),
    ];
    let manhole = rims.into_iter().fold(cellar, |scene, ([x, y], [far_x, far_y], uphill)| {
        scene.block(cuboid([x, y, -16], [far_x, far_y, -4])).ramp(
            cuboid([x, y, -4], [far_x, far_y, 0]),
            uphill,
            Contents::SOLID,
        )
    });
    check_with(&with_exit(manhole, [720, 128, -200]), HL1).passes();
}

#[test]
fn players_leap_across_a_shaft_to_a_ladder() {
    let shaft = hall(1024, 256)
        .carve(cuboid([256, 0, -600], [560, 256, 0]))
        .block(cuboid([560, 0, 0], [1024, 256, 256]));
    let shaft = with_exit(shaft.trigger(hurt(), cuboid([256, 0, -600], [560, 256, -500])), [960, 128, 256]);
    check_with(&shaft.brush(cuboid([556, 112, -160], [560, 144, 256]), RUNGS), HL1).passes();
}

#[test]
fn a_crate_is_pushed_under_a_ladder_that_ends_high_up() {
    let ledge = with_exit(hall(784, 384).block(cuboid([512, 0, 0], [784, 384, 320])), [720, 128, 320]);
    let ledge = ledge.brush(cuboid([508, 112, 150], [512, 144, 320]), RUNGS);
    assert_ne!(check_with(&ledge, HL1).0.verdict, Verdict::Solvable);
    check_with(&ledge.brush_entity(Entity::new("func_pushable"), cuboid([200, 200, 0], [264, 264, 64])), HL1)
        .passes();
}

/// The lift sinks down a shaft that is too deep to drop down, as soon as its button is pressed.
fn sinking_lift(speed: u32) -> Scene {
    let shaft = hall(784, 384)
        .carve(cuboid([384, 0, -600], [640, 256, 0]))
        .carve(cuboid([640, 0, -600], [784, 256, -400]));
    let lift = named("func_movelinear", "lift")
        .with("movedir", "90 0 0")
        .with("movedistance", 584)
        .with("speed", speed);
    let switch = named("func_button", "switch")
        .with("spawnflags", 1025)
        .with("wait", -1)
        .with("OnPressed", "lift,Open,,0,1");
    let map = shaft.brush_entity(lift, cuboid([384, 0, -16], [640, 256, 0])).brush_entity(switch, panel(160));
    with_exit(map, [740, 128, -600])
}

#[test]
fn a_slow_lift_is_caught_after_it_has_left() {
    let rules = "game = 'hl1source'\n[server]\ngravity = 1600";
    assert_eq!(check_with(&sinking_lift(40), rules).0.verdict, Verdict::Solvable);
    assert_ne!(check_with(&sinking_lift(2000), rules).0.verdict, Verdict::Solvable);
}

#[test]
fn a_platform_that_turns_as_it_rises_is_ridden() {
    let ledge = with_exit(hall(784, 384).block(cuboid([512, 0, 0], [784, 384, 200])), [720, 128, 200]);
    let platform = named("func_platrot", "lift")
        .with("height", -192)
        .with("rotation", 90)
        .with("speed", 100)
        .with("spawnflags", 1);
    let map = ledge.brush_entity(platform.with("origin", "444 128 4"), cuboid([380, 64, 0], [508, 192, 8]));
    let cue = Entity::new("trigger_once").with("OnTrigger", "lift,Toggle,,1,-1");
    let checked = check_with(&map.trigger(cue, cuboid([436, 120, 8], [452, 136, 64])), HL1);
    assert_eq!(checked.0.verdict, Verdict::Solvable, "{checked}");
}

#[test]
fn a_trigger_that_is_on_for_a_moment_round_the_spawn_is_touched() {
    let briefly = |x: i32| {
        let auto = Entity::new("logic_auto")
            .with("OnMapSpawn", "lift,Enable,,1,-1")
            .with("OnMapSpawn", "lift,Disable,,1.2,-1");
        let lift = named("trigger_multiple", "lift")
            .with("StartDisabled", 1)
            .with("OnStartTouch", "gate,Open,,4,-1");
        check(
            &with_door(door("gate"))
                .entity(auto, [32, 32, 8])
                .trigger(lift, cuboid([x, 96, 16], [x + 64, 160, 32])),
        )
        .0
        .verdict
    };
    assert_eq!(briefly(32), Verdict::Solvable);
    assert_ne!(briefly(300), Verdict::Solvable);
}

#[test]
fn an_object_is_held_into_a_slot_that_has_no_room_for_a_player() {
    let slot = Entity::new("trigger_multiple").with("spawnflags", 8).with("OnStartTouch", "gate,Open,,0,-1");
    let niche = with_door(door("gate"))
        .block(cuboid([128, 320, 0], [256, 384, 448]))
        .carve(cuboid([176, 320, 40], [208, 352, 72]));
    let can = named("prop_physics", "can").with("model", "models/props_junk/popcan01a.mdl");
    check(&niche.brush_entity(slot, cuboid([184, 330, 44], [200, 346, 60])).entity(can, [128, 64, 8]))
        .passes();
}

#[test]
fn a_pendulum_that_only_sways_is_passed() {
    let swinging = |degrees: u32| {
        let pendulum = Entity::new("func_pendulum").with("distance", degrees).with("origin", "392 128 230");
        let map = with_exit(hall(784, 256), [720, 128, 0])
            .brush_entity(pendulum, cuboid([388, 124, 100], [396, 132, 460]));
        check_with(
            &map.block(cuboid([300, 0, 0], [500, 80, 448])).block(cuboid([300, 176, 0], [500, 256, 448])),
            HL1,
        )
        .0
        .verdict
    };
    assert_eq!([swinging(3), swinging(60)], [Verdict::Solvable, Verdict::Unknown]);
}
